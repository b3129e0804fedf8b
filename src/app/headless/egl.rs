//! GL contexts from EGL that need no display and no surface.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{null, null_mut};
use std::sync::{Mutex, MutexGuard, OnceLock};

use miniquad::native::module::{self, Module};

use crate::{Error, ErrorKind, Result, gpu, sync};

const INSTALL: &str = "On Debian or Ubuntu: sudo apt install libegl1 libegl-mesa0 libgl1-mesa-dri";

const NONE: i32 = 0x3038;
const SURFACE_TYPE: i32 = 0x3033;
const PBUFFER_BIT: i32 = 0x1;
const RENDERABLE_TYPE: i32 = 0x3040;
const EXTENSIONS: i32 = 0x3055;
const MAJOR_VERSION: i32 = 0x3098;
const MINOR_VERSION: i32 = 0x30fb;
const PROFILE_MASK: i32 = 0x30fd;
const CORE_PROFILE_BIT: i32 = 0x1;
const PLATFORM_DEVICE: u32 = 0x313f;
const PLATFORM_SURFACELESS: u32 = 0x31dd;

/// A kind of GL to ask for.
struct ContextKind {
    id: u32,
    renderable_bit: i32,
    attributes: &'static [i32],
}

impl ContextKind {
    const fn desktop(attributes: &'static [i32]) -> Self {
        Self { id: 0x30a2, renderable_bit: 0x8, attributes }
    }
}

/// The best first. Some drivers give just the version that is asked for.
static APIS: [ContextKind; 4] = [
    ContextKind::desktop(&[
        MAJOR_VERSION,
        3,
        MINOR_VERSION,
        3,
        PROFILE_MASK,
        CORE_PROFILE_BIT,
        NONE,
    ]),
    ContextKind::desktop(&[
        MAJOR_VERSION,
        3,
        MINOR_VERSION,
        2,
        PROFILE_MASK,
        CORE_PROFILE_BIT,
        NONE,
    ]),
    ContextKind::desktop(&[MAJOR_VERSION, 3, MINOR_VERSION, 1, NONE]),
    ContextKind { id: 0x30a0, renderable_bit: 0x40, attributes: &[MAJOR_VERSION, 3, NONE] },
];

/// One of EGL's opaque names: a device, a display, a config, a surface or a context.
type Handle = *mut c_void;
type Function = Option<unsafe extern "C" fn()>;
type QueryDevices = unsafe extern "C" fn(i32, *mut Handle, *mut i32) -> u32;
type QueryDeviceString = unsafe extern "C" fn(Handle, i32) -> *const c_char;
type GetPlatformDisplay = unsafe extern "C" fn(u32, Handle, *const i32) -> Handle;

thread_local! {
    /// Whether this thread runs a window, whose context must stay current.
    static LENT_TO_WINDOW: Cell<bool> = const { Cell::new(false) };
}

static DRIVER: OnceLock<Result<Driver, String>> = OnceLock::new();

/// Keeps other threads out of the driver, where that is needed.
pub type DriverLock = Option<MutexGuard<'static, ()>>;

/// A GL context. Dropping it frees everything that was made in it.
pub struct Context {
    driver: &'static Driver,
    handle: Handle,
}

impl Context {
    pub fn new() -> Result<Self> {
        // Finding the driver changes the current context and reloads GL's functions.
        refuse_window_thread()?;
        let driver = DRIVER.get_or_init(Driver::find).as_ref().map_err(|cause| {
            let message = format!("cannot draw without a window: {cause}. {INSTALL}");
            Error::new(ErrorKind::Graphics, message)
        })?;
        let handle = driver.create_context().ok_or_else(|| driver.refusal("make"))?;
        Ok(Self { driver, handle })
    }

    /// Directs this thread's GL calls here. The context stays current afterwards, since switching
    /// flushes the driver. Keep the result for as long as the calls go on.
    pub fn make_current(&self) -> Result<DriverLock> {
        refuse_window_thread()?;
        let turn = self.driver.take_turn();
        if self.driver.current() == self.handle || self.driver.make_current(self.handle) {
            return Ok(turn);
        }
        Err(self.driver.refusal("switch to"))
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let _turn = self.driver.take_turn();
        self.driver.destroy_context(self.handle);
    }
}

