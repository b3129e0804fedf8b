//! Pictures.

use std::f32::consts::FRAC_PI_2;

use quadrille::ProblemKind;
use quadrille::prelude::*;

use crate::bad_input::assert_skipped;
use crate::screen::*;

fn about_middle(turn: Affine2) -> Affine2 {
    Affine2::from_translation(vec2(64.3, 61.7))
        * turn
        * Affine2::from_translation(Vec2::splat(-40.0))
}

fn transforms() -> [Affine2; 8] {
    let scale = |x, y| Affine2::from_scale(vec2(x, y));
    let skew = Affine2::from_cols(vec2(1.1, 0.2), vec2(-0.5, 0.9), Vec2::ZERO);
    let turns = [FRAC_PI_2, 0.7].map(Affine2::from_angle);
    [
        scale(1.0, 1.0),
        scale(1.43, 1.43),
        scale(0.61, 0.61),
        scale(1.37, -0.83),
        turns[0],
        turns[1],
        turns[1] * scale(1.3, 1.3),
        skew,
    ]
    .map(about_middle)
}

/// Compares `draw` with a picture of it, under each of `transforms`. A pixel whose centre lies on
/// a slanted hard edge may fall on either side, and `ties` of them are allowed.
#[track_caller]
fn assert_replays(transforms: &[Affine2], ties: usize, draw: impl Fn(&mut Canvas)) {
    let (picture, mut screen) = (Picture::record(&draw), screen(128, 128));
    for (index, transform) in transforms.iter().enumerate() {
        let wanted = screen.render(|canvas| draw(canvas.transform(*transform))).unwrap();
        let found = screen.render(|canvas| canvas.draw_picture(&picture, *transform)).unwrap();
        let wrong: Vec<_> =
            pixels(&found).filter(|(x, y, it)| distance(*it, wanted.pixel(*x, *y)) > 2).collect();
        assert!(ink(&wanted) > 20.0 && screen.stats().skipped == 0);
        assert!(
            wrong.len() <= ties,
            "transform {index}: {} differ, first {:?}",
            wrong.len(),
            wrong[0],
        );
    }
}

#[test]
fn shapes_equal_the_same_calls_under_any_transform() {
    let gradient =
        Gradient::linear(Vec2::ZERO, Vec2::splat(80.0), [Color::RED, Color::GREEN, Color::BLUE]);
    assert_replays(&transforms(), 0, |canvas| {
        canvas.draw_rect(Rect::new(2.0, 3.0, 30.0, 20.5), Color::RED);
        canvas.draw_rect(
            Rect::new(20.0, 9.0, 40.0, 25.0),
            Paint::stroke(2.5, Color::WHITE).radius(7.0),
        );
        canvas.blend(Blend::Add).draw_circle(vec2(30.0, 30.0), 14.0, Color::BLUE);
        canvas.draw_line(vec2(5.0, 70.0), vec2(70.0, 40.0), 1.7, Color::YELLOW.with_alpha(0.6));
        canvas
            .transform(Affine2::from_angle(0.3))
            .draw_rect(Rect::new(60.0, 0.0, 9.0, 15.0), Color::GREEN);
        canvas.draw_ellipse(vec2(50.0, 62.0), vec2(20.0, 9.0), Paint::gradient(&gradient));
        canvas.draw_arc(vec2(15.0, 50.0), 11.0, 0.5..4.0, Paint::stroke(3.0, Color::WHITE));
    });
}

#[test]
#[cfg(feature = "paths")]
fn paths_equal_the_same_calls_under_any_transform() {
    let points = [vec2(5.0, 5.0), vec2(70.0, 22.0), vec2(30.0, 30.0), vec2(41.0, 71.0)];
    assert_replays(&transforms(), 0, |canvas| {
        canvas.draw_polygon(&points, Color::RED);
        canvas.draw_polyline(&points, Stroke::new(3.0, Color::WHITE.with_alpha(0.5)));
    });
}

#[test]
fn sprites_and_primitives_equal_the_same_calls_under_any_transform() {
    let textures: Vec<_> = (0..11).map(|index| Texture::new(pattern(5 + index, 6))).collect();
    assert_replays(&transforms(), 3, |canvas| {
        for (index, texture) in textures.iter().cycle().take(30).enumerate() {
            let at = vec2((index % 6) as f32 * 12.1, (index / 6) as f32 * 13.3) + 6.0;
            let turn = [0.0, 0.4, FRAC_PI_2][index % 3];
            let sprite =
                Sprite::at(at).size(vec2(17.0, 14.0)).rotation(turn).flip_x(index % 4 == 0);
            canvas.draw_sprite(texture, sprite.tint(Color::WHITE.with_alpha(0.8)));
        }
        let corners = [
            (vec2(9.2, 9.0), Color::RED),
            (vec2(50.0, 19.0), Color::GREEN),
            (vec2(20.0, 60.1), Color::TRANSPARENT),
        ];
        canvas.draw_primitive(&corners.map(|(at, color)| Vertex::new(at, color)), None);
    });
}

