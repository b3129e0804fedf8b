//! Random paths, against tiny-skia at eight times the resolution.

use quadrille::prelude::*;
use tiny_skia as skia;

use super::SIDE;
use crate::figures::views;
use crate::screen::*;

const FINENESS: u32 = 8;

/// One or two contours about the origin, for both libraries.
fn random_path(random: &mut Random) -> (BezierPath, skia::Path) {
    let (mut ours, mut theirs) = (BezierPath::new(), skia::PathBuilder::new());
    // Small ones have no curves, since tiny-skia leaves holes where one is tighter than the pen.
    let (reach, kinds) = *random.pick(&[(12.0, 1), (45.0, 1), (45.0, 3), (90.0, 2), (90.0, 3)]);
    for _ in 0..1 + random.below(2) {
        for step in 0..3 + random.below(3) {
            let [a, b, c] = [(); 3].map(|()| random.point(Vec2::splat(2.0 * reach)) - reach);
            match random.below(kinds) {
                _ if step == 0 => (ours.move_to(a), theirs.move_to(a.x, a.y)),
                0 => (ours.line_to(a), theirs.line_to(a.x, a.y)),
                1 => (ours.quadratic_to(a, b), theirs.quad_to(a.x, a.y, b.x, b.y)),
                _ => (ours.cubic_to(a, b, c), theirs.cubic_to(a.x, a.y, b.x, b.y, c.x, c.y)),
            };
        }
        if random.one_in(2) {
            ours.close();
            theirs.close();
        }
    }
    (ours, theirs.finish().unwrap())
}

/// Checks the red of `image`, which is at most `alpha`, against the share of each pixel that `path` fills.
/// Only where edges cross or meet within a pixel may the two differ much.
#[track_caller]
fn assert_agrees(
    image: &Image,
    alpha: f32,
    (path, rule): (&skia::Path, skia::FillRule),
    view: Affine2,
    round: usize,
) {
    let [xx, xy, yx, yy, x, y] = view.to_cols_array().map(|it| it * FINENESS as f32);
    let mut mask = skia::Mask::new(SIDE * FINENESS, SIDE * FINENESS).unwrap();
    mask.fill_path(path, rule, true, skia::Transform::from_row(xx, xy, yx, yy, x, y));
    let (mut edges, mut total, mut far_off) = (0.0, 0.0, 0.0);
    for (x, y, pixel) in pixels(image) {
        let fine =
            |at| (y * FINENESS + at / FINENESS) * mask.width() + x * FINENESS + at % FINENESS;
        let sum: f32 =
            (0..FINENESS.pow(2)).map(|at| f32::from(mask.data()[fine(at) as usize])).sum();
        let wanted = sum / 255.0 / FINENESS.pow(2) as f32;
        let error = (f32::from(pixel[0]) / 255.0 / alpha - wanted).abs();
        assert!(f32::from(pixel[0]) <= alpha * 256.0, "round {round} darkens at {x}, {y}");
        edges += f32::from(wanted.fract() != 0.0);
        total += (error - 0.005).max(0.0);
        far_off += f32::from(error > 0.3);
    }
    assert!(total <= 0.1 * edges, "round {round}: {total} in {edges} pixels of edge");
    assert!(far_off <= 2.0 + 0.05 * edges, "round {round}: {far_off} of {edges} are far off");
}

#[test]
fn fills_agree() {
    let (mut random, mut screen) = (Random(7), screen(SIDE, SIDE));
    for (round, view) in views().into_iter().cycle().take(100).enumerate() {
        let (mut ours, theirs) = random_path(&mut random);
        let rules = [
            (FillRule::NonZero, skia::FillRule::Winding),
            (FillRule::EvenOdd, skia::FillRule::EvenOdd),
        ];
        let (rule, their_rule) = rules[round % 2];
        let color = Color::WHITE.with_alpha(*random.pick(&[0.5, 1.0]));
        let image =
            screen.render(|canvas| canvas.transform(view).draw_path(ours.fill_rule(rule), color));
        assert_agrees(&image.unwrap(), color.a, (&theirs, their_rule), view, round);
    }
}

#[test]
fn strokes_agree() {
    let (mut random, mut screen) = (Random(8), screen(SIDE, SIDE));
    for (round, view) in views().into_iter().cycle().take(200).enumerate() {
        let (ours, theirs) = random_path(&mut random);
        let (width, color) =
            (*random.pick(&[1.5, 3.0, 7.0]), Color::WHITE.with_alpha(*random.pick(&[0.5, 1.0])));
        let (cap, line_cap) = *random.pick(&[
            (LineCap::Butt, skia::LineCap::Butt),
            (LineCap::Round, skia::LineCap::Round),
            (LineCap::Square, skia::LineCap::Square),
        ]);
        let (join, line_join) = *random.pick(&[
            (LineJoin::Miter, skia::LineJoin::Miter),
            (LineJoin::Round, skia::LineJoin::Round),
            (LineJoin::Bevel, skia::LineJoin::Bevel),
        ]);
        let dashes = &[19.0, 11.0][..2 * usize::from(random.one_in(3))];
        let stroke = Stroke::new(width, color).cap(cap).join(join).dashes(dashes).dash_offset(5.0);
        let image = screen.render(|canvas| canvas.transform(view).draw_path_stroke(&ours, stroke));

        let dashed =
            skia::StrokeDash::new(dashes.to_vec(), 5.0).and_then(|it| theirs.dash(&it, 64.0));
        let pen = skia::Stroke { width, line_cap, line_join, ..Default::default() };
        let outline = dashed.unwrap_or(theirs).stroke(&pen, 16.0).unwrap();
        assert_agrees(&image.unwrap(), color.a, (&outline, skia::FillRule::Winding), view, round);
    }
}
