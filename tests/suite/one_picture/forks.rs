//! Stretches of a scene that go through a fork, and the property that this changes nothing.

use quadrille::prelude::*;

use super::scene::{Assets, SIZE, Scene};
use crate::screen::assert_same;

/// Lets `draw` fill a fork on another thread, unless the scene is to go without forks.
pub fn stretch(canvas: &mut Canvas, assets: &Assets, draw: impl FnOnce(&mut Canvas) + Send) {
    if !assets.forks {
        return draw(canvas);
    }
    let mut fork = canvas.fork();
    std::thread::scope(|threads| drop(threads.spawn(|| draw(&mut fork))));
    canvas.append(fork);
}

#[test]
fn scenes_are_the_same_with_and_without_forks() {
    let config = Config::new().size(SIZE.x as u32, SIZE.y as u32).chunk_size(128);
    let modes = [Batching::Off, Batching::Adjacent, Batching::Merged];
    let mut screens = modes.map(|mode| Headless::new(config.clone().batching(mode)).unwrap());
    let mut assets = Assets::new();
    for seed in super::seeds() {
        let screen = &mut screens[seed as usize % modes.len()];
        println!("seed {seed}");
        let [direct, forked] = [false, true].map(|forks| {
            assets.forks = forks;
            let image = screen.render(|canvas| Scene::draw(seed, &assets, canvas)).unwrap();
            let Stats { instances, culled, skipped, .. } = *screen.stats();
            (image, [instances, culled, skipped])
        });
        assert_same(&forked.0, &direct.0, 0);
        assert_eq!(forked.1, direct.1);
    }
}
