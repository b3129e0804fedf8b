//! Times the same view of a small and of a large tile map, frame by frame in turn.

#[allow(dead_code)]
#[path = "scenes/clock.rs"]
mod clock;

use std::time::Instant;

use quadrille::Result;
use quadrille::prelude::*;

const FRAMES: usize = if cfg!(debug_assertions) { 1 } else { 500 };

fn main() -> Result<()> {
    let tiles = Texture::new(Image::filled(64, 64, Color::GREEN)?);
    let mut sides = Vec::new();
    for side in [100, 1000] {
        let mut map = TileMap::new(&tiles, [16, 16], [side, side])?;
        (0..side * side).try_for_each(|i| map.set(i % side, i / side, Tile::new(i as u16 % 16)))?;
        sides.push((map, Vec::new()));
    }

    let mut screen = Headless::new(Config::new().size(1280, 720))?;
    for frame in 0..FRAMES {
        let view = Affine2::from_translation(Vec2::splat(-0.5 * frame as f32));
        for (map, times) in &mut sides {
            let start = Instant::now();
            screen.step(|canvas, _| canvas.draw_tile_map(map, view))?;
            times.push(start.elapsed());
        }
    }
    let [small, large] =
        [0, 1].map(|side| clock::millis(clock::median(sides[side].1.iter().copied())));
    println!("100x100: {small:.4} ms, 1000x1000: {large:.4} ms, ratio {:.2}", large / small);
    Ok(())
}
