//! Named game actions, and the keys and buttons that are bound to them.

use std::fmt::{self, Debug, Display};
use std::sync::{Arc, Once};

use glam::{Vec2, vec2};

use super::input::Switches;
use super::{Control, Input};
use crate::error::{Error, ErrorKind, Result};
use crate::math::Rect;

/// The actions of a game, and the controls that are bound to each. An action is a string, or a value
/// of your own enum.
///
/// `Display` prints the bindings as text that [`read`](Self::read) parses in this and every later release.
///
/// ```
/// # use quadrille::prelude::*;
/// let mut actions = Actions::new().bind("jump", Key::Space).bind("fire", Button::Left);
/// let mut headless = Headless::new(Config::new())?;
/// headless.input().tap(Key::Space);
/// headless.step(|_, app| assert!(actions.pressed(app.input(), "jump")))?;
///
/// actions.rebind("jump", Key::Z);
/// assert_eq!(actions.to_string(), "jump = Z\nfire = Mouse.Left\n");
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Actions<A = &'static str> {
    bound: Vec<(A, Vec<Control>)>,
    /// The on-screen buttons, in logical pixels.
    areas: Vec<(A, Rect)>,
    /// The player whose gamepad is read. `None` reads all gamepads.
    #[cfg(feature = "gamepad")]
    player: Option<usize>,
    /// Warns only once about an action that was never bound.
    warning: Arc<Once>,
}

impl<A: Copy + Debug + PartialEq> Actions<A> {
    /// Creates an empty set of actions.
    pub fn new() -> Self {
        Self {
            bound: Vec::new(),
            areas: Vec::new(),
            #[cfg(feature = "gamepad")]
            player: None,
            warning: Arc::new(Once::new()),
        }
    }

    /// Binds `control` to `action`, in addition to the controls that it already has.
    pub fn bind(mut self, action: A, control: impl Into<Control>) -> Self {
        let (controls, control) = (self.controls_mut(action), control.into());
        controls.extend((!controls.contains(&control)).then_some(control));
        self
    }

    /// Listens only to the gamepad of this [player](super::Gamepad::player), not to all.
    #[cfg(feature = "gamepad")]
    pub fn player(self, player: usize) -> Self {
        Self { player: Some(player), ..self }
    }

    /// The actions, in the order in which they were first bound.
    pub fn all(&self) -> impl Iterator<Item = A> {
        self.bound.iter().map(|(action, _)| *action)
    }

    /// The controls bound to `action`. An unknown action has none, and a warning is printed once.
    pub fn controls(&self, action: A) -> &[Control] {
        let found = self.bound.iter().find(|it| it.0 == action);
        if found.is_none() {
            self.warning.call_once(|| {
                let known: Vec<_> = self.all().collect();
                crate::platform::log::warn(format_args!(
                    "{action:?} is none of the actions {known:?}"
                ));
            });
        }
        found.map_or(&[], |(_, controls)| controls)
    }

    /// The controls bound to `action`, as a list to edit. An unknown action is added.
    pub fn controls_mut(&mut self, action: A) -> &mut Vec<Control> {
        let index = self.all().position(|it| it == action).unwrap_or(self.bound.len());
        if index == self.bound.len() {
            self.bound.push((action, Vec::new()));
        }
        &mut self.bound[index].1
    }

    /// Gives `action` an on-screen button, or removes it with `None`. Any finger or the mouse presses it, but
    /// it does not repeat. Set it again when the canvas is resized. It is not part of the bindings text.
    pub fn set_area(&mut self, action: A, area: impl Into<Option<Rect>>) {
        self.controls_mut(action);
        self.areas.retain(|it| it.0 != action);
        self.areas.extend(area.into().map(|area| (action, area)));
    }

    /// Makes `control` the only binding of `action` on its device: the gamepad, or the keyboard and mouse. An
    /// options menu calls this with the [pressed control](Input::pressed_control).
    ///
    /// Any other action bound to `control` loses it, and gets the replaced control if it has no other on that
    /// device. So keep menu actions in a separate `Actions`.
    pub fn rebind(&mut self, action: A, control: impl Into<Control>) {
        let control = control.into();
        let is_alike = |it: &Control| it.is_gamepad() == control.is_gamepad();
        let own = self.controls_mut(action);
        let replaced = own.iter().copied().find(|it| is_alike(it) && *it != control);
        let place = own.iter().position(is_alike).unwrap_or(own.len());
        own.retain(|it| !is_alike(it));
        own.insert(place, control);
        for (_, other) in self.bound.iter_mut().filter(|it| it.0 != action) {
            let Some(place) = other.iter().position(|it| *it == control) else { continue };
            let is_last = other.iter().filter(|it| is_alike(it)).count() == 1;
            other.splice(place..=place, replaced.filter(|_| is_last));
        }
    }

