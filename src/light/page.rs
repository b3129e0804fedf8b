//! The one texture that carries a surface's lights to the GPU: a word in each RGBA8 texel.

use crate::assets::Texture;
use crate::math::PixelRect;

pub(super) const WIDTH: u32 = 1024;
const ROW: usize = WIDTH as usize;

#[derive(Default)]
pub(super) struct LightPage {
    pub texture: Option<Texture>,
    /// What the first rows of the texture hold.
    held: Vec<u32>,
}

impl LightPage {
    /// Makes room for `rows`. True if that took a new, empty texture.
    pub fn reserve(&mut self, rows: u32) -> bool {
        let is_short = self.texture.as_ref().is_none_or(|texture| texture.height() < rows);
        if is_short {
            self.texture = Some(Texture::table([WIDTH, rows.next_power_of_two()]));
            self.held.clear();
        }
        is_short
    }

    /// Writes those rows of `words` that differ from the last frame's.
    pub fn update(&mut self, words: &mut Vec<u32>) {
        let Some(texture) = &self.texture else { return };
        words.resize(words.len().next_multiple_of(ROW), 0);
        let span = |rows: std::ops::Range<usize>| rows.start * ROW..rows.end * ROW;
        let differs = |row| words.get(span(row..row + 1)) != self.held.get(span(row..row + 1));
        let mut rows = 0..words.len() / ROW;
        while let Some(first) = rows.find(|row| differs(*row)) {
            let end = rows.find(|row| !differs(*row)).unwrap_or(words.len() / ROW);
            let bytes = bytemuck::cast_slice(&words[span(first..end)]);
            texture.texels().write(0, first as u32, WIDTH, bytes);
        }
        self.held.clone_from(words);
    }
}

/// The top left and the bottom right of `area`, as `light_halves` in the shader reads them.
pub(super) fn corners(area: PixelRect) -> [u32; 2] {
    let [left, top, right, bottom] = area.edges().to_array().map(|it| u32::from(it as u16));
    [left | top << 16, right | bottom << 16]
}
