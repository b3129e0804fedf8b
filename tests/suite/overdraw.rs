//! Sprites are cut to their visible texels, and what an opaque draw hides is left out.

use std::f32::consts::FRAC_PI_2;

use quadrille::prelude::*;

use crate::screen::*;

const SIZE: Vec2 = vec2(400.0, 300.0);
const ALL: Rect = Rect::new(0.0, 0.0, SIZE.x, SIZE.y);
const MIST: Color = Color::rgba(0.0, 0.0, 1.0, 0.5);

type Draw<'a> = &'a dyn Fn(&mut Canvas);

fn view(batching: Batching) -> Headless {
    Headless::new(base_config().size(SIZE.x as u32, SIZE.y as u32).batching(batching)).unwrap()
}

/// Of 64 texels a side, in many colours where it `is_inside`, and else clear.
fn cut_out(is_inside: impl Fn(Vec2) -> bool) -> Texture {
    let texel = |x: u32, y: u32| match is_inside(vec2(x as f32, y as f32) + 0.5) {
        true => Color::hsv((x * 5 + y * 3) as f32, 0.6, 1.0),
        false => Color::TRANSPARENT,
    };
    Texture::new(Image::from_fn(64, 64, texel).unwrap())
}

/// Its 10 by 20 visible texels are off its centre.
fn speck() -> Texture {
    cut_out(|at| Rect::new(40.0, 10.0, 10.0, 20.0).contains(at))
}

#[test]
fn a_trimmed_sprite_looks_as_a_whole_one_does_in_every_way_that_it_is_drawn() {
    // A material sees the clear texels, so its sprites are whole.
    let whole = Material::new("vec4 fragment(Fragment f) { return f.color; }").unwrap();
    let at = Sprite::at(vec2(200.3, 150.2));
    let sprites = [
        at,
        at.scale(3.3).flip_x(true),
        at.scale_xy(vec2(-2.0, 1.5)).rotation(0.7).pivot(vec2(0.2, 0.9)),
        at.scale(2.0).rotation(FRAC_PI_2).flip_y(true),
        at.source(Rect::new(32.0, 0.0, 32.0, 40.0)).scale(2.0),
        at.source(Rect::new(20.5, 3.25, 40.0, 50.0)).scale(2.0),
        at.source(Rect::new(-30.0, 0.0, 150.0, 64.0)),
        at.scale(2.0).flash(MIST),
    ];
    let skew = Affine2::from_cols(Vec2::X, vec2(0.3, 1.0), Vec2::ZERO);
    let (texture, mut screen) = (speck(), view(Batching::Merged));
    for texture in [texture.wrap(Wrap::Repeat), texture.filter(Filter::Sharp), texture] {
        for (index, sprite) in sprites.into_iter().enumerate() {
            for camera in [Affine2::IDENTITY, Affine2::from_angle(0.2), skew] {
                let draw =
                    |canvas: &mut Canvas| canvas.transform(camera).draw_sprite(&texture, sprite);
                let wanted = screen.render(|canvas| draw(canvas.material(&whole))).unwrap();
                let all = screen.stats().shaded_pixels;
                assert_same(&screen.render(draw).unwrap(), &wanted, 2);
                let Stats { shaded_pixels, saved_pixels, .. } = *screen.stats();
                // A tile that is turned keeps the edges at which its texture repeats.
                if index != 6 || camera == Affine2::IDENTITY {
                    assert!(shaded_pixels < all / 2, "{index}: {shaded_pixels} of {all}");
                }
                assert!(all.abs_diff(shaded_pixels + saved_pixels) <= 2 && ink(&wanted) > 50.0);
            }
        }
    }
}

#[test]
fn a_margin_is_left_for_every_mipmap() {
    let whole = Material::new("vec4 fragment(Fragment f) { return f.color; }").unwrap();
    let dot = |x: u32, y: u32| {
        Color::WHITE.with_alpha(f32::from(x.abs_diff(300).max(y.abs_diff(200)) < 37))
    };
    let texture = Texture::new(Image::from_fn(700, 500, dot).unwrap()).mipmaps(true);
    let mut screen = view(Batching::Merged);
    for scale in [0.06, 0.1, 0.13, 0.3, 0.55] {
        let draw =
            |canvas: &mut Canvas| canvas.draw_sprite(&texture, Sprite::at(SIZE / 2.0).scale(scale));
        let wanted = screen.render(|canvas| draw(canvas.material(&whole))).unwrap();
        assert_same(&screen.render(draw).unwrap(), &wanted, 1);
        assert!(screen.stats().saved_pixels > 0, "{scale}");
    }
}

