//! The characters that fill parts of a cell: block elements, and the mosaics of legacy computing.

use glam::{Vec4, Vec4Swizzles};

/// For U+2596 on, a bit for each quarter: top left, top right, bottom left, bottom right.
const QUARTERS: [u8; 10] = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];

/// The 2x4 patterns that other characters already encode. The octants are the rest, in order.
const NOT_OCTANTS: [u8; 26] = [
    0x00, 0x01, 0x02, 0x03, 0x05, 0x0a, 0x0f, 0x14, 0x28, 0x3f, 0x40, 0x50, 0x55, 0x5a, 0x5f, 0x80,
    0xa0, 0xa5, 0xaa, 0xaf, 0xc0, 0xf0, 0xf5, 0xfa, 0xfc, 0xff,
];
/// The 2x3 patterns that other characters already encode. The sextants are the rest, in order.
const NOT_SEXTANTS: [u8; 4] = [0x00, 0x15, 0x2a, 0x3f];

/// For U+1CEA0 on, a bit for each sixteenth, row by row.
const SIXTEENTHS: [u16; 16] = [
    0xc000, 0xe000, 0x7000, 0x3000, 0x1100, 0x1110, 0x0111, 0x0011, 0x0003, 0x0007, 0x000e, 0x000c,
    0x0088, 0x0888, 0x8880, 0x8800,
];

/// Calls `fill` with each rectangle of `character` in `cell`, and its opacity. False if it is no block.
pub(super) fn build(character: char, cell: Vec4, mut fill: impl FnMut(Vec4, f32)) -> bool {
    let mut part = |sides: [u32; 4], [columns, rows]: [u32; 2], opacity: f32| {
        let counts = Vec4::from([columns, rows, columns, rows].map(|count| count as f32));
        let share = Vec4::from(sides.map(|side| side as f32)) / counts;
        fill(cell.xyxy() * (1.0 - share) + cell.zwzw() * share, opacity);
    };
    let code = u32::from(character);
    if let Some((bits, [columns, rows])) = mosaic(code) {
        for place in (0..columns * rows).filter(|place| bits >> place & 1 == 1) {
            let (x, y) = (place % columns, place / columns);
            part([x, y, x + 1, y + 1], [columns, rows], 1.0);
        }
        return true;
    }
    let mut eighths = |sides: &[[u32; 4]], opacity| {
        sides.iter().for_each(|sides| part(*sides, [8, 8], opacity));
    };
    let [left, right, upper, lower] = [[0, 0, 4, 8], [4, 0, 8, 8], [0, 0, 8, 4], [0, 4, 8, 8]];
    let row = |y: u32| [0, y, 8, y + 1];
    let lengths = |first: u32| [2, 3, 5, 6, 7][(code - first) as usize];
    match code {
        0x2580 => eighths(&[upper], 1.0),
        0x2581..=0x2588 => eighths(&[[0, 0x2588 - code, 8, 8]], 1.0),
        0x2589..=0x258f => eighths(&[[0, 0, 0x2590 - code, 8]], 1.0),
        0x2590 => eighths(&[right], 1.0),
        0x2591..=0x2593 => eighths(&[[0, 0, 8, 8]], (code - 0x2590) as f32 / 4.0),
        0x2594 => eighths(&[row(0)], 1.0),
        0x2595 => eighths(&[[7, 0, 8, 8]], 1.0),
        0x1fb70..=0x1fb75 => eighths(&[[code - 0x1fb6f, 0, code - 0x1fb6e, 8]], 1.0),
        0x1fb76..=0x1fb7b => eighths(&[row(code - 0x1fb75)], 1.0),
        0x1fb7c => eighths(&[[0, 0, 1, 7], row(7)], 1.0),
        0x1fb7d => eighths(&[[0, 1, 1, 8], row(0)], 1.0),
        0x1fb7e => eighths(&[[7, 1, 8, 8], row(0)], 1.0),
        0x1fb7f => eighths(&[[7, 0, 8, 7], row(7)], 1.0),
        0x1fb80 => eighths(&[0, 7].map(row), 1.0),
        0x1fb81 => eighths(&[0, 2, 4, 7].map(row), 1.0),
        0x1fb82..=0x1fb86 => eighths(&[[0, 0, 8, lengths(0x1fb82)]], 1.0),
        0x1fb87..=0x1fb8b => eighths(&[[8 - lengths(0x1fb87), 0, 8, 8]], 1.0),
        0x1fb8c..=0x1fb8f => eighths(&[[left, right, upper, lower][code as usize & 3]], 0.5),
        0x1fb90 => eighths(&[[0, 0, 8, 8]], 0.5),
        0x1fb91 | 0x1fb92 | 0x1fb94 => {
            let halves = [[right, left], [upper, lower], [lower, upper]];
            let [solid, shaded] = halves[code as usize & 3];
            eighths(&[solid], 1.0);
            eighths(&[shaded], 0.5);
        }
        0x1fbe4 => eighths(&[[2, 0, 6, 4]], 1.0),
        0x1fbe5 => eighths(&[[2, 4, 6, 8]], 1.0),
        _ => return false,
    }
    true
}

/// A bit for each part that is filled, row by row, and the numbers of columns and rows.
fn mosaic(code: u32) -> Option<(u32, [u32; 2])> {
    let nth_without = |taken: &[u8], index: u32| {
        taken.iter().fold(index, |bits, taken| bits + u32::from(bits >= u32::from(*taken)))
    };
    Some(match code {
        0x2596..=0x259f => (QUARTERS[code as usize - 0x2596].into(), [2, 2]),
        0x1cd00..=0x1cde5 => (nth_without(&NOT_OCTANTS, code - 0x1cd00), [2, 4]),
        0x1ce90..=0x1ce9f => (1 << (code - 0x1ce90), [4, 4]),
        0x1cea0..=0x1ceaf => (SIXTEENTHS[code as usize - 0x1cea0].into(), [4, 4]),
        0x1fb00..=0x1fb3b => (nth_without(&NOT_SEXTANTS, code - 0x1fb00), [2, 3]),
        0x1fb95 => (0xa5a5, [4, 4]),
        0x1fb96 => (0x5a5a, [4, 4]),
        0x1fb97 => (0b1010, [1, 4]),
        0x1fbce => (0b011, [3, 1]),
        0x1fbcf => (0b001, [3, 1]),
        0x1fbe6 => (0x14, [2, 4]),
        0x1fbe7 => (0x28, [2, 4]),
        _ => return None,
    })
}
