//! The desktop's gamepads, which a thread listens to through gilrs.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Ticks};
use gilrs::{Axis, Button, Event, EventType, GamepadId, Gilrs, GilrsBuilder};

use super::{Pad, PadChange, Rumble};
use crate::platform::sync::lock;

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
const ACROSS: [Pad; 2] = [Pad::Left, Pad::Right];
const UPRIGHT: [Pad; 2] = [Pad::Up, Pad::Down];

/// A full-strength force feedback effect for each motor, by device. Only the listening thread can create an
/// effect, but any thread can play it.
#[derive(Clone, Default)]
pub struct Motors(Arc<Mutex<HashMap<usize, [Option<Effect>; 2]>>>);

impl Motors {
    fn add(&self, pads: &mut Gilrs, id: GamepadId) {
        let magnitude = u16::MAX;
        let kinds = [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }];
        let effects = kinds.map(|kind| {
            let effect = BaseEffect { kind, ..BaseEffect::default() };
            EffectBuilder::new().add_effect(effect).gamepads(&[id]).finish(pads).ok()
        });
        lock(&self.0).insert(id.into(), effects);
    }

    pub(super) fn run(&self, device: usize, Rumble { motors, seconds }: Rumble) {
        let length = Repeat::For(Ticks::from_ms((seconds * 1000.0) as u32));
        for (effect, strength) in lock(&self.0).get(&device).into_iter().flatten().zip(motors) {
            let Some(effect) = effect else { continue };
            // These fail only if the thread of gilrs has ended.
            _ = effect.set_gain(if seconds > 0.0 { strength } else { 0.0 });
            _ = effect.set_repeat(length).and(effect.play());
        }
    }
}

impl std::fmt::Debug for Motors {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Motors").finish_non_exhaustive()
    }
}

/// Calls `post` with each change and its device, until the process ends.
pub fn watch(post: impl Fn(usize, PadChange) + Send + 'static) -> Motors {
    let motors = Motors::default();
    let own = motors.clone();
    let complain = |cause: &dyn std::fmt::Display| {
        crate::platform::log::warn(format_args!("gamepads will not work: {cause}"))
    };
    let run = move || {
        // With force feedback gilrs runs a thread that wakes 20 times a second, so start without it.
        let outcome = listen(None, &[], &post).and_then(|known| listen(Some(&own), &known, &post));
        outcome.inspect_err(|error| complain(error)).ok();
    };
    if let Err(error) = std::thread::Builder::new().name("gamepads".into()).spawn(run) {
        complain(&error);
    }
    motors
}

/// Posts gamepad events. Without `motors`, it disconnects all gamepads and returns their UUIDs as soon as one
/// can rumble. Gamepads with `known` UUIDs connect first and in that order, so each keeps its player.
fn listen(
    motors: Option<&Motors>,
    known: &[[u8; 16]],
    post: &impl Fn(usize, PadChange),
) -> Result<Vec<[u8; 16]>, String> {
    // The default filters of gilrs would apply a second dead zone.
    let builder =
        GilrsBuilder::new().with_default_filters(false).with_force_feedback(motors.is_some());
    let mut pads = builder.build().map_err(|error| error.to_string())?;
    let mut present = Vec::from_iter(pads.gamepads().map(|(id, _)| id));
    present
        .sort_by_key(|id| known.iter().take_while(|it| **it != pads.gamepad(*id).uuid()).count());
    let mut present = present.into_iter().map(|id| Event::new(id, EventType::Connected));
    loop {
        let Some(Event { id, event, .. }) =
            present.next().or_else(|| pads.next_event_blocking(None))
        else {
            continue;
        };
        if event == EventType::Connected && pads.gamepad(id).is_ff_supported() {
            let Some(motors) = motors else {
                pads.gamepads().for_each(|(id, _)| post(id.into(), PadChange::Gone));
                return Ok(pads.gamepads().map(|(_, pad)| pad.uuid()).collect());
            };
            motors.add(&mut pads, id);
        }
        let pad = pads.gamepad(id);
        // Only an axis has a dead zone.
        let is_axis = |button| pad.button_code(button).map(|it| pad.deadzone(it).is_some());
        translate(event, pad.name(), is_axis, |change| post(id.into(), change));
    }
}

/// Posts the changes for a gilrs `event` of the gamepad `name`. `is_axis` tells whether a button is mapped
/// from an axis, or returns `None` if it is not mapped.
pub(super) fn translate(
    event: EventType,
    name: &str,
    is_axis: impl Fn(Button) -> Option<bool>,
    mut post: impl FnMut(PadChange),
) {
    // An axis from -1 to 1 that stands for two directions of the D-pad.
    let mut set_pair = |[low, high]: [Pad; 2], value: f32| {
        post(PadChange::Button(low, f32::from(value < -0.5)));
        post(PadChange::Button(high, f32::from(value > 0.5)));
    };
    match event {
        EventType::Connected => post(PadChange::Connected(name.into())),
        EventType::Disconnected => post(PadChange::Gone),
        // Most D-pads are a hat, which gilrs gives as two axes.
        EventType::AxisChanged(Axis::DPadX, value, _) => set_pair(ACROSS, value),
        EventType::AxisChanged(Axis::DPadY, value, _) => set_pair(UPRIGHT, -value),
        EventType::AxisChanged(axis, value, _) => {
            if let Some(index) = AXES.iter().position(|it| *it == axis) {
                post(PadChange::Axis(index, if index % 2 == 1 { -value } else { value }));
            }
        }
        EventType::ButtonChanged(button, value, _) => {
            let Some(index) = BUTTONS.iter().position(|it| *it == button) else { return };
            // Where two directions are the halves of an axis, gilrs maps the whole axis to one of
            // them, which then rests at 0.5.
            let pair = [ACROSS, UPRIGHT].into_iter().find(|it| it.contains(&Pad::ALL[index]));
            let lacks_one =
                |pair: &[Pad; 2]| pair.iter().any(|it| is_axis(BUTTONS[*it as usize]).is_none());
            match pair.filter(|pair| is_axis(button) == Some(true) && lacks_one(pair)) {
                Some(pair) => set_pair(pair, 2.0 * value - 1.0),
                None => post(PadChange::Button(Pad::ALL[index], value)),
            }
        }
        _ => {}
    }
}
