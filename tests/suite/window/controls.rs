//! What a program asks of a real window.

use std::time::{Duration, Instant};

use quadrille::Result;
use quadrille::prelude::*;

use super::desktop::{Desktop, Running};
use crate::child::Program;

/// Reports its size, its focus and the mouse's travel. It refuses to close until S has saved.
fn tool() -> Result<()> {
    let (mut size, mut travel, mut is_saved) = (Vec2::ZERO, Vec2::ZERO, false);
    let config = Config::new().title("Tool").size(200, 100).max_fps(60);
    quadrille::run(config, move |canvas, app| {
        let input = app.input();
        if canvas.size() != size {
            size = canvas.size();
            println!("> size {size}");
        }
        travel += input.mouse_delta();
        for typed in input.typed() {
            let Typed::Char(c) = typed else { continue };
            match c {
                'f' => app.set_fullscreen(!app.fullscreen()),
                'g' => app.set_cursor_grab(!app.cursor_grab()),
                'h' => app.set_cursor(Cursor::Hidden),
                'c' => app.set_cursor(Cursor::Crosshair),
                's' => is_saved = true,
                't' => println!("> travelled {}", std::mem::take(&mut travel)),
                _ => println!("> typed {c}"),
            }
        }
        if app.close_requested() && !is_saved {
            app.keep_open();
            println!("> refused");
        }
        canvas.clear(Color::hex(super::BLUE));
    })?;
    println!("> closed");
    Ok(())
}

/// Starts the [`tool`] with the focus, and gives the id of its window.
fn open(program: &Program, desktop: &Desktop) -> (Running, String) {
    let running = Running::start(&mut program.command(&[desktop.variable()]));
    running.expect(&["size [200, 100]"]);
    (running, desktop.focus("Tool"))
}

#[test]
#[ignore = "needs Xvfb, xdotool, wmctrl and Openbox"]
fn closing_can_be_refused_and_then_allowed() {
    let program = Program::new(tool);
    let desktop = Desktop::start(&program, &[]);
    let _manager = desktop.window_manager(&program);
    let (running, window) = open(&program, &desktop);
    for _ in 0..20 {
        desktop.ask_to_close(&window);
        running.expect(&["refused"]);
    }
    desktop.xdotool("key s x");
    running.expect(&["typed x"]);
    desktop.ask_to_close(&window);
    running.expect(&["closed"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Openbox"]
fn fullscreen_fills_the_screen_and_gives_it_back() {
    let program = Program::new(tool);
    let desktop = Desktop::start(&program, &[]);
    let _manager = desktop.window_manager(&program);
    let (running, window) = open(&program, &desktop);
    desktop.xdotool("key f");
    running.expect(&["size [640, 480]"]);
    desktop.expect_pixels(&[([0, 0], super::BLUE), ([639, 479], super::BLUE)]);
    desktop.xdotool(&format!("windowfocus --sync {window} key f"));
    running.expect(&["size [200, 100]"]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_grab_holds_the_pointer_but_not_its_travel() {
    let program = Program::new(tool);
    let desktop = Desktop::start(&program, &[]);
    let (running, _) = open(&program, &desktop);
    // The second report comes from a later frame, after the window has acted on the keys.
    let press = |keys: &str| {
        for keys in [keys, "x"] {
            desktop.xdotool(&format!("key {keys}"));
            running.expect(&["typed x"]);
        }
    };
    desktop.xdotool("mousemove 50 50 mousemove_relative 30 10");
    press("x");
    desktop.xdotool("key t");
    running.expect(&["travelled [30, 10]"]);

    press("g h x");
    desktop.xdotool("mousemove_relative 100 0 mousemove_relative 100 0 mousemove_relative 100 5");
    assert!(desktop.xdotool("getmouselocation").starts_with("x:199 y:65 "));
    press("x");
    desktop.xdotool("key t");
    running.expect(&["travelled [300, 5]"]);

    press("g c x");
    desktop.xdotool("mousemove_relative 100 0");
    assert!(desktop.xdotool("getmouselocation").starts_with("x:299 y:65 "));
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn text_follows_the_keyboard_layout() {
    let program = Program::new(tool);
    let desktop = Desktop::start(&program, &[]);
    desktop.set_layout("de");
    let (running, _) = open(&program, &desktop);
    // These are the codes of the keys that a US layout calls semicolon, apostrophe, right Alt and E.
    desktop.xdotool("key 47 shift+48 108+26");
    running.expect(&["typed ö", "typed Ä", "typed €"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_frame_cap_holds_frames_back() {
    let program = Program::new(|| {
        let (mut frames, mut start) = (0, None);
        quadrille::run(Config::new().size(8, 8).vsync(false).max_fps(10), move |_, app| {
            frames += 1;
            let elapsed = start.get_or_insert_with(Instant::now).elapsed();
            if frames == 12 {
                // Only a lower bound, as a busy machine may be slower.
                println!("capped: {}", elapsed >= Duration::from_secs(1));
                app.quit();
            }
        })
    });
    let desktop = Desktop::start(&program, &[]);
    program.run(&[desktop.variable()]).assert_prints("capped: true");
}
