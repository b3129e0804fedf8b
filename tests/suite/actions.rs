//! Actions, repeats, rumble and taps.

use quadrille::prelude::*;

use crate::screen::{screen, seen};

fn one_of_each() -> Vec<Control> {
    #[cfg(feature = "gamepad")]
    let pads = [Pad::South, Pad::LeftTrigger, Pad::RightStickUp].map(Control::from);
    #[cfg(not(feature = "gamepad"))]
    let pads = [];
    [Key::LeftShift.into(), Button::Right.into()].into_iter().chain(pads).collect()
}

#[test]
fn any_control_works_an_action_is_found_when_pressed_and_repeats() {
    for control in one_of_each() {
        let (mut screen, actions) =
            (screen(1, 1), Actions::new().bind("go", Key::Z).bind("go", control));
        let state = |it: &Input| {
            [Actions::pressed, Actions::held, Actions::released].map(|ask| ask(&actions, it, "go"))
        };
        screen.input().press(control);
        let first = seen(&mut screen, |it| {
            (state(it), it.pressed_control(), actions.value(it, "go"), it.repeated(control))
        });
        assert_eq!(first, ([true, true, false], Some(control), 1.0, true), "{control}");
        let (mut fixed, mut frames, mut steps) = (FixedStep::new(25), Vec::new(), 0);
        for frame in 1..40 {
            let frame = |_: &mut Canvas, app: &mut App| {
                let (input, repeats) = (app.input(), actions.repeated(app.input(), "go"));
                assert_eq!(input.repeated(control), repeats && !matches!(control, Control::Key(_)));
                assert_eq!(input.pressed_control(), None);
                frames.extend(repeats.then_some(frame));
                fixed.run(app, |input, _| steps += u32::from(actions.repeated(input, "go")));
            };
            screen.step(frame).unwrap();
        }
        assert_eq!((frames, steps), (vec![24, 30, 36], 3), "{control}");
        screen.input().tap(Key::Z);
        assert_eq!(seen(&mut screen, state), [true, true, false]);
        screen.input().release(control);
        assert_eq!(seen(&mut screen, state), [false, false, true]);
        screen.input().tap(control);
        assert_eq!(
            seen(&mut screen, |it| [actions.value(it, "go"), actions.value(it, "unknown")]),
            [1.0, 0.0]
        );
    }
}

#[test]
fn rebinding_leaves_no_control_on_two_actions_and_no_action_without_one() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    enum Move {
        Jump,
        Fire,
        Dash,
    }
    use Move::*;
    let mut actions =
        Actions::new().bind(Jump, Key::Space).bind(Jump, Key::Up).bind(Fire, Button::Left);
    actions = actions.bind(Dash, Key::X).bind(Dash, Key::C).bind(Dash, Key::C);
    actions.rebind(Jump, Button::Left);
    assert_eq!(actions.to_string(), "Jump = Mouse.Left\nFire = Space\nDash = X, C\n");
    actions.rebind(Fire, Key::X);
    actions.rebind(Dash, Key::C);
    assert_eq!(actions.to_string(), "Jump = Mouse.Left\nFire = X\nDash = C\n");
    #[cfg(feature = "gamepad")]
    {
        [Pad::South, Pad::North].into_iter().for_each(|it| actions.rebind(Jump, it));
        actions.rebind(Jump, Key::J);
        assert_eq!(actions.controls(Jump), [Key::J.into(), Pad::North.into()]);
    }
}

#[test]
fn bindings_are_read_over_the_defaults_as_people_type_them_or_not_at_all() {
    let mut actions =
        Actions::new().bind("jump", Key::Space).bind("open map", Key::M).bind("new", Key::N);
    actions.read("\u{feff}JUMP=z ,mouse.left,\r\n\r\n gone = Q\ropen map =\r\n").unwrap();
    let text = actions.to_string();
    assert_eq!(text, "jump = Z, Mouse.Left\nopen map = \nnew = N\n");
    for (wrong, words) in
        [("new = A\njump = Spice", "line 2 of the bindings: \"Spice\""), ("jump Space", "no `=`")]
    {
        let error = actions.read(wrong).unwrap_err().to_string();
        assert!(error.contains(words) && actions.to_string() == text, "{error}");
    }
}

/// Players have stored these, so the list may only grow.
#[test]
fn every_control_keeps_its_text() {
    let numbered = |name: &str, numbers: std::ops::Range<u32>| {
        numbers.map(|it| format!("{name}{it} ")).collect::<String>()
    };
    let mut names =
        [numbered("Digit", 0..10), numbered("F", 1..13), numbered("Numpad", 0..10)].concat();
    names += "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Left Right Up Down Home End PageUp PageDown Space \
        Enter Escape Tab Backspace Insert Delete Apostrophe Comma Minus Period Slash Semicolon Equal LeftBracket \
        RightBracket Backslash Backquote LeftShift RightShift LeftControl RightControl LeftAlt RightAlt LeftSuper \
        RightSuper CapsLock NumLock ScrollLock PrintScreen Pause Menu NumpadDecimal NumpadDivide NumpadMultiply \
        NumpadSubtract NumpadAdd NumpadEnter NumpadEqual Plus Mouse.Left Mouse.Right Mouse.Middle Mouse.Back Mouse.Forward";
    let pads = "South East West North LeftShoulder RightShoulder LeftTrigger RightTrigger Select Start LeftStick \
        RightStick Up Down Left Right Home LeftStickLeft LeftStickRight LeftStickUp LeftStickDown RightStickLeft \
        RightStickRight RightStickUp RightStickDown";
    names.extend(
        pads.split(' ').filter(|_| cfg!(feature = "gamepad")).map(|it| format!(" Pad.{it}")),
    );
    for name in names.split(' ') {
        assert_eq!(name.parse::<Control>().unwrap().to_string(), name);
    }
}

