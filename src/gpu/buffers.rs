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
    /// Each with its size in bytes.
    chunks: Vec<(BufferId, usize)>,
}

impl Buffers {
    /// A buffer grows by doubling from this many bytes, so a small program stays small.
    const SMALLEST: usize = 16 << 10;

    pub fn new(gpu: &mut dyn RenderingBackend) -> Self {
        let triangles = BufferSource::slice(&[0u16, 1, 2, 0, 2, 3]);
        let indices = gpu.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, triangles);
        let blank = gpu.new_texture_from_rgba8(1, 1, &[0; 4]);
        Self {
            indices,
            spare: instance_buffer(gpu, 256),
            blank,
            bindings: BindingSets::default(),
            chunks: Vec::new(),
        }
    }

    /// Sends the frame's chunk number `chunk`.
    pub fn upload(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        chunk: usize,
        bytes: &[u8],
    ) -> BufferId {
        let size = bytes.len().next_power_of_two().max(Self::SMALLEST);
        while self.chunks.len() <= chunk {
            self.chunks.push((instance_buffer(gpu, size), size));
        }
        if self.chunks[chunk].1 < size {
            gpu.delete_buffer(self.chunks[chunk].0);
            self.chunks[chunk] = (instance_buffer(gpu, size), size);
        }
        gpu.buffer_update(self.chunks[chunk].0, BufferSource::slice(bytes));
        self.chunks[chunk].0
    }

    /// The number of chunk buffers, and their bytes.
    pub fn usage(&self) -> (usize, usize) {
        (self.chunks.len(), self.chunks.iter().map(|(_, bytes)| bytes).sum())
    }
}

fn instance_buffer(gpu: &mut dyn RenderingBackend, bytes: usize) -> BufferId {
    gpu.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, BufferSource::empty::<u8>(bytes))
}
