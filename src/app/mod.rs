//! The window loop, input, the clock and the headless context.

mod alarm;
#[cfg(feature = "sound")]
mod audio;
mod clipboard;
mod clock;
mod config;
mod controls;
mod debugger;
mod dropped;
mod embedded;
mod fixed_step;
mod frame;
#[cfg(feature = "gamepad")]
mod gamepad;
mod headless;
mod input;
mod keys;
mod load;
mod requests;
mod run;
mod state;
mod touch;
mod typing;
mod variables;
mod window;
mod window_calls;

pub use alarm::Waker;
pub use config::Config;
pub use controls::Cursor;
pub use dropped::DroppedFile;
pub use embedded::Embedded;
pub use fixed_step::FixedStep;
pub use frame::FrameResult;
#[cfg(feature = "gamepad")]
pub use gamepad::{Gamepad, Pad, Stick};
pub use headless::{Headless, InputScript};
pub use input::Input;
pub use keys::{Button, Control, Key};
pub use load::{Asset, Load};
pub use run::run;
pub use state::App;
pub use touch::{Touch, TouchPhase};
pub use typing::{Modifiers, Preedit, Typed};
