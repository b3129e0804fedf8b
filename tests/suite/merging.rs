//! What `Batching::Merged` saves, counted on real draws, each against the unbatched picture.

use quadrille::Reason;
use quadrille::prelude::*;

use crate::screen::*;

/// The figures of `scene` in the default mode, after checking its picture against `Off`.
#[track_caller]
pub fn merged(config: Config, scene: impl Fn(&mut Canvas)) -> Stats {
    let oracle = Headless::new(config.clone().batching(Batching::Off)).unwrap().render(&scene);
    let mut screen = Headless::new(config).unwrap();
    assert_same(&screen.render(&scene).unwrap(), &oracle.unwrap(), 2);
    screen.stats().clone()
}

pub fn hd() -> Config {
    base_config().size(1280, 720)
}

fn textures(count: u32, side: u32) -> Vec<Texture> {
    (0..count).map(|i| solid(side, side, Color::hsv(i as f32 * 37.0, 0.8, 1.0))).collect()
}

#[test]
fn two_thousand_widgets_take_one_draw_for_each_chunk() {
    let (icon, style) = (Texture::new(pattern(32, 32)), TextStyle::new(7.0));
    let widgets = |canvas: &mut Canvas| {
        for i in 0..2000 {
            let at = vec2((i % 32 * 40) as f32, (i / 32 * 11) as f32);
            canvas.draw_rect(Rect::from_top_left(at, vec2(39.0, 10.0)), Color::DARK_GRAY);
            canvas.draw_line(at + vec2(0.0, 9.5), at + vec2(39.0, 9.5), 1.0, Color::LIGHT_GRAY);
            canvas.draw_sprite(&icon, Sprite::top_left(at + 1.0).size(vec2(8.0, 8.0)));
            canvas.draw_text(&format!("W{i:05}"), at + vec2(10.0, 0.0), &style);
        }
    };
    let default = merged(hd(), widgets);
    assert_eq!(
        (default.instances, default.draw_calls, default.saved_draw_calls),
        (18_000, 2, 7998)
    );
    assert_eq!(stats(hd().chunk_size(32_768), widgets).draw_calls, 1);
}

#[test]
fn d7_overlapping_panels_with_labels() {
    let style = TextStyle::new(11.0);
    let stats = merged(hd(), |canvas| {
        let mut random = Random(7);
        for i in 0..1500 {
            let at = random.point(vec2(600.0, 300.0));
            let color = Color::hsv(i as f32, 0.6, 0.5).with_alpha(0.9);
            canvas.draw_rect(
                Rect::from_top_left(at, vec2(70.0, 24.0)),
                Paint::fill(color).radius(4.0),
            );
            canvas.draw_text(&format!("panel {i}"), at + 4.0, &style);
        }
    });
    assert_eq!(stats.draw_calls, 1);
}

#[test]
fn sprites_cycling_through_textures_take_one_draw() {
    for (count, side) in [(8, 32), (200, 32), (8, 1024)] {
        let textures = textures(count, side);
        let stats = merged(hd(), |canvas| {
            let mut random = Random(1);
            for texture in textures.iter().cycle().take(10_000) {
                let sprite = Sprite::at(random.point(canvas.size())).size(vec2(8.0, 8.0));
                canvas.draw_sprite(texture, sprite);
            }
        });
        assert_eq!((stats.draw_calls, stats.instances), (1, 10_000), "{count} of {side}");
    }
}

#[test]
fn middling_textures_share_a_page_only_where_many_take_turns() {
    let textures = textures(40, 384);
    let cell = |at: usize| Rect::new((at % 40) as f32, (at / 40) as f32, 1.0, 1.0);
    for (count, is_sorted, pages) in [(40, false, 1), (40, true, 0), (2, false, 0)] {
        let index = |at: usize| if is_sorted { at / 10 } else { at } % count;
        let draw = |canvas: &mut Canvas| {
            (0..400)
                .for_each(|at| canvas.draw_sprite(&textures[index(at)], Sprite::in_rect(cell(at))));
        };
        let stats = merged(base_config().size(40, 10), draw);
        assert_eq!(stats.texture_atlas.pages, pages, "{count}, {is_sorted}");
        assert!(pages == 0 || stats.report.batches().iter().map(|it| it.textures().len()).eq([1]));
    }
}

