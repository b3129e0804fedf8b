//! Scripted input, and what a fixed step sees of it.

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::screen::base_config;

use TouchPhase::{Cancelled, Ended, Held, Moved, Started};

fn screen() -> Headless {
    Headless::new(base_config().size(8, 8)).unwrap()
}

/// Runs a frame, and returns the input that it saw.
fn frame(screen: &mut Headless) -> Input {
    let mut seen = None;
    screen.step(|_, app| seen = Some(app.input().clone())).unwrap();
    seen.unwrap()
}

/// Runs frames, and returns the input of each step in them.
fn steps(screen: &mut Headless, fixed: &mut FixedStep, frames: u32) -> Vec<Input> {
    let mut seen = Vec::new();
    for _ in 0..frames {
        screen.step(|_, app| _ = fixed.run(app, |input, _| seen.push(input.clone()))).unwrap();
    }
    seen
}

/// Held, pressed and released.
fn state(input: &Input, control: impl Into<quadrille::Control> + Copy) -> [bool; 3] {
    [input.held(control), input.pressed(control), input.released(control)]
}

fn fingers(input: &Input) -> Vec<(u64, TouchPhase, f32)> {
    input.touches().map(|touch| (touch.id, touch.phase, touch.position.x)).collect()
}

fn at(x: f32) -> Vec2 {
    vec2(x, 0.0)
}

#[test]
fn i2_losing_the_focus_releases_a_key_once() {
    let mut screen = screen();
    screen.input().press(Key::A).touch(1, Started, at(3.0));
    assert_eq!(state(&frame(&mut screen), Key::A), [true, true, false]);
    screen.input().set_focus(false);
    let seen = frame(&mut screen);
    assert_eq!(state(&seen, Key::A), [false, false, true]);
    assert_eq!(state(&seen, Button::Left), [false, false, true]);
    assert_eq!(fingers(&seen), [(1, Cancelled, 3.0)]);
    assert!(!screen.app().has_focus());

    screen.input().set_focus(true).release(Key::A).touch(1, Ended, at(3.0));
    let seen = frame(&mut screen);
    assert_eq!((state(&seen, Key::A), fingers(&seen)), ([false; 3], vec![]));
    assert!(screen.app().has_focus());
}

#[test]
fn the_mouse_and_dropped_files_last_one_frame() {
    let mut screen = screen();
    screen.input().move_mouse(vec2(1.0, 1.0));
    frame(&mut screen);
    screen.input().move_mouse(vec2(9.0, 9.0)).move_mouse(vec2(4.0, 3.0)).move_mouse(Vec2::NAN);
    screen.input().scroll(Vec2::Y).scroll(Vec2::ONE).scroll(Vec2::INFINITY);
    screen.input().drop_file("höhle.map", "###");
    let seen = frame(&mut screen);
    assert_eq!([seen.mouse(), seen.mouse_delta()], [vec2(4.0, 3.0), vec2(3.0, 2.0)]);
    assert_eq!(seen.wheel(), vec2(1.0, 2.0));
    let [file] = seen.dropped_files() else { panic!("{seen:?}") };
    assert_eq!((file.path().to_str(), file.bytes()), (Some("höhle.map"), &b"###"[..]));

    let seen = frame(&mut screen);
    assert_eq!([seen.mouse(), seen.mouse_delta()], [vec2(4.0, 3.0), Vec2::ZERO]);
    assert!(seen.wheel() == Vec2::ZERO && seen.dropped_files().is_empty());
}

#[test]
fn scripted_typing_keeps_its_order_and_its_modifiers() {
    let mut screen = screen();
    screen.input().type_text("é字\r\n").press(Key::LeftShift).tap(Key::Home);
    let expected = [
        Typed::Char('é'),
        Typed::Char('字'),
        Typed::Key(Key::Enter, Modifiers::NONE),
        Typed::Key(Key::LeftShift, Modifiers::NONE),
        Typed::Key(Key::Home, Modifiers::SHIFT),
    ];
    assert_eq!(frame(&mut screen).typed().collect::<Vec<_>>(), expected);
}

