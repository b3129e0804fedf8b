//! The text, the caret and the selection.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: usize,
    pub byte: usize,
}

pub struct Document {
    /// Never empty.
    pub lines: Vec<String>,
    pub caret: Place,
    /// The other end of the selection.
    anchor: Place,
}

impl Document {
    pub fn new(text: &str) -> Self {
        Self { lines: lines_of(text), caret: Place::default(), anchor: Place::default() }
    }

    pub fn last_line(&self) -> usize {
        self.lines.len() - 1
    }

    pub fn go(&mut self, to: Place, selects: bool) {
        (self.caret, self.anchor) = (to, if selects { self.anchor } else { to });
    }

    fn selection(&self) -> [Place; 2] {
        [self.caret.min(self.anchor), self.caret.max(self.anchor)]
    }

    pub fn selection_in(&self, line: usize) -> Range<usize> {
        let ends = [0, self.lines[line].len()].map(|byte| Place { line, byte });
        let [start, end] = self.selection().map(|place| place.clamp(ends[0], ends[1]).byte);
        start..end
    }

    pub fn selected(&self) -> String {
        let [start, end] = self.selection();
        let parts = (start.line..=end.line).map(|line| &self.lines[line][self.selection_in(line)]);
        parts.collect::<Vec<_>>().join("\n")
    }

    /// Puts `text` in place of the selection.
    pub fn insert(&mut self, text: &str) {
        let [start, end] = self.selection();
        let mut lines = lines_of(&(self.lines[start.line][..start.byte].to_owned() + text));
        let last = lines.len() - 1;
        self.go(Place { line: start.line + last, byte: lines[last].len() }, false);
        lines[last] += &self.lines[end.line][end.byte..];
        self.lines.splice(start.line..=end.line, lines);
    }

    /// Removes the selection, or else the text from the caret `to` a place.
    pub fn erase(&mut self, to: Place) {
        if self.caret == self.anchor {
            self.caret = to;
        }
        self.insert("");
    }
}

fn lines_of(text: &str) -> Vec<String> {
    text.split('\n').map(|line| line.trim_end_matches('\r').into()).collect()
}
