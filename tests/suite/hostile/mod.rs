//! The property that no sequence of calls, with whatever values, brings a panic, a GL error or a
//! hang, or spoils the next frame.
//!
//! `SEEDS=100..5000` runs others. Without a GPU, only `any_calls_are_survived` is quick at that.

mod assets;
mod calls;
mod findings;
mod values;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use quadrille::miniquad::{GlContext, RenderingBackend, TextureParams};
use quadrille::prelude::*;
use quadrille::{Embedded, ProblemKind};

use crate::child::{NO_OP_DRIVER, Program};
use crate::screen::*;
use calls::Caller;
use values::{SIDE, Values};

fn seeds(usual: Range<u64>) -> Range<u64> {
    range_from_env("SEEDS").unwrap_or(usual)
}

fn configs() -> [Config; 5] {
    let config = || Config::new().size(SIDE, SIDE);
    [
        config().chunk_size(128).binding_cache(2).glyph_budget(0),
        config().batching(Batching::Adjacent).scale(2.0),
        config().batching(Batching::Off),
        config().on_demand(true).scale(3.0),
        config().backend(Backend::SimulatedMetal),
    ]
}

/// A sprite, a target, a group, a light and text.
fn ordinary(canvas: &mut Canvas) {
    let cell = |index: u32| Rect::new(index as f32 * 4.0, 0.0, 4.0, 4.0);
    let target = RenderTarget::new(8, 8).unwrap();
    canvas.target(&target).clear(Color::GREEN);
    canvas.draw_sprite(&solid(8, 8, Color::RED), Sprite::in_rect(cell(0)));
    canvas.draw_sprite(target.texture(), Sprite::in_rect(cell(1)));
    canvas.group(1.0).draw_rect(cell(2), Color::BLUE);
    canvas.lit().draw_rect(cell(3), Color::WHITE);
    canvas.add_light(&Light::directional(0.0).color(Color::GREEN));
    canvas.draw_text("to be", vec2(0.0, 8.0), &TextStyle::new(9.0));
}

#[track_caller]
fn assert_ordinary(image: &Image) {
    let (cell, cells) = (image.width() / SIDE * 4, [RED, GREEN, BLUE, GREEN, BLACK, BLACK]);
    assert_pixels(image, 1, |x, y| (y < cell).then(|| cells[(x / cell) as usize]));
}

/// Each is blamed on a call of the program. Any of the library's own can be the one too many.
fn assert_blames_the_caller(stats: &Stats) {
    for problem in &stats.problems {
        let is_one_too_many = matches!(
            problem.kind,
            ProblemKind::TooDeep | ProblemKind::FrameFull | ProblemKind::StrayFork
        );
        assert!(is_one_too_many || problem.location.file().starts_with("tests"), "{problem}");
    }
}

