//! Whether a draw pays only for what it uses.
//!
//! ```text
//! cargo bench --bench costs                 all tables
//! cargo bench --bench costs -- star label   only these rows
//! ```
//!
//! The first table has each kind of draw in each circumstance. The second has what a single draw adds
//! to a frame of sprites, beyond what it costs alone. The third has blurs and a glow.
//! The frames that are compared take turns, so a slow spell hits them all, and each time is the least that was seen.

#[allow(dead_code)]
#[path = "../shared/clock.rs"]
mod clock;
mod kinds;

use std::cell::RefCell;
use std::time::Instant;

use quadrille::Result;
use quadrille::glam::dvec2;
use quadrille::prelude::*;

use kinds::{Assets, KINDS, Kind};

const ROUNDS: usize = if cfg!(debug_assertions) { 1 } else { 15 };
/// In a build that only checks that this runs, every count is divided by it.
const THINNING: usize = if cfg!(debug_assertions) { 20 } else { 1 };
const SIZE: Vec2 = vec2(1280.0, 720.0);
/// Every draw lies within this of the middle, so that none is turned out of view.
const SPREAD: f32 = 200.0;
const CLIP: Rect = Rect::new(-SPREAD, -SPREAD, 2.0 * SPREAD, 2.0 * SPREAD);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Circumstance {
    Still,
    Moving,
    Turned,
    Translucent,
    Clipped,
    /// Under a clip with round corners.
    Rounded,
    Shaded,
    Lit,
    Group,
    Fork,
    /// Replayed from a picture that stays where it is.
    Kept,
    /// The same, moving by parts of a pixel.
    Panned,
}

use Circumstance::*;

const CIRCUMSTANCES: [Circumstance; 12] =
    [Still, Moving, Turned, Translucent, Clipped, Rounded, Shaded, Lit, Group, Fork, Kept, Panned];
/// How many of them make the calls anew in each frame.
const DIRECT: usize = 10;

/// In seconds.
#[derive(Clone, Copy)]
struct Times {
    /// Recording and batching.
    cpu: f64,
    /// Until the GPU has finished.
    frame: f64,
}

struct Bench {
    screen: Headless,
    assets: Assets,
    material: Material,
}

/// Steps of irrational length cover a square from -1 to 1 evenly.
fn scattered(index: usize) -> Vec2 {
    (dvec2(0.754_877_666, 0.569_840_291) * index as f64).fract().as_vec2() * 2.0 - 1.0
}

impl Bench {
    /// The least times of `N` frames. `draw` is given the frame's index, and the round.
    fn race<const N: usize>(
        &mut self,
        draw: impl Fn(&mut Canvas, &Assets, &Material, usize, usize),
    ) -> Result<[Times; N]> {
        let mut least = [Times { cpu: f64::MAX, frame: f64::MAX }; N];
        for round in 0..ROUNDS {
            for (index, least) in least.iter_mut().enumerate() {
                // The first of the two brings its memory back into the cache.
                for step in [2 * round, 2 * round + 1] {
                    let start = Instant::now();
                    self.screen.step(|canvas, _| {
                        draw(canvas, &self.assets, &self.material, index, step)
                    })?;
                    let (frame, stats) = (start.elapsed(), self.screen.stats());
                    assert!(stats.problems.is_empty(), "{stats}");
                    least.cpu = least.cpu.min((stats.record_time + stats.batch_time).as_secs_f64());
                    least.frame = least.frame.min(frame.as_secs_f64());
                }
            }
        }
        Ok(least)
    }

    /// The times of `calls` calls in each circumstance.
    fn circumstances(&mut self, kind: &Kind, calls: usize) -> Result<[Times; 12]> {
        let places: Vec<_> = (0..calls).map(|index| scattered(index) * SPREAD).collect();
        let pictures = [Kept, Panned].map(|_| {
            Picture::record(|canvas| {
                places.iter().for_each(|at| (kind.draw)(canvas, &self.assets, *at, Color::WHITE));
            })
        });
        self.race(|canvas, assets, material, index, step| {
            let (circumstance, time) = (CIRCUMSTANCES[index], step as f32 + 1.0);
            let shift = if circumstance == Still { 0.0 } else { time * 0.37 };
            let color =
                Color::WHITE.with_alpha(if circumstance == Translucent { 0.5 } else { 1.0 });
            let draw = |canvas: &mut Canvas| {
                places.iter().for_each(|at| (kind.draw)(canvas, assets, *at + shift, color));
            };
            let canvas = canvas.transform(Affine2::from_translation(SIZE / 2.0));
            match circumstance {
                Still | Moving | Translucent => draw(canvas),
                Turned => draw(canvas.transform(Affine2::from_angle(0.3 + time * 0.01))),
                Clipped => draw(canvas.clip(CLIP)),
                Rounded => draw(canvas.clip_rounded(CLIP, 24.0)),
                Shaded => draw(canvas.material(material)),
                Lit => {
                    canvas.add_light(&Light::point(Vec2::ZERO, 2.0 * SPREAD));
                    draw(canvas.lit());
                }
                Group => draw(canvas.group(0.5)),
                Kept => canvas.draw_picture(&pictures[0], Affine2::IDENTITY),
                Panned => {
                    canvas.draw_picture(&pictures[1], Affine2::from_translation(Vec2::splat(shift)))
                }
                Fork => {
                    let mut fork = canvas.fork();
                    draw(&mut fork);
                    canvas.append(fork);
                }
            }
        })
    }