#[test]
fn five_hundred_clipped_panels_take_one_draw() {
    let style = TextStyle::new(12.0);
    let stats = merged(hd(), |canvas| {
        for i in 0..500 {
            let area = Rect::new((i % 25 * 51) as f32, (i / 25 * 36) as f32, 44.0, 22.0);
            let panel = canvas.clip(area);
            panel.draw_rect(area.grow(5.0), Color::DARK_GRAY);
            panel.draw_text("far too long to fit\nin here", area.top_left() - 2.0, &style);
        }
    });
    assert_eq!(stats.draw_calls, 1);
}

#[test]
fn stacked_rects_and_triangles_take_one_draw() {
    let scene = |canvas: &mut Canvas| {
        for i in 0..100 {
            let (at, color) = (Vec2::splat(i as f32), Color::hsv(i as f32 * 9.0, 1.0, 1.0));
            canvas.draw_rect(Rect::from_top_left(at, vec2(20.0, 20.0)), color.with_alpha(0.7));
            let corners = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|corner| at + corner * 15.0);
            canvas.draw_primitive(&corners.map(|corner| Vertex::new(corner, Color::WHITE)), None);
        }
    };
    assert_eq!(merged(hd(), scene).draw_calls, 1);
    assert_eq!(stats(hd().batching(Batching::Adjacent), scene).draw_calls, 200);
}

#[test]
fn one_triangle_does_not_widen_a_crowd_of_sprites() {
    let texture = solid(2, 2, Color::RED);
    let stats = stats(hd(), |canvas| {
        canvas.draw_primitive(
            &[Vec2::ZERO, Vec2::X, Vec2::Y].map(|p| Vertex::new(p, Color::RED)),
            None,
        );
        (0..10_000).for_each(|_| canvas.draw_sprite(&texture, Sprite::at(Vec2::ONE)));
    });
    assert_eq!((stats.draw_calls, stats.breaks.count(Reason::Cost)), (2, 1));
    assert_eq!(stats.report.batches()[1].record_bytes, 32);
}

#[test]
fn scattered_sprites_in_two_blend_modes_are_reordered() {
    let texture = Texture::new(pattern(16, 16));
    let stats = merged(base_config().size(1920, 1080), |canvas| {
        canvas.clear(Color::WHITE);
        let mut random = Random(3);
        for blend in [Blend::Normal, Blend::Multiply].into_iter().cycle().take(10_000) {
            let sprite = Sprite::at(random.point(canvas.size()));
            canvas.blend(blend).draw_sprite(&texture, sprite);
        }
    });
    assert!(stats.draw_calls <= 40, "{stats}");
}

#[test]
fn stacked_draws_in_two_blend_modes_stay_in_order_and_say_why() {
    let stats = merged(base_config().size(32, 32), |canvas| {
        for i in 0..50 {
            let scope = canvas.blend([Blend::Normal, Blend::Multiply][i % 2]);
            scope.draw_circle(vec2(16.0, 16.0), 9.0, Color::hsv(i as f32 * 40.0, 0.5, 1.0));
        }
    });
    let breaks: Vec<_> = stats.breaks.iter().collect();
    assert_eq!(breaks, [(Reason::Material, 49), (Reason::Overlap, 48)]);
}

#[test]
fn a_draw_never_passes_one_that_covers_the_view_or_a_long_run() {
    let covers: [&dyn Fn(&mut Canvas); 2] =
        [&|c| c.draw_rect(Rect::new(0.0, 0.0, 1280.0, 720.0), Color::RED), &|c| {
            (0..600).for_each(|i| c.draw_circle(vec2(i as f32, 300.0), 3.0, Color::RED))
        }];
    for cover in covers {
        let stats = merged(hd(), |canvas| {
            canvas.draw_circle(Vec2::ZERO, 5.0, Color::WHITE);
            cover(canvas.blend(Blend::Multiply));
            canvas.draw_circle(vec2(300.0, 300.0), 5.0, Color::GREEN);
        });
        assert_eq!(stats.draw_calls, 3);
    }
}

