//! Paints a glyph of coloured layers: COLR, versions 0 and 1.

use glam::{Vec4, vec2};
use ttf_parser::colr::{ClipBox, CompositeMode, Paint, Painter};
use ttf_parser::{GlyphId, OutlineBuilder, RgbaColor, Transform};

use super::bitmap::Area;
use super::composite::composite;
use super::coverage::Coverage;
use super::gradient::Brush;
use super::{Bitmap, Request, placement};
use crate::text::Face;
use crate::text::font::{Contours, Transforms, spend};

/// The most pixels that the steps of one glyph may pass over, a step counting as at least
/// `MIN_STEP_PIXELS`.
const MAX_WORK: usize = 1 << 29;
const MIN_STEP_PIXELS: usize = 1 << 14;

/// The most memory that the layers and clips open at one time may take.
const MAX_OPEN_BYTES: usize = 128 << 20;

/// None if the glyph has no layers, or they are past the limits.
pub(super) fn draw(face: &Face, request: Request) -> Option<Bitmap> {
    let Request { glyph, size, shift, tone, .. } = request;
    face.is_layered(glyph).then_some(())?;
    let area = Area::around(face.color_ink(glyph)? * size + Vec4::new(shift, 0.0, shift, 0.0));
    let mut easel = Easel {
        face,
        area,
        transforms: Transforms::new(face, placement(size, vec2(shift, 0.0))),
        shape: None,
        clips: Vec::new(),
        pixels: vec![Vec4::ZERO; area.len()],
        below: Vec::new(),
        left: MAX_WORK,
    };
    // Layers in the colour of the text get its lightness, which is all that a request says of it.
    let grey = (tone.lightness() * 255.0) as u8;
    let text = RgbaColor::new(grey, grey, grey, 255);
    face.tables().paint_color_glyph(GlyphId(glyph), 0, text, &mut easel)?;
    (easel.left > 0).then(|| Bitmap::colored(area, &easel.pixels))
}

struct Easel<'a> {
    face: &'a Face,
    area: Area,
    transforms: Transforms,
    /// The coverage of the last outline, until it is filled or made a clip.
    shape: Option<Vec<u8>>,
    /// Each includes those before it.
    clips: Vec<Vec<u8>>,
    /// The top layer, premultiplied.
    pixels: Vec<Vec4>,
    /// The layers under it, each with how the next one joins it.
    below: Vec<(Vec<Vec4>, CompositeMode)>,
    left: usize,
}

impl Easel<'_> {
    fn may_go_on(&mut self) -> bool {
        let open = (self.clips.len() + self.below.len() * size_of::<Vec4>()) * self.area.len();
        let cost = if open > MAX_OPEN_BYTES { MAX_WORK } else { self.area.len() };
        spend(&mut self.left, cost.max(MIN_STEP_PIXELS))
    }

    fn set_shape(&mut self, contours: &Contours) {
        let mut shape = Coverage::of(contours, self.area, 1, 1).samples;
        for (part, clip) in shape.iter_mut().zip(self.clips.last().into_iter().flatten()) {
            *part = ((u16::from(*part) * u16::from(*clip) + 127) / 255) as u8;
        }
        self.shape = Some(shape);
    }
}

impl<'a> Painter<'a> for Easel<'_> {
    fn outline_glyph(&mut self, glyph: GlyphId) {
        if self.may_go_on() {
            let mut contours = Contours::new(self.transforms.of_ems());
            if self.face.own_outline(glyph.0, &mut contours) && contours.bounds().is_some() {
                self.set_shape(&contours);
            } else {
                self.shape = Some(vec![0; self.area.len()]);
            }
        }
    }

    fn paint(&mut self, paint: Paint<'a>) {
        let shape = self.shape.take();
        if !self.may_go_on() {
            return;
        }
        let brush = Brush::new(&paint, self.face.tables().variation_coordinates());
        let to_units = self.transforms.of_units().inverse();
        let (mask, width) = (shape.as_ref().or(self.clips.last()), self.area.size.x as usize);
        let first = self.area.corner.as_vec2() + 0.5;
        for (index, pixel) in self.pixels.iter_mut().enumerate() {
            let part = mask.map_or(255, |mask| mask[index]);
            if part > 0 {
                let at = first + vec2((index % width) as f32, (index / width) as f32);
                let color = brush.at(to_units.transform_point2(at)) * (f32::from(part) / 255.0);
                *pixel = color + *pixel * (1.0 - color.w);
            }
        }
    }

    fn push_clip(&mut self) {
        self.clips.extend(self.shape.take());
    }

    fn push_clip_box(&mut self, ClipBox { x_min, y_min, x_max, y_max }: ClipBox) {
        if !self.may_go_on() {
            return;
        }
        let mut contours = Contours::new(self.transforms.of_units());
        contours.move_to(x_min, y_min);
        for (x, y) in [(x_max, y_min), (x_max, y_max), (x_min, y_max)] {
            contours.line_to(x, y);
        }
        self.set_shape(&contours);
        // A box that fits the ink would otherwise fade its edge a second time.
        self.shape.iter_mut().flatten().for_each(|part| *part = part.saturating_mul(255));
        self.push_clip();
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
        spend(&mut self.left, MIN_STEP_PIXELS);
        self.transforms.push(transform);
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }
}
