//! LDtk's projects.

use quadrille::ErrorKind::{Corrupt, NotFound, Unsupported};

use super::faults::assert_warnings;
use super::*;

#[test]
fn an_ldtk_project_gives_stacked_tiles_int_grids_and_entities() {
    let project = r#"{"defs": {"tilesets": [{"uid": 1, "relPath": "tiles.png", "tileGridSize": 8}],
        "layers": [{"uid": 2, "intGridValues": [{"value": 3, "identifier": "stone"}]}]},
        "levels": [{"externalRelPath": "a.ldtkl"}, {"identifier": "Second", "worldX": 64}]}"#;
    let level = r##"{"identifier": "First", "pxWid": 24, "pxHei": 8, "__bgColor": "#00ff00", "layerInstances": [
        {"__identifier": "Things", "layerDefUid": 2, "__gridSize": 8, "__cWid": 3, "entityInstances": [
          {"__identifier": "Hero", "px": [12, 8], "__pivot": [0.5, 1], "width": 4, "height": 6, "fieldInstances": [
            {"__identifier": "route", "__type": "Array<Point>", "__value": [{"cx": 2, "cy": 0}, null]}]}]},
        {"__identifier": "Walls", "layerDefUid": 2, "__gridSize": 8, "__cWid": 3, "__tilesetDefUid": 1,
         "intGridCsv": [0, 3, 0], "autoLayerTiles": [{"px": [0, 0], "src": [8, 8], "f": 1, "t": 5},
          {"px": [8, 0], "src": [0, 0], "t": 0}, {"px": [8, 0], "src": [16, 0], "t": 2, "a": 0.5}]}]}"##;
    let levels =
        Level::open_all(folder(&[("a.ldtk", project), ("a.ldtkl", level)]).join("a.ldtk")).unwrap();
    assert_eq!((&*levels[1].name, levels[1].world_position), ("Second", vec2(64.0, 0.0)));
    assert_pixels(&picture(&levels[0], vec2(24.0, 8.0)), 1, |x, y| match x as u8 {
        x @ ..8 => [(15 - x) * 8, (8 + y as u8) * 16, 200, 255],
        x @ ..16 => [x * 8, y as u8 * 16, 200, 255],
        _ => GREEN,
    });
    let (hero, walls) = (levels[0].object("Hero").unwrap(), &levels[0].layers[0]);
    assert_eq!(
        (hero.rect, &*walls.tile(walls.value(1, 0)).unwrap().class),
        (Rect::new(10.0, 2.0, 4.0, 6.0), "stone")
    );
    assert_eq!(
        hero.properties.get("route"),
        Some(&Property::List(vec![Property::Point(vec2(20.0, 4.0))]))
    );
}

#[test]
fn the_levels_of_a_linear_world_lie_in_a_row() {
    let levels = r#""levels": [{"worldX": -1, "worldY": -1, "pxWid": 100, "pxHei": 20},
        {"worldX": -1, "worldY": -1, "pxWid": 30, "pxHei": 40}, {"worldX": -1, "worldY": -1}]"#;
    let project = format!(
        r#"{{"defs": {{}}, "worldLayout": "LinearHorizontal", {levels},
        "worlds": [{{"worldLayout": "LinearVertical", {levels}}}, {{"worldLayout": "Free", {levels}}}]}}"#
    );
    let levels = Level::open_all(folder(&[("a.ldtk", &project)]).join("a.ldtk")).unwrap();
    let places = Vec::from_iter(levels.iter().map(|it| it.world_position.as_ivec2().to_array()));
    assert_eq!(places[..7], [[0, 0], [148, 0], [226, 0], [0, 0], [0, 68], [0, 156], [-1, -1]]);
}

/// A layer of 8 pixel cells with these `tiles` of the tileset `tileset`.
fn layer(definition: u32, tileset: u32, tiles: &str) -> String {
    format!(
        r#"{{"layerDefUid": {definition}, "__gridSize": 8, "__cWid": 3, "__tilesetDefUid": {tileset}, "gridTiles": [{tiles}]}}"#
    )
}

const DEFINITIONS: &str = r#""defs": {"layers": [{"uid": 9}], "tilesets": [
    {"uid": 1, "relPath": "tiles.png", "tileGridSize": 8}, {"uid": 2, "relPath": "gone.png", "tileGridSize": 8},
    {"uid": 3, "relPath": null, "embedAtlas": "LdtkIcons"}, {"uid": 4, "relPath": "tiles.png", "tileGridSize": 16}]}"#;