#[test]
fn each_finger_taps_while_another_is_down_and_so_does_the_mouse() {
    let (mut screen, [a, b, c]) = (screen(1, 1), [1.0, 2.0, 3.0].map(Vec2::splat));
    let taps = |it: &Input| Vec::from_iter(it.taps());
    screen.input().touch(7, TouchPhase::Started, a);
    assert_eq!(seen(&mut screen, taps), [a]);
    screen.input().touch(8, TouchPhase::Started, b).touch(8, TouchPhase::Ended, b).touch(
        9,
        TouchPhase::Started,
        c,
    );
    assert_eq!(seen(&mut screen, taps), [b, c]);
    screen.input().touch(7, TouchPhase::Ended, a).touch(9, TouchPhase::Ended, c);
    assert_eq!([(); 2].map(|()| seen(&mut screen, taps)), [[]; 2]);
    screen.input().move_mouse(b).tap(Button::Left);
    assert_eq!(seen(&mut screen, taps), [b]);
}

#[test]
fn any_finger_or_the_mouse_works_a_button_on_the_screen_and_a_finger_is_no_control() {
    let (mut screen, mut actions, on) = (screen(1, 1), Actions::new(), Vec2::splat(15.0));
    actions.set_area("cut", Rect::new(10.0, 10.0, 10.0, 10.0));
    let state = |it: &Input| {
        [Actions::pressed, Actions::held, Actions::released].map(|ask| ask(&actions, it, "cut"))
    };
    screen.input().touch(1, TouchPhase::Started, Vec2::ONE);
    assert_eq!(seen(&mut screen, |it| (state(it), it.pressed_control())), ([false; 3], None));
    screen.input().touch(2, TouchPhase::Started, on);
    assert_eq!(
        [(); 2].map(|()| seen(&mut screen, state)),
        [[true, true, false], [false, true, false]]
    );
    screen.input().touch(2, TouchPhase::Ended, on).touch(1, TouchPhase::Ended, Vec2::ONE);
    assert_eq!([(); 2].map(|()| seen(&mut screen, state)), [[false, false, true], [false; 3]]);
    screen.input().move_mouse(on).tap(Button::Left);
    assert_eq!(
        seen(&mut screen, |it| (state(it), actions.value(it, "cut"))),
        ([true, false, true], 1.0)
    );
}

#[cfg(feature = "gamepad")]
mod gamepads {
    use super::*;

    #[test]
    fn a_stick_is_four_directions_that_do_not_flutter_and_each_player_has_their_own() {
        let ways = [Pad::LeftStickLeft, Pad::LeftStickRight, Pad::LeftStickUp, Pad::LeftStickDown];
        let any = ways.into_iter().fold(Actions::new(), |all, way| all.bind(way, way));
        let (mut screen, second) = (screen(1, 1), any.clone().player(1));
        let presses = [0.4, 0.55, 0.45, 0.55, 0.3, 0.55].map(|x| {
            screen.input().move_stick(0, Stick::Left, vec2(x, 0.0));
            seen(&mut screen, |it| [&any, &second].map(|own| own.pressed(it, ways[1])))
        });
        assert_eq!(presses, [false, true, false, false, false, true].map(|it| [it, false]));
        screen.input().move_stick(1, Stick::Left, vec2(0.36, -0.48));
        let (way, held) =
            seen(&mut screen, |it| (second.direction(it, ways), second.held(it, ways[1])));
        assert!(way.abs_diff_eq(vec2(0.3, -0.4), 1e-5) && !held, "{way}");
        screen.input().move_stick(0, Stick::Right, vec2(0.55, -0.83));
        assert_eq!(seen(&mut screen, Input::pressed_control), Some(Pad::RightStickUp.into()));
        screen.input().set_focus(false);
        assert_eq!(
            seen(&mut screen, |it| (any.direction(it, ways), any.released(it, ways[1]))),
            (Vec2::ZERO, true)
        );
    }

    #[test]
    fn labels_are_those_of_the_gamepad() {
        let mut screen = screen(1, 1);
        for (name, south) in [
            ("Xbox 360 Controller", "Pad A"),
            ("Wireless (Vendor: 054c)", "Pad Cross"),
            ("Nintendo Switch Pro", "Pad B"),
        ] {
            screen.input().unplug_gamepad(0).plug_gamepad(0, name);
            assert_eq!(screen.app().input().label(Pad::South), south);
        }
        let labels = [Pad::Up.into(), Pad::LeftStickUp.into(), Control::from(Button::Left)]
            .map(|it| screen.app().input().label(it));
        assert_eq!(labels, ["D-Pad Up", "Left Stick Up", "Left Mouse"]);
    }

    #[test]
    fn a_rumble_reaches_its_player_and_ends_with_its_time_or_the_focus() {
        let mut screen = screen(1, 1);
        let motors = |it: &Input| Vec::from_iter(it.gamepads().iter().map(Gamepad::rumble));
        screen.input().plug_gamepad(5, "").plug_gamepad(3, "");
        screen.step(|_, app| app.rumble(1, [2.0, f32::NAN], 0.11)).unwrap();
        let frames = (0..10).filter(|_| seen(&mut screen, motors) == [[0.0; 2], [1.0, 0.0]]);
        assert_eq!(frames.count(), 6);
        screen.step(|_, app| app.rumble(None, [0.5, 0.25], f32::INFINITY)).unwrap();
        assert_eq!(seen(&mut screen, motors), [[0.5, 0.25]; 2]);
        screen.input().set_focus(false);
        screen.step(|_, app| app.rumble(0, [1.0; 2], 1.0)).unwrap();
        assert_eq!(seen(&mut screen, motors), [[0.0; 2]; 2]);
    }
}
