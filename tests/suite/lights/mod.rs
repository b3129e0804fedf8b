//! Lights: each wanted value is worked out from the scene.

mod batches;
mod normals;
mod shadows;

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use quadrille::prelude::*;

use crate::screen::*;

const ALL: Rect = Rect::new(0.0, 0.0, 96.0, 96.0);
const MIDDLE: Vec2 = vec2(48.0, 48.0);

/// A lit white floor. The lights come after it, which must make no difference.
fn floor(lights: impl FnOnce(&mut Canvas)) -> Image {
    render(96, 96, |canvas| {
        canvas.lit().draw_rect(ALL, Color::WHITE);
        lights(canvas);
    })
}

fn grey(level: f32) -> Pixel {
    Color::rgb(level, level, level).to_rgba8()
}

/// Equally bright all over the view.
fn even(at: Vec2) -> Light {
    Light::point(at, 1000.0).falloff(0.0)
}

fn fade(point: Vec2, center: Vec2, radius: f32) -> f32 {
    (1.0 - point.distance(center) / radius).max(0.0)
}

#[test]
fn a_point_light_falls_off_by_its_power() {
    for power in [1.0, 2.0, 3.5] {
        let image = floor(|c| c.add_light(&Light::point(MIDDLE, 40.0).falloff(power).energy(1.2)));
        assert_pixels(&image, 2, |x, y| grey(1.2 * fade(centre(x, y), MIDDLE, 40.0).powf(power)));
    }
}

#[test]
fn ambient_and_directional_light_add_up_and_multiply_the_colour() {
    let image = render(96, 96, |canvas| {
        canvas.add_light(&Light::directional(1.0).color(Color::rgba(1.0, 0.5, 0.0, 0.5)));
        canvas.lit().draw_rect(ALL, Color::rgb(0.8, 1.0, 0.4));
        canvas.lit().unlit().draw_rect(Rect::new(0.0, 0.0, 96.0, 8.0), Color::BLUE);
        canvas.set_ambient_light(Color::rgb(0.25, 0.25, 0.5));
    });
    assert_pixels(&image, 1, |_, y| if y < 8 { BLUE } else { [153, 128, 51, 255] });
}

#[test]
fn lights_last_one_frame() {
    let mut screen = screen(96, 96);
    for (level, wanted) in [(Some(0.2), 0.4), (None, 0.0), (Some(0.4), 0.8)] {
        let image = screen.render(|canvas| {
            if let Some(level) = level {
                canvas.add_light(&even(MIDDLE).energy(level));
                canvas.set_ambient_light(Color::rgb(level, level, level));
            }
            canvas.clear(Color::RED);
            canvas.lit().draw_rect(ALL, Color::WHITE);
        });
        assert_pixels(&image.unwrap(), 1, |_, _| grey(wanted));
    }
}

#[test]
fn a_spot_fades_towards_the_edge_of_its_cone() {
    let spot = Light::spot(MIDDLE, 500.0, FRAC_PI_4, FRAC_PI_2).falloff(0.0).feather(0.5);
    assert_pixels(&floor(|canvas| canvas.add_light(&spot)), 2, |x, y| {
        let offset = centre(x, y) - MIDDLE;
        let t = (2.0 - 2.0 * offset.angle_to(Vec2::ONE).abs() / FRAC_PI_4).clamp(0.0, 1.0);
        (offset.length() > 3.0).then(|| grey(t * t * (3.0 - 2.0 * t)))
    });
}

#[test]
fn textures_shape_lights_and_turn_with_them() {
    let halves = |x, _| if x < 16 { Color::RED } else { Color::GREEN.with_alpha(0.4) };
    let (halves, large) =
        (Texture::new(Image::from_fn(32, 16, halves).unwrap()), solid(700, 700, Color::BLUE));
    let image = floor(|canvas| {
        canvas.add_light(&Light::point(vec2(8.0, 8.0), 8.0).texture(&large));
        canvas.add_light(&Light::point(MIDDLE, 16.0).texture(&halves).rotation(FRAC_PI_2));
    });
    assert_pixels(&image, 1, |x, y| match (x, y) {
        (0..16, 0..16) => BLUE,
        (40..56, 32..48) => RED,
        (40..56, 48..64) => [0, 102, 0, 255],
        _ => BLACK,
    });
}

