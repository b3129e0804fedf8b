//! Both outputs, on a device that underruns, goes away and comes back.

mod alsa;
pub mod cpal;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::{Source, keep_playing};
use crate::platform::sync::lock;
use crate::sound::Sound;
use crate::sound::mix::Mix;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    /// The device takes so many frames.
    Take(usize),
    /// The device ran dry.
    Underrun,
    /// It was put aside for a while, or the system moved the stream to another one.
    Interruption,
    /// The open stream will never work again.
    Unplug,
    /// A try to open a device finds none.
    Absent,
}

#[derive(Default)]
struct Device {
    steps: VecDeque<Step>,
    /// The left samples that each opening has taken.
    heard: Vec<Vec<f32>>,
    is_open: bool,
    /// The program ends after the last step.
    mix: Option<Arc<Mutex<Mix>>>,
}

thread_local! {
    static DEVICE: RefCell<Device> = RefCell::default();
}

fn open() -> bool {
    DEVICE.with_borrow_mut(|device| {
        assert!(!device.is_open, "the last stream was not closed");
        device.is_open = device.steps.front() != Some(&Step::Absent);
        match device.is_open {
            true => device.heard.push(Vec::new()),
            false => drop(device.steps.pop_front()),
        }
        device.is_open
    })
}

fn next_step() -> Option<Step> {
    DEVICE
        .with_borrow_mut(|device| device.steps.pop_front().or_else(|| device.mix.take().and(None)))
}

fn hear(samples: impl Iterator<Item = f32>) {
    DEVICE.with_borrow_mut(|device| device.heard.last_mut().unwrap().extend(samples));
}

fn close() {
    DEVICE.with_borrow_mut(|device| device.is_open = false);
}

/// The sound rises by this much with each sample, at 48 kHz.
const RISE: f32 = 1e-6;

/// Plays a rising sound through `steps`. Gives the samples of each opening, and any warning.
fn run(play: fn(&Source) -> Result<(), String>, steps: &[Step]) -> (Vec<Vec<f32>>, Option<String>) {
    let mix = Arc::new(Mutex::new(Mix::default()));
    let rising = (0..1_000_000).map(|index| [index as f32 * RISE; 2]);
    let sound = Sound::from_samples(48_000, rising).unwrap();
    lock(&mix).add(&sound, crate::sound::mix::Feed::new(&sound));
    let (source, mut warning) = (Source::new(Arc::downgrade(&mix)), None);
    DEVICE.set(Device {
        steps: steps.iter().copied().collect(),
        mix: Some(mix),
        ..Device::default()
    });
    keep_playing(&source, play, |cause| warning = Some(cause.to_owned()));
    let device = DEVICE.take();
    assert!(!device.is_open && device.steps.is_empty());
    (device.heard, warning)
}

type Start = fn(&Source) -> Result<(), String>;

/// With the rate of the device.
const OUTPUTS: [(Start, f32); 2] = [(alsa::play, 48_000.0), (super::cpal::play, cpal::RATE as f32)];

/// Asserts that no sample is lost or repeated, and gives the second of the sound at which they start.
#[track_caller]
fn start_of(samples: &[f32], rate: f32) -> f32 {
    let wanted = |index: usize| samples[0] + index as f32 * RISE * 48_000.0 / rate;
    assert!(samples.iter().enumerate().all(|(index, it)| (it - wanted(index)).abs() < 4e-5));
    samples[0] / RISE / 48_000.0
}

#[test]
fn a_stream_goes_on_through_underruns_and_interruptions() {
    use Step::*;
    for (play, rate) in OUTPUTS {
        let steps = [Take(1000), Underrun, Take(77), Interruption, Take(2000), Unplug, Take(10)];
        let (heard, warning) = run(play, &steps);
        assert_eq!(heard.iter().map(Vec::len).collect::<Vec<_>>(), [3077, 10]);
        assert_eq!(start_of(&heard[0], rate), 0.0);
        assert!(warning.unwrap().contains("unplugged"));
    }
}

#[test]
fn the_next_device_takes_over_from_one_that_is_unplugged_with_nothing_said() {
    for (play, rate) in OUTPUTS {
        let second = Step::Take(rate as usize);
        let (heard, warning) = run(play, &[second, Step::Unplug, second]);
        assert!((start_of(&heard[1], rate) - 1.0).abs() < 0.01);
        assert_eq!(warning, None);
    }
}

#[test]
fn sound_runs_its_course_without_a_device_and_is_heard_whenever_there_is_one() {
    use Step::*;
    for (play, rate) in OUTPUTS {
        let second = Take(rate as usize);
        let (heard, warning) = run(play, &[Absent, second, Unplug, Absent, Absent, second]);
        let starts: Vec<_> = heard.iter().map(|samples| start_of(samples, rate)).collect();
        assert!(starts[0] > 0.49 && starts[1] > starts[0] + 1.99, "{starts:?}");
        assert!(warning.unwrap().contains("no device"));
    }
}
