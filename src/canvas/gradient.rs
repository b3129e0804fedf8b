//! Gradients: where their colours lie, and the form in which the shader reads them.

use glam::{Vec2, vec2};
use smallvec::SmallVec;

use crate::assets::{Image, Texture};
use crate::math::Color;
use crate::report::ProblemKind;
use crate::stream::{Corners, Meta};

/// Colours that change along a line or outward from a point, for a [`Paint`](crate::Paint).
///
/// Its points are in the coordinates of the draw. Before the first stop and after the last, the
/// colour stays as it is there. Colours are mixed premultiplied, so a fade to
/// [`Color::TRANSPARENT`] does not pass through grey.
///
/// A gradient of two colours allocates nothing. One of more holds a small texture: make it once,
/// and move it with [`along`](Self::along) or [`around`](Self::around). Clones share the texture.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas) {
/// let sky = Gradient::linear(Vec2::ZERO, vec2(0.0, 200.0), [Color::BLUE, Color::PINK]);
/// canvas.draw_rect(Rect::new(0.0, 0.0, 320.0, 200.0), &sky);
///
/// let stops = [(0.2, Color::WHITE), (0.3, Color::GOLD), (1.0, Color::TRANSPARENT)];
/// let sun = vec2(160.0, 120.0);
/// canvas.draw_circle(sun, 60.0, &Gradient::radial(sun, 60.0, stops));
/// # }
/// # let mut screen = Headless::new(Config::new().size(256, 256))?;
/// # screen.render(frame)?;
/// # assert!(screen.stats().problems.is_empty());
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gradient {
    pub(super) course: GradientAxis,
    pub(super) ramp: Result<Ramp, ProblemKind>,
}

/// A colour of a [`Gradient`]. It converts from `(offset, color)`, or from a [`Color`] alone.
///
/// Offsets run from 0 to 1, and are clamped to that range. As in CSS, stops with no offset are
/// spread evenly between their neighbours, an offset below an earlier one is raised to it, and two
/// stops at one offset make a sharp edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColorStop {
    offset: Option<f32>,
    color: Color,
}

impl From<Color> for ColorStop {
    fn from(color: Color) -> Self {
        Self { offset: None, color }
    }
}

impl From<(f32, Color)> for ColorStop {
    fn from((offset, color): (f32, Color)) -> Self {
        Self { offset: Some(offset), color }
    }
}

/// Where the offsets 0 and 1 lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GradientAxis {
    Linear { from: Vec2, to: Vec2 },
    Radial { center: Vec2, radius: f32 },
}

/// The stops, as `shaders/gradient.glsl` reads them.
#[derive(Clone, Debug)]
pub(super) enum Ramp {
    /// Two colours, which travel in the record, and their offsets.
    Pair([Color; 2], [f32; 2]),
    /// Two texels for each stop, row after row: its colour, then its offset in 24 bits. The shader
    /// searches it. A strip of ready-mixed colours would blur sharp edges and round twice.
    Table(Texture),
}

impl Gradient {
    /// A gradient with offset 0 at `from` and offset 1 at `to`. With no stops it is transparent.
    pub fn linear(from: Vec2, to: Vec2, stops: impl IntoIterator<Item: Into<ColorStop>>) -> Self {
        Self { course: GradientAxis::Linear { from, to }, ramp: Ramp::new(stops) }
    }

    /// A gradient with offset 0 at `center` and offset 1 on the circle of `radius` around it.
    pub fn radial(
        center: Vec2,
        radius: f32,
        stops: impl IntoIterator<Item: Into<ColorStop>>,
    ) -> Self {
        Self { course: GradientAxis::Radial { center, radius }, ramp: Ramp::new(stops) }
    }

    /// A linear gradient with this gradient's stops, from `from` to `to`. It allocates nothing.
    #[must_use]
    pub fn along(&self, from: Vec2, to: Vec2) -> Self {
        Self { course: GradientAxis::Linear { from, to }, ramp: self.ramp.clone() }
    }

    /// A radial gradient with this gradient's stops, around `center`. It allocates nothing.
    #[must_use]
    pub fn around(&self, center: Vec2, radius: f32) -> Self {
        Self { course: GradientAxis::Radial { center, radius }, ramp: self.ramp.clone() }
    }

    /// The stops, or why the gradient cannot be drawn.
    pub(super) fn checked(&self) -> Result<&Ramp, ProblemKind> {
        let (point, reach) = match self.course {
            GradientAxis::Linear { from, to } => (from, (to - from).length()),
            GradientAxis::Radial { center, radius } => (center, radius),
        };
        if !point.is_finite() || !reach.is_finite() {
            Err(ProblemKind::NotFinite)
        } else if reach < 0.0 {
            Err(ProblemKind::Negative)
        } else {
            self.ramp.as_ref().map_err(|problem| *problem)
        }
    }

