//! The same frames from the files of different tools, and as those tools really write them.

#[cfg(feature = "aseprite")]
mod aseprite;
pub mod faults;

use std::path::{Path, PathBuf};

use quadrille::prelude::*;

use crate::screen::*;
use crate::sheet_files::resaved;

/// Writes `files` into a folder with a patterned 16x8 `sheet.png` and a red 4x4 `red.png`. Gives the first.
fn save(folder: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("formats").join(folder);
    std::fs::create_dir_all(&folder).unwrap();
    pattern(16, 8).save(folder.join("sheet.png")).unwrap();
    Image::filled(4, 4, Color::RED).unwrap().save(folder.join("red.png")).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
    folder.join(files[0].0)
}

fn open(folder: &str, name: &str, text: &str) -> quadrille::Result<SpriteSheet> {
    SpriteSheet::open(save(folder, &[(name, text.as_bytes())]))
}

/// The frames side by side, each from the corner of a cell of 10 pixels.
fn contact_sheet(sheet: &SpriteSheet) -> Image {
    render(40, 10, |canvas| {
        for frame in 0..sheet.frames().len() {
            canvas.draw_frame(sheet, frame, Sprite::top_left(Vec2::X * frame as f32 * 10.0));
        }
    })
}

/// A frame that is trimmed, one that is turned clockwise, and one on a second page.
fn three_frames(x: u32, y: u32) -> Pixel {
    match (x, y) {
        (1..4, 3..5) => pattern(16, 8).pixel(x + 5, y - 1),
        (10..15, 0..2) => pattern(16, 8).pixel(15 - y, x - 7),
        (20..24, 0..4) => RED,
        _ => BLACK,
    }
}

const FRAMES: &str = r#"[{"filename": "run_1", "frame": {"x":6,"y":2,"w":3,"h":2},
  "spriteSourceSize": {"x":1,"y":3,"w":3,"h":2}, "sourceSize": {"w":8,"h":6}},
  {"filename": "run_0", "rotated": true, "frame": {"x":14,"y":3,"w":5,"h":2}}]"#;
const RED_FRAME: &str = r#"[{"filename": "red", "frame": {"x":0,"y":0,"w":4,"h":4}}]"#;

#[test]
fn every_format_gives_the_same_frames() {
    let phaser = format!(
        r#"{{"textures": [{{"image": "sheet.png", "frames": {FRAMES}}},
        {{"image": "red.png", "frames": {RED_FRAME}}}], "animations": {{"run": ["run_0", "run_1"]}}}}"#
    );
    let pixi = format!(
        r#"{{"frames": {FRAMES}, "meta": {{"image": "sheet.png", "related_multi_packs": ["2.json"]}}}}"#
    );
    let second = format!(
        r#"{{"frames": {RED_FRAME}, "animations": {{"run": ["run_0", "run_1"]}}, "meta": {{"image": "red.png"}}}}"#
    );
    let gdx =
        "\nsheet.png\nsize: 16,8\nformat: RGBA8888\nrun\n  rotate: false\n  xy: 6, 2\n  size: 3, 2
  orig: 8, 6\n  offset: 1, 1\n  index: 1\nrun\nbounds:14,3,5,2\nrotate:270\nindex:0
\nred.png\nsize:4,4\nred\nbounds:0,0,4,4\nindex:-1\n";
    let starling = r#"<TextureAtlases><TextureAtlas imagePath="sheet.png">
        <SubTexture name="run_1" x="6" y="2" width="3" height="2" frameX="-1" frameY="-3" frameWidth="8" frameHeight="6"/>
        <SubTexture name="run_0" x="14" y="3" width="2" height="5" rotated="true"/></TextureAtlas>
        <TextureAtlas imagePath="red.png"><SubTexture name="red" x="0" y="0" width="4" height="4"/></TextureAtlas>
        </TextureAtlases>"#;
    for text in [&phaser, &pixi, gdx, starling] {
        for bytes in resaved(text).into_iter().chain([text.into()]) {
            let sheet =
                SpriteSheet::open(save("all", &[("file", &bytes), ("2.json", second.as_bytes())]))
                    .unwrap();
            assert_pixels(&contact_sheet(&sheet), 0, three_frames);
            assert_eq!(sheet.frame_named("red").unwrap(), 2);
            assert_eq!(Vec::from_iter(sheet.animation("run").unwrap().frames()), [1, 0]);
        }
    }
    let error = SpriteSheet::from_bytes(gdx.as_bytes(), &solid(16, 8, Color::RED)).unwrap_err();
    assert!(error.to_string().contains("second page"), "{error}");
}

