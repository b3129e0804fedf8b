//! Vertex buffers. miniquad can neither map one nor write to a part of it.
#![allow(unsafe_code)]

use std::collections::VecDeque;

use miniquad::gl::*;

use super::calls::Version;
use super::extensions::{Fence, Mapping};

/// A smaller upload is quicker through the driver, which keeps it with the commands.
const LEAST_MAPPED_BYTES: usize = 256 << 10;

struct Store {
    name: GLuint,
    /// The mapped memory; null unless the buffer is mapped.
    memory: *mut u8,
    /// The last frame that wrote to the buffer, and so may draw from it.
    frame: u64,
}

pub(super) struct VertexBuffer {
    bytes: usize,
    store: Store,
    /// The second store of a mapped buffer, for double buffering while the GPU is a frame behind.
    other: Option<Store>,
}

impl VertexBuffer {
    #[inline]
    pub fn bind(&self) {
        // SAFETY: see `calls`.
        unsafe { glBindBuffer(GL_ARRAY_BUFFER, self.store.name) }
    }

    pub fn free(self) {
        for store in [self.store].into_iter().chain(self.other) {
            // SAFETY: see `calls`. The driver keeps the memory until the GPU has done with it.
            unsafe { glDeleteBuffers(1, &store.name) }
        }
    }
}

/// Makes and writes buffers, and knows which frames the GPU has finished.
pub(super) struct Uploader {
    mapping: Option<Mapping>,
    /// The number of the current frame, counting from 1.
    frame: u64,
    has_written: bool,
    /// The ends of the frames that wrote to mapped memory and may be unfinished, oldest first.
    fences: VecDeque<(u64, Fence)>,
}

impl Uploader {
    pub fn new(version: Version) -> Self {
        let mapping = Mapping::find(version);
        Self { mapping, frame: 1, has_written: false, fences: VecDeque::new() }
    }

    /// Creates a buffer of `bytes`. If it `is_stream`, only a frame that has written it draws from it.
    pub fn make(&self, bytes: usize, is_stream: bool) -> VertexBuffer {
        VertexBuffer { bytes, store: self.store(bytes, is_stream), other: None }
    }

    fn store(&self, bytes: usize, is_stream: bool) -> Store {
        const WRITTEN_PERSISTENT_COHERENT: GLbitfield = 0x2 | 0x40 | 0x80;
        let mapping = self.mapping.filter(|_| is_stream && bytes >= LEAST_MAPPED_BYTES);
        let (mut name, mut memory, none) = (0, std::ptr::null_mut(), std::ptr::null());
        // SAFETY: see `calls`. No contents are read.
        unsafe {
            glGenBuffers(1, &mut name);
            glBindBuffer(GL_ARRAY_BUFFER, name);
            if let Some(Mapping { storage, map, .. }) = mapping {
                storage(GL_ARRAY_BUFFER, bytes as isize, none, WRITTEN_PERSISTENT_COHERENT);
                memory = map(GL_ARRAY_BUFFER, 0, bytes as isize, WRITTEN_PERSISTENT_COHERENT);
            } else {
                let usage = if is_stream { GL_STREAM_DRAW } else { GL_STATIC_DRAW };
                glBufferData(GL_ARRAY_BUFFER, bytes as _, none, usage);
            }
        }
        Store { name, memory, frame: 0 }
    }

    pub fn write(&mut self, buffer: &mut VertexBuffer, offset: usize, bytes: &[u8]) {
        assert!(offset + bytes.len() <= buffer.bytes);
        if !buffer.store.memory.is_null() && !self.has_finished(buffer.store.frame, false) {
            let other = buffer.other.get_or_insert_with(|| self.store(buffer.bytes, true));
            std::mem::swap(&mut buffer.store, other);
            self.has_finished(buffer.store.frame, true);
        }
        // SAFETY: see `calls`. The bytes fit, and the GPU is not reading mapped ones.
        unsafe {
            if buffer.store.memory.is_null() {
                buffer.bind();
                let (length, from) = (bytes.len() as _, bytes.as_ptr().cast());
                return glBufferSubData(GL_ARRAY_BUFFER, offset as _, length, from);
            }
            buffer.store.memory.add(offset).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        (buffer.store.frame, self.has_written) = (self.frame, true);
    }

    /// Whether the GPU is done with `frame`. With `waits`, blocks until it is.
    fn has_finished(&mut self, frame: u64, waits: bool) -> bool {
        const FLUSH: GLbitfield = 1;
        const TIMEOUT_EXPIRED: GLenum = 0x911b;
        let Some(Mapping { wait, free_fence, .. }) = self.mapping else { return true };
        while let Some(&(_, fence)) = self.fences.front().filter(|(end, _)| *end <= frame) {
            // SAFETY: see `calls`. A fence is freed as it leaves the queue.
            unsafe {
                if wait(fence, FLUSH, if waits { 1_000_000_000 } else { 0 }) != TIMEOUT_EXPIRED {
                    free_fence(fence);
                    self.fences.pop_front();
                } else if !waits {
                    return false;
                }
            }
        }
        true
    }

    /// Fences this frame's writes to mapped memory. Call it after the last draw that reads them.
    pub fn end_frame(&mut self) {
        const COMMANDS_COMPLETE: GLenum = 0x9117;
        if let Some(mapping) = self.mapping.filter(|_| std::mem::take(&mut self.has_written)) {
            // SAFETY: see `calls`.
            let fence = unsafe { (mapping.new_fence)(COMMANDS_COMPLETE, 0) };
            self.fences.push_back((self.frame, fence));
            self.frame += 1;
        }
    }
}
