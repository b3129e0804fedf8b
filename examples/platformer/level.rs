//! What the game asks of its level. Open `assets/level.tmx` in Tiled to change it.

use quadrille::prelude::*;

pub const TILE: f32 = 16.0;

/// The class of the tile at a point. Past its edges, the level goes on as it ends.
pub fn at(level: &Level, point: Vec2) -> &str {
    let Ok(ground) = level.layer("ground") else { return "" };
    let value = ground.value_at(point.clamp(Vec2::ZERO, level.bounds.size() - 1.0));
    ground.tile(value).map_or("", |tile| &tile.class)
}

pub fn is_wall(level: &Level, point: Vec2) -> bool {
    matches!(at(level, point), "earth" | "door")
}

/// The middle of a lever near `point` that has not been pulled.
pub fn lever_near(level: &Level, point: Vec2) -> Option<Vec2> {
    let ground = level.layer("ground").ok()?;
    let is_unpulled = |it: &Vec2| {
        let [column, row] = ground.grid.cell_at(*it);
        at(level, *it) == "lever" && !ground.cell(column, row).flips()[0]
    };
    ground
        .cells_in(Rect::from_center(point, Vec2::splat(TILE)))
        .map(|(cell, _)| cell.center())
        .find(is_unpulled)
}

/// Flips a lever over, and takes the lowest three tiles of the door beside it away.
pub fn pull(level: &mut Level, lever: Vec2) -> quadrille::Result<()> {
    let ground = level.layer_mut("ground")?;
    let [column, row] = ground.grid.cell_at(lever);
    ground.set_cell(column, row, ground.cell(column, row).flip_x(true))?;
    (0..3).try_for_each(|up| ground.set_cell(column + 1, row - up, 0))
}

pub fn is_floor(level: &Level, point: Vec2) -> bool {
    matches!(at(level, point), "earth" | "plank")
}

pub fn find<'a>(level: &'a Level, class: &'a str) -> impl Iterator<Item = Vec2> {
    level.objects().filter(move |object| object.class == class).map(|object| object.position)
}
