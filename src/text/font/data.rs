//! What one face of a font file holds, as layout and the rasterisers read it.

use std::sync::{Arc, Mutex, OnceLock};

use glam::Vec4;
use skrifa::GlyphId;
use skrifa::outline::HintingInstance;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::kern::SubtableKind;

use super::bitmaps::{BitmapGlyph, Bitmaps};
use super::container::FontFile;
use super::instance::Instance;
use super::metrics::FaceMetrics;
use super::outline::{Outline, Polygons};
use super::tables::{OwnedTables, Tables};
use crate::error::Result;
use crate::math::edges;
use crate::memory::cache::{Entry, Keyed};
use crate::text::raster::{Bitmap, Coverage, Request};

/// The advance of glyph 0, in ems, if the font gives it none.
pub(crate) const MISSING_ADVANCE: f32 = 0.6;

/// In pixels per em. Larger text gains nothing from hinting, and would change its shape as it zooms.
const LARGEST_HINTED: f32 = 36.0;

/// Hinting instances, keyed by the `f32` bits of their size.
pub(super) type Hinters = Keyed<u32, Option<Arc<HintingInstance>>, 1>;

impl Entry for Option<Arc<HintingInstance>> {
    fn heap_bytes(&self) -> usize {
        64 << 10
    }
}

/// The function that hints a glyph's outline at a size. The first hinted font sets it, so that a program
/// which asks for no hinting does not link that code.
pub(super) static HINTER: OnceLock<Hinter> = OnceLock::new();
type Hinter = fn(&FaceData, u16, f32) -> Option<Outline>;

/// One instance of a face, without the caches that a [`Face`](super::Face) adds.
pub(crate) struct FaceData {
    pub(super) file: FontFile,
    pub(super) index: u32,
    pub(super) instance: Instance,
    pub(super) hinters: Mutex<Hinters>,
    pub(super) parsed: OwnedTables,
    pub(super) metrics: FaceMetrics,
    pub(super) family: String,
    /// The glyphs of a bitmap font, which stand in for those of the tables.
    pub(super) bitmaps: Option<Arc<Bitmaps>>,
    pub(super) reader: &'static Reader,
}

impl FaceData {
    /// A face with outline glyphs and no bitmaps.
    pub(super) fn new(
        file: FontFile,
        index: u32,
        instance: Instance,
        parsed: OwnedTables,
        reader: &'static Reader,
    ) -> Self {
        let (tables, hinters) = (parsed.borrow_dependent(), Mutex::default());
        let (metrics, family) = (FaceMetrics::of(tables), tables.family());
        Self { file, index, instance, hinters, parsed, metrics, family, bitmaps: None, reader }
    }

    /// The whole file.
    #[cfg(any(feature = "shaping", feature = "system-fonts"))]
    pub fn bytes(&self) -> &super::container::Bytes {
        &self.file.bytes
    }

    /// The face's index in its collection file.
    #[cfg(feature = "shaping")]
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The instance lists only axes that the face has, and that differ from their defaults.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    #[inline]
    pub fn metrics(&self) -> &FaceMetrics {
        &self.metrics
    }

