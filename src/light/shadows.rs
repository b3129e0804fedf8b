//! Lists the edges that can shade each sector around a light, or each strip along a directional
//! one, nearest to the light first.
//!
//! The shader works out exactly how much of the lamp those edges hide from a pixel. So shadows have
//! no resolution: they show no steps, and do not flicker as things move.

use glam::{Vec2, Vec4, vec2};

use super::Placed;
use super::lists::Lists;
use super::occluder::Edge;
use crate::math::edges;

pub(super) const SECTORS: u32 = 128;
pub(super) const STRIPS: u32 = 512;
/// An entry holds its edge's least depth in this many low bits, and the edge's address / 4 above them.
pub(super) const DEPTH_BITS: u32 = 13;
/// The words before a light's table.
pub(super) const HEADER: u32 = 5;
/// How far anti-aliasing looks around a pixel.
const FRINGE: f32 = 2.0;

/// An edge that can block one light.
struct Blocker {
    depth: u32,
    edge: u32,
    /// The first sector or strip, and their number. Sectors wrap around.
    first: u32,
    count: u32,
}

/// Maps the lengths from `origin` on to integer steps.
#[derive(Clone, Copy)]
struct Quantizer {
    origin: f32,
    scale: f32,
    steps: u32,
}

impl Quantizer {
    fn new((low, high): (f32, f32), steps: u32) -> Self {
        Self { origin: low, scale: steps as f32 / (high - low).max(1.0), steps }
    }

    fn step(self, length: f32) -> u32 {
        (((length - self.origin) * self.scale) as u32).min(self.steps - 1)
    }
}

/// Working memory, kept from frame to frame.
#[derive(Default)]
pub(super) struct Caster {
    blockers: Vec<Blocker>,
    /// The address of each edge in this frame's page, once a light has needed it.
    addresses: Vec<Option<u32>>,
}

/// A light's table would not fit in the page.
pub(super) struct NoRoom;

impl Caster {
    pub fn begin(&mut self, edges: usize) {
        self.addresses.clear();
        self.addresses.resize(edges, None);
    }

    /// Appends the table of `light`, and gives its address; none if nothing blocks the light.
    pub fn write(
        &mut self,
        light: &Placed,
        (edges, view): (&[Edge], Vec4),
        lists: &mut Lists,
        (words, most_words): (&mut Vec<u32>, usize),
    ) -> Result<Option<u32>, NoRoom> {
        let Some(lamp) = light.lamp_radius else { return Ok(None) };
        let corners = edges::corners(view);
        let (depths, across, cells) = if light.is_directional() {
            (extent(&corners, light.position), extent(&corners, light.position.perp()), STRIPS)
        } else {
            let furthest = corners.map(|corner| corner.distance(light.position));
            ((0.0, Vec4::from(furthest).max_element().min(light.reach)), (0.0, 1.0), SECTORS)
        };
        let (depth, strip) =
            (Quantizer::new(depths, 1 << DEPTH_BITS), Quantizer::new(across, STRIPS));

        self.blockers.clear();
        let may_block = |edge: &Edge| {
            edge.mask & light.mask != 0 && !edge.viewport.intersect(light.viewport).is_empty()
        };
        for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| may_block(edge)) {
            let found = match light.is_directional() {
                true => strips(edge, light.position, lamp, depths.1, (across, strip)),
                false => sectors(edge, light.position, lamp, depths.1),
            };
            self.blockers.extend(found.map(|(nearest, first, count)| Blocker {
                depth: depth.step(nearest),
                edge: index as u32,
                first,
                count,
            }));
        }
        let entries: usize = self.blockers.iter().map(|blocker| blocker.count as usize + 4).sum();
        if entries == 0 {
            return Ok(None);
        } else if words.len() + entries + (HEADER + cells + 4) as usize > most_words {
            return Err(NoRoom);
        }

        self.blockers.sort_unstable_by_key(|blocker| (blocker.depth, blocker.edge));
        words.resize(words.len().next_multiple_of(4), 0);
        lists.clear();
        for &Blocker { depth, edge, first, count } in &self.blockers {
            let address = *self.addresses[edge as usize].get_or_insert_with(|| {
                let Edge { from, to, .. } = edges[edge as usize];
                words.extend([from.x, from.y, to.x, to.y].map(f32::to_bits));
                words.len() as u32 - 4
            });
            for cell in first..first + count {
                lists.push(cell % cells, (address / 4) << DEPTH_BITS | depth);
            }
        }
        let address = words.len() as u32;
        let header: [_; HEADER as usize] =
            [lamp, depth.origin, depth.scale, strip.origin, strip.scale];
        words.extend(header.map(f32::to_bits));
        lists.write(cells, words);
        Ok(Some(address))
    }
}

/// The least and the greatest distance of `points` along `axis`.
fn extent(points: &[Vec2], axis: Vec2) -> (f32, f32) {
    let along = points.iter().map(|point| point.dot(axis));
    along.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)))
}

/// How near `edge` comes to a lamp at `center`, and the sectors that it can shade.
fn sectors(edge: &Edge, center: Vec2, lamp: f32, reach: f32) -> Option<(f32, u32, u32)> {
    let (from, to, margin) = (edge.from - center, edge.to - center, lamp + FRINGE);
    let along = to - from;
    let nearest =
        (from + along * (-from.dot(along) / along.length_squared()).clamp(0.0, 1.0)).length();
    let side = from.perp_dot(to);
    if nearest.is_nan() || nearest > reach + margin || side < -margin * along.length() {
        return None;
    } else if nearest < margin * 1.5 {
        return Some((nearest - margin, 0, SECTORS));
    }
    let (start, end) = if side < 0.0 { (to, from) } else { (from, to) };
    let sine = margin / nearest;
    let turn = vec2((1.0 - sine * sine).sqrt(), sine);
    let (first, last) = (sector(vec2(turn.x, -turn.y).rotate(start)), sector(turn.rotate(end)));
    Some((nearest - margin, first, (last + SECTORS - first) % SECTORS + 1))
}

/// The sector that `offset` lies in, clockwise from straight up, as in `shadow_cell` in the shader.
fn sector(offset: Vec2) -> u32 {
    let slope = offset.y / offset.abs().element_sum();
    let quarters = if offset.x < 0.0 { 3.0 - slope } else { 1.0 + slope };
    ((quarters * (SECTORS / 4) as f32) as u32).min(SECTORS - 1)
}

/// The least depth of `edge` along `direction`, and the strips that it can shade.
fn strips(
    edge: &Edge,
    direction: Vec2,
    spread: f32,
    furthest: f32,
    (view, strip): ((f32, f32), Quantizer),
) -> Option<(f32, u32, u32)> {
    let (ends, along) = ([edge.from, edge.to], edge.to - edge.from);
    let nearest = extent(&ends, direction).0 - FRINGE;
    let (low, high) = extent(&ends, direction.perp());
    let margin = (furthest - nearest) * spread + FRINGE;
    let is_facing = direction.perp_dot(along) > -spread * along.length();
    (is_facing && nearest < furthest && low - margin < view.1 && high + margin > view.0).then(
        || {
            let first = strip.step(low - margin);
            (nearest, first, strip.step(high + margin).saturating_sub(first) + 1)
        },
    )
}
