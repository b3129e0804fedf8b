//! Draws the cels of one frame of an Aseprite file over each other.

use std::borrow::Cow;

use glam::{IVec2, Vec2Swizzles, ivec2};

use super::blend::{self, BlendMode};
use super::document::{Cel, Content, Document, Frame, Tileset};
use super::{Bytes, Rgba, inflate, spend};
use crate::assets::exported::corrupt;
use crate::error::Result;

/// How many pixels and tiles it takes to draw `cel`.
pub(super) fn cost(document: &Document, cel: &Cel) -> u64 {
    let tiles = tileset(document, cel).map_or(0, |tileset| {
        let size = cel.content.size.saturating_mul(tileset.tile_size);
        area(size.min(document.size))
    });
    area(cel.content.size) + tiles
}

fn area(size: IVec2) -> u64 {
    size.x as u64 * size.y as u64
}

fn tileset<'a>(document: &'a Document, cel: &Cel) -> Option<&'a Tileset> {
    cel.content.tiles.and(document.tilesets.get(&document.layers[cel.layer].tileset?))
}

pub(super) fn draw_frame(
    document: &Document,
    frame: &Frame,
    pixels: &mut [Rgba],
    texels_left: &mut u64,
) -> Result<()> {
    // Where the background layer has the transparent index, that palette entry's colour shows.
    let mut bottom = document.layers.iter().take(1);
    let is_filled = document.pixel_bytes == 1 && bottom.any(|it| it.is_background && it.is_shown);
    pixels.fill(if is_filled { frame.palette[usize::from(document.clear_index)] } else { [0; 4] });
    Composer { document, frame, texels_left }.draw_cels(&mut frame.cels.clone(), 0, pixels)
}

struct Composer<'a> {
    document: &'a Document<'a>,
    frame: &'a Frame<'a>,
    texels_left: &'a mut u64,
}

impl Composer<'_> {
    /// Draws `cels`, which share their first `depth` groups.
    fn draw_cels(&mut self, cels: &mut [Cel], depth: usize, pixels: &mut [Rgba]) -> Result<()> {
        let layers = &self.document.layers;
        let group = |cel: &Cel| layers[cel.layer].groups.get(depth).copied();
        cels.sort_by_key(|cel| match (group(cel), &layers[cel.layer]) {
            (Some(group), _) => (true, layers[group].order, 0),
            (None, layer) => (!layer.is_background, layer.order + cel.z_index, cel.z_index),
        });
        for run in cels.chunk_by_mut(|a, b| group(a) == group(b)) {
            let Some(group) = group(&run[0]).map(|index| &layers[index]) else {
                run.iter().try_for_each(|cel| self.draw_cel(cel, pixels))?;
                continue;
            };
            let blends = |cel: &Cel| {
                let mut chain = layers[cel.layer].groups[depth..].iter().chain([&cel.layer]);
                chain.any(|layer| layers[*layer].blend != BlendMode::Normal)
            };
            if group.opacity == 255 && !run.iter().any(blends) {
                self.draw_cels(run, depth + 1, pixels)?;
                continue;
            }
            spend(self.texels_left, pixels.len() as u64)?;
            let mut apart = vec![[0; 4]; pixels.len()];
            self.draw_cels(run, depth + 1, &mut apart)?;
            for (back, front) in pixels.iter_mut().zip(apart) {
                *back = group.blend.apply(*back, front, group.opacity);
            }
        }
        Ok(())
    }

    fn draw_cel(&self, cel: &Cel, pixels: &mut [Rgba]) -> Result<()> {
        let Content { size, data, is_packed, tiles } = cel.content;
        let stride = tiles.map_or(self.document.pixel_bytes, |format| format.bytes);
        let len = area(size) as usize * stride;
        let data: Cow<[u8]> =
            if is_packed { inflate(data, len)?.into() } else { Bytes(data).take(len)?.into() };
        let Some((format, tileset)) = tiles.zip(tileset(self.document, cel)) else {
            self.draw_block(cel, [cel.corner, size], &data, Some, pixels);
            return Ok(());
        };

        let (tile, [id_mask, flip_masks @ ..]) = (tileset.tile_size, format.masks);
        let tile_len = area(tile) as usize * self.document.pixel_bytes;
        let mut gone = None;
        for (index, bytes) in (0..).zip(data.chunks(stride)) {
            let value = bytes.iter().rfold(0, |value, byte| value << 8 | u32::from(*byte));
            if value == tileset.empty {
                continue;
            }
            let id = (value & id_mask).unbounded_shr(id_mask.trailing_zeros());
            let Some(image) = tileset.pixels.chunks(tile_len).nth(id as usize) else {
                gone = Some(id);
                continue;
            };
            let [x, y, diagonal] = flip_masks.map(|mask| value & mask != 0);
            let source = |at: IVec2| {
                let at = IVec2::select([x, y].into(), tile - 1 - at, at);
                Some(if diagonal { at.yx() } else { at }).filter(|at| at.cmplt(tile).all())
            };
            let offset = ivec2(index % size.x, index / size.x).saturating_mul(tile);
            self.draw_block(cel, [cel.corner.saturating_add(offset), tile], image, source, pixels);
        }
        if let Some(id) = gone {
            let place = format!("the layer {:?}", self.document.layers[cel.layer].name);
            let cause = format!("its tileset has no tile {id}, so such cells are empty");
            self.document.warnings.add(corrupt(place, cause));
        }
        Ok(())
    }

    /// Blends `image` into `pixels`. `source` maps each position in the image's box to the pixel shown there.
    fn draw_block(
        &self,
        cel: &Cel,
        [corner, size]: [IVec2; 2],
        image: &[u8],
        source: impl Fn(IVec2) -> Option<IVec2>,
        pixels: &mut [Rgba],
    ) {
        let (Document { pixel_bytes, clear_index, .. }, canvas) =
            (self.document, self.document.size);
        let layer = &self.document.layers[cel.layer];
        let opacity = blend::times(cel.opacity.into(), layer.opacity.into()) as u8;
        let (first, end) = (corner.max(IVec2::ZERO), corner.saturating_add(size).min(canvas));
        for y in (first.y..end.y).take_while(|_| first.x < end.x) {
            for x in first.x..end.x {
                let Some(at) = source(ivec2(x, y) - corner) else { continue };
                let start = (at.y * size.x + at.x) as usize * pixel_bytes;
                let front = match image[start..start + pixel_bytes] {
                    [r, g, b, a] => [r, g, b, a],
                    [grey, a] => [grey, grey, grey, a],
                    [index] if index != *clear_index => self.frame.palette[usize::from(index)],
                    _ => continue,
                };
                let back = &mut pixels[(y * canvas.x + x) as usize];
                *back = layer.blend.apply(*back, front, opacity);
            }
        }
    }
}
