//! Drawing with no window and no display.

mod script;

use std::fmt;
use std::sync::MutexGuard;

use glam::{Vec2, vec2};

pub use self::script::InputScript;
use super::clock::FIXED_STEP;
use super::config::check_size;
#[cfg(not(target_arch = "wasm32"))]
use super::context::headless::Context;
use super::frame::{FrameRunner, View};
use super::{App, Config, FrameResult, Monitor};
use crate::assets::{Image, Material};
use crate::canvas::Canvas;
use crate::error::{Error, ErrorKind, Result};
#[cfg(feature = "metal-simulator")]
use crate::gpu::Simulator;
use crate::gpu::{Backend, Output, Renderer};
use crate::math::Rect;
use crate::report::Stats;

/// Draws frames into an image, through the same pipeline as a window, with no display.
///
/// It works on Linux, Windows and macOS, with the system's graphics driver. On Linux it uses a GPU if there
/// is one, else Mesa's software renderer, where only one `Headless` draws at a time. Each has its own context
/// and stays on the thread that made it. Any number can exist, on any thread not running a window.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut headless = Headless::new(Config::new().size(64, 64))?;
/// let image = headless.render(|canvas| {
///     canvas.clear(Color::BLUE);
///     canvas.draw_circle(vec2(32.0, 32.0), 20.0, Color::RED);
/// })?;
/// assert_eq!(image.pixel(32, 32), [255, 0, 0, 255]);
/// assert_eq!(headless.stats().draw_calls, 1);
/// # Ok::<(), quadrille::Error>(())
/// ```
pub struct Headless {
    pub(super) runner: FrameRunner,
    view: View,
    #[cfg(feature = "metal-simulator")]
    simulator: Option<Simulator>,
    /// The OpenGL context. `None` with the Metal backend.
    context: Option<Context>,
}

impl Headless {
    /// Makes a renderer with the size, scale, backend, chunk size and batching of `config`. It ignores the
    /// `QUADRILLE_*` variables.
    ///
    /// # Errors
    ///
    /// [`Graphics`](ErrorKind::Graphics) if there is no usable driver, with what to install.
    /// [`InvalidInput`](ErrorKind::InvalidInput) or [`TooLarge`](ErrorKind::TooLarge) for a bad
    /// value in `config`.
    pub fn new(config: Config) -> Result<Self> {
        config.validate()?;
        let scale = config.scale.unwrap_or(1.0);
        let pixels = config.pixels(scale)?;

        let context = (config.backend != Backend::Metal).then(Context::new).transpose()?;
        let turn = enter(&context)?;
        #[cfg(feature = "metal-simulator")]
        let mut simulator = None;
        let renderer = match config.backend {
            Backend::OpenGl => Renderer::on_gl()?,
            #[cfg(target_os = "macos")]
            Backend::Metal => Renderer::on_metal(None)?,
            #[cfg(feature = "metal-simulator")]
            Backend::SimulatedMetal => {
                Renderer::on_simulator(simulator.insert(Simulator::new(pixels)?))?
            }
            #[allow(unreachable_patterns)]
            _ => {
                let message = "Metal needs macOS: elsewhere, use `Backend::SimulatedMetal`, with \
    the feature `metal-simulator` turned on";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        };
        drop(turn);
        let view = View { pixels: fitting(pixels, &renderer)?, scale };
        let mut runner = FrameRunner::new(&config, renderer);
        let screen = Rect::from_top_left(Vec2::ZERO, vec2(1920.0, 1080.0) * scale);
        InputScript(&mut runner.app)
            .set_monitors([Monitor::new("Headless", screen, scale, Some(60.0))])
            .move_window(config.position.unwrap_or_default());
        #[cfg(feature = "sound")]
        {
            *crate::platform::sync::lock(&runner.app.mixer) = crate::sound::Mixer::offline();
        }
        #[cfg(feature = "live-reload")]
        runner.start_reloading(&config, false);
        #[cfg(feature = "saves")]
        crate::platform::sync::lock(&runner.app.saves).memory.get_or_insert_default();
        Ok(Self {
            view,
            runner,
            #[cfg(feature = "metal-simulator")]
            simulator,
            context,
        })
    }

    /// Draws a frame and returns its picture, in device pixels.
    pub fn render<R: FrameResult>(&mut self, draw: impl FnOnce(&mut Canvas) -> R) -> Result<Image> {
        self.step(|canvas, _| draw(canvas))?;
        self.image()
    }

    /// Draws a frame as [`run`](crate::run) would, 1/60 s after the last, and waits until the GPU
    /// has finished it. The picture stays on the GPU until [`image`](Self::image) asks for it.
    /// Every [load](App::load) that an earlier frame started finishes before this frame begins.
    ///
    /// If `frame` returns an error, so does this, after drawing what `frame` recorded.
    pub fn step<R: FrameResult>(
        &mut self,
        frame: impl FnOnce(&mut Canvas, &mut App) -> R,
    ) -> Result<()> {
        let app = &mut self.runner.app;
        if app.is_minimized && !app.close_requested {
            return Ok(());
        }
        app.loader.wait();
        let position = app.controls().position.take();
        position.inspect(|it| app.desktop.move_window(*it));
        if let Some(size) = self.runner.app.controls().size.take() {
            self.view.pixels = fitting(check_size(size, self.view.scale)?, &self.runner.renderer)?;
        }
        #[cfg(feature = "live-reload")]
        self.runner.reload(|| enter(&self.context));
        // A failed frame is rendered too: later frames count on its uploads.
        let outcome = self.runner.record(self.view, FIXED_STEP, frame);
        #[cfg(feature = "sound")]
        crate::platform::sync::lock(&self.runner.app.mixer).advance(FIXED_STEP);
        // The context is entered after recording, as `frame` may have used another `Headless`.
        let _turn = enter(&self.context)?;
        #[cfg(feature = "metal-simulator")]
        if let Some(simulator) = &self.simulator {
            simulator.set_window_size(self.view.pixels);
            return simulator
                .watch(|| self.runner.render(Output::Window).and(self.runner.compile(true)))
                .and(outcome);
        }
        self.runner.render(Output::Offscreen)?;
        self.runner.compile(true)?;
        self.runner.renderer.wait(&mut self.runner.app.stats);
        outcome
    }

    /// Scripts the input that the next [`step`](Self::step) sees.
    pub fn input(&mut self) -> InputScript<'_> {
        self.runner.app.input.now = self.runner.app.time();
        InputScript(&mut self.runner.app)
    }

