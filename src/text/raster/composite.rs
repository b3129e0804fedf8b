//! Composites two layers of a glyph, by the formulas of the W3C's Compositing and Blending.

use glam::{Vec3, Vec4, Vec4Swizzles, vec3};
use skrifa::color::CompositeMode as Mode;

/// The colours are premultiplied.
pub(super) fn composite(mode: Mode, source: Vec4, back: Vec4) -> Vec4 {
    let (of_source, of_back) = match mode {
        Mode::Clear => (0.0, 0.0),
        Mode::Src => (1.0, 0.0),
        Mode::Dest => (0.0, 1.0),
        Mode::SrcOver => (1.0, 1.0 - source.w),
        Mode::DestOver => (1.0 - back.w, 1.0),
        Mode::SrcIn => (back.w, 0.0),
        Mode::DestIn => (0.0, source.w),
        Mode::SrcOut => (1.0 - back.w, 0.0),
        Mode::DestOut => (0.0, 1.0 - source.w),
        Mode::SrcAtop => (back.w, 1.0 - source.w),
        Mode::DestAtop => (1.0 - back.w, source.w),
        Mode::Xor => (1.0 - back.w, 1.0 - source.w),
        Mode::Plus => return (source + back).min(Vec4::ONE),
        _ => {
            let (apart, both) = (composite(Mode::Xor, source, back), source.w * back.w);
            if both <= 0.0 {
                return apart;
            }
            let blended = blend(mode, source.xyz() / source.w, back.xyz() / back.w);
            return apart + blended.extend(1.0) * both;
        }
    };
    source * of_source + back * of_back
}

fn blend(mode: Mode, source: Vec3, back: Vec3) -> Vec3 {
    let each = |blend: fn(f32, f32) -> f32| {
        vec3(blend(source.x, back.x), blend(source.y, back.y), blend(source.z, back.z))
    };
    match mode {
        Mode::Screen => source + back - source * back,
        Mode::Overlay => blend(Mode::HardLight, back, source),
        Mode::Darken => source.min(back),
        Mode::Lighten => source.max(back),
        Mode::ColorDodge => each(|s, b| (b / (1.0 - s).max(1e-6)).min(1.0)),
        Mode::ColorBurn => each(|s, b| 1.0 - ((1.0 - b) / s.max(1e-6)).min(1.0)),
        Mode::HardLight => {
            each(|s, b| if s <= 0.5 { 2.0 * s * b } else { 1.0 - 2.0 * (1.0 - s) * (1.0 - b) })
        }
        Mode::SoftLight => each(|s, b| {
            let lightest = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
            b + (2.0 * s - 1.0) * if s <= 0.5 { b * (1.0 - b) } else { lightest - b }
        }),
        Mode::Difference => (source - back).abs(),
        Mode::Exclusion => source + back - 2.0 * source * back,
        Mode::HslHue => with_luminosity(with_saturation(source, back), back),
        Mode::HslSaturation => with_luminosity(with_saturation(back, source), back),
        Mode::HslColor => with_luminosity(source, back),
        Mode::HslLuminosity => with_luminosity(back, source),
        _ => source * back,
    }
}

fn with_saturation(color: Vec3, of: Vec3) -> Vec3 {
    let saturation = |color: Vec3| color.max_element() - color.min_element();
    (color - color.min_element()) * saturation(of) / saturation(color).max(1e-6)
}

fn with_luminosity(color: Vec3, of: Vec3) -> Vec3 {
    const WEIGHTS: Vec3 = vec3(0.3, 0.59, 0.11);
    let (wanted, chroma) = (of.dot(WEIGHTS), color - color.dot(WEIGHTS));
    // As much of the chroma as fits between black and white.
    let room_below = wanted / (-chroma.min_element()).max(1e-6);
    let room_above = (1.0 - wanted) / chroma.max_element().max(1e-6);
    wanted + chroma * room_below.min(room_above).min(1.0)
}
