//! Draws on a context whose frames someone else commits.

use miniquad::{Backend, RenderPass, RenderingBackend};

use super::gl::{Gl, GlState};
use super::stage::{Stage, Surface};
use crate::batch::{Inspection, Settings};
use crate::error::{Error, ErrorKind, Result};
use crate::report::Stats;
use crate::stream::Stream;

pub(crate) struct Guest(Stage, Box<GlState>);

impl Guest {
    pub fn new(raw: &mut dyn RenderingBackend) -> Result<Self> {
        if raw.info().backend == Backend::Metal {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "`Embedded` needs a context of OpenGL, not of Metal",
            ));
        }
        let mut state = GlState::new()?;
        let mut stage = Stage::new(&mut Gl { raw, state: &mut *state });
        stage.programs.may_substitute = true;
        Ok(Self(stage, state))
    }

    /// Batches the sealed `stream`, draws it and releases it.
    pub fn draw(
        &mut self,
        raw: &mut dyn RenderingBackend,
        pass: Option<RenderPass>,
        stream: &mut Stream,
        settings: Settings,
        stats: &mut Stats,
    ) -> Result<()> {
        self.1.window = pass;
        let gpu = &mut Gl { raw, state: &mut *self.1 };
        // The last frame has been committed by now.
        self.0.sweep(gpu);
        self.0.plan(stream, settings, stats);
        let surface = Surface { target: None, keeps_pixels: false, is_bottom_up: true };
        let drawn = self.0.draw(gpu, stream, surface, Inspection::default(), stats);
        stream.release();
        self.0.describe(stats);
        drawn.and(self.0.programs.compile_some(gpu))
    }
}
