//! Lists the lights that reach each tile of the view, so that a pixel pays for no others.

use glam::{UVec2, Vec2, uvec2};

use super::Placed;
use super::lists::Lists;
use crate::math::edges;

const SMALLEST_SIDE: u32 = 32;
/// Tiles grow until the table and its lists fit in this many words.
pub(super) const MOST_WORDS: usize = 1 << 17;

#[derive(Clone, Copy)]
pub(super) struct Tiles {
    /// The side of a tile, in pixels.
    pub side: u32,
    pub counts: UVec2,
}

impl Tiles {
    /// Appends each tile's list of lights to `words`. `lights` come with the addresses of their records.
    pub fn write<'a>(
        pixels: [u32; 2],
        lights: impl Iterator<Item = (&'a Placed, u32)> + Clone,
        lists: &mut Lists,
        words: &mut Vec<u32>,
    ) -> Self {
        let of_side = |side: u32| Self {
            side,
            counts: pixels.map(|length| length.div_ceil(side).max(1)).into(),
        };
        let mut tiles = of_side(SMALLEST_SIDE);
        while tiles.words(lights.clone().map(|(light, _)| light)) >= MOST_WORDS {
            tiles = of_side(tiles.side * 2);
        }

        lists.clear();
        for (light, address) in lights {
            let (low, high) = tiles.under(light);
            for tile in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| uvec2(x, y))) {
                let [from, to] = [tile, tile + 1].map(|corner| (corner * tiles.side).as_vec2());
                if light.reaches(edges::between(from, to)) {
                    lists.push(tile.y * tiles.counts.x + tile.x, address);
                }
            }
        }
        lists.write(tiles.counts.element_product(), words);
        tiles
    }

    /// The first tile of the box around `light`, and the one past its last.
    fn under(self, light: &Placed) -> (UVec2, UVec2) {
        let tile = |point: Vec2| (point / self.side as f32).as_uvec2().min(self.counts - 1);
        (tile(light.position - light.reach), tile(light.position + light.reach) + 1)
    }

    fn words<'a>(self, lights: impl Iterator<Item = &'a Placed>) -> usize {
        let boxes = lights.map(|light| self.under(light)).map(|(low, high)| high - low);
        boxes.chain([self.counts]).map(|size| size.element_product() as usize).sum()
    }
}
