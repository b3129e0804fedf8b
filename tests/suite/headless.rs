//! `Headless`, and the checks on `Config`.

use std::sync::Barrier;
use std::thread;

use quadrille::prelude::*;

use crate::screen::base_config;
use quadrille::{Error, ErrorKind, Result};

use crate::child::Program;

fn small() -> Headless {
    Headless::new(base_config().size(32, 32)).unwrap()
}

fn solid(color: [u8; 4]) -> Texture {
    Texture::new(Image::filled(2, 2, color.into()).unwrap())
}

fn cover(canvas: &mut Canvas, texture: &Texture) {
    canvas.draw_sprite(texture, Sprite::in_rect(Rect::new(0.0, 0.0, 32.0, 32.0)));
}

#[test]
fn the_image_is_in_device_pixels_and_the_canvas_in_logical_ones() {
    let mut headless = Headless::new(base_config().size(20, 10).scale(1.5)).unwrap();
    let image = headless.render(|canvas| {
        assert_eq!((canvas.size(), canvas.scale()), (vec2(20.0, 10.0), 1.5));
        canvas.clear(Color::BLUE);
        canvas.draw_rect(Rect::new(0.0, 0.0, 4.0, 2.0), Color::RED);
    });
    let image = image.unwrap();
    assert_eq!((image.width(), image.height()), (30, 15));
    assert_eq!(image.pixel(5, 2), [255, 0, 0, 255]);
    assert_eq!([image.pixel(6, 2), image.pixel(5, 3)], [[0, 0, 255, 255]; 2]);
}

#[test]
fn each_step_is_a_sixtieth_of_a_second_and_sees_the_last_stats() {
    let mut headless = small();
    for frame in 0..90 {
        let step = headless.step(|canvas, app| {
            assert_eq!((app.dt(), app.fps()), (1.0 / 60.0, 60.0));
            assert!((app.time() - f64::from(frame) / 60.0).abs() < 1e-9);
            assert_eq!(app.stats().draw_calls, if frame == 0 { 0 } else { 1 });
            canvas.draw_circle(vec2(8.0, 8.0), 4.0, Color::RED);
        });
        step.unwrap();
    }
}

#[test]
fn there_is_no_image_before_the_first_frame() {
    assert_eq!(small().image().unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn a_failed_frame_returns_its_error_and_spoils_no_later_one() {
    let text = |canvas: &mut Canvas| canvas.draw_text("Ag", Vec2::ZERO, &TextStyle::new(20.0));
    let mut headless = small();
    let failed = headless.render(|canvas| {
        text(canvas);
        Err(Error::other("no exit"))
    });
    assert_eq!(failed.unwrap_err().to_string(), "no exit");
    let image = headless.render(text).unwrap();
    assert_eq!(image.as_bytes(), small().render(text).unwrap().as_bytes());
    assert!(image.as_bytes().chunks(4).any(|pixel| pixel[0] > 200));
}

#[test]
fn several_on_one_thread_keep_their_own_pictures() {
    let (red, green) = ([255, 0, 0, 255], [0, 255, 0, 255]);
    let (mut outer, mut inner) = (small(), small());
    let step = outer.step(|canvas, _| {
        cover(canvas, &solid(red));
        drop(small());
        inner.step(|canvas, _| cover(canvas, &solid(green)))
    });
    step.unwrap();
    assert_eq!(inner.image().unwrap().pixel(9, 9), green);
    drop(inner);
    assert_eq!(outer.image().unwrap().pixel(9, 9), red);
}

#[test]
fn threads_draw_at_once_and_share_a_texture() {
    let shared = solid([0, 0, 255, 255]);
    let together = Barrier::new(6);
    thread::scope(|scope| {
        for n in 0..6 {
            let (shared, together) = (&shared, &together);
            scope.spawn(move || {
                together.wait();
                let mut headless = small();
                for frame in 0..10 {
                    let own = [40 * n, 20 * frame, 0, 255];
                    let image = headless.render(|canvas| {
                        cover(canvas, &solid(own));
                        canvas.draw_sprite(shared, Sprite::top_left(Vec2::ZERO));
                    });
                    let image = image.unwrap();
                    assert_eq!([image.pixel(9, 9), image.pixel(1, 1)], [own, [0, 0, 255, 255]]);
                }
            });
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn dropping_one_frees_its_memory() {
    fn resident_megabytes() -> usize {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() / 1024
    }
    // Each holds 36 MB of pixels, and is current when it is dropped.
    fn use_one() -> Result<()> {
        let draw =
            || Headless::new(base_config().size(3000, 3000))?.step(|c, _| c.clear(Color::RED));
        thread::spawn(draw).join().unwrap()
    }
    let program = Program::new(|| {
        use_one()?;
        let before = resident_megabytes();
        (0..10).try_for_each(|_| use_one())?;
        let growth = resident_megabytes().saturating_sub(before);
        assert!(growth < 100, "ten contexts left {growth} MB behind");
        println!("freed");
        Ok(())
    });
    program.run(&[]).assert_prints("freed");
}

#[test]
fn bad_config_values_are_refused_with_the_value() {
    let config = Config::new;
    let cases = [
        (config().size(0, 10), ErrorKind::InvalidInput, "0 x 10"),
        (config().size(10, u32::MAX), ErrorKind::TooLarge, "4294967295"),
        (config().size(9000, 10).scale(2.0), ErrorKind::TooLarge, "9000 x 10 at scale 2"),
        (config().scale(0.0), ErrorKind::InvalidInput, "scale is 0"),
        (config().scale(-1.0), ErrorKind::InvalidInput, "scale is -1"),
        (config().scale(f32::NAN), ErrorKind::InvalidInput, "scale is NaN"),
        (config().chunk_size(127), ErrorKind::InvalidInput, "127"),
        (config().chunk_size(1_048_577), ErrorKind::InvalidInput, "1048577"),
        (config().title("a\0b"), ErrorKind::InvalidInput, "NUL"),
    ];
    for (config, kind, words) in cases {
        let from_run = quadrille::run(config.clone(), |_, app| app.quit()).unwrap_err();
        for error in [Headless::new(config).unwrap_err(), from_run] {
            assert!(error.kind() == kind && error.to_string().contains(words), "{words}: {error}");
        }
    }
}

fn print_a_pixel() -> Result<()> {
    let mut headless = Headless::new(base_config().size(32, 32))?;
    let image = headless.render(|canvas| cover(canvas, &solid([10, 20, 30, 255])))?;
    println!("{:?}", image.pixel(9, 9));
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_missing_library_or_driver_says_what_to_install() {
    let program = Program::new(print_a_pixel);
    let outcome = program.run(&[("__EGL_VENDOR_LIBRARY_FILENAMES", "no-driver.json")]);
    outcome.assert_error(ErrorKind::Graphics, &["no driver", "apt install", "libegl-mesa0"]);
    program.without_library("libEGL.so");
    let outcome = program.run(&[program.without_library("libEGL.so.1")]);
    outcome.assert_error(ErrorKind::Graphics, &["libEGL.so.1", "apt install libegl1"]);
}

#[test]
#[ignore = "needs Mesa"]
fn gl_es_serves_when_desktop_gl_is_too_old() {
    let program = Program::new(print_a_pixel);
    let mesa = ("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json");
    let (old_gl, old_es) =
        (("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_GLES_VERSION_OVERRIDE", "2.0"));
    program.run(&[mesa, old_gl]).assert_prints("[10, 20, 30, 255]");
    program.run(&[mesa, old_gl, old_es]).assert_error(ErrorKind::Graphics, &["OpenGL ES 3"]);
}
