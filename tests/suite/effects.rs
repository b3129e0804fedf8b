//! Blur and glow: their filters, and that they are scopes like any other.

use quadrille::prelude::*;

use crate::screen::*;

const ALL: Rect = Rect::new(0.0, 0.0, 64.0, 64.0);

/// Ways to draw a scene that change none of its pixels.
fn unchanged(way: usize, canvas: &mut Canvas, scene: impl Fn(&mut Canvas)) {
    let (blur, glow) = (Blur::new().unwrap(), Glow::new().unwrap());
    match way {
        0 => blur.draw(canvas, 0.0, scene).unwrap(),
        1 => glow.draw(canvas, 0.5, 0.0, scene).unwrap(),
        2 => glow.draw(canvas, 100.0, 1.0, scene).unwrap(),
        _ => {
            let picture = Picture::record(|it| unchanged(way - 3, it, scene));
            canvas.draw_picture(&picture, Affine2::IDENTITY);
        }
    }
}

/// `scene` looks the same in each of those ways, over a grey backdrop and in the scope that `around` opens.
#[track_caller]
fn assert_unchanged(around: fn(&mut Canvas) -> &mut Canvas, scene: fn(&mut Canvas)) {
    let mut screen = screen(64, 64);
    let mut shot = |way: Option<usize>| {
        let image = screen.render(|canvas| {
            canvas.draw_rect(Rect::new(0.0, 0.0, 64.0, 48.0), Color::hex(0x8090a0));
            canvas.set_ambient_light(Color::hex(0x808080));
            canvas.add_light(&Light::point(vec2(20.0, 20.0), 40.0).color(Color::RED));
            match way {
                Some(way) => unchanged(way, around(canvas), scene),
                None => scene(around(canvas)),
            }
        });
        assert_eq!(screen.stats().problems, []);
        image.unwrap()
    };
    let wanted = shot(None);
    for way in 0..6 {
        assert_same(&shot(Some(way)), &wanted, 2);
    }
}

#[test]
fn the_scene_sees_the_lights_outside_and_adds_its_own() {
    assert_unchanged(|it| it, |it| it.lit().draw_rect(ALL.grow(-8.0), Color::WHITE));
    assert_unchanged(Canvas::lit, |it| {
        it.draw_rect(ALL.grow(-8.0), Color::WHITE);
        it.unlit().draw_circle(ALL.center(), 9.0, Color::GREEN);
        it.add_light(&Light::point(vec2(50.0, 50.0), 20.0).color(Color::BLUE));
        it.set_ambient_light(Color::hex(0x304050));
    });
}

#[test]
fn the_scene_blends_as_it_would_without() {
    assert_unchanged(
        |it| it,
        |it| {
            it.draw_rect(ALL, Color::BLACK);
            it.blend(Blend::Subtract).draw_rect(ALL, Color::WHITE);
            it.draw_rect(ALL, Color::WHITE.with_alpha(0.5));
        },
    );
    assert_unchanged(
        |it| it,
        |it| {
            it.clear(Color::BLACK);
            (0..4).for_each(|_| it.blend(Blend::Add).draw_rect(ALL, Color::WHITE));
            it.draw_rect(ALL, Color::BLACK.with_alpha(0.75));
        },
    );
    let spot = |it: &mut Canvas| it.draw_circle(ALL.center(), 25.0, Color::hex(0x604020));
    assert_unchanged(|it| it.blend(Blend::Multiply), spot);
    assert_unchanged(|it| it.blend(Blend::Screen), spot);
    assert_unchanged(|it| it.blend(Blend::Subtract), spot);
    assert_unchanged(|it| it.blend(Blend::Add).clip_rounded(ALL.grow(-12.0), 15.0), spot);
    // Each mode over the backdrop, and over an opaque draw of the scene.
    assert_unchanged(
        |it| it,
        |it| {
            use Blend::*;
            it.draw_rect(Rect::new(0.0, 10.0, 64.0, 10.0), Color::hex(0xc0a060));
            for (x, mode) in (0..).zip([Normal, Add, Multiply, Screen, Subtract]) {
                let stripe = Rect::new(x as f32 * 12.0, 0.0, 10.0, 64.0);
                it.blend(mode).draw_rect(stripe, Color::hex(0x504030).with_alpha(0.8));
            }
        },
    );
}

