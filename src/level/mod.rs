//! Levels from Tiled and LDtk: layers that can be drawn, and the plain data in them.

mod art;
mod cell;
mod draw;
mod fit;
mod grid;
mod layer;
mod ldtk;
mod object;
mod object_tile;
mod outline;
mod palette;
mod pieces;
mod tiled;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use glam::Vec2;

use self::art::Art;
pub use self::cell::LevelCell;
pub use self::grid::LevelGrid;
pub use self::layer::LevelLayer;
pub use self::ldtk::{LevelSide, Neighbour};
pub use self::object::{LevelObject, LevelTile, ObjectShape, Properties, Property};
use crate::assets::exported::json::{self, Node, Value};
use crate::assets::exported::{Warnings, corrupt, reached_from};
use crate::assets::file::{Disk, Files};
use crate::assets::{Filter, encoding};
use crate::error::{Error, ErrorKind, Result};
use crate::math::{Color, Rect};

const MAX_FILE_BYTES: u64 = 64 << 20;
/// The limit on the total cells in all the layers of a file.
const MAX_CELLS: usize = 1 << 25;

/// A map from Tiled (`.tmx`, `.tmj`) or a level from LDtk (`.ldtk`). Lengths are the editor's pixels.
///
/// ```no_run
/// # use quadrille::prelude::*;
/// let level = Level::open("assets/cave.tmx")?;
/// let start = level.object("start")?.position;
/// quadrille::run(Config::new().pixel_art(true), move |canvas, app| {
///     canvas.camera(&Camera::new(start)).draw_level(&level, app.time());
/// })
/// # ;Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// LDtk's identifier, or the name of Tiled's file without its extension.
    pub name: String,
    /// LDtk's `iid`, which stays the same when the level is renamed. Empty from Tiled.
    pub id: String,
    /// Tiled's class of the map. Empty from LDtk.
    pub class: String,
    /// The bounding box of the level's cells. It begins at the origin, unless the map is infinite.
    pub bounds: Rect,
    /// The level's position in LDtk's world. The level's own coordinates do not include it.
    pub world_position: Vec2,
    /// The floor of LDtk's world that the level is on. Higher numbers lie above.
    pub world_depth: i32,
    /// The name of the level's world, in an LDtk project that has several.
    pub world: String,
    /// The levels of the same world that touch this one. In a linear world, the previous and the next.
    pub neighbours: Vec<Neighbour>,
    /// The colour that fills the level's bounds behind the layers.
    pub background: Option<Color>,
    /// The custom properties of the Tiled map, or the fields of the LDtk level.
    pub properties: Properties,
    /// The layers, back to front. Tiled's groups are flattened, with their settings applied to their layers.
    pub layers: Vec<LevelLayer>,
    warnings: Arc<[Error]>,
}

impl Level {
    fn new(name: String, bounds: Rect) -> Self {
        let (id, class, world, neighbours, background, properties, layers, warnings) =
            Default::default();
        let (world_position, world_depth) = (Vec2::ZERO, 0);
        Self {
            name,
            id,
            class,
            bounds,
            world_position,
            world_depth,
            world,
            neighbours,
            background,
            properties,
            layers,
            warnings,
        }
    }

    /// Reads a map, or the first level of an LDtk project, with the tilesets, templates and images
    /// that it names. An error names the file, the place in it and the cause. What is only missing
    /// or stale is left out, and is one of the level's [`warnings`](Self::warnings).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_first(&Disk, path.as_ref())
    }

    /// Reads all the levels of an LDtk project, as loading a `Vec<Level>` does.
    pub fn open_all(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        Self::read(&Disk, path.as_ref(), usize::MAX)
    }

    pub(crate) fn read_first(files: &dyn Files, path: &Path) -> Result<Self> {
        let none = || Error::new(ErrorKind::Corrupt, "the project has no level").in_file(path);
        Self::read(files, path, 1)?.pop().ok_or_else(none)
    }

    pub(crate) fn read(files: &dyn Files, path: &Path, most: usize) -> Result<Vec<Self>> {
        let warnings = Warnings::default();
        let (mut levels, art) = within(files, path, |root| match root.find("defs") {
            Some(_) => ldtk::read(files, &warnings, path, root, most),
            None => {
                tiled::read(files, &warnings, path, root).map(|(level, art)| (vec![level], art))
            }
        })?;
        let (art, warnings) = (Arc::new(art), Arc::<[Error]>::from(warnings.report(Some(path))));
        for level in &mut levels {
            level.warnings = warnings.clone();
            level.layers.iter_mut().flat_map(LevelLayer::art_mut).for_each(|it| *it = art.clone());
        }
        Ok(levels)
    }

    /// The mistakes in the level's files that were skipped so that the rest could be used. Each was printed
    /// when the files were read. Levels that were opened together share one list.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The first layer called `name`. The error lists the level's layers.
    pub fn layer(&self, name: &str) -> Result<&LevelLayer> {
        self.place_of(name).map(|at| &self.layers[at])
    }

    /// The first layer called `name`, for changing it. The error lists the level's layers.
    pub fn layer_mut(&mut self, name: &str) -> Result<&mut LevelLayer> {
        self.place_of(name).map(|at| &mut self.layers[at])
    }

    fn place_of(&self, name: &str) -> Result<usize> {
        self.layers.iter().position(|layer| layer.name == name).ok_or_else(|| {
            let known: Vec<_> = self.layers.iter().map(|layer| &layer.name).collect();
            let cause = format!("the level has no layer called {name:?}; it has {known:?}");
            Error::new(ErrorKind::InvalidInput, cause)
        })
    }

    /// The objects and entities of all the level's layers.
    pub fn objects(&self) -> impl Iterator<Item = &LevelObject> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// The first object with this name, or else with this class.
    pub fn object(&self, name: &str) -> Result<&LevelObject> {
        let cause = || format!("the level has no object with the name or the class {name:?}");
        let found = self
            .objects()
            .find(|it| it.name == name)
            .or_else(|| self.objects().find(|it| it.class == name));
        found.ok_or_else(|| Error::new(ErrorKind::InvalidInput, cause()))
    }

    /// The same level with all its images under another filter.
    #[must_use]
    pub fn filter(mut self, filter: Filter) -> Self {
        // Layers and objects may have come from other levels. Each old `Art` is kept alive here, so that its
        // address, which is the key, is not reused.
        let mut known = HashMap::default();
        for art in self.layers.iter_mut().flat_map(LevelLayer::art_mut) {
            let filtered = || (Arc::new(Art::filter(art, filter)), art.clone());
            *art = known.entry(Arc::as_ptr(art)).or_insert_with(filtered).0.clone();
        }
        self
    }
}