/// Runs each seed in each way of drawing, and goes on past those that fail.
fn survive(seeds: Range<u64>, has_pixels: bool) {
    let (mut failed, mut drawn, mut skipped) = (Vec::new(), 0, 0);
    for config in configs() {
        let open = || {
            let mut screen = Headless::new(config.clone()).unwrap();
            let wanted = screen.render(ordinary).unwrap();
            (screen, gl_screen(SIDE, SIDE), wanted)
        };
        let mut screens = open();
        for seed in seeds.clone() {
            println!("seed {seed}");
            let (screen, guest, wanted) = &mut screens;
            let run = || {
                let mut caller = Caller::new(seed);
                caller.guest = Some(guest);
                for _ in 0..2 {
                    screen.render(|canvas| caller.frame(canvas)).unwrap();
                    assert_blames_the_caller(screen.stats());
                    drawn += screen.stats().commands;
                    skipped += screen.stats().skipped;
                }
                let next = screen.render(ordinary).unwrap();
                assert_eq!((screen.stats().commands, &screen.stats().problems[..]), (6, &[][..]));
                if has_pixels {
                    assert_ordinary(&next);
                    assert_same(&next, wanted, 0);
                }
            };
            if catch_unwind(AssertUnwindSafe(run)).is_err() {
                eprintln!("seed {seed} failed with {config:?}");
                failed.push(seed);
                screens = open();
            }
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert!(drawn > 0 && skipped > 0, "the calls are neither all good nor all bad");
    println!("survived, with {drawn} calls drawn and {skipped} skipped");
}

#[test]
fn any_calls_are_survived() {
    let program = Program::new(|| {
        survive(seeds(0..100), false);
        Ok(())
    });
    program.run_capped(&NO_OP_DRIVER).assert_prints("survived");
}

#[test]
fn the_frame_after_any_calls_is_right() {
    let program = Program::new(|| {
        survive(seeds(0..3), true);
        Ok(())
    });
    program.run_capped(&[]).assert_prints("survived");
}

#[test]
fn an_embedded_canvas_survives_any_calls_at_any_size() {
    let program = Program::new(|| {
        // For its OpenGL context, and to ask that for errors.
        let mut host = gl_screen(1, 1);
        host.render(|_| ())?;
        let mut context = GlContext::new();
        let params = TextureParams { width: SIDE, height: SIDE, ..Default::default() };
        let texture = context.new_render_texture(params);
        let pass = Some(context.new_render_pass(texture, None));
        let mut embedded = Embedded::new(&mut context, Config::new())?;
        for seed in seeds(1000..1060) {
            println!("seed {seed}");
            let (mut v, mut caller) = (Values::new(seed), Caller::new(seed));
            let pixels = [(); 2].map(|()| v.pick(&[0, 1, SIDE, SIDE, SIDE, 16_384, u32::MAX]));
            let scale = v.within(0.125, 4.0);
            let outcome = embedded.draw(&mut context, pass, pixels, scale, |it| caller.frame(it));
            let is_valid = !pixels.contains(&u32::MAX) && (0.125..=16.0).contains(&scale);
            assert_eq!(outcome.is_ok(), is_valid || pixels.contains(&0), "{outcome:?}");
            context.commit_frame();
            embedded.draw(&mut context, pass, [SIDE; 2], 1.0, ordinary)?;
            assert_eq!((embedded.stats().commands, embedded.stats().skipped), (6, 0));
            context.commit_frame();
        }
        host.image()?;
        println!("survived");
        Ok(())
    });
    program.run_capped(&NO_OP_DRIVER).assert_prints("survived");
}

/// Each sprite has a pixel of its own and a texture of one colour, so the picture is known. Runs of
/// every length cross the ends of chunks and fill the slots, between changes of program.
#[test]
fn runs_that_differ_only_in_texture_show_their_own_textures() {
    let color = |index: usize| [(index * 6) as u8, 255 - index as u8, (index * 37) as u8, 255];
    let texture = |index| solid(8, 8, Color::from(color(index))).atlas(index % 3 > 0);
    let textures: Vec<_> = (0..40).map(texture).collect();
    let material = Material::new("vec4 fragment(Fragment f) { return f.color; }").unwrap();
    for config in configs().into_iter().chain([Config::new()]) {
        let mut screen = Headless::new(config.size(SIDE, SIDE).scale(1.0)).unwrap();
        for seed in seeds(0..12) {
            let (mut v, mut wanted) = (Values::new(seed), [BLACK; (SIDE * SIDE) as usize]);
            let mut stretch = |canvas: &mut Canvas, v: &mut Values| {
                let choice = 1 + v.below(textures.len());
                for _ in 0..v.below(150) {
                    let (index, is_rect) = (v.below(choice), v.below(8) == 0);
                    let length = if v.below(2000) == 0 { 4097 } else { v.pick(&[1, 1, 1, 2, 9]) };
                    let place = v.below(wanted.len()) as u32;
                    let area = Rect::new((place % SIDE) as f32, (place / SIDE) as f32, 1.0, 1.0);
                    wanted[place as usize] = color(index);
                    (0..length).for_each(|_| match is_rect {
                        true => canvas.draw_rect(area, Color::from(color(index))),
                        false => canvas.draw_sprite(&textures[index], Sprite::in_rect(area)),
                    });
                }
            };
            let image = screen.render(|canvas| {
                for _ in 0..8 {
                    match v.below(5) {
                        0 => stretch(canvas.material(&material), &mut v),
                        1 => stretch(canvas.clip(Rect::new(0.0, 0.0, 99.0, 99.0)), &mut v),
                        2 => {
                            let mut fork = canvas.fork();
                            stretch(&mut fork, &mut v);
                            canvas.append(fork);
                        }
                        _ => stretch(canvas, &mut v),
                    }
                }
            });
            assert_pixels(&image.unwrap(), 1, |x, y| wanted[(y * SIDE + x) as usize]);
        }
    }
}
