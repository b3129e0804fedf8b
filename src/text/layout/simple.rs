//! The fast path for plain paragraphs of simple characters, which are set from a table without grapheme
//! segmentation. The result equals a full layout's, and any other text falls back to a full layout.

use std::ops::Range;

use super::line::{LineEnd, LineFrame, LineWriter};
use super::shaper::{self, Script, ShapedGlyph};
use super::source::{NO_SPAN, line_ending, scale};
use super::typesetter::{PIECE, Typesetter};
use super::wrap::with_slack;
use super::{Glyph, GlyphRun, breaks};

/// Few characters are narrower than this, in ems. Text that overflows at this width is assumed to wrap.
const NARROW: f32 = 0.4;

/// A line break opportunity.
#[derive(Clone, Copy, Default)]
struct Break {
    byte: usize,
    glyph: usize,
    pen: i64,
    /// Whether the glyphs on the two sides of the break would differ if they were shaped apart.
    is_tied: bool,
}

impl Typesetter {
    /// Sets the paragraph at `start` and gives its end, if it is simple.
    #[inline]
    pub(super) fn set_simple(&mut self, start: usize, page: &mut LineWriter) -> Option<usize> {
        let (source, setting) = (page.source, page.source.setting());
        let (len, is_ascii) = shaper::simple_len(&source.text[start..]);
        let (text, after) = source.text[start..].split_at(len);
        let is_cut = setting.ellipsis && page.out.lines.len() + 1 == setting.line_limit();
        if !after.is_empty() && (is_cut || line_ending(after.as_bytes()).is_none())
            || (setting.wrap.is_finite() || !is_ascii) && text.len() > PIECE
        {
            return None;
        }

        let (face, size, bytes) = (&source.style.font.faces()[0], setting.size, start..start + len);
        let (first, scale, mut pen) = (page.out.glyphs.len(), scale(face, size), 0);
        let mut set = |(script, run)| {
            let table = face.shaper().table(face, script, setting.has_ligatures())?;
            table.set((face, run), scale, &mut pen, &mut self.work, &mut page.out.glyphs)
        };
        let may_wrap = setting.line_limit() == u32::MAX as usize && setting.wrap.is_finite();
        let outcome = match is_ascii {
            true if may_wrap && len as f32 * size * NARROW > setting.wrap => None,
            true => set((Script::LATIN, text)),
            false => shaper::script_runs(text).try_for_each(set),
        };
        let width = outcome.map(|()| shaper::pixels(pen.max(0), scale));
        if let Some(width) = width.filter(|&width| width <= setting.wrap) {
            close_line(page, bytes, first, width);
            return Some(start + len);
        }
        page.out.glyphs.truncate(first);
        may_wrap.then(|| self.wrap_simple(bytes, page))?
    }

    #[inline(never)]
    fn wrap_simple(&mut self, bytes: Range<usize>, page: &mut LineWriter) -> Option<usize> {
        let (out, bottom) = (&*page.out, page.bottom);
        let before = (out.lines.len(), out.runs.len(), out.glyphs.len(), out.size);
        let mut glyphs = std::mem::take(&mut self.unwrapped);
        let outcome = self.add_wrapped(bytes.clone(), &mut glyphs, page);
        self.unwrapped = glyphs;
        if outcome.is_none() {
            page.out.lines.truncate(before.0);
            page.out.runs.truncate(before.1);
            page.out.glyphs.truncate(before.2);
            (page.out.size, page.bottom) = (before.3, bottom);
        }
        outcome.map(|()| bytes.end)
    }

