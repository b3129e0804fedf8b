//! The title's menu and the options.

use quadrille::prelude::*;

use super::settings::{Action, LOUDEST, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Play,
    Options,
    /// One of [`Settings::volumes`].
    Volume(usize),
    Binding(Action),
    Reset,
    Back,
}

const TITLE: [Line; 2] = [Line::Play, Line::Options];
const OPTIONS: [Line; 8] = [
    Line::Volume(0),
    Line::Volume(1),
    Line::Binding(Action::Left),
    Line::Binding(Action::Right),
    Line::Binding(Action::Jump),
    Line::Binding(Action::Use),
    Line::Reset,
    Line::Back,
];

/// What the player did in a menu.
pub enum Outcome {
    Moved,
    Changed,
    Reset,
    Play,
}

pub struct Menu {
    pub lines: &'static [Line],
    pub chosen: usize,
    /// The next control that is pressed is bound to this.
    pub listens_for: Option<Action>,
    /// They cannot be rebound, so the player can always get back.
    pub keys: Actions,
}

impl Menu {
    pub fn new() -> Self {
        let bound = [
            ("up", Key::Up, [Pad::Up, Pad::LeftStickUp]),
            ("down", Key::Down, [Pad::Down, Pad::LeftStickDown]),
            ("less", Key::Left, [Pad::Left, Pad::LeftStickLeft]),
            ("more", Key::Right, [Pad::Right, Pad::LeftStickRight]),
            ("accept", Key::Enter, [Pad::South, Pad::Start]),
        ];
        let keys = Actions::new()
            .bind("accept", Key::Space)
            .bind("back", Key::Escape)
            .bind("back", Pad::Select);
        let keys = bound.into_iter().fold(keys, |all, (action, key, pads)| {
            all.bind(action, key).bind(action, pads[0]).bind(action, pads[1])
        });
        Self { lines: &TITLE, chosen: 0, listens_for: None, keys }
    }

    pub fn shows_options(&self) -> bool {
        self.lines == OPTIONS
    }

    pub fn step(&mut self, input: &Input, settings: &mut Settings) -> Option<Outcome> {
        let [goes_back, accepts] = ["back", "accept"].map(|it| self.keys.pressed(input, it));
        if let Some(action) = self.listens_for {
            let control = input.pressed_control()?;
            self.listens_for = None;
            if !goes_back {
                settings.actions.rebind(action, control);
            }
            return Some(Outcome::Changed);
        }
        let [up, down, less, more] =
            ["up", "down", "less", "more"].map(|it| self.keys.repeated(input, it));
        let count = self.lines.len();
        match self.lines[self.chosen] {
            _ if up || down => self.chosen = (self.chosen + if up { count - 1 } else { 1 }) % count,
            _ if goes_back => (self.lines, self.chosen) = (&TITLE, 0),
            Line::Volume(bus) if less || more => {
                let volume = &mut settings.volumes[bus];
                *volume = volume.saturating_add_signed(if less { -1 } else { 1 }).min(LOUDEST);
                return Some(Outcome::Changed);
            }
            Line::Play if accepts => return Some(Outcome::Play),
            Line::Reset if accepts => return Some(Outcome::Reset),
            Line::Options if accepts => (self.lines, self.chosen) = (&OPTIONS, 0),
            Line::Binding(action) if accepts => self.listens_for = Some(action),
            Line::Back if accepts => (self.lines, self.chosen) = (&TITLE, 0),
            _ => return None,
        }
        Some(Outcome::Moved)
    }
}
