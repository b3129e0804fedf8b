//! What egui asks of the window: frames, the cursor, the clipboard and text input.

use std::mem::{Discriminant, discriminant};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use egui::{Context, CursorIcon, Event, FullOutput, OutputCommand, ViewportCommand};

use super::input::Events;
use crate::app::{App, Cursor};
use crate::platform::sync;

#[derive(Default)]
pub(super) struct Requests {
    pub link: Option<String>,
    /// The repaint request, shared with egui's callback. `None` until the first frame.
    repaint: Option<Arc<Mutex<Repaint>>>,
    cursor: CursorIcon,
    /// The kinds of unsupported command that have been logged, so that each is logged once.
    refused: Vec<Discriminant<ViewportCommand>>,
}

/// When egui wants its next frame. Any thread may ask.
#[derive(Default)]
struct Repaint {
    delay: Option<Duration>,
    is_in_frame: bool,
}

impl Requests {
    pub fn begin(&mut self, context: &Context, app: &App) {
        let repaint = self.repaint.get_or_insert_with(|| {
            let (repaint, waker) = (Arc::<Mutex<Repaint>>::default(), app.waker());
            let shared = repaint.clone();
            context.set_request_repaint_callback(move |asked| {
                let mut repaint = sync::lock(&shared);
                repaint.delay = Some(repaint.delay.map_or(asked.delay, |it| it.min(asked.delay)));
                if !repaint.is_in_frame {
                    waker.wake();
                }
            });
            repaint
        });
        let mut repaint = sync::lock(repaint);
        // This frame serves any request for an immediate repaint.
        *repaint = Repaint { delay: repaint.delay.filter(|it| !it.is_zero()), is_in_frame: true };
        self.link = None;
    }

    pub fn carry_out(&mut self, output: FullOutput, events: &mut Events, zoom: f32, app: &App) {
        let platform = output.platform_output;
        // While egui asks for the default cursor, the program's own cursor stays.
        let before = std::mem::replace(&mut self.cursor, platform.cursor_icon);
        if [before, self.cursor] != [CursorIcon::Default; 2] {
            app.set_cursor(cursor(self.cursor));
        }
        if let Some(ime) = platform.ime {
            app.request_text_input(super::area(ime.cursor_rect * zoom));
            if ime.should_interrupt_composition && app.input().preedit().is_some() {
                app.end_preedit();
            }
        }
        for command in platform.commands {
            match command {
                OutputCommand::CopyText(text) => app.set_clipboard(&text),
                OutputCommand::TextSelectionSettled(text) => _ = app.set_primary_selection(&text),
                OutputCommand::OpenUrl(link) => self.link = Some(link.url),
                OutputCommand::CopyImage(_) => app.log("egui: the clipboard holds only text"),
            }
        }
        let mut delay =
            self.repaint.iter().find_map(|it| std::mem::take(&mut *sync::lock(it)).delay);
        for window in output.viewport_output.into_values() {
            delay = delay.into_iter().chain([window.repaint_delay]).min();
            for command in window.commands {
                if !apply_command(&command, events, zoom, app)
                    && !self.refused.contains(&discriminant(&command))
                {
                    self.refused.push(discriminant(&command));
                    app.log(format_args!("egui: this window cannot carry out {command:?}"));
                }
            }
        }
        match delay {
            _ if !events.waiting.is_empty() => app.request_frame(),
            None | Some(Duration::MAX) => {}
            Some(Duration::ZERO) => app.request_frame(),
            Some(delay) => app.request_frame_in(delay.as_secs_f32()),
        }
    }
}

/// Applies a viewport command. Returns false if it is unsupported or fails.
fn apply_command(command: &ViewportCommand, events: &mut Events, zoom: f32, app: &App) -> bool {
    let pixels = |side: f32| (side * zoom).round() as u32;
    match command {
        ViewportCommand::Title(title) => return app.set_title(title).is_ok(),
        ViewportCommand::InnerSize(size) => {
            return app.set_size(pixels(size.x), pixels(size.y)).is_ok();
        }
        ViewportCommand::Maximized(is_on) => return app.set_maximized(*is_on).is_ok(),
        ViewportCommand::Decorations(is_on) => return app.set_borderless(!is_on).is_ok(),
        ViewportCommand::Fullscreen(is_on) => app.set_fullscreen(*is_on),
        ViewportCommand::Close => app.quit(),
        ViewportCommand::CancelClose => app.keep_open(),
        ViewportCommand::RequestCut => events.waiting.push(Event::Cut),
        ViewportCommand::RequestCopy => events.waiting.push(Event::Copy),
        ViewportCommand::RequestPaste => events.paste(app),
        // egui sends this unasked, for the colour of a title bar.
        ViewportCommand::SetTheme(_) => {}
        _ => return false,
    }
    true
}

fn cursor(icon: CursorIcon) -> Cursor {
    use CursorIcon::*;
    match icon {
        None => Cursor::Hidden,
        Help => Cursor::Help,
        PointingHand => Cursor::Hand,
        Progress | Wait => Cursor::Wait,
        Cell | Crosshair => Cursor::Crosshair,
        Text | VerticalText => Cursor::Text,
        Move | Grab | Grabbing | AllScroll => Cursor::Move,
        NoDrop | NotAllowed => Cursor::NotAllowed,
        ResizeHorizontal | ResizeEast | ResizeWest | ResizeColumn => Cursor::ResizeHorizontal,
        ResizeVertical | ResizeNorth | ResizeSouth | ResizeRow => Cursor::ResizeVertical,
        ResizeNeSw | ResizeNorthEast | ResizeSouthWest => Cursor::ResizeRising,
        ResizeNwSe | ResizeNorthWest | ResizeSouthEast => Cursor::ResizeFalling,
        Default | ContextMenu | Alias | Copy | ZoomIn | ZoomOut => Cursor::Arrow,
    }
}
