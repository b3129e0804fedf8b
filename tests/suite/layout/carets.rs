//! Carets and selections.

use quadrille::{Caret, Motion};

use super::*;

/// The offsets that a motion passes through, until it stops.
fn walk(layout: &TextLayout, from: impl Into<Caret>, motion: Motion) -> Vec<usize> {
    let state = |caret: &Caret| (caret.offset(), layout.caret_rect(*caret));
    let step = |caret: &Caret| {
        Some(layout.move_caret(*caret, motion)).filter(|next| state(next) != state(caret))
    };
    std::iter::successors(Some(from.into()), step).take(99).map(Caret::offset).collect()
}

#[test]
fn carets_step_over_whole_graphemes_and_line_endings() {
    let layout = TextLayout::new("e\u{301}🇳🇴\r\nx", &TextStyle::new(16.0));
    assert_eq!(walk(&layout, 0, Motion::Right), [0, 3, 11, 13, 14]);
    assert_eq!(walk(&layout, 14, Motion::Left), [14, 13, 11, 3, 0]);
    for (inside, start) in [(1, 0), (2, 0), (7, 3), (12, 11), (usize::MAX, 14)] {
        assert_eq!(layout.caret_rect(inside), layout.caret_rect(start));
    }
}

#[test]
fn characters_are_passed_in_reading_order_whatever_the_direction_and_the_wrap() {
    let offsets = [0, 3, 4, 5, 7, 9, 11, 19, 20];
    for width in [1.0, 30.0, 999.0] {
        let layout = TextLayout::new("e\u{301}  אב\r\n🇳🇴x", &TextStyle::new(16.0).wrap(width));
        assert_eq!(walk(&layout, 0, Motion::NextCharacter), offsets);
        assert!(walk(&layout, 20, Motion::PreviousCharacter).iter().eq(offsets.iter().rev()));
    }
}

#[test]
#[cfg(feature = "shaping")]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn carets_divide_a_ligature_evenly() {
    let layout = TextLayout::new("ffi", &TextStyle::new(30.0).font(&debian("dejavu/DejaVuSans")));
    let third = layout.size().x / 3.0;
    for offset in 0..=3 {
        assert_close(layout.caret_rect(offset).x, third * offset as f32);
        assert_eq!(layout.caret_at(vec2(third * offset as f32 + 1.0, 5.0)).offset(), offset);
    }
    assert_close(layout.selection_rects(1..2)[0].w, third);
}

#[test]
fn the_end_of_a_wrapped_line_is_not_the_start_of_the_next() {
    let style = TextStyle::new(16.0);
    let layout = TextLayout::new("nnnnnn", &style.wrap(width("nnn", &style)));
    let end = layout.move_caret(1, Motion::LineEnd);
    assert_eq!((end.offset(), layout.caret_rect(end).y), (3, 0.0));
    assert_eq!(layout.caret_rect(end), layout.caret_rect(layout.caret_at(vec2(999.0, -9.0))));
    assert_eq!(layout.caret_rect(3).top_left(), vec2(0.0, layout.size().y / 2.0));
    assert_eq!(layout.move_caret(end, Motion::LineStart).offset(), 0);
}

#[test]
fn moving_up_and_down_keeps_the_column() {
    let layout = TextLayout::new("nnnn\nn\nnnnn", &TextStyle::new(16.0));
    assert_eq!(walk(&layout, 3, Motion::Down), [3, 6, 10, 11]);
    assert_eq!(walk(&layout, 10, Motion::Up), [10, 6, 3, 0]);
}

#[test]
fn moving_by_word_passes_over_punctuation() {
    let layout = TextLayout::new("don't, é 3.14\nend.", &TextStyle::new(16.0));
    assert_eq!(walk(&layout, 0, Motion::NextWord), [0, 5, 9, 14, 18, 19]);
    assert_eq!(walk(&layout, 19, Motion::PreviousWord), [19, 15, 10, 7, 0]);
    assert_eq!(layout.move_caret(12, Motion::PreviousWord).offset(), 10);
}

#[test]
fn moving_by_word_stops_at_each_emoji() {
    let style = TextStyle::new(16.0);
    for emoji in ["😀", "👩‍🚀", "👍🏽", "🇳🇴", "❤\u{fe0f}", "✔", "#\u{fe0f}\u{20e3}"]
    {
        let (layout, len) =
            (TextLayout::new(&format!("hi {emoji} {emoji} there"), &style), emoji.len());
        let end = 10 + 2 * len;
        assert_eq!(
            walk(&layout, 0, Motion::NextWord),
            [0, 2, 3 + len, 4 + 2 * len, end],
            "{emoji}"
        );
        assert_eq!(
            walk(&layout, end, Motion::PreviousWord),
            [end, end - 5, 4 + len, 3, 0],
            "{emoji}"
        );
    }
    assert_eq!(walk(&TextLayout::new("a😀😀 ── b", &style), 0, Motion::NextWord), [0, 1, 5, 9, 18]);
}

