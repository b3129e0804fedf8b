//! Materials: what their functions see, what they cost, and their errors.

mod costs;
mod errors;
mod sharing;

use quadrille::glam::{Mat2, Mat3, Mat4, vec3};
use quadrille::prelude::*;

use crate::screen::*;

#[test]
fn a_vertex_function_brings_whole_draws_into_view() {
    let source = "vec2 vertex(Vertex v) { return v.position + vec2(300.0, 0.0); }
        vec4 fragment(Fragment f) { return f.color; }";
    let (material, area) = (Material::new(source).unwrap(), Rect::new(-298.0, 2.0, 400.0, 9.0));
    let draws: &[&dyn Fn(&mut Canvas)] = &[
        &|canvas| canvas.draw_rect(area, Color::RED),
        &|canvas| canvas.group(1.0).draw_rect(area, Color::RED),
        &|canvas| canvas.mask(|it| it.draw_rect(area, Color::WHITE)).clear(Color::RED),
        #[cfg(feature = "paths")]
        &|canvas| {
            let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
            let corners = corners.map(|it| area.top_left() + area.size() * Vec2::from(it));
            canvas.draw_polygon(&corners, Color::RED);
        },
    ];
    for draw in draws {
        let image = render(32, 16, |canvas| draw(canvas.material(&material)));
        assert_pixels(&image, 0, only_in(area.translate(Vec2::X * 300.0), RED));
    }
}

/// A material whose fragment function returns `color`, after `declarations`.
fn material(declarations: &str, color: &str) -> Material {
    Material::new(&format!("{declarations}\nvec4 fragment(Fragment f) {{ return {color}; }}"))
        .unwrap()
}

/// One frame of 32 by 32 pixels under `material`, which must be sound.
#[track_caller]
fn under(material: &Material, draw: impl FnOnce(&mut Canvas)) -> Image {
    let image = render(32, 32, |canvas| draw(canvas.material(material)));
    assert!(material.error().is_none(), "{:?}", material.error());
    image
}

fn byte(share: f32) -> u8 {
    (share * 255.0).round() as u8
}

const ALL: Rect = Rect::new(0.0, 0.0, 32.0, 32.0);

#[test]
fn a_material_that_returns_the_colour_changes_nothing() {
    let texture = Texture::new(pattern(8, 8));
    let scene = |canvas: &mut Canvas| {
        let veil = Color::rgba(0.9, 0.5, 0.2, 0.6);
        canvas
            .draw_sprite(&texture, Sprite::at(vec2(9.0, 9.0)).scale(2.0).rotation(0.4).tint(veil));
        canvas.draw_circle(vec2(20.0, 20.0), 9.0, veil);
        let patch = NinePatch::new(Rect::new(1.0, 19.0, 17.0, 12.0), [2.0; 4]).tile_x(true);
        canvas.draw_nine_patch(&texture, patch);
        canvas.blend(Blend::Add).draw_line(Vec2::ZERO, vec2(30.0, 20.0), 3.0, veil);
        canvas.blend(Blend::Multiply).draw_rect(Rect::new(4.5, 4.5, 9.0, 20.0), veil);
        canvas.clip(Rect::new(0.0, 0.0, 20.0, 30.0)).draw_text(
            "Quad",
            Vec2::ONE,
            &TextStyle::new(14.0),
        );
        let field = TextStyle::new(18.0).rendering(TextRendering::Msdf);
        let turned = canvas.transform(Affine2::from_scale_angle_translation(
            vec2(1.0, 1.5),
            0.2,
            Vec2::ZERO,
        ));
        turned.clip(Rect::new(6.0, 0.0, 20.0, 16.0)).draw_text("rille", Vec2::ONE, &field);
        turned.draw_sprite(
            &texture,
            Sprite::at(vec2(24.0, 12.0)).source(Rect::new(1.5, 2.0, 4.0, 5.0)),
        );
    };
    let plain = render(32, 32, scene);
    for (declarations, color) in [
        ("", "f.color"),
        ("", "source_at(f.uv) * f.tint"),
        ("#pragma premultiplied", "source_at(f.uv) * f.tint"),
        ("vec2 vertex(Vertex v) { return v.position; }", "f.color"),
    ] {
        assert_same(&under(&material(declarations, color), scene), &plain, 2);
    }
}

