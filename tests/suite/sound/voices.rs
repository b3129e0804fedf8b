//! What the calls on a voice do, in any order, and which voice gives way.

use std::f64::consts::FRAC_PI_2;

use quadrille::prelude::*;

use super::{assert_near, heard, listen, sine};
use crate::child::Program;
use crate::screen::screen;

/// A sound that holds one value, so that what is heard is its gain.
fn level(value: [f32; 2], seconds: f32) -> Sound {
    Sound::from_samples(1000, vec![value; (seconds * 1000.0) as usize]).unwrap()
}

fn last(screen: &mut Headless, frames: u32) -> [f32; 2] {
    *listen(screen, frames).last().unwrap()
}

#[test]
fn a_crossfade_keeps_its_power() {
    let mut screen = screen(1, 1);
    let old = screen.app().play(&level([0.5, 0.0], 1.0).looping());
    listen(&mut screen, 1);
    old.stop(2.0);
    screen.app().play(&level([0.0, 0.5], 1.0).looping().fade_in(2.0));
    assert!(listen(&mut screen, 121).iter().all(|[a, b]| (a.hypot(*b) - 0.5).abs() < 1e-3));
    assert_eq!((last(&mut screen, 1), old.is_playing()), ([0.0, 0.5], false));
}

#[test]
fn what_is_asked_before_a_voice_is_heard_holds_from_its_first_sample() {
    let mut screen = screen(1, 1);
    let [paused, stopped, quiet] = [0; 3].map(|_| screen.app().play(&level([0.5; 2], 1.0)));
    paused.pause(0.0);
    stopped.stop(0.0);
    quiet.set_volume(0.5, 0.0);
    screen.app().set_volume(0.5);
    assert_near("the mix", &listen(&mut screen, 1), &[[0.125; 2]; 800], 0.01);
    assert_eq!((paused.position(), paused.is_playing()), (0.0, false));
}

#[derive(Clone, Copy, Debug)]
enum Call {
    Volume(f32),
    Pitch(f32),
    Pause,
    Resume,
    Stop,
}

/// A straight line between two times, which are in seconds.
#[derive(Clone, Copy)]
struct Line {
    from: (f64, f64),
    to: (f64, f64),
}

impl Line {
    fn at(self, time: f64) -> f64 {
        let share = ((time - self.from.0) / (self.to.0 - self.from.0)).min(1.0);
        self.from.1 + (self.to.1 - self.from.1) * share
    }

    /// After the calls of one frame, each a target and its seconds. The last target counts, at the
    /// earliest time asked for it.
    fn after(self, now: f64, calls: &[(f64, f64)]) -> Self {
        let Some(&(target, _)) = calls.last() else { return self };
        let same = calls.iter().rev().take_while(|call| call.0 == target);
        let end = now + same.map(|call| call.1).fold(f64::MAX, f64::min).max(0.005);
        let stays = target == self.to.1 && end >= self.to.0;
        if stays { self } else { Self { from: (now, self.at(now)), to: (end, target) } }
    }
}

#[test]
fn any_sequence_of_calls_does_what_a_plain_model_does() {
    let (mut screen, frame) = (screen(1, 1), 1.0 / 60.0);
    for seed in 0..150_u64 {
        let mut state = seed;
        let mut below = |limit: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            ((state >> 33) % limit) as usize
        };
        let voice = screen.app().play(&level([0.5; 2], 10.0).fade_in(0.4));
        listen(&mut screen, 1);
        let fade_in = Line { from: (0.0, 0.0), to: (0.4, 1.0) };
        // The volume, the pitch, the pause and the stop.
        let mut lines = [Line { from: (-1.0, 1.0), to: (0.0, 1.0) }; 4];
        let (mut is_stopped, mut position, mut log) = (false, frame, Vec::new());
        for number in 1..50 {
            let (now, mut asked) = (f64::from(number) * frame, [const { Vec::new() }; 4]);
            for _ in 0..[0, 0, 0, 1, 1, 3][below(6)] {
                let (value, seconds) =
                    ([0.25, 1.0, 1.5][below(3)], [0.0, 0.03, 0.11, 0.52][below(4)]);
                let call = match below(25) {
                    0 => Call::Stop,
                    n => {
                        [Call::Volume(value), Call::Pitch(value), Call::Pause, Call::Resume][n % 4]
                    }
                };
                let (line, target) = match call {
                    Call::Volume(to) => (voice.set_volume(to, seconds), (0, to)),
                    Call::Pitch(to) => (voice.set_pitch(to, seconds), (1, to)),
                    Call::Pause => (voice.pause(seconds), (2, 0.0)),
                    Call::Resume => (voice.resume(seconds), (2, 1.0)),
                    Call::Stop => (voice.stop(seconds), (3, 0.0)),
                }
                .1;
                is_stopped |= matches!(call, Call::Stop);
                if !(is_stopped && matches!(call, Call::Resume)) {
                    asked[line].push((f64::from(target), f64::from(seconds)));
                }
                log.push((number, call, seconds));
            }
            lines = std::array::from_fn(|line| lines[line].after(now, &asked[line]));

            let [volume, pitch, pause, stop] = lines;
            let is_audible = |time| pause.at(time) > 0.0 && stop.at(time) > 0.0;
            for (index, [found, _]) in listen(&mut screen, 1).into_iter().enumerate() {
                let time = now + index as f64 / 48_000.0;
                let fades = [fade_in, pause, stop].map(|it| (it.at(time) * FRAC_PI_2).sin());
                let wanted = 0.5 * volume.at(time) * fades.iter().product::<f64>();
                // The mixer rounds the corner at the end of a short change.
                let slack = if index % 32 == 0 { 1e-4 } else { 0.05 };
                let error = (f64::from(found) - wanted).abs();
                assert!(error < slack, "{found}, not {wanted}, in frame {number} of {log:?}");
                position += if is_audible(time) { pitch.at(time) / 48_000.0 } else { 0.0 };
            }
            assert_eq!(voice.is_playing(), is_audible(now + frame), "{number} of {log:?}");
            assert!((voice.position() - position).abs() < 0.002, "{number} of {log:?}");
            position = voice.position();
        }
        voice.stop(0.0);
        listen(&mut screen, 1);
    }
}

