//! One face of a font file, with its shaper and caches.

use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use skrifa::MetadataProvider;

use super::data::FaceData;
use super::instance::Instance;
use super::tables;
use crate::error::Result;
use crate::memory::cache::{Entry, Keyed};
use crate::platform::sync;
use crate::text::layout::ShapingFace;

/// One instance of a face. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Face(Arc<Shared>);

struct Shared {
    id: u64,
    data: ShapingFace,
    /// Cached, or else asking for a weight in each frame would set up a new shaper each time.
    other_instances: Mutex<Keyed<Instance, Face, 8>>,
    /// For each COLR glyph that was asked about, whether a layer has the colour of the text.
    takes_text_color: Mutex<HashMap<u16, bool>>,
}

impl Entry for Face {
    fn heap_bytes(&self) -> usize {
        Self::SHAPING_CACHE_BYTES
    }
}

impl Face {
    /// An estimate of the memory that a face's shaping caches take.
    pub(super) const SHAPING_CACHE_BYTES: usize = 256 << 10;

    #[cfg(feature = "sheets")]
    pub(super) fn of_bitmaps(
        bitmaps: super::bitmaps::Bitmaps,
        metrics: super::metrics::FaceMetrics,
        family: &str,
        path: Option<&std::path::Path>,
    ) -> Self {
        let file = super::container::FontFile::new(super::container::assemble(&mut []), path);
        let parsed = tables::parse_fixed(&file.bytes, 0).expect("a font of no tables");
        let data = FaceData::new(file, 0, Instance::default(), parsed, &super::reader::BMFONT);
        Self::of(FaceData { metrics, family: family.into(), bitmaps: Some(bitmaps.into()), ..data })
    }

    pub(super) fn of(data: FaceData) -> Self {
        let id = FixedState::default().hash_one((data.file.id, data.index, &data.instance));
        let (data, (other_instances, takes_text_color)) =
            (ShapingFace::new(data), Default::default());
        Self(Arc::new(Shared { id, data, other_instances, takes_text_color }))
    }

    /// Another face of the same file.
    pub(super) fn sibling(&self, index: u32, instance: Instance) -> Result<Self> {
        (self.reader.open)(self.file.clone(), index, instance).map(Self::of)
    }

    /// Another instance of a bitmap font, which shares its glyphs.
    fn with_same_bitmaps(&self, instance: Instance) -> Result<Self> {
        let parsed = tables::parse_fixed(&self.file.bytes, self.index)?;
        let data = FaceData::new(self.file.clone(), self.index, instance, parsed, self.reader);
        let (family, bitmaps) = (self.family.clone(), self.bitmaps.clone());
        Ok(Self::of(FaceData { metrics: self.metrics, family, bitmaps, ..data }))
    }

    /// Another instance of this face, with each axis value clamped to the axis's range.
    pub(super) fn with_instance(&self, mut instance: Instance) -> Self {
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

    /// Equal for faces with the same index and instance from the same load of a file.
    #[inline]
    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub fn family(&self) -> &str {
        &self.family
    }

    /// Whether any of `glyphs` is a colour glyph with a layer in the text's colour.
    pub fn takes_text_color(&self, mut glyphs: impl Iterator<Item = u16>) -> bool {
        let mut known = sync::lock(&self.0.takes_text_color);
        glyphs.any(|glyph| {
            *known.entry(glyph).or_insert_with(|| (self.reader.paints_text_color)(self, glyph))
        })
    }
}

impl Deref for Face {
    type Target = ShapingFace;

    #[inline]
    fn deref(&self) -> &ShapingFace {
        &self.0.data
    }
}

impl std::fmt::Debug for Face {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Face").field(&self.family()).field(&self.instance).finish()
    }
}
