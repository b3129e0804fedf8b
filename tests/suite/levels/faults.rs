//! What is stale in a map is left out and reported, and what is damaged is an error.

use quadrille::ErrorKind::{self, Corrupt, NotFound, TooLarge, Unsupported};

use super::*;

#[track_caller]
pub fn assert_warnings(level: &Level, wanted: &[(ErrorKind, &str)]) {
    crate::sheet_formats::faults::assert_warnings(level.warnings(), wanted);
}

/// Checks that the top row of cells shows these tiles, or nothing for 0.
#[track_caller]
fn assert_top_row(level: &Level, gids: [u32; 4]) {
    assert_pixels(&picture(level, vec2(32.0, 8.0)), 0, |x, y| match gids[x as usize / 8] {
        0 => BLACK,
        gid => texel(gid, x % 8, y),
    });
}

fn top_row([a, b, c, d]: [u32; 4]) -> String {
    tiles(r#"name="ground""#, [a, b, c, d, 0, 0, 0, 0, 0, 0, 0, 0])
}

fn values(level: &Level) -> [u32; 4] {
    [0, 1, 2, 3].map(|column| level.layers[0].value(column, 0))
}

#[test]
fn a_cell_or_an_object_past_its_tileset_is_empty_and_reported() {
    let object =
        r#"<objectgroup><object name="sign" gid="77" y="8" width="8" height="8"/></objectgroup>"#;
    let xml = map(SQUARE, &(top_row([1, 9, 3, 1 << 31 | 500]) + object));
    let json = r#"{"orientation": "orthogonal", "width": 4, "height": 1, "tilewidth": 8, "tileheight": 8,
        "tilesets": [{"firstgid": 1, "source": "t.tsx"}], "layers": [
        {"type": "tilelayer", "name": "ground", "width": 4, "height": 1, "data": [1, 9, 3, 500]},
        {"type": "objectgroup", "objects": [{"name": "sign", "gid": 77, "y": 8, "width": 8, "height": 8}]}]}"#;
    for text in [&*xml, json] {
        let level = open(&[("a", text)]).unwrap();
        assert_top_row(&level, [1, 0, 3, 0]);
        assert_eq!(values(&level), [1, 0, 3, 0]);
        assert_eq!(level.object("sign").unwrap().rect, Rect::new(0.0, 0.0, 8.0, 8.0));
        let cells =
            r#"("ground"): no tileset has the tile 9 of column 1, row 0; cells left empty: 2"#;
        assert_warnings(
            &level,
            &[(Corrupt, cells), (Corrupt, "objects[0]: no tileset has the tile 77")],
        );
    }
}

#[test]
fn a_missing_file_loses_only_what_it_held() {
    let sets = r#"<tileset firstgid="9" source="gone.tsx"/>
        <tileset firstgid="20" tilewidth="8" tileheight="8"><image source="sheet.png"/><tile id="1" type="lava"/></tileset>
        <tileset firstgid="30"><tile id="0" type="rock"><image source="rock.png"/></tile></tileset>
        <tileset firstgid="40" source=":/automap-tiles.tsx"/>"#;
    let rest = r#"<imagelayer><image source="sky.png"/></imagelayer><objectgroup>
        <object name="door" template="door.tx" x="3" y="4"/><object template="door.tx"/></objectgroup>"#;
    let text = map(SQUARE, &format!("{sets}{}{rest}", top_row([2, 10, 21, 30])));
    let file = folder(&[("t.tsx", TILESET), ("a.tmx", &text)]).join("a.tmx");
    let mut screen = screen(8, 8);
    let load = screen.app().load::<Level>(&file);
    screen.step(|_, _| {}).unwrap();
    for level in [&Level::open(&file).unwrap(), load.get().unwrap().unwrap()] {
        assert_top_row(level, [2, 0, 0, 0]);
        assert_eq!(values(level), [2, 10, 21, 30]);
        assert_eq!([21, 30].map(|it| &*level.layers[0].tile(it).unwrap().class), ["lava", "rock"]);
        assert_eq!(level.object("door").unwrap().position, vec2(3.0, 4.0));
        let [a, b, c, d, e] =
            ["gone.tsx", "sheet.png", "rock.png", "sky.png", "door.tx"].map(|it| (NotFound, it));
        assert_warnings(level, &[a, b, c, (Unsupported, "built-in"), d, e]);
        assert!(level.warnings().iter().all(|it| it.path() == Some(&*file)));
    }
}