#[test]
fn text_clips_layers_and_groups_equal_the_same_calls_under_whole_pixel_moves() {
    let inner =
        Picture::record(|canvas| canvas.draw_text("inner", Vec2::ZERO, &TextStyle::new(9.0)));
    let moves = [(1.0, 0.0), (1.0, 17.0), (1.5, -9.0), (2.0, 3.0)];
    let moves = moves.map(|(zoom, by)| {
        Affine2::from_scale_angle_translation(Vec2::splat(zoom), 0.0, vec2(by, 2.0 * by))
    });
    assert_replays(&moves, 0, |canvas| {
        canvas.layer(1).draw_text("above", vec2(3.3, 9.2), &TextStyle::new(13.0).underline(true));
        let panel = canvas.clip(Rect::new(6.2, 4.0, 40.0, 30.0));
        panel.draw_circle(vec2(20.0, 20.0), 22.0, Color::BLUE);
        panel.draw_text(
            "clipped text",
            vec2(2.0, 20.0),
            &TextStyle::new(12.0).color(Color::YELLOW),
        );
        panel.layer(2).draw_rect(Rect::new(40.0, 12.0, 20.0, 3.0), Color::GREEN);
        let group = canvas.group(0.5);
        group.layer(1).draw_circle(vec2(30.0, 50.0), 9.0, Color::RED);
        group.draw_circle(vec2(38.0, 50.0), 9.0, Color::WHITE);
        let masked = canvas.mask(|mask| mask.draw_circle(vec2(60.0, 44.0), 9.0, Color::WHITE));
        masked.draw_picture(&inner, Affine2::from_translation(vec2(48.0, 36.0)));
    });
}

#[test]
fn materials_and_lights_work_inside_it_and_around_it() {
    let source = "vec4 fragment(Fragment f) { return vec4(f.custom.x, f.color.gba); }";
    let (material, area) = (Material::new(source).unwrap(), Rect::new(0.0, 0.0, 60.0, 60.0));
    assert_replays(&[Affine2::from_translation(vec2(9.0, 5.0))], 0, |canvas| {
        canvas.add_light(&Light::point(vec2(30.0, 30.0), 40.0));
        canvas.lit().draw_rect(area, Color::WHITE);
        canvas.material(&material).custom(Vec4::splat(0.5)).draw_circle(
            vec2(70.0, 9.0),
            8.0,
            Color::BLUE,
        );
    });
    let plain = Picture::record(|canvas| canvas.draw_rect(area, Color::BLUE));
    let image = render(64, 64, |c| {
        c.material(&material).custom(Vec4::ONE).draw_picture(&plain, Affine2::IDENTITY)
    });
    assert_pixels(&image, 0, only_in(area, [255, 0, 255, 255]));
}

#[test]
fn it_takes_a_tint_a_clip_a_blend_mode_and_a_layer() {
    let picture = Picture::record(|canvas| {
        canvas.draw_rect(Rect::new(0.0, 0.0, 9.0, 9.0), Color::RED);
        canvas.clear(Color::WHITE);
    });
    let outer = Picture::record(|canvas| {
        canvas.draw_picture(&picture.tint(Color::YELLOW), Affine2::IDENTITY)
    });
    let area = Rect::new(2.0, 3.0, 9.0, 4.0);
    let image = render(16, 16, |canvas| {
        let tinted = outer.tint(Color::rgb(0.0, 1.0, 1.0));
        canvas.layer(1).clip(area).blend(Blend::Add).draw_picture(&tinted, Affine2::IDENTITY);
        canvas.draw_rect(area, Color::BLUE);
    });
    assert_pixels(&image, 0, only_in(area, [0, 255, 255, 255]));
}

fn scattered(count: usize, side: f32) -> impl Fn(&mut Canvas) {
    let textures: Vec<_> = (0..8).map(|index| Texture::new(pattern(4 + index, 4))).collect();
    move |canvas| {
        let mut random = Random(5);
        for texture in textures.iter().cycle().take(count) {
            canvas.draw_sprite(texture, Sprite::top_left(random.point(Vec2::splat(side)).floor()));
        }
    }
}

