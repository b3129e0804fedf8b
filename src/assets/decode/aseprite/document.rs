//! Reads the chunks of an Aseprite file. The pixels of its cels stay compressed.

use std::rc::Rc;

use foldhash::HashMap;
use glam::{IVec2, ivec2};

use super::blend::BlendMode;
use super::{Bytes, MAX_TEXELS, NAME, Rgba, damaged, inflate, spend};
use crate::assets::exported::{MAX_DEPTH, Warnings, fault};
use crate::assets::slice::{Slice, SliceKeys};
use crate::assets::tag::Tag;
use crate::error::{Error, ErrorKind, Result};

#[derive(Default)]
pub(super) struct Document<'a> {
    pub size: IVec2,
    /// 1 for indexed colour, 2 for grey and alpha, 4 for RGBA.
    pub pixel_bytes: usize,
    /// The palette index that is transparent, except in the background layer.
    pub clear_index: u8,
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: HashMap<u32, Tileset>,
    pub tags: Vec<Tag>,
    pub slices: Vec<SliceKeys>,
    pub warnings: Warnings,
    pub texels_left: u64,
    has_layer_opacity: bool,
    /// Each group is drawn by itself, and then blended as a layer is.
    composes_groups: bool,
    has_new_palette: bool,
    /// The last layer and the groups that it is in, from the outermost.
    open_layers: Vec<usize>,
    /// The contents of each cel by frame and layer, for resolving linked cels.
    contents: HashMap<[u16; 2], Content<'a>>,
}

pub(super) struct Layer {
    pub name: String,
    /// The layer and all its groups are visible, and it is not a reference layer.
    pub is_shown: bool,
    pub is_background: bool,
    pub blend: BlendMode,
    pub opacity: u8,
    pub tileset: Option<u32>,
    /// The groups that the layer is drawn into, from the outermost.
    pub groups: Vec<usize>,
    /// The layer's position among those drawn into the same group. A cel's z-index is added to this.
    pub order: i32,
}

#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub millis: u16,
    pub palette: Rc<[Rgba; 256]>,
    /// The cels of visible layers only.
    pub cels: Vec<Cel<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub layer: usize,
    pub corner: IVec2,
    pub opacity: u8,
    pub z_index: i32,
    pub content: Content<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Content<'a> {
    /// In pixels, or in tiles for a tilemap cel.
    pub size: IVec2,
    pub data: &'a [u8],
    pub is_packed: bool,
    pub tiles: Option<TileFormat>,
}

#[derive(Clone, Copy)]
pub(super) struct TileFormat {
    pub bytes: usize,
    /// The bits of the tile's number, and of its flips in x, in y and about the diagonal.
    pub masks: [u32; 4],
}

