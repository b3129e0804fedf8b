//! Drawing selections.

use super::*;

/// Lines that are wider than the screen, and have no ink.
fn blank_lines(size: f32) -> TextLayout {
    let text = format!("{}\n", "\u{a0}".repeat(60)).repeat(20);
    TextLayout::new(&text, &TextStyle::new(size).anchor(Vec2::splat(0.5)))
}

#[test]
fn the_rectangles_of_a_selection_cover_each_pixel_once() {
    let mut screen = screen(40, 40);
    for size in [16.0, 13.3, 9.0] {
        let image = screen.render(|canvas| {
            for rect in blank_lines(size).selection_rects(0..usize::MAX) {
                canvas.draw_rect(rect.translate(vec2(20.0, 17.0)), Color::WHITE.with_alpha(0.5));
            }
        });
        assert_pixels(&image.unwrap(), 1, |_, _| [128, 128, 128, 255]);
    }
}

#[test]
fn a_highlight_covers_each_pixel_once_at_any_scale_position_and_angle() {
    let (mut screen, mut random) = (screen(40, 40), Random(1));
    for case in 0..60 {
        let layout = blank_lines(random.range(9.0, 20.0));
        let layout = layout.highlight(0..usize::MAX, Color::WHITE.with_alpha(0.5));
        let (scale, at) = (random.range(0.7, 2.0), random.point(Vec2::splat(8.0)));
        let angle = if case % 3 == 0 { random.range(0.0, 6.0) } else { 0.0 };
        let view = Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, at + 12.0);
        let picture = Picture::record(|canvas| canvas.draw_layout(&layout, at));
        let image = screen.render(|canvas| match case % 2 {
            0 => canvas.transform(view).draw_layout(&layout, at),
            _ => canvas.draw_picture(&picture, view),
        });
        assert_pixels(&image.unwrap(), 1, |_, _| [128, 128, 128, 255]);
    }
}

#[test]
fn a_highlight_lies_above_backgrounds_and_below_glyphs() {
    let style = TextStyle::new(20.0).background(Color::GREEN).underline(true);
    let spans = |color| ["H".into(), Span::new("HH").background(color), "H".into()];
    let layout = TextLayout::from_spans(&spans(Color::RED), &style);
    let wanted = render(70, 30, |canvas| canvas.draw_spans(&spans(Color::BLUE), Vec2::ONE, &style));
    assert!(pixels(&wanted).filter(|it| it.2 == BLUE).count() > 400);
    let selected = layout.highlight(1..2, Color::GOLD).highlight(1..3, Color::BLUE);
    for layout in [selected.clone(), selected.map_glyphs(|_| ())] {
        assert_same(&render(70, 30, |canvas| canvas.draw_layout(&layout, Vec2::ONE)), &wanted, 0);
        assert_same(
            &render(70, 30, |it| it.unordered().draw_layout(&layout, Vec2::ONE)),
            &wanted,
            0,
        );
    }
}
