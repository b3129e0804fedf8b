//! Removes the edges that lie inside other occluders, so that touching occluders cast one shadow.

use std::iter::repeat;
use std::ops::Range;

use glam::{Vec2, Vec4};

use super::occluder::Edge;
use crate::math::edges;

/// A gap of up to this many device pixels counts as rounding error.
const GAP: f32 = 1.0 / 32.0;
/// The most pairs of boxes or edges that a frame compares. The rest of the edges stay as they are.
const MOST_WORK: usize = 1 << 22;

/// A closed occluder that is lit inside. Its edges run clockwise.
struct Body {
    bounds: Vec4,
    edges: Range<usize>,
}

/// Working memory, kept from frame to frame.
#[derive(Default)]
pub(super) struct Union {
    bodies: Vec<Body>,
    /// Each pair of bodies whose boxes meet, both ways round.
    pairs: Vec<(u32, u32)>,
    cuts: Vec<f32>,
    outline: Vec<Edge>,
}

impl Union {
    /// `all` without the hidden parts. Each of `occluders` gives its edges and whether it is a body.
    pub fn outline(
        &mut self,
        all: &[Edge],
        occluders: impl Iterator<Item = (Range<usize>, bool)>,
    ) -> &[Edge] {
        self.bodies.clear();
        self.outline.clear();
        for (own, is_body) in occluders {
            let boxes = all[own.clone()].iter().map(|edge| edges::between(edge.from, edge.from));
            match boxes.reduce(edges::union).filter(|_| is_body) {
                Some(bounds) => {
                    self.bodies.push(Body { bounds: edges::grow(bounds, GAP), edges: own })
                }
                None => self.outline.extend_from_slice(&all[own]),
            }
        }
        let mut work = self.find_pairs(all);
        let mut rest = &self.pairs[..];
        for (index, body) in self.bodies.iter().enumerate() {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|pair| pair.0 as usize == index));
            let others = own.iter().map(|pair| (&self.bodies[pair.1 as usize], pair.1 < pair.0));
            for edge in &all[body.edges.clone()] {
                let bounds = edges::ordered(edges::between(edge.from, edge.to));
                let near = others.clone().filter(|(other, _)| edges::meet(other.bounds, bounds));
                // Where two edges coincide, the edge of the earlier body is kept.
                let near = near.flat_map(|(other, is_earlier)| {
                    let sides = [GAP, -GAP].into_iter().take(1 + usize::from(is_earlier));
                    sides.map(|outwards| (&all[other.edges.clone()], outwards))
                });
                if own.is_empty() || work > MOST_WORK {
                    self.outline.push(*edge);
                } else {
                    work += own.len() + keep_outside(edge, near, &mut self.cuts, &mut self.outline);
                }
            }
        }
        &self.outline
    }

    /// Finds the overlapping bodies by sweeping from left to right, and returns the work that it took.
    fn find_pairs(&mut self, all: &[Edge]) -> usize {
        self.bodies.sort_unstable_by(|a, b| a.bounds.x.total_cmp(&b.bounds.x));
        self.pairs.clear();
        let class = |body: &Body| (all[body.edges.start].mask, all[body.edges.start].viewport);
        let mut work = 0;
        for (first, body) in (0..).zip(&self.bodies) {
            let later = (first + 1..).zip(&self.bodies[first as usize + 1..]);
            for (second, other) in later.take_while(|(_, it)| it.bounds.x < body.bounds.z) {
                work += 1;
                if edges::meet(body.bounds, other.bounds) && class(body) == class(other) {
                    self.pairs.extend([(first, second), (second, first)]);
                    work += 16;
                }
            }
            if work > MOST_WORK {
                break;
            }
        }
        self.pairs.sort_unstable();
        work
    }
}

/// Adds to `out` the parts of `edge` that lie in none of `bodies`, testing each with the edge moved outwards
/// by the length that comes with that body. Returns the work that it took, in edge tests.
fn keep_outside<'a>(
    edge: &Edge,
    bodies: impl Iterator<Item = (&'a [Edge], f32)> + Clone,
    cuts: &mut Vec<f32>,
    out: &mut Vec<Edge>,
) -> usize {
    let along = edge.to - edge.from;
    let moved = |outwards: f32| edge.from - along.perp().normalize_or_zero() * outwards;
    cuts.clear();
    cuts.extend([0.0, 1.0]);
    let mut count = 0;
    let others = bodies.clone().flat_map(|(body, by)| body.iter().zip(repeat(moved(by))));
    for (other, start) in others {
        let [from, to] = [other.from, other.to].map(|end| along.perp_dot(end - start));
        if (from < 0.0) != (to < 0.0) {
            let crossing = other.from.lerp(other.to, from / (from - to));
            cuts.push(((crossing - start).dot(along) / along.length_squared()).clamp(0.0, 1.0));
        }
        count += 1;
    }
    cuts.sort_unstable_by(f32::total_cmp);
    let at = |share: f32| if share < 1.0 { edge.from + along * share } else { edge.to };
    for part in cuts.windows(2).filter(|part| (part[1] - part[0]) * along.length() > GAP) {
        let middle = along * part[0].midpoint(part[1]);
        if !bodies.clone().any(|(body, by)| encloses(body, moved(by) + middle)) {
            out.push(Edge { from: at(part[0]), to: at(part[1]), ..*edge });
        }
    }
    count * cuts.len()
}

fn encloses(body: &[Edge], point: Vec2) -> bool {
    let crosses = |Edge { from, to, .. }: &&Edge| {
        (from.y < point.y) != (to.y < point.y)
            && ((*to - *from).perp_dot(point - *from) > 0.0) == (to.y > from.y)
    };
    body.iter().filter(crosses).count() % 2 == 1
}
