//! Every backend, and every version of OpenGL, gives that picture too.

use quadrille::prelude::*;

use super::scene::{Assets, Scene};
use super::{Shot, assert_one_picture};
use crate::child::Program;
use crate::screen::*;

fn config() -> Config {
    super::config().chunk_size(128)
}

/// Draws the scene through the code for Metal, and compares that with the merged shot on OpenGL.
pub fn check_metal(metal: &mut Headless, seed: u64, assets: &mut Assets, on_gl: &Shot) {
    // Earlier frames decide which page of the atlas a glyph is on, so both record the same ones.
    let [.., found] = super::MODES
        .map(|_| Shot::take(metal, Batching::Merged, |canvas| Scene::draw(seed, assets, canvas)));
    super::forks::check(metal, Batching::Merged, seed, assets, &found);
    assert_eq!(found.stats.problems, [], "seed {seed}");
    // Metal's window has its rows the other way up, so a value between two vertices can round the other way.
    assert_one_picture(&found.image, &on_gl.image, 1, seed, "metal");
    assert_eq!(found.stats.draw_calls, on_gl.stats.draw_calls, "seed {seed}");
}

#[test]
#[ignore = "needs Mesa"]
fn every_version_of_opengl_gives_one_picture() {
    let program = Program::new(|| {
        let (mut screen, assets) = (Headless::new(config())?, Assets::new(false));
        screen.warm_up([])?;
        let version = quadrille::miniquad::GlContext::new();
        println!("{}", quadrille::miniquad::RenderingBackend::info(&version).gl_version_string);
        screen = Headless::new(config())?;
        let image = screen.render(|canvas| Scene::draw(1, &assets, canvas))?;
        assert!(screen.stats().problems.is_empty());
        image.save("scene.png")
    });
    // With only 2.1 on the desktop, the search goes on to OpenGL ES.
    let versions = [
        ("3.3", "330", "3.3 (Core Profile)"),
        ("3.2", "150", "3.2 (Core Profile)"),
        ("3.1", "140", "3.1 (Core Profile)"),
        ("2.1", "330", "OpenGL ES 3.0"),
    ];
    let images = versions.map(|(gl, glsl, reported)| {
        let outcome = program.run(&[
            ("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json"),
            ("MESA_GL_VERSION_OVERRIDE", gl),
            ("MESA_GLSL_VERSION_OVERRIDE", glsl),
            ("MESA_GLES_VERSION_OVERRIDE", "3.0"),
        ]);
        outcome.assert_prints(reported);
        Image::open(program.folder.join("scene.png")).unwrap()
    });
    assert!(ink(&images[0]) > 100.0);
    for (image, (version, ..)) in images.iter().zip(versions) {
        assert_one_picture(image, &images[0], 2, 1, version);
    }
}
