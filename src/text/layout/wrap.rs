//! Measuring graphemes along a line, and finding where it must end.

use std::ops::Range;

use super::grapheme::{Grapheme, GraphemeKind};
use super::source::{Isolate, NO_SPAN, Source};
use crate::text::Align;

pub(super) struct Ruler {
    tab_width: f64,
    spacing: f64,
}

impl Ruler {
    pub fn new(source: &Source) -> Self {
        Self { tab_width: source.tab_width(), spacing: source.setting().letter_spacing.into() }
    }

    /// The advance of a grapheme that starts `pen` from the start of its line.
    #[inline]
    pub fn advance(&self, grapheme: &Grapheme, pen: f64) -> f64 {
        if grapheme.kind != GraphemeKind::Tab || self.tab_width <= 0.0 {
            return grapheme.advance;
        }
        // Rounding must not leave the pen just short of the stop that it is on.
        ((pen / self.tab_width + 1e-4).floor() + 1.0) * self.tab_width - pen
    }

    /// The letter spacing in a grapheme's advance, which does not count at the end of a line.
    #[inline]
    pub fn gap(&self, grapheme: &Grapheme) -> f64 {
        if self.spacing != 0.0 && grapheme.is_spaced() {
            self.spacing.max(-grapheme.advance.abs())
        } else {
            0.0
        }
    }

    /// The index of the first grapheme that reaches past `width`. Whitespace hangs, so it never does.
    pub fn overflow(&self, graphemes: &[Grapheme], width: f64) -> Option<usize> {
        let (width, mut pen) = (with_slack(width), 0.0);
        graphemes.iter().position(|grapheme| {
            pen += self.advance(grapheme, pen);
            !grapheme.is_blank() && pen - self.gap(grapheme) > width
        })
    }

    /// How many graphemes go on the line, which is at least one. None if they all do.
    pub fn line_len(&self, graphemes: &[Grapheme], width: f64) -> Option<usize> {
        if width.is_infinite() {
            return None;
        }
        let mut over = self.overflow(graphemes, width)?;
        if over == 0 {
            over = 1 + graphemes[1..].iter().position(|grapheme| !grapheme.is_blank())?;
        }
        Some((1..=over).rfind(|&index| graphemes[index].may_start_line).unwrap_or(over))
    }
}

/// Widens `width` by an `f32` rounding error, so that text fits the width that it was measured at.
pub(super) fn with_slack(width: f64) -> f64 {
    width * (1.0 + 2e-7)
}

/// The number of graphemes before the blanks at the end.
pub(super) fn trimmed_len(graphemes: &[Grapheme]) -> usize {
    graphemes.iter().rposition(|grapheme| !grapheme.is_blank()).map_or(0, |last| last + 1)
}

/// The ascent and the descent of a line that holds these spans, and its room above and below its baseline.
/// Fallback faces do not count, so that the lines of one style are all as high.
#[inline]
pub(super) fn extents(source: &Source, spans: impl Iterator<Item = u32>) -> [f64; 4] {
    let measure = |span| {
        let rise = f64::from(source.rise(span));
        if let Some(size) = source.inline_box(span) {
            return [0.0, 0.0, rise + f64::from(size.y), -rise];
        }
        let metrics = source.chain(span).first().metrics();
        let [ascent, descent, gap, factor] =
            [metrics.ascent, metrics.descent, metrics.line_gap, source.setting().line_height]
                .map(f64::from);
        let half_gap = 0.5 * if factor < 0.0 { gap } else { factor - ascent - descent };
        [(ascent, rise), (descent, -rise), (ascent + half_gap, rise), (descent + half_gap, -rise)]
            .map(|(ems, shift)| ems * f64::from(source.size(span)) + shift)
    };
    let own = spans.filter(|&span| !source.spans.is_empty() && source.is_shown(span)).map(measure);
    own.fold(measure(NO_SPAN), |a, b| std::array::from_fn(|i| a[i].max(b[i])))
}

/// The fraction of a line's spare width that lies to its left.
#[inline]
pub(super) fn share(align: Align, is_rtl: bool) -> f32 {
    match (align, is_rtl) {
        (Align::Left, _) | (Align::Start, false) | (Align::End, true) => 0.0,
        (Align::Center, _) => 0.5,
        _ => 1.0,
    }
}

/// The paragraph being set.
pub(super) struct Paragraph {
    pub bytes: Range<usize>,
    pub span: u32,
    pub is_rtl: bool,
    pub isolates: Vec<Isolate>,
    pub ruler: Ruler,
}
