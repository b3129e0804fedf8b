//! Tiled's objects and their templates.

use glam::{Affine2, Vec2};

use super::data;
use crate::assets::exported::json::Node;
use crate::error::Result;
use crate::level::fit::VALUE_MASK;
use crate::level::grid::GridKind;
use crate::level::{LevelGrid, LevelObject, ObjectShape};
use crate::math::{Rect, edges};

/// The class of an object or a tile. Only Tiled 1.9 writes it as `class`; other versions write `type`.
pub(super) fn class(node: &Node) -> Result<String> {
    node.text_or_empty(if node.find_filled("class").is_some() { "class" } else { "type" })
}

/// An object as its file has it, in the map's own units.
#[derive(Clone)]
pub(super) struct Draft {
    object: LevelObject,
    /// The global tile ID, with its flip bits.
    pub gid: u32,
    /// The tile that `gid` refers to in the file that set it.
    pub tile: Option<TileId>,
    pub opacity: f32,
}

impl Draft {
    pub fn new() -> Self {
        Self {
            object: LevelObject { is_visible: true, ..Default::default() },
            gid: 0,
            tile: None,
            opacity: 1.0,
        }
    }

    /// This draft with every field that `node` sets overridden. `resolve` finds the tile of a global ID.
    pub fn overridden(
        mut self,
        node: &Node,
        resolve: impl Fn(u32) -> Option<TileId>,
    ) -> Result<Self> {
        let object = &mut self.object;
        object.id = node.find_filled("id").map_or(Ok(0), |it| it.whole())?.to_string();
        for (field, text) in
            [(&mut object.name, node.text_or_empty("name")?), (&mut object.class, class(node)?)]
        {
            if !text.is_empty() {
                *field = text;
            }
        }
        object.position = node.pair_or(["x", "y"], 0.0)?;
        let size = node.pair_or(["width", "height"], 0.0)?;
        let size = Vec2::select(size.cmpeq(Vec2::ZERO), object.rect.size(), size);
        object.rect = Rect::from_top_left(Vec2::ZERO, size);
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
        if let gid @ 1.. = node.find_filled("gid").map_or(Ok(0), |it| it.whole())? {
            (self.gid, self.tile) = (gid, resolve(gid & VALUE_MASK));
        }
        self.opacity = node.number_or("opacity", self.opacity)?;
        Ok(self)
    }

    /// The object in the level. Tiled projects a shape first, and then turns it.
    pub fn placed(self, grid: &LevelGrid) -> LevelObject {
        let LevelObject { position, rotation, rect, .. } = self.object;
        let mut object = LevelObject { position: Vec2::ZERO, rotation: 0.0, ..self.object };
        let mut projection = grid.projection() * Affine2::from_translation(position);
        if self.gid != 0 || matches!(object.shape, ObjectShape::Text(_) | ObjectShape::Point) {
            projection = Affine2::from_translation(projection.translation);
        } else if grid.kind == GridKind::Isometric && object.shape == ObjectShape::Rect {
            object.shape = ObjectShape::Polygon(edges::corners(rect.edges()).into());
        }
        let object = object.transformed(projection);
        LevelObject { rotation: object.rotation + rotation, ..object }
    }
}

/// One of a tile's collision shapes.
pub(super) fn plain(node: &Node, grid: &LevelGrid) -> Result<LevelObject> {
    Ok(Draft::new().overridden(node, |_| None)?.placed(grid))
}

/// A tileset's index in [`Tilesets::sets`], and a tile's ID within that tileset.
pub(super) type TileId = (usize, u32);
