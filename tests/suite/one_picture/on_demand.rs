//! The property that a frame drawn over the last equals one drawn whole.

use quadrille::prelude::*;

use super::assert_one_picture;
use super::scene::{Assets, SIZE, Scene};
use crate::screen::*;

#[test]
fn a_partial_redraw_equals_a_full_one() {
    let config = base_config().size(2 * SIZE.x as u32, SIZE.y as u32);
    let mut screens = [true, false].map(|on| Headless::new(config.clone().on_demand(on)).unwrap());
    let (assets, mut random, mut partial) = (Assets::new(false), Random(9), 0);
    let mut items: Vec<u64> = (0..10).collect();
    for frame in 0..120 {
        let [a, b] = [(); 2].map(|()| random.below(10) as usize);
        match random.below(4) {
            0 => items.swap(a, b),
            1 => {}
            _ => items[a] = 10 + frame,
        }
        let background =
            [Color::hex(0x506070), Color::RED.with_alpha(0.3)][frame as usize / 20 % 2];
        let draw = |canvas: &mut Canvas| {
            canvas.clear(background);
            for seed in &items {
                // Only part of the view, since a material may move a draw anywhere in its clip.
                let part =
                    canvas.transform(Affine2::from_translation(Vec2::X * (seed % 3) as f32 * 40.0));
                Scene::draw_item(*seed, &assets, part.clip(Rect::from_top_left(Vec2::ZERO, SIZE)));
            }
        };
        let [found, wanted] = screens.each_mut().map(|screen| screen.render(draw).unwrap());
        assert_one_picture(&found, &wanted, 2, frame, "partial");
        partial += u64::from(screens[0].stats().redrawn_pixels < screens[1].stats().redrawn_pixels);
    }
    assert!(partial >= 40, "only {partial} frames were drawn in part");
}
