//! Corrects coverage for being blended in sRGB values.

use std::array;
use std::sync::LazyLock;

/// The gamma of text blending: between none (1) and linear light (2.2), which looks washed out.
const GAMMA: f32 = 1.5;

/// Darkens the edges of dark text, so that thin stems, which no hinting puts on whole pixels, stay solid.
const CONTRAST: f32 = 0.3;

/// The sRGB lightness that stands for each step.
const STEPS: [f32; 4] = [0.0, 0.375, 0.625, 1.0];

/// How light the text's colour is, in a few steps. Coverage is corrected for it, because blending
/// sRGB values would make light text on dark look thinner than dark text on light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tone(u8);

impl Tone {
    /// Leaves coverage as it is.
    pub const NONE: Self = Self(STEPS.len() as u8);
    pub const COUNT: usize = STEPS.len() + 1;

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn of([r, g, b, _]: [u8; 4]) -> Self {
        Self(((u16::from(r) * 54 + u16::from(g) * 183 + u16::from(b) * 19) >> 14) as u8)
    }

    /// The corrected value of each coverage.
    pub(super) fn curve(self) -> &'static [u8; 256] {
        static CURVES: LazyLock<[[u8; 256]; Tone::COUNT]> = LazyLock::new(|| {
            array::from_fn(|step| {
                array::from_fn(|part| match STEPS.get(step) {
                    Some(text) => (corrected(part as f32 / 255.0, *text) * 255.0).round() as u8,
                    None => part as u8,
                })
            })
        });
        &CURVES[usize::from(self.0)]
    }
}

impl Default for Tone {
    fn default() -> Self {
        Self::NONE
    }
}

/// The coverage that, blended in sRGB values, gives what blending at [`GAMMA`] would. The background is taken
/// to be the opposite of the text. Coverage is never reduced, as that would thin dark text.
fn corrected(coverage: f32, text: f32) -> f32 {
    let back = 1.0 - text;
    let coverage = coverage + CONTRAST * back * coverage * (1.0 - coverage);
    let light = coverage * text.powf(GAMMA) + (1.0 - coverage) * back.powf(GAMMA);
    coverage.max((light.powf(GAMMA.recip()) - back) / (text - back))
}
