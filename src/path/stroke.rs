use std::f32::consts::SQRT_2;

use super::Fault;
use crate::math::Color;

/// The shape of each end of a stroke or a dash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineCap {
    /// Cut off at the end point.
    #[default]
    Butt,
    /// A half circle round the end point.
    Round,
    /// Cut off half the width past the end point.
    Square,
}

/// The shape of the outside of a stroke's corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LineJoin {
    /// Pointed, or bevelled if the point would pass [`Stroke::miter_limit`].
    #[default]
    Miter,
    /// An arc round the corner.
    Round,
    /// Cut straight across.
    Bevel,
}

/// How a polyline or a path is traced: with a band centred on it.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas) {
/// let route = [vec2(10.0, 80.0), vec2(50.0, 20.0), vec2(90.0, 60.0)];
/// let dots = Stroke::new(4.0, Color::WHITE).cap(LineCap::Round).dashes(&[0.0, 8.0]);
/// canvas.draw_polyline(&route, dots);
/// # }
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(frame)?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub(super) width: f32,
    pub(crate) color: Color,
    pub(super) cap: LineCap,
    pub(super) join: LineJoin,
    pub(super) miter_limit: f32,
    dashes: [f32; MAX_DASHES],
    /// How many lengths were given, which may be more than are kept.
    dash_count: usize,
    pub(super) dash_offset: f32,
    pub(super) is_closed: bool,
}

const MAX_DASHES: usize = 8;

impl Stroke {
    /// A solid, open stroke with butt caps and miter joins. A stroke thinner than a device pixel fades.
    pub const fn new(width: f32, color: Color) -> Self {
        Self {
            width,
            color,
            cap: LineCap::Butt,
            join: LineJoin::Miter,
            miter_limit: 4.0,
            dashes: [0.0; MAX_DASHES],
            dash_count: 0,
            dash_offset: 0.0,
            is_closed: false,
        }
    }

    /// Sets the shape of the ends.
    #[must_use]
    pub const fn cap(self, cap: LineCap) -> Self {
        Self { cap, ..self }
    }

    /// Sets the shape of the corners.
    #[must_use]
    pub const fn join(self, join: LineJoin) -> Self {
        Self { join, ..self }
    }

    /// Bevels a miter whose tip would lie more than `limit` half widths from its corner, as in SVG.
    /// The default, 4, bevels corners sharper than 29°. It is kept between 1 and 1,000.
    #[must_use]
    pub const fn miter_limit(self, limit: f32) -> Self {
        Self { miter_limit: limit.clamp(1.0, 1000.0), ..self }
    }

    /// Sets the dash pattern: the lengths of dashes and gaps in turn, repeated along each contour. Caps add
    /// to each dash, so a length of zero with round caps is a dot. No lengths, or only zeros, give a solid
    /// stroke. With more than 8 the draw is reported and skipped.
    #[must_use]
    pub fn dashes(self, lengths: &[f32]) -> Self {
        let dashes = std::array::from_fn(|index| lengths.get(index).copied().unwrap_or(0.0));
        Self { dashes, dash_count: lengths.len(), ..self }
    }

    /// Starts this far into the dash pattern. As `offset` grows, the dashes move towards the stroke's start.
    #[must_use]
    pub const fn dash_offset(self, offset: f32) -> Self {
        Self { dash_offset: offset, ..self }
    }

    /// Whether to join the last point of each contour to its first.
    #[must_use]
    pub const fn closed(self, is_closed: bool) -> Self {
        Self { is_closed, ..self }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Fault> {
        let lengths = || self.dashes.iter().take(self.dash_count).chain([&self.width]);
        if !(lengths().all(|it| it.is_finite()) && self.dash_offset.is_finite())
            || self.miter_limit.is_nan()
            || self.color.is_nan()
        {
            Err(Fault::NotFinite)
        } else if lengths().any(|length| *length < 0.0) {
            Err(Fault::Negative)
        } else if self.dash_count > MAX_DASHES {
            Err(Fault::TooComplex)
        } else {
            Ok(())
        }
    }

    /// The greatest length of a miter, in half widths.
    #[inline]
    pub(super) fn longest_miter(&self) -> f32 {
        if self.join == LineJoin::Miter { self.miter_limit } else { 1.0 }
    }

    /// How far from its centre line the stroke can draw.
    pub(crate) fn reach(&self) -> f32 {
        self.width * 0.5 * self.longest_miter().max(SQRT_2)
    }

    #[inline]
    pub(crate) fn is_dashed(&self) -> bool {
        self.dash_count > 0
    }

    /// The lengths of one period: dashes and gaps in turn, and as many of each.
    pub(super) fn pattern(&self) -> impl Iterator<Item = f64> + Clone {
        let count = self.dash_count;
        (0..count << (count % 2)).map(move |index| self.dashes[index % count].into())
    }

    /// Makes the stroke solid if its dashes repeat within `finest`, and returns the share that they cover.
    pub(crate) fn blur_dashes(&mut self, finest: f64) -> f32 {
        let period: f64 = self.pattern().sum();
        if period > finest {
            return 1.0;
        }
        let caps = if self.cap == LineCap::Butt { 0.0 } else { self.width.into() };
        let gaps: f64 = self.pattern().skip(1).step_by(2).map(|gap| (gap - caps).max(0.0)).sum();
        self.dash_count = 0;
        if gaps > 0.0 { (1.0 - gaps / period) as f32 } else { 1.0 }
    }
}
