//! A real window's border, place and layer, and what it does while minimised.

use std::process::Command;
use std::time::Duration;

use quadrille::Result;
use quadrille::prelude::*;

use super::desktop::{Desktop, Running, eventually};
use super::{BLACK, RED};
use crate::child::Program;

/// Reports its state as that changes, and after the key R every frame. It draws red at half alpha, and
/// an opaque red square in its corner.
fn panel(config: Config) -> Result<()> {
    let (mut known, mut is_reporting) = (String::new(), false);
    quadrille::run(config.title("Panel").size(200, 100).max_fps(50), move |canvas, app| {
        let state = format!(
            "{} at {:?}, {}",
            canvas.size(),
            app.position().map(|it| it.to_array()),
            app.maximized()
        );
        if is_reporting || std::mem::replace(&mut known, state.clone()) != state {
            println!("> {}", if app.close_requested() { "closing" } else { &state });
        }
        for typed in app.input().typed() {
            match typed {
                Typed::Char('b') => app.set_borderless(!app.borderless())?,
                Typed::Char('f') => app.set_fullscreen(!app.fullscreen()),
                Typed::Char('m') => app.set_maximized(!app.maximized())?,
                Typed::Char('p') => app.set_position(vec2(300.0, 200.0))?,
                Typed::Char('t') => app.set_always_on_top(!app.always_on_top())?,
                Typed::Char('r') => is_reporting = true,
                _ => {}
            }
        }
        canvas.draw_rect(Rect::new(0.0, 0.0, 100.0, 100.0), Color::hex(RED).with_alpha(0.6));
        canvas.draw_rect(Rect::new(0.0, 0.0, 10.0, 10.0), Color::hex(RED));
        Ok(())
    })
}

fn open(program: &Program, desktop: &Desktop) -> (Running, String) {
    let running = Running::start(&mut program.command(&[desktop.variable()]));
    (running, desktop.focus("Panel"))
}

#[test]
#[ignore = "needs Xvfb, xdotool, xprop, wmctrl and Openbox"]
fn the_border_the_place_and_the_layer_change_and_the_users_changes_show() {
    let config = Config::new().position(vec2(40.0, 30.0)).borderless(true).always_on_top(true);
    let program = Program::new(|| panel(config));
    let desktop = Desktop::start(&program, &[]);
    let _manager = desktop.window_manager(&program);
    let (running, window) = open(&program, &desktop);
    let has = |name: &str, value: &str| {
        desktop.run(&format!("xprop -id {window} {name}")).contains(value)
    };
    running.skip_to("[200, 100] at Some([40.0, 30.0]), false");
    desktop.expect_pixels(&[([40, 30], RED), ([39, 30], BLACK), ([40, 29], BLACK)]);
    eventually(|| has("_NET_WM_STATE", "ABOVE"));

    desktop.xdotool("key t p");
    running.skip_to("[200, 100] at Some([300.0, 200.0]), false");
    desktop.expect_pixels(&[([300, 200], RED), ([299, 200], BLACK)]);
    eventually(|| !has("_NET_WM_STATE", "ABOVE"));

    desktop.xdotool("key m");
    running.skip_to("[640, 480] at Some([0.0, 0.0]), true");
    desktop.run(&format!("wmctrl -i -r {window} -b remove,maximized_vert,maximized_horz"));
    running.skip_to("[200, 100] at Some([300.0, 200.0]), false");

    assert!(has("_NET_FRAME_EXTENTS", "0, 0, 0, 0"));
    desktop.xdotool("key b");
    eventually(|| !has("_NET_FRAME_EXTENTS", "0, 0, 0, 0"));
}

#[test]
#[ignore = "needs Xvfb, xdotool, wmctrl and Openbox"]
fn frames_stop_while_it_is_minimised_except_to_close() {
    let program = Program::new(|| panel(Config::new().borderless(true).maximized(true)));
    let desktop = Desktop::start(&program, &[]);
    let _manager = desktop.window_manager(&program);
    let (running, window) = open(&program, &desktop);
    let frame = "[640, 480] at Some([0.0, 0.0]), true";
    running.skip_to(frame);
    desktop.xdotool("key r");
    let minimize = || {
        running.expect(&[frame; 5]);
        desktop.xdotool(&format!("windowminimize --sync {window}"));
        eventually(|| running.next_within(Duration::from_secs(1)).is_none());
    };
    minimize();
    running.falls_asleep();
    desktop.xdotool(&format!("windowactivate --sync {window}"));
    minimize();
    desktop.ask_to_close(&window);
    running.expect(&["closing"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Openbox"]
fn a_window_of_a_fixed_size_can_fill_the_screen_and_gets_its_size_back() {
    let config = Config::new().resizable(false).borderless(true).position(Vec2::ZERO);
    let program = Program::new(|| panel(config));
    let desktop = Desktop::start(&program, &[]);
    let _manager = desktop.window_manager(&program);
    let (running, window) = open(&program, &desktop);
    for size in ["[640, 480]", "[200, 100]"] {
        desktop.xdotool("key f");
        running.skip_to(&format!("{size} at Some([0.0, 0.0]), false"));
    }
    let hints = || desktop.run(&format!("xprop -id {window} WM_NORMAL_HINTS"));
    eventually(|| {
        ["minimum", "maximum"].iter().all(|it| hints().contains(&format!("{it} size: 200 by 100")))
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and xcompmgr"]
fn a_transparent_window_is_blended_over_the_desktop() {
    let program = Program::new(|| panel(Config::new().transparent(true)));
    let desktop = Desktop::start(&program, &[]);
    let _compositor = Running::start(Command::new("xcompmgr").envs([desktop.variable()]));
    let _running = open(&program, &desktop);
    // 0.6 of red, and 0.4 of the compositor's grey background.
    desktop.expect_pixels(&[([5, 5], RED), ([50, 50], 0xcc3333), ([150, 50], 0x808080)]);
}
