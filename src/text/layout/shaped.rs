//! Graphemes with their glyphs, in the order of the text.

use std::ops::Range;

use super::Glyph;
use super::grapheme::{Bond, Grapheme, GraphemeKind, MAX_CHARS, choose_face};
use super::shaper::{ShapedGlyph, ShapingRun, Workspace, simple_len};
use super::source::{Source, scale};
use crate::text::font::{MISSING_ADVANCE, is_pictograph};

#[derive(Default)]
pub(super) struct Shaped {
    pub graphemes: Vec<Grapheme>,
    /// Each glyph's x is relative to the left edge of its grapheme.
    pub glyphs: Vec<Glyph>,
}

impl Shaped {
    pub fn clear(&mut self) {
        self.graphemes.clear();
        self.glyphs.clear();
    }

    /// Forgets the first `count` graphemes, which must not be all that were shaped.
    pub fn drop_first(&mut self, count: usize) {
        let glyphs = self.graphemes[count].first_glyph;
        self.graphemes.drain(..count);
        self.glyphs.drain(..glyphs as usize);
        self.graphemes.iter_mut().for_each(|grapheme| grapheme.first_glyph -= glyphs);
    }

    /// Shapes the graphemes from `start` on, anew if they were shaped before.
    pub fn shape_from(&mut self, mut start: usize, source: &Source, work: &mut Workspace) {
        self.glyphs.truncate(self.graphemes[..start].last().map_or(0, |last| last.glyphs().end));
        while let Some(&first) = self.graphemes.get(start) {
            let face = |g: &Grapheme| source.chain(g.span).face(g.face).id();
            let is_alike = |next: &&Grapheme| {
                next.is_shaped()
                    && (next.level, next.script) == (first.level, first.script)
                    && ((next.span, next.face) == (first.span, first.face)
                        || face(next) == face(&first)
                            && source.size(next.span) == source.size(first.span)
                            && source.rise(next.span) == source.rise(first.span))
            };
            if first.is_shaped() {
                let count = 1 + self.graphemes[start + 1..].iter().take_while(is_alike).count();
                self.shape_run(start..start + count, source, work);
                start += count;
            } else {
                self.set_alone(start, source);
                start += 1;
            }
        }
    }

    /// Adds a hyphen, or an ellipsis: "…", or three full stops if no face has that.
    pub fn push_mark(
        &mut self,
        (kind, level): (GraphemeKind, u8),
        bytes: Range<usize>,
        span: u32,
        source: &Source,
    ) {
        let forms: &[_] = if kind == GraphemeKind::Hyphen { &["-"] } else { &["…", "."] };
        let face = forms.iter().find_map(|form| choose_face(source.chain(span), form)).unwrap_or(0);
        self.graphemes.push(Grapheme { face, level, ..Grapheme::new(kind, bytes, span) });
        self.set_alone(self.graphemes.len() - 1, source);
    }

    /// Leaves out the hyphen or the ellipsis of a line that has no room for it.
    pub fn hide_marks(&mut self) {
        for mark in &mut self.graphemes {
            if matches!(mark.kind, GraphemeKind::Hyphen | GraphemeKind::Ellipsis) {
                (mark.kind, mark.advance, mark.glyph_count) = (GraphemeKind::Hidden, 0.0, 0);
            }
        }
    }

    /// Gives glyphs to a grapheme that the shaper does not see.
    fn set_alone(&mut self, index: usize, source: &Source) {
        let grapheme = &mut self.graphemes[index];
        let face = &*source.chain(grapheme.span).face(grapheme.face);
        let (id, count) = match grapheme.kind {
            GraphemeKind::Missing => (0, 1),
            GraphemeKind::Hyphen => (face.glyph('-').unwrap_or(0), 1),
            GraphemeKind::Ellipsis => {
                face.glyph('…').map_or((face.glyph('.').unwrap_or(0), 3), |g| (g, 1))
            }
            _ => (0, 0),
        };
        (grapheme.first_glyph, grapheme.glyph_count) = (self.glyphs.len() as u32, count);
        (grapheme.advance, grapheme.bond) = (0.0, Bond::Free);
        if grapheme.kind == GraphemeKind::InlineBox {
            grapheme.advance = source.inline_box(grapheme.span).unwrap_or_default().x.into();
        }
        for _ in 0..count {
            self.glyphs.push(Glyph::new(id, grapheme.advance as f32, 0));
            // The box of a missing glyph takes room even where the face gives it none.
            let advance = Some(face.advance(id)).filter(|advance| *advance > 0.0);
            let advance = advance.unwrap_or(face.metrics().units_per_em * MISSING_ADVANCE);
            grapheme.advance += f64::from(advance) * scale(face, source.size(grapheme.span));
        }
        add_spacing(grapheme, source);
    }

