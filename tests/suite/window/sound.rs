//! Sound from a window, through ALSA's file plugin.

use std::f32::consts::SQRT_2;
use std::fs;

use quadrille::prelude::*;

use super::desktop::Desktop;
use crate::child::Program;
use crate::sound::{assert_tone, tone};

/// Plays the tone to its end twice.
fn play_aloud() -> quadrille::Result<()> {
    let (mut voice, mut left) = (Voice::default(), 2);
    quadrille::run(Config::new().size(16, 16), move |_, app| match left {
        _ if voice.is_playing() => {}
        0 => app.quit(),
        _ => (voice, left) = (app.play(&tone().pan(-1.0)), left - 1),
    })
}

#[test]
#[ignore = "needs Xvfb and ALSA's library"]
fn sound_reaches_alsa_and_without_a_device_the_game_runs_on_and_says_so_once() {
    let program = Program::new(play_aloud);
    let desktop = Desktop::start(&program, &[]);
    let settings = program.folder.join("alsa.conf");
    fs::write(
        &settings,
        "pcm.default { type file; file out.raw; format raw; slave.pcm { type null } }",
    )
    .unwrap();
    let run =
        || program.run(&[desktop.variable(), ("ALSA_CONFIG_PATH", settings.to_str().unwrap())]);
    let outcome = run();
    assert!(outcome.succeeded && !outcome.stderr.contains("no sound"), "{outcome:?}");
    let bytes = fs::read(program.folder.join("out.raw")).unwrap();
    let samples = bytes.as_chunks::<4>().0.iter().map(|it| [[it[0], it[1]], [it[2], it[3]]]);
    let samples = samples.map(|pair| pair.map(|it| f32::from(i16::from_le_bytes(it)) / 32767.0));
    let first: Vec<_> = samples.skip_while(|it| it[0] == 0.0).take(9600).collect();
    assert_tone(&first, [0.5 * SQRT_2, 0.0], 88.2);

    fs::write(&settings, "").unwrap();
    let outcome = run();
    assert!(outcome.succeeded && outcome.stderr.matches("no sound").count() == 1, "{outcome:?}");
}
