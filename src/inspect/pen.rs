//! The panel's colours, and its way of writing labels and numbers.

use std::fmt::{self, Display, Write};

use glam::{Vec2, vec2};

use crate::canvas::{Canvas, Paint};
use crate::math::{Color, Rect};
use crate::text::TextStyle;

pub(super) const PANEL: Color = Color::hex(0x11141b);
pub(super) const WELL: Color = Color::hex(0x1c212c);
pub(super) const RAISED: Color = Color::hex(0x2e3647);
pub(super) const TEXT: Color = Color::hex(0xe9edf5);
pub(super) const DIM: Color = Color::hex(0x939db3);
pub(super) const ACCENT: Color = Color::hex(0x5cc8ff);
pub(super) const WARNING: Color = Color::hex(0xffb454);

/// The size and colour of a label, and its alignment in its box, from 0 for left to 1 for right.
#[derive(Clone, Copy)]
pub(super) struct LabelStyle {
    size: f32,
    color: Color,
    align: f32,
}

impl LabelStyle {
    pub const fn new(size: f32, color: Color) -> Self {
        Self { size, color, align: 0.0 }
    }

    pub const fn small(color: Color) -> Self {
        Self::new(11.5, color)
    }

    pub const fn centered(self) -> Self {
        Self { align: 0.5, ..self }
    }

    pub const fn right(self) -> Self {
        Self { align: 1.0, ..self }
    }
}

pub(super) struct PanelPainter<'a> {
    pub canvas: &'a mut Canvas,
    pub text: &'a mut String,
    pub pointer: Vec2,
}

impl PanelPainter<'_> {
    /// Writes one line, cut off at the sides of `area`.
    pub fn label(&mut self, area: Rect, ink: LabelStyle, text: impl Display) {
        self.text.clear();
        // Writing to a `String` cannot fail.
        let _ = write!(self.text, "{text}");
        let anchor = vec2(ink.align, 0.5);
        let style = TextStyle::new(ink.size).color(ink.color).anchor(anchor);
        let at = area.top_left() + area.size() * anchor;
        self.canvas.clip(area.grow(1.0)).draw_text(self.text, at, &style);
    }

    pub fn plate(&mut self, area: Rect, color: Color) {
        self.canvas.draw_rect(area, Paint::fill(color).radius(4.0));
    }

    /// A small square at the left end of `area`.
    pub fn swatch(&mut self, area: Rect, color: Color) {
        let square = Rect::new(area.x, (area.center().y - 4.0).round(), 8.0, 8.0);
        self.canvas.draw_rect(square, Paint::fill(color).radius(2.0));
    }

    pub fn button(&mut self, area: Rect, is_on: bool, name: impl Display, key: &str) {
        let plate = if area.contains(self.pointer) { RAISED } else { WELL };
        self.plate(area, if is_on { plate.lerp(ACCENT, 0.25) } else { plate });
        let inside = inset(area, 8.0, 8.0);
        self.label(inside, LabelStyle::new(12.0, if is_on { ACCENT } else { TEXT }), name);
        self.label(inside, LabelStyle::new(10.5, DIM).right(), key);
    }
}

/// `area` with the given margins removed from its left and right.
pub(super) fn inset(area: Rect, left: f32, right: f32) -> Rect {
    Rect { x: area.x + left, w: area.w - left - right, ..area }
}

/// Displays a number with thousands separators.
pub(super) struct Count(pub usize);

impl Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            count @ ..1000 => write!(f, "{count}"),
            count => write!(f, "{},{:03}", Self(count / 1000), count % 1000),
        }
    }
}

/// Displays a number of bytes in B, KiB or MiB.
pub(super) struct ByteCount(pub usize);

impl Display for ByteCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            bytes @ ..1024 => write!(f, "{bytes} B"),
            bytes @ ..1_048_576 => write!(f, "{} KiB", bytes.div_ceil(1024)),
            bytes => write!(f, "{:.1} MiB", bytes as f64 / 1_048_576.0),
        }
    }
}
