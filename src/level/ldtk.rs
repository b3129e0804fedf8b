//! LDtk's projects. The editor has already applied its rules, and lists every tile with its place.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{Vec2, ivec2, vec2};

use super::art::{Art, Look, Piece, Pieces};
use super::grid::GridKind;
use super::layer::{Backdrop, Cells};
use super::{
    Level, LevelGrid, LevelLayer, LevelObject, LevelTile, MAX_CELLS, Properties, Property,
};
use super::{spend, within};
use crate::assets::exported::json::Node;
use crate::assets::exported::{corrupt, fault, locate};
use crate::assets::file::Files;
use crate::{Color, ErrorKind, Rect, Result};

type TileData = Arc<HashMap<u32, LevelTile>>;

struct Reader<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    /// The definitions of layers and tilesets, by their `uid`.
    definitions: HashMap<u32, (Node<'a>, TileData)>,
    art: Art,
    /// By texture, corner and opacity.
    looks: HashMap<(usize, [u32; 3]), u32>,
    cell: f32,
    cells_left: usize,
}

pub(super) fn read(files: &dyn Files, path: &Path, root: &Node, most: usize) -> Result<Vec<Level>> {
    let (defs, mut definitions) = (root.get("defs")?, HashMap::default());
    let lists = [defs.get("layers")?, defs.get("tilesets")?];
    for list in &lists {
        for node in list.children()? {
            definitions.insert(node.get("uid")?.whole()?, (node, Arc::new(tile_data(&node)?)));
        }
    }
    let (art, looks) = Default::default();
    let cell = root.number_or("defaultGridSize", 16.0)?;
    let mut reader = Reader { files, path, definitions, art, looks, cell, cells_left: MAX_CELLS };
    let mut levels = Vec::new();
    let mut add = |node: &Node| {
        if levels.len() < most {
            levels.push(match node.find("externalRelPath") {
                Some(name) => {
                    within(files, &locate(files, path, name.text()?), |it| reader.level(it))?
                }
                None => reader.level(node)?,
            });
        }
        Ok(())
    };
    root.each("levels", &mut add)?;
    root.each("worlds", |world| world.each("levels", &mut add))?;
    let art = Arc::new(reader.art);
    levels.iter_mut().flat_map(|level| &mut level.layers).for_each(|layer| layer.art = art.clone());
    Ok(levels)
}

/// What the definition of a layer says about its values, or that of a tileset about its tiles.
fn tile_data(node: &Node) -> Result<HashMap<u32, LevelTile>> {
    let mut data = HashMap::<u32, LevelTile>::default();
    node.each("intGridValues", |it| {
        data.entry(it.get("value")?.whole()?).or_default().class =
            it.text_or_empty("identifier")?;
        Ok(())
    })?;
    let mut set = |tile: &Node, name, value| {
        data.entry(tile.whole()?.saturating_add(1)).or_default().properties.0.insert(name, value);
        Ok(())
    };
    node.each("customData", |it| {
        set(&it.get("tileId")?, "data".into(), Property::Text(it.text_or_empty("data")?))
    })?;
    node.each("enumTags", |tag| {
        tag.each("tileIds", |tile| {
            set(tile, tag.text_or_empty("enumValueId")?, Property::Flag(true))
        })
    })?;
    Ok(data)
}

fn numbers<const N: usize>(node: &Node, key: &str) -> Result<[f32; N]> {
    let wrong = |_| corrupt(node, format!("`{key}` must be {N} numbers"));
    node.list(key, |it| it.number())?.try_into().map_err(wrong)
}

fn point(node: &Node, key: &str) -> Result<Vec2> {
    numbers(node, key).map(Vec2::from)
}

fn square(side: f32, origin: Vec2) -> LevelGrid {
    LevelGrid { size: Vec2::splat(side.max(1.0)), origin, kind: GridKind::Square }
}

impl<'a> Reader<'a> {
    fn definition(&self, uid: &Node) -> Result<(Node<'a>, TileData)> {
        let missing = || corrupt(uid, "the project defines nothing with this number");
        self.definitions.get(&uid.whole()?).cloned().ok_or_else(missing)
    }

    fn texture(&mut self, name: &str) -> Result<usize> {
        self.art.open(self.files, locate(self.files, self.path, name), None)
    }

    fn level(&mut self, node: &Node) -> Result<Level> {
        let bounds = Rect::from_top_left(Vec2::ZERO, node.pair_or(["pxWid", "pxHei"], 0.0)?);
        let (grid, mut layers) = (
            square(self.cell, Vec2::ZERO),
            node.list("layerInstances", |it| self.layer(it, bounds))?,
        );
        if let Some((name, place)) = node.find("bgRelPath").zip(node.find("__bgPos")) {
            let (texture, [x, y, w, h]) =
                (self.texture(name.text()?)?, numbers(&place, "cropRect")?);
            let mut source = Rect::new(x, y, w, h);
            let mut rect = Rect::from_top_left(
                point(&place, "topLeftPx")?,
                source.size() * point(&place, "scale")?,
            );
            let repeats = node.text_or_empty("bgPos")? == "Repeat";
            if repeats {
                let pivot = node.pair_or(["bgPivotX", "bgPivotY"], 0.5)?;
                let corner = (self.art.textures[texture].size() - bounds.size()) * pivot;
                (source, rect) = (bounds.translate(corner.round()), bounds);
                self.art.textures.push(self.art.textures[texture].wrap(crate::Wrap::Repeat));
            }
            let texture = if repeats { self.art.textures.len() - 1 } else { texture };
            let backdrop = Some(Backdrop { texture, source, rect, repeats: [false; 2] });
            layers.push(LevelLayer {
                name: "Background image".into(),
                backdrop,
                ..LevelLayer::new(grid)
            });
        }
        layers.reverse();
        Ok(Level {
            name: node.text_or_empty("identifier")?,
            bounds,
            world_position: node.pair_or(["worldX", "worldY"], 0.0)?,
            background: node.color("__bgColor")?,
            properties: fields(node, &grid)?,
            layers,
        })
    }

