//! Inline boxes, indents, hyphens, ellipses and words.

use quadrille::Motion;

use super::*;

fn word_ends(text: &str) -> Vec<usize> {
    let layout = TextLayout::new(text, &TextStyle::new(16.0));
    let next =
        |at: &usize| (*at < text.len()).then(|| layout.move_caret(*at, Motion::NextWord).offset());
    std::iter::successors(Some(0), next).skip(1).collect()
}

#[test]
fn an_inline_box_stands_on_the_baseline_and_wraps_as_a_word() {
    let (style, size) = (TextStyle::new(16.0), vec2(30.0, 40.0));
    let spans = ["Press ".into(), Span::inline_box(size).baseline_shift(-4.0), " now".into()];
    let layout = TextLayout::from_spans(&spans, &style);
    assert_close(layout.size().x, width("Press ", &style) + 30.0 + width(" now", &style));
    assert_eq!(layout.line(0).unwrap().baseline, 36.0);
    assert_eq!(
        layout.span_rects(1),
        [Rect::from_top_left(vec2(width("Press ", &style), 0.0), size)]
    );
    let narrow = TextLayout::from_spans(&spans, &style.wrap(50.0));
    assert_eq!(line_texts(&narrow), ["Press ", "\u{fffc} ", "now"]);
    assert_eq!(TextLayout::from_spans(&spans, &style.wrap(50.0).max_lines(1)).span_rects(1), []);
}

#[test]
fn the_span_under_a_point_is_found_on_each_of_its_lines() {
    let spans = ["see ", "", "this long link", " here"].map(Span::new);
    let layout = TextLayout::from_spans(&spans, &TextStyle::new(16.0).wrap(80.0).anchor(Vec2::ONE));
    let rects = layout.span_rects(2);
    assert_eq!(rects.len(), 2);
    assert!(rects.iter().all(|rect| layout.span_at(rect.center()) == Some(2)));
    assert_eq!(layout.span_at(rects[0].center() - vec2(rects[0].w, 0.0)), Some(0));
    let outside = [vec2(1.0, -5.0), vec2(-60.0, 1.0), -layout.size() - 1.0];
    assert_eq!(outside.map(|point| layout.span_at(point)), [None; 3]);
}

#[test]
fn an_indent_is_at_the_start_of_each_line_and_within_the_wrap_width() {
    let style = TextStyle::new(16.0).wrap(90.0).indent(5.0, 30.0);
    let layout = TextLayout::new("mmmm mmmm mmmm\nmm", &style);
    assert_eq!(layout.lines().map(|line| line.left).collect::<Vec<_>>(), [5.0, 30.0, 30.0, 5.0]);
    assert_close(layout.size().x, 30.0 + width("mmmm", &TextStyle::new(16.0)));
    assert_eq!(layout.caret_rect(5).x, 30.0);
    let mirrored = style.direction(quadrille::TextDirection::RightToLeft).align(Align::Right);
    let line = TextLayout::new("mmmm mmmm", &mirrored).line(1).unwrap();
    assert_close(line.left + line.width, 60.0);
}

#[test]
fn a_soft_hyphen_shows_only_where_it_breaks_and_fits() {
    let (style, text) = (TextStyle::new(16.0), "un\u{ad}mo\u{ad}ment");
    assert_close(width(text, &style), width("unmoment", &style));
    for (wrap, first, shown) in [(0.1, "un\u{ad}mo\u{ad}", "unmo-"), (-0.1, "un\u{ad}", "un-")] {
        let layout = TextLayout::new(text, &style.wrap(width("unmo-", &style) + wrap));
        assert_eq!(line_texts(&layout)[0], first);
        assert_close(layout.line(0).unwrap().width, width(shown, &style));
    }
}