#[test]
fn frames_bulk_sprites_and_pictures_are_trimmed_until_their_texture_changes() {
    let (texture, mut screen) = (speck(), view(Batching::Merged));
    let (sheet, sprite) = (SpriteSheet::from(texture.clone()), Sprite::at(Vec2::splat(32.0)));
    let picture = Picture::record(|canvas| canvas.draw_sprite(&texture, sprite));
    let ways: [(usize, Draw); 4] = [
        (1, &|canvas| canvas.draw_sprite(&texture, sprite)),
        (1, &|canvas| canvas.draw_frame(&sheet, 0, sprite)),
        (200, &|canvas| canvas.draw_sprites(&sheet, [BulkSprite::at(Vec2::splat(32.0)); 200])),
        (1, &|canvas| canvas.draw_picture(&picture, Affine2::IDENTITY)),
    ];
    for (count, draw) in ways {
        let image = screen.render(draw).unwrap();
        assert!((screen.stats().shaded_pixels / count).abs_diff(12 * 22) < 12);
        assert!(image.pixel(2, 60) == BLACK && image.pixel(40, 10) != BLACK);
        // Clear texels replace what is there.
        let image = screen.render(|canvas| {
            canvas.clear(Color::RED);
            draw(canvas.blend(Blend::Replace));
        });
        assert_eq!(image.unwrap().pixel(2, 60), [0; 4]);
    }
    texture.update(2, 60, &Image::filled(1, 1, Color::GREEN).unwrap()).unwrap();
    for (_, draw) in ways {
        assert_eq!(screen.render(draw).unwrap().pixel(2, 60), GREEN);
    }
}

/// The overdraw of mist over all the view, with `cover` on top, and the instances that are hidden.
#[track_caller]
fn under(cover: impl Fn(&mut Canvas)) -> (f32, usize) {
    let draw = |canvas: &mut Canvas| {
        (0..4).for_each(|_| canvas.draw_rect(ALL, MIST));
        cover(canvas);
    };
    let mut screen = view(Batching::Merged);
    assert_same(&screen.render(draw).unwrap(), &view(Batching::Off).render(draw).unwrap(), 0);
    (screen.stats().overdraw(), screen.stats().hidden)
}

#[test]
fn backdrops_panels_and_tiles_hide_what_is_under_them() {
    let (opaque, beyond) = (cut_out(|_| true), ALL.grow(30.0));
    let framed = cut_out(|at| at.distance(Vec2::splat(32.0)) < 40.0);
    let gradient = Gradient::linear(Vec2::ZERO, SIZE, [Color::RED, Color::GREEN]);
    let mut map = TileMap::new(&opaque, [16, 16], [30, 30]).unwrap();
    (0..900).for_each(|at| map.set(at % 30, at / 30, Tile::new(at as u16 % 16)).unwrap());
    let aside = Affine2::from_translation(vec2(-3.3, -5.5));
    let tile = |at: u32| {
        Sprite::top_left(vec2((at % 21) as f32, (at / 21) as f32) * 20.0).size(Vec2::splat(20.0))
    };
    let covers: [Draw; 8] = [
        &|c| c.draw_rect(ALL, Color::RED),
        &|c| c.draw_rect(beyond, Paint::fill(Color::RED).radius(9.0).border(3.0, MIST)),
        &|c| c.draw_rect(beyond, &gradient),
        &|c| c.lit().draw_sprite(&opaque, Sprite::in_rect(ALL)),
        &|c| c.draw_sprite(&opaque.wrap(Wrap::Repeat), Sprite::in_rect(ALL).source(beyond)),
        &|c| c.draw_nine_patch(&framed, NinePatch::new(beyond, [16.0; 4])),
        &|c| (0..21 * 16).for_each(|at| c.transform(aside).draw_sprite(&opaque, tile(at))),
        &|c| c.draw_tile_map(&map, aside),
    ];
    for (index, cover) in covers.into_iter().enumerate() {
        let (overdraw, hidden) = under(cover);
        assert!(hidden == 4 && (0.9..1.3).contains(&overdraw), "{index}: {overdraw}, {hidden}");
    }
}

