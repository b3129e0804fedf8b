use synthetic::{ONE, gradient, joined, paint, painted, pictured, two_layers};

use super::*;
use crate::assets::Image;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn solid(glyph: i32, color: u8) -> Vec<u8> {
    paint(10, &[glyph], &[2, 0, color, 64, 0])
}

fn draw(file: &[u8]) -> Bitmap {
    rasterize(&face(file), Request { edges: Edges::Rgb, ..grey(1, 16.0) })
}

#[test]
fn layers_are_stacked_in_order() {
    let bitmap = draw(&two_layers(2));
    assert_eq!((bitmap.is_color, bitmap.size, bitmap.offset), (true, [16, 16], [0, -16]));
    assert_eq!([7, 8].map(|x| texel(&bitmap, [x, -1])), [[127, 128, 0, 255], RED]);

    let face = face(&two_layers(0xFFFF));
    let bitmap = rasterize(&face, Request { text_color: [9, 0, 200], ..grey(1, 16.0) });
    assert_eq!(texel(&bitmap, [0, -1]), [9, 0, 200, 255]);
    assert!(!rasterize(&face, grey(2, 16.0)).is_color);
}

#[test]
#[cfg(target_os = "linux")]
fn a_layer_takes_the_colour_of_its_text() {
    use crate::app::{Config, Headless};
    use crate::math::Color;
    use crate::text::{Span, TextStyle};
    let style = TextStyle::new(16.0).font(&Font::from_bytes(&two_layers(0xFFFF)).unwrap());
    let spans = [Color::GREEN, Color::BLUE].map(|color| Span::new("A").color(color));
    let mut screen = Headless::new(Config::new().size(32, 8)).unwrap();
    let image = screen.render(|it| it.draw_spans(&spans, glam::Vec2::ZERO, &style)).unwrap();
    assert_eq!([2, 12, 18].map(|x| image.pixel(x, 4)), [[0, 255, 0, 255], RED, [0, 0, 255, 255]]);
}

#[test]
fn gradients_follow_their_geometry() {
    let half = EM / 2;
    // At the centre of the pixel that is 11.5 px right of the pen and 12.5 px above it.
    let (from_middle, from_pen) = (vec2(3.5, 4.5), vec2(11.5, 12.5));
    for (paint, offset) in [
        (gradient(4, &[0, 0, EM, 0, 0, EM], 0), 11.5 / 16.0),
        (gradient(4, &[0, 0, EM, EM, EM, 0], 0), 12.5 / 16.0),
        (gradient(4, &[0, 0, half, 0, 0, EM], 0), 1.0),
        (gradient(4, &[0, 0, half, 0, 0, EM], 1), 3.5 / 8.0),
        (gradient(4, &[0, 0, half, 0, 0, EM], 2), 4.5 / 8.0),
        (gradient(6, &[half, half, 0, half, half, half], 0), from_middle.length() / 8.0),
        (gradient(6, &[0, 0, 0, EM, 0, EM], 0), from_pen.length_squared() / (2.0 * 11.5 * 16.0)),
        (gradient(8, &[half, half, -ONE, 0], 0), from_middle.to_angle().to_degrees() / 180.0),
    ] {
        let blue = (offset * 255.0_f32).round() as u8;
        assert_near(texel(&draw(&painted(&paint)), [11, -13]), [255 - blue, 0, blue, 255], 1);
    }
}

#[test]
fn paints_are_moved_clipped_and_composited() {
    let moved = draw(&painted(&paint(14, &[EM / 4, EM / 8], &solid(3, 1))));
    assert_eq!((moved.size, moved.offset, texel(&moved, [4, -3])), ([8, 16], [4, -18], BLUE));
    assert_eq!(draw(&painted(&paint(10, &[3], &solid(2, 0)))).size, [8, 16]);

    // Blue on the left, joined to red everywhere.
    for (mode, left, right) in [
        (3, BLUE, RED),
        (5, BLUE, [0; 4]),
        (8, [0; 4], RED),
        (13, [255, 0, 255, 255], RED),
        (23, [0, 0, 0, 255], RED),
        (27, [94, 0, 0, 255], RED),
    ] {
        let bitmap = draw(&painted(&joined(&solid(3, 1), mode, &solid(2, 0))));
        assert_near(texel(&bitmap, [2, -8]), left, 1);
        assert_near(texel(&bitmap, [12, -8]), right, 0);
    }
}

#[test]
fn layers_that_describe_endless_work_are_given_up() {
    // Each level names the next twice.
    let endless = [[32, 0, 0, 8, 3, 0, 0, 8].repeat(50), solid(2, 0)].concat();
    assert!(draw(&painted(&endless)).rgba.is_empty());
    assert_eq!(face(&painted(&endless)).glyph('A'), None);
}

#[test]
fn a_picture_is_placed_and_scaled_without_leaks() {
    // Columns of red, and of clear green.
    let stripes = Image::from_rgba(16, 32, [RED, [0, 255, 0, 0]].as_flattened().repeat(256));
    let face = face(&pictured(&stripes.unwrap()));
    let native = rasterize(&face, grey(1, 32.0));
    assert_eq!((native.is_color, native.size, native.offset), (true, [15, 32], [4, -24]));
    assert_eq!([4, 5].map(|x| texel(&native, [x, 0])), [RED, [0; 4]]);

    let (area, centre) = ink(&native, 3);
    let small = rasterize(&face, Request { shift: 0.25, ..grey(1, 12.0) });
    assert_near(texel(&small, [4, -3]), [128, 0, 0, 128], 3);
    let (found, at) = ink(&small, 3);
    assert!((found / area - 0.375 * 0.375).abs() < 0.005, "{found}");
    assert!(at.distance(centre * 0.375 + vec2(0.25, 0.0)) < 0.1, "{at}");
    let large = rasterize(&face, grey(1, 100.0));
    assert!(texels(&large).all(|(_, [r, g, b, a])| r == a && g == 0 && b == 0));
}

#[test]
#[ignore = "needs fonts-noto-color-emoji; run scripts/test"]
fn an_emoji_keeps_its_colours_at_any_size() {
    let face = first_face(&Font::open(EMOJI).unwrap());
    assert!(face.glyph('\u{200D}').is_some() && face.glyph('a').is_none());
    for size in [9.0, 24.0, 300.0] {
        let bitmap = rasterize(&face, grey(face.glyph('🟥').unwrap(), size));
        let (area, centre) = ink(&bitmap, 3);
        let [r, g, b, a] = texel(&bitmap, centre.as_ivec2().into());
        assert!(bitmap.is_color && r > 200 && g < 100 && b < 100 && a == 255);
        assert!((0.9..1.4).contains(&(area / size / size)), "{area}");
        assert!((centre / size).distance(vec2(0.62, -0.34)) < 0.05, "{centre}");
    }
}
