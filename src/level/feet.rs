//! Where tiles stand when they are sorted by y.
//!
//! A thing of several tiles, such as a tree, stands where its lowest tile does. Two tiles are parts of
//! one thing if they lie beside each other in the layer as they do in their sheet, and their pictures touch.

use std::sync::{Mutex, MutexGuard};

use foldhash::HashMap;
use glam::{IVec2, Vec2, Vec2Swizzles, vec2};

use super::art::Art;
use super::grid::GridKind;
use super::pieces::{Piece, Pieces};
use crate::sync::lock;

/// By cell and look. None for a tile that stands alone.
type Known = HashMap<(IVec2, u32), Option<Vec2>>;

/// Those that have been worked out so far.
#[derive(Default)]
pub(super) struct Feet(Mutex<Known>);

impl Clone for Feet {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(super) struct Finder<'a> {
    known: MutexGuard<'a, Known>,
    pieces: &'a Pieces,
    art: &'a Art,
}

impl<'a> Finder<'a> {
    pub fn new(pieces: &'a Pieces, art: &'a Art) -> Self {
        Self { known: lock(&pieces.feet.0), pieces, art }
    }

    /// The point by which `piece` is sorted, unless that is its own lowest.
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
                let cell = part.cell.wrapping_add(way);
                for other in self.pieces.block(cell >> 3).iter().filter(|it| it.cell == cell) {
                    if !self.known.contains_key(&(cell, other.look)) && self.continues(part, *other)
                    {
                        self.known.insert((cell, other.look), None);
                        parts.push(*other);
                    }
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

    /// Whether the picture of `from` goes on in `to`, which is in the next cell.
    fn continues(&self, from: Piece, to: Piece) -> bool {
        let [a, b] = [from, to].map(|it| &self.art.looks[it.look as usize]);
        let step = (to.cell.wrapping_sub(from.cell)).as_vec2();
        // The same step in the sheet.
        let way = step * from.flips.signs();
        let way = if from.flips.is_transposed { way.yx() } else { way };
        let is_next = (a.texture, from.flips, None) == (b.texture, to.flips, b.sort_offset)
            && (to.center - from.center).abs_diff_eq(step * from.flips.extent(a.size), 0.1)
            && b.source == a.source.translate(way * (a.source.size() + a.spacing));
        let Some(image) = is_next.then(|| self.art.textures[a.texture].texels().image()).flatten()
        else {
            return false;
        };
        let shows = |texel: Vec2| {
            texel.cmplt(image.size()).all() && image.pixel(texel.x as u32, texel.y as u32)[3] > 0
        };
        let (along, inner) = (way.abs().yx(), a.source.size() - 1.0);
        let edges = [
            a.source.top_left() + inner * way.max(Vec2::ZERO),
            b.source.top_left() - inner * way.min(Vec2::ZERO),
        ];
        (0..=inner.min(image.size()).dot(along) as u32)
            .any(|at| edges.iter().all(|edge| shows(*edge + along * at as f32)))
    }
}