pub(super) struct Tileset {
    pub tile_size: IVec2,
    /// The pixels of all tiles, one tile after another.
    pub pixels: Vec<u8>,
    /// The value of a cell with no tile.
    pub empty: u32,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let mut rest = Bytes(file);
        let mut header = Bytes(rest.take(128)?);
        let (stated_len, count) = (header.dword()? as usize, header.skip(2)?.word()?);
        let (size, depth, flags) = (header.size()?, header.word()?, header.dword()?);
        let (default_millis, clear_index) = (header.word()?, header.skip(8)?.byte()?);
        if !matches!(depth, 8 | 16 | 32) {
            return Err(damaged(NAME, format!("it has {depth} bits to a pixel")));
        } else if size.min_element() == 0 {
            return Err(damaged(NAME, "it has no width or no height"));
        }
        let mut document = Self {
            size,
            pixel_bytes: usize::from(depth / 8),
            clear_index,
            has_layer_opacity: flags & 1 != 0,
            composes_groups: flags & 2 != 0,
            texels_left: MAX_TEXELS,
            ..Self::default()
        };
        let mut palette = Rc::new([[0; 4]; 256]);
        for _ in 0..count {
            if rest.0.is_empty() && stated_len == file.len() {
                document.warn(
                    ErrorKind::Corrupt,
                    format!("there are fewer than the {count} frames that the header counts"),
                );
                break;
            }
            let mut frame = Frame { millis: default_millis, palette, cels: Vec::new() };
            document.read_frame(&mut rest, &mut frame)?;
            palette = frame.palette.clone();
            document.frames.push(frame);
        }
        Ok(document)
    }

    fn warn(&self, kind: ErrorKind, cause: String) {
        self.warnings.add(Error::new(kind, cause));
    }

    fn read_frame(&mut self, file: &mut Bytes<'a>, frame: &mut Frame<'a>) -> Result<()> {
        let mut rest = *file;
        let len = rest.dword()? as usize;
        if rest.word()? != 0xf1fa {
            return Err(damaged(NAME, format!("frame {} has no signature", self.frames.len())));
        }
        let (old_count, millis, count) = (rest.word()?, rest.word()?, rest.skip(2)?.dword()?);
        let count = if matches!(old_count, 0 | 0xffff) { count } else { 0 }.max(old_count.into());
        if millis > 0 {
            frame.millis = millis;
        }
        for _ in 0..count {
            let is_between_frames = matches!(rest.0, [] | [_, _, _, _, 0xfa, 0xf1, ..]);
            if is_between_frames && file.0.len() - rest.0.len() == len {
                self.warn(
                    ErrorKind::Corrupt,
                    format!(
                        "frame {} has fewer than the {count} chunks that it counts",
                        self.frames.len()
                    ),
                );
                break;
            }
            let (len, kind) = (rest.dword()? as usize, rest.word()?);
            let len = len.checked_sub(6).ok_or_else(|| damaged(NAME, "a chunk has no length"))?;
            self.read_chunk(kind, &mut Bytes(rest.take(len)?), frame)?;
        }
        // Padding may follow the chunks.
        file.0 = &file.0[len.clamp(file.0.len() - rest.0.len(), file.0.len())..];
        Ok(())
    }

    fn read_chunk(&mut self, kind: u16, data: &mut Bytes<'a>, frame: &mut Frame<'a>) -> Result<()> {
        match kind {
            0x0004 | 0x000b | 0x0011 if self.has_new_palette => {}
            0x0004 | 0x000b | 0x0011 => {
                read_old_palette(data, kind != 4, Rc::make_mut(&mut frame.palette))?
            }
            0x2019 => {
                self.has_new_palette = true;
                read_palette(data, Rc::make_mut(&mut frame.palette))?
            }
            0x2004 => self.read_layer(data)?,
            0x2005 => frame.cels.extend(self.read_cel(data)?),
            0x2018 => self.read_tags(data)?,
            0x2021 => {
                let count = data.dword()?;
                data.skip(8)?;
                (0..count).try_for_each(|_| self.read_slice(data))?
            }
            0x2022 => self.read_slice(data)?,
            0x2023 => self.read_tileset(data)?,
            // A reference layer's bounds, the colour profile, file names, masks, paths, user data.
            0x2006..=0x2008 | 0x2016 | 0x2017 | 0x2020 => {}
            _ => self
                .warn(ErrorKind::Unsupported, format!("the unknown chunk {kind:#06x} is skipped")),
        }
        Ok(())
    }

    fn read_layer(&mut self, data: &mut Bytes) -> Result<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        let (flags, kind, depth) = (data.word()?, data.word()?, data.word()?);
        let (blend, opacity) = (data.skip(4)?.word()?, data.byte()?);
        let name = data.skip(3)?.text()?;
        if self.layers.len() > u16::MAX.into() || self.open_layers.len() > MAX_DEPTH {
            let cause = format!("the layers are past the limit of 65536, nested {MAX_DEPTH} deep");
            return Err(fault(ErrorKind::TooLarge, format!("the layer {name:?}"), cause));
        }
        let elder = self.open_layers.drain(self.open_layers.len().min(depth.into())..).next();
        let is_shown = flags & (VISIBLE | REFERENCE) == VISIBLE
            && self.open_layers.last().is_none_or(|group| self.layers[*group].is_shown);
        let is_background = flags & BACKGROUND != 0;
        let is_plain = is_background || kind == 1 && !self.composes_groups;
        let known_blend = BlendMode::numbered(if is_plain { 0 } else { blend });
        if is_shown && known_blend.is_none() {
            let cause = format!("the layer {name:?} has the unknown blend mode {blend}");
            self.warn(ErrorKind::Unsupported, cause);
        }
        if is_shown && kind > 2 {
            self.warn(ErrorKind::Unsupported, format!("the layer {name:?} is of an unknown kind"));
        }
        let (groups, order) = match self.composes_groups {
            true => (self.open_layers.clone(), elder.map_or(0, |it| self.layers[it].order + 1)),
            false => (Vec::new(), self.layers.len() as i32),
        };
        self.open_layers.push(self.layers.len());
        self.layers.push(Layer {
            name,
            is_shown: is_shown && kind <= 2,
            is_background,
            blend: known_blend.unwrap_or(BlendMode::Normal),
            opacity: if self.has_layer_opacity && !is_plain { opacity } else { 255 },
            tileset: (kind == 2).then(|| data.dword()).transpose()?,
            groups,
            order,
        });
        Ok(())
    }

    fn read_cel(&mut self, data: &mut Bytes<'a>) -> Result<Option<Cel<'a>>> {
        let layer = data.word()?;
        let corner = ivec2((data.word()? as i16).into(), (data.word()? as i16).into());
        let (opacity, kind, z_index) = (data.byte()?, data.word()?, (data.word()? as i16).into());
        data.skip(5)?;
        let left_out = |kind, cause: &str| {
            self.warn(kind, format!("a cel of layer {layer} is left out: {cause}"));
            Ok(None)
        };
        let owner = match self.layers.get(usize::from(layer)) {
            Some(owner) if owner.is_shown => owner,
            Some(_) => return Ok(None),
            None => return left_out(ErrorKind::Corrupt, "there is no such layer"),
        };
        let content = match kind {
            0 | 2 => {
                Content { size: data.size()?, data: data.0, is_packed: kind == 2, tiles: None }
            }
            1 => match self.contents.get(&[data.word()?, layer]) {
                Some(linked) => *linked,
                None => return left_out(ErrorKind::Corrupt, "it links to no cel"),
            },
            3 => {
                let (size, bits) = (data.size()?, data.word()?);
                let masks = [data.dword()?, data.dword()?, data.dword()?, data.dword()?];
                if !matches!(bits, 8 | 16 | 32) {
                    return left_out(ErrorKind::Unsupported, "its tiles are of an unknown size");
                } else if owner.tileset.is_none_or(|id| !self.tilesets.contains_key(&id)) {
                    return left_out(ErrorKind::NotFound, "its tileset is not in the file");
                }
                let tiles = Some(TileFormat { bytes: usize::from(bits / 8), masks });
                Content { size, data: data.skip(10)?.0, is_packed: true, tiles }
            }
            _ => return left_out(ErrorKind::Unsupported, "it is of an unknown kind"),
        };
        self.contents.insert([self.frames.len() as u16, layer], content);
        let cel = Cel { layer: layer.into(), corner, opacity, z_index, content };
        Ok(Some(cel).filter(|_| content.size.min_element() > 0))
    }

    fn read_tileset(&mut self, data: &mut Bytes) -> Result<()> {
        const LINKED: u32 = 1;
        const EMBEDDED: u32 = 2;
        const ZERO_IS_EMPTY: u32 = 4;
        let (id, flags, count) = (data.dword()?, data.dword()?, data.dword()?);
        let tile_size = data.size()?;
        data.skip(16)?.text()?;
        if flags & EMBEDDED == 0 || count == 0 || tile_size.min_element() == 0 {
            return Ok(());
        }
        let len = data.skip(if flags & LINKED == 0 { 0 } else { 8 })?.dword()? as usize;
        let texels = u64::from(count) * tile_size.x as u64 * tile_size.y as u64;
        spend(&mut self.texels_left, texels)?;
        let pixels =
            inflate(data.take(len.min(data.0.len()))?, texels as usize * self.pixel_bytes)?;
        let empty = if flags & ZERO_IS_EMPTY == 0 { u32::MAX } else { 0 };
        self.tilesets.insert(id, Tileset { tile_size, pixels, empty });
        Ok(())
    }

    fn read_tags(&mut self, data: &mut Bytes) -> Result<()> {
        let count = data.word()?;
        data.skip(8)?;
        for _ in 0..count {
            let (from, to, direction) = (data.word()?.into(), data.word()?.into(), data.byte()?);
            let (passes, name) = (data.word()?.into(), data.skip(10)?.text()?);
            let (is_reversed, bounces) = (matches!(direction, 1 | 3), matches!(direction, 2 | 3));
            self.tags.push(Tag { name, from, to, is_reversed, bounces, passes });
        }
        Ok(())
    }

    fn read_slice(&mut self, data: &mut Bytes) -> Result<()> {
        let (count, flags, name) = (data.dword()?, data.dword()?, data.skip(4)?.text()?);
        let keys = (0..count).map(|_| {
            let (frame, bounds) = (data.dword()? as usize, data.rect()?);
            let center = (flags & 1 != 0).then(|| data.rect()).transpose()?;
            let pivot = (flags & 2 != 0).then(|| data.point()).transpose()?;
            Ok((frame, Slice::new(bounds, center, pivot)))
        });
        self.slices.push(SliceKeys::new(&name, keys.collect::<Result<_>>()?));
        Ok(())
    }
}