#[test]
fn uv_runs_across_sprites_and_shapes_even_past_the_view() {
    let (show, texture) = (material("", "vec4(f.uv, 0.0, 1.0)"), solid(8, 8, Color::BLUE));
    let area = Rect::new(-8.0, 4.0, 32.0, 64.0);
    let wanted = |x, y| {
        let uv = (centre(x, y) - area.top_left()) / area.size();
        if area.contains(centre(x, y)) { [byte(uv.x), byte(uv.y), 0, 255] } else { BLACK }
    };
    assert_pixels(&under(&show, |canvas| canvas.draw_rect(area, Color::RED)), 1, wanted);
    let patch = NinePatch::new(area, [2.0; 4]);
    assert_pixels(&under(&show, |canvas| canvas.draw_nine_patch(&texture, patch)), 1, wanted);
    let bordered = |canvas: &mut Canvas| {
        canvas.draw_rect(area, Paint::fill(Color::RED).border(2.0, Color::BLUE))
    };
    assert_pixels(&under(&show, bordered), 1, wanted);
    for source in [Rect::new(2.0, 2.0, 4.0, 4.0), Rect::new(1.5, 2.0, 4.0, 3.25)] {
        let sprite = Sprite::in_rect(area).source(source);
        assert_pixels(&under(&show, |canvas| canvas.draw_sprite(&texture, sprite)), 1, wanted);
    }
}

#[test]
fn position_is_in_logical_pixels_and_time_in_seconds() {
    let show = material("", "vec4(f.position / f.screen, f.time * 6.0, 1.0)");
    let mut screen = Headless::new(base_config().size(16, 8).scale(2.0)).unwrap();
    for frame in 0..3 {
        let image = screen.render(|c| c.material(&show).draw_rect(ALL, Color::RED)).unwrap();
        assert_pixels(&image, 1, |x, y| {
            let at = centre(x, y) / vec2(32.0, 16.0);
            [byte(at.x), byte(at.y), byte(frame as f32 * 0.1), 255]
        });
    }
}

#[test]
fn alpha_is_straight_and_coverage_and_blending_come_afterwards() {
    let half = material("", "vec4(1.0, 0.0, 0.0, f.color.a)");
    let draw = |blend| {
        under(&half, |canvas| {
            canvas.clear(Color::BLUE);
            canvas.blend(blend).draw_circle(vec2(16.0, 16.0), 12.0, Color::GREEN.with_alpha(0.5));
        })
    };
    assert_near(draw(Blend::Normal).pixel(16, 16), [128, 0, 127, 255]);
    assert_near(draw(Blend::Add).pixel(16, 16), [128, 0, 255, 255]);
    assert_eq!(draw(Blend::Normal).pixel(5, 5), BLUE);
}

#[test]
fn the_draws_own_texture_is_read_by_texel_and_stays_inside_its_source() {
    let image = pattern(40, 40);
    let (texture, shifted) =
        (Texture::new(image.clone()), material("", "source_at(f.uv + f.texel * vec2(3.0, 0.0))"));
    let sprite = Sprite::top_left(Vec2::ZERO).source(Rect::new(2.0, 4.0, 32.0, 32.0));
    let found = under(&shifted, |canvas| canvas.draw_sprite(&texture, sprite));
    assert_pixels(&found, 1, |x, y| image.pixel(2 + (x + 3).min(31), 4 + y));
}

#[test]
fn each_draw_keeps_the_uniforms_it_was_made_with() {
    let mut paint = material("uniform vec4 color;", "color").uniform("color", Color::RED);
    let image = render(32, 32, |canvas| {
        canvas.material(&paint).draw_rect(ALL, Color::WHITE);
        paint = paint.uniform("color", Color::GREEN);
        canvas.material(&paint).draw_rect(Rect::new(16.0, 0.0, 16.0, 32.0), Color::WHITE);
    });
    assert_pixels(&image, 0, |x, _| if x < 16 { RED } else { GREEN });
}

