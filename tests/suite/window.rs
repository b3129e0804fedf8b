//! `run` in a real window, and where there can be none.

mod controls;
mod desktop;
mod on_demand;
mod pointer;
#[cfg(feature = "live-reload")]
mod reload;
#[cfg(feature = "saves")]
mod saves;
#[cfg(feature = "sound")]
mod sound;
mod state;
mod typing;
mod typist;
mod wayland;

use std::time::Duration;

use quadrille::prelude::*;
use quadrille::{Error, ErrorKind, Result};

use self::desktop::{Desktop, Running};
use crate::child::Program;

const RED: u32 = 0xff0000;
const GREEN: u32 = 0x00ff00;
const BLUE: u32 = 0x0000ff;
/// The screen outside the window.
const BLACK: u32 = 0x000000;

/// Reports its size and its input. On blue it draws a red square that each press of an arrow key
/// moves by 20, and a green one in the bottom right corner.
fn reporter(config: Config) -> Result<()> {
    let (mut square, mut size) = (Rect::new(10.0, 10.0, 10.0, 10.0), Vec2::ZERO);
    quadrille::run(config.title("Reporter").size(200, 100), move |canvas, app| {
        let input = app.input();
        if canvas.size() != size {
            size = canvas.size();
            println!("> size {size} at scale {}", canvas.scale());
        }
        for key in [Key::A, Key::Right, Key::Down] {
            if input.pressed(key) {
                println!("> {key:?} down");
                square = square.translate(input.arrows() * 20.0);
            }
            if input.released(key) {
                println!("> {key:?} up, held: {}", input.held(key));
            }
        }
        for button in [Button::Left, Button::Right].into_iter().filter(|&b| input.pressed(b)) {
            println!("> {button:?} click at {}", input.mouse());
        }
        if input.wheel() != Vec2::ZERO {
            println!("> wheel {}", input.wheel());
        }
        if input.pressed(Key::Escape) {
            app.quit();
        }

        canvas.clear(Color::hex(BLUE));
        canvas.draw_rect(square, Color::hex(RED));
        canvas.draw_rect(Rect::from_corners(size - 5.0, size), Color::hex(GREEN));
        // Xvfb has no vsync.
        std::thread::sleep(Duration::from_millis(10));
    })?;
    println!("> closed");
    Ok(())
}