    /// Compiles the same shader programs as [`App::warm_up`], but immediately, so that no frame stalls.
    ///
    /// # Errors
    ///
    /// The first [`Material::error`] among `materials`. The others are compiled all the same.
    pub fn warm_up<'a>(&mut self, materials: impl IntoIterator<Item = &'a Material>) -> Result<()> {
        let materials: Vec<_> = materials.into_iter().cloned().collect();
        let _turn = enter(&self.context)?;
        self.runner.app.warm_up(&materials);
        self.runner.compile(true)?;
        materials.iter().find_map(Material::error).map_or(Ok(()), Err)
    }

    /// The picture of the last frame, in device pixels. It is an error if there has been none.
    pub fn image(&mut self) -> Result<Image> {
        let _turn = enter(&self.context)?;
        #[cfg(feature = "metal-simulator")]
        if let Some(simulator) = &self.simulator {
            return simulator.image();
        }
        self.runner.renderer.read_back()
    }

    /// What the last frame cost.
    pub fn stats(&self) -> &Stats {
        self.app().stats()
    }

    /// The program's state between frames, as for a test of whether it has quit.
    pub fn app(&self) -> &App {
        &self.runner.app
    }
}

/// Makes the context current. Hold the returned guard while making GL calls.
fn enter(context: &Option<Context>) -> Result<Option<MutexGuard<'static, ()>>> {
    context.as_ref().map_or(Ok(None), Context::make_current)
}

#[cfg(target_arch = "wasm32")]
enum Context {}

#[cfg(target_arch = "wasm32")]
impl Context {
    fn new() -> Result<Self> {
        Err(Error::new(ErrorKind::Graphics, "a browser has no `Headless`"))
    }

    fn make_current(&self) -> Result<Option<MutexGuard<'static, ()>>> {
        match *self {}
    }
}

fn fitting(pixels @ [width, height]: [u32; 2], renderer: &Renderer) -> Result<[u32; 2]> {
    let limit = renderer.max_texture_side();
    if width.max(height) > limit {
        let message =
            format!("{width} x {height} pixels is past this GPU's limit of {limit} a side");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(pixels)
}

#[cfg(test)]
impl Headless {
    pub(crate) fn simulator(&self) -> &Simulator {
        self.simulator.as_ref().expect("the backend is simulated")
    }
}

impl fmt::Debug for Headless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Headless").field("view", &self.view).finish_non_exhaustive()
    }
}
