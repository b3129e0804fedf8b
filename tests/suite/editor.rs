//! `TextEditor`, through the input that a user would give it.

use quadrille::Edited;
use quadrille::prelude::*;

use crate::screen::*;

const AREA: Rect = Rect::new(10.0, 20.0, 200.0, 100.0);

struct Rig {
    screen: Headless,
    editor: TextEditor,
}

/// Its lines are 20 high.
fn style() -> TextStyle {
    let natural = TextLayout::new("", &TextStyle::new(16.0).line_height(1.0)).size().y;
    TextStyle::new(16.0).line_height(20.0 / natural)
}

impl Rig {
    fn new(mut editor: TextEditor) -> Self {
        editor.set_focus(true);
        let mut rig = Self { screen: screen(8, 8), editor };
        rig.screen.input().set_mac(false);
        rig.step();
        rig
    }

    fn step(&mut self) -> Edited {
        let mut edited = Edited::default();
        self.screen.step(|_, app| edited = self.editor.update(app, AREA, &style())).unwrap();
        edited
    }

    /// Taps the last key with the others held.
    fn chord(&mut self, keys: &[Key]) -> &mut Self {
        keys.iter().for_each(|key| _ = self.screen.input().press(*key));
        keys.iter().for_each(|key| _ = self.screen.input().release(*key));
        self.step();
        self
    }

    fn write(&mut self, text: &str) -> &mut Self {
        self.screen.input().type_text(text);
        self.step();
        self
    }

    /// Where the caret would be at `offset`, which is in view.
    fn point(&self, offset: usize) -> Vec2 {
        let shown = self.editor.paragraphs().iter().rfind(|it| it.bytes.start <= offset).unwrap();
        shown.layout.caret_rect(offset - shown.bytes.start).center() + shown.position
    }

    /// The text with brackets around the selection.
    fn shown(&self) -> String {
        let (text, bytes) = (self.editor.text(), self.editor.selection());
        format!("{}[{}]{}", &text[..bytes.start], &text[bytes.clone()], &text[bytes.end..])
    }
}

use Key::{LeftAlt as ALT, LeftControl as CTRL, LeftShift as SHIFT, LeftSuper as CMD};

#[test]
fn each_platform_has_its_own_keys() {
    let cases: &[(bool, &[Key], &str)] = &[
        (false, &[CTRL, Key::Left], "ab\none []two three\nz"),
        (false, &[CTRL, SHIFT, Key::Right], "ab\none tw[o] three\nz"),
        (false, &[Key::Home], "ab\n[]one two three\nz"),
        (false, &[SHIFT, Key::End], "ab\none tw[o three]\nz"),
        (false, &[CTRL, Key::End], "ab\none two three\nz[]"),
        (false, &[Key::Up], "ab[]\none two three\nz"),
        (false, &[CTRL, Key::Backspace], "ab\none []o three\nz"),
        (false, &[CTRL, Key::Delete], "ab\none tw[] three\nz"),
        (false, &[CTRL, Key::A], "[ab\none two three\nz]"),
        (false, &[ALT, Key::Left], "ab\none tw[]o three\nz"),
        (false, &[Key::Tab], "ab\none tw\t[]o three\nz"),
        (true, &[ALT, Key::Left], "ab\none []two three\nz"),
        (true, &[CMD, SHIFT, Key::Left], "ab\n[one tw]o three\nz"),
        (true, &[CMD, Key::Up], "[]ab\none two three\nz"),
        (true, &[CMD, Key::Backspace], "ab\n[]o three\nz"),
        (true, &[CMD, Key::A], "[ab\none two three\nz]"),
        (true, &[CTRL, Key::A], "ab\n[]one two three\nz"),
        (true, &[CTRL, Key::K], "ab\none tw[]\nz"),
    ];
    let mut rig = Rig::new(TextEditor::multiline(""));
    for (is_mac, keys, wanted) in cases {
        rig.editor.set_text("ab\r\none two three\rz");
        rig.editor.select(9..9);
        rig.screen.input().set_mac(*is_mac);
        assert_eq!(rig.chord(keys).shown(), *wanted, "{keys:?}");
    }
}

