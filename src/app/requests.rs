//! What a program asks of its loop: frames and loads.

use std::panic::Location;
use std::path::Path;
use std::sync::MutexGuard;

use super::App;
use super::alarm::Waker;
use super::controls::Controls;
use super::load::{Asset, Load};
use crate::platform::sync;

impl App {
    /// Asks an [on-demand](crate::Config::on_demand) window for another frame straight after this
    /// one. Call it in each frame in which something moves. Other windows draw one anyway.
    pub fn request_frame(&self) {
        self.waker.wake();
    }

    /// Asks an [on-demand](crate::Config::on_demand) window for a frame `seconds` from now, whatever
    /// frames come before then. A negative time or NaN counts as 0, and infinity as never.
    ///
    /// Each call in the source has one timer, which keeps the earliest time asked of it until that
    /// comes. So asking in every frame does not pile timers up.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// fn draw_clock(canvas: &mut Canvas, app: &App) {
    ///     canvas.draw_text(&format!("{} s", app.time() as u64), Vec2::ZERO, &TextStyle::new(16.0));
    ///     app.request_frame_in(1.0 - app.time().fract() as f32);
    /// }
    /// ```
    #[track_caller]
    pub fn request_frame_in(&self, seconds: f32) {
        self.waker.0.set_timer(Location::caller(), f64::from(seconds.max(0.0)));
    }

    /// A handle with which another thread asks for a frame.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }
    /// Loads a file in the background, as its type's `open` would read it. It also works in a browser, where
    /// the path is relative to the page.
    ///
    /// The first call for a path and a type starts the load. Later ones share it and are cheap, so
    /// call this wherever the asset is drawn, or keep the handle. The result, an error too, stays
    /// until [`unload`](Self::unload), or until live reload replaces it.
    ///
    /// A load ends between two frames, and wakes an [on-demand](crate::Config::on_demand) window.
    /// With no window, it always ends before the next frame.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// fn draw_ship(canvas: &mut Canvas, app: &App) -> quadrille::Result<()> {
    ///     if let Some(ship) = app.load::<Texture>("art/ship.png").get()? {
    ///         canvas.draw_sprite(ship, Sprite::at(app.input().mouse()));
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub fn load<T: Asset>(&self, path: impl AsRef<Path>) -> Load<T> {
        self.loader.load(path.as_ref())
    }

    /// Forgets what was [loaded](Self::load) from `path`, so that the next load reads the file
    /// again. Handles and clones stay valid, and the asset is freed with the last of them.
    pub fn unload(&self, path: impl AsRef<Path>) {
        self.loader.unload(path.as_ref());
    }

    /// The number of [loads](Self::load) that have not finished, as for a loading screen.
    pub fn pending_loads(&self) -> usize {
        self.loader.pending()
    }

    pub(super) fn controls(&self) -> MutexGuard<'_, Controls> {
        sync::lock(&self.controls)
    }

    pub(super) fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus;
        #[cfg(feature = "gamepad")]
        self.input.set_gamepad_focus(has_focus);
        if !has_focus {
            self.input.cancel_touches();
            self.input.release_all();
            self.input.preedit = None;
            #[cfg(feature = "gamepad")]
            {
                self.rumble(None, [0.0; 2], 0.0);
                self.send_rumbles();
            }
        }
    }

    /// Ends a frame that the program has seen.
    pub(super) fn end_frame(&mut self) {
        self.input.end_frame();
        if self.input.take_from_backlog() {
            self.request_frame();
        }
        #[cfg(feature = "gamepad")]
        self.send_rumbles();
        #[cfg(feature = "sound")]
        sync::lock(&self.mixer).end_frame();
        let Controls { caret, ends_preedit, .. } = *self.controls();
        let had_caret = std::mem::replace(&mut self.had_caret, caret.is_some());
        if (ends_preedit || had_caret && !self.had_caret) && self.input.preedit.take().is_some() {
            self.request_frame();
        }
        let is_vetoed = std::mem::take(&mut self.controls().keep_open);
        if std::mem::take(&mut self.close_requested) && !is_vetoed {
            self.quit();
        }
    }
}
