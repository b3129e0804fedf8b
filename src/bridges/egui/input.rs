//! From a frame's input to egui's events.

use std::path::Path;
use std::sync::Arc;

use egui::os::OperatingSystem;
use egui::{Context, Event, ImeEvent, PointerButton, RawInput};
use glam::{Vec2, vec2};

use crate::app::{
    App, Button, Control, DroppedFile, Input, Key, Modifiers, Preedit, Theme, TouchPhase, Typed,
};
use crate::canvas::Canvas;

/// The width of egui's font atlas, and the maximum side of any of its images.
const MAX_TEXTURE_SIDE: usize = 8192;

pub(super) const BUTTONS: [(Button, PointerButton); 5] = [
    (Button::Left, PointerButton::Primary),
    (Button::Right, PointerButton::Secondary),
    (Button::Middle, PointerButton::Middle),
    (Button::Back, PointerButton::Extra1),
    (Button::Forward, PointerButton::Extra2),
];

/// What egui has been told so far.
#[derive(Default)]
pub(super) struct Events {
    /// The events for egui's next frame.
    pub waiting: Vec<Event>,
    modifiers: egui::Modifiers,
    pointer: Option<egui::Pos2>,
    /// The keys that are down, each with its physical key.
    down: Vec<(egui::Key, Key)>,
    preedit: Option<Preedit>,
    is_unfocused: bool,
}

impl Events {
    pub fn gather(&mut self, context: &Context, canvas: &Canvas, app: &App) -> RawInput {
        let (input, zoom) = (app.input(), context.zoom_factor());
        if input.is_mac() {
            context.set_os(OperatingSystem::Mac);
        }
        if std::mem::replace(&mut self.is_unfocused, !app.has_focus()) == app.has_focus() {
            self.waiting.push(Event::WindowFocused(app.has_focus()));
        }
        let held = modifiers(input.modifiers(), input);
        if std::mem::replace(&mut self.modifiers, held) != held {
            self.waiting.push(Event::ModifiersChanged(held));
        }
        self.add_pointer(app, zoom);
        self.add_keys(app);

        let screen =
            egui::Rect::from_min_size(egui::Pos2::ZERO, (canvas.size() / zoom).to_array().into());
        let mut raw = RawInput {
            screen_rect: Some(screen),
            max_texture_side: Some(MAX_TEXTURE_SIDE),
            time: Some(app.time()),
            events: std::mem::take(&mut self.waiting),
            dropped_files: input
                .dropped_files()
                .iter()
                .map(|it| Arc::new(it.clone()) as _)
                .collect(),
            focused: app.has_focus(),
            system_theme: app.theme().map(|it| egui::Theme::from_dark_mode(it == Theme::Dark)),
            ..RawInput::default()
        };
        let window = raw.viewports.entry(raw.viewport_id).or_default();
        (window.native_pixels_per_point, window.focused) =
            (Some(canvas.scale()), Some(app.has_focus()));
        (window.maximized, window.fullscreen) = (Some(app.maximized()), Some(app.fullscreen()));
        window.events.extend(app.close_requested().then_some(egui::ViewportEvent::Close));
        raw
    }

