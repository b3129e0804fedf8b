//! The measures that hold for a whole face.

/// A face's measures, in ems. Offsets point down from the baseline, to the top of a stroke.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FaceMetrics {
    pub units_per_em: f32,
    /// Both are positive for an ordinary face.
    pub ascent: f32,
    pub descent: f32,
    pub line_gap: f32,
    pub underline_offset: f32,
    pub underline_thickness: f32,
    pub strike_offset: f32,
    pub strike_thickness: f32,
}

impl FaceMetrics {
    /// Usual values stand in for those that the face leaves out.
    pub(super) fn of(tables: &ttf_parser::Face<'_>) -> Self {
        let units_per_em = f32::from(tables.units_per_em());
        let ems = |units: i16| f32::from(units) / units_per_em;
        let stroke = |line: Option<ttf_parser::LineMetrics>| {
            let line = line.filter(|line| line.thickness > 0)?;
            Some((-ems(line.position), ems(line.thickness)))
        };
        let (underline_offset, underline_thickness) =
            stroke(tables.underline_metrics()).unwrap_or((0.1, 0.05));
        let (strike_offset, strike_thickness) =
            stroke(tables.strikeout_metrics()).unwrap_or((-0.3, underline_thickness));
        // Some fonts give the descender with the wrong sign.
        let extent = (ems(tables.ascender()), ems(tables.descender()).abs());
        let (ascent, descent) = if extent.0 + extent.1 > 0.0 { extent } else { (0.8, 0.2) };
        Self {
            units_per_em,
            ascent,
            descent,
            line_gap: ems(tables.line_gap()).max(0.0),
            underline_offset,
            underline_thickness,
            strike_offset,
            strike_thickness,
        }
    }
}
