//! Laying text out, which needs no GPU.

mod blocks;
mod carets;
mod extremes;
mod lines;
mod overflow;
mod rich;
#[cfg(feature = "shaping")]
mod scripts;

use quadrille::prelude::*;

fn debian(name: &str) -> Font {
    Font::open(format!("/usr/share/fonts/truetype/{name}.ttf")).unwrap()
}

fn width(text: &str, style: &TextStyle) -> f32 {
    TextLayout::new(text, style).size().x
}

fn line_texts(layout: &TextLayout) -> Vec<&str> {
    layout.lines().map(|line| &layout.text()[line.bytes]).collect()
}

#[track_caller]
fn assert_close(found: f32, wanted: f32) {
    assert!((found - wanted).abs() < 1e-3, "{found} is not {wanted}");
}
