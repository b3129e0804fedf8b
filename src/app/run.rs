use std::io::{self, Write};

use super::frame::Frame;
use super::variables::{self, Capture};
use super::{App, Config, FrameResult, Headless, host};
use crate::canvas::Canvas;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::Backend;

/// Opens a window and calls `frame` to draw each frame, until the user closes the window, the
/// program calls [`App::quit`], or `frame` returns an error, which `run` then returns.
///
/// A process can open one window, once. Call this from the main thread, as macOS demands. While
/// the window is minimised, `frame` is called only to
/// answer a [request to close](App::close_requested).
///
/// In a browser it returns at once and the frames go on. An error from one goes to the console.
///
/// ```no_run
/// use quadrille::prelude::*;
///
/// fn main() -> quadrille::Result<()> {
///     quadrille::run(Config::new().title("Spot"), |canvas, app| {
///         canvas.draw_circle(app.input().mouse(), 20.0, Color::GOLD);
///     })
/// }
/// ```
///
/// # Environment variables
///
/// | variable | effect |
/// |---|---|
/// | `QUADRILLE_CAPTURE=out.png` | Opens no window. Steps time by 1/60 s, saves the last frame and prints its [`Stats`](crate::Stats). |
/// | `QUADRILLE_FRAMES=n` | The number of frames in a capture, 1 by default. [`App::quit`] ends it sooner. |
/// | `QUADRILLE_BATCHING=off` | Replaces the [`Batching`](crate::Batching) of `config`, by its name in lower case. |
/// | `QUADRILLE_BACKEND=metal` | Replaces its [`Backend`]: `opengl`, `metal` or `simulated-metal`. |
///
/// # Errors
///
/// [`NoDisplay`](ErrorKind::NoDisplay) or [`Graphics`](ErrorKind::Graphics) if no
/// window can be opened, with what to install or set.
/// [`InvalidInput`](ErrorKind::InvalidInput) or [`TooLarge`](ErrorKind::TooLarge) for
/// a bad value in `config` or in a variable, and for a second window.
pub fn run<R: FrameResult>(
    mut config: Config,
    mut frame: impl FnMut(&mut Canvas, &mut App) -> R + 'static,
) -> Result<()> {
    if let Some(batching) = variables::batching()? {
        config = config.batching(batching);
    }
    if let Some(backend) = variables::backend()? {
        config = config.backend(backend);
    }
    config.validate()?;
    // Boxing the closure keeps the loops from being monomorphised in every program, for one call a frame.
    let frame: Frame = Box::new(move |canvas, app| frame(canvas, app).into_result());
    let message = match (variables::capture()?, config.backend) {
        (Some(capture), _) => return run_capture(config, &capture, frame),
        (_, Backend::Metal) if cfg!(not(target_os = "macos")) => "Metal needs macOS",
        (_, Backend::SimulatedMetal) => {
            "simulated Metal has no window: use `Headless` or a capture"
        }
        _ => return host::run(config, frame),
    };
    Err(Error::new(ErrorKind::Unsupported, message))
}

fn run_capture(config: Config, capture: &Capture, mut frame: Frame) -> Result<()> {
    let mut headless = Headless::new(config)?;
    for _ in 0..capture.frames {
        headless.step(&mut frame)?;
        if headless.app().is_quitting() {
            break;
        }
    }
    headless.image()?.save(&capture.path)?;
    Ok(writeln!(io::stdout(), "{}", headless.stats())?)
}
