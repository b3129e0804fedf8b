//! The public methods of live reload, and its hooks in the frame loop.

use super::frame::FrameRunner;
use super::{App, Config};
use crate::error::{Error, Result};

impl Config {
    /// Whether an asset from [`App::load`] is reloaded when its file, or a file that it refers to, is saved.
    /// Off by default. A browser has no live reload, and prints a warning.
    ///
    /// `load` and every [`Load`](crate::Load) then give the new asset. A clone of the old one stays as
    /// it is: see [`App::has_reloaded`]. If the file is broken the old one is kept, and the error is
    /// written over the frames until the file is mended.
    pub fn live_reload(self, live_reload: bool) -> Self {
        Self { live_reload, ..self }
    }
}

impl App {
    /// Whether a [live reload](Config::live_reload) has replaced anything since the last frame. If you
    /// keep clones of your assets, or things made from them, take them again then.
    pub fn has_reloaded(&self) -> bool {
        #[cfg(target_arch = "wasm32")]
        return false;
        #[cfg(not(target_arch = "wasm32"))]
        self.loader.reloads.has_reloaded
    }

    /// The errors of the saved files that failed to [replace](Config::live_reload) their assets.
    pub fn reload_errors(&self) -> impl Iterator<Item = &Error> {
        #[cfg(target_arch = "wasm32")]
        return std::iter::empty();
        #[cfg(not(target_arch = "wasm32"))]
        self.loader.reloads.errors()
    }
}

impl FrameRunner {
    /// Starts live reload if `config` asks for it. Only a window can sleep, so only it gets a watcher thread.
    #[cfg_attr(target_arch = "wasm32", allow(unused_variables))]
    pub fn start_reloading(&mut self, config: &Config, has_window: bool) {
        if config.live_reload {
            #[cfg(target_arch = "wasm32")]
            crate::platform::log::warn(format_args!("a browser has no live reload"));
            #[cfg(not(target_arch = "wasm32"))]
            self.app.loader.start_reloading(has_window.then(|| self.app.waker.clone()));
        }
    }

    /// Swaps in reloaded assets before a frame is recorded. `enter` makes the context current for materials.
    #[cfg_attr(target_arch = "wasm32", allow(unused_variables))]
    pub fn reload<T>(&mut self, enter: impl Fn() -> Result<T>) {
        #[cfg(not(target_arch = "wasm32"))]
        self.app
            .loader
            .reload(|material| enter().and_then(|_turn| self.renderer.check(&material.shader)));
    }
}
