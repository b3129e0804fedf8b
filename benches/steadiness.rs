//! The bullet hell at 100,000 bullets: how its slowest frames compare with the usual one. A frame
//! runs from the start of its update until the GPU has finished it.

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

use std::time::Instant;

use bullet_hell::game::{ARENA, Game};
use bullet_hell::path::Path;
use quadrille::prelude::*;

const BULLETS: usize = if cfg!(debug_assertions) { 1_000 } else { 100_000 };
const FRAMES: usize = if cfg!(debug_assertions) { 2 } else { 1_000 };
/// In which the boss fills the arena, and then in which shaders are compiled.
const SKIPPED_FRAMES: usize = 900;
const WARM_UP_FRAMES: usize = if cfg!(debug_assertions) { 1 } else { 10 };

fn main() -> quadrille::Result<()> {
    println!(
        "{:<10}{:>9}{:>9}{:>9}{:>9}{:>12}",
        "path", "bullets", "median", "99th", "worst", "99th/median"
    );
    for path in Path::ALL {
        let mut headless = Headless::new(Config::new().size(ARENA.w as u32, ARENA.h as u32))?;
        let mut game = Game::new(BULLETS, Some(path))?;
        (0..SKIPPED_FRAMES).for_each(|_| game.advance(1.0 / 60.0));
        let (mut times, mut bullets) = (Vec::new(), 0);
        for frame in 0..WARM_UP_FRAMES + FRAMES {
            let start = Instant::now();
            headless.step(|canvas, app| game.frame(canvas, app))?;
            if frame >= WARM_UP_FRAMES {
                times.push(start.elapsed().as_secs_f64() * 1e3);
                bullets += game.bullets.count();
            }
        }
        times.sort_by(f64::total_cmp);
        let [median, slow, worst] = [50, 99, 100].map(|rank| times[(FRAMES - 1) * rank / 100]);
        let (name, bullets, ratio) = (path.name(), bullets / FRAMES, slow / median);
        println!("{name:<10}{bullets:>9}{median:>9.2}{slow:>9.2}{worst:>9.2}{ratio:>12.2}");
    }
    Ok(())
}
