//! How one face of a file is set up: its axes, its features, and what is made up for it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use skrifa::Tag;
use skrifa::outline::OutlinePen;

use super::contours::GlyphContours;
use super::data::FaceData;

/// How far each side of a stem moves out in a made-up bold, in ems.
const BOLDNESS: f32 = 0.022;
/// How far a made-up italic leans: 12 degrees.
const SLANT: f32 = 0.2126;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Instance {
    /// The bits of each value, in the order of the tags.
    pub(super) axes: Vec<(Tag, u32)>,
    /// In the order of the tags.
    pub features: Vec<(Tag, u32)>,
    pub language: Option<Arc<str>>,
    pub(super) is_emboldened: bool,
    pub(super) is_slanted: bool,
    pub hinter: Option<Hinter>,
}

/// Gives the contours of a glyph at a size, fitted to rows of pixels. It is a pointer so that a
/// program which asks for no hinting does not link that code. There is only one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hinter(pub fn(&FaceData, u16, f32, &mut GlyphContours) -> Option<()>);

impl PartialEq for Hinter {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Hinter {}

impl Hash for Hinter {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Gives `tag` this value in a list that is in the order of its tags.
pub(super) fn set(list: &mut Vec<(Tag, u32)>, tag: Tag, value: u32) {
    match list.binary_search_by_key(&tag, |(tag, _)| *tag) {
        Ok(index) => list[index].1 = value,
        Err(index) => list.insert(index, (tag, value)),
    }
}

impl Instance {
    pub fn axes(&self) -> impl Iterator<Item = (Tag, f32)> {
        self.axes.iter().map(|(tag, bits)| (*tag, f32::from_bits(*bits)))
    }

    /// Whether its outlines are the file's own.
    pub fn is_as_designed(&self) -> bool {
        !self.is_emboldened && !self.is_slanted
    }

    /// Gives `pen` an outline in ems, made bold or slanted if it must be.
    pub(super) fn restyle(&self, mut outline: Recording, pen: &mut impl OutlinePen) {
        if self.is_emboldened {
            outline.embolden();
        }
        let slant = if self.is_slanted { -SLANT } else { 0.0 };
        outline.replay(Affine2::from_cols(Vec2::X, vec2(slant, 1.0), Vec2::ZERO), pen);
    }
}

/// An outline, kept to be changed.
#[derive(Default)]
pub(super) struct Recording {
    points: Vec<Vec2>,
    /// Where each contour begins among the points.
    starts: Vec<usize>,
    /// How many points each segment takes; 0 for the move that begins a contour.
    segments: Vec<u8>,
}

impl Recording {
    /// Moves the sides of each contour outwards along x, which leaves every height as it is.
    fn embolden(&mut self) {
        let ends = self.starts.iter().copied().skip(1).chain([self.points.len()]);
        let contours = || self.starts.iter().zip(ends.clone()).map(|(start, end)| *start..end);
        let area = |points: &[Vec2]| {
            points
                .iter()
                .zip(points.iter().cycle().skip(1))
                .map(|(a, b)| a.perp_dot(*b))
                .sum::<f32>()
        };
        let own = self.points.clone();
        let sense = contours().map(|range| area(&own[range])).sum::<f32>().signum();
        for range in contours() {
            let points = &own[range.clone()];
            for (index, moved) in self.points[range].iter_mut().enumerate() {
                // Points may coincide, though never many in a real font.
                let towards = |step: usize| {
                    let others = (1..=4).map(|count| points[(index + step * count) % points.len()]);
                    others.filter_map(|other| (other - points[index]).try_normalize()).next()
                };
                let Some((back, ahead)) = towards(points.len() - 1).zip(towards(1)) else {
                    continue;
                };
                let miter = (ahead.y - back.y) / (1.0 - back.dot(ahead)).max(0.5);
                moved.x += sense * BOLDNESS * miter;
            }
        }
    }

    fn replay(&self, transform: Affine2, pen: &mut impl OutlinePen) {
        let mut points = self.points.iter().map(|point| transform.transform_point2(*point));
        let mut next = || points.next().unwrap_or_default();
        for (index, count) in self.segments.iter().enumerate() {
            let a = next();
            match count {
                0 => pen.move_to(a.x, a.y),
                1 => pen.line_to(a.x, a.y),
                2 => {
                    let b = next();
                    pen.quad_to(a.x, a.y, b.x, b.y);
                }
                _ => {
                    let (b, c) = (next(), next());
                    pen.curve_to(a.x, a.y, b.x, b.y, c.x, c.y);
                }
            }
            if self.segments.get(index + 1).is_none_or(|next| *next == 0) {
                pen.close();
            }
        }
    }

    fn add<const N: usize>(&mut self, points: [Vec2; N]) {
        self.points.extend(points);
        self.segments.push(N as u8);
    }
}

impl OutlinePen for Recording {
    fn move_to(&mut self, x: f32, y: f32) {
        self.starts.push(self.points.len());
        self.points.push(vec2(x, y));
        self.segments.push(0);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add([vec2(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add([vec2(x1, y1), vec2(x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add([vec2(x1, y1), vec2(x2, y2), vec2(x, y)]);
    }

    fn close(&mut self) {}
}