#[test]
fn a_ninth_texture_outside_the_atlas_needs_another_batch() {
    let small = textures(9, 4);
    let opted_out: Vec<_> = small.iter().map(|texture| texture.atlas(false)).collect();
    let repeating: Vec<_> = small.iter().map(|texture| texture.wrap(Wrap::Repeat)).collect();
    for (textures, full) in [(small, 0), (opted_out, 1), (repeating, 1), (textures(9, 300), 1)] {
        let stats = merged(base_config().size(16, 16), |canvas| {
            textures.iter().for_each(|texture| canvas.draw_sprite(texture, Sprite::at(Vec2::ONE)));
        });
        assert_eq!((stats.draw_calls, stats.breaks.count(Reason::SlotsFull)), (1 + full, full));
        assert_eq!(stats.texture_atlas.pages, 1 - full);
    }
}

#[test]
fn neighbours_in_the_atlas_never_bleed() {
    let (green, magenta) = (solid(5, 5, Color::GREEN), solid(5, 5, Color::MAGENTA));
    let others: Vec<_> = (0..400).map(|_| solid(5, 5, Color::MAGENTA)).collect();
    let (mut screen, mut random) = (screen(32, 32), Random(5));
    for _ in 0..40 {
        let image = screen.render(|canvas| {
            let hidden = others[..200].iter().chain([&green, &magenta]).chain(&others[200..]);
            hidden.for_each(|texture| canvas.draw_sprite(texture, Sprite::at(vec2(9.0, 9.0))));
            let source = Rect::new(0.0, 0.0, 5.0, 5.0).grow(random.below(3) as f32 * 0.7);
            let sprite = Sprite::at(vec2(16.0, 16.0)).source(source).size(vec2(46.0, 46.0));
            canvas.draw_sprite(&green, sprite.rotation(random.range(0.0, 3.0)));
        });
        assert_pixels(&image.unwrap(), 0, |_, _| GREEN);
        assert_eq!(screen.stats().texture_atlas.pages, 1);
    }
}

#[test]
fn dropped_textures_give_their_space_back() {
    let (mut screen, kept) = (screen(8, 8), solid(4, 4, Color::GREEN));
    for _ in 0..20 {
        let image = screen.render(|canvas| {
            for texture in textures(6, 256).iter().chain(&textures(2, 300)).chain([&kept]) {
                canvas.draw_sprite(texture, Sprite::top_left(Vec2::ZERO));
            }
        });
        assert_eq!(image.unwrap().pixel(1, 1), GREEN);
        let Stats { texture_atlas, resources, .. } = screen.stats();
        assert_eq!((texture_atlas.pages, texture_atlas.used_bytes, resources.textures), (1, 64, 1));
    }
    drop(kept);
    screen.render(|_| {}).unwrap();
    assert_eq!((screen.stats().texture_atlas.pages, screen.stats().resources.textures), (0, 0));
}

#[test]
fn textures_past_the_atlas_budget_are_still_drawn() {
    let textures = textures(300, 256);
    let stats = merged(base_config().size(300, 1), |canvas| {
        for (x, texture) in textures.iter().enumerate() {
            canvas.draw_sprite(texture, Sprite::in_rect(Rect::new(x as f32, 0.0, 1.0, 1.0)));
        }
    });
    assert_eq!((stats.texture_atlas.pages, stats.instances), (16, 300));
}

#[test]
fn an_update_reaches_the_atlas_as_a_patch() {
    let (textures, mut screen) = (textures(2, 8), screen(8, 8));
    let draw = |c: &mut Canvas| {
        textures.iter().for_each(|t| c.draw_sprite(t, Sprite::top_left(Vec2::ZERO)))
    };
    screen.render(draw).unwrap();
    textures[1].update(2, 3, &Image::filled(2, 1, Color::BLUE).unwrap()).unwrap();
    assert_eq!(screen.render(draw).unwrap().pixel(3, 3), BLUE);
    assert_eq!(screen.stats().uploaded_bytes, 2 * 32 + 2 * 4);
}