#[test]
fn only_the_first_finger_is_the_mouse() {
    let mut screen = screen();
    screen.input().touch(7, Started, at(1.0)).touch(8, Started, at(5.0));
    let seen = frame(&mut screen);
    assert_eq!(fingers(&seen), [(7, Started, 1.0), (8, Started, 5.0)]);
    assert_eq!([seen.mouse(), seen.mouse_delta()], [at(1.0), Vec2::ZERO]);
    assert_eq!(state(&seen, Button::Left), [true, true, false]);

    screen.input().touch(7, Moved, at(3.0)).touch(8, Moved, at(5.0));
    let seen = frame(&mut screen);
    assert_eq!(fingers(&seen), [(7, Moved, 3.0), (8, Held, 5.0)]);
    assert_eq!([seen.mouse(), seen.mouse_delta()], [at(3.0), at(2.0)]);

    screen.input().touch(7, Ended, at(3.0)).touch(8, Moved, at(6.0)).touch(9, Started, at(0.0));
    let seen = frame(&mut screen);
    assert_eq!(fingers(&seen), [(7, Ended, 3.0), (8, Moved, 6.0), (9, Started, 0.0)]);
    assert_eq!((seen.mouse(), state(&seen, Button::Left)), (at(3.0), [false, false, true]));
    assert_eq!(fingers(&frame(&mut screen)), [(8, Held, 6.0), (9, Held, 0.0)]);
}

#[test]
fn a_finger_that_comes_and_goes_between_frames_is_seen_to_do_both() {
    let mut screen = screen();
    screen.input().touch(0, Started, at(1.0)).touch(0, Ended, at(2.0)).touch(0, Started, at(7.0));
    let seen = frame(&mut screen);
    assert_eq!(fingers(&seen), [(0, Started, 1.0), (0, Ended, 2.0), (0, Started, 7.0)]);
    assert_eq!(fingers(&frame(&mut screen)), [(0, Held, 7.0)]);
}

#[test]
fn a_tap_reaches_exactly_one_step_at_any_rate_and_moment() {
    let mut screen = screen();
    for rate in [15, 25, 60, 144, 240] {
        for wait in 0..4 {
            let mut fixed = FixedStep::new(rate);
            steps(&mut screen, &mut fixed, wait);
            screen.input().tap(Key::Space).type_text("ж").scroll(Vec2::Y).drop_file("a", "");
            screen.input().touch(1, Started, at(1.0)).touch(1, Ended, at(2.0));
            let counts = |input: &Input| {
                let events = [input.typed().count(), input.dropped_files().len()];
                (state(input, Key::Space), events, input.wheel().y, fingers(input))
            };
            let seen: Vec<_> = steps(&mut screen, &mut fixed, 8).iter().map(counts).collect();
            let tap = ([false, true, true], [2, 1], 1.0, vec![(1, Started, 1.0), (1, Ended, 2.0)]);
            assert_eq!(seen[0], tap, "{rate} Hz after {wait} frames");
            assert!(seen.len() > 1);
            assert!(seen[1..].iter().all(|step| *step == ([false; 3], [0; 2], 0.0, vec![])));
        }
    }
}

#[test]
fn a_step_sees_all_the_frames_since_the_last() {
    let (mut screen, mut fixed) = (screen(), FixedStep::new(20));
    screen.input().press(Key::A).touch(1, Started, at(1.0));
    assert!(steps(&mut screen, &mut fixed, 1).is_empty());
    screen.input().touch(1, Moved, at(2.0));
    let mut seen = steps(&mut screen, &mut fixed, 5);
    screen.input().touch(1, Moved, at(4.0));
    seen.extend(steps(&mut screen, &mut fixed, 1));
    screen.input().release(Key::A).touch(1, Ended, at(5.0));
    seen.extend(steps(&mut screen, &mut fixed, 5));

    let summary = |input: &Input| (state(input, Key::A), fingers(input), input.mouse_delta().x);
    let expected = [
        ([true, true, false], vec![(1, Started, 2.0)], 1.0),
        ([true, false, false], vec![(1, Held, 2.0)], 0.0),
        ([false, false, true], vec![(1, Ended, 5.0)], 3.0),
        ([false; 3], vec![], 0.0),
    ];
    assert_eq!(seen.iter().map(summary).collect::<Vec<_>>(), expected);
}