#[test]
fn replaying_uploads_nothing_and_dropping_frees_the_buffer() {
    let (picture, mut screen) = (Picture::record(scattered(100_000, 250.0)), screen(256, 256));
    for (frame, turn) in [0.0, 0.0, 0.001].into_iter().enumerate() {
        let view = Affine2::from_scale_angle_translation(Vec2::splat(1.0 - turn), turn, Vec2::ONE);
        screen.step(|canvas, _| canvas.draw_picture(&picture, view)).unwrap();
        let stats = screen.stats();
        assert_eq!(
            (stats.draw_calls, stats.instances, stats.uploaded_bytes > 0),
            (1, 100_000, frame == 0)
        );
    }
    assert_eq!(screen.stats().resources.buffer_bytes, 3_200_000);
    drop(picture);
    screen.step(|_, _| ()).unwrap();
    assert_eq!(screen.stats().resources.buffer_bytes, 0);
}

#[test]
fn parts_out_of_view_are_culled_and_the_order_of_the_rest_is_kept() {
    let (draw, view) =
        (scattered(100_000, 2000.0), Affine2::from_translation(vec2(-900.0, -700.0)));
    assert_replays(&[view], 0, &draw);
    let stats =
        stats(base_config().size(128, 128), |c| c.draw_picture(&Picture::record(&draw), view));
    assert!(stats.instances < 5_000 && stats.draw_calls < 30, "{stats}");
}

#[test]
fn its_text_is_built_once_for_each_scale_and_again_if_its_glyphs_are_evicted() {
    let label =
        |canvas: &mut Canvas| canvas.draw_text("label", vec2(2.0, 2.0), &TextStyle::new(15.0));
    let picture = Picture::record(label);
    for has_budget in [true, false] {
        let config = base_config().size(128, 64).glyph_budget(usize::from(has_budget) << 25);
        let mut screen = Headless::new(config).unwrap();
        for zoom in [1.0, 2.0] {
            let view = Affine2::from_scale(Vec2::splat(zoom));
            let wanted = render(128, 64, |canvas| label(canvas.transform(view)));
            for frame in 0..3 {
                let found = screen.render(|canvas| canvas.draw_picture(&picture, view)).unwrap();
                assert_same(&found, &wanted, 0);
                assert!(!has_budget || (screen.stats().uploaded_bytes > 0) == (frame == 0));
            }
        }
    }
}

#[test]
fn zooming_text_keeps_to_the_glyph_budget() {
    let line = |row: usize| {
        let text = format!("line {row} of a long document");
        Picture::record(|canvas| canvas.draw_text(&text, Vec2::ZERO, &TextStyle::new(40.0)))
    };
    let (lines, budget) = (Vec::from_iter((0..150).map(line)), 4 << 20);
    let mut screen = Headless::new(base_config().size(1600, 16).glyph_budget(budget)).unwrap();
    let mut uploaded = 0;
    for (frame, line) in lines.iter().enumerate() {
        let view = Affine2::from_scale(Vec2::splat(1.0 + frame as f32 * 0.02));
        let view = view * Affine2::from_translation(vec2(0.0, -30.0));
        screen.step(|canvas, _| canvas.draw_picture(line, view)).unwrap();
        let stats = screen.stats();
        uploaded += stats.uploaded_bytes;
        assert!(stats.glyph_atlas.bytes <= 2 * budget, "frame {frame}: {stats}");
        assert!(stats.resources.texture_bytes <= 2 * budget, "frame {frame}: {stats}");
    }
    assert!(uploaded > 3 * budget, "only {uploaded} bytes of glyphs were made");
}

#[test]
#[cfg(feature = "paths")]
fn a_polygon_far_from_its_origin_shows_under_a_close_camera() {
    let far = vec2(4000.0, 300.0);
    let view = Affine2::from_scale(Vec2::splat(20.0)) * Affine2::from_translation(-far);
    let points = [vec2(0.5, 0.5), vec2(5.5, 1.5), vec2(2.0, 5.75)].map(|point| far + point);
    assert_replays(&[view], 0, |canvas| canvas.draw_polygon(&points, Color::RED));
}

