//! Stretches of a scene that go through a fork, and the law that this changes nothing.

use quadrille::prelude::*;

use super::scene::{Assets, Scene};
use super::{Shot, assert_one_picture};

/// Lets `draw` fill a fork on another thread, unless the scene is to go without forks.
pub fn stretch(canvas: &mut Canvas, assets: &Assets, draw: impl FnOnce(&mut Canvas) + Send) {
    if !assets.forks {
        return draw(canvas);
    }
    let mut fork = canvas.fork();
    std::thread::scope(|threads| drop(threads.spawn(|| draw(&mut fork))));
    canvas.append(fork);
}

/// Draws the scene without forks, and compares that with the `forked` shot in the same `mode`.
pub fn check(screen: &mut Headless, mode: Batching, seed: u64, assets: &mut Assets, forked: &Shot) {
    assets.forks = false;
    let direct = Shot::take(screen, mode, |canvas| Scene::draw(seed, assets, canvas));
    assets.forks = true;
    // A fork ends a run, so a draw may come into another batch, whose program may round differently.
    let sizes = |it: &Shot| {
        it.stats.report.batches().iter().map(|batch| batch.instances).collect::<Vec<_>>()
    };
    let tolerance = u8::from(sizes(forked) != sizes(&direct));
    assert_one_picture(&forked.image, &direct.image, tolerance, seed, "forked");
    // Not the instances: a clipped clear repeats whole runs, and a fork ends a run.
    let counts = |it: &Shot| [it.stats.commands, it.stats.culled, it.stats.skipped];
    assert_eq!(counts(forked), counts(&direct), "seed {seed}");
}
