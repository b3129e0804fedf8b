//! What the game asks of its level. Open `assets/level.tmx` in Tiled to change it.

use quadrille::prelude::*;

pub const TILE: f32 = 16.0;

/// The class of the tile at a point. Past its edges, the level goes on as it ends.
pub fn at(level: &Level, point: Vec2) -> &str {
    let Ok(ground) = level.layer("ground") else { return "" };
    let value = ground.value_at(point.clamp(Vec2::ZERO, level.bounds.size() - 1.0));
    ground.tile(value).map_or("", |tile| &tile.class)
}

pub fn is_floor(level: &Level, point: Vec2) -> bool {
    matches!(at(level, point), "earth" | "plank")
}

pub fn find<'a>(level: &'a Level, class: &'a str) -> impl Iterator<Item = Vec2> {
    level.objects().filter(move |object| object.class == class).map(|object| object.position)
}
