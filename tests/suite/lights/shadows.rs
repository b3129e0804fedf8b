use quadrille::prelude::*;

use super::{MIDDLE, even, floor, grey};
use crate::screen::*;

const BLOCK: Rect = Rect::new(40.0, 40.0, 16.0, 16.0);
const LEFT: Vec2 = vec2(8.0, 48.0);

/// Whether the segment from `a` to `b` crosses the one from `c` to `d`.
fn crosses([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let parts = |a: Vec2, b: Vec2, c, d| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    parts(a, b, c, d) && parts(c, d, a, b)
}

#[test]
fn hard_shadows_match_traced_rays_all_around_the_light() {
    let mut random = Random(5);
    let walls = [(); 12].map(|()| {
        let from = random.point(Vec2::splat(120.0)) - 12.0;
        [from, from + random.point(Vec2::splat(40.0)) - 20.0]
    });
    let sun = Vec2::from_angle(2.2);
    for (light, lamp) in [(even(MIDDLE), MIDDLE), (Light::directional(2.2), MIDDLE - sun * 1e5)] {
        let image = floor(|canvas| {
            canvas.add_light(&light.shadows(Shadows::Hard));
            walls.iter().for_each(|wall| canvas.add_occluder(Occluder::polyline(wall)));
        });
        assert!((1000.0..8000.0).contains(&ink(&image)));
        assert_pixels(&image, 1, |x, y| {
            let around =
                (0..25).map(|i| centre(x, y) + vec2((i % 5 - 2) as f32, (i / 5 - 2) as f32) * 0.5);
            let dark = around.filter(|at| walls.iter().any(|wall| crosses([*at, lamp], *wall)));
            match dark.count() {
                0 => Some(WHITE),
                25 => Some(BLACK),
                _ => None,
            }
        });
    }
}

#[test]
fn a_polygon_of_either_winding_shadows_its_inside_only_when_asked() {
    let forward = [vec2(40.0, 40.0), vec2(56.0, 40.0), vec2(56.0, 56.0), vec2(40.0, 56.0)];
    let backward = [3, 2, 1, 0].map(|index| forward[index]);
    for light in [even(LEFT), Light::directional(0.0)] {
        for (points, is_dark) in [(forward, false), (backward, false), (backward, true)] {
            let image = floor(|canvas| {
                canvas.add_occluder(Occluder::polygon(&points).shadows_inside(is_dark));
                canvas.add_light(&light.clone().shadows(Shadows::Hard));
            });
            let start = if is_dark { 40 } else { 56 };
            let wanted = |x| if x < start { WHITE } else { BLACK };
            assert_pixels(&image, 2, |x, y| (42..54).contains(&y).then(|| wanted(x)));
        }
    }
}

#[test]
fn the_edges_of_a_hard_shadow_are_anti_aliased() {
    let image = floor(|canvas| {
        canvas.add_light(&Light::directional(0.0).shadows(Shadows::Hard));
        canvas.add_occluder(Occluder::rect(Rect::new(20.0, 40.25, 10.75, 20.0)));
    });
    assert_near(image.pixel(70, 40), grey(0.25));
    assert_near(image.pixel(70, 60), grey(0.75));
    assert_near(image.pixel(30, 50), grey(0.75));
}

#[test]
fn a_penumbra_widens_with_distance_and_is_no_darker_behind_a_doubled_wall() {
    let image = floor(|canvas| {
        canvas.add_light(&Light::directional(0.0).shadows(Shadows::Soft(20.0)));
        let wall = [vec2(10.0, 48.0), vec2(10.0, 300.0)];
        canvas.add_occluder(Occluder::polyline(&wall));
        canvas.add_occluder(Occluder::polyline(&wall));
    });
    assert_pixels(&image, 1, |x, y| {
        let offset = centre(x, y) - vec2(10.0, 48.0);
        let t = (offset.y / (offset.x * 0.2)).clamp(-1.0, 1.0);
        (x > 20).then(|| grey(0.5 - 0.75 * t + 0.25 * t * t * t))
    });
}

#[test]
fn a_point_lights_penumbra_is_the_lamp_seen_past_the_corner() {
    let mut screen = Headless::new(base_config().size(48, 48).scale(2.0)).unwrap();
    let image = screen.render(|canvas| {
        canvas.lit().draw_rect(super::ALL, Color::WHITE);
        canvas.add_light(&even(LEFT / 2.0).shadows(Shadows::Soft(2.0)));
        canvas.add_occluder(Occluder::polyline(&[vec2(16.0, 24.0), vec2(16.0, 200.0)]));
    });
    assert_pixels(&image.unwrap(), 1, |x, y| {
        let (lamp, corner) = (LEFT - centre(x, y), vec2(32.0, 48.0) - centre(x, y));
        let t = (lamp.angle_to(corner).tan() * lamp.length() / 4.0).clamp(-1.0, 1.0);
        (x > 56).then(|| grey(0.5 - 0.75 * t + 0.25 * t * t * t))
    });
}

#[test]
fn an_occluder_blocks_only_lights_with_shadows_and_a_bit_of_its_mask() {
    let image = floor(|canvas| {
        canvas.light_mask(2).add_occluder(Occluder::rect(BLOCK));
        canvas.add_light(&even(LEFT).color(Color::RED).mask(3).shadows(Shadows::Hard));
        canvas.add_light(&even(LEFT).color(Color::GREEN).shadows(Shadows::Hard));
        canvas.add_light(&even(LEFT).color(Color::BLUE).mask(3));
    });
    assert_eq!([image.pixel(20, 48), image.pixel(80, 48)], [WHITE, [0, 255, 255, 255]]);
}

#[test]
fn a_light_inside_an_occluder_stays_there() {
    for is_dark_inside in [false, true] {
        let image = floor(|canvas| {
            canvas.add_light(&even(MIDDLE).shadows(Shadows::Hard));
            canvas.add_occluder(Occluder::rect(BLOCK).shadows_inside(is_dark_inside));
        });
        let is_outside = |x, y| (centre(x, y) - MIDDLE).abs().max_element() > 9.0;
        assert_pixels(&image, 0, |x, y| is_outside(x, y).then_some(BLACK));
    }
}

#[test]
fn occluders_that_touch_shade_as_one_of_their_outline() {
    let row = |x: f32, y: f32, height: f32| Rect::new(x, y, 16.0, height);
    let shaded = |rects: &[Rect]| {
        floor(|canvas| {
            canvas.add_light(&even(LEFT).shadows(Shadows::Soft(14.0)));
            rects.iter().for_each(|rect| canvas.add_occluder(Occluder::rect(*rect)));
            canvas.add_occluder(Occluder::rect(row(24.0, 58.0, 3.0)));
        })
    };
    let whole = shaded(&[BLOCK]);
    assert_same(&shaded(&[row(40.0, 40.0, 8.0), row(40.0, 48.0, 8.0)]), &whole, 2);
    assert_same(&shaded(&[row(40.0, 40.0, 12.0), row(40.0, 44.0, 12.0)]), &whole, 2);
    assert_same(
        &shaded(&[Rect { w: 8.0, ..BLOCK }, Rect { x: 46.0, w: 10.0, ..BLOCK }]),
        &whole,
        2,
    );
}

#[test]
fn each_viewport_has_its_own_lights_and_occluders() {
    let halves = [0.0, 48.0].map(|x| Rect::new(x, 0.0, 48.0, 96.0));
    let views = halves.map(|half| Camera::new(half.center()).viewport(half));
    let image = floor(|canvas| {
        canvas
            .camera(&views[0])
            .group(1.0)
            .add_light(&even(vec2(47.0, 48.0)).shadows(Shadows::Hard));
        canvas.camera(&views[1]).add_occluder(Occluder::rect(Rect::new(20.0, 40.0, 9.0, 9.0)));
    });
    assert_pixels(&image, 0, only_in(halves[0], WHITE));
}
