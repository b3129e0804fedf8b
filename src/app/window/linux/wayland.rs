//! Wayland features that winit lacks, on winit's connection: selections, keyboard layout and dropped files.

use std::ffi::c_void;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;

use wayland_client::backend::Backend;
use wayland_client::protocol::{wl_data_device_manager::WlDataDeviceManager, wl_seat::WlSeat};
use wayland_client::{Connection as Link, EventQueue, globals::registry_queue_init};
use winit::event_loop::OwnedDisplayHandle;
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use winit::platform::wayland::EventLoopBuilderExtWayland;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Window, WindowAttributes};

use super::super::keyboard::physical_key;
use super::super::system::{self, Connection, System, no_display};
use super::seat::Seat;
use crate::app::controls::Ability;
use crate::app::program::Program;
use crate::app::{App, Config, DroppedFile, variables};
use crate::error::Result;
use crate::platform::sync;

const LIBRARIES: [(&str, &str); 4] = [
    ("libwayland-client.so.0", "libwayland-client0"),
    ("libwayland-egl.so.1", "libwayland-egl1"),
    ("libxkbcommon.so.0", "libxkbcommon0"),
    ("libEGL.so.1", "libegl1"),
];

/// The outer error says why there is no compositor to try.
pub(super) fn connect() -> Result<Result<Connection>, String> {
    // A compositor that starts a program may hand it a connected socket instead of a name.
    if variables::read("WAYLAND_SOCKET").is_none() {
        let name = variables::read("WAYLAND_DISPLAY").ok_or("WAYLAND_DISPLAY is not set")?;
        let folder = PathBuf::from(variables::read("XDG_RUNTIME_DIR").unwrap_or_default());
        UnixStream::connect(folder.join(&name)).map_err(|_| {
            format!("no compositor accepts a connection at WAYLAND_DISPLAY={}", name.display())
        })?;
    }
    super::require(&LIBRARIES)?;
    Ok(system::new_loop(|it| _ = it.with_wayland().with_any_thread(true)).and_then(|event_loop| {
        let system = Wayland::new(event_loop.owned_display_handle()).map_err(no_display)?;
        Ok((event_loop, Box::new(system) as _))
    }))
}

struct Wayland {
    seat: Seat,
    queue: EventQueue<Seat>,
    display: *mut c_void,
    has_primary: bool,
    /// Keeps the display open, so it must be dropped last.
    _owner: OwnedDisplayHandle,
}

impl Wayland {
    fn new(owner: OwnedDisplayHandle) -> Result<Self, Box<dyn std::error::Error>> {
        let RawDisplayHandle::Wayland(handle) = owner.display_handle()?.as_raw() else {
            Err("It is not Wayland")?
        };
        let display = handle.display.as_ptr();
        // SAFETY: the display outlives all that is made on it.
        let backend = unsafe { Backend::from_foreign_display(display.cast()) };
        let (globals, mut queue) = registry_queue_init(&Link::from_backend(backend))?;
        let (handle, mut seat) = (queue.handle(), Seat::default());
        if let Ok(devices) = globals.bind::<WlSeat, _, _>(&handle, 3..=4, ()) {
            let manager = globals.bind::<WlDataDeviceManager, _, _>(&handle, 3..=3, ());
            manager.map(|it| it.get_data_device(&devices, &handle, ())).ok();
        }
        // The first round trip brings the seat's devices, and the second the keyboard's layout.
        (0..2).try_for_each(|_| queue.roundtrip(&mut seat).map(drop))?;
        let is_primary = |name: &str| name == "zwp_primary_selection_device_manager_v1";
        let has_primary =
            globals.contents().with_list(|all| all.iter().any(|it| is_primary(&it.interface)));
        Ok(Self { seat, queue, display, has_primary, _owner: owner })
    }
}

impl System for Wayland {
    fn lacks(&self) -> &'static [Ability] {
        &[Ability::PrimarySelection, Ability::Position, Ability::AlwaysOnTop]
            [self.has_primary.into()..]
    }

    fn always_scales(&self) -> bool {
        true
    }

    // With vsync in the driver, a swap would block for as long as the window is hidden.
    fn paces_frames(&self) -> bool {
        true
    }

    fn prepare(&self, attributes: WindowAttributes, _: &Config) -> WindowAttributes {
        super::with_name(attributes)
    }

    fn attach(&mut self, window: &Arc<Window>, app: &mut App) {
        use copypasta::wayland_clipboard::create_clipboards_from_external as selections;
        // SAFETY: each clipboard is stored with the window, which keeps the display open.
        let (primary, clipboard) = unsafe { selections(self.display) };
        *sync::lock(&app.selections) =
            [system::store(clipboard, window), system::store(primary, window)];
    }

    fn characters(&self) -> Box<dyn Fn(u32, bool) -> Option<char> + '_> {
        Box::new(|code, is_shifted| self.seat.character(code, is_shifted))
    }

    fn poll(&mut self, program: &mut Program) {
        self.queue.dispatch_pending(&mut self.seat).ok();
        for key in
            self.seat.held.drain(..).filter_map(|it| physical_key(PhysicalKey::from_scancode(it)))
        {
            program.app().input.hold(key);
        }
        for file in self.seat.dropped.drain(..).filter_map(DroppedFile::read) {
            program.app().input.dropped.push(file);
        }
    }
}
