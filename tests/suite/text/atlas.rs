//! The caches change nothing in the picture, and keep to their budget.

use super::*;

#[test]
fn a_label_survives_an_atlas_that_fills_up() {
    let mut screen = Headless::new(base_config().size(300, 300).glyph_budget(2 << 20)).unwrap();
    let label = |c: &mut Canvas, y| c.draw_text("label", vec2(0.0, y), &TextStyle::new(15.0));
    let labels = |canvas: &mut Canvas| [0.0, 30.0].into_iter().for_each(|y| label(canvas, y));
    let fresh = render(300, 300, labels);
    // Twice, so that its records are kept and the eviction has them to spoil.
    (0..2).for_each(|_| drop(screen.render(labels)));
    let crowded = screen.render(|canvas| {
        label(canvas, 0.0);
        for size in 200..240 {
            let unseen = TextStyle::new(size as f32).color(Color::TRANSPARENT);
            canvas.draw_text("WM", Vec2::ZERO, &unseen);
        }
        label(canvas, 30.0);
    });
    assert_same(&crowded.unwrap(), &fresh, 0);
    assert!(screen.stats().glyph_atlas.bytes > 12 << 20);
    assert_same(&screen.render(labels).unwrap(), &fresh, 0);
    // The budget, and the page that the label needed.
    assert!(screen.stats().glyph_atlas.bytes <= (2 + 4) << 20);
}

#[test]
fn cycling_through_sizes_draws_every_glyph_within_the_budget() {
    const BUDGET: usize = 12 << 20;
    let mut screen = Headless::new(base_config().size(400, 300).glyph_budget(BUDGET)).unwrap();
    let ascii = |size: u32| {
        move |canvas: &mut Canvas, _: &mut App| {
            for character in '!'..='~' {
                canvas.draw_text(
                    &character.to_string(),
                    vec2(50.0, 0.0),
                    &TextStyle::new(size as f32),
                );
            }
        }
    };
    for size in (8..=200).step_by(4).chain([8]) {
        screen.step(ascii(size)).unwrap();
        assert_eq!(screen.stats().instances, 94, "size {size}");
        // One frame's glyphs may come on top.
        assert!(screen.stats().resources.texture_bytes <= BUDGET + (8 << 20), "size {size}");
    }
    let mut fresh = crate::screen::screen(400, 300);
    fresh.step(ascii(8)).unwrap();
    assert_same(&screen.image().unwrap(), &fresh.image().unwrap(), 0);
}

#[test]
fn a_new_glyph_uploads_only_its_own_texels() {
    let (mut screen, style) = (screen(64, 32), TextStyle::new(16.0));
    for text in ["abc", "abcd"] {
        screen.render(|canvas| canvas.draw_text(text, Vec2::ZERO, &style)).unwrap();
    }
    assert!((4 * 32 + 1..4 * 32 + 16 * 16 * 4).contains(&screen.stats().uploaded_bytes));
}

#[test]
fn remembered_text_equals_a_fresh_layout() {
    let (mut cached, mut fresh, mut random) = (screen(96, 64), screen(96, 64), Random(1));
    let (mut style, mut zoom, mut blend) = (TextStyle::new(14.0), 1.0, Blend::Normal);
    let mut at = Vec2::ZERO;
    for frame in 0..300 {
        match random.below(14) {
            0 => style = style.color(*random.pick(&[Color::WHITE, Color::BLUE])),
            1 => style = style.wrap(*random.pick(&[40.0, 500.0])),
            2 => style = style.size(*random.pick(&[9.0, 14.0])),
            3 => {
                style =
                    style.rendering(*random.pick(&[TextRendering::Smooth, TextRendering::LcdRgb]))
            }
            4 => zoom = *random.pick(&[1.0, 1.5]),
            5 => blend = *random.pick(&[Blend::Normal, Blend::Add]),
            6 | 7 => at = random.point(vec2(50.0, 40.0)) - 10.0,
            _ => at = (at + 1.0) % 30.0,
        }
        let text = "Wavy office";
        let scope = |canvas: &mut Canvas, draw: &dyn Fn(&mut Canvas)| {
            canvas.clear(Color::DARK_GRAY);
            draw(canvas.blend(blend).transform(Affine2::from_scale(Vec2::splat(zoom))));
        };
        let found = cached.render(|c| scope(c, &|c| c.draw_text(text, at, &style))).unwrap();
        let layout = TextLayout::new(text, &style);
        let wanted = fresh.render(|c| scope(c, &|c| c.draw_layout(&layout, at))).unwrap();
        assert_same(&found, &wanted, 0);
        assert_eq!(cached.stats().instances, fresh.stats().instances, "frame {frame}");
    }
}

#[test]
fn text_outside_the_clip_is_neither_recorded_nor_rasterised() {
    let style = TextStyle::new(10.0);
    let letters: String = ('A'..='Z').chain('a'..='z').collect();
    let text = format!("{}{letters}\n", "x".repeat(200)).repeat(40) + &letters;
    let used =
        |text: &str| stats(base_config().size(20, 14), |c| c.draw_text(text, Vec2::ZERO, &style));
    let (long, short) = (used(&text), used("xxxxxxxxxxxx"));
    assert_eq!((long.instances, long.glyph_atlas), (short.instances, short.glyph_atlas));
}

#[test]
fn a_label_is_only_taken_to_be_out_of_view_if_it_is() {
    let (mut screen, mut random, mut shown) = (screen(40, 30), Random(3), 0);
    for _ in 0..400 {
        let style = TextStyle::new(random.range(6.0, 30.0)).anchor(random.point(Vec2::splat(2.0)));
        let style = match random.below(6) {
            0 => style.wrap(900.0).align(Align::Right),
            1 => style.letter_spacing(200.0),
            2 => style.tab_size(100),
            3 => style.line_height(40.0),
            4 => style.indent(700.0, 0.0),
            _ => style,
        };
        let text = *random.pick(&["W\tW", "\nW", "WW"]);
        let layout = TextLayout::new(text, &style);
        // Its last letter is near the view.
        let at = random.point(vec2(80.0, 60.0)) - layout.caret_rect(text.len()).center();
        let found = screen.render(|canvas| canvas.draw_text(text, at, &style)).unwrap();
        assert_same(&found, &screen.render(|canvas| canvas.draw_layout(&layout, at)).unwrap(), 0);
        shown += usize::from(ink(&found) > 0.0);
    }
    assert!(shown > 100, "{shown}");
}

#[test]
#[cfg(feature = "system-fonts")]
#[ignore = "needs fonts-noto-cjk; run scripts/test"]
fn installed_fallbacks_are_counted_and_let_go_of() {
    crate::child::alone(|| {
        let (mut screen, font) = (screen(200, 40), Font::default().system_fallback());
        let mut frame = |text: &str| {
            let image =
                screen.render(|c| c.draw_text(text, Vec2::ZERO, &TextStyle::new(20.0).font(&font)));
            (image.unwrap(), screen.stats().font_bytes)
        };
        let ((_, before), (first, held)) = (frame("a"), frame("中文😀"));
        let after = (0..400).map(|_| frame("a").1).min().unwrap();
        assert!(
            held > before + (15 << 20) && after < before + (1 << 20),
            "{before}, {held}, {after}"
        );
        assert_same(&frame("中文😀").0, &first, 0);
    });
}