    #[inline]
    pub fn tables(&self) -> &Tables<'_> {
        self.parsed.borrow_dependent()
    }

    #[inline]
    pub fn is_hinted_at(&self, size: f32) -> bool {
        self.instance.is_hinted && size <= LARGEST_HINTED
    }

    /// None if the face is not hinted at this size.
    pub fn hinted_outline(&self, glyph: u16, size: f32) -> Option<Outline> {
        HINTER.get().filter(|_| self.is_hinted_at(size))?(self, glyph, size)
    }

    /// Texels to the em, if this is a bitmap font.
    #[inline]
    pub fn bitmap_size(&self) -> Option<f32> {
        self.bitmaps.as_ref().map(|bitmaps| bitmaps.size)
    }

    /// A bitmap font's glyph, with the instance's synthetic bold and italic applied.
    pub fn drawn_bitmap(&self, glyph: u16) -> Option<BitmapGlyph> {
        self.instance.restyled_bitmap(self.bitmap(glyph)?, self.bitmap_size()?)
    }

    /// The bounding box of a bitmap or colour glyph, as [`Self::ink`] gives it.
    pub(super) fn picture_ink(&self, glyph: u16) -> Option<Vec4> {
        self.bitmap_ink(glyph).or_else(|| self.color_ink(glyph))
    }

    pub(super) fn bitmap_ink(&self, glyph: u16) -> Option<Vec4> {
        Some(self.drawn_bitmap(glyph)?.bounds()? / self.metrics().units_per_em)
    }

    pub fn bitmap(&self, glyph: u16) -> Option<&BitmapGlyph> {
        self.bitmaps.as_ref()?.glyph(glyph)
    }

    /// The glyph for `character`, if the face has one that this build can draw.
    pub fn glyph(&self, character: char) -> Option<u16> {
        if let Some(bitmaps) = &self.bitmaps {
            return bitmaps.ids.get(&character).copied();
        }
        let tables = self.tables();
        let glyph = tables.glyph(character)?;
        // Colour fonts map characters to blank outlines, even if their image format is unsupported.
        let may_be_a_stand_in = self.has_color() || tables.raw(b"SVG ").is_some();
        let is_drawn = || !may_be_a_stand_in || is_blank(character) || self.ink(glyph).is_some();
        (glyph != 0 && glyph < tables.glyph_count && is_drawn()).then_some(glyph)
    }

    /// The glyph's advance in font units. Glyph 0's is never zero.
    pub fn advance(&self, glyph: u16) -> f32 {
        match self
            .bitmap(glyph)
            .map(|it| it.advance)
            .or_else(|| self.tables().advances.advance_width(glyph.into()))
        {
            None | Some(0.0) if glyph == 0 => {
                (MISSING_ADVANCE * self.metrics().units_per_em).round()
            }
            advance => advance.unwrap_or(0.0),
        }
    }

    /// What a bitmap font or the legacy `kern` table adds to the advance of `left` before `right`,
    /// in font units.
    pub fn kerning(&self, left: u16, right: u16) -> f32 {
        if let Some(bitmaps) = &self.bitmaps {
            return bitmaps.kerning.get(&[left, right]).copied().unwrap_or(0.0);
        }
        let Ok(kern) = self.tables().font.kern() else { return 0.0 };
        let (left, right) = (GlyphId::from(left), GlyphId::from(right));
        let parts = kern
            .subtables()
            .flatten()
            .filter(|part| part.is_horizontal() && !part.is_variable() && !part.is_cross_stream());
        let amounts = parts.filter_map(|part| match part.kind().ok()? {
            SubtableKind::Format0(pairs) => pairs.kerning(left, right),
            SubtableKind::Format2(classes) => classes.kerning(left, right),
            SubtableKind::Format3(classes) => classes.kerning(left, right),
            SubtableKind::Format1(_) => None,
        });
        amounts.fold(0.0, |sum, amount| sum + amount as f32)
    }

    /// Rasterises a bitmap or colour glyph. None for an outline glyph.
    pub fn draw_picture(&self, request: Request) -> Option<Bitmap> {
        (self.reader.draw_picture)(self, request)
    }

    /// None if the outline is too large or complex for fontdue, or the face's reader does not use it.
    pub fn fill_by_fontdue(&self, polygons: &Polygons) -> Option<Coverage> {
        (self.reader.fill_by_fontdue)(polygons)
    }

    /// The bounding box of a glyph's ink, in ems with y pointing down from the baseline.
    pub fn ink(&self, glyph: u16) -> Option<Vec4> {
        (self.reader.picture_ink)(self, glyph).or_else(|| self.outline(glyph)?.bounds())
    }

    /// In ems with y pointing down from the baseline. Glyph 0 is a hollow box if the face leaves it blank.
    pub fn outline(&self, glyph: u16) -> Option<Outline> {
        let own = self.own_outline(glyph);
        if glyph != 0 || self.bitmap(0).is_some() {
            return Some(self.instance.restyled(own?));
        }
        own.filter(|it| it.bounds().is_some()).or_else(|| {
            let width = (self.advance(0) / self.metrics().units_per_em).clamp(0.4, 1.5);
            let frame = Vec4::new(0.08, -0.7, width - 0.08, 0.0);
            let [outer, [a, b, c, d]] = [frame, edges::grow(frame, -0.06)].map(edges::corners);
            Some(Outline::of_polygons(&[outer, [a, d, c, b]]))
        })
    }

    /// As `outline`, with no synthetic style or hollow box. None if damaged, or it has too many segments.
    pub fn own_outline(&self, glyph: u16) -> Option<Outline> {
        let (tables, mut outline) =
            (Some(self.tables()).filter(|_| self.bitmaps.is_none())?, Outline::default());
        (self.reader.trace)(tables, glyph, &mut outline)?;
        outline.in_ems(self.metrics().units_per_em)
    }
}

/// Spaces, and the joiners, selectors and tags of emoji sequences.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character,
            '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..='\u{E01EF}')
}

/// Decides whether a grapheme has emoji presentation (true) or text presentation (false).
pub(super) type WantsColor = fn(&mut dyn Iterator<Item = char>, &FaceData) -> Option<bool>;

/// The functions for reading a face that the built-in font does not need. They are called through pointers,
/// so that they are linked only into a program that opens a font.
pub(super) struct Reader {
    pub open: fn(FontFile, u32, Instance) -> Result<FaceData>,
    /// Draws a glyph's outline in font units. None if the glyph is missing or damaged.
    pub trace: fn(&Tables, u16, &mut Outline) -> Option<()>,
    /// This and `draw_picture` handle bitmap and colour glyphs, and return None for an outline glyph.
    pub picture_ink: fn(&FaceData, u16) -> Option<Vec4>,
    pub paints_text_color: fn(&FaceData, u16) -> bool,
    pub draw_picture: fn(&FaceData, Request) -> Option<Bitmap>,
    pub fill_by_fontdue: fn(&Polygons) -> Option<Coverage>,
    /// None if this reader's faces never have colour glyphs.
    pub wants_color: Option<WantsColor>,
}
