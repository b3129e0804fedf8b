//! Levels: as their files have them, with cells that are set, and sorted by y.

use std::sync::LazyLock;

use quadrille::prelude::*;

use crate::screen::Random;

static LEVELS: LazyLock<[Level; 2]> = LazyLock::new(|| {
    let open = |name| Level::open(format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    ["examples/platformer/assets/level.tmx", "tests/things.ldtk"].map(open)
});

pub fn draw(canvas: &mut Canvas, random: &mut Random, window: Rect) {
    let center = random.point(vec2(900.0, 180.0));
    // What follows takes nothing more from the scene's own numbers.
    let mut random = Random(center.x.to_bits().into());
    canvas.camera(&Camera::new(center).viewport(window)).draw_level(&LEVELS[0], 0.0);

    let mut things = LEVELS[1].clone();
    for _ in 0..random.below(4) {
        let cell = LevelCell::new(random.below(20)).flip_x(random.one_in(2));
        things.layers[0].set_cell(random.below(3) as i32, random.below(3) as i32, cell).unwrap();
    }
    let canvas = canvas.camera(&Camera::new(Vec2::ZERO).viewport(window));
    let canvas = if random.one_in(2) { canvas.y_sorted() } else { canvas };
    canvas.draw_level(&things, 0.0);
    things.objects().for_each(|it| canvas.draw_level_object(it, 0.0));
}
