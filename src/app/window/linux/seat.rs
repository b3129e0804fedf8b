//! The Wayland seat events that winit does not expose or subscribe to: the keymap, held keys and drops.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::os::fd::AsFd;
use std::os::unix::{ffi::OsStringExt, fs::FileExt, net::UnixStream};
use std::path::PathBuf;
use std::ptr::{NonNull, null};
use std::sync::OnceLock;
use std::time::Duration;

use wayland_client::globals::GlobalListContents;
use wayland_client::protocol::wl_data_device::{self, Event as Drag, WlDataDevice};
use wayland_client::protocol::wl_data_device_manager::{DndAction, WlDataDeviceManager};
use wayland_client::protocol::wl_data_offer::{Event as Offered, WlDataOffer};
use wayland_client::protocol::wl_keyboard::{Event as Keys, WlKeyboard};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{Capability, Event as Plugged, WlSeat};
use wayland_client::{Connection as Link, Dispatch, Proxy, QueueHandle, WEnum};
use xkbcommon_dl::{self as xkb, xkbcommon_handle};

const FILE_LIST: &str = "text/uri-list";

type Queue = QueueHandle<Seat>;
/// Set if an offer has a [`FILE_LIST`].
type HasFiles = OnceLock<()>;

#[derive(Default)]
pub struct Seat {
    keyboard: Option<WlKeyboard>,
    keymap: Option<Keymap>,
    layout: u32,
    /// The scan codes of the keys that were already down when the window got the focus.
    pub held: Vec<u32>,
    dragged: Option<WlDataOffer>,
    pub dropped: Vec<PathBuf>,
}

impl Seat {
    pub fn character(&self, code: u32, is_shifted: bool) -> Option<char> {
        let (get, mut symbols) = (&xkbcommon_handle().xkb_keymap_key_get_syms_by_level, null());
        let (keymap, code) = (self.keymap.as_ref()?.0.as_ptr(), code + super::CODE_OFFSET);
        let (layout, level) = (self.layout, is_shifted.into());
        // SAFETY: the keymap is alive and takes any indices. The result is the length of `symbols`.
        unsafe { (get(keymap, code, layout, level, &mut symbols) > 0).then(|| *symbols) }
            .and_then(super::character)
    }
}

struct Keymap(NonNull<xkb::xkb_keymap>);

impl Keymap {
    fn read(file: &File, bytes: usize) -> Option<Self> {
        use xkb::{xkb_context_flags::*, xkb_keymap_compile_flags::*, xkb_keymap_format::*};
        let (xkb, mut source) = (xkbcommon_handle(), vec![0; bytes + 1]);
        file.read_exact_at(&mut source[..bytes], 0).ok()?;
        let (text, parse) = (source.as_ptr().cast(), &xkb.xkb_keymap_new_from_string);
        let (format, flags) = (XKB_KEYMAP_FORMAT_TEXT_V1, XKB_KEYMAP_COMPILE_NO_FLAGS);
        // SAFETY: the text ends in a zero, and a keymap holds on to its context.
        unsafe {
            let context = NonNull::new((xkb.xkb_context_new)(XKB_CONTEXT_NO_FLAGS))?.as_ptr();
            let keymap = parse(context, text, format, flags);
            (xkb.xkb_context_unref)(context);
            NonNull::new(keymap).map(Self)
        }
    }
}

impl Drop for Keymap {
    fn drop(&mut self) {
        // SAFETY: this value owns one reference to the keymap.
        unsafe { (xkbcommon_handle().xkb_keymap_unref)(self.0.as_ptr()) };
    }
}

wayland_client::delegate_noop!(Seat: WlDataDeviceManager);

impl Dispatch<WlRegistry, GlobalListContents> for Seat {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Link,
        _: &Queue,
    ) {
    }
}

impl Dispatch<WlSeat, ()> for Seat {
    fn event(it: &mut Self, seat: &WlSeat, event: Plugged, _: &(), _: &Link, queue: &Queue) {
        if let Plugged::Capabilities { capabilities: WEnum::Value(devices) } = event {
            it.keyboard.take().inspect(WlKeyboard::release);
            it.keyboard =
                devices.contains(Capability::Keyboard).then(|| seat.get_keyboard(queue, ()));
        }
    }
}

impl Dispatch<WlKeyboard, ()> for Seat {
    fn event(it: &mut Self, _: &WlKeyboard, event: Keys, _: &(), _: &Link, _: &Queue) {
        match event {
            Keys::Keymap { fd, size, .. } => it.keymap = Keymap::read(&fd.into(), size as usize),
            Keys::Modifiers { group, .. } => it.layout = group,
            Keys::Enter { keys, .. } => {
                it.held = keys.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
            }
            Keys::Leave { .. } => it.held.clear(),
            _ => {}
        }
    }
}

impl Dispatch<WlDataOffer, HasFiles> for Seat {
    fn event(_: &mut Self, _: &WlDataOffer, event: Offered, files: &HasFiles, _: &Link, _: &Queue) {
        if matches!(event, Offered::Offer { mime_type } if mime_type == FILE_LIST) {
            files.get_or_init(|| ());
        }
    }
}

impl Dispatch<WlDataDevice, ()> for Seat {
    wayland_client::event_created_child!(Seat, WlDataDevice, [
        wl_data_device::EVT_DATA_OFFER_OPCODE => (WlDataOffer, HasFiles::new())
    ]);

    fn event(it: &mut Self, _: &WlDataDevice, event: Drag, _: &(), link: &Link, _: &Queue) {
        let spent = match event {
            Drag::Enter { serial, id: Some(offer), .. }
                if offer.data().and_then(HasFiles::get).is_some() =>
            {
                offer.accept(serial, Some(FILE_LIST.into()));
                offer.set_actions(DndAction::Copy, DndAction::Copy);
                it.dragged.replace(offer)
            }
            Drag::Drop => it.dragged.take().inspect(|offer| {
                it.dropped.extend(paths(offer, link).unwrap_or_default());
                offer.finish();
            }),
            Drag::Leave => it.dragged.take(),
            Drag::Enter { id, .. } | Drag::Selection { id } => id,
            _ => None,
        };
        spent.inspect(WlDataOffer::destroy);
    }
}

/// Reads the dropped paths from `offer`. It blocks on the source program, with a read timeout of 2 seconds.
fn paths(offer: &WlDataOffer, link: &Link) -> Option<Vec<PathBuf>> {
    const LONGEST_LIST: u64 = 1 << 24;
    let ((ours, theirs), mut list) = (UnixStream::pair().ok()?, String::new());
    offer.receive(FILE_LIST.into(), theirs.as_fd());
    drop(theirs);
    link.flush().ok().and(ours.set_read_timeout(Some(Duration::from_secs(2))).ok())?;
    ours.take(LONGEST_LIST).read_to_string(&mut list).ok()?;
    let path = |address: &str| {
        let path = address.strip_prefix("file://")?.trim_start_matches("localhost");
        let bytes = percent_encoding::percent_decode_str(path).collect();
        path.starts_with('/').then(|| OsString::from_vec(bytes).into())
    };
    Some(list.lines().filter_map(path).collect())
}
