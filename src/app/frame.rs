//! One frame, the same in a window and without one.

use miniquad::RenderingBackend;

use super::App;
use crate::batch::{Batching, Inspection, Settings};
use crate::gpu::{self, Output, Renderer};
use crate::{Canvas, Result};

/// What a frame's closure may return: `()`, or a [`Result<()>`](Result) so that it can use `?`.
#[diagnostic::on_unimplemented(
    message = "a frame returns `()` or `quadrille::Result<()>`, not `{Self}`",
    note = "`quadrille::Error::other` wraps an error of another type"
)]
pub trait FrameResult: sealed::IntoResult {}

impl FrameResult for () {}
impl FrameResult for Result<()> {}

mod sealed {
    use crate::Result;

    pub trait IntoResult {
        fn into_result(self) -> Result<()>;
    }

    impl IntoResult for () {
        fn into_result(self) -> Result<()> {
            Ok(())
        }
    }

    impl IntoResult for Result<()> {
        fn into_result(self) -> Result<()> {
            self
        }
    }
}

/// The area that a frame fills.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    /// The size in device pixels.
    pub pixels: [u32; 2],
    /// The device pixels to a logical pixel.
    pub scale: f32,
}

/// Everything that lasts from one frame to the next. A frame is [`record`](Self::record) and then
/// [`render`](Self::render).
pub(super) struct FrameRunner {
    pub app: App,
    pub renderer: Renderer,
    canvas: Canvas,
    settings: Settings,
}

impl FrameRunner {
    /// The context that `backend` will use must be current.
    pub fn new(
        settings: Settings,
        backend: impl FnOnce() -> Box<dyn RenderingBackend>,
    ) -> Result<Self> {
        gpu::check_context()?;
        let renderer = Renderer::new(backend())?;
        Ok(Self { app: App::new(), renderer, canvas: Canvas::new(), settings })
    }

    /// Lets the program draw, `elapsed` seconds after it last did. It touches no GPU.
    pub fn record<R: FrameResult>(
        &mut self,
        view: View,
        elapsed: f64,
        draw: impl FnOnce(&mut Canvas, &mut App) -> R,
    ) -> Result<()> {
        self.app.clock.tick(elapsed);
        self.canvas.begin(view.pixels, view.scale, self.settings.batching == Batching::Off);
        let outcome = draw(&mut self.canvas, &mut self.app).into_result();
        self.app.input.end_frame();
        outcome
    }

    /// Sends what was recorded to the GPU. The context must be current.
    pub fn render(&mut self, output: Output) -> Result<()> {
        let (stream, stats) = (self.canvas.finish(), &mut self.app.stats);
        self.renderer.plan(stream, self.settings, stats);
        let drawn = self.renderer.draw(stream, output, Inspection::default(), stats);
        stream.release();
        self.renderer.commit(stats);
        drawn
    }
}