#[test]
fn a_light_meets_only_the_draws_that_share_a_bit_of_its_mask() {
    let masks = [0, 1, 1 << 31, u32::MAX];
    let mut screen = screen(96, 96);
    let image = screen.render(|canvas| {
        canvas.add_light(&even(MIDDLE).color(Color::RED));
        canvas.add_light(&even(MIDDLE).color(Color::BLUE).mask(1 << 31));
        for (column, mask) in masks.into_iter().enumerate() {
            let area = Rect::new(column as f32 * 24.0, 0.0, 24.0, 96.0);
            canvas.lit().light_mask(mask).draw_rect(area, Color::WHITE);
        }
    });
    assert_pixels(&image.unwrap(), 0, |x, _| {
        [BLACK, RED, BLUE, [255, 0, 255, 255]][x as usize / 24]
    });
    assert_eq!(screen.stats().draw_calls, 1);
}

#[test]
fn a_light_follows_the_scale_and_the_transform() {
    let transform = Affine2::from_scale_angle_translation(vec2(2.0, 0.75), 0.6, vec2(24.0, 20.0));
    let mut screen = Headless::new(base_config().size(48, 48).scale(2.0)).unwrap();
    let image = screen.render(|canvas| {
        canvas.lit().draw_rect(ALL, Color::WHITE);
        canvas.transform(transform).add_light(&Light::point(Vec2::X, 12.0));
    });
    assert_pixels(&image.unwrap(), 1, |x, y| {
        let local = transform.inverse().transform_point2(centre(x, y) / 2.0);
        grey(fade(local, Vec2::X, 12.0).powi(2))
    });
}

#[test]
fn every_kind_of_draw_is_lit_in_every_blend_mode() {
    let (white, color) = (solid(8, 8, Color::WHITE), Color::rgb(0.6, 0.6, 0.6));
    let scene = |canvas: &mut Canvas, lcd: TextRendering| {
        for (row, blend) in [Blend::Normal, Blend::Add, Blend::Multiply].into_iter().enumerate() {
            let canvas = canvas.transform(Affine2::from_translation(Vec2::Y * 30.0 * row as f32));
            let canvas = canvas.blend(blend);
            canvas.draw_sprite(&white, Sprite::at(vec2(8.0, 8.0)).tint(color).rotation(0.4));
            canvas.draw_circle(vec2(24.0, 8.0), 6.0, color);
            let corners = [vec2(34.0, 2.0), vec2(48.0, 5.0), vec2(40.0, 20.0)];
            canvas.draw_primitive(&corners.map(|at| Vertex::new(at, color)), None);
            for (x, rendering) in [(50.0, lcd), (70.0, TextRendering::Msdf)] {
                let style = TextStyle::new(16.0).color(color).rendering(rendering);
                canvas.draw_text("Hi", vec2(x, 2.0), &style);
            }
        }
    };
    let frame = |light: Option<Color>| {
        render(96, 96, |canvas| {
            canvas.clear(Color::rgb(0.4, 0.4, 0.4));
            canvas.add_light(&even(MIDDLE).color(light.unwrap_or(Color::RED)));
            match light {
                Some(_) => scene(canvas.lit(), TextRendering::LcdRgb),
                None => scene(canvas, TextRendering::Smooth),
            }
        })
    };
    let [full, dark, magenta] =
        [None, Some(Color::BLACK), Some(Color::rgb(1.0, 0.0, 1.0))].map(frame);
    assert_pixels(&dark, 0, |x, y| {
        assert!(dark.pixel(x, y)[0] <= 102, "light at {x}, {y}");
        [(8, 8), (24, 8), (40, 8), (8, 68)].contains(&(x, y)).then_some(BLACK)
    });
    assert_pixels(&magenta, 1, |x, y| {
        let [r, _, b, a] = full.pixel(x, y);
        [r, dark.pixel(x, y)[1], b, a]
    });
}

