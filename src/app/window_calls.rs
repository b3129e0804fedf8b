//! The window's title, size, cursor and place, text input, the selections and screenshots.

use glam::Vec2;

use super::clipboard::Selection;
use super::config::{check_position, check_size, check_title};
use super::controls::Ability;
use super::desktop::{Monitor, Theme};
use super::{App, Cursor};
use crate::assets::Readback;
use crate::error::{Error, ErrorKind, Result};
use crate::math::Rect;
use crate::platform::sync;

/// # The window
///
/// A change takes effect when the frame ends. A call that this platform does not support fails with
/// [`Unsupported`](ErrorKind::Unsupported), and changes nothing.
impl App {
    /// Changes the pointer's shape, or hides it, until the next call. The last call in a frame
    /// counts, so a program may set the arrow first and then let whatever is hovered replace it.
    pub fn set_cursor(&self, cursor: Cursor) {
        self.controls().cursor = cursor;
    }

    /// The cursor shape last [set](Self::set_cursor).
    pub fn cursor(&self) -> Cursor {
        self.controls().cursor
    }

    /// Confines the pointer to the window, or releases it. It is free while another window has the focus. Use
    /// [`Input::mouse_delta`](super::Input::mouse_delta) during a grab: some systems lock the pointer in
    /// place. A browser lets the user release it, until the next click.
    pub fn set_cursor_grab(&self, grab: bool) {
        self.controls().grab = grab;
    }

    /// Whether the program has [grabbed](Self::set_cursor_grab) the pointer.
    pub fn cursor_grab(&self) -> bool {
        self.controls().grab
    }

    /// Enters or leaves fullscreen. The canvas takes its new size in a later frame. A headless canvas keeps
    /// its size. A browser may wait for the next key or click.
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

    /// Whether the window has the keyboard focus. It is true until the system says otherwise.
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

    /// Changes the text in the title bar. It cannot hold a NUL.
    pub fn set_title(&self, title: &str) -> Result<()> {
        check_title(title)?;
        let known = &mut self.controls().title;
        if **known != *title {
            *known = title.into();
        }
        Ok(())
    }

    /// The title last [set](Self::set_title).
    pub fn title(&self) -> String {
        self.controls().title.to_string()
    }

    /// Requests a canvas size in logical pixels, which a later frame has if the window manager agrees. In
    /// fullscreen the request waits until fullscreen ends.
    pub fn set_size(&self, width: u32, height: u32) -> Result<()> {
        check_size([width, height], self.scale).and(self.require(Ability::Size))?;
        self.controls().size = Some([width, height]);
        Ok(())
    }

    /// Keeps the user from making the canvas smaller than this, in logical pixels.
    pub fn set_min_size(&self, width: u32, height: u32) -> Result<()> {
        check_size([width.max(1), height.max(1)], self.scale)
            .and(self.require(Ability::MinSize))?;
        self.controls().min_size = [width, height];
        Ok(())
    }

    /// Maximises or restores the window.
    pub fn set_maximized(&self, maximized: bool) -> Result<()> {
        self.require(Ability::Maximize).map(|()| self.controls().maximized = maximized)
    }

    /// Whether the window is maximised, by the program or by the user.
    pub fn maximized(&self) -> bool {
        self.controls().maximized
    }

    /// Takes the window's title bar and border away, or gives them back.
    pub fn set_borderless(&self, borderless: bool) -> Result<()> {
        self.require(Ability::Borderless).map(|()| self.controls().borderless = borderless)
    }

    /// Whether the program last asked for [no border](Self::set_borderless).
    pub fn borderless(&self) -> bool {
        self.controls().borderless
    }

    /// Sets whether the window stays in front of other windows.
    pub fn set_always_on_top(&self, on_top: bool) -> Result<()> {
        self.require(Ability::AlwaysOnTop).map(|()| self.controls().always_on_top = on_top)
    }

    /// Whether the program last asked to be [on top](Self::set_always_on_top).
    pub fn always_on_top(&self) -> bool {
        self.controls().always_on_top
    }

    /// Sets whether each frame waits for the display to refresh.
    pub fn set_vsync(&self, vsync: bool) -> Result<()> {
        self.require(Ability::Vsync).map(|()| self.controls().vsync = vsync)
    }

    /// Whether the program last asked for vsync, [here](Self::set_vsync) or in its [`Config`](crate::Config::vsync).
    pub fn vsync(&self) -> bool {
        self.controls().vsync
    }

