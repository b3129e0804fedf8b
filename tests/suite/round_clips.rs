//! Clips with round corners.

use quadrille::ProblemKind;
use quadrille::prelude::*;

use crate::screen::*;

const CARD: Rect = Rect::new(8.0, 6.0, 48.0, 30.0);
const EVERYWHERE: Rect = Rect::new(-200.0, -200.0, 600.0, 600.0);

fn is_in(rect: Rect, radius: f32, point: Vec2) -> bool {
    ((point - rect.center()).abs() - rect.size() * 0.5 + radius).max(Vec2::ZERO).length() <= radius
}

#[test]
fn it_covers_each_pixel_by_its_share_under_any_transform_and_within_other_clips() {
    let turned = Affine2::from_scale_angle_translation(vec2(1.0, 1.0), 0.4, vec2(12.0, -2.0));
    let sideways = Affine2::from_cols(Vec2::Y, Vec2::X * 1.5, Vec2::ZERO);
    let (inner, mut screen) = (Rect::new(10.0, 0.0, 60.0, 20.0), screen(64, 64));
    for (transform, radius) in [(Affine2::IDENTITY, 9.0f32), (turned, 12.0), (sideways, 1e9)] {
        for inner_radius in [0.0, 6.0] {
            let image = screen.render(|canvas| {
                let canvas = canvas.transform(transform).clip_rounded(CARD, radius);
                canvas.clip_rounded(inner, inner_radius).draw_rect(EVERYWHERE, Color::WHITE);
            });
            let (image, inverse) = (image.unwrap(), transform.inverse());
            let share = |x, y| {
                let points =
                    (0..256).map(|at| centre(x, y) + (centre(at % 16, at / 16) - 8.0) / 16.0);
                let points = points.map(|point| inverse.transform_point2(point));
                points
                    .filter(|it| {
                        is_in(CARD, radius.min(15.0), *it) && is_in(inner, inner_radius, *it)
                    })
                    .count()
            };
            // Where two edges cross in a pixel, the nearer one alone counts.
            let wrong =
                pixels(&image).filter(|(x, y, it)| share(*x, *y).abs_diff(it[0].into()) > 16);
            assert!(wrong.count() <= 4 && ink(&image) > 400.0, "{radius}, {inner_radius}");
        }
    }
}

#[test]
fn panels_of_one_radius_share_a_draw_call() {
    let panels = |canvas: &mut Canvas| {
        for index in 0..40u8 {
            let area =
                Rect::new(f32::from(index % 8) * 16.0, f32::from(index / 8) * 16.0, 14.0, 12.0);
            canvas.clip_rounded(area, 5.0).draw_rect(area.grow(3.0), Color::WHITE);
        }
    };
    let mut screen = screen(128, 80);
    let merged = screen.render(panels).unwrap();
    assert_eq!((screen.stats().draw_calls, screen.stats().resources.surfaces), (1, 0));
    screen.app().set_batching(Batching::Off);
    assert_same(&merged, &screen.render(panels).unwrap(), 0);
}

#[test]
fn lcd_text_keeps_its_colours_in_it_and_a_caret_redraws_only_its_tiles() {
    let mut screen = Headless::new(base_config().size(320, 200).on_demand(true)).unwrap();
    let style = TextStyle::new(14.0).rendering(TextRendering::LcdRgb);
    let mut frame = |radius, has_caret: bool| {
        let image = screen.render(|canvas| {
            let panel = canvas.clip_rounded(Rect::new(0.0, 0.0, 300.0, 190.0), radius);
            panel.draw_text("Hill", vec2(100.0, 90.0), &style);
            has_caret.then(|| panel.draw_rect(Rect::new(36.0, 40.0, 2.0, 16.0), Color::RED));
        });
        (image.unwrap(), screen.stats().redrawn_pixels)
    };
    let [square, _, round] = [frame(0.0, true), frame(20.0, false), frame(20.0, true)];
    assert_same(&round.0, &square.0, 1);
    assert_eq!(round.1, 512);
}

#[test]
fn a_bad_radius_is_reported() {
    for (radius, kind) in [(f32::NAN, ProblemKind::NotFinite), (-1.0, ProblemKind::Negative)] {
        let stats =
            stats(base_config(), |it| it.clip_rounded(CARD, radius).draw_rect(CARD, Color::RED));
        assert_eq!((stats.problems[0].kind, stats.instances), (kind, 0));
    }
}
