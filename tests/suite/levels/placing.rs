//! Where tiles, images, objects and collision shapes lie, also after a program has changed them.

use std::f32::consts::FRAC_PI_2;

use super::*;

/// `TILESET` with more attributes and children.
fn tileset(attributes: &str, children: &str) -> String {
    TILESET.replace(r#"columns="4">"#, &format!("{attributes}>{children}"))
}

fn one_cell(gid: u32) -> String {
    tiles("", [0, 0, 0, 0, 0, gid, 0, 0, 0, 0, 0, 0])
}

fn drawn(level: &Level) -> Option<Rect> {
    ink_bounds(&render(64, 64, |it| it.pixel_art(true).draw_level(level, 0.0)))
}

#[test]
fn an_image_layer_is_offset_once() {
    let json = r#"{"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "layers": [
        {"type": "imagelayer", "image": "tiles.png", "x": 3, "y": 20, "offsetx": 3, "offsety": 20}]}"#;
    let xml = [
        r#"x="3" y="20" offsetx="3" offsety="20""#,
        r#"x="3" y="20" offsety="20""#,
        r#"x="3" y="20""#,
    ]
    .map(|place| {
        map(SQUARE, &format!(r#"<imagelayer {place}><image source="tiles.png"/></imagelayer>"#))
    });
    for text in xml.iter().map(String::as_str).chain([json]) {
        assert_eq!(
            drawn(&open(&[("a", text)]).unwrap()),
            Some(Rect::new(3.0, 20.0, 32.0, 16.0)),
            "{text}"
        );
    }
}

#[test]
fn tiles_are_fitted_as_their_tileset_says() {
    let object =
        r#"<objectgroup><object gid="2" x="4" y="32" width="48" height="16"/></objectgroup>"#;
    let (fit, grid) = (r#"fillmode="preserve-aspect-fit""#, r#"tilerendersize="grid""#);
    let (both, offset) = (format!("{fit} {grid}"), r#"<tileoffset x="1" y="2"/>"#);
    let (cell, transposed) = (one_cell(2), one_cell(1 << 29 | 2));
    for (attributes, children, body, wanted) in [
        ("", "", object, [4, 16, 48, 16]),
        (fit, "", object, [20, 16, 16, 16]),
        (fit, offset, object, [22, 20, 16, 16]),
        ("", offset, object, [10, 20, 48, 16]),
        (fit, "", &cell, [24, 24, 8, 8]),
        (grid, "", &cell, [24, 16, 24, 16]),
        (grid, offset, &cell, [27, 20, 24, 16]),
        (grid, "", &transposed, [24, 8, 16, 24]),
        (&both, "", &cell, [28, 16, 16, 16]),
        (&both, offset, &cell, [30, 20, 16, 16]),
    ] {
        let text = map(r#"orientation="orthogonal" tilewidth="24" tileheight="16""#, body);
        let level = open(&[("a.tmx", &text), ("t.tsx", &tileset(attributes, children))]).unwrap();
        let [x, y, w, h] = wanted.map(|it: u8| f32::from(it));
        assert_eq!(drawn(&level), Some(Rect::new(x, y, w, h)), "{attributes} {children} {body}");
    }
}

#[test]
fn a_layer_lies_in_its_place_when_the_view_is_opposite_the_parallax_origin() {
    let layer =
        r#"<imagelayer parallaxx="0.5" parallaxy="0.5"><image source="tiles.png"/></imagelayer>"#;
    let text = map(&format!(r#"{SQUARE} parallaxoriginx="-10" parallaxoriginy="6""#), layer);
    let level = open(&[("a.tmx", &text)]).unwrap();
    for (view, corner) in
        [(vec2(10.0, -6.0), vec2(22.0, 38.0)), (vec2(30.0, 2.0), vec2(12.0, 34.0))]
    {
        let image = render(64, 64, |it| it.camera(&Camera::new(view)).draw_level(&level, 0.0));
        assert_eq!(ink_bounds(&image), Some(Rect::from_top_left(corner, vec2(32.0, 16.0))));
    }
}

/// One image of 32 by 16, with these attributes.
fn backdrop(attributes: &str) -> Level {
    let layer = format!(r#"<imagelayer {attributes}><image source="tiles.png"/></imagelayer>"#);
    open(&[("a.tmx", &map(SQUARE, &layer))]).unwrap()
}

#[test]
fn a_layer_with_parallax_never_steps_back_under_a_gliding_camera() {
    for (factor, scale, zoom, snaps) in [
        (0.3, 1.0, 1.0, false),
        (0.0, 1.0, 1.0, false),
        (0.3, 1.0, 1.0, true),
        (0.0, 1.5, 1.3, true),
        (0.7, 1.25, 1.0, false),
        (1.5, 2.0, 0.8, false),
    ] {
        let level = backdrop(&format!(r#"parallaxx="{factor}""#));
        let mut screen = Headless::new(base_config().size(128, 64).scale(scale)).unwrap();
        let places: Vec<f32> = (0..30)
            .map(|frame| {
                let camera = Camera::new(vec2(frame as f32 * 0.4, 0.0)).zoom(zoom).snap(snaps);
                let image = screen.render(|it| it.camera(&camera).draw_level(&level, 0.0)).unwrap();
                let blue = || pixels(&image).map(|(x, _, it)| (x as f32, f32::from(it[2])));
                blue().map(|(x, it)| x * it).sum::<f32>() / blue().map(|it| it.1).sum::<f32>()
            })
            .collect();
        let moved = 29.0 * 0.4 * factor * scale * zoom;
        assert!(places.windows(2).all(|pair| pair[1] <= pair[0] + 0.001), "{factor}: {places:?}");
        assert!((places[0] - places[29] - moved).abs() < 1.0, "{factor}: {places:?}");
    }
}

#[test]
fn parallax_is_the_same_under_a_clip_in_an_effect_and_in_a_picture() {
    let level = backdrop(r#"parallaxx="0.5" parallaxy="0.25" repeatx="1""#);
    let camera = Camera::new(vec2(30.0, 8.0));
    let draw = |canvas: &mut Canvas| canvas.draw_level(&level, 0.0);
    let wanted = render(64, 64, |it| draw(it.camera(&camera)));
    assert_eq!(ink_bounds(&wanted), Some(Rect::new(0.0, 30.0, 64.0, 16.0)));

    let picture = Picture::record(draw);
    let ways: [&dyn Fn(&mut Canvas); 4] = [
        &|it| it.camera(&camera).draw_picture(&picture, Affine2::IDENTITY),
        &|it| draw(it.camera(&camera).group(1.0)),
        &|it| Glow::new().unwrap().draw(it.camera(&camera), 1e6, 1.0, draw).unwrap(),
        &|it| {
            for half in [Rect::new(0.0, 0.0, 20.0, 64.0), Rect::new(20.0, 0.0, 44.0, 64.0)] {
                draw(it.clip(half).camera(&camera));
            }
        },
    ];
    for way in ways {
        assert_pixels(&render(64, 64, way), 1, |x, y| wanted.pixel(x, y));
    }

    // The window hides the left half of the viewport.
    let outside = camera.viewport(Rect::new(-32.0, 0.0, 64.0, 64.0));
    let image = render(32, 64, |it| draw(it.camera(&outside)));
    assert_pixels(&image, 0, |x, y| wanted.pixel(x + 32, y));
}

#[test]
fn hexagons_of_an_odd_size_and_oblique_cells_lie_as_in_the_editor() {
    let hexagons = r#"orientation="hexagonal" hexsidelength="33""#;
    for (attributes, corners) in [
        (
            format!(r#"{hexagons} staggeraxis="y" tilewidth="57" tileheight="65""#),
            [[56, 0], [28, 49], [0, 98]],
        ),
        (
            format!(r#"{hexagons} staggeraxis="x" tilewidth="65" tileheight="57""#),
            [[49, 28], [0, 56], [0, 112]],
        ),
        (
            r#"orientation="oblique" skewx="4" skewy="2" tilewidth="16" tileheight="8""#.into(),
            [[20, 2], [8, 8], [12, 16]],
        ),
    ] {
        let level = open(&[("a.tmx", &map(&attributes, &tiles("", [1; 12])))]).unwrap();
        let (layer, cells) = (&level.layers[0], [[1, 0], [0, 1], [0, 2]]);
        let rects = cells.map(|[column, row]| layer.grid.cell_rect(column, row));
        assert_eq!(rects.map(|it| [it.x as i32, it.y as i32]), corners, "{attributes}");
        assert_eq!(rects.map(|it| layer.grid.cell_at(it.center())), cells);
        assert_eq!(layer.cells_in(level.bounds).count(), 12);
    }
}

#[test]
fn a_flipped_cell_has_flipped_collision_shapes() {
    let set = r#"<tileset tilewidth="16" tileheight="16"><image source="tiles.png"/><tile id="0"><objectgroup>
        <object x="8" y="0" width="8" height="4"/><object x="1" y="2"><point/></object></objectgroup></tile></tileset>"#;
    let gids = std::array::from_fn(|at| [1, 1 << 31 | 1, 1 << 30 | 1, 1 << 29 | 1][at % 4]);
    let text = map(r#"orientation="orthogonal" tilewidth="16" tileheight="16""#, &tiles("", gids));
    let level = open(&[("a.tmx", &text), ("t.tsx", set)]).unwrap();
    let layer = &level.layers[0];
    let wanted = [
        (8, 0, 8, 4, [1, 2]),
        (16, 0, 8, 4, [31, 2]),
        (40, 12, 8, 4, [33, 14]),
        (48, 8, 4, 8, [50, 1]),
    ];
    for (column, (x, y, w, h, point)) in (0..).zip(wanted) {
        let shapes: Vec<_> = layer.shapes(column, 0).collect();
        let rect = Rect::new(x as f32, y as f32, w as f32, h as f32);
        assert_eq!(
            (shapes[0].rect, shapes[0].rotation, &shapes[0].shape),
            (rect, 0.0, &ObjectShape::Rect)
        );
        assert_eq!(shapes[1].position, Vec2::from(point.map(|it: u8| it.into())));
        assert_eq!(layer.value(column, 0), 1);
    }
    let found = Vec::from_iter(layer.shapes_in(Rect::new(17.0, 1.0, 15.0, 2.0)).map(|it| it.rect));
    assert_eq!(found, [Rect::new(16.0, 0.0, 8.0, 4.0), Rect::new(31.0, 2.0, 0.0, 0.0)]);
}

/// Whether `point` is in a box, an ellipse or a clockwise, convex polygon.
fn holds(object: &LevelObject, point: Vec2) -> bool {
    let point =
        object.position + Vec2::from_angle(-object.rotation).rotate(point - object.position);
    match &object.shape {
        ObjectShape::Rect => object.rect.contains(point),
        ObjectShape::Ellipse => {
            ((point - object.rect.center()) / object.rect.size()).length() < 0.5
        }
        ObjectShape::Polygon(corners) => (corners.iter().zip(corners.iter().cycle().skip(1)))
            .all(|(a, b)| (*b - *a).perp_dot(point - *a) > 0.0),
        other => panic!("{other:?}"),
    }
}

#[test]
fn collision_shapes_cover_the_same_texels_however_their_tile_is_flipped_turned_or_scaled() {
    let shapes = r#"<object x="1.2" y="2.2" width="9" height="4"/><object x="5" y="1" width="9" height="4" rotation="30"/>
        <object x="6" y="1" width="11" height="5" rotation="50"><ellipse/></object>
        <object x="3" y="3" rotation="-10"><polygon points="0,0 11,2 2,10"/></object>"#;
    let hexagons = r#"orientation="hexagonal" hexsidelength="8" tilewidth="16" tileheight="16""#;
    let wide = r#"orientation="orthogonal" tilewidth="24" tileheight="16""#;
    let mut screen = screen(256, 256);
    for (grid, fit, turns) in
        [(SQUARE, "", 8), (wide, r#"tilerendersize="grid""#, 8), (hexagons, "", 16)]
    {
        let set = format!(
            r#"<tileset tilewidth="16" tileheight="16" {fit}><tileoffset x="2" y="1"/><image source="tiles.png"/>
            <tile id="0"><objectgroup>{shapes}</objectgroup></tile></tileset>"#
        );
        for flips in (0..turns).map(u32::reverse_bits) {
            let level =
                open(&[("a.tmx", &map(grid, &one_cell(flips | 1))), ("t.tsx", &set)]).unwrap();
            let layer = &level.layers[0];
            let zoom = Affine2::from_scale(Vec2::splat(4.0));
            let nearest = level.clone().filter(Filter::Nearest);
            let image = screen.render(|it| it.transform(zoom).draw_level(&nearest, 0.0)).unwrap();
            // The middle of the pixels that show each texel, which is told by its colour.
            let mut sums = [[Vec4::ZERO; 16]; 16];
            for (x, y, [r, g, ..]) in pixels(&image).filter(|it| it.2[2] == 200) {
                sums[usize::from(g / 16)][usize::from(r / 8)] +=
                    (centre(x, y) / 4.0).extend(0.0).extend(1.0);
            }
            for (own, placed) in layer.tile(1).unwrap().shapes.iter().zip(layer.shapes(1, 1)) {
                let mut inside = 0;
                for (x, y) in (1..15).flat_map(|x| (1..15).map(move |y| (x, y))) {
                    let sum = sums[y as usize][x as usize];
                    let (at, is_in) = (vec2(sum.x, sum.y) / sum.w, holds(own, centre(x, y)));
                    let around = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y];
                    if around.iter().all(|it| holds(own, centre(x, y) + *it * 0.3) == is_in) {
                        assert_eq!(
                            holds(&placed, at),
                            is_in,
                            "{grid} {flips:x} {x} {y} {placed:?}"
                        );
                        let mut near = layer.shapes_in(Rect::from_center(at, Vec2::splat(0.1)));
                        assert!(!is_in || near.any(|it| it.rect == placed.rect));
                        inside += u32::from(is_in);
                    }
                }
                assert!(inside > 10);
            }
        }
    }
}

#[test]
fn shapes_on_an_isometric_grid_are_projected() {
    let set = r#"<tileset tilewidth="16" tileheight="16"><grid orientation="isometric" width="16" height="8"/>
        <image source="tiles.png"/><tile id="0"><objectgroup><object width="8" height="8"/></objectgroup></tile></tileset>"#;
    let circle = r#"<objectgroup><object name="pool" width="8" height="8"><ellipse/></object></objectgroup>"#;
    let text =
        map(r#"orientation="isometric" tilewidth="16" tileheight="8""#, &(one_cell(1) + circle));
    let level = open(&[("a.tmx", &text), ("t.tsx", set)]).unwrap();
    let grid = level.layers[0].grid;
    assert_eq!(level.layers[0].shapes(1, 1).next().unwrap().rect, grid.cell_rect(1, 1));
    let (pool, cell) = (level.object("pool").unwrap(), grid.cell_rect(0, 0));
    assert!(pool.rect.center().distance(cell.center()) < 1e-4 && pool.rotation == 0.0, "{pool:?}");
    assert!(pool.rect.size().distance(cell.size() / 2_f32.sqrt()) < 1e-4, "{pool:?}");
}

#[test]
fn a_tile_object_is_drawn_as_its_fields_say() {
    let object =
        r#"<objectgroup><object gid="2" x="8" y="24" width="16" height="8"/></objectgroup>"#;
    let level = open(&[("a.tmx", &map(SQUARE, object))]).unwrap();
    const STEP: Vec2 = vec2(20.0, 4.0);
    let moved = Some(Rect::new(28.0, 20.0, 16.0, 8.0));
    let cases: [(fn(&mut LevelObject), _); 9] = [
        (|it| it.position += STEP, moved),
        (|it| it.rect = it.rect.translate(STEP), moved),
        (|it| (it.position, it.rect) = (it.position + STEP, it.rect.translate(STEP)), moved),
        (|it| it.move_by(STEP), moved),
        (
            |it| {
                it.position.x += STEP.x;
                it.move_by(STEP.with_x(0.0));
                assert_eq!(it.rect, Rect::new(28.0, 20.0, 16.0, 8.0));
            },
            moved,
        ),
        (
            |it| (it.position, it.rect) = (it.position + STEP, it.rect.grow(1.0)),
            moved.map(|it| it.grow(1.0)),
        ),
        (
            |it| (it.position, it.rotation) = (it.position + STEP, FRAC_PI_2),
            Some(Rect::new(28.0, 28.0, 8.0, 16.0)),
        ),
        (|it| it.shape = ObjectShape::Rect, None),
        (|it| it.is_visible = false, None),
    ];
    for (index, (change, wanted)) in cases.into_iter().enumerate() {
        let mut level = level.clone();
        change(&mut level.layers[0].objects[0]);
        assert_eq!(drawn(&level), wanted, "case {index}");
    }
}

#[test]
fn objects_and_layers_keep_their_looks_in_another_level() {
    let object = r#"<objectgroup><object gid="5" x="0" y="8"/></objectgroup>"#;
    let other = open(&[("a.tmx", &map(SQUARE, &(one_cell(4) + object)))]).unwrap();
    let mut level =
        open(&[("a.tmx", &map(SQUARE, &tiles("", [0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])))]).unwrap();
    level.layers[0].objects.extend(other.objects().cloned());
    level.layers.push(other.layers[0].clone());
    for level in [level.clone(), level.filter(Filter::Nearest)] {
        assert_pixels(&picture(&level, vec2(16.0, 16.0)), 0, |x, y| match (x / 8, y / 8) {
            (0, 1) => BLACK,
            (column, row) => texel([5, 3, 4][(column + row) as usize], x % 8, y % 8),
        });
    }
}

#[test]
fn tiles_are_drawn_on_the_grid_that_their_layer_is_given() {
    let large = map(
        r#"orientation="orthogonal" tilewidth="16" tileheight="16""#,
        &tiles(r#"offsetx="3""#, [0; 12]),
    );
    let grid = open(&[("a.tmx", &large)]).unwrap().layers[0].grid;
    let mut level = open(&[("a.tmx", &map(SQUARE, &one_cell(2)))]).unwrap();
    level.layers[0].grid = grid;
    assert_eq!(drawn(&level), Some(grid.cell_rect(1, 1)));
}
