//! The state of one voice, and how it turns into samples.

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2};

use super::cursor::{Cursor, Samples};
use super::ramp::Ramp;
use super::{Frame, Sound};

/// While any ramp moves, the gains are computed every this many samples, and interpolated.
const GAIN_STEP: usize = 32;

/// Each thing that a program can change has a ramp of its own, so no call undoes another's work.
#[derive(Clone, Debug)]
pub(super) struct Playback {
    cursor: Cursor,
    /// The sound's sample rate in Hz.
    rate: f64,
    seconds: f64,
    is_loop: bool,
    volume: Ramp,
    /// A copy of the volume of the voice's bus.
    pub bus: Ramp,
    pitch: Ramp,
    /// From 0 for the left to 1 for the right.
    side: Ramp,
    // Each of these three is 1 for full strength, and 0 for silence.
    fade_in: Ramp,
    pause: Ramp,
    stop: Ramp,
    /// Whether the mixer has started the voice.
    has_begun: bool,
}

impl Playback {
    pub fn new(sound: &Sound, bus: Ramp) -> Self {
        let loop_start = sound.repeats.as_ref().map(|it| it.start);
        let (len, rate) =
            (sound.repeats.as_ref().map_or(sound.len, |it| it.end), f64::from(sound.rate));
        let mut fade_in = Ramp::new(0.0);
        fade_in.ask(1.0, sound.fade_in, false);
        Self {
            cursor: Cursor::new(len, loop_start),
            rate,
            seconds: len as f64 / rate,
            is_loop: loop_start.is_some(),
            volume: Ramp::new(valid_volume(sound.volume)),
            bus,
            pitch: Ramp::new(valid_pitch(sound.pitch)),
            side: Ramp::new(side_of(sound.pan)),
            fade_in,
            pause: Ramp::new(1.0),
            stop: Ramp::new(1.0),
            has_begun: false,
        }
    }

    pub fn set_volume(&mut self, volume: f32, seconds: f32) {
        self.volume.ask(valid_volume(volume), seconds, self.has_begun);
    }

    pub fn set_pitch(&mut self, pitch: f32, seconds: f32) {
        self.pitch.ask(valid_pitch(pitch), seconds, self.has_begun);
    }

    pub fn set_pan(&mut self, pan: f32, seconds: f32) {
        self.side.ask(side_of(pan), seconds, self.has_begun);
    }

    pub fn pause(&mut self, seconds: f32) {
        self.pause.ask(0.0, seconds, self.has_begun);
    }

    pub fn resume(&mut self, seconds: f32) {
        if !self.is_stopped() {
            self.pause.ask(1.0, seconds, self.has_begun);
        }
    }

    pub fn stop(&mut self, seconds: f32) {
        self.stop.ask(0.0, seconds, self.has_begun);
    }

    fn is_stopped(&self) -> bool {
        self.stop.target() == 0.0
    }

    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Whether a pause has faded the voice out.
    pub fn is_paused(&self) -> bool {
        self.pause.rests_at_zero()
    }

    /// Whether the voice is over, so that no call can make it heard again.
    pub fn has_ended(&self) -> bool {
        self.cursor.is_at_end()
            || self.stop.rests_at_zero()
            || self.is_stopped() && self.is_paused()
    }

    /// The position in the sound, in seconds.
    pub fn position(&self) -> f64 {
        self.cursor.position() / self.rate
    }

    /// How much would be lost by ending the voice: its volume times the time that it has left. A loop counts
    /// as repeated many times, and a silent voice as a quiet one, since it may be turned up.
    pub fn importance(&self) -> f64 {
        let own = if self.is_loop { 1e6 * self.seconds } else { self.seconds - self.position() };
        let until_stop = if self.is_stopped() { self.stop.seconds_left() } else { f64::INFINITY };
        self.volume.target().max(0.05) * (own / self.pitch.target()).min(until_stop)
    }

    fn ramps(&mut self) -> [&mut Ramp; 7] {
        let Self { volume, bus, pitch, side, fade_in, pause, stop, .. } = self;
        [volume, bus, pitch, side, fade_in, pause, stop]
    }

    /// Applies the changes asked for since the last call, and returns whether there were any.
    pub fn begin_changes(&mut self) -> bool {
        let is_new = !std::mem::replace(&mut self.has_begun, true);
        self.ramps().into_iter().fold(is_new, |has_changed, ramp| ramp.begin() | has_changed)
    }

    /// Adds the voice's next samples to `out`, whose sample rate is `rate`.
    pub fn mix(&mut self, samples: &mut impl Samples, mut out: &mut [Frame], rate: f64) {
        let mut gains = self.gains();
        while self.has_begun && !out.is_empty() && !self.has_ended() {
            let is_changing = self.ramps().iter().any(|ramp| ramp.is_moving());
            let count = if is_changing { GAIN_STEP.min(out.len()) } else { out.len() };
            let (part, rest) = out.split_at_mut(count);
            out = rest;

            let (from, pitch, pause) = (gains, self.pitch.value(), self.pause.value());
            self.ramps().into_iter().for_each(|ramp| ramp.advance(count as f64 / rate));
            gains = self.gains();
            if pause == 0.0 && self.pause.value() == 0.0 {
                continue;
            }
            let step = (pitch + self.pitch.value()) / 2.0 * self.rate / rate;
            let slopes = [0, 1].map(|side| (gains[side] - from[side]) / count as f32);
            let (mut cursor, mut gain) = (self.cursor, from);
            for frame in part {
                let [left, right] = cursor.read(samples, step);
                *frame = [frame[0] + left * gain[0], frame[1] + right * gain[1]];
                gain = [gain[0] + slopes[0], gain[1] + slopes[1]];
            }
            self.cursor = cursor;
        }
    }

    fn gains(&self) -> Frame {
        let fades = [self.fade_in, self.pause, self.stop].map(|it| equal_power(it.value()));
        let gain = SQRT_2 * self.volume.value() * self.bus.value() * fades.iter().product::<f64>();
        [1.0 - self.side.value(), self.side.value()].map(|it| (gain * equal_power(it)) as f32)
    }
}

/// The gain at `share` of a fade. The squares of the gains at `share` and at `1 - share` sum to 1.
fn equal_power(share: f64) -> f64 {
    (share * FRAC_PI_2).sin()
}

pub(super) fn valid_volume(volume: f32) -> f64 {
    within(volume, 0.0, 16.0, 0.0)
}

fn valid_pitch(pitch: f32) -> f64 {
    within(pitch, 1.0 / 16.0, 16.0, 1.0)
}

/// Converts `pan` to a position, from 0 to 1, in an equal-power fade from left to right, at which the sides
/// have `1 - pan` and `1 + pan` of their usual power.
fn side_of(pan: f32) -> f64 {
    within(pan, -1.0, 1.0, 0.0).asin() / PI + 0.5
}

/// Clamps `value` and replaces NaN, because one NaN in the mix would silence everything.
fn within(value: f32, least: f32, most: f32, for_nan: f32) -> f64 {
    f64::from(if value.is_nan() { for_nan } else { value.clamp(least, most) })
}