    /// Where `point` lies in the gradient. It is affine in `point`, so it can be interpolated. The
    /// offset is its x if the gradient is linear, and its length if it is radial. A gradient of no
    /// length has its last colour everywhere.
    pub(super) fn locate(&self, point: Vec2) -> Vec2 {
        match self.course {
            GradientAxis::Linear { from, to } if from.distance_squared(to).is_normal() => {
                vec2((point - from).dot(to - from) / from.distance_squared(to), 0.0)
            }
            GradientAxis::Radial { center, radius } if radius.is_normal() => {
                (point - center) / radius
            }
            _ => vec2(2.0, 0.0),
        }
    }

    /// The texture that a record with this gradient must be drawn with.
    pub(super) fn table(&self) -> Option<&Texture> {
        match &self.ramp {
            Ok(Ramp::Table(table)) => Some(table),
            _ => None,
        }
    }

    /// Puts the stops in a wide record, which has these `corners` and this `last_color`.
    pub(super) fn apply(&self, corners: &mut Corners, last_color: &mut [u8; 4]) {
        corners.meta = corners.meta.with(Meta::GRADIENT).with_if(Meta::RADIAL, self.is_radial());
        if let Ok(Ramp::Pair(colors, offsets)) = self.ramp {
            let [first, second] = offsets.map(|offset| (offset * 32_768.0).round() as u16);
            corners.texture = [first, second, 0, 0];
            [corners.color, *last_color] = colors.map(Color::to_rgba8);
        } else if let Some(table) = self.table() {
            (corners.texture, corners.color) = (table.bounds(), [255; 4]);
            corners.meta = corners.meta.with(Meta::TABLE);
        }
    }

    pub(super) fn is_radial(&self) -> bool {
        matches!(self.course, GradientAxis::Radial { .. })
    }
}

impl PartialEq for Gradient {
    /// Gradients of more than two stops are equal only if they share them.
    fn eq(&self, other: &Self) -> bool {
        self.course == other.course
            && match (&self.ramp, &other.ramp) {
                (Ok(Ramp::Pair(a, at)), Ok(Ramp::Pair(b, bt))) => (a, at) == (b, bt),
                (Ok(Ramp::Table(a)), Ok(Ramp::Table(b))) => a.key() == b.key(),
                _ => false,
            }
    }
}

impl Ramp {
    /// The stops in a row of the table: as many as still fit the atlas of small textures.
    const STOPS_IN_A_ROW: usize = 128;
    const MAX_STOPS: usize = Self::STOPS_IN_A_ROW * Image::MAX_SIDE as usize;

    fn new(stops: impl IntoIterator<Item: Into<ColorStop>>) -> Result<Self, ProblemKind> {
        let stops: SmallVec<[ColorStop; 2]> =
            stops.into_iter().map(Into::into).take(Self::MAX_STOPS + 1).collect();
        if stops.iter().any(|stop| stop.color.is_nan() || stop.offset.is_some_and(f32::is_nan)) {
            return Err(ProblemKind::NotFinite);
        }
        let offsets = offsets(&stops);
        match stops[..] {
            [] => Ok(Self::Pair([Color::TRANSPARENT; 2], [0.0, 1.0])),
            [only] => Ok(Self::Pair([only.color; 2], [0.0, 1.0])),
            [a, b] => Ok(Self::Pair([a.color, b.color], [offsets[0], offsets[1]])),
            _ => Self::table(&stops, &offsets),
        }
    }

    fn table(stops: &[ColorStop], offsets: &[f32]) -> Result<Self, ProblemKind> {
        let columns = stops.len().min(Self::STOPS_IN_A_ROW);
        let rows = stops.len().div_ceil(columns);
        let texels = (0..columns * rows).flat_map(|index| {
            // The last stop fills the rest of its row.
            let index = index.min(stops.len() - 1);
            let steps = (f64::from(offsets[index]) * f64::from(0xff_ffff)).round() as u32;
            [stops[index].color.to_rgba8(), (steps << 8 | 0xff).to_be_bytes()]
        });
        let image = Image::from_rgba(columns as u32 * 2, rows as u32, texels.flatten().collect());
        let image = image.map_err(|_| ProblemKind::TextureTooLarge)?;
        Ok(Self::Table(Texture::new(image)))
    }
}

/// The offset of each stop, in order and from 0 to 1.
fn offsets(stops: &[ColorStop]) -> SmallVec<[f32; 2]> {
    let mut offsets = SmallVec::<[f32; 2]>::new();
    for (index, stop) in stops.iter().enumerate() {
        let at_an_end = (index == 0).then_some(0.0).or((index == stops.len() - 1).then_some(1.0));
        if let Some(offset) = stop.offset.or(at_an_end) {
            let low = offsets.last().copied().unwrap_or(0.0);
            let (high, steps) = (offset.clamp(low, 1.0), index + 1 - offsets.len());
            offsets.extend((1..steps).map(|step| low + (high - low) * step as f32 / steps as f32));
            offsets.push(high);
        }
    }
    offsets
}
