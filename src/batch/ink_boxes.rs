//! Keeps draws that overlap out of a batch that is drawn twice.
//!
//! LCD text is drawn to darken and then to lighten; `Multiply` to multiply and then to fill what is
//! transparent. So the order of the instances is lost, which shows only where they overlap.

use glam::{Vec4, Vec4Swizzles};

use crate::math::edges;

/// Bounds the search: with more boxes than this, any draw inside their union counts as overlapping.
const MOST_COMPARED: usize = 256;

/// The bounding boxes of the draws in the current batch.
#[derive(Debug, Default)]
pub(super) struct InkBoxes {
    boxes: Vec<Vec4>,
    all: Vec4,
}

impl InkBoxes {
    pub fn clear(&mut self) {
        self.boxes.clear();
    }

    pub fn overlaps(&self, bounds: Vec4) -> bool {
        let meets = |other: &Vec4| {
            bounds.xy().cmplt(other.zw()).all() && other.xy().cmplt(bounds.zw()).all()
        };
        meets(&self.all) && (self.boxes.len() > MOST_COMPARED || self.boxes.iter().any(meets))
    }

    pub fn add(&mut self, bounds: Vec4) {
        self.all = if self.boxes.is_empty() { bounds } else { edges::union(self.all, bounds) };
        self.boxes.push(bounds);
    }
}
