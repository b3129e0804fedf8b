//! Objective-C's objects, strings and pools.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};

use objc::runtime::Object;
use objc::{class, msg_send, sel, sel_impl};

pub(crate) type Id = *mut Object;

#[link(name = "objc")]
unsafe extern "C" {
    pub(crate) fn objc_autoreleasePoolPush() -> *mut c_void;
    pub(crate) fn objc_autoreleasePoolPop(pool: *mut c_void);
}

/// Calls `work`, and then frees what that has autoreleased.
pub(crate) fn pooled<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: the pool is popped on its own thread, after any that were pushed inside it.
    unsafe {
        let pool = objc_autoreleasePoolPush();
        let result = work();
        objc_autoreleasePoolPop(pool);
        result
    }
}

/// A reference that keeps an object alive. It may be nil, which ignores every message.
pub(crate) struct Owned(Id);

impl Owned {
    /// Takes the result of a method whose name starts with `new`, `alloc` or `init`.
    pub unsafe fn new(object: Id) -> Self {
        Self(object)
    }

    /// Takes the result of any other.
    pub unsafe fn retained(object: Id) -> Self {
        // SAFETY: the caller gives an object or nil.
        Self(unsafe { msg_send![object, retain] })
    }

    pub fn id(&self) -> Id {
        self.0
    }
}

impl Clone for Owned {
    fn clone(&self) -> Self {
        // SAFETY: it is alive.
        unsafe { Self::retained(self.0) }
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: this reference is ours.
        let () = unsafe { msg_send![self.0, release] };
    }
}

pub(crate) fn string(text: &str) -> Owned {
    const UTF_8: usize = 4;
    // SAFETY: it copies that many bytes.
    unsafe {
        let blank: Id = msg_send![class!(NSString), alloc];
        Owned(msg_send![blank, initWithBytes: text.as_ptr() length: text.len() encoding: UTF_8])
    }
}

/// The text of an `NSString`, or none for nil.
pub(crate) unsafe fn text(string: Id) -> Option<String> {
    // SAFETY: the caller gives a string, whose bytes end in a zero.
    unsafe {
        let bytes: *const c_char = msg_send![string.as_ref()?, UTF8String];
        Some(CStr::from_ptr(bytes.as_ref()?).to_string_lossy().into_owned())
    }
}
