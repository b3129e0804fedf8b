//! Box-drawing lines and block elements, built from rectangles. A font's glyphs for them are
//! anti-aliased and only roughly fill a cell, which would leave seams.

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use super::blocks;
use crate::math::edges;

const LIGHT: u16 = 1;
const HEAVY: u16 = 2;
const DOUBLE: u16 = 3;

/// For U+2500 on, a digit for each arm: left, up, right, down. Dashed lines and diagonals have none.
const ARMS: [u16; 128] = [
    0x1010, 0x2020, 0x0101, 0x0202, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000, 0x0000,
    0x0011, 0x0021, 0x0012, 0x0022, 0x1001, 0x2001, 0x1002, 0x2002, 0x0110, 0x0120, 0x0210, 0x0220,
    0x1100, 0x2100, 0x1200, 0x2200, 0x0111, 0x0121, 0x0211, 0x0112, 0x0212, 0x0221, 0x0122, 0x0222,
    0x1101, 0x2101, 0x1201, 0x1102, 0x1202, 0x2201, 0x2102, 0x2202, 0x1011, 0x2011, 0x1021, 0x2021,
    0x1012, 0x2012, 0x1022, 0x2022, 0x1110, 0x2110, 0x1120, 0x2120, 0x1210, 0x2210, 0x1220, 0x2220,
    0x1111, 0x2111, 0x1121, 0x2121, 0x1211, 0x1112, 0x1212, 0x2211, 0x1221, 0x2112, 0x1122, 0x2221,
    0x2122, 0x2212, 0x1222, 0x2222, 0x0000, 0x0000, 0x0000, 0x0000, 0x3030, 0x0303, 0x0031, 0x0013,
    0x0033, 0x3001, 0x1003, 0x3003, 0x0130, 0x0310, 0x0330, 0x3100, 0x1300, 0x3300, 0x0131, 0x0313,
    0x0333, 0x3101, 0x1303, 0x3303, 0x3031, 0x1013, 0x3033, 0x3130, 0x1310, 0x3330, 0x3131, 0x1313,
    0x3333, 0x0011, 0x1001, 0x1100, 0x0110, 0x0000, 0x0000, 0x0000, 0x1000, 0x0100, 0x0010, 0x0001,
    0x2000, 0x0200, 0x0020, 0x0002, 0x1020, 0x0102, 0x2010, 0x0201,
];

/// Calls `fill` with each rectangle of `character` in `cell`, and its opacity. False if it is
/// left to the font. `pixel` is the length of a device pixel.
#[inline]
pub(super) fn build(character: char, cell: Vec4, pixel: f32, fill: impl FnMut(Vec4, f32)) -> bool {
    let index = (character as usize).wrapping_sub(0x2500);
    match index {
        0x04..0x0c => dashes(index, 2 + index / 4, cell, pixel, fill),
        0x4c..0x50 => dashes(index, 2, cell, pixel, fill),
        0x00..0x80 if ARMS[index] == 0 => return false,
        0x6d..=0x70 => arc(ARMS[index], cell, pixel, fill),
        0x00..0x80 => lines(ARMS[index], cell, pixel, fill),
        _ => return blocks::build(character, cell, fill),
    }
    true
}

/// The lowest bit of `index` makes the line heavy, and the next makes it vertical.
fn dashes(index: usize, count: usize, cell: Vec4, pixel: f32, mut fill: impl FnMut(Vec4, f32)) {
    let (axis, half) = (index >> 1 & 1, (1 + (index & 1)) as f32 * light_width(cell, pixel) * 0.5);
    let (period, across) =
        (edges::size(cell)[axis] / count as f32, crossing(cell, pixel)[1 - axis]);
    let gap = (period / 3.0).max(pixel).min(period / 2.0);
    for dash in 0..count {
        let start = cell[axis] + dash as f32 * period + gap / 2.0;
        let rect = Vec4::new(start, across - half, start + period - gap, across + half);
        fill(if axis == 0 { rect } else { rect.yxwz() }, 1.0);
    }
}

