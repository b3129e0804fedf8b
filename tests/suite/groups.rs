//! Groups and masks.

use quadrille::prelude::*;
use quadrille::{BatchSurface, ProblemKind, Reason};

use crate::bad_input::assert_skipped;
use crate::screen::*;

#[test]
fn a_group_replaces_only_the_pixels_that_it_has_drawn_to() {
    let image = render(8, 1, |canvas| {
        canvas.clear(Color::BLUE);
        let group = canvas.blend(Blend::Replace).group(1.0);
        for x in [1.0, 5.0] {
            group.draw_rect(Rect::new(x, 0.0, 1.0, 1.0), Color::RED.with_alpha(0.2));
        }
    });
    assert_pixels(&image, 0, |x, _| if x % 4 == 1 { [255, 0, 0, 51] } else { BLUE });
}

const LEFT: Rect = Rect::new(40.0, 50.0, 20.0, 10.0);
const RIGHT: Rect = Rect::new(50.0, 50.0, 20.0, 10.0);

fn both(canvas: &mut Canvas) {
    canvas.draw_rect(LEFT, Color::WHITE);
    canvas.draw_rect(RIGHT, Color::WHITE);
}

#[test]
fn overlap_inside_a_half_transparent_group_does_not_show() {
    let image = render(100, 100, |canvas| both(canvas.group(0.5)));
    assert_pixels(&image, 1, only_in(LEFT.union(RIGHT), [128, 128, 128, 255]));
    let nested = render(100, 100, |canvas| both(canvas.group(0.5).group(0.5)));
    assert_pixels(&nested, 1, only_in(LEFT.union(RIGHT), [64, 64, 64, 255]));
}

#[test]
fn an_opaque_group_changes_nothing_under_any_transform_and_clip() {
    let scene = |canvas: &mut Canvas| {
        canvas.draw_circle(vec2(40.3, 30.0), 14.0, Color::RED);
        canvas.clip(Rect::new(62.0, 9.0, 9.0, 9.0)).draw_circle(vec2(60.0, 9.0), 9.0, Color::GREEN);
        canvas.draw_text("text", vec2(20.0, 50.0), &TextStyle::new(14.0));
        canvas.draw_line(vec2(70.0, 40.0), vec2(200.0, 70.0), 3.0, Color::BLUE);
    };
    for angle in [0.0, 0.3] {
        let draw = |grouped: bool| {
            let mut screen = Headless::new(base_config().size(100, 100).scale(1.5)).unwrap();
            let image = screen.render(|canvas| {
                let outer = canvas
                    .transform(Affine2::from_angle(angle))
                    .clip(Rect::new(30.0, 0.0, 60.0, 90.0));
                scene(if grouped { outer.group(1.0) } else { outer });
            });
            image.unwrap()
        };
        assert_same(&draw(true), &draw(false), 1);
    }
}

#[test]
fn layers_and_clear_stay_inside_but_an_overlay_escapes() {
    let image = render(100, 100, |canvas| {
        canvas.draw_rect(LEFT.translate(Vec2::NEG_Y * 20.0), Color::RED);
        let group = canvas.group(0.5);
        group.draw_circle(Vec2::ZERO, 30.0, Color::WHITE);
        group.clear(Color::TRANSPARENT);
        group.layer(9).draw_rect(LEFT, Color::WHITE);
        group.overlay().draw_rect(RIGHT, Color::GREEN);
        canvas.draw_rect(LEFT, Color::BLUE);
    });
    assert_eq!(
        [(5, 5), (45, 35), (45, 55), (55, 55)].map(|(x, y)| image.pixel(x, y)),
        [BLACK, RED, BLUE, GREEN]
    );
}

#[test]
fn the_blend_mode_applies_to_the_group_as_a_whole() {
    let image = render(100, 100, |canvas| {
        let group = canvas.blend(Blend::Add).group(0.25);
        group.draw_rect(LEFT, Color::WHITE);
        group.draw_rect(LEFT, Color::RED);
        canvas.layer(-1).draw_rect(LEFT, Color::BLUE);
    });
    assert_pixels(&image, 1, only_in(LEFT, [64, 0, 255, 255]));
}

#[test]
fn a_mask_lets_through_as_much_as_it_is_opaque() {
    let mask = |mask: &mut Canvas| mask.draw_rect(LEFT, Color::RED.with_alpha(0.5));
    let shared = LEFT.intersection(RIGHT).unwrap();
    let masked = render(100, 100, |canvas| canvas.mask(mask).draw_rect(RIGHT, Color::GREEN));
    assert_pixels(&masked, 1, only_in(shared, [0, 128, 0, 255]));

    let drawn =
        render(100, 100, |canvas| canvas.draw_and_mask(mask).draw_rect(RIGHT, Color::GREEN));
    assert_pixels(&drawn, 1, |x, y| match shared.contains(centre(x, y)) {
        true => [64, 128, 0, 255],
        false => only_in(LEFT, [128, 0, 0, 255])(x, y),
    });
    let unmasked = render(100, 100, |canvas| both(canvas.mask(|_| ())));
    assert_eq!(ink_bounds(&unmasked), None);
}

