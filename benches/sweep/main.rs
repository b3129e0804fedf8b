//! Whether the cost of a shape changes smoothly with its size, its points, its width and its motion.
//!
//! ```text
//! cargo bench --bench sweep                all shapes, and labels
//! cargo bench --bench sweep -- star ring   only these
//! ```
//!
//! A row has the microseconds of the whole frame for one shape, at each step of one axis. It ends with the
//! worst jump between neighbours, beyond the growth of the work. The steps take turns, so a slow spell
//! hits them all, and each time is the least that was seen.

#[allow(dead_code)]
#[path = "../shared/clock.rs"]
mod clock;
mod labels;
mod shapes;

use std::time::Instant;

use quadrille::Result;
use quadrille::glam::dvec2;
use quadrille::prelude::*;

use shapes::{Case, Geometry, SHAPES, Shape};

/// A debug build only checks that this runs.
const IS_TIMED: bool = !cfg!(debug_assertions);
const SIZE: Vec2 = vec2(1280.0, 720.0);
/// A frame holds enough copies of a shape to take about this many seconds.
const FRAME: f64 = 0.004;
const LARGEST_JUMP: f64 = 1.5;

const USUAL: Case = Case { size: 128.0, points: 48, width: 2.0 };
const SIZES: [f32; 9] = [4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0, 720.0];
const POINTS: [usize; 11] = [3, 6, 12, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000];
const WIDTHS: [f32; 7] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0];

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Still,
    Changing,
    Zooming,
    Stretched,
}

/// One column of a row.
struct Step {
    case: Case,
    motion: Motion,
    /// In any unit, since only its growth counts.
    work: f64,
}

/// The steps of a shape's row, if it has one.
type Axis<'a> = &'a dyn Fn(&Shape) -> Vec<Step>;

/// The seconds of a frame with `copies` of a shape.
fn frame(
    screen: &mut Headless,
    draw: impl Fn(&mut Canvas),
    copies: usize,
    scale: Vec2,
    room: Vec2,
) -> Result<f64> {
    let start = Instant::now();
    screen.step(|canvas, _| {
        for index in 0..copies {
            // Steps of irrational length cover the window evenly.
            let share = (dvec2(0.754_877_666, 0.569_840_291) * index as f64).fract().as_vec2();
            let at = SIZE / 2.0 + (share - 0.5) * room;
            draw(canvas.transform(Affine2::from_scale_angle_translation(scale, 0.0, at)));
        }
    })?;
    assert!(screen.stats().problems.is_empty(), "{}", screen.stats());
    Ok(start.elapsed().as_secs_f64())
}

/// The seconds of one shape at each of the `steps`.
fn time(screen: &mut Headless, shape: &Shape, steps: &[Step]) -> Result<Vec<f64>> {
    let (mut least, mut empty) = (vec![(f64::MAX, 1); steps.len()], f64::MAX);
    for round in 0..if IS_TIMED { 12 } else { 1 } {
        empty = empty.min(frame(
            screen,
            |canvas| canvas.draw_circle(Vec2::ZERO, 1.0, Color::RED),
            1,
            Vec2::ONE,
            SIZE,
        )?);
        for (Step { case, motion, .. }, (least, copies)) in steps.iter().zip(&mut least) {
            let phase = if *motion == Motion::Changing { round as f32 } else { 0.0 };
            let scale = match motion {
                Motion::Zooming => Vec2::splat(1.0 - 0.003 * (round + 1) as f32),
                Motion::Stretched => vec2(1.0, 0.9),
                _ => Vec2::ONE,
            };
            let geometry = Geometry::new(shape, *case, phase);
            let draw = |canvas: &mut Canvas| (shape.draw)(canvas, &geometry);
            let seconds = frame(screen, draw, *copies, scale, SIZE - case.size)?;
            // The first rounds compile shaders, and find how many copies fill a frame.
            if round < 4 && IS_TIMED {
                let each = (seconds - empty).max(FRAME / 30.0) / *copies as f64;
                *copies = ((FRAME / each) as usize).max(1);
            } else {
                *least = least.min(seconds);
            }
        }
    }
    Ok(least.into_iter().map(|(least, copies)| (least - empty) / copies as f64).collect())
}

fn main() -> Result<()> {
    let names: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let is_wanted =
        |shape: &&Shape| names.is_empty() || names.iter().any(|it| shape.name.contains(it));
    let mut screen = Headless::new(Config::new().size(SIZE.x as u32, SIZE.y as u32))?;
    screen.step(|_, _| println!("1280x720 on {}", clock::renderer()))?;

    let still = |case, work: f32| Step { case, motion: Motion::Still, work: work.into() };
    let motions = [Motion::Still, Motion::Changing, Motion::Zooming, Motion::Stretched];
    let moving = |case| motions.map(|motion| Step { case, motion, work: 1.0 }).into();
    let axes: [(String, Axis); 6] = [
        (format!("Size: {SIZES:?}"), &|shape| {
            SIZES
                .map(|size| {
                    still(Case { size, ..USUAL }, size.powi(1 + i32::from(shape.is_filled)))
                })
                .into()
        }),
        (format!("Points: {POINTS:?}"), &|shape| {
            let step = |points| still(Case { points, size: 512.0, ..USUAL }, points as f32);
            shape.point.map_or(Vec::new(), |_| POINTS.map(step).into())
        }),
        (format!("Width: {WIDTHS:?}"), &|shape| {
            let steps = WIDTHS.map(|width| still(Case { width, ..USUAL }, width));
            if shape.has_width { steps.into() } else { Vec::new() }
        }),
        ("Still, changing, zooming and stretched".into(), &|_| moving(USUAL)),
        ("The same, with 10,000 points".into(), &|shape| {
            shape
                .point
                .map_or(Vec::new(), |_| moving(Case { points: 10_000, size: 512.0, ..USUAL }))
        }),
        ("Lines, with a million points".into(), &|shape| {
            let case =
                Case { points: if IS_TIMED { 1_000_000 } else { 100 }, size: 512.0, ..USUAL };
            if shape.name.ends_with("line") { moving(case) } else { Vec::new() }
        }),
    ];

    let (mut pairs, mut jumps) = (0, 0);
    for (title, steps_of) in axes {
        println!("\n{title}");
        for shape in SHAPES.iter().filter(is_wanted) {
            let mut steps = steps_of(shape);
            steps.truncate(if IS_TIMED { usize::MAX } else { 2 });
            if steps.is_empty() {
                continue;
            }
            let (times, mut worst) = (time(&mut screen, shape, &steps)?, 1.0_f64);
            for (times, steps) in times.windows(2).zip(steps.windows(2)) {
                let jump =
                    (times[1] / times[0] * steps[0].work / steps[1].work).max(times[0] / times[1]);
                (worst, pairs, jumps) =
                    (worst.max(jump), pairs + 1, jumps + usize::from(jump > LARGEST_JUMP));
            }
            print!("{:<18}", shape.name);
            times.iter().for_each(|seconds| print!("{:>9.2}", seconds * 1e6));
            println!("  | {worst:.1}{}", if worst > LARGEST_JUMP { " !" } else { "" });
        }
    }
    println!("\n{jumps} of {pairs} neighbours are more than {LARGEST_JUMP} times apart");
    if names.is_empty() || names.iter().any(|it| it == "label") {
        labels::print(&mut screen)?;
    }
    Ok(())
}
