//! The simulator's objects. Dropping one frees its twin on OpenGL, at the next commit.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::assets::Sampler;
use crate::batch::Variant;
use crate::gpu::device::Device;
use crate::gpu::metal::driver::{PixelFormat, TextureUse};
use crate::gpu::table::{BufferId, PipelineId, ShaderId, TextureId};
use crate::math::PixelRect;

type Disposal = Box<dyn FnOnce(&mut Device)>;

/// The queue of OpenGL objects to free at the next commit. Every simulator object holds a clone.
#[derive(Clone, Default)]
pub struct Trash(Rc<RefCell<Vec<Disposal>>>);

impl Trash {
    fn add(&self, free: impl FnOnce(&mut Device) + 'static) {
        self.0.borrow_mut().push(Box::new(free));
    }

    pub(super) fn empty(&self, gl: &mut Device) {
        self.0.take().into_iter().for_each(|free| free(gl));
    }

    #[cfg(test)]
    pub fn live_objects(&self) -> usize {
        Rc::strong_count(&self.0) - 1
    }
}

/// Metal's buffers have no kind, so the twin is made when a draw shows what it is.
pub struct Buffer {
    pub length: usize,
    /// The last command buffer that reads it.
    pub last_use: Cell<u64>,
    /// What has been written, and not yet given to the twin, with the offset of each.
    pending: RefCell<Vec<(usize, Vec<u8>)>>,
    twin: Cell<Option<BufferId>>,
    table: Cell<Option<TextureId>>,
    trash: Trash,
}

impl Buffer {
    pub fn new(length: usize, trash: &Trash) -> Self {
        let (last_use, pending, twin, table) = Default::default();
        Self { length, last_use, pending, twin, table, trash: trash.clone() }
    }

    pub fn write(&self, offset: usize, bytes: &[u8]) {
        self.pending.borrow_mut().push((offset, bytes.to_vec()));
    }

    pub(super) fn as_vertices(&self, gl: &mut Device) -> BufferId {
        let twin = self.twin.get().unwrap_or_else(|| gl.new_vertex_buffer(&[], self.length));
        self.twin.set(Some(twin));
        self.pending.take().iter().for_each(|(at, bytes)| gl.write_buffer(twin, *at, bytes));
        twin
    }

    pub(super) fn as_indices(&self, gl: &mut Device) -> BufferId {
        if let Some((_, bytes)) = self.pending.take().pop() {
            let indices: Vec<u32> = bytes.chunks(4).map(bytemuck::pod_read_unaligned).collect();
            self.twin.set(Some(gl.new_index_buffer(&indices)));
        }
        self.twin.get().expect("indices are written once")
    }

    pub(super) fn as_table(&self, gl: &mut Device) -> TextureId {
        if let Some((_, bytes)) = self.pending.take().pop() {
            let texels = bytes.len() as u32 / 4;
            let size = [texels.min(1024), texels.div_ceil(1024)];
            let table = gl.new_texture(size, Sampler::default());
            gl.write_texture(table, PixelRect::of_size(size), &bytes);
            self.table.set(Some(table));
        }
        self.table.get().expect("a table is written once")
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.twin.get().into_iter().for_each(|id| self.trash.add(move |gl| gl.free_buffer(id)));
        self.table.get().into_iter().for_each(|id| self.trash.add(move |gl| gl.free_texture(id)));
    }
}

pub struct Texture {
    pub(super) id: TextureId,
    pub size: [u32; 2],
    pub(super) format: PixelFormat,
    pub(super) usage: TextureUse,
    /// The sampler that is set on the OpenGL twin.
    pub(super) sampler: Cell<Sampler>,
    pub last_use: Cell<u64>,
    pub trash: Trash,
}

pub struct Library {
    pub(super) id: ShaderId,
    pub(super) variant: Variant,
    /// The number of `vec4` uniforms.
    pub rows: usize,
    pub trash: Trash,
}

pub struct Pipeline {
    pub(super) id: PipelineId,
    pub(super) variant: Variant,
    pub rows: usize,
    pub(super) format: PixelFormat,
    pub trash: Trash,
}

macro_rules! freed_by {
    ($($kind:ident $free:ident),*) => {$(
        impl Drop for $kind {
            fn drop(&mut self) {
                let id = self.id;
                self.trash.add(move |gl| gl.$free(id));
            }
        }
    )*};
}

freed_by!(Texture free_texture, Library free_program, Pipeline free_pipeline);
