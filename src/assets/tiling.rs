//! Puts several images side by side in one, so that a sheet of many pages has one texture.

use glam::{UVec2, uvec2};

use super::Image;
use crate::error::{Error, ErrorKind, Result};

/// A grid whose cells are as large as the largest image.
#[derive(Default)]
pub(super) struct Tiling {
    cell: UVec2,
    count: u32,
}

impl Tiling {
    /// Counts another image. Fails if the images counted so far do not fit in one image.
    pub fn add(&mut self, width: u32, height: u32) -> Result<()> {
        super::image::byte_len(width, height)?;
        (self.cell, self.count) = (self.cell.max(uvec2(width, height)), self.count + 1);
        if self.count <= (Image::MAX_SIDE / self.cell).element_product() {
            return Ok(());
        }
        let (Self { cell: UVec2 { x, y }, count }, side) = (self, Image::MAX_SIDE);
        let cause = format!("{count} images of {x}x{y} are past the limit of one of {side}x{side}");
        Err(Error::new(ErrorKind::TooLarge, cause))
    }

    /// One image that holds all of `images`, and the area of each.
    #[cfg(feature = "sheets")]
    pub fn join(images: &[Image]) -> Result<(Image, Vec<crate::math::Rect>)> {
        let mut tiling = Self::default();
        images.iter().try_for_each(|image| tiling.add(image.width(), image.height()))?;
        let Self { cell, count } = tiling;
        let most = Image::MAX_SIDE / cell;
        let square = (count as f32 * cell.y as f32 / cell.x as f32).sqrt().ceil() as u32;
        let columns = square.clamp(count.div_ceil(most.y), most.x.min(count));
        let corner = |index: u32| uvec2(index % columns, index / columns) * cell;
        let area = |(index, image): (u32, &Image)| {
            crate::math::Rect::from_top_left(corner(index).as_vec2(), image.size())
        };
        let areas = (0..).zip(images).map(area).collect();
        if let [only] = images {
            return Ok((only.clone(), areas));
        }
        let size = uvec2(columns, count.div_ceil(columns)) * cell;
        let mut rgba = super::decode::zeroed(super::image::byte_len(size.x, size.y)?)?;
        for (index, image) in (0..).zip(images) {
            let start = (corner(index).y as usize * size.x as usize + corner(index).x as usize) * 4;
            let rows = image.as_bytes().chunks_exact(image.width() as usize * 4);
            for (to, from) in rgba[start..].chunks_mut(size.x as usize * 4).zip(rows) {
                to[..from.len()].copy_from_slice(from);
            }
        }
        Ok((Image::from_rgba(size.x, size.y, rgba)?, areas))
    }
}
