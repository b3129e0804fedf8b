//! Outlines, shadows and fading, in every rendering and every kind of font.

use quadrille::prelude::*;

use crate::screen::*;

const AT: Vec2 = vec2(6.0, 4.0);

/// A style for each way in which glyphs get their outline.
fn styles() -> Vec<TextStyle> {
    use TextRendering::*;
    let renderings = [Smooth, Pixel, LcdRgb, Msdf].map(|it| TextStyle::new(16.0).rendering(it));
    #[cfg(feature = "sheets")]
    let renderings = renderings.into_iter().chain([dots(), dots().rendering(Pixel)]);
    renderings.into_iter().collect()
}

/// A bitmap font whose `i` is one texel, at 2, 3 of its box.
#[cfg(feature = "sheets")]
fn dots() -> TextStyle {
    let file = b"common lineHeight=8 base=7\npage id=0 file=a.png
        char id=105 x=0 y=0 width=1 height=1 xoffset=2 yoffset=3 xadvance=3";
    let font = Font::from_bmfont(file, &[Image::filled(2, 2, Color::WHITE).unwrap()]).unwrap();
    TextStyle::new(8.0).font(&font)
}

fn on_white(screen: &mut Headless, draw: impl FnOnce(&mut Canvas)) -> Image {
    let image = screen.render(|canvas| {
        canvas.clear(Color::WHITE);
        draw(canvas);
    });
    image.unwrap()
}

#[test]
#[cfg(feature = "sheets")]
fn an_outline_of_pixel_text_is_solid_and_square() {
    let style = dots().rendering(TextRendering::Pixel).outline(2.0, Color::RED);
    let image = render(16, 16, |canvas| canvas.draw_text("i", AT, &style));
    assert_pixels(&image, 0, |x, y| match x.abs_diff(8).max(y.abs_diff(7)) {
        0 => WHITE,
        1 | 2 => RED,
        _ => BLACK,
    });
}

#[test]
#[cfg(feature = "sheets")]
fn a_bitmap_font_has_a_round_outline_by_default() {
    let image = render(16, 16, |it| it.draw_text("i", AT, &dots().outline(2.0, Color::RED)));
    assert_pixels(&image, 1, |x, y| match centre(x, y).distance(centre(8, 7)) {
        0.0 => WHITE,
        away => Color::rgb((3.0 - away).clamp(0.0, 1.0), 0.0, 0.0).to_rgba8(),
    });
}

#[test]
fn a_translucent_shadow_does_not_darken_where_glyphs_meet() {
    let mut screen = screen(48, 56);
    for style in styles() {
        let style = style.outline(2.0, Color::RED).shadow(
            vec2(0.0, 24.0),
            0.0,
            Color::BLACK.with_alpha(0.5),
        );
        let image = on_white(&mut screen, |canvas| canvas.draw_text("iiii", AT, &style));
        let darkest = pixels(&image).filter(|(_, y, _)| *y >= 26).map(|(.., pixel)| pixel[0]).min();
        assert!(matches!(darkest, Some(127 | 128)), "{darkest:?} in {style:?}");
    }
}

#[test]
fn text_fades_as_one_with_its_outline_and_shadow() {
    let mut screen = screen(48, 32);
    for plain in styles() {
        let style = |text: f32, effects: f32| {
            let style = plain
                .color(Color::GREEN.with_alpha(text))
                .outline(1.5, Color::RED.with_alpha(effects));
            style.shadow(vec2(2.0, 2.0), 0.0, Color::BLUE.with_alpha(effects * 0.6))
        };
        let wanted =
            on_white(&mut screen, |it| it.group(0.5).draw_text("iiii", AT, &style(1.0, 1.0)));
        for faded in [style(0.5, 1.0), style(0.5, 0.5)] {
            let draw = |canvas: &mut Canvas| canvas.draw_text("iiii", AT, &faded);
            assert_same(&on_white(&mut screen, draw), &wanted, 2);
            let picture = Picture::record(draw);
            assert_same(
                &on_white(&mut screen, |it| it.draw_picture(&picture, Affine2::IDENTITY)),
                &wanted,
                2,
            );
        }
    }
}

#[test]
fn a_transparent_span_has_no_outline_or_shadow() {
    let mut screen = screen(48, 32);
    for style in styles() {
        let style = style.outline(1.5, Color::RED).shadow(vec2(2.0, 2.0), 1.0, Color::BLUE);
        let spans = [Span::new("ii"), Span::new("iii").color(Color::TRANSPARENT)];
        let found = on_white(&mut screen, |canvas| canvas.draw_spans(&spans, AT, &style));
        assert_same(&found, &on_white(&mut screen, |canvas| canvas.draw_text("ii", AT, &style)), 0);
    }
}

#[test]
#[ignore = "needs fonts-noto-color-emoji; run scripts/test"]
fn an_emoji_has_an_outline_too() {
    let style = TextStyle::new(24.0).font(&super::debian_font("truetype/noto/NotoColorEmoji.ttf"));
    let bounds = |style: &TextStyle| {
        ink_bounds(&render(48, 48, |it| it.draw_text("🟩", AT, style))).unwrap()
    };
    let (plain, outlined) = (bounds(&style), bounds(&style.outline(3.0, Color::RED)));
    assert_eq!((outlined.center(), outlined.size()), (plain.center(), plain.size() + 6.0));
}

