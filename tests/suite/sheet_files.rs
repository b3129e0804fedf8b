//! Sprite sheets from the JSON of Aseprite and TexturePacker.

use std::path::{Path, PathBuf};

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::screen::*;

/// Writes `contents` as `name`, with a patterned 16x8 `art/é.png` in the same folder.
fn save(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("sheets").join(name);
    std::fs::create_dir_all(folder.join("art")).unwrap();
    pattern(16, 8).save(folder.join("art/é.png")).unwrap();
    std::fs::write(folder.join("sheet.json"), contents).unwrap();
    folder.join("sheet.json")
}

/// The same text in the encodings and line ends that editors save.
pub fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace('\n', "\r").into(),
        marked.into(),
    ]
}

const PACKED: &str = r#"{"frames": {
"z plain": {"frame": {"x":1,"y":1,"w":4,"h":2}, "rotated": false, "new": [{}]},
"héros 10": {"frame": {"x":6,"y":2,"w":3,"h":2}, "trimmed": true, "pivot": {"x":0.5,"y":1},
  "spriteSourceSize": {"x":1,"y":3,"w":3,"h":2}, "sourceSize": {"w":8,"h":6}},
"héros 2": {"sourceSize": {"h":6,"w":8}, "rotated": true, "frame": {"h":2,"w":5,"y":3,"x":14},
  "spriteSourceSize": {"x":2,"y":1,"w":5,"h":2}, "anchor": {"x":0.25,"y":0}}},
"animations": {"walk": ["héros 2", "héros 10"]},
"meta": {"image": "art\\é.png"}}"#;

#[test]
fn trimmed_rotated_and_pivoted_frames_land_on_their_pixels() {
    let sheet = SpriteSheet::open(save("pixels", PACKED)).unwrap().filter(Filter::Nearest);
    let (texels, mut screen) = (pattern(16, 8), screen(24, 24));
    type Texel = fn(u32, u32) -> (u32, u32);
    let cases: [([u32; 4], Texel); 3] = [
        ([10, 11, 4, 2], |x, y| (1 + x, 1 + y)),
        ([9, 9, 3, 2], |x, y| (6 + x, 2 + y)),
        ([12, 13, 5, 2], |x, y| (15 - y, 3 + x)),
    ];
    for (frame, ([left, top, w, h], texel)) in cases.into_iter().enumerate() {
        let image = screen.render(|c| c.draw_frame(&sheet, frame, Sprite::at(vec2(12.0, 12.0))));
        assert_pixels(&image.unwrap(), 0, |x, y| {
            let (x, y) = (x.wrapping_sub(left), y.wrapping_sub(top));
            if x < w && y < h { texels.pixel(texel(x, y).0, texel(x, y).1) } else { BLACK }
        });
    }
}

#[test]
fn files_as_editors_save_them_load_like_clean_ones() {
    let clean = SpriteSheet::open(save("clean", PACKED)).unwrap();
    for bytes in resaved(PACKED) {
        let sheet = SpriteSheet::open(save("resaved", bytes)).unwrap();
        assert_eq!(sheet.frames(), clean.frames());
        assert_eq!(sheet.frame_named("héros 10").unwrap(), 1);
        assert!(sheet.animation("walk").unwrap().frames().eq([2, 1]));
    }
    let path = save("moved", PACKED.replace(r"art\\é", r"C:\\Users\\art\\moved"));
    pattern(16, 8).save(path.with_file_name("moved.png")).unwrap();
    assert_eq!(SpriteSheet::open(path).unwrap().frames(), clean.frames());
}

