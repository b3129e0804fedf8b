//! Keeps one input for each place that panics, in the current folder, and lets the run go on.

use std::cell::RefCell;
use std::fs;
use std::panic;

struct Panic {
    file: String,
    line: u32,
    message: String,
}

thread_local! {
    static PANICS: RefCell<Vec<Panic>> = const { RefCell::new(Vec::new()) };
}

pub fn watch() {
    panic::set_hook(Box::new(|info| {
        let (file, line) = info.location().map_or(("", 0), |place| (place.file(), place.line()));
        let panic = Panic { file: file.into(), line, message: info.to_string() };
        PANICS.with_borrow_mut(|panics| panics.push(panic));
    }));
}

/// A panic that escapes is a `crash`, and so is one of the library's own that it catches. One of a
/// dependency's that it catches is kept as `caught`.
pub fn run(target: fn(&[u8]), input: &[u8]) {
    let escaped = panic::catch_unwind(|| target(input)).is_err();
    let library = env!("CARGO_MANIFEST_DIR").trim_end_matches("fuzz");
    for (age, Panic { file, line, message }) in PANICS.take().into_iter().rev().enumerate() {
        let is_crash = escaped && age == 0 || file.starts_with(library);
        let place: Vec<_> = file.rsplit('/').take(2).collect();
        let name =
            format!("{}-{}-{line}", if is_crash { "crash" } else { "caught" }, place.join("-"));
        if fs::metadata(&name).map_or(true, |kept| kept.len() > input.len() as u64) {
            eprintln!("{name}: {message}");
            fs::write(name, input).expect("the folder takes findings");
        }
    }
}