/// Runs `window` with no headless context current on this thread, and lets none become so. GLX
/// ends the process if it finds the thread in EGL's hands.
pub fn lend_thread_to<T>(window: impl FnOnce() -> T) -> T {
    struct TakeBack;
    impl Drop for TakeBack {
        fn drop(&mut self) {
            LENT_TO_WINDOW.set(false);
        }
    }

    if let Some(Ok(driver)) = DRIVER.get() {
        driver.release_thread();
    }
    LENT_TO_WINDOW.set(true);
    let _take_back = TakeBack;
    window()
}

fn refuse_window_thread() -> Result<()> {
    if LENT_TO_WINDOW.get() {
        let message = "`Headless` cannot share a thread with an open window: use another thread";
        return Err(Error::new(ErrorKind::InvalidInput, message));
    }
    Ok(())
}

/// The entry points of libEGL, which stays loaded for the life of the process.
#[derive(Clone, Copy)]
struct Egl {
    get_proc_address: unsafe extern "C" fn(*const c_char) -> Function,
    get_error: unsafe extern "C" fn() -> i32,
    initialize: unsafe extern "C" fn(Handle, *mut i32, *mut i32) -> u32,
    bind_api: unsafe extern "C" fn(u32) -> u32,
    choose_config: unsafe extern "C" fn(Handle, *const i32, *mut Handle, i32, *mut i32) -> u32,
    create_context: unsafe extern "C" fn(Handle, Handle, Handle, *const i32) -> Handle,
    destroy_context: unsafe extern "C" fn(Handle, Handle) -> u32,
    make_current: unsafe extern "C" fn(Handle, Handle, Handle, Handle) -> u32,
    get_current_context: unsafe extern "C" fn() -> Handle,
    release_thread: unsafe extern "C" fn() -> u32,
}

impl Egl {
    fn load() -> Result<Self, module::Error> {
        let library = Module::load("libEGL.so.1").or_else(|_| Module::load("libEGL.so"))?;
        let egl = Self {
            get_proc_address: library.get_symbol("eglGetProcAddress")?,
            get_error: library.get_symbol("eglGetError")?,
            initialize: library.get_symbol("eglInitialize")?,
            bind_api: library.get_symbol("eglBindAPI")?,
            choose_config: library.get_symbol("eglChooseConfig")?,
            create_context: library.get_symbol("eglCreateContext")?,
            destroy_context: library.get_symbol("eglDestroyContext")?,
            make_current: library.get_symbol("eglMakeCurrent")?,
            get_current_context: library.get_symbol("eglGetCurrentContext")?,
            release_thread: library.get_symbol("eglReleaseThread")?,
        };
        std::mem::forget(library);
        Ok(egl)
    }

    fn function(&self, name: &str) -> Function {
        let name = CString::new(name).ok()?;
        // SAFETY: the name is a C string.
        unsafe { (self.get_proc_address)(name.as_ptr()) }
    }

    /// # Safety
    ///
    /// `F` must be the type of a pointer to the function `name`.
    unsafe fn extension<F>(&self, name: &str) -> Option<F> {
        // SAFETY: the caller vouches for the type.
        self.function(name).map(|function| unsafe { std::mem::transmute_copy(&function) })
    }

    /// The devices that EGL can draw on, GPUs first.
    fn devices(&self) -> Vec<Handle> {
        let mut devices = vec![null_mut(); 64];
        let mut count = 0;
        // SAFETY: the types are those of EGL_EXT_device_base, EGL is told the length of `devices`,
        // and a string from EGL is null or a C string that lasts.
        unsafe {
            let (Some(query), Some(describe)) = (
                self.extension::<QueryDevices>("eglQueryDevicesEXT"),
                self.extension::<QueryDeviceString>("eglQueryDeviceStringEXT"),
            ) else {
                return Vec::new();
            };
            query(devices.len() as i32, devices.as_mut_ptr(), &mut count);
            devices.truncate(count as usize);
            devices.sort_by_key(|&device| {
                let extensions = describe(device, EXTENSIONS);
                !extensions.is_null()
                    && CStr::from_ptr(extensions).to_string_lossy().contains("device_software")
            });
        }
        devices
    }