#[test]
fn a_call_in_every_frame_is_as_one_call() {
    let calls: [fn(&Voice); 6] = [
        |it| it.pause(0.2),
        |it| it.stop(0.3),
        |it| it.set_volume(0.1, 0.2),
        |it| it.set_pitch(2.0, 0.2),
        |it| it.set_pan(-1.0, 0.2),
        |it| it.resume(0.2),
    ];
    for call in calls {
        let [once, always] = [1, 30].map(|times| {
            let mut screen = screen(1, 1);
            let voice = screen.app().play(&sine(44_100, 300.0, 0.5).looping());
            voice.pause(0.5);
            for frame in 0..30 {
                screen
                    .step(|_, _| {
                        if (1..=times).contains(&frame) {
                            call(&voice);
                        }
                    })
                    .unwrap();
            }
            screen.heard()
        });
        assert!(once == always);
    }
}

#[test]
fn no_sudden_change_clicks() {
    let mut screen = screen(1, 1);
    let voice = screen.app().play(&level([0.5; 2], 1.0).looping());
    let calls: [fn(&Voice, &App); 7] = [
        |it, _| it.pause(0.0),
        |it, _| it.resume(-1.0),
        |it, _| it.set_pan(1.0, f32::NAN),
        |it, _| it.set_pan(-1.0, 0.0),
        |_, app| app.set_volume(0.1),
        |it, _| it.set_volume(10.0, 0.0),
        |it, _| it.stop(0.0),
    ];
    screen.step(|_, _| {}).unwrap();
    calls.iter().for_each(|call| screen.step(|_, app| call(&voice, app)).unwrap());
    let is_smooth = |pair: &[[f32; 2]]| Vec2::from(pair[0]).abs_diff_eq(pair[1].into(), 0.005);
    assert!(screen.heard().windows(2).all(is_smooth) && !voice.is_playing());
}

#[test]
fn paused_voices_that_were_dropped_take_no_room() {
    let program = Program::new(|| {
        let mut screen = screen(1, 1);
        let kept: Vec<_> = (0..200).map(|_| screen.app().play(&level([0.001; 2], 9.0))).collect();
        for _ in 0..20 {
            (0..50).for_each(|_| screen.app().play(&level([0.5; 2], 1.0).looping()).pause(0.01));
            listen(&mut screen, 1);
        }
        assert!(kept.iter().all(Voice::is_playing));
        Ok(())
    });
    let outcome = program.run(&[]);
    assert!(outcome.succeeded && !outcome.stderr.contains("gives way"), "{outcome:?}");
}

#[test]
fn past_the_limit_the_least_important_voice_gives_way_and_that_is_said_once() {
    let program = Program::new(|| {
        let (mut screen, effect) = (screen(1, 1), level([0.001, 0.0], 2.0));
        let play = |screen: &Headless, sound: &Sound| screen.app().play(sound);
        let music = play(&screen, &level([0.0, 0.25], 60.0));
        let layer = play(&screen, &level([0.0; 2], 0.1).looping().volume(0.0));
        let oldest = play(&screen, &effect);
        listen(&mut screen, 1);
        let others: Vec<_> = (0..252).map(|_| play(&screen, &effect)).collect();
        let quiet = play(&screen, &effect.volume(0.2));
        for victim in [&quiet, &oldest, &others[0]] {
            assert!(victim.is_playing());
            play(&screen, &effect);
            listen(&mut screen, 1);
            assert!(!victim.is_playing() && others[1].is_playing());
        }

        (0..1000).for_each(|_| drop(play(&screen, &effect)));
        play(&screen, &level([0.0, 0.5], 0.1));
        assert_near("the mix", &[last(&mut screen, 1)], &[[0.253, 0.75]], 1e-4);
        assert!(music.is_playing() && layer.is_playing());
        Ok(())
    });
    let outcome = program.run(&[]);
    assert!(outcome.succeeded && outcome.stderr.matches("gives way").count() == 1, "{outcome:?}");
}

#[test]
fn a_sound_ends_with_its_last_sample() {
    let sound = Sound::from_samples(48_000, [[0.5; 2]; 100]).unwrap();
    assert_eq!(heard(&sound, 1), [vec![[0.5; 2]; 100], vec![[0.0; 2]; 700]].concat());
}
