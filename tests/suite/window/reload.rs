//! Live reload in a window that sleeps.

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use quadrille::prelude::*;

use super::desktop::{Desktop, Running};
use crate::child::Program;

/// Each save comes while the window sleeps, and after the last one has shown.
fn follow_saves() -> quadrille::Result<()> {
    let saves: [fn() -> std::io::Result<()>; 5] = [
        || fs::create_dir_all("a/b").and_then(|()| fs::write("a/b/text", "made")),
        || fs::write("a/b/text", "written"),
        || fs::write("a/b/new", "renamed").and_then(|()| fs::rename("a/b/new", "a/b/text")),
        || fs::remove_dir_all("a"),
        || fs::create_dir_all("a/b").and_then(|()| fs::write("a/b/text", "back")),
    ];
    let (shown, turns) = mpsc::channel();
    std::thread::spawn(move || {
        for (save, ()) in saves.iter().zip(turns) {
            std::thread::sleep(Duration::from_millis(300));
            save().unwrap();
        }
    });
    let mut last = String::new();
    quadrille::run(Config::new().size(16, 16).on_demand(true).live_reload(true), move |_, app| {
        let load = app.load::<String>("a/b/text");
        let now = format!("{:?} {}", load.get().ok().flatten(), app.reload_errors().count());
        if load.is_done() && now != last {
            print!("{now}; ");
            _ = shown.send(());
            last = now;
        }
        if last.contains("back") {
            println!();
            app.quit();
        }
    })
}

#[test]
#[ignore = "needs Xvfb"]
fn a_window_that_watches_its_files_sleeps() {
    let program = Program::new(|| {
        let config = Config::new().size(16, 16).on_demand(true).live_reload(true);
        quadrille::run(config, |_, app| {
            app.load::<String>("text").get().map(|it| _ = it.map(|it| println!("> {it}")))
        })
    });
    let desktop = Desktop::start(&program, &[]);
    fs::write(program.folder.join("text"), "first").unwrap();
    let running = Running::start(&mut program.command(&[desktop.variable()]));
    running.skip_to("first");
    running.falls_asleep();
    fs::write(program.folder.join("text"), "second").unwrap();
    running.skip_to("second");
    running.falls_asleep();
}

#[test]
#[ignore = "needs Xvfb"]
fn a_file_wakes_the_window_however_it_is_saved() {
    let program = Program::new(follow_saves);
    let desktop = Desktop::start(&program, &[]);
    program.run_capped(&[desktop.variable()]).assert_prints(
        r#"None 0; Some("made") 0; Some("written") 0; Some("renamed") 0; Some("renamed") 1; Some("back") 0;"#,
    );
}
