//! Sprites and the textures behind them.

use std::f32::consts::{FRAC_PI_2, PI};

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::screen::*;

#[test]
fn d1_every_cell_is_complete_around_the_limits() {
    let (texture, mut screen) = (solid(2, 2, Color::GREEN), screen(800, 500));
    for count in [833, 834, 16_383, 16_384, 16_385, 100_000] {
        let image = screen.render(|canvas| {
            for i in 0..count {
                let corner = vec2((i % 400) as f32, (i / 400) as f32) * 2.0;
                canvas.draw_sprite(&texture, Sprite::top_left(corner));
            }
        });
        let cell = |x, y| if y / 2 * 400 + x / 2 < count { GREEN } else { BLACK };
        assert_pixels(&image.unwrap(), 0, cell);
        assert_eq!(screen.stats().draw_calls, count.div_ceil(16_384) as usize);
    }
}

#[test]
fn d4_tiles_neither_bleed_nor_part_under_any_camera() {
    let is_tile = |x, y| (8..16).contains(&x) && (8..16).contains(&y);
    let sheet =
        Image::from_fn(24, 24, |x, y| if is_tile(x, y) { Color::GREEN } else { Color::MAGENTA });
    let (sheet, mut screen, mut random) = (Texture::new(sheet.unwrap()), screen(48, 48), Random(4));
    for round in 0..240 {
        let filter = [Filter::Linear, Filter::Nearest][round % 2];
        let texture = sheet.filter(filter).mipmaps(round % 3 == 0);
        let zoom = Vec2::splat(random.range(0.3, 5.0));
        let angle = if round % 5 == 0 { random.range(0.0, 6.0) } else { 0.0 };
        let offset = vec2(24.0, 24.0) + (random.point(Vec2::ONE) * 8.0).round() / 8.0;
        let camera = Affine2::from_scale_angle_translation(zoom, angle, offset);
        let image = screen.render(|canvas| {
            let world = canvas.transform(camera);
            for i in 0..32 * 32 {
                let corner = (vec2((i % 32) as f32, (i / 32) as f32) - 16.0) * 8.0;
                let tile = Sprite::top_left(corner).source(Rect::new(8.0, 8.0, 8.0, 8.0));
                // Translucent, so that an overlap shows as well as a gap.
                world.draw_sprite(&texture, tile.tint(Color::WHITE.with_alpha(0.6)));
            }
        });
        assert_pixels(&image.unwrap(), 1, |_, _| [0, 153, 0, 255]);
    }
}

#[test]
fn a_sprite_takes_32_bytes_with_any_pivot_frame_or_turn() {
    let texture = Texture::new(pattern(16, 8)).filter(Filter::Nearest);
    let frame = quadrille::SheetFrame::new(Rect::new(0.0, 0.0, 6.0, 8.0)).turned(true);
    let sheet = SpriteSheet::new(&texture, [frame.trimmed(Vec2::ONE, Vec2::splat(12.0))]).unwrap();
    let at = Sprite::at(Vec2::splat(30.0));
    for angle in [0.0, 0.3, std::f32::consts::FRAC_PI_2] {
        let camera =
            Affine2::from_scale_angle_translation(Vec2::splat(1.3), angle, vec2(50.0, 0.0));
        let stats = stats(base_config().size(128, 128), |canvas| {
            let world = canvas.transform(camera);
            for sprite in [at, at.rotation(1.0).pivot(vec2(0.5, 1.0)), at.flip_x(true).scale(2.0)] {
                world.draw_sprite(&texture, sprite);
                world.draw_frame(&sheet, 0, sprite);
            }
        });
        let batches = stats.report.batches().iter().map(|it| (it.instances, it.record_bytes));
        assert_eq!(batches.collect::<Vec<_>>(), [(6, 32)], "{angle}");
    }
}

#[test]
fn d5_odd_widths_upload_and_patch_byte_for_byte() {
    for width in [1, 3, 7, 13] {
        let (mut wanted, mut screen) = (pattern(width, 5), screen(width, 5));
        let texture = Texture::new(wanted.clone());
        let draw = |canvas: &mut Canvas| canvas.draw_sprite(&texture, Sprite::top_left(Vec2::ZERO));
        assert_same(&screen.render(draw).unwrap(), &wanted, 0);

        let (left, patch) = (width / 2, pattern(width.div_ceil(3), 2));
        texture.update(left, 2, &patch).unwrap();
        pixels(&patch).for_each(|(x, y, texel)| wanted.set_pixel(left + x, 2 + y, texel));
        assert_same(&screen.render(draw).unwrap(), &wanted, 0);
        let one_instance = 32;
        assert_eq!(screen.stats().uploaded_bytes, patch.as_bytes().len() + one_instance);
    }
}

