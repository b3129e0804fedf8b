//! Where tiles stand when they are sorted by y.
//!
//! An object of several tiles, such as a tree, stands where its lowest tile does. Two tiles are parts of one
//! object if they are neighbours in the layer as they are in their sheet, and their pictures touch. But a
//! tile whose picture continues sideways, next to a tile other than its neighbour in the sheet, is a length
//! of fence or wall, and joins only the tiles above and below it.

use std::sync::{Mutex, MutexGuard};

use foldhash::HashMap;
use glam::{IVec2, Vec2, Vec2Swizzles, vec2};

use super::{Piece, Pieces};
use crate::level::art::Art;
use crate::level::grid::GridKind;
use crate::math::Rect;
use crate::platform::sync::lock;

/// Sorting points by cell and look. None for a tile that stands alone.
type Known = HashMap<(IVec2, u32), Option<Vec2>>;

/// A cache of the y-sorting points that have been found so far.
#[derive(Default)]
pub(in crate::level) struct Feet(Mutex<Known>);

impl Clone for Feet {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(in crate::level) struct FootFinder<'a> {
    known: MutexGuard<'a, Known>,
    pieces: &'a Pieces,
    art: &'a Art,
}

impl<'a> FootFinder<'a> {
    pub fn new(pieces: &'a Pieces, art: &'a Art) -> Self {
        Self { known: lock(&pieces.feet.0), pieces, art }
    }

    /// The point by which `piece` is sorted by y. None if that is its own lowest point.
    pub fn foot(&mut self, piece: Piece) -> Option<Vec2> {
        let base = |it: &Piece| it.center.with_y(it.rect(self.art).bottom());
        if let Some(offset) = self.art.looks[piece.look as usize].sort_offset {
            return Some(base(&piece) + vec2(0.0, offset));
        } else if self.pieces.grid?.kind != GridKind::Square {
            return None;
        } else if let Some(known) = self.known.get(&(piece.cell, piece.look)) {
            return *known;
        }
        let (mut parts, mut next) = (vec![piece], 0);
        self.known.insert((piece.cell, piece.look), None);
        while let Some(part) = parts.get(next).copied() {
            for way in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
                let joins = |it: &Piece| way.x == 0 || !self.is_strip(part) && !self.is_strip(*it);
                let other = self.continuation(part, way).flatten().filter(joins);
                if let Some(other) =
                    other.filter(|it| !self.known.contains_key(&(it.cell, it.look)))
                {
                    self.known.insert((other.cell, other.look), None);
                    parts.push(other);
                }
            }
            next += 1;
        }
        let foot = parts
            .iter()
            .map(base)
            .max_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)))
            .filter(|_| parts.len() > 1);
        self.known.extend(parts.iter().map(|it| ((it.cell, it.look), foot)));
        foot
    }

    fn is_strip(&self, piece: Piece) -> bool {
        [IVec2::X, IVec2::NEG_X]
            .into_iter()
            .any(|way| matches!(self.continuation(piece, way), Some(None)))
    }

    /// Some if the picture of `from` continues in its sheet and any tile lies a `step` away. The inner value
    /// is that tile, if it is the continuation.
    fn continuation(&self, from: Piece, step: IVec2) -> Option<Option<Piece>> {
        let (own, cell, step) =
            (&self.art.looks[from.look as usize], from.cell.wrapping_add(step), step.as_vec2());
        // The same step in the sheet.
        let way = step * from.flips.signs();
        let way = if from.flips.is_transposed { way.yx() } else { way };
        let next = own.source.translate(way * (own.source.size() + own.spacing));
        let is_it = |to: &&Piece| {
            let look = &self.art.looks[to.look as usize];
            (own.texture, next, from.flips, None)
                == (look.texture, look.source, to.flips, look.sort_offset)
                && (to.center - from.center).abs_diff_eq(step * from.flips.extent(own.size), 0.1)
        };
        let mut there = self.pieces.block(cell >> 3).iter().filter(|it| it.cell == cell).peekable();
        let image = there.peek().and_then(|_| self.art.textures[own.texture].texels().image())?;
        let shows = |at: Vec2| {
            Rect::from_top_left(Vec2::ZERO, image.size()).contains(at)
                && image.pixel(at.x as u32, at.y as u32)[3] > 0
        };
        let (along, inner) = (way.abs().yx(), next.size() - 1.0);
        let edges = [
            own.source.top_left() + inner * way.max(Vec2::ZERO),
            next.top_left() - inner * way.min(Vec2::ZERO),
        ];
        let mut seam = 0..=inner.min(image.size()).dot(along) as u32;
        seam.any(|at| edges.iter().all(|edge| shows(*edge + along * at as f32)))
            .then(|| there.find(is_it).copied())
    }
}
