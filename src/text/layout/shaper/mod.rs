//! Characters of one face in, glyphs out. Every length is in font units.

#[cfg(feature = "shaping")]
mod itemize;
#[cfg_attr(not(feature = "shaping"), allow(dead_code))]
mod links;
#[cfg(feature = "shaping")]
mod lookups;
#[cfg(not(feature = "shaping"))]
mod no_script;
#[cfg(feature = "shaping")]
mod opentype;
mod plain;
#[cfg(feature = "shaping")]
mod rules;
#[cfg(feature = "shaping")]
mod script;
#[cfg(not(feature = "shaping"))]
mod simple;
mod table;

use std::ops::Deref;
use std::sync::OnceLock;

use crate::text::font::FaceData;
pub(super) use plain::is_invisible;
#[cfg(not(feature = "shaping"))]
use simple::{Engine, links, looks_across_spaces};
use table::{ShaperCache, Table};
pub(super) use table::{pixels, simple_len};
#[cfg(feature = "shaping")]
pub(super) use {
    itemize::{Scripts, levels, starts_rtl},
    script::{Script, script_runs},
};
#[cfg(feature = "shaping")]
use {
    lookups::{links, looks_across_spaces},
    opentype::Engine,
};
#[cfg(not(feature = "shaping"))]
pub(super) use {
    no_script::{Script, script_runs},
    simple::{Scripts, levels, starts_rtl},
};

/// A face with its shaper, which is set up on first use.
pub(crate) struct ShapingFace {
    data: FaceData,
    shaper: OnceLock<Shaper>,
}

impl ShapingFace {
    pub fn new(data: FaceData) -> Self {
        Self { data, shaper: OnceLock::new() }
    }

    #[inline]
    pub fn shaper(&self) -> &Shaper {
        self.shaper.get_or_init(|| Shaper::new(self))
    }
}

impl Deref for ShapingFace {
    type Target = FaceData;

    #[inline]
    fn deref(&self) -> &FaceData {
        &self.data
    }
}

/// The shaping state of one face. The face owns it, so its methods take the face as an argument.
pub(crate) struct Shaper {
    engine: Engine,
    looks_across_spaces: OnceLock<bool>,
    /// 0 for control characters and for those that the face lacks.
    ascii_glyphs: [u16; 128],
    /// For each of [`Script::TABLED`], without and with ligatures.
    tables: [[OnceLock<Option<Box<Table>>>; 2]; Script::TABLED.len()],
}

/// How some characters are to be shaped.
#[cfg_attr(not(feature = "shaping"), allow(dead_code))]
pub(super) struct ShapingRun<'a> {
    pub script: Script,
    pub is_rtl: bool,
    pub ligatures: bool,
    /// The text around the run, which decides how the letters at its ends join.
    pub before: &'a str,
    pub after: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ShapedGlyph {
    pub id: u16,
    /// The cluster number of the first character that the glyph stands for.
    pub cluster: u32,
    pub advance: i32,
    /// The offset from the pen: x to the right, y down.
    pub offset: [i32; 2],
    /// Whether cutting the text before this glyph's cluster would change the result (unsafe to break).
    pub is_tied: bool,
}

#[derive(Default)]
pub(super) struct Workspace {
    /// The latest result, from left to right.
    pub glyphs: Vec<ShapedGlyph>,
    spare: Vec<ShapedGlyph>,
    answers: ShaperCache,
    #[cfg(feature = "shaping")]
    buffer: harfrust::Buffer,
    /// The characters that were replaced with glyph 0 for the shaper, each with its cluster.
    #[cfg(feature = "shaping")]
    withheld: Vec<(u32, char)>,
}

impl Workspace {
    /// Ends the frame, and returns the bytes that the caches use.
    pub fn end_frame(&mut self) -> usize {
        self.answers.end_frame()
    }

    /// Frees the working memory, and keeps the caches.
    pub fn shrink(&mut self) {
        *self = Self { answers: std::mem::take(&mut self.answers), ..Self::default() };
    }
}

impl Shaper {
    pub fn new(face: &FaceData) -> Self {
        let glyph = |byte: usize| {
            Some(char::from(byte as u8)).filter(|c| !c.is_control()).and_then(|c| face.glyph(c))
        };
        Self {
            engine: Engine::new(face),
            looks_across_spaces: OnceLock::new(),
            ascii_glyphs: std::array::from_fn(|byte| glyph(byte).unwrap_or(0)),
            tables: Default::default(),
        }
    }

    #[inline]
    pub(super) fn ascii_glyph(&self, byte: u8) -> u16 {
        self.ascii_glyphs[usize::from(byte & 127)]
    }

    /// None if the script or the face has rules that no table can stand in for.
    #[inline]
    pub(super) fn table(
        &self,
        face: &ShapingFace,
        script: Script,
        ligatures: bool,
    ) -> Option<&Table> {
        let index = Script::TABLED.iter().position(|known| *known == script)?;
        let table = || Table::new(face, script, ligatures).map(Box::new);
        self.tables[index][usize::from(ligatures)].get_or_init(table).as_deref()
    }

    /// Whether a rule of the face may tie the words on the two sides of a space.
    pub(super) fn looks_across_spaces(&self, face: &FaceData) -> bool {
        *self.looks_across_spaces.get_or_init(|| looks_across_spaces(face))
    }

    /// Shapes `chars` into `work.glyphs`. Each comes with its cluster number, which must not decrease.
    pub(super) fn shape(
        &self,
        face: &FaceData,
        run: &ShapingRun,
        chars: impl Iterator<Item = (char, u32)> + Clone,
        work: &mut Workspace,
    ) {
        work.glyphs.clear();
        self.engine.shape(face, run, chars, work);
    }
}
