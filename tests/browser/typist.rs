//! The suite's typist, for browsers and Wine.

#[path = "../suite/window/typist.rs"]
mod typist;

fn main() -> quadrille::Result<()> {
    let config = quadrille::Config::new().fullscreen(std::env::args().len() > 1);
    let config = config.transparent(cfg!(target_arch = "wasm32"));
    typist::run(config, |app, text| app.log(format_args!("> {text}")))
}
