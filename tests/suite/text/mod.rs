//! Drawing text.

mod atlas;
mod cells;
mod effects;
mod families;
mod lcd;
mod msdf;
mod placement;
mod rich;
mod selection;
mod stacking;

use quadrille::ProblemKind;
use quadrille::prelude::*;

use crate::bad_input::assert_skipped;
use crate::screen::*;

fn debian_font(path: &str) -> Font {
    Font::open(format!("/usr/share/fonts/{path}")).unwrap()
}

fn monospace() -> Font {
    debian_font("truetype/dejavu/DejaVuSansMono.ttf")
}

/// The pixels whose red is neither nearly off nor nearly on.
fn soft_pixels(image: &Image) -> usize {
    pixels(image).filter(|(.., pixel)| (32..224).contains(&pixel[0])).count()
}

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
fn every_kind_of_newline_moves_down_one_line() {
    let style = TextStyle::new(16.0).line_height(1.25).color(Color::YELLOW);
    let apart = render(48, 48, |canvas| {
        canvas.draw_text("one", Vec2::ZERO, &style);
        canvas.draw_layout(&TextLayout::new("two", &style), vec2(0.0, 20.0));
    });
    assert!(ink(&apart) > 50.0);
    for text in ["one\ntwo", "one\r\ntwo", "one\rtwo"] {
        assert_same(
            &render(48, 48, |canvas| canvas.draw_text(text, Vec2::ZERO, &style)),
            &apart,
            0,
        );
    }
}

#[test]
fn spans_have_their_own_colours_backgrounds_and_strokes() {
    let style = TextStyle::new(20.0).line_height(1.5);
    let spans = [
        Span::new("HH").color(Color::RED).background(Color::BLUE),
        Span::new("   ").color(Color::GREEN).underline(true).strike_through(true),
        Span::new("H"),
    ];
    let image = render(80, 40, |canvas| canvas.draw_spans(&spans, Vec2::ZERO, &style));
    let split = TextLayout::new("HH", &style).size().x.round() as u32;
    let count = |color: Pixel, columns: std::ops::Range<u32>| {
        pixels(&image).filter(|(x, _, pixel)| columns.contains(x) && *pixel == color).count()
    };
    assert!(count(RED, 0..split) > 5 && count(WHITE, split..80) > 5);
    assert_eq!((count(BLUE, 0..1), count(BLUE, split..80)), (30, 0));
    assert_eq!(count(GREEN, split + 5..split + 6), 2, "two crisp strokes of one pixel");
}

#[test]
fn backgrounds_abut_at_any_scale_and_angle() {
    let style = TextStyle::new(13.0).background(Color::WHITE.with_alpha(0.5));
    let line = ["\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}"; 6].map(Span::new);
    let spans: Vec<_> =
        (0..8).flat_map(|_| line.iter().cloned().chain([Span::new("\n")])).collect();
    for (scale, angle) in [(1.0, 0.0), (1.37, 0.0), (1.2, 0.4)] {
        let middle =
            Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, vec2(20.3, 20.6));
        let style = style.anchor(Vec2::splat(0.5));
        let image = render(40, 40, |c| c.transform(middle).draw_spans(&spans, Vec2::ZERO, &style));
        assert_pixels(&image, 1, |_, _| [128, 128, 128, 255]);
    }
}

#[test]
fn pixel_text_has_no_smoothing_and_can_be_outlined() {
    let style = TextStyle::new(16.0).rendering(TextRendering::Pixel);
    let draw = |style: &TextStyle| render(64, 32, |c| c.draw_text("Score", vec2(4.3, 3.0), style));
    let (plain, outlined) = (draw(&style), draw(&style.outline(1.0, Color::RED)));
    assert!(
        ink(&plain) > 80.0 && pixels(&plain).all(|(.., pixel)| pixel == WHITE || pixel == BLACK)
    );
    assert_eq!(ink_bounds(&outlined), ink_bounds(&plain).map(|ink| ink.grow(1.0)));
    assert_pixels(&outlined, 0, |x, y| (plain.pixel(x, y) == WHITE).then_some(WHITE));
}

#[test]
fn a_missing_glyph_is_a_visible_box() {
    let image = render(32, 32, |c| c.draw_text("\u{10fffd}", Vec2::ZERO, &TextStyle::new(20.0)));
    assert!(ink(&image) > 15.0);
}

#[test]
#[ignore = "needs Noto Color Emoji; run scripts/test"]
fn a_colour_emoji_keeps_its_colours_in_blue_text() {
    let font = Font::default().fallback(debian_font("truetype/noto/NotoColorEmoji.ttf"));
    let style = TextStyle::new(32.0).font(&font).color(Color::BLUE);
    for rendering in [TextRendering::Smooth, TextRendering::LcdRgb, TextRendering::Msdf] {
        let image =
            render(96, 48, |c| c.draw_text("H😀H", Vec2::ZERO, &style.rendering(rendering)));
        let count = |is: fn(Pixel) -> bool| pixels(&image).filter(|(.., pixel)| is(*pixel)).count();
        assert!(count(|[r, g, b, _]| r > 220 && g > 160 && b < 110) > 300, "{rendering:?}: yellow");
        assert!(count(|pixel| pixel == BLUE) > 100, "{rendering:?}: blue");
    }
}

#[test]
fn odd_text_and_styles_are_drawn_or_reported() {
    let (mut screen, style) = (screen(32, 32), TextStyle::new(12.0));
    let marks = format!("a{}", "\u{301}".repeat(5000));
    let controls: String = ['A'].into_iter().chain('\0'..='\u{9f}').collect();
    for text in [&marks, &controls] {
        assert!(ink(&screen.render(|c| c.draw_text(text, Vec2::ZERO, &style)).unwrap()) > 0.0);
    }
    let nan = Color::rgb(f32::NAN, 0.0, 0.0);
    for (problem, style) in [
        (ProblemKind::NotFinite, style.color(nan)),
        (ProblemKind::NotFinite, style.anchor(Vec2::NAN)),
        (ProblemKind::NotFinite, style.outline(f32::NAN, Color::RED)),
        (ProblemKind::Negative, style.shadow(Vec2::ONE, -1.0, Color::RED)),
    ] {
        assert_skipped(&mut screen, problem, |canvas| canvas.draw_text("A", Vec2::ZERO, &style));
    }
}

#[test]
fn impossible_sizes_are_reported() {
    let mut screen = screen(16, 16);
    for size in [0.0, -4.0, f32::NAN, f32::INFINITY, 1e6] {
        let draw = |canvas: &mut Canvas| canvas.draw_text("A", Vec2::ZERO, &TextStyle::new(size));
        assert_skipped(&mut screen, ProblemKind::TextSize, draw);
    }
}
