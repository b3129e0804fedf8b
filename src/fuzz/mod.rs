//! What the fuzz targets need to reach without a GPU. It is no part of the API.

use crate::assets::{Image, Material};
use crate::math::Color;
use crate::text::synthetic::{self, EM};
use crate::text::{Edges, GlyphCache, GlyphVariant, PHASES, Scaling, TexelKind, TextLayout, Tone};

/// A material's source as it goes to OpenGL, and as it goes to Metal.
pub fn translations(material: &Material) -> [String; 2] {
    let text = &material.shader.code.text;
    [text.clone(), crate::shader::translate(text)]
}

/// Puts every glyph of `layout` in an atlas. `choice` picks the rendering.
pub fn rasterize(layout: &TextLayout, choice: usize) {
    let [grey, hard, striped] = [Edges::Grey, Edges::Hard, Edges::Rgb].map(TexelKind::Coverage);
    let texels = [grey, hard, striped, TexelKind::Field(4)][choice % 4];
    let mut cache = GlyphCache::on(&Default::default());
    let runs = layout.parts().flat_map(|(part, _)| part.runs.iter().map(move |run| (part, run)));
    for (layout, run) in runs {
        let (strike, pages) = cache.strike(&run.face, run.size, (texels, Scaling::None));
        for (index, glyph) in layout.glyphs_of(run).iter().enumerate().take(16) {
            let phase = (index % PHASES) as u8;
            strike.add(pages, &run.face, GlyphVariant { glyph: glyph.id, phase, tone: Tone::NONE });
        }
    }
}

/// Small font files with layers, gradients and a picture.
pub fn color_fonts() -> Vec<Vec<u8>> {
    let linear = synthetic::gradient(4, &[0, 0, EM, 0, 0, EM], 1);
    let radial = synthetic::gradient(6, &[0, 0, 0, EM, 0, EM], 2);
    let sweep = synthetic::gradient(8, &[0, 0, 0, EM], 0);
    vec![
        synthetic::two_layers(2),
        synthetic::painted(&synthetic::joined(&linear, 24, &radial)),
        synthetic::painted(&synthetic::paint(14, &[EM / 4, 0], &sweep)),
        synthetic::pictured(&Image::filled(8, 8, Color::RED).expect("a valid size")),
    ]
}

/// The levels of a file with these contents. Any file that it names has them too, or is a picture.
#[cfg(feature = "levels")]
pub fn levels(contents: &[u8]) -> crate::error::Result<Vec<crate::level::Level>> {
    use std::path::Path;

    struct Same<'a>(&'a [u8]);

    impl crate::assets::file::Files for Same<'_> {
        fn read(&self, _: &Path, _: u64) -> crate::error::Result<Vec<u8>> {
            Ok(self.0.to_vec())
        }

        fn image(&self, _: &Path) -> crate::error::Result<Image> {
            Image::filled(32, 32, Color::RED)
        }

        fn lacks(&self, _: &Path) -> bool {
            false
        }
    }
    crate::level::Level::read(&Same(contents), Path::new("level"), usize::MAX)
}

/// Records what `draw` does on a small canvas.
pub fn record(draw: impl FnOnce(&mut crate::canvas::Canvas)) {
    let mut canvas = crate::canvas::Canvas::new();
    canvas.begin([64; 2], 1.0, false);
    draw(&mut canvas);
    canvas.finish();
}
