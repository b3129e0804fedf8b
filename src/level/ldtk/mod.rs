//! LDtk's projects. The editor has already applied its rules, and lists every tile with its place.

mod entities;
mod world;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{IVec2, Vec2, ivec2};

pub use self::world::{LevelSide, Neighbour};
use super::art::{Art, TileImage};
use super::cell::Cells;
use super::fit::{Flips, TileFit, VALUE_MASK};
use super::layer::Backdrop;
use super::palette::{Palette, Sheet, Source};
use super::pieces::{Piece, Pieces};
use super::{Level, LevelGrid, LevelLayer, LevelTile, MAX_CELLS, Property, spend, within};
use crate::assets::TileGrid;
use crate::assets::exported::json::Node;
use crate::assets::exported::{Warnings, corrupt, fault, locate};
use crate::assets::file::Files;
use crate::error::{ErrorKind, Result};
use crate::math::{Color, Rect};

type TileData = Arc<HashMap<u32, Arc<LevelTile>>>;

struct Reader<'a> {
    files: &'a dyn Files,
    warnings: &'a Warnings,
    path: &'a Path,
    /// The definitions of layers, tilesets and entities, by their `uid`.
    definitions: HashMap<u32, (Node<'a>, TileData)>,
    art: Art,
    /// The indices of the looks made so far, by texture, source and opacity.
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
            definitions.insert(node.get("uid")?.whole()?, (node, tile_data(&node)?));
        }
    }
    let (art, looks) = Default::default();
    let cell = root.number_or("defaultGridSize", 16.0)?;
    let mut reader =
        Reader { files, warnings, path, definitions, art, looks, cell, cells_left: MAX_CELLS };
    Ok((reader.levels(root, most)?, reader.art))
}

