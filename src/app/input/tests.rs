use super::*;

/// Whether the control is held, pressed and released in this frame, which then ends.
fn frame(input: &mut Input, control: impl Into<Control> + Copy) -> [bool; 3] {
    let seen = [input.held(control), input.pressed(control), input.released(control)];
    input.end_frame();
    seen
}

#[test]
fn a_tap_between_two_frames_is_seen_once() {
    let mut input = Input::new();
    input.press(Button::Left);
    input.release(Button::Left);
    assert_eq!(frame(&mut input, Button::Left), [false, true, true]);
    assert_eq!(frame(&mut input, Button::Left), [false, false, false]);
}

#[test]
fn key_repeat_is_not_a_press() {
    let mut input = Input::new();
    input.press(Key::Space);
    assert_eq!(frame(&mut input, Key::Space), [true, true, false]);
    input.press(Key::Space);
    assert_eq!(frame(&mut input, Key::Space), [true, false, false]);
}

#[test]
fn typing_keeps_its_order_and_repeats_for_one_frame() {
    let (mut input, none) = (Input::new(), Modifiers::NONE);
    input.key_down(Key::Backspace, None, none);
    input.end_frame();
    input.type_text("a", none);
    input.key_down(Key::Backspace, None, none);
    input.type_text("\u{8}", none);
    input.type_text("é", none);
    let expected = [Typed::Char('a'), Typed::Key(Key::Backspace, none), Typed::Char('é')];
    assert_eq!(input.typed().collect::<Vec<_>>(), expected);
    assert!(input.repeated(Key::Backspace) && !input.pressed(Key::Backspace));
    input.end_frame();
    assert!(input.typed().next().is_none() && !input.repeated(Key::Backspace));
}

#[test]
fn a_key_that_the_debugger_took_is_not_typed() {
    let mut input = Input::new();
    input.key_down(Key::F6, None, Modifiers::NONE);
    assert!(input.take(Key::F6));
    assert_eq!(input.typed().count(), 0);
}

#[test]
fn either_shift_key_is_shift() {
    let mut input = Input::new();
    input.press(Key::RightShift);
    input.press(Key::LeftAlt);
    assert_eq!(input.modifiers(), Modifiers::SHIFT | Modifiers::ALT);
}

#[test]
fn losing_the_focus_releases_a_key_once() {
    let mut input = Input::new();
    input.press(Key::A);
    input.end_frame();
    input.release_all();
    assert_eq!(frame(&mut input, Key::A), [false, false, true]);
    input.release(Key::A);
    assert_eq!(frame(&mut input, Key::A), [false, false, false]);
}

#[test]
fn diagonals_are_no_faster_and_opposites_cancel() {
    let mut input = Input::new();
    input.press(Key::Up);
    input.press(Key::Right);
    assert!(input.arrows().abs_diff_eq(vec2(1.0, -1.0) / 2f32.sqrt(), 1e-6));
    assert_eq!(input.wasd(), Vec2::ZERO);
    input.press(Key::Left);
    assert_eq!(input.arrows(), Vec2::NEG_Y);
}
