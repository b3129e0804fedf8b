//! Opens a sheet, with the reader that its contents call for.

use std::path::Path;

use glam::Vec2;

use super::sheet::{Description, Page, Sibling};
use super::{MAX_BYTES, fault, gdx, json, packer, starling};
use crate::assets::file::{self, Disk, Files};
use crate::assets::tiling::Tiling;
use crate::assets::{SheetFrame, SpriteSheet, Texture, decode};
use crate::error::{Error, ErrorKind, Result};
use crate::math::Rect;

const MAX_PAGES: usize = 256;

impl SpriteSheet {
    /// Reads a sheet and the images that it names: the JSON of Aseprite and TexturePacker, a libGDX
    /// atlas, or Starling's XML. With their features it also reads an `.aseprite` file, and the
    /// frames of a GIF or a WebP. Frames are numbered in the file's order.
    ///
    /// A text file can be up to 16 MiB long and 64 levels deep. An error names the file, the place
    /// in it and the cause. A stale reference, such as a tag past the frames or one missing page of
    /// several, is no error but one of the sheet's [`warnings`](Self::warnings).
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
                return Self::of_frames(Some(path), &bytes);
            }
            let sibling = |name: &str| files.read(&super::locate(files, path, name), MAX_BYTES);
            let description = describe(&super::text(&bytes)?, Some(&sibling))?;
            let (mut images, mut tiling) = (Vec::new(), Tiling::default());
            for (index, Page { name, place, is_premultiplied }) in
                description.pages.iter().enumerate()
            {
                let image = super::image(files, path, name, description.pages.len() == 1);
                let image = image
                    .and_then(|image| tiling.add(image.width(), image.height()).map(|()| image))
                    .map(|image| if *is_premultiplied { image.straightened() } else { image })
                    .map_err(|error| fault(error.kind(), place, error));
                let is_last_left =
                    index + 1 == description.pages.len() && images.iter().all(Option::is_none);
                images.push(if is_last_left {
                    Some(image?)
                } else {
                    description.warnings.found(image)?
                });
            }
            description.on_pages(Some(path), images)
        };
        load().map_err(|error| error.in_file(path))
    }

    /// Reads a sheet from the contents of a text file and its one texture, otherwise as [`open`](Self::open).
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
        let area = Rect::from_top_left(Vec2::ZERO, texture.size());
        let is_premultiplied = description.pages[0].is_premultiplied;
        let straight =
            texture.texels().image().filter(|_| is_premultiplied).map(|it| it.straightened());
        let texture = straight.map_or(texture.clone(), |image| texture.with_image(image));
        description.into_sheet(None, texture, &[Some(area)])
    }

    /// Reads a sheet from the contents of an `.aseprite` file or an image, otherwise as [`open`](Self::open).
    /// An image that is not animated gives one frame.
    pub fn from_image_bytes(bytes: &[u8]) -> Result<Self> {
        file::check_len(bytes.len(), decode::MAX_FILE_BYTES)?;
        Self::of_frames(None, bytes)
    }

    fn of_frames(file: Option<&Path>, bytes: &[u8]) -> Result<Self> {
        let frames = decode::frames(bytes, Self::MAX_FRAMES + 1)?;
        let mut description = Description {
            #[cfg(feature = "aseprite")]
            warnings: frames.warnings,
            ..Description::default()
        };
        for (index, image) in frames.images.iter().enumerate() {
            let frame = SheetFrame::new(Rect::from_top_left(Vec2::ZERO, image.size()));
            let seconds = frames.seconds.get(index).copied();
            description.pages.push(Page::default());
            description.add_frame(format!("frame {index}"), None, frame, seconds)?;
        }
        description.add_sprite(frames.tags, frames.slices, false)?;
        description.on_pages(file, frames.images.into_iter().map(Some).collect())
    }
}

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
