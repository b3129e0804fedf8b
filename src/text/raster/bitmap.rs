//! A glyph's texels, and where they lie.

use glam::{IVec2, UVec2, Vec4, Vec4Swizzles, ivec2, uvec2};

use super::Tone;

/// The longest side of a glyph. Ink beyond it is cut off, on the side far from the pen.
const MAX_SIDE: i32 = 2000;

/// A glyph's premultiplied texels. Empty if it has no ink.
#[derive(Default)]
pub(crate) struct Bitmap {
    pub rgba: Vec<u8>,
    pub size: [u32; 2],
    /// From the pen's pixel to the top left texel.
    pub offset: [i32; 2],
    /// Whether this is a colour glyph, whose texels are colours whatever `Edges` were asked for.
    pub is_color: bool,
}

impl Bitmap {
    pub(super) fn new(area: PixelBox, texels: impl Iterator<Item = [u8; 4]>) -> Self {
        let mut rgba = Vec::with_capacity(area.len());
        rgba.extend(texels);
        let (size, offset) = (area.size.into(), area.corner.into());
        Self { rgba: rgba.into_flattened(), size, offset, is_color: false }
    }

    /// From premultiplied colours, which may overshoot 0 and 1.
    pub(super) fn colored(area: PixelBox, colors: &[Vec4]) -> Self {
        let texels = colors.iter().map(|color| {
            let [r, g, b, a] = (*color * 255.0 + 0.5).to_array().map(|channel| channel as u8);
            [r.min(a), g.min(a), b.min(a), a]
        });
        Self { is_color: true, ..Self::new(area, texels) }
    }

    /// Applies a 2x2 box filter, and corrects the result for `tone`. The result is one texel wider and
    /// higher, and lies half a texel up and to the left of its offset.
    pub fn box_filtered(self, tone: Tone) -> Self {
        if self.rgba.is_empty() {
            return self;
        }
        let curve = if self.is_color { Tone::NONE } else { tone }.curve();
        let [width, height] = self.size.map(|side| 1 + side as usize);
        let mut sums = vec![2_u16; 4 * width * height];
        for (y, row) in self.rgba.chunks(4 * (width - 1)).enumerate() {
            for corner in [0, 1, width, width + 1] {
                let sums = sums[4 * (y * width + corner)..].iter_mut();
                sums.zip(row).for_each(|(sum, part)| *sum += u16::from(*part));
            }
        }
        let rgba = sums.into_iter().map(|sum| curve[usize::from((sum / 4) as u8)]).collect();
        Self { rgba, size: self.size.map(|side| side + 1), ..self }
    }

    /// Without the blank rows and columns around its ink.
    pub(super) fn trimmed(mut self) -> Self {
        let width = self.size[0] as usize;
        let (mut left, mut top, mut right, mut bottom) = (width, usize::MAX, 0, 0);
        for (y, row) in self.rgba.as_chunks::<4>().0.chunks(width.max(1)).enumerate() {
            let has_ink = |texel: &[u8; 4]| texel[3] > 0;
            if let Some((first, last)) =
                row.iter().position(has_ink).zip(row.iter().rposition(has_ink))
            {
                (left, right) = (left.min(first), right.max(last + 1));
                (top, bottom) = (top.min(y), y + 1);
            }
        }
        if bottom == 0 {
            return Self::default();
        }

        let row_bytes = (right - left) * 4;
        for y in top..bottom {
            let from = (y * width + left) * 4;
            self.rgba.copy_within(from..from + row_bytes, (y - top) * row_bytes);
        }
        self.rgba.truncate(row_bytes * (bottom - top));
        self.size = [(right - left) as u32, (bottom - top) as u32];
        self.offset = [self.offset[0] + left as i32, self.offset[1] + top as i32];
        self
    }
}

/// A rectangle of whole pixels, relative to the pen's pixel.
#[derive(Clone, Copy, Debug)]
pub(super) struct PixelBox {
    pub corner: IVec2,
    pub size: UVec2,
}

impl PixelBox {
    /// The pixels that `bounds` touches: at least one, and at most [`MAX_SIDE`] each way.
    pub fn around(bounds: Vec4) -> Self {
        let bounds = bounds.clamp(Vec4::splat(-1e6), Vec4::splat(1e6));
        let (min, max) = (bounds.xy().floor().as_ivec2(), bounds.zw().ceil().as_ivec2());
        let corner = min.max((max - MAX_SIDE).min(IVec2::splat(-MAX_SIDE / 2)));
        Self { corner, size: (max - corner).clamp(IVec2::ONE, IVec2::splat(MAX_SIDE)).as_uvec2() }
    }

    /// With one more column on each side.
    pub fn widened(self) -> Self {
        Self { corner: self.corner - ivec2(1, 0), size: self.size + uvec2(2, 0) }
    }

    pub fn len(self) -> usize {
        self.size.element_product() as usize
    }
}
