//! Foxfire, a whole small game: carry the flame over the hills and light the beacon.
//!
//!     cargo run --release --features game --example platformer
//!
//! The arrows, A and D or a stick run. Space or the south button jumps, and higher if you hold it.
//! E or the west button pulls a lever. The options change all of those.

mod platformer {
    pub mod art;
    pub mod game;
    pub mod hero;
    pub mod hud;
    pub mod level;
    pub mod menu;
    pub mod scene;
    pub mod settings;
    #[cfg(test)]
    mod tests;
    pub mod world;
}

#[path = "shared/random.rs"]
mod random;

use platformer::game::{self, Game};

fn main() -> quadrille::Result<()> {
    let mut game = None;
    quadrille::run(game::config().size(960, 540).warm_up(true), move |canvas, app| {
        if game.is_none() {
            game = Game::start(app)?;
        }
        if let Some(game) = &mut game {
            game.update(app)?;
            game.draw(canvas, app.input());
        }
        Ok(())
    })
}
