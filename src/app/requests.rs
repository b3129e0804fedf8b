//! What a program asks of its loop and its window: frames, loads, the cursor and staying open.

use std::panic::Location;
use std::path::Path;
use std::sync::MutexGuard;

use super::App;
use super::alarm::Waker;
use super::controls::{Controls, Cursor};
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
    /// Reads a file as its type's `open` does, but without holding up the frames, and in a browser
    /// too. There the path is relative to the page.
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

    /// How many [loads](Self::load) have not ended, as for a loading screen.
    pub fn pending_loads(&self) -> usize {
        self.loader.pending()
    }
    /// Changes the pointer's shape, or hides it, until the next call. The last call in a frame
    /// counts, so a program may set the arrow first and then let whatever is hovered replace it.
    pub fn set_cursor(&self, cursor: Cursor) {
        self.controls().cursor = cursor;
    }

    /// The shape last [set](Self::set_cursor).
    pub fn cursor(&self) -> Cursor {
        self.controls().cursor
    }

    /// Keeps the pointer in the window, or lets it go. It is free while another window has the
    /// focus. Steer by [`Input::mouse_delta`](super::Input::mouse_delta) during a grab: some
    /// systems pin the pointer where it is. A browser lets the user free it, until the next click.
    pub fn set_cursor_grab(&self, grab: bool) {
        self.controls().grab = grab;
    }

    /// Whether the program has [grabbed](Self::set_cursor_grab) the pointer.
    pub fn cursor_grab(&self) -> bool {
        self.controls().grab
    }

    /// Fills the screen, or goes back to a window. The canvas takes its new size in a later frame.
    /// A headless one keeps its size. A browser may wait for the next key or click.
    pub fn set_fullscreen(&self, fullscreen: bool) {
        self.controls().fullscreen = fullscreen;
    }

    /// Whether the program last asked for fullscreen, [here](Self::set_fullscreen) or in its
    /// [`Config`](crate::Config::fullscreen). In a browser it turns false when the user leaves
    /// fullscreen, or if the page cannot have it. On the desktop a change made through the system
    /// does not show.
    pub fn fullscreen(&self) -> bool {
        self.controls().fullscreen
    }

    /// Whether keys go to this window. It is true until the system says otherwise.
    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    /// Whether the user has asked to close the window. If so, this frame is the last unless it
    /// calls [`keep_open`](Self::keep_open).
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # let (is_saved, mut is_asking) = (false, false);
    /// # let mut headless = Headless::new(Config::new().size(8, 8))?;
    /// headless.input().request_close();
    /// headless.step(|_, app| {
    ///     if app.close_requested() && !is_saved {
    ///         app.keep_open();
    ///         is_asking = true;
    ///     }
    /// })?;
    /// assert!(is_asking && !headless.app().is_quitting());
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn close_requested(&self) -> bool {
        self.close_requested
    }

    /// Refuses this frame's [request to close](Self::close_requested). It does not undo
    /// [`quit`](Self::quit).
    pub fn keep_open(&self) {
        self.controls().keep_open = true;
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
