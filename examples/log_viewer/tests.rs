use std::fs;
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use quadrille::prelude::*;

use super::follow::Follower;
use super::index::Index;
use super::search::{Direction, Search};
use super::source::{PIECE, Source};
use super::text::Text;
use super::theme;
use super::viewer::Viewer;

fn source(bytes: impl Into<Vec<u8>>) -> Source {
    Source::from_bytes(bytes.into()).unwrap()
}

/// The pieces in order, after checking that each is the same from both its ends.
fn pieces(source: &Source) -> Vec<Range<u64>> {
    let next = |last: &Range<u64>| (last.end < source.end()).then(|| source.piece(last.end));
    let pieces: Vec<_> = std::iter::successors(Some(source.piece(0)), next).collect();
    for piece in &pieces {
        assert_eq!(&source.piece(piece.end.saturating_sub(1)), piece);
    }
    assert!(pieces.windows(2).all(|pair| pair[0].end == pair[1].start));
    pieces
}

fn rows(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    let source = source(bytes);
    pieces(&source).into_iter().map(|piece| Text::read(&source, piece).string).collect()
}

fn wait_for(mut is_done: impl FnMut() -> bool) {
    while !is_done() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

#[test]
fn every_encoding_and_line_break_reads_alike() {
    // The halves of U+0A0D look like CR and LF.
    let expected = ["né \u{a0d}\n", "\n", "\t日本 🍵"];
    for (mark, line_break) in [("", "\n"), ("", "\r"), ("\u{feff}", "\r\n"), ("\u{feff}", "\n")] {
        let text = mark.to_owned() + &expected.concat().replace('\n', line_break);
        assert_eq!(rows(&*text), expected);
        if !mark.is_empty() {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(rows(text.encode_utf16().flat_map(order).collect::<Vec<_>>()), expected);
            }
        }
    }
    assert_eq!(rows(b"caf\xe9 \x80\x9f\x81\0 \xc3\xa9"), ["caf� ���� é"]);
    assert_eq!(rows(b"\xff\xfea\0\0\xd8b\0c"), ["a�b"]);
    assert_eq!(rows(""), [""]);
    assert_eq!(rows("\u{feff}"), [""]);
}

#[test]
fn a_long_line_is_cut_without_losing_a_character_or_its_colour() {
    for padding in 0..12 {
        let line = "x".repeat(padding) + &"é🍵\x1b[31m".repeat(2000) + "\r\n";
        let source = source(line.repeat(2));
        let pieces = pieces(&source);
        assert!(pieces.iter().all(|piece| piece.end - piece.start <= 2 * PIECE + 2));
        let second = Text::read(&source, pieces[1].clone());
        assert_eq!(second.runs[0].1.colors().0, Color::hex(theme::PALETTE[1]));
        let plain = line.replace("\x1b[31m", "").replace('\r', "");
        assert_eq!(rows(line.repeat(2)).concat(), plain.repeat(2));
    }
    for length in [1, 2].into_iter().flat_map(|n| n * PIECE - 3..n * PIECE + 3) {
        let rows = rows(("x".repeat(length as usize) + "\r\n").repeat(5));
        assert!(rows.iter().all(|row| row.starts_with('x')), "an empty row at {length}");
    }
}

#[test]
fn colour_escapes_are_obeyed_and_others_dropped() {
    let [red, bright_red, blue] = [1, 9, 4].map(|n| Color::hex(theme::PALETTE[n]));
    let rgb = |r, g, b| Color::rgba8(r, g, b, 255);
    for (codes, front, back, underline) in [
        ("31", red, None, false),
        ("31;1", bright_red, None, false),
        ("91;44;4", bright_red, Some(blue), true),
        ("38;5;208;48;5;244", rgb(255, 135, 0), Some(rgb(128, 128, 128)), false),
        ("38;2;1;2;3;4", rgb(1, 2, 3), None, true),
        ("38:2::1:2:3;48:2:4:5:6", rgb(1, 2, 3), Some(rgb(4, 5, 6)), false),
        ("31;44;7", blue, Some(red), false),
        ("31;44;4;", theme::TEXT, None, false),
        ("38;5;999", theme::TEXT, None, false),
        (">4;2", theme::TEXT, None, false),
    ] {
        let source = source(format!("\x1b[{codes}mx"));
        let pen = Text::read(&source, 0..source.end()).runs[0].1;
        assert_eq!((pen.colors(), pen.underline), ((front, back), underline), "{codes}");
    }
    let others = "a\x1b[2Kb\x1b]0;title\x07c\x1b]8;;url\x1b\\d\x1b(Be\x1b]open\nf\x1b[";
    assert_eq!(rows(others), ["abcde\n", "f"]);
}