    /// None if a line would have to break inside a word or a ligature. `glyphs` is working memory.
    fn add_wrapped(
        &mut self,
        bytes: Range<usize>,
        glyphs: &mut Vec<ShapedGlyph>,
        page: &mut LineWriter,
    ) -> Option<()> {
        let (source, setting) = (page.source, page.source.setting());
        let (text, face) = (&source.text[bytes.clone()], &source.style.font.faces()[0]);
        let is_ascii = text.is_ascii();
        let (script, run) =
            if is_ascii { (Script::LATIN, text) } else { shaper::script_runs(text).next()? };
        let table = face.shaper().table(face, script, setting.has_ligatures())?;
        (run.len() == text.len() && table.shape(face, text, &mut self.work)).then_some(())?;
        std::mem::swap(glyphs, &mut self.work.glyphs);
        let scale = scale(face, setting.size);
        let room = (with_slack(setting.wrap.into()) / scale) as i64;

        let mut add_line = |from: Break, to: Break| {
            let (own, mut glyphs) = (&text[from.byte..to.byte], &glyphs[from.glyph..to.glyph]);
            if from.is_tied || to.is_tied {
                table.shape(face, own, &mut self.work).then_some(())?;
                glyphs = &self.work.glyphs;
            }
            let (first, mut pen) = (page.out.glyphs.len(), 0);
            page.out.glyphs.extend(glyphs.iter().map(|glyph| {
                let x = pen + i64::from(glyph.offset[0]);
                pen += i64::from(glyph.advance);
                Glyph::new(glyph.id, shaper::pixels(x, scale), glyph.offset[1])
            }));
            let spaces = glyphs.iter().rev().take(own.len() - own.trim_end_matches(' ').len());
            let inked = pen - spaces.map(|glyph| i64::from(glyph.advance)).sum::<i64>();
            let [full, width] = [pen, inked].map(|units| shaper::pixels(units.max(0), scale));
            // Trailing spaces at the end of a paragraph count towards the width, as far as they fit.
            let width =
                if to.byte < text.len() { width } else { full.min(setting.wrap).max(width) };
            close_line(page, bytes.start + from.byte..bytes.start + to.byte, first, width);
            (inked <= room).then_some(())
        };

        let (mut breaks, mut offsets) = (breaks::lines(text), text.char_indices().map(|it| it.0));
        let (mut line, mut latest, mut at) = (Break::default(), None, Break::default());
        let (mut next_break, mut characters_passed) = (breaks.find(|byte| *byte > 0), 0);
        for cluster in glyphs.chunk_by(|a, b| a.cluster == b.cluster) {
            let next = glyphs.get(at.glyph + cluster.len()).map(|glyph| glyph.cluster as usize);
            let end = match next {
                Some(next) if is_ascii => next,
                Some(next) => {
                    offsets.nth(next - std::mem::replace(&mut characters_passed, next + 1))?
                }
                None => text.len(),
            };
            while let Some(byte) = next_break.filter(|byte| *byte < end) {
                let is_tied = cluster.iter().any(|glyph| glyph.is_tied);
                latest = (byte == at.byte).then_some(Break { is_tied, ..at });
                next_break = breaks.next();
            }
            let pen = at.pen + cluster.iter().map(|glyph| i64::from(glyph.advance)).sum::<i64>();
            while pen - line.pen > room && &text[at.byte..end] != " " {
                let to = latest.take()?;
                add_line(std::mem::replace(&mut line, to), to)?;
            }
            at = Break { byte: end, glyph: at.glyph + cluster.len(), pen, is_tied: false };
        }
        add_line(line, at)
    }
}

/// Makes a line of the glyphs from the `first` on.
#[inline]
fn close_line(page: &mut LineWriter, bytes: Range<usize>, first: usize, width: f32) {
    let frame = LineFrame { bytes, span: NO_SPAN, is_rtl: false, indent: 0.0, end: LineEnd::Stops };
    let (mut line, style) = (page.open_line(&frame, std::iter::empty()), page.source.style);
    line.width = width;
    let (glyphs, size) = (first as u32..page.out.glyphs.len() as u32, style.setting.size);
    if !glyphs.is_empty() {
        let face = style.font.faces()[0].clone();
        page.out.runs.push(GlyphRun { glyphs, face, size, rise: 0.0, color: None });
        page.out.largest_size = size;
    }
    page.close_line(line);
}