#[test]
fn every_type_of_uniform_arrives() {
    let declarations = "uniform float a, b; uniform highp int count; uniform bool on;
        uniform vec2 two; uniform vec3 three, rgb; uniform vec4 list[3];
        uniform mat2 m2; uniform mat3 m3; uniform mat4 m4;";
    let checks =
        "a == 1.5 && b == 0.0 && count == -123456789 && on && two.y == 2.0 && three.z == 3.0
        && rgb == vec3(0.0, 0.0, 1.0) && list[1].w == 4.0 && list[2].w == 0.0
        && m2[1][0] == 2.0 && m3[2][1] == 7.0 && m4[3][2] == 14.0 ? vec4(1.0) : vec4(0.0)";
    let all = (material(declarations, checks).uniform("a", 1.5).uniform("count", -123_456_789))
        .uniform("on", true)
        .uniform("two", vec2(1.0, 2.0))
        .uniform("three", vec3(1.0, 2.0, 3.0))
        .uniform("rgb", Color::BLUE)
        .uniform("list", [Vec4::ONE, vec4(1.0, 2.0, 3.0, 4.0)])
        .uniform("m2", Mat2::from_cols_array(&std::array::from_fn(|i| i as f32)))
        .uniform("m3", Mat3::from_cols_array(&std::array::from_fn(|i| i as f32)))
        .uniform("m4", Mat4::from_cols_array(&std::array::from_fn(|i| i as f32)));
    assert_pixels(&under(&all, |canvas| canvas.draw_rect(ALL, Color::RED)), 0, |_, _| WHITE);
}

#[test]
fn four_extra_textures_are_read_as_they_were_when_the_scope_opened() {
    let color = "vec4(texture(a, f.uv).r, texture(b, f.uv).g, texture(c, f.uv).b + texture(d, f.uv).a, 1.0)";
    let red = solid(2, 2, Color::RED);
    let mix = (material("uniform sampler2D a, b, c, d;", color).uniform("a", &red))
        .uniform("b", &solid(2, 2, Color::GREEN.with_alpha(0.2)))
        .uniform("c", &solid(2, 2, Color::rgb(0.0, 0.0, 0.4)));
    let image = render(32, 32, |canvas| {
        canvas.material(&mix).draw_rect(ALL, Color::WHITE);
        red.update(0, 0, &Image::filled(2, 2, Color::BLACK).unwrap()).unwrap();
        canvas.material(&mix).draw_rect(Rect::new(16.0, 0.0, 16.0, 32.0), Color::WHITE);
    });
    assert_pixels(&image, 1, |x, _| [if x < 16 { 255 } else { 0 }, 255, 102, 255]);
}

#[test]
fn a_vertex_function_brings_draws_into_view_and_keeps_their_order() {
    let fetch = material(
        "vec2 vertex(Vertex v) { return v.position + v.custom.xy; }",
        "fwidth(f.color) + f.color",
    );
    let (far, texture) = (vec2(-500.0, 900.0), solid(8, 8, Color::GREEN));
    let scene = |canvas: &mut Canvas, at: Vec2| {
        canvas.draw_sprite(&texture, Sprite::top_left(at + 2.0));
        canvas.draw_rect(Rect::from_top_left(at + 12.0, vec2(6.0, 6.0)), Color::RED);
    };
    let moved = under(&fetch, |canvas| scene(canvas.custom((-far).extend(0.0).extend(0.0)), far));
    assert_same(&moved, &render(32, 32, |canvas| scene(canvas, Vec2::ZERO)), 0);

    let fetch =
        material("vec2 vertex(Vertex v) { return v.position - vec2(200.0, 0.0); }", "f.color");
    let style = TextStyle::new(14.0);
    let moved = under(&fetch, |canvas| canvas.draw_text("far", vec2(202.0, 2.0), &style));
    assert_same(
        &moved,
        &render(32, 32, |canvas| canvas.draw_text("far", vec2(2.0, 2.0), &style)),
        1,
    );

    // By their records alone, the last draw could join the first one's batch.
    let image = render(256, 32, |canvas| {
        canvas.draw_rect(Rect::new(100.0, 0.0, 4.0, 4.0), Color::WHITE);
        canvas.material(&fetch).draw_rect(Rect::new(200.0, 0.0, 8.0, 8.0), Color::RED);
        canvas.draw_rect(Rect::new(0.0, 0.0, 4.0, 8.0), Color::GREEN);
    });
    assert_eq!([image.pixel(2, 2), image.pixel(6, 2)], [GREEN, RED]);
}

