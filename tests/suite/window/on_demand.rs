//! A window that sleeps until a frame is needed.

use std::io::{BufRead, Write};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use quadrille::Result;
use quadrille::prelude::*;

use super::BLUE;
use super::desktop::{Desktop, Running};
use crate::child::Program;

/// Once it has seen the key S, it reports every frame. It is all blue.
fn sleeper() -> Result<()> {
    let (mut is_reporting, mut timers_set, mut size) = (false, None::<(f64, u32)>, Vec2::ZERO);
    let config = Config::new().title("Sleeper").size(200, 100).on_demand(true);
    quadrille::run(config, move |canvas, app| {
        let input = app.input();
        let keys = [Key::A, Key::S, Key::T, Key::Escape];
        if app.time() == 0.0 {
            let waker = app.waker();
            thread::spawn(move || std::io::stdin().lock().lines().for_each(|_| waker.wake()));
            println!("> open");
        } else if let Some(key) = keys.into_iter().find(|&key| input.pressed(key)) {
            println!("> {key:?} down");
            is_reporting = true;
        } else if let Some(key) = keys.into_iter().find(|&key| input.released(key)) {
            println!("> {key:?} up");
        } else if size != canvas.size() {
            println!("> size {}", canvas.size());
        } else if let Some((start, frames)) = timers_set.take_if(|it| app.time() - it.0 >= 1.5) {
            // On a machine that stalls, one frame serves both timers.
            if frames == 0 && app.time() - start > 1.6 {
                println!("> frame");
            }
            println!("> last timer, dt bounded: {}", app.dt() < (app.time() - start) as f32 / 4.0);
        } else if is_reporting {
            timers_set.iter_mut().for_each(|(_, frames)| *frames += 1);
            println!("> frame");
        }
        size = canvas.size();
        if input.released(Key::T) {
            timers_set = Some((app.time(), 0));
            app.request_frame_in(0.1);
            app.request_frame_in(1.5);
        }
        if input.pressed(Key::Escape) {
            app.request_frame();
            app.quit();
        }
        canvas.clear(Color::hex(BLUE));
    })?;
    println!("> closed");
    Ok(())
}

fn check(program: &Program, server_options: &[&str]) {
    let desktop = Desktop::start(program, server_options);
    let mut command = program.command(&[desktop.variable()]);
    let mut running = Running::start(command.stdin(Stdio::piped()));
    let mut wake_ups = running.stdin();
    running.expect(&["open"]);
    desktop.expect_pixels(&[([50, 50], BLUE)]);
    let window = desktop.xdotool("search --name Sleeper");
    desktop.xdotool(&format!("windowfocus --sync {window}"));

    // A frame that nobody asked for would come before the next line that is expected.
    let idle = || thread::sleep(Duration::from_millis(500));
    let tap = |key: &str| {
        idle();
        for way in ["down", "up"] {
            desktop.xdotool(&format!("key{way} {key}"));
            running.expect(&[&format!("{} {way}", key.to_uppercase())]);
        }
    };
    tap("s");
    running.falls_asleep();
    desktop.xdotool("mousemove 500 400 mousemove 510 410");
    tap("a");
    for _ in 0..20 {
        writeln!(wake_ups).unwrap();
        running.expect(&["frame"]);
    }
    tap("t");
    running.expect(&["frame", "last timer, dt bounded: true"]);
    idle();
    desktop.expect_pixels(&[([50, 50], BLUE)]);

    desktop.xdotool(&format!("windowsize {window} 320 240"));
    running.expect(&["size [320, 240]"]);
    desktop.expect_pixels(&[([319, 239], BLUE)]);
    // The part that leaves the screen is lost, and no event but an exposure tells of its return.
    desktop.xdotool(&format!("windowmove --sync {window} -200 0 windowmove {window} 0 0"));
    desktop.expect_pixels(&[([50, 50], BLUE), ([319, 239], BLUE)]);
    desktop.xdotool("keydown Escape");
    running.skip_to("closed");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_sleeping_window_draws_only_for_input_timers_and_wake_ups() {
    check(&Program::new(sleeper), &["-bs", "-r"]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn it_does_the_same_on_a_server_without_glx() {
    check(&Program::new(sleeper), &["-bs", "-r", "-extension", "GLX"]);
}
