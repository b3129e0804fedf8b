//! A loop that draws without end is cut off and reported, and its frame is still drawn, all under
//! the cap on memory.

use std::sync::Mutex;

use quadrille::ProblemKind;
use quadrille::prelude::*;

use crate::child::{NO_OP_DRIVER, Program};
use crate::screen::*;

const AT: Vec2 = vec2(4.0, 4.0);
const DOT: Rect = Rect::new(1.0, 1.0, 2.0, 2.0);

/// Fills a frame with `count` calls, and checks that a quarter as many more take no memory.
fn run_away<F: FnMut(&mut Canvas, usize)>(count: usize, prepare: impl FnOnce() -> F) {
    cut_off(|canvas| {
        let mut call = prepare();
        (0..count).for_each(|index| call(canvas, index));
        let before = memory("VmRSS");
        (count..count + count / 4).for_each(|index| call(canvas, index));
        let grown = memory("VmRSS").saturating_sub(before);
        assert!(grown < 16, "a full frame grew by {grown} MiB");
    });
}

fn cut_off(frame: impl FnOnce(&mut Canvas)) {
    let program = Program::new(|| {
        let mut screen = gl_screen(8, 8);
        screen.render(|canvas| {
            frame(canvas);
            eprintln!("the loop has ended");
        })?;
        let Stats { problems, instances, draw_calls, .. } = screen.stats();
        assert!(problems.iter().any(|it| it.kind == ProblemKind::FrameFull), "{problems:?}");
        println!("{instances} instances in {draw_calls} draw calls took {} MiB", memory("VmHWM"));

        screen.render(|canvas| canvas.draw_rect(DOT, Color::RED))?;
        assert_eq!((screen.stats().instances, screen.stats().skipped), (1, 0));
        Ok(())
    });
    // Each takes over a gigabyte.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let outcome = ONE_AT_A_TIME.lock().map(|_turn| program.run_capped(&NO_OP_DRIVER)).unwrap();
    outcome.assert_prints("instances in");
    let (during, _) = outcome.stderr.split_once("the loop has ended").unwrap();
    assert!(during.contains("the frame is full"), "a loop that never ends is reported too");
    println!("{}", outcome.stdout.lines().last().unwrap());
}

/// One of the kernel's figures for this process, in MiB.
fn memory(name: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with(name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() >> 10
}

fn mesh(triangles: usize) -> Mesh {
    let corners = [Vec2::ZERO, Vec2::X, AT].map(|at| Vertex::new(at, Color::RED));
    Mesh::new(&corners, &[0, 1, 2].repeat(triangles)).unwrap()
}

#[test]
fn sprites() {
    run_away(35_000_000, || {
        let texture = solid(2, 2, Color::RED);
        move |canvas: &mut Canvas, _| canvas.draw_sprite(&texture, Sprite::at(AT))
    });
}

#[test]
fn text() {
    run_away(180_000, || {
        let (text, style) = ("i".repeat(200), TextStyle::new(4.0).letter_spacing(-1.02));
        move |canvas: &mut Canvas, _| canvas.draw_text(&text, Vec2::ZERO, &style)
    });
}

#[test]
fn scopes_that_each_end_a_batch() {
    run_away(2_200_000, || {
        |canvas: &mut Canvas, index| {
            let blend = [Blend::Multiply, Blend::Screen][index % 2];
            canvas.layer(index as i32).blend(blend).draw_rect(DOT, Color::RED);
        }
    });
}

#[test]
fn groups() {
    run_away(100_000, || |canvas: &mut Canvas, _| canvas.group(0.5).draw_rect(DOT, Color::RED));
}

#[test]
#[cfg(feature = "paths")]
fn paths() {
    run_away(900_000, || {
        let zigzag: Vec<_> = (0..40).map(|i| vec2(i as f32 * 0.2, (i % 2) as f32 * 6.0)).collect();
        move |canvas: &mut Canvas, _| canvas.draw_polyline(&zigzag, Stroke::new(1.0, Color::RED))
    });
}

#[test]
fn meshes() {
    run_away(30_000, || {
        let mesh = mesh(200);
        move |canvas: &mut Canvas, _| canvas.draw_mesh_instances(&mesh, [Affine2::IDENTITY; 1000])
    });
}

#[test]
fn lights_in_ever_more_targets() {
    run_away(5_000, || {
        let scribble: Vec<_> = (0..1000).map(|i| AT + (i % 2) as f32).collect();
        move |canvas: &mut Canvas, _| {
            let inside = canvas.target(&RenderTarget::new(8, 8).unwrap()).lit();
            inside.add_light(&Light::point(AT, 4.0).shadows(Shadows::Hard));
            inside.add_occluder(Occluder::polyline(&scribble));
            inside.draw_rect(DOT, Color::RED);
        }
    });
}

#[test]
fn forks() {
    run_away(70_000, || {
        |canvas: &mut Canvas, _| {
            let mut fork = canvas.fork();
            fork.draw_rect(DOT, Color::RED);
            canvas.append(fork);
        }
    });
}

#[test]
fn versions_of_a_texture() {
    run_away(400, || {
        let (texture, patch) = (solid(1024, 1024, Color::RED), pattern(1, 1));
        move |canvas: &mut Canvas, _| {
            texture.update(0, 0, &patch).unwrap();
            canvas.draw_sprite(&texture, Sprite::at(AT));
        }
    });
}

#[test]
fn new_assets_and_readbacks() {
    run_away(40_000, || {
        let target = RenderTarget::new(1, 1).unwrap();
        move |canvas: &mut Canvas, _| {
            canvas.draw_sprite(&solid(1, 1, Color::RED), Sprite::at(AT));
            let picture = Picture::record(|canvas| canvas.draw_rect(DOT, Color::RED));
            canvas.draw_picture(&picture, Affine2::IDENTITY);
            drop(canvas.read_back(&target));
        }
    });
}

#[test]
fn calls_in_a_picture() {
    cut_off(|canvas| {
        let (cells, style) = (vec![Cell::new(' '); 10_000], TextStyle::new(9.0));
        let picture = Picture::record(|canvas| {
            let far = canvas.clip(DOT.translate(Vec2::splat(99.0)));
            (0..20_000).for_each(|_| far.draw_cells(&cells, 100, AT, &style));
        });
        canvas.draw_picture(&picture, Affine2::IDENTITY);
    });
}

#[test]
fn pictures_that_each_show_the_last_twice() {
    cut_off(|canvas| {
        let twice = |last: Picture, _| {
            Picture::record(|it| (0..2).for_each(|_| it.draw_picture(&last, Affine2::IDENTITY)))
        };
        canvas.draw_picture(&(0..64).fold(Picture::default(), twice), Affine2::IDENTITY);
    });
}

#[test]
fn endless_instances_out_of_view() {
    cut_off(|canvas| {
        let far = Affine2::from_translation(Vec2::splat(99.0));
        canvas.draw_mesh_instances(&mesh(1), std::iter::repeat(far));
    });
}
