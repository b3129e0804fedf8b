//! Where glyphs land.

use super::*;

fn scaled(scale: f32, draw: impl FnOnce(&mut Canvas)) -> Image {
    Headless::new(base_config().size(420, 48).scale(scale)).unwrap().render(draw).unwrap()
}

#[test]
fn the_measured_width_is_the_drawn_one() {
    for (size, scale) in [13.0, 17.5].into_iter().flat_map(|s| [1.0, 1.25, 2.0].map(|k| (s, k))) {
        let (style, at) = (TextStyle::new(size), vec2(5.0, 5.0));
        let text = "AVATAR To WAVY Ty. LT AWAY AVATAR H";
        let layout = TextLayout::new(text, &style);
        let ink = ink_bounds(&scaled(scale, |canvas| canvas.draw_text(text, at, &style))).unwrap();
        // Noto Sans's H has a right side bearing of 0.097 em.
        let wanted = (at.x + layout.size().x - 0.097 * size) * scale;
        assert!((ink.right() - wanted - 0.5).abs() <= 0.85, "{size} at {scale}: {ink:?}, {wanted}");
    }
}

#[test]
fn all_letters_stand_on_one_baseline() {
    let bottom = |text: &str, y: f32| {
        let image = render(64, 40, |c| c.draw_text(text, vec2(2.0, y), &TextStyle::new(19.0)));
        let first_letter = pixels(&image).filter(|(x, _, pixel)| *x < 7 && pixel[0] > 127);
        first_letter.map(|(_, y, _)| y).max().unwrap()
    };
    for y in [3.0, 3.3, 3.5, 3.8] {
        assert_eq!([bottom("nx", y), bottom("ngy", y), bottom("nÅ", y)], [bottom("HL", y); 3]);
    }
}

#[test]
fn narrow_letters_have_even_gaps_and_no_drift() {
    let style = TextStyle::new(17.0);
    let step = TextLayout::new("l", &style).size().x * 1.25;
    let image = scaled(1.25, |canvas| canvas.draw_text(&"l".repeat(80), Vec2::ZERO, &style));
    let middle = |letter: u32| {
        let columns =
            (letter as f32 * step).round() as u32..((letter + 1) as f32 * step).round() as u32;
        let weights = columns.map(|x| (x as f32 + 0.5, f32::from(image.pixel(x, 16)[0])));
        let (sum, total) =
            weights.fold((0.0, 0.0), |(sum, total), (x, w)| (sum + x * w, total + w));
        sum / total - letter as f32 * step
    };
    for letter in 0..80 {
        assert!((middle(letter) - step * 0.5).abs() < 0.25, "letter {letter}: {}", middle(letter));
    }
}

#[test]
fn zoomed_text_is_as_sharp_as_large_text() {
    let zoom = Affine2::from_scale(Vec2::splat(4.0));
    let zoomed = render(128, 64, |c| {
        c.transform(zoom).draw_text("Sharp", Vec2::ZERO, &TextStyle::new(10.0))
    });
    assert_same(
        &zoomed,
        &render(128, 64, |c| c.draw_text("Sharp", Vec2::ZERO, &TextStyle::new(40.0))),
        1,
    );
}

#[test]
fn text_too_large_to_rasterise_is_still_sharp() {
    let style = TextStyle::new(3000.0).anchor(vec2(0.5, 0.5));
    let image = render(600, 8, |canvas| canvas.draw_text("l", vec2(300.0, 0.0), &style));
    assert!((ink(&image) / 8.0 - 3000.0 * 0.088).abs() < 4.0 && soft_pixels(&image) <= 2 * 8);
}

