//! The Unicode scripts that text is split into for shaping.

use unicode_script::{Script as Unicode, UnicodeScript};

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Script(Unicode);

impl Script {
    pub const LATIN: Self = Self(Unicode::Latin);
    /// The scripts that need no script-specific shaping, so that a table can stand in for the shaper.
    pub const TABLED: [Self; 3] = [Self::LATIN, Self(Unicode::Greek), Self(Unicode::Cyrillic)];

    /// The script of the first character of `text`. None for a character that many scripts share.
    #[inline]
    pub(super) fn of(text: &str) -> Option<Self> {
        match text.chars().next()? {
            c if c.is_ascii() => c.is_ascii_alphabetic().then_some(Self::LATIN),
            // The usual letters of some common scripts need no search.
            '\u{c0}'..='\u{d6}' | '\u{d8}'..='\u{f6}' | '\u{f8}'..='\u{24f}' => Some(Self::LATIN),
            '\u{3a3}'..='\u{3e1}' => Some(Self(Unicode::Greek)),
            '\u{400}'..='\u{484}' => Some(Self(Unicode::Cyrillic)),
            '\u{e01}'..='\u{e3a}' | '\u{e40}'..='\u{e5b}' => Some(Self(Unicode::Thai)),
            '\u{4e00}'..='\u{9fff}' => Some(Self(Unicode::Han)),
            c => match c.script() {
                Unicode::Common | Unicode::Inherited | Unicode::Unknown => None,
                script => Some(Self(script)),
            },
        }
    }

    /// Whether the script's letters join, so that no letter spacing may come between them.
    pub fn is_cursive(self) -> bool {
        use Unicode::*;
        matches!(self.0, Adlam | Arabic | Chorasmian | Hanifi_Rohingya | Mandaic | Manichaean)
            || matches!(self.0, Mongolian | Nko | Old_Uyghur | Phags_Pa | Psalter_Pahlavi)
            || matches!(self.0, Sogdian | Syriac)
    }

    /// Whether the script reads correctly without ligatures or contextual forms. Fonts of other scripts put
    /// required forms under those optional features too, as Amiri and DejaVu do with lam-alef.
    pub fn has_separate_letters(self) -> bool {
        use Unicode::*;
        matches!(self.0, Latin | Greek | Cyrillic | Armenian | Georgian | Coptic | Hebrew)
            || matches!(self.0, Han | Hiragana | Katakana | Bopomofo)
    }

    pub fn tag(self) -> u32 {
        self.0.as_iso15924_tag()
    }
}

/// The runs of one script each that [`Scripts`](super::Scripts) would find in a paragraph.
pub fn script_runs(mut text: &str) -> impl Iterator<Item = (Script, &str)> {
    std::iter::from_fn(move || {
        let mut scripts =
            text.char_indices().filter_map(|(at, _)| Some((at, Script::of(&text[at..])?)));
        let script = scripts.next().map_or(Script::LATIN, |(_, script)| script);
        let run;
        (run, text) =
            text.split_at(scripts.find(|it| it.1 != script).map_or(text.len(), |it| it.0));
        (!run.is_empty()).then_some((script, run))
    })
}
