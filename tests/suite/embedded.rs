//! Drawing with a miniquad context of the program's own.

use quadrille::Embedded;
use quadrille::miniquad::{GlContext, PassAction, RenderingBackend, TextureParams};
use quadrille::prelude::*;

use crate::screen::*;

#[test]
fn it_draws_over_the_programs_own_pass() {
    // Only for its OpenGL context.
    let _current = screen(1, 1);
    let mut context = GlContext::new();
    let texture =
        context.new_render_texture(TextureParams { width: 8, height: 6, ..Default::default() });
    let pass = Some(context.new_render_pass(texture, None));
    let mut embedded = Embedded::new(&mut context, Config::new()).unwrap();

    for frame in 0..3 {
        context.begin_pass(pass, PassAction::clear_color(0.0, 0.0, 1.0, 1.0));
        context.end_render_pass();
        let (red, area) = (solid(2, 2, Color::RED), Rect::new(frame as f32, 0.0, 1.0, 1.0));
        embedded
            .draw(&mut context, pass, [8, 6], 2.0, |c| c.draw_sprite(&red, Sprite::in_rect(area)))
            .unwrap();
        context.commit_frame();

        let mut bytes = vec![0; 8 * 6 * 4];
        context.texture_read_pixels(texture, &mut bytes);
        let image = Image::from_rgba(8, 6, bytes).unwrap();
        assert_pixels(
            &image,
            0,
            |x, y| if area.contains(centre(x, 5 - y) / 2.0) { RED } else { BLUE },
        );
        assert_eq!((embedded.stats().draw_calls, embedded.stats().resources.textures), (1, 1));
    }
    assert!(embedded.draw(&mut context, pass, [8, 6], f32::NAN, |_| ()).is_err());
}

#[test]
fn a_large_frame_keeps_its_instances_while_later_ones_are_uploaded() {
    let (_current, mut context) = (gl_screen(1, 1), GlContext::new());
    let mut embedded = Embedded::new(&mut context, Config::new()).unwrap();
    let params = TextureParams { width: 200, height: 200, ..Default::default() };
    let color = |frame: u32, x: u32| [40 * frame as u8, x as u8, 0, 255];
    // Nothing waits for the GPU until all are drawn.
    let textures = [0, 1, 2, 3, 4].map(|frame| {
        let texture = context.new_render_texture(params);
        let pass = Some(context.new_render_pass(texture, None));
        let draw = |canvas: &mut Canvas| {
            for (x, y) in (0..200 * 200).map(|at| (at % 200, at / 200)) {
                let pixel = Rect::new(x as f32, y as f32, 1.0, 1.0);
                canvas.draw_rect(pixel, Color::from(color(frame, x)));
            }
        };
        embedded.draw(&mut context, pass, [200, 200], 1.0, draw).unwrap();
        context.commit_frame();
        texture
    });
    for (frame, texture) in (0..).zip(textures) {
        let mut bytes = vec![0; 200 * 200 * 4];
        context.texture_read_pixels(texture, &mut bytes);
        assert_pixels(&Image::from_rgba(200, 200, bytes).unwrap(), 0, |x, _| color(frame, x));
    }
}

#[test]
fn its_problems_are_printed_once() {
    let program = crate::child::Program::new(|| {
        let (_current, mut context) = (gl_screen(1, 1), GlContext::new());
        let texture =
            context.new_render_texture(TextureParams { width: 8, height: 6, ..Default::default() });
        let pass = Some(context.new_render_pass(texture, None));
        let mut embedded = Embedded::new(&mut context, Config::new())?;
        let draw = |canvas: &mut Canvas| canvas.draw_circle(Vec2::NAN, 1.0, Color::RED);
        (0..3).try_for_each(|_| embedded.draw(&mut context, pass, [8, 6], 1.0, draw))
    });
    assert_eq!(program.run(&[]).stderr.matches("embedded.rs").count(), 1);
}
