//! Indexed triangles, checked and laid out once.

mod shape;
mod skin;

use std::fmt;
use std::sync::Arc;

use glam::{Vec4, Vec4Swizzles};

pub(crate) use shape::Shape;
pub use skin::BoneWeights;
use skin::Skin;

use super::{PackedVertex, Texture, Vertex};
use crate::error::{Error, ErrorKind, Result};
use crate::math::{Color, Rect, edges};

/// Triangles that share their vertices. Cheap to clone.
///
/// Edges are hard, so triangles that share one leave no seam. They may wind either way, and later
/// ones cover earlier ones.
///
/// ```
/// # use quadrille::prelude::*;
/// let corners = [vec2(0.0, -30.0), vec2(20.0, 0.0), vec2(0.0, 50.0), vec2(-20.0, 0.0)];
/// let kite = Mesh::new(&corners.map(|at| Vertex::new(at, Color::RED)), &[0, 1, 2, 0, 2, 3])?;
///
/// # let _ = |canvas: &mut Canvas| {
/// canvas.draw_mesh(&kite, Affine2::from_angle_translation(0.3, vec2(100.0, 80.0)));
/// # };
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh {
    pub(crate) shape: Arc<Shape>,
    pub(crate) texture: Option<Texture>,
    pub(crate) tint: Color,
}

impl Mesh {
    /// How many bones a mesh can have.
    pub const MAX_BONES: usize = 80;

    /// A mesh of any size, with one triangle for every three `indices` into `vertices`.
    ///
    /// Fails if an index is out of range or left over, or a vertex is NaN or infinite.
    pub fn new(vertices: &[Vertex], indices: &[u32]) -> Result<Self> {
        Shape::new(packed(vertices)?, Vec::new(), indices.to_vec()).map(Self::of)
    }

    /// A mesh like [`new`](Self::new)'s with nothing converted or copied, for triangles rebuilt every frame,
    /// as by a GUI library. Colours are premultiplied, so a colour brighter than its alpha adds light.
    pub fn packed(vertices: Vec<PackedVertex>, indices: Vec<u32>) -> Result<Self> {
        let mut shape = Shape::new(vertices, Vec::new(), indices)?;
        shape.is_premultiplied = true;
        Ok(Self::of(shape))
    }

    /// A mesh that bends with bones, with `weights` for each of its vertices. Pose it with
    /// [`Canvas::draw_skinned_mesh`](crate::Canvas::draw_skinned_mesh); other calls draw it at rest.
    ///
    /// Fails as [`new`](Self::new) does, and if a bone is [`MAX_BONES`](Self::MAX_BONES) or more,
    /// a weight is negative or not finite, or all weights of a vertex are zero.
    pub fn skinned(vertices: &[Vertex], indices: &[u32], weights: &[BoneWeights]) -> Result<Self> {
        if weights.len() != vertices.len() {
            let (vertices, weights) = (vertices.len(), weights.len());
            return Err(invalid(format!("{vertices} vertices have {weights} sets of weights")));
        }
        let skin = weights.iter().enumerate().map(|(index, weights)| {
            weights.shares().map_err(|cause| invalid(format!("vertex {index} {cause}")))
        });
        Shape::new(packed(vertices)?, skin.collect::<Result<_>>()?, indices.to_vec()).map(Self::of)
    }

    /// A skinned mesh of rigid `parts`, in which the first bone moves the first part, and so on.
    /// Each part keeps its tint.
    ///
    /// Fails if there are more than [`MAX_BONES`](Self::MAX_BONES), if one is skinned, or if
    /// their textures differ.
    pub fn from_parts(parts: &[Mesh]) -> Result<Self> {
        if parts.len() > Self::MAX_BONES {
            let message = format!("a mesh can have {} parts, not {}", Self::MAX_BONES, parts.len());
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let texture = parts.first().and_then(|part| part.texture.clone());
        let (mut vertices, mut skin, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for (bone, part) in parts.iter().enumerate() {
            if part.texture.as_ref().map(Texture::key) != texture.as_ref().map(Texture::key) {
                return Err(invalid(format!("part {bone} does not have the texture of part 0")));
            } else if part.bone_count() > 0 || part.tint.is_nan() {
                return Err(invalid(format!("part {bone} has bones, or a tint that is NaN")));
            }
            let (shape, tint) = (&part.shape, part.tint.to_vec4().clamp(Vec4::ZERO, Vec4::ONE));
            indices.extend(shape.indices.iter().map(|it| vertices.len() as u32 + it));
            let own = shape.vertices.iter().enumerate();
            vertices
                .extend(own.map(|(at, it)| PackedVertex { color: shape.tinted(at, tint), ..*it }));
            skin.resize(
                vertices.len(),
                Skin { bones: [bone as u8; 4], weights: [1.0, 0.0, 0.0, 0.0] },
            );
        }
        Ok(Self { texture, ..Self::of(Shape::new(vertices, skin, indices)?) })
    }

    fn of(shape: Shape) -> Self {
        Self { shape: Arc::new(shape), texture: None, tint: Color::WHITE }
    }

    /// The same triangles showing `texture`, at the `uv` of their vertices.
    #[must_use]
    pub fn texture(&self, texture: &Texture) -> Self {
        Self { shape: self.shape.clone(), texture: Some(texture.clone()), tint: self.tint }
    }

    /// The same triangles with their colours multiplied by `tint`. The default is white.
    #[must_use]
    pub fn tint(&self, tint: Color) -> Self {
        Self { tint, ..self.clone() }
    }

    /// The bounding box of the mesh's triangles in the rest pose.
    pub fn bounds(&self) -> Rect {
        Rect::from_top_left(self.shape.bounds.xy(), edges::size(self.shape.bounds))
    }

    /// How many transforms a pose needs: one more than the highest bone that moves a triangle.
    pub fn bone_count(&self) -> usize {
        self.shape.reaches.last().map_or(0, |(bone, _)| bone + 1)
    }
}

fn packed(vertices: &[Vertex]) -> Result<Vec<PackedVertex>> {
    let check = |(index, &Vertex { position, color, uv }): (usize, &Vertex)| {
        if !position.is_finite() || !uv.is_finite() || color.is_nan() {
            return Err(invalid(format!("vertex {index} is NaN or infinite")));
        }
        Ok(PackedVertex { position, uv, color: color.to_rgba8() })
    };
    vertices.iter().enumerate().map(check).collect()
}

fn invalid(cause: String) -> Error {
    Error::new(ErrorKind::InvalidInput, format!("cannot make the mesh: {cause}"))
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("triangles", &self.shape.triangles())
            .field("bones", &self.bone_count())
            .field("texture", &self.texture)
            .field("tint", &self.tint)
            .finish()
    }
}
