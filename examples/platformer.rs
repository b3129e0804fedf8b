//! Foxfire, a whole small game: carry the flame over the hills and light the beacon.
//!
//!     cargo run --release --features game --example platformer
//!
//! The arrows, A and D or a stick run. Space or the south button jumps, and higher if you hold it.

mod platformer {
    pub mod art;
    pub mod game;
    pub mod hero;
    pub mod hud;
    pub mod level;
    pub mod scene;
    #[cfg(test)]
    mod tests;
    pub mod world;
}

#[path = "shared/random.rs"]
mod random;

use platformer::game::Game;
use quadrille::prelude::*;

fn main() -> quadrille::Result<()> {
    let mut game = None;
    quadrille::run(
        Config::new().title("Foxfire").size(960, 540).pixel_art(true).warm_up(true),
        move |canvas, app| {
            if game.is_none() {
                game = Game::start(app)?;
            }
            if let Some(game) = &mut game {
                game.update(app);
                game.draw(canvas);
            }
            Ok(())
        },
    )
}
