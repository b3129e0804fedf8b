//! Measuring, wrapping and aligning.

use quadrille::TextDirection;

use super::*;

#[test]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn kerned_text_is_as_wide_as_its_ink_and_its_carets() {
    let text = "AVAWAYATAVA";
    for size in [13.0, 17.5] {
        let style = TextStyle::new(size).font(&debian("dejavu/DejaVuSans"));
        let layout = TextLayout::new(text, &style);
        let apart: f32 = text.split("").map(|letter| width(letter, &style)).sum();
        assert!(layout.size().x < apart - size / 2.0);
        // The A has side bearings of 0.008 em.
        assert!((layout.ink_bounds().unwrap().right() - layout.size().x).abs() < size * 0.01);
        assert_close(layout.caret_rect(text.len()).x, layout.size().x);
    }
}

#[test]
fn a_blank_line_is_as_high_as_any_other() {
    for size in [9.0, 16.0, 33.3] {
        let style = TextStyle::new(size);
        let layout = TextLayout::new("one\n\nÅg\nfour", &style);
        // Noto Sans reaches 1.069 em up and 0.293 em down.
        assert!((layout.size().y / size - 4.0 * 1.362).abs() < 0.005);
        for (index, line) in layout.lines().enumerate() {
            assert_close(line.top, layout.size().y / 4.0 * index as f32);
            assert_close(line.baseline - line.ascent, line.top);
            assert_close(line.ascent + line.descent, line.height);
        }
        assert_close(TextLayout::new("a\n\nb\n", &style.line_height(2.0)).size().y, 8.0 * size);
    }
}

#[test]
fn letter_spacing_goes_only_between_letters() {
    let style = TextStyle::new(16.0);
    let spaced = style.letter_spacing(5.0);
    assert_eq!(width("", &spaced), 0.0);
    assert_close(width("n", &spaced), width("n", &style));
    assert_close(
        width("fine\u{301}", &spaced),
        width("fine\u{301}", &style.ligatures(false)) + 15.0,
    );
    assert_close(width("nnn", &style.letter_spacing(-1.0)), width("nnn", &style) - 2.0);
}

#[test]
fn spaces_at_a_wrap_do_not_push_a_centred_line_aside() {
    let style = TextStyle::new(16.0).wrap(80.0).align(Align::Center);
    let layout = TextLayout::new("HIGH HIGH   HIGH", &style.wrap(70.0));
    assert_eq!(line_texts(&layout), ["HIGH ", "HIGH   ", "HIGH"]);
    let ink = layout.ink_bounds().unwrap();
    assert_close(ink.w, TextLayout::new("HIGH", &style).ink_bounds().unwrap().w);
    assert!((ink.x - (70.0 - ink.right())).abs() < 0.1, "{ink:?}");
}

#[test]
fn lines_align_in_the_wrap_width_or_else_in_the_widest() {
    let style = TextStyle::new(16.0);
    let left = |style: &TextStyle| TextLayout::new("n\nnnn", style).line(0).unwrap().left;
    let (n, rtl) = (width("n", &style), style.direction(TextDirection::RightToLeft));
    assert_close(left(&style.align(Align::Center)), n);
    assert_close(left(&style.align(Align::End)), 2.0 * n);
    assert_close(left(&style.align(Align::Right).wrap(100.0)), 100.0 - n);
    assert_close(left(&rtl), 2.0 * n);
    assert_close(left(&rtl.align(Align::End)), 0.0);
    assert_close(left(&rtl.align(Align::Left)), 0.0);
    assert_close(width("nnn", &style.wrap(100.0)), 3.0 * n);
}

#[test]
fn an_unbroken_word_fills_lines_and_loses_nothing() {
    let style = TextStyle::new(16.0);
    for letters in ["abcdefghij", "AVAVAVAVAV", "ffiffifflf", "e\u{301}"] {
        let text = letters.repeat(15);
        let layout = TextLayout::new(&text, &style.wrap(90.0));
        assert_eq!(line_texts(&layout).concat(), text);
        for (index, line) in layout.lines().enumerate() {
            let is_last = index + 1 == layout.line_count();
            assert!(line.width <= 90.0 && (is_last || line.width > 75.0), "{line:?}");
            assert!(!text[line.bytes.clone()].starts_with('\u{301}'));
            assert_close(line.width, width(&text[line.bytes], &style));
        }
    }
    assert_eq!(line_texts(&TextLayout::new("ab c", &style.wrap(0.0))), ["a", "b ", "c"]);
}

