use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::Input;
use super::alarm::{Alarm, Waker};
use super::clipboard::Store;
use super::clock::Clock;
use super::controls::{Ability, Controls};
use super::desktop::Desktop;
use super::load::Loader;
use crate::assets::material::{self, Shader};
use crate::assets::{Material, Readback};
use crate::batch::Batching;
use crate::platform::log::{self, Level};
use crate::platform::sync;
use crate::report::Stats;

/// The running program as a frame sees it: its input, its time and the last frame's cost.
///
/// ```
/// # use quadrille::prelude::*;
/// fn steer(position: &mut Vec2, app: &App) {
///     *position += app.input().arrows() * 200.0 * app.dt();
///     if app.input().pressed(Key::Escape) {
///         app.quit();
///     }
/// }
/// ```
#[derive(Debug)]
pub struct App {
    pub(super) input: Input,
    pub(super) clock: Clock,
    pub(super) stats: Stats,
    pub(super) controls: Mutex<Controls>,
    pub(super) desktop: Desktop,
    pub(super) has_focus: bool,
    /// A script has minimised the window.
    pub(super) is_minimized: bool,
    /// The last frame requested text input.
    pub(super) had_caret: bool,
    pub(super) close_requested: bool,
    pub(super) waker: Waker,
    pub(super) loader: Loader,
    #[cfg(feature = "sound")]
    pub(super) mixer: Mutex<crate::sound::Mixer>,
    #[cfg(feature = "saves")]
    pub(super) saves: Mutex<super::saves::Saves>,
    /// The gamepads' rumble motors. `None` in a headless run.
    #[cfg(feature = "gamepad")]
    pub(super) motors: Option<super::gamepad::Motors>,
    quitting: AtomicBool,
    debugger: AtomicBool,
    batching: Mutex<Batching>,
    /// The store of each [`Selection`](super::clipboard::Selection).
    pub(super) selections: Mutex<[Box<dyn Store>; 2]>,
    pub(super) screenshots: Mutex<Vec<Readback>>,
    pub(super) lacks: Vec<Ability>,
    /// The device pixels to a logical pixel.
    pub(super) scale: f32,
    /// The extra shaders to compile, if this frame has asked for a warm-up.
    warm_up: Mutex<Option<Vec<Arc<Shader>>>>,
    pub(super) warm_up_progress: f32,
}

impl App {
    pub(super) fn new(batching: Batching) -> Self {
        let waker = Waker(Alarm::new());
        Self {
            input: Input::new(),
            clock: Clock::default(),
            stats: Stats::default(),
            controls: Mutex::default(),
            desktop: Desktop::default(),
            has_focus: true,
            is_minimized: false,
            had_caret: false,
            close_requested: false,
            loader: Loader::new(waker.clone()),
            #[cfg(feature = "sound")]
            mixer: Mutex::default(),
            #[cfg(feature = "saves")]
            saves: Mutex::default(),
            #[cfg(feature = "gamepad")]
            motors: None,
            waker,
            quitting: AtomicBool::new(false),
            debugger: AtomicBool::new(false),
            batching: Mutex::new(batching),
            selections: Mutex::new([Box::new(String::new()), Box::new(String::new())]),
            screenshots: Mutex::default(),
            lacks: Vec::new(),
            scale: 1.0,
            warm_up: Mutex::default(),
            warm_up_progress: 1.0,
        }
    }

    /// The keyboard, the mouse and the touch screen.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The seconds since the last frame, but at most 0.25, so that a stall does not make things
    /// jump. It is 1/60 in the first frame and in every headless one.
    pub fn dt(&self) -> f32 {
        self.clock.dt as f32
    }

    /// The seconds since the first frame. It starts at 0 and grows by [`dt`](Self::dt), except in
    /// an [on-demand](crate::Config::on_demand) window: there it follows the real clock, and after
    /// a sleep of over 0.25 seconds `dt` is 1/60.
    pub fn time(&self) -> f64 {
        self.clock.time
    }

    /// The frame rate, averaged over half a second. It is 60 for the first half second, and in every headless
    /// frame.
    pub fn fps(&self) -> f32 {
        self.clock.fps as f32
    }

    /// What the last frame cost. All zero in the first frame.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Opens or closes the frame debugger, from this frame on, as the
    /// [debugger key](crate::Config::debugger_key) does.
    ///
    /// It is a panel over the picture that shows the frame's cost, each batch and why it began,
    /// and the atlases. What it draws is not counted in [`stats`](Self::stats). While it is open,
    /// the program sees neither the keys F6 to F9 nor clicks and the wheel on the panel; while it
    /// has frozen a frame, time stands still, and the program is called only to draw that moment
    /// again at another size or in another mode, with a [`dt`](Self::dt) of 0.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let mut headless = Headless::new(Config::new())?;
    /// headless.step(|_, app| app.set_debugger(true))?;
    /// assert_eq!(headless.stats().draw_calls, 0);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn set_debugger(&self, open: bool) {
        self.debugger.store(open, Ordering::Relaxed);
    }

    /// Whether the frame debugger is open.
    pub fn debugger(&self) -> bool {
        self.debugger.load(Ordering::Relaxed)
    }

    /// Changes how draws are gathered into draw calls, from the next frame on.
    pub fn set_batching(&self, batching: Batching) {
        *sync::lock(&self.batching) = batching;
    }

    /// The batching mode last chosen: by the [`Config`](crate::Config), the debugger or
    /// [`set_batching`](Self::set_batching).
    pub fn batching(&self) -> Batching {
        *sync::lock(&self.batching)
    }

    /// Starts compiling shader programs ahead of use, so that no later frame stalls for one. That covers the
    /// built-in programs, `materials`, and every [`Blur`](crate::Blur) or [`Glow`](crate::Glow) created so
    /// far. The work is spread over the next frames: show a loading screen until
    /// [`warm_up_progress`](Self::warm_up_progress) is 1. In a [`Headless`](crate::Headless) it ends with
    /// this frame.
    ///
    /// From then on, [`Material::error`] gives the error of a material that does not compile.
    pub fn warm_up<'a>(&self, materials: impl IntoIterator<Item = &'a Material>) {
        let own = materials.into_iter().map(|it| it.shader.clone());
        let all: Vec<_> = own.chain(material::effects()).collect();
        sync::lock(&self.warm_up).get_or_insert_default().extend(all);
    }

    /// How much of the [warm-up](Self::warm_up) is done, from 0 to 1. It is 1 if there is none.
    pub fn warm_up_progress(&self) -> f32 {
        if sync::lock(&self.warm_up).is_some() { 0.0 } else { self.warm_up_progress }
    }

    pub(super) fn take_warm_up(&mut self) -> Option<Vec<Arc<Shader>>> {
        self.warm_up.get_mut().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Prints a line to standard error, or to a browser's console, which `println!` does not reach.
    pub fn log(&self, message: impl Display) {
        log::write(Level::Info, format_args!("{message}"));
    }

    /// Makes this frame the last: [`run`](crate::run) returns once it is drawn. In a browser, its
    /// picture stays.
    pub fn quit(&self) {
        self.quitting.store(true, Ordering::Relaxed);
    }

    /// Whether the program has called [`quit`](Self::quit), or let a
    /// [request to close](Self::close_requested) pass. A headless run can go on all the same.
    pub fn is_quitting(&self) -> bool {
        self.quitting.load(Ordering::Relaxed)
    }
}
