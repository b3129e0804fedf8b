//! The state of a text field or an editor.

mod history;
mod keys;
mod pointer;
mod view;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use self::history::{EditKind, History, Step};
pub use self::view::ShownParagraph;
use self::view::View;
use crate::app::{App, Button, Preedit, Typed};
use crate::math::Rect;
use crate::text::{Caret, TextLayout, TextStyle};

/// Lays out one paragraph, which is the text between two line feeds.
type LayOut<'a> = &'a dyn Fn(&str) -> TextLayout;

/// A text that the user edits, with its caret, selection, scrolling and undo. It draws nothing: after
/// [`update`](Self::update) it says where everything belongs.
///
/// Offsets count bytes. Each line ending becomes a line feed, or a space in a single line. Only the
/// paragraphs in view are laid out, so the text can be long.
///
/// ```
/// # use quadrille::prelude::*;
/// let (mut name, style) = (TextEditor::single_line(""), TextStyle::new(16.0));
/// let mut window = Headless::new(Config::new())?;
/// window.input().move_mouse(vec2(20.0, 20.0)).tap(Button::Left).type_text("Tea\n");
/// window.step(|_, app| assert!(name.update(app, Rect::new(8.0, 8.0, 200.0, 24.0), &style).submitted))?;
/// assert_eq!(name.text(), "Tea");
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TextEditor {
    text: String,
    caret: Place,
    /// The other end of the selection.
    anchor: usize,
    /// The x position that the caret keeps to while it moves up or down.
    column: Option<f32>,
    history: History,
    view: View,
    /// The input method's pre-edit text, which is shown at the caret.
    preedit: Option<Preedit>,
    /// The next update ends the composition.
    drops_preedit: bool,
    drag: Option<pointer::Drag>,
    /// The keystrokes that came after an Enter that submitted, kept for the next update.
    waiting: VecDeque<Typed>,
    is_multiline: bool,
    enter_breaks_line: bool,
    has_focus: bool,
    is_hovered: bool,
    has_changed: bool,
}

/// A caret position: the byte offset at which its paragraph starts, and a caret in that paragraph's layout.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    paragraph: usize,
    caret: Caret,
}

impl Place {
    fn offset(self) -> usize {
        self.paragraph + self.caret.offset()
    }
}

/// What the user did to a [`TextEditor`] in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edited {
    /// The text was edited.
    pub changed: bool,
    /// Enter was pressed, and inserted no line break. Whatever was typed after it comes in the next frame, if
    /// the editor still has the focus.
    pub submitted: bool,
}

impl TextEditor {
    /// Creates a single-line editor, which scrolls sideways and submits on Enter. The caret is at the end.
    pub fn single_line(text: &str) -> Self {
        let mut editor = Self::default();
        editor.set_text(text);
        editor
    }

    /// Creates a multi-line editor, in which Enter and Tab are typed. The caret is at the start.
    pub fn multiline(text: &str) -> Self {
        let mut editor = Self { is_multiline: true, enter_breaks_line: true, ..Self::default() };
        editor.set_text(text);
        editor.select(0..0);
        editor
    }

    /// Whether Enter submits, as in a chat. Shift+Enter then breaks a line, and Tab is left to the program.
    #[must_use]
    pub fn enter_submits(self, submits: bool) -> Self {
        Self { enter_breaks_line: self.is_multiline && !submits, ..self }
    }

    /// The text, without what is still being composed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces the text, puts the caret at its end and clears the undo history.
    pub fn set_text(&mut self, text: &str) {
        self.splice(0..self.text.len(), &self.cleaned(text));
        self.history = History::default();
        self.drops_preedit |= self.preedit.take().is_some();
    }

    /// The selected byte range. With no selection it is the empty range at the caret.
    pub fn selection(&self) -> Range<usize> {
        self.anchor.min(self.caret.offset())..self.anchor.max(self.caret.offset())
    }

    /// Selects the range `bytes`, and scrolls to the caret at its end. The range may run backwards. An offset
    /// inside a character counts as its start, and one past the text as its end.
    pub fn select(&mut self, bytes: Range<usize>) {
        let [anchor, caret] = [bytes.start, bytes.end].map(|offset| {
            (0..=offset.min(self.text.len()))
                .rfind(|it| self.text.is_char_boundary(*it))
                .unwrap_or(0)
        });
        self.anchor = anchor;
        self.set_caret(self.place(caret), true);
    }

    /// Puts `text` in place of the selection, as one step to undo.
    pub fn insert(&mut self, text: &str) {
        self.replace(self.selection(), &self.cleaned(text), EditKind::Single);
    }

