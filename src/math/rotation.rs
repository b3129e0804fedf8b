//! Rotations by angles in units of 2⁻³² of a turn, accurate to a millionth. They take a fraction of the time
//! of the system's sine and cosine, and are the same on every platform.

use std::f64::consts::TAU;

use glam::{Vec2, Vec4, Vec4Swizzles};

/// The cosine and the sine of each 256th of a turn.
static AXES: [Vec2; 256] = {
    let (mut axes, mut index) = ([Vec2::ZERO; 256], 0);
    while index < 64 {
        let (mut sums, mut term, mut power) = ([0.0; 4], 1.0, 0);
        while power < 20 {
            sums[power % 4] += term;
            power += 1;
            term *= index as f64 * (TAU / 256.0) / power as f64;
        }
        let (cos, sin) = ((sums[0] - sums[2]) as f32, (sums[1] - sums[3]) as f32);
        (axes[index], axes[index + 64]) = (Vec2::new(cos, sin), Vec2::new(-sin, cos));
        (axes[index + 128], axes[index + 192]) = (Vec2::new(-cos, -sin), Vec2::new(sin, -cos));
        index += 1;
    }
    axes
};

/// Rotates the two vectors in `ways` clockwise by `steps`.
#[inline(always)]
pub(crate) fn rotated(ways: Vec4, steps: u32) -> Vec4 {
    let axis = AXES[(steps.wrapping_add(1 << 23) >> 24) as usize];
    let rest = (steps << 8) as i32 as f32 * (TAU / (1_u64 << 40) as f64) as f32;
    let across = |ways: Vec4| ways.yxwz() * Vec4::new(-1.0, 1.0, -1.0, 1.0);
    let nearly = ways * axis.x + across(ways) * axis.y;
    nearly + (across(nearly) - nearly * (0.5 * rest)) * rest
}

/// The cosine and the sine of the angle `steps`.
#[inline(always)]
pub(crate) fn direction(steps: u32) -> Vec2 {
    rotated(Vec4::X, steps).xy()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_direction_is_within_a_millionth_and_exact_along_the_axes() {
        for steps in (0..=u32::MAX).step_by(65_521) {
            let exact = glam::DVec2::from_angle(f64::from(steps) * TAU / 2_f64.powi(32));
            assert!(direction(steps).as_dvec2().distance(exact) < 1e-6, "{steps}");
        }
        let axes = [0, 1, 2, 3].map(|quarters| direction(quarters << 30));
        assert_eq!(axes, [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]);
    }
}
