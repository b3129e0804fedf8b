//! Render targets.

use quadrille::prelude::*;
use quadrille::{ErrorKind, ProblemKind, Readback};

use crate::bad_input::assert_skipped;
use crate::screen::*;

fn show(canvas: &mut Canvas, target: &RenderTarget, x: f32) {
    canvas.draw_sprite(target.texture(), Sprite::top_left(vec2(x, 0.0)));
}

fn column(x: f32) -> Rect {
    Rect::new(x, 0.0, 1.0, 1.0)
}

fn row(image: &Image) -> Vec<Pixel> {
    (0..image.width()).map(|x| image.pixel(x, 0)).collect()
}

#[test]
fn m1_corners_stay_put_through_any_number_of_targets() {
    let texture = Texture::new(pattern(12, 8));
    for count in 0..3 {
        let targets: Vec<_> = (0..count).map(|_| RenderTarget::new(12, 8).unwrap()).collect();
        let image = render(12, 8, |canvas| {
            let mut source = &texture;
            for target in &targets {
                canvas.target(target).draw_sprite(source, Sprite::top_left(Vec2::ZERO));
                source = target.texture();
            }
            canvas.draw_sprite(source, Sprite::top_left(Vec2::ZERO));
        });
        assert_same(&image, &pattern(12, 8), 0);
    }
}

#[test]
fn m2_translucent_paint_leaves_an_opaque_target_opaque() {
    let target = RenderTarget::new(4, 4).unwrap();
    let image = render(4, 4, |canvas| {
        canvas.clear(Color::GREEN);
        let inside = canvas.target(&target);
        inside.clear(Color::BLACK);
        inside.draw_rect(Rect::new(0.0, 0.0, 4.0, 4.0), Color::WHITE.with_alpha(0.5));
        show(canvas, &target, 0.0);
    });
    assert_pixels(&image, 1, |_, _| [128, 128, 128, 255]);
}

#[test]
fn m3_a_target_for_each_frame_leaks_nothing_and_starts_transparent() {
    let (mut screen, mut live) = (screen(4, 1), Vec::new());
    for frame in 0..1000 {
        let (target, x) = (RenderTarget::new(4 + frame % 3, 1).unwrap(), frame % 4);
        let image = screen.render(|canvas| {
            canvas.target(&target).draw_rect(column(x as f32), Color::RED);
            show(canvas, &target, 0.0);
        });
        assert_pixels(&image.unwrap(), 0, only_in(column(x as f32), RED));
        live.push(screen.stats().resources);
    }
    assert!(live[999].surfaces <= 4 && live[999] == live[99], "{:?}", live[999]);
    (0..125).for_each(|_| screen.step(|_, _| ()).unwrap());
    assert_eq!(screen.stats().resources.surfaces, 0);
}

#[test]
fn it_keeps_its_pixels_and_each_draw_shows_them_as_they_were() {
    let (mut screen, target) = (screen(9, 1), RenderTarget::new(3, 1).unwrap());
    screen.render(|canvas| canvas.target(&target).draw_rect(column(0.0), Color::RED)).unwrap();
    let image = screen.render(|canvas| {
        show(canvas.layer(1), &target, 0.0);
        canvas
            .target(&target)
            .layer(-1)
            .draw_rect(Rect::new(0.0, 0.0, 2.0, 1.0), Color::GREEN.with_alpha(0.0));
        canvas.target(&target).layer(-1).draw_rect(column(1.0), Color::GREEN);
        show(canvas, &target, 3.0);
        canvas.target(&target).clear(Color::BLUE);
        show(canvas, &target, 6.0);
    });
    assert_eq!(row(&image.unwrap()), [RED, BLACK, BLACK, RED, GREEN, BLACK, BLUE, BLUE, BLUE]);
    assert_eq!(screen.render(|canvas| show(canvas, &target, 0.0)).unwrap().pixel(0, 0), BLUE);
}

#[test]
fn a_long_chain_between_two_targets_needs_few_surfaces() {
    let targets = [(); 2].map(|()| RenderTarget::new(16, 1).unwrap());
    let mut screen = screen(16, 1);
    let image = screen.render(|canvas| {
        canvas.target(&targets[0]).draw_rect(column(0.0), Color::RED);
        for step in 0..10 {
            let next = canvas.target(&targets[1 - step % 2]);
            next.clear(Color::TRANSPARENT);
            show(next, &targets[step % 2], 1.0);
        }
        show(canvas, &targets[0], 0.0);
    });
    assert_pixels(&image.unwrap(), 0, only_in(column(10.0), RED));
    assert!(screen.stats().resources.surfaces <= 3 && screen.stats().draw_calls == 12);
}

