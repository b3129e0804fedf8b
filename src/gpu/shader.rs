//! Shader variants: their source, their uniforms and their attributes.

use std::fmt::Write;

use miniquad::VertexFormat::{self, Byte4, Float4, Short2, Short4};

use crate::batch::{Batch, Content, Layout};
use crate::stream::{Blend, Kind, Meta, Slab};

/// The fields of the widest record, in order. The narrower ones are its first four and five.
const ATTRIBUTES: [(&str, VertexFormat); 11] = [
    ("a_rect", Float4),
    ("a_data", Short4),
    ("a_color", Byte4),
    ("a_meta", Short2),
    ("a_clip", Short4),
    ("a_far", Float4),
    ("a_params0", Float4),
    ("a_params1", Float4),
    ("a_color1", Byte4),
    ("a_color2", Byte4),
    ("a_color3", Byte4),
];

pub(super) fn attributes(layout: Layout) -> &'static [(&'static str, VertexFormat)] {
    match layout {
        Layout::Quad => &ATTRIBUTES[..4],
        Layout::Clipped => &ATTRIBUTES[..5],
        Layout::Wide => &ATTRIBUTES,
    }
}

/// The features that one program is compiled with. Weak GPUs pay for every feature in every
/// pixel, used or not, so a batch gets no more than it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub content: Content,
    /// Zero or a power of two, which keeps the number of programs down.
    pub slots: u8,
    pub slabs: bool,
    pub hard: bool,
    pub field: bool,
    /// The first of the two draws of LCD text.
    pub darkens: bool,
    pub tinted: bool,
}

impl Variant {
    /// Scale and offset from device pixels to clip space.
    pub const PROJECTION: usize = 0;
    /// The view's size, then scale and offset from a fragment's y to a device pixel's.
    pub const VIEW: usize = 1;
    /// For each slot, the size of a texel in texture coordinates.
    pub const TEXELS: usize = 2;
    /// A draw repeated inside a cleared area has the slabs of two clips.
    const MAX_SLABS: usize = 2 * Slab::MAX_NESTED;

    #[inline]
    pub fn of(batch: &Batch, tinted: bool) -> Self {
        let textures = batch.textures.len() as u8;
        Self {
            content: batch.content,
            slots: if textures == 0 { 0 } else { textures.next_power_of_two() },
            slabs: batch.slabs.count > 0,
            hard: batch.blend == Blend::Replace,
            field: batch.ink.field().is_some(),
            darkens: false,
            tinted,
        }
    }

    /// The place of the debugger's colour for the batch.
    pub fn tint_uniform(self) -> usize {
        Self::TEXELS + usize::from(self.slots)
    }

    /// The place of a distance field's range, outline and blur.
    pub fn field_uniform(self) -> usize {
        self.tint_uniform() + usize::from(self.tinted)
    }

    /// The place of the number of slabs, which the slabs themselves follow.
    pub fn slabs_uniform(self) -> usize {
        self.field_uniform() + usize::from(self.field)
    }

    /// The number of `vec4` uniforms.
    pub fn uniform_count(self) -> usize {
        self.slabs_uniform() + if self.slabs { 1 + Self::MAX_SLABS } else { 0 }
    }

    /// The vertex and the fragment shader, for this `#version`.
    pub fn glsl(self, version: &str) -> [String; 2] {
        let mut shared = format!("#version {version}\n");
        for (name, value) in self.definitions() {
            let _ = writeln!(shared, "#define {name} {value}");
        }
        shared += include_str!("../../shaders/glsl/prelude.glsl");
        shared += include_str!("../../shaders/interface.glsl");
        let place = include_str!("../../shaders/place.glsl");
        let shade = include_str!("../../shaders/shade.glsl");
        [
            [&shared, place, include_str!("../../shaders/glsl/vertex.glsl")].concat(),
            [&shared, shade, include_str!("../../shaders/glsl/fragment.glsl")].concat(),
        ]
    }

    fn definitions(self) -> impl IntoIterator<Item = (&'static str, u32)> {
        [
            ("WIDE", self.content.wide.into()),
            ("CLIPS", self.content.clips_differ.into()),
            ("SHAPES", self.content.shapes.into()),
            ("MIPMAPS", self.content.mipmaps.into()),
            ("SLOTS", self.slots.into()),
            ("SLABS", self.slabs.into()),
            ("HARD", self.hard.into()),
            ("FIELD", self.field.into()),
            ("DARKENS", self.darkens.into()),
            ("U_FIELD", self.field_uniform() as u32),
            ("TINTED", self.tinted.into()),
            ("U_TINT", self.tint_uniform() as u32),
            ("U_PROJECTION", Self::PROJECTION as u32),
            ("U_VIEW", Self::VIEW as u32),
            ("U_TEXELS", Self::TEXELS as u32),
            ("U_SLABS", self.slabs_uniform() as u32),
            ("U_COUNT", self.uniform_count() as u32),
            ("KIND_GLYPH", Kind::Glyph as u32),
            ("KIND_SURFACE", Kind::Surface as u32),
            ("KIND_SOLID", Kind::Solid as u32),
            ("KIND_BOX", Kind::Box as u32),
            ("KIND_LINE", Kind::Line as u32),
            ("META_KIND_MASK", Meta::KIND_MASK),
            ("META_SLOT_SHIFT", Meta::SLOT_SHIFT),
            ("META_WIDE", Meta::WIDE),
            ("META_NEAREST", Meta::NEAREST),
            ("META_MIPMAPS", Meta::MIPMAPS),
            ("META_REPEATS", Meta::REPEATS),
            ("META_SIDEWAYS", Meta::SIDEWAYS),
            ("META_NO_ALPHA", Meta::NO_ALPHA),
            ("META_ANGLE_SHIFT", Meta::ANGLE_SHIFT),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_fill_each_record_exactly() {
        for layout in [Layout::Quad, Layout::Clipped, Layout::Wide] {
            let bytes: i32 = attributes(layout).iter().map(|(_, format)| format.size_bytes()).sum();
            assert_eq!(bytes as usize, layout.stride(), "{layout:?}");
        }
    }
}
