//! Laws that hold for any scene: it is the same picture in every batching mode, with and without
//! forks, replayed from a `Picture`, through a target, a group or a glow with no halo, under a clip,
//! moved by whole pixels, at another scale, and on Metal.
//!
//! Mesa's software driver spends most of the time compiling, anew for each context. So the laws
//! share their contexts and their scenes.

mod backends;
mod bulk;
mod figures;
mod forks;
mod glide;
#[cfg(feature = "levels")]
mod levels;
mod lights;
mod materials;
mod meshes;
mod on_demand;
mod particles;
#[cfg(feature = "paths")]
mod paths;
mod pictures;
mod scene;
mod scopes;
mod surfaces;

use std::path::Path;

use quadrille::prelude::*;
use quadrille::{BatchReport, Reason};

use crate::screen::*;
use scene::{Assets, SIZE, Scene};

const MODES: [Batching; 3] = [Batching::Off, Batching::Adjacent, Batching::Merged];

/// How many pixels may be ties, where two ways of drawing add up a scene's coordinates in another order.
/// A vertex can then snap to the next 256th of a pixel, and a pixel centre that lies on a hard edge, or
/// between two texels, falls on its other side.
const TIES: usize = 3;
/// A move changes the rounding of every coordinate in the scene, so it has more.
const TIES_OF_A_MOVE: usize = 6;

/// One rendering of a scene.
struct Shot {
    image: Image,
    stats: Stats,
}

impl Shot {
    fn take(screen: &mut Headless, mode: Batching, draw: impl FnOnce(&mut Canvas)) -> Self {
        screen.app().set_batching(mode);
        Self { image: screen.render(draw).unwrap(), stats: screen.stats().clone() }
    }

    /// Batches, not counting those that only the end of a chunk began.
    fn batches(&self) -> usize {
        let is_cut = |batch: &&BatchReport| batch.reasons == Reason::ChunkFull.into();
        self.stats.batches - self.stats.report.batches().iter().filter(is_cut).count()
    }
}

#[track_caller]
fn assert_one_picture(found: &Image, wanted: &Image, tolerance: u8, seed: u64, way: &str) {
    assert_all_but(0, [found, wanted], tolerance, seed, way);
}

/// Compares premultiplied pixels, and saves both images if they differ by more than `tolerance`. Up to
/// `ties` pixels may, but by no more than the pixels around them differ from each other: an edge has moved.
#[track_caller]
fn assert_all_but(ties: usize, [found, wanted]: [&Image; 2], tolerance: u8, seed: u64, way: &str) {
    let premultiplied = |[r, g, b, a]: Pixel| {
        let scale = |channel: u8| ((u16::from(channel) * u16::from(a) + 127) / 255) as u8;
        [scale(r), scale(g), scale(b), a]
    };
    let error = |(x, y, it)| (distance(premultiplied(it), premultiplied(wanted.pixel(x, y))), x, y);
    let wrong: Vec<_> = pixels(found).map(error).filter(|it| it.0 > tolerance).collect();
    let is_on_edge = |&(error, x, y): &(u8, u32, u32)| {
        let near = pixels(wanted).filter(|it| it.0.abs_diff(x) <= 1 && it.1.abs_diff(y) <= 1);
        let near: Vec<_> = near.map(|it| premultiplied(it.2)).collect();
        near.iter().any(|a| near.iter().any(|b| distance(*a, *b) >= error - tolerance))
    };
    let are_ties = wrong.len() <= ties && wrong.iter().all(is_on_edge);
    if let Some((error, x, y)) = wrong.iter().max().filter(|_| !are_ties) {
        let count = wrong.len();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        found.save(folder.join(format!("{seed}-{way}.png"))).unwrap();
        wanted.save(folder.join(format!("{seed}-{way}-wanted.png"))).unwrap();
        panic!(
            "seed {seed}: {way} is off by {error} at {x}, {y}, in {count} pixels; see {folder:?}"
        );
    }
}

/// `SCENES=100..500` runs others.
fn seeds() -> std::ops::Range<u64> {
    range_from_env("SCENES").unwrap_or(0..40)
}

fn config() -> Config {
    Config::new().size(SIZE.x as u32, SIZE.y as u32)
}

/// The scene in each of [`MODES`], which must agree.
fn in_all_modes(screen: &mut Headless, seed: u64, assets: &Assets) -> [Shot; 3] {
    let shots = MODES.map(|mode| Shot::take(screen, mode, |it| Scene::draw(seed, assets, it)));
    let [off, adjacent, merged] = &shots;
    // Two programs may round a colour differently, and the draws over it can add a second step.
    assert_one_picture(&adjacent.image, &off.image, 2, seed, "adjacent");
    assert_one_picture(&merged.image, &off.image, 2, seed, "merged");
    let Stats { instances, skipped, .. } = off.stats;
    assert!(instances > 20 && skipped == 0, "seed {seed} is a poor scene: {}", off.stats);
    assert!(merged.batches() <= adjacent.batches(), "seed {seed}");
    assert!(adjacent.batches() <= off.batches(), "seed {seed}");
    shots
}

#[test]
fn all_modes_and_pictures_give_one_picture() {
    let mut screen = Headless::new(config()).unwrap();
    // These two draw nothing else, so each glyph has one place in both atlases and is rounded alike.
    let sharp = Config::new().size(SIZE.x as u32 / 2, SIZE.y as u32 / 2).scale(2.0);
    let mut scaled = [config(), sharp].map(|config| Headless::new(config).unwrap());
    let mut assets = [false, true].map(Assets::new);
    for seed in seeds() {
        let assets = &mut assets[usize::from(seed % 8 == 7)];
        in_all_modes(&mut screen, seed, assets);
        surfaces::check_apart(&mut screen, seed, assets);
        // A whole texel of the smallest copy that a glow makes.
        let shift = vec2(32.0, 32.0);
        let [direct, moved] = pictures::check(&mut screen, seed, assets, [Vec2::ZERO, shift]);
        surfaces::check(&mut screen, seed, assets, &direct);
        surfaces::check_moved(seed, [&direct, &moved], shift);
        scopes::check_clip(&mut screen, seed, assets, &direct);
        scopes::check_glow(&mut screen, seed, assets);
        scopes::check_scale(scaled.each_mut(), seed, assets);
    }
}

#[test]
fn all_modes_forks_and_metal_give_one_picture_in_small_chunks_at_a_fractional_scale() {
    let config = config().scale(1.5).chunk_size(128);
    let mut screen = Headless::new(config.clone()).unwrap();
    let mut metal = Headless::new(config.backend(Backend::SimulatedMetal)).unwrap();
    let mut assets = [false, true].map(Assets::new);
    // From the other end, so that the two tests fill Mesa's cache on disk for each other.
    for seed in seeds().rev() {
        let assets = &mut assets[usize::from(seed % 8 == 7)];
        // A frame in another mode ends any pause in the search for hidden draws.
        for screen in [&mut screen, &mut metal] {
            Shot::take(screen, Batching::Off, |_| ());
        }
        let shots = in_all_modes(&mut screen, seed, assets);
        let turn = seed as usize % MODES.len();
        forks::check(&mut screen, MODES[turn], seed, assets, &shots[turn]);
        backends::check_metal(&mut metal, seed, assets, &shots[2]);
    }
}