#[test]
fn any_drawing_masks_even_a_clear() {
    let text = |canvas: &mut Canvas| canvas.draw_text("Mask", Vec2::ONE, &TextStyle::new(30.0));
    let wanted = render(100, 50, text);
    assert_same(&render(100, 50, |canvas| canvas.mask(text).clear(Color::WHITE)), &wanted, 0);
    let area = Rect::new(0.0, 0.0, 99.0, 49.0);
    assert_same(&render(100, 50, |c| c.mask(text).clip(area).clear(Color::WHITE)), &wanted, 0);
}

#[test]
fn surfaces_are_pooled_and_no_larger_than_needed() {
    let mut screen = screen(1000, 1000);
    let draw = |group: &mut Canvas| {
        both(group);
        keep_group_apart(group, LEFT.center(), true);
    };
    for frame in 0..5 {
        let moved = Affine2::from_translation(Vec2::splat(frame as f32 * 100.0));
        screen
            .render(|canvas| (0..3).for_each(|_| draw(canvas.transform(moved).group(0.5))))
            .unwrap();
        let live = screen.stats().resources;
        assert_eq!((live.surfaces, live.surface_bytes), (3, 3 * 32 * 32 * 4));
    }
    // Each group has a batch for its shapes, and one for its material.
    let batches = screen.stats().report.batches();
    let surfaces: Vec<_> = batches.iter().map(|batch| batch.surface).collect();
    assert_eq!(surfaces, [&[BatchSurface::Group; 6][..], &[BatchSurface::View]].concat());
    assert!(batches[2..].iter().step_by(2).all(|batch| batch.reasons == Reason::Surface.into()));
}

#[test]
fn small_groups_share_a_surface_whatever_they_hold() {
    let texture = Texture::new(pattern(5, 5));
    let draw = |canvas: &mut Canvas, kinds: usize, is_apart: bool| {
        for index in 0..200 {
            let at = vec2((index * 37 % 330) as f32 - 20.25, (index * 23 % 220) as f32 - 15.5);
            let (area, opacity) = (Rect::new(at.x, at.y, 30.0, 20.0), 0.2 + index as f32 / 250.0);
            let group = match index % kinds {
                3 => canvas
                    .mask(|it| it.draw_circle(at + 9.0, 12.0, Color::WHITE.with_alpha(opacity))),
                _ => canvas.group(opacity),
            };
            group.draw_rect(area, Color::BLUE);
            let inner = match index / 7 % kinds {
                0 => group.group(0.7),
                1 => group.clip(area.grow(-4.0)),
                3 => group.clip_rounded(area, 6.0),
                4 => group.blend(Blend::Screen),
                _ => group,
            };
            inner.draw_sprite(
                &texture,
                Sprite::at(at + 8.0).size(vec2(25.0, 30.0)).rotation(opacity),
            );
            inner.draw_text("Ab", at, &TextStyle::new(14.0));
            keep_group_apart(inner, at + 10.0, is_apart);
        }
    };
    let mut screen = screen(300, 200);
    for kinds in [5, 3] {
        let wanted = screen.render(|canvas| draw(canvas, kinds, true)).unwrap();
        assert!(screen.stats().draw_calls > 200);
        assert_same(&screen.render(|canvas| draw(canvas, kinds, false)).unwrap(), &wanted, 1);
    }
    assert!(screen.stats().draw_calls <= 8, "{}", screen.stats().report);
}

#[test]
fn a_group_that_shows_nothing_costs_nothing() {
    let stats = stats(base_config().size(100, 100), |canvas| {
        both(canvas.group(0.5));
        canvas.clear(Color::RED);
        canvas.group(0.5).draw_circle(vec2(-50.0, 0.0), 5.0, Color::RED);
    });
    assert_eq!((stats.draw_calls, stats.resources.surfaces), (0, 0));
    assert_skipped(&mut screen(16, 16), ProblemKind::NotFinite, |c| {
        c.group(f32::NAN).clear(Color::RED)
    });
}

#[test]
fn a_group_material_sees_the_whole_group_and_can_paint_in_its_margin() {
    let source = "vec4 fragment(Fragment f) { return vec4(f.color.a, 1.0 - f.color.a, 0.0, 1.0); }";
    let material = Material::new(source).unwrap().margin(3.0);
    let image = render(100, 100, |canvas| both(canvas.material(&material).group(1.0)));
    let area = LEFT.union(RIGHT);
    assert_pixels(&image, 0, |x, y| match area.contains(centre(x, y)) {
        true => RED,
        false => only_in(area.grow(3.0), GREEN)(x, y),
    });
}

#[test]
fn a_material_inside_a_group_knows_its_place_on_the_screen() {
    let source = "vec4 fragment(Fragment f) { return vec4(f.position / 255.0, 0.0, 1.0); }";
    let material = Material::new(source).unwrap();
    let draw = |canvas: &mut Canvas| both(canvas.material(&material));
    assert_same(&render(100, 100, |canvas| draw(canvas.group(1.0))), &render(100, 100, draw), 1);
}
