//! The `QUADRILLE_*` variables.

use quadrille::prelude::*;
use quadrille::{Error, ErrorKind, Result};

use crate::child::Program;

const CAPTURE: (&str, &str) = ("QUADRILLE_CAPTURE", "out.png");

/// Draws a red bar as long as the number of frames so far, at scale 2, and quits after 20 frames.
fn growing_bar() -> Result<()> {
    quadrille::run(Config::new().size(32, 4).scale(2.0), |canvas, app| {
        let frames = (app.time() * 60.0).round() as u32 + 1;
        for x in 0..frames {
            canvas.draw_rect(Rect::new(x as f32, 0.0, 1.0, 4.0), Color::RED);
        }
        println!("frame {frames} follows {} draw calls", app.stats().draw_calls);
        if frames == 20 {
            app.quit();
        }
    })
}

#[test]
fn the_last_frame_is_saved_and_its_stats_printed() {
    let program = Program::new(growing_bar);
    for (frames, length) in [("", 1), ("7", 7), (" 3\r", 3), ("1000", 20)] {
        program.run(&[CAPTURE, ("QUADRILLE_FRAMES", frames)]).assert_prints("draw calls: 1,");
        let image = Image::open(program.folder.join("out.png")).unwrap();
        assert_eq!((image.width(), image.height()), (64, 8));
        let red = (0..64).filter(|&x| image.pixel(x, 4) == [255, 0, 0, 255]).count();
        assert_eq!(red, 2 * length, "QUADRILLE_FRAMES={frames:?}");
    }
}

#[test]
fn the_batching_variable_changes_the_draw_calls_of_run() {
    let program = Program::new(growing_bar);
    let run =
        |mode| program.run(&[CAPTURE, ("QUADRILLE_FRAMES", "6"), ("QUADRILLE_BATCHING", mode)]);
    run("off").assert_prints("frame 6 follows 5 draw calls");
    run("adjacent").assert_prints("frame 6 follows 1 draw calls");
}

#[test]
fn headless_ignores_the_variables() {
    let program = Program::new(|| {
        let mut headless = Headless::new(Config::new().size(8, 8))?;
        headless.render(|canvas| {
            canvas.draw_rect(Rect::new(0.0, 0.0, 2.0, 2.0), Color::RED);
            canvas.draw_rect(Rect::new(4.0, 4.0, 2.0, 2.0), Color::RED);
        })?;
        println!("draw calls: {}", headless.stats().draw_calls);
        Ok(())
    });
    program.run(&[CAPTURE, ("QUADRILLE_BATCHING", "off")]).assert_prints("draw calls: 1");
    assert!(!program.folder.join("out.png").exists());
}

#[test]
fn a_bad_value_is_named_with_its_variable() {
    let program = Program::new(growing_bar);
    for frames in ["0", "-1", "2.5", "many", "99999999999"] {
        let setting = format!("QUADRILLE_FRAMES={frames}");
        let outcome = program.run(&[CAPTURE, ("QUADRILLE_FRAMES", frames)]);
        outcome.assert_error(ErrorKind::InvalidInput, &[&setting, "whole number"]);
    }
    let outcome = program.run(&[CAPTURE, ("QUADRILLE_BATCHING", "fast")]);
    outcome.assert_error(ErrorKind::InvalidInput, &["QUADRILLE_BATCHING=fast", "adjacent", "off"]);
    let outcome = program.run(&[("QUADRILLE_FRAMES", "3")]);
    outcome.assert_error(ErrorKind::InvalidInput, &["QUADRILLE_CAPTURE"]);
    let outcome = program.run(&[("QUADRILLE_CAPTURE", "nowhere/out.png")]);
    outcome.assert_error(ErrorKind::NotFound, &["nowhere/out.png"]);
}

#[test]
fn an_error_from_a_frame_ends_the_capture() {
    let program = Program::new(|| {
        quadrille::run(Config::new().size(8, 8), |_, app| {
            if app.time() > 0.0 { Err(Error::other("out of cheese")) } else { Ok(()) }
        })
    });
    let outcome = program.run(&[CAPTURE, ("QUADRILLE_FRAMES", "5")]);
    outcome.assert_error(ErrorKind::Other, &["out of cheese"]);
    assert!(!program.folder.join("out.png").exists());
}
