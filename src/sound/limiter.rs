//! Turns the mix down where it would clip, and leaves it untouched everywhere else.

use super::Frame;

/// What a sample past full scale is brought down to.
const CEILING: f32 = 0.99;
/// The gain's slope is recomputed every this many samples, looking twice as far ahead. The look-ahead stays
/// within the block being mixed, so it adds no delay.
const STEP: usize = 64;
/// How long the gain stays down after a peak. This is over half a cycle of the lowest tones, which
/// would otherwise be distorted.
const HOLD_SECONDS: f32 = 0.05;
/// How quickly the gain recovers after the hold.
const RELEASE_DECIBELS_A_SECOND: f32 = 60.0;

#[derive(Clone, Debug)]
pub(super) struct Limiter {
    gain: f32,
    /// The seconds for which the gain is still held.
    hold: f32,
}

impl Limiter {
    pub fn new() -> Self {
        Self { gain: 1.0, hold: 0.0 }
    }

    pub fn apply(&mut self, block: &mut [Frame], rate: f32) {
        let release = 10_f32.powf(RELEASE_DECIBELS_A_SECOND / 20.0 / rate);
        for start in (0..block.len()).step_by(STEP) {
            // The least gain that a sample ahead needs, and the gentlest fall that is in time for all.
            let (mut needed, mut fall) = (1.0_f32, 0.0_f32);
            for (index, [left, right]) in block[start..].iter().take(2 * STEP).enumerate() {
                let peak = left.abs().max(right.abs());
                if peak > 1.0 {
                    needed = needed.min(CEILING / peak);
                    fall = fall.max((self.gain - CEILING / peak) / (index + 1) as f32);
                }
            }
            if needed == 1.0 && self.gain == 1.0 {
                continue;
            }
            // A peak within a decibel of the ceiling renews the hold.
            if needed < 1.0 && needed < 1.12 * self.gain {
                self.hold = HOLD_SECONDS;
            }
            for frame in block[start..].iter_mut().take(STEP) {
                self.hold -= 1.0 / rate;
                if self.gain > needed {
                    self.gain = (self.gain - fall).max(needed);
                } else if self.hold <= 0.0 {
                    self.gain = (self.gain * release).min(needed);
                }
                // Only rounding can take a sample past full scale here.
                *frame = frame.map(|sample| (sample * self.gain).clamp(-1.0, 1.0));
            }
        }
    }
}
