//! Scales an image to a square icon.

use glam::{Vec2, Vec4, vec2};

use crate::assets::Image;

/// Fits `image` into the centre of an RGBA square of `side` pixels, resampling with a box filter.
pub fn scaled(image: &Image, side: u32) -> Vec<u8> {
    let step = image.size().max_element() / side as f32;
    let corner = (image.size() - image.size().max_element()) / 2.0;
    let mut bytes = vec![0; 4 * (side * side) as usize];
    for (index, pixel) in (0..).zip(bytes.chunks_exact_mut(4)) {
        let low = corner + vec2((index % side) as f32, (index / side) as f32) * step;
        let (first, end) = (low.as_uvec2(), (low + step).min(image.size()).ceil().as_uvec2());
        let mut sum = Vec4::ZERO;
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let at = vec2(x as f32, y as f32);
            let share = ((at + 1.0).min(low + step) - at.max(low)).max(Vec2::ZERO) / step;
            let color = Vec4::from(image.pixel(x, y).map(f32::from));
            sum += color.with_w(1.0) * color.w * share.element_product();
        }
        let straight = (sum / sum.w.max(f32::MIN_POSITIVE)).with_w(sum.w);
        pixel.copy_from_slice(&straight.round().to_array().map(|channel| channel as u8));
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_icon_keeps_its_shape_and_takes_no_colour_from_clear_pixels() {
        let texel = |x: usize| if x.is_multiple_of(2) { [255, 0, 0, 255] } else { [0, 255, 0, 0] };
        let image = Image::from_rgba(32, 16, (0..512).flat_map(texel).collect()).unwrap();
        let [small, big] = [16, 64].map(|side| scaled(&image, side));
        let rows = [3, 4, 11, 12].map(|y| &small[y * 64..][..4]);
        assert_eq!(rows, [[0; 4], [255, 0, 0, 128], [255, 0, 0, 128], [0; 4]]);
        assert_eq!(big[16 * 256..][..12], [255, 0, 0, 255, 255, 0, 0, 255, 0, 0, 0, 0]);
    }
}