    fn add_pointer(&mut self, app: &App, zoom: f32) {
        let (input, modifiers, events) = (app.input(), self.modifiers, &mut self.waiting);
        let in_points = |point: Vec2| egui::Pos2::from((point / zoom).to_array());
        let pos = in_points(input.mouse());
        events.extend(input.touches().map(|touch| Event::Touch {
            device_id: egui::TouchDeviceId(0),
            id: egui::TouchId(touch.id),
            phase: match touch.phase {
                TouchPhase::Started => egui::TouchPhase::Start,
                TouchPhase::Ended => egui::TouchPhase::End,
                TouchPhase::Cancelled => egui::TouchPhase::Cancel,
                _ => egui::TouchPhase::Move,
            },
            pos: in_points(touch.position),
            force: None,
        }));
        let is_here = input.hover().is_some()
            || BUTTONS.iter().any(|it| input.held(it.0) || input.released(it.0));
        let now = is_here.then_some(pos);
        if std::mem::replace(&mut self.pointer, now) != now {
            events.push(now.map_or(Event::PointerGone, Event::PointerMoved));
        }
        for (own, button) in BUTTONS {
            let changes = [(input.pressed(own), true), (input.released(own), false)];
            // The events are ordered so that the last one is the button's final state.
            let changes = if input.held(own) { [changes[1], changes[0]] } else { changes };
            let changes = changes.into_iter().filter(|it| it.0);
            events.extend(changes.map(|(_, pressed)| Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers,
            }));
        }
        if input.pressed(Button::Middle) {
            events
                .extend(app.primary_selection().map(|text| Event::MiddleClickPaste { pos, text }));
        }
        if input.wheel_pixels() != Vec2::ZERO {
            events.push(Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta: in_points(input.wheel_pixels() * vec2(-1.0, 1.0)).to_vec2(),
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers,
            });
        }
    }

    fn add_keys(&mut self, app: &App) {
        let input = app.input();
        let key_event = |key, place, pressed, modifiers| Event::Key {
            key,
            physical_key: named(place),
            pressed,
            repeat: false,
            modifiers,
        };
        for typed in input.typed() {
            match (typed, self.waiting.last_mut()) {
                (Typed::Char(it), Some(Event::Text(text) | Event::Ime(ImeEvent::Commit(text)))) => {
                    text.push(it)
                }
                (Typed::Char(it), _) => self.waiting.push(match self.preedit.take() {
                    Some(_) => Event::Ime(ImeEvent::Commit(it.into())),
                    None => Event::Text(it.into()),
                }),
                (Typed::Key(own, held), _) => {
                    let (held, place) = (modifiers(held, input), input.physical_key(own));
                    let is_pc_shift = held.shift_only() && !input.is_mac();
                    match (own, named(own)) {
                        (Key::C | Key::Insert, _) if held.command_only() => {
                            self.waiting.push(Event::Copy)
                        }
                        (Key::X, _) if held.command_only() => self.waiting.push(Event::Cut),
                        (Key::Delete, _) if is_pc_shift => self.waiting.push(Event::Cut),
                        (Key::V, _) if held.command_only() => self.paste(app),
                        (Key::Insert, _) if is_pc_shift => self.paste(app),
                        (_, Some(key)) => {
                            self.waiting.push(key_event(key, place, true, held));
                            self.down.retain(|it| it.0 != key);
                            self.down.push((key, place));
                        }
                        _ => {}
                    }
                }
            }
        }
        let released = self.down.extract_if(.., |(_, place)| !input.held(*place));
        self.waiting
            .extend(released.map(|(key, place)| key_event(key, place, false, self.modifiers)));

        if self.preedit.as_ref() != input.preedit() {
            self.preedit = input.preedit().cloned();
            let text = input.preedit().map_or("", |it| &it.text);
            let chars = |end| text[..end].chars().count();
            let active_range_chars =
                input.preedit().map(|it| chars(it.selection.start)..chars(it.selection.end));
            self.waiting
                .push(Event::Ime(ImeEvent::Preedit { text: text.into(), active_range_chars }));
        }
    }

    pub fn paste(&mut self, app: &App) {
        self.waiting.extend(app.clipboard().map(|text| Event::Paste(text.replace("\r\n", "\n"))));
    }
}

fn modifiers(held: Modifiers, input: &Input) -> egui::Modifiers {
    let (alt, shift) = (held.contains(Modifiers::ALT), held.contains(Modifiers::SHIFT));
    let command = held.contains(input.command_key());
    let ctrl = held.contains(Modifiers::CONTROL) && !(command && input.is_mac());
    egui::Modifiers { alt, ctrl, shift, mac_cmd: command && input.is_mac(), command }
}

fn named(key: Key) -> Option<egui::Key> {
    match key {
        Key::Apostrophe => Some(egui::Key::Quote),
        Key::LeftBracket => Some(egui::Key::OpenBracket),
        Key::RightBracket => Some(egui::Key::CloseBracket),
        _ => egui::Key::from_name(&Control::Key(key).to_string()),
    }
}

impl egui::DroppedFile for DroppedFile {
    fn path(&self) -> &Path {
        self.path()
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn bytes(&self) -> Result<Vec<u8>, String> {
        Ok(self.bytes().to_vec())
    }

    #[cfg(target_arch = "wasm32")]
    fn bytes_async(&self) -> std::pin::Pin<Box<dyn Future<Output = Result<Vec<u8>, String>> + '_>> {
        Box::pin(async { Ok(self.bytes().to_vec()) })
    }
}