#[test]
fn lines_are_numbered_across_blocks() {
    let count = |text: String| {
        let index = Index::start(Arc::new(source(text)));
        wait_for(|| index.lines().1);
        index
    };
    let index = count("a\r\n".repeat(100_000));
    assert_eq!(index.lines().0, 100_000);
    for at in [0, 2, 3, 65_535, 65_536, 131_071, 131_072, 131_073, 299_999] {
        assert_eq!(index.line_at(at), Some(at / 3 + 1));
    }
    assert_eq!(["", "a", "\n", "a\nb"].map(|text| count(text.into()).lines().0), [0, 1, 1, 2]);
}

#[test]
fn search_ignores_case_and_escapes_and_goes_round() {
    let text = "x".repeat(65_533) + "Ét\x1b[1mÉ\n" + &"y\n".repeat(100_000) + "été";
    let last = text.len() as u64 - 5;
    let source = Arc::new(source(text));
    let find = |query: &str, from, direction| {
        Search::start(source.clone(), query.into(), from, direction).finish().map(|m| m.start)
    };
    assert_eq!(find("été", 0, Direction::Forward), Some(65_533));
    assert_eq!(find("été", 65_534, Direction::Forward), Some(last));
    assert_eq!(find("été", last + 1, Direction::Forward), Some(65_533));
    assert_eq!(find("été", last, Direction::Backward), Some(65_533));
    assert_eq!(find("été", 65_533, Direction::Backward), Some(last));
    assert_eq!(find("1m", 0, Direction::Forward), None);
}

#[test]
fn a_file_that_shrinks_is_reported() {
    let path = std::env::temp_dir().join(format!("log-viewer-{}.log", std::process::id()));
    fs::write(&path, "line\n".repeat(100)).unwrap();
    let source = Source::open(&path).unwrap();
    fs::write(&path, "").unwrap();
    assert_eq!(source.piece(250), 0..500);
    assert!(source.failure.get().is_some());
    fs::remove_file(&path).unwrap();
}

/// A viewer with no window.
struct Screen {
    viewer: Viewer,
    headless: Headless,
}

impl Screen {
    fn new(source: Source) -> Self {
        let viewer = Viewer::new("test".into(), source, Font::default());
        wait_for(|| viewer.index.lines().1);
        let mut screen = Self { viewer, headless: Headless::new(Config::new()).unwrap() };
        screen.frame();
        screen
    }

    fn frame(&mut self) -> Image {
        self.headless.step(|canvas, app| self.viewer.frame(canvas, app)).unwrap();
        self.headless.image().unwrap()
    }

    fn type_in(&mut self, typed: impl IntoIterator<Item = Typed>) {
        let viewer = &mut self.viewer;
        self.headless
            .step(|_, app| typed.into_iter().for_each(|t| viewer.type_in(t, app)))
            .unwrap();
        wait_for(|| viewer.search.as_ref().is_none_or(Search::is_finished));
        self.frame();
    }
}

#[test]
fn near_row_50_million_each_step_moves_one_pixel() {
    let lines = "ab\ncd\nef\ngh\nij\n".repeat(20_000);
    let source = Source::new(3 * 50_001_000, move |buffer, at| {
        buffer.copy_from_slice(&lines.as_bytes()[at as usize % 15..][..buffer.len()]);
        Ok(())
    });
    let mut screen = Screen::new(source.unwrap());
    screen.viewer.page.put(3 * 49_999_999, 0.0);
    assert_eq!(screen.viewer.index.line_at(3 * 49_999_999), Some(50_000_000));

    // The numbers and the text, without `above` rows of pixels at the top or 1 - `above` below.
    let area = screen.viewer.areas.text;
    let crop = |image: &Image, above: u32| -> Vec<_> {
        let rows = area.y as u32 + above..area.bottom() as u32 - 1 + above;
        rows.flat_map(|y| (0..200).map(move |x| image.pixel(x, y))).collect()
    };
    let mut before = screen.frame();
    for step in [1; 25].into_iter().chain([-1; 50]) {
        screen.viewer.page.scroll(vec2(0.0, step as f32));
        let after = screen.frame();
        let (upper, lower) = if step > 0 { (&before, &after) } else { (&after, &before) };
        assert!(crop(upper, 1) == crop(lower, 0) && crop(upper, 0) != crop(lower, 0));
        before = after;
    }
}

#[test]
fn scrolling_stops_at_both_ends() {
    for text in ["", "one line", &"line\n".repeat(500), &"word ".repeat(9000)] {
        let mut screen = Screen::new(source(text));
        let first_screen = screen.viewer.page.shown();
        screen.type_in([Typed::Key(Key::End, Modifiers::NONE)]);
        let last_screen = screen.viewer.page.shown();
        assert_eq!((first_screen.start, last_screen.end), (0.0, text.len() as f64));
        screen.viewer.page.scroll(vec2(0.0, 50.0));
        assert_eq!(screen.viewer.page.shown(), last_screen);
        screen.viewer.page.scroll(vec2(0.0, -50_000.0));
        assert_eq!(screen.viewer.page.shown(), first_screen);
    }
}

