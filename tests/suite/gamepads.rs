//! Gamepads, as `Headless` scripts them.

use quadrille::prelude::*;

use crate::screen::{screen, seen};

#[test]
fn a_button_is_held_while_any_gamepad_holds_it() {
    let mut screen = screen(1, 1);
    let state = |it: &Input| [it.pressed(Pad::South), it.held(Pad::South), it.released(Pad::South)];
    screen.input().press(Pad::South).set_pad(7, Pad::South, 1.0);
    assert_eq!(seen(&mut screen, state), [true, true, false]);
    screen.input().release(Pad::South);
    let own =
        |it: &Input| it.gamepads().iter().map(|pad| pad.released(Pad::South)).collect::<Vec<_>>();
    assert_eq!(
        seen(&mut screen, |it| (state(it), own(it))),
        ([false, true, false], vec![true, false])
    );
    screen.input().unplug_gamepad(7);
    assert_eq!(seen(&mut screen, state), [false, false, true]);
}

#[test]
fn without_the_focus_every_gamepad_is_at_rest() {
    let mut screen = screen(1, 1);
    // Whether South is pressed, held and released, for any gamepad and for the first; and its stick.
    let state = |it: &Input| {
        let (pad, south) = (&it.gamepads()[0], Pad::South);
        let any = [it.pressed(south), it.held(south), it.released(south)];
        assert_eq!(any, [pad.pressed(south), pad.held(south), pad.released(south)]);
        assert_eq!(pad.stick(Stick::Left), pad.raw_stick(Stick::Left));
        (any, it.stick(Stick::Left))
    };
    screen.input().press(Pad::South).set_pad(0, Pad::LeftTrigger, 0.3);
    screen.input().move_stick(0, Stick::Left, Vec2::X);
    assert_eq!(seen(&mut screen, state), ([true, true, false], Vec2::X));
    screen.input().set_focus(false);
    assert_eq!(seen(&mut screen, state), ([false, false, true], Vec2::ZERO));
    assert_eq!(seen(&mut screen, |it| it.gamepads()[0].value(Pad::LeftTrigger)), 0.0);

    screen.input().tap(Pad::South).move_stick(0, Stick::Left, Vec2::Y);
    screen.input().set_pad(1, Pad::South, 1.0).move_stick(1, Stick::Left, Vec2::X * 0.5);
    assert_eq!(seen(&mut screen, state), ([false; 3], Vec2::ZERO));
    screen.input().set_focus(true);
    assert_eq!(seen(&mut screen, state), ([false; 3], Vec2::Y));
    screen.input().press(Pad::South);
    assert_eq!(seen(&mut screen, state), ([true, true, false], Vec2::Y));
}

#[test]
fn a_player_keeps_its_number_and_a_new_one_takes_the_lowest() {
    let mut screen = screen(1, 1);
    screen.input().plug_gamepad(5, "a").plug_gamepad(3, "b").unplug_gamepad(5);
    assert!(seen(&mut screen, |it| it.gamepad(0).is_none() && it.gamepad(1).unwrap().name() == "b"));
    screen.input().plug_gamepad(9, "c").plug_gamepad(5, "a");
    assert_eq!(
        seen(&mut screen, |it| it.gamepads().iter().map(Gamepad::name).collect::<String>()),
        "cba"
    );
}

#[test]
fn a_stick_has_a_round_dead_zone_and_a_trigger_is_down_from_halfway() {
    let mut screen = screen(1, 1);
    let diagonal = Vec2::ONE.normalize();
    for (raw, wanted) in [
        (vec2(0.1, 0.15), Vec2::ZERO),
        (vec2(0.0, -0.6), vec2(0.0, -0.5)),
        (Vec2::ONE, diagonal),
        (Vec2::NAN, Vec2::ZERO),
    ] {
        screen.input().move_stick(0, Stick::Right, raw);
        let [left, right] =
            seen(&mut screen, |it| [Stick::Left, Stick::Right].map(|side| it.stick(side)));
        assert!(left == Vec2::ZERO && right.abs_diff_eq(wanted, 1e-6), "{raw} gave {right}");
    }
    for value in [0.4, 0.6] {
        screen.input().set_pad(0, Pad::LeftTrigger, value);
        let read =
            |it: &Input| (it.held(Pad::LeftTrigger), it.gamepads()[0].value(Pad::LeftTrigger));
        assert_eq!(seen(&mut screen, read), (value > 0.5, value));
    }
}

#[test]
fn a_tap_reaches_exactly_one_fixed_step() {
    for rate in [20.0, 240.0] {
        let (mut screen, mut clock, mut taps) = (screen(1, 1), FixedStep::new(rate), [0; 2]);
        screen.input().tap(Pad::Start);
        for _ in 0..12 {
            let mut count = |it: &Input, _| {
                taps[0] += u32::from(it.pressed(Pad::Start));
                taps[1] += u32::from(it.gamepads()[0].pressed(Pad::Start));
            };
            screen.step(|_, app| _ = clock.run(app, &mut count)).unwrap();
        }
        assert_eq!(taps, [1, 1]);
    }
}
