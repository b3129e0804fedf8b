//! Times one of Quadrille's benchmark scenes on macroquad, in a window. `scripts/compare` runs it.
//!
//! ```text
//! quadrille-peers SCENE VARIANT     times the scene
//! quadrille-peers SCENE             lists the variants that are meant for the scene
//! ```

#[path = "../../shared/clock.rs"]
mod clock;
mod draw;
mod variant;
#[path = "../../scenes/workload.rs"]
mod workload;

use std::process::ExitCode;

use macroquad::Window;
use macroquad::window::next_frame;

use clock::Clock;
use draw::Assets;
use variant::VARIANTS;
use workload::{Scene, Workload};

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let result = match &args[..] {
        [scene] => Scene::named(scene).map(list_variants),
        [scene, variant] => Scene::named(scene).and_then(|scene| time_in_window(scene, variant)),
        _ => Err("usage: quadrille-peers SCENE [VARIANT]".into()),
    };
    result
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn list_variants(scene: Scene) {
    for variant in VARIANTS.iter().filter(|variant| variant.suits(scene)) {
        println!("{}", variant.name);
    }
}

fn time_in_window(scene: Scene, variant_name: &str) -> Result<(), String> {
    let variant = VARIANTS.iter().find(|variant| variant.name == variant_name);
    let variant = variant.ok_or(format!("there is no variant {variant_name:?}"))?;
    let font = scene.font()?;

    Window::from_config(variant.conf(), async move {
        let assets = Assets::load(&font);
        if variant.atlas {
            macroquad::texture::build_textures_atlas();
        }
        let (mut workload, mut clock) = (Workload::new(scene), Clock::default());
        while !clock.tick_in_window() {
            workload.advance();
            draw::frame(&assets, &workload);
            next_frame().await;
        }
    });
    Ok(())
}