#[test]
fn letters_whose_alphas_differ_a_little_look_as_with_one_alpha() {
    let mut screen = screen(48, 32);
    for style in styles() {
        let style =
            style.letter_spacing(-1.0).outline(2.5, Color::RED).shadow(Vec2::ONE, 0.0, Color::BLUE);
        let letters =
            [128, 127, 128, 129].map(|alpha| Span::new("i").color(Color::rgba8(0, 255, 0, alpha)));
        let even = style.color(Color::rgba8(0, 255, 0, 128));
        let found = on_white(&mut screen, |canvas| canvas.draw_spans(&letters, AT, &style));
        assert_same(
            &found,
            &on_white(&mut screen, |canvas| canvas.draw_text("iiii", AT, &even)),
            3,
        );
    }
}

#[test]
fn each_letter_fades_with_its_own_outline_in_a_few_draw_calls() {
    let (mut screen, alpha) = (screen(400, 32), |index: usize| 1.0 - index as f32 / 20.0);
    for style in styles() {
        // Far enough apart not to touch.
        let style = style.letter_spacing(12.0).outline(2.0, Color::RED);
        let word = TextLayout::new(&"i".repeat(20), &style);
        let with =
            |alpha: &dyn Fn(usize) -> f32| word.map_glyphs(|it| it.color.a = alpha(it.grapheme));
        let found = on_white(&mut screen, |canvas| canvas.draw_layout(&with(&alpha), AT));
        assert!(screen.stats().draw_calls <= 8, "{}", screen.stats().report);
        let one_by_one = on_white(&mut screen, |canvas| {
            for only in 0..20 {
                let letter = with(&|index| if index == only { alpha(index) } else { 0.0 });
                canvas.draw_layout(&letter, AT);
            }
        });
        assert_same(&found, &one_by_one, 2);
    }
}

#[test]
fn six_hundred_fading_outlined_labels_take_a_few_draw_calls() {
    let mut screen = screen(400, 300);
    for style in styles() {
        on_white(&mut screen, |canvas| {
            for index in 0..600 {
                let at = vec2((index * 37 % 420) as f32 - 20.0, (index * 23 % 310) as f32 - 10.0);
                let color = Color::GOLD.with_alpha((index % 61) as f32 / 60.0);
                canvas.draw_text("iii", at, &style.color(color).outline(1.5, Color::BLACK));
            }
        });
        assert!(screen.stats().draw_calls <= 8, "{}", screen.stats().report);
    }
}

#[test]
fn a_shadow_lies_below_lcd_text() {
    let style = TextStyle::new(40.0).color(Color::BLACK).rendering(TextRendering::LcdRgb);
    let mut screen = screen(48, 64);
    let plain = on_white(&mut screen, |canvas| canvas.draw_text("H", AT, &style));
    let shadowed = style.shadow(Vec2::ONE, 0.0, Color::WHITE);
    assert_same(&on_white(&mut screen, |canvas| canvas.draw_text("H", AT, &shadowed)), &plain, 1);
}

#[test]
fn letters_of_different_alphas_fade_alike_in_a_material_that_moves_and_recolours_them() {
    let material = Material::new(
        "vec2 vertex(Vertex v) { return v.position + vec2(5.0, 3.0); }
        vec4 fragment(Fragment f) { return f.color.gbra; }",
    );
    let (material, mut screen) = (material.unwrap().margin(8.0), screen(48, 32));
    for style in styles() {
        let draw = |canvas: &mut Canvas, at, [fill, outline]: [Color; 2]| {
            let letters = [0.3, 0.3, 0.8, 1.0].map(|it| Span::new("i").color(fill.with_alpha(it)));
            canvas.draw_spans(&letters, at, &style.letter_spacing(-1.0).outline(2.5, outline));
        };
        let colors = [Color::GREEN, Color::RED, Color::BLUE];
        let found =
            on_white(&mut screen, |it| draw(it.material(&material), AT, [colors[0], colors[1]]));
        let wanted =
            on_white(&mut screen, |it| draw(it, AT + vec2(5.0, 3.0), [colors[1], colors[2]]));
        assert_same(&found, &wanted, 2);
    }
}

#[test]
fn an_outline_is_as_wide_as_it_is_asked_to_be() {
    let mut screen = screen(240, 240);
    for style in styles() {
        let mut bounds = |style: &TextStyle| {
            let image = screen.render(|it| it.draw_text("i", Vec2::splat(110.0), style));
            ink_bounds(&image.unwrap()).unwrap()
        };
        let plain = bounds(&style);
        for width in [7.0, 20.0, 100.0] {
            let found = bounds(&style.outline(width, Color::RED)).size() - plain.size();
            assert!(
                found.abs_diff_eq(Vec2::splat(2.0 * width), 4.0),
                "{found} of {width} in {style:?}"
            );
        }
    }
}

#[test]
fn the_shadow_of_pixel_text_is_blurred() {
    let style = TextStyle::new(16.0).rendering(TextRendering::Pixel).color(Color::BLACK);
    let shadow = |blur| {
        render(48, 48, |it| {
            it.draw_text("H", AT, &style.shadow(Vec2::splat(16.0), blur, Color::WHITE))
        })
    };
    assert!(super::soft_pixels(&shadow(0.0)) == 0 && super::soft_pixels(&shadow(4.0)) > 30);
}