#[test]
fn a_target_has_its_own_lights_and_a_group_shares_them() {
    let target = RenderTarget::new(96, 32).unwrap();
    let image = render(96, 96, |canvas| {
        let inside = canvas.target(&target);
        inside.lit().draw_rect(ALL, Color::WHITE);
        inside.add_light(&even(MIDDLE).color(Color::RED));
        canvas.draw_sprite(target.texture(), Sprite::top_left(Vec2::ZERO));

        let group = canvas.group(0.5);
        group.add_light(&Light::point(MIDDLE, 60.0));
        group.lit().draw_rect(Rect::new(16.0, 32.0, 80.0, 32.0), Color::WHITE);
        canvas.lit().group(1.0).draw_rect(Rect::new(0.0, 64.0, 96.0, 32.0), Color::WHITE);
    });
    assert_pixels(&image, 1, |x, y| {
        let level = fade(centre(x, y), MIDDLE, 60.0).powi(2);
        match (x, y) {
            (_, ..32) => RED,
            (..16, ..64) => BLACK,
            (_, ..64) => grey(level * 0.5),
            _ => grey(level),
        }
    });
}

#[test]
fn light_falls_on_what_a_material_gives_and_a_warm_up_covers_that() {
    let source = "uniform sampler2D dye;
        uniform float gain;
        vec4 fragment(Fragment f) { return vec4(texture(dye, f.uv).rgb * gain, 1.0); }";
    let dye = solid(2, 2, Color::rgb(1.0, 1.0, 0.0));
    let material = Material::new(source).unwrap().uniform("dye", &dye).uniform("gain", 0.5);
    let mut screen = screen(96, 96);
    screen.warm_up([&material]).unwrap();
    let image = screen.render(|canvas| {
        canvas.add_light(&even(MIDDLE).color(Color::rgb(0.8, 0.4, 1.0)));
        canvas.lit().draw_rect(ALL, Color::WHITE);
        canvas.lit().blend(Blend::Replace).draw_rect(ALL, Color::WHITE);
        canvas.lit().material(&material).draw_rect(ALL, Color::WHITE);
    });
    assert_pixels(&image.unwrap(), 1, |_, _| [102, 51, 0, 255]);
    assert_eq!(screen.stats().compiled_shaders, 0);
}

#[test]
fn a_viewport_has_its_own_ambient_light_in_any_order_and_from_a_picture_or_a_fork() {
    let (half, map) = (Rect::new(48.0, 0.0, 90.0, 96.0), Rect::new(70.0, 10.0, 20.0, 20.0));
    let set = |canvas: &mut Canvas, area: Rect, color: Pixel| {
        canvas
            .camera(&Camera::new(MIDDLE).viewport(area))
            .group(1.0)
            .set_ambient_light(color.into())
    };
    let calls = |canvas: &mut Canvas| {
        set(canvas, map, WHITE);
        set(canvas, map, RED);
        set(canvas, half, GREEN);
        canvas.set_ambient_light(BLUE.into());
    };
    let away = Affine2::from_translation(MIDDLE);
    let inner = Picture::record(|it| calls(it.transform(away)));
    let picture = Picture::record(|it| it.draw_picture(&inner, away));
    let ways: [&dyn Fn(&mut Canvas); 3] =
        [&calls, &|it| it.draw_picture(&picture, (away * away).inverse()), &|it| {
            let mut fork = it.fork();
            calls(&mut fork);
            it.append(fork);
        }];
    for way in ways {
        assert_pixels(&floor(way), 0, |x, y| match centre(x, y) {
            at if map.contains(at) => RED,
            at if half.contains(at) => GREEN,
            _ => BLUE,
        });
    }
    assert_pixels(&floor(|it| set(it, map, RED)), 0, only_in(map, RED));

    let crowded = stats(base_config(), |canvas| {
        (0..65).for_each(|x| set(canvas, Rect::new(x as f32, 0.0, 1.0, 1.0), RED));
    });
    assert_eq!(crowded.skipped, 1);
}
