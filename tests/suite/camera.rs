//! Cameras: where they draw, and that their conversions agree with it.

use std::f32::consts::FRAC_PI_2;

use quadrille::ProblemKind;
use quadrille::prelude::*;

use crate::screen::*;

const EVERYWHERE: Rect = Rect::new(-1e4, -1e4, 2e4, 2e4);

/// The centre of the white ink, in device pixels.
fn centre_of_ink(image: &Image) -> Vec2 {
    let weighed = pixels(image).map(|(x, y, pixel)| centre(x, y) * f32::from(pixel[0]) / 255.0);
    weighed.sum::<Vec2>() / ink(image)
}

#[test]
fn points_go_to_the_world_and_back_and_land_on_the_marker() {
    let viewport = Rect::new(30.0, 14.0, 60.0, 44.0);
    let mut random = Random(1);
    for scale in [1.0, 1.5, 2.0] {
        let mut screen = Headless::new(base_config().size(100, 64).scale(scale)).unwrap();
        for _ in 0..12 {
            let zoom = random.range(0.25, 4.0);
            let camera = Camera::new(random.point(Vec2::splat(4000.0)) - 2000.0)
                .zoom(zoom)
                .rotation(random.range(-4.0, 4.0))
                .viewport(viewport)
                .snap(random.one_in(2));
            let point = viewport.top_left() + 8.0 + random.point(viewport.size() - 16.0);
            let image = screen.render(|canvas| {
                let marker = camera.to_world(canvas, point);
                let world = canvas.camera(&camera);
                assert!(camera.to_screen(world, marker).distance(point) < 0.01, "{camera:?}");
                assert!(camera.visible(world).contains(marker));
                world.draw_circle(marker, 5.0 / zoom, Color::WHITE);
            });
            let found = centre_of_ink(&image.unwrap());
            assert!(found.distance(point * scale) < 0.05, "{found} for {point}: {camera:?}");
        }
    }
}

#[test]
fn a_camera_turned_clockwise_shows_what_is_to_its_right_above() {
    let camera = Camera::new(vec2(100.0, 200.0)).zoom(2.0).rotation(FRAC_PI_2);
    let image = render(64, 48, |canvas| {
        canvas.camera(&camera).draw_rect(Rect::new(105.0, 200.0, 4.0, 2.0), Color::WHITE);
        let visible = camera.visible(canvas);
        assert!(visible.top_left().distance(vec2(88.0, 184.0)) < 0.01, "{visible:?}");
        assert!(visible.size().distance(vec2(24.0, 32.0)) < 0.01, "{visible:?}");
    });
    assert_pixels(&image, 1, only_in(Rect::new(32.0, 6.0, 4.0, 8.0), WHITE));
}

#[test]
fn the_viewport_clips_and_stays_upright() {
    let viewport = Rect::new(10.0, 6.0, 30.0, 20.0);
    let camera = Camera::new(Vec2::ZERO).rotation(0.7).viewport(viewport);
    let image = render(64, 48, |canvas| canvas.camera(&camera).draw_rect(EVERYWHERE, Color::RED));
    assert_pixels(&image, 0, only_in(viewport, RED));
}

#[test]
fn showing_fits_a_part_of_the_world_between_bars() {
    let world = Rect::new(5.0, 7.0, 4.0, 3.0);
    let image = render(64, 30, |canvas| {
        let camera = Camera::showing(world);
        canvas.camera(&camera).draw_rect(EVERYWHERE, Color::RED);
        canvas.camera(&camera).draw_rect(Rect::new(5.0, 7.0, 1.0, 1.0), Color::BLUE);
        assert!(camera.visible(canvas).size().distance(world.size()) < 1e-4);
    });
    let (cell, shown) = (Rect::new(12.0, 0.0, 10.0, 10.0), Rect::new(12.0, 0.0, 40.0, 30.0));
    assert_pixels(&image, 0, |x, y| match cell.contains(centre(x, y)) {
        true => BLUE,
        false => only_in(shown, RED)(x, y),
    });
}

#[test]
fn a_snapped_camera_holds_the_sprite_that_it_follows_still_and_sharp() {
    let (art, mut screen) = (pattern(4, 4), screen(21, 15));
    let texture = Texture::new(art.clone());
    for step in -8..8 {
        let hero = vec2(0.25, 0.35) * step as f32;
        let image = screen.render(|canvas| {
            let world = canvas.camera(&Camera::new(hero).snap(true));
            world.draw_sprite(&texture, Sprite::top_left((hero + 0.5).floor()));
        });
        assert_pixels(&image.unwrap(), 0, |x, y| match (x, y) {
            (10..14, 7..11) => art.pixel(x - 10, y - 7),
            _ => BLACK,
        });
    }
}

#[test]
fn an_impossible_camera_draws_nothing_and_is_reported() {
    let mut screen = screen(8, 8);
    for camera in [Camera::new(Vec2::NAN), Camera::showing(Rect::new(0.0, 0.0, 0.0, 0.0))] {
        let image = screen.render(|it| it.camera(&camera).draw_rect(EVERYWHERE, Color::RED));
        assert_eq!(ink_bounds(&image.unwrap()), None);
        let problem = &screen.stats().problems[0];
        assert_eq!((problem.kind, problem.location.file()), (ProblemKind::NotFinite, file!()));
    }
}

#[test]
fn a_snapped_camera_steps_evenly_through_zero() {
    let mut screen = screen(24, 2);
    for step in 0..6 {
        let camera = Camera::new(vec2(step as f32 - 2.5, 0.0)).snap(true);
        let image = screen
            .render(|it| it.camera(&camera).draw_rect(Rect::new(0.0, 0.0, 1.0, 1.0), Color::RED));
        assert_eq!(ink_bounds(&image.unwrap()).unwrap().x, 14.0 - step as f32);
    }
}
