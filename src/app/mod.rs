//! The loop, input and loading, on the desktop, in a browser and with no display.

mod actions;
mod alarm;
#[cfg(feature = "sound")]
mod audio;
mod clipboard;
mod clock;
mod config;
#[cfg(not(target_arch = "wasm32"))]
mod context;
mod controls;
mod debugger;
mod desktop;
mod dropped;
mod embedded;
mod fixed_step;
mod frame;
#[cfg(feature = "gamepad")]
mod gamepad;
mod headless;
mod icon;
mod input;
mod keys;
mod load;
#[cfg(target_arch = "wasm32")]
mod page;
mod program;
#[cfg(feature = "live-reload")]
mod reloading;
mod requests;
mod run;
#[cfg(feature = "saves")]
mod saves;
mod state;
mod touch;
mod typing;
mod variables;
#[cfg(not(target_arch = "wasm32"))]
mod window;
mod window_calls;

#[cfg(target_arch = "wasm32")]
use page as host;
#[cfg(not(target_arch = "wasm32"))]
use window as host;

pub use actions::Actions;
pub use alarm::Waker;
pub use config::Config;
pub use controls::Cursor;
pub use desktop::{Monitor, Theme};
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

/// The name of a variant with spaces between its words.
fn spaced(variant: impl std::fmt::Debug) -> String {
    let (name, mut last) = (format!("{variant:?}"), ' ');
    let spaced = name.chars().flat_map(|next| {
        let is_word = std::mem::replace(&mut last, next).is_lowercase() && !next.is_lowercase();
        is_word.then_some(' ').into_iter().chain([next])
    });
    spaced.collect()
}
