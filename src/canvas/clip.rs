//! The scopes that keep draws inside a rectangle.

use std::panic::Location;

use glam::{Vec2, Vec4Swizzles};
use smallvec::SmallVec;

use super::{Canvas, Scope};
use crate::math::{Alignment, PixelRect, Rect, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Clip, Slab, State};

/// A smaller radius, in device pixels, leaves a corner square.
const LEAST_RADIUS: f32 = 1.0 / 16.0;

/// # Clips
impl Canvas {
    /// Draws only inside `rect`, and inside the enclosing clips.
    ///
    /// `rect` is in the current coordinates. If it is upright on the screen, it snaps to device
    /// pixels; if it is rotated or skewed, its edges are anti-aliased.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn clip(&mut self, rect: Rect) -> &mut Canvas {
        self.clip_from(rect, 0.0, Location::caller())
    }

    /// Clips draws to `rect` with anti-aliased corners of this `radius`, otherwise as [`clip`](Self::clip).
    /// Unlike a [`mask`](Self::mask) it needs no surface, and upright clips of one radius share a batch.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas, photo: &Texture) {
    /// let card = Rect::new(8.0, 8.0, 120.0, 80.0);
    /// canvas.clip_rounded(card, 12.0).draw_sprite(photo, Sprite::in_rect(card));
    /// # }
    /// ```
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn clip_rounded(&mut self, rect: Rect, radius: f32) -> &mut Canvas {
        self.clip_from(rect, radius, Location::caller())
    }

    #[inline]
    fn clip_from(&mut self, rect: Rect, radius: f32, site: CallSite) -> &mut Canvas {
        let Scope { transform, state: State { clip: outer, .. }, .. } = &self.scope;
        let bounds = transform.zoomed(rect.edges());
        // A fast path: most clips are upright with square corners, and there can be one for each draw.
        if radius == 0.0 && outer.slabs.count == 0 && bounds.is_finite() && !self.is_recording() {
            return self.enter_clip(outer.rect.intersect(PixelRect::snap(bounds)), site);
        }
        let narrow = |canvas: &mut Canvas, &(rect, radius, _): &_| {
            Ok(State { clip: canvas.narrowed(rect, radius)?, ..canvas.scope.state })
        };
        self.set(&(rect, radius, self.scope.transform.affine), site, narrow)
    }

    /// The current clip, cut down to `rect`.
    fn narrowed(&mut self, rect: Rect, radius: f32) -> Result<Clip, ProblemKind> {
        let Scope { transform, state: State { clip: outer, .. }, .. } = self.scope;
        let corners = transform.corners(rect.edges());
        if !corners.iter().all(|corner| corner.is_finite()) || radius.is_nan() {
            return Err(ProblemKind::NotFinite);
        } else if radius < 0.0 {
            return Err(ProblemKind::Negative);
        } else if rect.w <= 0.0 || rect.h <= 0.0 {
            return Ok(Clip::default());
        }
        let (bounds, is_upright) =
            (edges::around(corners), transform.alignment != Alignment::Oblique);
        let own = if is_upright { PixelRect::snap(bounds) } else { PixelRect::around(bounds) };
        let narrowed = outer.rect.intersect(own);
        if is_upright && radius == 0.0 && outer.slabs.count == 0 || narrowed.is_empty() {
            return Ok(Clip { rect: narrowed, ..outer });
        }

        let stream = self.stream();
        let mut slabs =
            SmallVec::<[Slab; Slab::MAX_NESTED]>::from(stream.states.slabs(outer.slabs));
        drop_distant_corners(&mut slabs, narrowed);
        let axes = [transform.affine.matrix2.x_axis, transform.affine.matrix2.y_axis];
        let sides = match is_upright {
            true => [0, 1].map(|axis| Slab {
                normal: Vec2::AXES[axis],
                low: own.edges()[axis],
                high: own.edges()[axis + 2],
            }),
            false => axes.map(|along| {
                let normal = along.perp().normalize_or_zero();
                let (a, b) = (normal.dot(corners[0]), normal.dot(corners[2]));
                Slab { normal, low: a.min(b), high: a.max(b) }
            }),
        };
        let radius = radius.min(rect.size().min_element() * 0.5);
        let radii = Vec2::from(sides.map(|Slab { normal, low, high }| {
            let scale = normal.dot(axes[0]).abs() + normal.dot(axes[1]).abs();
            (radius * scale).min((high - low) * 0.5)
        }));
        if sides.iter().any(Slab::is_corners) {
            return Ok(Clip::default());
        } else if radii.min_element() >= LEAST_RADIUS {
            slabs.extend(sides.into_iter().chain([Slab::corners(radii)]));
            drop_distant_corners(&mut slabs, narrowed);
        } else if !is_upright {
            sides.into_iter().for_each(|side| add_side(&mut slabs, side));
        }
        if slabs.len() > Slab::MAX_NESTED {
            return Err(ProblemKind::TooDeep);
        }
        Ok(Clip { rect: narrowed, slabs: stream.intern_slabs(&slabs) })
    }
}

/// Narrows a slab that runs the same way as `side`, unless that has corners which must keep their place.
fn add_side(slabs: &mut SmallVec<[Slab; Slab::MAX_NESTED]>, side: Slab) {
    let mut free = slabs.iter_mut().rev().take_while(|slab| !slab.is_corners());
    match free.find(|slab| slab.normal == side.normal) {
        Some(slab) => (slab.low, slab.high) = (slab.low.max(side.low), slab.high.min(side.high)),
        None => slabs.push(side),
    }
}

/// Takes off the last clip if it is upright and `rect`, which lies in it, keeps clear of its round corners.
fn drop_distant_corners(slabs: &mut SmallVec<[Slab; Slab::MAX_NESTED]>, rect: PixelRect) {
    let first = slabs.len().saturating_sub(3);
    if let Some((bounds, radii)) = Slab::upright_round(&slabs[first..]) {
        let (rect, inner) = (rect.edges(), bounds + edges::between(radii, -radii));
        if (rect.xy().cmpge(inner.xy()) & rect.zw().cmple(inner.zw())).any() {
            slabs.truncate(first);
        }
    }
}
