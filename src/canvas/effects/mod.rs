//! Blur and glow. Each records its scene into a group that keeps the enclosing scope's state and
//! reaches beyond the clip, and then filters that through a chain of further groups.

mod blur;
mod chain;
mod glow;

pub use blur::Blur;
pub use glow::Glow;

use glam::{Vec2, Vec4};

use crate::assets::Material;
use crate::error::Result;

/// The materials that both effects use.
#[derive(Clone, Debug)]
struct Filters {
    symmetric: Material,
    mirror: Material,
}

impl Filters {
    /// The most taps of a filter, as in `shaders/effects/filter.glsl`.
    const MOST_TAPS: usize = 12;

    fn new() -> Result<Self> {
        Ok(Self {
            symmetric: Material::effect(include_str!("../../../shaders/effects/filter.glsl"))?,
            mirror: Material::effect(include_str!("../../../shaders/effects/mirror.glsl"))?,
        })
    }

    /// Samples at each offset and at its opposite, with the weights scaled to add up to 1.
    fn of_taps(&self, taps: impl Iterator<Item = (Vec2, f32)>) -> Material {
        let (mut all, mut count) = ([Vec4::ZERO; Self::MOST_TAPS], 0.0);
        for (tap, (offset, weight)) in all.iter_mut().zip(taps) {
            (*tap, count) = (offset.extend(weight).extend(0.0), count + 1.0);
        }
        let total = 2.0 * all.iter().map(|tap| tap.z).sum::<f32>();
        all.iter_mut().for_each(|tap| tap.z /= total);
        self.symmetric.uniform("taps", all).uniform("count", count)
    }

    /// Four samples, each `reach` texels away along both axes.
    fn tent(&self, reach: f32) -> Material {
        self.of_taps([-reach, reach].map(|y| (Vec2::new(reach, y), 1.0)).into_iter())
    }

    /// The filter for downsampling by 2. Unlike a plain average of four texels, it keeps a thin line
    /// exactly in its place.
    fn halving(&self) -> Material {
        self.tent(0.75)
    }
}
