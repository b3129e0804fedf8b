//! The functions of later versions of OpenGL, which miniquad does not load.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};

use miniquad::gl::*;

use super::calls::Version;
use crate::gpu::device::Compiler;

pub(super) type Fence = *mut c_void;

/// The OpenGL 4.4 functions for persistently mapped buffers.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub storage: unsafe extern "system" fn(GLenum, isize, *const c_void, GLbitfield),
    pub map: unsafe extern "system" fn(GLenum, isize, isize, GLbitfield) -> *mut u8,
    pub new_fence: unsafe extern "system" fn(GLenum, GLbitfield) -> Fence,
    pub wait: unsafe extern "system" fn(Fence, GLbitfield, u64) -> GLenum,
    pub free_fence: unsafe extern "system" fn(Fence),
}

impl Mapping {
    pub fn find(version: Version) -> Option<Self> {
        version.is_at_least(4, 4).then_some(())?;
        // SAFETY: each type is that of the specification.
        unsafe {
            Some(Self {
                storage: function(c"glBufferStorage")?,
                map: function(c"glMapBufferRange")?,
                new_fence: function(c"glFenceSync")?,
                wait: function(c"glClientWaitSync")?,
                free_fence: function(c"glDeleteSync")?,
            })
        }
    }
}

/// The draw call of OpenGL 4.2 that can skip instances, which costs a driver far less than moving
/// the attributes.
#[derive(Clone, Copy)]
pub(super) struct BaseInstance(
    unsafe extern "system" fn(GLenum, GLsizei, GLenum, *const c_void, GLsizei, GLuint),
);

impl BaseInstance {
    pub fn find(version: Version) -> Option<Self> {
        version.is_at_least(4, 2).then_some(())?;
        // SAFETY: the type is that of the specification.
        unsafe { function(c"glDrawElementsInstancedBaseInstance").map(Self) }
    }

    /// Draws `count` instances of so many `indices`, from instance `first` on.
    #[inline]
    pub fn draw(self, indices: usize, first: usize, count: usize) {
        let (indices, first, count) = (indices as GLsizei, first as GLuint, count as GLsizei);
        // SAFETY: see `calls`. An index buffer is bound, so the pointer is an offset into it.
        unsafe { (self.0)(GL_TRIANGLES, indices, GL_UNSIGNED_INT, 0 as _, count, first) }
    }
}

/// Has the driver compile in the background as far as it can.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn start_compiler() -> Compiler {
    if super::calls::is_software() {
        return Compiler::Plain;
    } else if !super::calls::has_extension("GL_KHR_parallel_shader_compile") {
        return Compiler::Lazy;
    }
    // NVIDIA's threads serve the whole process, and the driver crashes if two contexts set them at once.
    static STARTED: std::sync::Once = std::sync::Once::new();
    // SAFETY: see `calls`. The type is that of the specification.
    STARTED.call_once(|| unsafe {
        let set = function::<unsafe extern "system" fn(GLuint)>(c"glMaxShaderCompilerThreadsKHR");
        set.inspect(|set_threads| set_threads(GLuint::MAX));
    });
    Compiler::Parallel
}

#[cfg(target_arch = "wasm32")]
pub(super) fn start_compiler() -> Compiler {
    if crate::platform::browser::compiles_in_background() {
        Compiler::Background
    } else {
        Compiler::Lazy
    }
}

/// The function of the current context with this `name`, whose type must be `F`.
#[cfg(any(target_os = "linux", target_os = "windows"))]
unsafe fn function<F>(name: &CStr) -> Option<F> {
    use miniquad::native::module::Module;
    // On Linux its functions serve whichever context is current, of GLX or of EGL.
    let (file, finder) = match cfg!(windows) {
        true => ("opengl32.dll", "wglGetProcAddress"),
        false => ("libGL.so.1", "glXGetProcAddressARB"),
    };
    let library = std::mem::ManuallyDrop::new(Module::load(file).ok()?);
    let find: unsafe extern "system" fn(*const GLchar) -> *const c_void =
        library.get_symbol(finder).ok()?;
    // SAFETY: both finders have that type, and the caller vouches for `F`.
    unsafe {
        let address = find(name.as_ptr());
        (!address.is_null()).then(|| std::mem::transmute_copy(&address))
    }
}

#[cfg(not(any(target_os = "linux", target_os = "windows")))]
unsafe fn function<F>(_: &CStr) -> Option<F> {
    None
}