#[test]
fn its_scope_starts_afresh_at_one_unit_to_a_texel() {
    let target = RenderTarget::new(8, 6).unwrap();
    let (mut screen, mut readback) =
        (Headless::new(Config::new().size(2, 2).scale(2.0)).unwrap(), None);
    let area = Rect::new(5.0, 1.0, 2.0, 4.0);
    let draw = |canvas: &mut Canvas| {
        let outer =
            canvas.transform(Affine2::from_angle(1.0)).clip(column(0.0)).blend(Blend::Multiply);
        let inside = outer.target(&target);
        assert_eq!((inside.size(), inside.scale()), (vec2(8.0, 6.0), 1.0));
        inside.overlay().draw_rect(area, Color::RED.with_alpha(0.5));
        readback = Some(canvas.read_back(&target));
        canvas.target(&target).clear(Color::BLUE);
    };
    assert_pixels(&screen.render(draw).unwrap(), 0, |_, _| BLACK);
    let image = readback.as_ref().and_then(Readback::take).unwrap().unwrap();
    assert_pixels(
        &image,
        0,
        |x, y| if area.contains(centre(x, y)) { [255, 0, 0, 128] } else { [0; 4] },
    );
}

#[test]
fn only_a_float_target_keeps_light_above_one() {
    for (format, wanted) in [(TargetFormat::Rgba8, 51), (TargetFormat::Rgba16Float, 204)] {
        let target = RenderTarget::with_format(1, 1, format).unwrap();
        let image = render(1, 1, |canvas| {
            canvas.target(&target).clear(Color::BLACK);
            (0..4).for_each(|_| {
                canvas
                    .target(&target)
                    .group(1.0)
                    .blend(Blend::Add)
                    .draw_rect(column(0.0), Color::RED)
            });
            canvas.draw_sprite(
                target.texture(),
                Sprite::in_rect(column(0.0)).tint(Color::rgb(0.2, 0.2, 0.2)),
            );
        });
        assert_near(image.pixel(0, 0), [wanted, 0, 0, 255]);
    }
}

#[test]
fn its_texture_takes_a_filter_and_a_wrap() {
    let target = RenderTarget::new(2, 1).unwrap();
    let texture = target.texture().filter(Filter::Nearest).wrap(Wrap::Repeat).mipmaps(true);
    let image = render(8, 1, |canvas| {
        canvas.target(&target).draw_rect(column(1.0), Color::RED);
        canvas.draw_sprite(
            &texture,
            Sprite::top_left(Vec2::ZERO).source(Rect::new(0.0, 0.0, 4.0, 1.0)).scale(2.0),
        );
    });
    assert_eq!(row(&image), [BLACK, BLACK, RED, RED, BLACK, BLACK, RED, RED]);
}

#[test]
fn drawing_a_target_into_itself_is_reported_and_skipped() {
    let (mut screen, [a, b]) = (screen(16, 16), [(); 2].map(|()| RenderTarget::new(4, 4).unwrap()));
    assert_skipped(&mut screen, ProblemKind::TargetInUse, |c| show(c.target(&a), &a, 0.0));
    assert_skipped(&mut screen, ProblemKind::TargetInUse, |c| {
        show(c.target(&a).target(&b), &a, 0.0)
    });
    assert_skipped(&mut screen, ProblemKind::TargetInUse, |c| {
        c.target(&a).target(&b).target(&a).clear(Color::RED)
    });
    screen
        .render(|canvas| assert!(canvas.target(&a).read_back(&a).take().unwrap().is_err()))
        .unwrap();
}

#[test]
fn impossible_targets_are_refused() {
    for (size, kind) in [([0, 4], ErrorKind::InvalidInput), ([4, 16_385], ErrorKind::TooLarge)] {
        let error = RenderTarget::new(size[0], size[1]).unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(&format!("{}x{}", size[0], size[1]))
        );
    }
    assert!(RenderTarget::new(4, 4).unwrap().texture().update(0, 0, &pattern(1, 1)).is_err());
}

#[test]
fn a_material_reads_a_target_as_it_was_but_never_from_inside_it() {
    let (mut screen, target) = (screen(16, 16), RenderTarget::new(2, 2).unwrap());
    let source = "uniform sampler2D map; vec4 fragment(Fragment f) { return texture(map, f.uv); }";
    let material = Material::new(source).unwrap().uniform("map", target.texture());
    let draw =
        |canvas: &mut Canvas| canvas.material(&material).draw_rect(column(0.0), Color::WHITE);
    let image = screen.render(|canvas| {
        canvas.target(&target).clear(Color::RED);
        draw(canvas);
        canvas.target(&target).clear(Color::BLUE);
    });
    assert_pixels(&image.unwrap(), 0, only_in(column(0.0), RED));
    assert_skipped(&mut screen, ProblemKind::TargetInUse, |canvas| draw(canvas.target(&target)));
}
