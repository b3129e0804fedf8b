//! The buffers that are uploaded once, and freed with what they were made from.

use std::sync::{Arc, Weak};

use foldhash::HashMap;

use super::device::Device;
use super::table::BufferId;
use crate::assets::{Owner, Snapshot};
use crate::math::PixelRect;
use crate::report::Stats;
use crate::stream::RetainedRecords;

/// Each buffer has its bytes beside it.
#[derive(Default)]
pub(super) struct Retained {
    pictures: HashMap<u64, (BufferId, usize, Weak<RetainedRecords>)>,
    /// The tables of sheets, where the vertex stage cannot read a texture.
    tables: HashMap<u64, (BufferId, usize, Owner)>,
}

impl Retained {
    pub fn buffer(
        &mut self,
        gpu: &mut Device,
        records: &Arc<RetainedRecords>,
        stats: &mut Stats,
    ) -> BufferId {
        let upload = || {
            let bytes = size_of_val(&records.words[..]);
            stats.uploaded_bytes += bytes;
            (
                gpu.new_vertex_buffer(bytemuck::cast_slice(&records.words)),
                bytes,
                Arc::downgrade(records),
            )
        };
        self.pictures.entry(records.id).or_insert_with(upload).0
    }

    /// The texels of `table`, which never changes.
    pub fn table(&mut self, gpu: &mut Device, table: &Snapshot) -> BufferId {
        let upload = || {
            let mut texels = Vec::new();
            table.read(PixelRect::of_size(table.size()), &mut texels);
            (gpu.new_vertex_buffer(&texels), texels.len(), table.owner.clone())
        };
        self.tables.entry(table.id()).or_insert_with(upload).0
    }

    /// Call it after the frame's commit.
    pub fn sweep(&mut self, gpu: &mut Device) {
        let pictures = self.pictures.extract_if(|_, (.., owner)| owner.strong_count() == 0);
        pictures.for_each(|(_, (buffer, ..))| gpu.free_buffer(buffer));
        let tables = self.tables.extract_if(|_, (.., owner)| owner.is_gone());
        tables.for_each(|(_, (buffer, ..))| gpu.free_buffer(buffer));
    }

    /// The number of buffers, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        let pictures = self.pictures.values().map(|(_, bytes, _)| bytes);
        let tables = self.tables.values().map(|(_, bytes, _)| bytes);
        (self.pictures.len() + self.tables.len(), pictures.chain(tables).sum())
    }
}