#[test]
#[cfg(feature = "paths")]
fn panning_by_parts_of_a_pixel_makes_only_the_polygons_in_view() {
    let draw = |canvas: &mut Canvas| {
        for index in 0..10_000 {
            let at = vec2((index % 100) as f32, (index / 100) as f32) * 20.0;
            let corners = [vec2(0.0, 0.0), vec2(15.0, 3.0), vec2(8.0, 8.0), vec2(4.0, 16.0)];
            canvas.draw_polygon(&corners.map(|corner| at + corner), Color::RED);
        }
    };
    let (picture, mut screen) = (Picture::record(draw), screen(128, 128));
    for frame in 0..6 {
        let view = Affine2::from_translation(Vec2::splat(-500.0 - frame as f32 * 0.37));
        let wanted = screen.render(|canvas| draw(canvas.transform(view))).unwrap();
        let direct = screen.stats().uploaded_bytes;
        let found = screen.render(|canvas| canvas.draw_picture(&picture, view)).unwrap();
        assert_same(&found, &wanted, 0);
        // The first replay bakes a margin too, in case the picture is to stay still.
        let most = if frame == 0 { 5 * direct } else { direct };
        assert!(screen.stats().uploaded_bytes <= most, "frame {frame}: {}", screen.stats());
    }
}

#[test]
fn groups_and_masks_sort_by_their_lowest_point() {
    let (low, high) = (Rect::new(0.0, 0.0, 20.0, 40.0), Rect::new(0.0, 0.0, 20.0, 30.0));
    let wraps: [&dyn Fn(&mut Canvas) -> &mut Canvas; 3] = [
        &|canvas| canvas.group(1.0),
        &|canvas| canvas.mask(|mask| mask.draw_rect(low, Color::WHITE)),
        &|canvas| canvas.draw_and_mask(|mask| mask.draw_rect(low, Color::GREEN)),
    ];
    for wrap in wraps {
        let grouped = |canvas: &mut Canvas| wrap(canvas).draw_rect(low, Color::RED);
        let sorted = |canvas: &mut Canvas, first: &dyn Fn(&mut Canvas)| {
            let canvas = canvas.y_sorted();
            first(canvas);
            canvas.draw_rect(high, Color::BLUE);
        };
        let (inner, outer) = (Picture::record(grouped), Picture::record(|it| sorted(it, &grouped)));
        for image in [
            render(24, 48, |it| sorted(it, &grouped)),
            render(24, 48, |it| sorted(it, &|it| it.draw_picture(&inner, Affine2::IDENTITY))),
            render(24, 48, |it| it.draw_picture(&outer, Affine2::IDENTITY)),
        ] {
            assert_pixels(&image, 0, only_in(low, RED));
        }
    }
}

#[test]
fn its_lcd_text_has_coloured_edges() {
    let style = TextStyle::new(14.0).rendering(TextRendering::LcdRgb);
    let draw = |canvas: &mut Canvas| canvas.draw_text("Milli", vec2(3.0, 3.0), &style);
    let found = render(64, 24, |it| it.draw_picture(&Picture::record(draw), Affine2::IDENTITY));
    assert!(pixels(&found).any(|(.., [red, _, blue, _])| red.abs_diff(blue) > 60));
    assert_same(&found, &render(64, 24, draw), 0);
}

#[test]
fn it_shows_a_target_as_that_is_at_the_replay() {
    let (target, area) = (RenderTarget::new(4, 4).unwrap(), Rect::new(2.0, 2.0, 4.0, 4.0));
    let picture = Picture::record(|it| it.draw_sprite(target.texture(), Sprite::in_rect(area)));
    let mut screen = screen(8, 8);
    for color in [RED, GREEN] {
        let image = screen.render(|canvas| {
            canvas.target(&target).clear(Color::from(color));
            canvas.draw_picture(&picture, Affine2::IDENTITY);
        });
        assert_pixels(&image.unwrap(), 0, only_in(area, color));
    }
}

#[test]
fn impossible_draws_are_reported_at_each_replay() {
    let (mut screen, target) = (screen(16, 16), RenderTarget::new(4, 4).unwrap());
    let replay = |picture: Picture| {
        move |canvas: &mut Canvas| canvas.draw_picture(&picture, Affine2::IDENTITY)
    };
    let nan = Picture::record(|canvas| canvas.draw_circle(Vec2::NAN, 1.0, Color::RED));
    assert_skipped(&mut screen, ProblemKind::NotFinite, replay(nan));
    let into_target = Picture::record(|canvas| canvas.target(&target).clear(Color::RED));
    assert_skipped(&mut screen, ProblemKind::TargetInPicture, replay(into_target));
    assert_skipped(&mut screen, ProblemKind::NotFinite, |c| {
        c.draw_picture(&Picture::default(), Affine2::NAN)
    });
}
