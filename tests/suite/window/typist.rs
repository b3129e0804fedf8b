//! An on-demand program that reports what it is given, and changes its window as keys say.

use quadrille::prelude::*;
use quadrille::{Readback, Result};

pub const COPIED: &str = "é copied";

pub fn run(config: Config, say: fn(&App, String)) -> Result<()> {
    let (mut line, mut preedit, mut size) = (String::new(), None, Vec2::ZERO);
    let (mut wants_text, mut shot, mut timer) = (false, None::<Readback>, None);
    let (mut scrolled, mut animates_until) = (Vec2::ZERO, None);
    let icon = Image::filled(4, 4, Color::GREEN)?;
    quadrille::run(
        config.title("Typist").size(200, 100).icon(icon).on_demand(true),
        move |canvas, app| {
            let (input, say) = (app.input(), |text| say(app, text));
            let outcome = |name: &str, result: Result<()>| {
                say(format!("{name} {:?}", result.map_err(|it| it.kind())))
            };
            if std::mem::replace(&mut size, canvas.size()) != size {
                say(format!("size {size}"));
            }
            if input.pressed(Key::W) {
                say(format!("walks {} by {}", input.wasd(), input.label(Key::W)));
            }
            scrolled += input.wheel_pixels();
            for typed in input.typed() {
                match typed {
                    Typed::Char(character) => line.push(character),
                    Typed::Key(Key::Backspace, _) if line.pop() == Some('!') => {
                        say("erased !".into())
                    }
                    Typed::Key(Key::Enter, _) => say(format!("[{}]", std::mem::take(&mut line))),
                    Typed::Key(Key::C, Modifiers::SHORTCUT) => {
                        app.set_clipboard(COPIED);
                        outcome("copied", app.set_primary_selection("selected"));
                    }
                    Typed::Key(Key::End, _) => {
                        app.set_clipboard("own");
                        say(format!("read back {:?}", app.clipboard()));
                    }
                    Typed::Key(Key::V, Modifiers::SHORTCUT) => {
                        let text = app.clipboard().unwrap_or_default();
                        say(format!("pasted {} bytes: {text:.9}", text.len()));
                    }
                    Typed::Key(
                        key @ (Key::A | Key::Z | Key::Digit1 | Key::Plus),
                        Modifiers::SHORTCUT,
                    ) => say(format!("shortcut {key:?}")),
                    Typed::Key(Key::F1, _) => {
                        wants_text = !wants_text;
                        say(format!("wants text: {wants_text}"));
                    }
                    Typed::Key(Key::F2, _) => say(format!("primary {:?}", app.primary_selection())),
                    Typed::Key(Key::F3, _) => {
                        outcome("title", app.set_title("Größe 2"));
                        outcome("least", app.set_min_size(150, 80));
                        outcome("resize", app.set_size(300, 200));
                    }
                    Typed::Key(Key::F4, _) => outcome("vsync", app.set_vsync(false)),
                    Typed::Key(Key::F5, _) => {
                        say(format!("over {:?}", input.hover().map(|it| it.to_array())))
                    }
                    Typed::Key(Key::F6, _) => {
                        say(format!("scrolled {}", std::mem::take(&mut scrolled)))
                    }
                    Typed::Key(Key::F7, _) => {
                        let screen = app.monitor().map(|it| (it.area.size().to_array(), it.scale));
                        say(format!("on {screen:?} in {:?}", app.theme()))
                    }
                    Typed::Key(Key::F9, _) => {
                        say([Key::Q, Key::Y, Key::Equal].map(|it| input.label(it)).join(" "))
                    }
                    Typed::Key(key @ (Key::Left | Key::Numpad4), _) => {
                        say(format!("{key:?} on the keypad: {}", input.pressed(Key::Numpad4)))
                    }
                    Typed::Key(Key::Home, _) => animates_until = Some(app.time() + 4.0),
                    Typed::Key(Key::F8, _) => {
                        (shot, timer) = (Some(app.screenshot()), Some(app.time() + 0.2))
                    }
                    _ => {}
                }
            }
            if input.pressed(Key::F11) {
                app.set_fullscreen(!app.fullscreen());
                say(format!("fullscreen {}", app.fullscreen()));
            }
            if std::mem::replace(&mut preedit, input.preedit().cloned()) != preedit {
                preedit.iter().for_each(|it| say(format!("composing {}", it.text)));
                let selected = preedit.iter().map(|it| &it.text[it.selection.clone()]);
                selected.filter(|it| !it.is_empty()).for_each(|it| say(format!("selecting {it}")));
            }
            if animates_until.take_if(|end| app.time() > *end).is_some() {
                say("animated".into());
            }
            animates_until.inspect(|_| app.request_frame());
            if input.pressed(Button::Right) || input.preedit().is_some_and(|it| it.text == "ㅋ") {
                app.end_preedit();
            }
            if input.pressed(Button::Right) {
                say(format!("Right down at {}", input.mouse()));
            }
            if input.released(Button::Right) {
                say(format!("Right up at {}", input.mouse()));
            }
            for button in [Button::Left, Button::Back, Button::Forward] {
                if input.pressed(button) {
                    say(format!(
                        "{button:?} click {} with {:?}",
                        input.click_count(),
                        input.modifiers().contains(Modifiers::CONTROL)
                    ));
                }
                if input.released(button) {
                    say(format!("{button:?} up"));
                }
            }
            for file in input.dropped_files() {
                say(format!(
                    "dropped {:?} of {} bytes",
                    file.path().file_name().unwrap_or_default(),
                    file.bytes().len()
                ));
            }
            if timer.take_if(|due| app.time() >= *due).is_some()
                && let Some(image) = shot.take().and_then(|it| it.take())
            {
                let image = image?;
                say(format!(
                    "shot {} {:?} {:?}",
                    image.size(),
                    image.pixel(0, 0),
                    image.pixel(0, 10)
                ));
            }
            timer.inspect(|due| app.request_frame_in((due - app.time()) as f32));
            if wants_text {
                app.request_text_input(Rect::new(40.0, 20.0, 1.0, 16.0));
            }
            canvas.clear(Color::BLUE);
            canvas.draw_rect(Rect::new(0.0, 0.0, 10.0, 10.0), Color::RED);
            canvas.clip(Rect::new(190.0, 90.0, 10.0, 10.0)).clear(Color::TRANSPARENT);
            Ok(())
        },
    )
}
