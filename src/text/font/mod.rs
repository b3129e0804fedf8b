//! Fonts: fallback chains of faces.

mod bitmaps;
#[cfg(feature = "sheets")]
mod bmfont;
mod built_in;
mod chain;
mod color;
mod container;
mod data;
mod emoji;
mod face;
mod family;
mod hinting;
#[cfg(feature = "system-fonts")]
mod installed;
mod instance;
mod metrics;
#[cfg(feature = "system-fonts")]
pub(super) mod on_demand;
pub(super) mod outline;
mod reader;
mod strikes;
#[cfg(any(test, feature = "_fuzz"))]
pub(crate) mod synthetic;
#[cfg(feature = "system-fonts")]
mod system;
mod tables;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use skrifa::Tag;

use crate::assets::file::{self, Disk, Files};
use crate::error::Result;
pub(crate) use chain::Chain;
pub(super) use color::Transforms;
pub(super) use container::assemble;
use container::{FontFile, MAX_FILE_BYTES};
pub(super) use data::{FaceData, MISSING_ADVANCE};
pub(crate) use emoji::is_pictograph;
pub(crate) use face::Face;
pub(crate) use family::{BOLD, Emphasis, REGULAR};
use family::{Family, WEIGHT_AXIS};
use instance::Instance;
#[cfg(feature = "system-fonts")]
pub use system::SystemFont;

/// A typeface, and the fallback fonts for characters that it lacks.
///
/// The default is Noto Sans Regular, which is built in and covers Latin, Greek and Cyrillic. A
/// character that no font of the chain has is drawn as a box.
///
/// Clones and the copies that builders return share the file's bytes and the glyphs already
/// drawn. Opening the same file twice shares nothing, so open a font once and keep it.
///
/// ```
/// # use quadrille::prelude::*;
/// let font = Font::open("fonts/Title.ttf").unwrap_or_default();
/// let title = TextLayout::new("Quadrille", &TextStyle::new(32.0).font(&font));
/// assert_eq!(title.line_count(), 1);
/// ```
///
/// A variable font with an emoji font as its fallback:
///
/// ```no_run
/// # use quadrille::prelude::*;
/// let font = Font::open("Inter.ttf")?.weight(600.0).fallback(Font::open("NotoColorEmoji.ttf")?);
/// let style = TextStyle::new(16.0).font(&font);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone)]
pub struct Font(Arc<Chain>);

