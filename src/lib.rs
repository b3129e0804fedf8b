//! Immediate-mode 2D drawing that batches whatever order you draw in.

mod app;
mod assets;
mod batch;
mod canvas;
mod error;
mod gpu;
mod inspect;
mod math;
mod stream;
mod text;

pub use glam;

pub use app::{Control, FrameResult, run};
pub use error::{Error, ErrorKind, Result};
pub use prelude::*;
pub use stream::{
    AtlasUse, BatchClip, BatchReport, BatchTexture, Breaks, FrameReport, Problem, ProblemKind,
    Reason, Reasons, Resources,
};

/// The names that most programs need.
pub mod prelude {
    pub use glam::{Affine2, Vec2, vec2};

    pub use crate::app::{App, Button, Config, Headless, Input, Key};
    pub use crate::assets::{Filter, Image, Texture, Wrap};
    pub use crate::batch::Batching;
    pub use crate::canvas::{Canvas, Paint, Sprite, Vertex};
    pub use crate::math::{Color, Rect};
    pub use crate::stream::{Blend, Stats};
    pub use crate::text::{Font, TextLayout, TextStyle};
}
