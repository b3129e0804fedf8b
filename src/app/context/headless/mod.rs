//! Contexts that need no display: an EGL device on Linux, a hidden window on Windows, no view on macOS.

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

/// A guard that keeps headless contexts from being current on a window's thread. GLX ends the process if an
/// EGL context is current on the thread.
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

/// The pixel format that all headless contexts of the process use.
struct Driver {
    format: Config,
    /// A lock that lets only one llvmpipe context work at a time. Before each upload, Mesa's llvmpipe reads
    /// the work of all its other contexts, and can crash if another thread is freeing that work.
    turn: Option<Mutex<()>>,
}

impl Driver {
    /// Finds the first driver that gives a working context.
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

/// A context, and the surface and window, if any, that must outlive it.
struct Bound(PossiblyCurrentContext, #[allow(dead_code)] system::Anchor);

impl Bound {
    fn make_current(&self) -> GlResult<()> {
        if self.0.is_current() { Ok(()) } else { system::make_current(self) }
    }

    fn release(&self) {
        // On macOS releasing would wait for the main thread, and a context that stays current is harmless.
        if cfg!(not(target_os = "macos")) && self.0.is_current() {
            self.0.make_not_current_in_place().ok();
        }
    }
}

impl Drop for Bound {
    // Releases the context first, as drivers do not destroy a context that is current.
    fn drop(&mut self) {
        self.release();
    }
}

/// A headless OpenGL context. Dropping it frees every GPU resource that was created in it.
pub struct Context {
    driver: &'static Driver,
    /// `None` only during `drop`.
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

    /// Makes the context current on this thread. It stays current afterwards, since switching flushes the
    /// driver. Hold the returned guard while making GL calls.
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
