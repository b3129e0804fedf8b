//! The steps that can be undone and redone.

use std::collections::VecDeque;

/// Older steps are forgotten once all of them hold this many bytes.
const MAX_BYTES: usize = 64 << 20;

/// How an edit was made. Those of one kind in a row are undone together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum EditKind {
    Typing,
    Erasing,
    Single,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub at: usize,
    pub removed: String,
    pub inserted: String,
    /// The anchor and the caret before it.
    pub selection: [usize; 2],
}

impl Step {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.removed.len() + self.inserted.len()
    }

    /// Takes in `next` if that carries on from it. Each word that is typed is a step.
    fn merge(&mut self, next: &Self, kind: EditKind) -> bool {
        let starts_word = self.inserted.ends_with(char::is_whitespace)
            && !next.inserted.starts_with(char::is_whitespace);
        match kind {
            EditKind::Typing if !starts_word => self.inserted += &next.inserted,
            EditKind::Erasing if next.at == self.at => self.removed += &next.removed,
            EditKind::Erasing => {
                self.removed.insert_str(0, &next.removed);
                self.at = next.at;
            }
            _ => return false,
        }
        true
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    steps: VecDeque<Step>,
    /// How many of them the text has.
    done: usize,
    bytes: usize,
    /// That of the last step, until the caret is moved.
    pub open: Option<EditKind>,
}

impl History {
    pub fn add(&mut self, step: Step, kind: EditKind) {
        self.bytes -= self.steps.drain(self.done..).map(|it| it.bytes()).sum::<usize>();
        self.bytes += step.bytes();
        let is_open = self.open == Some(kind);
        match is_open && self.steps.back_mut().is_some_and(|last| last.merge(&step, kind)) {
            true => self.bytes -= size_of::<Step>(),
            false => self.steps.push_back(step),
        }
        while self.bytes > MAX_BYTES && self.steps.len() > 1 {
            self.bytes -= self.steps.pop_front().map_or(0, |it| it.bytes());
        }
        self.done = self.steps.len();
    }

    pub fn undo(&mut self) -> Option<Step> {
        self.done = self.done.checked_sub(1)?;
        Some(self.steps[self.done].clone())
    }

    pub fn redo(&mut self) -> Option<Step> {
        self.steps.get(self.done).cloned().inspect(|_| self.done += 1)
    }
}
