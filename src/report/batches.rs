//! The frame debugger's data: every batch of a frame, and why it began.

use std::fmt;
use std::panic::Location;

use smallvec::SmallVec;

use super::Reasons;
use crate::assets::{Filter, Wrap};
use crate::math::{Blend, Rect};

/// The batches of one frame, in the order that they were drawn. `Display` prints a table.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut headless = Headless::new(Config::new().size(64, 64))?;
/// headless.render(|canvas| {
///     canvas.draw_circle(vec2(32.0, 32.0), 20.0, Color::WHITE);
///     canvas.blend(Blend::Multiply).draw_circle(vec2(40.0, 32.0), 20.0, Color::RED);
/// })?;
/// let report = &headless.stats().report;
/// assert!(report.batches()[1].reasons.contains(quadrille::Reason::Material));
/// println!("{report}");
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FrameReport {
    pub(crate) batches: Vec<BatchReport>,
}

impl FrameReport {
    /// The frame's batches, in the order that they were drawn.
    pub fn batches(&self) -> &[BatchReport] {
        &self.batches
    }
}

/// One batch: its state, its size, and why it began. `Display` prints its state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchReport {
    /// Why the previous batch could not go on. Empty for the first batch.
    pub reasons: Reasons,
    /// The call that began the batch. Locations are only recorded where the state or texture changes, so if
    /// the batch begins inside a run of calls that share both, this is the run's first call.
    pub location: &'static Location<'static>,
    /// The surface that the batch draws to.
    pub surface: BatchSurface,
    /// How many instances the batch draws.
    pub instances: usize,
    /// The size of each instance's record.
    pub record_bytes: usize,
    /// The blend mode; `Normal` for a mix of normal and additive draws.
    pub blend: Blend,
    /// The number of the batch's material within the frame, in order of first use. Different uniform values
    /// count as another material, except for the uniforms that each instance carries.
    pub material: Option<u32>,
    /// Whether the batch is LCD text, which takes two draw calls.
    pub is_lcd: bool,
    /// Whether the batch holds MSDF text.
    pub is_msdf: bool,
    /// How the batch is clipped.
    pub clip: BatchClip,
    pub(crate) textures: SmallVec<[BatchTexture; 8]>,
}

impl BatchReport {
    /// What each of the batch's texture slots holds.
    pub fn textures(&self) -> &[BatchTexture] {
        &self.textures
    }
}

/// What a batch draws to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BatchSurface {
    /// The window, or the picture of a `Headless`.
    View,
    /// A render target.
    Target,
    /// The temporary surface of a group or a mask.
    Group,
}

/// How a batch is clipped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BatchClip {
    /// Only by the view.
    None,
    /// By one rectangle, in device pixels.
    Rect(Rect),
    /// By a rectangle for each instance.
    EachInstance,
    /// By a rotated or skewed clip.
    Rotated,
    /// By axis-aligned rectangles with round corners, all of one radius.
    Rounded,
}

/// What a texture slot of a batch holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BatchTexture {
    /// One of the program's textures.
    #[non_exhaustive]
    Texture {
        /// The number of the texture within the frame, in the order first drawn.
        number: u32,
        /// The texture's width and height in texels.
        size: [u16; 2],
        /// The texture's filter.
        filter: Filter,
        /// The texture's wrap mode.
        wrap: Wrap,
    },
    /// A page of the atlas of small textures, by number.
    AtlasPage(u32),
    /// A page of the glyph atlas.
    GlyphPage,
    /// A render target or a group, of this width and height.
    Surface([u16; 2]),
}

impl fmt::Display for BatchTexture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Texture { number, size: [width, height], filter, wrap } => {
                write!(f, "texture {number} ({width}x{height}")?;
                if filter != Filter::default() {
                    write!(f, " {filter:?}")?;
                }
                if wrap != Wrap::default() {
                    write!(f, " {wrap:?}")?;
                }
                f.write_str(")")
            }
            Self::AtlasPage(page) => write!(f, "atlas page {page}"),
            Self::Surface([width, height]) => write!(f, "surface ({width}x{height})"),
            Self::GlyphPage => f.write_str("glyphs"),
        }
    }
}

impl fmt::Display for BatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.surface != BatchSurface::View {
            write!(f, "to a {:?}, ", self.surface)?;
        }
        write!(f, "{:?}, {} B records", self.blend, self.record_bytes)?;
        if let Some(material) = self.material {
            write!(f, ", material {material}")?;
        }
        f.write_str(if self.is_lcd { ", LCD" } else { "" })?;
        f.write_str(if self.is_msdf { ", MSDF" } else { "" })?;
        match self.clip {
            BatchClip::None => {}
            BatchClip::Rect(Rect { x, y, w, h }) => write!(f, ", clip {w}x{h} at ({x}, {y})")?,
            BatchClip::EachInstance => f.write_str(", a clip for each instance")?,
            BatchClip::Rounded => f.write_str(", rounded clip")?,
            BatchClip::Rotated => f.write_str(", rotated clip")?,
        }
        self.textures.iter().try_for_each(|texture| write!(f, ", {texture}"))
    }
}

impl fmt::Display for FrameReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "batch  instances  why it began, where, and its state")?;
        for (index, batch) in self.batches.iter().enumerate() {
            let BatchReport { instances, reasons, location, .. } = batch;
            let why: &dyn fmt::Display = if reasons.is_empty() { &"first draw" } else { reasons };
            write!(f, "\n{index:>5}  {instances:>9}  {why}, at {location}\n{:18}{batch}", "")?;
        }
        Ok(())
    }
}
