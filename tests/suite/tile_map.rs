//! Tile maps.

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::screen::*;

fn tile_at(x: u32, y: u32) -> Option<Tile> {
    (!(x + y).is_multiple_of(7))
        .then(|| Tile::new(((x * 5 + y * 3) % 6) as u16).flip_x(y.is_multiple_of(3)))
}

fn filled(texture: &Texture, side: u32) -> TileMap {
    let mut map = TileMap::new(texture, [4, 4], [side, side]).unwrap();
    (0..side * side)
        .for_each(|i| map.set(i % side, i / side, tile_at(i % side, i / side)).unwrap());
    map
}

#[test]
fn each_pixel_shows_its_tile() {
    let (sheet, shift) = (pattern(12, 8), 100);
    let map = filled(&Texture::new(sheet.clone()), 70);
    let image = render(200, 64, |c| {
        c.draw_tile_map(&map, Affine2::from_translation(Vec2::splat(-(shift as f32))))
    });
    assert_pixels(&image, 0, |x, y| {
        let (x, y) = (x + shift, y + shift);
        tile_at(x / 4, y / 4).filter(|_| x / 4 < 70).map_or(BLACK, |tile| {
            let (index, across) = (
                u32::from(tile.index()),
                if (y / 4).is_multiple_of(3) { 3 - x % 4 } else { x % 4 },
            );
            sheet.pixel(index % 3 * 4 + across, index / 3 * 4 + y % 4)
        })
    });
}

#[test]
fn regions_meet_without_a_seam_under_any_camera() {
    let mut map =
        TileMap::new(&solid(4, 4, Color::WHITE.with_alpha(0.5)), [4, 4], [100, 100]).unwrap();
    (0..10_000).for_each(|i| map.set(i % 100, i / 100, Tile::new(0)).unwrap());
    let mut screen = screen(64, 64);
    for (zoom, angle) in [(1.37, 0.0), (0.7, 0.0), (1.9, 0.5)] {
        let camera =
            Affine2::from_scale_angle_translation(Vec2::splat(zoom), angle, vec2(32.2, 32.5));
        let image = screen.render(|c| {
            c.draw_tile_map(&map, camera * Affine2::from_translation(Vec2::splat(-128.0)))
        });
        assert_pixels(&image.unwrap(), 1, |_, _| [128, 128, 128, 255]);
    }
}

#[test]
fn a_frame_pays_for_the_view_and_a_change_for_its_region() {
    let texture = Texture::new(pattern(12, 8));
    let (mut screen, mut large) = (screen(256, 256), filled(&texture, 1000));
    let mut cost = |map: &TileMap| {
        screen
            .step(|canvas, _| {
                canvas.draw_tile_map(map, Affine2::from_translation(Vec2::splat(-40.0)))
            })
            .unwrap();
        (screen.stats().draw_calls, screen.stats().instances, screen.stats().uploaded_bytes)
    };
    let (small, first) = (cost(&filled(&texture, 100)), cost(&large));
    assert_eq!((small.0, small.1, cost(&large).2), (first.0, first.1, 0));
    large.set(40, 41, Tile::new(5).flip_y(true)).unwrap();
    assert!((1..=32 * 32 * 32).contains(&cost(&large).2));
    large.set(40, 41, large.get(40, 41)).unwrap();
    large.set(900, 901, None).unwrap();
    assert_eq!(cost(&large).2, 0);
}

#[test]
fn impossible_maps_and_tiles_are_refused() {
    let texture = solid(8, 4, Color::RED);
    let kind = |tile, size| TileMap::new(&texture, tile, size).unwrap_err().kind();
    assert_eq!(
        [kind([0, 4], [1, 1]), kind([4, 5], [1, 1]), kind([4, 4], [0, 9])],
        [ErrorKind::InvalidInput; 3]
    );
    assert_eq!(kind([4, 4], [u32::MAX; 2]), ErrorKind::TooLarge);
    let mut map = TileMap::new(&texture, [4, 4], [3, 3]).unwrap();
    assert!(map.set(0, 0, Tile::new(2)).unwrap_err().to_string().contains("no tile 2"));
    assert!(
        map.set(3, 0, None).is_err() && map.get(0, 0).is_none() && map.get(u32::MAX, 0).is_none()
    );
}

#[test]
fn regions_that_are_long_out_of_view_are_freed() {
    let mut map = TileMap::new(&solid(1, 1, Color::RED), [1, 1], [320, 32]).unwrap();
    (0..320 * 32).for_each(|index| map.set(index % 320, index / 32 % 32, Tile::new(0)).unwrap());
    let mut screen = screen(8, 8);
    let mut show = |x: f32| {
        let view = Affine2::from_translation(vec2(-x, 0.0));
        screen.step(|canvas, _| canvas.draw_tile_map(&map, view)).unwrap();
        screen.stats().resources.buffers
    };
    assert_eq!((0..10).map(|region| show(region as f32 * 32.0 + 9.0)).max(), Some(10));
    assert_eq!((0..520).map(|_| show(9.0)).min(), Some(1));
}
