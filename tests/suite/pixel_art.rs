//! The setting for pixel art, the sharp filter, flashes, blur and glow.

use quadrille::prelude::*;

use crate::screen::*;

fn stripes() -> Texture {
    Texture::new(Image::from_fn(8, 8, |x, _| [Color::BLACK, Color::WHITE][x as usize % 2]).unwrap())
}

#[test]
fn pixel_art_leaves_no_mixed_pixel_anywhere_unless_a_scope_turns_it_off() {
    let (texture, target) = (stripes(), RenderTarget::new(60, 60).unwrap());
    let sheet = SpriteSheet::from(texture.clone());
    let scene = |canvas: &mut Canvas| {
        canvas.draw_sprite(&texture, Sprite::at(vec2(15.3, 15.0)).scale(2.7).rotation(0.3));
        canvas.draw_frame_patch(
            &sheet,
            0,
            NinePatch::new(Rect::new(2.0, 40.0, 23.0, 15.0), [2.0; 4]),
        );
        canvas.draw_circle(
            vec2(44.0, 14.0),
            10.3,
            Paint::fill(Color::WHITE).border(2.0, Color::BLACK),
        );
        canvas.draw_line(vec2(30.0, 31.0), vec2(58.0, 55.0), 1.5, Color::WHITE);
    };
    let picture = Picture::record(scene);
    let mut screen = Headless::new(base_config().size(60, 60).pixel_art(true)).unwrap();
    let wanted = screen.render(scene).unwrap();
    assert!(pixels(&wanted).all(|it| [BLACK, WHITE].contains(&it.2)) && ink(&wanted) > 500.0);
    let ways: [&dyn Fn(&mut Canvas); 4] = [
        &|canvas| scene(canvas.group(1.0)),
        &|canvas| scene(canvas.overlay()),
        &|canvas| canvas.draw_picture(&picture, Affine2::IDENTITY),
        &|canvas| {
            scene(canvas.target(&target));
            canvas.draw_sprite(target.texture(), Sprite::top_left(Vec2::ZERO));
        },
    ];
    ways.into_iter().for_each(|way| assert_same(&screen.render(way).unwrap(), &wanted, 0));
    assert_same(
        &screen.render(|canvas| scene(canvas.pixel_art(false))).unwrap(),
        &render(60, 60, scene),
        0,
    );
}

#[test]
fn a_hard_line_is_as_many_pixels_thick_as_its_width_wherever_it_lies() {
    let mut screen = Headless::new(base_config().size(16, 16).pixel_art(true)).unwrap();
    for (width, at) in [1, 2, 3].into_iter().flat_map(|it| [8.0, 8.25, 8.5].map(|at| (it, at))) {
        for turn in [|it| it, |it: Vec2| vec2(it.y, it.x)] {
            let line = |it: &mut Canvas| {
                it.draw_line(turn(vec2(2.0, at)), turn(vec2(14.0, at)), width as f32, Color::WHITE)
            };
            let picture = Picture::record(line);
            let image = screen.render(line).unwrap();
            assert_eq!(
                pixels(&image).filter(|it| it.2 == WHITE).count(),
                12 * width,
                "{width} at {at}"
            );
            assert_same(
                &screen.render(|it| it.draw_picture(&picture, Affine2::IDENTITY)).unwrap(),
                &image,
                0,
            );
        }
    }
}

#[test]
fn the_sharp_filter_gives_each_pixel_the_texels_that_it_covers() {
    let (sharp, other) = (stripes().filter(Filter::Sharp), solid(2, 2, Color::RED));
    for is_pixel_art in [false, true] {
        let image = render(28, 2, |canvas| {
            let canvas = canvas.pixel_art(is_pixel_art);
            canvas.draw_sprite(&other, Sprite::top_left(Vec2::ZERO));
            canvas.draw_sprite(&sharp, Sprite::top_left(Vec2::ZERO).scale_xy(vec2(3.5, 1.0)));
        });
        assert_pixels(&image, 1, |x, _| {
            let grey = [0, 0, 0, 128, 255, 255, 255][x as usize % 7];
            [grey, grey, grey, 255]
        });
    }
}

#[test]
fn a_target_is_filtered_sharply_after_a_draw_that_took_its_nearest_texels() {
    let target = RenderTarget::new(8, 2).unwrap();
    let image = render(28, 2, |canvas| {
        canvas.target(&target).draw_sprite(&stripes(), Sprite::top_left(Vec2::ZERO));
        for filter in [Filter::Nearest, Filter::Sharp] {
            let sprite = Sprite::top_left(Vec2::ZERO).scale_xy(vec2(3.5, 1.0));
            canvas.draw_sprite(&target.texture().filter(filter), sprite);
        }
    });
    assert_near(image.pixel(3, 0), [128, 128, 128, 255]);
}

