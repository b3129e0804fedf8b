//! A program that asks for all that a browser may lack, as keys say, and tells the console its state.

use std::f32::consts::TAU;

use quadrille::prelude::*;

fn main() -> quadrille::Result<()> {
    let sine = |i: u32| 0.25 * (i as f32 * TAU / 100.0).sin();
    // One is on the left and the other on the right, so that a test can tell them apart.
    let music = Sound::from_samples(22_050, (0..100).map(|i| [sine(i), 0.0]))?.looping();
    let effect = Sound::from_samples(22_050, (0..4410).map(|i| [0.0, sine(i)]))?;
    let (mut voices, mut state) = (None, String::new());
    let (mut wants_text, mut wobbles) = (false, false);
    let config =
        Config::new().icon(Image::filled(4, 4, Color::GREEN)?).fullscreen(true).save_folder("game");
    let mut long = None;

    quadrille::run(config, move |canvas, app| {
        let input = app.input();
        let [music, last] = voices.get_or_insert_with(|| [app.play(&music), app.play(&effect)]);
        if input.pressed(Key::E) {
            *last = app.play(&effect);
        }
        if input.pressed(Key::S) {
            music.stop(0.0);
        }
        wobbles ^= input.pressed(Key::W);
        if wobbles {
            music.set_volume(1.0 + 0.01 * (app.time() * 9.0).sin() as f32, 0.1);
        }
        if input.pressed(Key::F) {
            app.set_fullscreen(!app.fullscreen());
        }
        if input.pressed(Key::G) {
            app.set_cursor_grab(!app.cursor_grab());
        }
        if input.shortcut(Key::C) {
            app.set_clipboard("copied");
        }
        if input.pressed(Key::R) {
            app.rumble(None, [0.5, 0.25], 2.0);
        }
        if input.pressed(Key::K) {
            let grown =
                app.saved::<String>("slot").map(|it| it.unwrap_or_default() + &"x".repeat(100));
            let saved = grown.and_then(|it| app.save("slot", &it).map(|()| it.len() / 100));
            app.log(format_args!("saved {saved:?}"));
        }
        if input.pressed(Key::M) {
            long = Some(app.load::<Sound>("long"));
        }
        if let Some(Ok(Some(sound))) = long.take_if(|it| it.is_done()).as_ref().map(Load::get) {
            app.play(sound);
            app.log(format_args!("music of {} s", sound.duration()));
        }
        input.taps().for_each(|at| app.log(format_args!("tap at {at}")));
        if input.pressed(Key::Q) {
            app.quit();
        }
        wants_text ^= input.released(Button::Left) && input.mouse().x < 50.0;
        if wants_text {
            app.request_text_input(Rect::new(40.0, 20.0, 1.0, 16.0));
        }
        for typed in input.typed() {
            app.log(format_args!("typed {typed:?}"));
        }

        let pads: Vec<_> = input.gamepads().iter().map(Gamepad::name).collect();
        let now = format!(
            "fullscreen {}; effect {}; text {wants_text}; pads {pads:?}; south {}; size {}",
            app.fullscreen(),
            last.is_playing(),
            input.held(Pad::South),
            canvas.size(),
        );
        if now != state {
            app.log(format_args!("state: {now}"));
            state = now;
        }
        canvas.clear(Color::BLUE);
    })
}