#[test]
fn d6_a_good_file_draws_after_two_bad_ones() {
    let text = Texture::from_bytes(b"a shopping list").unwrap_err();
    let gif = Texture::from_bytes(b"GIF89a\x01\0\x01\0\0\0\0;").unwrap_err();
    assert_eq!(
        (text.kind(), gif.kind()),
        (ErrorKind::Unsupported, unreadable(cfg!(feature = "gif")))
    );
    assert!(gif.to_string().contains("GIF"), "{gif}");

    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("d6.png");
    pattern(9, 9).save(&path).unwrap();
    let texture = Texture::open(&path).unwrap();
    let image = render(9, 9, |canvas| canvas.draw_sprite(&texture, Sprite::at(vec2(4.5, 4.5))));
    assert_same(&image, &pattern(9, 9), 0);
}

#[test]
fn many_scattered_updates_all_arrive() {
    let (mut wanted, mut screen, mut random) = (pattern(32, 32), screen(32, 32), Random(1));
    let texture = Texture::new(wanted.clone());
    for updates in [0, 1, 3, 40, 9] {
        for _ in 0..updates {
            let (x, y, texel) = (random.below(32), random.below(32), random.below(256) as u8);
            wanted.set_pixel(x, y, [texel, 0, 0, 255]);
            texture.update(x, y, &Image::from_rgba(1, 1, vec![texel, 0, 0, 255]).unwrap()).unwrap();
        }
        let image = screen.render(|c| c.draw_sprite(&texture, Sprite::top_left(Vec2::ZERO)));
        assert_same(&image.unwrap(), &wanted, 0);
    }
}

#[test]
fn a_draw_keeps_the_texels_that_it_was_made_with() {
    let (texture, mut screen) = (solid(1, 1, Color::BLACK), screen(4, 1));
    for colors in [[RED, GREEN, BLUE], [BLUE, RED, GREEN]] {
        let image = screen.render(|canvas| {
            for (x, color) in colors.into_iter().enumerate() {
                texture.update(0, 0, &Image::filled(1, 1, color.into()).unwrap()).unwrap();
                canvas.draw_sprite(&texture, Sprite::top_left(vec2(x as f32, 0.0)));
            }
            canvas.draw_sprite(&solid(1, 1, Color::WHITE), Sprite::top_left(vec2(3.0, 0.0)));
        });
        assert_pixels(&image.unwrap(), 0, |x, _| *colors.get(x as usize).unwrap_or(&WHITE));
    }
}

