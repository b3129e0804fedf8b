//! Finds the faces from which usvg makes the outlines of text.

use std::sync::Mutex;

use usvg::{FontData, FontKey, FontResolver};

use super::Notes;
use crate::platform::sync;
use crate::text::{Face, Font};

pub(super) struct Fonts<'a> {
    /// The faces in use. A `FontKey` is an index into this list.
    faces: Mutex<Vec<Face>>,
    notes: &'a Notes,
}

impl<'a> Fonts<'a> {
    pub fn new(notes: &'a Notes) -> Self {
        Self { faces: Mutex::default(), notes }
    }

    fn key(&self, face: &Face) -> FontKey {
        let mut faces = sync::lock(&self.faces);
        let index = faces.iter().position(|it| it.id() == face.id()).unwrap_or(faces.len());
        if index == faces.len() {
            faces.push(face.clone());
        }
        FontKey(index as u64)
    }
}

/// The font of the first family in `wanted` that is installed.
#[cfg(feature = "system-fonts")]
fn installed(wanted: &usvg::Font) -> Option<Font> {
    use usvg::FontFamily;

    use crate::text::SystemFont;
    wanted.families().iter().find_map(|family| {
        let family = match family {
            FontFamily::Named(name) => SystemFont::named(name),
            FontFamily::Serif => SystemFont::serif(),
            FontFamily::Monospace => SystemFont::monospace(),
            _ => SystemFont::sans_serif(),
        };
        let is_italic = wanted.style() != usvg::FontStyle::Normal;
        Font::system(family.weight(wanted.weight().into()).italic(is_italic)).ok()
    })
}

#[cfg(not(feature = "system-fonts"))]
fn installed(_: &usvg::Font) -> Option<Font> {
    None
}

impl FontResolver for Fonts<'_> {
    fn select_font(&self, wanted: &usvg::Font) -> Option<FontKey> {
        let font = installed(wanted).unwrap_or_else(|| {
            if let Some(family @ usvg::FontFamily::Named(_)) = wanted.families().first() {
                self.notes.warn(format!(
                    "the font {family} is not installed, so the built-in one is used"
                ));
            }
            Font::default()
        });
        Some(self.key(font.chain().first()))
    }

    fn select_fallback(&self, character: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        let font = Font::default();
        #[cfg(feature = "system-fonts")]
        let font = font.system_fallback();
        let Some(number) = font.chain().choose([character].into_iter(), |_| true) else {
            self.notes.warn(format!("no font has the character {character:?}"));
            return None;
        };
        Some(self.key(&font.chain().face(number)))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let face = sync::lock(&self.faces).get(key.0 as usize)?.clone();
        Some(FontData { data: face.bytes().clone(), index: face.index() })
    }
}
