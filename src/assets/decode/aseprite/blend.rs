//! The blend modes of Aseprite's layers: those of the W3C's compositing standard, and three more.

use glam::{DVec3, IVec3, dvec3};

use super::Rgba;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

use BlendMode::*;

impl BlendMode {
    /// The mode that has this number in a file.
    pub fn numbered(number: u16) -> Option<Self> {
        #[rustfmt::skip]
        let all = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
            SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition, Subtract,
            Divide,
        ];
        all.get(usize::from(number)).copied()
    }

    /// Blends `front` over `back` in this mode.
    pub fn apply(self, back: Rgba, front: Rgba, opacity: u8) -> Rgba {
        let split = |[r, g, b, a]: Rgba| (IVec3::new(r.into(), g.into(), b.into()), i32::from(a));
        let ((below, back_alpha), (above, front_alpha)) = (split(back), split(front));
        let cover = times(front_alpha, opacity.into());
        if cover == 0 {
            return back;
        }
        let alpha = cover + back_alpha - times(cover, back_alpha);
        let over = |color: IVec3| below + (color - below) * cover / alpha;
        let mut color = over(above);
        if self != Normal {
            // Aseprite fades a mode in twice: by the alpha behind, and by the product of both alphas.
            let blended = over(self.mix(below, above));
            for share in [back_alpha, times(back_alpha, cover)] {
                color += (blended - color).map(|gap| times(gap, share));
            }
        }
        color.extend(alpha).to_array().map(|channel| channel as u8)
    }

    /// The result of blending two opaque colours. Channels are from 0 to 255.
    fn mix(self, back: IVec3, front: IVec3) -> IVec3 {
        let each = |mix: fn(i32, i32) -> i32| {
            IVec3::from(std::array::from_fn(|channel| mix(back[channel], front[channel])))
        };
        let whole = |mix: fn(DVec3, DVec3) -> DVec3| {
            (255.0 * mix(back.as_dvec3() / 255.0, front.as_dvec3() / 255.0)).as_ivec3()
        };
        match self {
            Normal => front,
            Multiply => each(times),
            Screen => each(screen),
            Overlay => each(|back, front| hard_light(front, back)),
            Darken => back.min(front),
            Lighten => back.max(front),
            ColorDodge => each(|back, front| divide(back, 255 - front)),
            ColorBurn => each(|back, front| 255 - divide(255 - back, front)),
            HardLight => each(hard_light),
            SoftLight => each(soft_light),
            Difference => (back - front).abs(),
            Exclusion => back + front - 2 * each(times),
            Hue => whole(|back, front| with_luminosity_of(back, with_saturation_of(back, front))),
            Saturation => {
                whole(|back, front| with_luminosity_of(back, with_saturation_of(front, back)))
            }
            Color => whole(with_luminosity_of),
            Luminosity => whole(|back, front| with_luminosity_of(front, back)),
            Addition => (back + front).min(IVec3::splat(255)),
            Subtract => (back - front).max(IVec3::ZERO),
            Divide => each(divide),
        }
    }
}

/// The rounded product of two numbers in which 255 stands for 1.
pub(super) fn times(a: i32, b: i32) -> i32 {
    ((a * b + 128) * 257) >> 16
}

fn divide(a: i32, b: i32) -> i32 {
    ((255 * a + b / 2) / b.max(1)).min(255)
}

fn screen(back: i32, front: i32) -> i32 {
    back + front - times(back, front)
}

fn hard_light(back: i32, front: i32) -> i32 {
    if front < 128 { times(back, 2 * front) } else { screen(back, 2 * front - 255) }
}

fn soft_light(back: i32, front: i32) -> i32 {
    let (base, push) = (f64::from(back) / 255.0, f64::from(2 * front - 255) / 255.0);
    let room = match base {
        _ if push <= 0.0 => base * (1.0 - base),
        ..=0.25 => base * (3.0 + base * (16.0 * base - 12.0)),
        _ => base.sqrt() - base,
    };
    (255.0 * (base + push * room)).round() as i32
}

fn with_saturation_of(model: DVec3, color: DVec3) -> DVec3 {
    let spread = |color: DVec3| color.max_element() - color.min_element();
    (color - color.min_element()) * spread(model) / spread(color).max(f64::EPSILON)
}

fn with_luminosity_of(model: DVec3, color: DVec3) -> DVec3 {
    let weights = dvec3(0.3, 0.59, 0.11);
    let (grey, chroma) = (model.dot(weights), color - color.dot(weights));
    // Desaturates the colour if a channel would leave the range from 0 to 1.
    let fit = |room: f64, reach: f64| if reach > room.max(0.0) { room / reach } else { 1.0 };
    grey + chroma * fit(grey, -chroma.min_element()).min(fit(1.0 - grey, chroma.max_element()))
}
