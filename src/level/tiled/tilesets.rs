//! A map's tilesets, which give each global tile ID its look and its data.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use glam::{Vec2, vec2};

use super::data::{self, unsupported};
use super::objects;
use crate::assets::TileGrid;
use crate::assets::exported::json::Node;
use crate::assets::exported::{corrupt, locate};
use crate::assets::file::Files;
use crate::level::art::{Art, Look};
use crate::level::{LevelTile, within};
use crate::{Animation, Rect, Result};

pub(super) struct Tileset {
    pub first: u32,
    /// Its own file, if it has one.
    pub file: Option<PathBuf>,
    pub offset: Vec2,
    /// The point of a tile object that its position places, if the tileset says.
    pub alignment: Option<Vec2>,
    /// The texture that it cuts up, unless it is a collection of images.
    sheet: Option<(usize, TileGrid)>,
    /// Tiles are drawn at the size of a cell, and this says whether they keep their shape.
    fits_cell: Option<bool>,
}

pub(super) struct Tilesets<'a> {
    pub files: &'a dyn Files,
    pub art: Art,
    pub sets: Vec<Tileset>,
    pub tiles: HashMap<u32, LevelTile>,
    /// By global ID: its look, and its tileset.
    looks: HashMap<u32, (u32, usize)>,
    cell: Vec2,
}

impl<'a> Tilesets<'a> {
    pub fn read(files: &'a dyn Files, path: &Path, map: &Node, cell: Vec2) -> Result<Self> {
        let (art, sets, tiles, looks) = Default::default();
        let mut all = Self { files, art, sets, tiles, looks, cell };
        map.each("tilesets", |node| {
            let first = node.get("firstgid")?.whole()?;
            match node.find("source").map(|it| it.text()).transpose()? {
                // Only automapping uses those that are built into the editor.
                Some(name) if name.starts_with(":/") => {
                    Err(unsupported(node, "built-in tileset", name))
                }
                Some(name) => {
                    let file = locate(files, path, name);
                    within(files, &file, |node| all.add(node, first, &file, true))
                }
                None => all.add(node, first, path, false),
            }
        })?;
        Ok(all)
    }

    /// The texture of the image that `node` of the file `path` names.
    pub fn image(&mut self, node: &Node, path: &Path) -> Result<Option<usize>> {
        match &*node.text_or_empty("image")? {
            "" if node.find("embedded").is_some() => Err(unsupported(node, "image", "embedded")),
            "" => Ok(None),
            name => self
                .art
                .open(self.files, locate(self.files, path, name), node.color("transparentcolor")?)
                .map(Some),
        }
    }

    fn add(&mut self, node: &Node, first: u32, path: &Path, is_own_file: bool) -> Result<()> {
        let whole = |key| node.find(key).map_or(Ok(0), |it| it.whole());
        let mut sheet = None;
        if let Some(texture) = self.image(node, path)? {
            let tile = [whole("tilewidth")?, whole("tileheight")?].into();
            let grid = TileGrid::new(
                &self.art.textures[texture],
                tile,
                whole("margin")?,
                whole("spacing")?,
            );
            sheet = Some((texture, grid.map_err(|error| corrupt(node, error))?));
        }
        let names = [
            "topleft",
            "top",
            "topright",
            "left",
            "center",
            "right",
            "bottomleft",
            "bottom",
            "bottomright",
        ];
        let alignment = node.text_or_empty("objectalignment")?;
        let alignment = names.iter().position(|it| *it == alignment);
        let keeps_shape = node.text_or_empty("fillmode")? == "preserve-aspect-fit";
        let set = self.sets.len();
        self.sets.push(Tileset {
            first,
            file: is_own_file.then(|| path.into()),
            offset: node
                .find("tileoffset")
                .map_or(Ok(Vec2::ZERO), |it| it.pair_or(["x", "y"], 0.0))?,
            alignment: alignment.map(|index| vec2((index % 3) as f32, (index / 3) as f32) / 2.0),
            sheet,
            fits_cell: (node.text_or_empty("tilerendersize")? == "grid").then_some(keeps_shape),
        });

        let id_of = |tile: &Node, key| {
            match tile.key() {
                Some(id) => id.parse().map_err(|_| corrupt(tile, "this is no tile ID")),
                None => tile.get(key)?.whole(),
            }
            .map(|id| first.saturating_add(id))
        };
        node.each("tiles", |tile| {
            let id = id_of(tile, "id")?;
            if let Some(texture) = self.image(tile, path)? {
                let size = self.art.textures[texture].size();
                let size =
                    vec2(tile.number_or("width", size.x)?, tile.number_or("height", size.y)?);
                self.add_look(
                    id,
                    set,
                    texture,
                    Rect::from_top_left(tile.pair_or(["x", "y"], 0.0)?, size),
                );
            }
            let mut about = LevelTile { class: objects::class(tile)?, ..LevelTile::default() };
            data::properties(tile, &mut about.properties)?;
            if let Some(group) = tile.find("objectgroup") {
                about.shapes = group.list("objects", objects::plain)?;
            }
            self.tiles.insert(id, about);
            Ok(())
        })?;
        node.each("tiles", |tile| {
            let frames = tile.list("animation", |frame| {
                let look = self.look(id_of(frame, "tileid")?, frame)?.0;
                Ok((look as usize, frame.number_or("duration", 0.0)? / 1000.0))
            })?;
            if !frames.is_empty() {
                let look = self.look(id_of(tile, "id")?, tile)?.0;
                self.art.looks[look as usize].animation = Some(Animation::timed(frames));
            }
            Ok(())
        })
    }

    fn add_look(&mut self, id: u32, set: usize, texture: usize, source: Rect) -> (u32, usize) {
        let size = match self.sets[set].fits_cell {
            Some(true) => source.size() * (self.cell / source.size()).min_element(),
            Some(false) => self.cell,
            None => source.size(),
        };
        let look = (self.art.add(Look { size, ..Look::new(texture, source) }), set);
        self.looks.insert(id, look);
        look
    }

    /// The look and the tileset of the tile `id`, which `place` uses.
    pub fn look(&mut self, id: u32, place: &Node) -> Result<(u32, &Tileset)> {
        let (look, set) = match self.looks.get(&id) {
            Some(known) => *known,
            None => {
                let sets = self.sets.iter().enumerate().filter(|(_, set)| set.first <= id);
                let found = sets.max_by_key(|(_, set)| set.first).and_then(|(index, set)| {
                    let (texture, grid) =
                        set.sheet.filter(|(_, grid)| id - set.first < grid.len())?;
                    Some((index, texture, grid.source(id - set.first)))
                });
                let cause = || corrupt(place, format!("no tileset has the tile {id}"));
                let (set, texture, source) = found.ok_or_else(cause)?;
                self.add_look(id, set, texture, source)
            }
        };
        Ok((look, &self.sets[set]))
    }
}

impl Tileset {
    /// Where the middle of a tile of this `extent` goes in `cell`.
    pub fn center_in(&self, cell: Rect, extent: Vec2) -> Vec2 {
        let standing = vec2(cell.x, cell.y + cell.h) + extent * vec2(0.5, -0.5);
        self.offset + if self.fits_cell.is_some() { cell.center() } else { standing }
    }
}
