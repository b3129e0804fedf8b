//! Sequences of frames, sizes and scrolls. The backend is told only what has changed, and must still hold
//! what ratatui's buffer does.

use ratatui_core::backend::{Backend, ClearType};
use ratatui_core::layout::{Rect as Area, Size};
use ratatui_core::terminal::{TerminalOptions, Viewport};

use super::*;

type Screen = Terminal<RatatuiBackend>;

fn text_style() -> TextStyle {
    TextStyle::new(10.0)
}

fn fit(backend: &mut RatatuiBackend, Size { width, height }: Size) {
    backend.fit(text_style().cell_size() * (vec2(width.into(), height.into()) + 0.5));
}

fn backend(size: Size) -> RatatuiBackend {
    let mut backend = RatatuiBackend::new(&text_style()).colors(Color::WHITE, Color::BLACK);
    fit(&mut backend, size);
    backend
}

fn terminal(size: Size, viewport: Viewport) -> Screen {
    Terminal::with_options(backend(size), TerminalOptions { viewport }).unwrap()
}

/// A cell with nothing that does not show: no colour for a plain space, and no default spelled out.
fn as_seen(cell: Cell) -> Cell {
    let is_clear = |color| cell.background(color) == cell;
    let is_clear = is_clear(Color::BLACK) || is_clear(Color::TRANSPARENT);
    let cell = if is_clear { cell.background(Color::TRANSPARENT) } else { cell };
    let cell = cell.underline_color(Color::RED);
    let bare = |cell: Cell| {
        cell.color(Color::RED).background(Color::RED).bold(false).italic(false).wide(false)
    };
    let is_space = bare(cell) == bare(Cell::default().underline_color(Color::RED));
    if is_space { cell.color(Color::RED).bold(false).italic(false).wide(false) } else { cell }
}

/// Checks the cells of `buffer` that show on the screen, with its first row at `top`.
#[track_caller]
fn assert_shows(terminal: &Screen, buffer: &Buffer, top: i32, case: &str) {
    let (size, area) = (terminal.size().unwrap(), buffer.area);
    let (found, mut covered) = (terminal.backend().cells(), 0);
    for (Position { x, y }, wanted) in area.positions().zip(cells_of(buffer)) {
        let is_covered = covered > 0;
        covered = if is_covered { covered } else { buffer[(x, y)].cell_width() } - 1;
        let y = top + i32::from(y - area.y);
        if x < size.width && (0..size.height.into()).contains(&y) && !is_covered {
            let found = found[y as usize * usize::from(size.width) + usize::from(x)];
            assert_eq!(as_seen(found), as_seen(wanted), "at {x}, {y} in {case}");
        }
    }
}

/// Fills some rows of `buffer` with pieces of text. No two neighbours have the same background.
fn scribble(buffer: &mut Buffer, random: &mut Random) {
    const PIECES: [&str; 12] =
        ["a", "b", "ab", " ", "世", "世界", "x世", "😀", "❤\u{fe0f}", "👩‍🚀", "e\u{301}", "ｶﾞ"];
    let area = buffer.area;
    for y in area.top()..area.bottom() {
        let mut x = area.x + random.below(3) as u16;
        while x < area.right() && !random.one_in(6) {
            let plain = Style::new();
            let own = style::Color::Rgb(x as u8, y as u8, 1 + random.below(2) as u8);
            let styles = [
                plain,
                plain,
                plain.red().bold(),
                plain.bg(own),
                plain.underlined(),
                plain.fg(own).reversed(),
            ];
            let (piece, style) = (*random.pick(&PIECES), *random.pick(&styles));
            x = buffer.set_stringn(x, y, piece, usize::MAX, style).0 + random.below(2) as u16;
        }
    }
}

