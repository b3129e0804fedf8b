//! Times what merging costs where it gains nothing, and how its cost grows with the frame.
//!
//! The two sides of each ratio take turns frame by frame, so a slow spell hits both.

#[allow(dead_code)]
#[path = "shared/clock.rs"]
mod clock;

use std::time::{Duration, Instant};

use quadrille::Result;
use quadrille::prelude::*;

use clock::{WARM_UP_FRAMES, median, millis};

const FRAMES: usize = if cfg!(debug_assertions) { 1 } else { 100 };
const SIZE: Vec2 = vec2(1920.0, 1080.0);

type Scene = fn(&mut Canvas, &Texture, &[Vec2]);

fn in_turn(canvas: &mut Canvas, index: usize) -> &mut Canvas {
    canvas.blend([Blend::Normal, Blend::Multiply][index % 2])
}

/// Normal and multiply in turn, all in one place: nothing can merge.
fn stacked(canvas: &mut Canvas, texture: &Texture, places: &[Vec2]) {
    for index in 0..places.len() {
        in_turn(canvas, index).draw_sprite(texture, Sprite::at(places[0]));
    }
}

/// Normal and multiply in turn, all over the view: nearly everything can.
fn scattered(canvas: &mut Canvas, texture: &Texture, places: &[Vec2]) {
    for (index, place) in places.iter().enumerate() {
        in_turn(canvas, index).draw_sprite(texture, Sprite::at(*place));
    }
}

/// One texture: there is nothing to merge.
fn sprites(canvas: &mut Canvas, texture: &Texture, places: &[Vec2]) {
    for place in places {
        canvas.draw_sprite(texture, Sprite::at(*place).rotation(place.x));
    }
}

fn main() -> Result<()> {
    use Batching::{Adjacent, Merged};
    println!("median milliseconds for the whole frame, and for batching alone");
    compare("stacked", stacked, [(Adjacent, 5_000), (Merged, 5_000)])?;
    compare("sprites", sprites, [(Adjacent, 100_000), (Merged, 100_000)])?;
    compare("stacked", stacked, [(Merged, 5_000), (Merged, 50_000)])?;
    compare("scattered", scattered, [(Merged, 10_000), (Merged, 100_000)])?;
    compare("sprites", sprites, [(Merged, 10_000), (Merged, 100_000)])
}

fn compare(name: &str, scene: Scene, sides: [(Batching, usize); 2]) -> Result<()> {
    let texture = Texture::new(Image::filled(16, 16, Color::WHITE)?);
    // Steps of irrational length cover the view evenly.
    let step = quadrille::glam::dvec2(0.754_877_666, 0.569_840_291);
    let places: Vec<_> =
        (1..=sides[1].1).map(|i| (step * i as f64).fract().as_vec2() * SIZE).collect();
    let screen = |mode| Headless::new(Config::new().size(1920, 1080).batching(mode));
    let mut screens = [screen(sides[0].0)?, screen(sides[1].0)?];

    let mut times: [Vec<[Duration; 2]>; 2] = Default::default();
    for _ in 0..WARM_UP_FRAMES + FRAMES {
        for ((screen, times), (_, count)) in screens.iter_mut().zip(&mut times).zip(sides) {
            let start = Instant::now();
            screen.step(|canvas, _| scene(canvas, &texture, &places[..count]))?;
            times.push([start.elapsed(), screen.stats().batch_time]);
        }
    }

    let medians = times.map(|times| {
        [0, 1].map(|part| millis(median(times[WARM_UP_FRAMES..].iter().map(|time| time[part]))))
    });
    for (((mode, count), [frame, batch]), screen) in sides.iter().zip(medians).zip(&screens) {
        let draws = screen.stats().draw_calls;
        println!("{name:<10}{count:>8} {mode:<9}{frame:>9.3}{batch:>9.3}{draws:>7} draws");
    }
    let [frame, batch] = [0, 1].map(|part| medians[1][part] / medians[0][part]);
    println!("{:<28}{frame:>9.2}{batch:>9.2}\n", "ratio");
    Ok(())
}
