//! The ambient light of a surface, and of each viewport that has its own.

use std::cmp::Reverse;
use std::panic::Location;

use glam::Vec3;

use super::LightLimit;
use crate::math::PixelRect;
use crate::report::limits::MAX_AMBIENT_VIEWPORTS;

#[derive(Default)]
pub(crate) struct Ambient {
    /// Sorted largest first, so that a smaller area on top wins. The whole surface's area is unbounded.
    areas: Vec<(PixelRect, Vec3, &'static Location<'static>)>,
}

impl Ambient {
    pub(super) fn clear(&mut self) {
        self.areas.clear();
    }

    pub fn set(
        &mut self,
        area: PixelRect,
        light: Vec3,
        site: &'static Location<'static>,
    ) -> Result<(), LightLimit> {
        let key = |it: &PixelRect| (Reverse(it.area()), [it.x0, it.y0, it.x1, it.y1]);
        match self.areas.binary_search_by_key(&key(&area), |it| key(&it.0)) {
            Ok(index) => self.areas[index].1 = light,
            Err(_) if area != PixelRect::UNBOUNDED && self.viewports() == MAX_AMBIENT_VIEWPORTS => {
                return Err(LightLimit::Lights);
            }
            Err(index) => self.areas.insert(index, (area, light, site)),
        }
        Ok(())
    }

    /// Takes all that `other` holds, as if it were set here. `report` is told what does not fit.
    pub(super) fn append(
        &mut self,
        other: &mut Self,
        mut report: impl FnMut(LightLimit, &'static Location<'static>),
    ) {
        for (area, light, site) in other.areas.drain(..) {
            self.set(area, light, site).unwrap_or_else(|excess| report(excess, site));
        }
    }

    /// How many viewports have their own ambient light.
    pub(super) fn viewports(&self) -> usize {
        self.areas.iter().filter(|it| it.0 != PixelRect::UNBOUNDED).count()
    }

    /// Returns the light that covers all of `lit_area`, and the number of areas that differ from it. Appends
    /// those areas for `ambient_at` in the shader: five words for each, and then their number.
    pub(super) fn write(&self, lit_area: PixelRect, words: &mut Vec<u32>) -> (Vec3, u32) {
        let (mut common, mut count) = (Vec3::ZERO, 0);
        for &(area, light, _) in &self.areas {
            if count == 0 && area.intersect(lit_area) == lit_area {
                common = light;
            } else {
                words.extend(super::page::corners(area));
                words.extend(light.to_array().map(f32::to_bits));
                count += 1;
            }
        }
        words.push(count);
        (common, count)
    }
}
