//! Paints a glyph of coloured layers: COLR, versions 0 and 1.

use glam::{Vec4, vec2};
use skrifa::color::{Brush, ColorPainter, CompositeMode, Transform};
use skrifa::metrics::BoundingBox;
use skrifa::{GlyphId, MetadataProvider};

use super::bitmap::PixelBox;
use super::composite::composite;
use super::coverage::Coverage;
use super::gradient::Fill;
use super::{Bitmap, Request, placement};
use crate::math::edges;
use crate::text::font::outline::{self, Outline, Polygons};
use crate::text::font::{FaceData, Transforms};

/// The most pixels that the paint steps of one glyph may touch in all. A step counts as at least
/// `MIN_STEP_PIXELS`.
const MAX_WORK: usize = 1 << 29;
const MIN_STEP_PIXELS: usize = 1 << 14;

/// The most memory that the layers and clips open at one time may take.
const MAX_OPEN_BYTES: usize = 128 << 20;

/// None if the glyph has no layers, or they are past the limits.
pub(super) fn draw(face: &FaceData, request: Request) -> Option<Bitmap> {
    let Request { glyph, size, shift, text_color: [r, g, b], .. } = request;
    let layers = face.layers(glyph)?;
    let area = PixelBox::around(face.color_ink(glyph)? * size + Vec4::new(shift, 0.0, shift, 0.0));
    let palettes = face.tables().font.color_palettes();
    let straight = |it: &skrifa::color::Color| {
        Vec4::from([it.red, it.green, it.blue, it.alpha].map(f32::from)) / 255.0
    };
    let mut painter = Painter {
        face,
        palette: palettes
            .get(0)
            .map(|it| it.colors().iter().map(straight).collect())
            .unwrap_or_default(),
        text_color: Vec4::from([r, g, b, 255].map(f32::from)) / 255.0,
        area,
        transforms: Transforms::new(face, placement(size, vec2(shift, 0.0))),
        clips: Vec::new(),
        pixels: vec![Vec4::ZERO; area.len()],
        below: Vec::new(),
        left: MAX_WORK,
    };
    layers.paint(face.tables().location, &mut painter).ok()?;
    (painter.left > 0).then(|| Bitmap::colored(area, &painter.pixels))
}

struct Painter<'a> {
    face: &'a FaceData,
    /// With straight alpha.
    palette: Vec<Vec4>,
    text_color: Vec4,
    area: PixelBox,
    transforms: Transforms,
    /// The stack of clip masks. Each is already intersected with the masks before it.
    clips: Vec<Vec<u8>>,
    /// The top layer, premultiplied.
    pixels: Vec<Vec4>,
    /// The layers under the top one, each with the mode that composites the next layer onto it.
    below: Vec<(Vec<Vec4>, CompositeMode)>,
    left: usize,
}

impl Painter<'_> {
    /// Counts a paint step towards the limits. False once a limit has been passed.
    fn may_go_on(&mut self) -> bool {
        let open = (self.clips.len() + self.below.len() * size_of::<Vec4>()) * self.area.len();
        let cost = if open > MAX_OPEN_BYTES { MAX_WORK } else { self.area.len() };
        self.left = self.left.saturating_sub(cost.max(MIN_STEP_PIXELS));
        self.left > 0
    }

    fn push_clip(&mut self, polygons: &Polygons) {
        let mut shape = Coverage::of(polygons, self.area, 1, 1).samples;
        for (part, clip) in shape.iter_mut().zip(self.clips.last().into_iter().flatten()) {
            *part = ((u16::from(*part) * u16::from(*clip) + 127) / 255) as u8;
        }
        self.clips.push(shape);
    }
}

impl ColorPainter for Painter<'_> {
    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        if self.may_go_on() {
            let polygons = Some(self.transforms.glyph(self.face, glyph));
            self.push_clip(
                &polygons.filter(|it| outline::bounds(it).is_some()).unwrap_or_default(),
            );
        }
    }

    fn fill(&mut self, brush: Brush) {
        if !self.may_go_on() {
            return;
        }
        let fill = Fill::new(&brush, |index| {
            self.palette.get(usize::from(index)).copied().unwrap_or(self.text_color)
        });
        let to_units = self.transforms.of_units().inverse();
        let (mask, width) = (self.clips.last(), self.area.size.x as usize);
        let first = self.area.corner.as_vec2() + 0.5;
        for (index, pixel) in self.pixels.iter_mut().enumerate() {
            let part = mask.map_or(255, |mask| mask[index]);
            if part > 0 {
                let at = first + vec2((index % width) as f32, (index / width) as f32);
                let color = fill.at(to_units.transform_point2(at)) * (f32::from(part) / 255.0);
                *pixel = color + *pixel * (1.0 - color.w);
            }
        }
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox) {
        if !self.may_go_on() {
            return;
        }
        let area = Outline::of_polygons(&[edges::corners(Vec4::new(x_min, y_min, x_max, y_max))]);
        self.push_clip(&area.transformed(self.transforms.of_units()).flattened());
        // Give the clip hard edges: a box that fits the ink would otherwise fade its edge a second time.
        self.clips
            .last_mut()
            .into_iter()
            .flatten()
            .for_each(|part| *part = part.saturating_mul(255));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        if self.may_go_on() {
            let clear = vec![Vec4::ZERO; self.area.len()];
            self.below.push((std::mem::replace(&mut self.pixels, clear), mode));
        }
    }

    fn pop_layer(&mut self) {
        if let Some((below, mode)) = self.below.pop() {
            for (pixel, below) in self.pixels.iter_mut().zip(below) {
                *pixel = composite(mode, *pixel, below);
            }
        }
    }

    fn push_transform(&mut self, transform: Transform) {
        self.transforms.push(transform);
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }
}
