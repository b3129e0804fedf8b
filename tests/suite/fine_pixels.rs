//! What is finer than a pixel or a level: boxes at a fractional scale, very thin boxes, and slow ramps.

use quadrille::prelude::*;

use crate::screen::*;

const SCALES: [f32; 5] = [1.1, 1.25, 1.5, 1.75, 2.25];

/// What `draw` gives directly, which a picture of it must give too.
fn at_scale(scale: f32, draw: impl Fn(&mut Canvas)) -> Image {
    let mut screen = Headless::new(base_config().size(80, 80).scale(scale)).unwrap();
    let (direct, picture) = (screen.render(&draw).unwrap(), Picture::record(&draw));
    assert_same(
        &screen.render(|it| it.draw_picture(&picture, Affine2::IDENTITY)).unwrap(),
        &direct,
        1,
    );
    direct
}

#[test]
fn boxes_that_meet_leave_no_seam_and_do_not_overlap_at_a_fractional_scale() {
    let half = Color::WHITE.with_alpha(0.5);
    for scale in SCALES {
        for size in [vec2(7.0, 7.0), vec2(1.0, 80.0), vec2(80.0, 2.0), Vec2::ONE, vec2(1.0, 9.0)] {
            let counts = (80.0 / size).ceil().as_uvec2();
            let image = at_scale(scale, |canvas| {
                for (x, y) in (0..counts.x).flat_map(|x| (0..counts.y).map(move |y| (x, y))) {
                    let corner = Affine2::from_translation(vec2(x as f32, y as f32) * size);
                    canvas.transform(corner).draw_rect(Rect::from_top_left(Vec2::ZERO, size), half);
                }
            });
            assert_pixels(&image, 1, |_, _| [128, 128, 128, 255]);
        }
        let lines = at_scale(scale, |canvas| {
            for x in (0..=80).rev().map(|x| x as f32 + 0.5) {
                canvas.draw_line(vec2(x, 0.0), vec2(x, 80.0), 1.0, half);
            }
        });
        assert_pixels(&lines, 1, |_, _| [128, 128, 128, 255]);
    }
}

/// The widths of the white stretches in the middle row, which must hold nothing but white and black.
fn widths(image: &Image) -> Vec<usize> {
    let row: Vec<_> = (0..image.width()).map(|x| image.pixel(x, image.height() / 2)).collect();
    assert!(row.iter().all(|it| [BLACK, WHITE].contains(it)), "{row:?}");
    row.split(|it| *it == BLACK).map(<[_]>::len).filter(|width| *width > 0).collect()
}

#[test]
fn rules_strokes_and_borders_have_one_weight_at_a_fractional_scale() {
    for (scale, width) in SCALES.into_iter().flat_map(|scale| [(scale, 1.0), (scale, 2.0)]) {
        let image = at_scale(scale, |canvas| {
            for x in [1.0, 6.0, 11.0, 16.0] {
                canvas.draw_rect(Rect::new(x, 0.0, width, 80.0), Color::WHITE);
                let middle = x + 20.0 + width / 2.0;
                canvas.draw_line(vec2(middle, 0.0), vec2(middle, 80.0), width, Color::WHITE);
            }
            canvas.draw_rect(Rect::new(42.0, 0.0, 9.0, 80.0), Paint::stroke(width, Color::WHITE));
            let card =
                Paint::fill(Color::BLACK).border(width, Color::WHITE).radii([3.0, 0.0, 0.0, 0.0]);
            canvas.draw_rect(Rect::new(55.0, 0.0, 10.0, 80.0), card);
        });
        assert_eq!(widths(&image), [(width * scale - 0.5).ceil() as usize; 12], "{scale}");
    }
}

#[test]
fn a_rule_along_the_bottom_of_a_panel_ends_with_it() {
    for bottom in 8..12 {
        let image = at_scale(1.25, |canvas| {
            canvas.draw_rect(Rect::new(0.0, 0.0, 80.0, bottom as f32), Color::RED);
            canvas.draw_rect(Rect::new(0.0, bottom as f32 - 1.0, 80.0, 1.0), Color::WHITE);
        });
        let last = (bottom as f32 * 1.25 - 0.5).ceil() as u32 - 1;
        assert_pixels(&image, 0, |_, y| [RED, WHITE, BLACK][(y.cmp(&last) as i8 + 1) as usize]);
    }
}

