//! Nothing reaches past the wrap width.

use quadrille::{Ellipsis, Motion, TextDirection};
use unicode_segmentation::UnicodeSegmentation;

use super::*;
use crate::screen::{Random, range_from_env};

#[test]
fn the_caret_stops_at_the_side_of_the_box_however_many_spaces_follow() {
    let (text, style) = (format!("hello{}", " ".repeat(60)), TextStyle::new(16.0).wrap(100.0));
    let layout = TextLayout::new(&text, &style);
    assert_close(layout.caret_rect(7).x, width("hello  ", &style));
    assert_eq!([40, 65].map(|offset| layout.caret_rect(offset).x), [100.0; 2]);
    assert_eq!(layout.caret_at(vec2(150.0, 5.0)).offset(), 65);
    assert_eq!(layout.move_caret(50, Motion::Left).offset(), 49);

    let layout = TextLayout::new(&text, &style.direction(TextDirection::RightToLeft));
    // Without shaping, the direction only aligns the text.
    assert_eq!(layout.caret_rect(65).x, if cfg!(feature = "shaping") { 0.0 } else { 100.0 });
    #[cfg(feature = "shaping")]
    assert_eq!(layout.caret_at(vec2(-50.0, 5.0)).offset(), 65);
}

#[test]
fn a_hyphen_that_has_no_room_is_left_out() {
    let style = TextStyle::new(16.0);
    let (bare, with_hyphen) = (width("nn", &style), width("nn-", &style));
    for wrap in [bare, with_hyphen] {
        let layout = TextLayout::new("nn\u{ad}nn", &style.wrap(wrap));
        assert_eq!(line_texts(&layout), ["nn\u{ad}", "nn"]);
        assert_close(layout.size().x, wrap);
    }
}

fn random_style(random: &mut Random, wrap: f32) -> TextStyle {
    use TextDirection::*;
    let style = TextStyle::new(16.0)
        .wrap(wrap)
        .align(*random.pick(&[Align::Start, Align::End, Align::Left, Align::Center, Align::Right]))
        .direction(*random.pick(&[Auto, Auto, LeftToRight, RightToLeft]))
        .letter_spacing(*random.pick(&[0.0, 0.0, 0.0, 3.0, -1.0]))
        .indent(*random.pick(&[0.0, 0.0, 9.0, 200.0]), *random.pick(&[0.0, 0.0, 20.0]));
    let style =
        if random.one_in(3) { style.max_lines(1 + random.below(3) as usize) } else { style };
    match random.below(6) as usize {
        place @ ..3 => style.ellipsis_at([Ellipsis::End, Ellipsis::Middle, Ellipsis::Start][place]),
        _ => style,
    }
}

#[test]
fn lines_carets_and_selections_keep_within_the_wrap_width() {
    const PIECES: [&str; 14] = [
        "hello",
        "W",
        "AVA",
        "ffi",
        " ",
        " ",
        "                    ",
        "\t",
        "\n",
        "so\u{ad}ft",
        "אבג",
        "12",
        "\u{3000}",
        "\u{a0}",
    ];
    for seed in range_from_env("SEEDS").unwrap_or(0..3000) {
        let random = &mut Random(seed);
        let text: String = (0..1 + random.below(9)).map(|_| *random.pick(&PIECES)).collect();
        let most = *random.pick(&[15.0, 60.0, 150.0]);
        let wrap = random.range(0.0, most);
        let style = random_style(random, wrap);
        let (layout, case) =
            (TextLayout::new(&text, &style), format!("{seed}: {text:?} {style:?}"));

        // Only a single character may be too wide, and not on a line that can end in an ellipsis.
        let is_single = |text: &str| {
            text.trim_end_matches([' ', '\t', '\u{3000}', '\u{ad}']).graphemes(true).count() == 1
        };
        let too_wide = layout.lines().filter(|line| line.width > wrap + 1e-3);
        assert!(too_wide.into_iter().all(|line| is_single(&text[line.bytes])), "{case}");
        let has_single = line_texts(&layout).into_iter().any(is_single);
        assert!(has_single || layout.size().x <= wrap + 1e-3, "{case}");
        let cut = TextLayout::new(&text, &style.max_lines(1).ellipsis(true));
        assert!(cut.size().x <= wrap + 1e-3, "{case}");

        let (side, room) = (layout.size().x, layout.size().x.max(wrap) + 1e-3);
        for offset in 0..=text.len() {
            assert!((0.0..=side).contains(&layout.caret_rect(offset).x), "{offset} of {case}");
        }
        for rect in layout.selection_rects(random.below(4) as usize..text.len()) {
            assert!(rect.x >= 0.0 && rect.right() <= room, "{rect:?} of {case}");
        }
    }
}
