//! Turns winit's events into the program's input.

use std::time::Instant;

use glam::{Vec2, vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{DeviceEvent, Ime, MouseButton, MouseScrollDelta, WindowEvent};
use winit::{monitor::MonitorHandle, window::Theme::Dark};

use super::OpenWindow;
use super::requests::Scaling;
use crate::app::desktop::Desktop;
use crate::app::input::PIXELS_PER_NOTCH;
use crate::app::{Button, DroppedFile, Modifiers, Monitor, Preedit, Theme, Touch, TouchPhase};
use crate::error::Result;
use crate::math::Rect;

impl OpenWindow {
    pub(super) fn on_window_event(&mut self, event: WindowEvent) -> Result<()> {
        self.system.poll(&mut self.program);
        let view = self.requests.view();
        let logical = |it: PhysicalPosition<f64>| vec2(it.x as f32, it.y as f32) / view.scale;
        match event {
            _ if !self.system.admits(&self.window, &event) => {}
            WindowEvent::RedrawRequested => return self.draw(),
            // Draws at once, as a hidden window gets no redraw event.
            WindowEvent::CloseRequested => {
                self.program.app().close_requested = true;
                return self.draw();
            }
            WindowEvent::Resized(size) => {
                self.requests.pixels = size.into();
                self.refresh_desktop_state();
            }
            WindowEvent::ScaleFactorChanged { inner_size_writer: mut size, .. } => {
                if let Scaling::Fixed(_) = self.requests.scaling {
                    size.request_inner_size(view.pixels.into()).ok();
                }
                self.refresh_desktop_state();
            }
            WindowEvent::Moved(_) | WindowEvent::ThemeChanged(_) => self.refresh_desktop_state(),
            WindowEvent::Occluded(is_covered) => {
                self.is_covered = is_covered;
                self.refresh_desktop_state();
            }
            // winit reports every new window as unfocused.
            WindowEvent::Focused(false) if !self.has_been_focused => {}
            WindowEvent::Focused(has_focus) => {
                self.has_been_focused = true;
                self.keyboard.set_focus(has_focus);
                self.window.reset_dead_keys();
                self.program.app().set_focus(has_focus);
                self.requests.grab(has_focus);
                self.refresh_desktop_state();
            }
            WindowEvent::ModifiersChanged(held) => self.keyboard.set_modifiers(held.state()),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                // A dead key that was already down when the window got the focus starts no compose sequence.
                is_synthetic.then(|| self.window.reset_dead_keys());
                let app = self.program.app();
                self.keyboard.on_key(&event, is_synthetic, &mut app.input, &*self.system);
                if cfg!(target_os = "macos") && app.input.shortcut(crate::app::Key::Q) {
                    app.close_requested = true;
                }
            }
            WindowEvent::Ime(Ime::Enabled) => self.requests.place_input_method(),
            WindowEvent::Ime(Ime::Preedit(text, range)) => {
                let preedit = Preedit::new(&text, range.map(|(start, end)| start..end));
                let input = &mut self.program.app().input;
                // An input method swallows key releases while it composes.
                preedit.iter().for_each(|_| self.keyboard.release_all(input));
                input.preedit = preedit.filter(|_| self.requests.sent.caret.is_some());
            }
            WindowEvent::Ime(Ime::Commit(text)) => {
                self.program.app().input.type_text(&text, Modifiers::NONE)
            }
            WindowEvent::Ime(Ime::Disabled) => self.program.app().input.preedit = None,
            WindowEvent::CursorMoved { position, .. } => {
                let input = &mut self.program.app().input;
                input.track_mouse(logical(position), view.size(), self.requests.sent.grab);
            }
            WindowEvent::CursorLeft { .. } => self.program.app().input.leave(),
            WindowEvent::MouseInput { state, button, .. } => {
                use MouseButton::*;
                let index =
                    [Left, Right, Middle, Back, Forward].iter().position(|it| *it == button);
                index.inspect(|it| {
                    self.program.app().input.set_button(Button::ALL[*it], state.is_pressed())
                });
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = vec2(-1.0, 1.0)
                    * match delta {
                        MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
                        MouseScrollDelta::PixelDelta(pixels) => logical(pixels) / PIXELS_PER_NOTCH,
                    };
                self.program.app().input.scroll(notches, notches * PIXELS_PER_NOTCH);
            }
            WindowEvent::Touch(winit::event::Touch { id, phase, location, .. }) => {
                let phase = match phase {
                    winit::event::TouchPhase::Started => TouchPhase::Started,
                    winit::event::TouchPhase::Moved => TouchPhase::Moved,
                    winit::event::TouchPhase::Ended => TouchPhase::Ended,
                    winit::event::TouchPhase::Cancelled => TouchPhase::Cancelled,
                };
                self.program.app().input.touch(Touch { id, position: logical(location), phase });
            }
            WindowEvent::DroppedFile(path) => {
                self.program.app().input.dropped.extend(DroppedFile::read(path))
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn on_device_event(&mut self, event: &DeviceEvent) {
        let is_steering = self.requests.sent.grab && self.program.runner.app.has_focus();
        if self.system.admits_raw(event)
            && let DeviceEvent::MouseMotion { delta: (x, y) } = *event
            && is_steering
            && (x + y).is_finite()
        {
            self.program.app().input.mouse_delta += vec2(x as f32, y as f32);
        }
    }

    /// Queries the state that may change with the window's size, position or focus, such as the monitors.
    pub(super) fn refresh_desktop_state(&mut self) {
        (self.minimized, self.last_change) = (None, Instant::now());
        // Windows moves a minimised window far off screen, and a program must not save that position.
        if self.is_minimized() {
            return self.program.runner.app.request_frame();
        }
        let (window, scale) = (&self.window, self.system.scale());
        let point = |it: PhysicalPosition<i32>| vec2(it.x as f32, it.y as f32);
        let describe = |it: &MonitorHandle| Monitor {
            name: it.name().unwrap_or_default(),
            area: Rect::from_top_left(point(it.position()), Vec2::from_array(it.size().into())),
            scale: scale.unwrap_or(it.scale_factor() as f32),
            refresh_rate: it.refresh_rate_millihertz().map(|it| it as f32 / 1000.0),
        };
        let (all, own) = (Vec::from_iter(window.available_monitors()), window.current_monitor());
        let theme = window.theme().filter(|_| cfg!(not(target_os = "linux")));
        let app = self.program.app();
        app.desktop = Desktop {
            position: window.outer_position().ok().map(point),
            monitors: all.iter().map(describe).collect(),
            monitor: all.iter().position(|it| Some(it) == own.as_ref()),
            theme: theme.map(|it| if it == Dark { Theme::Dark } else { Theme::Light }),
        };
        super::keyboard::relabel(&mut app.input, &*self.system);
        // Only a change by the system is copied, so that the program's pending request is not overwritten.
        let is_maximized = window.is_maximized();
        if std::mem::replace(&mut self.was_maximized, is_maximized) != is_maximized {
            (app.controls().maximized, self.requests.sent.maximized) = (is_maximized, is_maximized);
        }
    }
}
