//! `App::load`, with no window.

use std::path::{Path, PathBuf};

use quadrille::prelude::*;
use quadrille::{Asset, ErrorKind, Result};

fn folder(test: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("loads").join(test);
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

fn save_square(path: &Path, color: Color) {
    Image::from_fn(8, 8, |_, _| color).unwrap().save(path).unwrap();
}

fn headless() -> Headless {
    Headless::new(Config::new().size(8, 8)).unwrap()
}

/// What a load gives in the frame after the one that began it.
fn loaded<T: Asset + Clone>(headless: &mut Headless, path: &Path) -> Result<T> {
    let load = headless.app().load::<T>(path);
    headless.step(|_, _| {})?;
    Ok(load.get()?.expect("the load has ended").clone())
}

#[test]
fn an_asset_is_absent_in_the_frame_that_asks_and_drawn_in_the_next() {
    let (path, mut headless) = (folder("next").join("red.png"), headless());
    save_square(&path, Color::RED);
    for (pending, pixel) in [(1, [0, 0, 0, 255]), (0, [255, 0, 0, 255])] {
        let frame = |canvas: &mut Canvas, app: &mut App| {
            let load = app.load::<Texture>(&path);
            // Long enough for the file to be read, which must not show yet.
            std::thread::sleep(std::time::Duration::from_millis(50));
            assert_eq!((app.pending_loads(), load.is_done()), (pending, pending == 0));
            if let Some(texture) = load.get()? {
                canvas.draw_sprite(texture, Sprite::top_left(Vec2::ZERO));
            }
            Ok(())
        };
        headless.step(frame).unwrap();
        assert_eq!(headless.image().unwrap().pixel(4, 4), pixel);
    }
}

#[test]
fn a_file_is_read_once_until_it_is_unloaded() {
    let (path, mut headless) = (folder("unload").join("notes.txt"), headless());
    assert_eq!(loaded::<String>(&mut headless, &path).unwrap_err().kind(), ErrorKind::NotFound);
    std::fs::write(&path, "\u{feff}één").unwrap();
    assert!(loaded::<String>(&mut headless, &path).is_err());
    headless.app().unload(&path);
    assert_eq!(loaded::<String>(&mut headless, &path).unwrap(), "één");

    let kept = headless.app().load::<String>(&path);
    std::fs::write(&path, "two").unwrap();
    assert_eq!(loaded::<Vec<u8>>(&mut headless, &path).unwrap(), b"two");
    assert_eq!(loaded::<String>(&mut headless, &path).unwrap(), "één");
    headless.app().unload(&path);
    assert_eq!(loaded::<String>(&mut headless, &path).unwrap(), "two");
    assert_eq!(kept.get().unwrap().unwrap(), "één");
}

#[test]
fn many_loads_from_many_threads_all_end_before_the_next_frame() {
    let (folder, mut headless) = (folder("many"), headless());
    let path = |n: usize| folder.join(n.to_string());
    (0..200).for_each(|n| std::fs::write(path(n), n.to_string()).unwrap());
    let app = headless.app();
    std::thread::scope(|threads| {
        for _ in 0..3 {
            threads.spawn(|| (0..200).for_each(|n| drop(app.load::<String>(path(n)))));
        }
    });
    assert_eq!(app.pending_loads(), 200);
    app.unload(path(199));
    headless.step(|_, app| assert_eq!(app.pending_loads(), 0)).unwrap();
    for n in 0..199 {
        assert_eq!(headless.app().load(path(n)).get().unwrap(), Some(&n.to_string()));
    }
}

#[test]
fn errors_are_those_of_open() {
    let (folder, mut headless) = (folder("errors"), headless());
    std::fs::write(folder.join("junk"), b"ab\xffcdefghijklmnop").unwrap();
    for path in [folder.join("junk"), folder.join("missing"), folder.clone()] {
        let pairs = [
            (loaded::<Texture>(&mut headless, &path).err(), Texture::open(&path).err()),
            (loaded::<Font>(&mut headless, &path).err(), Font::open(&path).err()),
            (loaded::<Material>(&mut headless, &path).err(), Material::open(&path).err()),
        ];
        for (loaded, opened) in pairs.map(|(a, b)| (a.unwrap(), b.unwrap())) {
            assert_eq!((loaded.kind(), loaded.to_string()), (opened.kind(), opened.to_string()));
            assert_eq!(loaded.path(), Some(&*path));
        }
    }
    let error = loaded::<String>(&mut headless, &folder.join("junk")).unwrap_err();
    assert!(error.to_string().contains("junk: line 1: this is not UTF-8"), "{error}");
}

#[test]
fn text_is_read_as_windows_saves_it() {
    let (folder, mut headless, text) = (folder("encodings"), headless(), "café\r\n🙂");
    let marked = format!("\u{feff}{text}");
    let files: [Vec<u8>; 3] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (index, bytes) in files.iter().enumerate() {
        let path = folder.join(index.to_string());
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(loaded::<String>(&mut headless, &path).unwrap(), text);
    }
    let (path, unmarked) =
        (folder.join("unmarked"), text.encode_utf16().flat_map(u16::to_le_bytes));
    std::fs::write(&path, unmarked.collect::<Vec<_>>()).unwrap();
    let error = loaded::<String>(&mut headless, &path).unwrap_err().to_string();
    assert!(error.contains("line 1: this is not UTF-8"), "{error}");
}

#[cfg(feature = "sheets")]
#[test]
fn a_sheet_brings_its_image() {
    let (folder, mut headless) = (folder("sheet"), headless());
    save_square(&folder.join("hero.png"), Color::GREEN);
    let json =
        r#"{"frames": [{"frame": {"x":0,"y":0,"w":8,"h":8}}], "meta": {"image": "hero.png"}}"#;
    std::fs::write(folder.join("hero.json"), json).unwrap();
    let sheet: SpriteSheet = loaded(&mut headless, &folder.join("hero.json")).unwrap();
    let image =
        headless.render(|canvas| canvas.draw_frame(&sheet, 0, Sprite::top_left(Vec2::ZERO)));
    assert_eq!(image.unwrap().pixel(4, 4), [0, 255, 0, 255]);
}

#[test]
fn a_file_is_found_beside_the_program_from_any_folder() {
    let program = crate::child::Program::new(|| {
        println!("width {}", Image::open("assets/art.png")?.width());
        Ok(())
    });
    let (home, command) = (program.folder.join("game"), program.command(&[]));
    std::fs::create_dir_all(home.join("assets")).unwrap();
    save_square(&home.join("assets/art.png"), Color::RED);
    if cfg!(windows) {
        // The next run could not delete a link to its own program.
        std::fs::copy(command.get_program(), home.join("program")).unwrap();
    } else {
        std::fs::hard_link(command.get_program(), home.join("program")).unwrap();
    }
    let mut moved = std::process::Command::new(home.join("program"));
    moved
        .args(command.get_args())
        .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = moved.current_dir(&program.folder).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("width 8"), "{output:?}");
    let folder = program.folder.file_name().unwrap().to_str().unwrap();
    program.run(&[]).assert_error(ErrorKind::NotFound, &["assets/art.png", "looked in", folder]);
}
