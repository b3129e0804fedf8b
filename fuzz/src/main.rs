//! Every fuzz target in one program, for `scripts/fuzz`.
//!
//! `FUZZ_TARGET` names the target. With `FUZZ_SEEDS`, it writes seeds to that folder and ends.

#![no_main]

mod findings;
mod layout;
mod parsers;
mod seeds;

use std::env;
use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match env::var("FUZZ_TARGET").as_deref() {
    Ok("bmfont") => parsers::bmfont,
    Ok("font") => parsers::font,
    Ok("image") => parsers::image,
    Ok("layout") => layout::layout,
    Ok("level") => parsers::level,
    Ok("material") => parsers::material,
    Ok("sheet") => parsers::sheet,
    Ok("sound") => parsers::sound,
    name => panic!("FUZZ_TARGET names no target: {name:?}"),
});

fn start() {
    if let Some(folder) = env::var_os("FUZZ_SEEDS") {
        seeds::write(folder.as_ref());
        std::process::exit(0);
    }
    LazyLock::force(&TARGET);
    findings::watch();
}

libfuzzer_sys::fuzz_target!(init: start(), |input: &[u8]| findings::run(*TARGET, input));
