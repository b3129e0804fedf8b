//! Long texts, which are laid out in blocks and remembered.

use quadrille::Motion;

use super::*;
use crate::screen::{Random, assert_same, ink, screen};

fn long_text(random: &mut Random) -> String {
    let words = ["office ", "AVA ", "é ", "To, ", "\n", "\n\n", "\r\n", "\t", "אב "];
    (0..9000).map(|_| *random.pick(&words)).collect()
}

#[test]
fn a_long_text_measures_and_draws_as_in_one_piece_after_any_edit() {
    let (mut random, mut screen) = (Random(2), screen(200, 90));
    let (mut text, plain) = (long_text(&mut random), TextStyle::new(12.0).line_height(1.25));
    let wrapped = plain.wrap(70.0).underline(true).shadow(Vec2::ONE, 0.0, Color::RED);
    for style in
        [plain.align(Align::Center), wrapped.indent(0.0, 9.0), plain].iter().cycle().take(6)
    {
        let at = (random.below(20_000) as usize..).find(|at| text.is_char_boundary(*at)).unwrap();
        text.insert_str(
            at,
            random.pick::<&str>(&["x", "\n", "a much longer line than all the others"]),
        );
        let (start, end) = text.split_at(at);
        let spans = [Span::new(start), Span::new(end).size(16.0).color(Color::GREEN)];
        // A limit on the lines keeps it in one piece.
        let [found, wanted] =
            [style, &style.max_lines(1 << 30)].map(|it| TextLayout::from_spans(&spans, it));
        assert_eq!((found.text(), found.size()), (&text[..], wanted.size()));
        assert!(found.lines().eq(wanted.lines()));
        assert_eq!(found.selection_rects(900..at + 3000), wanted.selection_rects(900..at + 3000));
        for _ in 0..200 {
            let point = random.point(found.size());
            let motion = *random.pick(&[Motion::Left, Motion::Right, Motion::Up, Motion::NextWord]);
            let [found, wanted] = [&found, &wanted].map(|layout| {
                let caret = layout.move_caret(layout.caret_at(point), motion);
                (caret.offset(), layout.caret_rect(caret), layout.span_at(point))
            });
            assert_eq!(found, wanted);
        }
        let corner = vec2(100.0, 40.0) - found.caret_rect(at).top_left().round();
        let drawn = screen.render(|canvas| canvas.draw_spans(&spans, corner, style)).unwrap();
        assert!(ink(&drawn) > 20.0);
        assert_same(
            &screen.render(|canvas| canvas.draw_layout(&found, corner)).unwrap(),
            &drawn,
            0,
        );
    }
}

#[test]
fn layouts_that_are_dropped_are_soon_forgotten() {
    let (mut screen, style) = (screen(8, 8), TextStyle::new(12.0));
    let mut held_after = |frames: usize| {
        (0..frames).for_each(|_| screen.step(|_, _| ()).unwrap());
        screen.stats().cache_bytes
    };
    let empty = held_after(1);
    (0..100_000).for_each(|number| drop(TextLayout::new(&number.to_string(), &style)));
    assert!((100_000..12 << 20).contains(&(held_after(1) - empty)));
    assert_eq!(held_after(300), empty);
}