#[test]
fn the_scene_has_the_size_and_the_scale_of_the_canvas() {
    let mut screen = Headless::new(base_config().size(40, 30).scale(2.0)).unwrap();
    let check = |it: &mut Canvas| assert_eq!((it.size(), it.scale()), (vec2(40.0, 30.0), 2.0));
    screen.render(|canvas| (0..3).for_each(|way| unchanged(way, canvas, check))).unwrap();
}

#[test]
fn the_layers_of_a_glow_sort_with_those_outside() {
    let image = render(8, 8, |canvas| {
        canvas.layer(1).draw_rect(Rect::new(0.0, 0.0, 8.0, 8.0), Color::RED);
        unchanged(2, canvas, |it| {
            it.layer(2).draw_rect(Rect::new(0.0, 0.0, 4.0, 8.0), Color::BLUE);
            it.draw_rect(ALL, Color::GREEN);
        });
    });
    assert_pixels(&image, 0, |x, _| if x < 4 { BLUE } else { RED });
}

/// Within 0.0002 of the normal distribution.
fn below(z: f32) -> f32 {
    1.0 / (1.0 + (-1.5976 * z - 0.070566 * z.powi(3)).exp())
}

#[test]
fn a_blurred_edge_follows_the_normal_distribution() {
    let (blur, mut screen) = (Blur::new().unwrap(), screen(257, 9));
    for radius in [0.0, 1.5, 2.5, 2.6, 4.0, 7.0, 25.0, 42.0] {
        let half = |it: &mut Canvas| it.draw_rect(Rect::new(0.0, 0.0, 400.0, 9.0), Color::WHITE);
        let shifted = Affine2::from_translation(vec2(128.0, 0.0));
        let image =
            screen.render(|canvas| blur.draw(canvas.transform(shifted), radius, half)).unwrap();
        assert_pixels(&image, 4, |x, _| {
            let grey = (255.0 * below((x as f32 - 127.5) / radius)).round() as u8;
            [grey, grey, grey, 255]
        });
    }
    assert!(screen.render(|canvas| blur.draw(canvas, f32::NAN, |_| {})).is_err());
}

#[test]
fn a_blurred_bar_fades_as_it_leaves_the_view_also_over_a_background_of_the_views_size() {
    let (blur, mut screen) = (Blur::new().unwrap(), screen(63, 33));
    for (radius, has_background) in [(2.0, false), (6.0, false), (2.0, true), (6.0, true)] {
        for right in -20..=1 {
            let scene = |it: &mut Canvas| {
                if has_background {
                    it.draw_rect(Rect::new(0.0, 0.0, 63.0, 33.0), Color::BLUE);
                }
                it.draw_rect(
                    Rect::new(right as f32 - 12.0, 0.0, 12.0, 33.0),
                    Color::rgb(1.0, 0.0, 1.0),
                );
            };
            let image = screen.render(|canvas| blur.draw(canvas, radius, scene)).unwrap();
            assert_pixels(&image, 4, |x, _| {
                let past = x as f32 + 0.5 - right as f32;
                let red = 255.0 * (below((past + 12.0) / radius) - below(past / radius));
                let red = red.round() as u8;
                [red, 0, if has_background { 255 } else { red }, 255]
            });
        }
    }
}

#[test]
fn the_widest_blur_keeps_a_background_and_spreads_a_half() {
    let image = render(100, 60, |canvas| {
        let scene = |it: &mut Canvas| {
            it.clear(Color::BLUE);
            it.draw_rect(Rect::new(50.0, -9000.0, 9000.0, 18_000.0), Color::WHITE);
        };
        Blur::new().unwrap().draw(canvas, 1000.0, scene).unwrap();
    });
    assert_pixels(&image, 12, |_, _| [128, 128, 255, 255]);
}

