//! Raised spans, styles of underline, and text that is typed out or moved glyph by glyph.

use super::*;

const AT: Vec2 = vec2(4.0, 8.0);

fn spans(spans: &[Span], style: &TextStyle) -> Image {
    render(120, 60, |canvas| canvas.draw_spans(spans, AT, style))
}

fn drawn(layout: &TextLayout) -> Image {
    render(120, 60, |canvas| canvas.draw_layout(layout, AT))
}

#[test]
fn a_shifted_span_is_the_same_glyphs_higher_up() {
    let style = TextStyle::new(16.0);
    let raised = [Span::new("x").color(Color::TRANSPARENT), Span::new("2").baseline_shift(6.0)];
    assert_same(&spans(&raised, &style), &spans(&[raised[0].clone(), "2".into()], &style), 0);
    assert_eq!(
        TextLayout::from_spans(&raised, &style).size(),
        TextLayout::new("x2", &style).size() + vec2(0.0, 6.0)
    );
}

#[test]
fn underlines_have_their_pattern_and_colour_and_join_across_spans() {
    // At this size a line is one pixel thick.
    let (style, blanks) = (TextStyle::new(16.0).color(Color::GREEN), " ".repeat(24));
    let line = |text, kind| Span::new(text).underline_style(kind).underline_color(Color::RED);
    let single = ink_bounds(&spans(&[line(&blanks, Underline::Single)], &style)).unwrap();
    type HasInk = fn(u32, u32) -> bool;
    let has_ink: [(_, HasInk); 3] = [
        (Underline::Double, |_, y| y == 0 || y == 2),
        (Underline::Dotted, |x, y| y == 0 && x % 2 == 0),
        (Underline::Dashed, |x, y| y == 0 && x % 6 < 4),
    ];
    for (kind, has_ink) in has_ink {
        assert_pixels(&spans(&[line(&blanks, kind)], &style), 0, |x, y| {
            let is_along = (single.x..single.x + single.w).contains(&(x as f32));
            if is_along && has_ink(x - 4, y.wrapping_sub(single.y as u32)) { RED } else { BLACK }
        });
    }
    let wave = spans(&[line(&blanks, Underline::Wavy)], &style);
    assert_eq!(ink_bounds(&wave), Some(Rect { y: single.y - 1.0, h: 4.0, ..single }));
    assert_pixels(&wave, 0, |x, y| (4..90).contains(&x).then(|| wave.pixel(x + 6, y)));
    let parts = [
        line(&blanks[..7], Underline::Wavy),
        line(&blanks[7..], Underline::Wavy).underline_color(Color::rgb(0.999, 0.0, 0.0)),
    ];
    assert_same(&spans(&parts, &style), &wave, 0);
}

#[test]
fn the_first_graphemes_stand_where_they_do_in_the_whole() {
    let style = TextStyle::new(16.0).wrap(100.0).align(Align::Center).background(Color::BLUE);
    let layout = TextLayout::new("Go ne\u{301}e unheard", &style);
    let start = Span::new("Go ne\u{301}e un");
    let hidden = Span::new("heard").color(Color::TRANSPARENT).background(Color::TRANSPARENT);
    assert_eq!((layout.line_count(), layout.grapheme_count()), (2, 14));
    assert_same(&drawn(&layout.first_graphemes(9)), &spans(&[start, hidden], &style), 0);
    assert_eq!(ink_bounds(&drawn(&layout.first_graphemes(0))), None);
    assert_same(&drawn(&layout.first_graphemes(14)), &drawn(&layout), 0);
}

#[test]
fn each_glyph_can_be_moved_and_coloured() {
    let style = TextStyle::new(16.0).outline(1.0, Color::BLUE);
    let (layout, mut seen) = (TextLayout::new("né o!", &style), Vec::new());
    let changed = layout.map_glyphs(|glyph| {
        seen.push((glyph.grapheme, glyph.byte));
        if glyph.grapheme == 3 {
            (glyph.position, glyph.color) = (glyph.position + vec2(30.0, 20.0), Color::RED);
        }
    });
    assert_eq!(seen, [(0, 0), (1, 1), (2, 3), (3, 4), (4, 5)]);
    let wanted = render(120, 60, |canvas| {
        canvas.draw_text("né", AT, &style);
        canvas.draw_text(
            "o",
            AT + vec2(layout.caret_rect(4).x + 30.0, 20.0),
            &style.color(Color::RED),
        );
    });
    assert_same(&drawn(&changed.first_graphemes(4)), &wanted, 1);
}