/// What the definition of a layer says about its values, or that of a tileset about its tiles.
fn tile_data(node: &Node) -> Result<TileData> {
    let mut data = HashMap::<u32, LevelTile>::default();
    node.each("intGridValues", |it| {
        // Old projects number the values by their order.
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
    Ok(Arc::new(data.into_iter().map(|(value, tile)| (value, tile.into())).collect()))
}

fn numbers<const N: usize>(node: &Node, key: &str) -> Result<[f32; N]> {
    let wrong = |_| corrupt(node, format!("`{key}` must be {N} numbers"));
    node.list(key, |it| it.number())?.try_into().map_err(wrong)
}

fn point(node: &Node, key: &str) -> Result<Vec2> {
    numbers(node, key).map(Vec2::from)
}

impl<'a> Reader<'a> {
    /// The definition that the member `key` of `node` refers to. None, with a warning, if it is missing.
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
                self.art
                    .textures
                    .push(self.art.textures[texture].wrap(crate::assets::Wrap::Repeat));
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
            id: world::id(node, ["iid", "uid"])?,
            world_depth: node.number_or("worldDepth", 0.0)? as i32,
            world_position: node.pair_or(["worldX", "worldY"], 0.0)?,
            background: self.warnings.ok(node.color("__bgColor")).flatten(),
            properties: self.fields(node, &grid)?,
            layers,
            ..Level::new(node.text_or_empty("identifier")?, bounds)
        })
    }

    fn layer(&mut self, node: &Node, bounds: Rect) -> Result<LevelLayer> {
        // Without a definition the layer's own node stands in. It lacks those members, so they take defaults.
        let found = self.definition(node, "layerDefUid");
        let (definition, values) = found.unwrap_or((*node, Arc::default()));
        let offset = node.pair_or(["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0)?;
        let grid = LevelGrid::square(node.get("__gridSize")?.number()?, offset);
        let mut layer = LevelLayer {
            name: node.text_or_empty("__identifier")?,
            class: node.text_or_empty("__type")?,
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
        // An empty layer of tiles needs its tileset once a cell is set.
        let has_tileset =
            !tiles.is_empty() || values.is_empty() && node.find("__tilesetDefUid").is_some();
        let tileset = has_tileset.then(|| self.definition(node, "__tilesetDefUid")).flatten();
        if values.is_empty() {
            layer.tiles = tileset.as_ref().map_or(layer.tiles, |(_, data)| data.clone());
            for tile in &tiles {
                cells.set(tile.place(&grid), tile.cell);
            }
        }
        if let Some((tileset, _)) = tileset {
            let pivot = definition.pair_or(["tilePivotX", "tilePivotY"], 0.0)?;
            let sheet = self.sheet(&tileset)?;
            layer.pieces = Arc::new(self.pieces(&tiles, (&tileset, &sheet), &grid, pivot, bounds));
            let sheets = values.is_empty().then_some((1, sheet)).into_iter().collect();
            layer.palette = Arc::new(Palette { sheets, pivot: Some(pivot), ..Palette::default() });
        }
        Ok(LevelLayer { cells: Arc::new(cells), ..layer })
    }

    fn sheet(&mut self, tileset: &Node) -> Result<Sheet> {
        let Some(name) = tileset.find("relPath") else {
            let cause = "it has no image file, as with the editor's own icons, so it is not drawn";
            self.warnings.add(fault(ErrorKind::Unsupported, tileset, cause));
            return Ok(Sheet::default());
        };
        let Some(texture) = self.texture(name.text()?)? else { return Ok(Sheet::default()) };
        let (natural, image) =
            (Vec2::splat(tileset.get("tileGridSize")?.number()?), &self.art.textures[texture]);
        let [padding, spacing] = tileset.pair_or(["padding", "spacing"], 0.0)?.as_uvec2().into();
        let columns = tileset.number_or("__cWid", 0.0)? as u32;
        // If a tile is larger than its image, the editor shows the part that exists.
        let grid = TileGrid::new(
            image,
            natural.min(image.size() - padding as f32).as_uvec2(),
            padding,
            spacing,
        );
        let grid = self.warnings.ok(grid.map_err(|error| corrupt(tileset, error)));
        let source =
            grid.map_or(Source::Missing, |it| Source::Sheet(texture, it.with_columns(columns)));
        Ok(Sheet { source, fit: TileFit { natural, ..TileFit::default() }, ..Sheet::default() })
    }

    /// The index of `look`, which is added unless it is already there.
    fn look(&mut self, look: TileImage) -> u32 {
        let TileImage { texture, source: Rect { x, y, w, h }, opacity, .. } = look;
        let key = (texture, [x, y, w, h, opacity].map(f32::to_bits));
        *self.looks.entry(key).or_insert_with(|| self.art.add(look))
    }

    /// Places `tiles` with the `pivot` of each on that of its cell, cropped to `bounds` as in the editor.
    fn pieces(
        &mut self,
        tiles: &[PlacedTile],
        (tileset, sheet): (&Node, &Sheet),
        grid: &LevelGrid,
        pivot: Vec2,
        bounds: Rect,
    ) -> Pieces {
        let (mut pieces, size) = (Pieces::default(), sheet.fit.natural);
        let Source::Sheet(texture, cuts) = sheet.source else { return pieces };
        let image = Rect::from_top_left(Vec2::ZERO, self.art.textures[texture].size());
        // Tiles are drawn in the listed order, so each run of them within one block gets the next rank.
        let (mut rank, mut block) = (Vec2::ZERO, IVec2::ZERO);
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
            let off_center = flips.off_center(grid.size, size, pivot);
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
            let look = self.look(TileImage {
                opacity: tile.opacity,
                spacing: cuts.spacing(),
                ..TileImage::new(texture, source)
            });
            let cell = tile.place(grid);
            rank.y += f32::from(std::mem::replace(&mut block, cell >> 3) != block);
            pieces.add(Piece { center: area.center(), look, flips, cell, rank }, &self.art, *grid);
        }
        pieces
    }
}

/// A tile as a layer lists it.
struct PlacedTile {
    corner: Vec2,
    source: Vec2,
    opacity: f32,
    /// One more than the tile's ID, with its flip bits.
    cell: u32,
}

impl PlacedTile {
    /// The tile's column and row.
    fn place(&self, grid: &LevelGrid) -> IVec2 {
        grid.cell_at(grid.origin + self.corner + grid.size / 2.0).into()
    }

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
