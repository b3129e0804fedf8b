//! The system's shared libraries, opened when first needed, so that building needs no headers.
#![allow(unsafe_code)]

use std::ffi::{CString, c_void};

/// The address of `name` in the library `file`, which then stays loaded.
pub(crate) fn symbol(file: &str, name: &str) -> Option<*mut c_void> {
    let (file, name) = (CString::new(file).ok()?, CString::new(name).ok()?);
    // SAFETY: both strings outlive the calls, and the handle is used only if there is one.
    unsafe {
        let library = libc::dlopen(file.as_ptr(), libc::RTLD_LAZY);
        (!library.is_null()).then(|| libc::dlsym(library, name.as_ptr()))
    }
    .filter(|address| !address.is_null())
}

/// Declares a struct with some of a library's functions. Its `get` gives none if any is missing.
macro_rules! library {
    ($name:ident = $file:literal; $($function:ident($($argument:tt)*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case, clippy::type_complexity)]
        pub struct $name {
            $(pub $function: unsafe extern "C" fn($($argument)*) $(-> $result)?,)*
        }

        impl $name {
            #[allow(clippy::missing_transmute_annotations)]
            pub fn get() -> Option<&'static Self> {
                static LOADED: std::sync::OnceLock<Option<$name>> = std::sync::OnceLock::new();
                let load = || Some(Self {$(
                    $function: {
                        let address = $crate::sound::output::library::symbol($file, stringify!($function))?;
                        // SAFETY: the declaration is that of the library's header.
                        unsafe { std::mem::transmute(address) }
                    },
                )*});
                LOADED.get_or_init(load).as_ref()
            }
        }
    };
}
pub(crate) use library;
