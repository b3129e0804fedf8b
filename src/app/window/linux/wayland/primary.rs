//! The primary selection, by the protocol `primary-selection-unstable-v1`.

use std::ffi::CStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::ptr::null;
use std::sync::Arc;

use super::client::*;
use super::with;
use crate::app::clipboard::{LONGEST_PASTE, PATIENCE};

/// The best first.
const FORMS: [&CStr; 3] = [c"text/plain;charset=utf-8", c"UTF8_STRING", c"text/plain"];
/// The request of an offer or a source.
const DESTROY: Option<u32> = Some(1);

pub struct Primary {
    manager: Proxy,
    device: Proxy,
    source_kind: *const Interface,
    /// Set while the selection is ours.
    own: Option<(Proxy, Arc<str>)>,
    /// The selection, with the index of the best form that it has.
    offer: Option<(Proxy, usize)>,
    /// That index for the offer that is being announced.
    best_form: usize,
}

impl Primary {
    /// `bind` takes a global's name and requests.
    pub fn new(seat: Proxy, bind: impl Fn(&str, &str) -> Option<Proxy>) -> Option<Self> {
        let manager = bind(
            "zwp_primary_selection_device_manager_v1",
            "create_source:n get_device:no destroy:",
        )?;
        let kind = |name, messages, made| {
            Interface::new(&format!("zwp_primary_selection_{name}_v1"), messages, made)
        };
        let source_kind = kind("source", ["offer:s destroy:", "send:sh cancelled:"], null());
        let offer = kind("offer", ["receive:sh destroy:", "offer:s"], null());
        let device =
            kind("device", ["set_selection:?ou destroy:", "data_offer:n selection:?o"], offer);
        // SAFETY: see `Proxy`.
        let device = unsafe {
            manager.make(1, &mut [NEW, Argument { object: seat }], device).listen(on_device)
        };
        Some(Self { manager, device, source_kind, own: None, offer: None, best_form: 0 })
    }

    pub fn own(&mut self, text: &str, serial: u32) {
        // SAFETY: see `Proxy`.
        unsafe {
            let source = self.manager.make(0, &mut [NEW], self.source_kind).listen(on_source);
            FORMS.iter().for_each(|form| source.send(0, &mut [Argument { string: form.as_ptr() }]));
            self.device.send(0, &mut [Argument { object: source }, Argument { number: serial }]);
            self.own.replace((source, text.into())).inspect(|(old, _)| old.destroy(DESTROY));
        }
    }

    pub fn read(&self, display: Proxy) -> Option<String> {
        if let Some((_, text)) = &self.own {
            return Some(text.to_string());
        }
        let ((offer, form), (mut reader, writer)) = (self.offer?, std::io::pipe().ok()?);
        let form = Argument { string: FORMS.get(form)?.as_ptr() };
        // SAFETY: see `Proxy`. libwayland copies the pipe's end.
        unsafe {
            offer.send(0, &mut [form, Argument { signed: writer.as_raw_fd() }]);
            (client().wl_display_flush)(display);
        }
        drop(writer);
        let (mut bytes, mut piece) = (Vec::new(), vec![0; 1 << 16]);
        let mut wait = libc::pollfd { fd: reader.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: there is one, and it is open.
        let mut is_ready = || unsafe { libc::poll(&mut wait, 1, PATIENCE.as_millis() as i32) } > 0;
        while bytes.len() <= LONGEST_PASTE && is_ready() {
            match reader.read(&mut piece).ok()? {
                0 => return Some(String::from_utf8_lossy(&bytes).into_owned()),
                count => bytes.extend(&piece[..count]),
            }
        }
        None
    }
}

unsafe fn on_device(_: Proxy, event: u32, arguments: *const Argument) {
    // SAFETY: see `Proxy`.
    with(|state| unsafe {
        let (Some(primary), offer) = (&mut state.primary, (*arguments).object) else { return };
        if event == 0 {
            offer.listen(on_offer);
            primary.best_form = FORMS.len();
        } else {
            let new = (!offer.0.is_null()).then_some((offer, primary.best_form));
            std::mem::replace(&mut primary.offer, new)
                .filter(|old| old.0 != offer)
                .inspect(|old| old.0.destroy(DESTROY));
        }
    });
}

unsafe fn on_offer(_: Proxy, _: u32, arguments: *const Argument) {
    // SAFETY: see `Proxy`.
    let form = FORMS.iter().position(|it| *it == unsafe { CStr::from_ptr((*arguments).string) });
    with(|state| {
        state
            .primary
            .iter_mut()
            .for_each(|it| it.best_form = it.best_form.min(form.unwrap_or(usize::MAX)))
    });
}

unsafe fn on_source(_: Proxy, event: u32, arguments: *const Argument) {
    // SAFETY: see `Proxy`. The file is ours to close.
    with(|state| unsafe {
        let Some(Primary { own, .. }) = &mut state.primary else { return };
        if event != 0 {
            own.take().inspect(|(source, _)| source.destroy(DESTROY));
        } else if let (mut file, Some((_, text))) =
            (File::from_raw_fd((*arguments.add(1)).signed), own.clone())
        {
            // The reader may be slow.
            std::thread::spawn(move || file.write_all(text.as_bytes()));
        }
    });
}
