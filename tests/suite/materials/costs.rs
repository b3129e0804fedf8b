//! Batches, programs and changes of state.

use quadrille::Reason;

use super::*;

fn cell(index: u32) -> Rect {
    Rect::new((index % 100) as f32, (index / 100) as f32, 1.0, 1.0)
}

#[test]
fn ten_thousand_sprites_with_their_own_data_are_one_draw() {
    let (show, texture) = (material("", "f.custom"), solid(1, 1, Color::WHITE));
    for batching in [Batching::Merged, Batching::Adjacent] {
        let mut screen = Headless::new(base_config().size(100, 100).batching(batching)).unwrap();
        let draw = |canvas: &mut Canvas| {
            for area in (0..10_000).map(cell) {
                let data = vec4(area.x, area.y, 0.0, 255.0) / 255.0;
                canvas.material(&show).custom(data).draw_sprite(&texture, Sprite::in_rect(area));
            }
        };
        assert_pixels(&screen.render(draw).unwrap(), 0, |x, y| [x as u8, y as u8, 0, 255]);
        assert_eq!((screen.stats().draw_calls, screen.stats().instances), (1, 10_000));
    }
}

#[test]
fn draws_that_differ_in_four_numbers_of_their_uniforms_are_one_draw() {
    let uniforms = "uniform vec4 base; uniform int green; uniform bool is_blue; uniform float red;";
    let show = material(uniforms, "base + vec4(red, float(green + 70000) / 255.0, is_blue, 0.0)");
    let show = show.uniform("base", Color::BLACK);
    for batching in [Batching::Merged, Batching::Adjacent] {
        let mut screen = Headless::new(base_config().size(100, 100).batching(batching)).unwrap();
        let draw = |canvas: &mut Canvas| {
            for area in (0..10_000).map(cell) {
                let own =
                    show.uniform("red", area.x / 255.0).uniform("green", area.y as i32 - 70_000);
                let own = own.uniform("is_blue", area.x > area.y);
                // The source does not read this, so it must change nothing.
                canvas.material(&own).custom(Vec4::ONE).draw_rect(area, Color::WHITE);
            }
        };
        let blue = |x, y| if x > y { 255 } else { 0 };
        assert_pixels(&screen.render(draw).unwrap(), 0, |x, y| [x as u8, y as u8, blue(x, y), 255]);
        assert_eq!((screen.stats().draw_calls, screen.stats().instances), (1, 10_000));
    }
}

#[test]
fn custom_data_passes_through_a_material_whose_uniforms_travel_in_its_place() {
    let mut plain =
        material("uniform vec3 color;", "vec4(color, 1.0)").uniform("color", Color::RED);
    let (show, mut screen) = (material("", "f.custom"), screen(2, 1));
    let mut pixels = |plain: &Material| {
        let image = screen.render(|canvas| {
            let inside = canvas.custom(vec4(0.0, 1.0, 0.0, 1.0)).material(plain);
            inside.draw_rect(cell(0), Color::WHITE);
            inside.material(&show).draw_rect(cell(1), Color::WHITE);
        });
        [0, 1].map(|x| image.as_ref().unwrap().pixel(x, 0))
    };
    assert_eq!(pixels(&plain), [[255, 0, 0, 255], [0, 255, 0, 255]]);
    // A new source keeps the value, wherever it then travels.
    for (more, color, wanted) in [
        ("", "color + f.custom.rgb", [255, 255, 0, 255]),
        ("uniform float x;", "color.bgr + x", [0, 0, 255, 255]),
    ] {
        let source = format!(
            "{more} uniform vec3 color; vec4 fragment(Fragment f) {{ return vec4({color}, 1.0); }}"
        );
        plain.set_source(&source).unwrap();
        assert_eq!(pixels(&plain)[0], wanted);
    }
}

