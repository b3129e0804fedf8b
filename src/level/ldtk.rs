//! LDtk's projects. The editor has already applied its rules, and lists every tile with its place.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{Vec2, ivec2, vec2};

use super::art::{Art, Look, Piece, Pieces};
use super::fit::{Flips, VALUE_MASK};
use super::layer::{Backdrop, Cells};
use super::{
    Level, LevelGrid, LevelLayer, LevelObject, LevelTile, MAX_CELLS, Properties, Property,
};
use super::{spend, within};
use crate::assets::exported::json::Node;
use crate::assets::exported::{Warnings, corrupt, fault, locate};
use crate::assets::file::Files;
use crate::{Color, ErrorKind, Rect, Result};

/// What the editor leaves between the levels of a linear world, whose places it does not save.
const LINEAR_GAP: f32 = 48.0;

type TileData = Arc<HashMap<u32, LevelTile>>;

struct Reader<'a> {
    files: &'a dyn Files,
    warnings: &'a Warnings,
    path: &'a Path,
    /// The definitions of layers, tilesets and entities, by their `uid`.
    definitions: HashMap<u32, (Node<'a>, TileData)>,
    art: Art,
    /// By texture, source and opacity.
    looks: HashMap<(usize, [u32; 5]), u32>,
    cell: f32,
    cells_left: usize,
}

pub(super) fn read(
    files: &dyn Files,
    warnings: &Warnings,
    path: &Path,
    root: &Node,
    most: usize,
) -> Result<(Vec<Level>, Art)> {
    let (defs, mut definitions) = (root.get("defs")?, HashMap::default());
    let lists = ["layers", "tilesets", "entities"].map(|key| defs.find(key));
    for list in lists.iter().flatten() {
        for node in list.children()? {
            definitions.insert(node.get("uid")?.whole()?, (node, Arc::new(tile_data(&node)?)));
        }
    }
    let (art, looks) = Default::default();
    let cell = root.number_or("defaultGridSize", 16.0)?;
    let mut reader =
        Reader { files, warnings, path, definitions, art, looks, cell, cells_left: MAX_CELLS };
    let mut levels = Vec::new();
    let mut add_world = |world: &Node| {
        let direction = match &*world.text_or_empty("worldLayout")? {
            "LinearHorizontal" => Some(Vec2::X),
            "LinearVertical" => Some(Vec2::Y),
            _ => None,
        };
        let mut next = Vec2::ZERO;
        world.each("levels", |node| {
            if levels.len() < most {
                let mut level = reader.listed_level(node)?;
                if let Some(direction) = direction {
                    level.world_position = next;
                    next += direction * (level.bounds.size() + LINEAR_GAP);
                }
                levels.push(level);
            }
            Ok(())
        })
    };
    add_world(root)?;
    root.each("worlds", add_world)?;
    Ok((levels, reader.art))
}

