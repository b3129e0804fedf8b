//! Draws under different materials, or none, that take turns on top of each other.

use super::*;

const COUNT: usize = 600;

/// Each covers the right pixel of the one before, so none can be moved.
fn draw_in_turn(materials: &[Option<&Material>], canvas: &mut Canvas) {
    for (index, material) in materials.iter().cycle().take(COUNT).enumerate() {
        let area = Rect::new(index as f32, 0.0, 2.0, 1.0);
        match material {
            Some(material) => canvas.material(material).draw_rect(area, Color::WHITE),
            None => canvas.draw_rect(area, Color::WHITE),
        }
    }
}

/// The draw calls of two frames, in which the pixels must be `colors` in turn.
#[track_caller]
fn calls(screen: &mut Headless, materials: &[Option<&Material>], colors: &[Pixel]) -> [usize; 2] {
    [(); 2].map(|()| {
        let image = screen.render(|canvas| draw_in_turn(materials, canvas)).unwrap();
        assert_pixels(&image, 0, |x, _| colors[x as usize % colors.len()]);
        screen.stats().draw_calls
    })
}

fn strip() -> Headless {
    screen(COUNT as u32, 1)
}

fn red_and_blue() -> [Material; 2] {
    [
        material("uniform vec4 color;", "color").uniform("color", Color::RED),
        material("uniform vec4 color[1];", "color[0]").uniform("color", [Color::BLUE]),
    ]
}

#[test]
fn plain_draws_join_any_material_that_does_not_move_them() {
    let map = solid(1, 1, Color::RED);
    let red = material("uniform sampler2D map;", "texture(map, f.uv)").uniform("map", &map);
    assert_eq!(calls(&mut strip(), &[None, Some(&red)], &[WHITE, RED]), [1, 1]);
    let away = material("vec2 vertex(Vertex v) { return v.position + 9000.0; }", "f.color");
    assert_eq!(calls(&mut strip(), &[None, Some(&away)], &[WHITE]), [COUNT; 2]);
}

#[test]
fn materials_are_combined_from_the_second_frame_and_freed_with_the_first_that_goes() {
    let ([red, blue], mut screen) = (red_and_blue(), strip());
    assert_eq!(calls(&mut screen, &[Some(&red), Some(&blue)], &[RED, BLUE]), [COUNT, 1]);
    let turns = [Some(&blue), None, Some(&red)];
    assert_eq!(calls(&mut screen, &turns, &[BLUE, WHITE, RED]), [1, 1]);
    let green = blue.uniform("color", [Color::GREEN]);
    assert_eq!(calls(&mut screen, &[Some(&red), Some(&green)], &[RED, GREEN]), [1, 1]);
    // The program has room for one value of the array.
    assert_eq!(calls(&mut screen, &[Some(&blue), Some(&green)], &[BLUE, GREEN]), [COUNT; 2]);
    assert_eq!(screen.stats().resources.programs, 3);
    drop((blue, green));
    screen.render(|_| ()).unwrap();
    assert_eq!(screen.stats().resources.programs, 1);
}

#[test]
fn a_warm_up_leaves_no_frame_to_compile_the_combined_program() {
    let ([red, blue], mut screen) = (red_and_blue(), strip());
    screen.warm_up([&red]).unwrap();
    screen.warm_up([&blue]).unwrap();
    screen.render(|canvas| draw_in_turn(&[Some(&red), Some(&blue)], canvas)).unwrap();
    assert_eq!((screen.stats().draw_calls, screen.stats().compiled_shaders), (1, 0));
}

#[test]
fn a_material_that_does_not_compile_spoils_no_other() {
    let ([red, blue], broken) = (red_and_blue(), material("", "no_such_name"));
    let turns = [Some(&red), Some(&blue), Some(&broken)];
    assert_eq!(calls(&mut strip(), &turns, &[RED, BLUE, WHITE]), [COUNT, COUNT / 3 * 2]);
    assert!(red.error().is_none() && blue.error().is_none() && broken.error().is_some());
}

#[test]
fn large_plain_draws_are_kept_from_a_material() {
    let ([red, _], all) = (red_and_blue(), Rect::new(0.0, 0.0, 256.0, 256.0));
    let stats = stats(base_config().size(256, 256), |canvas| {
        for _ in 0..50 {
            canvas.draw_rect(all, Color::WHITE.with_alpha(0.5));
            canvas.material(&red).draw_rect(all, Color::WHITE);
        }
    });
    assert_eq!(stats.draw_calls, 100);
}
