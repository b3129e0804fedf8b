//! Finds miniquad's connection and window.
//!
//! Only the connection that made a window gets its keys, and neither miniquad nor EGL hands that out.
//! But miniquad keeps its pointers on the stack, between our call to it and its call to us. They are
//! read through the kernel, so that a word which is no pointer is merely an error.

use std::fs::File;
use std::os::unix::fs::FileExt;

use super::client::Proxy;

const WORD: usize = size_of::<usize>();

/// The display and the toplevel. `top` is an address in a frame that has called miniquad.
#[inline(never)]
pub fn find(top: usize) -> Option<[Proxy; 2]> {
    let memory = File::open("/proc/self/mem").ok()?;
    let bottom = (&raw const memory).addr().next_multiple_of(WORD);
    let mut stack = vec![0usize; top.checked_sub(bottom)? / WORD];
    memory.read_exact_at(bytemuck::cast_slice_mut(&mut stack), bottom as u64).ok()?;
    stack.sort_unstable();
    stack.dedup();

    let words = |address: usize| {
        let mut words = [0usize; 4];
        memory
            .read_exact_at(bytemuck::cast_slice_mut(&mut words), address as u64)
            .ok()
            .map(|()| words)
    };
    // A proxy starts with its interface, its listener, its id and its display, and an interface with its name.
    let display_of = |address: usize, name: &[u8]| {
        let [interface, _, _, display] = words(address)?;
        bytemuck::bytes_of(&words(words(interface)?[0])?).starts_with(name).then_some(display)
    };
    let display = *stack.iter().find(|it| display_of(**it, b"wl_display\0") == Some(**it))?;
    let toplevel = *stack.iter().find(|it| display_of(**it, b"xdg_toplevel\0") == Some(display))?;
    Some([display, toplevel].map(|address| Proxy(std::ptr::with_exposed_provenance_mut(address))))
}
