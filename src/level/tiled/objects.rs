//! Tiled's objects and their templates.

use std::path::Path;

use glam::{Vec2, vec2};

use super::tilesets::Tilesets;
use super::{ID_MASK, data, piece};
use crate::assets::exported::json::Node;
use crate::assets::exported::{corrupt, locate};
use crate::level::grid::GridKind;
use crate::level::{LevelGrid, LevelObject, ObjectShape, within};
use crate::{Rect, Result};

/// Tiled 1.9 alone calls it a class.
pub(super) fn class(node: &Node) -> Result<String> {
    node.text_or_empty(if node.find("class").is_some() { "class" } else { "type" })
}

/// An object as its file has it, in the map's own units.
#[derive(Clone)]
pub(super) struct Draft {
    object: LevelObject,
    gid: u32,
    opacity: f32,
}

impl Draft {
    fn new() -> Self {
        Self {
            object: LevelObject { is_visible: true, ..Default::default() },
            gid: 0,
            opacity: 1.0,
        }
    }

    /// With all that `node` says in place of what this does.
    fn overridden(mut self, node: &Node) -> Result<Self> {
        let object = &mut self.object;
        object.id = node.find("id").map_or(Ok(0), |it| it.whole())?.to_string();
        for (field, text) in
            [(&mut object.name, node.text_or_empty("name")?), (&mut object.class, class(node)?)]
        {
            if !text.is_empty() {
                *field = text;
            }
        }
        object.position = node.pair_or(["x", "y"], 0.0)?;
        object.rect.w = node.number_or("width", object.rect.w)?;
        object.rect.h = node.number_or("height", object.rect.h)?;
        object.rotation = node.number_or("rotation", object.rotation.to_degrees())?.to_radians();
        object.is_visible = node.flag_or("visible", object.is_visible)?;
        data::properties(node, &mut object.properties)?;

        let points = |key| node.list(key, |point| point.pair_or(["x", "y"], 0.0));
        for key in ["ellipse", "capsule", "point", "polygon", "polyline", "text"] {
            let Some(member) = node.find(key).filter(|it| it.flag().unwrap_or(true)) else {
                continue;
            };
            object.shape = match key {
                "ellipse" => ObjectShape::Ellipse,
                "capsule" => ObjectShape::Capsule,
                "point" => ObjectShape::Point,
                "polygon" => ObjectShape::Polygon(points(key)?),
                "polyline" => ObjectShape::Polyline(points(key)?),
                _ => ObjectShape::Text(member.text_or_empty("text")?),
            };
        }
        self.gid = node.find("gid").map_or(Ok(self.gid), |it| it.whole())?;
        self.opacity = node.number_or("opacity", self.opacity)?;
        Ok(self)
    }

    /// `place` brings a point into the level.
    fn placed(self, place: impl Fn(Vec2) -> Vec2) -> LevelObject {
        let mut object = self.object;
        if let ObjectShape::Polygon(points) | ObjectShape::Polyline(points) = &mut object.shape {
            points.iter_mut().for_each(|point| *point = place(object.position + *point));
        }
        object.position = place(object.position);
        object.rect = object
            .shape
            .bounds()
            .unwrap_or(Rect::from_top_left(object.position, object.rect.size()));
        object
    }
}

/// One of a tile's collision shapes.
pub(super) fn plain(node: &Node) -> Result<LevelObject> {
    Ok(Draft::new().overridden(node)?.placed(|point| point))
}

/// The object of the template in `path`, with its tile renumbered for the map.
pub(super) fn template(sets: &Tilesets, path: &Path) -> Result<Draft> {
    within(sets.files, path, |root| {
        let mut draft = Draft::new().overridden(&root.get("object")?)?;
        if let Some(node) = root.find("tileset") {
            // The two files reach it by different ways, which end alike.
            let file = locate(sets.files, path, node.get("source")?.text()?);
            let shared = |other: &Path| {
                other.iter().rev().zip(file.iter().rev()).take_while(|(a, b)| a == b).count()
            };
            let alike =
                sets.sets.iter().filter_map(|set| Some((shared(set.file.as_ref()?), set.first)));
            let missing = || corrupt(node, "the map lacks this tileset");
            let (_, first) = alike.filter(|it| it.0 > 0).max().ok_or_else(missing)?;
            draft.gid = draft.gid.wrapping_sub(node.get("firstgid")?.whole()?).wrapping_add(first);
        }
        Ok(draft)
    })
}

pub(super) fn read(
    node: &Node,
    template: Option<&Draft>,
    sets: &mut Tilesets,
    grid: &LevelGrid,
) -> Result<LevelObject> {
    let mut draft = template.cloned().unwrap_or_else(Draft::new).overridden(node)?;
    let Draft { gid, opacity, .. } = draft;
    let is_isometric = grid.kind == GridKind::Isometric;
    if is_isometric && gid == 0 && draft.object.shape == ObjectShape::Rect {
        draft.object.shape =
            ObjectShape::Polygon(crate::math::edges::corners(draft.object.rect.edges()).into());
    }
    let mut object = draft.placed(|point| match is_isometric {
        true => grid.origin + grid.projected(point / grid.size.y) + vec2(grid.size.x / 2.0, 0.0),
        false => grid.origin + point,
    });
    if gid == 0 {
        return Ok(object);
    }

    let (look, set) = sets.look(gid & ID_MASK, node)?;
    let (offset, alignment) = (set.offset, set.alignment);
    let alignment = alignment.unwrap_or(vec2(if is_isometric { 0.5 } else { 0.0 }, 1.0));
    let natural = sets.art.looks[look as usize].source.size();
    let size = Vec2::select(object.rect.size().cmpeq(Vec2::ZERO), natural, object.rect.size());
    object.rect =
        Rect::from_top_left(object.position + size * (offset / natural - alignment), size);
    (object.shape, object.piece) = (ObjectShape::Tile, Some((piece(gid, look, false), opacity)));
    if let Some(tile) = sets.tiles.get(&(gid & ID_MASK)) {
        let own = std::mem::replace(&mut object.properties, tile.properties.clone());
        object.properties.0.extend(own.0);
        if object.class.is_empty() {
            object.class.clone_from(&tile.class);
        }
    }
    Ok(object)
}
