//! What a label costs as it leaves the plain case in one way after another.

use quadrille::Result;
use quadrille::prelude::*;

use super::{IS_TIMED, SIZE};

const COUNT: usize = if IS_TIMED { 2000 } else { 20 };

/// One label of a frame.
struct Label<'a> {
    text: &'a str,
    /// A whole pixel.
    at: Vec2,
    /// From 0 to 1. It differs for each label, and in each frame.
    share: f32,
}

struct Styles {
    plain: TextStyle,
    shadowed: TextStyle,
    outlined: TextStyle,
}

fn placed(canvas: &mut Canvas, scale: Vec2, angle: f32, at: Vec2) -> &mut Canvas {
    canvas.transform(Affine2::from_scale_angle_translation(scale, angle, at))
}

type Draw = fn(&mut Canvas, &Label, &Styles);

/// A name, a draw, and the transform alone if it has one: that is taken off.
const ROWS: [(&str, Draw, Option<Draw>); 11] = [
    ("plain", |canvas, it, styles| canvas.draw_text(it.text, it.at, &styles.plain), None),
    (
        "between pixels",
        |canvas, it, styles| canvas.draw_text(it.text, it.at + it.share, &styles.plain),
        None,
    ),
    (
        "with a shadow",
        |canvas, it, styles| canvas.draw_text(it.text, it.at, &styles.shadowed),
        None,
    ),
    ("outlined", |canvas, it, styles| canvas.draw_text(it.text, it.at, &styles.outlined), None),
    (
        "zooming",
        |canvas, it, styles| {
            placed(canvas, Vec2::splat(1.0 + it.share / 9.0), 0.0, it.at).draw_text(
                it.text,
                Vec2::ZERO,
                &styles.plain,
            )
        },
        Some(|canvas, it, _| _ = placed(canvas, Vec2::splat(1.0 + it.share / 9.0), 0.0, it.at)),
    ),
    (
        "turning",
        |canvas, it, styles| {
            placed(canvas, Vec2::ONE, it.share, it.at).draw_text(it.text, Vec2::ZERO, &styles.plain)
        },
        Some(|canvas, it, _| _ = placed(canvas, Vec2::ONE, it.share, it.at)),
    ),
    (
        "stretched",
        |canvas, it, styles| {
            placed(canvas, vec2(1.0, 0.9), 0.0, it.at).draw_text(it.text, Vec2::ZERO, &styles.plain)
        },
        Some(|canvas, it, _| _ = placed(canvas, vec2(1.0, 0.9), 0.0, it.at)),
    ),
    (
        "outlined, fading",
        |canvas, it, styles| {
            canvas.draw_text(
                it.text,
                it.at,
                &styles.outlined.color(Color::RED.with_alpha(it.share)),
            )
        },
        None,
    ),
    (
        "out of view",
        |canvas, it, styles| canvas.draw_text(it.text, it.at - 9000.0, &styles.plain),
        None,
    ),
    (
        "in an empty clip",
        |canvas, it, styles| {
            canvas.clip(Rect::new(it.at.x, it.at.y, 0.1, 16.0)).draw_text(
                it.text,
                it.at,
                &styles.plain,
            )
        },
        None,
    ),
    (
        "cut by a clip",
        |canvas, it, styles| {
            canvas.clip(Rect::new(it.at.x, it.at.y, 30.0, 16.0)).draw_text(
                it.text,
                it.at,
                &styles.plain,
            )
        },
        None,
    ),
];

pub fn print(screen: &mut Headless) -> Result<()> {
    let plain = TextStyle::new(13.0);
    let (shadowed, outlined) =
        (plain.shadow(Vec2::ONE, 0.0, Color::BLACK), plain.outline(1.0, Color::BLUE));
    let styles = Styles { plain, shadowed, outlined };
    let texts: Vec<_> = (0..COUNT).map(|index| format!("Unit {index:04}")).collect();
    let mut time = |draw: Draw, frame: usize| -> Result<[f64; 2]> {
        screen.step(|canvas, _| {
            for (index, text) in texts.iter().enumerate() {
                let at = vec2((index * 37 % 1100) as f32, (index * 13 % 600) as f32) + SIZE / 40.0;
                let share = ((index + 7 * frame) % 32) as f32 / 32.0;
                draw(canvas, &Label { text, at, share }, &styles);
            }
        })?;
        let stats = screen.stats();
        Ok([stats.record_time, stats.batch_time].map(|it| it.as_secs_f64() * 1e9 / COUNT as f64))
    };
    let mut least = |draw: Draw| {
        let mut frames = 0..if IS_TIMED { 150 } else { 2 };
        frames.try_fold([f64::MAX; 2], |[a, b], frame| {
            time(draw, frame).map(|[c, d]| [a.min(c), b.min(d)])
        })
    };

    println!(
        "\nA label of nine characters: nanoseconds to record and to batch, and the first against plain"
    );
    let mut plain = None;
    for (name, draw, scope) in ROWS {
        let ([record, batch], scope) = (least(draw)?, scope.map(&mut least).transpose()?);
        let record = record - scope.map_or(0.0, |it| it[0]);
        println!(
            "{name:<18}{record:>9.0}{batch:>9.0}  | {:.1}",
            record / *plain.get_or_insert(record)
        );
    }
    Ok(())
}