/// What the definition of a layer says about its values, or that of a tileset about its tiles.
fn tile_data(node: &Node) -> Result<HashMap<u32, LevelTile>> {
    let mut data = HashMap::<u32, LevelTile>::default();
    node.each("intGridValues", |it| {
        // Old projects number them by their order.
        let value = it.find("value").map_or(Ok(data.len() as u32 + 1), |it| it.whole())?;
        data.entry(value).or_default().class = it.text_or_empty("identifier")?;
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

impl<'a> Reader<'a> {
    /// The definition that the member `key` of `node` refers to, unless it is gone.
    fn definition(&self, node: &Node, key: &str) -> Option<(Node<'a>, TileData)> {
        let found = node.get(key).and_then(|uid| {
            let missing = || corrupt(uid, "the project defines nothing with this number");
            self.definitions.get(&uid.whole()?).cloned().ok_or_else(missing)
        });
        self.warnings.ok(found)
    }

    fn texture(&mut self, name: &str) -> Result<Option<usize>> {
        self.art.open(self.files, self.warnings, &locate(self.files, self.path, name), None)
    }

    /// A level of the project's list. If its own file is missing, it has no layers.
    fn listed_level(&mut self, node: &Node) -> Result<Level> {
        let Some(name) = node.find("externalRelPath") else { return self.level(node) };
        let level =
            within(self.files, &locate(self.files, self.path, name.text()?), |it| self.level(it));
        self.warnings.found(level)?.map_or_else(|| self.level(node), Ok)
    }

    fn level(&mut self, node: &Node) -> Result<Level> {
        let bounds = Rect::from_top_left(Vec2::ZERO, node.pair_or(["pxWid", "pxHei"], 0.0)?);
        let grid = LevelGrid::square(self.cell, Vec2::ZERO);
        let mut layers = node.list("layerInstances", |it| self.layer(it, bounds))?;
        if let Some(name) = node.find("bgRelPath")
            && let Some((texture, place)) = self.texture(name.text()?)?.zip(node.find("__bgPos"))
        {
            let [x, y, w, h] = numbers(&place, "cropRect")?;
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
            background: self.warnings.ok(node.color("__bgColor")).flatten(),
            properties: self.fields(node, &grid)?,
            layers,
            warnings: Arc::default(),
        })
    }

    fn layer(&mut self, node: &Node, bounds: Rect) -> Result<LevelLayer> {
        // A layer's own node has none of a definition's members, so they take their defaults.
        let found = self.definition(node, "layerDefUid");
        let (definition, values) = found.unwrap_or((*node, Arc::default()));
        let offset = node.pair_or(["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0)?;
        let grid = LevelGrid::square(node.get("__gridSize")?.number()?, offset);
        let mut layer = LevelLayer {
            name: node.text_or_empty("__identifier")?,
            is_visible: node.flag_or("visible", true)?,
            tint: Color::WHITE.with_alpha(node.number_or("__opacity", 1.0)?),
            parallax: 1.0 - definition.pair_or(["parallaxFactorX", "parallaxFactorY"], 0.0)?,
            objects: node.list("entityInstances", |it| self.entity(it, &grid))?,
            tiles: values,
            ..LevelLayer::new(grid)
        };
        match definition.flag_or("parallaxScaling", true)? {
            true => layer.scale = layer.parallax.x.max(0.01),
            false => layer.parallax_origin = bounds.center(),
        }

        let (mut cells, columns) = (Cells::default(), node.get("__cWid")?.count()?.max(1));
        let mut values: Vec<_> = (0..).zip(node.list("intGridCsv", |it| it.exact())?).collect();
        if values.is_empty() {
            // Old projects list only the cells that are filled, and count values from 0.
            let cell = |it: &Node| Ok((it.get("coordId")?.count()?, it.get("v")?.exact()? + 1.0));
            values = node.list("intGrid", cell)?;
        }
        spend(&mut self.cells_left, values.len(), node)?;
        for (index, value) in values.iter().filter(|(_, value)| *value >= 1.0) {
            let cell = ivec2((index % columns) as i32, (index / columns) as i32);
            cells.set(cell, VALUE_MASK.min(*value as u32));
        }

        let mut tiles = node.list("autoLayerTiles", PlacedTile::read)?;
        tiles.extend(node.list("gridTiles", PlacedTile::read)?);
        spend(&mut self.cells_left, tiles.len(), node)?;
        let tileset =
            if tiles.is_empty() { None } else { self.definition(node, "__tilesetDefUid") };
        if values.is_empty() {
            layer.tiles = tileset.as_ref().map_or(layer.tiles, |(_, data)| data.clone());
            for tile in &tiles {
                cells.set(grid.cell_at(offset + tile.corner + grid.size / 2.0).into(), tile.cell);
            }
        }
        if let Some((tileset, _)) = tileset {
            let pivot = definition.pair_or(["tilePivotX", "tilePivotY"], 0.0)?;
            let pieces = self.pieces(&tiles, &tileset, &grid, pivot, bounds)?;
            layer.pieces = Arc::new(Pieces::new(pieces, &self.art, grid));
        }
        Ok(LevelLayer { cells: Arc::new(cells), ..layer })
    }

    /// The `pivot` of each tile lies on that of its cell. As in the editor, `bounds` cut them off.
    fn pieces(
        &mut self,
        tiles: &[PlacedTile],
        tileset: &Node,
        grid: &LevelGrid,
        pivot: Vec2,
        bounds: Rect,
    ) -> Result<Vec<Piece>> {
        let Some(name) = tileset.find("relPath") else {
            let cause = "it has no image file, as with the editor's own icons, so it is not drawn";
            self.warnings.add(fault(ErrorKind::Unsupported, tileset, cause));
            return Ok(Vec::new());
        };
        let Some(texture) = self.texture(name.text()?)? else { return Ok(Vec::new()) };
        let image = Rect::from_top_left(Vec2::ZERO, self.art.textures[texture].size());
        let (size, mut pieces) = (Vec2::splat(tileset.get("tileGridSize")?.number()?), Vec::new());
        for tile in tiles {
            let (flips, whole) =
                (Flips::of(tile.cell, false), Rect::from_top_left(tile.source, size));
            let Some(held) = whole.intersection(image).filter(|_| image.contains(tile.source))
            else {
                let cause = format!(
                    "it has no tile {}, so that is not drawn",
                    (tile.cell & VALUE_MASK) - 1
                );
                self.warnings.add(corrupt(tileset, cause));
                continue;
            };
            let off_center = (grid.size - size) * (pivot - 0.5) * flips.signs();
            let center = grid.origin + tile.corner + grid.size / 2.0 + off_center;
            let area = Rect::from_center(
                center + (held.center() - whole.center()) * flips.signs(),
                held.size(),
            );
            let cut = if bounds.size() == Vec2::ZERO { area } else { bounds };
            let Some(area) = area.intersection(cut) else { continue };
            let source = Rect::from_center(
                whole.center() + (area.center() - center) * flips.signs(),
                area.size(),
            );
            let key = [source.x, source.y, source.w, source.h, tile.opacity].map(f32::to_bits);
            let look =
                || self.art.add(Look { opacity: tile.opacity, ..Look::new(texture, source) });
            let look = *self.looks.entry((texture, key)).or_insert_with(look);
            pieces.push(Piece { center: area.center(), look, flips });
        }
        Ok(pieces)
    }

    fn entity(&self, node: &Node, grid: &LevelGrid) -> Result<LevelObject> {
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
        Ok(LevelObject {
            id: node.text_or_empty("iid")?,
            class: node.text_or_empty("__identifier")?,
            position,
            rect: Rect::from_top_left(position - size * pivot, size),
            is_visible: true,
            properties: self.fields(node, grid)?,
            ..LevelObject::default()
        })
    }

    /// A field whose value is not of its type is left out.
    fn fields(&self, owner: &Node, grid: &LevelGrid) -> Result<Properties> {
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

/// A tile as a layer lists it.
struct PlacedTile {
    corner: Vec2,
    source: Vec2,
    opacity: f32,
    /// One more than its ID, with its flips.
    cell: u32,
}

impl PlacedTile {
    fn read(node: &Node) -> Result<Self> {
        let (id, flips) = (node.number_or("t", 0.0)? as u32, node.number_or("f", 0.0)? as u32);
        Ok(Self {
            corner: point(node, "px")?,
            source: point(node, "src")?,
            opacity: node.number_or("a", 1.0)?,
            cell: VALUE_MASK.min(id.saturating_add(1)) | (flips & 3).reverse_bits(),
        })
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
