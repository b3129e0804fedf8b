//! The objects of a map, which may take their fields from templates and show tiles.

use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, vec2};

use super::objects::Draft;
use super::tilesets::Tilesets;
use crate::assets::exported::corrupt;
use crate::assets::exported::json::Node;
use crate::error::Result;
use crate::level::fit::{Flips, VALUE_MASK};
use crate::level::grid::GridKind;
use crate::level::object::{Filling, ObjectTile};
use crate::level::{LevelCell, LevelGrid, LevelObject, ObjectShape, within};
use crate::math::Rect;

/// The object of the template in `path`. The map need not list its tileset.
pub(super) fn template(sets: &mut Tilesets, path: &Path) -> Result<Draft> {
    within(sets.files, path, |root| {
        let tileset = match root.find("tileset") {
            Some(node) => Some((sets.open(&node, path)?, node.get("firstgid")?.whole()?)),
            None => None,
        };
        let resolve =
            |gid: u32| tileset.and_then(|(set, first)| Some((set, gid.checked_sub(first)?)));
        Draft::new().overridden(&root.get("object")?, resolve)
    })
}

pub(super) fn read(
    node: &Node,
    template: Option<&Draft>,
    sets: &mut Tilesets,
    grid: &LevelGrid,
) -> Result<LevelObject> {
    let draft = template.cloned().unwrap_or_else(Draft::new);
    let draft = draft.overridden(node, |gid| sets.resolve(gid))?;
    let Draft { gid, tile: id, opacity, .. } = draft;
    let mut object = draft.placed(grid);
    if gid & VALUE_MASK == 0 {
        return Ok(object);
    }

    let tile = id.and_then(|id| sets.tile(id)).unwrap_or_else(|| {
        let cause = format!("no tileset has the tile {}, so it is not drawn", gid & VALUE_MASK);
        sets.warnings.add(corrupt(node, cause));
        Default::default()
    });
    let (set, fit) = (id.map(|(set, _)| &sets.sets[set]), tile.fit);
    let usual = vec2(if grid.kind == GridKind::Isometric { 0.5 } else { 0.0 }, 1.0);
    let alignment = set.and_then(|set| set.alignment).unwrap_or(usual);
    let size = Vec2::select(object.rect.size().cmpeq(Vec2::ZERO), fit.natural, object.rect.size());
    let corner = object.position + size * (fit.offset / fit.natural.max(Vec2::ONE) - alignment);
    (object.shape, object.rect) = (ObjectShape::Tile, Rect::from_top_left(corner, size));
    let about = set.zip(id).and_then(|(set, (_, id))| set.data.get(&id));
    let cell = id.and_then(|id| sets.gid(id)).map(|value| LevelCell(gid).with_value(value));
    let flips = Flips::of(gid, grid.is_hexagonal());
    object.tile = Some(ObjectTile {
        // A placeholder, replaced by the map's art once that is complete.
        art: Arc::default(),
        look: tile.look,
        filling: Filling::Tile { cell, flips, fit, about: about.cloned() },
        opacity,
        placed: [object.position, corner],
    });
    if let Some(about) = about {
        let own = std::mem::replace(&mut object.properties, about.properties.clone());
        object.properties.0.extend(own.0);
        if object.class.is_empty() {
            object.class.clone_from(&about.class);
        }
    }
    Ok(object)
}