#[test]
fn a_patch_past_the_edge_is_refused() {
    let error = solid(4, 4, Color::RED).update(3, u32::MAX, &pattern(2, 1)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert!(error.to_string().contains("4x4 texture"), "{error}");
}

#[test]
fn flips_and_right_angles_move_texels_exactly() {
    let (art, mut screen) = (pattern(6, 6), screen(6, 6));
    let (texture, sprite) = (Texture::new(art.clone()), Sprite::at(vec2(3.0, 3.0)));
    type TexelAt = fn(u32, u32) -> (u32, u32);
    let cases: [(Sprite, TexelAt); 7] = [
        (sprite.flip_x(true), |x, y| (5 - x, y)),
        (sprite.flip_y(true), |x, y| (x, 5 - y)),
        (sprite.size(vec2(-6.0, 6.0)), |x, y| (5 - x, y)),
        (sprite.rotation(FRAC_PI_2), |x, y| (y, 5 - x)),
        (sprite.rotation(-FRAC_PI_2), |x, y| (5 - y, x)),
        (sprite.rotation(PI), |x, y| (5 - x, 5 - y)),
        (sprite.rotation(FRAC_PI_2).flip_x(true), |x, y| (5 - y, 5 - x)),
    ];
    for (sprite, from) in cases {
        let image = screen.render(|canvas| canvas.draw_sprite(&texture, sprite)).unwrap();
        assert_pixels(&image, 0, |x, y| art.pixel(from(x, y).0, from(x, y).1));
    }
}

#[test]
fn every_pixel_shows_the_texel_that_the_transform_puts_there() {
    let (art, mut screen, mut random) = (pattern(8, 8), screen(64, 64), Random(7));
    let texture = Texture::new(art.clone()).filter(Filter::Nearest);
    for _ in 0..200 {
        let (size, source) = (vec2(24.0, 15.0), Rect::new(2.0, 1.0, 4.0, 5.0));
        let pivot = *random.pick(&[Vec2::splat(0.5), Vec2::ZERO, vec2(0.25, 1.0)]);
        let rotation = random.range(-7.0, 7.0) * random.below(2) as f32;
        let scale = *random.pick(&[vec2(1.2, 1.2), vec2(-1.0, 1.0), vec2(1.5, 0.8)]);
        let angle = random.range(-3.0, 3.0) * random.below(2) as f32;
        let camera = Affine2::from_scale_angle_translation(scale, angle, vec2(32.1, 31.8));
        let sprite =
            Sprite::at(Vec2::ONE).size(size).source(source).pivot(pivot).rotation(rotation);
        let image = screen.render(|canvas| canvas.transform(camera).draw_sprite(&texture, sprite));

        let to_sprite = (camera * Affine2::from_angle_translation(rotation, Vec2::ONE)).inverse();
        assert_pixels(&image.unwrap(), 0, |x, y| {
            let along = to_sprite.transform_point2(centre(x, y)) / size + pivot;
            let texel = source.top_left() + along * source.size();
            let is_clear_of_borders = (texel - texel.round()).abs().min_element() > 0.01;
            is_clear_of_borders.then(|| match source.contains(texel) {
                true => art.pixel(texel.x as u32, texel.y as u32),
                false => BLACK,
            })
        });
    }
}

#[test]
fn pixel_art_on_half_pixels_keeps_every_texel() {
    let art = pattern(5, 5);
    let texture = Texture::new(art.clone()).filter(Filter::Nearest);
    for flip in [false, true] {
        let sprite = Sprite::at(vec2(3.0, 3.0)).flip_x(flip).flip_y(flip);
        let image = render(5, 5, |canvas| canvas.draw_sprite(&texture, sprite));
        assert_pixels(
            &image,
            0,
            |x, y| if flip { art.pixel(4 - x, 4 - y) } else { art.pixel(x, y) },
        );
    }
}

#[test]
fn linear_filtering_blends_premultiplied_texels() {
    // The colour of the invisible texel must not show.
    let texture = Texture::new(Image::from_rgba(2, 1, vec![255, 0, 0, 255, 0, 255, 0, 0]).unwrap());
    let sprite = Sprite::in_rect(Rect::new(0.0, 0.0, 4.0, 1.0));
    let image = render(4, 1, |canvas| canvas.draw_sprite(&texture, sprite));
    assert_pixels(&image, 1, |x, _| [[255, 191, 64, 0][x as usize], 0, 0, 255]);
}

#[test]
fn a_tint_multiplies_colour_and_alpha() {
    let texture = solid(1, 1, Color::rgba8(200, 100, 50, 255));
    let sprite = Sprite::top_left(Vec2::ZERO).tint(Color::rgba(0.5, 1.0, 0.0, 0.5));
    let image = render(1, 1, |canvas| canvas.draw_sprite(&texture, sprite));
    assert_near(image.pixel(0, 0), [50, 50, 0, 255]);
}

#[test]
fn wrap_decides_what_lies_past_the_edges() {
    let art = pattern(3, 1);
    let cases = [
        (Wrap::Clamp, [0, 0, 0, 0, 1, 2, 2, 2, 2]),
        (Wrap::Repeat, [0, 1, 2, 0, 1, 2, 0, 1, 2]),
        (Wrap::Mirror, [2, 1, 0, 0, 1, 2, 2, 1, 0]),
    ];
    let (texture, mut screen) = (Texture::new(art.clone()), screen(9, 1));
    for (wrap, columns) in cases {
        let sprite = Sprite::top_left(Vec2::ZERO).source(Rect::new(-3.0, 0.0, 9.0, 1.0));
        let image = screen.render(|canvas| canvas.draw_sprite(&texture.wrap(wrap), sprite));
        assert_pixels(&image.unwrap(), 1, |x, _| art.pixel(columns[x as usize], 0));
    }
}

#[test]
fn mipmaps_average_a_shrunken_texture_and_follow_updates() {
    let stripe = |x, _| if x % 8 == 0 { Color::WHITE } else { Color::BLACK };
    let plain = Texture::new(Image::from_fn(64, 64, stripe).unwrap());
    let mut screen = screen(8, 8);
    let mut shrink = |texture: &Texture| {
        screen
            .render(|c| c.draw_sprite(texture, Sprite::top_left(Vec2::ZERO).scale(0.125)))
            .unwrap()
    };
    assert_pixels(&shrink(&plain), 0, |_, _| BLACK);
    assert_pixels(&shrink(&plain.mipmaps(true)), 1, |_, _| [32, 32, 32, 255]);
    plain.update(0, 0, &Image::filled(64, 64, Color::RED).unwrap()).unwrap();
    assert_pixels(&shrink(&plain.mipmaps(true)), 0, |_, _| RED);
}

#[test]
fn one_texture_serves_two_screens() {
    let (texture, mut screens) = (solid(1, 1, Color::RED), [screen(1, 1), screen(1, 1)]);
    for color in [GREEN, BLUE] {
        texture.update(0, 0, &Image::filled(1, 1, color.into()).unwrap()).unwrap();
        for screen in &mut screens {
            let image = screen.render(|c| c.draw_sprite(&texture, Sprite::top_left(Vec2::ZERO)));
            assert_eq!(image.unwrap().pixel(0, 0), color);
        }
    }
}
