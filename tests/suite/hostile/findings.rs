//! Faults of the kinds that hostile calls bring out, each in its smallest form.

use quadrille::miniquad::{GlContext, RenderingBackend, TextureParams};
use quadrille::prelude::*;
use quadrille::{Embedded, ProblemKind};

use crate::screen::*;

const AREA: Rect = Rect::new(0.0, 0.0, 8.0, 8.0);

#[test]
fn a_bad_call_in_a_picture_is_blamed_on_the_program() {
    let (mut screen, style) = (screen(8, 8), TextStyle::new(9.0));
    let mistaken = Material::new("vec4 fragment(Fragment f) { return f.color; }").unwrap();
    let draws: [&dyn Fn(&mut Canvas); 7] = [
        &|c| c.draw_text("a", Vec2::NAN, &style),
        &|c| c.draw_primitive(&[Vertex::new(Vec2::NAN, Color::RED)], None),
        &|c| c.add_light(&Light::point(Vec2::ZERO, -1.0)),
        &|c| c.add_occluder(Occluder::polyline(&[Vec2::NAN])),
        &|c| c.set_ambient_light(Color::RED.with_alpha(-1.0)),
        &|c| c.clip(AREA.translate(Vec2::NAN)).draw_rect(AREA, Color::RED),
        &|c| c.material(&mistaken.uniform("none", 1.0)).draw_rect(AREA, Color::RED),
    ];
    for draw in draws {
        screen.render(|c| c.draw_picture(&Picture::record(draw), Affine2::IDENTITY)).unwrap();
        let files: Vec<_> = screen.stats().problems.iter().map(|it| it.location.file()).collect();
        assert_eq!(files, [file!()]);
    }
}

#[test]
fn a_target_as_a_normal_map_in_its_own_scope_is_reported() {
    let target = RenderTarget::new(8, 8).unwrap();
    let stats = stats(base_config().size(8, 8), |canvas| {
        canvas.target(&target).lit().normal_map(target.texture()).draw_rect(AREA, Color::RED);
    });
    assert_eq!(stats.problems[0].kind, ProblemKind::TargetInUse);
}

#[test]
fn an_embedded_canvas_that_is_swapped_for_a_fork_is_reported() {
    let _current = gl_screen(1, 1);
    let mut context = GlContext::new();
    let mut embedded = Embedded::new(&mut context, Config::new()).unwrap();
    let params = TextureParams { width: 8, height: 8, ..Default::default() };
    let texture = context.new_render_texture(params);
    let pass = Some(context.new_render_pass(texture, None));
    let swap = |canvas: &mut Canvas| *canvas = canvas.fork();
    embedded.draw(&mut context, pass, [8, 8], 1.0, swap).unwrap();
    assert_eq!(embedded.stats().problems[0].kind, ProblemKind::StrayFork);
}

/// The first crosses itself in one spot, and the second hardly at all. Neither has too many
/// sides or crossings.
#[test]
#[cfg(feature = "paths")]
fn sides_that_are_crowded_together_are_drawn() {
    let ray = |index: usize| Vec2::from_angle(index as f32 * 0.001) * 4.0;
    let spokes = (0..360).flat_map(|index| [4.0 + ray(index), 4.0 - ray(index)]);
    let tooth = |index: usize| vec2(index as f32 * 0.001, 0.0);
    let comb = (0..20_000).flat_map(|index| [tooth(index), tooth(index) + 40.0]);
    for points in [spokes.collect::<Vec<_>>(), comb.collect()] {
        let sides = points.iter().zip(points.iter().cycle().skip(1));
        let area: f64 = sides.map(|(a, b)| a.as_dvec2().perp_dot(b.as_dvec2()) / 2.0).sum();
        let mut screen = screen(64, 64);
        let image = screen.render(|canvas| canvas.draw_polygon(&points, Color::RED)).unwrap();
        assert_eq!(screen.stats().problems, []);
        assert!(f64::from(ink(&image)) > area.abs() * 0.9, "{} of {area}", ink(&image));
    }
}
