use std::f64::consts::SQRT_2;
use std::hash::{Hash, Hasher};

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
    pub(super) color: Color,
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
    /// A solid, open stroke with butt caps and miter joins. One thinner than a device pixel fades.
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

    /// Draws and leaves out these lengths in turn, over and over along each contour. Caps add to
    /// each dash, so a length of zero with round caps is a dot. No lengths, or only zeros, give a
    /// solid stroke. With more than 8 the draw is reported and skipped.
    #[must_use]
    pub fn dashes(self, lengths: &[f32]) -> Self {
        let dashes = std::array::from_fn(|index| lengths.get(index).copied().unwrap_or(0.0));
        Self { dashes, dash_count: lengths.len(), ..self }
    }

    /// Starts this far into the pattern of dashes. As it grows, they march towards the start.
    #[must_use]
    pub const fn dash_offset(self, offset: f32) -> Self {
        Self { dash_offset: offset, ..self }
    }

    /// Whether to join the last point of each contour to its first.
    #[must_use]
    pub const fn closed(self, is_closed: bool) -> Self {
        Self { is_closed, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        let lengths = || self.dashes.iter().chain([&self.width]);
        let is_finite =
            lengths().chain([&self.miter_limit, &self.dash_offset]).all(|x| x.is_finite());
        if !is_finite || self.color.is_nan() {
            Err(Fault::NotFinite)
        } else if lengths().any(|length| *length < 0.0) {
            Err(Fault::Negative)
        } else if self.dash_count > MAX_DASHES {
            Err(Fault::TooComplex)
        } else {
            Ok(())
        }
    }

    pub(super) fn half_width(&self) -> f64 {
        f64::from(self.width) * 0.5
    }

    /// How far from the line its ink can lie.
    pub(crate) fn reach(&self) -> f64 {
        let miter = if self.join == LineJoin::Miter { self.miter_limit.into() } else { 1.0 };
        self.half_width() * SQRT_2.max(miter)
    }

    /// The join to draw at a corner whose `flatness` is the square of the cosine of half its turn.
    /// Any that is within `tolerance` half widths of a miter is one.
    #[inline]
    pub(super) fn join_at(&self, flatness: f64, is_smooth: bool, tolerance: f64) -> LineJoin {
        match flatness * self.longest_miter(is_smooth, tolerance).powi(2) >= 1.0 {
            true => LineJoin::Miter,
            false => self.blunt_join(is_smooth),
        }
    }

    /// In half widths.
    #[inline]
    pub(super) fn longest_miter(&self, is_smooth: bool, tolerance: f64) -> f64 {
        match self.join {
            LineJoin::Miter if !is_smooth => f64::from(self.miter_limit),
            _ => 1.0 + tolerance.min(0.25),
        }
    }

    /// The join where a miter would be too long.
    #[inline]
    pub(super) fn blunt_join(&self, is_smooth: bool) -> LineJoin {
        if is_smooth || self.join == LineJoin::Round { LineJoin::Round } else { LineJoin::Bevel }
    }

    /// Hashes all that decides where its ink lies.
    pub(super) fn hash_shape(&self, hasher: &mut impl Hasher) {
        let lengths = [self.width, self.miter_limit, self.dash_offset].map(f32::to_bits);
        let dashes = (self.dashes.map(f32::to_bits), self.dash_count);
        (lengths, dashes, self.cap, self.join, self.is_closed).hash(hasher);
    }

    /// Each dash of one period, with the gap after it.
    pub(super) fn pattern(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        let count = self.dash_count;
        let pairs = if count.is_multiple_of(2) { count / 2 } else { count };
        (0..pairs).map(move |pair| [0, 1].map(|i| self.dashes[(pair * 2 + i) % count].into()))
    }

    /// The length after which the dashes repeat; zero if the stroke is solid.
    pub(super) fn period(&self) -> f64 {
        if self.dash_count == 0 { 0.0 } else { self.pattern().flatten().sum() }
    }

    /// The share of the band that dashes much shorter than a pixel cover.
    pub(super) fn duty(&self) -> f64 {
        let caps = if self.cap == LineCap::Butt { 0.0 } else { self.width.into() };
        1.0 - self.pattern().map(|[_, gap]| (gap - caps).max(0.0)).sum::<f64>() / self.period()
    }
}
