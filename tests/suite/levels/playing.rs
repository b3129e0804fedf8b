//! Changing a level, and what a game asks of its objects and its world.

use quadrille::{ErrorKind, LevelSide};

use super::*;

#[test]
fn a_level_whose_cells_are_set_is_the_level_of_a_file_with_those_cells() {
    // The second tileset is larger than the cells, so that the order matters.
    let tall = r#"<tileset firstgid="9" tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>"#;
    let grids = [
        SQUARE,
        r#"orientation="orthogonal" renderorder="left-up" tilewidth="8" tileheight="8""#,
        r#"orientation="isometric" tilewidth="8" tileheight="4""#,
        r#"orientation="hexagonal" tilewidth="8" tileheight="8" hexsidelength="4" staggeraxis="x" staggerindex="odd""#,
    ];
    let (mut random, mut screen) = (Random(1), screen(96, 96));
    for (grid, most) in grids.into_iter().flat_map(|it| [(it, 9), (it, 11)]) {
        // It lies where four blocks and four regions meet.
        let file = |ids| {
            open(&[(
                "a.tmx",
                &map(grid, &format!("{tall}{}", tiles(r#"name="a" x="30" y="31""#, ids))),
            )])
            .unwrap()
        };
        let mut any = || random.below(most) | random.below(8) << 29;
        let mut ids: [u32; 12] = std::array::from_fn(|_| any());
        let original = file(ids);
        let middle = original.layers[0].grid.cell_rect(32, 32).center();
        let mut look = |level: &Level| {
            let shapes = level.layers[0].shapes_in(Rect::from_center(middle, Vec2::splat(99.0)));
            let image = screen.render(|it| {
                it.pixel_art(true).camera(&Camera::new(middle)).draw_level(level, 0.15)
            });
            (image.unwrap().as_bytes().to_vec(), Vec::from_iter(shapes.map(|it| it.rect)))
        };
        let (before, mut level, first) = (look(&original), original.clone(), ids);
        for round in 0..8 {
            for at in (round % 3..12).step_by(3) {
                ids[at] = if round < 5 { any() } else { first[at] };
                level
                    .layer_mut("a")
                    .unwrap()
                    .set_cell(30 + at as i32 % 4, 31 + at as i32 / 4, ids[at])
                    .unwrap();
            }
            assert!(look(&level) == look(&file(ids)), "{grid}: {ids:?}");
        }
        assert!(look(&original) == before && before.0.contains(&200));
    }
}

#[test]
fn a_cell_gives_its_flips_and_refuses_a_tile_that_is_not_there() {
    let body = tiles(r#"name="a""#, [2 | 5 << 29, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let mut level = open(&[("a.tmx", &map(SQUARE, &body))]).unwrap();
    let layer = level.layer_mut("a").unwrap();
    let cell = layer.cell(0, 0);
    assert_eq!((cell.value(), cell.flips()), (2, [true, false, true]));
    assert_eq!(
        cell.with_value(3).flip_x(false),
        LevelCell::new(3).flip_diagonal(true).flip_y(false)
    );
    assert_eq!(layer.set_cell(0, 0, 9).unwrap_err().kind(), ErrorKind::InvalidInput);
    for far in [i32::MIN, i32::MAX] {
        layer.set_cell(far, far, cell).unwrap();
        assert_eq!([layer.cell(0, 0), layer.cell(far, far)], [cell; 2]);
    }
    assert_eq!(picture(&level, Vec2::splat(8.0)).pixel(0, 0), texel(2, 0, 7));
}

#[test]
fn a_tile_object_gives_its_tile_and_its_shapes_where_its_picture_is() {
    let objects = r#"<group class="props"><objectgroup><object id="1" gid="2147483650" x="40" y="32" width="16" height="24"/>
        <object id="2" gid="2" x="8" y="8" rotation="90"/><object id="3"/></objectgroup><objectgroup class="own"/></group>"#;
    let mut level =
        open(&[("a.tmx", &map(&format!(r#"{SQUARE} class="cave""#), objects))]).unwrap();
    assert_eq!(
        [&level.class, &level.layers[0].class, &level.layers[1].class],
        ["cave", "props", "own"]
    );
    let [plain, turned, flipped] = &mut level.layers[0].objects[..] else { panic!() };
    let boxes = |it: &LevelObject| {
        Vec::from_iter(
            it.shapes().map(|it| [it.rect.x, it.rect.y, it.rect.w, it.rect.h].map(f32::round)),
        )
    };
    assert!(plain.cell().is_none() && plain.image(0.0).is_none() && boxes(plain).is_empty());
    assert_eq!(
        (flipped.cell(), &*flipped.tile().unwrap().class),
        (Some(LevelCell::new(2).flip_x(true)), "wall")
    );
    assert_eq!(flipped.image(0.0).unwrap().1, Rect::new(8.0, 0.0, 8.0, 8.0));
    assert_eq!(
        [boxes(flipped), boxes(turned)],
        [[[48.0, 14.0, 6.0, 12.0]], [[10.0, 9.0, 4.0, 3.0]]]
    );
    flipped.position.x += 100.0;
    assert_eq!(boxes(flipped)[0][0], 148.0);
    let near = |x| level.layers[0].shapes_in(Rect::new(x, 20.0, 1.0, 1.0)).count();
    assert_eq!([147.0, 148.0, 153.0, 154.0].map(near), [0, 1, 1, 0]);
    level.layers[0].objects[2].name = "wall".into();
    assert_eq!(level.object("wall").unwrap().id, "1");
}

#[test]
fn an_object_overlaps_what_its_shape_does_and_not_what_only_its_box_does() {
    // Each has a box that is within it, one on its edge, and one that is clear of it.
    let shapes = [
        (r#"width="20" height="10">"#, [[5, 4, 1], [19, 9, 5], [20, 0, 5]]),
        (r#"width="20" height="10" rotation="45">"#, [[3, 10, 0], [-9, 5, 3], [10, 0, 4]]),
        (r#"width="40" height="20"><ellipse/>"#, [[20, 10, 0], [-5, 8, 6], [0, 0, 4]]),
        (r#"width="40" height="20"><capsule/>"#, [[8, 1, 0], [0, 0, 4], [0, 0, 2]]),
        (
            r#"><polygon points="0,0 30,0 30,30 20,30 20,10 0,10"/>"#,
            [[22, 20, 2], [-9, -9, 99], [5, 12, 14]],
        ),
        (r#"><polyline points="0,0 30,0 30,30"/>"#, [[28, 5, 4], [-1, -1, 2], [14, 5, 12]]),
        ("><point/>", [[-1, -1, 2], [-5, -5, 6], [0, 0, 2]]),
    ];
    for (shape, boxes) in shapes {
        let level = open(&[(
            "a.tmx",
            &map(SQUARE, &format!("<objectgroup><object {shape}</object></objectgroup>")),
        )])
        .unwrap();
        let overlaps = |[x, y, side]: [i16; 3]| {
            level.layers[0].objects[0].overlaps(Rect::new(
                x.into(),
                y.into(),
                side.into(),
                side.into(),
            ))
        };
        assert_eq!(boxes.map(overlaps), [true, true, false], "{shape}");
    }
}

/// Which of the points in the first three rows of column 0 an actor covers whose feet are at `y`.
fn covered(level: &Level, y: f32) -> [bool; 3] {
    let image = render(32, 32, |canvas| {
        let canvas = canvas.pixel_art(true).y_sorted();
        canvas.draw_level(level, 0.0);
        canvas.y_sorted_at(vec2(0.0, y)).draw_rect(Rect::new(0.0, 0.0, 32.0, 32.0), Color::RED);
    });
    [4, 12, 20].map(|y| image.pixel(4, y) == RED)
}

#[test]
fn a_thing_of_several_tiles_sorts_as_one() {
    let (x, y, diagonal) = (1 << 31, 1 << 30, 1 << 29);
    let level = |top: [u32; 2], bottom: [u32; 2]| {
        let ids = [top[0], top[1], 0, 0, bottom[0], bottom[1], 0, 0, 0, 0, 0, 0];
        open(&[("a.tmx", &map(SQUARE, &tiles("", ids)))]).unwrap()
    };
    // A trunk under the crown, one under the tile beside it, and each way to flip that.
    for (top, bottom) in [
        ([1, 0], [5, 0]),
        ([1, 2], [0, 6]),
        ([3 | x, 2 | x], [0, 6 | x]),
        ([5 | y, 0], [1 | y, 0]),
        ([1 | diagonal, 0], [2 | diagonal, 0]),
    ] {
        let level = level(top, bottom);
        assert_eq!([covered(&level, 15.0)[0], covered(&level, 17.0)[0]], [false, true], "{top:?}");
    }
    for (top, bottom) in [([1, 0], [6, 0]), ([1, 0], [5 | x, 0]), ([5, 0], [1, 0])] {
        assert_eq!(covered(&level(top, bottom), 15.0), [true, false, true], "{top:?}");
    }
    // A rail that goes on in another rail is no part of the post at its end.
    let pen =
        open(&[("a.tmx", &map(SQUARE, &tiles("", [2, 2, 3, 0, 0, 0, 7, 0, 0, 0, 0, 0])))]).unwrap();
    let image = render(32, 16, |canvas| {
        canvas.y_sorted().draw_level(&pen, 0.0);
        canvas.y_sorted().draw_rect(Rect::new(0.0, 0.0, 32.0, 12.0), Color::RED);
    });
    assert_eq!([4, 12, 20].map(|x| image.pixel(x, 4) == RED), [true, true, false]);
    let mut felled = level([1, 0], [5, 0]);
    assert!(!covered(&felled, 15.0)[0]);
    felled.layers[0].set_cell(0, 1, 0).unwrap();
    assert!(covered(&felled, 15.0)[0]);
}

#[test]
fn tiles_whose_pictures_do_not_touch_stand_apart_and_a_property_decides_over_both() {
    let tileset = |offset: &str| {
        format!(
            r#"<tileset tilewidth="8" tileheight="8"><image source="tiles.png"/><tile id="0"><properties>{offset}</properties></tile></tileset>"#
        )
    };
    let map = map(SQUARE, &tiles("", [1, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0]));
    let offset =
        |pixels| tileset(&format!(r#"<property name="sort_offset" type="int" value="{pixels}"/>"#));
    let level = open(&[("a.tmx", &map), ("t.tsx", &offset(12))]).unwrap();
    assert_eq!([covered(&level, 19.0), covered(&level, 21.0)], [[false, true, true], [true; 3]]);
    assert_eq!(
        covered(&open(&[("a.tmx", &map), ("t.tsx", &offset(0))]).unwrap(), 15.0),
        [true, false, true]
    );

    let folder = folder(&[("a.tmx", &map), ("t.tsx", &tileset(""))]);
    let color = |_, y| if y == 8 { Color::TRANSPARENT } else { Color::BLUE };
    Image::from_fn(32, 16, color).unwrap().save(folder.join("tiles.png")).unwrap();
    assert_eq!(covered(&Level::open(folder.join("a.tmx")).unwrap(), 15.0), [true, false, true]);
}

const TILESETS: &str =
    r#""tilesets": [{"uid": 1, "relPath": "tiles.png", "tileGridSize": 8, "__cWid": 4}]"#;

#[test]
fn a_cell_of_ldtk_takes_any_tile_and_gets_its_own_back_with_its_value() {
    let layer = r#""layerDefUid": 2, "__gridSize": 8, "__cWid": 2, "__tilesetDefUid": 1"#;
    let project = format!(
        r#"{{"defs": {{{TILESETS}, "layers": [{{"uid": 2}}]}}, "levels": [{{"pxWid": 16, "pxHei": 24, "layerInstances": [
        {{{layer}, "__type": "Tiles"}}, {{{layer}, "__type": "IntGrid", "intGridCsv": [3, 0, 1, 0], "autoLayerTiles": [
        {{"px": [0, 0], "src": [0, 0], "t": 0}}, {{"px": [0, 8], "src": [0, 8], "t": 4}}]}}]}}]}}"#
    );
    let mut level = open(&[("a.ldtk", &project)]).unwrap();
    assert_eq!(
        ([&*level.layers[0].class, &*level.layers[1].class], covered(&level, 15.0)[0]),
        (["IntGrid", "Tiles"], false)
    );
    let look = |level: &Level| [1, 9].map(|x| picture(level, vec2(16.0, 8.0)).pixel(x, 2));
    level.layers[0].set_cell(0, 0, 77).unwrap();
    level.layers[1].set_cell(1, 0, LevelCell::new(7).flip_x(true)).unwrap();
    assert_eq!((look(&level), level.layers[0].value(0, 0)), ([BLACK, texel(7, 6, 2)], 77));
    level.layers[0].set_cell(0, 0, 3).unwrap();
    assert!(look(&level)[0] == texel(1, 1, 2) && level.layers[1].set_cell(1, 0, 9).is_err());
}

#[test]
fn an_entity_has_its_sprite_as_the_editor_fits_it_and_its_layer_draws_it_only_if_asked() {
    // The box is 16 by 4 with its pivot at the bottom left, and the sprite is 8 by 8.
    type Texel = fn(u32, u32) -> Option<[u32; 2]>;
    let modes: [(&str, u32, Texel); 7] = [
        ("Stretch", 8, |x, y| Some([x / 2, y])),
        ("FitInside", 8, |x, y| (x < 8).then_some([x, y])),
        ("Cover", 8, |x, y| Some([x / 2, 4 + y / 2])),
        ("FullSizeCropped", 4, |x, y| (x < 8 && y >= 4).then_some([x, y])),
        ("FullSizeUncropped", 4, |x, y| (x < 8).then_some([x, y])),
        ("Repeat", 8, |x, y| Some([x % 8, y])),
        ("NineSlice", 8, |x, y| {
            Some([[0, 1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 5, 6, 7][x as usize], y])
        }),
    ];
    for (mode, height, wanted) in modes {
        let project = format!(
            r#"{{"defs": {{{TILESETS}, "layers": [{{"uid": 2}}], "entities": [{{"uid": 3, "tileRenderMode": "{mode}", "nineSliceBorders": [2, 3, 2, 1]}}]}},
            "levels": [{{"layerInstances": [{{"layerDefUid": 2, "__gridSize": 8, "__cWid": 2, "entityInstances": [{{"defUid": 3, "px": [0, 8],
            "__pivot": [0, 1], "width": 16, "height": {height}, "__tile": {{"tilesetUid": 1, "x": 8, "y": 8, "w": 8, "h": 8}}}}]}}]}}]}}"#
        );
        let mut level = open(&[("a.ldtk", &project)]).unwrap();
        let image = render(16, 8, |it| {
            it.pixel_art(true).draw_level_object(&level.layers[0].objects[0], 0.0)
        });
        assert_pixels(&image, 0, |x, y| wanted(x, y).map_or(BLACK, |[x, y]| texel(6, x, y)));
        assert_pixels(&picture(&level, image.size()), 0, |_, _| BLACK);
        level.layers[0].objects[0].shape = ObjectShape::Tile;
        assert_eq!(picture(&level, image.size()).as_bytes(), image.as_bytes());
    }
}

#[test]
fn levels_know_their_worlds_depths_and_neighbours() {
    let project = r#"{"defs": {}, "worlds": [
        {"identifier": "Row", "worldLayout": "LinearVertical", "levels": [{"iid": "a"}, {"iid": "b"}]},
        {"identifier": "Keep", "worldLayout": "GridVania", "levels": [
          {"iid": "c", "worldDepth": -1, "__neighbours": [{"levelIid": "d", "dir": ">"}, {"levelIid": "gone", "dir": "n"}, {"levelUid": 7, "dir": "sw"}]},
          {"iid": "d", "__neighbours": [{"levelIid": "c", "dir": "<"}]}, {"uid": 7}]}]}"#;
    let file = folder(&[("a.ldtk", project)]).join("a.ldtk");
    let levels = Level::open_all(&file).unwrap();
    let around = |it: &Level| Vec::from_iter(it.neighbours.iter().map(|it| (it.index, it.side)));
    use LevelSide::*;
    assert_eq!(
        Vec::from_iter(levels.iter().map(around)),
        [
            vec![(1, South)],
            vec![(0, North)],
            vec![(3, Above), (4, SouthWest)],
            vec![(2, Below)],
            vec![]
        ]
    );
    assert_eq!(
        (&*levels[2].id, &*levels[2].world, levels[2].world_depth, levels[2].warnings().len()),
        ("c", "Keep", -1, 1)
    );
    assert_eq!(around(&Level::open(file).unwrap()), [(1, South)]);
}
