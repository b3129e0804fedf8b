//! Records and renders one frame, with a window or headless.

use std::panic::Location;

use glam::{UVec2, Vec2};

use super::controls::Controls;
use super::debugger::Bindings;
use super::{App, Config};
use crate::assets::material;
use crate::batch::{Batching, Inspection, Settings};
use crate::canvas::Canvas;
use crate::error::Result;
use crate::gpu::{Output, Renderer};
use crate::inspect::{Debugger, Subject};
use crate::math::Color;
use crate::report::Stats;

/// What a frame's closure may return: `()`, or a [`Result<()>`](Result) so that it can use `?`.
#[diagnostic::on_unimplemented(
    message = "a frame returns `()` or `quadrille::Result<()>`, not `{Self}`",
    note = "`quadrille::Error::other` wraps an error of another type"
)]
pub trait FrameResult: sealed::IntoResult {}

impl FrameResult for () {}
impl FrameResult for Result<()> {}

mod sealed {
    use crate::error::Result;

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
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct View {
    /// The size in device pixels.
    pub pixels: [u32; 2],
    /// The device pixels to a logical pixel.
    pub scale: f32,
}

impl View {
    /// The size in logical pixels.
    pub fn size(self) -> Vec2 {
        UVec2::from(self.pixels).as_vec2() / self.scale
    }
}

/// Everything that lasts from one frame to the next. A frame is [`record`](Self::record) and then
/// [`render`](Self::render).
pub(super) struct FrameRunner {
    pub app: App,
    pub renderer: Renderer,
    pub debugger: Debugger,
    bindings: Bindings,
    canvas: Canvas,
    /// The debugger's canvas, once it has been opened.
    overlay: Option<Canvas>,
    /// The settings and the view of the frame on `canvas`.
    settings: Settings,
    pixel_art: bool,
    is_transparent: bool,
    pub view: View,
    /// The frame on `canvas` has been planned and drawn, and the debugger has frozen it.
    is_kept: bool,
    /// The next frame compiles every shader program.
    warms_up: bool,
}

impl FrameRunner {
    pub fn new(config: &Config, renderer: Renderer) -> Self {
        let app = App::new(config.settings.batching);
        *app.controls() = Controls::new(config);
        #[cfg(feature = "saves")]
        crate::platform::sync::lock(&app.saves).folder.clone_from(&config.save_folder);
        Self {
            app,
            renderer,
            debugger: Debugger::default(),
            bindings: Bindings::new(config.debugger_key),
            canvas: Canvas::new().with_glyph_budget(config.glyph_budget),
            overlay: None,
            settings: config.settings,
            pixel_art: config.pixel_art,
            is_transparent: config.transparent,
            view: View { pixels: config.size, scale: 1.0 },
            is_kept: false,
            warms_up: config.warm_up,
        }
    }

    /// Lets the program draw, `elapsed` seconds after the last frame, unless the debugger has
    /// frozen it. It touches no GPU.
    pub fn record<R: FrameResult>(
        &mut self,
        view: View,
        mut elapsed: f64,
        draw: impl FnOnce(&mut Canvas, &mut App) -> R,
    ) -> Result<()> {
        let advances = self.bindings.apply(&mut self.debugger, &mut self.app, view.size(), elapsed);
        let batching = self.app.batching();
        self.app.controls().ends_preedit = false;
        if self.is_kept && self.debugger.is_frozen() && !advances {
            if view == self.view && batching == self.settings.batching && !self.app.close_requested
            {
                self.app.input.skip_frame();
                return Ok(());
            }
            // The frozen frame is out of date, so the program draws the same moment again.
            elapsed = 0.0;
        }
        (self.view, self.settings.batching, self.is_kept) = (view, batching, false);

        self.app.clock.tick(elapsed);
        self.app.input.begin_frame(self.app.clock.dt as f32);
        self.app.scale = view.scale;
        self.app.controls().caret = None;
        self.app.loader.publish();
        self.canvas.begin(view.pixels, view.scale, batching == Batching::Off);
        self.canvas.stream().materials.set_time(self.app.time());
        if self.is_transparent {
            self.canvas.clear(Color::TRANSPARENT);
        }
        let draw = |canvas: &mut Canvas| {
            let outcome =
                draw(if self.pixel_art { canvas.pixel_art(true) } else { canvas }, &mut self.app);
            #[cfg(all(feature = "live-reload", not(target_arch = "wasm32")))]
            self.app.loader.reloads.end_frame(canvas);
            outcome
        };
        let outcome = self.canvas.lend(Location::caller(), draw).into_result();
        self.app.end_frame();
        outcome
    }