/// Gives `read` the root node of a JSON or XML file, and names that file in any error.
fn within<T>(files: &dyn Files, path: &Path, read: impl FnOnce(&Node) -> Result<T>) -> Result<T> {
    let parse = || -> Result<Value> {
        let bytes = files.read(path, MAX_FILE_BYTES)?;
        match encoding::decode_xml(&bytes)?.trim_start() {
            "" => Err(Error::new(ErrorKind::Corrupt, "the file is empty")),
            text if text.starts_with('<') => tiled::xml::parse(text),
            text => json::parse(text),
        }
    };
    parse().and_then(|value| read(&Node::root(&value))).map_err(|error| reached_from(path, error))
}

/// `path` with `.` and `..` resolved lexically, to tell when two paths name one file.
fn normalized(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        match (parts.last(), part) {
            (Some(Component::Normal(_)), Component::ParentDir) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.into_iter().collect()
}

/// Subtracts `count` from the file's remaining budget of cells, and fails if that runs out.
fn spend(left: &mut usize, count: usize, place: &Node) -> Result<()> {
    let cause = || format!("{place}: the layers are past the limit of {MAX_CELLS} cells");
    *left = left.checked_sub(count).ok_or_else(|| Error::new(ErrorKind::TooLarge, cause()))?;
    Ok(())
}

/// Readers for optional members.
impl Node<'_> {
    /// The member `key`, unless it is empty: Tiled treats an empty attribute as a missing one.
    fn find_filled(&self, key: &str) -> Option<Node<'_>> {
        self.find(key).filter(|it| !it.is_text(""))
    }

    fn number_or(&self, key: &str, default: f32) -> Result<f32> {
        self.find_filled(key).map_or(Ok(default), |it| it.number())
    }

    fn pair_or(&self, [x, y]: [&str; 2], default: f32) -> Result<Vec2> {
        Ok(Vec2::new(self.number_or(x, default)?, self.number_or(y, default)?))
    }

    fn text_or_empty(&self, key: &str) -> Result<String> {
        self.find(key).map_or(Ok(""), |it| it.text()).map(String::from)
    }

    /// Reads a flag. XML has it as a digit, or as a word if written by hand.
    fn flag_or(&self, key: &str, default: bool) -> Result<bool> {
        self.find_filled(key).map_or(Ok(default), |it| match it.flag() {
            _ if it.is_text("true") || it.is_text("false") => Ok(it.is_text("true")),
            flag => flag.or_else(|_| Ok(it.number()? != 0.0)),
        })
    }

    fn color(&self, key: &str) -> Result<Option<Color>> {
        self.find(key).map_or(Ok(None), |it| it.as_color())
    }

    /// Parses a colour: `#rgb`, `#rrggbb` or `#aarrggbb`.
    fn as_color(&self) -> Result<Option<Color>> {
        match self.text()?.trim_start_matches('#') {
            "" => Ok(None),
            digits => match (digits.len(), u32::from_str_radix(digits, 16)) {
                (3, Ok(rgb)) => {
                    Ok(Some(Color::hex(17 * (rgb >> 8 << 16 | (rgb & 0xf0) << 4 | rgb & 15))))
                }
                (6, Ok(rgb)) => Ok(Some(Color::hex(rgb))),
                (8, Ok(argb)) => Ok(Some(Color::from(argb.rotate_left(8).to_be_bytes()))),
                _ => Err(corrupt(self, "this is no colour")),
            },
        }
    }

    fn whole(&self) -> Result<u32> {
        let number = self.exact()?;
        let cause = || corrupt(self, format!("{number} is no whole number of 32 bits"));
        Some(number as u32).filter(|whole| f64::from(*whole) == number).ok_or_else(cause)
    }

    /// Calls `visit` with each item of the list `key`.
    fn each(&self, key: &str, mut visit: impl FnMut(&Node) -> Result<()>) -> Result<()> {
        self.find(key).map_or(Ok(()), |list| list.children()?.try_for_each(|item| visit(&item)))
    }

    fn list<T>(&self, key: &str, mut read: impl FnMut(&Node) -> Result<T>) -> Result<Vec<T>> {
        self.find(key).map_or(Ok(Vec::new()), |list| list.children()?.map(|it| read(&it)).collect())
    }
}
