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

/// Draws a [`Canvas`] with a miniquad context that the program made, over what that has drawn.
///
/// Use the [`miniquad`](crate::miniquad) that this crate exports, and one context for all calls.
/// What it makes on the GPU lasts as long as the context. See `examples/embedded.rs`.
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

    /// Draws what `draw` records to `pass`, or with `None` to the window. That is `pixels` in
    /// size, `scale` of them to a logical pixel.
    ///
    /// Call it outside any pass of your own, and before `commit_frame`. What is there stays, unless
    /// the canvas is cleared. A texture is drawn bottom row first, as miniquad draws one.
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
