//! Makes a sheet of what a file describes, whatever its format.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::{MAX_BYTES, corrupt, fault, gdx, json, packer, starling};
use crate::assets::decode::{self, Frames};
use crate::assets::file::{self, Disk, Files};
use crate::assets::sheet::{Catalog, DEFAULT_SECONDS};
use crate::assets::slice::SliceKeys;
use crate::assets::tiling::Tiling;
use crate::{Animation, Error, ErrorKind, Image, Rect, Result, SheetFrame, SpriteSheet, Texture};

/// The most frames in all of a sheet's animations. A short tag can stand for many.
const MAX_STEPS: usize = 1 << 20;
const MAX_PAGES: usize = 256;

/// What a sheet's file says.
#[derive(Default)]
pub(super) struct Description {
    pub pages: Vec<Page>,
    frames: Vec<Entry>,
    pub catalog: Catalog,
    steps: usize,
}

#[derive(Default)]
pub(super) struct Page {
    /// That of its image. Empty if the file gives none.
    pub name: String,
    /// Where the file says so, for errors.
    pub place: String,
    pub is_premultiplied: bool,
}

struct Entry {
    frame: SheetFrame,
    page: usize,
    place: String,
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
        self.frames.push(Entry { frame, page: self.pages.len() - 1, place });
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

    /// Makes an animation of the frames that share a name. Each comes with its number in that.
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

    /// The sheet whose pages cover these areas of `texture`.
    fn into_sheet(self, texture: Texture, pages: &[Rect]) -> Result<SpriteSheet> {
        let place = |Entry { mut frame, page, place }| {
            if let Some(cause) = frame.complaint(pages[page].size()) {
                return Err(corrupt(place, format!("the frame {cause}")));
            }
            frame.source = frame.source.translate(pages[page].top_left());
            Ok(frame)
        };
        let mut sheet =
            SpriteSheet::of(texture, self.frames.into_iter().map(place).collect::<Result<_>>()?);
        sheet.catalog = Arc::new(self.catalog);
        Ok(sheet)
    }

    fn on_pages(self, images: &[Image]) -> Result<SpriteSheet> {
        let (image, areas) = Tiling::join(images)?;
        self.into_sheet(Texture::new(image), &areas)
    }
}

impl SpriteSheet {
    /// Reads a sheet and the images that it names: the JSON of Aseprite and TexturePacker, a libGDX
    /// atlas, or Starling's XML. With their features it also reads an `.aseprite` file, and the
    /// frames of a GIF or a WebP. Frames are numbered in the file's order.
    ///
    /// A text file can be up to 16 MiB long and 64 levels deep. An error names the file, the place
    /// in it and the cause.
    ///
    /// ```no_run
    /// # use quadrille::prelude::*;
    /// let hero = SpriteSheet::open("art/hero.json")?.filter(Filter::Nearest);
    /// let run = hero.animation("run")?;
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let load = || {
            let is_image = path.extension().is_some_and(decode::is_animation_extension);
            let bytes =
                files.read(path, if is_image { decode::MAX_FILE_BYTES } else { MAX_BYTES })?;
            if is_image || decode::is_animation(&bytes) {
                return Self::from_image_bytes(&bytes);
            }
            let sibling = |name: &str| files.read(&super::locate(files, path, name), MAX_BYTES);
            let description = describe(&super::text(&bytes)?, Some(&sibling))?;
            let (mut images, mut tiling) = (Vec::new(), Tiling::default());
            for Page { name, place, is_premultiplied } in &description.pages {
                let image = super::image(files, path, name, description.pages.len() == 1);
                let image = image
                    .and_then(|image| tiling.add(image.width(), image.height()).map(|()| image));
                let image = image.map_err(|error| fault(error.kind(), place, error))?;
                images.push(if *is_premultiplied { image.straightened() } else { image });
            }
            description.on_pages(&images)
        };
        load().map_err(|error| error.in_file(path))
    }

    /// As [`open`](Self::open), for the contents of a text file and the one texture that it describes.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let json = br#"{"frames": {"coin.png": {"frame": {"x": 8, "y": 0, "w": 8, "h": 6}}}}"#;
    /// let sheet = SpriteSheet::from_bytes(json, &Image::filled(16, 8, Color::WHITE)?.into())?;
    /// assert_eq!(sheet.frames()[sheet.frame_named("coin.png")?].size(), vec2(8.0, 6.0));
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn from_bytes(file: &[u8], texture: &Texture) -> Result<Self> {
        let description = describe(&super::text(file)?, None)?;
        if let [_, page, ..] = &description.pages[..] {
            let cause = "this is a second page, and only one texture was given: use `open`";
            return Err(fault(ErrorKind::InvalidInput, &page.place, cause));
        }
        description
            .into_sheet(texture.clone(), &[Rect::from_top_left(glam::Vec2::ZERO, texture.size())])
    }

    /// As [`open`](Self::open), for the contents of an `.aseprite` file or of an image. One that is
    /// not animated gives one frame.
    pub fn from_image_bytes(bytes: &[u8]) -> Result<Self> {
        file::check_len(bytes.len(), decode::MAX_FILE_BYTES)?;
        let Frames { images, seconds, tags, slices } = decode::frames(bytes, Self::MAX_FRAMES + 1)?;
        let (mut description, pivots) =
            (Description::default(), SliceKeys::pivots(&slices, images.len()));
        description.catalog.slices = slices;
        for (index, image) in images.iter().enumerate() {
            let frame = SheetFrame::new(Rect::from_top_left(glam::Vec2::ZERO, image.size()));
            let pivot = pivots.get(index).copied().flatten();
            let frame = pivot.map_or(frame, |pivot| frame.pivot(pivot / image.size()));
            description.pages.push(Page::default());
            description.add_frame(
                format!("frame {index}"),
                None,
                frame,
                seconds.get(index).copied(),
            )?;
        }
        for tag in tags {
            let place = format!("the tag {:?}", tag.name);
            let animation = tag.animation(&seconds).map_err(|cause| corrupt(&place, cause))?;
            description.add_animation(place, &tag.name, animation)?;
        }
        description.on_pages(&images)
    }
}

/// Gives the bytes of another file that a sheet's file names.
pub(super) type Sibling<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

fn describe(text: &str, sibling: Option<Sibling>) -> Result<Description> {
    let description = match text.trim_start().as_bytes() {
        [b'<', ..] => starling::read(text)?,
        _ if gdx::is_one(text) => gdx::read(text)?,
        _ => packer::read(&json::parse(text)?, sibling)?,
    };
    if let Some(page) = description.pages.get(MAX_PAGES) {
        let cause = format!("the pages are past the limit of {MAX_PAGES}");
        return Err(fault(ErrorKind::TooLarge, &page.place, cause));
    } else if description.frames.is_empty() {
        return Err(Error::new(ErrorKind::Corrupt, "frames: there are none"));
    }
    Ok(description)
}
