//! What the player can choose, and what is kept from one run to the next.

use quadrille::Result;
use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

/// The steps of a volume.
pub const LOUDEST: u8 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Left,
    Right,
    Jump,
    Use,
}

/// As it is saved. With `default`, a later release can add a field.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Saved {
    volumes: Option<[u8; 2]>,
    bindings: String,
}

pub struct Settings {
    /// Of the music and of the effects.
    pub volumes: [u8; 2],
    pub actions: Actions<Action>,
}

impl Settings {
    pub fn new() -> Self {
        let bound = [
            (Action::Left, [Key::Left, Key::A], [Pad::LeftStickLeft, Pad::Left]),
            (Action::Right, [Key::Right, Key::D], [Pad::LeftStickRight, Pad::Right]),
            (Action::Jump, [Key::Space, Key::Up], [Pad::South, Pad::East]),
            (Action::Use, [Key::E, Key::Down], [Pad::West, Pad::North]),
        ];
        let actions = bound.into_iter().fold(Actions::new(), |all, (action, keys, pads)| {
            all.bind(action, keys[0])
                .bind(action, keys[1])
                .bind(action, pads[0])
                .bind(action, pads[1])
        });
        Self { volumes: [6, LOUDEST], actions }
    }

    pub fn read(&mut self, app: &App) -> Result<()> {
        let saved: Saved = app.saved("settings")?.unwrap_or_default();
        self.volumes = saved.volumes.unwrap_or(self.volumes).map(|it| it.min(LOUDEST));
        self.actions.read(&saved.bindings)
    }

    pub fn save(&self, app: &App) -> Result<()> {
        app.save(
            "settings",
            &Saved { volumes: Some(self.volumes), bindings: self.actions.to_string() },
        )
    }

    pub fn set_volumes(&self, app: &App) {
        for (bus, volume) in [Bus::MUSIC, Bus::EFFECTS].into_iter().zip(self.volumes) {
            app.set_bus_volume(bus, f32::from(volume) / f32::from(LOUDEST), 0.0);
        }
    }

    /// What to call the first control of `action`, on the keyboard or on a gamepad.
    pub fn label(&self, input: &Input, action: Action, of_gamepad: bool) -> String {
        let first = self.actions.controls(action).iter().find(|it| it.is_gamepad() == of_gamepad);
        first.map(|it| input.label(*it).to_uppercase()).unwrap_or_default()
    }
}
