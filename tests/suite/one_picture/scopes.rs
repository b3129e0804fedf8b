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
    assets.reads_uv = false;
    let draw = |canvas: &mut Canvas| Scene::draw(seed, assets, canvas);
    let (direct, mut glow) = (screen.render(draw).unwrap(), Glow::new().unwrap());
    for (threshold, strength) in [(0.0, 0.0), (1e6, 1.0)] {
        let found = screen.render(|canvas| glow.draw(canvas, threshold, strength, draw)).unwrap();
        assert_all_but(TIES, [&found, &direct], 2, seed, "glow");
    }
    assets.reads_uv = true;
}

/// Twice the pixels show finer edges and texels, so this compares the means of squares.
pub fn check_scale(sharp: &mut Headless, seed: u64, assets: &Assets, direct: &Image) {
    const SIDE: u32 = 20;
    let found = sharp.render(|canvas| {
        canvas.clear(Scene::background(seed));
        Scene::draw_recordable(seed, assets, canvas);
    });
    let means = |image: &Image, side: u32| {
        let mean = |column: u32, row: u32| {
            let square =
                (0..side * side).map(|it| (column * side + it % side, row * side + it / side));
            let colors = square.map(|(x, y)| Vec4::from(image.pixel(x, y).map(f32::from)) / 255.0);
            let sum = colors.map(|it| (it.truncate() * it.w).extend(it.w)).sum::<Vec4>();
            let [r, g, b, _] = (sum / (side * side) as f32).to_array();
            Color::rgb(r, g, b)
        };
        Image::from_fn(image.width() / side, image.height() / side, mean).unwrap()
    };
    assert_all_but(0, [&means(&found.unwrap(), 2 * SIDE), &means(direct, SIDE)], 8, seed, "scale");
}
