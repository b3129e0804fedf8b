//! Draws on a context whose frames someone else commits.

use miniquad::{RenderPass, RenderingBackend};

use super::gl::{self, Version};
use super::stage::{Stage, Surface};
use crate::Result;
use crate::batch::{Inspection, Settings};
use crate::stream::{Stats, Stream};

pub(crate) struct Guest(Stage);

impl Guest {
    pub fn new(gpu: &mut dyn RenderingBackend) -> Result<Self> {
        Ok(Self(Stage::new(gpu, Version::current()?, gl::max_texture_side())))
    }

    /// Batches the sealed `stream`, draws it and releases it.
    pub fn draw(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        pass: Option<RenderPass>,
        stream: &mut Stream,
        settings: Settings,
        stats: &mut Stats,
    ) -> Result<()> {
        // The last frame has been committed by now.
        self.0.sweep(gpu);
        self.0.plan(stream, settings, stats);
        let surface = Surface { pass, keeps_pixels: false, is_bottom_up: true };
        let drawn = self.0.draw(gpu, stream, surface, Inspection::default(), stats);
        stream.release();
        self.0.describe(stats);
        drawn
    }
}