#[test]
fn an_ellipsis_leaves_the_ends_that_it_is_asked_to() {
    let (style, text) = (TextStyle::new(16.0), format!("0123{}6789", "5".repeat(9000)));
    let wrap = width("0123…6789", &style) + 1.0;
    for (place, before) in [(Ellipsis::Middle, "0123"), (Ellipsis::Start, "")] {
        let layout = TextLayout::new(&text, &style.wrap(wrap).ellipsis_at(place));
        assert_close(layout.size().x, wrap - 1.0);
        assert_close(layout.caret_rect(4000).x, width(before, &style));
        assert_close(layout.caret_rect(text.len() - 4).x, width("0123…", &style));
    }
    assert_close(
        width("short", &style.wrap(wrap).ellipsis_at(Ellipsis::Start)),
        width("short", &style),
    );
    let (mark, middle) = (width("…", &style), style.ellipsis_at(Ellipsis::Middle));
    assert_eq!([mark, 1.0].map(|wrap| width(&text, &middle.wrap(wrap))), [mark, 0.0]);
}

#[test]
fn words_end_at_dots_but_not_within_numbers_or_at_apostrophes() {
    assert_eq!(word_ends("self.items.len"), [4, 10, 14]);
    assert_eq!(word_ends("don't 3.14 a:b snake_case"), [5, 10, 12, 14, 25]);
    let layout = TextLayout::new("self.items.len", &TextStyle::new(16.0));
    assert_eq!(layout.move_caret(11, Motion::PreviousWord).offset(), 5);
}

#[test]
#[cfg(feature = "word-breaks")]
fn scripts_without_spaces_wrap_and_move_by_words() {
    assert_eq!(word_ends("こんにちは世界"), [15, 21]);
    assert_eq!(word_ends("ทุกสองสัปดาห์"), [9, 18, 39]);
    let style = TextStyle::new(16.0);
    let layout = TextLayout::new("ทุกสองสัปดาห์", &style.wrap(width("ทุกสองสัป", &style)));
    assert_eq!(line_texts(&layout), ["ทุกสอง", "สัปดาห์"]);
}

#[test]
fn the_word_at_a_point_is_the_one_under_it() {
    let layout = TextLayout::new("can't stop, a.b\nnext", &TextStyle::new(16.0));
    let word = |offset: usize| {
        let middle = layout.selection_rects(offset..offset + 1)[0].center();
        layout.word_at(middle).map(|bytes| &layout.text()[bytes])
    };
    let found = [0, 4, 5, 6, 10, 12, 13, 19].map(word);
    assert_eq!(
        found,
        [Some("can't"), Some("can't"), None, Some("stop"), None, Some("a"), None, Some("next")]
    );
    assert_eq!(
        [vec2(-1.0, 5.0), vec2(90.0, 30.0), vec2(5.0, 90.0)].map(|it| layout.word_at(it)),
        [None, None, None]
    );
}

#[cfg(feature = "shaping")]
#[test]
fn a_span_with_a_direction_stays_whole_and_leaves_its_paragraph_alone() {
    use quadrille::TextDirection::{LeftToRight, RightToLeft};
    /// The characters from left to right.
    fn shown(spans: &[Span]) -> String {
        let layout = TextLayout::from_spans(spans, &TextStyle::new(16.0));
        let mut all: Vec<_> = layout.text().char_indices().collect();
        all.sort_by_key(|(at, _)| (layout.selection_rects(*at..at + 1)[0].x * 16.0) as i32);
        all.into_iter().map(|it| it.1).collect()
    }
    let code = |text| Span::new(text).direction(LeftToRight);
    assert_eq!(shown(&["אב ".into(), "let x = 5;".into(), " ג".into()]), "ג ;let x = 5 בא");
    assert_eq!(shown(&["אב ".into(), code("let x = 5;"), " ג".into()]), "ג let x = 5; בא");
    assert_eq!(shown(&[code("let").bold(true), code(" x;"), " אב".into()]), "בא let x;");
    assert_eq!(
        shown(&["a ".into(), Span::new("b!").direction(RightToLeft), " c".into()]),
        "a !b c"
    );
    assert_eq!(shown(&[Span::new("אב").direction(RightToLeft), ": 3 new".into()]), "בא: 3 new");

    // The second paragraph is read in pieces, and the span lies across the end of the first.
    let long = format!("a\n{} ", "א".repeat(4090));
    let layout =
        TextLayout::from_spans(&[Span::new(&long), code("let x = 5;")], &TextStyle::new(4.0));
    let x = |at: usize| layout.selection_rects(long.len() + at..long.len() + at + 1)[0].x;
    assert!((0..10).map(x).is_sorted());
}
