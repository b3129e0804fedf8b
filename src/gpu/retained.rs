//! The buffers whose contents are uploaded once, and freed with what they were made from.

use std::sync::{Arc, Weak};

use foldhash::HashMap;

use super::device::Device;
use super::table::BufferId;
use crate::assets::{Owner, Snapshot};
use crate::math::PixelRect;
use crate::report::Stats;
use crate::stream::RetainedRecords;

struct Records {
    buffer: BufferId,
    bytes: usize,
    /// How many of the bytes have been uploaded.
    written: usize,
    owner: Weak<u64>,
}

#[derive(Default)]
pub(super) struct Retained {
    records: HashMap<u64, Records>,
    /// The tables of sheets with their bytes, where the vertex stage cannot read a texture.
    tables: HashMap<u64, (BufferId, usize, Owner)>,
}

impl Retained {
    /// Uploads those of `records` that are new. Call it before the frame's first draw.
    pub fn prepare(&mut self, gpu: &mut Device, records: &RetainedRecords, stats: &mut Stats) {
        let all: &[u8] = bytemuck::cast_slice(&records.words);
        let make = |gpu: &mut Device, stats: &mut Stats| {
            stats.uploaded_bytes += all.len();
            let (bytes, owner) = (4 * records.words.capacity(), Arc::downgrade(&records.id));
            Records { buffer: gpu.new_vertex_buffer(all, bytes), bytes, written: all.len(), owner }
        };
        let held = self.records.entry(*records.id).or_insert_with(|| make(gpu, stats));
        if held.bytes < all.len() {
            gpu.free_buffer(held.buffer);
            *held = make(gpu, stats);
        } else if held.written < all.len() {
            gpu.write_buffer(held.buffer, held.written, &all[held.written..]);
            stats.uploaded_bytes += all.len() - std::mem::replace(&mut held.written, all.len());
        }
    }

    /// The buffer of `records`, which must have been prepared.
    pub fn buffer(&self, records: &RetainedRecords) -> BufferId {
        self.records[&*records.id].buffer
    }

    /// A buffer with the texels of `table`. It is uploaded once, as a table never changes.
    pub fn table(&mut self, gpu: &mut Device, table: &Snapshot) -> BufferId {
        let upload = || {
            let mut texels = Vec::new();
            table.read(PixelRect::of_size(table.size()), &mut texels);
            (gpu.new_vertex_buffer(&texels, texels.len()), texels.len(), table.owner.clone())
        };
        self.tables.entry(table.id()).or_insert_with(upload).0
    }

    /// Frees the buffers whose owners are gone. Call it after the frame's commit.
    pub fn sweep(&mut self, gpu: &mut Device) {
        let records = self.records.extract_if(|_, it| it.owner.strong_count() == 0);
        records.for_each(|(_, it)| gpu.free_buffer(it.buffer));
        let tables = self.tables.extract_if(|_, (.., owner)| owner.is_gone());
        tables.for_each(|(_, (buffer, ..))| gpu.free_buffer(buffer));
    }

    /// The number of buffers, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        let records = self.records.values().map(|it| &it.bytes);
        let tables = self.tables.values().map(|(_, bytes, _)| bytes);
        (self.records.len() + self.tables.len(), records.chain(tables).sum())
    }
}
