//! The laws that a scene looks the same through a target, in a group, moved by whole pixels, and
//! whether or not its groups share surfaces.

use quadrille::prelude::*;

use super::assert_all_but;
use super::scene::{Assets, SIZE, Scene};

/// `direct` is the scene drawn straight onto the view.
pub fn check(screen: &mut Headless, seed: u64, assets: &Assets, direct: &Image) {
    let draw = |canvas: &mut Canvas| {
        canvas.clear(Scene::background(seed));
        Scene::draw_recordable(seed, assets, canvas);
    };
    let target = RenderTarget::new(SIZE.x as u32, SIZE.y as u32).unwrap();
    let through_target = screen.render(|canvas| {
        draw(canvas.target(&target));
        canvas.clear(Color::TRANSPARENT);
        canvas.draw_sprite(target.texture(), Sprite::top_left(Vec2::ZERO));
    });
    assert_all_but(0, [&through_target.unwrap(), direct], 0, seed, "target");

    let in_group = screen.render(|canvas| {
        canvas.clear(Color::TRANSPARENT);
        draw(canvas.group(1.0));
    });
    assert_all_but(super::TIES, [&in_group.unwrap(), direct], 2, seed, "group");
}

pub fn check_apart(screen: &mut Headless, seed: u64, assets: &mut Assets) {
    let [shared, apart] = [false, true].map(|is_apart| {
        assets.groups_apart = Some(is_apart);
        screen.render(|canvas| Scene::draw(seed, assets, canvas)).unwrap()
    });
    assets.groups_apart = None;
    assert_all_but(0, [&shared, &apart], 2, seed, "shared");
}

/// `moved` is the scene drawn `shift` further right and down than `direct`.
pub fn check_moved(seed: u64, [direct, moved]: [&Image; 2], shift: Vec2) {
    let [width, height] = (SIZE - shift).to_array().map(|side| side as u32);
    let part = |image: &Image, corner: Vec2| {
        let pixel = |x, y| Color::from(image.pixel(x + corner.x as u32, y + corner.y as u32));
        Image::from_fn(width, height, pixel).unwrap()
    };
    assert_all_but(
        super::TIES_OF_A_MOVE,
        [&part(moved, shift), &part(direct, Vec2::ZERO)],
        2,
        seed,
        "moved",
    );
}
