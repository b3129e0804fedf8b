//! Plans, with no GPU.

use glam::{Affine2, Vec2};

use super::*;
use crate::assets::{Image, Texture};
use crate::canvas::{Canvas, Sprite};
use crate::math::{Color, Rect};

const CELL: Rect = Rect::new(1.0, 1.0, 2.0, 2.0);

fn record(draw: impl FnOnce(&mut Canvas)) -> Canvas {
    let mut canvas = Canvas::new();
    canvas.begin([64, 64], 1.0, false);
    draw(&mut canvas);
    canvas
}

fn texture(side: u32) -> Texture {
    Texture::new(Image::filled(side, side, Color::RED).unwrap())
}

#[test]
fn a_texture_past_the_gpus_limit_is_reported_and_the_rest_is_planned() {
    let mut canvas = record(|canvas| {
        for texture in [&texture(2048), &texture(2049)] {
            canvas.draw_rect(CELL, Color::RED);
            (0..3).for_each(|_| canvas.draw_sprite(texture, Sprite::in_rect(CELL)));
        }
        canvas.draw_rect(CELL, Color::RED);
    });
    let (stream, mut batcher) = (canvas.finish(), Batcher::new(2048));
    batcher.run(stream, Settings::default());
    assert_eq!(batcher.plan().batches.iter().map(|batch| batch.instances).sum::<usize>(), 6);
    assert_eq!((stream.tally.commands, stream.tally.skipped), (6, 3));
    assert_eq!(stream.tally.problems[0].kind, ProblemKind::TextureTooLarge);
}

#[test]
fn a_long_run_goes_from_the_arena_without_a_copy() {
    let texture = texture(4);
    let mut canvas = record(|canvas| {
        (0..300).for_each(|_| canvas.draw_sprite(&texture, Sprite::in_rect(CELL)));
    });
    let (stream, mut batcher) = (canvas.finish(), Batcher::new(2048));
    batcher.run(stream, Settings { chunk_size: 128, ..Settings::default() });
    assert_eq!((stream.runs.len(), batcher.plan().chunks.len()), (1, 3));
    for (chunk, quads) in batcher.plan().chunks.iter().zip(stream.arenas.narrows.chunks(128)) {
        let mut staging = Staging::default();
        let bytes = staging.fill(stream, batcher.plan(), chunk, &mut Default::default());
        assert!(std::ptr::eq(bytes, bytemuck::cast_slice(quads)));
    }
}

#[test]
fn a_wide_record_widens_only_the_batch_that_holds_it() {
    let skew = Affine2::from_cols(Vec2::X, Vec2::ONE, Vec2::ZERO);
    let mut canvas = record(|canvas| {
        (0..200).for_each(|_| canvas.draw_rect(CELL, Color::RED));
        canvas.transform(skew).draw_rect(CELL, Color::RED);
    });
    let mut batcher = Batcher::new(2048);
    batcher.run(canvas.finish(), Settings { chunk_size: 128, ..Settings::default() });
    let layouts: Vec<_> = batcher.plan().batches.iter().map(|b| b.layout()).collect();
    assert_eq!(layouts, [Layout::Narrow, Layout::Wide]);
}

#[test]
fn a_forks_long_run_goes_from_where_it_was_recorded() {
    let (texture, mut arenas) = (texture(4), Vec::new());
    let mut fill = |mut fork: Canvas| {
        (0..256).for_each(|_| fork.draw_sprite(&texture, Sprite::in_rect(CELL)));
        let chunks = fork.stream().arenas.narrows.chunks(128);
        arenas.extend(chunks.map(|quads| bytemuck::cast_slice::<_, u8>(quads).as_ptr_range()));
        fork
    };
    let mut canvas = record(|canvas| {
        let (first, mut second) = (fill(canvas.fork()), canvas.fork());
        let nested = fill(second.fork());
        second.append(nested);
        canvas.append(first);
        canvas.append(second);
    });
    let (stream, mut batcher) = (canvas.finish(), Batcher::new(2048));
    batcher.run(stream, Settings { chunk_size: 128, ..Settings::default() });
    let (plan, mut staging) = (batcher.plan(), Staging::default());
    let sent = plan
        .chunks
        .iter()
        .map(|chunk| staging.fill(stream, plan, chunk, &mut Default::default()).as_ptr_range());
    assert_eq!(sent.collect::<Vec<_>>(), arenas);
}
