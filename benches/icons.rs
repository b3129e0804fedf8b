//! Times a screen of 500 SVG icons against one of 500 sprites. `ICONS` can name a folder
//! of SVG files to use.

#[allow(dead_code)]
#[path = "shared/clock.rs"]
mod clock;

use std::time::Instant;

use quadrille::prelude::*;
use quadrille::{Error, Result};

const FRAMES: usize = if cfg!(debug_assertions) { 1 } else { 300 };
const COUNT: usize = 500;

/// It is given the index of an icon, its place, and a share that goes from 0 to 1 over the frames.
type Draw<'a> = &'a dyn Fn(&mut Canvas, usize, Rect, f32);

fn main() -> Result<()> {
    let folder = std::env::var("ICONS").unwrap_or("examples/chat".into());
    let files = std::fs::read_dir(folder).map_err(Error::other)?.flatten().map(|it| it.path());
    let files: Vec<_> = files.filter(|it| it.extension().is_some_and(|it| it == "svg")).collect();
    let start = Instant::now();
    let icons = files.iter().cycle().take(COUNT).map(Picture::open).collect::<Result<Vec<_>>>()?;
    println!("opening {COUNT}: {:.1} ms", clock::millis(start.elapsed()));
    let mut screen = Headless::new(Config::new().size(1280, 720))?;
    let tinted: Vec<_> = icons.iter().map(|it| it.current_color(Color::GOLD)).collect();
    let ring = |x: u32, y: u32| Color::GOLD.with_alpha(f32::from((x + y).is_multiple_of(3)));
    let sprites = (0..COUNT)
        .map(|_| Image::from_fn(24, 24, ring).map(Texture::new))
        .collect::<Result<Vec<_>>>()?;

    let ways: [(&str, Draw); 7] = [
        ("sprites", &|canvas, index, area, _| {
            canvas.draw_sprite(&sprites[index], Sprite::in_rect(area))
        }),
        ("icons", &|canvas, index, area, _| canvas.draw_picture_in(&tinted[index], area)),
        ("icons that change colour", &|canvas, index, area, share| {
            canvas.draw_picture_in(&icons[index].current_color(Color::hsv(share, 1.0, 1.0)), area)
        }),
        ("icons between pixels", &|canvas, index, area, share| {
            canvas.draw_picture_in(&tinted[index], area.translate(Vec2::splat(share)))
        }),
        ("icons that zoom", &|canvas, index, area, share| {
            canvas.draw_picture_in(&tinted[index], area.grow(6.0 * share))
        }),
        ("icons of 128 pixels", &|canvas, index, area, _| {
            canvas.draw_picture_in(&tinted[index], area.grow(52.0))
        }),
        ("icons of 130 pixels", &|canvas, index, area, _| {
            canvas.draw_picture_in(&tinted[index], area.grow(53.0))
        }),
    ];
    let mut times = vec![Vec::new(); ways.len()];
    for (way, (_, draw)) in ways.iter().enumerate() {
        for frame in 0..FRAMES {
            let start = Instant::now();
            screen.step(|canvas, _| {
                for index in 0..COUNT {
                    let area =
                        Rect::new((index % 30 * 42) as f32, (index / 30 * 42) as f32, 24.0, 24.0);
                    draw(canvas, index, area, frame as f32 / FRAMES as f32);
                }
            })?;
            times[way].push(start.elapsed());
        }
    }
    let median = |way: usize| clock::millis(clock::median(times[way].iter().copied()));
    for (way, (name, _)) in ways.iter().enumerate() {
        let worst = clock::millis(times[way].iter().copied().max().unwrap_or_default());
        println!(
            "{name}: {:.4} ms, ratio {:.2}; the longest frame {worst:.1} ms",
            median(way),
            median(way) / median(0)
        );
    }
    Ok(())
}
