//! Polylines, polygons and Bézier paths.

mod bad_input;
mod fills;
mod long;
mod reference;
mod strokes;

use quadrille::prelude::*;

use crate::screen::{centre, ink, pixels, render};

const SIDE: u32 = 100;
const HALF_WHITE: Color = Color::rgba(1.0, 1.0, 1.0, 0.5);

fn picture(draw: impl FnOnce(&mut Canvas)) -> Image {
    render(SIDE, SIDE, draw)
}

fn points<const N: usize>(pairs: [(i32, i32); N]) -> [Vec2; N] {
    pairs.map(|(x, y)| vec2(x as f32, y as f32))
}

#[track_caller]
fn assert_ink(image: &Image, wanted: f32, tolerance: f32) {
    let found = ink(image);
    assert!((found - wanted).abs() <= tolerance, "an area of {found}, wanted {wanted}");
}

/// 16 × 16 points that lie evenly in a pixel.
fn samples(x: u32, y: u32) -> impl Iterator<Item = Vec2> {
    (0..256).map(move |i| centre(x, y) + (centre(i % 16, i / 16) - 8.0) / 16.0)
}

fn share(x: u32, y: u32, is_inside: impl Fn(Vec2) -> bool) -> f32 {
    samples(x, y).filter(|point| is_inside(*point)).count() as f32 / 256.0
}

/// The largest difference between a pixel and the share of it that is inside.
fn worst_error(image: &Image, alpha: f32, is_inside: impl Fn(Vec2) -> bool) -> f32 {
    let errors = pixels(image)
        .map(|(x, y, pixel)| (f32::from(pixel[0]) / 255.0 / alpha - share(x, y, &is_inside)).abs());
    errors.fold(0.0, f32::max)
}
