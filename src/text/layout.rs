use glam::{Vec2, vec2};

use super::TextStyle;

/// Glyphs and where they go.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// Each glyph, with the point of its baseline that it starts at.
    pub glyphs: Vec<(u16, Vec2)>,
    pub size: Vec2,
    lines: usize,
}

impl Layout {
    /// Lays `text` out, reusing the memory.
    pub fn set(&mut self, text: &str, style: &TextStyle) {
        self.glyphs.clear();
        (self.size, self.lines) = (Vec2::ZERO, 0);
        let (font, size) = (&style.font.outlines, style.size);
        let metrics = font.horizontal_line_metrics(size).filter(|_| style.has_valid_size());
        let Some(metrics) = metrics else { return };
        for line in text.split('\n') {
            let mut pen = vec2(0.0, self.size.y + metrics.ascent + metrics.line_gap * 0.5);
            let mut last = None;
            for glyph in
                line.chars().filter(|c| !c.is_control()).map(|c| font.lookup_glyph_index(c))
            {
                let kerning = last.and_then(|last| font.horizontal_kern_indexed(last, glyph, size));
                pen.x += kerning.unwrap_or(0.0);
                self.glyphs.push((glyph, pen));
                pen.x += font.metrics_indexed(glyph, size).advance_width;
                last = Some(glyph);
            }
            self.size = vec2(self.size.x.max(pen.x), self.size.y + metrics.new_line_size);
            self.lines += 1;
        }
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
        layout.set(text, style);
        Self { layout, style: style.clone() }
    }

    /// The size of the box that holds the lines, in logical pixels.
    pub fn size(&self) -> Vec2 {
        self.layout.size
    }

    /// The number of lines.
    pub fn line_count(&self) -> usize {
        self.layout.lines
    }
}