#[test]
fn random_frames_resizes_insertions_and_clears_leave_what_ratatuis_buffer_holds() {
    for seed in range_from_env("SEEDS").unwrap_or(0..600) {
        let random = &mut Random(seed);
        let size = |random: &mut Random| {
            Size::new(1 + random.below(12) as u16, 1 + random.below(8) as u16)
        };
        let area = |random: &mut Random| {
            Area::from((
                Position::new(random.below(3) as u16, random.below(3) as u16),
                size(random),
            ))
        };
        let viewport = match seed % 3 {
            0 => Viewport::Fullscreen,
            1 => Viewport::Fixed(area(random)),
            _ => Viewport::Inline(1 + random.below(4) as u16),
        };
        let mut terminal = terminal(size(random), viewport.clone());
        // What was inserted above an inline viewport, and the seed of the frame's text.
        let (mut history, mut scene) = (Vec::new(), 0);
        for step in 0..30 {
            let (case, before) = (format!("step {step} of seed {seed}"), terminal.size().unwrap());
            match random.below(8) {
                0 | 1 => {
                    // ratatui does not hear of a size that lasts for no frame.
                    fit(terminal.backend_mut(), size(random));
                    fit(
                        terminal.backend_mut(),
                        if random.one_in(3) { before } else { size(random) },
                    );
                }
                2 => terminal.clear().unwrap(),
                3 if matches!(viewport, Viewport::Fixed(_)) => {
                    terminal.resize(area(random)).unwrap()
                }
                3 | 4 => {
                    let insert = |buffer: &mut Buffer| {
                        scribble(buffer, random);
                        history.push(buffer.clone());
                    };
                    terminal.insert_before([1, 1, 2, 9][step % 4], insert).unwrap();
                }
                _ => {}
            }
            // ratatui clears a screen that gets narrower.
            if terminal.size().unwrap().width < before.width {
                history.clear();
            }
            scene += u64::from(!random.one_in(3));
            let Ok(frame) = terminal.draw(|frame| {
                scribble(frame.buffer_mut(), &mut Random(seed << 8 | scene));
                frame.set_cursor_position(frame.area().as_position());
            });
            let buffer = frame.buffer.clone();
            let mut top = i32::from(buffer.area.y);
            assert_shows(&terminal, &buffer, top, &case);
            if let Viewport::Inline(_) = viewport {
                assert!(buffer.area.bottom() <= terminal.size().unwrap().height, "{case}");
            }
            for inserted in history.iter().rev() {
                top -= i32::from(inserted.area.height);
                assert_shows(&terminal, inserted, top, &format!("the history of {case}"));
            }
        }
    }
}

/// The last of some frames of one line on a screen of 8 by 1, which `render` is given in turn.
fn assert_ends_as_its_buffer(texts: &[&str], render: impl Fn(&mut Frame, &str)) {
    let mut terminal = terminal(Size::new(8, 1), Viewport::Fullscreen);
    for text in texts {
        let buffer = terminal.draw(|frame| render(frame, text)).unwrap().buffer.clone();
        assert_shows(&terminal, &buffer, 0, text);
    }
}

#[test]
fn a_wide_character_leaves_nothing_behind() {
    let blue = Style::new().bg(style::Color::Indexed(21));
    for texts in [&["ab", "世", "x"][..], &["a世", "世", "ab世", "a世", ""]] {
        assert_ends_as_its_buffer(texts, |frame, text| frame.render_widget(text, frame.area()));
        assert_ends_as_its_buffer(texts, |frame, text| {
            frame.buffer_mut().set_string(0, 0, text, blue)
        });
        assert_ends_as_its_buffer(texts, |frame, text| {
            frame.render_widget(Paragraph::new(text).style(blue), frame.area());
        });
    }
}

#[test]
fn an_inline_viewport_with_no_cursor_stays_below_its_history_when_the_height_changes() {
    let mut terminal = terminal(Size::new(4, 8), Viewport::Inline(2));
    terminal.insert_before(4, |buffer| buffer.set_string(0, 3, "old", Style::new())).unwrap();
    for (height, top) in [(8, 4), (9, 4), (3, 1), (7, 1)] {
        fit(terminal.backend_mut(), Size::new(4, height));
        let Ok(frame) = terminal.draw(|it| it.render_widget(Paragraph::new("a\nb"), it.area()));
        assert_eq!(frame.buffer.area.y, top);
        assert_shows(
            &terminal,
            &Buffer::with_lines(["old ", "a   ", "b   "]),
            i32::from(top) - 1,
            "",
        );
    }
}

#[test]
fn clears_and_scrolls_do_what_they_do_to_ratatuis_test_backend() {
    use ratatui_core::backend::TestBackend;
    fn act(backend: &mut impl Backend, random: &mut Random) {
        let letter = buffer::Cell::new(["a", "b", "c", "d"][random.below(4) as usize]);
        let cells: Vec<_> =
            (0..9).map(|_| (random.below(4) as u16, random.below(6) as u16, &letter)).collect();
        backend.draw(cells.into_iter()).unwrap();
        backend.set_cursor_position((random.below(4) as u16, random.below(6) as u16)).unwrap();
        use ClearType::*;
        let (start, count) = (random.below(6) as u16, random.below(8) as u16);
        match (random.below(4), start..start + 1 + random.below(6 - u32::from(start)) as u16) {
            #[cfg(feature = "ratatui-scrolling-regions")]
            (0, rows) => backend.scroll_region_up(rows, count),
            #[cfg(feature = "ratatui-scrolling-regions")]
            (1, rows) => backend.scroll_region_down(rows, count),
            (2, _) => backend.append_lines(count),
            _ => backend.clear_region(*random.pick(&[
                All,
                AfterCursor,
                BeforeCursor,
                CurrentLine,
                UntilNewLine,
            ])),
        }
        .unwrap();
    }
    let (mut own, mut model) =
        (terminal(Size::new(4, 6), Viewport::Fullscreen), TestBackend::new(4, 6));
    for seed in 0..1000 {
        act(own.backend_mut(), &mut Random(seed));
        act(&mut model, &mut Random(seed));
        assert_shows(&own, model.buffer(), 0, &format!("step {seed}"));
    }
}
