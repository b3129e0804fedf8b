//! The thread that feeds the desktop's sound device, and finds one again when it goes away.

#[cfg(target_os = "linux")]
mod alsa;
#[cfg(any(test, not(target_os = "linux")))]
mod cpal;
#[cfg(target_os = "linux")]
mod library;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
use self::alsa::play;
#[cfg(not(target_os = "linux"))]
use self::cpal::play;
use super::RATE;
use super::mix::Mix;
use crate::platform::sync::lock;

/// The time between two tries to open a device.
const RETRY: Duration = Duration::from_millis(500);
/// With no device, the voices move on by this many samples at a time.
const SILENT_STEP: usize = RATE as usize / 50;

pub(super) fn start(mix: Weak<Mutex<Mix>>) {
    let warn = |cause: &str| {
        crate::platform::log::warn(format_args!(
            "there is no sound until a device can be opened: {cause}"
        ));
    };
    let run = move || keep_playing(&Source::new(mix), play, warn);
    if let Err(error) = std::thread::Builder::new().name("sound".into()).spawn(run) {
        crate::platform::log::warn(format_args!("there will be no sound: {error}"));
    }
}

/// Calls `play` again whenever it returns, until the program ends. `warn` gets the first error that left the
/// program without sound.
fn keep_playing(
    source: &Source,
    play: impl Fn(&Source) -> Result<(), String>,
    warn: impl FnOnce(&str),
) {
    let mut warn = Some(warn);
    while source.is_alive() {
        let tried = Instant::now();
        *lock(&source.given) = Duration::ZERO;
        // A device that worked for a while may have a successor already, so that is tried at once.
        if let Err(cause) = play(source)
            && source.given() < RETRY
        {
            warn.take().into_iter().for_each(|warn| warn(&cause));
            source.pass_silently(tried, tried.elapsed() + RETRY);
        }
    }
}

/// The mix, for as long as the program has it.
#[derive(Clone)]
struct Source {
    mix: Weak<Mutex<Mix>>,
    /// How much sound has been mixed since the last try to open a device.
    given: Arc<Mutex<Duration>>,
}

impl Source {
    fn new(mix: Weak<Mutex<Mix>>) -> Self {
        Self { mix, given: Arc::default() }
    }

    fn is_alive(&self) -> bool {
        self.mix.strong_count() > 0
    }

    fn given(&self) -> Duration {
        *lock(&self.given)
    }

    /// Fills `out` with interleaved samples for this many `channels`, of which the first two are the left and
    /// the right.
    fn fill(&self, out: &mut [f32], channels: usize, rate: u32) {
        out.fill(0.0);
        *lock(&self.given) += Duration::from_secs((out.len() / channels) as u64) / rate;
        let Some(mix) = self.mix.upgrade() else { return };
        let (mut mix, mut block) = (lock(&mix), [[0.0; 2]; 1024]);
        mix.begin_changes();
        for part in out.chunks_mut(channels * block.len()) {
            let block = &mut block[..part.len() / channels];
            mix.render(block, rate);
            for (to, &mut [left, right]) in part.chunks_exact_mut(channels).zip(block) {
                match to {
                    [only] => *only = (left + right) / 2.0,
                    _ => to[..2].copy_from_slice(&[left, right]),
                }
            }
        }
    }

    /// Advances the voices in real time with no output, until `length` after `start`.
    fn pass_silently(&self, start: Instant, length: Duration) {
        let mut unheard = [0.0; SILENT_STEP];
        while self.given() < length && self.is_alive() {
            self.fill(&mut unheard, 1, RATE);
            std::thread::sleep(self.given().saturating_sub(start.elapsed()));
        }
    }
}
