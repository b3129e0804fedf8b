//! AngelCode's BMFont files: text, XML, binary or JSON.

mod charset;
mod other_forms;

use std::borrow::Cow;
use std::path::Path;

use foldhash::HashMap;
use glam::{UVec2, Vec2, ivec2};

use super::bitmaps::{BitmapGlyph, Bitmaps, DistanceField};
use super::metrics::FaceMetrics;
use super::{Face, Font};
use crate::assets::Image;
use crate::assets::exported::records::{self, Record};
use crate::assets::exported::{self, json};
use crate::assets::file::{self, Files};
use crate::error::{Error, ErrorKind, Result};

const MAX_PAGES: usize = 256;
/// The limit for all the pages of a font together: as many texels as one image can have.
const MAX_TEXELS: u64 = (Image::MAX_SIDE as u64).pow(2);
const LEAST: i32 = -(Image::MAX_SIDE as i32);

impl Font {
    /// As [`open`](Self::open), for the contents of a BMFont file and the images of its pages, by
    /// their ids.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let file = b"common lineHeight=8 base=7
    ///     page id=0 file=page.png
    ///     char id=65 x=0 y=0 width=5 height=7 xoffset=0 yoffset=0 xadvance=6";
    /// let font = Font::from_bmfont(file, &[Image::filled(8, 8, Color::WHITE)?])?;
    /// assert_eq!(TextLayout::new("AA", &TextStyle::new(8.0).font(&font)).size(), vec2(12.0, 8.0));
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn from_bmfont(bytes: &[u8], pages: &[Image]) -> Result<Self> {
        let page = |id: i32, _: &str, _: bool| {
            let cause = || format!("there is no page {id} among the {} given", pages.len());
            let page = usize::try_from(id).ok().and_then(|id| pages.get(id));
            page.cloned().ok_or_else(|| Error::new(ErrorKind::InvalidInput, cause()))
        };
        load(bytes, None, &page)
    }
}

