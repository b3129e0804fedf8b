//! The layout of a project's levels: their positions and neighbours.

use foldhash::HashMap;
use glam::Vec2;

use super::Reader;
use crate::assets::exported::corrupt;
use crate::assets::exported::json::Node;
use crate::error::Result;
use crate::level::Level;

/// The gap that the editor leaves between the levels of a linear world, whose positions it does not save.
const LINEAR_GAP: f32 = 48.0;

/// A level of LDtk that touches another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Neighbour {
    /// The neighbour's index in the list from [`Level::open_all`].
    pub index: usize,
    /// The side on which the neighbour lies.
    pub side: LevelSide,
}

/// Where a [`Neighbour`] lies. North is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum LevelSide {
    North,
    East,
    South,
    West,
    NorthEast,
    SouthEast,
    SouthWest,
    NorthWest,
    /// At a greater [depth](Level::world_depth).
    Above,
    /// At a lesser depth.
    Below,
    /// Overlapping the level, at the same depth.
    Overlapping,
}

fn side(name: &str) -> Option<LevelSide> {
    Some(match name {
        "n" => LevelSide::North,
        "e" => LevelSide::East,
        "s" => LevelSide::South,
        "w" => LevelSide::West,
        "ne" => LevelSide::NorthEast,
        "se" => LevelSide::SouthEast,
        "sw" => LevelSide::SouthWest,
        "nw" => LevelSide::NorthWest,
        ">" => LevelSide::Above,
        "<" => LevelSide::Below,
        "o" => LevelSide::Overlapping,
        _ => return None,
    })
}

/// A level's identifier: the member `iid`, or in old projects the number `uid`.
pub(super) fn id(node: &Node, [iid, uid]: [&str; 2]) -> Result<String> {
    match (node.find(iid), node.find(uid)) {
        (None, Some(number)) => Ok(number.exact()?.to_string()),
        _ => node.text_or_empty(iid),
    }
}

impl Reader<'_> {
    /// The first `most` levels of all the worlds.
    pub fn levels(&mut self, root: &Node, most: usize) -> Result<Vec<Level>> {
        let listed = root.find("worlds");
        let worlds = listed.as_ref().map(Node::children).transpose()?.into_iter().flatten();
        let worlds: Vec<_> = [*root].into_iter().chain(worlds).collect();
        let ids = worlds.iter().map(|world| world.list("levels", |it| id(it, ["iid", "uid"])));
        let ids = ids.collect::<Result<Vec<_>>>()?;
        let indices: HashMap<_, _> = ids.iter().flatten().zip(0..).collect();

        let mut levels = Vec::new();
        for (world, ids) in worlds.iter().zip(&ids) {
            let row = match &*world.text_or_empty("worldLayout")? {
                "LinearHorizontal" => Some((Vec2::X, [LevelSide::West, LevelSide::East])),
                "LinearVertical" => Some((Vec2::Y, [LevelSide::North, LevelSide::South])),
                _ => None,
            };
            let (mut next, own) = (Vec2::ZERO, levels.len()..levels.len() + ids.len());
            world.each("levels", |node| {
                let index = levels.len();
                if index == most {
                    return Ok(());
                }
                let mut level =
                    Level { world: world.text_or_empty("identifier")?, ..self.listed_level(node)? };
                if let Some((direction, sides)) = row {
                    level.world_position = next;
                    next += direction * (level.bounds.size() + LINEAR_GAP);
                    let both = [index.wrapping_sub(1), index + 1].into_iter().zip(sides);
                    level.neighbours.extend(
                        both.filter(|it| own.contains(&it.0))
                            .map(|(index, side)| Neighbour { index, side }),
                    );
                } else {
                    node.each("__neighbours", |it| {
                        let index = indices.get(&id(it, ["levelIid", "levelUid"])?);
                        let found = index.zip(side(&it.text_or_empty("dir")?));
                        let found = self
                            .warnings
                            .ok(found.ok_or_else(|| corrupt(it, "there is no such level or side")));
                        level
                            .neighbours
                            .extend(found.map(|(&index, side)| Neighbour { index, side }));
                        Ok(())
                    })?;
                }
                levels.push(level);
                Ok(())
            })?;
        }
        Ok(levels)
    }
}
