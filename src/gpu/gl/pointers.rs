//! Starting a draw inside a buffer.
#![allow(unsafe_code)]

use std::ffi::{CString, c_void};
use std::sync::OnceLock;

use miniquad::gl::*;
use smallvec::SmallVec;

use super::calls::{ProgramName, Version};
use crate::shader::Format;

/// Where one program takes its inputs. miniquad always starts attributes at the first byte of a
/// buffer; moving them is what lets many batches share one upload.
#[derive(Clone, Default, PartialEq)]
pub(in crate::gpu) struct Pointers {
    /// The location, format and offset of each field of the record that the program reads.
    record: SmallVec<[(GLuint, Format, usize); 12]>,
    /// The same for the tail, with offsets from its start.
    tail: SmallVec<[(GLuint, Format, usize); 12]>,
    /// A bit for each sampler that the program reads.
    images: u32,
}

impl Pointers {
    /// Looks the fields of the whole record and of its tail, each in order, and the samplers up in
    /// the program that is in use.
    pub fn of_current_program([record, tail]: [&[(&str, Format)]; 2], images: &[String]) -> Self {
        let ProgramName(program) = ProgramName::current();
        let c_string = |name: &str| CString::new(name).expect("a shader's names hold no NUL");
        let locate = |fields: &[(&str, Format)]| {
            let (mut found, mut offset) = (SmallVec::new(), 0);
            for &(name, format) in fields {
                let name = c_string(name);
                // SAFETY: see `calls`. The name outlives the call.
                let location = unsafe { glGetAttribLocation(program, name.as_ptr()) };
                if let Ok(location) = GLuint::try_from(location) {
                    found.push((location, format, offset));
                }
                offset += format.bytes();
            }
            found
        };
        let images = images.iter().fold(0, |bits, name| {
            let name = c_string(name);
            // SAFETY: see `calls`. The name outlives the call.
            bits << 1 | u32::from(unsafe { glGetUniformLocation(program, name.as_ptr()) } >= 0)
        });
        Self { record: locate(record), tail: locate(tail), images }
    }

    /// Makes the first instance the one at byte `offset` of the bound vertex buffer, with `stride`
    /// bytes to each, of which the first `length` are the record. Fields that so short a record
    /// lacks hold rubbish, and are left alone if they are `parked`: pointed at an earlier place in
    /// this buffer, with this stride.
    #[inline]
    pub fn point_at(&self, offset: usize, [length, stride]: [usize; 2], parked: bool) {
        let point = |location, format: Format, field: usize| {
            let scalar = match format {
                Format::Byte4 => GL_UNSIGNED_BYTE,
                Format::Short2 | Format::Short4 => GL_UNSIGNED_SHORT,
                _ => GL_FLOAT,
            };
            let (count, stride) = (format.components() as GLint, stride as GLsizei);
            // SAFETY: see `calls`. A buffer is bound, so the pointer is an offset into it.
            unsafe {
                glVertexAttribPointer(location, count, scalar, 0, stride, (offset + field) as _);
            }
        };
        for &(location, format, field) in &self.record {
            if field < length {
                point(location, format, field);
            } else if !parked {
                point(location, format, 0);
            }
        }
        for &(location, format, field) in &self.tail {
            point(location, format, if length < stride { length + field } else { 0 });
        }
    }
}

type DrawFrom = unsafe extern "system" fn(GLenum, GLsizei, GLenum, *const c_void, GLsizei, GLuint);

/// The draw call of OpenGL 4.2 that can skip instances, which costs a driver far less than
/// [`Pointers::point_at`]. miniquad does not load it.
#[derive(Clone, Copy)]
pub(in crate::gpu) struct BaseInstance(DrawFrom);

impl BaseInstance {
    pub fn find(version: Version) -> Option<Self> {
        static FOUND: OnceLock<Option<DrawFrom>> = OnceLock::new();
        version.is_at_least(4, 2).then(|| FOUND.get_or_init(load).map(Self))?
    }

    /// Draws two triangles for each of `count` instances, from instance `first` on.
    #[inline]
    pub fn draw(self, first: usize, count: usize) {
        let (first, count) = (first as GLuint, count as GLsizei);
        // SAFETY: see `calls`. An index buffer is bound, so the pointer is an offset into it.
        unsafe { (self.0)(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, std::ptr::null(), count, first) }
    }
}

/// The library's functions serve whichever context is current, of GLX or of EGL.
#[cfg(target_os = "linux")]
fn load() -> Option<DrawFrom> {
    let library = miniquad::native::module::Module::load("libGL.so.1").ok()?;
    let function = library.get_symbol("glDrawElementsInstancedBaseInstance").ok();
    std::mem::forget(library);
    function
}

#[cfg(not(target_os = "linux"))]
fn load() -> Option<DrawFrom> {
    None
}