#[test]
fn the_caret_keeps_its_column_over_a_short_line_and_crosses_paragraphs() {
    let mut rig = Rig::new(TextEditor::multiline("0000\n0\n0000"));
    rig.editor.select(3..3);
    assert_eq!(rig.chord(&[Key::Down]).shown(), "0000\n0[]\n0000");
    assert_eq!(rig.chord(&[Key::Down]).shown(), "0000\n0\n000[]0");
    assert_eq!(rig.chord(&[Key::Home]).chord(&[Key::Left]).shown(), "0000\n0[]\n0000");
    assert_eq!(rig.chord(&[Key::Delete]).shown(), "0000\n0[]0000");
}

#[cfg(feature = "shaping")]
#[test]
fn arrows_go_the_way_that_they_point_in_hebrew() {
    let mut rig = Rig::new(TextEditor::multiline("אב גד\nה"));
    assert_eq!(rig.chord(&[CTRL, Key::Left]).shown(), "אב[] גד\nה");
    assert_eq!(rig.chord(&[Key::End]).chord(&[Key::Left]).shown(), "אב גד\n[]ה");

    let mut rig = Rig::new(TextEditor::multiline("א\nab\n\nב"));
    let walk = [0; 8].map(|_| rig.chord(&[Key::Left]).editor.selection().start);
    assert_eq!(walk, [2, 5, 4, 3, 6, 7, 9, 9]);
}

#[test]
fn a_single_line_takes_a_paste_as_one_line_and_keeps_what_follows_enter() {
    let mut rig = Rig::new(TextEditor::single_line("x"));
    rig.screen.app().set_clipboard("a\0\r\nb\n");
    assert_eq!(rig.chord(&[CTRL, Key::V]).shown(), "xa b[]");
    rig.chord(&[SHIFT, Key::Left]).chord(&[CTRL, Key::X]).chord(&[CTRL, Key::C]);
    assert_eq!(rig.screen.app().clipboard().unwrap(), "b");

    rig.screen.input().type_text("1\n2");
    let edited = rig.step();
    assert_eq!((edited.changed, edited.submitted, rig.editor.text()), (true, true, "xa 1"));
    rig.editor.set_text("");
    assert!(!rig.step().submitted);
    assert_eq!(rig.editor.text(), "2");
    assert!(!rig.step().changed);
    rig.write("\nsecret").editor.set_focus(false);
    assert_eq!(rig.write("").editor.text(), "2");
}

#[test]
fn drags_select_by_characters_words_and_paragraphs() {
    for (clicks, wanted) in [
        (1, "one t[wo six\nten e]nd\nlast"),
        (2, "one [two six\nten end]\nlast"),
        (3, "[one two six\nten end\n]last"),
    ] {
        for [from, to] in [[5, 17], [17, 5]] {
            let mut rig = Rig::new(TextEditor::multiline("one two six\nten end\nlast"));
            let [from, to] = [from, to].map(|it| rig.point(it));
            (1..clicks).for_each(|_| _ = rig.screen.input().move_mouse(from).tap(Button::Left));
            rig.screen.input().move_mouse(from).press(Button::Left);
            rig.step();
            rig.screen.input().move_mouse(to).release(Button::Left);
            rig.step();
            assert_eq!(rig.shown(), wanted);
            let selected = &rig.editor.text()[rig.editor.selection()];
            assert_eq!(rig.screen.app().primary_selection().unwrap(), selected);
        }
    }
}

#[test]
fn a_click_elsewhere_takes_the_focus() {
    let mut rig = Rig::new(TextEditor::single_line("a"));
    rig.screen.input().move_mouse(AREA.center());
    rig.step();
    assert_eq!(rig.screen.app().cursor(), Cursor::Text);
    rig.screen.input().move_mouse(Vec2::ZERO).tap(Button::Left);
    assert_eq!(rig.write("b").editor.text(), "a");
    let app = rig.screen.app();
    assert_eq!(
        (rig.editor.caret_rect(), app.text_input(), app.cursor()),
        (None, None, Cursor::Arrow)
    );
}

