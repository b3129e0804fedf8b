//! What a frame holds of the meshes that stay on the GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, Vec4};

use crate::assets::mesh::Shape;

/// One instance of a mesh, as `shaders/mesh.glsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MeshCopy {
    transform: [f32; 6],
    tint: [f32; 4],
}

const _: () = assert!(size_of::<MeshCopy>() == 40);

impl MeshCopy {
    /// Creates an instance. `transform` maps the mesh's coordinates to device pixels.
    #[inline]
    pub fn new(transform: Affine2, tint: Vec4) -> Self {
        Self {
            transform: transform.to_cols_array(),
            tint: tint.clamp(Vec4::ZERO, Vec4::ONE).into(),
        }
    }

    #[inline]
    pub fn transform(&self) -> Affine2 {
        Affine2::from_cols_array(&self.transform)
    }

    #[inline]
    pub fn tint(&self) -> Vec4 {
        self.tint.into()
    }
}

/// The bones and instances of one mesh draw. Either list may be empty.
#[derive(Default)]
pub(crate) struct Pose {
    pub bones: Vec<Affine2>,
    pub copies: Vec<MeshCopy>,
}

#[derive(Clone)]
pub(crate) struct MeshDraw {
    pub shape: Arc<Shape>,
    pub pose: Option<Arc<Pose>>,
    /// The size of the mesh's texture in texels; 1 if it has none.
    pub texels: Vec2,
    /// The middle of the whole mesh, in its own coordinates.
    pub center: Vec2,
}

impl MeshDraw {
    pub fn bones(&self) -> &[Affine2] {
        self.pose.as_ref().map_or(&[], |pose| &pose.bones)
    }

    /// The instances. If there are none, the mesh is drawn once.
    pub fn copies(&self) -> &[MeshCopy] {
        self.pose.as_ref().map_or(&[], |pose| &pose.copies)
    }
}

/// A vertex in device pixels, with its colour and texel.
pub(crate) type PlacedVertex = (Vec2, [u8; 4], Vec2);

/// Memory that mesh calls reuse from frame to frame.
#[derive(Default)]
pub(crate) struct MeshMemory {
    /// A pose is free again once no draw holds it, whichever stream that draw has moved to.
    poses: Vec<Arc<Pose>>,
    lent: usize,
    /// The bytes in this frame's poses.
    pub bytes: usize,
    /// Working memory of one call.
    pub copies: Vec<MeshCopy>,
    pub corners: Vec<PlacedVertex>,
}

impl MeshMemory {
    /// Begins a frame, and frees what the last one did not need.
    pub fn reset(&mut self) {
        self.poses.truncate(std::mem::take(&mut self.lent));
        if self.bytes == 0 && self.copies.capacity() > 1024 && self.copies.is_empty() {
            self.copies = Vec::new();
        }
        self.copies.clear();
        self.bytes = 0;
    }

    pub fn pose(&mut self, bones: &[Affine2], copies: &[MeshCopy]) -> Arc<Pose> {
        while self.poses.get(self.lent).is_some_and(|pose| Arc::strong_count(pose) > 1) {
            self.lent += 1;
        }
        if self.lent == self.poses.len() {
            self.poses.push(Arc::default());
        }
        let shared = &mut self.poses[self.lent];
        let pose = Arc::get_mut(shared).expect("no draw holds it");
        bones.clone_into(&mut pose.bones);
        copies.clone_into(&mut pose.copies);
        self.bytes += size_of::<Pose>() + size_of_val(bones) + size_of_val(copies);
        self.lent += 1;
        shared.clone()
    }
}
