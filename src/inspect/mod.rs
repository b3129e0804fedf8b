//! The frame debugger's overlay: what it shows, and how it answers the keys and the mouse.

mod batches;
mod controls;
mod figures;
mod graph;
mod layout;
mod pages;
mod panel;
mod pen;

use std::time::Duration;

use glam::Vec2;

pub(crate) use controls::{Action, PanelControls};
use graph::History;
use layout::{PanelLayout, Tab};

use crate::batch::{Batching, Inspection, TextureAtlas};
use crate::canvas::Canvas;
use crate::report::Stats;

/// The frame that the overlay describes.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub stats: &'a Stats,
    pub batching: Batching,
    pub fps: f32,
    pub atlas: &'a TextureAtlas,
    /// The canvas that the frame was recorded on, which owns the glyph atlas.
    pub canvas: &'a Canvas,
}

/// The state of the overlay.
#[derive(Default)]
pub(crate) struct Debugger {
    is_frozen: bool,
    is_tinted: bool,
    is_on_left: bool,
    tab: Tab,
    /// The last batch to draw, if not the frame's last. It may lie past the end of a new frame.
    selected: Option<usize>,
    /// The first row that the list shows.
    scroll: usize,
    /// The part of a row that the wheel has turned but the list has not yet moved.
    wheel: f32,
    page: usize,
    drag: Option<controls::Drag>,
    /// The pointer's position, in the units of the panel's layout.
    pointer: Vec2,
    history: History,
    /// A reused buffer for formatting labels.
    text: String,
}

impl Debugger {
    /// Whether the program is stopped, so that one frame can be stepped through.
    pub fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    /// Lets the program go on.
    pub fn resume(&mut self) {
        (self.is_frozen, self.selected) = (false, None);
    }

    /// How to draw the scene.
    pub fn inspection(&self) -> Inspection {
        Inspection { tinted: self.is_tinted, last_batch: self.selected }
    }

    /// Adds a new frame to the graph, with the latest time that the GPU has reported.
    pub fn note(&mut self, stats: &Stats, gpu_time: Option<Duration>) {
        self.history.push(stats, gpu_time);
    }

    /// Whether the panel covers `point` in a view of `size`, both in logical pixels.
    pub fn covers(&self, point: Vec2, size: Vec2, stats: &Stats) -> bool {
        let layout = self.layout(size, stats);
        layout.panel.contains(point / layout.zoom)
    }

    /// The batch whose state is shown.
    fn current(&self, stats: &Stats) -> Option<usize> {
        let last = stats.report.batches().len().checked_sub(1)?;
        Some(self.selected.unwrap_or(last).min(last))
    }

    fn layout(&self, size: Vec2, stats: &Stats) -> PanelLayout {
        let batch = self.current(stats).map(|index| &stats.report.batches()[index]);
        let textures = batch.map_or(0, |batch| batch.textures().len());
        PanelLayout::new(size, self.is_on_left, stats.breaks.iter().count(), textures)
    }
}

#[cfg(test)]
impl Debugger {
    /// The middle of a row of the list, in logical pixels.
    pub fn row_center(&self, row: usize, size: Vec2, stats: &Stats) -> Vec2 {
        let layout = self.layout(size, stats);
        layout.row(row).center() * layout.zoom
    }
}
