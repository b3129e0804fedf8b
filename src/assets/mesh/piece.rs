//! Pairs a mesh's triangles, and parts them to fit 16-bit indices that start from zero.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, Vec4};

use super::Mesh;
use crate::assets::unique_id;
use crate::math::edges;

/// WebGL 2 takes the index 65,535 for the end of a strip.
const MOST_VERTICES: usize = u16::MAX as usize;

/// A vertex as `shaders/mesh.glsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MeshVertex {
    pub position: Vec2,
    pub uv: Vec2,
    /// Straight alpha.
    pub color: [u8; 4],
    pub bones: [u8; 4],
    /// They add up to 1 in a skinned mesh.
    pub weights: [f32; 4],
}

const _: () = assert!(size_of::<MeshVertex>() == 40);

impl MeshVertex {
    /// Where `bones` put it. With none it is at rest.
    #[inline]
    pub fn posed(&self, bones: &[Affine2]) -> Vec2 {
        let pull = |(bone, weight): (u8, f32)| {
            bones[usize::from(bone)].transform_point2(self.position) * weight
        };
        match bones {
            [] => self.position,
            _ => self.bones.into_iter().zip(self.weights).map(pull).sum(),
        }
    }

    #[inline]
    pub fn tinted(&self, tint: Vec4) -> [u8; 4] {
        (Vec4::from(self.color.map(f32::from)) * tint + 0.5).to_array().map(|channel| channel as u8)
    }
}

/// Consecutive triangles of a mesh, with the vertices that they use.
pub(crate) struct Piece {
    pub id: u64,
    pub vertices: Vec<MeshVertex>,
    /// Two triangles that share the first and third corner, or one whose last corner is repeated.
    pub patches: Vec<[u16; 4]>,
    pub triangles: usize,
    pub bounds: Vec4,
    /// Each bone that it uses, with the box around the vertices which that moves.
    pub reaches: Vec<(usize, Vec4)>,
}

impl Piece {
    fn new(vertices: Vec<MeshVertex>, patches: Vec<[u16; 4]>) -> Self {
        let at = |vertex: &MeshVertex| edges::between(vertex.position, vertex.position);
        let mut reaches = [None; Mesh::MAX_BONES];
        for vertex in &vertices {
            for (bone, _) in vertex.bones.iter().zip(vertex.weights).filter(|it| it.1 > 0.0) {
                let reach = reaches[usize::from(*bone)].get_or_insert(at(vertex));
                *reach = edges::union(*reach, at(vertex));
            }
        }
        Self {
            id: unique_id(),
            triangles: patches.iter().map(|[.., c, d]| if c == d { 1 } else { 2 }).sum(),
            bounds: vertices.iter().map(at).reduce(edges::union).unwrap_or_default(),
            reaches: (0..).zip(reaches).filter_map(|(bone, reach)| Some((bone, reach?))).collect(),
            vertices,
            patches,
        }
    }

    /// Three for each triangle, in the order in which a record of its patch has them.
    pub fn indices(&self) -> impl Iterator<Item = u16> {
        (self.patches.iter()).flat_map(|&[a, b, c, d]| {
            [a, b, c, a, c, d].into_iter().take(if c == d { 3 } else { 6 })
        })
    }
}

/// Every index must be in range.
pub(super) fn split(vertices: &[MeshVertex], indices: &[u32]) -> Vec<Piece> {
    let (mut pieces, mut used, mut patches) = (Vec::new(), Vec::new(), Vec::new());
    // For each vertex, the last piece that used it and its index there.
    let mut places = vec![(usize::MAX, 0); vertices.len()];
    for patch in pair(indices) {
        if used.len() + patch.len() > MOST_VERTICES {
            pieces.push(Piece::new(std::mem::take(&mut used), std::mem::take(&mut patches)));
        }
        patches.push(patch.map(|index| {
            let place = &mut places[index as usize];
            if place.0 != pieces.len() {
                *place = (pieces.len(), used.len() as u16);
                used.push(vertices[index as usize]);
            }
            place.1
        }));
    }
    if !patches.is_empty() {
        pieces.push(Piece::new(used, patches));
    }
    pieces
}

/// Joins each triangle to the next if they share an edge, which keeps their order.
fn pair(indices: &[u32]) -> impl Iterator<Item = [u32; 4]> {
    let triangles = indices.as_chunks::<3>().0.iter();
    let mut triangles = triangles.filter(|[a, b, c]| a != b && b != c && c != a).peekable();
    std::iter::from_fn(move || {
        let first @ [a, b, c] = *triangles.next()?;
        let joined = triangles.peek().and_then(|next| {
            let mut turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
            let [a, b, c] = turns.find(|[a, _, c]| next.contains(a) && next.contains(c))?;
            Some([a, b, c, *next.iter().find(|index| !first.contains(index))?])
        });
        Some(joined.inspect(|_| _ = triangles.next()).unwrap_or([a, b, c, c]))
    })
}
