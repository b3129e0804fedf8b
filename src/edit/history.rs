//! The steps that can be undone and redone.

use std::collections::VecDeque;

/// The oldest steps are dropped once the history takes more than this many bytes.
const MAX_BYTES: usize = 64 << 20;

/// How an edit was made. Consecutive `Typing` edits, or `Erasing` edits, are merged into one undo step.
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
    /// The anchor and the caret before the edit.
    pub selection: [usize; 2],
}

impl Step {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.removed.len() + self.inserted.len()
    }

    /// Merges `next` into this step if it continues it, and says whether it did. Each typed word is one step.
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
    /// How many of the steps are applied to the text. The rest can be redone.
    done: usize,
    bytes: usize,
    /// The kind of the last step, while further edits may merge into it. Moving the caret clears it.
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