    fn shape_run(&mut self, range: Range<usize>, source: &Source, work: &mut Workspace) {
        let graphemes = &mut self.graphemes[range];
        let (first, text) = (graphemes[0], source.text);
        let bytes = first.start as usize..graphemes[graphemes.len() - 1].end as usize;
        let face = &*source.chain(first.span).face(first.face);
        let (shaper, setting, own) = (face.shaper(), source.setting(), &text[bytes.clone()]);
        // Some emoji fonts form their flags and sequences with ligatures.
        let ligatures = setting.has_ligatures()
            || !first.script.has_separate_letters()
            || face.has_color() && own.contains(is_pictograph);

        let is_from_table = (!first.is_rtl() && simple_len(own).0 == own.len())
            && shaper
                .table(face, first.script, ligatures)
                .is_some_and(|table| table.shape(face, own, work));
        if !is_from_table {
            let chars = graphemes.iter().zip(0..).flat_map(|(grapheme, index)| {
                text[grapheme.bytes()].chars().take(MAX_CHARS).map(move |c| (c, index))
            });
            let (before, after) = (&text[..bytes.start], &text[bytes.end..]);
            let run = ShapingRun {
                script: first.script,
                is_rtl: first.is_rtl(),
                ligatures,
                before,
                after,
            };
            shaper.shape(face, &run, chars, work);
        }

        let scale = scale(face, source.size(first.span));
        let mut start = 0;
        let mut share_out = |glyphs: &[ShapedGlyph], next: Option<&[ShapedGlyph]>| {
            let end = next.map_or(graphemes.len(), |next| next[0].cluster as usize);
            let end = end.min(graphemes.len());
            if start < end {
                add_cluster(&mut graphemes[start..end], glyphs, scale, &mut self.glyphs);
                add_spacing(&mut graphemes[end - 1], source);
                start = end;
            }
        };
        let mut clusters = work.glyphs.chunk_by(|a, b| a.cluster == b.cluster);
        let mut next = || if first.is_rtl() { clusters.next_back() } else { clusters.next() };
        let mut cluster = Some(next().unwrap_or_default());
        while let Some(glyphs) = cluster {
            cluster = next();
            share_out(glyphs, cluster);
        }
    }
}

/// Gives the glyphs of one cluster, which run from left to right, to its graphemes.
#[inline]
fn add_cluster(
    graphemes: &mut [Grapheme],
    glyphs: &[ShapedGlyph],
    scale: f64,
    out: &mut Vec<Glyph>,
) {
    let glyphs = &glyphs[..glyphs.len().min(u16::MAX.into())];
    let width = glyphs.iter().map(|glyph| f64::from(glyph.advance)).sum::<f64>() * scale;
    let share = width / graphemes.len() as f64;
    let first_glyph = out.len() as u32;
    let mut pen = if graphemes[0].is_rtl() { share - width } else { 0.0 };
    for glyph in glyphs {
        let [x, y] = glyph.offset;
        out.push(Glyph::new(glyph.id, (pen + f64::from(x) * scale) as f32, y));
        pen += f64::from(glyph.advance) * scale;
    }
    for grapheme in graphemes.iter_mut() {
        (grapheme.first_glyph, grapheme.glyph_count) = (out.len() as u32, 0);
        (grapheme.advance, grapheme.bond) = (share, Bond::Ligature);
    }
    let first = &mut graphemes[0];
    (first.first_glyph, first.glyph_count) = (first_glyph, glyphs.len() as u16);
    first.bond = if glyphs.iter().any(|glyph| glyph.is_tied) { Bond::Context } else { Bond::Free };
}

#[inline]
fn add_spacing(grapheme: &mut Grapheme, source: &Source) {
    let spacing = source.setting().letter_spacing;
    if spacing != 0.0 && grapheme.is_spaced() {
        grapheme.advance = (grapheme.advance + f64::from(spacing)).max(0.0);
    }
}
