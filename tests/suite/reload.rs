//! Live reload, with no window.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::child::Program;
use crate::screen::*;

fn start(reloads: bool) -> (PathBuf, Headless) {
    let config = Config::new().size(800, 200).live_reload(reloads);
    (Program::new(|| Ok(())).folder, Headless::new(config).unwrap())
}

/// With a time of its own, however coarse the file system's clock is.
fn save(path: &Path, bytes: impl AsRef<[u8]>) {
    static SECONDS: AtomicU64 = AtomicU64::new(1_000_000_000);
    fs::write(path, bytes).unwrap();
    let time =
        SystemTime::UNIX_EPOCH + Duration::from_secs(SECONDS.fetch_add(10, Ordering::Relaxed));
    fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

fn png(folder: &Path, color: Color) -> Vec<u8> {
    Image::filled(8, 8, color).unwrap().save(folder.join("scratch.png")).unwrap();
    fs::read(folder.join("scratch.png")).unwrap()
}

/// The pixel at the bottom left, whether the frame had news, and the kind of its error, which must show.
fn look(
    headless: &mut Headless,
    draw: impl Fn(&mut Canvas, &App) -> Option<()>,
) -> (Pixel, bool, Option<ErrorKind>) {
    let (mut is_news, mut error) = (false, None);
    let frame = |canvas: &mut Canvas, app: &mut App| {
        draw(canvas.transform(Affine2::from_translation(vec2(0.0, 192.0))), app);
        (is_news, error) = (app.has_reloaded(), app.reload_errors().next().map(|it| it.kind()));
    };
    headless.step(frame).unwrap();
    let image = headless.image().unwrap();
    assert_eq!(image.pixel(2, 2) != BLACK, error.is_some());
    (image.pixel(4, 196), is_news, error)
}

#[test]
fn a_saved_file_replaces_its_asset_in_every_handle_and_a_broken_one_does_not() {
    let (folder, mut headless) = start(true);
    let (path, green) = (folder.join("a.png"), png(&folder, Color::GREEN));
    let kept = headless.app().load::<Texture>(&path);
    let draw = |canvas: &mut Canvas, _: &App| {
        kept.get().ok()?.map(|it| canvas.draw_sprite(it, Sprite::top_left(Vec2::ZERO)))
    };
    assert_eq!(look(&mut headless, draw), (BLACK, false, None));
    save(&path, png(&folder, Color::RED));
    assert_eq!(
        [(); 2].map(|()| look(&mut headless, draw)),
        [(RED, true, None), (RED, false, None)]
    );
    for len in [0, green.len() / 2] {
        save(&path, &green[..len]);
        assert_eq!(
            [(); 2].map(|()| look(&mut headless, draw)),
            [(RED, false, Some(ErrorKind::Corrupt)); 2]
        );
    }
    save(&path, &green);
    assert_eq!(look(&mut headless, draw), (GREEN, true, None));

    let anew = headless.app().load::<Texture>(&path);
    assert!(std::ptr::eq(anew.get().unwrap().unwrap(), kept.get().unwrap().unwrap()));
    fs::remove_file(&path).unwrap();
    assert_eq!(look(&mut headless, draw), (GREEN, false, Some(ErrorKind::NotFound)));
    headless.app().unload(&path);
    drop((anew, kept));
    assert_eq!(look(&mut headless, |_, _| None), (BLACK, false, None));
}

#[test]
fn old_versions_are_freed_and_nothing_is_reloaded_unasked() {
    for reloads in [false, true] {
        let (folder, mut headless) = start(reloads);
        let (path, mut bytes) = (folder.join("a.png"), Vec::new());
        let draw = |canvas: &mut Canvas, app: &App| {
            app.load::<Texture>(&path)
                .get()
                .ok()?
                .map(|it| canvas.draw_sprite(&it.atlas(false), Sprite::top_left(Vec2::ZERO)))
        };
        for color in [Color::RED, Color::GREEN].repeat(4) {
            save(&path, png(&folder, color));
            let [_, _, (pixel, ..)] = [(); 3].map(|()| look(&mut headless, draw));
            assert_eq!(pixel, if reloads { color.to_rgba8() } else { RED });
            bytes.push(headless.stats().resources.textures);
        }
        assert_eq!(bytes[1], bytes[7]);
    }
}

#[test]
fn a_material_that_only_the_driver_refuses_never_shows() {
    let (folder, mut headless) = start(true);
    let path = folder.join("a.glsl");
    let write =
        |color: &str| save(&path, format!("vec4 fragment(Fragment f) {{ return {color}; }}"));
    let draw = |canvas: &mut Canvas, app: &App| {
        let area = Rect::new(0.0, 0.0, 8.0, 8.0);
        app.load::<Material>(&path)
            .get()
            .ok()?
            .map(|it| canvas.material(it).draw_rect(area, Color::WHITE))
    };
    write("vec4(1, 0, 0, 1)");
    look(&mut headless, draw);
    assert_eq!(look(&mut headless, draw), (RED, false, None));
    write("undeclared");
    assert_eq!(look(&mut headless, draw), (RED, false, Some(ErrorKind::Shader)));
    write("vec4(0, 1, 0, 1)");
    assert_eq!(look(&mut headless, draw), (GREEN, true, None));
}

#[test]
#[cfg(feature = "levels")]
fn a_level_follows_the_files_that_it_names() {
    let (folder, mut headless) = start(true);
    let tileset = |image: &str| {
        format!(r#"<tileset tilewidth="8" tileheight="8"><image source="{image}"/></tileset>"#)
    };
    let map = r#"<map orientation="orthogonal" tilewidth="8" tileheight="8"><tileset firstgid="1" source="t.tsx"/>
        <layer width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    let draw = |canvas: &mut Canvas, app: &App| {
        app.load::<Level>(folder.join("a.tmx")).get().ok()?.map(|it| canvas.draw_level(it, 0.0))
    };
    let [red, green, blue] = [Color::RED, Color::GREEN, Color::BLUE].map(|it| png(&folder, it));
    save(&folder.join("a.tmx"), map);
    save(&folder.join("t.tsx"), tileset("a.png"));
    save(&folder.join("a.png"), red);
    look(&mut headless, draw);
    assert_eq!(look(&mut headless, draw), (RED, false, None));
    fs::remove_file(folder.join("a.png")).unwrap();
    assert_eq!(look(&mut headless, draw), (RED, false, Some(ErrorKind::NotFound)));
    for (name, bytes, wanted) in [
        ("a.png", green, (GREEN, true, None)),
        ("t.tsx", tileset("b.png")[..30].into(), (GREEN, false, Some(ErrorKind::Corrupt))),
        ("t.tsx", tileset("b.png").into(), (BLACK, true, None)),
        ("b.png", blue, (BLUE, true, None)),
        ("a.png", Vec::new(), (BLUE, false, None)),
    ] {
        save(&folder.join(name), bytes);
        assert_eq!(look(&mut headless, draw), wanted, "{name}");
    }
}

#[test]
#[cfg(feature = "sound")]
fn a_sound_that_ends_between_two_pages_is_taken_for_half_written() {
    let (folder, mut headless) = start(true);
    let (path, ogg) =
        (folder.join("a.ogg"), fs::read("examples/platformer/assets/music.ogg").unwrap());
    save(&path, &ogg);
    let load = headless.app().load::<Sound>(&path);
    look(&mut headless, |_, _| None);
    save(&path, &ogg[..ogg.windows(4).rposition(|it| it == b"OggS").unwrap()]);
    assert_eq!(look(&mut headless, |_, _| None), (BLACK, false, Some(ErrorKind::Corrupt)));
    assert_eq!(load.get().unwrap().unwrap().duration(), 16.0);
}
