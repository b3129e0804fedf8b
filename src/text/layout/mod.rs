//! Text in, placed glyphs out. Every length is in logical pixels.

mod placed;

use glam::Vec2;

use super::{Face, TextStyle};
pub(crate) use placed::{Band, Glyph, GlyphRun, Layout, Line};

/// What layout keeps for each face.
pub(crate) struct Shaper;

impl Shaper {
    pub fn new(_: &Face) -> Self {
        Self
    }
}

/// Lays text out. It keeps its working memory from one call to the next.
#[derive(Default)]
pub(crate) struct Typesetter;

impl Typesetter {
    /// Replaces `out`, reusing its memory.
    pub fn plain(&mut self, text: &str, style: &TextStyle, out: &mut Layout) {
        out.clear();
        let (face, size) = (&style.font.faces()[0], style.setting.size);
        let metrics = face.metrics();
        for line in text.split('\n').filter(|_| style.has_valid_size()) {
            let (first, mut x) = (out.glyphs.len() as u32, 0.0);
            for c in line.chars().filter(|c| !c.is_control()) {
                let id = face.glyph(c).unwrap_or(0);
                out.glyphs.push(Glyph { id, x, y: 0.0 });
                x += face.advance(id) * size / metrics.units_per_em;
            }
            let (glyphs, run) = (first..out.glyphs.len() as u32, out.runs.len() as u32);
            out.runs.push(GlyphRun { glyphs, face: face.clone(), size, color: None });
            let (top, height) =
                (out.size.y, (metrics.ascent + metrics.descent + metrics.line_gap) * size);
            let baseline = top + (metrics.ascent + metrics.line_gap * 0.5) * size;
            out.lines.push(Line { top, baseline, runs: run..run + 1, bands: 0..0 });
            out.size = Vec2::new(out.size.x.max(x), top + height);
        }
        out.largest_size = size;
    }
}

/// Text that is laid out once, to be measured or drawn. It needs no window.
#[derive(Clone, Debug)]
pub struct TextLayout {
    pub(crate) layout: Layout,
    pub(crate) style: TextStyle,
}

impl TextLayout {
    /// Lays `text` out exactly as `draw_text` would.
    pub fn new(text: &str, style: &TextStyle) -> Self {
        let mut layout = Layout::default();
        Typesetter.plain(text, style, &mut layout);
        Self { layout, style: style.clone() }
    }

    /// The size of the box that holds the lines, in logical pixels.
    pub fn size(&self) -> Vec2 {
        self.layout.size
    }

    /// The number of lines.
    pub fn line_count(&self) -> usize {
        self.layout.lines.len()
    }
}
