//! The figures of a frame, and the report on its batches.

use std::time::Duration;

use quadrille::prelude::*;
use quadrille::{BatchClip, BatchTexture, Reason};

use crate::screen::*;

const AREA: Rect = Rect::new(1.0, 2.0, 8.0, 8.0);

#[test]
fn the_report_names_the_call_that_broke_each_batch() {
    let (texture, mut first_line) = (solid(4, 2, Color::RED).filter(Filter::Nearest), 0);
    let stats = stats(base_config().size(32, 32).batching(Batching::Adjacent), |canvas| {
        first_line = line!() + 1;
        canvas.draw_rect(AREA, Color::RED);
        canvas.draw_circle(Vec2::ZERO, 4.0, Color::RED);
        canvas.clip(AREA).draw_sprite(&texture, Sprite::in_rect(AREA));
        canvas.blend(Blend::Screen).draw_text("abc", Vec2::ZERO, &TextStyle::new(9.0));
    });
    let [shapes, sprite, text] = stats.report.batches() else { panic!("{}", stats.report) };
    for (batch, line, instances) in [(shapes, 0, 2), (sprite, 2, 1), (text, 3, 3)] {
        assert_eq!((batch.location.file(), batch.location.line()), (file!(), first_line + line));
        assert_eq!(batch.instances, instances);
    }
    assert!(shapes.reasons.is_empty() && shapes.textures().is_empty());
    assert_eq!(sprite.reasons.iter().collect::<Vec<_>>(), [Reason::Clip, Reason::Texture]);
    assert_eq!((sprite.clip, text.clip), (BatchClip::Rect(AREA), BatchClip::None));
    assert_eq!((text.blend, text.textures()), (Blend::Screen, &[BatchTexture::GlyphPage][..]));

    let table = stats.report.to_string();
    let place = format!("clip, texture, at {}:{}", file!(), first_line + 2);
    assert!(table.contains(&place) && table.contains("texture 0 (4x2 Nearest)"), "{table}");
}

#[test]
fn a_merged_batch_names_the_call_that_could_not_join() {
    let mut line = 0;
    let stats = stats(base_config().size(128, 32), |canvas| {
        canvas.draw_rect(AREA, Color::RED);
        canvas.blend(Blend::Multiply).draw_rect(AREA, Color::RED);
        canvas.blend(Blend::Add).draw_rect(AREA.translate(vec2(64.0, 0.0)), Color::RED);
        line = line!() + 1;
        canvas.draw_rect(AREA, Color::RED);
    });
    let batches = stats.report.batches();
    assert_eq!(batches.iter().map(|batch| batch.instances).collect::<Vec<_>>(), [2, 1, 1]);
    assert!(batches[2].reasons.contains(Reason::Overlap) && batches[2].location.line() == line);
}

#[test]
fn the_figures_follow_from_the_scene() {
    let (small, large) = (solid(4, 4, Color::RED), solid(300, 2, Color::RED));
    let (other, mut screen) = (solid(2, 2, Color::BLUE), gl_screen(32, 32));
    let scene = |canvas: &mut Canvas| {
        [&small, &other, &large].iter().for_each(|t| canvas.draw_sprite(t, Sprite::in_rect(AREA)));
        canvas.draw_text("ab", Vec2::ZERO, &TextStyle::new(9.0));
        canvas.blend(Blend::Multiply).draw_rect(AREA, Color::RED);
        canvas.draw_circle(vec2(99.0, 0.0), 1.0, Color::RED);
        canvas.draw_circle(Vec2::NAN, 1.0, Color::RED);
    };
    screen.render(scene).unwrap();
    screen.render(scene).unwrap();
    let stats = screen.stats();
    assert_eq!((stats.commands, stats.culled, stats.skipped, stats.instances), (5, 1, 1, 6));
    assert_eq!((stats.batches, stats.draw_calls, stats.saved_draw_calls), (2, 2, 3));
    // A pipeline and bindings for each batch. The uniforms are still set from the first frame.
    assert_eq!((stats.state_changes, stats.uploaded_bytes), (4, 6 * 32));
    assert_eq!((stats.texture_atlas.pages, stats.texture_atlas.used_bytes), (1, (16 + 4) * 4));
    assert!(stats.glyph_atlas.pages == 1 && stats.glyph_atlas.used_bytes > 0);
    let live = stats.resources;
    assert_eq!((live.textures, live.buffers, live.programs, live.pipelines), (3, 1, 2, 2));
    assert_eq!(
        live.texture_bytes,
        stats.texture_atlas.bytes + stats.glyph_atlas.bytes + 300 * 2 * 4
    );
    let times = [stats.record_time, stats.batch_time, stats.submit_time, stats.gpu_time.unwrap()];
    assert!(times.iter().all(|time| *time > Duration::ZERO), "{stats}");
}

#[test]
fn the_memory_of_kept_text_is_counted_and_given_back() {
    let (mut screen, text) = (screen(8, 8), "long ".repeat(40_000));
    let mut frame = |text: &str| {
        screen.step(|canvas, _| canvas.draw_text(text, Vec2::ZERO, &TextStyle::new(9.0))).unwrap();
        screen.stats().cache_bytes
    };
    let (before, [.., kept]) = (frame("long"), [(); 3].map(|()| frame(&text)));
    let after = (0..240).map(|_| frame("long")).min().unwrap();
    assert!(
        kept > before + 8 * text.len() && after < before + text.len(),
        "{before}, {kept}, {after}"
    );
}