fn glowing(screen: &mut Headless, threshold: f32, scene: impl FnOnce(&mut Canvas)) -> Image {
    screen.render(|canvas| Glow::new()?.draw(canvas, threshold, 1.0, scene)).unwrap()
}

#[test]
fn only_what_is_bright_glows_and_evenly_all_around() {
    let mut screen = screen(128, 128);
    let mut halo = |color: Color| {
        let spot = |it: &mut Canvas| it.draw_rect(Rect::new(56.0, 56.0, 16.0, 16.0), color);
        let image = glowing(&mut screen, 0.6, spot);
        [(50, 63), (77, 63), (63, 50), (63, 77)].map(|(x, y)| image.pixel(x, y)[0])
    };
    let bright = halo(Color::WHITE);
    assert!(bright[0] > 10 && bright.iter().all(|it| it.abs_diff(bright[0]) <= 1), "{bright:?}");
    assert_eq!(halo(Color::hex(0x808080)), [0; 4]);
}

#[test]
fn what_adds_up_to_more_than_white_glows_more() {
    let mut screen = screen(64, 64);
    let [once, twice, thrice] = [1, 2, 3].map(|count| {
        let spot = |it: &mut Canvas| it.blend(Blend::Add).draw_rect(ALL.grow(-29.0), Color::WHITE);
        glowing(&mut screen, 1.0, |it| (0..count).for_each(|_| spot(it))).pixel(40, 32)[0]
    });
    assert!(once == 0 && twice > 10 && thrice.abs_diff(2 * twice) <= 2, "{twice}, {thrice}");
}

#[test]
fn the_halo_of_a_thin_line_is_steady_as_it_moves() {
    let mut screen = screen(160, 16);
    for (width, step) in [(1.0, 1.0), (2.0, 1.0), (2.0, 0.25), (3.0, 0.25)] {
        let halos = (0..16).map(|index| {
            let left = 64.0 + index as f32 * step;
            let line =
                |it: &mut Canvas| it.draw_rect(Rect::new(left, -200.0, width, 400.0), Color::WHITE);
            ink(&glowing(&mut screen, 0.8, line)) / 16.0 - width
        });
        let (least, most) = halos.fold((f32::MAX, 0.0), |all, it| (it.min(all.0), it.max(all.1)));
        assert!(least > 0.6 * width && most < 1.15 * least, "{width}: from {least} to {most}");
    }
}

#[test]
fn a_halo_and_a_blur_are_as_wide_at_any_scale_and_under_any_clip() {
    let spot = |it: &mut Canvas| it.draw_rect(Rect::new(8.0, 24.0, 16.0, 16.0), Color::WHITE);
    let right = Rect::new(28.0, 0.0, 36.0, 64.0);
    for is_glow in [true, false] {
        let shot = |scale: f32, clip: Rect| {
            let mut screen = Headless::new(base_config().size(64, 64).scale(scale)).unwrap();
            let draw = |canvas: &mut Canvas| match is_glow {
                true => Glow::new()?.draw(canvas.clip(clip), 0.5, 1.0, spot),
                false => Blur::new()?.draw(canvas.clip(clip), 12.0, spot),
            };
            screen.render(draw).unwrap()
        };
        let wanted = shot(1.0, ALL);
        assert!(wanted.pixel(36, 32)[0] > 8);
        for scale in [1.0, 1.25, 2.0, 3.0] {
            let found = shot(scale, right);
            assert_pixels(&wanted, 3, |x, y| {
                let at = (centre(x, y) * scale).as_uvec2();
                (x >= 32).then(|| found.pixel(at.x, at.y))
            });
        }
    }
}