#[test]
fn nothing_hides_unless_it_is_sure_to_be_opaque() {
    let (opaque, holed) = (cut_out(|_| true), cut_out(|at| at.x as u32 % 2 == at.y as u32 % 2));
    let faint = Material::new("vec4 fragment(Fragment f) { return f.color * 0.5; }").unwrap();
    let fading = Gradient::linear(Vec2::ZERO, SIZE, [Color::RED, MIST]);
    let picture = Picture::record(|c| c.draw_sprite(&opaque, Sprite::in_rect(ALL))).tint(MIST);
    let covers: [Draw; 9] = [
        &|c| c.draw_rect(ALL, Color::RED.with_alpha(0.99)),
        &|c| c.draw_rect(ALL, &fading),
        &|c| c.draw_rect(ALL, Paint::stroke(2.0, Color::RED)),
        &|c| c.draw_sprite(&holed, Sprite::in_rect(ALL)),
        &|c| c.blend(Blend::Add).draw_rect(ALL, Color::RED),
        &|c| c.blend(Blend::Multiply).draw_sprite(&opaque, Sprite::in_rect(ALL)),
        &|c| c.material(&faint).draw_rect(ALL, Color::RED),
        &|c| c.group(0.5).draw_rect(ALL, Color::RED),
        &|c| c.draw_picture(&picture, Affine2::IDENTITY),
    ];
    for (index, cover) in covers.into_iter().enumerate() {
        let (overdraw, hidden) = under(cover);
        assert!(hidden == 0 && overdraw >= 4.0, "{index}: {overdraw}, {hidden}");
    }
}

#[test]
fn what_is_partly_hidden_is_cut_down() {
    let (left_half, _) = under(|canvas| canvas.draw_rect(Rect { w: 200.0, ..ALL }, Color::RED));
    assert!((2.5..2.55).contains(&left_half), "{left_half}");
    // A strip of 16 pixels is left at each side.
    let (band, _) = under(|canvas| canvas.draw_rect(Rect { x: 16.0, w: 368.0, ..ALL }, Color::RED));
    assert!((1.24..1.26).contains(&band), "{band}");
}

#[test]
fn a_search_that_finds_nothing_rests_until_the_scene_changes() {
    let mut screen = view(Batching::Merged);
    let mut hidden = |tiles: u32, alpha: f32| {
        let cell = |at: u32| Rect::new((at % 20 * 20) as f32, (at / 20 * 20) as f32, 20.0, 20.0);
        let draw = |canvas: &mut Canvas, _: &mut App| {
            (0..tiles).for_each(|at| canvas.draw_rect(cell(at), Color::RED));
            canvas.draw_rect(ALL, Color::BLUE.with_alpha(alpha));
        };
        screen.step(draw).unwrap();
        screen.stats().hidden
    };
    assert_eq!([hidden(300, 0.5), hidden(300, 1.0), hidden(200, 1.0)], [0, 0, 200]);
    assert_eq!(hidden(300, 0.5), 0);
    assert_eq!((0..).position(|_| hidden(300, 1.0) == 300), Some(60));
}

