//! The metrics of a whole face.

use skrifa::MetadataProvider;
use skrifa::metrics::Decoration;
use skrifa::prelude::Size;

use super::tables::Tables;

/// A face's metrics, in ems. Offsets point down from the baseline, to the top of a stroke.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FaceMetrics {
    pub units_per_em: f32,
    /// Ascent and descent are both positive for an ordinary face.
    pub ascent: f32,
    pub descent: f32,
    pub line_gap: f32,
    pub underline_offset: f32,
    pub underline_thickness: f32,
    pub strike_offset: f32,
    pub strike_thickness: f32,
}

impl FaceMetrics {
    /// Reads the metrics, with typical values for any that the face leaves out.
    pub(super) fn of(tables: &Tables) -> Self {
        let own = tables.font.metrics(Size::unscaled(), tables.location);
        let units_per_em = f32::from(own.units_per_em);
        let ems = |units: f32| units / units_per_em;
        let stroke = |line: Option<Decoration>| {
            line.filter(|line| line.thickness > 0.0)
                .map(|line| (-ems(line.offset), ems(line.thickness)))
        };
        let (underline_offset, underline_thickness) = stroke(own.underline).unwrap_or((0.1, 0.05));
        let (strike_offset, strike_thickness) =
            stroke(own.strikeout).unwrap_or((-0.3, underline_thickness));
        let extent = (ems(own.ascent), ems(own.descent).abs());
        let (ascent, descent) = if extent.0 + extent.1 > 0.0 { extent } else { (0.8, 0.2) };
        Self {
            units_per_em,
            ascent,
            descent,
            line_gap: ems(own.leading).max(0.0),
            underline_offset,
            underline_thickness,
            strike_offset,
            strike_thickness,
        }
    }
}