    /// Parses bindings from text with one line per action, such as `jump = Space, Mouse.Left, Pad.South`. An
    /// action that is missing from the text keeps its controls, and an unknown action is skipped with a
    /// warning.
    ///
    /// An error names the line, and leaves the bindings unchanged.
    pub fn read(&mut self, text: &str) -> Result<()> {
        let (mut bound, text) = (self.bound.clone(), text.replace("\r\n", "\n"));
        for (number, line) in (1..)
            .zip(text.trim_start_matches('\u{feff}').split(['\r', '\n']))
            .filter(|(_, line)| !line.trim().is_empty())
        {
            let fault = |cause: &dyn Display| {
                Error::new(
                    ErrorKind::InvalidInput,
                    format!("line {number} of the bindings: {cause}"),
                )
            };
            let (own, controls) = line.rsplit_once('=').ok_or_else(|| fault(&"it has no `=`"))?;
            let controls = controls.split(',').filter(|it| !it.trim().is_empty()).map(str::parse);
            let controls = controls.collect::<Result<_>>().map_err(|error| fault(&error))?;
            let find = |is_same: fn(&str, &str) -> bool| {
                self.all().position(|it| is_same(&name(it), own.trim()))
            };
            match find(|a, b| a == b).or_else(|| find(str::eq_ignore_ascii_case)) {
                Some(index) => bound[index].1 = controls,
                None => crate::platform::log::warn(format_args!(
                    "{}",
                    fault(&"there is no such action")
                )),
            }
        }
        self.bound = bound;
        Ok(())
    }

    /// Whether any control of `action` is down.
    pub fn held(&self, input: &Input, action: A) -> bool {
        self.any(input, action, |it| it.held)
    }

    /// Whether any control of `action` went down since the last frame.
    pub fn pressed(&self, input: &Input, action: A) -> bool {
        self.any(input, action, |it| it.pressed)
    }

    /// Whether the last held control of `action` went up since the last frame.
    pub fn released(&self, input: &Input, action: A) -> bool {
        self.any(input, action, |it| it.released) && !self.held(input, action)
    }

    /// Whether a control of `action` was pressed or repeats, for menus: after 0.4 s, at 10 Hz, keys too.
    pub fn repeated(&self, input: &Input, action: A) -> bool {
        self.any(input, action, |it| it.pressed | it.repeated)
    }

    /// How far the most pressed control of `action` is down, from 0 to 1. Sticks and triggers are analogue,
    /// and a tap shorter than a frame counts for one frame.
    pub fn value(&self, input: &Input, action: A) -> f32 {
        let value = |control: &Control| match *control {
            #[cfg(feature = "gamepad")]
            Control::Pad(button) => {
                let pads = input.gamepads().iter();
                let own = pads.filter(|pad| self.player.is_none_or(|it| it == pad.player()));
                let tapped = |pad: &super::Gamepad| pad.pressed(button) && !pad.held(button);
                own.map(|pad| pad.value(button).max(tapped(pad).into())).fold(0.0, f32::max)
            }
            control => (input.held(control) || input.pressed(control)).into(),
        };
        let touched = self.on_screen(input, action, |it| it.held | it.pressed).into();
        self.controls(action).iter().map(value).fold(touched, f32::max)
    }

    /// The [value](Self::value) of `positive` minus the value of `negative`, from -1 to 1.
    pub fn axis(&self, input: &Input, negative: A, positive: A) -> f32 {
        self.value(input, positive) - self.value(input, negative)
    }

    /// The direction given by four actions, with y down and a length of at most 1.
    pub fn direction(&self, input: &Input, [left, right, up, down]: [A; 4]) -> Vec2 {
        vec2(self.axis(input, left, right), self.axis(input, up, down)).clamp_length_max(1.0)
    }

    fn on_screen(&self, input: &Input, action: A, set: fn(Switches) -> u128) -> bool {
        self.areas.iter().any(|(own, area)| *own == action && set(input.within(*area)) != 0)
    }

    fn any(&self, input: &Input, action: A, set: fn(Switches) -> u128) -> bool {
        self.on_screen(input, action, set)
            || self.controls(action).iter().any(|control| {
                #[cfg(feature = "gamepad")]
                if let Some(player) = self.player.filter(|_| control.is_gamepad()) {
                    return input
                        .gamepad(player)
                        .is_some_and(|it| set(it.switches) & control.bit() != 0);
                }
                input.has(*control, set)
            })
    }
}

/// The name of `action` in the bindings text.
fn name(action: impl Debug) -> String {
    format!("{action:?}").trim_matches('"').trim().to_owned()
}

impl<A: Copy + Debug + PartialEq> Default for Actions<A> {
    fn default() -> Self {
        Self::new()
    }
}

impl<A: Debug> Display for Actions<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bound.iter().try_for_each(|(action, controls)| {
            let controls: Vec<_> = controls.iter().map(Control::to_string).collect();
            writeln!(f, "{} = {}", name(action), controls.join(", "))
        })
    }
}
