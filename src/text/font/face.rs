//! One face of a font file, with what shaping has worked out about it.

use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use skrifa::MetadataProvider;

use super::container::FontFile;
use super::data::FaceData;
use super::instance::Instance;
use super::metrics::FaceMetrics;
use super::outline::Polygons;
use super::{reader, tables};
use crate::error::Result;
use crate::memory::cache::{Entry, Keyed};
use crate::platform::sync;
use crate::text::layout::Shaper;
use crate::text::raster::{Bitmap, Coverage, Request};

/// One instance of a face. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Face(Arc<Shared>);

struct Shared {
    id: u64,
    data: FaceData,
    /// Without them, asking for a weight in each frame would set up its shaper anew.
    other_instances: Mutex<Keyed<Instance, Face, 8>>,
    /// For the layered glyphs that were asked about, whether a layer has the colour of the text.
    takes_text_color: Mutex<HashMap<u16, bool>>,
    shaper: OnceLock<Shaper>,
}

impl Entry for Face {
    fn heap_bytes(&self) -> usize {
        Self::WORKED_OUT_BYTES
    }
}

impl Face {
    /// About what shaping comes to know of one.
    pub(super) const WORKED_OUT_BYTES: usize = 256 << 10;

    pub(super) fn new(file: FontFile, index: u32, instance: Instance) -> Result<Self> {
        let parsed = tables::parse(&file.bytes, index, &instance);
        let parsed = parsed.map_err(|error| file.blame(error))?;
        let bitmaps = super::strikes::read(parsed.borrow_dependent());
        parsed.borrow_dependent().check(bitmaps.is_some()).map_err(|error| file.blame(error))?;
        let mut data = FaceData::new(file, index, instance, parsed, &reader::ANY);
        if let Some(size) = bitmaps.as_ref().map(|it| it.size) {
            let FaceMetrics { ascent, descent, line_gap, .. } = &mut data.metrics;
            for length in [ascent, descent, line_gap] {
                *length = (*length * size).round() / size;
            }
            data.metrics.units_per_em = size;
        }
        Ok(Self::of(FaceData { bitmaps: bitmaps.map(Arc::new), ..data }))
    }

    /// The same for the file of the built-in font.
    pub(super) fn built_in(file: FontFile, index: u32, instance: Instance) -> Result<Self> {
        let parsed = tables::parse_fixed(&file.bytes, index)?;
        Ok(Self::of(FaceData::new(file, index, instance, parsed, &reader::BUILT_IN)))
    }

    #[cfg(feature = "sheets")]
    pub(super) fn of_bitmaps(
        bitmaps: super::bitmaps::Bitmaps,
        metrics: FaceMetrics,
        family: &str,
        path: Option<&std::path::Path>,
    ) -> Self {
        let file = FontFile::new(super::container::assemble(&mut []), path);
        let parsed = tables::parse_fixed(&file.bytes, 0).expect("a font of no tables");
        let data = FaceData::new(file, 0, Instance::default(), parsed, &reader::BMFONT);
        Self::of(FaceData { metrics, family: family.into(), bitmaps: Some(bitmaps.into()), ..data })
    }

    fn of(data: FaceData) -> Self {
        let id = FixedState::default().hash_one((data.file.id, data.index, &data.instance));
        let (other_instances, takes_text_color, shaper) = Default::default();
        Self(Arc::new(Shared { id, data, other_instances, takes_text_color, shaper }))
    }

    /// Another face of the same file.
    pub(super) fn sibling(&self, index: u32, instance: Instance) -> Result<Self> {
        (self.reader.open)(self.file.clone(), index, instance)
    }

    /// Another instance of a bitmap font, which shares its glyphs.
    fn with_same_bitmaps(&self, instance: Instance) -> Result<Self> {
        let parsed = tables::parse_fixed(&self.file.bytes, self.index)?;
        let data = FaceData::new(self.file.clone(), self.index, instance, parsed, self.reader);
        let (family, bitmaps) = (self.family.clone(), self.bitmaps.clone());
        Ok(Self::of(FaceData { metrics: self.metrics, family, bitmaps, ..data }))
    }

    /// Another instance of this face, with each axis as near as it goes.
    pub(super) fn set_up(&self, mut instance: Instance) -> Self {
        let axes = self.tables().font.axes();
        instance.axes.retain_mut(|(tag, bits)| {
            let Some(axis) = axes.get_by_tag(*tag) else { return false };
            let value = f32::from_bits(*bits).max(axis.min_value()).min(axis.max_value());
            *bits = value.to_bits();
            value != axis.default_value()
        });
        if self.bitmaps.is_some() {
            let Instance { is_emboldened, is_slanted, .. } = instance;
            instance = Instance { is_emboldened, is_slanted, ..Instance::default() };
        }
        if instance == self.instance {
            return self.clone();
        }
        let new = || {
            let new = match self.bitmaps {
                Some(_) => self.with_same_bitmaps(instance.clone()),
                None => self.sibling(self.index, instance.clone()),
            };
            new.unwrap_or_else(|_| self.clone())
        };
        let mut kept = sync::lock(&self.0.other_instances);
        kept.get_or_insert_with(instance.clone(), new).clone()
    }

    /// The same for the same instance of the same face of one reading of a file.
    #[inline]
    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub fn family(&self) -> &str {
        &self.family
    }

    /// None if the glyph is an outline, and not texels or layers.
    pub fn draw_picture(&self, request: Request) -> Option<Bitmap> {
        (self.reader.draw_picture)(self, request)
    }

    /// None if the outline or the face is not one for fontdue.
    pub fn fill_by_fontdue(&self, polygons: &Polygons) -> Option<Coverage> {
        (self.reader.fill_by_fontdue)(polygons)
    }

    /// Whether any of `glyphs` has colours of its own, and the text's among them.
    pub fn takes_text_color(&self, mut glyphs: impl Iterator<Item = u16>) -> bool {
        let mut known = sync::lock(&self.0.takes_text_color);
        glyphs.any(|glyph| {
            *known.entry(glyph).or_insert_with(|| (self.reader.paints_text_color)(self, glyph))
        })
    }

    /// What layout has worked out about this face.
    #[inline]
    pub fn shaper(&self) -> &Shaper {
        self.0.shaper.get_or_init(|| Shaper::new(self))
    }
}

impl Deref for Face {
    type Target = FaceData;

    #[inline]
    fn deref(&self) -> &FaceData {
        &self.0.data
    }
}

impl std::fmt::Debug for Face {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Face").field(&self.family()).field(&self.instance).finish()
    }
}
