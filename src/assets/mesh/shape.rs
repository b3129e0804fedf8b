//! A mesh's triangles, as the GPU reads them and in pairs for the CPU.

use std::sync::OnceLock;

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use super::skin::Skin;
use super::{Mesh, invalid};
use crate::assets::{PackedVertex, unique_id};
use crate::error::Result;
use crate::math::edges;

pub(crate) struct Shape {
    pub id: u64,
    pub vertices: Vec<PackedVertex>,
    /// Whether the vertex colours are premultiplied. Otherwise they have straight alpha.
    pub is_premultiplied: bool,
    /// The bone weights of each vertex. Empty if the mesh is not skinned.
    pub skin: Vec<Skin>,
    pub indices: Vec<u32>,
    pub bounds: Vec4,
    /// Each bone that moves a triangle, in order, with the box around the vertices which it moves.
    pub reaches: Vec<(usize, Vec4)>,
    pairs: OnceLock<Pairs>,
}

pub(crate) struct Pairs {
    /// The indices of the vertices that are used.
    pub used: Vec<u32>,
    /// Quads, as indices into `used`. Each is two triangles that share the first and third corners, or one
    /// triangle whose last corner is repeated.
    pub corners: Vec<[u32; 4]>,
}

impl Shape {
    pub fn new(vertices: Vec<PackedVertex>, skin: Vec<Skin>, indices: Vec<u32>) -> Result<Self> {
        let (triangles, []) = indices.as_chunks::<3>() else {
            return Err(invalid(format!("{} indices do not make whole triangles", indices.len())));
        };
        // The position and the uv. A sum is not finite if any of its terms is not.
        let numbers = |it: &PackedVertex| edges::between(it.position, it.uv);
        let (mut least, mut most, mut nan_check) = (Vec4::INFINITY, Vec4::NEG_INFINITY, Vec4::ZERO);
        for triangle in triangles {
            let [Some(a), Some(b), Some(c)] =
                triangle.map(|it| vertices.get(it as usize).map(numbers))
            else {
                let at = indices.iter().position(|it| *it as usize >= vertices.len()).unwrap_or(0);
                let (index, count) = (indices[at], vertices.len());
                return Err(invalid(format!(
                    "index {at} is {index}, but there are {count} vertices"
                )));
            };
            (least, most) = (least.min(a.min(b).min(c)), most.max(a.max(b).max(c)));
            nan_check += (a + b + c) * 0.0;
        }
        if !nan_check.is_finite() {
            let index = vertices.iter().position(|it| !numbers(it).is_finite()).unwrap_or(0);
            return Err(invalid(format!("vertex {index} is NaN or infinite")));
        }

        let mut reaches = vec![None; if skin.is_empty() { 0 } else { Mesh::MAX_BONES }];
        for index in indices.iter().map(|it| *it as usize).take_while(|_| !skin.is_empty()) {
            let at = numbers(&vertices[index]).xyxy();
            for bone in skin[index].bones {
                let reach = reaches[usize::from(bone)].get_or_insert(at);
                *reach = edges::union(*reach, at);
            }
        }
        Ok(Self {
            id: unique_id(),
            bounds: if indices.is_empty() {
                Vec4::ZERO
            } else {
                edges::between(least.xy(), most.xy())
            },
            reaches: (0..).zip(reaches).filter_map(|(bone, reach)| Some((bone, reach?))).collect(),
            vertices,
            is_premultiplied: false,
            skin,
            indices,
            pairs: OnceLock::new(),
        })
    }

    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }

    /// The bytes that the mesh takes on the GPU.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..])
            + size_of_val(&self.skin[..])
            + size_of_val(&self.indices[..])
    }

    /// The position of a vertex in the pose `bones`. With no bones it is the rest position.
    #[inline]
    pub fn posed(&self, index: usize, bones: &[Affine2]) -> Vec2 {
        let position = self.vertices[index].position;
        let Some(skin) = self.skin.get(index).filter(|_| !bones.is_empty()) else {
            return position;
        };
        let pull = |(bone, weight): (u8, f32)| {
            bones[usize::from(bone)].transform_point2(position) * weight
        };
        skin.bones.into_iter().zip(skin.weights).map(pull).sum()
    }

    /// The straight-alpha colour of a vertex, times `tint`. Additive light beyond its alpha is clamped away.
    #[inline]
    pub fn tinted(&self, index: usize, tint: Vec4) -> [u8; 4] {
        let mut color = Vec4::from(self.vertices[index].color.map(f32::from));
        if self.is_premultiplied {
            color = (color * 255.0 / color.w.max(1.0)).min(Vec4::splat(255.0)).with_w(color.w);
        }
        (color * tint + 0.5).to_array().map(|channel| channel as u8)
    }

    pub fn pairs(&self) -> &Pairs {
        self.pairs.get_or_init(|| {
            let mut used = self.indices.clone();
            used.sort_unstable();
            used.dedup();
            let place = |index| used.partition_point(|it| *it < index) as u32;
            Pairs { corners: pair(&self.indices).map(|it| it.map(place)).collect(), used }
        })
    }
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
