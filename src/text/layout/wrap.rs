//! Measuring graphemes along a line, and finding where it must end.

use super::grapheme::{Grapheme, GraphemeKind};
use super::source::Source;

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

    /// The first grapheme that reaches past `width`. Blanks hang, so they never do.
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

/// Text fits the width that it was measured at, though that was rounded to an `f32`.
pub(super) fn with_slack(width: f64) -> f64 {
    width * (1.0 + 2e-7)
}

/// The number of graphemes before the blanks at the end.
pub(super) fn trimmed_len(graphemes: &[Grapheme]) -> usize {
    graphemes.iter().rposition(|grapheme| !grapheme.is_blank()).map_or(0, |last| last + 1)
}
