//! Times the same view of a small tile map, a large one and a level, frame by frame in turn.

#[allow(dead_code)]
#[path = "shared/clock.rs"]
mod clock;

use std::time::Instant;

use quadrille::Result;
use quadrille::prelude::*;

const FRAMES: usize = if cfg!(debug_assertions) { 1 } else { 500 };

type Draw<'a> = &'a dyn Fn(&mut Canvas, Affine2);

fn main() -> Result<()> {
    let image = Image::filled(64, 64, Color::GREEN)?;
    let tiles = Texture::new(image.clone());
    let map = |side| -> Result<_> {
        let mut map = TileMap::new(&tiles, [16, 16], [side, side])?;
        (0..side * side).try_for_each(|i| map.set(i % side, i / side, Tile::new(i as u16 % 16)))?;
        Ok(map)
    };
    let (small, large) = (map(100)?, map(1000)?);
    #[cfg(feature = "levels")]
    let level = level(&image)?;
    let ways: &[(&str, Draw)] = &[
        ("100x100", &|canvas, view| canvas.draw_tile_map(&small, view)),
        ("1000x1000", &|canvas, view| canvas.draw_tile_map(&large, view)),
        #[cfg(feature = "levels")]
        ("a level of 100x100", &|canvas, view| canvas.transform(view).draw_level(&level, 0.0)),
    ];

    let mut screen = Headless::new(Config::new().size(1280, 720))?;
    let mut times = vec![Vec::new(); ways.len()];
    for frame in 0..FRAMES {
        let view = Affine2::from_translation(Vec2::splat(-0.5 * frame as f32));
        for ((_, draw), times) in ways.iter().zip(&mut times) {
            let start = Instant::now();
            screen.step(|canvas, _| draw(canvas, view))?;
            times.push(start.elapsed());
        }
    }
    let median = |way: usize| clock::millis(clock::median(times[way].iter().copied()));
    for (way, (name, _)) in ways.iter().enumerate() {
        println!("{name}: {:.4} ms, ratio {:.2}", median(way), median(way) / median(0));
    }
    Ok(())
}

#[cfg(feature = "levels")]
fn level(tiles: &Image) -> Result<Level> {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    tiles.save(folder.join("tiles.png"))?;
    let cells: Vec<_> = (0..100 * 100).map(|at| (1 + at % 16).to_string()).collect();
    let text = format!(
        r#"<map version="1.8" orientation="orthogonal" width="100" height="100" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="16" columns="4">
        <image source="tiles.png" width="64" height="64"/></tileset>
        <layer width="100" height="100"><data encoding="csv">{}</data></layer></map>"#,
        cells.join(",")
    );
    std::fs::write(folder.join("level.tmx"), text).expect("the target folder can be written");
    Level::open(folder.join("level.tmx"))
}