impl Font {
    /// Reads a TrueType or OpenType file of at most 256 MiB. Of a collection (`.ttc`) it gives the
    /// first face, and [`face`](Self::face) gives the others. A variable font opens at weight 400.
    /// With the `woff` feature it reads WOFF and WOFF2.
    ///
    /// With the `sheets` feature it also reads a BMFont file of at most 16 MiB, and
    /// the pages that it names. See [`bitmap_size`](Self::bitmap_size).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref(), 0)
    }

    pub(crate) fn read(files: &dyn Files, path: &Path, index: u32) -> Result<Self> {
        let bytes = files.read(path, MAX_FILE_BYTES)?;
        #[cfg(feature = "sheets")]
        if bmfont::is_one(&bytes) {
            return bmfont::open(files, &bytes, path);
        }
        let bytes = container::unpacked(bytes).map_err(|error| error.in_file(path))?;
        Self::of_file(FontFile::new(bytes, Some(path)), index)
    }

    /// As [`open`](Self::open), for the contents of a TrueType or OpenType file. They are copied.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::check_len(bytes.len(), MAX_FILE_BYTES)?;
        #[cfg(feature = "sheets")]
        if bmfont::is_one(bytes) {
            let cause = "a BMFont file needs its pages: use `Font::from_bmfont`";
            return Err(crate::error::Error::new(crate::error::ErrorKind::Unsupported, cause));
        }
        Self::of_file(FontFile::new(container::unpacked(bytes.to_vec())?, None), 0)
    }

    /// The face at `index`, from 0, of the collection that this font came from. It has no
    /// fallbacks. A file that is not a collection has only face 0.
    pub fn face(&self, index: u32) -> Result<Self> {
        if index == 0 && self.bitmap_size().is_some() {
            return Ok(Self::of(self.faces()[0].with_instance(Instance::default())));
        }
        Ok(Self::of(self.faces()[0].sibling(index, Instance::default())?))
    }

    /// A copy that takes from `next` the characters that this font and its fallbacks lack.
    #[must_use]
    pub fn fallback(&self, next: Font) -> Self {
        let families = self.0.families.iter().chain(&next.0.families).cloned();
        Self(Chain::new(families, self.0.installed.or(next.0.installed)))
    }

    /// A copy with `face` added to its first family, for text of that face's weight and slant.
    ///
    /// ```no_run
    /// # use quadrille::prelude::*;
    /// let body = Font::open("Body.ttf")?.with_face(Font::open("Body-Bold.ttf")?);
    /// let heading = TextStyle::new(24.0).font(&body).bold(true);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    #[must_use]
    pub fn with_face(&self, face: Font) -> Self {
        let mut families = self.0.families.to_vec();
        let faces = families[0].faces.iter().chain(face.0.families[0].faces.iter());
        families[0].faces = faces.cloned().collect();
        Self(Chain::new(families, self.0.installed))
    }

    /// A copy in which each family of the chain has this weight, or the nearest that it offers: 400
    /// is regular and 700 is bold. It is rounded, and NaN changes nothing.
    ///
    /// Unlike [`TextStyle::weight`](crate::TextStyle::weight), it never uses a synthetic bold.
    #[must_use]
    pub fn weight(&self, weight: f32) -> Self {
        let Some(weight) = Emphasis::default().with_weight(weight).weight else {
            return self.clone();
        };
        Self(self.0.changed(|it| (it.weight, it.may_embolden) = (weight.into(), false)))
    }

    /// A copy with the variation axis `tag`, such as `b"wdth"` or `b"opsz"`, set to `value` in each variable
    /// font that has it. The value is clamped to the axis's range, and NaN changes nothing.
    #[must_use]
    pub fn axis(&self, tag: &[u8; 4], value: f32) -> Self {
        match Tag::new(tag) {
            _ if value.is_nan() => self.clone(),
            WEIGHT_AXIS => self.weight(value),
            tag => Self(
                self.0.changed(|it| instance::set(&mut it.instance.axes, tag, value.to_bits())),
            ),
        }
    }

    /// A copy with the OpenType feature `tag` on (1), off (0) or set to the number of an alternate, in each
    /// font that has it. Needs the `shaping` feature.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let small_capitals = Font::default().feature(b"smcp", 1).feature(b"liga", 0);
    /// ```
    #[must_use]
    pub fn feature(&self, tag: &[u8; 4], value: u32) -> Self {
        Self(self.0.changed(|it| instance::set(&mut it.instance.features, Tag::new(tag), value)))
    }

    /// A copy with the letter forms of a language, given as in BCP 47: `"tr"`, `"sr"`, `"zh-Hant"`.
    /// Needs the `shaping` feature.
    #[must_use]
    pub fn language(&self, language: &str) -> Self {
        let language = Arc::<str>::from(language);
        Self(self.0.changed(|it| it.instance.language = Some(language.clone())))
    }

    /// A copy with light hinting: at up to 36 device pixels per em, glyph heights snap to whole pixels, which
    /// makes small text crisper at a low pixel density. Widths and layout stay as they are.
    #[must_use]
    pub fn hinted(&self, is_hinted: bool) -> Self {
        data::HINTER.get_or_init(|| hinting::trace);
        Self(self.0.changed(|it| it.instance.is_hinted = is_hinted))
    }

    /// The font for text with this `emphasis`.
    #[inline]
    pub(crate) fn emphasized(&self, emphasis: Emphasis) -> Self {
        if emphasis == Emphasis::default() {
            self.clone()
        } else {
            Self(self.0.emphasized(emphasis))
        }
    }

    /// The family name of the chain's first font. Empty if the file gives none.
    ///
    /// ```
    /// assert_eq!(quadrille::Font::default().family(), "Noto Sans");
    /// ```
    pub fn family(&self) -> &str {
        self.faces()[0].family()
    }

    /// If the chain's first font is a bitmap font, the text size at which one of its texels is one
    /// pixel. It is crisp at whole multiples of that.
    pub fn bitmap_size(&self) -> Option<f32> {
        self.faces()[0].bitmap_size()
    }

    /// Whether this font or one of its fallbacks can draw `character`.
    ///
    /// ```
    /// let font = quadrille::Font::default();
    /// assert!(font.has_glyph('é') && !font.has_glyph('中'));
    /// ```
    pub fn has_glyph(&self, character: char) -> bool {
        self.0.choose([character].into_iter(), |_| true).is_some()
    }

    /// Equal for two fonts only if they have the same faces.
    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    #[inline]
    pub(crate) fn chain(&self) -> &Chain {
        &self.0
    }

    /// The chosen face of each family of the chain. Never empty.
    #[inline]
    pub(crate) fn faces(&self) -> &[Face] {
        &self.0.faces
    }

    fn of_file(file: FontFile, index: u32) -> Result<Self> {
        Ok(Self::of(Face::of(reader::any(file, index, Instance::default())?)))
    }

    fn of(face: Face) -> Self {
        Self(Chain::new([Family::of(face)], None))
    }
}

impl Default for Font {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Font> = LazyLock::new(|| {
            let file = FontFile::new(built_in::FILE, None);
            Font::of(Face::of(
                reader::built_in(file, 0, Instance::default()).expect("the built-in font"),
            ))
        });
        BUILT_IN.clone()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Font")?;
        f.debug_list().entries(self.faces().iter().map(Face::family)).finish()
    }
}

#[cfg(test)]
mod tests;
