//! How much of each pixel an outline covers.

use glam::{UVec2, Vec2, uvec2};
use zeno::{Command, Mask, Point};

use super::bitmap::Area;
use crate::text::font::Contours;

/// zeno works in 32-bit fixed point, which longer edges would overflow.
const REACH: [Vec2; 2] = [Vec2::splat(-4096.0), Vec2::splat(8192.0)];

pub(super) struct Coverage {
    pub area: Area,
    /// Row by row, from 0 to 255. A pixel has as many as the columns asked for.
    pub samples: Vec<u8>,
}

impl Coverage {
    /// Takes `columns` samples across each pixel, each the mean of `fineness` squared.
    pub fn of(contours: &Contours, area: Area, columns: u32, fineness: u32) -> Self {
        let scale = uvec2(columns, 1) * fineness;
        let point = |point: &Vec2| {
            let point = (*point - area.corner.as_vec2()) * scale.as_vec2();
            // zeno would round down to its 256ths of a pixel.
            let point = (point.clamp(REACH[0], REACH[1]) * 256.0).round() / 256.0;
            Point::new(point.x, point.y)
        };
        let mut path = Vec::new();
        for (first, rest) in contours.polygons().filter_map(<[_]>::split_first) {
            path.push(Command::MoveTo(point(first)));
            path.extend(rest.iter().map(|next| Command::LineTo(point(next))));
            path.push(Command::Close);
        }

        let size = area.size * scale;
        let mut samples = vec![0; size.element_product() as usize];
        Mask::new(&path).size(size.x, size.y).render_into(&mut samples, None);
        if fineness > 1 {
            samples = averaged(&samples, size.x, UVec2::ZERO, fineness, size / fineness);
        }
        Self { area, samples }
    }
}

/// The means of `size` squares of side `fineness`, where `fine` starts `inset` into the first.
pub(super) fn averaged(
    fine: &[u8],
    width: u32,
    inset: UVec2,
    fineness: u32,
    size: UVec2,
) -> Vec<u8> {
    debug_assert!(fineness.is_power_of_two());
    let halvings = fineness.ilog2();
    let mut sums = vec![0_u16; size.element_product() as usize];
    for (y, row) in (inset.y..).zip(fine.chunks_exact(width as usize)) {
        let sums = &mut sums[((y >> halvings) * size.x) as usize..];
        for (x, sample) in (inset.x..).zip(row) {
            sums[(x >> halvings) as usize] += u16::from(*sample);
        }
    }
    let half = (fineness * fineness / 2) as u16;
    sums.iter().map(|sum| ((sum + half) >> (2 * halvings)) as u8).collect()
}
