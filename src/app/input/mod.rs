//! The state of the keyboard, the mouse and the touch screen.

mod clicks;
mod layout;
mod pointer;
mod switches;

use glam::{Vec2, vec2};

use self::clicks::Clicks;
use self::layout::Layout;
pub(super) use self::pointer::PIXELS_PER_NOTCH;
use self::pointer::{Motion, Step};
pub(super) use self::switches::Switches;
use super::touch::Touches;
use super::{
    Button, Control, DroppedFile, Key, Modifiers, Preedit, Touch, TouchPhase, Typed, spaced, typing,
};
use crate::math::Rect;

/// The keyboard, the mouse and the touch screen, as they stand at the start of a frame.
///
/// A tap that begins and ends between two frames is both [`pressed`](Self::pressed) and
/// [`released`](Self::released) in the second. When the window loses the focus, everything held is
/// released.
///
/// In a frame in which a button goes down or up, the [`mouse`](Self::mouse) is where that happened. Later
/// motion is deferred to the following frames, so even the quickest drag has both its ends.
///
/// ```
/// # use quadrille::prelude::*;
/// fn clicked(button: Rect, input: &Input) -> bool {
///     input.pressed(Button::Left) && button.contains(input.mouse())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Input {
    /// The state of the keys and the mouse buttons.
    keys: Switches,
    /// The state of the buttons of all gamepads combined.
    #[cfg(feature = "gamepad")]
    pub(super) pads: Switches,
    /// The controls that the debugger has consumed. They are hidden from the program until they are released.
    taken: u128,
    /// This frame's typing, each with the bit of its physical key, or 0 for a character.
    typed: Vec<(Typed, u128)>,
    pub(super) preedit: Option<Preedit>,
    pub(super) layout: Layout,
    pub(super) is_mac: bool,
    clicks: Clicks,
    /// The time of the events that are coming in, in seconds.
    pub(super) now: f64,
    mouse: Vec2,
    is_hovered: bool,
    pub(super) mouse_delta: Vec2,
    /// The pointer events that are deferred to later frames.
    backlog: Vec<Step>,
    pub(super) wheel: Vec2,
    pub(super) wheel_pixels: Vec2,
    touches: Touches,
    /// The finger that acts as the mouse.
    mouse_finger: Option<u64>,
    pub(super) dropped: Vec<DroppedFile>,
    /// The connected gamepads, in the order of their players.
    #[cfg(feature = "gamepad")]
    pub(super) gamepads: Vec<super::Gamepad>,
    /// Set while the window lacks the focus, as gamepads report to every window regardless.
    #[cfg(feature = "gamepad")]
    pub(super) ignores_gamepads: bool,
}

impl Input {
    pub(super) fn new() -> Self {
        Self {
            keys: Switches::default(),
            #[cfg(feature = "gamepad")]
            pads: Switches::default(),
            taken: 0,
            typed: Vec::new(),
            preedit: None,
            layout: Layout::us(),
            is_mac: cfg!(target_os = "macos"),
            clicks: Clicks::default(),
            now: 0.0,
            mouse: Vec2::ZERO,
            is_hovered: false,
            mouse_delta: Vec2::ZERO,
            backlog: Vec::new(),
            wheel: Vec2::ZERO,
            wheel_pixels: Vec2::ZERO,
            touches: Touches::default(),
            mouse_finger: None,
            dropped: Vec::new(),
            #[cfg(feature = "gamepad")]
            gamepads: Vec::new(),
            #[cfg(feature = "gamepad")]
            ignores_gamepads: false,
        }
    }

