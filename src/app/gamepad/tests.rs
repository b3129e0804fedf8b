//! The desktop's gamepads, behind a stand-in that makes events as gilrs does with its filters off.

use gilrs::{Axis, Button, EventType};
use glam::{Vec2, vec2};

use super::devices::translate;
use super::{Pad, Stick};
use crate::app::Input;

/// How a mapping names a control of the device.
#[derive(Clone, Copy, PartialEq)]
enum Mapped {
    Button(Button),
    /// An axis from 0 to 255, taken for a button.
    AxisAsButton(Button),
    /// An axis from -1 to 1. The device's y points down.
    Axis(Axis),
}

struct StandIn {
    mapping: Vec<Mapped>,
    input: Input,
}

impl StandIn {
    fn plug(mapping: &[Mapped]) -> Self {
        let mut pad = Self { mapping: mapping.to_vec(), input: Input::new() };
        pad.send(EventType::Connected);
        pad
    }

    fn send(&mut self, event: EventType) {
        let is_axis = |button| {
            let find = |mapped| self.mapping.contains(&mapped);
            let is_axis = find(Mapped::AxisAsButton(button));
            (is_axis || find(Mapped::Button(button))).then_some(is_axis)
        };
        translate(event, "Pad", is_axis, |change| self.input.change_gamepad(3, change));
    }

    /// The device reports a raw value for the control at that place of the mapping.
    fn report(&mut self, control: usize, raw: i32) {
        let code = Button::South.to_nec().unwrap();
        let (button, value) = match self.mapping[control] {
            Mapped::Button(button) => (button, raw as f32),
            Mapped::AxisAsButton(button) => (button, raw as f32 / 255.0),
            Mapped::Axis(axis) => {
                let is_y = matches!(axis, Axis::LeftStickY | Axis::RightStickY | Axis::DPadY);
                let value = if is_y { -raw } else { raw };
                return self.send(EventType::AxisChanged(axis, value as f32, code));
            }
        };
        if value >= 0.75 {
            self.send(EventType::ButtonPressed(button, code));
        } else if value <= 0.65 {
            self.send(EventType::ButtonReleased(button, code));
        }
        self.send(EventType::ButtonChanged(button, value, code));
    }

    fn held(&self) -> Vec<Pad> {
        Pad::ALL.into_iter().filter(|button| self.input.held(*button)).collect()
    }
}

const HAT: [Mapped; 2] = [Mapped::Axis(Axis::DPadX), Mapped::Axis(Axis::DPadY)];

#[test]
fn every_kind_of_dpad_holds_just_the_directions_that_are_down() {
    let buttons = [Button::DPadLeft, Button::DPadRight, Button::DPadUp, Button::DPadDown];
    // Of a mapping's two halves of an axis, gilrs keeps the one that is listed last.
    let halves = [Button::DPadRight, Button::DPadUp].map(Mapped::AxisAsButton);
    let other_halves = [Button::DPadLeft, Button::DPadDown].map(Mapped::AxisAsButton);
    let on_hat: fn(i32, i32) -> Vec<i32> = |x, y| vec![x, y];
    let on_buttons: fn(i32, i32) -> Vec<i32> =
        |x, y| [x < 0, x > 0, y < 0, y > 0].map(i32::from).into();
    for (mapping, raw) in [
        (&HAT[..], on_hat),
        (&buttons.map(Mapped::Button), on_buttons),
        (&buttons.map(Mapped::AxisAsButton), |x, y| {
            [x < 0, x > 0, y < 0, y > 0].map(|it| 255 * i32::from(it)).into()
        }),
        (&halves, |x, y| [x, y].map(|it| [0, 127, 255][(it + 1) as usize]).into()),
        (&other_halves, |x, y| [x, y].map(|it| [0, 128, 255][(it + 1) as usize]).into()),
    ] {
        let (mut pad, mut before) = (StandIn::plug(mapping), raw(0, 0));
        // Every position follows every other, opposite ones too.
        for position in (0..81).flat_map(|pair| [pair / 9, pair % 9]) {
            let (x, y, was_held) = (position % 3 - 1, position / 3 - 1, pad.held());
            let now = raw(x, y);
            (0..now.len())
                .filter(|at| now[*at] != before[*at])
                .for_each(|at| pad.report(at, now[at]));
            before = now;

            let directions =
                [(Pad::Up, y < 0), (Pad::Down, y > 0), (Pad::Left, x < 0), (Pad::Right, x > 0)];
            for (button, is_down) in directions {
                let (input, was_down) = (&pad.input, was_held.contains(&button));
                let found = [input.held(button), input.pressed(button), input.released(button)];
                assert_eq!(found, [is_down, is_down && !was_down, was_down && !is_down]);
            }
            assert_eq!(pad.input.dpad(), vec2(x as f32, y as f32).normalize_or_zero());
            pad.input.end_frame();
        }
    }
}

#[test]
fn a_direction_whose_opposite_is_not_mapped_is_still_a_plain_button() {
    let mut pad = StandIn::plug(&[Mapped::Button(Button::DPadUp)]);
    pad.report(0, 1);
    assert_eq!(pad.held(), [Pad::Up]);
    pad.report(0, 0);
    assert_eq!(pad.held(), []);
}

#[test]
fn sticks_point_down_the_screen_and_triggers_have_all_values() {
    let mut pad = StandIn::plug(&[
        Mapped::Axis(Axis::LeftStickY),
        Mapped::Axis(Axis::RightStickX),
        Mapped::AxisAsButton(Button::RightTrigger2),
        Mapped::Button(Button::LeftTrigger),
        Mapped::Button(Button::Unknown),
    ]);
    [1, -1, 51, 1, 1].into_iter().enumerate().for_each(|(control, raw)| pad.report(control, raw));
    assert_eq!([Stick::Left, Stick::Right].map(|it| pad.input.stick(it)), [Vec2::Y, -Vec2::X]);
    assert_eq!(pad.input.gamepads()[0].value(Pad::RightTrigger), 0.2);
    assert_eq!(pad.held(), [Pad::LeftShoulder]);
}

#[test]
fn a_gamepad_that_is_unplugged_lets_go_and_comes_back_at_rest() {
    let mut pad = StandIn::plug(&HAT);
    // Some systems announce one that was there from the start.
    pad.send(EventType::Connected);
    pad.report(0, 1);
    assert_eq!((pad.input.gamepads().len(), pad.held()), (1, vec![Pad::Right]));
    pad.send(EventType::Disconnected);
    assert!(pad.input.gamepads().is_empty() && pad.input.released(Pad::Right));
    pad.send(EventType::Connected);
    assert_eq!((pad.input.gamepads().len(), pad.held()), (1, vec![]));
}
