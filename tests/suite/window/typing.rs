//! Layouts, dead keys, input methods, the selections and the window's state, on X11.

use std::fs;
use std::process::Command;
use std::time::Duration;

use quadrille::Config;

use super::desktop::{Desktop, Running, eventually};
use super::typist::{self, COPIED};
use crate::child::Program;

pub fn program() -> Program {
    Program::new(|| typist::run(Config::new(), |_, text| println!("> {text}")))
}

/// Starts the typist with the focus, and gives the id of its window.
pub fn open(program: &Program, desktop: &Desktop, variables: &[(&str, &str)]) -> (Running, String) {
    let running =
        Running::start(&mut program.command(&[&[desktop.variable()], variables].concat()));
    running.expect(&["size [200, 100]"]);
    (running, desktop.focus("Typist"))
}

// Keys are given by their codes: 25 is where a US layout has W, 24 Q, 38 A, 54 C and 10 the digit 1.
#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn games_get_places_and_shortcuts_get_meanings_on_any_layout() {
    let program = program();
    let desktop = Desktop::start(&program, &[]);
    desktop.set_layout("fr");
    let (running, _) = open(&program, &desktop, &[]);
    desktop.play(
        &running,
        &[
            ("key 25", &["walks [0, -1] by Z"]),
            ("key Return", &["[z]"]),
            ("key ctrl+24", &["shortcut A"]),
            ("key ctrl+10", &["shortcut Digit1"]),
        ],
    );
    desktop.set_layout("ru");
    desktop.play(
        &running,
        &[
            ("key 25", &["walks [0, -1] by Ц"]),
            ("key Return", &["[ц]"]),
            ("key 37+38", &["shortcut A"]),
            ("key 37+54", &["copied Ok(())"]),
            ("key 37+55", &["pasted 9 bytes: é copied"]),
            ("key 66 38 66 38 Return", &["[Фф]"]),
        ],
    );
}

// 35 is where a US layout has the right bracket, 83 the keypad's 4 and 77 Num Lock.
#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn plus_and_the_keypad_have_their_meanings_and_labels_need_no_press() {
    let program = program();
    let desktop = Desktop::start(&program, &[]);
    desktop.set_layout("fr");
    let (running, _) = open(&program, &desktop, &[]);
    desktop.play(&running, &[("key F9", &["A Y ="])]);
    desktop.set_layout("de -option ctrl:nocaps");
    desktop.play(
        &running,
        &[
            ("key F9", &["Q Z ´"]),
            ("key 37+35", &["shortcut Plus"]),
            ("key 66+29", &["shortcut Z"]),
            ("key 83", &["Left on the keypad: true"]),
            ("key 77 83", &["Numpad4 on the keypad: true"]),
            ("key Return", &["[4]"]),
        ],
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn dead_keys_and_compose_combine() {
    let program = program();
    let desktop = Desktop::start(&program, &[]);
    desktop.set_layout("fr -option compose:menu");
    let (running, _) = open(&program, &desktop, &[("LC_ALL", "C")]);
    desktop.play(
        &running,
        &[
            ("key 34", &["composing ^"]),
            ("key shift+26 Return", &["[Ê]"]),
            ("key 135 32", &["composing o"]),
            ("key 26 Return", &["[œ]"]),
            // One that does not combine loses neither key, and Backspace erases only the accent.
            ("key 34", &["composing ^"]),
            ("key 53 F2", &["primary None"]),
            ("key 34", &["composing ^"]),
            ("key BackSpace Return", &["[^x]"]),
            // It is the same in a text field, where the program can end it.
            ("key F1", &["wants text: true"]),
            ("key 34", &["composing ^"]),
            ("mousemove 9 9 click 3", &["Right down at [9, 9]", "Right up at [9, 9]"]),
            ("key 26 Return", &["[e]"]),
        ],
    );
}

/// The settings under which fcitx5 starts with Hangul on.
pub fn fcitx(program: &Program, frontend: &str) -> Command {
    let folder = program.folder.join("fcitx5");
    fs::create_dir_all(folder.join("conf")).unwrap();
    let groups = "[Groups/0]\nName=A\nDefault Layout=us\nDefaultIM=hangul\n[Groups/0/Items/0]\nName=keyboard-us\n\
                  [Groups/0/Items/1]\nName=hangul\n[GroupOrder]\n0=A\n";
    fs::write(folder.join("profile"), groups).unwrap();
    fs::write(folder.join("config"), "[Behavior]\nActiveByDefault=True\n").unwrap();
    fs::write(folder.join("conf/xim.conf"), "UseOnTheSpot=True\n").unwrap();
    let mut command = Command::new("sh");
    let start = format!("exec fcitx5 --disable=all --enable=keyboard,hangul,{frontend} 2>&1");
    command
        .args(["-c", &start])
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env("LC_ALL", "C.UTF-8");
    command.envs(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, &program.folder)));
    command
}

