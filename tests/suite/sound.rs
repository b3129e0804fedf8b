//! What is heard, in an offline mix.

mod compressed;
mod music;
mod voices;
mod wav;

use std::f32::consts::{SQRT_2, TAU};

use quadrille::prelude::*;

use crate::screen::screen;

/// Half a second of 441 Hz, at half of the full scale.
pub fn tone() -> Sound {
    sine(44_100, 441.0, 0.5)
}

fn sine(rate: u32, hertz: f32, amplitude: f32) -> Sound {
    let sample = |i| amplitude * ((i as f32 * hertz / rate as f32).fract() * TAU).sin();
    Sound::from_samples(rate, (0..rate / 2).map(|i| [sample(i); 2])).unwrap()
}

/// The samples of a sound of 48 kHz, which the mixer leaves as they are.
fn samples_of(screen: &mut Headless, sound: &Sound) -> Vec<[f32; 2]> {
    let len = (sound.duration() * 48_000.0).round() as usize;
    screen.app().play(sound);
    let mut samples = listen(screen, len.div_ceil(800) as u32);
    samples.truncate(len);
    samples
}

#[track_caller]
fn assert_near(name: &str, found: &[[f32; 2]], wanted: &[[f32; 2]], tolerance: f32) {
    assert_eq!(found.len(), wanted.len(), "the length of {name}");
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= tolerance;
    let mut pairs = found.as_flattened().iter().zip(wanted.as_flattened());
    if let Some(at) = pairs.position(|pair| !is_near(pair)).map(|at| at / 2) {
        panic!("sample {at} of {name} is {:?}, not {:?}", found[at], wanted[at]);
    }
}

fn listen(screen: &mut Headless, frames: u32) -> Vec<[f32; 2]> {
    (0..frames).for_each(|_| screen.step(|_, _| {}).unwrap());
    screen.heard()
}

fn heard(sound: &Sound, frames: u32) -> Vec<[f32; 2]> {
    let mut screen = screen(1, 1);
    screen.app().play(sound);
    listen(&mut screen, frames)
}

/// The peak of each side, and the cycles of the louder.
#[track_caller]
pub fn assert_tone(samples: &[[f32; 2]], peaks: [f32; 2], cycles: f32) {
    let found = [0, 1].map(|side| samples.iter().map(|it| it[side].abs()).fold(0.0, f32::max));
    assert!(Vec2::from(found).abs_diff_eq(peaks.into(), 0.03), "the peaks are {found:?}");
    let loud =
        samples.iter().map(|it| it[0] + it[1]).filter(|it| it.abs() > 0.02).collect::<Vec<_>>();
    let found = loud.windows(2).filter(|pair| pair[0] > 0.0 && pair[1] < 0.0).count();
    assert!((found as f32 - cycles).abs() <= 1.5, "there are {found} cycles");
}

#[test]
fn volume_pitch_and_pan_shape_what_is_heard() {
    assert_eq!((tone().duration(), heard(&tone(), 60).len()), (0.5, 48_000));
    assert_tone(&heard(&tone(), 60), [0.5; 2], 220.5);
    assert_tone(&heard(&tone().volume(0.1).volume(0.5), 12), [0.25; 2], 88.2);
    assert_tone(&heard(&tone().pitch(2.0).pan(1.0), 12), [0.0, 0.5 * SQRT_2], 176.4);
    assert_tone(&heard(&tone().pitch(f32::NAN).pan(f32::NAN).fade_in(-1.0), 12), [0.5; 2], 88.2);
}

#[test]
fn a_loop_has_no_gap_and_fades_in_pauses_and_stops() {
    let ramp = Sound::from_samples(48_000, (0..1000).map(|i| [i as f32 / 1000.0; 2])).unwrap();
    let samples = heard(&ramp.looping_from(0.0125), 3);
    let wanted = (0..1000).chain((600..1000).cycle());
    assert!(
        samples.iter().zip(wanted).all(|(found, i)| (found[0] - i as f32 / 1000.0).abs() < 1e-4)
    );

    let mut screen = screen(1, 1);
    let voice = screen.app().play(&tone().looping().fade_in(1.0));
    assert!(listen(&mut screen, 3).iter().all(|it| it[0].abs() < 0.04));
    listen(&mut screen, 57);
    assert_tone(&listen(&mut screen, 12), [0.5; 2], 88.2);
    voice.pause(0.1);
    listen(&mut screen, 7);
    assert!(!voice.is_playing() && listen(&mut screen, 2).iter().all(|it| *it == [0.0; 2]));
    voice.resume(0.0);
    voice.set_volume(0.5, 0.0);
    screen.app().set_volume(0.5);
    listen(&mut screen, 1);
    assert_tone(&listen(&mut screen, 12), [0.125; 2], 88.2);
    voice.stop(0.0);
    assert!(listen(&mut screen, 2)[800..].iter().all(|it| *it == [0.0; 2]) && !voice.is_playing());
}