fn read_palette(data: &mut Bytes, palette: &mut [Rgba; 256]) -> Result<()> {
    let (len, first, last) = (data.dword()?, data.dword()?, data.dword()?);
    data.skip(8)?;
    if len > 0 {
        palette.iter_mut().skip(len as usize).for_each(|color| *color = [0; 4]);
    }
    for color in palette.iter_mut().take((last as usize).saturating_add(1)).skip(first as usize) {
        let has_name = data.word()? & 1 != 0;
        *color = data.array()?;
        if has_name {
            data.text()?;
        }
    }
    Ok(())
}

fn read_old_palette(data: &mut Bytes, has_six_bits: bool, palette: &mut [Rgba; 256]) -> Result<()> {
    let widen = |value: u8| if has_six_bits { value << 2 | value >> 4 } else { value };
    let mut first = 0;
    for _ in 0..data.word()? {
        first += usize::from(data.byte()?);
        // A count of 0 stands for 256.
        let count = usize::from(data.byte()?.wrapping_sub(1)) + 1;
        let colors = data.take(3 * count)?.as_chunks().0;
        for (color, [r, g, b]) in palette.iter_mut().skip(first).zip(colors) {
            *color = [widen(*r), widen(*g), widen(*b), 255];
        }
    }
    Ok(())
}