    /// Undoes one step, such as a typed word, and returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(Step { at, removed, inserted, selection: [anchor, caret] }) = self.history.undo()
        else {
            return false;
        };
        self.splice(at..at + inserted.len(), &removed);
        self.select(anchor..caret);
        true
    }

    /// Redoes the last undone step, and returns whether there was one.
    pub fn redo(&mut self) -> bool {
        let Some(Step { at, removed, inserted, .. }) = self.history.redo() else { return false };
        self.splice(at..at + removed.len(), &inserted);
        true
    }

    /// Whether the editor has the keyboard focus. A click in its area gives it, and one elsewhere takes it.
    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    /// Sets whether the editor has the focus. Editors are independent, so to move the focus call both.
    pub fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
    }

    /// Handles this frame's input, and lays the text out in `area`, in logical pixels of the window.
    /// Multi-line text wraps to its width, and a single line is centred vertically.
    pub fn update(&mut self, app: &App, area: Rect, style: &TextStyle) -> Edited {
        let width = if self.is_multiline { area.w - view::CARET_ROOM } else { f32::INFINITY };
        let style = style.anchor(glam::Vec2::ZERO).wrap(width);
        self.update_styled(app, area, |paragraph| TextLayout::new(paragraph, &style))
    }

    /// Like [`update`](Self::update), but with your own layout of each paragraph, as for colours or lines
    /// that do not wrap. The layouts should have no anchor.
    ///
    /// # Panics
    ///
    /// If a layout holds other text than it was given. Draw a placeholder yourself, while the text is empty.
    pub fn update_styled(
        &mut self,
        app: &App,
        area: Rect,
        lay_out: impl Fn(&str) -> TextLayout,
    ) -> Edited {
        let input = app.input();
        (self.has_changed, self.view.area) = (false, area);
        // The pre-edit text is committed when the caret or the focus leaves it.
        let is_clicked = input.pressed(Button::Left);
        if self.preedit.take().is_some()
            && (is_clicked || !self.has_focus)
            && let Some(preedit) = input.preedit()
        {
            self.insert(&preedit.text);
            app.end_preedit();
        }
        let drops_preedit = std::mem::take(&mut self.drops_preedit);
        if drops_preedit {
            app.end_preedit();
        }
        self.follow_pointer(app, &lay_out);
        self.waiting.extend(input.typed());
        self.waiting.retain(|_| self.has_focus);
        let submitted = self.take_keys(app, &lay_out);

        if let Some(preedit) =
            input.preedit().filter(|_| self.has_focus && !is_clicked && !drops_preedit)
        {
            if !self.selection().is_empty() {
                self.replace(self.selection(), "", EditKind::Typing);
            }
            (self.preedit, self.view.follows_caret) = (Some(preedit.clone()), true);
        }
        self.arrange(&lay_out, app.has_focus());
        if self.has_focus {
            app.request_text_input(self.caret_rect().unwrap_or(area));
        }
        // Another frame lets the program resize the area for the new text, or replace the text.
        if self.has_changed || submitted {
            app.request_frame();
        }
        Edited { changed: self.has_changed, submitted }
    }

    fn cleaned<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.is_multiline {
            true if !text.contains('\r') => text.into(),
            true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
            false => {
                let line = text.trim_end_matches(['\r', '\n']).replace("\r\n", " ");
                line.replace(['\r', '\n', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'], " ")
                    .into()
            }
        }
    }

    fn place(&self, offset: usize) -> Place {
        let paragraph = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        Place { paragraph, caret: (offset - paragraph).into() }
    }

    /// The bytes of the paragraph that begins at `start`, without its line feed.
    fn paragraph(&self, start: usize) -> Range<usize> {
        start..self.text[start..].find('\n').map_or(self.text.len(), |len| start + len)
    }

    fn set_caret(&mut self, to: Place, selects: bool) {
        (self.caret, self.anchor) = (to, if selects { self.anchor } else { to.offset() });
        (self.column, self.history.open, self.view.follows_caret) = (None, None, true);
    }

    /// Edits the text in a way that can be undone.
    fn replace(&mut self, bytes: Range<usize>, text: &str, kind: EditKind) {
        if bytes.is_empty() && text.is_empty() {
            return;
        }
        let (removed, selection) =
            (self.text[bytes.clone()].into(), [self.anchor, self.caret.offset()]);
        self.history.add(Step { at: bytes.start, removed, inserted: text.into(), selection }, kind);
        self.splice(bytes, text);
        self.history.open = Some(kind);
    }

    /// Every change of the text is made here.
    fn splice(&mut self, bytes: Range<usize>, text: &str) {
        if bytes.start < self.view.top {
            self.scroll_to(self.place(bytes.start).paragraph, 0.0);
        }
        self.text.replace_range(bytes.clone(), text);
        self.set_caret(self.place(bytes.start + text.len()), false);
        (self.has_changed, self.drag) = (true, None);
    }
}
