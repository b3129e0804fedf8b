//! The laws that a clip only hides, that a glow with no halo changes nothing, and that a scene is
//! the same at any scale.

use quadrille::prelude::*;

use super::scene::{Assets, SIZE, Scene};
use super::{TIES, assert_all_but};
use crate::screen::*;

/// `direct` is the scene with no clip around it.
pub fn check_clip(screen: &mut Headless, seed: u64, assets: &Assets, direct: &Image) {
    let mut random = Random(seed);
    let corner = random.point(SIZE * 0.5).round();
    let area = Rect::from_top_left(corner, (random.point(SIZE * 0.3) + SIZE * 0.2).round());
    let clipped = screen.render(|canvas| {
        canvas.clear(Scene::background(seed));
        Scene::draw_recordable(seed, assets, canvas.clip(area));
    });
    let wanted = Image::from_fn(direct.width(), direct.height(), |x, y| {
        if area.contains(centre(x, y)) {
            direct.pixel(x, y).into()
        } else {
            Scene::background(seed)
        }
    });
    assert_all_but(TIES, [&clipped.unwrap(), &wanted.unwrap()], 2, seed, "clipped");
}

pub fn check_glow(screen: &mut Headless, seed: u64, assets: &mut Assets) {
    assets.may_follow_clip = false;
    let draw = |canvas: &mut Canvas| Scene::draw(seed, assets, canvas);
    let (direct, glow) = (screen.render(draw).unwrap(), Glow::new().unwrap());
    // With a halo that nothing is bright enough for, Mesa compiles each program again for floats.
    let glows = [(0.0, 0.0), (1e6, 1.0)].into_iter().take(1 + usize::from(seed % 3 == 1));
    for (threshold, strength) in glows {
        let found = screen.render(|canvas| glow.draw(canvas, threshold, strength, draw)).unwrap();
        assert_all_but(TIES, [&found, &direct], 2, seed, "glow");
    }
    assets.may_follow_clip = true;
}

/// On `sharp`, which has a scale of 2 and half the logical size, the scene at half its size has the
/// same device pixels. A halo has no size to set, so these scenes have blurs in place of glows.
pub fn check_scale([screen, sharp]: [&mut Headless; 2], seed: u64, assets: &mut Assets) {
    let [wanted, found] = [(screen, 1.0), (sharp, 0.5)].map(|(screen, unit)| {
        assets.unit = Some(unit);
        let image = screen.render(|canvas| {
            canvas.clear(Scene::background(seed));
            let zoom = Affine2::from_scale(Vec2::splat(unit));
            Scene::draw_recordable(seed, assets, canvas.transform(zoom));
        });
        image.unwrap()
    });
    assets.unit = None;
    assert_all_but(0, [&found, &wanted], 2, seed, "scale");
}