#[test]
fn a_loop_starts_at_the_nearest_sample() {
    let mut screen = screen(1, 1);
    for (rate, pitch) in [(48_000, 1.0), (44_100, 48_000.0 / 44_100.0), (24_000, 2.0)] {
        let ramp = Sound::from_samples(rate, (0..1100).map(|i| [i as f32 / 1100.0; 2])).unwrap();
        for start in 1000..1020 {
            let sound = ramp.pitch(pitch).looping_from(start as f32 / rate as f32);
            let voice = screen.app().play(&sound);
            let found = listen(&mut screen, 2)[1101][0] * 1100.0;
            assert_eq!(found.round(), start as f32 + 1.0, "at {rate} a second");
            voice.stop(0.0);
            listen(&mut screen, 1);
        }
    }
}

#[test]
fn a_resampled_loop_is_as_smooth_at_its_seam_as_anywhere() {
    let wave = |cycles: f64| [0.5 * (cycles * std::f64::consts::TAU).cos() as f32; 2];
    // The samples before the loop differ from those at its end.
    let samples = (0..300).map(|i| if i < 100 { [-0.5; 2] } else { wave(f64::from(i) / 50.0) });
    let sound = Sound::from_samples(22_050, samples).unwrap().looping_from(100.0 / 22_050.0);
    for pitch in [0.37, 1.0, 2.9] {
        let step = f64::from(pitch) * 22_050.0 / 48_000.0;
        let wanted: Vec<_> = (800..8000).map(|i| wave(f64::from(i) * step / 50.0)).collect();
        assert_near("the loop", &heard(&sound.pitch(pitch), 10)[800..], &wanted, 1e-4);
    }
}

#[test]
fn a_mix_within_full_scale_passes_unchanged() {
    let samples: Vec<_> = (0..2400).map(|i| [(i % 5 - 2) as f32 / 2.0, -1.0]).collect();
    assert_eq!(heard(&Sound::from_samples(48_000, samples.clone()).unwrap(), 3), samples);
}

#[test]
fn a_mix_past_full_scale_is_turned_down_in_its_own_shape_and_comes_back() {
    for (hertz, count, volume) in [(440.0, 20, 1.0), (30.0, 3, 1.0), (5000.0, 200, 16.0)] {
        let (mut screen, effect) = (screen(1, 1), sine(48_000, hertz, 0.5));
        let alone = samples_of(&mut screen, &effect);
        (0..count).for_each(|_| drop(screen.app().play(&effect.volume(volume))));
        let loud = listen(&mut screen, 30);
        assert!(loud.as_flattened().iter().all(|it| it.abs() < 0.995), "{hertz} Hz clips");
        let wanted: Vec<_> = alone.iter().map(|it| it.map(|it| it * 1.98)).collect();
        assert_near("the loud mix", &loud[800..], &wanted[800..], 0.002);
        listen(&mut screen, 80);
        assert_eq!(samples_of(&mut screen, &effect), alone);
    }
}

#[test]
fn wild_samples_silence_nothing_else() {
    let mut screen = screen(1, 1);
    let wild =
        Sound::from_samples(8000, [[f32::MAX, f32::NAN], [f32::MIN, f32::INFINITY]]).unwrap();
    (0..4).for_each(|_| drop(screen.app().play(&wild.volume(16.0))));
    assert!(listen(&mut screen, 180).as_flattened().iter().all(|it| it.abs() <= 1.0));
    screen.app().play(&tone());
    assert_tone(&listen(&mut screen, 12), [0.5; 2], 88.2);
}
