//! Immediate-mode 2D drawing that batches whatever order you draw in.
//!
//! ```no_run
//! use quadrille::prelude::*;
//!
//! fn main() -> quadrille::Result<()> {
//!     let label = TextStyle::new(16.0);
//!     let mut at = vec2(320.0, 240.0);
//!
//!     quadrille::run(Config::new().title("Hello").size(640, 480), move |canvas, app| {
//!         at += app.input().arrows() * 200.0 * app.dt();
//!
//!         canvas.clear(Color::hex(0x101820));
//!         canvas.draw_circle(at, 24.0, Color::RED);
//!         canvas.draw_text("Steer with the arrow keys", vec2(16.0, 16.0), &label);
//!     })
//! }
//! ```
//!
//! [`run`] opens a window and calls you for each frame with a [`Canvas`] to draw on. [`Headless`]
//! does the same with no display, and gives you the picture.
//!
//! # Conventions
//!
//! - The origin is the top left corner and y points down. Lengths are logical pixels; angles are
//!   radians, clockwise.
//! - A [`Color`] or an [`Image`] is sRGB with straight alpha. Blending works on sRGB values, as in
//!   a browser.
//! - Assets, such as a [`Texture`] or a [`Font`], are values: cheap to clone, made on any thread
//!   with no window, and freed when dropped.
//! - A draw keeps the state that it was made with, whatever changes later in the frame.
//! - Loading returns an [`Error`] that names the file and the cause. Drawing never panics: an
//!   impossible call is skipped, and reported in [`Stats::problems`].

mod app;
mod assets;
mod batch;
mod bridges;
mod canvas;
mod edit;
mod error;
#[cfg(feature = "_fuzz")]
#[doc(hidden)]
pub mod fuzz;
mod gpu;
mod inspect;
#[cfg(feature = "levels")]
mod level;
mod light;
mod math;
mod memory;
mod particles;
#[cfg(feature = "paths")]
mod path;
mod platform;
mod report;
mod shader;
#[cfg(feature = "sound")]
mod sound;
mod stream;
mod text;

#[cfg(feature = "egui")]
pub use egui;
pub use glam;
pub use miniquad;

pub use app::{Asset, DroppedFile, Embedded, FrameResult, InputScript, Preedit, Waker, run};
pub use assets::{PackedVertex, Slice, UniformValue};
#[cfg(feature = "egui")]
pub use bridges::egui::{Egui, EguiFrame};
#[cfg(feature = "ratatui")]
pub use bridges::ratatui::{CursorShape, RatatuiBackend, event as terminal_event};
pub use canvas::ColorStop;
#[cfg(feature = "paths")]
pub use canvas::StrokePaint;
pub use edit::{Edited, ShownParagraph};
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "levels")]
pub use level::{LevelGrid, LevelSide, LevelTile, Neighbour, ObjectShape, Properties, Property};
pub use prelude::*;
pub use report::{
    AtlasUse, BatchClip, BatchReport, BatchSurface, BatchTexture, Breaks, FrameReport, Problem,
    ProblemKind, Reason, Reasons, Resources,
};
#[cfg(feature = "system-fonts")]
pub use text::SystemFont;
pub use text::{Caret, LayoutGlyph, LineMetrics, Motion, TextDirection};

/// The names that most programs need.
pub mod prelude {
    pub use glam::{Affine2, Vec2, Vec4, vec2, vec4};

    pub use crate::app::{
        Actions, App, Button, Config, Control, Headless, Input, Key, Modifiers, Typed,
    };
    pub use crate::app::{Cursor, FixedStep, Load, Monitor, Theme, Touch, TouchPhase};
    #[cfg(feature = "gamepad")]
    pub use crate::app::{Gamepad, Pad, Stick};
    pub use crate::assets::{Animation, BoneWeights, Mesh, Readback, SheetFrame, Vertex};
    pub use crate::assets::{
        Filter, Image, Material, RenderTarget, SpriteSheet, TargetFormat, Texture, Wrap,
    };
    pub use crate::batch::Batching;
    pub use crate::canvas::{Blur, Glow, MeshInstance, Ribbon, RibbonPoint, VirtualScreen};
    pub use crate::canvas::{
        BoxShadow, Canvas, Gradient, NinePatch, Paint, Picture, Sprite, Tile, TileMap,
    };
    pub use crate::edit::TextEditor;
    pub use crate::gpu::Backend;
    #[cfg(feature = "levels")]
    pub use crate::level::{Level, LevelCell, LevelLayer, LevelObject};
    pub use crate::light::{Light, Occluder, Shadows};
    pub use crate::math::{Blend, Camera, Color, Rect};
    pub use crate::particles::{Emitter, ParticleStyle};
    #[cfg(feature = "paths")]
    pub use crate::path::{BezierPath, FillRule, LineCap, LineJoin, Stroke};
    pub use crate::report::Stats;
    #[cfg(feature = "sound")]
    pub use crate::sound::{Bus, Sound, Voice};
    pub use crate::stream::BulkSprite;
    pub use crate::text::{Align, Cell, Font, Span, TextLayout, TextRendering, TextStyle};
    pub use crate::text::{Ellipsis, Underline};
}

/// Compiles the code in the README and the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/guide.md")]
#[doc = include_str!("../docs/from-macroquad.md")]
#[doc = include_str!("../docs/batching.md")]
#[cfg_attr(feature = "paths", doc = include_str!("../docs/shapes.md"))]
#[doc = include_str!("../docs/materials.md")]
#[doc = include_str!("../docs/text.md")]
#[cfg_attr(feature = "svg", doc = include_str!("../docs/svg.md"))]
#[cfg_attr(feature = "egui", doc = include_str!("../docs/egui.md"))]
#[cfg_attr(feature = "ratatui", doc = include_str!("../docs/terminals.md"))]
#[cfg_attr(feature = "sheets", doc = include_str!("../docs/sheets.md"))]
#[cfg_attr(feature = "game", doc = include_str!("../docs/games.md"))]
#[cfg_attr(feature = "game", doc = include_str!("../docs/actions.md"))]
#[cfg_attr(feature = "saves", doc = include_str!("../docs/saves.md"))]
#[cfg_attr(feature = "levels", doc = include_str!("../docs/levels.md"))]
#[cfg_attr(feature = "sound", doc = include_str!("../docs/sound.md"))]
#[cfg_attr(feature = "gamepad", doc = include_str!("../docs/gamepads.md"))]
#[doc = include_str!("../docs/targets.md")]
#[doc = include_str!("../docs/lights.md")]
#[doc = include_str!("../docs/large-scenes.md")]
#[doc = include_str!("../docs/tools.md")]
#[doc = include_str!("../docs/input.md")]
#[doc = include_str!("../docs/platforms.md")]
struct Manual;
