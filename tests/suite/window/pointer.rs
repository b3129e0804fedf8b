//! The mouse over a real window, and files dragged onto it.

use std::fs;
use std::process::Command;

use super::desktop::{Desktop, Running};
use super::typing::{open, program};
use crate::child::Program;

pub const DROPPED: &str = "dropped \"größe 100%.txt\" of 3 bytes";

/// A window of GTK, from which a folder and a file can be dragged as from a file manager.
pub fn drag_source(program: &Program) -> Command {
    const SCRIPT: &str = "
import gi, pathlib, sys
gi.require_versions({'Gtk': '3.0', 'Gdk': '3.0'})
from gi.repository import Gdk, Gtk
window = Gtk.Window(title='Source')
window.move(300, 200)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
addresses = [pathlib.Path(name).as_uri() for name in sys.argv[1:]]
window.connect('drag-data-get', lambda _, __, data, *___: data.set_uris(addresses))
window.show()
Gtk.main()";
    let file = program.folder.join("größe 100%.txt");
    fs::write(&file, "abc").unwrap();
    let mut python = Command::new("/usr/bin/python3");
    python.args(["-c", SCRIPT]).args([&program.folder, &file]).env_remove("DISPLAY");
    python.envs([("NO_AT_BRIDGE", "1"), ("GSETTINGS_BACKEND", "memory")]);
    python
}

/// In steps, as the two programs must exchange messages on the way.
pub fn drag(desktop: &Desktop, [x, y]: [u32; 2], [to_x, to_y]: [u32; 2]) {
    let stops = [[x + 20, y], [x + 40, y], [to_x + 2, to_y], [to_x + 1, to_y], [to_x, to_y]];
    let stops = stops.map(|[x, y]| format!("sleep 0.4 mousemove {x} {y}")).join(" ");
    desktop
        .xdotool(&format!("mousemove {x} {y} sleep 0.4 mousedown 1 {stops} sleep 0.4 mouseup 1"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and GTK for Python"]
fn a_file_is_dropped_by_its_address_and_a_folder_left_out() {
    let program = program();
    let desktop = Desktop::start(&program, &[]);
    let _source = Running::start(drag_source(&program).envs([desktop.variable()]));
    desktop.xdotool("search --sync --onlyvisible --name ^Source$");
    let (running, _) = open(&program, &desktop, &[]);
    drag(&desktop, [400, 300], [50, 50]);
    running.expect(&[DROPPED]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_quick_drag_has_both_its_ends_and_the_program_knows_when_the_pointer_has_left() {
    let program = program();
    let desktop = Desktop::start(&program, &[]);
    let (running, window) = open(&program, &desktop, &[]);
    // A program that is stopped gets it all in one frame.
    let process = desktop.xdotool(&format!("getwindowpid {window}"));
    desktop.run(&format!("kill -STOP {process}"));
    desktop.xdotool("mousemove 5 5 mousedown 3 mousemove 50 5 mouseup 3 mousemove 70 9");
    desktop.run(&format!("kill -CONT {process}"));
    running.expect(&["Right down at [5, 5]", "Right up at [50, 5]"]);
    desktop.play(
        &running,
        &[
            ("key F2", &["primary None"]),
            ("key F5", &["over Some([70.0, 9.0])"]),
            ("click 5 click 5 click 7 key F6", &["scrolled [40, -80]"]),
            ("mousemove 300 300 key F5", &["over None"]),
            ("key F7", &["on Some(([640.0, 480.0], 1.0)) in None"]),
        ],
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn with_no_window_manager_keys_go_to_the_window_under_the_pointer() {
    let program = program();
    let desktop = Desktop::start(&program, &[]);
    let running = Running::start(&mut program.command(&[desktop.variable()]));
    running.expect(&["size [200, 100]"]);
    let window = desktop
        .xdotool("search --sync --onlyvisible --name ^Typist$ mousemove 50 50 search ^Typist$");
    super::desktop::eventually(|| desktop.xdotool("getwindowfocus -f") == window);
    desktop.play(&running, &[("key a Return", &["[a]"])]);
}