#[test]
fn a_pause_keeps_no_taps_and_no_time() {
    let (mut screen, mut fixed) = (screen(), FixedStep::new(30));
    screen.input().tap(Key::Space);
    assert!(steps(&mut screen, &mut fixed, 1).is_empty());
    screen.input().press(Key::A);
    (0..10).for_each(|_| _ = frame(&mut screen));
    let [seen] = &steps(&mut screen, &mut fixed, 1)[..] else { panic!("not one step") };
    assert_eq!([state(seen, Key::Space), state(seen, Key::A)], [[false; 3], [true, false, false]]);
}

#[test]
fn running_twice_in_a_frame_doubles_the_time_and_not_a_tap() {
    let (mut screen, mut fixed, mut seen) = (screen(), FixedStep::new(60), Vec::new());
    screen.input().tap(Key::Space);
    let mut step = |input: &Input, dt| seen.push((input.pressed(Key::Space), dt));
    screen.step(|_, app| (0..2).for_each(|_| _ = fixed.run(app, &mut step))).unwrap();
    assert_eq!(seen, [(true, 1.0 / 60.0), (false, 1.0 / 60.0)]);
}

#[test]
fn a_veto_answers_one_request_to_close() {
    let mut screen = screen();
    screen.input().request_close();
    screen.step(|_, app| app.keep_open()).unwrap();
    screen.step(|_, app| assert!(!app.close_requested())).unwrap();
    screen.step(|_, app| app.keep_open()).unwrap();
    assert!(!screen.app().is_quitting());

    screen.input().request_close();
    screen.step(|_, app| assert!(app.close_requested())).unwrap();
    assert!(screen.app().is_quitting());
}

#[test]
fn a_frozen_program_is_still_asked_about_closing() {
    let (mut screen, mut calls) = (screen(), Vec::new());
    screen.input().tap(Key::F12);
    frame(&mut screen);
    screen.input().tap(Key::F6);
    screen.step(|_, _| {}).unwrap();
    screen.step(|_, app| calls.push(app.close_requested())).unwrap();
    screen.input().request_close();
    screen.step(|_, app| calls.push(app.close_requested())).unwrap();
    assert!(calls == [true] && screen.app().is_quitting(), "{calls:?}");
}

#[test]
fn the_windows_controls_are_remembered_with_no_window() {
    let mut screen = Headless::new(base_config().size(8, 8).fullscreen(true).max_fps(1)).unwrap();
    let controls = |app: &App| (app.cursor(), app.cursor_grab(), app.fullscreen());
    assert_eq!(controls(screen.app()), (Cursor::Arrow, false, true));
    let change = |_: &mut Canvas, app: &mut App| {
        app.set_cursor(Cursor::Hidden);
        app.set_cursor_grab(true);
        app.set_fullscreen(false);
    };
    screen.step(change).unwrap();
    frame(&mut screen);
    assert_eq!(controls(screen.app()), (Cursor::Hidden, true, false));
}

#[test]
fn a_cap_of_no_frames_is_refused() {
    let error = Headless::new(base_config().max_fps(0)).unwrap_err();
    assert!(error.kind() == ErrorKind::InvalidInput && error.to_string().contains("max_fps"));
}

#[test]
fn a_layout_moves_meanings_and_labels_but_not_places() {
    let struck = |layout: &[(Key, char)], place| {
        let mut screen = screen();
        screen.input().set_layout(layout.iter().copied()).tap(place);
        let input = frame(&mut screen);
        assert!(input.pressed(place) && input.repeated(place));
        let [Typed::Key(meaning, _)] = input.typed().collect::<Vec<_>>()[..] else { panic!() };
        (meaning, input.label(place))
    };
    let french = [(Key::Q, 'a'), (Key::Digit1, '&'), (Key::Digit6, '-'), (Key::Apostrophe, 'ù')];
    let greek = [(Key::S, 'σ'), (Key::Q, ';')];
    assert_eq!(struck(&french, Key::Q), (Key::A, "A".into()));
    assert_eq!(struck(&french, Key::Digit6), (Key::Digit6, "6".into()));
    assert_eq!(struck(&french, Key::Apostrophe), (Key::Apostrophe, "Ù".into()));
    assert_eq!(struck(&greek, Key::Q), (Key::Q, ";".into()));
    assert_eq!(struck(&[(Key::Minus, 'ß')], Key::Minus).1, "ß");
    assert_eq!(
        [Key::PageUp, Key::F11, Key::Numpad3].map(|key| struck(&[], key).1),
        ["Page Up", "F11", "Numpad 3"]
    );
}

