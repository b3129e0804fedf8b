//! What is particular to Metal.

use quadrille::prelude::*;
use quadrille::{ErrorKind, ProblemKind};

use crate::child::Program;
use crate::screen::*;

const ALL: Rect = Rect::new(0.0, 0.0, 4.0, 4.0);

fn config() -> Config {
    Config::new().size(4, 4).backend(Backend::SimulatedMetal)
}

fn problems(screen: &Headless) -> Vec<ProblemKind> {
    screen.stats().problems.iter().map(|problem| problem.kind).collect()
}

#[test]
fn one_pipeline_serves_the_window_and_targets_of_each_format_frame_after_frame() {
    let mut screen = Headless::new(config()).unwrap();
    let targets = [TargetFormat::Rgba8, TargetFormat::Rgba16Float]
        .map(|it| RenderTarget::with_format(4, 4, it).unwrap());
    for color in [Color::RED, Color::GREEN] {
        let mut readback = None;
        let image = screen.render(|canvas| {
            canvas.target(&targets[0]).draw_rect(ALL, color);
            readback = Some(canvas.read_back(&targets[0]));
            canvas.target(&targets[1]).draw_sprite(targets[0].texture(), Sprite::in_rect(ALL));
            canvas.draw_sprite(targets[1].texture(), Sprite::in_rect(ALL));
        });
        assert_pixels(&image.unwrap(), 0, |_, _| color.to_rgba8());
        assert_pixels(&readback.unwrap().take().unwrap().unwrap(), 0, |_, _| color.to_rgba8());
    }
}

#[test]
fn a_frame_takes_any_number_of_draws_and_the_next_can_reuse_their_buffers() {
    let mut screen = Headless::new(config().batching(Batching::Off)).unwrap();
    let pixel = Rect::new(0.0, 0.0, 1.0, 1.0);
    screen.step(|canvas, _| (0..16_400).for_each(|_| canvas.draw_rect(pixel, Color::RED))).unwrap();
    assert_eq!((screen.stats().draw_calls, problems(&screen)), (16_400, vec![]));
    let image = screen.render(|canvas| canvas.draw_rect(ALL, Color::BLUE)).unwrap();
    assert_pixels(&image, 0, |_, _| BLUE);
}

#[test]
fn a_material_that_it_refuses_is_drawn_plain() {
    let samples = "uniform sampler2D map;
        vec2 vertex(Vertex v) { return v.position + texture(map, v.uv).xy; }
        vec4 fragment(Fragment f) { return vec4(1.0); }";
    let broken = "vec4 fragment(Fragment f) { return nothing; }";
    for (source, words) in [(samples, "`vertex` function"), (broken, "nothing")] {
        let (mut screen, material) =
            (Headless::new(config()).unwrap(), Material::new(source).unwrap());
        let image = screen.render(|canvas| canvas.material(&material).draw_rect(ALL, Color::RED));
        assert_pixels(&image.unwrap(), 0, |_, _| RED);
        assert_eq!(problems(&screen), [ProblemKind::Shader]);
        let error = material.error().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
#[cfg(not(target_os = "macos"))]
fn the_variable_chooses_a_backend_that_must_be_there() {
    let program = Program::new(|| {
        quadrille::run(Config::new(), |canvas, _| canvas.draw_rect(ALL, Color::RED))
    });
    let with = |name| ("QUADRILLE_BACKEND", name);
    program.run(&[with("metal")]).assert_error(ErrorKind::Unsupported, &["Metal needs macOS"]);
    program.run(&[with("vulkan")]).assert_error(ErrorKind::InvalidInput, &["vulkan", "opengl"]);
    let capture = ("QUADRILLE_CAPTURE", "out.png");
    program
        .run(&[with("metal"), capture])
        .assert_error(ErrorKind::Unsupported, &["Metal needs macOS", "SimulatedMetal"]);
    program.run(&[with("simulated-metal"), capture]).assert_prints("draw");
    assert_eq!(Image::open(program.folder.join("out.png")).unwrap().pixel(1, 1), RED);
}
