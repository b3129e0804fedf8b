//! Pictures and tile maps in random scenes, and the law that a picture looks as its calls do.

use quadrille::prelude::*;

use super::assert_all_but;
use super::scene::{Assets, Scene};
use crate::screen::Random;

/// Draws a scene directly and from a picture, which is baked at the first of `shifts` and then
/// moved. Gives the direct ones.
pub fn check(screen: &mut Headless, seed: u64, assets: &Assets, shifts: [Vec2; 2]) -> [Image; 2] {
    let draw = |canvas: &mut Canvas| Scene::draw_recordable(seed, assets, canvas);
    let picture = Picture::record(draw);
    shifts.map(|shift| {
        let mut render = |draw: &dyn Fn(&mut Canvas)| {
            screen.render(|canvas| {
                canvas.clear(Scene::background(seed));
                draw(canvas.transform(Affine2::from_translation(shift)));
            })
        };
        let wanted = render(&draw).unwrap();
        let found = render(&|canvas| canvas.draw_picture(&picture, Affine2::IDENTITY)).unwrap();
        // A picture has programs of its own, as a batching mode does.
        assert_all_but(super::TIES, [&found, &wanted], 2, seed, "picture");
        wanted
    })
}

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
    for _ in 0..30 {
        let tile = Tile::new(0).flip_diagonal(random.one_in(3));
        map.set(random.below(40), random.below(3), tile).unwrap();
    }
    canvas.draw_tile_map(&map, Affine2::from_translation(at));
}