    /// What one call in the middle of `count` sprites of `side` adds, as a share of their frame.
    fn intrusion(&mut self, kind: &Kind, count: usize, side: f32) -> Result<f64> {
        let places: Vec<_> =
            (0..count).map(|index| (scattered(index) + 1.0) * SIZE / 2.0).collect();
        let [empty, call, sprites, both] = self.race(|canvas, assets, _, index, _| {
            let (before, after) = places[..count * (index / 2)].split_at(count / 2 * (index / 2));
            let sprites = |canvas: &mut Canvas, places: &[Vec2]| {
                for at in places {
                    canvas.draw_sprite(&assets.texture, Sprite::at(*at).size(Vec2::splat(side)));
                }
            };
            sprites(canvas, before);
            if index % 2 == 1 {
                (kind.draw)(canvas, assets, SIZE / 2.0, Color::WHITE);
            }
            sprites(canvas, after);
        })?;
        Ok((both.frame - sprites.frame - (call.frame - empty.frame)) / sprites.frame)
    }
}

/// The frames of a circle, alone and on a background that fills the view: plain, blurred and with a glow.
fn print_effects(bench: &mut Bench) -> Result<()> {
    let (blur, glow) = (RefCell::new(Blur::new()?), RefCell::new(Glow::new()?));
    let names = ["none", "blur of 2", "blur of 4", "blur of 64", "glow"];
    let times: [_; 10] = bench.race(|canvas, _, _, index, _| {
        let scene = |canvas: &mut Canvas| {
            if index >= names.len() {
                canvas.clear(Color::BLUE);
            }
            canvas.draw_circle(SIZE / 2.0, 100.0, Color::WHITE);
        };
        match index % names.len() {
            0 => scene(canvas),
            4 => glow.borrow_mut().draw(canvas, 0.5, 0.5, scene).expect("a glow"),
            it => blur.borrow_mut().draw(canvas, [2.0, 4.0, 64.0][it - 1], scene).expect("a blur"),
        }
    })?;
    println!(
        "\nMicroseconds for an effect on a circle, and then on the whole view\n{:<18}{:>12}{:>12}",
        "", "CPU", "frame"
    );
    for (name, times) in names.into_iter().cycle().zip(times) {
        println!("{name:<18}{:>12.0}{:>12.0}", times.cpu * 1e6, times.frame * 1e6);
    }
    Ok(())
}

fn print_costs(title: &str, rows: &[(&Kind, [f64; 12])]) {
    print!("\n{title}\n{:<18}", "");
    CIRCUMSTANCES.iter().for_each(|it| print!("{:>12}", format!("{it:?}").to_lowercase()));
    println!("{:>12}", "worst/best");
    for (kind, seconds) in rows {
        print!("{:<18}", kind.name);
        seconds.iter().for_each(|seconds| print!("{:>12.0}", seconds * 1e9));
        let [best, worst] =
            [f64::min, f64::max].map(|pick| seconds[..DIRECT].iter().copied().reduce(pick));
        println!("{:>12.1}", worst.zip(best).map_or(0.0, |(worst, best)| worst / best));
    }
}

fn main() -> Result<()> {
    let names: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let is_wanted =
        |kind: &&Kind| names.is_empty() || names.iter().any(|it| kind.name.contains(it));
    let kinds: Vec<_> = KINDS.iter().filter(is_wanted).collect();
    let mut bench = Bench {
        screen: Headless::new(Config::new().size(SIZE.x as u32, SIZE.y as u32))?,
        assets: Assets::new()?,
        material: Material::new("vec4 fragment(Fragment f) { return f.color.bgra; }")?,
    };
    bench.screen.step(|_, _| println!("1280x720 on {}", clock::renderer()))?;

    let empty = bench.circumstances(&KINDS[0], 0)?;
    let (mut cpu, mut frame) = (Vec::new(), Vec::new());
    for &kind in &kinds {
        let calls = kind.calls / THINNING;
        let times = bench.circumstances(kind, calls)?;
        let each = |part: fn(&Times) -> f64| {
            std::array::from_fn(|at| (part(&times[at]) - part(&empty[at])) / calls as f64)
        };
        cpu.push((kind, each(|times| times.cpu)));
        frame.push((kind, each(|times| times.frame)));
    }
    print_costs("Nanoseconds to record and batch a call", &cpu);
    print_costs("Nanoseconds of the whole frame for a call", &frame);

    println!(
        "\nWhat one call adds beyond its own cost\n{:<18}{:>16}{:>16}",
        "", "20,000 sprites", "500 large ones"
    );
    for kind in kinds {
        let small = bench.intrusion(kind, 20_000 / THINNING, 8.0)?;
        let large = bench.intrusion(kind, 500 / THINNING, 192.0)?;
        println!("{:<18}{:>15.1}%{:>15.1}%", kind.name, small * 100.0, large * 100.0);
    }
    print_effects(&mut bench)
}
