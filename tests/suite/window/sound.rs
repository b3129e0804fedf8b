//! Sound from a window, through ALSA's file plugin.

use std::f32::consts::SQRT_2;
use std::fs;

use quadrille::prelude::*;

use super::desktop::Desktop;
use crate::child::Program;
use crate::sound::{assert_tone, tone};

const TO_A_FILE: &str =
    "pcm.default { type file; file out.raw; format raw; slave.pcm { type null } }";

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
    fs::write(&settings, TO_A_FILE).unwrap();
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

/// Gives ALSA a device once the tone has run its course without one, and then waits for it to be used.
fn plug_in_later() -> quadrille::Result<()> {
    let mut first = None;
    let is_heard = || fs::read("out.raw").is_ok_and(|bytes| bytes.iter().any(|byte| *byte != 0));
    quadrille::run(Config::new().size(16, 16), move |_, app| {
        let start = || (app.play(&tone().looping()), app.play(&tone())).1;
        if !first.get_or_insert_with(start).is_playing() && !fs::exists("alsa.conf")? {
            fs::write("new.conf", TO_A_FILE).and_then(|()| fs::rename("new.conf", "alsa.conf"))?;
        }
        if is_heard() {
            app.quit();
        }
        Ok(())
    })
}

#[test]
#[ignore = "needs Xvfb and ALSA's library"]
fn a_device_that_comes_later_is_used() {
    let program = Program::new(plug_in_later);
    let desktop = Desktop::start(&program, &[]);
    let settings = program.folder.join("alsa.conf");
    let variables = [desktop.variable(), ("ALSA_CONFIG_PATH", settings.to_str().unwrap())];
    let outcome = program.run_capped(&variables);
    assert!(outcome.succeeded && outcome.stderr.matches("no sound").count() == 1, "{outcome:?}");
}
