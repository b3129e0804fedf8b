//! Making, saving and loading images, and what bad files give.

#[cfg(feature = "jpeg")]
mod jpeg;
mod png;

use std::fs;
use std::path::{Path, PathBuf};

use quadrille::prelude::*;
use quadrille::{ErrorKind, Result};

use crate::screen::unreadable;

/// A path where nothing is yet. Each test uses names of its own.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("images");
    fs::create_dir_all(&folder).unwrap();
    let path = folder.join(name);
    if path.exists() {
        fs::remove_file(&path).unwrap();
    }
    path
}

fn write(name: &str, bytes: &[u8]) -> PathBuf {
    let path = scratch(name);
    fs::write(&path, bytes).unwrap();
    path
}

#[track_caller]
fn assert_fails(result: Result<Image>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(cause), "{cause:?} is not in: {error}");
}

#[track_caller]
fn assert_open_fails(path: &Path, kind: ErrorKind, cause: &str) {
    let error = Image::open(path).unwrap_err();
    assert_eq!(error.path(), Some(path));
    assert!(error.to_string().starts_with(&format!("{}: ", path.display())), "{error}");
    assert_fails(Err(error), kind, cause);
}

fn gradient() -> Image {
    Image::from_fn(5, 3, |x, y| Color::rgba8(x as u8 * 50, y as u8 * 100, 7, x as u8)).unwrap()
}

#[test]
fn pixels_run_left_to_right_then_top_to_bottom() {
    let image = gradient();
    assert_eq!((image.width(), image.height(), image.size()), (5, 3, vec2(5.0, 3.0)));
    assert_eq!(image.pixel(4, 1), [200, 100, 7, 4]);
    assert_eq!(image.as_bytes()[16..24], [200, 0, 7, 4, 0, 100, 7, 0]);
    assert_eq!(format!("{image:?}"), "Image(5x3)");
}

#[test]
fn clones_share_pixels_until_one_changes() {
    let original = Image::filled(2, 2, Color::RED).unwrap();
    let mut copy = original.clone();
    assert_eq!(copy.as_bytes().as_ptr(), original.as_bytes().as_ptr());

    let changed = std::thread::spawn(move || {
        copy.set_pixel(1, 0, [1, 2, 3, 4]);
        copy
    });
    assert_eq!(changed.join().unwrap().pixel(1, 0), [1, 2, 3, 4]);
    assert_eq!(original.pixel(1, 0), [255, 0, 0, 255]);
}

#[test]
#[should_panic(expected = "pixel (5, 0) is outside the 5x3 image")]
fn a_column_past_the_edge_is_not_the_next_row() {
    gradient().pixel(5, 0);
}

#[test]
fn impossible_sizes_are_refused() {
    let filled = |width, height| Image::filled(width, height, Color::RED);
    assert_eq!(filled(Image::MAX_SIDE, 1).unwrap().width(), 16_384);
    assert_fails(filled(1, Image::MAX_SIDE + 1), ErrorKind::TooLarge, "1x16385");
    assert_fails(filled(u32::MAX, u32::MAX), ErrorKind::TooLarge, "limit of 16384");
    assert_fails(filled(0, 4), ErrorKind::InvalidInput, "no pixels");
    assert_fails(Image::from_rgba(2, 2, vec![0; 12]), ErrorKind::InvalidInput, "16 bytes, not 12");
}

#[test]
fn a_saved_image_loads_the_same_whatever_its_extension() {
    let path = scratch("sauvé.jpg");
    gradient().save(&path).unwrap();
    assert_eq!(Image::open(&path).unwrap(), gradient());
}

#[test]
fn a_failed_save_names_the_file() {
    let path = scratch("no-such-folder").join("out.png");
    let error = gradient().save(&path).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::NotFound, Some(&*path)));
}

#[test]
fn a_good_file_loads_after_text_and_an_unsupported_format() {
    let text = write("notes.png", b"BMX tracks\r\nto draw\r\n");
    assert_open_fails(&text, ErrorKind::Unsupported, "this is text, not a PNG");
    let gif = write("animation.png", b"GIF89a\x01\0\x01\0\0\0\0;");
    assert_open_fails(&gif, unreadable(cfg!(feature = "gif")), "GIF");

    let good = scratch("good.png");
    gradient().save(&good).unwrap();
    assert_eq!(Image::open(&good).unwrap(), gradient());
}

#[test]
#[cfg(not(feature = "jpeg"))]
fn a_jpeg_names_the_feature_that_is_off() {
    let photo = write("photo.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF\0");
    assert_open_fails(&photo, ErrorKind::Unsupported, "the `jpeg` feature is off");
}

#[test]
fn other_formats_are_named() {
    let webp = Image::from_bytes(b"RIFF\x24\0\0\0WEBPVP8 ");
    assert_fails(webp, unreadable(cfg!(feature = "webp")), "WebP");
    let files: [(&[u8], &str); 7] = [
        (b"BM\x46\0\0\0\0\0\0\0", "BMP"),
        (b"II*\0\x08\0\0\0", "TIFF"),
        (b"\0\0\0\x18ftypheic", "HEIF"),
        (b"\0\0\x02\0\0\0TRUEVISION-XFILE.\0", "TGA"),
        (b"<?xml version=\"1.0\"?>\n<svg/>", "SVG"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"\x01\x02\x03", "this is not a PNG"),
    ];
    for (bytes, name) in files {
        assert_fails(Image::from_bytes(bytes), ErrorKind::Unsupported, name);
    }
}

#[test]
fn missing_and_empty_files_and_folders_are_named() {
    let missing = scratch("missing.png");
    assert_open_fails(&missing, ErrorKind::NotFound, "os error 2");
    assert_open_fails(&write("blank.png", b""), ErrorKind::Corrupt, "the file is empty");
    assert_open_fails(missing.parent().unwrap(), ErrorKind::Io, "directory");
}

#[test]
#[cfg(unix)]
fn endless_and_huge_files_are_refused_unread() {
    assert_open_fails(Path::new("/dev/zero"), ErrorKind::Io, "not a regular file");

    let fifo = scratch("fifo.png");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    assert_open_fails(&fifo, ErrorKind::Io, "not a regular file");
    fs::remove_file(fifo).unwrap();

    let sparse = scratch("huge.png");
    fs::File::create(&sparse).unwrap().set_len(2 << 30).unwrap();
    assert_open_fails(&sparse, ErrorKind::TooLarge, "limit of 1280 MiB");
    fs::remove_file(sparse).unwrap();
}

#[test]
fn a_qoi_image_opens_or_names_its_feature() {
    // One pixel given whole, and a run of one more.
    let file = b"qoif\0\0\0\x02\0\0\0\x01\x04\0\xff\x01\x02\x03\x04\xc0\0\0\0\0\0\0\0\x01";
    match cfg!(feature = "qoi") {
        true => assert_eq!(Image::from_bytes(file).unwrap().as_bytes(), [1, 2, 3, 4, 1, 2, 3, 4]),
        false => {
            assert!(Image::from_bytes(file).unwrap_err().to_string().contains("`qoi` feature"))
        }
    }
    assert!((1..20).all(|len| Image::from_bytes(&file[..len]).is_err()));
}
