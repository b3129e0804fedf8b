//! The user's keyboard layout: the character on each physical key.

use crate::app::{Key, spaced};

/// The character that each key gives with no modifier, where that is known.
#[derive(Clone, Debug)]
pub(in crate::app) struct Layout([Option<char>; Key::ALL.len()]);

impl Layout {
    pub fn us() -> Self {
        Self(Key::ALL.map(Key::us_character))
    }

    /// Records the character on the physical key `place`. Returns true if that changed the layout.
    pub fn set(&mut self, place: Key, character: char) -> bool {
        let before = self.0[place as usize];
        if place.us_character().is_some() && !character.is_control() {
            self.0[place as usize] = character.to_lowercase().next();
        }
        self.0[place as usize] != before
    }

    /// The logical key, as used in shortcuts, for the physical key `place`.
    pub fn meaning(&self, place: Key) -> Key {
        let is_latin = self.0[Key::S as usize].is_some_and(|it| it.is_ascii());
        let is_digit = place.us_character().is_some_and(|it| it.is_ascii_digit());
        let named = self.0[place as usize].and_then(Key::of_character);
        named.filter(|_| is_latin && !is_digit).unwrap_or(place)
    }

    pub fn label(&self, place: Key) -> String {
        match place.us_character().filter(char::is_ascii_digit).or(self.0[place as usize]) {
            // The capital of ß is two letters.
            Some(it) if it.to_uppercase().len() == 1 => it.to_uppercase().collect(),
            Some(it) => it.into(),
            None => spaced(place),
        }
    }
}
