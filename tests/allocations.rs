//! A steady frame allocates nothing. This is a binary of its own, for its allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::fmt::Write;

use quadrille::prelude::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: both calls go to the system's allocator unchanged, and the trait builds the rest on them.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's duties are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_steady_frame_allocates_nothing() {
    let sides = [4, 4, 4, 400];
    let textures = sides.map(|side| Texture::new(Image::filled(side, side, Color::RED).unwrap()));
    let (style, mut score) = (TextStyle::new(12.0), String::with_capacity(64));
    let target = RenderTarget::new(16, 16).unwrap();
    let rainbow = Gradient::linear(Vec2::ZERO, Vec2::X, [Color::RED, Color::GREEN, Color::BLUE]);
    let triangle = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|p| Vertex::new(p * 20.0, Color::BLUE));

    let source = "uniform float x; uniform sampler2D map;
        vec4 fragment(Fragment f) { return texture(map, f.custom.xy) * x; }";
    let material = Material::new(source).unwrap();

    for batching in [Batching::Merged, Batching::Adjacent, Batching::Off] {
        let config = Config::new().size(200, 200).chunk_size(128).batching(batching);
        let mut screen = Headless::new(config).unwrap();
        let mut allocations_in = |frames: std::ops::Range<u32>| {
            let before = ALLOCATIONS.get();
            for frame in frames {
                score.clear();
                write!(score, "score {frame:05}").unwrap();
                let draw = |canvas: &mut Canvas, _: &mut App| {
                    canvas.clear(Color::GRAY);
                    let lamp =
                        Light::point(vec2(90.0, (frame % 2) as f32), 99.0).texture(&textures[0]);
                    canvas.add_light(&lamp.shadows(Shadows::Soft(3.0)));
                    canvas.add_occluder(Occluder::rect(Rect::new(50.0, 50.0, 9.0, 9.0)));
                    canvas
                        .lit()
                        .normal_map(&textures[1])
                        .draw_sprite(&textures[0], Sprite::at(Vec2::ONE));
                    canvas.draw_sprite(target.texture(), Sprite::at(Vec2::ZERO));
                    canvas.target(&target).group(0.5).draw_circle(Vec2::ZERO, 9.0, Color::RED);
                    canvas.draw_text(&score, vec2(4.0, 4.0), &style);
                    #[cfg(feature = "paths")]
                    {
                        let bow =
                            [vec2(9.0, 9.0), vec2(90.0, 70.0), vec2(90.0, 9.0), vec2(9.0, 70.0)];
                        let moving = bow.map(|point| point + frame as f32 * 0.5);
                        canvas.draw_polygon(&bow, Paint::fill(Color::RED).border(2.0, Color::BLUE));
                        canvas.draw_polygon(&moving[..3], Color::RED);
                        canvas.draw_polyline(&moving, Stroke::new(2.0, Color::RED));
                    }
                    for i in 0..30 {
                        let at = vec2((i % 10) as f32, (i / 10) as f32) * 18.0 + (frame % 2) as f32;
                        let panel = canvas.clip(Rect::from_top_left(at, vec2(40.0, 20.0)));
                        panel.draw_rect(Rect::from_top_left(at, vec2(9.0, 9.0)), Color::RED);
                        panel.draw_sprite(&textures[i % 4], Sprite::at(at).rotation(i as f32));
                        let fade = Gradient::radial(at, 9.0, [Color::RED, Color::TRANSPARENT]);
                        panel.draw_circle(at, 9.0, &fade);
                        panel.draw_arc(at, 9.0, 0.0..2.0, &rainbow.around(at, 9.0));
                        panel.layer(1).y_sorted().draw_text("label", at, &style);
                        let faded = material.uniform("x", at.x).uniform("map", &textures[i % 4]);
                        panel.material(&faded).custom(Vec4::splat(at.y)).draw_circle(
                            at,
                            4.0,
                            Color::RED,
                        );
                        let turned = panel.transform(Affine2::from_angle_translation(0.3, at));
                        turned.draw_line(Vec2::ZERO, vec2(9.0, 9.0), 2.0, Color::GREEN);
                        let area = Rect::new(0.0, 0.0, 9.0, 9.0);
                        turned.clip(area).blend(Blend::Multiply).draw_primitive(&triangle, None);
                    }
                };
                screen.step(draw).unwrap();
            }
            ALLOCATIONS.get() - before
        };
        // Long enough for each digit to have been seen in each place that changes.
        assert!(allocations_in(0..110) > 0, "the counter counts");
        assert_eq!(allocations_in(110..140), 0, "{batching}");
    }
}