#[test]
fn turned_text_keeps_its_ink_and_its_place() {
    let style = TextStyle::new(24.0).anchor(Vec2::splat(0.5));
    let draw = |angle: f32| {
        let turn = Affine2::from_angle_translation(angle, vec2(48.0, 48.0));
        render(96, 96, |canvas| canvas.transform(turn).draw_text("HOHO", Vec2::ZERO, &style))
    };
    for angle in [0.4, std::f32::consts::FRAC_PI_2, 3.0] {
        assert!((ink(&draw(angle)) / ink(&draw(0.0)) - 1.0).abs() < 0.02, "{angle}");
        assert!(ink_bounds(&draw(angle)).unwrap().center().distance(vec2(48.0, 48.0)) < 2.5);
    }
}

#[test]
fn a_move_by_one_pixel_moves_every_line_by_one_pixel() {
    let draw =
        |y| render(48, 80, |c| c.draw_text("one\ntwo\nsix", vec2(0.3, y), &TextStyle::new(13.3)));
    for y in [0.0, 0.27, 0.5] {
        let (upper, lower) = (draw(y), draw(y + 1.0));
        assert_pixels(&lower, 0, |x, y| y.checked_sub(1).map(|y| upper.pixel(x, y)));
    }
}

#[test]
#[cfg(feature = "shaping")]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn punctuation_after_hebrew_keeps_its_ligatures() {
    let font = super::debian_font("truetype/jetbrains-mono/JetBrainsMono-Regular.ttf");
    let style = TextStyle::new(20.0).font(&font.fallback(super::monospace())).anchor(Vec2::X);
    let end = |text| render(60, 28, |canvas| canvas.draw_text(text, vec2(60.0, 0.0), &style));
    assert_same(&end("a \"שלום\" => x"), &end("a \"שלום\"a => x"), 0);
}

#[test]
fn text_between_sizes_has_the_ink_and_the_sharpness_of_text_at_them() {
    // The sum of the squares of the steps between neighbours falls with any blur.
    let sharpness = |image: &Image| {
        let step = |x, y, (own, other): (Pixel, _)| {
            (f32::from(own[0]) - f32::from(image.pixel(x + other, y + 1 - other)[0])).powi(2)
        };
        let inner = pixels(image).filter(|(x, y, _)| *x < 699 && *y < 119);
        inner.map(|(x, y, own)| step(x, y, (own, 0)) + step(x, y, (own, 1))).sum::<f32>()
    };
    let mut screen = screen(700, 120);
    for size in [8.0, 11.0, 12.5, 15.0, 19.0, 27.0, 50.0, 80.0] {
        let [exact, zoomed] = [1.0, 1.0001].map(|zoom| {
            let (zoom, style) = (Affine2::from_scale(Vec2::splat(zoom)), TextStyle::new(size));
            screen
                .render(|c| c.transform(zoom).draw_text("Hamburgefons 12", Vec2::ONE, &style))
                .unwrap()
        });
        let [ink, sharpness] =
            [&ink, &sharpness as &dyn Fn(&Image) -> f32].map(|it| it(&zoomed) / it(&exact));
        assert!((ink - 1.0).abs() < 0.03 && sharpness > 0.88, "size {size}: {ink}, {sharpness}");
    }
}

#[test]
fn a_zoom_meets_few_sizes_and_owes_nothing_to_earlier_frames() {
    let (mut screen, style) = (screen(200, 60), TextStyle::new(13.0));
    let draw = |zoom: f32, angle| {
        let (view, style) =
            (Affine2::from_scale_angle_translation(Vec2::splat(zoom), angle, Vec2::ONE), &style);
        move |canvas: &mut Canvas| {
            canvas.transform(view).draw_text("two\nlines of it", Vec2::ZERO, style)
        }
    };
    let mut sizes = 0;
    for step in 0..200 {
        let (zoom, angle) = (1.0003 + step as f32 / 200.0, if step % 9 == 0 { 0.1 } else { 0.0 });
        let before = screen.stats().glyph_atlas.used_bytes;
        let found = screen.render(draw(zoom, angle)).unwrap();
        sizes += usize::from(screen.stats().glyph_atlas.used_bytes > before);
        if step % 33 == 0 {
            assert_same(&found, &render(200, 60, draw(zoom, angle)), 1);
        }
    }
    assert!(sizes <= 10, "{sizes}");
}