/// One draw of a random pile, in a random scope.
fn draw_any(canvas: &mut Canvas, random: &mut Random, textures: &[Texture], map: &TileMap) {
    let size = random.point(SIZE) * [0.15, 0.5, 1.2][random.below(3) as usize] + 4.0;
    let corner = random.point(SIZE) - size / 2.0;
    let rect = match random.below(3) {
        0 => Rect::from_top_left(corner.round(), size.round()),
        1 => Rect::from_top_left((corner * 2.0).round() / 2.0, size.round()),
        _ => Rect::from_top_left(corner, size),
    };
    let mut color = |one_in| {
        Color::hsv(random.range(0.0, 360.0), 0.7, 1.0).with_alpha(if random.one_in(one_in) {
            0.6
        } else {
            1.0
        })
    };
    let (color, second) = (color(4), color(2));
    let clip = Rect::from_top_left(random.point(SIZE / 2.0), SIZE / 2.0);
    let canvas = match random.below(16) {
        0 => canvas.clip(clip),
        1 => canvas.clip_rounded(clip, 30.0),
        2 => canvas
            .transform(Affine2::from_angle(0.1))
            .clip(clip)
            .transform(Affine2::from_angle(-0.1)),
        3 => canvas.transform(Affine2::from_angle(0.3)),
        4 => canvas.blend([Blend::Add, Blend::Multiply, Blend::Replace][random.below(3) as usize]),
        5 => canvas.group(0.8),
        6 => canvas.layer(-1),
        7 => canvas.pixel_art(true),
        8 => canvas.lit(),
        _ => canvas,
    };
    let texture = &textures[random.below(textures.len() as u32) as usize];
    let flipped = |it: Sprite, random: &mut Random| {
        it.flip_x(random.one_in(3)).flip_y(random.one_in(3)).tint(color)
    };
    let radius = random.range(0.0, 40.0);
    match random.below(13) {
        0 => canvas.draw_rect(rect, color),
        1 => canvas.draw_rect(rect, Paint::fill(color).radius(radius).border(radius / 4.0, second)),
        2 => canvas.draw_rect(rect, Paint::stroke(radius, color).radius(9.0)),
        3 => canvas.draw_ellipse(rect.center(), size / 2.0, color),
        4 => canvas.draw_rect(
            rect,
            Paint::from(&Gradient::linear(corner, corner + size, [color, second])).radius(radius),
        ),
        5 | 6 => canvas.draw_sprite(texture, flipped(Sprite::in_rect(rect), random)),
        7 => {
            let sprite = Sprite::at(rect.center()).scale(random.below(4) as f32 + 1.0);
            canvas.draw_sprite(
                texture,
                flipped(sprite.rotation(random.below(4) as f32 * FRAC_PI_2), random),
            );
        }
        8 => canvas.draw_sprite(
            texture,
            Sprite::in_rect(rect).source(Rect::new(radius, -9.0, 90.0, 60.0)),
        ),
        9 => canvas.draw_nine_patch(texture, NinePatch::new(rect, [16.0; 4]).tint(color)),
        10 => canvas.draw_tile_map(
            map,
            Affine2::from_scale_angle_translation(Vec2::splat(1.0 + radius / 40.0), 0.0, corner),
        ),
        11 => canvas.draw_line(corner, corner + size, radius, color),
        _ => {
            let style = TextStyle::new(8.0 + radius / 2.0).color(color);
            canvas.draw_text("The quick brown fox jumps\nover the lazy dog", corner, &style);
        }
    }
}

#[test]
fn random_piles_look_the_same_with_what_is_hidden_left_out() {
    let shapes = [
        cut_out(|_| true),
        cut_out(|at| at.y > 25.0 + 9.0 * (at.x / 5.0).sin()),
        cut_out(|at| at.distance(Vec2::splat(32.0)) < 38.0),
        speck(),
    ];
    let samplers = |it: &Texture| {
        [
            it.clone(),
            it.filter(Filter::Nearest),
            it.filter(Filter::Sharp),
            it.wrap(Wrap::Repeat),
            it.mipmaps(true),
        ]
    };
    let textures: Vec<_> = shapes.iter().flat_map(samplers).collect();
    let mut map = TileMap::new(&shapes[1], [16, 16], [12, 9]).unwrap();
    (0..108).for_each(|at| map.set(at % 12, at / 12, Tile::new((at / 7) as u16)).unwrap());
    let ([mut off, mut merged], mut cut) = ([Batching::Off, Batching::Merged].map(view), 0);
    for seed in range_from_env("PILES").unwrap_or(0..400) {
        // Counts that differ keep the search from resting.
        let draw = |canvas: &mut Canvas| {
            let mut random = Random(seed);
            canvas.add_light(&Light::point(SIZE / 2.0, 300.0));
            // With much to save, more searches pay and have their result drawn.
            (0..6).for_each(|_| canvas.layer(-1).draw_rect(ALL, MIST));
            (0..10 << (seed % 3)).for_each(|_| draw_any(canvas, &mut random, &textures, &map));
        };
        let (wanted, found) = (off.render(draw).unwrap(), merged.render(draw).unwrap());
        // Reading back divides by alpha, which magnifies a difference.
        let stored = |it: Pixel| {
            [0, 1, 2, 3].map(|at| {
                if at < 3 {
                    (f32::from(it[at]) * f32::from(it[3]) / 255.0).round() as u8
                } else {
                    it[3]
                }
            })
        };
        let wrong =
            pixels(&found).find(|&(x, y, it)| distance(stored(it), stored(wanted.pixel(x, y))) > 2);
        assert_eq!(wrong, None, "scene {seed}");
        cut += usize::from(merged.stats().saved_pixels > off.stats().saved_pixels + 10_000);
    }
    assert!(cut > 100, "{cut}");
}