/// The width of a light line: whole device pixels.
fn light_width(cell: Vec4, pixel: f32) -> f32 {
    (edges::size(cell).x / 9.0 / pixel).round().max(1.0) * pixel
}

/// Where the lines of a cell cross: slightly off the middle, to avoid rounding ties.
fn crossing(cell: Vec4, pixel: f32) -> Vec2 {
    cell.xy().midpoint(cell.zw()) + pixel / 61.0
}

fn lines(arms: u16, cell: Vec4, pixel: f32, mut fill: impl FnMut(Vec4, f32)) {
    let weights = [12, 8, 4, 0].map(|shift| arms >> shift & 15);
    let (light, middle) = (light_width(cell, pixel), crossing(cell, pixel));
    // Half the width of an arm, both rails included.
    let half = |weight: u16| f32::from(weight) * light * 0.5;

    for (arm, weight) in weights.into_iter().enumerate().filter(|(_, weight)| *weight > 0) {
        let (axis, outwards) = (arm % 2, if arm < 2 { -1.0 } else { 1.0 });
        let (opposite, sides) = (weights[(arm + 2) % 4], [weights[1 - axis], weights[3 - axis]]);
        // A rail between two offsets across the arm, that starts `gap` out from the crossing.
        let mut rail = |from: f32, to: f32, gap: f32| {
            let (inner, across) = (middle[axis] + gap * outwards, middle[1 - axis]);
            let rect = edges::ordered(Vec4::new(cell[arm], across + from, inner, across + to));
            fill(if axis == 0 { rect } else { rect.yxwz() }, 1.0);
        };
        let widest = half(sides[0].max(sides[1]));
        if weight == DOUBLE {
            for (side, sign) in sides.into_iter().zip([-1.0, 1.0]) {
                let gap = if side == DOUBLE { light * 0.5 } else { -widest };
                rail(sign * light * 0.5, sign * light * 1.5, gap);
            }
        } else {
            let gap = match opposite {
                0 if sides == [DOUBLE; 2] => light * 0.5,
                LIGHT | HEAVY if opposite == weight => 0.0,
                _ => -widest,
            };
            rail(-half(weight), half(weight), gap);
        }
    }
}

/// A rounded corner, its curve made of single pixels.
fn arc(arms: u16, cell: Vec4, pixel: f32, mut fill: impl FnMut(Vec4, f32)) {
    const LARGEST_RADIUS: f32 = 24.0;
    let towards =
        vec2(if arms >> 12 > 0 { -1.0 } else { 1.0 }, if arms & 15 > 0 { 1.0 } else { -1.0 });
    let far = Vec2::select(towards.cmpgt(Vec2::ZERO), cell.zw(), cell.xy());
    let light = light_width(cell, pixel);
    let outer = crossing(cell, pixel) - towards * light * 0.5;
    let radius = ((far - outer).abs().min_element() / pixel).floor().clamp(0.0, LARGEST_RADIUS);
    let (centre, inner) = (outer + towards * radius * pixel, outer + towards * light);

    let mut between =
        |a: Vec2, b: Vec2, opacity| fill(edges::ordered(edges::between(a, b)), opacity);
    between(vec2(centre.x, outer.y), vec2(far.x, inner.y), 1.0);
    between(vec2(outer.x, centre.y), vec2(inner.x, far.y), 1.0);
    let steps = || (0..radius as u32).map(|step| step as f32);
    for step in steps().flat_map(|y| steps().map(move |x| vec2(x, y))) {
        let depth = radius - (radius - 0.5 - step).length();
        let opacity = (depth + 0.5).min(light / pixel - depth + 0.5).min(1.0);
        if opacity > 0.0 {
            let corner = outer + towards * step * pixel;
            between(corner, corner + towards * pixel, opacity);
        }
    }
}
