//! Indexed triangles, checked and laid out once.

mod piece;
mod skin;

use std::fmt;
use std::sync::Arc;

use glam::{Vec4, Vec4Swizzles};

pub(crate) use piece::{MeshVertex, Piece};
pub use skin::BoneWeights;

use super::{Texture, Vertex};
use crate::math::{Color, Rect, edges};
use crate::{Error, ErrorKind, Result};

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

pub(crate) struct Shape {
    pub pieces: Vec<Arc<Piece>>,
    /// The number of patches in all pieces.
    pub patches: usize,
    pub bounds: Vec4,
    /// One more than the highest bone that has a weight.
    pub bones: usize,
}

impl Mesh {
    /// How many bones a mesh can have.
    pub const MAX_BONES: usize = 80;

    /// A mesh of any size, with one triangle for every three `indices` into `vertices`.
    ///
    /// Fails if an index is out of range or left over, or a vertex is NaN or infinite.
    pub fn new(vertices: &[Vertex], indices: &[u32]) -> Result<Self> {
        Self::of(&checked(vertices)?, indices)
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
        let mut vertices = checked(vertices)?;
        for (index, (vertex, weights)) in vertices.iter_mut().zip(weights).enumerate() {
            (vertex.bones, vertex.weights) =
                weights.shares().map_err(|cause| invalid(format!("vertex {index} {cause}")))?;
        }
        Self::of(&vertices, indices)
    }

    /// A skinned mesh of rigid `parts`, in which the first bone moves the first part, and so on.
    /// Each keeps its tint.
    ///
    /// Fails if there are more than [`MAX_BONES`](Self::MAX_BONES), if one is skinned, or if
    /// their textures differ.
    pub fn from_parts(parts: &[Mesh]) -> Result<Self> {
        if parts.len() > Self::MAX_BONES {
            let message = format!("a mesh can have {} parts, not {}", Self::MAX_BONES, parts.len());
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let texture = parts.first().and_then(|part| part.texture.clone());
        let (mut vertices, mut indices) = (Vec::new(), Vec::new());
        for (bone, part) in parts.iter().enumerate() {
            if part.texture.as_ref().map(Texture::key) != texture.as_ref().map(Texture::key) {
                return Err(invalid(format!("part {bone} does not have the texture of part 0")));
            } else if part.shape.bones > 0 || part.tint.is_nan() {
                return Err(invalid(format!("part {bone} has bones, or a tint that is NaN")));
            }
            for piece in &part.shape.pieces {
                indices.extend(piece.indices().map(|it| vertices.len() as u32 + u32::from(it)));
                vertices.extend(piece.vertices.iter().map(|vertex| MeshVertex {
                    color: vertex.tinted(part.tint.to_vec4().clamp(Vec4::ZERO, Vec4::ONE)),
                    bones: [bone as u8; 4],
                    weights: [1.0, 0.0, 0.0, 0.0],
                    ..*vertex
                }));
            }
        }
        Ok(Self { texture, ..Self::of(&vertices, &indices)? })
    }

    fn of(vertices: &[MeshVertex], indices: &[u32]) -> Result<Self> {
        if !indices.len().is_multiple_of(3) {
            return Err(invalid(format!("{} indices do not make whole triangles", indices.len())));
        }
        if let Some(at) = indices.iter().position(|index| *index as usize >= vertices.len()) {
            let (index, count) = (indices[at], vertices.len());
            return Err(invalid(format!("index {at} is {index}, but there are {count} vertices")));
        }
        let pieces = piece::split(vertices, indices);
        let bones = pieces.iter().flat_map(|piece| &piece.reaches).map(|(bone, _)| bone + 1);
        let shape = Shape {
            patches: pieces.iter().map(|piece| piece.patches.len()).sum(),
            bounds: pieces.iter().map(|it| it.bounds).reduce(edges::union).unwrap_or_default(),
            bones: bones.max().unwrap_or(0),
            pieces: pieces.into_iter().map(Arc::new).collect(),
        };
        Ok(Self { shape: Arc::new(shape), texture: None, tint: Color::WHITE })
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

    /// The smallest rectangle that holds its triangles at rest.
    pub fn bounds(&self) -> Rect {
        Rect::from_top_left(self.shape.bounds.xy(), edges::size(self.shape.bounds))
    }

    /// How many transforms a pose needs: one more than the highest bone that moves a triangle.
    pub fn bone_count(&self) -> usize {
        self.shape.bones
    }
}

fn checked(vertices: &[Vertex]) -> Result<Vec<MeshVertex>> {
    let check = |(index, &Vertex { position, color, uv }): (usize, &Vertex)| {
        if !position.is_finite() || !uv.is_finite() || color.is_nan() {
            return Err(invalid(format!("vertex {index} is NaN or infinite")));
        }
        Ok(MeshVertex { position, uv, color: color.to_rgba8(), bones: [0; 4], weights: [0.0; 4] })
    };
    vertices.iter().enumerate().map(check).collect()
}

fn invalid(cause: String) -> Error {
    Error::new(ErrorKind::InvalidInput, format!("cannot make the mesh: {cause}"))
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("triangles", &self.shape.pieces.iter().map(|it| it.triangles).sum::<usize>())
            .field("bones", &self.shape.bones)
            .field("texture", &self.texture)
            .field("tint", &self.tint)
            .finish()
    }
}
