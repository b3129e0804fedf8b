//! Layers, the overlay, and order within a layer.

use quadrille::prelude::*;

use crate::screen::*;

#[test]
fn a_draw_that_reaches_below_the_view_sorts_by_its_whole_height() {
    let (tall, style) = (Rect::new(0.0, 0.0, 8.0, 90.0), TextStyle::new(8.0).color(Color::RED));
    let lines = [Span::new("MM\n\n\n\n\n\n\nMM").background(Color::RED)];
    let draws: &[&dyn Fn(&mut Canvas)] = &[
        &|canvas| canvas.group(1.0).draw_rect(tall, Color::RED),
        &|canvas| canvas.draw_spans(&lines, Vec2::ZERO, &style),
        #[cfg(feature = "paths")]
        &|canvas| {
            canvas.draw_polyline(
                &[Vec2::ZERO, Vec2::Y * 20.0, Vec2::Y * 90.0],
                Stroke::new(20.0, Color::RED),
            )
        },
    ];
    for draw in draws {
        let image = render(8, 8, |canvas| {
            draw(canvas.y_sorted());
            canvas.y_sorted().draw_rect(Rect::new(0.0, 0.0, 8.0, 70.0), Color::BLUE);
        });
        assert_pixels(&image, 0, |_, _| RED);
    }
}

#[test]
fn sorted_draws_keep_their_place_when_the_first_is_out_of_view() {
    let all = Rect::new(0.0, 0.0, 8.0, 8.0);
    let firsts: [fn(&mut Canvas, Rect); 2] =
        [|it, at| it.draw_rect(at, Color::RED), |it, at| it.group(1.0).draw_rect(at, Color::RED)];
    for (first, x) in firsts.into_iter().flat_map(|first| [(first, 0.0), (first, 99.0)]) {
        let image = render(8, 8, |canvas| {
            first(canvas.y_sorted(), all.translate(vec2(x, 0.0)));
            canvas.draw_rect(all, Color::GREEN);
            canvas.y_sorted().draw_rect(all, Color::BLUE);
        });
        assert_pixels(&image, 0, |_, _| GREEN);
    }
}

const AREA: Rect = Rect::new(0.0, 0.0, 8.0, 8.0);

fn top_pixel(draw: impl FnOnce(&mut Canvas)) -> Pixel {
    render(8, 8, draw).pixel(4, 4)
}

#[test]
fn layers_add_and_the_highest_is_on_top() {
    let top = top_pixel(|canvas| {
        canvas.layer(2).layer(1).draw_rect(AREA, Color::GREEN);
        canvas.layer(2).draw_rect(AREA, Color::RED);
        canvas.layer(5).layer(-5).draw_rect(AREA, Color::RED);
        canvas.layer(i32::MIN).layer(-1).draw_rect(AREA, Color::RED);
    });
    assert_eq!(top, GREEN);
}

#[test]
fn the_overlay_is_above_all_and_free_of_every_scope() {
    let top = top_pixel(|canvas| {
        let far = Affine2::from_translation(vec2(90.0, 0.0));
        let hidden = canvas.clip(Rect::default()).transform(far).blend(Blend::Multiply).layer(-9);
        hidden.overlay().draw_rect(AREA, Color::GREEN);
        canvas.overlay().layer(-1).draw_rect(AREA, Color::BLUE);
        canvas.layer(i32::MAX).draw_rect(AREA, Color::RED);
    });
    assert_eq!(top, GREEN);
}

#[test]
fn clear_discards_every_layer_and_lies_below_them() {
    let top = top_pixel(|canvas| {
        canvas.overlay().draw_rect(AREA, Color::RED);
        canvas.layer(3).clear(Color::BLUE);
        canvas.layer(-3).draw_rect(AREA, Color::GREEN);
    });
    assert_eq!(top, GREEN);
}

/// Each pixel is worked out on its own from the list of calls, with no sorting of runs.
#[test]
fn random_layers_and_clipped_clears_match_a_model_of_each_pixel() {
    let mut screen = screen(24, 24);
    for seed in 0..150 {
        let mut random = Random(seed);
        let calls: Vec<_> = (0..25)
            .map(|_| {
                let corners = [(); 2].map(|()| random.point(vec2(24.0, 24.0)).round());
                let color = Color::hsv(random.range(0.0, 360.0), 1.0, 1.0);
                let layer = (!random.one_in(5)).then(|| random.below(5) as i32 * 300 - 600);
                (Rect::from_corners(corners[0], corners[1]), color, layer)
            })
            .collect();
        let image = screen.render(|canvas| {
            for &(rect, color, layer) in &calls {
                match layer {
                    Some(layer) => canvas.layer(layer).draw_rect(rect, color.with_alpha(0.6)),
                    None => canvas.clip(rect).clear(color),
                }
            }
        });
        assert_pixels(&image.unwrap(), 2, |x, y| {
            let mut here: Vec<_> =
                calls.iter().filter(|call| call.0.contains(centre(x, y))).collect();
            here.drain(..here.iter().rposition(|call| call.2.is_none()).unwrap_or(0));
            here.sort_by_key(|call| call.2);
            let paint = |below: Color, call: &&(Rect, Color, Option<i32>)| {
                below.lerp(call.1, if call.2.is_some() { 0.6 } else { 1.0 })
            };
            here.iter().fold(Color::BLACK, paint).to_rgba8()
        });
    }
}

