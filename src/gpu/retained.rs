//! The buffers of pictures, uploaded once and freed with their records.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use miniquad::{BufferId, BufferSource, BufferType, BufferUsage, RenderingBackend};

use crate::stream::{Records, Stats};

#[derive(Default)]
pub(super) struct Retained(HashMap<u64, (BufferId, usize, Weak<Records>)>);

impl Retained {
    pub fn buffer(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        records: &Arc<Records>,
        stats: &mut Stats,
    ) -> BufferId {
        let upload = || {
            let (source, bytes) = (BufferSource::slice(&records.words), 4 * records.words.len());
            stats.uploaded_bytes += bytes;
            (
                gpu.new_buffer(BufferType::VertexBuffer, BufferUsage::Immutable, source),
                bytes,
                Arc::downgrade(records),
            )
        };
        self.0.entry(records.id).or_insert_with(upload).0
    }

    /// Call it after the frame's commit.
    pub fn sweep(&mut self, gpu: &mut dyn RenderingBackend) {
        for (_, (buffer, ..)) in self.0.extract_if(|_, (.., owner)| owner.strong_count() == 0) {
            gpu.delete_buffer(buffer);
        }
    }

    /// The number of buffers, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        (self.0.len(), self.0.values().map(|(_, bytes, _)| bytes).sum())
    }
}
