//! The desktop's gamepads, which a thread listens to through gilrs.

use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, GilrsBuilder};

use super::{Pad, PadChange};

/// In the order of [`Pad::ALL`].
const BUTTONS: [Button; Pad::ALL.len()] = {
    use Button::*;
    [
        South,
        East,
        West,
        North,
        LeftTrigger,
        RightTrigger,
        LeftTrigger2,
        RightTrigger2,
        Select,
        Start,
        LeftThumb,
        RightThumb,
        DPadUp,
        DPadDown,
        DPadLeft,
        DPadRight,
        Mode,
    ]
};
const AXES: [Axis; 4] = [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY];

/// Calls `post` with each change and its device, until the process ends.
pub fn watch(post: impl Fn(usize, PadChange) + Send + 'static) {
    let complain = |cause: &dyn std::fmt::Display| {
        crate::log::warn(format_args!("gamepads will not work: {cause}"))
    };
    let listen = move || {
        // Its default filters have a dead zone of their own.
        let builder = GilrsBuilder::new().with_default_filters(false).with_force_feedback(false);
        let mut pads = match builder.build() {
            Ok(pads) => pads,
            Err(error) => return complain(&error),
        };
        pads.gamepads()
            .for_each(|(id, pad)| post(id.into(), PadChange::Connected(pad.name().into())));
        loop {
            let Some(event) =
                pads.next_event_blocking(None).filter_ev(&axis_dpad_to_button, &mut pads)
            else {
                continue;
            };
            let change = match event.event {
                EventType::Connected => {
                    Some(PadChange::Connected(pads.gamepad(event.id).name().into()))
                }
                EventType::Disconnected => Some(PadChange::Gone),
                EventType::ButtonChanged(button, value, _) => BUTTONS
                    .iter()
                    .position(|it| *it == button)
                    .map(|index| PadChange::Button(Pad::ALL[index], value)),
                EventType::AxisChanged(axis, value, _) => {
                    let index = AXES.iter().position(|it| *it == axis);
                    index.map(|index| {
                        PadChange::Axis(index, if index % 2 == 1 { -value } else { value })
                    })
                }
                _ => None,
            };
            change.into_iter().for_each(|change| post(event.id.into(), change));
        }
    };
    if let Err(error) = std::thread::Builder::new().name("gamepads".into()).spawn(listen) {
        complain(&error);
    }
}
