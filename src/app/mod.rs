//! The window loop, input, the clock and the headless context.

mod clipboard;
mod clock;
mod config;
mod debugger;
mod frame;
mod headless;
mod input;
mod keys;
mod run;
mod state;
mod typing;
mod variables;
mod window;

pub use config::Config;
pub use frame::FrameResult;
pub use headless::Headless;
pub use input::Input;
pub use keys::{Button, Control, Key};
pub use run::run;
pub use state::App;
pub use typing::{Modifiers, Typed};
