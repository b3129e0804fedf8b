//! An area in device pixels, as polygons that do not cross.

use std::ops::Range;

use glam::Vec2;

/// Which depths below a shape's edge a paint covers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bands {
    /// How deep it goes; none for a fill.
    pub stroke: Option<f32>,
    /// How much of that, on each side, has the border's colour.
    pub border: f32,
}

impl Bands {
    /// The depths from which and to which each layer reaches, if it holds anything.
    pub(super) fn depths(self, layer: AreaLayer) -> Option<(f32, Option<f32>)> {
        let inset = if layer == AreaLayer::Body { self.border } else { 0.0 };
        let to = self.stroke.map(|width| width - inset);
        ((layer == AreaLayer::Whole || inset > 0.0) && to.is_none_or(|to| to > inset))
            .then_some((inset, to))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AreaLayer {
    /// All that is painted.
    Whole,
    /// What of that lies within the border. There is none without a border.
    Body,
}

impl AreaLayer {
    pub const BOTH: [Self; 2] = [Self::Whole, Self::Body];
}

/// One polygon. Within a layer, a hole runs against the ring around it.
#[derive(Clone)]
pub(super) struct Ring {
    pub points: Range<usize>,
    pub layer: AreaLayer,
}

/// The rings of the whole come before those of the body.
#[derive(Default)]
pub(super) struct Area {
    pub points: Vec<Vec2>,
    pub rings: Vec<Ring>,
}

impl Area {
    pub fn clear(&mut self) {
        self.points.clear();
        self.rings.clear();
    }

    /// Makes a ring of the points from `start` on, or drops them if they enclose nothing.
    #[inline]
    pub fn finish(&mut self, start: usize, layer: AreaLayer) {
        match self.points.len() - start > 2 {
            true => self.rings.push(Ring { points: start..self.points.len(), layer }),
            false => self.points.truncate(start),
        }
    }

    #[inline]
    pub fn add(&mut self, points: impl IntoIterator<Item = Vec2>, layer: AreaLayer) {
        let start = self.points.len();
        self.points.extend(points);
        self.finish(start, layer);
    }
}
