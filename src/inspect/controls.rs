//! What the keys and the mouse do.

use glam::Vec2;

use super::Debugger;
use super::layout::{PanelLayout, Tab, column};
use crate::math::Rect;
use crate::report::Stats;

/// Something that a key or a button of the panel asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Freeze,
    Tint,
    NextMode,
    NextTab,
    NextFrame,
    /// Moves the selection by so many batches, or turns so many atlas pages.
    Step(isize),
}

/// The panel's buttons, from the left.
pub(super) const BUTTONS: [Action; 3] = [Action::Freeze, Action::Tint, Action::NextMode];

/// The input of one frame that is meant for the panel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PanelControls<'a> {
    pub actions: &'a [Action],
    /// In logical pixels.
    pub pointer: Vec2,
    /// The main button went down on the panel.
    pub clicked: bool,
    /// The main button is still down after a press on the panel.
    pub dragging: bool,
    /// The wheel's movement in notches, positive upwards.
    pub wheel: f32,
}

/// What the overlay asks of the frame loop.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reply {
    pub next_mode: bool,
    /// Run one frame of the frozen program.
    pub next_frame: bool,
}

/// The part of the panel that is being dragged.
#[derive(Clone, Copy, Debug)]
pub(super) enum Drag {
    Slider,
    Scrollbar,
}

impl Debugger {
    /// Handles one frame's `controls`. The view's `size` and `stats` are those of the frame on the screen.
    pub fn update(&mut self, controls: PanelControls, size: Vec2, stats: &Stats) -> Reply {
        let layout = self.layout(size, stats);
        let (count, selected) = (stats.report.batches().len(), self.selected);
        self.pointer = controls.pointer / layout.zoom;
        self.scroll = self.scroll.min(count.saturating_sub(layout.rows()));
        let clicked = controls.clicked.then(|| self.click(&layout, count)).flatten();
        self.follow_drag(&layout, count);
        self.drag = self.drag.filter(|_| controls.dragging);
        self.turn_wheel(controls.wheel);

        let mut reply = Reply::default();
        for action in controls.actions.iter().copied().chain(clicked) {
            match action {
                Action::Freeze if self.is_frozen => self.resume(),
                Action::Freeze => self.is_frozen = true,
                Action::Tint => self.is_tinted ^= true,
                Action::NextMode => (reply.next_mode, self.selected) = (true, None),
                Action::NextTab => self.show(Tab::ALL[(self.tab as usize + 1) % Tab::ALL.len()]),
                Action::NextFrame => reply.next_frame = true,
                Action::Step(by) if self.tab == Tab::Batches => {
                    if let Some(current) = self.current(stats) {
                        self.select(current.saturating_add_signed(by), count);
                    }
                }
                Action::Step(by) => self.page = self.page.saturating_add_signed(by),
            }
        }
        if let Some(batch) = self.selected.filter(|_| self.selected != selected) {
            let rows = self.layout(size, stats).rows();
            self.scroll = self.scroll.clamp((batch + 1).saturating_sub(rows), batch);
        }
        reply
    }

    fn click(&mut self, layout: &PanelLayout, count: usize) -> Option<Action> {
        let pointer = self.pointer;
        let hit =
            |area: Rect, parts| (0..parts).find(|&i| column(area, i, parts).contains(pointer));
        if layout.title.contains(pointer) {
            self.is_on_left ^= true;
        } else if let Some(tab) = hit(layout.tabs, Tab::ALL.len()) {
            self.show(Tab::ALL[tab]);
        } else if self.tab == Tab::Batches {
            let row = (0..layout.rows()).find(|&row| layout.row(row).contains(pointer));
            if let Some(batch) = row.map(|row| self.scroll + row).filter(|&batch| batch < count) {
                self.select(batch, count);
            }
            let handles = [(layout.slider, Drag::Slider), (layout.scrollbar, Drag::Scrollbar)];
            self.drag = handles.iter().find(|(area, _)| area.contains(pointer)).map(|hit| hit.1);
        }
        hit(layout.buttons, BUTTONS.len()).map(|button| BUTTONS[button])
    }

    fn follow_drag(&mut self, layout: &PanelLayout, count: usize) {
        let batch_at = |area: Rect| (self.pointer - area.top_left()) / area.size() * count as f32;
        match self.drag {
            Some(Drag::Slider) => self.select(batch_at(layout.slider).x as usize, count),
            Some(Drag::Scrollbar) => {
                let middle = batch_at(layout.scrollbar).y as usize;
                self.scroll = middle.saturating_sub(layout.rows() / 2);
            }
            None => {}
        }
    }

    fn turn_wheel(&mut self, notches: f32) {
        let (position, speed) = match self.tab {
            Tab::Batches => (&mut self.scroll, 3.0),
            Tab::Textures | Tab::Glyphs => (&mut self.page, 1.0),
        };
        self.wheel -= notches * speed;
        *position = position.saturating_add_signed(self.wheel as isize);
        self.wheel = self.wheel.fract();
    }

    fn select(&mut self, batch: usize, count: usize) {
        self.selected = count.checked_sub(1).map(|last| batch.min(last));
        self.is_frozen = true;
    }

    fn show(&mut self, tab: Tab) {
        (self.tab, self.page) = (tab, 0);
    }
}
