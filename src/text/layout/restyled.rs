//! A finished layout of which only a part is shown, or whose glyphs are moved and coloured one by one.

use std::sync::Arc;

use glam::{Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::measured::Restyled;
use super::{Band, Glyph, GlyphRun, Line, TextLayout};
use crate::math::Color;
use crate::text::params::length;

/// One glyph of a [`TextLayout`], for [`TextLayout::map_glyphs`] to change.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayoutGlyph {
    /// The index of the glyph's grapheme in the text. For a ligature, the index of its first grapheme.
    pub grapheme: usize,
    /// The byte offset at which the glyph's grapheme starts.
    pub byte: usize,
    /// The glyph's origin on its baseline, in the layout's coordinates. Change this to move the glyph.
    pub position: Vec2,
    /// The glyph's colour. A transparent glyph is left out.
    pub color: Color,
}

impl TextLayout {
    /// The number of graphemes in the [`text`](Self::text): what a reader counts as characters.
    pub fn grapheme_count(&self) -> usize {
        self.text().graphemes(true).count()
    }

    /// A copy that draws only the first `count` graphemes, each at its position in the full text, so that a
    /// typewriter effect never makes a word jump to the next line. A ligature appears with its first letter.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas, seconds: f32) {
    /// let speech = TextLayout::new("It is dangerous to go alone", &TextStyle::new(16.0).wrap(120.0));
    /// canvas.draw_layout(&speech.first_graphemes((seconds * 30.0) as usize), vec2(8.0, 8.0));
    /// # }
    /// ```
    #[must_use]
    pub fn first_graphemes(&self, count: usize) -> Self {
        let Some((end, _)) = self.text().grapheme_indices(true).nth(count) else {
            return self.clone();
        };
        let mut shown = Vec::new();
        self.cover(0..end, |line, across| shown.push((line.bytes.start, across.start, across.end)));
        let keep_bands = |line: &Line, bands: &[Band], out: &mut Vec<Band>| {
            let first = shown.partition_point(|it| it.0 < line.bytes.start);
            for &(_, left, right) in shown[first..].iter().take_while(|it| it.0 == line.bytes.start)
            {
                let cut =
                    |it: &Band| Band { left: it.left.max(left), right: it.right.min(right), ..*it };
                out.extend(bands.iter().map(cut).filter(|band| band.left < band.right));
            }
        };
        self.restyled(|byte, _, _, _| byte < end, keep_bands)
    }

    /// A copy in which `change` has moved or coloured each glyph. The size and line metrics stay the same.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas, seconds: f32) {
    /// let spooky = TextLayout::new("Boo!", &TextStyle::new(32.0)).map_glyphs(|glyph| {
    ///     glyph.position.y += 4.0 * (seconds * 8.0 + glyph.grapheme as f32).sin();
    ///     glyph.color = Color::hsv(40.0 * glyph.grapheme as f32, 0.6, 1.0);
    /// });
    /// canvas.draw_layout(&spooky, vec2(8.0, 8.0));
    /// # }
    /// ```
    #[must_use]
    pub fn map_glyphs(&self, mut change: impl FnMut(&mut LayoutGlyph)) -> Self {
        let starts: Vec<_> = self.text().grapheme_indices(true).map(|(byte, _)| byte).collect();
        let origin = self.origin();
        let restyle = |byte: usize, line: &Line, run: &mut GlyphRun, glyph: &mut Glyph| {
            let position = origin + vec2(glyph.x, line.baseline - run.rise);
            let grapheme = starts.partition_point(|start| *start < byte);
            let color = run.color.unwrap_or(self.style.look.color);
            let mut own = LayoutGlyph { grapheme, byte, position, color };
            change(&mut own);
            glyph.x += length(own.position.x - position.x);
            run.rise -= length(own.position.y - position.y);
            run.color = Some(own.color);
            own.color.a != 0.0
        };
        self.restyled(restyle, |_, bands, out| out.extend_from_slice(bands))
    }

    /// `restyle` may change each glyph and a copy of its run, and says whether to keep it.
    fn restyled(
        &self,
        mut restyle: impl FnMut(usize, &Line, &mut GlyphRun, &mut Glyph) -> bool,
        keep_bands: impl Fn(&Line, &[Band], &mut Vec<Band>),
    ) -> Self {
        let own = self.restyled.clone().unwrap_or_else(|| Arc::new(self.flattened()));
        let Restyled { mut layout, mut offsets } = Restyled::default();
        (layout.size, layout.largest_size) = (own.layout.size, own.layout.largest_size);
        for line in &own.layout.lines {
            let (first_run, first_band) = (layout.runs.len(), layout.bands.len());
            for (run, index) in own.layout.runs_of(line).iter().flat_map(|run| {
                (run.glyphs.start as usize..run.glyphs.end as usize).map(move |index| (run, index))
            }) {
                let (mut run, mut glyph) = (run.clone(), own.layout.glyphs[index]);
                let offset = own.offsets.get(index).copied().unwrap_or(line.bytes.start);
                if !restyle(offset as usize, line, &mut run, &mut glyph) {
                    continue;
                }
                let is_in_order = layout.glyphs.last().is_some_and(|last| last.x <= glyph.x);
                let at = layout.glyphs.len() as u32;
                // Widen the culling margin, so that a glyph that was moved far is not culled.
                layout.largest_size = layout.largest_size.max(run.size + run.rise.abs());
                match layout.runs[first_run..].last_mut() {
                    Some(last) if is_in_order && last.looks_like(&run) => last.glyphs.end = at + 1,
                    _ => layout.runs.push(GlyphRun { glyphs: at..at + 1, ..run }),
                }
                layout.glyphs.push(glyph);
                offsets.push(offset);
            }
            keep_bands(line, own.layout.bands_of(line), &mut layout.bands);
            let runs = first_run as u32..layout.runs.len() as u32;
            let bands = first_band as u32..layout.bands.len() as u32;
            layout.lines.push(Line { runs, bands, ..line.clone() });
        }
        let mut copy = self.clone();
        copy.restyled = Some(Arc::new(Restyled { layout, offsets }));
        copy
    }

    fn flattened(&self) -> Restyled {
        let mut all = Restyled::default();
        all.layout.size = self.size();
        for placed in &self.blocks {
            let (block, offsets) = (&self.block(placed).layout, self.block(placed).glyph_offsets());
            let offset =
                |glyph: usize| placed.first_byte + offsets.get(glyph).copied().unwrap_or(0);
            let runs = block.lines.iter().flat_map(|line| block.runs_of(line));
            all.offsets
                .extend(runs.flat_map(|run| run.glyphs.clone()).map(|it| offset(it as usize)));
            block
                .lines
                .iter()
                .for_each(|line| all.layout.append(block, placed.moved(line), placed.top));
        }
        all
    }
}
