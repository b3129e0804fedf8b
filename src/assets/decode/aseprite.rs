//! Aseprite's own files: the visible layers of each frame, with the tags and the slices.

use aseprite_loader::binary::chunks::layer::{LayerFlags, LayerType};
use aseprite_loader::binary::chunks::slice::SliceKey;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::binary::file::parse_file;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use glam::vec2;

use super::frames::Frames;
use super::{damaged, truncated};
use crate::assets::slice::{Slice, SliceKeys};
use crate::assets::tag::Tag;
use crate::{Error, ErrorKind, Rect, Result};

const NAME: &str = "Aseprite";
/// The flag of a reference layer. The loader's own constant for it has the wrong value.
const REFERENCE: u16 = 64;
/// In all the cels of all frames. A linked cel takes no room in the file, but is decoded each time.
const MAX_CEL_TEXELS: u64 = 1 << 28;

pub(super) fn decode(bytes: &[u8], most: usize) -> Result<Frames> {
    if bytes.first_chunk().is_some_and(|len| u32::from_le_bytes(*len) as usize > bytes.len()) {
        return Err(truncated(NAME));
    }
    let parsed = parse_file(bytes).map_err(|_| damaged(NAME, "a chunk cannot be read"))?;
    if let Some(layer) = parsed
        .layers
        .iter()
        .find(|it| !matches!(it.layer_type, LayerType::Normal | LayerType::Group))
    {
        let cause =
            format!("the layer {:?} is a tile map: convert it to an ordinary layer", layer.name);
        return Err(Error::new(ErrorKind::Unsupported, cause));
    }
    let mut sprite = AsepriteFile::load(bytes).map_err(|error| damaged(NAME, error))?;
    let cels = sprite.frames.iter().flat_map(|frame| &frame.cels);
    if cels.map(|cel| u64::from(cel.size.0) * u64::from(cel.size.1)).sum::<u64>() > MAX_CEL_TEXELS {
        let cause = format!("its cels are past the limit of {MAX_CEL_TEXELS} pixels in all");
        return Err(Error::new(ErrorKind::TooLarge, cause));
    }

    // The loader knows nothing of hidden groups, reference layers, or a cel's opacity and z-index.
    let mut hidden_level = u16::MAX;
    let shown = parsed.layers.iter().map(|layer| {
        if layer.child_level <= hidden_level {
            let is_shown =
                layer.flags.contains(LayerFlags::VISIBLE) && layer.flags.bits() & REFERENCE == 0;
            hidden_level = if is_shown { u16::MAX } else { layer.child_level };
        }
        hidden_level == u16::MAX
    });
    let (shown, (width, height)) = (LayerSelection::Mask(shown.collect()), sprite.size());
    let mut parsed_frames = parsed.frames.iter().enumerate();
    let mut frames = Frames::collect([width.into(), height.into()], most, |rgba| {
        let Some((index, frame)) = parsed_frames.next() else { return Ok(None) };
        for ((cel, own), layer) in frame.cels.iter().zip(&parsed.layers).zip(&mut sprite.layers) {
            let opacity = u16::from(cel.as_ref().map_or(255, |cel| cel.opacity));
            layer.opacity = ((u16::from(own.opacity) * opacity + 127) / 255) as u8;
        }
        sprite.frames[index].cels.sort_by_key(|cel| {
            let z = frame.cels[cel.layer_index].as_ref().map_or(0, |cel| cel.z_index);
            (cel.layer_index as i32 + i32::from(z), z)
        });
        rgba.fill(0);
        sprite.render_frame(index, rgba, &shown).map_err(|error| damaged(NAME, error))?;
        Ok(Some(f32::from(frame.duration) / 1000.0))
    })?;

    use AnimationDirection::{PingPong, PingPongReverse, Reverse};
    let tags = sprite.tags.iter().map(|tag| Tag {
        name: tag.name.clone(),
        from: (*tag.range.start()).into(),
        to: (*tag.range.end()).into(),
        is_reversed: matches!(tag.direction, Reverse | PingPongReverse),
        bounces: matches!(tag.direction, PingPong | PingPongReverse),
        passes: tag.repeat.unwrap_or(0).into(),
    });
    frames.tags = tags.collect();
    let key = |key: &SliceKey| {
        let area =
            |x: i32, y: i32, w: u32, h: u32| Rect::new(x as f32, y as f32, w as f32, h as f32);
        let center = key.nine_patch.as_ref().map(|it| area(it.x, it.y, it.width, it.height));
        let pivot = key.pivot.as_ref().map(|it| vec2(it.x as f32, it.y as f32));
        (
            key.frame_number as usize,
            Slice::new(area(key.x, key.y, key.width, key.height), center, pivot),
        )
    };
    let slices = sprite.slices().iter();
    frames.slices = slices
        .map(|it| SliceKeys::new(it.name, it.slice_keys.iter().map(key).collect(), 0))
        .collect();
    Ok(frames)
}
