//! Cuts a hollow shape into pieces along its rim, so that its hole is not shaded.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use glam::Vec2;

use super::Canvas;
use crate::math::edges;
use crate::report::CallSite;
use crate::stream::{Command, Kind, Narrow, Piece, RecordFeatures, Rim, Shape, State};

/// An instance costs about as much as shading this many pixels, on a GPU and on llvmpipe alike.
const INSTANCE_PIXELS: f32 = 200.0;
/// Bounds the pieces of a shape that is far larger than any view.
const MOST_PER_CORNER: f32 = 64.0;

/// A stroked shape. Lengths are device pixels.
pub(super) struct Hollow {
    pub size: Vec2,
    /// The largest corner radius.
    pub radius: f32,
    /// The width of the stroke, or 0 for a fill.
    pub stroke: f32,
    /// The middle and the half sweep of an arc.
    pub sweep: Option<[f32; 2]>,
    /// How many pixels the shape shades if it is drawn in one piece.
    pub whole: f32,
}

impl Hollow {
    /// The pieces that cover the shape, if they cost less than the whole. A `vertex` function in the
    /// `state` moves the corners of the whole, so then there are none.
    #[inline]
    pub fn pieces(&self, state: &State) -> Option<impl ExactSizeIterator<Item = Piece> + use<>> {
        let Self { size, radius, stroke, sweep, whole } = *self;
        // The ends of an arc, round or not, reach past its angles by less than this.
        let (past, hole) = (0.5 * stroke + 1.0, 0.5 * size.min_element() - stroke - 1.0);
        if whole < 4.0 * INSTANCE_PIXELS || stroke == 0.0 || hole <= 0.0 || state.is_displaced() {
            return None;
        }
        let per_corner = (FRAC_PI_4 * (radius / (2.0 * Piece::SLACK)).sqrt()).min(MOST_PER_CORNER);
        let piece = Piece { index: 0, per_corner: per_corner as u16 + 1 };
        let (all, step) =
            (4 * i32::from(piece.per_corner), FRAC_PI_2 / f32::from(piece.per_corner));
        let [first, count] =
            sweep.filter(|_| hole > 2.0 * past).map_or([0, all], |[middle, half]| {
                let (middle, half) =
                    (middle.rem_euclid(TAU) + 2.0 * TAU, half + past / (hole - past));
                let [first, last] =
                    [middle - half, middle + half].map(|it| (it / step - 0.5) as i32);
                [first, (last + 1 - first).min(all)]
            });
        let cost = count as f32 * (INSTANCE_PIXELS + piece.shaded_pixels(size, stroke));
        (cost < whole + INSTANCE_PIXELS).then(|| {
            (first..first + count).map(move |at| Piece { index: (at % all) as u16, ..piece })
        })
    }
}

impl Canvas {
    /// Records a stroked `shape` in pieces. False if it is cheaper whole.
    #[inline]
    pub(super) fn push_rim(
        &mut self,
        features: RecordFeatures,
        shape: Shape,
        site: CallSite,
    ) -> bool {
        let size = edges::size(shape.rect.into());
        let is_oval = shape.meta.is(Kind::Oval);
        let radius = if is_oval { 0.5 * size.max_element() } else { shape.radius.get() };
        let hollow = Hollow {
            size,
            radius,
            stroke: shape.stroke.get(),
            sweep: None,
            whole: size.x * size.y,
        };
        let Some(pieces) = hollow.pieces(&self.scope.state) else { return false };
        let rim = Rim::of(shape);
        self.push_pieces(features, pieces.map(|piece| rim.with_piece(piece)), site);
        true
    }

    #[inline(never)]
    pub(super) fn push_pieces(
        &mut self,
        features: RecordFeatures,
        pieces: impl ExactSizeIterator<Item: Into<Narrow>>,
        site: CallSite,
    ) {
        self.push_many(Command::Rect, features, None, pieces.len(), site, |arenas| {
            arenas.narrows.extend(pieces.map(Into::into))
        });
    }
}
