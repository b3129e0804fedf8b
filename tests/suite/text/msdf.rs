//! Text from distance fields, with outlines and shadows.

use quadrille::Reason;

use super::lcd::{reasons, two_lines};
use super::*;

fn msdf(size: f32) -> TextStyle {
    TextStyle::new(size).rendering(TextRendering::Msdf)
}

/// One row of pixels through the stem of a large l.
fn stem(style: &TextStyle) -> Vec<Pixel> {
    let image = render(80, 120, |canvas| canvas.draw_text("l", vec2(20.0, 0.0), style));
    (0..80).map(|x| image.pixel(x, 70)).collect()
}

fn total(row: &[Pixel], channel: usize) -> f32 {
    row.iter().map(|pixel| f32::from(pixel[channel]) / 255.0).sum()
}

#[test]
fn it_has_the_shape_and_the_sharpness_of_rasterised_text() {
    for size in [24.0, 150.0] {
        let draw =
            |style: &TextStyle| render(400, 220, |c| c.draw_text("HAMkg", Vec2::ZERO, style));
        let (field, raster) = (draw(&msdf(size)), draw(&TextStyle::new(size)));
        assert!((ink(&field) / ink(&raster) - 1.0).abs() < 2.5 / size, "size {size}");
        assert!(soft_pixels(&field) < soft_pixels(&raster) * 3 / 2, "size {size}");
        let wrong = pixels(&field).filter(|(x, y, p)| distance(*p, raster.pixel(*x, *y)) > 215);
        assert_eq!(wrong.count(), 0, "size {size}");
    }
}

#[test]
fn one_field_serves_every_zoom_and_angle() {
    let mut screen = screen(200, 200);
    let mut used = |scale: f32, angle: f32| {
        let view =
            Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, vec2(50.0, 20.0));
        screen.render(|c| c.transform(view).draw_text("ab", Vec2::ZERO, &msdf(20.0))).unwrap();
        screen.stats().glyph_atlas
    };
    assert_eq!([used(1.0, 0.0), used(3.7, 0.0)], [used(0.6, 1.0); 2]);
}

#[test]
fn an_outline_adds_its_width_on_each_side_and_lies_under_the_fill() {
    let plain = stem(&msdf(100.0).color(Color::YELLOW));
    let outlined = stem(&TextStyle::new(100.0).color(Color::YELLOW).outline(6.0, Color::RED));
    assert!((total(&outlined, 0) - total(&plain, 0) - 12.0).abs() < 0.3);
    assert!((total(&outlined, 1) - total(&plain, 1)).abs() < 0.2);
}

#[test]
fn a_shadow_is_a_moved_copy_whose_edge_fades_over_the_blur() {
    let shadowed =
        |blur| stem(&msdf(100.0).color(Color::RED).shadow(vec2(20.0, 0.0), blur, Color::BLUE));
    let (hard, soft) = (shadowed(0.0), shadowed(6.0));
    assert!((0..60).all(|x| hard[x][0].abs_diff(hard[x + 20][2]) <= 1));
    assert!((total(&soft, 2) - total(&hard, 2)).abs() < 0.3);
    let fading = soft.iter().filter(|pixel| (1..255).contains(&pixel[2])).count();
    assert!((10..=13).contains(&fading), "{soft:?}");
}

#[test]
fn check_4_alone_is_the_field_its_range_or_its_outline() {
    let breaks = |a: &TextStyle, b: &TextStyle| reasons(Batching::Adjacent, |c| two_lines(c, a, b));
    let (plain, only) = (msdf(20.0), Reason::Msdf.into());
    assert_eq!(breaks(&plain, &msdf(30.0).color(Color::RED)), []);
    assert_eq!(breaks(&TextStyle::new(20.0), &plain), [only]);
    // A thin outline keeps the range, so its fill shares a batch with the next text.
    assert_eq!(breaks(&plain.outline(1.0, Color::RED), &plain), [only]);
    assert_eq!(breaks(&plain.outline(4.0, Color::RED), &plain), [only; 2]);
}
