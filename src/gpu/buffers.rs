//! The pools of instance buffers, which take the chunks of a frame.

use super::device::Device;
use super::table::BufferId;
use crate::memory::cache::IDLE_FRAMES;

/// Buffers that are each written once in a frame, so that no upload waits for a draw.
pub(super) struct BufferPool {
    /// Each buffer, with its size in bytes.
    buffers: Vec<(BufferId, usize)>,
    /// A buffer grows from this many bytes, so a small program stays small.
    smallest: usize,
    /// The uploads in this frame.
    writes: usize,
    /// The frames since the last upload.
    idle_frames: u32,
}

impl BufferPool {
    pub fn new(smallest: usize) -> Self {
        Self { buffers: Vec::new(), smallest, writes: 0, idle_frames: 0 }
    }

    /// Uploads the frame's next chunk.
    pub fn upload(&mut self, gpu: &mut Device, bytes: &[u8]) -> BufferId {
        let index = self.writes;
        self.writes += 1;
        // Rounding up to four sizes per power of two wastes at most a quarter.
        let step = (bytes.len().next_power_of_two() / 8).max(self.smallest);
        let size = bytes.len().next_multiple_of(step);
        if index == self.buffers.len() {
            self.buffers.push((gpu.new_stream_buffer(size), size));
        } else if self.buffers[index].1 < size {
            gpu.free_buffer(self.buffers[index].0);
            self.buffers[index] = (gpu.new_stream_buffer(size), size);
        }
        gpu.write_buffer(self.buffers[index].0, 0, bytes);
        self.buffers[index].0
    }

    /// The number of buffers, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        (self.buffers.len(), self.buffers.iter().map(|(_, bytes)| bytes).sum())
    }

    /// Frees all buffers if the pool `has_excess` or has long been idle. Call it after the frame's commit.
    pub fn sweep(&mut self, gpu: &mut Device, has_excess: bool) {
        let is_idle = std::mem::take(&mut self.writes) == 0;
        self.idle_frames = if is_idle { self.idle_frames.saturating_add(1) } else { 0 };
        if has_excess || self.idle_frames > IDLE_FRAMES {
            std::mem::take(&mut self.buffers).into_iter().for_each(|(id, _)| gpu.free_buffer(id));
        }
    }
}
