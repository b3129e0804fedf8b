//! A map's tilesets, which give each global tile ID its look and its data.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use glam::{Vec2, vec2};

use super::data::{self, unsupported};
use super::objects;
use super::objects::TileId;
use crate::assets::exported::json::Node;
use crate::assets::exported::{Warnings, corrupt, locate};
use crate::assets::file::Files;
use crate::assets::{Animation, Image, TileGrid};
use crate::error::Result;
use crate::level::art::Art;
use crate::level::fit::TileFit;
use crate::level::grid::GridKind;
use crate::level::palette::{Sheet, Source, Tile};
use crate::level::{LevelGrid, LevelTile, Property, normalized, within};
use crate::math::Rect;

#[derive(Default)]
pub(super) struct Tileset {
    /// The point of a tile object that its position places, if the tileset says.
    pub alignment: Option<Vec2>,
    pub data: HashMap<u32, Arc<LevelTile>>,
    sheet: Sheet,
}

pub(super) struct Tilesets<'a> {
    pub files: &'a dyn Files,
    pub warnings: &'a Warnings,
    pub art: Art,
    pub sets: Vec<Tileset>,
    /// The indices in `sets` of the tilesets that the map lists, by their first global ID.
    listed: BTreeMap<u32, usize>,
    by_file: HashMap<PathBuf, usize>,
    cell: Vec2,
}

impl<'a> Tilesets<'a> {
    pub fn read(
        files: &'a dyn Files,
        warnings: &'a Warnings,
        path: &Path,
        map: &Node,
        cell: Vec2,
    ) -> Result<Self> {
        let (art, sets, listed, by_file) = Default::default();
        let mut all = Self { files, warnings, art, sets, listed, by_file, cell };
        map.each("tilesets", |node| {
            let set = all.open(node, path)?;
            all.listed.insert(node.get("firstgid")?.whole()?, set);
            Ok(())
        })?;
        Ok(all)
    }

    /// Opens the tileset that `node` of the file `path` names or embeds, and returns its index in `sets`.
    pub fn open(&mut self, node: &Node, path: &Path) -> Result<usize> {
        let (name, set) = (node.text_or_empty("source")?, self.sets.len());
        let file = locate(self.files, path, &name);
        if !name.is_empty() {
            let known = *self.by_file.entry(normalized(&file)).or_insert(set);
            if known != set {
                return Ok(known);
            }
        }
        self.sets.push(Tileset::default());
        if name.is_empty() {
            self.fill(set, node, path)?;
        } else if name.starts_with(":/") {
            // Only automapping uses the tilesets that are built into the editor.
            self.warnings.add(unsupported(node, "built-in tileset", &name));
        } else {
            self.warnings.found(within(self.files, &file, |node| self.fill(set, node, &file)))?;
        }
        Ok(set)
    }

    /// The texture of the image that `node` of the file `path` names or holds, unless it is missing.
    pub fn image(&mut self, node: &Node, path: &Path) -> Result<Option<usize>> {
        let clear = self.warnings.ok(node.color("transparentcolor")).flatten();
        match (&*node.text_or_empty("image")?, node.find("embedded")) {
            ("", None) => Ok(None),
            ("", Some(text)) => {
                let image = Image::from_bytes(&data::base64(&text)?);
                let image = image.map_err(|error| corrupt(text, error))?;
                Ok(Some(self.art.add_texture(image, clear)))
            }
            (name, _) => {
                self.art.open(self.files, self.warnings, &locate(self.files, path, name), clear)
            }
        }
    }

    fn fill(&mut self, set: usize, node: &Node, path: &Path) -> Result<()> {
        let size = node.pair_or(["tilewidth", "tileheight"], 0.0)?;
        let source = match self.image(node, path)? {
            Some(texture) => {
                let [margin, spacing] = node.pair_or(["margin", "spacing"], 0.0)?.as_uvec2().into();
                let grid =
                    TileGrid::new(&self.art.textures[texture], size.as_uvec2(), margin, spacing);
                let grid =
                    self.warnings.ok(grid.map_err(|error| corrupt(node, error).in_file(path)));
                grid.map_or(Source::Missing, |grid| Source::Sheet(texture, grid))
            }
            None if node.text_or_empty("image")?.is_empty() => Source::Collection,
            None => Source::Missing,
        };
        let fit = TileFit {
            natural: size,
            offset: node
                .find("tileoffset")
                .map_or(Ok(Vec2::ZERO), |it| it.pair_or(["x", "y"], 0.0))?,
            fills_cell: node.text_or_empty("tilerendersize")? == "grid",
            keeps_shape: node.text_or_empty("fillmode")? == "preserve-aspect-fit",
        };
        let alignment = alignment(&node.text_or_empty("objectalignment")?);
        self.sets[set] = Tileset {
            alignment,
            sheet: Sheet { source, fit, cell: self.cell, ..Sheet::default() },
            ..Tileset::default()
        };

        let isometric = match node.find("grid") {
            Some(grid) if grid.text_or_empty("orientation")? == "isometric" => {
                Some(grid.pair_or(["width", "height"], 1.0)?.max(Vec2::ONE))
            }
            _ => None,
        };
        node.each("tiles", |tile| self.add_tile((set, id_of(tile)?), tile, path, isometric))?;
        // Before Tiled 1.2, JSON had the properties apart from the tiles.
        node.each("tileproperties", |members| {
            let about = self.sets[set].data.entry(id_of(members)?).or_default();
            data::add_properties(members, &mut Arc::make_mut(about).properties)
        })?;
        node.each("tiles", |tile| self.animate((set, id_of(tile)?), tile, path))
    }