#[test]
fn backspace_takes_one_mark_where_each_is_typed_and_otherwise_a_grapheme() {
    let erased = |text: &str| {
        let layout = TextLayout::new(&format!("a{text} b"), &TextStyle::new(16.0));
        let caret = layout.move_caret(1 + text.len(), Motion::PreviousCharacter);
        layout.text()[caret.offset()..=text.len()].to_owned()
    };
    for text in ["ผู้", "น้ำ", "कि", "क्ष", "কো", "க்", "بَ", "שָׁ", "ស្រី", "ကြွ", "སྒྲུ", "ກີ່"]
    {
        assert_eq!(erased(text), text.chars().last().unwrap().to_string(), "{text}");
    }
    assert_eq!(erased("क्\u{200d}"), "्\u{200d}");
    for text in ["e\u{301}", "и\u{306}", "か\u{3099}", "\u{1112}\u{1161}\u{11ab}", "👩‍🚀", "👍🏽", "🇳🇴"]
        .into_iter()
        .chain(["❤\u{fe0f}", "1\u{fe0f}\u{20e3}", "葛\u{e0100}", "\r\n"])
    {
        assert_eq!(erased(text), text);
    }
    let layout = TextLayout::new("aผู้", &TextStyle::new(16.0));
    let back = |caret: &Caret| Some(layout.move_caret(*caret, Motion::PreviousCharacter));
    let offsets = std::iter::successors(Some(10.into()), back).map(Caret::offset);
    assert!(offsets.take(6).eq([10, 7, 4, 1, 0, 0]));
    assert_eq!(walk(&layout, 1, Motion::NextCharacter), [1, 10]);
}

#[test]
fn the_rectangles_of_neighbouring_lines_share_their_edges_exactly() {
    // The text is long enough to be laid out in several blocks.
    let text = "nn\n".repeat(6000);
    for (size, anchor) in [(16.0, 0.0), (13.3, 0.5), (0.7, 0.3)] {
        let layout = TextLayout::new(&text, &TextStyle::new(size).anchor(Vec2::splat(anchor)));
        let rects = layout.selection_rects(0..text.len());
        assert_eq!(rects.len(), 6000);
        assert!(rects.windows(2).all(|pair| pair[0].bottom() == pair[1].y));
        let mut lines = rects.iter().zip(layout.lines());
        assert!(lines.all(|(rect, line)| (rect.y - line.top).abs() <= 0.5_f32.min(size / 16.0)));
    }
}

#[test]
fn a_selection_has_a_rectangle_on_each_line() {
    let style = TextStyle::new(16.0).line_height(2.0);
    let (layout, n) = (TextLayout::new("nn\n\nnn", &style), width("n", &style));
    let wanted = [[n, 0.0, n + 4.0], [0.0, 32.0, 4.0], [0.0, 64.0, n]];
    assert_eq!(layout.selection_rects(1..5), wanted.map(|[x, y, w]| Rect::new(x, y, w, 32.0)));
    assert_eq!(layout.selection_rects(1..1), []);
}

#[test]
fn coordinates_allow_for_the_anchor() {
    let style = TextStyle::new(16.0);
    let [plain, centred] =
        [0.0, 0.5].map(|at| TextLayout::new("nnnn", &style.anchor(Vec2::splat(at))));
    let shift = -plain.size() / 2.0;
    assert_eq!(centred.caret_at(Vec2::ZERO).offset(), 2);
    assert_eq!(centred.caret_rect(1), plain.caret_rect(1).translate(shift));
    assert_eq!(centred.selection_rects(0..2), [Rect::new(shift.x, -11.0, -shift.x, 22.0)]);
    assert_eq!(centred.ink_bounds(), plain.ink_bounds().map(|ink| ink.translate(shift)));
    assert_eq!(centred.line(0).map(|line| vec2(line.left, line.top)), Some(shift));
}

#[test]
#[cfg(feature = "shaping")]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn latin_marked_arabic_and_digits_share_a_line() {
    let font = Font::default().fallback(debian("noto/NotoSansArabic-Regular"));
    let style = TextStyle::new(20.0).font(&font);
    // The Arabic letters start at 3, 7 and 11, and the digits at 14.
    let layout = TextLayout::new("ab كَتَب 12 c", &style);
    let left_of = |offset: usize| layout.selection_rects(offset..offset + 1)[0].x;
    assert!([0, 1, 2, 14, 15, 13, 11, 7, 3, 16, 17].map(left_of).is_sorted_by(|a, b| a < b));
    assert_eq!(walk(&layout, 0, Motion::Right), [0, 1, 2, 3, 15, 16, 13, 11, 7, 3, 17, 18]);
    assert_eq!(walk(&layout, 18, Motion::Left), [18, 17, 16, 7, 11, 13, 14, 15, 14, 2, 1, 0]);
    assert_eq!(layout.selection_rects(1..7).len(), 2);

    let joined = layout.selection_rects(3..13)[0].w;
    assert!(joined < 0.8 * ["ك", "ت", "ب"].map(|letter| width(letter, &style)).iter().sum::<f32>());
    let coloured = [Span::new("كَ").color(Color::RED), Span::new("تَب")];
    assert_close(TextLayout::from_spans(&coloured, &style).size().x, joined);
}

#[test]
#[cfg(feature = "shaping")]
fn a_right_to_left_paragraph_is_reordered_line_by_line() {
    let style = TextStyle::new(16.0);
    let wrap = width("אבג דה", &style) + 1.0;
    let snug = TextLayout::new("אבג דה וז", &style.wrap(wrap));
    assert_close(snug.size().x, wrap - 1.0);
    assert_close(snug.caret_rect(12).x, wrap - 1.0);
    let layout = TextLayout::new("אבג דה וז", &style.wrap(wrap).align(Align::Right));
    assert_eq!(line_texts(&layout), ["אבג דה ", "וז"]);
    assert_close(layout.caret_rect(0).x, wrap);
    assert_close(layout.caret_rect(12).x, wrap);
    // The space at the wrap hangs at the left.
    assert_close(layout.caret_rect(11).x, 1.0);
    assert_eq!(walk(&layout, 0, Motion::Left), [0, 2, 4, 6, 7, 9, 11, 12, 12, 14, 16]);
}
