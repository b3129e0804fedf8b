//! Pictures and tile maps in random scenes.

use quadrille::prelude::*;

use crate::screen::Random;

/// Records what `draw` does, and replays it under `transform`.
pub fn replay(
    canvas: &mut Canvas,
    transform: Affine2,
    tint: Color,
    draw: impl FnOnce(&mut Canvas),
) {
    canvas.draw_picture(&Picture::record(draw).tint(tint), transform);
}

pub fn tile_map(canvas: &mut Canvas, random: &mut Random, texture: &Texture, at: Vec2) {
    let mut map = TileMap::new(texture, [3, 3], [40, 3]).unwrap();
    (0..30).for_each(|_| map.set(random.below(40), random.below(3), Tile::new(0)).unwrap());
    canvas.draw_tile_map(&map, Affine2::from_translation(at));
}
