//! The bullet hell: how its slowest frames compare with the usual one, and where the time goes. A
//! frame runs from the start of its update until the GPU has finished it.

#[path = "../examples/bullet_hell"]
mod bullet_hell {
    pub mod art;
    pub mod boss;
    pub mod bullets;
    pub mod figures;
    pub mod game;
    pub mod hud;
    pub mod lasers;
    pub mod path;
    pub mod ship;
    pub mod sky;
}

#[path = "../examples/shared/random.rs"]
mod random;

use std::time::{Duration, Instant};

use bullet_hell::game::{ARENA, Game};
use bullet_hell::path::Path;
use quadrille::prelude::*;

const BULLETS: usize = if cfg!(debug_assertions) { 1_000 } else { 100_000 };
const FRAMES: usize = if cfg!(debug_assertions) { 2 } else { 1_000 };
/// In which the boss fills the arena, and then in which buffers grow.
const SKIPPED_FRAMES: usize = 900;
const WARM_UP_FRAMES: usize = if cfg!(debug_assertions) { 1 } else { 10 };

fn main() -> quadrille::Result<()> {
    println!("path        bullets  median    99th   worst    game  record   batch  submit     GPU");
    let runs = Path::ALL.map(|path| (path, BULLETS));
    for (path, wanted) in runs.into_iter().chain([(Path::Threads, 10 * BULLETS)]) {
        let mut headless =
            Headless::new(Config::new().size(ARENA.w as u32, ARENA.h as u32).warm_up(true))?;
        let mut game = Game::new(wanted, Some(path))?;
        (0..SKIPPED_FRAMES).for_each(|_| game.advance(1.0 / 60.0));
        let (mut times, mut bullets) = ([const { Vec::new() }; 6], 0);
        for frame in 0..WARM_UP_FRAMES + FRAMES {
            let (start, mut update) = (Instant::now(), Duration::ZERO);
            headless.step(|canvas, app| {
                game.update(app)?;
                update = start.elapsed();
                game.draw(canvas, app)
            })?;
            let Stats { record_time, batch_time, submit_time, gpu_time, .. } = *headless.stats();
            let (record, gpu) = (record_time.saturating_sub(update), gpu_time.unwrap_or_default());
            let parts = [start.elapsed(), update, record, batch_time, submit_time, gpu];
            if frame >= WARM_UP_FRAMES {
                times.iter_mut().zip(parts).for_each(|(times, part)| times.push(part));
                bullets += game.bullets.count();
            }
        }
        times.iter_mut().for_each(|times| times.sort());
        print!("{:<10}{:>9}", path.name(), bullets / FRAMES);
        let parts = times[1..].iter().map(|part| (part, 50));
        for (times, rank) in [50, 99, 100].map(|rank| (&times[0], rank)).into_iter().chain(parts) {
            print!("{:>8.2}", times[(FRAMES - 1) * rank / 100].as_secs_f64() * 1e3);
        }
        println!();
    }
    Ok(())
}
