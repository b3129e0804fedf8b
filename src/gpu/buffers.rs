//! The pool of instance buffers: one for each chunk of a frame.

use miniquad::{BufferId, BufferSource, BufferType, BufferUsage, RenderingBackend, TextureId};

use super::bindings::BindingSets;

pub(super) struct Buffers {
    /// Two triangles over corners that go round the edge.
    pub indices: BufferId,
    /// Never drawn from. See `Encoder::bind`.
    pub spare: BufferId,
    /// Fills the texture slots that a batch leaves empty.
    pub blank: TextureId,
    pub bindings: BindingSets,
    pub chunks: Pool,
    /// For the chunks of bulk sprites.
    pub sprites: Pool,
}

impl Buffers {
    pub fn new(gpu: &mut dyn RenderingBackend) -> Self {
        let triangles = BufferSource::slice(&[0u16, 1, 2, 0, 2, 3]);
        let indices = gpu.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, triangles);
        let blank = gpu.new_texture_from_rgba8(1, 1, &[0; 4]);
        Self {
            indices,
            spare: instance_buffer(gpu, 256),
            blank,
            bindings: BindingSets::default(),
            chunks: Pool::new(16 << 10),
            sprites: Pool::new(4 << 10),
        }
    }

    /// The number of chunk buffers, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        let all = self.chunks.buffers.iter().chain(&self.sprites.buffers);
        all.fold((0, 0), |(count, total), (_, bytes)| (count + 1, total + bytes))
    }

    /// Frees the buffers of all chunks. Call it after the frame's commit.
    pub fn release(&mut self, gpu: &mut dyn RenderingBackend) {
        for pool in [&mut self.chunks, &mut self.sprites] {
            std::mem::take(&mut pool.buffers).into_iter().for_each(|(id, _)| gpu.delete_buffer(id));
        }
    }
}

/// Buffers that are each written once in a frame, so that no upload waits for a draw.
pub(super) struct Pool {
    /// Each with its size in bytes.
    buffers: Vec<(BufferId, usize)>,
    /// A buffer grows from this many bytes, so a small program stays small.
    smallest: usize,
}

impl Pool {
    fn new(smallest: usize) -> Self {
        Self { buffers: Vec::new(), smallest }
    }

    /// Sends the frame's chunk number `chunk`.
    pub fn upload(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        chunk: usize,
        bytes: &[u8],
    ) -> BufferId {
        // Four sizes to each doubling waste a quarter at most.
        let step = (bytes.len().next_power_of_two() / 8).max(self.smallest);
        let size = bytes.len().next_multiple_of(step);
        while self.buffers.len() <= chunk {
            self.buffers.push((instance_buffer(gpu, size), size));
        }
        if self.buffers[chunk].1 < size {
            gpu.delete_buffer(self.buffers[chunk].0);
            self.buffers[chunk] = (instance_buffer(gpu, size), size);
        }
        gpu.buffer_update(self.buffers[chunk].0, BufferSource::slice(bytes));
        self.buffers[chunk].0
    }
}

fn instance_buffer(gpu: &mut dyn RenderingBackend, bytes: usize) -> BufferId {
    gpu.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<u8>(bytes))
}
