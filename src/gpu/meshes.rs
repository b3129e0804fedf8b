//! The buffers of large meshes, uploaded once and freed with them, and of their instances.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use glam::{Affine2, Vec4};

use super::device::{Buffers, Device};
use super::table::BufferId;
use crate::assets::mesh::Piece;
use crate::cache::IDLE_FRAMES;
use crate::report::Stats;
use crate::stream::{MeshCopy, MeshDraw};

struct ResidentMesh {
    vertices: BufferId,
    indices: BufferId,
    bytes: usize,
    owner: Weak<Piece>,
}

struct Instances {
    buffer: BufferId,
    bytes: usize,
    /// Those that have not needed half of it.
    idle_frames: u32,
}

#[derive(Default)]
pub(super) struct Meshes {
    pieces: HashMap<u64, ResidentMesh>,
    /// The one instance of a mesh that is drawn once.
    plain: Option<BufferId>,
    /// One for each instanced draw of a frame.
    pool: Vec<Instances>,
    used: usize,
}

impl Meshes {
    pub fn buffers(&mut self, gpu: &mut Device, draw: &MeshDraw, stats: &mut Stats) -> Buffers {
        let piece = &draw.piece;
        let &mut ResidentMesh { vertices, indices, .. } =
            self.pieces.entry(piece.id).or_insert_with(|| {
                let indices: Vec<u16> = piece.indices().collect();
                let bytes = size_of_val(&piece.vertices[..]) + size_of_val(&indices[..]);
                stats.uploaded_bytes += bytes;
                ResidentMesh {
                    vertices: gpu.new_vertex_buffer(bytemuck::cast_slice(&piece.vertices)),
                    indices: gpu.new_index_buffer(&indices),
                    bytes,
                    owner: Arc::downgrade(piece),
                }
            });
        stats.uploaded_bytes += size_of_val(draw.copies());
        let instances = match draw.copies() {
            [] => *self.plain.get_or_insert_with(|| {
                gpu.new_vertex_buffer(bytemuck::bytes_of(&MeshCopy::new(
                    Affine2::IDENTITY,
                    Vec4::ONE,
                )))
            }),
            copies => self.upload(gpu, bytemuck::cast_slice(copies)),
        };
        Buffers { vertices: Some(vertices), indices, instances, table: None }
    }

    fn upload(&mut self, gpu: &mut Device, copies: &[u8]) -> BufferId {
        let bytes = copies.len().next_power_of_two();
        if self.pool.get(self.used).is_none_or(|held| held.bytes < bytes) {
            let buffer = gpu.new_stream_buffer(bytes);
            let new = Instances { buffer, bytes, idle_frames: 0 };
            match self.pool.get_mut(self.used) {
                Some(held) => gpu.free_buffer(std::mem::replace(held, new).buffer),
                None => self.pool.push(new),
            }
        }
        let held = &mut self.pool[self.used];
        self.used += 1;
        if held.bytes == bytes {
            held.idle_frames = 0;
        }
        gpu.write_buffer(held.buffer, copies);
        held.buffer
    }

    /// Call it after the frame's commit.
    pub fn sweep(&mut self, gpu: &mut Device) {
        self.used = 0;
        for (_, piece) in self.pieces.extract_if(|_, piece| piece.owner.strong_count() == 0) {
            gpu.free_buffer(piece.vertices);
            gpu.free_buffer(piece.indices);
        }
        self.pool.iter_mut().for_each(|held| held.idle_frames += 1);
        for held in self.pool.extract_if(.., |held| held.idle_frames > IDLE_FRAMES) {
            gpu.free_buffer(held.buffer);
        }
    }

    /// The number of buffers, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        let pieces = self.pieces.values().map(|piece| (2, piece.bytes));
        let all = pieces.chain(self.pool.iter().map(|held| (1, held.bytes)));
        all.fold((0, 0), |sum, (count, bytes)| (sum.0 + count, sum.1 + bytes))
    }
}
