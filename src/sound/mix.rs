//! All voices, and their sum.

use std::sync::{Arc, Mutex};

use super::limiter::Limiter;
use super::playback::{Playback, valid_volume};
use super::ramp::Ramp;
use super::stream::Stream;
use super::{Bus, Frame, Sound, Storage, Voice};
use crate::platform::sync::lock;

pub(super) const MAX_VOICES: usize = 256;

/// The samples of one voice. A fork of the mix shares them.
#[derive(Clone)]
pub(super) enum Feed {
    Whole(Arc<Vec<Frame>>),
    Stream(Arc<Mutex<Stream>>),
}

impl Feed {
    pub fn new(sound: &Sound) -> Self {
        match sound.storage.clone() {
            Storage::Whole(samples) => Self::Whole(samples),
            Storage::Streamed(track) => Self::Stream(Arc::new(Stream::new(track).into())),
        }
    }
}

pub(super) struct Slot {
    feed: Feed,
    bus: Bus,
    /// Shared with the voice's handles.
    playback: Arc<Mutex<Playback>>,
    /// Whether the voice is fading out to make room for another.
    gives_way: bool,
}

impl Slot {
    /// Whether the voice has ended, or is paused with no handle left to resume it.
    fn is_over(&self) -> bool {
        let has_handle = Arc::strong_count(&self.playback) > 1;
        let playback = lock(&self.playback);
        playback.has_ended() || playback.is_paused() && !has_handle
    }
}

pub(super) struct Mix {
    /// The voices, oldest first.
    slots: Vec<Slot>,
    volume: Ramp,
    /// The buses whose volume has been set. Each of their voices has a copy of the ramp, which moves in step.
    buses: Vec<(Bus, Ramp)>,
    limiter: Limiter,
}

impl Default for Mix {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            volume: Ramp::new(1.0),
            buses: Vec::new(),
            limiter: Limiter::new(),
        }
    }
}

impl Mix {
    pub fn add(&mut self, sound: &Sound, feed: Feed) -> Voice {
        let playback = Arc::new(Mutex::new(Playback::new(sound, self.bus(sound.bus))));
        self.slots.push(Slot {
            feed,
            bus: sound.bus,
            playback: playback.clone(),
            gives_way: false,
        });
        Voice(Some(playback))
    }

    pub fn is_full(&self) -> bool {
        self.slots.iter().filter(|slot| !slot.gives_way).count() >= MAX_VOICES
    }

    /// Stops the least important voice, and of several such the oldest.
    pub fn make_room(&mut self) {
        let others = self.slots.iter_mut().filter(|slot| !slot.gives_way);
        let weighed = others.map(|slot| ({ lock(&slot.playback).importance() }, slot));
        if let Some((_, slot)) = weighed.min_by(|a, b| a.0.total_cmp(&b.0)) {
            slot.gives_way = true;
            lock(&slot.playback).stop(0.0);
        }
    }

    /// Takes out the voices that are over. The caller drops them once it has let go of the mix,
    /// because freeing a long sound takes long enough to starve the device.
    pub fn take_finished(&mut self) -> Vec<Slot> {
        self.slots.extract_if(.., |slot| slot.is_over()).collect()
    }

    pub fn set_volume(&mut self, volume: f32) {
        let is_heard = self.slots.first().is_some_and(|slot| lock(&slot.playback).has_begun());
        self.volume.ask(valid_volume(volume), 0.0, is_heard);
    }

    /// The volume ramp of `bus`.
    pub fn bus(&self, bus: Bus) -> Ramp {
        self.buses.iter().find(|it| it.0 == bus).map_or(Ramp::new(1.0), |it| it.1)
    }

    pub fn set_bus_volume(&mut self, bus: Bus, volume: f32, seconds: f32) {
        let voices = || self.slots.iter().filter(|it| it.bus == bus).map(|it| lock(&it.playback));
        let (mut ramp, is_heard) = (self.bus(bus), voices().any(|it| it.has_begun()));
        ramp.ask(valid_volume(volume), seconds, is_heard);
        voices().for_each(|mut voice| voice.bus.ask(valid_volume(volume), seconds, is_heard));
        self.buses.retain(|it| it.0 != bus);
        self.buses.push((bus, ramp));
    }

    /// Applies all changes that the program has asked for since the last call, and returns whether there were
    /// any. Until then, [`render`](Self::render) ignores them.
    pub fn begin_changes(&mut self) -> bool {
        self.buses.iter_mut().for_each(|(_, ramp)| _ = ramp.begin());
        let voices = self.slots.iter().map(|slot| lock(&slot.playback).begin_changes());
        voices.fold(self.volume.begin(), |any, has_changed| any | has_changed)
    }

    /// Fills `out` with the next samples, at `rate` samples a second.
    pub fn render(&mut self, out: &mut [Frame], rate: u32) {
        out.fill([0.0; 2]);
        for slot in &self.slots {
            let mut playback = lock(&slot.playback);
            match &slot.feed {
                Feed::Whole(samples) => playback.mix(&mut &samples[..], out, rate.into()),
                Feed::Stream(stream) => playback.mix(&mut *lock(stream), out, rate.into()),
            }
        }
        self.buses
            .iter_mut()
            .for_each(|(_, ramp)| ramp.advance(out.len() as f64 / f64::from(rate)));
        for frame in out.iter_mut() {
            *frame = frame.map(|sample| sample * self.volume.value() as f32);
            self.volume.advance(1.0 / f64::from(rate));
        }
        self.limiter.apply(out, rate as f32);
    }

    /// How many voices have not ended.
    #[cfg(target_arch = "wasm32")]
    pub fn voice_count(&self) -> usize {
        self.slots.iter().filter(|slot| !lock(&slot.playback).has_ended()).count()
    }

    /// A copy that no `Voice` controls. It renders what this mix will, if the program changes nothing.
    #[cfg(target_arch = "wasm32")]
    pub fn fork(&self) -> Self {
        let copy = |slot: &Slot| Slot {
            feed: slot.feed.clone(),
            bus: slot.bus,
            playback: Arc::new(Mutex::new(lock(&slot.playback).clone())),
            gives_way: slot.gives_way,
        };
        let slots = self.slots.iter().map(copy).collect();
        Self {
            slots,
            volume: self.volume,
            buses: self.buses.clone(),
            limiter: self.limiter.clone(),
        }
    }
}
