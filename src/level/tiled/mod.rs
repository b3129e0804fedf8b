//! Tiled's maps. The `tiled` crate reads only their XML, so both forms are read here as JSON.

mod data;
mod objects;
mod templates;
mod tilesets;
pub(super) mod xml;

use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{IVec2, Vec2, ivec2};

use self::data::unsupported;
use self::objects::Draft;
use self::tilesets::Tilesets;
use super::art::Art;
use super::cell::Cells;
use super::fit::{Flips, VALUE_MASK};
use super::grid::GridKind;
use super::layer::Backdrop;
use super::palette::Palette;
use super::pieces::Pieces;
use super::{Level, LevelGrid, LevelLayer, MAX_CELLS, spend};
use crate::assets::exported::json::Node;
use crate::assets::exported::{Warnings, corrupt, locate};
use crate::assets::file::Files;
use crate::error::Result;
use crate::math::{Blend, Color, Rect};

struct Reader<'a> {
    path: &'a Path,
    sets: Tilesets<'a>,
    /// The templates read so far, by name. None for a missing file.
    templates: HashMap<String, Option<Draft>>,
    layers: Vec<LevelLayer>,
    /// The map's grid, and the box of all its chunks.
    grid: LevelGrid,
    chunks: Option<Rect>,
    cells_left: usize,
}

pub(super) fn read(
    files: &dyn Files,
    warnings: &Warnings,
    path: &Path,
    map: &Node,
) -> Result<(Level, Art)> {
    let (grid, count) = (grid(map)?, map.pair_or(["width", "height"], 0.0)?);
    let order = match grid.kind {
        GridKind::Square | GridKind::Oblique { .. } => map.text_or_empty("renderorder")?,
        _ => String::new(),
    };
    let mut reader = Reader {
        path,
        sets: Tilesets::read(files, warnings, path, map, grid.size)?,
        templates: HashMap::default(),
        layers: Vec::new(),
        grid,
        chunks: None,
        cells_left: MAX_CELLS,
    };
    // The editor adds its parallax origin to the middle of the view, though its manual subtracts it.
    let parallax_origin = -map.pair_or(["parallaxoriginx", "parallaxoriginy"], 0.0)?;
    let tiles = Arc::new(reader.sets.data());
    let shape_reach = tiles.values().map(|tile| tile.shape_reach(grid.size)).fold(0.0, f32::max);
    let order =
        [order.starts_with("left"), order.ends_with("up")].map(|it| if it { -1.0 } else { 1.0 });
    let palette =
        Arc::new(Palette { sheets: reader.sets.sheets(), order: order.into(), pivot: None });
    let top = LevelLayer { parallax_origin, tiles, shape_reach, palette, ..LevelLayer::new(grid) };
    map.each("layers", |node| reader.add_layer(node, &top))?;

    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    let bounds = reader.chunks.unwrap_or_else(|| bounds(&grid, IVec2::ZERO, count.as_ivec2()));
    let mut level = Level {
        class: map.text_or_empty("class")?,
        background: warnings.ok(map.color("backgroundcolor")).flatten(),
        layers: reader.layers,
        ..Level::new(name, bounds)
    };
    data::properties(map, &mut level.properties)?;
    Ok((level, reader.sets.art))
}

fn grid(map: &Node) -> Result<LevelGrid> {
    let no_map = || corrupt(map, "this is no map of Tiled and no project of LDtk");
    let orientation = map.find("orientation").ok_or_else(no_map)?.text()?;
    let (mut size, mut origin) = (map.pair_or(["tilewidth", "tileheight"], 0.0)?, Vec2::ZERO);
    if size.min_element() < 1.0 {
        return Err(corrupt(map, "`tilewidth` and `tileheight` must be at least 1"));
    }
    let kind = match orientation {
        "orthogonal" => GridKind::Square,
        "isometric" => {
            origin.x = (map.number_or("height", 0.0)? * size.x / 2.0).floor() - size.x / 2.0;
            GridKind::Isometric
        }
        "oblique" => GridKind::Oblique { skew: map.pair_or(["skewx", "skewy"], 0.0)? },
        "staggered" | "hexagonal" => {
            let (is_hexagonal, by_columns) =
                (orientation == "hexagonal", map.text_or_empty("staggeraxis")? == "x");
            let side =
                if is_hexagonal { map.number_or("hexsidelength", 0.0)?.max(0.0) } else { 0.0 };
            // The slanted parts on both ends of a side are whole pixels.
            let sides = side * if by_columns { Vec2::X } else { Vec2::Y };
            size = (((size - sides) / 2.0).trunc() * 2.0 + sides).max(Vec2::splat(2.0));
            let shifts_even = map.text_or_empty("staggerindex")? == "even";
            GridKind::Staggered { side, by_columns, shifts_even, is_hexagonal }
        }
        other => return Err(unsupported(map, "orientation", other)),
    };
    Ok(LevelGrid { size, origin, kind })
}

/// The bounding box of `count` cells from `first` on. In a staggered grid, a second cell may stick out most.
fn bounds(grid: &LevelGrid, first: IVec2, count: IVec2) -> Rect {
    let ends = |count: i32| [0, 1, count - 2, count - 1].map(|it| it.clamp(0, count - 1));
    let [columns, rows] = count.max(IVec2::ONE).to_array().map(ends);
    let cell =
        |x: i32, y: i32| grid.cell_rect(first.x.saturating_add(x), first.y.saturating_add(y));
    rows.iter().flat_map(|y| columns.map(|x| cell(x, *y))).fold(cell(0, 0), Rect::union)
}

