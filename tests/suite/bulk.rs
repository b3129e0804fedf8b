//! Sprite sheets and bulk sprites.

use std::f32::consts::{FRAC_PI_2, TAU};

use quadrille::prelude::*;
use quadrille::{ErrorKind, ProblemKind, SheetFrame};

use crate::screen::*;

type Scope = fn(&mut Canvas) -> &mut Canvas;

fn sheet(texture: &Texture) -> SpriteSheet {
    let plain = SheetFrame::new(Rect::new(1.0, 2.0, 6.0, 4.0));
    let trimmed = plain.trimmed(vec2(2.0, 1.0), vec2(8.0, 8.0));
    let frames = [plain, plain.turned(true), trimmed, trimmed.turned(true).pivot(vec2(0.25, 1.0))];
    SpriteSheet::new(texture, frames).unwrap()
}

/// The same 200 sprites in both forms. Half lie on whole or half pixels, at right angles.
fn swarm() -> (Vec<BulkSprite>, Vec<(usize, Sprite)>) {
    let mut random = Random(7);
    let one = |index: usize| {
        let (at, scale, angle) = match random.one_in(2) {
            true => ((random.point(Vec2::splat(192.0))).round() / 2.0, 1.0, random.below(4) * 256),
            false => (random.point(Vec2::splat(96.0)), random.range(-1.0, 2.0), random.below(1024)),
        };
        let (angle, frame) = (angle as f32 * TAU / 1024.0, index % 4);
        let tint = Color::hsv(random.range(0.0, 360.0), 0.4, 1.0).with_alpha(0.8);
        let bulk = BulkSprite::at(at).frame(frame).scale(scale).rotation(angle).tint(tint);
        (bulk, (frame, Sprite::at(at).scale(scale).rotation(angle).tint(tint)))
    };
    (0..200).map(one).unzip()
}

fn about_the_middle(canvas: &mut Canvas, map: Affine2) -> &mut Canvas {
    let middle = Affine2::from_translation(Vec2::splat(48.0));
    canvas.transform(middle * map * middle.inverse())
}

/// A turned corner is worked out in another order, so an edge may rarely pass a pixel's centre.
#[track_caller]
fn assert_alike(found: &Image, wanted: &Image, name: &str) {
    let wrong: Vec<_> =
        pixels(found).filter(|&(x, y, it)| distance(it, wanted.pixel(x, y)) > 2).collect();
    assert!(wrong.len() <= 2 && ink(wanted) > 100.0, "{name}: these differ: {wrong:?}");
}

#[test]
fn the_picture_is_that_of_one_call_each_in_every_scope() {
    let scopes: [(&str, Scope); 13] = [
        ("plain", |c| c),
        ("zoom", |c| about_the_middle(c, Affine2::from_scale(Vec2::splat(1.5)))),
        ("turn", |c| about_the_middle(c, Affine2::from_angle(0.4))),
        ("right angle", |c| about_the_middle(c, Affine2::from_angle(FRAC_PI_2))),
        ("mirror", |c| about_the_middle(c, Affine2::from_scale(vec2(1.5, -1.0)))),
        ("skew", |c| about_the_middle(c, Affine2::from_cols(Vec2::X, vec2(0.3, 1.0), Vec2::ZERO))),
        ("clip", |c| c.clip(Rect::new(9.0, 20.0, 70.0, 50.0))),
        ("turned clip", |c| {
            c.transform(Affine2::from_angle(0.2)).clip(Rect::new(9., 9., 70., 50.))
        }),
        ("add", |c| c.blend(Blend::Add)),
        ("replace", |c| c.blend(Blend::Replace)),
        ("group", |c| c.layer(2).group(0.7)),
        ("y-sorted", |c| c.y_sorted()),
        ("lit", |c| {
            c.add_light(&Light::point(Vec2::splat(48.0), 90.0));
            c.lit()
        }),
    ];
    let (texture, (bulk, single)) = (Texture::new(pattern(8, 8)), swarm());
    let mut screen = screen(96, 96);
    for texture in [texture.filter(Filter::Nearest), texture.mipmaps(true), texture] {
        let sheet = sheet(&texture);
        for (name, scope) in scopes {
            let found = screen.render(|c| scope(c).draw_sprites(&sheet, &bulk)).unwrap();
            let wanted = screen.render(|canvas| {
                let canvas = scope(canvas);
                single.iter().for_each(|&(frame, it)| canvas.draw_frame(&sheet, frame, it));
            });
            assert_alike(&found, &wanted.unwrap(), &format!("{name}, {texture:?}"));
        }
    }
}

