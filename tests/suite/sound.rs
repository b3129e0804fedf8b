//! What is heard: offline, and through ALSA.

use std::f32::consts::{SQRT_2, TAU};
use std::fs;
use std::process::Command;

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::child::Program;
use crate::screen::screen;

/// Half a second of 441 Hz, at half of the full scale.
fn wav(channels: u16) -> Vec<u8> {
    let sample = |i: u32| ((i as f32 * TAU / 100.0).sin() * 16384.0) as i16;
    let data: Vec<u8> =
        (0..22_050).flat_map(|i| sample(i).to_le_bytes().repeat(channels.into())).collect();
    let (len, block) = (data.len() as u32, 2 * u32::from(channels));
    let format = [16, 1 | u32::from(channels) << 16, 44_100, 44_100 * block, block | 16 << 16];
    let format = format.map(u32::to_le_bytes).concat();
    [
        &b"RIFF"[..],
        &(36 + len).to_le_bytes(),
        b"WAVEfmt ",
        &format,
        b"data",
        &len.to_le_bytes(),
        &data,
    ]
    .concat()
}

pub fn tone() -> Sound {
    Sound::from_bytes(&wav(1)).unwrap()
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
    assert_tone(&heard(&Sound::from_bytes(&wav(2)).unwrap().volume(0.5), 12), [0.25; 2], 88.2);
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
    assert!(listen(&mut screen, 30).iter().all(|it| it[0].abs() < 0.05));
    listen(&mut screen, 30);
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
#[ignore = "needs oggenc"]
fn an_ogg_file_loads_at_its_exact_length() {
    let folder = Program::new(|| Ok(())).folder;
    fs::write(folder.join("tone.wav"), wav(2)).unwrap();
    assert!(
        Command::new("oggenc")
            .args(["-Q", "tone.wav"])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let mut screen = screen(1, 1);
    let load = screen.app().load::<Sound>(folder.join("tone.ogg"));
    screen.step(|_, _| {}).unwrap();
    let sound = load.get().unwrap().unwrap();
    assert_eq!(sound.duration(), 0.5);
    assert_tone(&heard(sound, 12), [0.5; 2], 88.2);
}

#[test]
fn a_bad_file_is_an_error_that_names_the_cause() {
    for (bytes, kind, words) in [
        (&wav(1)[..9000], ErrorKind::Corrupt, "cut short"),
        (&wav(4), ErrorKind::Unsupported, "4 channels"),
        (&[7; 4000], ErrorKind::Unsupported, "Ogg Vorbis"),
    ] {
        let error = Sound::from_bytes(bytes).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    }
}