#[test]
fn text_fits_the_width_that_it_was_measured_at() {
    for text in ["To a few AVA", "déjà vu, encore", "a\tb c"] {
        for style in (80..200).map(|tenths| TextStyle::new(tenths as f32 / 10.0)) {
            assert_eq!(TextLayout::new(text, &style.wrap(width(text, &style))).line_count(), 1);
        }
    }
}

#[test]
fn chinese_breaks_between_characters_but_not_before_a_stop() {
    let text = "Some text 你好，世界。这是（一个）测试。再见！";
    for wrap in (45..200).step_by(5) {
        let layout = TextLayout::new(text, &TextStyle::new(16.0).wrap(wrap as f32));
        assert!(layout.line_count() > 1 && layout.size().x <= wrap as f32);
        let lines = line_texts(&layout);
        for line in &lines {
            assert!(
                !line.starts_with(['。', '，', '）', '！']) && !line.ends_with('（'),
                "{lines:?}"
            );
        }
        assert!(["Some", "text"].iter().all(|word| lines.iter().any(|line| line.contains(word))));
    }
}

#[test]
fn every_line_ending_gives_the_same_lines() {
    let style = TextStyle::new(16.0);
    let wanted = TextLayout::new("one\ntwö\n", &style);
    for ending in ["\n", "\r\n", "\r", "\u{85}", "\u{2028}", "\u{2029}"] {
        let layout = TextLayout::new(&format!("one{ending}twö{ending}"), &style);
        assert_eq!(line_texts(&layout), ["one", "twö", ""]);
        assert_eq!((layout.size(), layout.ink_bounds()), (wanted.size(), wanted.ink_bounds()));
    }
}

#[test]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn a_tab_goes_to_the_next_stop() {
    for size in [11.0, 13.3, 16.0] {
        let style = TextStyle::new(size).font(&debian("dejavu/DejaVuSansMono"));
        for (letters, tab_size, cell) in [(0, 4, 4), (1, 4, 4), (3, 4, 4), (4, 4, 8), (4, 3, 6)] {
            let layout = TextLayout::new(&("m".repeat(letters) + "\tx"), &style.tab_size(tab_size));
            assert_close(layout.caret_rect(letters + 1).x, cell as f32 * width("m", &style));
        }
    }
}

#[test]
fn an_ellipsis_stands_for_what_is_left_out() {
    let style = TextStyle::new(16.0);
    let wrap = width("three fo…", &style) + 1.0;
    let text = "one two three fourteen five";
    let two = style.wrap(wrap).max_lines(2);
    assert_eq!(line_texts(&TextLayout::new(text, &two)), ["one two ", "three "]);
    let cut = TextLayout::new(text, &two.ellipsis(true));
    assert_eq!(line_texts(&cut), ["one two ", "three fo"]);
    assert_close(cut.line(1).unwrap().width, wrap - 1.0);

    let one = style.ellipsis(true);
    assert_close(width("one \ntwo", &one), width("one…", &style));
    assert_close(width("one\n", &one), width("one", &style));
    assert_close(width("one", &one.wrap(width("one", &style))), width("one", &style));
    assert_close(width("one", &one.wrap(width("…", &style))), width("…", &style));
    assert_eq!([3.0, 0.0].map(|wrap| width("one", &one.wrap(wrap))), [0.0; 2]);
}

#[test]
fn a_large_span_makes_only_its_own_line_higher() {
    let style = TextStyle::new(10.0);
    let layout =
        TextLayout::from_spans(&["n".into(), Span::new("n").size(30.0), "\nn".into()], &style);
    let [first, second] = [0, 1].map(|index| layout.line(index).unwrap());
    assert_close(first.height, 3.0 * second.height);
    assert_close(first.width, 4.0 * second.width);
    assert_eq!(second.bytes, 3..4);
}

#[test]
fn a_backtick_takes_room_though_the_default_font_calls_it_a_mark() {
    let style = TextStyle::new(2048.0);
    assert_eq!(width("`", &style), 1188.0);
    for [left, right] in [["A", "V"], ["é", "é"]] {
        let apart = width(left, &style) + 1188.0 + width(right, &style);
        assert_eq!(width(&format!("{left}`{right}"), &style), apart);
    }
}

#[test]
#[cfg(feature = "shaping")]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn a_short_line_from_the_right_is_as_wide_with_a_wrap_as_without() {
    let style = TextStyle::new(20.0).font(&debian("dejavu/DejaVuSans"));
    assert_close(width("مرحبا", &style.wrap(300.0)), width("مرحبا", &style));
    assert_close(width("مرحبا", &style.wrap(300.0).align(Align::Right)), 300.0);
}
