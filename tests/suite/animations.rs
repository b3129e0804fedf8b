//! Which frame an animation shows when.

use quadrille::prelude::*;

#[test]
fn a_frame_starts_exactly_on_time_in_every_loop() {
    let run = Animation::new(3..6, 0.1);
    for tick in 0..100_000_u32 {
        assert_eq!(run.frame_at(f64::from(tick) / 10.0), 3 + tick as usize % 3);
    }
    assert!(!run.is_finished(f32::INFINITY));
}

#[test]
fn it_finishes_once_its_last_frame_has_had_its_time() {
    let twice = Animation::timed([(7, 0.5), (9, 0.0), (2, 0.25)]).repeat(2);
    assert_eq!([0.0, 0.5, 0.75, 1.25, 99.0].map(|at| twice.frame_at(at)), [7, 2, 7, 2, 2]);
    assert_eq!([1.49, 1.5].map(|at| twice.is_finished(at)), [false, true]);
    assert_eq!([twice.duration(), twice.once().duration()], [1.5, 0.75]);
    assert_eq!(twice.looping().frame_at(1.5), 7);
}

#[test]
fn senseless_times_give_the_first_frame() {
    assert_eq!([f32::NAN, -1.0].map(|at| Animation::new(4..8, 0.1).frame_at(at)), [4, 4]);
    assert_eq!([f32::NAN, -1.0, 0.0].map(|each| Animation::new(4..8, each).frame_at(1.0)), [4; 3]);
    assert_eq!(Animation::new([], 0.1).frame_at(1.0), 0);
}

#[test]
fn frames_of_whole_steps_stay_even_for_hours() {
    for (steps, rate) in [(4, 60), (5, 144), (1, 24), (7, 50), (200, 60)] {
        let animation = Animation::new(0..7, steps as f32 / rate as f32);
        let (mut added, mut added_as_f32) = (0.0, 0.0);
        for step in 0..3 * 3600 * rate {
            let clocks = [
                step as f64 / rate as f64,
                (step as f32 / rate as f32).into(),
                added,
                added_as_f32,
            ];
            assert_eq!(
                clocks.map(|it| animation.frame_at(it)),
                [step / steps % 7; 4],
                "step {step} of {steps}/{rate}"
            );
            added += 1.0 / rate as f64;
            added_as_f32 += f64::from(1.0 / rate as f32);
        }
    }
}