#[test]
fn a_project_opens_without_what_is_gone() {
    let tile = r#"{"px": [8, 0], "src": [0, 0], "t": 0}"#;
    let layers = [
        layer(
            77,
            1,
            r#"{"px": [0, 0], "src": [8, 0], "t": 1}, {"px": [16, 0], "src": [0, 16], "t": 8}"#,
        ),
        layer(9, 2, tile),
        layer(9, 3, tile),
        layer(9, 88, tile),
    ];
    let project = format!(
        r#"{{{DEFINITIONS}, "levels": [{{"pxWid": 24, "pxHei": 8, "bgRelPath": "sky.png", "layerInstances": [{}],
          "fieldInstances": [{{"__identifier": "n", "__type": "Int", "__value": "many"}}]}},
        {{"identifier": "Cave", "pxWid": 5, "pxHei": 6, "externalRelPath": "cave.ldtkl", "layerInstances": null}}]}}"#,
        layers.join(",")
    );
    let levels = Level::open_all(folder(&[("a.ldtk", &project)]).join("a.ldtk")).unwrap();
    assert_pixels(&picture(&levels[0], vec2(24.0, 8.0)), 0, |x, y| {
        if x < 8 { texel(2, x, y) } else { BLACK }
    });
    assert_eq!(Vec::from_iter(levels[0].layers.iter().map(|it| it.value(1, 0))), [1, 1, 1, 0]);
    assert_eq!((&*levels[1].name, levels[1].bounds.h, levels[1].layers.len()), ("Cave", 6.0, 0));
    let wanted = [
        (Corrupt, "layerDefUid"),
        (Corrupt, "no tile 8"),
        (NotFound, "gone.png"),
        (Unsupported, "own icons"),
        (Corrupt, "__tilesetDefUid"),
        (NotFound, "sky.png"),
        (Corrupt, "fieldInstances[0]"),
        (NotFound, "cave.ldtkl"),
    ];
    assert_warnings(&levels[1], &wanted);
    let error =
        Level::open_all(folder(&[("a.ldtk", &project), ("cave.ldtkl", "{")]).join("a.ldtk"));
    assert_eq!(error.unwrap_err().kind(), Corrupt);
}

#[test]
fn a_large_tile_is_flipped_about_its_cell_and_cut_off_by_the_level() {
    let tiles = r#"{"px": [0, 0], "src": [0, 0], "f": 1}, {"px": [16, 0], "src": [16, 0], "f": 2}"#;
    let project = format!(
        r#"{{{DEFINITIONS}, "levels": [{{"pxWid": 24, "pxHei": 8, "layerInstances": [{}]}}]}}"#,
        layer(9, 4, tiles)
    );
    let level = open(&[("a.ldtk", &project)]).unwrap();
    let shift = Affine2::from_translation(Vec2::splat(8.0));
    let image = render(48, 32, |it| it.pixel_art(true).transform(shift).draw_level(&level, 0.0));
    assert_pixels(&image, 0, |x, y| match (x, y) {
        (8..16, 8..16) => texel(1, 15 - x, y - 8),
        (24..32, 8..16) => texel(3, x - 24, 15 - y),
        _ => BLACK,
    });
}

#[test]
fn an_old_project_has_its_int_grids_and_the_sizes_of_its_entities() {
    let project = r#"{"defs": {"layers": [{"uid": 1, "intGridValues": [{"identifier": "mud"}, {"identifier": "ice"}]}],
        "entities": [{"uid": 2, "width": 4, "height": 6, "pivotX": 0.5, "pivotY": 1}]},
        "levels": [{"layerInstances": [{"layerDefUid": 1, "__gridSize": 8, "__cWid": 3, "intGrid": [{"coordId": 4, "v": 1}],
        "entityInstances": [{"__identifier": "Hero", "defUid": 2, "px": [12, 8]}]}]}]}"#;
    let level = open(&[("a.ldtk", project)]).unwrap();
    assert_eq!(level.layers[0].tile(level.layers[0].value(1, 1)).unwrap().class, "ice");
    assert_eq!(level.object("Hero").unwrap().rect, Rect::new(10.0, 2.0, 4.0, 6.0));
}