#[test]
fn materials_and_pictures_take_bulk_sprites() {
    let (sheet, (bulk, _)) = (sheet(&Texture::new(pattern(8, 8))), swarm());
    let mut screen = screen(96, 96);
    let plain = screen.render(|c| c.draw_sprites(&sheet, &bulk)).unwrap();
    let picture = Picture::record(|c| c.draw_sprites(&sheet, &bulk));
    let replayed = screen.render(|c| c.draw_picture(&picture, Affine2::IDENTITY)).unwrap();
    assert_alike(&replayed, &plain, "picture");

    let red = Material::new("vec4 fragment(Fragment f) { return vec4(1.0, 0.0, 0.0, 1.0); }");
    let sprites = [BulkSprite::at(vec2(13.0, 12.0)); 200];
    let image = screen.render(|c| c.material(&red.unwrap()).draw_sprites(&sheet, sprites));
    assert_pixels(&image.unwrap(), 0, only_in(Rect::new(10.0, 10.0, 6.0, 4.0), RED));
}

#[test]
fn a_material_sees_a_bulk_sprite_as_it_does_any_other() {
    let source = "vec2 vertex(Vertex v) { return v.center + (v.position - v.center) * 2.0 + v.custom.zw; }
        vec4 fragment(Fragment f) { return vec4(f.uv, f.color.b * f.custom.x + f.texel.x, f.tint.a); }";
    let material = Material::new(source).unwrap();
    let (sheet, (bulk, single)) = (sheet(&Texture::new(pattern(8, 8))), swarm());
    let mut screen = screen(96, 96);
    for blend in [Blend::Normal, Blend::Add] {
        let mut render = |draw: &dyn Fn(&mut Canvas)| {
            screen
                .render(|c| {
                    draw(c.blend(blend).material(&material).custom(vec4(0.5, 0.0, 3.0, -2.0)))
                })
                .unwrap()
        };
        let wanted =
            render(&|c| single.iter().for_each(|&(frame, it)| c.draw_frame(&sheet, frame, it)));
        assert_alike(&render(&|c| c.draw_sprites(&sheet, &bulk)), &wanted, "material");
    }
}

#[test]
fn a_trimmed_and_turned_frame_is_its_whole_upright_picture() {
    let kept = pattern(4, 2);
    let whole = Texture::new(Image::filled(8, 6, Color::TRANSPARENT).unwrap());
    whole.update(1, 3, &kept).unwrap();
    let stored = Texture::new(Image::from_fn(2, 4, |x, y| kept.pixel(y, 1 - x).into()).unwrap());
    let frame = SheetFrame::new(Rect::new(0.0, 0.0, 2.0, 4.0)).turned(true);
    let frame = frame.trimmed(vec2(1.0, 3.0), whole.size()).pivot(vec2(0.25, 1.0));
    let sheet = SpriteSheet::new(&stored.filter(Filter::Nearest), [frame]).unwrap();

    let (whole, at, mut screen) = (whole.filter(Filter::Nearest), vec2(20.0, 20.0), screen(48, 48));
    let stretched = Sprite::top_left(at).size(vec2(16.0, 18.0));
    // A frame is mirrored about its pivot.
    for (sprite, pivot) in [
        (Sprite::at(at).flip_x(true), vec2(0.75, 1.0)),
        (stretched.flip_y(true).rotation(FRAC_PI_2), vec2(0.25, 0.0)),
    ] {
        let wanted = screen.render(|c| c.draw_sprite(&whole, sprite.pivot(pivot)));
        let found = screen.render(|c| c.draw_frame(&sheet, 0, sprite));
        assert_same(&found.unwrap(), &wanted.unwrap(), 0);
    }
    let found = screen.render(|c| c.draw_sprites(&sheet, [BulkSprite::at(at); 128])).unwrap();
    let wanted = screen.render(|c| c.draw_sprite(&whole, Sprite::top_left(vec2(18.0, 14.0))));
    assert_same(&found, &wanted.unwrap(), 0);
}

