//! A draw pays only for what it uses: what everyday draws upload, and where the merger parts them.

use quadrille::Reason;
use quadrille::prelude::*;

use crate::merging::{hd, merged};
use crate::screen::*;

const AT: Vec2 = vec2(300.0, 200.0);
const CARD: Rect = Rect::new(280.0, 190.0, 72.0, 20.0);

fn shadow(canvas: &mut Canvas) {
    canvas.draw_shadow(CARD, BoxShadow::new(4.0, Color::RED));
}

/// The instances and the bytes of a record in each batch.
fn batches(stats: &Stats) -> Vec<(usize, usize)> {
    stats.report.batches().iter().map(|it| (it.instances, it.record_bytes)).collect()
}

#[test]
fn everyday_shapes_are_one_narrow_record_each_upright_or_turned() {
    for angle in [0.0, 0.3] {
        let stats = merged(hd(), |canvas| {
            let canvas = canvas.transform(Affine2::from_angle(angle));
            canvas.draw_ellipse(AT, vec2(10.0, 4.0), Color::RED);
            canvas.draw_ellipse(AT, vec2(40.0, 20.0), Paint::stroke(2.0, Color::RED));
            canvas.draw_rect(CARD, Paint::fill(Color::BLUE).radius(6.0).border(1.0, Color::WHITE));
            canvas.draw_line(AT, AT + 20.0, 1.5, Color::WHITE);
        });
        assert_eq!(batches(&stats), [(4, 32)]);
    }
}

#[test]
#[cfg(feature = "paths")]
fn a_small_polygon_is_a_record_for_two_sides_and_a_polyline_one_for_each() {
    let corners: [_; 7] = std::array::from_fn(|at| AT + Vec2::from_angle(at as f32 * 0.9) * 12.0);
    let paint = Paint::fill(Color::RED).border(1.5, Color::WHITE);
    assert_eq!(batches(&merged(hd(), |c| c.draw_polygon(&corners, paint))), [(4, 108)]);

    let stroke = Stroke::new(2.0, Color::WHITE.with_alpha(0.5)).cap(LineCap::Round);
    assert_eq!(
        batches(&merged(hd(), |c| c.draw_polyline(&corners, stroke.closed(true)))),
        [(7, 32)]
    );
    assert_eq!(batches(&merged(hd(), |c| c.draw_polyline(&corners[..2], stroke))), [(1, 32)]);
}

#[test]
fn large_sprites_keep_their_own_shader_beside_a_dear_draw() {
    let texture = solid(4, 4, Color::WHITE.with_alpha(0.1));
    let smoke = |canvas: &mut Canvas| {
        for index in 0..20 {
            canvas.draw_sprite(&texture, Sprite::at(AT + index as f32).size(Vec2::splat(192.0)));
        }
    };
    let ellipse = |canvas: &mut Canvas| canvas.draw_ellipse(AT, vec2(200.0, 80.0), Color::RED);
    for dear in [ellipse, shadow] {
        let stats = merged(hd(), |canvas| {
            smoke(canvas);
            dear(canvas);
            smoke(canvas);
        });
        let instances: Vec<_> = batches(&stats).iter().map(|batch| batch.0).collect();
        assert_eq!((instances, stats.breaks.count(Reason::Cost)), (vec![20, 1, 20], 2));
        assert!(stats.report.to_string().contains("cheaper apart"), "{}", stats.report);
    }
}

#[test]
fn many_small_draws_of_unlike_kinds_do_not_take_a_call_each() {
    let texture = solid(4, 4, Color::WHITE);
    let stats = merged(hd(), |canvas| {
        for _ in 0..1000 {
            shadow(canvas);
            canvas.draw_sprite(&texture, Sprite::at(AT));
            canvas.draw_ellipse(AT, vec2(10.0, 4.0), Color::BLUE);
        }
    });
    assert_eq!(stats.draw_calls, 1);
}

#[test]
fn bulk_sprites_and_large_meshes_stay_on_the_gpu_under_a_material_and_lights() {
    let material = Material::new("vec4 fragment(Fragment f) { return f.color.bgra; }").unwrap();
    let sheet = SpriteSheet::grid(&solid(4, 4, Color::RED), 4, 4).unwrap();
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|at| Vertex::new(at * 9.0, Color::RED));
    let mesh = Mesh::new(&corners, &[0, 1, 2].repeat(1000)).unwrap();
    for [is_shaded, is_lit] in [[true, false], [false, true], [true, true]] {
        let mut screen = screen(16, 16);
        let [_, image] = [(); 2].map(|()| {
            let image = screen.render(|canvas| {
                canvas.set_ambient_light(Color::rgb(0.5, 0.5, 0.5));
                let canvas = if is_shaded { canvas.material(&material) } else { canvas };
                let canvas = if is_lit { canvas.lit() } else { canvas };
                canvas.draw_mesh(&mesh, Affine2::IDENTITY);
                canvas.draw_sprites(&sheet, [BulkSprite::at(vec2(12.0, 12.0)); 1000]);
            });
            image.unwrap()
        });
        let level = if is_lit { 128 } else { 255 };
        for at in [2, 12] {
            assert_near(
                image.pixel(at, at),
                if is_shaded { [0, 0, level, 255] } else { [level, 0, 0, 255] },
            );
        }
        let bytes = screen.stats().uploaded_bytes;
        assert!(bytes < 21_000, "{bytes} bytes, where a sprite takes 20 and the mesh none");
    }
}
