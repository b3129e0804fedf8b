//! What the benchmarks share.

use std::ffi::CStr;
use std::time::Duration;

use miniquad::gl;

/// Frames that compile shaders, upload textures and grow buffers, and are not timed.
pub const WARM_UP_FRAMES: usize = 5;

const GL_RENDERER: gl::GLenum = 0x1f01;

pub fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.collect();
    times.sort_unstable();
    (times[times.len() / 2] + times[(times.len() - 1) / 2]) / 2
}

pub fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The name of the driver. Call it inside a frame.
#[allow(unsafe_code)]
pub fn renderer() -> String {
    // SAFETY: inside a frame, miniquad has loaded OpenGL and its context is current.
    let name = unsafe { gl::glGetString(GL_RENDERER) };
    assert!(!name.is_null(), "no OpenGL context is current");
    // SAFETY: the string ends in a zero, and lives as long as the context.
    unsafe { CStr::from_ptr(name.cast()) }.to_string_lossy().into_owned()
}
