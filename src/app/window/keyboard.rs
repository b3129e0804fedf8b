//! Turns winit's key events into physical keys, logical keys, labels and text.

use winit::event::KeyEvent;
use winit::keyboard::{Key as Meaning, KeyLocation, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::platform::scancode::PhysicalKeyExtScancode;

use super::system::System;
use crate::app::{Input, Key, Modifiers, Preedit};

#[derive(Default)]
pub struct Keyboard {
    held: Modifiers,
    /// The `Key` that each held key was pressed as, since the layout may change before its release.
    down: Vec<(PhysicalKey, Key)>,
    /// A dead key or Compose has begun a sequence. Its keys so far are the pre-edit text.
    is_composing: bool,
}

impl Keyboard {
    pub fn set_modifiers(&mut self, state: ModifiersState) {
        let bits = [state.shift_key(), state.control_key(), state.alt_key(), state.super_key()];
        self.held = Modifiers(bits.into_iter().rev().fold(0, |all, bit| all << 1 | u8::from(bit)));
    }

    /// Forgets the held keys only on losing the focus, as they may be reported just before it is gained.
    pub fn set_focus(&mut self, has_focus: bool) {
        self.down.retain(|_| has_focus);
        self.end_sequence();
    }

    pub fn release_all(&mut self, input: &mut Input) {
        self.down.drain(..).for_each(|(_, key)| input.release(key));
    }

    /// Handles a key event. A press that `is_synthetic` is of a key held before the window got the focus.
    pub(super) fn on_key(
        &mut self,
        event: &KeyEvent,
        is_synthetic: bool,
        input: &mut Input,
        system: &dyn System,
    ) {
        if !event.repeat {
            relabel(input, system);
        }
        if !event.state.is_pressed() {
            let known = self.down.extract_if(.., |it| it.0 == event.physical_key).next();
            let key = known.map(|it| it.1).or(physical_key(event.physical_key));
            return key.into_iter().for_each(|key| input.release(key));
        }
        let key = self.note_down(event, input);
        if is_synthetic {
            // X11 lists the key even if its real press is still to come, so it is held only in `begin_frame`.
        } else if self.compose(event, input, system) {
            key.into_iter().for_each(|key| input.press(key));
        } else {
            let name = named(&event.logical_key, KeyLocation::Standard);
            key.into_iter().for_each(|key| input.key_down(key, name, self.held));
            input.type_text(event.text.as_deref().unwrap_or_default(), self.held);
        }
    }

    /// Records a held key. Keys that type nothing go by their keysym, so a remapped Caps Lock is Control.
    fn note_down(&mut self, event: &KeyEvent, input: &mut Input) -> Option<Key> {
        if let Some((_, key)) = self.down.iter().find(|it| it.0 == event.physical_key) {
            return Some(*key);
        }
        let (plain, place) = (event.key_without_modifiers(), physical_key(event.physical_key));
        let key = match plain {
            _ if event.location == KeyLocation::Numpad => place,
            Meaning::Named(_) => named(&plain, event.location).or(place),
            _ => {
                let label = plain.to_text().and_then(|it| it.chars().next());
                place.zip(label).inspect(|(place, label)| _ = input.layout.set(*place, *label));
                place.filter(|it| it.us_character().is_some()).or(label.and_then(Key::of_character))
            }
        }
        .filter(|it| *it != Key::Plus)?;
        self.down.push((event.physical_key, key));
        Some(key)
    }

    /// Whether the key is part of a compose sequence, and so no keystroke. winit reports only how one ends.
    fn compose(&mut self, event: &KeyEvent, input: &mut Input, system: &dyn System) -> bool {
        use NamedKey::*;
        let so_far = input.preedit.as_ref().map_or("", |it| &it.text).to_owned();
        let shown = || {
            let is_shifted = self.held.contains(Modifiers::SHIFT);
            String::from_iter(
                event.physical_key.to_scancode().and_then(|it| system.characters()(it, is_shifted)),
            )
        };
        let text = event.text.as_deref().filter(|it| !it.contains(char::is_control));
        let (pending, typed) = match (&event.logical_key, text) {
            (Meaning::Dead(accent), _) if !self.is_composing => {
                (Some(String::from_iter(*accent)), String::new())
            }
            // On Windows, an input method has consumed the key.
            (Meaning::Named(Process), _) => return true,
            (Meaning::Named(Compose), _) => (Some(so_far), String::new()),
            (Meaning::Named(Shift | Control | Alt | AltGraph | Super | CapsLock), _) => {
                return false;
            }
            _ if !self.is_composing => return false,
            (_, Some(text)) => (None, text.to_owned()),
            (Meaning::Dead(_), _) => (Some(so_far + &shown()), String::new()),
            // A named key such as Backspace only cancels. Keys that do not combine are typed as they are.
            (Meaning::Named(_), _) => (None, String::new()),
            _ => (None, so_far + &shown()),
        };
        self.is_composing = pending.is_some();
        input.preedit = pending.and_then(|it| Preedit::new(&it, None));
        input.type_text(&typed, self.held);
        true
    }

    pub fn begin_frame(&self, input: &mut Input) {
        self.down.iter().for_each(|(_, key)| input.hold(*key));
    }

    pub fn end_sequence(&mut self) {
        self.is_composing = false;
    }
}

pub fn physical_key(physical: PhysicalKey) -> Option<Key> {
    let PhysicalKey::Code(code) = physical else { return None };
    Key::named(&format!("{code:?}"))
}

fn named(meaning: &Meaning, location: KeyLocation) -> Option<Key> {
    let Meaning::Named(name) = meaning else { return None };
    match location {
        KeyLocation::Left | KeyLocation::Right => Key::named(&format!("{name:?}{location:?}")),
        _ => Key::named(&format!("{name:?}")),
    }
}

/// The scan codes of the keys that type, which are the same on Linux and Windows.
const TYPING_CODES: std::ops::Range<u32> = 2..54;

pub(super) fn relabel(input: &mut Input, system: &dyn System) {
    let character = system.characters();
    for (code, label) in TYPING_CODES.filter_map(|code| Some((code, character(code, false)?))) {
        physical_key(PhysicalKey::from_scancode(code))
            .inspect(|place| _ = input.layout.set(*place, label));
    }
}