#[test]
fn a_rule_between_two_panels_leaves_no_gap() {
    let image = at_scale(1.25, |canvas| {
        for x in (0..12).map(|index| index as f32 * 7.0) {
            canvas.draw_rect(Rect::new(x, 0.0, 6.0, 80.0), Color::RED);
            canvas.draw_rect(Rect::new(x + 6.0, 0.0, 1.0, 80.0), Color::WHITE);
        }
    });
    assert!(pixels(&image).all(|(.., it)| it == RED || it == WHITE));
    assert_eq!(pixels(&image).filter(|it| it.2 == WHITE).count(), 11 * 100);
}

#[test]
fn very_thin_boxes_and_lines_that_meet_are_plainly_visible() {
    for (count, gray) in [(40, 255), (200, 255), (1000, 255), (5000, 255), (1000, 100)] {
        let (step, color) = (1.0 / count as f32, Color::rgba8(gray, gray, gray, 255));
        let image = render(4, 12, |canvas| {
            for x in (0..4 * count).map(|index| index as f32 * step) {
                canvas.draw_rect(Rect::new(x, 0.0, step, 4.0), color);
                canvas.draw_rect(Rect::new(0.0, 4.0 + x, 4.0, step), color);
                canvas.draw_line(
                    vec2(x + step / 2.0, 8.0),
                    vec2(x + step / 2.0, 12.0),
                    step,
                    color,
                );
            }
        });
        // Each covers its share of what the others left, so together they cover 1 - 1/e.
        let wanted = (f32::from(gray) * 0.632) as u8;
        assert_pixels(&image, 12, |_, _| [wanted, wanted, wanted, 255]);
    }
    let dots = render(2, 2, |canvas| {
        for (x, y) in (0..100).flat_map(|x| (0..100).map(move |y| (x as f32, y as f32))) {
            canvas.draw_rect(Rect::new(x / 50.0, y / 50.0, 0.02, 0.02), Color::WHITE);
        }
    });
    assert_pixels(&dots, 12, |_, _| [161, 161, 161, 255]);
}

#[test]
fn slow_ramps_show_no_bands() {
    const AREA: Rect = Rect::new(0.0, 0.0, 512.0, 64.0);
    let (dark, light) = (Color::hex(0x101010), Color::hex(0x202020));
    let draws: [&dyn Fn(&mut Canvas); 3] = [
        &|it| it.draw_rect(AREA, &Gradient::linear(Vec2::ZERO, vec2(512.0, 0.0), [dark, light])),
        &|it| {
            let corners =
                [(0.0, 0.0, dark), (512.0, 0.0, light), (512.0, 64.0, light), (0.0, 64.0, dark)];
            it.draw_primitive(&corners.map(|(x, y, color)| Vertex::new(vec2(x, y), color)), None);
        },
        // So far away that its rings are straight, and fading from 16 to none across the view.
        &|it| {
            it.set_ambient_light(dark);
            let lamp = Light::point(vec2(8160.0, 32.0), 8160.0).falloff(1.0);
            it.add_light(&lamp);
            it.lit().draw_rect(AREA, Color::WHITE);
        },
    ];
    for draw in draws {
        let image = render(512, 64, draw);
        for x in 0..512 {
            let mean = (0..64).map(|y| f32::from(image.pixel(x, y)[0])).sum::<f32>() / 64.0;
            let wanted = 16.0 + (x as f32 + 0.5) / 32.0;
            assert!((mean - wanted).abs() < 0.2, "at {x}: {mean}, wanted {wanted}");
        }
    }
    let flat = Gradient::linear(Vec2::ZERO, Vec2::X, [dark, dark]);
    assert_pixels(&render(64, 64, |it| it.draw_rect(AREA, &flat)), 0, |_, _| [16, 16, 16, 255]);
}