    /// Sends what was recorded to the GPU. The context must be current.
    pub fn render(&mut self, output: Output) -> Result<()> {
        let is_open = self.app.debugger();
        let inspection = if is_open { self.debugger.inspection() } else { Inspection::default() };
        // The debugger shows whole frames, and draws over them.
        let settings = Settings { on_demand: self.settings.on_demand && !is_open, ..self.settings };
        let screenshots = std::mem::take(&mut *crate::platform::sync::lock(&self.app.screenshots));
        let is_copied =
            (self.settings.on_demand || !screenshots.is_empty()) && output == Output::Window;
        let output = if is_copied { Output::Offscreen } else { output };
        let (is_new, stats) = (!self.is_kept, &mut self.app.stats);
        let stream = if is_new { self.canvas.finish() } else { self.canvas.stream() };
        // Planning resets the GPU time, and the next value is known only after the overlay is drawn.
        let gpu_time = stats.gpu_time;
        let mut drawn = Ok(());
        if is_new {
            self.renderer.plan(stream, settings, stats);
            // The stats cover the whole frame, even if the debugger shows only some of its batches.
            let whole = Inspection { last_batch: None, ..inspection };
            drawn = self.renderer.draw(stream, output, whole, stats);
        }
        if drawn.is_ok() && (!is_new || inspection.last_batch.is_some()) {
            drawn = self.renderer.draw(stream, output, inspection, &mut Stats::default());
        }
        self.is_kept = is_open && self.debugger.is_frozen();
        if !self.is_kept {
            stream.release();
        }
        if is_open && is_new {
            self.debugger.note(stats, gpu_time);
        }
        if is_open {
            drawn = drawn.and_then(|()| self.draw_overlay(output));
        }
        screenshots.iter().for_each(|shot| shot.fill(self.renderer.read_back()));
        if is_copied {
            drawn = drawn.and(self.renderer.present());
        }
        let warms_up = std::mem::take(&mut self.warms_up);
        if warms_up {
            self.renderer.warm_up(&material::made_since(&mut 0));
        }
        // A page must not freeze, and a browser compiles in the background.
        drawn = drawn.and(self.compile(warms_up && !cfg!(target_arch = "wasm32")));
        self.renderer.commit(&mut self.app.stats);
        drawn
    }

    /// Compiles one frame's share of the queued shader programs, or `all` of them.
    pub fn compile(&mut self, all: bool) -> Result<()> {
        if let Some(shaders) = self.app.take_warm_up() {
            self.renderer.warm_up(&shaders);
        }
        let was_done = self.app.warm_up_progress == 1.0;
        self.app.warm_up_progress = self.renderer.compile(all)?;
        let stays_done = was_done && self.app.warm_up_progress == 1.0;
        if !all && !stays_done {
            self.app.request_frame();
        }
        Ok(())
    }

    /// Switches to `renderer`, whose context is new and empty, after the old context was lost.
    #[cfg(target_arch = "wasm32")]
    pub fn replace_renderer(&mut self, renderer: Renderer) {
        self.renderer = renderer;
        if std::mem::take(&mut self.is_kept) {
            self.canvas.stream().release();
        }
    }

    fn draw_overlay(&mut self, output: Output) -> Result<()> {
        let subject = Subject {
            stats: &self.app.stats,
            batching: self.settings.batching,
            fps: self.app.fps(),
            atlas: &self.renderer.batcher().atlas,
            canvas: &self.canvas,
        };
        let overlay = self.overlay.get_or_insert_with(Canvas::new);
        self.debugger.draw(overlay, self.view.pixels, self.view.scale, subject);
        self.renderer.draw_overlay(overlay.finish(), output)
    }
}

/// The program's closure.
pub(super) type Frame = Box<dyn FnMut(&mut Canvas, &mut App) -> Result<()>>;