#[test]
fn composed_text_shows_in_the_line_and_is_kept_by_a_click() {
    let mut rig = Rig::new(TextEditor::multiline("a-b"));
    rig.editor.select(1..2);
    rig.screen.input().compose_selecting("xyz", 1..2);
    rig.step();
    let layout = rig.editor.paragraphs()[0].layout.clone();
    assert_eq!((rig.editor.text(), layout.text()), ("ab", "axyzb"));
    let x = |offset: usize| AREA.x + layout.caret_rect(offset).x;
    let (line, chosen) = (rig.editor.preedit_underlines()[0], rig.editor.selection_rects()[0]);
    assert!(
        vec4(line.x, line.right(), chosen.x, chosen.right())
            .abs_diff_eq(vec4(x(1), x(4), x(2), x(3)), 1e-3)
    );
    assert_eq!(rig.screen.app().text_input().unwrap().x, x(3));

    assert_eq!(rig.write("é").shown(), "aé[]b");
    rig.screen.input().compose("q");
    rig.step();
    rig.screen.input().move_mouse(AREA.top_left()).tap(Button::Left);
    rig.step();
    assert_eq!(rig.shown(), "[]aéqb");
    assert_eq!(rig.screen.app().input().preedit(), None);

    rig.screen.input().compose("q");
    rig.step();
    rig.editor.set_text("first");
    rig.editor.set_text("");
    rig.step();
    assert_eq!(
        (rig.editor.paragraphs()[0].layout.text(), rig.screen.app().input().preedit()),
        ("", None)
    );
}

#[test]
fn the_view_follows_the_caret_the_wheel_and_a_drag() {
    let text: Vec<_> = (0..1000).map(|it| it.to_string()).collect();
    let mut rig = Rig::new(TextEditor::multiline(&text.join("\n")));
    let first = |rig: &Rig| {
        let shown = &rig.editor.paragraphs()[0];
        assert_eq!(shown.layout.text(), shown.index.to_string());
        (shown.index as f32 * 20.0 - (shown.position.y - AREA.y)).round()
    };
    assert_eq!(first(rig.chord(&[Key::PageDown])), 100.0);
    assert_eq!(first(rig.chord(&[CTRL, Key::End])), 19_900.0);
    rig.screen.input().move_mouse(AREA.center()).scroll_pixels(vec2(0.0, 1010.0));
    rig.step();
    assert_eq!((first(&rig), rig.editor.caret_rect()), (18_890.0, None));
    rig.screen.input().press(Button::Left);
    rig.step();
    rig.screen.input().move_mouse(vec2(50.0, AREA.y - 50.0));
    (0..10).for_each(|_| _ = rig.step());
    assert_eq!(first(&rig), 18_790.0);
    rig.screen
        .input()
        .release(Button::Left)
        .move_mouse(AREA.center())
        .scroll_pixels(vec2(0.0, -1e6));
    (0..2).for_each(|_| _ = rig.step());
    assert_eq!(first(rig.chord(&[CTRL, Key::A]).write("0")), 0.0);

    let mut rig = Rig::new(TextEditor::single_line(&"wide ".repeat(50)));
    assert!((rig.editor.caret_rect().unwrap().x - (AREA.right() - 2.0)).abs() < 0.01);
    assert_eq!(rig.chord(&[Key::Home]).editor.caret_rect().unwrap().x, AREA.x);
}

#[test]
fn each_typed_word_is_undone_by_itself() {
    let mut rig = Rig::new(TextEditor::single_line(""));
    rig.write("one two").chord(&[Key::Backspace]).chord(&[Key::Backspace]);
    for wanted in ["one two[]", "one []", "[]", "[]"] {
        assert_eq!(rig.chord(&[CTRL, Key::Z]).shown(), wanted);
    }
    assert_eq!(rig.chord(&[CTRL, Key::Y]).chord(&[CTRL, SHIFT, Key::Z]).shown(), "one two[]");
}

/// The text as characters, with a copy of it from before each step.
#[derive(Default)]
struct Model {
    now: State,
    past: Vec<State>,
    future: Vec<Vec<char>>,
    /// The last key, if it typed or erased.
    run: Option<char>,
}

#[derive(Clone, Default)]
struct State {
    text: Vec<char>,
    anchor: usize,
    caret: usize,
}

impl Model {
    fn selection(&self) -> std::ops::Range<usize> {
        self.now.anchor.min(self.now.caret)..self.now.anchor.max(self.now.caret)
    }

    fn go(&mut self, to: usize, selects: bool) {
        (self.now.caret, self.now.anchor, self.run) =
            (to, if selects { self.now.anchor } else { to }, None);
    }