    /// Requests a screenshot of this frame, in device pixels, which is ready once the frame has ended.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let (mut headless, mut shot) = (Headless::new(Config::new().size(8, 8))?, None);
    /// headless.step(|canvas, app| {
    ///     shot = Some(app.screenshot());
    ///     canvas.clear(Color::BLUE);
    /// })?;
    /// assert_eq!(shot.and_then(|it| it.take()).unwrap()?.pixel(0, 0), [0, 0, 255, 255]);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn screenshot(&self) -> Readback {
        let shot = Readback::new();
        sync::lock(&self.screenshots).push(shot.clone());
        shot
    }

    /// Turns the user's input method on, with its pop-up beside `caret`, which is in logical pixels of the
    /// window. Call it in each frame in which a text field has the focus, and show
    /// [`Input::preedit`](super::Input::preedit) there. A frame without the call turns it off again.
    pub fn request_text_input(&self, caret: Rect) {
        self.controls().caret =
            Some(if caret.edges().is_finite() { caret } else { Rect::default() });
    }

    /// The caret given to [`request_text_input`](Self::request_text_input) in the current or latest frame.
    pub fn text_input(&self) -> Option<Rect> {
        self.controls().caret
    }

    /// Discards what the user is composing, as when a click moves the caret or the focus goes to another
    /// field. To keep the text instead, insert [`Input::preedit`](super::Input::preedit) first.
    pub fn end_preedit(&self) {
        self.controls().ends_preedit = true;
    }

    /// Puts `text` on the clipboard. With no window, the clipboard is the program's own, in memory.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let mut headless = Headless::new(Config::new())?;
    /// headless.step(|_, app| assert_eq!(app.clipboard(), None))?;
    /// headless.step(|_, app| app.set_clipboard("copied"))?;
    /// headless.step(|_, app| assert_eq!(app.clipboard().as_deref(), Some("copied")))?;
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn set_clipboard(&self, text: &str) {
        sync::lock(&self.selections)[Selection::Clipboard as usize].write(text);
    }

    /// The text on the clipboard, if there is any.
    ///
    /// Call it when the user pastes, not in every frame: it waits for the program that holds the
    /// text.
    pub fn clipboard(&self) -> Option<String> {
        sync::lock(&self.selections)[Selection::Clipboard as usize]
            .read()
            .filter(|it| !it.is_empty())
    }

    /// Sets the primary selection, which a middle click pastes on Linux.
    pub fn set_primary_selection(&self, text: &str) -> Result<()> {
        self.require(Ability::PrimarySelection)?;
        sync::lock(&self.selections)[Selection::Primary as usize].write(text);
        Ok(())
    }

    /// The text last selected in any program, read in the same way as the [`clipboard`](Self::clipboard).
    /// `None` on platforms with no primary selection.
    pub fn primary_selection(&self) -> Option<String> {
        self.require(Ability::PrimarySelection).ok()?;
        sync::lock(&self.selections)[Selection::Primary as usize].read().filter(|it| !it.is_empty())
    }

    pub(super) fn require(&self, ability: Ability) -> Result<()> {
        match self.lacks.contains(&ability) {
            true => Err(Error::new(ErrorKind::Unsupported, ability.refusal())),
            false => Ok(()),
        }
    }
}

/// # The desktop
///
/// Positions on the desktop are in device pixels, as each monitor has a scale of its own.
impl App {
    /// The monitors, as they were when the window was last moved, resized or given the focus. A browser
    /// reports only the monitor that the page is on.
    pub fn monitors(&self) -> &[Monitor] {
        &self.desktop.monitors
    }

    /// The monitor that the window is on, if the system tells.
    pub fn monitor(&self) -> Option<&Monitor> {
        self.monitors().get(self.desktop.monitor?)
    }

    /// The top left corner of the window, with its border. None on Wayland and in a browser.
    pub fn position(&self) -> Option<Vec2> {
        self.desktop.position
    }

    /// Moves the window's top left corner to `position`, in a later frame and if the window manager agrees.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// fn centre(canvas: &Canvas, app: &App) -> quadrille::Result<()> {
    ///     let Some(monitor) = app.monitor() else { return Ok(()) };
    ///     app.set_position(monitor.area.center() - canvas.size() * canvas.scale() / 2.0)
    /// }
    /// ```
    pub fn set_position(&self, position: Vec2) -> Result<()> {
        check_position(position).and(self.require(Ability::Position))?;
        self.controls().position = Some(position.round());
        Ok(())
    }

    /// Whether the user has chosen light or dark colours. None in a window on Linux.
    pub fn theme(&self) -> Option<Theme> {
        self.desktop.theme
    }
}
