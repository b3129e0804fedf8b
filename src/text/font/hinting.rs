//! Light hinting: the heights of a glyph are moved to whole pixels, and its widths are left alone.

use std::sync::Arc;

use skrifa::MetadataProvider;
use skrifa::outline::{DrawSettings, Engine, HintingInstance, HintingOptions, SmoothMode, Target};
use skrifa::prelude::Size;

use super::data::FaceData;
use super::outline::Outline;
use crate::platform::sync;

/// The hinted outline, in ems. None if the glyph is to be drawn unhinted.
pub(super) fn trace(face: &FaceData, glyph: u16, size: f32) -> Option<Outline> {
    (glyph != 0 && face.own_outline(glyph).is_some()).then_some(())?;
    let (hinter, mut outline) = (hinter(face, size)?, Outline::default());
    let own = face.tables().font.outline_glyphs().get(glyph.into())?;
    own.draw(DrawSettings::hinted(&hinter, false), &mut outline).ok()?;
    Some(face.instance().restyled(outline.in_ems(size)?))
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
