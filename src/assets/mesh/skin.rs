//! How bones move a vertex.

use bytemuck::{Pod, Zeroable};

use super::Mesh;

/// The bones of a vertex, as `shaders/mesh.glsl` reads them. Every bone has some weight; weights sum to 1.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Skin {
    pub bones: [u8; 4],
    pub weights: [f32; 4],
}

// For a mesh with no skin, the vertex buffer is bound in place of the skin buffer.
const _: () = assert!(size_of::<Skin>() == size_of::<super::PackedVertex>());

/// The bones that move one vertex of a [skinned](Mesh::skinned) mesh, and how much each does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneWeights([(usize, f32); 4]);

impl BoneWeights {
    /// Up to four bones, each with its weight. Weights need not add up to 1: each counts by its
    /// share of their sum.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let elbow = BoneWeights::new([(0, 0.5), (1, 0.5)]);
    /// let hand = BoneWeights::new([(1, 1.0)]);
    /// ```
    pub fn new<const N: usize>(bones: [(usize, f32); N]) -> Self {
        const { assert!(N <= 4, "a vertex can have four bones") };
        Self(std::array::from_fn(|index| bones.get(index).copied().unwrap_or_default()))
    }

    /// The bones with normalised weights, or what is wrong. A bone of weight 0 is replaced by one that has
    /// some weight, so that every bone named is in the pose.
    pub(super) fn shares(&self) -> Result<Skin, String> {
        let sum: f32 = self.0.iter().map(|(_, weight)| weight).sum();
        if !sum.is_finite() || self.0.iter().any(|(_, weight)| *weight < 0.0) {
            return Err("has a weight that is negative, NaN or infinite".into());
        }
        if let Some((bone, _)) = self.0.iter().find(|(bone, _)| *bone >= Mesh::MAX_BONES) {
            return Err(format!("has bone {bone}, but a mesh can have {}", Mesh::MAX_BONES));
        }
        let shares = self.0.map(|(bone, weight)| (bone as u8, weight / sum));
        let (used, _) = shares.iter().find(|(_, share)| *share > 0.0).ok_or("has no weight")?;
        let bones = shares.map(|(bone, share)| if share > 0.0 { bone } else { *used });
        Ok(Skin { bones, weights: shares.map(|(_, share)| share) })
    }
}
