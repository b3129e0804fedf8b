//! Makes a sheet of what a file describes, whatever its format.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::numbering::{self, Numbering};
use super::{Warnings, corrupt, fault};
use crate::assets::sheet::{Catalog, DEFAULT_SECONDS};
use crate::assets::slice::SliceKeys;
use crate::assets::tag::Tag;
use crate::assets::tiling::Tiling;
use crate::assets::{Animation, Image, SheetFrame, SpriteSheet, Texture};
use crate::error::{ErrorKind, Result};
use crate::math::Rect;

/// The most frames in all of a sheet's animations. A short tag can stand for many.
const MAX_STEPS: usize = 1 << 20;

/// What a sheet's file says.
#[derive(Default)]
pub(super) struct Description {
    pub pages: Vec<Page>,
    pub frames: Vec<Entry>,
    pub catalog: Catalog,
    pub warnings: Warnings,
    pub steps: usize,
}

#[derive(Default)]
pub(super) struct Page {
    /// The file name of the page's image. Empty if the file gives none.
    pub name: String,
    /// Where in the file the page is declared, for error messages.
    pub place: String,
    pub is_premultiplied: bool,
}

pub(super) struct Entry {
    frame: SheetFrame,
    page: usize,
    place: String,
    name: String,
}

impl Description {
    /// Adds a frame of the last page, and gives its number.
    pub fn add_frame(
        &mut self,
        place: String,
        name: Option<&str>,
        frame: SheetFrame,
        seconds: Option<f32>,
    ) -> Result<usize> {
        let index = self.frames.len();
        if index == SpriteSheet::MAX_FRAMES {
            let cause = format!("the frames are past the limit of {index}");
            return Err(fault(ErrorKind::TooLarge, place, cause));
        }
        if let Some(name) = name {
            self.catalog.frames.entry(name.into()).or_insert(index);
        }
        self.catalog.seconds.push(seconds.unwrap_or(DEFAULT_SECONDS));
        self.frames.push(Entry {
            frame,
            page: self.pages.len() - 1,
            place,
            name: name.unwrap_or_default().into(),
        });
        Ok(index)
    }

    /// The frames from the `first` on.
    pub fn frames_from(&mut self, first: usize) -> impl Iterator<Item = &mut SheetFrame> {
        self.frames[first..].iter_mut().map(|entry| &mut entry.frame)
    }

    pub fn add_animation(
        &mut self,
        place: impl std::fmt::Display,
        name: &str,
        animation: Animation,
    ) -> Result<()> {
        self.steps += animation.frames().len();
        self.catalog.animations.push((name.into(), animation));
        let cause = || format!("the animations are past the limit of {MAX_STEPS} frames in all");
        (self.steps <= MAX_STEPS)
            .then_some(())
            .ok_or_else(|| fault(ErrorKind::TooLarge, place, cause()))
    }

    /// Adds the tags and the slices of an Aseprite sprite, and sets the frames' pivots from the slices.
    pub fn add_sprite(
        &mut self,
        mut tags: Vec<Tag>,
        slices: Vec<SliceKeys>,
        is_export: bool,
    ) -> Result<()> {
        let names: Vec<_> = self.frames.iter().map(|entry| &*entry.name).collect();
        let Numbering { numbers, frames } = match is_export {
            true => numbering::of_export(&names, &mut tags, &self.warnings),
            false => Numbering::in_order(0..names.len()),
        };
        for Tag { name, from, to, is_reversed, bounces, passes } in tags {
            let place = format!("the tag {name:?}");
            let held = frames.range(from..).take_while(|(number, _)| **number <= to);
            let mut pass: Vec<_> = held.map(|(_, it)| (*it, self.catalog.seconds[*it])).collect();
            if pass.is_empty() || pass.len() <= to - from {
                let cause = format!(
                    "it runs from frame {from} to {to}, and the file has {} of those",
                    pass.len()
                );
                self.warnings.add(corrupt(&place, cause));
            }
            if is_reversed {
                pass.reverse();
            }
            if !pass.is_empty() {
                self.add_animation(place, &name, Animation::of_passes(&pass, bounces, passes))?;
            }
        }
        let slice = SliceKeys::with_pivot(&slices);
        for (Entry { frame, .. }, number) in self.frames.iter_mut().zip(&numbers) {
            let pivot = slice.and_then(|slice| slice.in_frame(*number)?.pivot);
            if let Some(pivot) = pivot.filter(|_| frame.pivot == Vec2::splat(0.5)) {
                frame.pivot = pivot / frame.texels();
            }
        }
        (self.catalog.slices, self.catalog.numbers) = (slices, numbers);
        Ok(())
    }

    /// Makes an animation of the frames that share a name. Each item is (name, sequence number, frame).
    pub fn add_sequences(&mut self, numbered: Vec<(&str, u64, usize)>) -> Result<()> {
        let (mut sequences, mut known) = (Vec::<(&str, Vec<_>)>::new(), HashMap::default());
        for (name, number, frame) in numbered {
            let index = *known.entry(name).or_insert_with(|| {
                sequences.push((name, Vec::new()));
                sequences.len() - 1
            });
            sequences[index].1.push((number, frame));
        }
        sequences.into_iter().try_for_each(|(name, mut frames)| {
            frames.sort_unstable();
            let frames = frames.into_iter().map(|(_, frame)| frame);
            self.add_animation(name, name, Animation::new(frames, DEFAULT_SECONDS))
        })
    }

    /// The sheet of `file`, whose pages cover these areas of `texture`. A missing page has none.
    pub fn into_sheet(
        self,
        file: Option<&Path>,
        texture: Texture,
        pages: &[Option<Rect>],
    ) -> Result<SpriteSheet> {
        let (mut frames, mut first_fault) = (Vec::new(), None);
        for Entry { mut frame, page, place, .. } in self.frames {
            let area = pages[page].unwrap_or_default();
            if let Some(cause) = frame.fit_error(area.size()) {
                let fault = corrupt(place, format!("the frame {cause}"));
                let (is_meant_blank, source) = (frame.is_blank(), frame.source.edges());
                frame = frame.within(area.size());
                // A frame may be cropped to its image, but its size and pivot must be valid.
                if source.fract() != Vec4::ZERO
                    || source.zw().cmplt(source.xy()).any()
                    || !frame.has_usable_pivot()
                {
                    return Err(fault);
                } else if !is_meant_blank && pages[page].is_some() {
                    first_fault.get_or_insert_with(|| fault.copy());
                    self.warnings.add(fault);
                }
            }
            frame.source = frame.source.translate(area.top_left());
            frames.push(frame);
        }
        if let Some(fault) = first_fault.filter(|_| frames.iter().all(SheetFrame::is_blank)) {
            return Err(fault);
        }
        let mut sheet = SpriteSheet::of(texture, frames);
        sheet.catalog = Arc::new(Catalog { warnings: self.warnings.report(file), ..self.catalog });
        Ok(sheet)
    }

    /// Builds the sheet from its pages' images, joined into one texture. At least one image must be present.
    pub fn on_pages(self, file: Option<&Path>, images: Vec<Option<Image>>) -> Result<SpriteSheet> {
        let (image, areas) = Tiling::join(&Vec::from_iter(images.iter().flatten().cloned()))?;
        let mut areas = areas.into_iter();
        let pages = images.iter().map(|image| image.as_ref().and_then(|_| areas.next()));
        self.into_sheet(file, Texture::new(image), &Vec::from_iter(pages))
    }
}

/// Gives the bytes of another file that a sheet's file names.
pub(super) type Sibling<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;
