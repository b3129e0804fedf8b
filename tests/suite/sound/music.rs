//! Buses, streaming and loop points.

use std::fs;

use quadrille::prelude::*;

use super::compressed::Studio;
use super::{assert_near, heard, listen};
use crate::screen::screen;

#[test]
fn a_bus_sets_the_volume_of_its_own_voices_also_those_that_start_during_a_fade() {
    let steady = |frame| Sound::from_samples(48_000, [frame; 100]).unwrap().looping();
    let (mut screen, music, effect) =
        (screen(1, 1), steady([0.4, 0.0]).bus(Bus::MUSIC), steady([0.0, 0.4]));
    screen.app().set_bus_volume(Bus::named("music"), 0.5, 0.0);
    let _voices = [screen.app().play(&music), screen.app().play(&effect)];
    assert_near("the start", &listen(&mut screen, 1), &[[0.2, 0.4]; 800], 1e-6);
    screen.app().set_bus_volume(Bus::EFFECTS, 0.0, 0.5);
    let mut found = listen(&mut screen, 15);
    screen.app().play(&effect);
    screen.app().set_bus_volume(Bus::EFFECTS, 0.0, 0.5);
    found.extend(listen(&mut screen, 20));
    let wanted = |at: usize| {
        [0.2, (1.0 - at as f32 / 24_000.0).max(0.0) * if at < 12_000 { 0.4 } else { 0.8 }]
    };
    assert_near("the fade", &found, &Vec::from_iter((0..28_000).map(wanted)), 1e-4);
    assert_eq!(
        [Bus::MUSIC, Bus::EFFECTS, Bus::named("speech")].map(|it| screen.app().bus_volume(it)),
        [0.5, 0.0, 1.0]
    );
}

/// Long enough to be streamed.
const LONG: usize = 300_011;

fn formats() -> Vec<&'static str> {
    let mut all = vec!["-c:a libvorbis -f ogg", "-f wav", "-c:a adpcm_ima_wav -f wav"];
    all.extend(["-b:a 32k -f mp3", "-q:a 2 -f mp3"].iter().filter(|_| cfg!(feature = "mp3")));
    all.extend(["-f flac", "-c:a flac -f ogg"].iter().filter(|_| cfg!(feature = "flac")));
    all
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_streamed_sound_is_exactly_its_samples_at_any_pitch_and_across_any_loop() {
    let mut studio = Studio::of_length(LONG);
    let ogg = studio.ffmpeg(formats()[0]);
    let chain = [ogg.clone(), ogg.clone()].concat();
    assert_near("the chain", &studio.decode(&chain), &studio.decode(&ogg).repeat(2), 0.0);
    for options in formats() {
        let bytes = studio.ffmpeg(options);
        let samples = studio.decode(&bytes);
        let len = if options.contains("adpcm") { samples.len() } else { LONG };
        studio.assert_agrees(
            options,
            &bytes,
            len,
            if options.contains("adpcm") { 0.003 } else { 1e-4 },
        );
        let both =
            [Sound::from_bytes(&bytes).unwrap(), Sound::from_samples(48_000, samples).unwrap()];
        for (pitch, start) in [(15.3, 0.0), (7.0, 4.321), (11.0, 6.25)] {
            let [streamed, whole] =
                both.each_ref().map(|it| heard(&it.pitch(pitch).looping_from(start), 70));
            assert_near(options, &streamed, &whole, 0.0);
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_loop_points_in_a_file_count_only_for_looping() {
    for len in [30_011, LONG] {
        let mut studio = Studio::of_length(len);
        let tags = [
            ("-metadata LOOPSTART=1234 -metadata LOOPLENGTH=5000", 1234..6234),
            ("-metadata loop_start=0.025 -metadata LoopEnd=0:00.25", 1200..12_000),
            ("-metadata LOOPSTART=29000 -id3v2_version 3", 29_000..len),
        ];
        let mut files = Vec::new();
        for (index, options) in formats().into_iter().filter(|it| !it.contains("wav")).enumerate() {
            let (tags, range) = tags[(index + usize::from(len == LONG)) % 3].clone();
            files.push((studio.ffmpeg(&format!("{tags} {options}")), range));
        }
        let sampler = [[0; 7].as_slice(), &[1, 0, 0, 0, 100, 7099, 0, 0]].concat();
        let mut wav = fs::read(studio.folder.join("in.wav")).unwrap();
        wav.extend(
            b"smpl"
                .iter()
                .copied()
                .chain([60].iter().chain(&sampler).flat_map(|it: &u32| it.to_le_bytes())),
        );
        let size = wav.len() as u32 - 8;
        wav[4..8].copy_from_slice(&size.to_le_bytes());
        files.push((wav, 100..7100));
        for (bytes, range) in files {
            let (sound, whole) = (Sound::from_bytes(&bytes).unwrap(), studio.decode(&bytes));
            let wanted = whole[..range.start].iter().chain(whole[range.clone()].iter().cycle());
            let wanted: Vec<_> = wanted.copied().step_by(8).take(40_000).collect();
            assert_near(
                &format!("{range:?}"),
                &heard(&sound.looping().pitch(8.0), 50),
                &wanted,
                1e-6,
            );
            assert_eq!(heard(&sound.looping_from(0.0), 30), whole[..24_000]);
            assert_eq!(sound.loop_points(), range.start as f64 / 48e3..range.end as f64 / 48e3);
            assert_eq!((whole.len(), sound.warnings().len()), (len, 0));
        }
        for wrong in ["LOOPSTART=9999999", "LOOPEND=9999999", "LOOPSTART=soon", "LOOPLENGTH=-5"] {
            let sound =
                Sound::from_bytes(&studio.ffmpeg(&format!("-metadata {wrong} {}", formats()[0])))
                    .unwrap();
            assert!(sound.warnings()[0].to_string().contains("loop points"), "{wrong}");
        }
    }
}