    /// An initialised display. It is never terminated, as that would end every context on it.
    fn open(&self, platform: u32, device: Handle) -> Option<Handle> {
        // SAFETY: the type is that of EGL_EXT_platform_base, `device` is null or EGL's own, and
        // the attributes and the version may be null.
        unsafe {
            let get = self.extension::<GetPlatformDisplay>("eglGetPlatformDisplayEXT")?;
            let display = get(platform, device, null());
            (!display.is_null() && (self.initialize)(display, null_mut(), null_mut()) != 0)
                .then_some(display)
        }
    }
}

/// The display and the kind of GL that all contexts of the process use.
struct Driver {
    egl: Egl,
    display: Handle,
    api: &'static ContextKind,
    is_llvmpipe: bool,
}

// SAFETY: an EGL display belongs to no thread, and EGL's functions are thread-safe.
unsafe impl Send for Driver {}
// SAFETY: as for `Send`.
unsafe impl Sync for Driver {}

impl Driver {
    /// The first driver that gives a working context.
    fn find() -> Result<Self, String> {
        let egl = Egl::load().map_err(|_| "libEGL.so.1 is missing or too old")?;
        let devices = egl.devices().into_iter().map(|device| (PLATFORM_DEVICE, device));
        let driver = devices
            .chain([(PLATFORM_SURFACELESS, null_mut())])
            .filter_map(|(platform, device)| egl.open(platform, device))
            .flat_map(|display| {
                APIS.iter().map(move |api| Self { egl, display, api, is_llvmpipe: false })
            })
            .find(|driver| driver.on_trial(|| ()).is_some())
            .ok_or("EGL has no driver for OpenGL 3.1 or OpenGL ES 3")?;
        // miniquad keeps these in unguarded statics, so they are written once, before any use.
        miniquad::gl::load_gl_funcs(|name| egl.function(name));
        Ok(Self { is_llvmpipe: driver.on_trial(gpu::is_llvmpipe) == Some(true), ..driver })
    }

    /// Calls `query` with a new context current. None if the driver gives none.
    fn on_trial<T>(&self, query: impl FnOnce() -> T) -> Option<T> {
        let context = self.create_context()?;
        let answer = self.make_current(context).then(query);
        self.destroy_context(context);
        answer
    }

    /// Before each upload, Mesa's llvmpipe looks through the work of all its other contexts, and
    /// can crash if another thread is freeing that. So its contexts take turns.
    fn take_turn(&self) -> DriverLock {
        static TURN: Mutex<()> = Mutex::new(());
        self.is_llvmpipe.then(|| sync::lock(&TURN))
    }

    fn create_context(&self) -> Option<Handle> {
        let Self { egl, display, api, .. } = *self;
        let wanted = [SURFACE_TYPE, PBUFFER_BIT, RENDERABLE_TYPE, api.renderable_bit, NONE];
        let (mut config, mut count) = (null_mut(), 0);
        // SAFETY: the display is initialised, both lists end in NONE, and one config is asked for.
        let context = unsafe {
            (egl.choose_config)(display, wanted.as_ptr(), &mut config, 1, &mut count);
            if count == 0 || (egl.bind_api)(api.id) == 0 {
                return None;
            }
            (egl.create_context)(display, config, null_mut(), api.attributes.as_ptr())
        };
        (!context.is_null()).then_some(context)
    }

    fn destroy_context(&self, context: Handle) {
        // EGL would keep a current context alive.
        if self.current() == context {
            self.release_thread();
        }
        // SAFETY: EGL checks its handles.
        unsafe { (self.egl.destroy_context)(self.display, context) };
    }

    fn make_current(&self, context: Handle) -> bool {
        // SAFETY: EGL checks its handles.
        unsafe { (self.egl.make_current)(self.display, null_mut(), null_mut(), context) != 0 }
    }

    fn current(&self) -> Handle {
        // SAFETY: it has no preconditions.
        unsafe { (self.egl.get_current_context)() }
    }

    /// Leaves this thread with no current context, and as if it had never used EGL.
    fn release_thread(&self) {
        self.make_current(null_mut());
        // SAFETY: it has no preconditions.
        unsafe { (self.egl.release_thread)() };
    }

    fn refusal(&self, action: &str) -> Error {
        // SAFETY: it has no preconditions.
        let code = unsafe { (self.egl.get_error)() };
        let message = format!("the driver would not {action} a GL context (EGL error {code:#x})");
        Error::new(ErrorKind::Graphics, message)
    }
}