#[test]
fn clicks_count_while_they_are_quick_close_and_of_one_button() {
    let mut screen = screen();
    let mut click = |button: Button, x: f32, pause: u32| {
        (0..pause).for_each(|_| _ = frame(&mut screen));
        screen.input().move_mouse(vec2(x, 0.0)).tap(button);
        frame(&mut screen).click_count()
    };
    let clicks = [
        (Button::Left, 0.0, 0),
        (Button::Left, 3.0, 20),
        (Button::Left, 3.0, 0),
        (Button::Left, 9.0, 0),
        (Button::Left, 9.0, 40),
        (Button::Back, 9.0, 0),
    ];
    assert_eq!(clicks.map(|(button, x, pause)| click(button, x, pause)), [1, 2, 3, 1, 1, 1]);
}

#[test]
fn text_is_composed_only_for_a_frame_that_asks() {
    let (mut screen, caret) = (screen(), Rect::new(1.0, 2.0, 0.0, 4.0));
    screen.input().compose("か");
    assert_eq!(frame(&mut screen).preedit(), None);
    screen.step(|_, app| app.request_text_input(caret)).unwrap();
    assert_eq!(screen.app().text_input(), Some(caret));
    screen.input().compose("か");
    assert_eq!(frame(&mut screen).preedit().map(|it| (&*it.text, it.cursor)), Some(("か", 3)));
    assert_eq!((screen.app().text_input(), screen.app().input().preedit()), (None, None));
}

#[test]
fn a_headless_window_takes_a_new_size_and_title_and_refuses_bad_ones() {
    let mut screen = screen();
    screen.step(|_, app| app.set_size(20, 10).and(app.set_title("New"))).unwrap();
    assert_eq!(screen.render(|_| ()).unwrap().size(), vec2(20.0, 10.0));
    let app = screen.app();
    let kinds = [app.set_size(0, 1), app.set_title("\0"), app.set_min_size(1, 20_000)]
        .map(|it| it.unwrap_err().kind());
    assert_eq!(kinds, [ErrorKind::InvalidInput, ErrorKind::InvalidInput, ErrorKind::TooLarge]);
    assert_eq!(app.title(), "New");
}

/// For each of so many frames, the pointer's x, its travel and the state of the left button.
fn pointer(screen: &mut Headless, frames: usize) -> Vec<(f32, f32, [bool; 3])> {
    let read = |input: Input| (input.mouse().x, input.mouse_delta().x, state(&input, Button::Left));
    (0..frames).map(|_| read(frame(screen))).collect()
}

#[test]
fn a_drag_within_one_frame_is_pressed_moved_and_released_where_it_was() {
    let mut screen = screen();
    screen
        .input()
        .move_mouse(at(5.0))
        .press(Button::Left)
        .move_mouse(at(20.0))
        .move_mouse(at(50.0));
    screen.input().release(Button::Left).move_mouse(at(60.0));
    let expected = [
        (5.0, 5.0, [true, true, false]),
        (50.0, 45.0, [true, false, false]),
        (50.0, 0.0, [false, false, true]),
        (60.0, 10.0, [false; 3]),
        (60.0, 0.0, [false; 3]),
    ];
    assert_eq!(pointer(&mut screen, 5), expected);

    screen.input().touch(0, Started, at(1.0)).touch(0, Ended, at(7.0));
    let ends = pointer(&mut screen, 3).into_iter().map(|(x, _, [_, down, up])| (x, down, up));
    assert!(ends.eq([(1.0, true, false), (7.0, false, false), (7.0, false, true)]));
}

