//! The buffers of large meshes, uploaded once and freed with them.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use glam::{Affine2, Vec4};

use super::buffers::BufferPool;
use super::device::{Buffers, Device};
use super::table::BufferId;
use crate::assets::mesh::Shape;
use crate::report::Stats;
use crate::stream::{MeshCopy, MeshDraw};

struct ResidentMesh {
    vertices: BufferId,
    skin: Option<BufferId>,
    indices: BufferId,
    bytes: usize,
    owner: Weak<Shape>,
}

#[derive(Default)]
pub(super) struct Meshes {
    shapes: HashMap<u64, ResidentMesh>,
    /// The one instance of a mesh that is drawn once.
    plain: Option<BufferId>,
}

impl Meshes {
    pub fn buffers(
        &mut self,
        gpu: &mut Device,
        pool: &mut BufferPool,
        draw: &MeshDraw,
        stats: &mut Stats,
    ) -> Buffers {
        let shape = &draw.shape;
        let &mut ResidentMesh { vertices, skin, indices, .. } =
            self.shapes.entry(shape.id).or_insert_with(|| {
                stats.uploaded_bytes += shape.bytes();
                let mut upload = |bytes: &[u8]| gpu.new_vertex_buffer(bytes, bytes.len());
                ResidentMesh {
                    vertices: upload(bytemuck::cast_slice(&shape.vertices)),
                    skin: (!shape.skin.is_empty())
                        .then(|| upload(bytemuck::cast_slice(&shape.skin))),
                    indices: gpu.new_index_buffer(&shape.indices),
                    bytes: shape.bytes(),
                    owner: Arc::downgrade(shape),
                }
            });
        stats.uploaded_bytes += size_of_val(draw.copies());
        let instances = match draw.copies() {
            [] => *self.plain.get_or_insert_with(|| {
                let copy = MeshCopy::new(Affine2::IDENTITY, Vec4::ONE);
                gpu.new_vertex_buffer(bytemuck::bytes_of(&copy), size_of_val(&copy))
            }),
            copies => pool.upload(gpu, bytemuck::cast_slice(copies)),
        };
        Buffers {
            vertices: Some([vertices, skin.unwrap_or(vertices)]),
            indices,
            instances,
            table: None,
        }
    }

    /// Frees the buffers of dropped meshes. Call it after the frame's commit.
    pub fn sweep(&mut self, gpu: &mut Device) {
        for (_, shape) in self.shapes.extract_if(|_, shape| shape.owner.strong_count() == 0) {
            [shape.vertices, shape.indices]
                .into_iter()
                .chain(shape.skin)
                .for_each(|it| gpu.free_buffer(it));
        }
    }

    /// The number of buffers, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        let buffers = self.shapes.values().map(|it| 2 + usize::from(it.skin.is_some())).sum();
        (buffers, self.shapes.values().map(|shape| shape.bytes).sum())
    }
}
