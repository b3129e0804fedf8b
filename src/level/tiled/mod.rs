//! Tiled's maps. The `tiled` crate reads only their XML, so both forms are read here as JSON.

mod data;
mod objects;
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
use super::art::{Piece, Pieces};
use super::grid::GridKind;
use super::layer::{Backdrop, Cells};
use super::{Level, LevelGrid, LevelLayer, MAX_CELLS, Properties, spend};
use crate::assets::exported::json::Node;
use crate::assets::exported::{corrupt, locate};
use crate::assets::file::Files;
use crate::{Blend, Color, Rect, Result};

/// The bits above these say how a tile lies.
const ID_MASK: u32 = (1 << 28) - 1;

fn piece(gid: u32, look: u32, is_hexagon: bool) -> Piece {
    let [x, y, diagonal] = [31, 30, 29].map(|bit| gid >> bit & 1 != 0);
    let sixths = if is_hexagon { u8::from(diagonal) + 2 * (gid >> 28 & 1) as u8 } else { 0 };
    Piece { center: Vec2::ZERO, look, flip: [x, y], is_transposed: diagonal && !is_hexagon, sixths }
}

struct Reader<'a> {
    path: &'a Path,
    sets: Tilesets<'a>,
    templates: HashMap<String, Draft>,
    layers: Vec<LevelLayer>,
    /// The signs along which rows and columns are drawn.
    order: Vec2,
    is_hexagonal: bool,
    /// The map's grid, and the box of all its chunks.
    grid: LevelGrid,
    chunks: Option<Rect>,
    cells_left: usize,
}

pub(super) fn read(files: &dyn Files, path: &Path, map: &Node) -> Result<Level> {
    let no_map = || corrupt(map, "this is no map of Tiled and no project of LDtk");
    let orientation = map.find("orientation").ok_or_else(no_map)?.text()?;
    let (count, mut size) =
        (map.pair_or(["width", "height"], 0.0)?, map.pair_or(["tilewidth", "tileheight"], 0.0)?);
    if size.min_element() < 1.0 {
        return Err(corrupt(map, "`tilewidth` and `tileheight` must be at least 1"));
    }
    let (mut origin, is_hexagonal) = (Vec2::ZERO, orientation == "hexagonal");
    let kind = match orientation {
        "orthogonal" => GridKind::Square,
        "isometric" => {
            origin.x = (count.y * size.x / 2.0).floor() - size.x / 2.0;
            GridKind::Isometric
        }
        "staggered" | "hexagonal" => {
            size = (size / 2.0).floor().max(Vec2::ONE) * 2.0;
            GridKind::Staggered {
                side: if is_hexagonal { map.number_or("hexsidelength", 0.0)? } else { 0.0 },
                by_columns: map.text_or_empty("staggeraxis")? == "x",
                shifts_even: map.text_or_empty("staggerindex")? == "even",
            }
        }
        other => return Err(unsupported(map, "orientation", other)),
    };
    let grid = LevelGrid { size, origin, kind };
    let order =
        if kind == GridKind::Square { map.text_or_empty("renderorder")? } else { String::new() };
    let mut reader = Reader {
        path,
        sets: Tilesets::read(files, path, map, size)?,
        templates: HashMap::default(),
        layers: Vec::new(),
        order: Vec2::from(
            [order.starts_with("left"), order.ends_with("up")]
                .map(|it| if it { -1.0 } else { 1.0 }),
        ),
        is_hexagonal,
        grid,
        chunks: None,
        cells_left: MAX_CELLS,
    };
    let parallax_origin = map.pair_or(["parallaxoriginx", "parallaxoriginy"], 0.0)?;
    let top = LevelLayer { parallax_origin, ..LevelLayer::new(grid) };
    map.each("layers", |node| reader.add_layer(node, &top))?;

    let Reader { sets, mut layers, chunks, .. } = reader;
    let (art, tiles) = (Arc::new(sets.art), Arc::new(sets.tiles));
    layers.iter_mut().for_each(|layer| (layer.art, layer.tiles) = (art.clone(), tiles.clone()));
    let mut properties = Properties::default();
    data::properties(map, &mut properties)?;
    Ok(Level {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        bounds: chunks.unwrap_or_else(|| bounds(&grid, IVec2::ZERO, count.as_ivec2())),
        world_position: Vec2::ZERO,
        background: map.color("backgroundcolor")?,
        properties,
        layers,
    })
}

/// The box around `count` cells from `first` on. In a staggered grid the second may reach farthest.
fn bounds(grid: &LevelGrid, first: IVec2, count: IVec2) -> Rect {
    let ends = |count: i32| [0, 1, count - 2, count - 1].map(|it| it.clamp(0, count - 1));
    let [columns, rows] = count.max(IVec2::ONE).to_array().map(ends);
    let cell =
        |x: i32, y: i32| grid.cell_rect(first.x.saturating_add(x), first.y.saturating_add(y));
    rows.iter().flat_map(|y| columns.map(|x| cell(x, *y))).fold(cell(0, 0), Rect::union)
}

