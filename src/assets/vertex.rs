//! The corners of primitives and meshes.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::math::Color;

/// A corner of a primitive or a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// The position on the canvas.
    pub position: Vec2,
    /// The colour at this vertex. It tints the texture, if there is one.
    pub color: Color,
    /// The texture coordinates, from (0, 0) at the texture's top left to (1, 1) at its bottom right.
    pub uv: Vec2,
}

impl Vertex {
    /// A vertex whose `uv` is the top left of the texture.
    #[inline]
    pub const fn new(position: Vec2, color: Color) -> Self {
        Self { position, color, uv: Vec2::ZERO }
    }

    /// The same vertex with other texture coordinates.
    #[inline]
    #[must_use]
    pub const fn uv(self, uv: Vec2) -> Self {
        Self { uv, ..self }
    }
}

/// A vertex as the GPU holds it, for [`Mesh::packed`](super::Mesh::packed). egui's has the same layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PackedVertex {
    /// As in [`Vertex`].
    pub position: Vec2,
    /// As in [`Vertex`].
    pub uv: Vec2,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
}

const _: () = assert!(size_of::<PackedVertex>() == 20);
