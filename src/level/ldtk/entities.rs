//! LDtk's entities, and the fields that they and levels have.

use std::sync::Arc;

use glam::{Vec2, vec2};

use super::{Reader, numbers, point};
use crate::assets::exported::corrupt;
use crate::assets::exported::json::Node;
use crate::error::Result;
use crate::level::art::TileImage;
use crate::level::object::{Filling, ObjectTile};
use crate::level::{LevelGrid, LevelObject, Properties, Property};
use crate::math::Rect;

impl Reader<'_> {
    pub fn entity(&mut self, node: &Node, grid: &LevelGrid) -> Result<LevelObject> {
        // Old projects have the size and the pivot only in the definition.
        let is_old = node.find("__pivot").and(node.find("width")).is_none();
        let found = is_old.then(|| self.definition(node, "defUid")).flatten();
        let definition = found.map_or(*node, |(definition, _)| definition);
        let sized = if node.find("width").is_some() { node } else { &definition };
        let pivot = match node.find("__pivot") {
            Some(_) => point(node, "__pivot")?,
            None => definition.pair_or(["pivotX", "pivotY"], 0.0)?,
        };
        let (position, size) =
            (point(node, "px")? + grid.origin, sized.pair_or(["width", "height"], 0.0)?);
        let rect = Rect::from_top_left(position - size * pivot, size);
        Ok(LevelObject {
            tile: self.sprite(node, pivot, [position, rect.top_left()])?,
            id: node.text_or_empty("iid")?,
            class: node.text_or_empty("__identifier")?,
            position,
            rect,
            is_visible: true,
            properties: self.fields(node, grid)?,
            ..LevelObject::default()
        })
    }

    /// The tile that the editor shows for an entity, which one of its fields may have chosen.
    fn sprite(
        &mut self,
        entity: &Node,
        pivot: Vec2,
        placed: [Vec2; 2],
    ) -> Result<Option<ObjectTile>> {
        let Some(tile) = entity.find("__tile") else { return Ok(None) };
        // The editor's own icons have no file.
        let name = self
            .definition(&tile, "tilesetUid")
            .map(|(it, _)| it.text_or_empty("relPath"))
            .transpose()?;
        let Some(texture) =
            name.filter(|it| !it.is_empty()).map_or(Ok(None), |it| self.texture(&it))?
        else {
            return Ok(None);
        };
        let source = match tile.find("srcRect") {
            Some(_) => numbers(&tile, "srcRect").map(|[x, y, w, h]| Rect::new(x, y, w, h))?,
            None => {
                Rect::from_top_left(tile.pair_or(["x", "y"], 0.0)?, tile.pair_or(["w", "h"], 0.0)?)
            }
        };
        let image = Rect::from_top_left(Vec2::ZERO, self.art.textures[texture].size());
        let outside = || corrupt(tile, "this is not within its image, so the entity has no sprite");
        let Some(source) = self.warnings.ok(source.intersection(image).ok_or_else(outside)) else {
            return Ok(None);
        };

        let definition = self.definition(entity, "defUid").map_or(*entity, |(it, _)| it);
        let scaled = |scale, is_cropped| Filling::Scaled { scale, pivot, is_cropped };
        let filling = match &*definition.text_or_empty("tileRenderMode")? {
            "Stretch" => scaled(|fill| fill, true),
            "Cover" => scaled(|fill| Vec2::splat(fill.max_element()), true),
            "FullSizeCropped" | "Crop" => scaled(|_| Vec2::ONE, true),
            "FullSizeUncropped" => scaled(|_| Vec2::ONE, false),
            "Repeat" => Filling::Patch([0.0; 4]),
            "NineSlice" => {
                let [top, right, bottom, left] =
                    self.warnings.ok(numbers(&definition, "nineSliceBorders")).unwrap_or_default();
                Filling::Patch([left, top, right, bottom])
            }
            _ => scaled(|fill| Vec2::splat(fill.min_element()), true),
        };
        let (look, opacity) = (
            Some(self.look(TileImage::new(texture, source))),
            definition.number_or("tileOpacity", 1.0)?,
        );
        Ok(Some(ObjectTile { art: Arc::default(), look, filling, opacity, placed }))
    }

    /// Reads the fields of `owner`. A field whose value is not of its type is left out.
    pub fn fields(&self, owner: &Node, grid: &LevelGrid) -> Result<Properties> {
        let mut properties = Properties::default();
        owner.each("fieldInstances", |field| {
            if let Some(value) = field.find("__value") {
                let value = self.warnings.ok(property(&value, field.get("__type")?.text()?, grid));
                properties
                    .0
                    .extend(Some(field.text_or_empty("__identifier")?).zip(value.flatten()));
            }
            Ok(())
        })?;
        Ok(properties)
    }
}

fn property(value: &Node, kind: &str, grid: &LevelGrid) -> Result<Option<Property>> {
    if value.is_null() {
        return Ok(None);
    } else if let Some(kind) = kind.strip_prefix("Array<") {
        let items = value.children()?.map(|item| property(&item, kind.trim_end_matches('>'), grid));
        return Ok(Some(Property::List(
            items.filter_map(Result::transpose).collect::<Result<_>>()?,
        )));
    }
    Ok(Some(match kind {
        "Int" | "Float" => Property::Number(value.exact()?),
        "Bool" => Property::Flag(value.flag()?),
        "Color" => return Ok(value.as_color()?.map(Property::Color)),
        "EntityRef" => Property::Text(value.text_or_empty("entityIid")?),
        "Point" => Property::Point(
            grid.origin + (value.pair_or(["cx", "cy"], 0.0)? + vec2(0.5, 0.5)) * grid.size,
        ),
        "Tile" => {
            let member =
                |it: Node| Ok((it.key().unwrap_or_default().into(), Property::Number(it.exact()?)));
            Property::Group(Properties(value.children()?.map(member).collect::<Result<_>>()?))
        }
        _ => Property::Text(value.text()?.into()),
    }))
}