#[test]
fn tens_of_thousands_of_frames_go_up_once_in_chunks() {
    let image = pattern(200, 100);
    let sheet = SpriteSheet::grid(&Texture::new(image.clone()), 1, 1).unwrap();
    let texel = |i: u32| BulkSprite::at(centre(i % 200, i / 200)).frame(i as usize);
    for (chunk_size, draws) in [(16_384, 2), (4096, 5)] {
        let mut screen =
            Headless::new(base_config().size(200, 100).chunk_size(chunk_size)).unwrap();
        for _ in 0..2 {
            let found = screen.render(|c| c.draw_sprites(&sheet, (0..20_000).map(texel)));
            assert_same(&found.unwrap(), &image, 0);
        }
        let stats = screen.stats();
        assert_eq!((stats.commands, stats.draw_calls, stats.uploaded_bytes), (1, draws, 400_000));
        // On Metal the sheet's table is a buffer too.
        assert_eq!(stats.resources.buffers, draws + usize::from(!is_gl()));
    }
}

#[test]
fn a_bad_sprite_is_skipped_and_its_neighbours_are_drawn() {
    let sheet = SpriteSheet::from(solid(2, 2, Color::RED));
    let (good, other) = (BulkSprite::at(vec2(3.0, 3.0)), BulkSprite::at(vec2(8.0, 8.0)));
    let cases = [
        (other.frame(1), ProblemKind::NoSuchFrame),
        (other.frame(1 << 16), ProblemKind::NoSuchFrame),
        (other.position(vec2(8.0, f32::NAN)), ProblemKind::NotFinite),
        (other.position(Vec2::NEG_INFINITY), ProblemKind::NotFinite),
        (other.scale(f32::INFINITY), ProblemKind::NotFinite),
        (other.rotation(f32::NAN).scale(2.0), ProblemKind::NotFinite),
        (other.tint(Color::RED.with_alpha(f32::NAN)), ProblemKind::NotFinite),
    ];
    let mut screen = screen(12, 12);
    for ((bad, kind), count) in cases.into_iter().flat_map(|case| [(case, 3), (case, 300)]) {
        let sprites = (0..count).map(|index| if index == 1 { bad } else { good });
        let image = screen.render(|c| c.draw_sprites(&sheet, sprites)).unwrap();
        assert_pixels(&image, 0, only_in(Rect::new(2.0, 2.0, 2.0, 2.0), RED));
        let Stats { skipped, instances, problems, .. } = screen.stats();
        assert_eq!((*skipped, *instances, problems[0].kind), (1, count - 1, kind), "{bad:?}");
        assert_eq!(problems[0].location.file(), file!());
    }
}

#[test]
fn an_endless_iterator_ends_at_the_limit_of_a_frame() {
    let sheet = SpriteSheet::from(solid(2, 2, Color::RED));
    let stats = stats(base_config().size(8, 8), |canvas| {
        canvas.draw_sprites(&sheet, std::iter::repeat(BulkSprite::at(Vec2::splat(-9.0))));
    });
    assert_eq!(stats.problems[0].kind, ProblemKind::FrameFull);
}

#[test]
fn a_sheet_is_checked_when_it_is_made() {
    let (texture, good) = (solid(300, 300, Color::RED), Rect::new(0.0, 0.0, 4.0, 4.0));
    let bad = [
        Rect::new(298.0, 0.0, 4.0, 4.0).into(),
        Rect::new(-1.0, 0.0, 4.0, 4.0).into(),
        Rect::new(0.5, 0.0, 4.0, 4.0).into(),
        Rect::new(0.0, 0.0, 0.0, 4.0).into(),
        Rect::new(f32::NAN, 0.0, 4.0, 4.0).into(),
        SheetFrame::new(good).pivot(Vec2::NAN),
        SheetFrame::new(good).trimmed(Vec2::ONE, good.size()),
    ];
    for frame in bad {
        let error = SpriteSheet::new(&texture, [good.into(), frame]).unwrap_err();
        assert!(error.to_string().starts_with("frame 1 "), "{error}");
    }
    let kind = |side| SpriteSheet::grid(&texture, side, side).unwrap_err().kind();
    assert_eq!([0, 301].map(kind), [ErrorKind::InvalidInput; 2]);
    assert_eq!(kind(1), ErrorKind::TooLarge);
    assert!(SpriteSheet::new(&texture, [good; 0]).is_err());
}