    /// Whether a [`Key`] or [`Button`] is down. A key is a physical position, whatever the layout.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        self.has(control.into(), |it| it.held)
    }

    /// Whether a key or button went down since the last frame. Key repeat does not count.
    pub fn pressed(&self, control: impl Into<Control>) -> bool {
        self.has(control.into(), |it| it.pressed)
    }

    /// The control that went down since the last frame, if any, for a key binding menu. Of two stick
    /// directions the stronger is returned, and a touch does not count.
    pub fn pressed_control(&self) -> Option<Control> {
        let is_finger = |it: Control| {
            it == Button::Left.into() && self.touches().any(|it| it.phase == TouchPhase::Started)
        };
        let strength = |control| match control {
            #[cfg(feature = "gamepad")]
            Control::Pad(button) => {
                self.gamepads.iter().map(|it| it.value(button)).fold(0.0, f32::max)
            }
            _ => 1.0_f32,
        };
        let pressed = Control::all().filter(|it| self.pressed(*it) && !is_finger(*it));
        pressed.min_by(|a, b| strength(*b).total_cmp(&strength(*a)))
    }

    /// Whether a control went down or repeated since the last frame. It suits stepping through a menu.
    ///
    /// A key repeats as the user's keyboard settings say. Other controls repeat after 0.4 s, ten times a
    /// second, for as long as frames are drawn.
    pub fn repeated(&self, control: impl Into<Control>) -> bool {
        match control.into() {
            key @ Control::Key(_) => self.seen().any(|(_, place)| place == key.bit()),
            other => self.has(other, |it| it.pressed | it.repeated),
        }
    }

    /// Whether `control` is in the bit set that `set` selects from its device's state.
    #[inline]
    pub(super) fn has(&self, control: Control, set: impl Fn(Switches) -> u128) -> bool {
        #[cfg(feature = "gamepad")]
        if control.is_gamepad() {
            return set(self.pads) & control.bit() != 0;
        }
        set(self.keys) & !self.taken & control.bit() != 0
    }

    /// Whether the user typed `key` with just [`Modifiers::SHORTCUT`], as in Ctrl+S, on any layout.
    /// [`Key::Plus`] also takes the keypad's plus, and the key of = and + with or without Shift.
    pub fn shortcut(&self, key: Key) -> bool {
        let has =
            |key, more| self.typed().any(|it| it == Typed::Key(key, self.command_key() | more));
        let has_other_plus = || {
            has(Key::NumpadAdd, Modifiers::NONE)
                || [Modifiers::NONE, Modifiers::SHIFT].into_iter().any(|it| has(Key::Equal, it))
        };
        has(key, Modifiers::NONE) || key == Key::Plus && has_other_plus()
    }

    /// The name of a control, to show to the user. For [`Key::W`] it is the label on that key: "Z" on a
    /// French layout and "Ц" on a Russian one. Others have English names, such as "Page Up" and "Left Mouse".
    /// A gamepad's button is named as on the first gamepad, such as "Pad A" or "Pad Cross".
    pub fn label(&self, control: impl Into<Control>) -> String {
        match control.into() {
            Control::Key(place) => self.layout.label(place),
            Control::Button(button) => spaced(button) + " Mouse",
            #[cfg(feature = "gamepad")]
            Control::Pad(button) => button.label(self.gamepads.first().map_or("", |it| it.name())),
        }
    }

    /// The physical key behind a [`Typed::Key`] of `key`, to ask if it is still [`held`](Self::held).
    pub fn physical_key(&self, key: Key) -> Key {
        let has_it = |place: &Key| self.layout.meaning(*place) == key;
        [key].into_iter().chain(Key::ALL).find(has_it).unwrap_or(key)
    }

    /// Whether the user expects the editing keys of a Mac, such as Option and an arrow to move by a word.
    /// That is so on macOS, and in a browser there.
    pub fn is_mac(&self) -> bool {
        self.is_mac
    }

    /// The modifier key for shortcuts on the user's system. A browser on a Mac reports Command as Control.
    pub(crate) fn command_key(&self) -> Modifiers {
        if self.is_mac && !cfg!(target_arch = "wasm32") {
            Modifiers::SUPER
        } else {
            Modifiers::CONTROL
        }
    }

    /// What the user is composing with a dead key, or with an [input method](crate::App::request_text_input).
    /// The result comes in [`typed`](Self::typed).
    pub fn preedit(&self) -> Option<&Preedit> {
        self.preedit.as_ref()
    }

    /// The number of consecutive clicks up to the latest mouse button press: 2 for a double click. Each must
    /// come within half a second and 4 logical pixels of the last.
    pub fn click_count(&self) -> u32 {
        self.clicks.count
    }

    /// The characters and keystrokes since the last frame, in the order typed, with key repeat.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// fn edit(line: &mut String, app: &App) {
    ///     for typed in app.input().typed() {
    ///         match typed {
    ///             Typed::Char(c) => line.push(c),
    ///             Typed::Key(Key::Backspace, _) => _ = line.pop(),
    ///             Typed::Key(Key::V, Modifiers::SHORTCUT) => line.extend(app.clipboard()),
    ///             _ => {}
    ///         }
    ///     }
    /// }
    /// ```
    pub fn typed(&self) -> impl Iterator<Item = Typed> {
        self.seen().map(|(typed, _)| typed)
    }

    fn seen(&self) -> impl Iterator<Item = (Typed, u128)> {
        self.typed.iter().copied().filter(|(_, place)| self.taken & place == 0)
    }

    /// The modifier keys that are down, as for a click with Shift.
    pub fn modifiers(&self) -> Modifiers {
        [
            (Key::LeftShift, Key::RightShift, Modifiers::SHIFT),
            (Key::LeftControl, Key::RightControl, Modifiers::CONTROL),
            (Key::LeftAlt, Key::RightAlt, Modifiers::ALT),
            (Key::LeftSuper, Key::RightSuper, Modifiers::SUPER),
        ]
        .into_iter()
        .filter(|&(left, right, _)| self.held(left) || self.held(right))
        .fold(Modifiers::NONE, |set, (.., modifier)| set | modifier)
    }

    /// Whether a key or button went up since the last frame.
    pub fn released(&self, control: impl Into<Control>) -> bool {
        self.has(control.into(), |it| it.released)
    }

    /// Where the pointer was last seen, in logical pixels from the canvas's top left corner.
    pub fn mouse(&self) -> Vec2 {
        self.mouse
    }

    /// The pointer's position, or `None` if it is not over the canvas, as after a finger is lifted. Use this
    /// for hover highlights.
    pub fn hover(&self) -> Option<Vec2> {
        self.is_hovered.then_some(self.mouse)
    }

    /// How far the mouse moved since the last frame, in logical pixels. During a
    /// [grab](crate::App::set_cursor_grab) it is in the mouse's own units, of about a pixel, and
    /// does not stop at the window's edge.
    pub fn mouse_delta(&self) -> Vec2 {
        self.mouse_delta
    }

    /// The fingers that are down, and those lifted since the last frame. A touch that began and ended between
    /// two frames is listed twice, as started and as ended.
    ///
    /// A finger that lands while no other is down also acts as the mouse and its left button.
    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        self.touches.iter()
    }

    /// The position of each touch that began since the last frame, or else of a left click. Every finger
    /// counts, so an on-screen button that checks this works while another finger steers.
    pub fn taps(&self) -> impl Iterator<Item = Vec2> {
        let fingers = || self.touches().filter(|it| it.phase == TouchPhase::Started);
        let is_click = self.pressed(Button::Left) && fingers().next().is_none();
        fingers().map(|it| it.position).chain(is_click.then_some(self.mouse))
    }

    /// The held, pressed and released state of `area` as an on-screen button, for touches and left clicks.
    pub(super) fn within(&self, area: Rect) -> Switches {
        let mouse = |is: bool| u128::from(is && area.contains(self.mouse));
        let any = |points: &mut dyn Iterator<Item = Vec2>| {
            u128::from(points.filter(|it| area.contains(*it)).count() > 0)
        };
        let mut switches = Switches::default();
        switches.held =
            mouse(self.held(Button::Left)) | any(&mut self.touches.down().map(|it| it.position));
        switches.pressed = any(&mut self.taps());
        switches.released = mouse(self.released(Button::Left))
            | any(&mut self.touches().filter(|it| it.phase.is_last()).map(|it| it.position));
        switches
    }

    /// The files dropped on the window since the last frame.
    pub fn dropped_files(&self) -> &[DroppedFile] {
        &self.dropped
    }

    /// The notches that the wheel turned since the last frame. Scrolling up gives a positive `y`
    /// and scrolling right a positive `x`. A touchpad may give fractions.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The distance to scroll since the last frame, in logical pixels, with the signs of `wheel`. A touchpad
    /// gives its own distance, and a wheel notch is 40 unless a browser says otherwise.
    pub fn wheel_pixels(&self) -> Vec2 {
        self.wheel_pixels
    }

    /// The direction in which the arrow keys point: of length 1, diagonals too, or zero. Up is
    /// negative `y`, as on the canvas. A tap shorter than a frame counts for one frame.
    pub fn arrows(&self) -> Vec2 {
        self.direction([Key::Up, Key::Left, Key::Down, Key::Right])
    }

    /// The direction of the W, A, S and D keys of a US layout, in the form of [`arrows`](Self::arrows).
    pub fn wasd(&self) -> Vec2 {
        self.direction([Key::W, Key::A, Key::S, Key::D])
    }

    pub(super) fn direction(&self, keys: [impl Into<Control> + Copy; 4]) -> Vec2 {
        let [up, left, down, right] =
            keys.map(|key| f32::from(self.held(key) || self.pressed(key)));
        vec2(right - left, down - up).normalize_or_zero()
    }

    /// Records a press of a key or a mouse button.
    pub(super) fn press(&mut self, control: impl Into<Control>) {
        self.keys.set(control.into().bit(), true);
    }

    /// Marks `key` as held without recording a press.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn hold(&mut self, key: Key) {
        self.keys.held |= Control::Key(key).bit();
    }

    /// Records a key press or repeat. `name` is the system's logical key, which is used for the keypad.
    pub(super) fn key_down(&mut self, key: Key, name: Option<Key>, held: Modifiers) {
        let meaning = name.filter(|_| key.follows_num_lock()).unwrap_or(self.layout.meaning(key));
        self.press(key);
        self.typed.push((Typed::Key(meaning, held), Control::Key(key).bit()));
    }

    pub(super) fn type_text(&mut self, text: &str, held: Modifiers) {
        let is_mac = self.is_mac;
        let characters = text.chars().filter(|it| typing::is_text(*it, held, is_mac));
        self.typed.extend(characters.map(|it| (Typed::Char(it), 0)));
    }

    pub(super) fn release(&mut self, control: impl Into<Control>) {
        self.keys.set(control.into().bit(), false);
    }

    pub(super) fn release_all(&mut self) {
        self.catch_up(self.backlog.len());
        self.keys.set(u128::MAX, false);
    }

    pub(super) fn scroll(&mut self, notches: Vec2, pixels: Vec2) {
        if pixels.is_finite() {
            (self.wheel, self.wheel_pixels) = (self.wheel + notches, self.wheel_pixels + pixels);
        }
    }

    pub(super) fn touch(&mut self, touch: Touch) {
        if !touch.position.is_finite() {
            return;
        }
        if touch.phase == TouchPhase::Started && self.touches.first_down().is_none() {
            self.mouse_finger = Some(touch.id);
            self.add_motion(Motion { to: touch.position, travel: Vec2::ZERO, is_hovered: true });
            self.set_button(Button::Left, true);
        } else if self.mouse_finger == Some(touch.id) {
            self.move_mouse(touch.position);
            if touch.phase.is_last() {
                self.mouse_finger = None;
                self.set_button(Button::Left, false);
                self.leave();
            }
        }
        self.touches.apply(touch);
    }

    pub(super) fn cancel_touches(&mut self) {
        while let Some(touch) = self.touches.first_down() {
            self.touch(Touch { phase: TouchPhase::Cancelled, ..touch });
        }
    }

    /// Adds what the program can see of a later frame, as if no frame had ended in between.
    pub(super) fn merge(&mut self, later: &Self) {
        let had_click = self.has_click();
        self.keys.merge(later.keys.without(later.taken));
        self.typed.extend(later.seen());
        self.preedit.clone_from(&later.preedit);
        (self.layout, self.is_mac, self.clicks) =
            (later.layout.clone(), later.is_mac, later.clicks);
        // Keeps the position of a click that no fixed step has seen yet.
        if !had_click || later.has_click() {
            (self.mouse, self.is_hovered) = (later.mouse, later.is_hovered);
        }
        self.mouse_delta += later.mouse_delta;
        self.scroll(later.wheel, later.wheel_pixels);
        self.touches.merge(&later.touches);
        self.dropped.extend_from_slice(&later.dropped);
        #[cfg(feature = "gamepad")]
        {
            self.pads.merge(later.pads);
            self.gamepads = super::Gamepad::merged(&self.gamepads, &later.gamepads);
        }
    }

    /// Consumes a press of the control, which hides it from the program. Returns whether there was one.
    pub(super) fn take(&mut self, control: impl Into<Control>) -> bool {
        let bit = self.keys.pressed & control.into().bit();
        self.keys.pressed &= !bit;
        self.taken |= bit;
        bit != 0
    }

    /// Whether a control whose press was consumed is still held.
    pub(super) fn is_taken(&self, control: impl Into<Control>) -> bool {
        self.taken & self.keys.held & control.into().bit() != 0
    }

    /// Begins a frame, `seconds` after the last.
    pub(super) fn begin_frame(&mut self, seconds: f32) {
        self.keys.begin_frame(seconds);
        #[cfg(feature = "gamepad")]
        self.begin_gamepads_frame(seconds);
    }

    /// Ends a frame that the program did not see. Releases, touches and dropped files are kept for the next
    /// frame that it sees.
    pub(super) fn skip_frame(&mut self) {
        self.forget_frame(false);
        self.catch_up(self.backlog.len());
    }

    fn forget_frame(&mut self, was_seen: bool) {
        self.keys.released &= !self.taken;
        self.keys.end_frame(was_seen);
        (self.mouse_delta, self.wheel, self.wheel_pixels) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        self.taken &= self.keys.held;
        self.typed.clear();
        #[cfg(feature = "gamepad")]
        (self.gamepads.iter_mut().map(|pad| &mut pad.switches).chain([&mut self.pads]))
            .for_each(|it| it.end_frame(was_seen));
    }

    /// Ends a frame that the program has seen, and clears that frame's events.
    pub(super) fn end_frame(&mut self) {
        self.forget_frame(true);
        self.touches.end_frame();
        self.dropped.clear();
    }
}

#[cfg(test)]
mod tests;