#[test]
#[ignore = "needs Xvfb, xdotool, xprop and fcitx5"]
fn an_input_method_composes_only_while_text_is_wanted() {
    let program = program();
    let desktop = Desktop::start(&program, &[]);
    let variables = [desktop.variable(), ("XMODIFIERS", "@im=fcitx")];
    let method = Running::start(fcitx(&program, "xcb,xim").envs(variables));
    eventually(|| desktop.run("xprop -root XIM_SERVERS").contains("fcitx"));
    let (running, _) = open(&program, &desktop, &variables);
    // The report of a later frame shows that the window has acted on an earlier one.
    let settle = ("key F2", &["primary None"][..]);
    desktop.play(
        &running,
        &[
            ("key g k Return", &["[gk]"]),
            ("key F1", &["wants text: true"]),
            settle,
            ("key g", &["composing ㅎ"]),
            ("key k", &["composing 하"]),
            ("key s", &["composing 한"]),
            // winit drops what fcitx5 composes from a commit until it next has nothing to show.
            ("key r BackSpace", &[]),
            ("key r", &["composing ㄱ"]),
            ("key m", &["composing 그"]),
            ("key BackSpace", &["composing ㄱ"]),
            ("key Return", &["[한ㄱ]"]),
            ("key g", &["composing ㅎ"]),
            ("mousemove 9 9 mousedown 3", &["Right down at [9, 9]"]),
            ("mouseup 3", &["Right up at [9, 9]"]),
            settle,
            ("key k", &["composing ㅏ"]),
            ("key Return", &["[ㅏ]"]),
            ("key F1", &["wants text: false"]),
            settle,
            ("key g Return", &["[g]"]),
            ("key F1", &["wants text: true"]),
            settle,
        ],
    );
    drop(method);
    eventually(|| {
        desktop.xdotool("key k Return");
        running.next_within(Duration::from_secs(1)).is_some_and(|line| line == "[k]")
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn selections_go_both_ways_at_any_length_and_leave_held_keys_held() {
    let program = program();
    let desktop = Desktop::start(&program, &[]);
    let (running, _) = open(&program, &desktop, &[]);
    desktop.play(
        &running,
        &[("key ctrl+v", &["pasted 0 bytes: "]), ("key ctrl+c", &["copied Ok(())"])],
    );
    desktop.play(&running, &[("key F2", &["primary Some(\"selected\")"])]);
    assert!(desktop.run("xclip -o -selection clipboard -target TARGETS").contains("UTF8_STRING"));
    assert_eq!(
        [desktop.run("xclip -o -selection clipboard"), desktop.run("xclip -o")],
        [COPIED, "selected"]
    );

    let own = |selection, text: String| {
        let file = program.folder.join(selection);
        fs::write(&file, &text).unwrap();
        let mut xclip = Command::new("xclip");
        let owner = Running::start(
            xclip.args(["-quiet", "-selection", selection]).arg(file).envs([desktop.variable()]),
        );
        eventually(|| desktop.run(&format!("xclip -o -selection {selection}")) == text);
        owner
    };
    let _owners = [own("clipboard", "ü".repeat(3_000_000)), own("primary", "other".into())];
    desktop.play(
        &running,
        &[
            ("keydown ctrl key v", &["pasted 6000000 bytes: üüüüüüüüü"]),
            ("mousemove 50 50 click 1", &["Left click 1 with true", "Left up"]),
            ("keyup ctrl key F2", &["primary Some(\"other\")"]),
            ("key End", &["read back Some(\"own\")"]),
            ("mousedown 8", &["Back click 1 with false"]),
            ("mouseup 8", &["Back up"]),
            ("click 9", &["Forward click 1 with false", "Forward up"]),
        ],
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool, xprop and Openbox"]
fn the_window_changes_while_it_runs_and_a_held_key_toggles_once() {
    let program = program();
    let desktop = Desktop::start(&program, &[]);
    let _manager = desktop.window_manager(&program);
    let (running, window) = open(&program, &desktop, &[]);
    desktop.play(
        &running,
        &[
            ("key F3", &["title Ok(())", "least Ok(())", "resize Ok(())", "size [300, 200]"]),
            (&format!("windowsize {window} 20 20"), &["size [150, 80]"]),
            ("key F8", &["shot [150, 80] [255, 0, 0, 255] [0, 0, 255, 255]"]),
            ("keydown F11 sleep 1.5 keyup F11", &["fullscreen true", "size [640, 480]"]),
            ("key F11", &["fullscreen false", "size [150, 80]"]),
        ],
    );
    assert_eq!(desktop.xdotool(&format!("getwindowname {window}")), "Größe 2");
    let icon = desktop.run(&format!("xprop -id {window} -notype -len 24 32x _NET_WM_ICON"));
    assert_eq!(icon, "_NET_WM_ICON = 0x10, 0x10, 0xff00ff00");
}