impl Reader<'_> {
    fn add_layer(&mut self, node: &Node, group: &LevelLayer) -> Result<()> {
        let (mut layer, tint) = (group.clone(), node.color("tintcolor")?.unwrap_or(Color::WHITE));
        layer.name = node.text_or_empty("name")?;
        layer.is_visible &= node.flag_or("visible", true)?;
        layer.tint = layer.tint.times(tint.with_alpha(tint.a * node.number_or("opacity", 1.0)?));
        layer.parallax *= node.pair_or(["parallaxx", "parallaxy"], 1.0)?;
        layer.grid.origin += node.pair_or(["offsetx", "offsety"], 0.0)?;
        layer.blend = match &*node.text_or_empty("mode")? {
            "" | "normal" => layer.blend,
            "add" => Blend::Add,
            "multiply" => Blend::Multiply,
            "screen" => Blend::Screen,
            other => return Err(unsupported(node, "blend mode", other)),
        };
        data::properties(node, &mut layer.properties)?;
        match node.get("type")?.text()? {
            "group" => return node.each("layers", |child| self.add_layer(child, &layer)),
            "tilelayer" => self.read_tiles(node, &mut layer)?,
            "objectgroup" => self.read_objects(node, &mut layer)?,
            "imagelayer" => {
                let repeats = [node.flag_or("repeatx", false)?, node.flag_or("repeaty", false)?];
                let corner =
                    layer.grid.origin - self.grid.origin + node.pair_or(["x", "y"], 0.0)?;
                layer.backdrop = self.sets.image(node, self.path)?.map(|texture| {
                    let source =
                        Rect::from_top_left(Vec2::ZERO, self.sets.art.textures[texture].size());
                    Backdrop { texture, source, rect: source.translate(corner), repeats }
                });
            }
            other => return Err(unsupported(node, "kind of layer", other)),
        }
        self.layers.push(layer);
        Ok(())
    }

    fn read_tiles(&mut self, node: &Node, layer: &mut LevelLayer) -> Result<()> {
        let (mut cells, mut pieces) = (Cells::default(), Vec::new());
        let mut add = |block: &Node, is_chunk: bool| {
            let [columns, rows] = [block.get("width")?.whole()?, block.get("height")?.whole()?];
            let count = (columns as usize).saturating_mul(rows as usize);
            spend(&mut self.cells_left, count, block)?;
            let first = block.pair_or(["x", "y"], 0.0)?.as_ivec2();
            if is_chunk {
                let area = bounds(&self.grid, first, ivec2(columns as i32, rows as i32));
                self.chunks = Some(self.chunks.map_or(area, |all| all.union(area)));
            }
            for (index, gid) in
                (0..).zip(data::ids(node, block, count)?).filter(|it| it.1 & ID_MASK != 0)
            {
                let cell =
                    first.saturating_add(ivec2(index % columns as i32, index / columns as i32));
                cells.set(cell, gid & ID_MASK);
                let (rect, look) =
                    (layer.grid.cell_rect(cell.x, cell.y), self.sets.look(gid & ID_MASK, block)?.0);
                let piece = piece(gid, look, self.is_hexagonal);
                let extent = piece.extent(self.sets.art.looks[look as usize].size);
                let center = self.sets.look(gid & ID_MASK, block)?.1.center_in(rect, extent);
                pieces.push((rect.top_left() * self.order, Piece { center, ..piece }));
            }
            Ok(())
        };
        // An infinite layer with no tile has neither chunks nor data.
        if node.find("data").is_some() {
            add(node, false)?;
        }
        node.each("chunks", |chunk| add(chunk, true))?;
        pieces.sort_by(|(a, _), (b, _)| {
            (a.y + 0.0).total_cmp(&(b.y + 0.0)).then(a.x.total_cmp(&b.x))
        });
        let pieces = pieces.into_iter().map(|(_, piece)| piece).collect();
        layer.pieces = Arc::new(Pieces::new(pieces, &self.sets.art, layer.grid));
        layer.cells = Arc::new(cells);
        Ok(())
    }

    fn read_objects(&mut self, node: &Node, layer: &mut LevelLayer) -> Result<()> {
        layer.objects = node.list("objects", |object| {
            let template = match self.templates.entry(object.text_or_empty("template")?) {
                entry if entry.key().is_empty() => None,
                Entry::Occupied(known) => Some(&*known.into_mut()),
                Entry::Vacant(new) => {
                    let file = locate(self.sets.files, self.path, new.key());
                    Some(&*new.insert(objects::template(&self.sets, &file)?))
                }
            };
            objects::read(object, template, &mut self.sets, &layer.grid)
        })?;
        if node.text_or_empty("draworder")? != "index" {
            layer.objects.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
        }
        Ok(())
    }
}
