//! Immediate-mode 2D drawing that batches whatever order you draw in.

mod assets;
mod error;
mod math;

pub use glam;

pub use error::{Error, ErrorKind, Result};
pub use prelude::*;

/// The names that most programs need.
pub mod prelude {
    pub use glam::{Affine2, Vec2, vec2};

    pub use crate::assets::Image;
    pub use crate::math::{Color, Rect};
}
