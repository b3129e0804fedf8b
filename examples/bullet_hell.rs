//! A bullet hell with up to 2,000,000 bullets, in which all art is made at start-up.
//!
//!     cargo run --release --example bullet_hell [BULLETS] [calls|bulk|threads]
//!
//! The ship flies itself until you steer it with the arrow keys or WASD. Shift slows it down, the
//! keys 1 to 9 choose from 1,000 to 2,000,000 bullets, P changes the path that they are drawn by,
//! G turns the glow off and on, and Escape quits.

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

#[path = "shared/random.rs"]
mod random;

use bullet_hell::game::{ARENA, Game};
use bullet_hell::path::Path;
use quadrille::prelude::*;
use quadrille::{Error, ErrorKind, Result};

const USUAL_BULLETS: usize = 25_000;
const MOST_BULLETS: usize = 2_000_000;

fn main() -> Result<()> {
    let (bullets, path) = (bullets_argument()?, path_argument()?);
    let config = Config::new().title("Quadrille").size(ARENA.w as u32, ARENA.h as u32);

    let mut game = Game::new(bullets, path)?;
    match quadrille::run(config.clone().warm_up(true), move |canvas, app| {
        frame(&mut game, canvas, app)
    }) {
        Err(error) if error.kind() == ErrorKind::NoDisplay => {
            eprintln!("{error}");
            save_picture(config, Game::new(bullets, path)?, "bullet_hell.png")
        }
        outcome => outcome,
    }
}

fn frame(game: &mut Game, canvas: &mut Canvas, app: &App) -> Result<()> {
    game.update(app)?;
    game.draw(canvas, app)
}

fn bullets_argument() -> Result<usize> {
    let Some(text) = std::env::args_os().nth(1) else { return Ok(USUAL_BULLETS) };
    let text = text.to_string_lossy();
    let count = text.replace([',', '_'], "").parse().ok().filter(|&count| count <= MOST_BULLETS);
    count.ok_or_else(|| {
        Error::other(format!("expected a number of bullets up to {MOST_BULLETS}, not {text:?}"))
    })
}

fn path_argument() -> Result<Option<Path>> {
    let Some(text) = std::env::args_os().nth(2) else { return Ok(None) };
    let path = Path::ALL.into_iter().find(|path| text == path.name());
    path.map(Some)
        .ok_or_else(|| Error::other(format!("expected calls, bulk or threads, not {text:?}")))
}

/// Lets the autopilot play until the first figure is in full bloom, and saves that moment.
fn save_picture(config: Config, mut game: Game, path: &str) -> Result<()> {
    for _ in 0..15 * 60 - 30 {
        game.advance(1.0 / 60.0);
    }
    // The HUD has times to show after half a second.
    let mut headless = Headless::new(config)?;
    for _ in 0..33 {
        headless.step(|canvas, app| frame(&mut game, canvas, app))?;
    }
    headless.image()?.save(path)?;
    println!("Drew a frame without a window instead, and saved it as {path}");
    Ok(())
}