    fn layer(&mut self, node: &Node, bounds: Rect) -> Result<LevelLayer> {
        let (definition, values) = self.definition(&node.get("layerDefUid")?)?;
        let offset = node.pair_or(["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0)?;
        let grid = square(node.get("__gridSize")?.number()?, offset);
        let mut layer = LevelLayer {
            name: node.text_or_empty("__identifier")?,
            is_visible: node.flag_or("visible", true)?,
            tint: Color::WHITE.with_alpha(node.number_or("__opacity", 1.0)?),
            parallax: 1.0 - definition.pair_or(["parallaxFactorX", "parallaxFactorY"], 0.0)?,
            objects: node.list("entityInstances", |it| entity(it, &grid))?,
            tiles: values,
            ..LevelLayer::new(grid)
        };
        match definition.flag_or("parallaxScaling", true)? {
            true => layer.scale = layer.parallax.x.max(0.01),
            false => layer.parallax_origin = bounds.center(),
        }

        let (mut cells, mut pieces) = (Cells::default(), Vec::new());
        let (columns, values) =
            (node.get("__cWid")?.count()?.max(1), node.list("intGridCsv", |it| it.whole())?);
        spend(&mut self.cells_left, values.len(), node)?;
        for (index, value) in values.iter().enumerate().filter(|(_, value)| **value != 0) {
            cells.set(ivec2((index % columns) as i32, (index / columns) as i32), *value);
        }
        for key in ["autoLayerTiles", "gridTiles"] {
            let Some(tiles) = node.find(key) else { continue };
            let count = tiles.children()?.count();
            if count == 0 {
                continue;
            }
            spend(&mut self.cells_left, count, node)?;
            let (tileset, data) = self.definition(&node.get("__tilesetDefUid")?)?;
            let built_in = || {
                fault(
                    ErrorKind::Unsupported,
                    node,
                    "its tileset has no image file, as with the editor's own icons",
                )
            };
            let texture = self.texture(tileset.find("relPath").ok_or_else(built_in)?.text()?)?;
            let size = Vec2::splat(tileset.get("tileGridSize")?.number()?);
            let to_center = size / 2.0
                + (grid.size - size) * definition.pair_or(["tilePivotX", "tilePivotY"], 0.0)?;
            for tile in tiles.children()? {
                let (corner, source, opacity) =
                    (point(&tile, "px")? + offset, point(&tile, "src")?, tile.number_or("a", 1.0)?);
                let look =
                    self.looks.entry((texture, [source.x, source.y, opacity].map(f32::to_bits)));
                let look = *look.or_insert_with(|| {
                    self.art.add(Look {
                        opacity,
                        ..Look::new(texture, Rect::from_top_left(source, size))
                    })
                });
                let flips = tile.number_or("f", 0.0)? as u8;
                pieces.push(Piece {
                    center: corner + to_center,
                    look,
                    flip: [flips & 1 != 0, flips & 2 != 0],
                    ..Piece::default()
                });
                if values.is_empty() {
                    cells.set(
                        grid.cell_at(corner + grid.size / 2.0).into(),
                        tile.get("t")?.whole()?.saturating_add(1),
                    );
                }
            }
            if values.is_empty() {
                layer.tiles = data;
            }
        }
        layer.pieces = Arc::new(Pieces::new(pieces, &self.art, grid));
        Ok(LevelLayer { cells: Arc::new(cells), ..layer })
    }
}

fn entity(node: &Node, grid: &LevelGrid) -> Result<LevelObject> {
    let (position, size) =
        (point(node, "px")? + grid.origin, node.pair_or(["width", "height"], 0.0)?);
    Ok(LevelObject {
        id: node.text_or_empty("iid")?,
        class: node.text_or_empty("__identifier")?,
        position,
        rect: Rect::from_top_left(position - size * point(node, "__pivot")?, size),
        is_visible: true,
        properties: fields(node, grid)?,
        ..LevelObject::default()
    })
}

fn fields(owner: &Node, grid: &LevelGrid) -> Result<Properties> {
    let mut properties = Properties::default();
    owner.each("fieldInstances", |field| {
        if let Some(value) = field.find("__value") {
            let value = property(&value, field.get("__type")?.text()?, grid)?;
            properties.0.extend(Some(field.text_or_empty("__identifier")?).zip(value));
        }
        Ok(())
    })?;
    Ok(properties)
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