#[test]
fn lcd_text_is_grey_under_a_material() {
    let style = TextStyle::new(16.0);
    let lcd = style.rendering(TextRendering::LcdRgb);
    let found = under(&material("", "f.color"), |canvas| canvas.draw_text("Wi", Vec2::ONE, &lcd));
    assert_same(&found, &render(32, 32, |canvas| canvas.draw_text("Wi", Vec2::ONE, &style)), 1);
}

#[test]
fn the_authors_names_never_clash_with_the_librarys() {
    let declarations = "
        precision mediump float;
        #define SLOTS 0.25 /* größer */
        #define TWICE(x) \\
            ((x) * 2.0)
        uniform vec2 direction; uniform vec4 color; uniform float step; uniform sampler2D texture;
        const float[2] uniforms = float[2](0.0, 1.0), has = float[2](0.5, 0.5);
        struct Record { float color, shade; };
        float shade(Record r) { float WIDE = r.color; return WIDE + r.shade; }
        vec2 vertex(Vertex v) { return v.position + direction; }
        void main() { discard; }";
    let color = "vec4(shade(Record(TWICE(SLOTS), has[1])), step(0.5, step) * f.color.g * uniforms[1], \
                 color.b + texture(texture, f.uv).a, 1.0)";
    let own = material(declarations, color).uniform("step", 1.0).uniform("color", Color::BLUE);
    assert_pixels(&under(&own, |canvas| canvas.draw_rect(ALL, Color::GREEN)), 0, |_, _| WHITE);
}

#[test]
fn on_a_float_target_values_above_one_survive_and_y_points_down() {
    let target = RenderTarget::with_format(32, 32, TargetFormat::Rgba16Float).unwrap();
    let bright = material("", "vec4(8.0, f.position.y / 4.0, 0.0, 1.0)");
    let dim = material("uniform sampler2D map;", "vec4(texture(map, f.uv).rgb / 16.0, 1.0)");
    let image = screen(32, 32)
        .render(|canvas| {
            canvas.target(&target).material(&bright).draw_rect(ALL, Color::WHITE);
            canvas.material(&dim.uniform("map", target.texture())).draw_rect(ALL, Color::WHITE);
        })
        .unwrap();
    assert_pixels(&image, 1, |x, y| [128, byte(centre(x, y).y / 64.0), 0, 255]);
}

#[test]
fn a_shape_that_is_moved_by_a_part_of_a_pixel_keeps_its_soft_edges() {
    let nudge =
        material("vec2 vertex(Vertex v) { return v.position + vec2(0.25, 0.0); }", "f.color");
    let image = under(&nudge, |it| it.draw_rect(Rect::new(4.5, 0.0, 7.5, 32.0), Color::WHITE));
    assert_eq!([3, 4, 5, 11, 12, 13].map(|x| image.pixel(x, 9)[0]), [0, 64, 255, 255, 64, 0]);
}

#[test]
fn faded_text_that_is_moved_is_sorted_by_its_own_place_and_takes_no_huge_surface() {
    let still = material("vec2 vertex(Vertex v) { return v.position; }", "f.color");
    let style = TextStyle::new(12.0).color(Color::WHITE.with_alpha(0.5)).outline(1.0, Color::BLUE);
    let mut screen = screen(32, 32);
    let image = screen.render(|canvas| {
        let canvas = canvas.y_sorted();
        canvas.draw_rect(Rect::new(0.0, 0.0, 32.0, 24.0), Color::RED);
        // With room to be moved from afar, their surfaces would fill the frame.
        (0..100).for_each(|_| canvas.material(&still).draw_text("Hi", vec2(4.0, 2.0), &style));
    });
    assert_eq!(screen.stats().problems, []);
    assert_pixels(&image.unwrap(), 0, only_in(Rect::new(0.0, 0.0, 32.0, 24.0), RED));
}
