//! Light hinting: the heights of a glyph are moved to whole pixels, and its widths are left alone.

use std::sync::Arc;

use skrifa::MetadataProvider;
use skrifa::outline::{DrawSettings, Engine, HintingInstance, HintingOptions, SmoothMode, Target};
use skrifa::prelude::Size;

use super::contours::{GlyphContours, InEms};
use super::data::FaceData;
use super::instance::Recording;
use crate::cache::{Entry, Keyed};
use crate::sync;

/// Larger text gains nothing, and would change its shape as it zooms.
pub(super) const LARGEST: f32 = 36.0;

/// By the bits of their sizes.
pub(super) type Hinters = Keyed<u32, Option<Arc<HintingInstance>>, 1>;

impl Entry for Option<Arc<HintingInstance>> {
    fn heap_bytes(&self) -> usize {
        64 << 10
    }
}

/// None if the glyph is to be drawn unhinted, and then `pen` has been given nothing.
pub(super) fn trace(face: &FaceData, glyph: u16, size: f32, pen: &mut GlyphContours) -> Option<()> {
    (size <= LARGEST && glyph != 0 && face.is_traceable(glyph)).then_some(())?;
    let (hinter, mut outline) = (hinter(face, size)?, Recording::default());
    let settings = DrawSettings::hinted(&hinter, false);
    face.tables()
        .font
        .outline_glyphs()
        .get(glyph.into())?
        .draw(settings, &mut InEms::new(&mut outline, size))
        .ok()?;
    face.instance().restyle(outline, pen);
    Some(())
}

fn hinter(face: &FaceData, size: f32) -> Option<Arc<HintingInstance>> {
    let new = || {
        let (mode, tables) = (SmoothMode::Light, face.tables());
        let target =
            Target::Smooth { mode, symmetric_rendering: true, preserve_linear_metrics: true };
        let options = HintingOptions { engine: Engine::Auto(None), target };
        let outlines = tables.font.outline_glyphs();
        HintingInstance::new(&outlines, Size::new(size), tables.location, options)
            .ok()
            .map(Arc::new)
    };
    sync::lock(&face.hinters).get_or_insert_with(size.to_bits(), new).clone()
}
