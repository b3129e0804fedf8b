//! A face's tables, as skrifa reads them.

use skrifa::charmap::Charmap;
use skrifa::instance::Location;
use skrifa::metrics::GlyphMetrics;
use skrifa::prelude::Size;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::cmap::{EncodingRecord, PlatformId};
use skrifa::string::StringId;
use skrifa::{FontRef, GlyphId, MetadataProvider, OutlineGlyphCollection, Tag};

use super::container::{self, Bytes};
use super::instance::Instance;
use crate::error::{Error, ErrorKind, Result};

self_cell::self_cell!(
    pub(super) struct OwnedTables {
        owner: (Bytes, Location),
        #[covariant]
        dependent: Tables,
    }
);

/// A parsed face. The tables that every glyph needs are looked up once and kept here.
pub(crate) struct Tables<'a> {
    pub font: FontRef<'a>,
    /// The face's position on its variation axes.
    pub location: &'a Location,
    pub glyph_count: u16,
    pub is_variable: bool,
    /// Whether the face has colour glyphs.
    pub(super) has_color: bool,
    /// None for the built-in font and BMFont files.
    pub(super) outlines: Option<OutlineGlyphCollection<'a>>,
    pub(super) advances: GlyphMetrics<'a>,
    charmap: Charmap<'a>,
}

pub(super) fn parse(bytes: &Bytes, index: u32, instance: &Instance) -> Result<OwnedTables> {
    let locate = |font: &FontRef| font.axes().location(instance.axes());
    parse_with(bytes, index, &locate, |font| Some(font.outline_glyphs()))
}

/// As `parse`, for a face with no axes and no outlines for skrifa, so that neither's code is linked.
pub(super) fn parse_fixed(bytes: &Bytes, index: u32) -> Result<OwnedTables> {
    parse_with(bytes, index, &|_| Location::default(), |_| None)
}

fn parse_with(
    bytes: &Bytes,
    index: u32,
    locate: &dyn Fn(&FontRef) -> Location,
    outlines: for<'a> fn(&FontRef<'a>) -> Option<OutlineGlyphCollection<'a>>,
) -> Result<OwnedTables> {
    fn font(bytes: &Bytes, index: u32) -> Result<FontRef<'_>> {
        FontRef::from_index((**bytes).as_ref(), index).map_err(damaged)
    }
    container::check((**bytes).as_ref(), index)?;
    let location = locate(&font(bytes, index)?);
    OwnedTables::try_new((bytes.clone(), location), |(bytes, location)| {
        let font = font(bytes, index)?;
        Ok(Tables {
            location,
            glyph_count: font.maxp().map_or(0, |maxp| maxp.num_glyphs()),
            is_variable: !location.coords().is_empty(),
            has_color: font.colr().is_ok() || font.cbdt().is_ok() || font.sbix().is_ok(),
            outlines: outlines(&font),
            advances: font.glyph_metrics(Size::unscaled(), location),
            charmap: font.charmap(),
            font,
        })
    })
}

impl<'a> Tables<'a> {
    /// The bytes of a table.
    pub fn raw(&self, tag: &[u8; 4]) -> Option<&'a [u8]> {
        Some(self.font.table_data(Tag::new(tag))?.as_bytes())
    }

    /// Fails if the face lacks a table that drawing needs. A face that `has_bitmaps` needs no outlines.
    pub(super) fn check(&self, has_bitmaps: bool) -> Result<()> {
        let font = &self.font;
        let needed = [
            ("head", font.head().is_ok_and(|head| (16..=16_384).contains(&head.units_per_em()))),
            ("maxp", self.glyph_count > 0),
            ("hhea", font.hhea().is_ok()),
            ("cmap", font.cmap().is_ok()),
            ("hmtx", font.hmtx().is_ok()),
        ];
        if let Some((name, _)) = needed.iter().find(|(_, is_valid)| !is_valid) {
            Err(damaged(format!("the {name} table is missing or malformed")))
        } else if has_bitmaps
            || self.outlines.as_ref().is_some_and(|it| it.get(GlyphId::NOTDEF).is_some())
            || font.cbdt().is_ok()
            || font.sbix().is_ok()
        {
            Ok(())
        } else if self.raw(b"EBDT").or(self.raw(b"bdat")).is_some() {
            Err(Error::new(
                ErrorKind::Unsupported,
                "the font has only bitmaps, of a kind that is not supported",
            ))
        } else {
            Err(damaged("its outlines are missing or malformed"))
        }
    }

    /// The family name, in English if the face has several languages. Empty if it has none.
    pub(super) fn family(&self) -> String {
        let ids = [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME];
        let name =
            ids.into_iter().find_map(|id| self.font.localized_strings(id).english_or_first());
        name.map(|name| name.chars().collect()).unwrap_or_default()
    }

    pub(super) fn glyph(&self, character: char) -> Option<u16> {
        // skrifa's `Charmap` ignores the cmap formats of small, old fonts.
        let in_old_format = || {
            let cmap = self.font.cmap().ok().filter(|_| !self.charmap.has_map())?;
            let maps = cmap.encoding_records().iter().filter(|map| {
                matches!(
                    (map.platform_id(), map.encoding_id()),
                    (PlatformId::Unicode, _) | (PlatformId::Windows, 1 | 10)
                )
            });
            maps.filter_map(|map| map.subtable(cmap.offset_data()).ok())
                .find_map(|map| map.map_codepoint(character))
        };
        let in_mac_roman = || {
            let cmap = self.font.cmap().ok().filter(|_| !self.charmap.has_map())?;
            let is_roman = |map: &&EncodingRecord| {
                (map.platform_id(), map.encoding_id()) == (PlatformId::Macintosh, 0)
            };
            let map =
                cmap.encoding_records().iter().find(is_roman)?.subtable(cmap.offset_data()).ok()?;
            map.map_codepoint(skrifa::raw::tables::name::MacRomanMapping.encode(character)?)
        };
        self.charmap
            .map(character)
            .or_else(in_old_format)
            .or_else(in_mac_roman)?
            .to_u32()
            .try_into()
            .ok()
    }
}

fn damaged(detail: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Corrupt, format!("the font is damaged: {detail}"))
}