#[test]
fn each_warning_is_printed_once() {
    let program = Program::new(|| {
        let level = Level::open("a.tmx")?;
        (0..2).for_each(|_| drop(picture(&level.clone(), vec2(8.0, 8.0))));
        Ok(())
    });
    let sky = r#"<imagelayer><image source="sky.png"/></imagelayer>"#;
    folder(&[("t.tsx", TILESET), ("a.tmx", &map(SQUARE, &sky.repeat(2)))]);
    let outcome = program.run(&[]);
    let lines: Vec<_> = outcome.stderr.lines().filter(|line| line.contains("sky.png")).collect();
    assert!(outcome.succeeded && lines.len() == 1, "{outcome:?}");
    assert!(lines[0].starts_with("quadrille: warning: a.tmx: sky.png: "), "{lines:?}");
}

#[test]
fn warnings_past_a_hundred_are_counted() {
    let objects = r#"<object gid="99"/>"#.repeat(130);
    let level =
        open(&[("a.tmx", &map(SQUARE, &format!("<objectgroup>{objects}</objectgroup>")))]).unwrap();
    assert_eq!((level.warnings().len(), level.objects().count()), (101, 130));
    assert!(level.warnings()[100].to_string().ends_with("30 more faults are not listed"));
}

#[test]
fn a_template_brings_its_own_tileset() {
    let other = TILESET
        .replace(r#"id="1" type="wall""#, r#"id="2" type="gate""#)
        .replace("tiles.png", "../tiles.png");
    let template =
        r#"<template><tileset firstgid="5" source="t.tsx"/><object gid="7"/></template>"#;
    let json = r#"{"tileset": {"firstgid": 1, "source": "t.tsx"}, "object": {"gid": 3}}"#;
    let objects = r#"<objectgroup><object template="b/a.tx" x="0" y="8"/><object template="b/a.tj" x="8" y="8"/>
        <object template="b/a.tx" gid="2" x="16" y="8"/></objectgroup>"#;
    let folder = folder(&[("t.tsx", TILESET), ("a.tmx", &map(SQUARE, objects))]);
    fs::create_dir(folder.join("b")).unwrap();
    for (name, text) in [("b/t.tsx", &*other), ("b/a.tx", template), ("b/a.tj", json)] {
        fs::write(folder.join(name), text).unwrap();
    }
    let level = Level::open(folder.join("a.tmx")).unwrap();
    assert_top_row(&level, [3, 3, 2, 0]);
    assert_eq!(Vec::from_iter(level.objects().map(|it| &*it.class)), ["gate", "gate", "wall"]);
    assert_warnings(&level, &[]);
}

#[test]
fn a_tileset_that_has_grown_does_not_take_the_ids_of_the_next() {
    let next = r#"<tileset firstgid="2" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>"#;
    let level =
        open(&[("a.tmx", &map(SQUARE, &format!("{next}{}", top_row([1, 2, 8, 9]))))]).unwrap();
    assert_top_row(&level, [1, 1, 7, 8]);
    assert!(level.layers[0].tile(2).is_none());
}

#[test]
fn an_animation_skips_tiles_that_are_gone_and_stays_on_a_frame_of_no_duration() {
    let set = r#"<tileset tilewidth="8" tileheight="8"><image source="tiles.png"/>
        <tile id="0"><animation><frame tileid="90" duration="100"/><frame tileid="4" duration="100"/>
          <frame tileid="5" duration="100"/></animation></tile>
        <tile id="1"><animation><frame tileid="6" duration="100"/><frame tileid="7" duration="0"/>
          <frame tileid="0" duration="100"/></animation></tile>
        <tile id="2"><properties><property name="animation-frame0" value="3"/><property name="animation-delay0" value="10"/>
          <property name="animation-frame1" value="0"/><property name="animation-delay1" value="10"/></properties></tile>
        <tile id="90"><animation><frame tileid="0" duration="100"/></animation></tile></tileset>"#;
    let level = open(&[("a.tmx", &map(SQUARE, &top_row([1, 2, 3, 0]))), ("t.tsx", set)]).unwrap();
    for (time, gids) in [(0.05, [5, 7, 4]), (0.15, [6, 8, 1]), (0.25, [5, 8, 4])] {
        let image = render(24, 8, |it| it.draw_level(&level, time));
        assert_pixels(&image, 0, |x, y| texel(gids[x as usize / 8], x % 8, y));
    }
    assert_warnings(&level, &[(Corrupt, "t.tsx: tiles[0]: its animation")]);
}

#[test]
fn a_careless_map_opens_as_it_does_in_tiled() {
    let layer = r##"<layer width="4" height="3" opacity="0,5" offsetx="" visible="true" tintcolor="#fff" mode="overlay">
        <data><tile gid="1"/><tile/><tile gid="3"/></data>
        <properties><property name="n" type="int" value="many"/></properties></layer>
        <layer width="4" height="1"><data encoding="csv">0,2,<!-- so -->0,0</data></layer>
        <layer width="4" height="1"><data encoding="base64">AAAAAAAAAAAAAAAABAAAAA</data></layer>"##;
    let level =
        open(&[("a.tmx", &map(&format!(r#"{SQUARE} backgroundcolor="sky""#), layer))]).unwrap();
    assert_top_row(&level, [1, 2, 3, 4]);
    assert_eq!(level.layers[0].properties.text("n"), Some("many"));
    let [a, b, c] = ["opacity", "only 3 of its 12", "backgroundcolor"].map(|it| (Corrupt, it));
    assert_warnings(&level, &[a, (Unsupported, "\"overlay\""), b, c]);
}

#[test]
fn xml_is_read_in_the_encoding_that_it_declares() {
    let file = folder(&[("t.tsx", TILESET)]).join("a.tmx");
    let text = format!(
        "<?xml version='1.0' encoding='ISO-8859-1'?>{}",
        map(SQUARE, r#"<objectgroup name="é"/>"#)
    );
    fs::write(&file, Vec::from_iter(text.chars().map(|it| it as u8))).unwrap();
    assert_eq!(Level::open(file).unwrap().layers[0].name, "é");
}

#[test]
fn an_image_can_be_embedded_in_the_map() {
    use base64::Engine;
    let png =
        base64::prelude::BASE64_STANDARD.encode(fs::read(folder(&[]).join("tiles.png")).unwrap());
    let set = format!(
        r#"<tileset tilewidth="8" tileheight="8"><image format="png"><data encoding="base64">{png}</data></image></tileset>"#
    );
    let level = open(&[("a.tmx", &map(SQUARE, &top_row([1, 0, 8, 4]))), ("t.tsx", &set)]).unwrap();
    assert_top_row(&level, [1, 0, 8, 4]);
}

#[test]
fn what_is_damaged_or_unreadable_is_an_error_that_names_it() {
    let packed = |how| {
        format!(
            r#"<layer width="4" height="3"><data encoding="base64" compression="{how}">AAAA</data></layer>"#
        )
    };
    for (text, kind, words) in [
        (map(&SQUARE.replace("orthogonal", "round"), ""), Unsupported, "\"round\""),
        (map(SQUARE, &packed("lzma")), Unsupported, "\"lzma\""),
        (map(SQUARE, &packed("")), Corrupt, "12 tiles, not 0"),
        (map(SQUARE, &packed("zlib")), Corrupt, "layers[0].data"),
        (map(SQUARE, &packed("").replace("\"4\"", "\"99999999\"")), TooLarge, "limit"),
        (map(SQUARE, "").replace("t.tsx", "cut"), Corrupt, "cut: the XML is broken"),
        (
            map(SQUARE, r#"<objectgroup><object template="cut"/></objectgroup>"#),
            Corrupt,
            "cut: the XML",
        ),
        (
            map(SQUARE, r#"<imagelayer><image source="empty"/></imagelayer>"#),
            Corrupt,
            "empty: the file is empty",
        ),
        ("{\"frames\": []}".into(), Corrupt, "no map of Tiled"),
    ] {
        let error = open(&[("a.tmx", &text), ("cut", &TILESET[..90]), ("empty", "")]).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    }
    assert_eq!(Level::open(folder(&[]).join("a.tmx")).unwrap_err().kind(), NotFound);
}