#[test]
fn a_match_far_down_and_to_the_right_is_brought_into_view() {
    let text = "line\n".repeat(5000) + &"word ".repeat(300) + "needle\n" + &"line\n".repeat(99);
    let mut screen = Screen::new(source(text));
    screen.type_in(['w'].map(Typed::Char));
    screen.type_in("/NEEDLE".chars().map(Typed::Char));
    let (at, row) = screen.viewer.page.rows().find(|(_, row)| !row.marks.is_empty()).unwrap();
    assert_eq!(row.layout.line_count(), 1);
    let mark = row.marks[0].translate(at + screen.viewer.areas.text.top_left());
    let outline = screen.frame().pixel(mark.center().x as u32, mark.y as u32 - 1);
    assert_eq!(outline, theme::ACCENT.to_rgba8());
}

#[test]
fn copying_gives_plain_text() {
    let mut screen = Screen::new(source("\u{feff}\x1b[31mred\x1b[0m é\r\nnext"));
    screen.type_in([Key::A, Key::C].map(|key| Typed::Key(key, Modifiers::SHORTCUT)));
    screen.headless.step(|_, app| assert_eq!(app.clipboard().unwrap(), "red é\nnext")).unwrap();
}

/// A viewer that follows a file.
struct Tail {
    path: PathBuf,
    follower: Follower,
    screen: Screen,
}

impl Tail {
    fn new(name: &str, text: &str) -> Self {
        let path = std::env::temp_dir().join(format!("log-viewer-{}-{name}", std::process::id()));
        fs::write(&path, text).unwrap();
        let source = Source::open(&path).unwrap();
        Self { follower: Follower::new(path.clone(), &source), screen: Screen::new(source), path }
    }

    fn append(&mut self, bytes: impl AsRef<[u8]>) {
        let mut file = fs::File::options().append(true).open(&self.path).unwrap();
        file.write_all(bytes.as_ref()).unwrap();
        self.catch_up();
    }

    fn catch_up(&mut self) {
        self.screen.viewer.follow(self.follower.look().unwrap());
        assert!(self.follower.look().is_none());
        wait_for(|| self.screen.viewer.index.lines().1);
        self.screen.frame();
    }

    /// The number of lines in the file, and the text of the last row in view.
    fn bottom(&self) -> (u64, String) {
        let viewer = &self.screen.viewer;
        let range = viewer.page.rows().last().unwrap().1.range.clone();
        (viewer.index.lines().0, Text::read(&viewer.source, range).string)
    }
}

impl Drop for Tail {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

#[test]
fn a_growing_file_is_followed_only_from_its_end() {
    let mut tail = Tail::new("grows", "");
    tail.append("line\n".repeat(99_999) + "last\n");
    assert_eq!(tail.bottom(), (100_000, "last\n".into()));
    tail.append("more\n");
    assert_eq!(tail.bottom(), (100_001, "more\n".into()));

    tail.screen.viewer.page.scroll(vec2(0.0, -50.0));
    let shown = tail.screen.viewer.page.shown();
    tail.append("unseen\n");
    assert_eq!((tail.screen.viewer.page.shown(), tail.bottom().0), (shown, 100_002));
}

#[test]
fn a_line_written_in_parts_becomes_one_line() {
    // The line break straddles two blocks of the index.
    let mut tail = Tail::new("parts", &"a\n".repeat(32_765));
    tail.screen.type_in([Typed::Key(Key::End, Modifiers::NONE)]);
    tail.append(b"caf\xc3");
    tail.append(b"\xa9\r");
    assert_eq!(tail.bottom(), (32_766, "café\n".into()));
    tail.append("\n");
    assert_eq!(tail.bottom(), (32_766, "café\n".into()));
    tail.append("next");
    assert_eq!(tail.bottom(), (32_767, "next".into()));
}

#[test]
fn a_truncated_or_rotated_file_starts_again() {
    let mut tail = Tail::new("rotates", &"old\n".repeat(500));
    tail.screen.viewer.page.scroll(vec2(0.0, 900.0));
    tail.screen.type_in([Typed::Key(Key::A, Modifiers::SHORTCUT)]);
    // By the time it is seen, it has outgrown the old text.
    fs::write(&tail.path, "longer\n".repeat(400)).unwrap();
    tail.catch_up();
    let viewer = &tail.screen.viewer;
    assert_eq!((viewer.page.shown().start, viewer.selection()), (0.0, 0..0));
    assert_eq!(tail.bottom(), (400, "longer\n".into()));

    fs::write(&tail.path, "").unwrap();
    tail.catch_up();
    assert_eq!(tail.bottom(), (0, String::new()));

    tail.append("one\n");
    fs::remove_file(&tail.path).unwrap();
    assert!(tail.follower.look().is_none());
    fs::write(&tail.path, "new\nfile\n").unwrap();
    tail.catch_up();
    assert_eq!(tail.bottom(), (2, "file\n".into()));
}