#[test]
fn a_thousand_materials_of_one_source_share_a_program_until_the_last_is_dropped() {
    let make = |index: u32| {
        material("uniform float red;", "vec4(red, 0.0, 0.0, 1.0)")
            .uniform("red", (index % 250) as f32 / 255.0)
    };
    let mut materials: Vec<_> = (0..1000).map(make).collect();
    let mut screen = screen(100, 10);
    let draw = |canvas: &mut Canvas| {
        for (index, material) in (0..).zip(&materials) {
            canvas.material(material).draw_rect(cell(index), Color::WHITE);
        }
    };
    assert_pixels(&screen.render(draw).unwrap(), 0, |x, y| {
        [((y * 100 + x) % 250) as u8, 0, 0, 255]
    });
    let live =
        |screen: &Headless| (screen.stats().resources.programs, screen.stats().resources.pipelines);
    assert_eq!((live(&screen), screen.stats().compiled_shaders), ((1, 1), 1));

    materials.drain(..999);
    screen.render(|_| ()).unwrap();
    assert_eq!(live(&screen), (1, 1));
    materials.clear();
    screen.render(|_| ()).unwrap();
    assert_eq!(live(&screen), (0, 0));
}

#[test]
fn a_material_made_anew_in_each_frame_is_compiled_once() {
    let mut screen = screen(8, 8);
    let compiled = [(); 3].map(|()| {
        screen.render(|c| c.material(&material("", "f.tint")).draw_rect(ALL, Color::RED)).unwrap();
        screen.stats().compiled_shaders
    });
    assert_eq!(compiled, [1, 0, 0]);
}

#[test]
fn only_another_source_or_a_value_that_instances_cannot_carry_ends_a_batch() {
    let a = material("uniform float x[1];", "f.color * x[0]").uniform("x", [1.0]);
    let equal = material("uniform float x[1]; // the same", "f.color * x[0]").uniform("x", [1.0]);
    let (other_value, other_source) = (a.uniform("x", [0.5]), material("", "f.tint"));
    let stats = stats(base_config().size(32, 32).batching(Batching::Adjacent), |canvas| {
        canvas.draw_rect(ALL, Color::RED);
        for material in [&a, &equal, &other_value, &other_source, &a] {
            canvas.material(material).draw_rect(ALL, Color::RED);
        }
    });
    let batches = stats.report.batches();
    let found: Vec<_> = batches.iter().map(|batch| (batch.material, batch.instances)).collect();
    assert_eq!(found, [(None, 1), (Some(0), 2), (Some(1), 1), (Some(2), 1), (Some(0), 1)]);
    assert!(batches[1..].iter().all(|batch| batch.reasons == Reason::Material.into()));
    assert!(batches[1].to_string().contains("56 B records, material 0"), "{}", batches[1]);
}

#[test]
fn unordered_draws_are_sorted_by_material() {
    let materials = [material("", "f.color"), material("", "f.tint")];
    let stats = stats(base_config().size(32, 32), |canvas| {
        for material in materials.iter().cycle().take(20) {
            canvas.unordered().material(material).draw_rect(ALL, Color::RED);
        }
    });
    assert_eq!(stats.draw_calls, 2);
}

#[test]
fn uniforms_and_bindings_are_sent_only_when_they_differ() {
    let [a, b] = ["f.color * x[0]", "f.color.bgra * x[0]"]
        .map(|color| material("uniform float x[1];", color));
    let (mut screen, texture) = (screen(32, 32), solid(2, 2, Color::RED));
    let mut changes = |x: f32| {
        let draw = |canvas: &mut Canvas| {
            for material in [&a, &b].into_iter().cycle().take(10) {
                canvas
                    .material(&material.uniform("x", [x]))
                    .draw_sprite(&texture, Sprite::in_rect(ALL));
            }
        };
        assert_eq!(screen.render(draw).unwrap().pixel(9, 9)[2] == 255, x == 1.0);
        screen.stats().state_changes
    };
    changes(1.0);
    // Ten pipelines and one binding, then also the uniforms of each program.
    assert_eq!([changes(1.0), changes(0.0), changes(0.0)], [11, 13, 11]);
}

