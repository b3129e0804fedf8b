//! The glyphs of a bitmap font.

use foldhash::HashMap;
use glam::{UVec2, Vec2, Vec4, Vec4Swizzles, vec2};

use crate::assets::Image;
use crate::math::Color;

/// A bitmap font's glyphs and kerning. Every length is in texels, which are the face's font units.
pub(crate) struct Bitmaps {
    /// Texels to the em.
    pub size: f32,
    pub(super) ids: HashMap<char, u16>,
    /// Indexed by glyph id. Glyph 0 is None unless the font has a glyph for missing characters.
    pub(super) glyphs: Vec<Option<BitmapGlyph>>,
    pub(super) kerning: HashMap<[u16; 2], f32>,
}

#[derive(Clone)]
pub(crate) struct BitmapGlyph {
    pub(super) page: Image,
    pub(super) corner: UVec2,
    pub size: UVec2,
    /// From the pen on the baseline to the top left corner.
    pub offset: Vec2,
    pub(super) advance: f32,
    /// The page's channel that holds the coverage. None if the glyph has colours.
    pub(super) channel: Option<usize>,
    pub field: Option<DistanceField>,
}

/// Says that a glyph's texels are distances from its edge.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "sheets"), allow(dead_code))]
pub(crate) struct DistanceField {
    /// The distance, in texels, between a value of 0 and a value of 1.
    pub range: f32,
    /// Whether the distance is the median of red, green and blue (MSDF). Otherwise it is stored as coverage.
    pub(super) has_channels: bool,
}

impl Bitmaps {
    pub fn glyph(&self, id: u16) -> Option<&BitmapGlyph> {
        self.glyphs.get(usize::from(id))?.as_ref()
    }
}

impl BitmapGlyph {
    /// The bounding box from the pen: left, top, right and bottom. None if the glyph has no texels.
    pub fn bounds(&self) -> Option<Vec4> {
        let end = self.offset + self.size.as_vec2();
        (self.size.min_element() > 0).then(|| (self.offset, end).into())
    }

    /// A synthetic bold or italic copy: smeared right by `boldness` texels, and sheared by `slant` texels per
    /// row. Rows move by whole texels, so that a pixel font stays crisp.
    pub(super) fn restyled(&self, boldness: u32, slant: f32) -> Option<Self> {
        let lean = |y: u32| -slant * (self.offset.y + y as f32 + 0.5);
        let (least, most) = (lean(self.size.y.checked_sub(1)?).floor(), lean(0).ceil());
        let size = self.size.with_x(self.size.x + boldness + (most - least) as u32);
        let texel = |x: u32, y: u32| {
            let sources = (0..=boldness).map(|back| x as f32 - back as f32 + least - lean(y));
            let values = sources.map(|x| match self.field {
                Some(field) => {
                    Vec4::splat(self.depth(field, vec2(x, y as f32) + 0.5) / field.range + 0.5)
                }
                None if (0.0..self.size.x as f32).contains(&x.ceil()) => {
                    self.texel(x.ceil() as u32, y)
                }
                None => Vec4::ZERO,
            });
            let color = values.fold(Vec4::ZERO, Vec4::max);
            let straight = color.xyz() / color.w.max(f32::MIN_POSITIVE);
            Color::rgb(straight.x, straight.y, straight.z).with_alpha(color.w)
        };
        Some(Self {
            page: self.bounds().and_then(|_| Image::from_fn(size.x, size.y, texel).ok())?,
            corner: UVec2::ZERO,
            size,
            offset: self.offset + Vec2::X * least,
            channel: None,
            field: self.field.map(|field| DistanceField { has_channels: false, ..field }),
            ..*self
        })
    }

    /// The signed distance from `point` to the glyph's edge, in texels and positive inside.
    pub fn depth(&self, field: DistanceField, point: Vec2) -> f32 {
        let last = (self.size - 1).as_vec2();
        let point = (point - 0.5).clamp(Vec2::ZERO, last);
        let value = |x: f32, y: f32| match field.has_channels {
            true => {
                Vec4::from(
                    self.page
                        .pixel(self.corner.x + x as u32, self.corner.y + y as u32)
                        .map(f32::from),
                ) / 255.0
            }
            false => Vec4::splat(self.texel(x as u32, y as u32).w),
        };
        let row = |y| value(point.x, y).lerp(value(point.x.ceil(), y), point.x.fract());
        let [r, g, b, _] = row(point.y).lerp(row(point.y.ceil()), point.y.fract()).to_array();
        (r.min(g).max(r.max(g).min(b)) - 0.5) * field.range
    }

    /// The premultiplied colour of a texel. `x` and `y` must be within the glyph's size.
    pub fn texel(&self, x: u32, y: u32) -> Vec4 {
        let texel = self.page.pixel(self.corner.x + x, self.corner.y + y);
        let color = Vec4::from(texel.map(f32::from)) / 255.0;
        self.channel.map_or((color.xyz() * color.w).extend(color.w), |it| Vec4::splat(color[it]))
    }
}
