//! Drawing inside a miniquad loop that the program owns.

use std::fmt;
use std::panic::Location;

use miniquad::{RenderPass, RenderingBackend};

use super::{Config, FrameResult};
use crate::batch::{Batching, Settings};
use crate::canvas::Canvas;
use crate::error::Result;
use crate::gpu::Guest;
use crate::platform::Stopwatch;
use crate::report::Stats;
use crate::stream::PassId;

/// Draws a [`Canvas`] with the program's own miniquad context, on top of what the program has drawn.
///
/// Use the [`miniquad`](crate::miniquad) that this crate exports, and one context for all calls.
/// The renderer's GPU resources last as long as the context. See `examples/embedded.rs`.
pub struct Embedded {
    guest: Guest,
    canvas: Canvas,
    settings: Settings,
    stats: Stats,
    started: Stopwatch,
}

impl Embedded {
    /// A renderer with the batching, chunk size and budgets of `config`.
    ///
    /// Fails if the context is older than OpenGL 3.3 or ES 3, or for a bad value in `config`.
    pub fn new(context: &mut dyn RenderingBackend, config: Config) -> Result<Self> {
        config.validate()?;
        Ok(Self {
            guest: Guest::new(context)?,
            canvas: Canvas::new().with_glyph_budget(config.glyph_budget),
            settings: Settings { on_demand: false, ..config.settings },
            stats: Stats::default(),
            started: Stopwatch::start(),
        })
    }

    /// Renders what `draw` records to `pass`, or with `None` to the window. The target is `pixels` device
    /// pixels in size, with `scale` device pixels per logical pixel.
    ///
    /// Call it outside any pass of your own, and before `commit_frame`. The target keeps its contents unless
    /// the canvas is cleared. A texture target is drawn bottom row first, as is usual in miniquad.
    pub fn draw<R: FrameResult>(
        &mut self,
        context: &mut dyn RenderingBackend,
        pass: Option<RenderPass>,
        pixels: [u32; 2],
        scale: f32,
        draw: impl FnOnce(&mut Canvas) -> R,
    ) -> Result<()> {
        if pixels.contains(&0) {
            return Ok(());
        }
        Config::new().scale(scale).size(1, 1).validate()?;
        Config::new().size(pixels[0], pixels[1]).validate()?;
        self.canvas.begin(pixels, scale, self.settings.batching == Batching::Off);
        let stream = self.canvas.stream();
        stream.materials.set_time(self.started.elapsed().as_secs_f64());
        let view = &mut stream.passes[PassId::VIEW];
        (view.background, view.is_opaque) = (None, false);

        let outcome = self.canvas.lend(Location::caller(), draw).into_result();
        outcome.and(self.guest.draw(
            context,
            pass,
            self.canvas.finish(),
            self.settings,
            &mut self.stats,
        ))
    }

    /// What the last call to [`draw`](Self::draw) cost.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

impl fmt::Debug for Embedded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Embedded").finish_non_exhaustive()
    }
}
