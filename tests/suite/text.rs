//! Drawing text.

use quadrille::ProblemKind;
use quadrille::prelude::*;

use crate::bad_input::assert_skipped;
use crate::screen::*;

#[test]
fn ink_fills_the_measured_box_and_stays_in_it() {
    let (style, at) = (TextStyle::new(24.0), vec2(10.0, 6.0));
    let area = Rect::from_top_left(at, TextLayout::new("HILH", &style).size());
    let ink = ink_bounds(&render(96, 48, |canvas| canvas.draw_text("HILH", at, &style))).unwrap();
    assert_eq!(area.intersection(ink), Some(ink));
    // Noto Sans has capitals of 0.714 em, and side bearings of about 0.1 em on the H.
    assert!((ink.h - 24.0 * 0.714).abs() < 1.5 && area.w - ink.w < 5.0, "{ink:?} in {area:?}");
}

#[test]
fn a_newline_moves_down_one_line() {
    let style = TextStyle::new(16.0).color(Color::YELLOW);
    let below = vec2(0.0, TextLayout::new("one", &style).size().y);
    let together = render(48, 48, |canvas| canvas.draw_text("one\ntwo", Vec2::ZERO, &style));
    let apart = render(48, 48, |canvas| {
        canvas.draw_text("one", Vec2::ZERO, &style);
        canvas.draw_layout(&TextLayout::new("two", &style), below);
    });
    assert!(ink(&apart) > 50.0);
    assert_same(&together, &apart, 0);
}

#[test]
fn glyphs_spill_onto_further_pages() {
    let mut screen = screen(400, 400);
    let label = |c: &mut Canvas| c.draw_text("label", Vec2::ZERO, &TextStyle::new(15.0));
    let crowded = screen.render(|canvas| {
        for size in 200..240 {
            canvas.draw_text("WM", Vec2::ZERO, &TextStyle::new(size as f32).color(Color::BLACK));
        }
        label(canvas);
    });
    assert_same(&crowded.unwrap(), &render(400, 400, label), 0);
}

#[test]
fn impossible_sizes_are_reported() {
    let mut screen = screen(16, 16);
    for size in [0.0, -4.0, f32::NAN, f32::INFINITY, 1e6] {
        let draw = |canvas: &mut Canvas| canvas.draw_text("A", Vec2::ZERO, &TextStyle::new(size));
        assert_skipped(&mut screen, ProblemKind::TextSize, draw);
    }
}
