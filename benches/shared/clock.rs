//! The one clock that times every library.

use std::ffi::CStr;
use std::time::{Duration, Instant};

use miniquad::gl;

/// Frames that compile shaders, upload textures and grow buffers, and are not timed.
pub const WARM_UP_FRAMES: usize = 5;
/// A run ends after this many timed frames, or sooner once it has had its time and its minimum.
const MAX_FRAMES: usize = 200;
const MIN_FRAMES: usize = 5;
const TIME_BUDGET: Duration = Duration::from_secs(2);

const GL_RENDERER: gl::GLenum = 0x1f01;

/// Measures from the top of each frame to the top of the next.
#[derive(Default)]
pub struct Clock {
    started_frames: usize,
    frame_start: Option<Instant>,
    times: Vec<Duration>,
}

impl Clock {
    /// Ends one frame and starts the next. Gives the median frame once the run is over.
    pub fn tick(&mut self) -> Option<Duration> {
        let now = Instant::now();
        self.times.extend(self.frame_start.map(|start| now - start));
        self.started_frames += 1;
        self.frame_start = (self.started_frames > WARM_UP_FRAMES).then_some(now);

        let out_of_time = self.times.iter().sum::<Duration>() >= TIME_BUDGET;
        let frames = if out_of_time { MIN_FRAMES } else { MAX_FRAMES };
        (self.times.len() >= frames).then(|| median(self.times.iter().copied()))
    }

    /// [`Clock::tick`] for a window, after waiting for the GPU. Once the run is over, prints the
    /// median in milliseconds and the renderer for `scripts/compare`, and returns true.
    pub fn tick_in_window(&mut self) -> bool {
        finish();
        self.tick().inspect(|&time| println!("{:.4}\t{}", millis(time), renderer())).is_some()
    }
}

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

#[allow(unsafe_code)]
fn finish() {
    // SAFETY: inside a frame, miniquad has loaded OpenGL and its context is current.
    unsafe { gl::glFinish() }
}