impl Reader<'_> {
    fn add_layer(&mut self, node: &Node, group: &LevelLayer) -> Result<()> {
        let (mut layer, warnings) = (group.clone(), self.sets.warnings);
        let tint = warnings.ok(node.color("tintcolor")).flatten().unwrap_or(Color::WHITE);
        let opacity = warnings.ok(node.number_or("opacity", 1.0)).unwrap_or(1.0);
        layer.name = node.text_or_empty("name")?;
        if let Some(class) = node.find_filled("class") {
            layer.class = class.text()?.into();
        }
        layer.is_visible &= warnings.ok(node.flag_or("visible", true)).unwrap_or(true);
        layer.tint = layer.tint.times(tint.with_alpha(tint.a * opacity.clamp(0.0, 1.0)));
        layer.parallax *=
            warnings.ok(node.pair_or(["parallaxx", "parallaxy"], 1.0)).unwrap_or(Vec2::ONE);
        layer.grid.origin +=
            warnings.ok(node.pair_or(["offsetx", "offsety"], 0.0)).unwrap_or_default();
        // A group's mode has no effect on its layers.
        layer.blend = match &*node.text_or_empty("mode")? {
            "" | "normal" => Blend::Normal,
            "add" => Blend::Add,
            "multiply" => Blend::Multiply,
            "screen" => Blend::Screen,
            other => {
                warnings.add(unsupported(node, "blend mode", other));
                Blend::Normal
            }
        };
        data::properties(node, &mut layer.properties)?;
        match node.get("type")?.text()? {
            "group" => return node.each("layers", |child| self.add_layer(child, &layer)),
            "tilelayer" => self.read_tiles(node, &mut layer)?,
            "objectgroup" => self.read_objects(node, &mut layer)?,
            "imagelayer" => {
                let repeats = [node.flag_or("repeatx", false)?, node.flag_or("repeaty", false)?];
                let corner = layer.grid.origin - self.grid.origin;
                layer.backdrop = self.sets.image(node, self.path)?.map(|texture| {
                    let source =
                        Rect::from_top_left(Vec2::ZERO, self.sets.art.textures[texture].size());
                    Backdrop { texture, source, rect: source.translate(corner), repeats }
                });
            }
            other => warnings.add(unsupported(node, "kind of layer", other)),
        }
        self.layers.push(layer);
        Ok(())
    }

    fn read_tiles(&mut self, node: &Node, layer: &mut LevelLayer) -> Result<()> {
        let (mut cells, mut pieces, mut gone) = (Cells::default(), Pieces::default(), None);
        let origin = node.pair_or(["x", "y"], 0.0)?;
        let mut add = |block: &Node, is_chunk: bool| {
            let [columns, rows] = [block.get("width")?.whole()?, block.get("height")?.whole()?];
            let count = (columns as usize).saturating_mul(rows as usize);
            spend(&mut self.cells_left, count, block)?;
            let keys = if is_chunk { ["x", "y"] } else { ["startx", "starty"] };
            let first = (origin + block.pair_or(keys, 0.0)?).as_ivec2();
            if is_chunk {
                let area = bounds(&self.grid, first, ivec2(columns as i32, rows as i32));
                self.chunks = Some(self.chunks.map_or(area, |all| all.union(area)));
            }
            let ids = data::ids(node, block, count, self.sets.warnings)?;
            for (index, gid) in (0..).zip(ids).filter(|it| it.1 & VALUE_MASK != 0) {
                let cell =
                    first.saturating_add(ivec2(index % columns as i32, index / columns as i32));
                let Some(tile) =
                    self.sets.resolve(gid & VALUE_MASK).and_then(|id| self.sets.tile(id))
                else {
                    gone.get_or_insert((gid & VALUE_MASK, cell, 0)).2 += 1;
                    continue;
                };
                cells.set(cell, gid);
                let flips = Flips::of(gid, self.grid.is_hexagonal());
                if let Some(piece) = layer.palette.place(tile, &layer.grid, cell, flips) {
                    pieces.add(piece, &self.sets.art, layer.grid);
                }
            }
            Ok(())
        };
        // An infinite layer with no tile has neither chunks nor data.
        if node.find("data").or(node.find("cells")).is_some() {
            add(node, false)?;
        }
        node.each("chunks", |chunk| add(chunk, true))?;
        if let Some((gid, IVec2 { x, y }, count)) = gone {
            let cause = format!(
                "no tileset has the tile {gid} of column {x}, row {y}; cells left empty: {count}"
            );
            self.sets.warnings.add(corrupt(format_args!("{node} ({:?})", layer.name), cause));
        }
        layer.pieces = Arc::new(pieces);
        layer.cells = Arc::new(cells);
        Ok(())
    }

    fn read_objects(&mut self, node: &Node, layer: &mut LevelLayer) -> Result<()> {
        layer.objects = node.list("objects", |object| {
            let template = match self.templates.entry(object.text_or_empty("template")?) {
                entry if entry.key().is_empty() => None,
                Entry::Occupied(known) => known.into_mut().as_ref(),
                Entry::Vacant(new) => {
                    let file = locate(self.sets.files, self.path, new.key());
                    let template = templates::template(&mut self.sets, &file);
                    new.insert(self.sets.warnings.found(template)?).as_ref()
                }
            };
            templates::read(object, template, &mut self.sets, &layer.grid)
        })?;
        if node.text_or_empty("draworder")? != "index" {
            layer.objects.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
        }
        Ok(())
    }
}
