use std::f32::consts::{FRAC_PI_2, PI};

use quadrille::glam::vec3;
use quadrille::prelude::*;

use super::{ALL, MIDDLE, even, grey};
use crate::screen::*;

/// Tilted by 0.6 to the right, and upwards.
const RIGHTWARDS: Color = Color::rgb(0.8, 0.5, 0.9);
const UPWARDS: Color = Color::rgb(0.5, 0.8, 0.9);

#[test]
fn a_normal_takes_light_by_the_cosine_and_none_when_it_faces_away() {
    let (white, normals) = (solid(4, 4, Color::WHITE), solid(4, 4, UPWARDS));
    let image = render(96, 96, |canvas| {
        canvas.add_light(&even(MIDDLE).height(10.0));
        canvas.lit().normal_map(&normals).draw_sprite(&white, Sprite::in_rect(ALL));
    });
    assert_pixels(&image, 2, |x, y| {
        let ray = (MIDDLE - centre(x, y)).extend(10.0).normalize();
        grey(ray.dot(vec3(0.0, -0.6, 0.8)).max(0.0))
    });
    assert_eq!(image.pixel(48, 10), BLACK);
}

#[test]
fn a_normal_map_follows_the_source_rotation_flips_and_transform() {
    let (white, other) = (solid(16, 8, Color::WHITE), solid(4, 4, Color::RED));
    let normals = Image::from_fn(16, 8, |x, _| if x < 8 { UPWARDS } else { RIGHTWARDS });
    let normals = Texture::new(normals.unwrap());
    let [up, right] =
        [0.0, 8.0].map(|x| Sprite::at(Vec2::ZERO).source(Rect::new(x, 0.0, 8.0, 8.0)));
    let (plain, mirror) = (Affine2::IDENTITY, Affine2::from_scale(vec2(-2.0, 1.0)));
    let cases = [
        (right, plain, Vec2::X),
        (up, plain, Vec2::NEG_Y),
        (right.flip_x(true), plain, Vec2::NEG_X),
        (up.flip_y(true), plain, Vec2::Y),
        (up.rotation(FRAC_PI_2), plain, Vec2::X),
        (right.rotation(2.0), plain, Vec2::from_angle(2.0)),
        (right.rotation(0.5), Affine2::from_angle(0.5), Vec2::from_angle(1.0)),
        (right, mirror, Vec2::NEG_X),
    ];
    let mut screen = screen(96, 96);
    for (sprite, transform, tilt) in cases {
        let image = screen.render(|canvas| {
            // With a second small texture, the first would move to the atlas.
            canvas.draw_sprite(&other, Sprite::at(Vec2::ZERO));
            canvas.add_light(&Light::directional(PI + 0.5));
            let placed = canvas.transform(Affine2::from_translation(MIDDLE) * transform);
            placed.lit().normal_map(&normals).draw_sprite(&white, sprite.scale(4.0));
        });
        let ray = Vec2::from_angle(0.5).extend(1.0).normalize();
        let wanted = grey(ray.dot((tilt * 0.6).extend(0.8)));
        let is_inside = |x, y| centre(x, y).distance(MIDDLE) < 15.5;
        assert_pixels(&image.unwrap(), 2, |x, y| is_inside(x, y).then_some(wanted));
    }
}