/// Whether the file starts as a BMFont file does, in any encoding.
pub(super) fn is_one(bytes: &[u8]) -> bool {
    let start: Vec<u8> = bytes.iter().take(4096).copied().filter(|byte| *byte != 0).collect();
    let has = |word: &[u8]| start.windows(word.len()).any(|it| it.eq_ignore_ascii_case(word));
    let is_sfnt = matches!(bytes.first_chunk(), Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf"));
    let is_marked = bytes.starts_with(b"BMF") || bytes.starts_with(b"info ");
    !is_sfnt && (is_marked || has(b"lineHeight") || has(b"xadvance") || has(b"<font>"))
}

pub(super) fn open(files: &dyn Files, bytes: &[u8], path: &Path) -> Result<Font> {
    load(bytes, Some(path), &|_, name, is_only| exported::font_page(files, path, name, is_only))
        .map_err(|it| it.in_file(path))
}

/// Gives a page's image from its id, its file's name, and whether it is the only one.
type PageSource<'a> = &'a dyn Fn(i32, &str, bool) -> Result<Image>;

fn load(bytes: &[u8], path: Option<&Path>, source: PageSource) -> Result<Font> {
    let font = |records: &[Record]| Ok(Font::of(face(records, path, source)?));
    if bytes.starts_with(b"BMF") {
        file::check_len(bytes.len(), exported::MAX_BYTES)?;
        return font(&other_forms::binary(bytes)?);
    }
    let text = match exported::text(bytes) {
        // BMFont itself writes names in the system's code page.
        Err(error) if error.kind() == ErrorKind::Corrupt && !bytes.is_empty() => {
            Cow::Owned(bytes.iter().copied().map(char::from).collect())
        }
        text => text?,
    };
    if text.trim_start().starts_with('{') {
        return font(&other_forms::json(&json::Node::root(&json::parse(&text)?))?);
    }
    records::parse(&text, &["info", "common", "distanceField", "page", "char", "kerning"], font)
}

fn face(records: &[Record], path: Option<&Path>, source: PageSource) -> Result<Face> {
    let all = |tag| records.iter().filter(move |record| record.tag == tag);
    let lacks = |tag| Error::new(ErrorKind::Corrupt, format!("the BMFont file has no `{tag}`"));
    let (info, common) = (all("info").next(), all("common").next().ok_or_else(|| lacks("common"))?);
    let line_height = common.length("lineHeight", 1)?;
    let base = common.find("base").map_or(Ok(line_height), |_| common.length("base", LEAST))?;
    let charset = info.and_then(|info| charset::of(info, all("char")));
    let field = all("distanceField").next().map(distance_field).transpose()?;
    let is_packed = common.number_or_zero("packed")? != 0;
    // The sign of `size` only tells how the tool measured it.
    let size = info.map_or(Ok(0), |info| info.number_or_zero("size"))?.abs();
    let size = if size == 0 { line_height } else { size } as f32;
    let pages = pages(all("page"), source)?;

    let (mut ids, mut glyphs) = (HashMap::default(), vec![None]);
    for record in all("char") {
        let (code, glyph) = (
            record.number("id")?,
            BitmapGlyph { field, ..glyph(record, &pages, base, is_packed)? },
        );
        if glyphs.len() >= usize::from(u16::MAX) {
            let cause = format!("the font is past the limit of {} characters", u16::MAX - 1);
            return Err(record.fault(ErrorKind::TooLarge, cause));
        } else if code == -1 {
            glyphs[0] = Some(glyph);
        } else if let Some(character) = charset::character(code, charset) {
            ids.insert(character, glyphs.len() as u16);
            glyphs.push(Some(glyph));
        }
    }
    let page = glyphs.iter().flatten().next().ok_or_else(|| lacks("char"))?.page.clone();
    ids.entry(' ').or_insert_with(|| {
        let (corner, offset, advance) = (UVec2::ZERO, Vec2::ZERO, (size / 3.0).ceil());
        let size = UVec2::ZERO;
        glyphs.push(Some(BitmapGlyph {
            page,
            corner,
            size,
            offset,
            advance,
            channel: None,
            field: None,
        }));
        (glyphs.len() - 1) as u16
    });

    let mut kerning = HashMap::default();
    for record in all("kerning") {
        let id =
            |key| record.number(key).map(|it| ids.get(&charset::character(it, charset)?).copied());
        if let (Some(first), Some(second)) = (id("first")?, id("second")?) {
            kerning.insert([first, second], record.length("amount", LEAST)? as f32);
        }
    }

    let stroke = (size / 16.0).round().max(1.0) / size;
    let metrics = FaceMetrics {
        units_per_em: size,
        ascent: base as f32 / size,
        descent: (line_height - base) as f32 / size,
        line_gap: 0.0,
        underline_offset: stroke,
        underline_thickness: stroke,
        strike_offset: -(size * 0.3).round() / size,
        strike_thickness: stroke,
    };
    let family = info.and_then(|info| info.find("face")).unwrap_or_default();
    Ok(Face::of_bitmaps(Bitmaps { size, ids, glyphs, kerning }, metrics, family, path))
}

fn distance_field(record: &Record) -> Result<DistanceField> {
    let range = record.length("distanceRange", 1)? as f32;
    Ok(DistanceField { range, has_channels: matches!(record.text("fieldType")?, "msdf" | "mtsdf") })
}

struct BitmapPage {
    image: Image,
    /// Whether the page is opaque and grey, as an 8-bit export is. Its brightness is then the coverage.
    is_mask: bool,
}

fn pages<'a>(
    records: impl Iterator<Item = &'a Record<'a>> + Clone,
    source: PageSource,
) -> Result<HashMap<i32, BitmapPage>> {
    if let Some(record) = records.clone().nth(MAX_PAGES) {
        let cause = format!("the font is past the limit of {MAX_PAGES} pages");
        return Err(record.fault(ErrorKind::TooLarge, cause));
    }
    let (mut pages, mut texels) = (HashMap::default(), 0);
    let (count, unnamed) =
        (records.clone().count(), Record::new("the file names no page", Vec::new()));
    for record in records.map(|it| it as &Record).chain((count == 0).then_some(&unnamed)) {
        let id = record.number_or_zero("id")?;
        let image = source(id, record.find("file").unwrap_or_default(), count <= 1)
            .map_err(|it| record.fault(it.kind(), it))?;
        texels += u64::from(image.width() * image.height());
        if texels > MAX_TEXELS {
            let cause = format!("the pages are past the limit of {MAX_TEXELS} pixels in all");
            return Err(record.fault(ErrorKind::TooLarge, cause));
        }
        let is_grey = |&[r, g, b, a]: &[u8; 4]| a == 255 && r == g && g == b;
        let is_mask = image.as_bytes().as_chunks().0.iter().all(is_grey);
        pages.insert(id, BitmapPage { image, is_mask });
    }
    Ok(pages)
}

fn glyph(
    record: &Record,
    pages: &HashMap<i32, BitmapPage>,
    base: i32,
    is_packed: bool,
) -> Result<BitmapGlyph> {
    let pair =
        |x, y, least| Ok::<_, Error>(ivec2(record.length(x, least)?, record.length(y, least)?));
    let (corner, size) = (pair("x", "y", 0)?.as_uvec2(), pair("width", "height", 0)?.as_uvec2());
    let id = record.number_or_zero("page")?;
    let page = pages.get(&id).ok_or_else(|| record.corrupt(format!("there is no page {id}")))?;
    let (width, height) = (page.image.width(), page.image.height());
    if size.min_element() > 0 && (corner + size).cmpgt(UVec2::new(width, height)).any() {
        let (code, UVec2 { x, y }, UVec2 { x: w, y: h }) = (record.number("id")?, corner, size);
        return Err(record.corrupt(format!(
            "character {code}, {w}x{h} at {x}, {y}, reaches past the edge of a {width}x{height} page"
        )));
    }
    let channel = match if is_packed { record.number_or_zero("chnl")? } else { 0 } {
        1 => Some(2),
        2 => Some(1),
        4 => Some(0),
        8 => Some(3),
        _ => page.is_mask.then_some(0),
    };
    let offset = (pair("xoffset", "yoffset", LEAST)? - ivec2(0, base)).as_vec2();
    let advance = record.length("xadvance", LEAST)? as f32;
    Ok(BitmapGlyph {
        page: page.image.clone(),
        corner,
        size,
        offset,
        advance,
        channel,
        field: None,
    })
}
