//! Where each grapheme lies on its line: all that carets and selections need.

#[derive(Clone, Copy, Debug)]
pub(super) struct CaretBox {
    pub start: u32,
    pub end: u32,
    /// Measured from the left of the line, before alignment.
    pub left: f32,
    pub right: f32,
    pub is_rtl: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CaretBoxes {
    boxes: Vec<CaretBox>,
    line_ends: Vec<u32>,
    /// For each glyph, the byte that its grapheme starts at. None unless it was asked for.
    pub glyph_offsets: Option<Vec<u32>>,
}

impl CaretBoxes {
    pub fn with_glyph_offsets() -> Self {
        Self { glyph_offsets: Some(Vec::new()), ..Self::default() }
    }

    pub fn shrink_to_fit(&mut self) {
        self.boxes.shrink_to_fit();
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&self.boxes[..]) + size_of_val(&self.line_ends[..])
    }
    pub fn push(&mut self, caret_box: CaretBox) {
        self.boxes.push(caret_box);
    }

    /// The boxes pushed since the last line ended.
    pub fn open_line(&mut self) -> &mut [CaretBox] {
        &mut self.boxes[self.line_ends.last().map_or(0, |end| *end as usize)..]
    }

    pub fn end_line(&mut self) {
        self.line_ends.push(self.boxes.len() as u32);
    }

    /// The boxes of a line, from left to right.
    pub fn of_line(&self, index: usize) -> &[CaretBox] {
        let start = index.checked_sub(1).map_or(Some(&0), |before| self.line_ends.get(before));
        let ends = start.zip(self.line_ends.get(index));
        ends.map_or(&[], |(&start, &end)| &self.boxes[start as usize..end as usize])
    }
}
