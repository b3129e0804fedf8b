//! kira's mixer, which is started by the first sound.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::fmt;
use std::sync::{Arc, Mutex};

use kira::backend::{Backend, Renderer};
use kira::sound::PlaybackPosition::Samples;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use kira::sound::{EndPosition, Region};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use super::voice::{decibels, over, panning, rate};
use super::{Sound, Voice, output};

/// Samples a second, unless the device has a rate of its own.
pub(super) const RATE: u32 = 48_000;
const MAX_VOICES: usize = 256;
/// How much of an offline mix is kept: a minute.
const MAX_HEARD: usize = 60 * RATE as usize;

/// The end of the mixer that gives samples.
pub(super) struct Source(Renderer);

impl Source {
    /// Fills `out` with samples of so many channels.
    pub fn fill(&mut self, out: &mut [f32], channels: u16) {
        self.0.on_start_processing();
        self.0.process(out, channels);
    }

    #[cfg(not(target_os = "linux"))]
    pub fn set_rate(&mut self, rate: u32) {
        self.0.on_change_sample_rate(rate);
    }

    /// Says why there is no sound, and lets the voices run their course while `goes_on`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn run_silently(&mut self, cause: &str, goes_on: impl Fn() -> bool) {
        crate::log::warn(format_args!("there will be no sound: {cause}"));
        let (start, mut unheard, mut steps) =
            (std::time::Instant::now(), [0.0; RATE as usize / 50], 0);
        while goes_on() {
            self.fill(&mut unheard, 1);
            steps += 1;
            std::thread::sleep(
                std::time::Duration::from_millis(20 * steps).saturating_sub(start.elapsed()),
            );
        }
    }
}

/// Only holds what kira hands to a backend.
struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Mixer {
    manager: Option<AudioManager<Handover>>,
    /// Set if it mixes only when it is told to.
    heard: Option<VecDeque<[f32; 2]>>,
    offline: Option<Source>,
    /// The samples of silence before that began, which take no memory.
    silence: usize,
    /// The output ends when this is dropped.
    life: Arc<()>,
}

impl Mixer {
    pub fn offline() -> Self {
        Self { heard: Some(VecDeque::new()), ..Self::default() }
    }

    fn manager(&mut self, volume: f32) -> &mut AudioManager<Handover> {
        self.manager.get_or_insert_with(|| {
            let main_track_builder =
                MainTrackBuilder::new().sound_capacity(MAX_VOICES).volume(decibels(volume));
            let settings = AudioManagerSettings { main_track_builder, ..Default::default() };
            let Ok(mut manager) = AudioManager::<Handover>::new(settings);
            match manager.backend_mut().0.take().map(Source) {
                Some(source) if self.heard.is_none() => {
                    output::start(source, Arc::downgrade(&self.life))
                }
                source => self.offline = source,
            }
            manager
        })
    }

    pub fn play(&mut self, sound: &Sound) -> Voice {
        let from =
            |seconds: f32| ((seconds * sound.rate as f32) as usize).min(sound.frames.len() - 1);
        let settings = StaticSoundSettings::new()
            .volume(decibels(sound.volume))
            .playback_rate(rate(sound.pitch))
            .panning(panning(sound.pan))
            .fade_in_tween((sound.fade_in > 0.0).then(|| over(sound.fade_in)))
            .loop_region(
                sound
                    .loops_from
                    .map(|it| Region { start: Samples(from(it)), end: EndPosition::EndOfAudio }),
            );
        let data = StaticSoundData {
            sample_rate: sound.rate,
            frames: sound.frames.clone(),
            settings,
            slice: None,
        };
        Voice(self.manager(1.0).play(data).ok().map(|handle| Arc::new(Mutex::new(handle))))
    }

    pub fn set_volume(&mut self, volume: f32) {
        self.manager(volume).main_track().set_volume(decibels(volume), over(0.0));
    }

    /// Mixes the next `seconds`, if it is offline.
    pub fn advance(&mut self, seconds: f64) {
        let Some(heard) = &mut self.heard else { return };
        let count = (seconds * f64::from(RATE)).round() as usize;
        let Some(source) = &mut self.offline else {
            self.silence = (self.silence + count).min(MAX_HEARD);
            return;
        };
        let mut samples = vec![[0.0; 2]; count];
        source.fill(samples.as_flattened_mut(), 2);
        heard.drain(..(heard.len() + count).saturating_sub(MAX_HEARD));
        heard.extend(samples);
        self.silence = self.silence.min(MAX_HEARD - heard.len());
    }

    pub fn take_heard(&mut self) -> Vec<[f32; 2]> {
        let silence = std::iter::repeat_n([0.0; 2], std::mem::take(&mut self.silence));
        silence.chain(self.heard.iter_mut().flat_map(|heard| heard.drain(..))).collect()
    }
}

impl fmt::Debug for Mixer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mixer").field("is_started", &self.manager.is_some()).finish_non_exhaustive()
    }
}
