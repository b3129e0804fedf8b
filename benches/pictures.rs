//! Times 2,000 draws as calls and as a picture, under each kind of motion. Then times them as 200 small
//! pictures.

#[allow(dead_code)]
#[path = "shared/clock.rs"]
mod clock;

use std::time::Instant;

use quadrille::Result;
use quadrille::prelude::*;

const FRAMES: usize = if cfg!(debug_assertions) { 1 } else { 100 };
const MIDDLE: Vec2 = vec2(640.0, 360.0);

type Draw<'a> = &'a dyn Fn(&mut Canvas, Vec2);
/// From the number of a frame to its view.
type Motion = fn(f32) -> Affine2;

fn main() -> Result<()> {
    let (texture, style) = (Texture::new(Image::filled(16, 16, Color::GOLD)?), TextStyle::new(9.0));
    let sprite = |canvas: &mut Canvas, at| canvas.draw_sprite(&texture, Sprite::top_left(at));
    let card = |canvas: &mut Canvas, at, paint: Paint| {
        canvas.draw_rect(Rect::from_top_left(at, vec2(22.0, 14.0)), paint.radius(3.0))
    };
    let label = |canvas: &mut Canvas, at| canvas.draw_text("label", at, &style);
    let corners = [vec2(0.0, 0.0), vec2(20.0, 3.0), vec2(9.0, 7.0), vec2(4.0, 14.0)];
    let kinds: [(&str, Draw); 6] = [
        ("sprites", &sprite),
        ("boxes", &|canvas, at| card(canvas, at, Color::BLUE.into())),
        ("borders", &|canvas, at| {
            card(canvas, at, Paint::fill(Color::BLUE).border(1.0, Color::RED))
        }),
        ("labels", &label),
        ("widgets", &|canvas, at| {
            card(canvas, at, Color::BLUE.into());
            sprite(canvas, at);
            label(canvas, at);
        }),
        ("polygons", &|canvas, at| canvas.draw_polygon(&corners.map(|it| at + it), Color::RED)),
    ];
    let motions: [(&str, Motion); 3] = [
        ("scrolls", |frame| Affine2::from_translation(Vec2::splat(frame % 16.0))),
        ("zooms", |frame| Affine2::from_scale(Vec2::splat(0.701 + frame * 0.003))),
        ("turns", |frame| Affine2::from_angle(0.01 + frame * 0.003)),
    ];
    let place = |index: usize| vec2((index % 50 * 25) as f32, (index / 50 * 17) as f32) - MIDDLE;

    let mut screen = Headless::new(Config::new().size(1280, 720))?;
    println!("µs a frame{:20}calls   picture  200 pictures", "");
    for (kind, draw) in kinds {
        let calls = |canvas: &mut Canvas, count| (0..count).for_each(|it| draw(canvas, place(it)));
        let [whole, part] = [2000, 10].map(|count| Picture::record(|canvas| calls(canvas, count)));
        let ways: [&dyn Fn(&mut Canvas); 3] = [
            &|canvas| calls(canvas, 2000),
            &|canvas| canvas.draw_picture(&whole, Affine2::IDENTITY),
            &|canvas| {
                for at in (0..200).map(|it| place(10 * it) + MIDDLE) {
                    canvas.draw_picture(&part, Affine2::from_translation(at));
                }
            },
        ];
        for (name, motion) in motions {
            print!("{:25}", format!("{kind}: {name}"));
            for way in ways {
                let mut times = Vec::new();
                for frame in 0..FRAMES {
                    let view = Affine2::from_translation(MIDDLE) * motion(frame as f32);
                    let start = Instant::now();
                    screen.step(|canvas, _| way(canvas.transform(view)))?;
                    times.push(start.elapsed());
                }
                print!("{:10.1}", 1000.0 * clock::millis(clock::median(times.into_iter())));
            }
            println!();
        }
    }
    Ok(())
}