fn one_frame() -> Result<()> {
    quadrille::run(Config::new().size(64, 64), |_, app| app.quit())
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_clicks_and_a_resize_reach_the_program_and_its_picture_the_screen() {
    let program = Program::new(|| reporter(Config::new()));
    let desktop = Desktop::start(&program, &[]);
    let running = Running::start(&mut program.command(&[desktop.variable()]));
    running.expect(&["size [200, 100] at scale 1"]);
    desktop.expect_pixels(&[
        ([10, 10], RED),
        ([19, 19], RED),
        ([20, 19], BLUE),
        ([199, 99], GREEN),
    ]);

    let window = desktop.xdotool("search --name Reporter");
    desktop.xdotool(&format!("windowfocus --sync {window} key --delay 0 Right"));
    running.expect(&["Right down", "Right up, held: false"]);
    desktop.xdotool("keydown Down sleep 1 keyup Down");
    running.expect(&["Down down", "Down up, held: false"]);
    desktop.expect_pixels(&[([10, 10], BLUE), ([30, 30], RED), ([39, 39], RED), ([39, 40], BLUE)]);

    for (words, report) in [
        ("mousemove 120 45 click 1", "Left click at [120, 45]"),
        ("mousemove 7 90 click 3", "Right click at [7, 90]"),
        ("click 4", "wheel [0, 1]"),
        ("click 7", "wheel [1, 0]"),
    ] {
        desktop.xdotool(words);
        running.expect(&[report]);
    }

    desktop.xdotool(&format!("windowsize {window} 320 240"));
    running.expect(&["size [320, 240] at scale 1"]);
    desktop.expect_pixels(&[([30, 30], RED), ([199, 99], BLUE), ([319, 239], GREEN)]);

    desktop.xdotool("key Escape");
    running.expect(&["closed"]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_key_goes_up_once_when_the_focus_is_lost() {
    let program = Program::new(|| reporter(Config::new()));
    let desktop = Desktop::start(&program, &[]);
    let running = Running::start(&mut program.command(&[desktop.variable()]));
    running.expect(&["size [200, 100] at scale 1"]);

    let window = desktop.xdotool("search --name Reporter");
    desktop.xdotool(&format!("windowfocus --sync {window} keydown a"));
    running.expect(&["A down"]);
    desktop.xdotool(&format!("windowunmap --sync {window}"));
    running.expect(&["A up, held: false"]);
    desktop
        .xdotool(&format!("keyup a windowmap --sync {window} windowfocus --sync {window} key a"));
    running.expect(&["A down", "A up, held: false"]);
    desktop.xdotool("key Escape");
    running.expect(&["closed"]);
}

/// A line editor. Enter reports the line and clears it, and the usual shortcuts cut and paste.
fn editor() -> Result<()> {
    let mut line = String::new();
    quadrille::run(Config::new().title("Editor").size(200, 100), move |_, app| {
        if app.time() == 0.0 {
            println!("> open");
        }
        for typed in app.input().typed() {
            match typed {
                Typed::Char(c) => line.push(c),
                Typed::Key(Key::Backspace, _) if line.pop() == Some('q') => println!("> erased q"),
                Typed::Key(Key::Enter, _) => println!("> [{}]", std::mem::take(&mut line)),
                Typed::Key(Key::X, Modifiers::SHORTCUT) => {
                    app.set_clipboard(&std::mem::take(&mut line));
                }
                Typed::Key(Key::V, Modifiers::SHORTCUT) => println!("> {:?}", app.clipboard()),
                _ => {}
            }
        }
        std::thread::sleep(Duration::from_millis(10));
    })
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn typing_arrives_in_order_and_the_clipboard_reaches_another_program() {
    let program = Program::new(editor);
    let desktop = Desktop::start(&program, &[]);
    let first = Running::start(&mut program.command(&[desktop.variable()]));
    first.expect(&["open"]);
    let window = desktop.xdotool("search --name Editor");
    desktop.xdotool(&format!("windowfocus --sync {window} key --delay 0 a b BackSpace C Return"));
    first.expect(&["[aC]"]);
    desktop.xdotool("key q b c d keydown BackSpace");
    first.expect(&["erased q"]);
    desktop.xdotool("keyup BackSpace key z Return");
    first.expect(&["[z]"]);
    desktop.xdotool("key h i ctrl+x Return");
    first.expect(&["[]"]);

    let second = Running::start(&mut program.command(&[desktop.variable()]));
    second.expect(&["open"]);
    let windows = desktop.xdotool("search --name Editor");
    let other = windows.lines().find(|id| *id != window).unwrap();
    desktop.xdotool(&format!("windowfocus --sync {other} key ctrl+v"));
    second.expect(&["Some(\"hi\")"]);
}

/// Checks a [`reporter`] that should be at scale 1.5 on a display of `dpi`.
fn check_scaled(program: &Program, dpi: u32) {
    let desktop = Desktop::start(program, &[]);
    desktop.set_dpi(dpi);
    let running = Running::start(&mut program.command(&[desktop.variable()]));
    running.expect(&["size [200, 100] at scale 1.5"]);
    desktop.expect_pixels(&[([14, 14], BLUE), ([15, 15], RED), ([29, 29], RED), ([30, 29], BLUE)]);
    desktop.expect_pixels(&[([299, 149], GREEN), ([300, 149], BLACK), ([299, 150], BLACK)]);
    desktop.xdotool("mousemove 150 30 click 1");
    running.expect(&["Left click at [100, 20]"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xprop"]
fn a_high_dpi_display_gives_more_pixels_and_the_same_layout() {
    check_scaled(&Program::new(|| reporter(Config::new())), 144);
}

#[test]
#[ignore = "needs Xvfb, xdotool and xprop"]
fn a_chosen_scale_replaces_the_displays() {
    check_scaled(&Program::new(|| reporter(Config::new().scale(1.5))), 192);
}

#[test]
#[ignore = "needs Xvfb"]
fn an_error_from_a_frame_is_returned_and_a_second_window_refused() {
    let program = Program::new(|| {
        let first = quadrille::run(Config::new(), |_, _| Err(Error::other("out of cheese")));
        assert_eq!(first.unwrap_err().to_string(), "out of cheese");
        one_frame()
    });
    let desktop = Desktop::start(&program, &[]);
    program.run(&[desktop.variable()]).assert_error(ErrorKind::InvalidInput, &["only one window"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_programs_own_panic_passes_through_with_its_message() {
    let program = Program::new(|| quadrille::run::<()>(Config::new(), |_, _| panic!("my own bug")));
    let desktop = Desktop::start(&program, &[]);
    let outcome = program.run(&[desktop.variable()]);
    assert!(outcome.stderr.contains("panicked") && outcome.stderr.contains("my own bug"));
    assert!(!outcome.succeeded && !outcome.stderr.contains("error Graphics"), "{outcome:#?}");
}

#[test]
#[ignore = "needs Xvfb"]
fn headless_works_before_and_after_a_window_and_beside_it_on_another_thread() {
    let program = Program::new(|| {
        let new = || Headless::new(Config::new().size(4, 4));
        let check = |headless: &mut Headless, color: Color| {
            let image = headless.render(|canvas| canvas.clear(color)).unwrap();
            assert_eq!(image.pixel(1, 1), color.to_rgba8());
        };
        let mut headless = new()?;
        check(&mut headless, Color::RED);
        quadrille::run(Config::new().size(64, 64), move |_, app| {
            assert!(new().unwrap_err().to_string().contains("another thread"));
            std::thread::spawn(move || check(&mut new().unwrap(), Color::BLUE)).join().unwrap();
            app.quit();
        })?;
        check(&mut headless, Color::GREEN);
        println!("all drawn");
        Ok(())
    });
    let desktop = Desktop::start(&program, &[]);
    program.run(&[desktop.variable()]).assert_prints("all drawn");
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn a_display_without_usable_gl_says_what_is_needed() {
    let program = Program::new(one_frame);
    let desktop = Desktop::start(&program, &[]);
    let outcome = program.run(&[desktop.variable(), ("MESA_GL_VERSION_OVERRIDE", "2.1")]);
    outcome.assert_error(ErrorKind::Graphics, &["2.1", "3.3"]);
    for missing in ["-GL_ARB_instanced_arrays", "-GL_ARB_texture_swizzle"] {
        let old = [("MESA_GL_VERSION_OVERRIDE", "3.1"), ("MESA_EXTENSION_OVERRIDE", missing)];
        program
            .run(&[desktop.variable(), old[0], old[1]])
            .assert_error(ErrorKind::Graphics, &[&missing[1..]]);
    }
    drop(desktop);

    let desktop = Desktop::start(&program, &["-extension", "GLX"]);
    let no_egl = ("__EGL_VENDOR_LIBRARY_FILENAMES", "no-driver.json");
    let outcome = program.run(&[desktop.variable(), no_egl]);
    outcome.assert_error(ErrorKind::Graphics, &["apt install", "libgl1-mesa-dri"]);
}

#[test]
fn no_display_says_what_to_set() {
    let outcome = Program::new(one_frame).run(&[]);
    outcome.assert_error(ErrorKind::NoDisplay, &["DISPLAY is not set", "QUADRILLE_CAPTURE"]);
}

#[test]
#[ignore = "needs X11's client libraries"]
fn a_dead_display_is_named() {
    let program = Program::new(one_frame);
    let socket = program.folder.join("nobody-listens");
    let socket = socket.to_str().unwrap();
    for name in ["DISPLAY", "WAYLAND_DISPLAY"] {
        let words = format!("connection at {name}={socket}");
        program.run(&[(name, socket)]).assert_error(ErrorKind::NoDisplay, &[&words]);
    }
}

#[test]
fn a_missing_library_is_named_with_its_package() {
    let program = Program::new(one_frame);
    let socket = program.folder.join("nobody-listens");
    let display = ("DISPLAY", socket.to_str().unwrap());
    let outcome = program.run(&[display, program.without_library("libXi.so.6")]);
    outcome.assert_error(ErrorKind::NoDisplay, &["libXi.so.6", "apt install", "libxi6"]);
}
