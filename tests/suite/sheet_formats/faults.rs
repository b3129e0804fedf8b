//! What is stale in an exported sheet is left out or mended, and reported.

use quadrille::ErrorKind::{self, Corrupt, NotFound, Unsupported};
use quadrille::prelude::*;

use super::{contact_sheet, open};
use crate::screen::*;

/// Checks the kind of each warning, and some of its words.
#[track_caller]
pub fn assert_warnings(found: &[quadrille::Error], wanted: &[(ErrorKind, &str)]) {
    let fits = |(found, (kind, words)): (&quadrille::Error, &(_, &str))| {
        found.kind() == *kind && found.to_string().contains(words)
    };
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(fits), "{found:#?}");
}

/// An export of Aseprite with frames of these names, these tags, and more in its `meta`.
fn export(names: &str, tags: &[(&str, u32, u32)], meta: &str) -> SpriteSheet {
    let frame = |name| format!(r#""{name}": {{"frame": {{"x":0,"y":0,"w":4,"h":4}}}}"#);
    let tag =
        |(name, from, to): &(_, _, _)| format!(r#"{{"name":"{name}","from":{from},"to":{to}}}"#);
    let frames = Vec::from_iter(names.split(',').map(frame)).join(",");
    let tags = Vec::from_iter(tags.iter().map(tag)).join(",");
    let json = format!(r#"{{"frames": {{{frames}}}, "meta": {{"frameTags": [{tags}] {meta}}}}}"#);
    SpriteSheet::from_bytes(json.as_bytes(), &solid(4, 4, Color::RED)).unwrap()
}

/// Each animation's name and frames.
fn listed(sheet: &SpriteSheet) -> String {
    let one = |(name, it): (_, &Animation)| format!("{name} {:?}", Vec::from_iter(it.frames()));
    Vec::from_iter(sheet.animations().map(one)).join(" ")
}

#[test]
fn tags_follow_the_numbers_in_the_names_of_the_frames() {
    let tags = [("idle", 0, 1), ("run", 2, 5)];
    for (names, wanted, warnings) in [
        // An empty frame was left out: in the middle, at the start, at the end, and counting from 1.
        ("p2 0.ase,p2 2.ase,p2 3.ase,p2 4.ase,p2 5.ase", "idle [0] run [1, 2, 3, 4]", 1),
        ("p 1.ase,p 2.ase,p 3.ase,p 4.ase,p 5.ase", "idle [0] run [1, 2, 3, 4]", 1),
        ("p 0,p 1,p 2,p 3,p 4", "idle [0, 1] run [2, 3, 4]", 1),
        ("p001,p002,p004,p005,p006", "idle [0, 1] run [2, 3, 4]", 1),
        // The same where frames with no tag keep the tags within the count, and for whole tags.
        ("0,2,3,4,5,6,7", "idle [0] run [1, 2, 3, 4]", 1),
        ("p 2,p 3,p 4,p 5", "run [0, 1, 2, 3]", 1),
        // Split by tags or by layers.
        (
            "p #run 0,p #run 1,p #run 2,p #run 3,p #idle 0,p #idle 1",
            "idle [4, 5] run [0, 1, 2, 3]",
            0,
        ),
        ("idle_0,idle_1,run_0,run_2,run_3", "idle [0, 1] run [2, 3, 4]", 1),
        ("p #run 1,p #run 2,p #run 3", "run [0, 1, 2]", 1),
        ("p (a) 0,p (a) 2,p (a) 3,p (a) 4,p (a) 5,p (b) 0,p (b) 1", "idle [0] run [1, 2, 3, 4]", 1),
        // Nothing was left out.
        ("p 5,p 0,p 1,p 2,p 3,p 4", "idle [1, 2] run [3, 4, 5, 0]", 0),
        ("p 1,p 2,p 3,p 4,p 5,p 6", "idle [0, 1] run [2, 3, 4, 5]", 0),
        ("run 0,run 1,run 2,run 3,run 4,run 5", "idle [0, 1] run [2, 3, 4, 5]", 0),
        ("Rest1,Rest2,Go1,Go2,Go3,Go4", "idle [0, 1] run [2, 3, 4, 5]", 0),
        // The names tell nothing.
        ("hero3.ase", "idle [0]", 2),
        ("a,b,c", "idle [0, 1] run [2]", 1),
    ] {
        let sheet = export(names, &tags, "");
        assert_eq!((&*listed(&sheet), sheet.warnings().len()), (wanted, warnings), "{names}");
    }
}

#[test]
fn slices_follow_those_numbers_too() {
    let key =
        |frame| format!(r#"{{"frame":{frame}, "bounds": {{"x":{frame},"y":0,"w":1,"h":1}}}}"#);
    let slices =
        format!(r#", "slices": [{{"name": "hit", "keys": [{}]}}]"#, [0, 1, 3].map(key).join(","));
    for tags in [&[("all", 0, 3)][..], &[]] {
        let sheet = export("p 0,p 2,p 3", tags, &slices);
        assert_eq!([0, 1, 2].map(|it| sheet.slice("hit", it).unwrap().bounds.x), [0.0, 1.0, 3.0]);
    }
}

#[test]
fn an_export_of_one_tag_has_that_animation() {
    let sheet =
        export("hero 0,hero 1,hero 2", &[("idle", 0, 1), ("run", 2, 4), ("step", 3, 4)], "");
    assert_eq!((&*listed(&sheet), sheet.warnings().len()), ("run [0, 1, 2] step [1, 2]", 0));
    let alike = [("idle", 0, 2), ("run", 3, 5)];
    assert_eq!(listed(&export("hero #run 0,hero #run 1,hero #run 2", &alike, "")), "run [0, 1, 2]");
    let sheet = export("hero 0,hero 1,hero 2", &alike, "");
    assert_eq!((&*listed(&sheet), sheet.frames().len()), ("", 3));
    assert_warnings(sheet.warnings(), &[(Corrupt, r#""idle" or "run""#)]);
}

#[test]
fn an_animation_keeps_the_frames_that_there_are() {
    let text = r#"{"frames": {"a": {"frame": {"x":0,"y":0,"w":4,"h":4}}},
        "animations": {"walk": ["x", "a"], "fly": ["y"]}, "meta": {"related_multi_packs": ["gone.json"],
        "frameTags": [{"name": "t", "from": 0, "to": 0, "direction": "sideways"}]}}"#;
    let sheet = open("stale names", "red.json", text).unwrap();
    assert_eq!(listed(&sheet), "t [0] walk [0]");
    let wanted =
        [(NotFound, "gone.json"), (Corrupt, "sideways"), (Corrupt, "walk[0]"), (Corrupt, "fly[0]")];
    assert_warnings(sheet.warnings(), &wanted);
    assert!(sheet.warnings().iter().all(|it| it.path().unwrap().ends_with("red.json")));
}

#[test]
fn frames_that_cannot_be_shown_are_blank_and_keep_their_numbers() {
    let text =
        "gone.png\nsize:4,4\na\nbounds:0,0,4,4\n\nred.png\nsize:4,4\nb\nbounds:0,0,3,2\nrotate:180
        c\nbounds:9,9,4,4\nd\nbounds:0,0,4,4\n";
    let sheet = open("blank", "a.atlas", text).unwrap();
    assert_pixels(&contact_sheet(&sheet), 0, only_in(Rect::new(30.0, 0.0, 4.0, 4.0), RED));
    assert_warnings(
        sheet.warnings(),
        &[(Unsupported, "180"), (NotFound, "gone.png"), (Corrupt, "\"c\"")],
    );
    assert_eq!((sheet.frames()[1].size(), sheet.frame_named("d").unwrap()), (vec2(3.0, 2.0), 3));
    assert!(pixels(&sheet.frame_image(0).unwrap()).all(|it| it.2 == [0; 4]));

    let mut screen = screen(16, 16);
    for sheet in [sheet.clone(), sheet.filter(Filter::Nearest), sheet.mipmaps(true)] {
        let image = screen.render(|canvas| {
            let at = vec2(8.3, 8.0);
            canvas.draw_frame(&sheet, 0, Sprite::at(at).rotation(1.0).scale(3.0));
            canvas.y_sorted().draw_frame(&sheet, 1, Sprite::at(at));
            canvas.draw_sprites(&sheet, vec![BulkSprite::at(at); 200]);
            canvas.draw_frame_patch(
                &sheet,
                2,
                NinePatch::new(Rect::new(1.0, 1.0, 12.0, 12.0), [1.0; 4]),
            );
        });
        assert_eq!((ink_bounds(&image.unwrap()), &screen.stats().problems[..]), (None, &[][..]));
    }
    assert_eq!(
        open("blank", "a.atlas", &text.replace("red", "lost")).unwrap_err().kind(),
        NotFound
    );
}

#[test]
fn a_frame_is_cut_to_its_image_and_its_picture_grows_to_hold_it() {
    let text = r#"<TextureAtlas imagePath="sheet.png">
        <SubTexture name="over" x="13" y="-1" width="5" height="4"/>
        <SubTexture name="turned" x="14" y="5" width="3" height="5" rotated="true"/>
        <SubTexture name="tight" x="0" y="0" width="4" height="2" frameX="1" frameWidth="2" frameHeight="2"/>
        <SubTexture name="empty" x="0" y="0" width="0" height="0" frameWidth="7" frameHeight="7"/></TextureAtlas>"#;
    let (sheet, texels) = (open("cut", "a.xml", text).unwrap(), pattern(16, 8));
    assert_pixels(&contact_sheet(&sheet), 0, |x, y| match (x, y) {
        (0..3, 1..4) => texels.pixel(x + 13, y - 1),
        (10..13, 1..3) => texels.pixel(16 - y, x - 5),
        (20..24, 0..2) => texels.pixel(x - 20, y),
        _ => BLACK,
    });
    assert_warnings(sheet.warnings(), &["over", "turned", "tight"].map(|it| (Corrupt, it)));
}

#[test]
fn a_premultiplied_page_is_the_same_from_bytes() {
    let text = b"a.png\nsize:1,1\npma:true\nf\nbounds:0,0,1,1\n";
    let sheet = SpriteSheet::from_bytes(text, &solid(1, 1, [128, 0, 0, 128].into())).unwrap();
    assert_eq!(sheet.frame_image(0).unwrap().pixel(0, 0), [255, 0, 0, 128]);
}