#[test]
fn a_flash_paints_the_shape_of_a_sprite_in_its_batch() {
    let left_half = |x, _| if x < 4 { Color::from(BLUE) } else { Color::TRANSPARENT };
    let texture = Texture::new(Image::from_fn(8, 8, left_half).unwrap());
    let mut screen = screen(24, 8);
    let image = screen.render(|canvas| {
        for (x, strength) in [(0.0, 0.0), (8.0, 0.2), (16.0, 1.0)] {
            let flash = Color::from(RED).with_alpha(strength);
            canvas.draw_sprite(&texture, Sprite::top_left(vec2(x, 0.0)).flash(flash));
        }
    });
    let colors = [BLUE, BLACK, [51, 0, 204, 255], BLACK, RED, BLACK];
    assert_pixels(&image.unwrap(), 1, |x, _| colors[x as usize / 4]);
    assert_eq!(screen.stats().draw_calls, 1);
}

#[test]
fn a_flash_leaves_a_sprite_as_translucent_as_it_was_in_every_blend_mode() {
    use Blend::*;
    let ramp = |color: Color| {
        let texel = |x, _| color.with_alpha(x as f32 / 7.0);
        Texture::new(Image::from_fn(8, 8, texel).unwrap())
    };
    let mut screen = screen(8, 8);
    for mode in [Normal, Add, Multiply, Screen, Subtract, Replace] {
        for (strength, opacity) in [(1.0, 0.5), (0.4, 0.5), (0.4, 1.0)] {
            let sprite = Sprite::top_left(Vec2::ZERO).tint(Color::WHITE.with_alpha(opacity));
            let mut shot = |draw: &dyn Fn(&mut Canvas)| {
                let image = screen.render(|canvas| {
                    canvas.clear(Color::hex(0x607050));
                    draw(canvas.blend(mode));
                    canvas.blend(Screen).draw_rect(Rect::new(0.0, 0.0, 8.0, 8.0), Color::BLACK);
                });
                image.unwrap()
            };
            let wanted =
                shot(&|it| it.draw_sprite(&ramp(Color::rgb(strength, strength, 1.0)), sprite));
            let flashing = sprite.flash(Color::WHITE.with_alpha(strength));
            let draw = |it: &mut Canvas| it.draw_sprite(&ramp(Color::from(BLUE)), flashing);
            let picture = Picture::record(draw);
            assert_same(&shot(&draw), &wanted, 2);
            assert_same(&shot(&|it| it.draw_picture(&picture, Affine2::IDENTITY)), &wanted, 2);
        }
    }
}

#[test]
fn a_tile_lies_in_all_eight_ways_on_a_spaced_sheet() {
    let corners = [RED, GREEN, BLUE, WHITE];
    let color = |x: u32, y: u32| match (x, y) {
        (5..7, 1..3) => corners[(x - 5 + 2 * (y - 1)) as usize].into(),
        _ => Color::GRAY,
    };
    let texture = Texture::new(Image::from_fn(8, 4, color).unwrap());
    let sheet = SpriteSheet::spaced_grid(&texture, 2, 2, 1, 2).unwrap();
    assert_eq!(sheet.frames().len(), 2);
    assert_eq!(sheet.frame_image(1).unwrap().as_bytes(), corners.as_flattened());

    let mut map = TileMap::new(&texture, [2, 2], [8, 1]).unwrap().spaced(1, 2).unwrap();
    for way in 0..8 {
        map.set(
            way,
            0,
            Tile::new(1).flip_x(way & 1 != 0).flip_y(way & 2 != 0).flip_diagonal(way & 4 != 0),
        )
        .unwrap();
    }
    assert_pixels(
        &render(16, 2, |canvas| canvas.draw_tile_map(&map, Affine2::IDENTITY)),
        0,
        |x, y| {
            let (way, x) = (x / 2, x % 2);
            let (x, y) = (x ^ (way & 1), y ^ (way >> 1 & 1));
            corners[if way & 4 != 0 { y + 2 * x } else { x + 2 * y } as usize]
        },
    );
}

#[cfg(feature = "sheets")]
#[test]
fn slices_give_boxes_pivots_and_nine_patches() {
    let json = r#"{"frames": [{"frame": {"x":0,"y":0,"w":4,"h":8}}, {"frame": {"x":4,"y":0,"w":4,"h":8}}],
        "meta": {"slices": [{"name": "hit", "keys": [{"frame": 1, "bounds": {"x":1,"y":2,"w":3,"h":5},
        "center": {"x":1,"y":1,"w":1,"h":2}, "pivot": {"x":1,"y":1}}]}]}}"#;
    let sheet = SpriteSheet::from_bytes(json.as_bytes(), &stripes()).unwrap();
    assert!(sheet.slice("hit", 0).unwrap_err().to_string().contains("[\"hit\"]"));
    let slice = sheet.slice("hit", 1).unwrap();
    assert_eq!((slice.bounds, slice.pivot), (Rect::new(1.0, 2.0, 3.0, 5.0), Some(vec2(2.0, 3.0))));
    assert_eq!(slice.borders, Some([1.0, 1.0, 1.0, 2.0]));
    let patch = NinePatch::new(Rect::new(0.0, 0.0, 9.0, 9.0), slice.borders.unwrap());
    let image =
        render(9, 9, |canvas| canvas.draw_frame_patch(&sheet.cut("hit", 1).unwrap(), 0, patch));
    assert_pixels(&image, 0, |x, _| if x % 8 == 0 { WHITE } else { BLACK });
}
