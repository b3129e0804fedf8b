//! The buffers of large meshes, uploaded once and freed with them.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use glam::{Affine2, Vec4};

use super::buffers::BufferPool;
use super::device::{Buffers, Device};
use super::table::BufferId;
use crate::assets::mesh::Piece;
use crate::report::Stats;
use crate::stream::{MeshCopy, MeshDraw};

struct ResidentMesh {
    vertices: BufferId,
    indices: BufferId,
    bytes: usize,
    owner: Weak<Piece>,
}

#[derive(Default)]
pub(super) struct Meshes {
    pieces: HashMap<u64, ResidentMesh>,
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
        let piece = &draw.piece;
        let &mut ResidentMesh { vertices, indices, .. } =
            self.pieces.entry(piece.id).or_insert_with(|| {
                let indices: Vec<u16> = piece.indices().collect();
                let bytes = size_of_val(&piece.vertices[..]) + size_of_val(&indices[..]);
                stats.uploaded_bytes += bytes;
                ResidentMesh {
                    vertices: gpu.new_vertex_buffer(
                        bytemuck::cast_slice(&piece.vertices),
                        size_of_val(&piece.vertices[..]),
                    ),
                    indices: gpu.new_index_buffer(&indices),
                    bytes,
                    owner: Arc::downgrade(piece),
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
        Buffers { vertices: Some(vertices), indices, instances, table: None }
    }

    /// Call it after the frame's commit.
    pub fn sweep(&mut self, gpu: &mut Device) {
        for (_, piece) in self.pieces.extract_if(|_, piece| piece.owner.strong_count() == 0) {
            gpu.free_buffer(piece.vertices);
            gpu.free_buffer(piece.indices);
        }
    }

    /// The number of buffers, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        (2 * self.pieces.len(), self.pieces.values().map(|piece| piece.bytes).sum())
    }
}
