//! The frame debugger as a program sees it. The tests of its controls are beside its code.

use quadrille::prelude::*;

use crate::screen::{assert_pixels, assert_same, base_config, pixels, screen, solid};

fn scene(canvas: &mut Canvas, textures: &[Texture]) {
    for (index, texture) in textures.iter().cycle().take(6).enumerate() {
        canvas.draw_sprite(texture, Sprite::top_left(vec2(index as f32 * 10.0, 0.0)));
    }
    canvas.draw_text("scene", vec2(0.0, 20.0), &TextStyle::new(16.0));
    canvas.draw_text("again", vec2(0.0, 40.0), &TextStyle::new(16.0));
}

fn textures() -> [Texture; 2] {
    [Color::RED, Color::BLUE].map(|color| solid(8, 8, color))
}

#[test]
fn the_overlay_changes_its_own_pixels_and_none_of_the_figures() {
    let textures = textures();
    // The first learns about the font, which takes memory.
    let [_, (plain, wanted), (covered, found)] = [false, false, true].map(|open| {
        let mut screen = screen(800, 600);
        let figures = [(); 3].map(|()| {
            let frame = |canvas: &mut Canvas, app: &mut App| {
                app.set_debugger(open);
                scene(canvas, &textures);
            };
            screen.step(frame).unwrap();
            let mut stats = screen.stats().clone();
            (stats.record_time, stats.batch_time, stats.submit_time, stats.gpu_time) =
                Default::default();
            // The whole process shares them.
            stats.font_bytes = 0;
            format!("{stats:?}")
        });
        (screen.image().unwrap(), figures)
    });
    assert_eq!(found, wanted);
    assert_pixels(&covered, 0, |x, y| (x < 430).then(|| plain.pixel(x, y)));
    let changed = pixels(&covered).filter(|&(x, y, pixel)| pixel != plain.pixel(x, y)).count();
    assert!(changed > 350 * 570, "{changed}");
}

#[test]
fn the_panel_fits_any_view() {
    for (width, height, scale) in [(1, 1, 1.0), (200, 900, 1.0), (320, 240, 2.0), (900, 90, 1.25)] {
        let mut screen = Headless::new(base_config().size(width, height).scale(scale)).unwrap();
        screen.step(|_, app| app.set_debugger(true)).unwrap();
        let image = screen.image().unwrap();
        if width > 1 {
            let area = crate::screen::ink_bounds(&image).unwrap();
            assert!(area.top_left().min_element() > 0.0, "{area:?}");
            assert!(area.bottom_right().cmplt(image.size()).all(), "{area:?}");
        }
    }
}

#[test]
fn a_new_mode_applies_from_the_next_frame_and_keeps_the_picture() {
    let (mut screen, textures) = (screen(64, 64), textures());
    let wanted = screen.render(|canvas| scene(canvas, &textures)).unwrap();
    let modes = [Batching::Adjacent, Batching::Off, Batching::Merged, Batching::Merged];
    let draw_calls = modes.map(|mode| {
        let frame = |canvas: &mut Canvas, app: &mut App| {
            std::thread::scope(|threads| drop(threads.spawn(|| App::set_batching(app, mode))));
            assert_eq!(app.batching(), mode);
            scene(canvas, &textures);
        };
        screen.step(frame).unwrap();
        assert_same(&screen.image().unwrap(), &wanted, 2);
        screen.stats().draw_calls
    });
    assert_eq!(draw_calls, [1, 7, 8, 1]);
}
