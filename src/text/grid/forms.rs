//! A cache of the shaped glyphs of the graphemes and words in cells.

use std::sync::Arc;

use smallvec::SmallVec;

use super::cell::{self, Cell, CellText};
use crate::memory::cache::{self, Entry, Keyed};
use crate::text::font::{BOLD, Emphasis};
use crate::text::{Face, Font, Glyph, Layout, TextStyle, Typesetter};

/// The glyphs of one cell, with their `x` in ems.
#[derive(Clone)]
pub(super) struct CellGlyphs {
    pub face: Face,
    pub glyphs: SmallVec<[Glyph; 2]>,
    pub advance: f32,
}

/// The cached cell glyphs of one font in one emphasis. None stands for no glyphs.
pub(super) struct CellGlyphCache {
    /// The font at size 1, so that lengths are in ems.
    style: TextStyle,
    ascii: [Option<Option<CellGlyphs>>; 128],
    others: Keyed<CellText, Option<CellGlyphs>, 4>,
    /// The glyphs of each cell of a word. None for a word with no ligature.
    words: Keyed<Box<[u8]>, Option<Arc<[CellGlyphs]>>, 4>,
}

impl Entry for Option<CellGlyphs> {}

impl Entry for Option<Arc<[CellGlyphs]>> {
    fn heap_bytes(&self) -> usize {
        self.as_deref().map_or(0, size_of_val)
    }
}

/// The typesetter and the scratch layout that shape text which is not yet cached.
pub(super) type Tools<'a> = (&'a mut Typesetter, &'a mut Layout);

impl CellGlyphCache {
    /// An empty cache for cells with the bold and italic bits of `flags`.
    pub fn new(font: &Font, flags: u16) -> Box<Self> {
        let weight = (flags & cell::BOLD != 0).then_some(BOLD as u16);
        let emphasis = Emphasis { weight, is_italic: (flags & cell::ITALIC != 0).then_some(true) };
        let (style, (others, words)) =
            (TextStyle::new(1.0).font(&font.emphasized(emphasis)), Default::default());
        Box::new(Self { style, ascii: [const { None }; 128], others, words })
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.others.bytes() + self.words.bytes()
    }

    pub fn end_frame(&mut self) {
        self.others.end_frame();
        self.words.end_frame();
    }

    /// The id of the font's first face, which most characters come from.
    pub fn first_face(&self) -> u64 {
        self.style.font.faces()[0].id()
    }

    #[inline]
    pub fn of(&mut self, cell: &Cell, tools: Tools) -> Option<&CellGlyphs> {
        let new = || {
            let is_blank = cell.character.is_whitespace() && !cell.has(cell::HAS_REST);
            (!is_blank && !cell.character.is_control()).then_some(())?;
            shape(&format!("{}{}", cell.character, cell.rest()), &self.style, tools)
        };
        match self.ascii.get_mut(cell.character as usize).filter(|_| !cell.has(cell::HAS_REST)) {
            Some(form) => form.get_or_insert_with(new).as_ref(),
            None => self.others.get_or_insert_with(cell.key(), new).as_ref(),
        }
    }

    /// The glyphs of each cell of an ASCII `word`. None if it has no ligature, or is not monospace.
    pub fn of_word(
        &mut self,
        word: &[u8],
        (typesetter, scratch): Tools,
    ) -> Option<Arc<[CellGlyphs]>> {
        let hash = cache::hash(word);
        if let Some(known) = self.words.find(hash, |it| *it.0 == *word) {
            return self.words[known].1.clone();
        }
        let mut find = || {
            let whole = shape(str::from_utf8(word).ok()?, &self.style, (typesetter, scratch))?;
            let (face, advance) = (&whole.face, self.style.cell_size().x);
            let plain = word.iter().map(|byte| face.glyph(char::from(*byte)));
            let is_even = (whole.advance - advance * word.len() as f32).abs() < 0.01;
            (is_even && !plain.eq(whole.glyphs.iter().map(|glyph| Some(glyph.id)))).then_some(())?;
            let mut cells = vec![
                CellGlyphs { face: face.clone(), glyphs: SmallVec::new(), advance };
                word.len()
            ];
            for glyph in &whole.glyphs {
                let column = ((glyph.x / advance).round() as usize).min(word.len() - 1);
                cells[column].glyphs.push(Glyph { x: glyph.x - column as f32 * advance, ..*glyph });
            }
            Some(cells.into())
        };
        let found = find();
        self.words.insert(hash, (word.into(), found.clone()));
        found
    }
}

#[cold]
fn shape(text: &str, style: &TextStyle, (typesetter, scratch): Tools) -> Option<CellGlyphs> {
    typesetter.plain(text, style, scratch);
    let run = scratch.runs.first()?;
    Some(CellGlyphs {
        face: run.face.clone(),
        glyphs: scratch.glyphs_of(run).into(),
        advance: scratch.size.x,
    })
}
