//! Times the scenes of `workload.rs`.
//!
//! ```text
//! cargo bench                           every scene, with no window
//! cargo bench -- sprites ui             only these
//! cargo bench -- --list                 the names of the scenes
//! cargo bench -- --window sprites       one scene in a window, as `scripts/compare` runs it
//! ```
//!
//! A whole frame includes moving the objects and waiting for the GPU.

#[path = "../shared/clock.rs"]
mod clock;
mod draw;
mod workload;

use std::time::Duration;

use quadrille::prelude::*;
use quadrille::{Error, Result};

use clock::{Clock, WARM_UP_FRAMES, median, millis};
use draw::Assets;
use workload::{HEIGHT, Scene, WIDTH, Workload};

fn main() -> Result<()> {
    // Cargo adds `--bench` to the user's arguments.
    let args: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let all = Scene::ALL.map(|(name, _)| name);
    match args[..] {
        ["--list"] => println!("{}", all.join("\n")),
        ["--window", name] => time_in_window(Scene::named(name).map_err(Error::other)?)?,
        [] => print_table(&all)?,
        _ => print_table(&args)?,
    }
    Ok(())
}

fn config() -> Config {
    Config::new().title("Quadrille benchmark").size(WIDTH, HEIGHT).scale(1.0).vsync(false)
}

fn time_in_window(scene: Scene) -> Result<()> {
    let (assets, mut workload, mut clock) =
        (Assets::load(scene)?, Workload::new(scene), Clock::default());
    quadrille::run(config(), move |canvas, app| {
        if clock.tick_in_window() {
            return app.quit();
        }
        workload.advance();
        draw::frame(canvas, &assets, &workload);
    })
}

fn print_table(names: &[&str]) -> Result<()> {
    let scenes: Result<Vec<_>, _> = names.iter().map(|name| Scene::named(name)).collect();
    let scenes = scenes.map_err(Error::other)?;

    let mut renderer = String::new();
    Headless::new(config())?.step(|_, _| renderer = clock::renderer())?;
    println!("{WIDTH}x{HEIGHT} on {renderer}; median times in milliseconds");
    println!(
        "{:<14}{:>9}{:>9}{:>9}{:>9}{:>7}{:>11}{:>10}",
        "scene", "record", "batch", "submit", "frame", "draws", "instances", "bytes"
    );

    for (name, scene) in names.iter().zip(scenes) {
        let (frame, stats) = time_headless(scene, &Assets::load(scene)?)?;
        let stage = |time: fn(&Stats) -> Duration| millis(median(stats.iter().map(time)));
        let last = &stats[stats.len() - 1];
        println!(
            "{name:<14}{:>9.3}{:>9.3}{:>9.3}{:>9.3}{:>7}{:>11}{:>10}",
            stage(|stats| stats.record_time),
            stage(|stats| stats.batch_time),
            stage(|stats| stats.submit_time),
            millis(frame),
            last.draw_calls,
            last.instances,
            last.uploaded_bytes,
        );
    }
    Ok(())
}

/// The median whole frame, and the statistics of each timed frame.
fn time_headless(scene: Scene, assets: &Assets) -> Result<(Duration, Vec<Stats>)> {
    let mut headless = Headless::new(config())?;
    let (mut workload, mut clock, mut stats) = (Workload::new(scene), Clock::default(), Vec::new());
    loop {
        if let Some(frame) = clock.tick() {
            return Ok((frame, stats.split_off(WARM_UP_FRAMES)));
        }
        // Outside the closure, so that it does not count as recording.
        workload.advance();
        headless.step(|canvas, _| draw::frame(canvas, assets, &workload))?;
        stats.push(headless.stats().clone());
    }
}
