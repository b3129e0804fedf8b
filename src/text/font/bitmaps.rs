//! The glyphs of a bitmap font.

use foldhash::HashMap;
use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};

use crate::Image;

/// Every length is in texels, which are the face's units.
#[cfg_attr(not(feature = "sheets"), allow(dead_code))]
pub(crate) struct Bitmaps {
    /// Texels to the em.
    pub size: f32,
    pub(super) ids: HashMap<char, u16>,
    /// By id. Glyph 0 is None unless the font has its own for missing characters.
    pub(super) glyphs: Vec<Option<BitmapGlyph>>,
    pub(super) kerning: HashMap<[u16; 2], f32>,
}

#[cfg_attr(not(feature = "sheets"), allow(dead_code))]
pub(crate) struct BitmapGlyph {
    pub(super) page: Image,
    pub(super) corner: UVec2,
    pub size: UVec2,
    /// From the pen on the baseline to the top left corner.
    pub offset: Vec2,
    pub(super) advance: f32,
    /// The one channel that holds its coverage, if it has no colours.
    pub(super) channel: Option<usize>,
}

impl Bitmaps {
    pub fn glyph(&self, id: u16) -> Option<&BitmapGlyph> {
        self.glyphs.get(usize::from(id))?.as_ref()
    }
}

impl BitmapGlyph {
    /// Left, top, right and bottom, from the pen. None if it has no texels.
    pub fn bounds(&self) -> Option<Vec4> {
        let end = self.offset + self.size.as_vec2();
        (self.size.min_element() > 0).then(|| (self.offset, end).into())
    }

    /// The premultiplied colour of a texel within its size.
    pub fn texel(&self, x: u32, y: u32) -> Vec4 {
        let texel = self.page.pixel(self.corner.x + x, self.corner.y + y);
        let color = Vec4::from(texel.map(f32::from)) / 255.0;
        self.channel.map_or((color.xyz() * color.w).extend(color.w), |it| Vec4::splat(color[it]))
    }
}