#[test]
fn a_picture_blurs_and_glows_as_its_calls_do() {
    let draw = |canvas: &mut Canvas| {
        let (blur, glow) = (Blur::new().unwrap(), Glow::new().unwrap());
        let spot = |it: &mut Canvas| it.draw_circle(vec2(10.0, 10.0), 4.0, Color::WHITE);
        blur.draw(canvas, 3.0, spot).unwrap();
        glow.draw(canvas.transform(Affine2::from_translation(Vec2::X * 12.0)), 0.5, 0.5, spot)
            .unwrap();
    };
    let (picture, zoom) = (Picture::record(draw), Affine2::from_scale(Vec2::splat(2.0)));
    let wanted = render(64, 64, |canvas| draw(canvas.transform(zoom)));
    assert!(wanted.pixel(44, 34)[0] > 5 && wanted.pixel(9, 20)[0] > 5);
    assert_same(&render(64, 64, |canvas| canvas.draw_picture(&picture, zoom)), &wanted, 1);
}

#[test]
#[cfg(feature = "paths")]
fn a_path_in_an_effect_in_a_fork_keeps_its_shape() {
    fn star(canvas: &mut Canvas, center: Vec2) {
        let corners = [0.0, 2.5, 5.0, 7.5, 10.0].map(|it| center + Vec2::from_angle(it) * 14.0);
        canvas.draw_polygon(&corners, Color::WHITE);
    }
    let wanted =
        render(64, 32, |it| [16.0, 48.0].into_iter().for_each(|x| star(it, vec2(x, 16.0))));
    for way in 0..3 {
        let found = render(64, 32, |canvas| {
            star(canvas, vec2(16.0, 16.0));
            let mut fork = canvas.fork();
            unchanged(way, &mut fork, |it| star(it, vec2(48.0, 16.0)));
            canvas.append(fork);
        });
        assert_same(&found, &wanted, 2);
    }
}

#[test]
fn an_overlay_in_glows_comes_after_what_they_cleared() {
    let scene = |canvas: &mut Canvas| {
        canvas.clip(Rect::new(0.0, 0.0, 40.0, 64.0)).clear(Color::TRANSPARENT);
        let style = TextStyle::new(14.0).rendering(TextRendering::LcdRgb);
        canvas.overlay().draw_text("Illicit", vec2(2.0, 2.0), &style);
    };
    let found = render(64, 32, |it| unchanged(2, it, |it| unchanged(2, it, scene)));
    assert_same(&found, &render(64, 32, scene), 2);
}

#[test]
fn a_background_that_ends_with_the_view_is_even_to_its_edges_at_any_size() {
    for (width, height) in [(256, 128), (301, 143)] {
        let mut screen = screen(width, height);
        let scene = |it: &mut Canvas| {
            it.draw_rect(Rect::from_top_left(Vec2::ZERO, it.size()), Color::hex(0x4080c0));
        };
        for radius in [3.0, 9.0, 30.0] {
            let image = screen.render(|it| Blur::new().unwrap().draw(it, radius, scene)).unwrap();
            assert_pixels(&image, 2, |_, _| [0x40, 0x80, 0xc0, 255]);
        }
        let image = screen.render(|it| Glow::new().unwrap().draw(it, 0.5, 0.2, scene)).unwrap();
        assert_pixels(&image, 4, |_, _| image.pixel(width / 2, height / 2));
    }
}

#[test]
fn a_dim_background_that_a_glow_clears_to_changes_no_halo() {
    let mut screen = screen(200, 64);
    let [cleared, drawn] = [true, false].map(|is_cleared| {
        glowing(&mut screen, 0.5, |it| {
            match is_cleared {
                true => it.clear(Color::hex(0x203040)),
                false => it.draw_rect(ALL.grow(400.0), Color::hex(0x203040)),
            }
            it.draw_circle(vec2(40.3, 30.0), 6.0, Color::WHITE);
        })
    });
    assert_same(&cleared, &drawn, 1);
}
