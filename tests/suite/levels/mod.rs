//! Maps of Tiled and levels of LDtk.

mod faults;
mod ldtk;
mod placing;
mod playing;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use quadrille::prelude::*;
use quadrille::{ObjectShape, Property};

use crate::child::Program;
use crate::screen::*;

/// A folder with `tiles.png`, whose 8 by 8 tiles all differ in each texel, and with these `files`.
fn folder(files: &[(&str, &str)]) -> PathBuf {
    let folder = Program::new(|| Ok(())).folder;
    let color = |x, y| Color::from([x as u8 * 8, y as u8 * 16, 200, 255]);
    Image::from_fn(32, 16, color).unwrap().save(folder.join("tiles.png")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    folder
}

const TILESET: &str = r#"<tileset name="t" tilewidth="8" tileheight="8" tilecount="8" columns="4">
    <image source="tiles.png" width="32" height="16"/>
    <tile id="1" type="wall"><properties><property name="hard" type="bool" value="true"/></properties>
      <objectgroup><object id="1" x="1" y="2" width="3" height="4"/></objectgroup></tile>
    <tile id="7"><animation><frame tileid="7" duration="100"/><frame tileid="0" duration="100"/></animation></tile>
    </tileset>"#;

fn map(attributes: &str, body: &str) -> String {
    format!(
        r#"<map version="1.8" width="4" height="3" {attributes}><tileset firstgid="1" source="t.tsx"/>{body}</map>"#
    )
}

const SQUARE: &str = r#"orientation="orthogonal" tilewidth="8" tileheight="8""#;

fn tiles(attributes: &str, ids: [u32; 12]) -> String {
    let ids = ids.map(|id| id.to_string()).join(",");
    format!(r#"<layer width="4" height="3" {attributes}><data encoding="csv">{ids}</data></layer>"#)
}

/// Opens the first of `files`, in a folder that also has `t.tsx`.
fn open(files: &[(&str, &str)]) -> quadrille::Result<Level> {
    Level::open(folder(&[&[("t.tsx", TILESET)], files].concat()).join(files[0].0))
}

/// The texel at `x`, `y` of the tile `gid` of `TILESET`.
fn texel(gid: u32, x: u32, y: u32) -> Pixel {
    [((gid - 1) % 4 * 8 + x) as u8 * 8, ((gid - 1) / 4 * 8 + y) as u8 * 16, 200, 255]
}

fn picture(level: &Level, size: Vec2) -> Image {
    let corner = Affine2::from_translation(-level.bounds.top_left());
    render(size.x as u32, size.y as u32, |it| {
        it.pixel_art(true).transform(corner).draw_level(level, 0.0)
    })
}

fn run(words: &[&str], paths: [&Path; 2]) {
    let mut command = Command::new(words[0]);
    let output =
        command.args(&words[1..]).args(paths).env("QT_QPA_PLATFORM", "offscreen").output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// Compares the map, and Tiled's export of it as JSON, with Tiled's own picture of it.
#[track_caller]
fn assert_as_tiled(file: &Path, folder: &Path) {
    let (png, json) = (folder.join("wanted.png"), folder.join("export.tmj"));
    run(&["tmxrasterizer", "--no-smoothing", "--hide-layer", "Objects"], [file, &png]);
    run(&["tiled", "--export-map", "json"], [file, &json]);
    let wanted = Texture::open(png).unwrap();
    let wanted = render(wanted.width(), wanted.height(), |it| {
        it.draw_sprite(&wanted, Sprite::top_left(Vec2::ZERO))
    });
    for file in [file, &json] {
        let mut level = Level::open(file).unwrap();
        level.layers.retain(|layer| layer.name != "Objects");
        let found = picture(&level, wanted.size());
        found.save(folder.join("found.png")).unwrap();
        let wrong =
            pixels(&found).filter(|(x, y, it)| distance(*it, wanted.pixel(*x, *y)) > 2).count();
        assert!(
            wrong == 0 && ink(&wanted) > 0.0,
            "{file:?} has {wrong} wrong pixels; see {folder:?}"
        );
    }
}

#[test]
#[ignore = "needs Tiled and its examples"]
fn tileds_own_maps_look_as_its_renderer_draws_them() {
    let (folder, examples) = (folder(&[]), Path::new("/usr/share/doc/tiled/examples"));
    for name in
        ["desert", "hexagonal-mini", "isometric_grass_and_water", "perspective_walls", "sewers"]
    {
        assert_as_tiled(&examples.join(name).with_extension("tmx"), &folder);
    }
}

#[test]
#[ignore = "needs Tiled"]
fn grids_flips_orders_and_layers_look_as_tiled_draws_them() {
    let folder = folder(&[("t.tsx", TILESET)]);
    let plain = tiles("", [1, 2, 3, 4, 5, 0, 6, 7, 1, 2, 3, 4]);
    let flipped = tiles("", std::array::from_fn(|i| 2 | (i as u32 % 8) << 29));
    let faded = tiles(
        r##"opacity="0.5" offsetx="2" tintcolor="#ff8040""##,
        [0, 3, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0],
    );
    let layers = format!(
        r#"{plain}<group offsety="3" opacity="0.8">{faded}</group><group visible="0">{flipped}</group>
        <imagelayer offsetx="0" offsety="8" opacity="0.3"><image source="tiles.png" width="32" height="16"/></imagelayer>
        <objectgroup><object id="1" gid="2147483651" x="4" y="20" width="16" height="8"/>
        <object id="2" gid="5" x="20" y="4" rotation="90" width="8" height="8"/></objectgroup>"#
    );
    let mut maps = vec![map(SQUARE, &flipped), map(SQUARE, &layers)];
    let image = r#"<image source="tiles.png" width="32" height="16"/>"#;
    for place in [r#"y="5" offsetx="0" offsety="5""#, r#"y="5" offsety="5""#, r#"y="7""#] {
        maps.push(map(SQUARE, &format!("{plain}<imagelayer {place}>{image}</imagelayer>")));
    }
    let turned = r#"<object id="1" gid="536870914" x="8" y="20" width="16" height="8"/>"#;
    maps.push(map(SQUARE, &format!("{plain}<objectgroup>{turned}</objectgroup>")));
    for order in ["right-down", "left-up", "right-up"] {
        maps.push(map(
            &format!(
                r#"orientation="orthogonal" renderorder="{order}" tilewidth="6" tileheight="6""#
            ),
            &plain,
        ));
    }
    for kind in ["isometric", "staggered", "hexagonal"] {
        for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
            let stagger = format!(
                r#"staggeraxis="{axis}" staggerindex="{index}" hexsidelength="{}""#,
                if kind == "hexagonal" { 4 } else { 0 }
            );
            maps.push(map(
                &format!(r#"orientation="{kind}" tilewidth="8" tileheight="8" {stagger}"#),
                &plain,
            ));
        }
    }
    for (index, text) in maps.iter().enumerate() {
        let file = folder.join(format!("{index}.tmx"));
        fs::write(&file, text).unwrap();
        assert_as_tiled(&file, &folder);
        let grid = Level::open(file).unwrap().layers[0].grid;
        for (column, row) in (-9..9).flat_map(|column| (-3..3).map(move |row| (column, row))) {
            for nudge in [vec2(1.9, 0.0), vec2(-1.0, 1.0), vec2(0.0, -1.9)] {
                assert_eq!(
                    grid.cell_at(grid.cell_rect(column, row).center() + nudge),
                    [column, row],
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn objects_properties_and_cells_are_plain_data() {
    let objects = r##"<objectgroup name="things" offsetx="10">
        <object id="4" name="door" template="door.tx" x="1" y="9"><properties>
          <property name="to" type="object" value="5"/><property name="note">two
lines</property><property name="ink" type="color" value="#80ff0000"/></properties></object>
        <object id="5" class="path" x="2" y="3"><polyline points="0,0 4,-1"/></object></objectgroup>"##;
    let template = r#"<template><tileset firstgid="3" source="t.tsx"/><object gid="4" width="8" height="8">
        <properties><property name="keys" type="int" value="2"/></properties></object></template>"#;
    let text = map(
        SQUARE,
        &(tiles(r#"name="ground""#, [0, 2, 0, 0, 0, 1 << 31 | 2, 0, 0, 0, 0, 0, 8]) + objects),
    );
    let folder =
        folder(&[("t.tsx", TILESET), ("door.tx", template), ("a.tmx", &format!("\u{feff}{text}"))]);
    let mut screen = screen(32, 24);
    let load = screen.app().load::<Level>(folder.join("a.tmx"));
    screen.step(|_, _| {}).unwrap();
    let level = load.get().unwrap().unwrap();

    let (door, path) = (level.object("door").unwrap(), level.object("path").unwrap());
    assert_eq!((&*door.class, door.rect), ("wall", Rect::new(11.0, 1.0, 8.0, 8.0)));
    let own = &door.properties;
    assert_eq!(
        (own.number("keys"), own.flag("hard"), own.text("to")),
        (Some(2.0), Some(true), Some(&*path.id))
    );
    assert_eq!(
        (own.text("note"), own.color("ink")),
        (Some("two\nlines"), Some([255, 0, 0, 128].into()))
    );
    assert_eq!(path.shape, ObjectShape::Polyline(vec![vec2(12.0, 3.0), vec2(16.0, 2.0)]));
    let ground = level.layer("ground").unwrap();
    assert_eq!(
        ground.tile(ground.value_at(vec2(9.0, 9.0))).unwrap().shapes[0].rect,
        Rect::new(1.0, 2.0, 3.0, 4.0)
    );
    let cells: Vec<_> = ground.cells_in(Rect::new(15.0, 9.0, 5.0, 1e9)).collect();
    assert_eq!(cells, [(Rect::new(8.0, 8.0, 8.0, 8.0), 2)]);

    for (time, wanted) in
        [(0.05, [192, 128, 200, 255]), (0.15, [0, 0, 200, 255]), (0.25, [192, 128, 200, 255])]
    {
        assert_eq!(screen.render(|it| it.draw_level(level, time)).unwrap().pixel(24, 16), wanted);
    }
}

#[test]
fn a_view_of_an_infinite_map_costs_the_same_however_large_it_is_and_parallax_follows_it() {
    let folder = folder(&[("t.tsx", TILESET)]);
    let seen = [2, 20].map(|reach: i32| {
        let ids = ["1"; 256].join(",");
        let chunk = |(x, y)| format!(r#"<chunk x="{}" y="{}" width="16" height="16">{ids}</chunk>"#, x * 16, y * 16);
        let chunks: String = (-reach..reach).flat_map(|x| (-reach..reach).map(move |y| (x, y))).map(chunk).collect();
        let layers = format!(
            r#"<layer><data encoding="csv">{chunks}</data></layer>
            <imagelayer parallaxx="0.5" parallaxy="0" repeatx="1"><image source="tiles.png"/></imagelayer>"#
        );
        fs::write(folder.join("a.tmx"), map(SQUARE, &layers)).unwrap();
        let (level, mut screen) = (Level::open(folder.join("a.tmx")).unwrap(), screen(64, 32));
        assert_eq!(level.bounds.top_left(), Vec2::splat(-128.0 * reach as f32));
        let image = screen.render(|it| it.camera(&Camera::new(vec2(-100.0, -40.0))).draw_level(&level, 0.0)).unwrap();
        assert_pixels(&image, 0, |x, y| match y {
            ..16 => [((x + 4) % 8 * 8) as u8, (y % 8 * 16) as u8, 200, 255],
            _ => [((x + 14) % 32 * 8) as u8, ((y - 16) * 16) as u8, 200, 255],
        });
        [screen.stats().instances, screen.stats().culled, screen.stats().draw_calls]
    });
    assert_eq!(seen[0], seen[1]);
}

#[test]
fn a_layer_of_tiles_stays_on_the_gpu_until_one_of_its_animations_steps() {
    let folder = folder(&[("t.tsx", TILESET)]);
    let layer = tiles("", [8, 2, 3, 4, 5, 1, 6, 7, 1, 2, 3, 4]);
    fs::write(folder.join("a.tmx"), map(SQUARE, &layer)).unwrap();
    let (level, mut screen) = (Level::open(folder.join("a.tmx")).unwrap(), screen(32, 24));
    let frames = [0.0, 0.05, 0.15, 0.25].map(|time| {
        let image = screen.render(|it| it.pixel_art(true).draw_level(&level, time)).unwrap();
        (image.pixel(0, 0), screen.stats().uploaded_bytes)
    });
    let (last, first) = ([192, 128, 200, 255], [0, 0, 200, 255]);
    assert_eq!(frames[0].0, last);
    assert_eq!(frames[1..], [(last, 0), (first, 32), (last, 0)]);
}
