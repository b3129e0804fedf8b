//! Objects, requests and events, on libwayland.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use crate::library::{library, symbol};

type Dispatcher =
    unsafe extern "C" fn(Handler, Proxy, u32, *const c_void, *const Argument) -> c_int;

library! {
    Client = "libwayland-client.so.0";
    wl_display_roundtrip(Proxy) -> c_int;
    wl_display_flush(Proxy) -> c_int;
    wl_proxy_marshal_array(Proxy, u32, *mut Argument);
    wl_proxy_marshal_array_constructor_versioned(Proxy, u32, *mut Argument, *const Interface, u32) -> Proxy;
    wl_proxy_add_dispatcher(Proxy, Dispatcher, Handler, *mut c_void) -> c_int;
    wl_proxy_get_version(Proxy) -> u32;
    wl_proxy_get_listener(Proxy) -> *const unsafe extern "C" fn(*mut c_void, Proxy, i32, i32, *mut c_void);
    wl_proxy_get_user_data(Proxy) -> *mut c_void;
    wl_proxy_destroy(Proxy);
}

pub fn client() -> &'static Client {
    Client::get().expect("it was loaded before the first proxy was made")
}

/// One value of a message. Which field it has follows from the protocol.
#[derive(Clone, Copy)]
#[repr(C)]
pub union Argument {
    pub number: u32,
    pub signed: i32,
    pub string: *const c_char,
    pub object: Proxy,
    pub array: *const Array,
}

/// Where a request has the object that it makes.
pub const NEW: Argument = Argument { string: null() };

#[repr(C)]
pub struct Array {
    pub bytes: usize,
    capacity: usize,
    pub start: *const u32,
}

/// What is called with an event: its object, its number and its arguments.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Handler(*const ());

/// An object of the connection. It must be alive whenever it is used, and a message must have the
/// arguments that its protocol gives it.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Proxy(pub *mut c_void);

type Handle = unsafe fn(Proxy, u32, *const Argument);

impl Proxy {
    pub unsafe fn send(self, request: u32, arguments: &mut [Argument]) {
        // SAFETY: see the type.
        unsafe { (client().wl_proxy_marshal_array)(self, request, arguments.as_mut_ptr()) }
    }

    /// Sends a request that makes an object of its own version.
    pub unsafe fn make(
        self,
        request: u32,
        arguments: &mut [Argument],
        kind: *const Interface,
    ) -> Self {
        // SAFETY: see the type.
        unsafe {
            let version = (client().wl_proxy_get_version)(self);
            (client().wl_proxy_marshal_array_constructor_versioned)(
                self,
                request,
                arguments.as_mut_ptr(),
                kind,
                version,
            )
        }
    }

    /// Has this registry bind the global `name`.
    pub unsafe fn bind(self, name: u32, kind: *const Interface, version: u32) -> Self {
        // SAFETY: see the type.
        unsafe {
            let mut arguments = [
                Argument { number: name },
                Argument { string: (*kind).name },
                Argument { number: version },
                NEW,
            ];
            (client().wl_proxy_marshal_array_constructor_versioned)(
                self,
                0,
                arguments.as_mut_ptr(),
                kind,
                version,
            )
        }
    }

    pub unsafe fn listen(self, handle: Handle) -> Self {
        unsafe extern "C" fn dispatch(
            handler: Handler,
            proxy: Proxy,
            event: u32,
            _: *const c_void,
            arguments: *const Argument,
        ) -> c_int {
            // SAFETY: the handler was made from such a function, for this object's events.
            unsafe { std::mem::transmute::<*const (), Handle>(handler.0)(proxy, event, arguments) };
            0
        }
        // SAFETY: see the type.
        unsafe {
            (client().wl_proxy_add_dispatcher)(
                self,
                dispatch,
                Handler(handle as *const ()),
                null_mut(),
            )
        };
        self
    }

    /// `request` is the one that destroys it, if it has one.
    pub unsafe fn destroy(self, request: Option<u32>) {
        // SAFETY: see the type.
        unsafe {
            request.inspect(|request| self.send(*request, &mut []));
            (client().wl_proxy_destroy)(self);
        }
    }
}

/// A string of an event, which may be null.
pub unsafe fn text(argument: Argument) -> String {
    // SAFETY: the caller knows it for a string.
    unsafe { if argument.string.is_null() { c"" } else { CStr::from_ptr(argument.string) } }
        .to_string_lossy()
        .into_owned()
}

#[repr(C)]
pub struct Interface {
    name: *const c_char,
    version: c_int,
    request_count: c_int,
    requests: *const Message,
    event_count: c_int,
    events: *const Message,
}

#[repr(C)]
struct Message {
    name: *const c_char,
    signature: *const c_char,
    kinds: *const *const Interface,
}

impl Interface {
    /// One of Wayland's own, such as `wl_seat`.
    pub fn core(name: &str) -> *const Self {
        symbol("libwayland-client.so.0", &format!("{name}_interface"))
            .expect("libwayland has it")
            .cast()
    }

    /// Version 1 of an extension's, from its requests and its events, each as `name:signature`. An event
    /// that makes an object makes one of the kind `made`.
    pub fn new(name: &str, [requests, events]: [&str; 2], made: *const Self) -> *const Self {
        let string =
            |text: &str| CString::new(text).expect("it is a literal").into_raw().cast_const();
        let messages = |list: &str| -> &[Message] {
            let message = |(name, signature): (&str, &str)| {
                let kinds = [if signature == "n" { made } else { null() }, null(), null(), null()];
                Message {
                    name: string(name),
                    signature: string(signature),
                    kinds: Vec::leak(kinds.into()).as_ptr(),
                }
            };
            Vec::leak(list.split(' ').filter_map(|it| it.split_once(':')).map(message).collect())
        };
        let (requests, events) = (messages(requests), messages(events));
        Box::leak(Box::new(Self {
            name: string(name),
            version: 1,
            request_count: requests.len() as c_int,
            requests: requests.as_ptr(),
            event_count: events.len() as c_int,
            events: events.as_ptr(),
        }))
    }
}