#[test]
fn a_clear_under_a_rotated_clip_leaves_no_rim_on_lower_layers() {
    let image = render(32, 32, |canvas| {
        let all = Rect::new(0.0, 0.0, 32.0, 32.0);
        canvas.layer(1).draw_rect(all, Color::RED);
        let turn = Affine2::from_angle_translation(0.4, vec2(16.0, 16.0));
        canvas.transform(turn).clip(Rect::new(-8.0, -8.0, 16.0, 16.0)).clear(Color::BLUE);
        canvas.layer(-1).draw_rect(all, Color::GREEN);
    });
    assert!(pixels(&image).all(|(.., pixel)| pixel == RED || pixel == GREEN));
    assert!((ink(&image) - (1024.0 - 256.0)).abs() < 6.0, "{}", ink(&image));
}

#[test]
fn y_sorting_orders_every_kind_of_draw_by_its_lowest_point() {
    let (texture, style) = (solid(1, 1, Color::BLUE), TextStyle::new(20.0).color(Color::YELLOW));
    let corners = [vec2(0.0, 0.0), vec2(40.0, 0.0), vec2(15.0, 37.0)];
    // From the highest to the lowest.
    let draws: [&dyn Fn(&mut Canvas); 6] = [
        &|c| c.draw_rect(Rect::new(2.0, 2.0, 36.0, 16.0), Color::RED),
        &|c| c.draw_text("HH", vec2(2.0, 0.0), &style),
        &|c| c.draw_circle(vec2(14.0, 17.0), 9.0, Color::GREEN),
        &|c| c.draw_line(vec2(0.0, 5.0), vec2(30.0, 29.0), 3.0, Color::WHITE),
        &|c| {
            c.draw_sprite(
                &texture,
                Sprite::at(vec2(20.0, 18.0)).size(vec2(30.0, 4.0)).rotation(1.5),
            )
        },
        &|c| c.draw_primitive(&corners.map(|p| Vertex::new(p, Color::CYAN.with_alpha(0.4))), None),
    ];
    let mut screen = screen(40, 40);
    let wanted = screen.render(|canvas| draws.iter().for_each(|draw| draw(canvas))).unwrap();
    for order in [[5, 4, 3, 2, 1, 0], [2, 0, 5, 1, 4, 3]] {
        let image = screen.render(|canvas| order.iter().for_each(|i| draws[*i](canvas.y_sorted())));
        assert_same(&image.unwrap(), &wanted, 0);
    }
}

#[test]
fn y_sorting_is_stable_and_keeps_a_figure_together() {
    let top = top_pixel(|canvas| {
        let sorted = canvas.y_sorted();
        (0..300).for_each(|_| sorted.draw_rect(AREA, Color::RED));
        sorted.draw_rect(AREA, Color::GREEN);
        sorted.draw_rect(Rect::new(0.0, 0.0, 8.0, 7.0), Color::RED);
    });
    assert_eq!(top, GREEN);

    let top = top_pixel(|canvas| {
        let figure = canvas.y_sorted_at(vec2(0.0, -1.0));
        figure.draw_rect(AREA, Color::RED);
        figure.draw_rect(Rect::new(0.0, 0.0, 8.0, 5.0), Color::GREEN);
        let up = canvas.transform(Affine2::from_translation(vec2(0.0, -5.0)));
        up.y_sorted_at(vec2(0.0, 3.0)).draw_rect(AREA.grow(9.0), Color::RED);
    });
    assert_eq!(top, GREEN);
}

#[test]
fn sorted_draws_stand_where_the_first_was_made() {
    let image = render(3, 8, |canvas| {
        canvas.draw_rect(Rect::new(0.0, 0.0, 3.0, 8.0), Color::RED);
        canvas.y_sorted().draw_rect(Rect::new(1.0, 0.0, 2.0, 2.0), Color::GREEN);
        canvas.draw_rect(Rect::new(2.0, 0.0, 1.0, 1.0), Color::BLUE);
        canvas.y_sorted().draw_rect(Rect::new(1.0, 0.0, 2.0, 7.0), Color::GREEN);
    });
    assert_eq!([0, 1, 2].map(|x| image.pixel(x, 0)), [RED, GREEN, BLUE]);
}

#[test]
fn unordered_draws_are_sorted_by_state_the_dearest_first() {
    let textures = [solid(1, 1, Color::RED), solid(1, 1, Color::BLUE), solid(1, 1, Color::GREEN)];
    for (batching, draws) in [(Batching::Adjacent, 6), (Batching::Merged, 2)] {
        let stats = stats(base_config().size(8, 8).batching(batching), |canvas| {
            for i in 0..600 {
                let scope = canvas.unordered().blend([Blend::Normal, Blend::Multiply][i % 2]);
                scope.draw_sprite(&textures[i % 3], Sprite::in_rect(AREA));
            }
        });
        assert_eq!((stats.draw_calls, stats.breaks.count(quadrille::Reason::Material)), (draws, 1));
    }
}
