//! Routes key and mouse input to the frame debugger.

use glam::Vec2;
use smallvec::SmallVec;

use super::{App, Button, Key};
use crate::batch::Batching;
use crate::inspect::{Action, Debugger, PanelControls};

/// The debugger's shortcuts. They are function keys, which few games use.
const KEYS: [(Key, Action); 4] = [
    (Key::F6, Action::Freeze),
    (Key::F7, Action::Tint),
    (Key::F8, Action::NextMode),
    (Key::F9, Action::NextTab),
];

/// The keys that step through a frozen frame. A frozen program reads no keys, so they cannot conflict.
const FROZEN_KEYS: [(Key, Action); 9] = [
    (Key::Up, Action::Step(-1)),
    (Key::Left, Action::Step(-1)),
    (Key::Down, Action::Step(1)),
    (Key::Right, Action::Step(1)),
    (Key::PageUp, Action::Step(-10)),
    (Key::PageDown, Action::Step(10)),
    (Key::Home, Action::Step(isize::MIN)),
    (Key::End, Action::Step(isize::MAX)),
    (Key::Enter, Action::NextFrame),
];

/// The seconds for which a key is held before it repeats, and from one repeat to the next.
const REPEAT_DELAY: f64 = 0.35;
const REPEAT_PERIOD: f64 = 0.05;

/// Hands the debugger the input that is meant for it, and hides that from the program.
pub(super) struct Bindings {
    toggle: Option<Key>,
    until_repeat: f64,
}

impl Bindings {
    pub fn new(toggle: Option<Key>) -> Self {
        Self { toggle, until_repeat: REPEAT_DELAY }
    }

    /// Handles the input of a frame of `size` logical pixels. True if a frozen program is to run one frame.
    pub fn apply(
        &mut self,
        debugger: &mut Debugger,
        app: &mut App,
        size: Vec2,
        elapsed: f64,
    ) -> bool {
        if self.toggle.is_some_and(|key| app.input.take(key)) {
            app.set_debugger(!app.debugger());
        }
        if !app.debugger() {
            debugger.resume();
            return false;
        }

        let input = &mut app.input;
        let mut actions = SmallVec::<[Action; 4]>::new();
        actions.extend(KEYS.iter().filter(|(key, _)| input.take(*key)).map(|bound| bound.1));
        self.until_repeat -= elapsed;
        for &(key, action) in FROZEN_KEYS.iter().filter(|_| debugger.is_frozen()) {
            if input.take(key) {
                self.until_repeat = REPEAT_DELAY;
                actions.push(action);
            } else if input.is_taken(key) && self.until_repeat <= 0.0 {
                self.until_repeat = REPEAT_PERIOD;
                actions.push(action);
            }
        }

        let (pointer, mut clicked, mut wheel) = (input.mouse(), false, 0.0);
        if debugger.covers(pointer, size, &app.stats) {
            [clicked, ..] = [Button::Left, Button::Right, Button::Middle].map(|b| input.take(b));
            (wheel, input.wheel_pixels) = (std::mem::take(&mut input.wheel).y, Vec2::ZERO);
        }
        let dragging = input.is_taken(Button::Left);
        let controls = PanelControls { actions: &actions, pointer, clicked, dragging, wheel };
        let reply = debugger.update(controls, size, &app.stats);
        if reply.next_mode {
            app.set_batching(match app.batching() {
                Batching::Merged => Batching::Adjacent,
                Batching::Adjacent => Batching::Off,
                Batching::Off => Batching::Merged,
            });
        }
        reply.next_frame
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests;
