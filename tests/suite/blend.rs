//! Blend modes.

use quadrille::prelude::*;

use crate::screen::*;

const AREA: Rect = Rect::new(0.0, 0.0, 8.0, 8.0);

#[test]
fn each_mode_follows_its_formula_for_every_kind_of_draw() {
    type Formula = fn(f32, f32, f32) -> f32;
    // From the premultiplied source channel, its alpha, and the destination channel.
    let modes: [(Blend, Formula); 5] = [
        (Blend::Normal, |s, a, d| s + d * (1.0 - a)),
        (Blend::Add, |s, _, d| s + d),
        (Blend::Multiply, |s, a, d| s * d + d * (1.0 - a)),
        (Blend::Screen, |s, _, d| s + d - s * d),
        (Blend::Subtract, |s, _, d| d - s),
    ];
    let (below, above) = (Color::rgb(0.8, 0.4, 0.2), Color::rgba(0.2, 0.6, 1.0, 0.6));
    let (texture, mut screen) = (solid(1, 1, above), screen(8, 8));
    let triangle = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|corner| Vertex::new(corner * 20.0, above));
    let draws: [&dyn Fn(&mut Canvas); 3] = [
        &|canvas| canvas.draw_rect(AREA, above),
        &|canvas| canvas.draw_sprite(&texture, Sprite::in_rect(AREA)),
        &|canvas| canvas.draw_primitive(&triangle, None),
    ];
    for (blend, formula) in modes {
        let mix = |source: f32, destination| formula(source * above.a, above.a, destination);
        let wanted =
            Color::rgb(mix(above.r, below.r), mix(above.g, below.g), mix(above.b, below.b));
        for draw in draws {
            let image = screen.render(|canvas| {
                canvas.clear(below);
                // The innermost mode wins.
                draw(canvas.blend(Blend::Subtract).blend(blend));
            });
            assert_pixels(&image.unwrap(), 1, |_, _| wanted.to_rgba8());
        }
    }
}

#[test]
fn add_and_subtract_leave_alpha_alone() {
    for blend in [Blend::Add, Blend::Subtract] {
        let image = render(8, 8, |canvas| {
            canvas.clear(Color::rgba8(128, 128, 128, 102));
            canvas.blend(blend).draw_rect(AREA, Color::rgba8(20, 20, 20, 255));
        });
        let grey = if blend == Blend::Add { 178 } else { 78 };
        assert_pixels(&image, 1, |_, _| [grey, grey, grey, 102]);
    }
}

#[test]
fn replace_overwrites_alpha_and_has_hard_edges() {
    let (hole, middle) = ([0, 0, 255, 51], vec2(16.0, 16.0));
    let image = render(32, 32, |canvas| {
        canvas.clear(Color::RED);
        canvas.blend(Blend::Replace).draw_circle(middle, 10.0, Color::from(hole));
    });
    assert_pixels(&image, 0, |x, y| if centre(x, y).distance(middle) < 10.0 { hole } else { RED });

    let style = TextStyle::new(24.0).color(Color::GREEN);
    let text = render(32, 32, |canvas| {
        canvas.clear(Color::RED);
        canvas.blend(Blend::Replace).draw_text("O", Vec2::ZERO, &style);
    });
    let smooth = render(32, 32, |canvas| canvas.draw_text("O", Vec2::ZERO, &style));
    assert_pixels(&text, 1, |x, y| match smooth.pixel(x, y)[1] {
        0..120 => Some(RED),
        120..130 => None,
        _ => Some(GREEN),
    });
}

#[test]
fn normal_and_additive_draws_share_a_batch() {
    let stats = stats(base_config().size(8, 8), |canvas| {
        for _ in 0..100 {
            canvas.draw_rect(AREA, Color::RED);
            canvas.blend(Blend::Add).draw_rect(AREA, Color::BLUE);
        }
    });
    assert_eq!(stats.draw_calls, 1);
}

#[test]
fn multiplying_shows_its_own_colour_where_nothing_is_there() {
    let (grey, target) = (Color::rgb(0.5, 0.5, 0.5), RenderTarget::new(4, 1).unwrap());
    let column = |x: f32, width: f32| Rect::new(x, 0.0, width, 1.0);
    let draw = |canvas: &mut Canvas| {
        canvas.draw_rect(column(2.0, 1.0), Color::RED);
        canvas.draw_rect(column(3.0, 1.0), Color::RED.with_alpha(0.5));
        canvas.blend(Blend::Multiply).draw_rect(column(0.0, 4.0), grey);
        canvas.blend(Blend::Multiply).draw_rect(column(1.0, 1.0), grey);
    };
    let through_target = |canvas: &mut Canvas| {
        canvas.target(&target).clear(Color::TRANSPARENT);
        draw(canvas.target(&target));
        canvas.draw_sprite(target.texture(), Sprite::top_left(Vec2::ZERO));
    };
    let picture = Picture::record(draw);
    let ways: [&dyn Fn(&mut Canvas); 3] = [&|it| draw(it.group(1.0)), &through_target, &|it| {
        it.group(1.0).draw_picture(&picture, Affine2::IDENTITY)
    }];
    for way in ways {
        let image = render(4, 1, |canvas| {
            canvas.clear(Color::WHITE);
            way(canvas);
        });
        let wanted =
            [[128, 128, 128, 255], [64, 64, 64, 255], [128, 0, 0, 255], [128, 64, 64, 255]];
        assert_pixels(&image, 1, |x, _| wanted[x as usize]);
    }
}

#[test]
fn light_that_is_added_to_nothing_shows_in_what_is_read_back() {
    let image = render(2, 1, |canvas| {
        canvas.clear(Color::TRANSPARENT);
        canvas.blend(Blend::Add).draw_rect(Rect::new(0.0, 0.0, 1.0, 1.0), Color::RED);
        canvas
            .blend(Blend::Add)
            .draw_rect(Rect::new(1.0, 0.0, 1.0, 1.0), Color::RED.with_alpha(0.2));
    });
    assert_pixels(&image, 0, |x, _| [RED, [255, 0, 0, 51]][x as usize]);
}