/// Four frames of one name, which last 1, 2, 3 and 4 seconds.
fn aseprite(is_hash: bool, meta: &str) -> quadrille::Result<SpriteSheet> {
    let frame = |i: u32| {
        let start = if is_hash { r#""a": {"# } else { r#"{"filename": "a","# };
        format!(
            r#"{start} "frame": {{"x":{},"y":0,"w":4,"h":8}}, "duration": {}000}}"#,
            4 * i,
            i + 1
        )
    };
    let frames = [0, 1, 2, 3].map(frame).join(",");
    let frames = if is_hash { format!("{{{frames}}}") } else { format!("[{frames}]") };
    let json = format!(r#"{{"meta": {{{meta}}}, "frames": {frames}}}"#);
    SpriteSheet::from_bytes(json.as_bytes(), &Texture::new(pattern(16, 8)))
}

#[test]
fn tags_play_by_their_durations_directions_and_repeats() {
    let cases = [
        (r#""forward""#, "011222011222", false),
        (r#""reverse""#, "222110222110", false),
        (r#""pingpong""#, "011222110112", false),
        (r#""pingpong_reverse""#, "222110112221", false),
        (r#""reverse", "repeat": "1""#, "222110000000", true),
        (r#""pingpong", "repeat": "1""#, "011222222222", true),
        (r#""pingpong", "repeat": 2"#, "011222110000", true),
    ];
    for (is_hash, (direction, wanted, ends)) in cases.iter().flat_map(|c| [(true, c), (false, c)]) {
        let tags =
            format!(r#""frameTags": [{{"name":"t","from":0,"to":2,"direction":{direction}}}]"#);
        let sheet = aseprite(is_hash, &tags).unwrap();
        let tag = sheet.animation("t").unwrap();
        let shown: String = (0..12).map(|second| tag.frame_at(second).to_string()).collect();
        assert_eq!((&*shown, tag.is_finished(12)), (*wanted, *ends), "{direction}");
        assert_eq!(sheet.timeline().duration(), 10.0);
        assert!(sheet.animation("u").unwrap_err().to_string().ends_with(r#"it has ["t"]"#));
    }
}

#[test]
fn a_slice_gives_pivots_from_each_key_on() {
    let slices = r#""slices": [{"keys": [{"frame":0, "bounds": {"x":0,"y":0,"w":1,"h":1}}]},
        {"keys": [{"frame":1, "bounds": {"x":1,"y":2,"w":2,"h":6}, "pivot": {"x":0,"y":6}},
                  {"frame":3, "bounds": {"x":0,"y":0,"w":2,"h":2}, "pivot": {"x":4,"y":2}}]}]"#;
    let sheet = aseprite(false, slices).unwrap();
    let pivots = [vec2(0.5, 0.5), vec2(0.25, 1.0), vec2(0.25, 1.0), vec2(1.0, 0.25)];
    for (frame, pivot) in sheet.frames().iter().zip(pivots) {
        assert_eq!(*frame, frame.pivot(pivot));
    }
}

#[test]
fn inner_padding_is_not_part_of_the_picture() {
    let open = |area| {
        let json = PACKED.replace(r#"{"x":6,"y":2,"w":3,"h":2}"#, area);
        SpriteSheet::open(save("padding", json)).unwrap().frames()[1]
    };
    assert_eq!(open(r#"{"x":5,"y":1,"w":5,"h":4}"#), open(r#"{"x":6,"y":2,"w":3,"h":2}"#));
}

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    use ErrorKind::*;
    let many =
        format!(r#"{{"frames": [{}0], "meta": {{"image": "art/é.png"}}}}"#, "0,".repeat(65_535));
    let outside = r#"{"frames": {"a": {"frame": {"x":16,"y":0,"w":4,"h":2}}}, "meta": {"image": "art/é.png"}}"#;
    let cases = [
        (outside.into(), Corrupt, ["frames.a", "past the edge"]),
        (
            PACKED.replace(r#""x":14"#, r#""x":13.5"#),
            Corrupt,
            [r#"frames["héros 2"]"#, "not whole"],
        ),
        (PACKED.replace(r#""w":4"#, r#""w":[]"#), Corrupt, [r#"["z plain"].frame.w"#, "a number"]),
        (PACKED.replace("é.png", "gone.png"), NotFound, ["meta.image", "gone.png"]),
        (PACKED.replace("true, \"pivot", "true \"pivot"), Corrupt, ["line 3", "expected `,`"]),
        ("[".repeat(100_000), TooLarge, ["line 1", "64 levels"]),
        (" ".repeat(17 << 20), TooLarge, ["limit", "16 MiB"]),
        (many, TooLarge, ["frames", "65535"]),
    ];
    for (json, kind, words) in cases {
        let path = save("errors", json);
        let error = SpriteSheet::open(&path).unwrap_err();
        assert_eq!((error.kind(), error.path()), (kind, Some(&*path)), "{error}");
        assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
    }
}
