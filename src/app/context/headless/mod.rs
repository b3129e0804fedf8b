//! Contexts that need no display: on a device of EGL, on a hidden window of Windows, or on nothing.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::{Mutex, MutexGuard, OnceLock};

use glutin::config::{Config, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::PossiblyCurrentContext;
use glutin::display::{Display, GetGlDisplay};
use glutin::error::Result as GlResult;
use glutin::prelude::*;

use super::no_gl;
use crate::error::{Error, ErrorKind, Result};
use crate::gpu;
use crate::platform::sync;

const TASK: &str = "draw without a window";

thread_local! {
    static HAS_WINDOW: Cell<bool> = const { Cell::new(false) };
    static CURRENT: RefCell<Weak<Bound>> = const { RefCell::new(Weak::new()) };
}

/// While it lives, no headless context is current on this thread, or can become so. GLX ends the process if it
/// finds the thread in EGL's hands.
pub struct ThreadClaim(());

impl ThreadClaim {
    pub fn new() -> Self {
        CURRENT.take().upgrade().inspect(|it| it.release());
        HAS_WINDOW.set(true);
        Self(())
    }

    fn check() -> Result<()> {
        let message = "`Headless` cannot share a thread with an open window: use another thread";
        if HAS_WINDOW.get() { Err(Error::new(ErrorKind::InvalidInput, message)) } else { Ok(()) }
    }
}

impl Drop for ThreadClaim {
    fn drop(&mut self) {
        HAS_WINDOW.set(false);
    }
}

/// The format that all contexts of the process use.
struct Driver {
    format: Config,
    /// Before each upload, Mesa's llvmpipe looks through the work of all its other contexts, and can
    /// crash if another thread is freeing that. So its contexts take turns.
    turn: Option<Mutex<()>>,
}

impl Driver {
    /// The first that gives a working context.
    fn find() -> GlResult<Self> {
        let on_trial = |display: Display| {
            let surfaces = if cfg!(windows) {
                ConfigSurfaceTypes::WINDOW
            } else {
                ConfigSurfaceTypes::empty()
            };
            let wanted = ConfigTemplateBuilder::new().with_surface_type(surfaces);
            let format = super::find_format(&display, wanted, false)?;
            let trial = system::new_context(&format)?;
            trial.make_current()?;
            super::load_functions(&format.display());
            Ok(Self { format, turn: gpu::is_llvmpipe().then(Mutex::default) })
        };
        system::with_displays(on_trial)
    }

    fn take_turn(&self) -> Option<MutexGuard<'_, ()>> {
        self.turn.as_ref().map(sync::lock)
    }
}

/// A context, and what must outlive it.
struct Bound(PossiblyCurrentContext, #[allow(dead_code)] system::Anchor);

impl Bound {
    fn make_current(&self) -> GlResult<()> {
        if self.0.is_current() { Ok(()) } else { system::make_current(self) }
    }

    fn release(&self) {
        // On macOS that would wait for the main thread, and nothing there minds a context that stays.
        if cfg!(not(target_os = "macos")) && self.0.is_current() {
            self.0.make_not_current_in_place().ok();
        }
    }
}

impl Drop for Bound {
    // A driver would keep a current context alive.
    fn drop(&mut self) {
        self.release();
    }
}

/// Dropping it frees everything that was made in it.
pub struct Context {
    driver: &'static Driver,
    /// None only while it is dropped.
    bound: Option<Rc<Bound>>,
}

impl Context {
    pub fn new() -> Result<Self> {
        static DRIVER: OnceLock<GlResult<Driver>> = OnceLock::new();
        // Finding the driver changes the current context.
        ThreadClaim::check()?;
        let driver = DRIVER.get_or_init(Driver::find).as_ref().map_err(|it| no_gl(TASK, it))?;
        let bound = system::new_context(&driver.format).map_err(|it| no_gl(TASK, it))?;
        Ok(Self { driver, bound: Some(Rc::new(bound)) })
    }

    /// Directs this thread's GL calls here. The context stays current afterwards, since switching
    /// flushes the driver. Keep the result for as long as the calls go on.
    pub fn make_current(&self) -> Result<Option<MutexGuard<'static, ()>>> {
        ThreadClaim::check()?;
        let turn = self.driver.take_turn();
        if let Some(bound) = &self.bound {
            bound.make_current().map_err(|it| no_gl(TASK, it))?;
            CURRENT.set(Rc::downgrade(bound));
        }
        Ok(turn)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let _turn = self.driver.take_turn();
        self.bound = None;
    }
}
