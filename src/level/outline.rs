//! Colliding with an object.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{LevelObject, ObjectShape};
use crate::math::Rect;

/// How many points approximate an ellipse or a capsule. The error is within 0.5% of the radius.
const CORNERS: u32 = 32;

impl LevelObject {
    /// The object's rotated outline in the level. A curve has 32 points; a tile or a text has its corners.
    pub fn outline(&self) -> Vec<Vec2> {
        let (rect, turn) = (self.moved_rect(), self.turn());
        let rounded = |radii: Vec2| {
            let corner = |at: u32| {
                let way = Vec2::from_angle((at as f32 + 0.5) * TAU / CORNERS as f32);
                rect.center() + way.signum() * (rect.size() / 2.0 - radii) + way * radii
            };
            (0..CORNERS).map(corner).collect()
        };
        let mut points = match &self.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => points.clone(),
            ObjectShape::Point => vec![self.position],
            ObjectShape::Ellipse => rounded(rect.size() / 2.0),
            ObjectShape::Capsule => rounded(Vec2::splat(rect.size().min_element() / 2.0)),
            _ => crate::math::edges::corners(rect.edges()).into(),
        };
        points.iter_mut().for_each(|it| *it = turn.transform_point2(*it));
        points
    }

    /// Whether any part of the object lies within `area`, which may be a point. Touching does not count.
    pub fn overlaps(&self, area: Rect) -> bool {
        let (points, is_open) = (self.outline(), matches!(self.shape, ObjectShape::Polyline(_)));
        let (center, half) = (area.center(), area.size() / 2.0);
        let ends = points.iter().zip(points.iter().cycle().skip(1));
        let edges = ends
            .take(points.len().saturating_sub(is_open.into()))
            .map(|(a, b)| (*a - center, *b - center));
        let crosses = |(a, b): (Vec2, Vec2)| {
            let normal = (b - a).perp();
            (a.min(b).cmplt(half) & a.max(b).cmpgt(-half)).all()
                && normal.dot(a).abs() <= normal.abs().dot(half)
        };
        // The edges that a ray to the right of the centre meets.
        let is_met = |(a, b): &(Vec2, Vec2)| {
            (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(*b) > 0.0) == (b.y > 0.0)
        };
        edges.clone().any(crosses) || !is_open && edges.filter(is_met).count() % 2 == 1
    }
}