    /// Reads a tile's image and data. Its collision shapes may be drawn on an `isometric` cell of this size.
    fn add_tile(
        &mut self,
        id: TileId,
        node: &Node,
        path: &Path,
        isometric: Option<Vec2>,
    ) -> Result<()> {
        let texture = self.image(node, path)?;
        if texture.is_some() || node.find("image").is_some() {
            let whole = match texture {
                Some(texture) => self.art.textures[texture].size(),
                None => node.pair_or(["imagewidth", "imageheight"], 0.0)?,
            };
            let part = node.pair_or(["width", "height"], 0.0)?;
            let size = if part.min_element() > 0.0 { part } else { whole };
            let source = Rect::from_top_left(node.pair_or(["x", "y"], 0.0)?, size);
            self.sets[id.0].sheet.cut(id.1, texture, source, &mut self.art);
        }
        let Some(Tile { fit, look }) = self.tile(id) else { return Ok(()) };
        let mut about = LevelTile { class: objects::class(node)?, fit, ..LevelTile::default() };
        if let Some(group) = node.find("objectgroup") {
            let grid = match isometric {
                Some(size) => {
                    let origin = vec2(0.0, fit.natural.y - size.y);
                    LevelGrid { size, origin, kind: GridKind::Isometric }
                }
                None => LevelGrid::square(1.0, Vec2::ZERO),
            };
            about.shapes = group.list("objects", |shape| objects::plain(shape, &grid))?;
            data::properties(&group, &mut about.properties)?;
        }
        data::properties(node, &mut about.properties)?;
        if let Some(look) = look {
            self.art.looks[look as usize].sort_offset = about.properties.number("sort_offset");
        }
        self.sets[id.0].data.insert(id.1, about.into());
        Ok(())
    }

    fn animate(&mut self, id: TileId, node: &Node, path: &Path) -> Result<()> {
        let Some(look) = self.tile(id).and_then(|tile| tile.look) else { return Ok(()) };
        let frame = |it: &Node| Ok((it.get("tileid")?.whole()?, it.number_or("duration", 0.0)?));
        let mut frames = node.list("animation", frame)?;
        if let Some(about) = self.sets[id.0].data.get(&id.1).filter(|_| frames.is_empty()) {
            // Tiled also plays animations that older maps store as properties.
            let number = |name: String| match about.properties.get(&name)? {
                Property::Text(text) => text.parse().ok(),
                _ => about.properties.number(&name),
            };
            frames.extend((0..).map_while(|at| {
                let shown = number(format!("animation-frame{at}"))? as u32;
                Some((shown, 10.0 * number(format!("animation-delay{at}"))?))
            }));
        }
        let mut steps = Vec::new();
        for (shown, millis) in frames {
            let gone = || corrupt(node, "its animation shows tiles that are gone").in_file(path);
            let tile = self.warnings.ok(self.tile((id.0, shown)).ok_or_else(gone));
            steps.extend(tile.and_then(|it| it.look).map(|it| (it as usize, millis / 1000.0)));
        }
        // Tiled stays on a frame that has no duration.
        self.art.looks[look as usize].animation = match steps.iter().position(|it| it.1 <= 0.0) {
            Some(last) => Some(Animation::timed(steps.drain(..=last)).once()),
            None => (!steps.is_empty()).then(|| Animation::timed(steps)),
        };
        Ok(())
    }

    /// The tile that the map means by the global ID `gid`, which has no flips.
    pub fn resolve(&self, gid: u32) -> Option<TileId> {
        self.listed.range(..=gid).next_back().map(|(first, set)| (*set, gid - first))
    }

    /// The tile `id`, or None if its tileset has no such tile.
    pub fn tile(&mut self, id: TileId) -> Option<Tile> {
        self.sets[id.0].sheet.tile(id.1, &mut self.art)
    }

    /// The map's global ID for a tile, if the map lists the tile's tileset.
    pub fn gid(&self, (set, id): TileId) -> Option<u32> {
        self.listed.iter().find(|it| *it.1 == set).and_then(|(first, _)| first.checked_add(id))
    }

    /// The sheets of the listed tilesets, by their first global ID.
    pub fn sheets(&self) -> BTreeMap<u32, Sheet> {
        self.listed.iter().map(|(first, set)| (*first, self.sets[*set].sheet.clone())).collect()
    }

    /// What the tilesets say about their tiles, by global ID.
    pub fn data(&self) -> HashMap<u32, Arc<LevelTile>> {
        let mut all = HashMap::default();
        for (first, set) in &self.listed {
            // A tileset that has grown may reach into the IDs of the next.
            let is_own = |id: u32| self.resolve(first.saturating_add(id)) == Some((*set, id));
            let own = self.sets[*set].data.iter().filter(|(id, _)| is_own(**id));
            all.extend(own.map(|(id, tile)| (first + id, tile.clone())));
        }
        all
    }
}

/// A tile's ID. Before Tiled 1.2, JSON had it as the tile's key.
fn id_of(tile: &Node) -> Result<u32> {
    match tile.key() {
        Some(id) => id.parse().map_err(|_| corrupt(tile, "this is no tile ID")),
        None => tile.get("id")?.whole(),
    }
}

fn alignment(name: &str) -> Option<Vec2> {
    let names = "topleft top topright left center right bottomleft bottom bottomright";
    let index = names.split(' ').position(|it| it == name)?;
    Some(vec2((index % 3) as f32, (index / 3) as f32) / 2.0)
}
