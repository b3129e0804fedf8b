//! Shapes that must fill a box of whole pixels exactly, which a font's glyphs do not.

use std::f32::consts::TAU;

use glam::{IVec2, UVec2, Vec2, vec2};

use super::Bitmap;
use super::bitmap::PixelBox;

const POWERLINE: u16 = 256;
const DIAGONALS: u16 = POWERLINE + 16;
const WEDGES: u16 = DIAGONALS + 4;
const TRIANGLES: u16 = WEDGES + 2 * WEDGE_SIDES.len() as u16;

/// For U+1FB3C on, the two ends of the line that each wedge is filled below: a digit for x in halves of the
/// box, and one for y in thirds. The next 22 characters are filled above the same lines.
const WEDGE_SIDES: [u16; 22] = [
    0x0213, 0x0223, 0x0113, 0x0123, 0x0013, 0x0110, 0x0120, 0x0210, 0x0220, 0x0310, 0x0221, 0x1322,
    0x0322, 0x1321, 0x0321, 0x1320, 0x1021, 0x0021, 0x1022, 0x0022, 0x1023, 0x0122,
];

/// The number of a built-in shape. Numbers below 256 are the dot bits of a braille pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Symbol(pub u16);

impl Symbol {
    /// One period of a wavy line that is a quarter as thick as its box is high.
    pub const WAVE: Self = Self(DIAGONALS + 3);

    #[inline]
    pub fn of(character: char) -> Option<Self> {
        Some(Self(match character as u32 {
            code @ 0x2801..=0x28ff => code as u16 - 0x2800,
            code @ 0xe0b0..=0xe0bf => code as u16 - 0xe0b0 + POWERLINE,
            code @ 0x2571..=0x2573 => code as u16 - 0x2571 + DIAGONALS,
            code @ 0x1fb3c..=0x1fb6f => (code - 0x1fb3c) as u16 + WEDGES,
            code @ 0x1fb9a..=0x1fb9b => (code - 0x1fb9a) as u16 + TRIANGLES + 8,
            _ => return None,
        }))
    }

    /// `width` is the box's width before rounding, so that dots and lines are alike in all cells.
    pub(crate) fn draw(self, size: [u16; 2], width: f32) -> Bitmap {
        let area = PixelBox { corner: IVec2::ZERO, size: UVec2::from(size.map(u32::from)) };
        let centres =
            (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| vec2(x.into(), y.into()) + 0.5));
        let depths = centres.map(|point| self.depth(point, area.size.as_vec2(), width));
        Bitmap::new(
            area,
            depths.map(|depth| [((depth + 0.5).clamp(0.0, 1.0) * 255.0).round() as u8; 4]),
        )
    }

    /// The signed distance from `point` to the shape's edge, in texels and positive inside.
    fn depth(self, point: Vec2, size: Vec2, width: f32) -> f32 {
        let (Vec2 { x, y }, mirrored) = (point, size - point);
        let stroke = |depth: f32| (width / 9.0).round().max(1.0) * 0.5 - depth.abs();
        // The signed distance below the line from the top left corner to `end`.
        let below = |point: Vec2, end: Vec2| end.normalize().perp_dot(point);
        let (falling, rising) = (below(point, size), below(vec2(mirrored.x, y), size));
        match self.0 {
            ..POWERLINE => braille(self.0, point, size, width),
            code @ POWERLINE..DIAGONALS => {
                let (code, half) = (code - POWERLINE, size * vec2(1.0, 0.5));
                let folded = vec2(if code & 2 == 0 { x } else { mirrored.x }, y.min(mirrored.y));
                let depth = match code / 2 {
                    0 | 1 => below(folded, half),
                    2 | 3 => {
                        let unit = (folded - vec2(0.0, half.y)) / half;
                        (1.0 - unit.length()) * unit.length() / (unit / half).length()
                    }
                    4 => falling,
                    5 => rising,
                    6 => -rising,
                    _ => -falling,
                };
                if code % 2 == 0 { depth } else { stroke(depth) }
            }
            DIAGONALS => stroke(rising),
            code if code == DIAGONALS + 1 => stroke(falling),
            code if code == DIAGONALS + 2 => stroke(rising).max(stroke(falling)),
            code @ WEDGES..TRIANGLES => {
                let (index, count) = (usize::from(code - WEDGES), WEDGE_SIDES.len());
                let digit = |shift: u16| f32::from(WEDGE_SIDES[index % count] >> shift & 15);
                let end = |shift| vec2(digit(shift + 4) / 2.0, digit(shift) / 3.0) * size;
                let depth = below(point - end(8), end(0) - end(8));
                if index < count { depth } else { -depth }
            }
            // All but a quarter between the diagonals, that quarter alone, or two opposite ones.
            code @ TRIANGLES.. => {
                let quarter = |side: u16| match side % 4 {
                    0 => falling.min(-rising),
                    1 => (-falling).min(-rising),
                    2 => (-falling).min(rising),
                    _ => falling.min(rising),
                };
                match code - TRIANGLES {
                    side @ ..4 => -quarter(side),
                    side @ ..8 => quarter(side),
                    side => quarter(side + 1).max(quarter(side + 3)),
                }
            }
            _ => {
                let (thickness, (sine, cosine)) = (size.y / 4.0, (x / size.x * TAU).sin_cos());
                let slope = 1.25 * thickness * TAU / size.x * cosine;
                let aside = (y - size.y * 0.5 - 1.25 * thickness * sine) / slope.hypot(1.0);
                thickness * 0.5 - aside.abs()
            }
        }
    }
}

/// Each dot is a square of whole pixels in the middle of its eighth of the box, so that the dots of
/// neighbouring cells lie on one grid.
fn braille(dots: u16, point: Vec2, size: Vec2, width: f32) -> f32 {
    const BITS: [[u16; 2]; 4] = [[0, 3], [1, 4], [2, 5], [6, 7]];
    let step = size / vec2(2.0, 4.0);
    let (place, side) =
        ((point / step).floor(), (width * 0.28).round().min(step.y.floor()).max(1.0));
    let corner = ((place + 0.5) * step - side * 0.5).round();
    let is_in_dot = point.cmpgt(corner).all() && point.cmplt(corner + side).all();
    if is_in_dot && dots >> BITS[place.y as usize][place.x as usize] & 1 == 1 { 1.0 } else { -1.0 }
}