#[test]
fn the_pointer_never_falls_behind_quick_clicks_and_no_button_sticks() {
    let mut screen = screen();
    for x in (1..20).map(|it| it as f32 * 10.0) {
        screen
            .input()
            .move_mouse(at(x))
            .press(Button::Left)
            .move_mouse(at(x + 1.0))
            .release(Button::Left);
        let input = frame(&mut screen);
        assert!(input.pressed(Button::Left) && input.mouse() == at(x));
    }
    screen.input().press(Button::Right).move_mouse(at(1.0)).release(Button::Right).set_focus(false);
    assert_eq!(pointer(&mut screen, 2)[1], (1.0, 0.0, [false; 3]));
}

#[test]
fn a_fixed_step_sees_a_click_where_it_was() {
    let (mut screen, mut fixed) = (screen(), FixedStep::new(10));
    screen.input().move_mouse(at(5.0)).press(Button::Left).move_mouse(at(50.0));
    let seen = steps(&mut screen, &mut fixed, 12);
    let seen = seen.iter().map(|it| (it.mouse().x, it.pressed(Button::Left)));
    assert!(seen.eq([(5.0, true), (50.0, false)]));
}

#[test]
fn nothing_is_hovered_once_the_pointer_has_left_or_the_finger_is_up() {
    let mut screen = screen();
    assert_eq!(frame(&mut screen).hover(), None);
    screen.input().move_mouse(at(5.0)).tap(Button::Left).leave();
    assert_eq!(frame(&mut screen).hover(), Some(at(5.0)));
    let input = frame(&mut screen);
    assert_eq!((input.hover(), input.mouse()), (None, at(5.0)));
    screen.input().touch(0, Started, at(2.0)).touch(0, Ended, at(2.0));
    assert_eq!([(); 2].map(|()| frame(&mut screen).hover()), [Some(at(2.0)), None]);
}

#[test]
fn a_wheel_and_a_touchpad_give_both_notches_and_pixels() {
    let mut screen = screen();
    screen.input().scroll(vec2(0.0, 2.0)).scroll_pixels(vec2(10.0, 0.0)).scroll_pixels(Vec2::NAN);
    let input = frame(&mut screen);
    assert_eq!((input.wheel(), input.wheel_pixels()), (vec2(0.25, 2.0), vec2(10.0, 80.0)));
    assert_eq!(frame(&mut screen).wheel_pixels(), Vec2::ZERO);
}

#[test]
fn the_shortcut_of_plus_works_on_any_layout() {
    let mut screen = screen();
    let shortcut = if cfg!(target_os = "macos") { Key::LeftSuper } else { Key::LeftControl };
    screen.input().press(shortcut);
    let zooms = |screen: &mut Headless, key| {
        screen.input().tap(key);
        frame(screen).shortcut(Key::Plus)
    };
    let keys = [Key::Equal, Key::NumpadAdd, Key::RightBracket];
    assert_eq!(keys.map(|key| zooms(&mut screen, key)), [true, true, false]);
    screen.input().set_layout([(Key::RightBracket, '+')]).tap(Key::RightBracket);
    assert!(frame(&mut screen).typed().eq([Typed::Key(Key::Plus, Modifiers::SHORTCUT)]));
}

#[test]
fn composed_text_has_a_selection_and_the_program_can_end_it() {
    let mut screen = screen();
    let ask = |_: &mut Canvas, app: &mut App| app.request_text_input(Rect::default());
    screen.step(ask).unwrap();
    for (selection, expected) in [(0..6, 0..6), (0..1, 9..9), (3..99, 9..9)] {
        screen.input().compose_selecting("にほん", selection);
        screen.step(ask).unwrap();
        let preedit = screen.app().input().preedit().unwrap();
        assert_eq!((preedit.cursor, &preedit.selection), (expected.end, &expected));
    }
    screen.step(|canvas, app| (ask(canvas, app), app.end_preedit()).1).unwrap();
    assert_eq!(screen.app().input().preedit(), None);
}

#[test]
fn a_scripted_mac_has_its_shortcuts_on_the_command_key() {
    let mut screen = screen();
    for (modifier, is_shortcut) in [(Key::LeftSuper, true), (Key::LeftControl, false)] {
        screen.input().set_mac(true).press(modifier).tap(Key::S).release(modifier);
        assert_eq!(frame(&mut screen).shortcut(Key::S), is_shortcut);
    }
}
