//! The clipboard and the primary selection, as the ICCCM has them.

use std::ffi::{c_int, c_long};
use std::time::{Duration, Instant};

use super::with;
use super::xlib::*;
use crate::app::clipboard::{LONGEST_PASTE, PATIENCE, Selection};

const ATOM: Atom = 4;
const LATIN_1: Atom = 31;

enum Transfer {
    Asked,
    /// Long text comes in pieces.
    Partial(Vec<u8>),
    Ended(Option<Vec<u8>>),
}

pub struct Selections {
    server: Server,
    /// It is never shown. It owns our selections, and takes in those of others.
    window: Window,
    /// For each [`Selection`], its name and the text last given to it.
    offers: [(Atom, String); 2],
    transfer: Transfer,
}

impl Selections {
    pub fn new(server @ Server { xlib, display }: Server) -> Self {
        const PROPERTY_CHANGES: c_long = 1 << 22;
        // SAFETY: see `xlib`.
        let window = unsafe {
            let window = (xlib.XCreateSimpleWindow)(
                display,
                (xlib.XDefaultRootWindow)(display),
                0,
                0,
                1,
                1,
                0,
                0,
                0,
            );
            (xlib.XSelectInput)(display, window, PROPERTY_CHANGES);
            window
        };
        let offers = [c"CLIPBOARD", c"PRIMARY"].map(|name| (server.atom(name), String::new()));
        Self { server, window, offers, transfer: Transfer::Ended(None) }
    }

    pub fn own(&mut self, selection: Selection, text: &str) {
        let (Server { xlib, display }, offer) = (self.server, &mut self.offers[selection as usize]);
        text.clone_into(&mut offer.1);
        // SAFETY: see `xlib`.
        unsafe { (xlib.XSetSelectionOwner)(display, offer.0, self.window, 0) };
    }

    /// False if `event` is not about a selection.
    pub fn handle(&mut self, event: &XEvent) -> bool {
        // SAFETY: an event is plain data, and its fields count only for its own kind.
        let (any, answer, change) = unsafe { (event.xany, event.xselection, event.xproperty) };
        match (any.type_0, &mut self.transfer) {
            _ if any.window != self.window => return false,
            (SELECTION_REQUEST, _) => self.answer(event),
            (SELECTION_NOTIFY, Transfer::Asked) => {
                self.transfer = match take_property(self.server, self.window, answer.property) {
                    Some((kind, _)) if kind == self.server.atom(c"INCR") => {
                        Transfer::Partial(Vec::new())
                    }
                    whole => Transfer::Ended(whole.map(|it| it.1)),
                };
            }
            (PROPERTY_NOTIFY, Transfer::Partial(bytes)) if change.state == 0 => {
                match take_property(self.server, self.window, change.atom) {
                    Some((_, piece)) if piece.is_empty() => {
                        self.transfer = Transfer::Ended(Some(std::mem::take(bytes)))
                    }
                    Some((_, piece)) if bytes.len() + piece.len() <= LONGEST_PASTE => {
                        bytes.extend(piece)
                    }
                    Some(_) => self.transfer = Transfer::Ended(None),
                    None => {}
                }
            }
            _ => {}
        }
        true
    }

    fn answer(&self, event: &XEvent) {
        // SAFETY: the event is a request.
        let (server, request) = (self.server, unsafe { event.xselectionrequest });
        let names = [c"TARGETS", c"UTF8_STRING", c"text/plain;charset=utf-8", c"TEXT", c"STRING"];
        let forms @ [list, utf8, mime, any, _] = names.map(|name| server.atom(name));
        let (to, form) = (request.requestor, request.target);
        let mut property = if request.property == 0 { form } else { request.property };
        match self.offers.iter().find(|offer| offer.0 == request.selection) {
            // SAFETY: see `xlib`. It reads that many longs.
            Some(_) if form == list => unsafe {
                (server.xlib.XChangeProperty)(
                    server.display,
                    to,
                    property,
                    ATOM,
                    32,
                    0,
                    forms.as_ptr().cast(),
                    forms.len() as c_int,
                );
            },
            Some((_, text)) if [utf8, mime, any].contains(&form) => {
                server.set_bytes(
                    to,
                    property,
                    if form == any { utf8 } else { form },
                    text.as_bytes(),
                );
            }
            Some((_, text)) if form == LATIN_1 => {
                let bytes: Vec<_> =
                    text.chars().map(|it| u8::try_from(it).unwrap_or(b'?')).collect();
                server.set_bytes(to, property, form, &bytes);
            }
            _ => property = 0,
        }
        server.send(to, 0, SELECTION_NOTIFY, |reply| {
            (reply.xselection.requestor, reply.xselection.selection) = (to, request.selection);
            (reply.xselection.target, reply.xselection.property) = (form, property);
            reply.xselection.time = request.time;
        });
    }
}

/// The type and the bytes of a property, which is then deleted.
fn take_property(
    Server { xlib, display }: Server,
    window: Window,
    property: Atom,
) -> Option<(Atom, Vec<u8>)> {
    let (mut kind, mut bits, mut count, mut left, mut start) = (0, 0, 0, 0, std::ptr::null_mut());
    let words = (LONGEST_PASTE / 4) as c_long;
    // SAFETY: see `xlib`. If it gives a pointer, that is to at least `count` bytes.
    unsafe {
        (xlib.XGetWindowProperty)(
            display, window, property, 0, words, 1, 0, &mut kind, &mut bits, &mut count, &mut left,
            &mut start,
        );
        let bytes = (!start.is_null())
            .then(|| std::slice::from_raw_parts(start, count as usize).to_vec())?;
        (xlib.XFree)(start.cast());
        (left == 0).then_some((kind, bytes))
    }
}

/// Waits for the selection's owner, while other events are handled as ever.
pub fn read(selection: Selection) -> Option<String> {
    let (own, utf8) = with(|link| {
        let Selections { server, window, ref offers, .. } = link.selections;
        let (name, text) = &offers[selection as usize];
        // SAFETY: see `xlib`.
        let owner = unsafe { (server.xlib.XGetSelectionOwner)(server.display, *name) };
        ((owner == window).then(|| text.clone()), server.atom(c"UTF8_STRING"))
    })?;
    if own.is_some() {
        return own;
    }
    match fetch(selection, utf8)? {
        Some(bytes) => Some(String::from_utf8_lossy(&bytes).into_owned()),
        None => Some(fetch(selection, LATIN_1)??.into_iter().map(char::from).collect()),
    }
}

/// The owner's answer, or none if it falls silent.
fn fetch(selection: Selection, form: Atom) -> Option<Option<Vec<u8>>> {
    with(|link| {
        let Selections { server, window, ref offers, .. } = link.selections;
        let (name, property) = (offers[selection as usize].0, server.atom(c"QUADRILLE_PASTE"));
        // SAFETY: see `xlib`.
        unsafe { (server.xlib.XConvertSelection)(server.display, name, form, property, window, 0) };
        link.selections.transfer = Transfer::Asked;
    });
    let (mut length, mut since) = (0, Instant::now());
    while since.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
        let ended = with(|link| {
            match &mut link.selections.transfer {
                Transfer::Ended(bytes) => return Some(bytes.take()),
                Transfer::Partial(bytes) if bytes.len() > length => {
                    (length, since) = (bytes.len(), Instant::now())
                }
                _ => {}
            }
            None
        })?;
        if ended.is_some() {
            return ended;
        }
    }
    None
}