#[test]
fn an_image_that_was_renamed_with_its_sheet_or_is_not_named_is_found() {
    for meta in [r#", "meta": {"image": "old name.png"}"#, ""] {
        let sheet =
            open("renamed", "sheet.json", &format!(r#"{{"frames": {FRAMES} {meta}}}"#)).unwrap();
        assert_pixels(&contact_sheet(&sheet), 0, |x, y| (x < 20).then(|| three_frames(x, y)));
    }
}

#[test]
fn cropped_frames_keep_their_places() {
    let frame = |x: u32| {
        format!(
            r#"{{"frame": {{"x":0,"y":0,"w":4,"h":4}}, "sourceSize": {{"w":4,"h":4}}, "spriteSourceSize": {{"x":{x},"y":2,"w":4,"h":4}}}}"#
        )
    };
    let sheet =
        open("cropped", "red.json", &format!(r#"{{"frames": [{}, {}]}}"#, frame(0), frame(5)))
            .unwrap();
    assert_pixels(&contact_sheet(&sheet), 0, |x, y| {
        if matches!((x, y), (0..4 | 15..19, 2..6)) { RED } else { BLACK }
    });
    assert_eq!(sheet.frames()[0].size(), sheet.frames()[1].size());
}

#[test]
fn a_scaled_sheet_is_drawn_at_its_design_size() {
    let slices = r#""slices": [{"name": "all", "keys": [{"frame": 0, "bounds": {"x":0,"y":0,"w":4,"h":4}}]}]"#;
    for (scale, side) in [("0.5", 8.0), ("2", 2.0)] {
        let text =
            format!(r#"{{"frames": {RED_FRAME}, "meta": {{"scale": "{scale}", {slices}}}}}"#);
        let (sheet, at) = (open("scaled", "red.json", &text).unwrap(), Vec2::splat(5.0));
        assert_eq!(sheet.cut("all", 0).unwrap().frames()[0].size(), Vec2::splat(side));
        assert_eq!(sheet.frames()[0].size(), Vec2::splat(side));
        for count in [1, 200] {
            let image =
                render(10, 10, |it| it.draw_sprites(&sheet, vec![BulkSprite::at(at); count]));
            assert_pixels(&image, 0, only_in(Rect::from_center(at, Vec2::splat(side)), RED));
        }
    }
}

#[test]
#[cfg(feature = "webp")]
fn a_page_can_be_webp() {
    let mut webp = Vec::new();
    let encoder = image_webp::WebPEncoder::new(&mut webp);
    encoder.encode(pattern(16, 8).as_bytes(), 16, 8, image_webp::ColorType::Rgba8).unwrap();
    let json = format!(r#"{{"frames": {FRAMES}, "meta": {{"image": "page.webp"}}}}"#);
    let sheet =
        SpriteSheet::open(save("webp", &[("a.json", json.as_bytes()), ("page.webp", &webp)]))
            .unwrap();
    assert_pixels(&contact_sheet(&sheet), 0, |x, y| (x < 20).then(|| three_frames(x, y)));
    assert!((12..webp.len()).all(|len| Image::from_bytes(&webp[..len]).is_err()));
}

#[test]
#[cfg(feature = "gif")]
fn the_frames_of_a_gif_build_on_each_other() {
    use gif::DisposalMethod::{Background, Keep, Previous};
    let mut bytes = Vec::new();
    let mut encoder =
        gif::Encoder::new(&mut bytes, 4, 1, &[255, 0, 0, 0, 255, 0, 0, 0, 0]).unwrap();
    for (left, pixels, dispose, delay) in [
        (0, &[0, 0, 0][..], Keep, 5),
        (1, &[1, 2], Previous, 0),
        (2, &[1], Background, 20),
        (3, &[1], Keep, 5),
    ] {
        let (width, buffer) = (pixels.len() as u16, pixels.into());
        let frame = gif::Frame {
            left,
            width,
            height: 1,
            buffer,
            dispose,
            delay,
            transparent: Some(2),
            ..Default::default()
        };
        encoder.write_frame(&frame).unwrap();
    }
    drop(encoder);
    let sheet = SpriteSheet::open(save("gif", &[("a.gif", &bytes)])).unwrap();
    let frames = [
        [RED, RED, RED, BLACK],
        [RED, GREEN, RED, BLACK],
        [RED, RED, GREEN, BLACK],
        [RED, RED, BLACK, GREEN],
    ];
    assert_pixels(&contact_sheet(&sheet), 0, |x, y| {
        (y == 0 && x % 10 < 4).then(|| frames[x as usize / 10][x as usize % 10])
    });
    assert_eq!([0.04, 0.06, 0.16, 0.36].map(|it| sheet.timeline().frame_at(it)), [0, 1, 2, 3]);
    assert_eq!(Image::from_bytes(&bytes).unwrap().pixel(0, 0), RED);
    assert!((1..bytes.len() - 2).all(|len| SpriteSheet::from_image_bytes(&bytes[..len]).is_err()));
}

#[test]
#[cfg(feature = "aseprite")]
fn an_aseprite_file_shows_its_visible_layers_and_has_its_tags() {
    let words = |values: &[u16]| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
    let sized = |body: Vec<u8>| [(body.len() as u32 + 4).to_le_bytes().to_vec(), body].concat();
    // Flags, type, depth, two unused, blend mode, opacity, one unused, and a name of no length.
    let layer =
        |flags, kind, depth| sized(words(&[0x2004, flags, kind, depth, 0, 0, 0, 255, 0, 0]));
    // The layer, the place, the opacity, then zeros up to a raw image of one pixel.
    let cel = |layer, x, opacity, color: Pixel| {
        sized(
            [
                words(&[0x2005, layer, x, 0]),
                vec![opacity],
                vec![0; 9],
                words(&[1, 1]),
                color.into(),
            ]
            .concat(),
        )
    };
    let tag = sized(
        [words(&[0x2018, 1, 0, 0, 0, 0, 0, 1]), vec![1], vec![0; 12], words(&[3]), b"run".into()]
            .concat(),
    );
    let frame = |millis, chunks: &[Vec<u8>]| {
        let count = chunks.len() as u16;
        sized([words(&[0xf1fa, count, millis, 0, count, 0]), chunks.concat()].concat())
    };
    let first = [
        layer(1, 0, 0),
        layer(0, 1, 0),
        layer(1, 0, 1),
        tag,
        cel(0, 0, 255, RED),
        cel(2, 1, 255, BLUE),
    ];
    let mut header = words(&[0xa5e0, 2, 2, 1, 32, 1]);
    header.resize(124, 0);
    let bytes = sized([header, frame(50, &first), frame(70, &[cel(0, 1, 128, GREEN)])].concat());

    let sheet = SpriteSheet::open(save("aseprite", &[("a.aseprite", &bytes)])).unwrap();
    assert_pixels(&contact_sheet(&sheet), 1, |x, y| match (x, y) {
        (0, 0) => RED,
        (11, 0) => [0, 128, 0, 255],
        _ => BLACK,
    });
    let run = sheet.animation("run").unwrap();
    assert_eq!((Vec::from_iter(run.frames()), run.duration()), (vec![1, 0], 0.12));
    assert!((1..bytes.len()).all(|len| SpriteSheet::from_image_bytes(&bytes[..len]).is_err()));
}