#[test]
fn steady_meshes_allocate_nothing() {
    let texture = Texture::new(Image::filled(4, 4, Color::RED).unwrap());
    let triangle = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|p| Vertex::new(p * 9.0, Color::BLUE));
    let small = Mesh::new(&triangle, &[0, 1, 2]).unwrap().texture(&texture);
    let large = Mesh::new(&triangle, &[0, 1, 2].repeat(200)).unwrap();
    let jointed = Mesh::from_parts(&[large.clone(), large.clone()]).unwrap();
    let picture = Picture::record(|canvas| canvas.draw_mesh(&large, Affine2::IDENTITY));
    let mut screen = Headless::new(Config::new().size(32, 32)).unwrap();
    let mut allocations_in = |frames: std::ops::Range<u32>| {
        let before = ALLOCATIONS.get();
        for at in
            frames.map(|frame| Affine2::from_angle_translation(frame as f32, Vec2::splat(16.0)))
        {
            let trail = triangle.map(|it| RibbonPoint::new(it.position, 3.0, Color::RED));
            let draw = |canvas: &mut Canvas, _: &mut App| {
                canvas.draw_mesh(&small, at);
                canvas.draw_mesh(&large, at);
                canvas.draw_mesh_instances(&small, [at; 300]);
                canvas.draw_skinned_mesh(&jointed, &[Affine2::IDENTITY; 2], at);
                canvas.draw_picture(&picture, at);
                canvas.transform(at).draw_ribbon(&trail, Ribbon::repeated(&texture, 5.0));
            };
            screen.step(draw).unwrap();
        }
        ALLOCATIONS.get() - before
    };
    assert!(allocations_in(0..5) > 0, "the counter counts");
    assert_eq!(allocations_in(5..15), 0);
}

#[test]
fn a_steady_virtual_screen_allocates_nothing() {
    let screen = VirtualScreen::new(10, 10).unwrap();
    let mut window = Headless::new(Config::new().size(32, 32)).unwrap();
    let mut allocations_in = |frames: std::ops::Range<u32>| {
        let before = ALLOCATIONS.get();
        for camera in frames.map(|frame| Camera::new(Vec2::splat(frame as f32 * 0.1))) {
            let scene =
                |it: &mut Canvas| it.camera(&camera).draw_circle(Vec2::ZERO, 4.0, Color::RED);
            window.step(|canvas, _| screen.draw(canvas, scene)).unwrap();
        }
        ALLOCATIONS.get() - before
    };
    assert!(allocations_in(0..5) > 0, "the counter counts");
    assert_eq!(allocations_in(5..15), 0);
}

#[test]
fn steady_forks_allocate_nothing() {
    let texture = Texture::new(Image::filled(4, 4, Color::RED).unwrap());
    let (style, target) = (TextStyle::new(12.0), RenderTarget::new(16, 16).unwrap());
    let material = Material::new("vec4 fragment(Fragment f) { return f.custom; }").unwrap();
    let fill = |fork: &mut Canvas, sprites: usize| {
        (0..sprites).for_each(|_| fork.draw_sprite(&texture, Sprite::at(Vec2::ONE)));
        fork.layer(1).group(0.5).draw_text("label", Vec2::ZERO, &style);
        fork.target(&target).material(&material).draw_circle(Vec2::ZERO, 9.0, Color::RED);
        fork.draw_sprite(target.texture(), Sprite::at(Vec2::ONE));
        fork.add_occluder(Occluder::rect(Rect::new(5.0, 5.0, 9.0, 9.0)));
    };
    let mut screen = Headless::new(Config::new().size(32, 32)).unwrap();
    let mut allocations_in = |frames: u32| {
        let before = ALLOCATIONS.get();
        let draw = |canvas: &mut Canvas, _: &mut App| {
            for sprites in [3, 900, 40] {
                let mut fork = canvas.clip(Rect::new(0.0, 0.0, 20.0, 20.0)).fork();
                let mut nested = fork.fork();
                fill(&mut fork, sprites);
                fill(&mut nested, 1000 - sprites);
                fork.append(nested);
                canvas.append(fork);
            }
        };
        (0..frames).for_each(|_| screen.step(draw).unwrap());
        ALLOCATIONS.get() - before
    };
    assert!(allocations_in(5) > 0, "the counter counts");
    assert_eq!(allocations_in(5), 0);
}
