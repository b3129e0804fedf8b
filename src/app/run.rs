use std::io::{self, Write};

use super::frame::Frame;
use super::variables::{self, Capture};
use super::{App, Config, FrameResult, Headless, window};
use crate::{Canvas, Result};

/// Opens a window and calls `frame` to draw each frame, until the user closes the window, the
/// program calls [`App::quit`], or `frame` returns an error, which `run` then returns.
///
/// A process can open one window, once. Call this from the main thread, as macOS demands. While
/// the window has no area, as when it is minimised on some systems, `frame` is called only to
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
/// | `QUADRILLE_BACKEND=metal` | Replaces its [`Backend`](crate::Backend): `opengl`, `metal` or `simulated-metal`. |
///
/// # Errors
///
/// [`NoDisplay`](crate::ErrorKind::NoDisplay) or [`Graphics`](crate::ErrorKind::Graphics) if no
/// window can be opened, with what to install or set.
/// [`InvalidInput`](crate::ErrorKind::InvalidInput) or [`TooLarge`](crate::ErrorKind::TooLarge) for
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
    // One boxed call a frame keeps the loops out of every program's own build.
    let frame: Frame = Box::new(move |canvas, app| frame(canvas, app).into_result());
    match variables::capture()? {
        Some(capture) => run_capture(config, &capture, frame),
        None => window::run(config, frame),
    }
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