    fn edit(&mut self, chars: std::ops::Range<usize>, text: &str, run: Option<char>) {
        const ERASING: char = '\u{8}';
        if chars.is_empty() && text.is_empty() {
            return;
        }
        let joins = self.run.zip(run).is_some_and(|(last, next)| {
            (last == ERASING) == (next == ERASING)
                && (next.is_whitespace() || !last.is_whitespace())
        });
        self.past.extend((!joins).then(|| self.now.clone()));
        self.future.clear();
        self.now.text.splice(chars.clone(), text.chars());
        self.go(chars.start + text.chars().count(), false);
        self.run = run;
    }
}

#[test]
fn random_edits_and_undos_agree_with_a_plain_model() {
    for seed in 0..12 {
        let (mut random, mut model) = (Random(seed), Model::default());
        let mut rig = Rig::new(TextEditor::multiline(""));
        let mut clipboard = String::new();
        for step in 0..500 {
            let (chosen, len, caret) = (model.selection(), model.now.text.len(), model.now.caret);
            match random.below(16) {
                0..=5 => {
                    let typed = *random.pick(&['a', 'é', 'Ж', '😀', ' ', '\n']);
                    rig.write(&typed.to_string());
                    model.edit(chosen, &typed.to_string(), Some(typed));
                }
                kind @ (6 | 7) => {
                    rig.chord(&[if kind == 6 { Key::Backspace } else { Key::Delete }]);
                    let one =
                        if kind == 6 { caret.max(1) - 1..caret } else { caret..len.min(caret + 1) };
                    match chosen.is_empty() {
                        true => model.edit(one, "", Some('\u{8}')),
                        false => model.edit(chosen, "", None),
                    }
                }
                8 => {
                    rig.chord(&[SHIFT, Key::Left]);
                    model.go(caret.max(1) - 1, true);
                }
                9 => {
                    rig.chord(&[Key::Right]);
                    model
                        .go(if chosen.is_empty() { len.min(caret + 1) } else { chosen.end }, false);
                }
                10 => {
                    let ends = [0; 2].map(|_| random.below(len as u32 + 1) as usize);
                    let [from, to] = ends.map(|it| String::from_iter(&model.now.text[..it]).len());
                    rig.editor.select(from..to);
                    model.now.anchor = ends[0];
                    model.go(ends[1], true);
                }
                11 => {
                    rig.chord(&[CTRL, Key::X]);
                    if !chosen.is_empty() {
                        clipboard = model.now.text[chosen.clone()].iter().collect();
                    }
                    model.edit(chosen, "", None);
                }
                12 if !clipboard.is_empty() => {
                    rig.chord(&[CTRL, Key::V]);
                    model.edit(chosen, &clipboard, None);
                }
                13 | 14 => {
                    rig.chord(&[CTRL, Key::Z]);
                    if let Some(before) = model.past.pop() {
                        model.future.push(std::mem::replace(&mut model.now, before).text);
                        model.run = None;
                    }
                }
                _ => {
                    rig.chord(&[CTRL, Key::Y]);
                    if let Some(text) = model.future.pop() {
                        // The model does not know where a redo leaves the caret, nor what its undo selects.
                        model.past.push(State { anchor: usize::MAX, ..model.now.clone() });
                        (model.now, model.run) =
                            (State { text, anchor: usize::MAX, caret: 0 }, None);
                    }
                }
            }
            if model.now.anchor == usize::MAX {
                rig.editor.select(0..0);
                model.go(0, false);
            }
            let [start, end] = [model.selection().start, model.selection().end];
            let part = |chars: &[char]| String::from_iter(chars);
            let text = &model.now.text;
            let wanted = format!(
                "{}[{}]{}",
                part(&text[..start]),
                part(&text[start..end]),
                part(&text[end..])
            );
            assert_eq!(rig.shown(), wanted, "seed {seed}, step {step}");

            rig.step();
            let caret = rig.editor.caret_rect().unwrap();
            assert!(
                AREA.grow(0.01).contains(caret.top_left()) && caret.bottom() < AREA.bottom() + 0.01
            );
            let top = &rig.editor.paragraphs()[0];
            assert_eq!(top.index, rig.editor.text()[..top.bytes.start].matches('\n').count());
        }
        while rig.editor.undo() {}
        assert_eq!(rig.editor.text(), "");
    }
}