#[test]
fn the_cache_of_bindings_keeps_to_its_bound() {
    let show = material("uniform sampler2D map;", "texture(map, f.uv)");
    for (config, most) in [(base_config(), 100..=100), (base_config().binding_cache(16), 8..=16)] {
        let mut screen = Headless::new(config.size(100, 1)).unwrap();
        let draw = |canvas: &mut Canvas| {
            for index in 0..100 {
                let map = solid(1, 1, Color::rgba8(index as u8, 0, 0, 255));
                canvas.material(&show.uniform("map", &map)).draw_rect(cell(index), Color::WHITE);
            }
        };
        assert_pixels(&screen.render(draw).unwrap(), 0, |x, _| [x as u8, 0, 0, 255]);
        assert!(most.contains(&screen.stats().resources.binding_sets));
    }
    assert!(Headless::new(base_config().binding_cache(0)).is_err());
}

#[test]
fn after_a_warm_up_no_frame_compiles_a_shader() {
    let dim = material("", "f.color * 0.5");
    let textures = [(); 5].map(|()| solid(2, 2, Color::RED).atlas(false));
    let frames = |screen: &mut Headless| -> usize {
        let mut compiled = 0;
        for (count, feature) in [0, 1, 2, 5].into_iter().flat_map(|n| (0..6).map(move |f| (n, f))) {
            let draw = |canvas: &mut Canvas| {
                let canvas = match feature {
                    4 => canvas.blend(Blend::Replace),
                    5 => canvas.material(&dim),
                    _ => canvas,
                };
                for texture in &textures[..count] {
                    canvas.draw_sprite(texture, Sprite::at(Vec2::ONE));
                }
                match feature {
                    0 => {}
                    2 => canvas.clip(cell(1)).draw_rect(ALL, Color::RED),
                    3 => canvas.draw_primitive(&[Vertex::new(Vec2::ONE, Color::RED)], None),
                    _ => canvas.draw_rect(ALL, Color::RED),
                }
            };
            screen.render(draw).unwrap();
            compiled += screen.stats().compiled_shaders;
        }
        compiled
    };
    assert_eq!(frames(&mut screen(8, 8)), 9);

    let mut direct = screen(8, 8);
    direct.warm_up([&dim]).unwrap();
    assert_eq!(frames(&mut direct), 0);

    let mut in_a_frame = screen(8, 8);
    in_a_frame.step(|_, app| app.warm_up([&dim])).unwrap();
    assert_eq!(frames(&mut in_a_frame), 0);
}

#[test]
fn a_warm_up_reaches_blurs_and_glows() {
    let (blur, glow) = (Blur::new().unwrap(), Glow::new().unwrap());
    let compiled = |screen: &mut Headless| {
        let scene = |canvas: &mut Canvas| canvas.draw_circle(Vec2::splat(30.0), 9.0, Color::WHITE);
        let draw = |canvas: &mut Canvas, _: &mut App| {
            blur.draw(canvas, 20.0, scene)?;
            glow.draw(canvas, 0.5, 1.0, scene)
        };
        screen.step(draw).unwrap();
        screen.stats().compiled_shaders
    };
    assert!(compiled(&mut screen(64, 64)) > 2);

    let mut warm = screen(64, 64);
    let begin = |_: &mut Canvas, app: &mut App| {
        assert_eq!(app.warm_up_progress(), 1.0);
        app.warm_up([]);
        assert_eq!(app.warm_up_progress(), 0.0);
    };
    warm.step(begin).unwrap();
    warm.step(|_, app| assert_eq!(app.warm_up_progress(), 1.0)).unwrap();
    assert_eq!(compiled(&mut warm), 0);
}

#[test]
fn textures_under_a_material_take_four_slots_and_stay_out_of_the_atlas() {
    let plain = material("", "f.color");
    let textures: Vec<_> = (0..6).map(|red| solid(1, 1, Color::rgba8(red, 0, 0, 255))).collect();
    let mut screen = screen(6, 1);
    let draw = |canvas: &mut Canvas| {
        for (index, texture) in (0..).zip(&textures) {
            canvas.material(&plain).draw_sprite(texture, Sprite::in_rect(cell(index)));
        }
    };
    assert_pixels(&screen.render(draw).unwrap(), 0, |x, _| [x as u8, 0, 0, 255]);
    let stats = screen.stats();
    let slots: Vec<_> = stats.report.batches().iter().map(|batch| batch.textures().len()).collect();
    assert_eq!((slots, stats.texture_atlas.pages), (vec![4, 2], 0));
}
