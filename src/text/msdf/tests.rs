use glam::{IVec2, Vec2, Vec4, vec2};
use skrifa::outline::OutlinePen;

use super::field::median;
use super::*;
use crate::text::Font;
use crate::text::font::outline::Outline;
use crate::text::raster::{Edges, Request, Tone, rasterize};

const ZOOM: f32 = 8.0;

/// The distances that a shader reads at `point`, in texels from the pen.
fn read(field: &Bitmap, range: f32, point: Vec2) -> Vec4 {
    let at = point - IVec2::from(field.offset).as_vec2() - 0.5;
    let texel = |x, y| {
        let bytes = texel(field, at.floor().as_ivec2() + IVec2::new(x, y));
        (Vec4::from(bytes.map(f32::from)) / 255.0 - 0.5) * range
    };
    let part = at - at.floor();
    texel(0, 0).lerp(texel(1, 0), part.x).lerp(texel(0, 1).lerp(texel(1, 1), part.x), part.y)
}

fn fill(field: &Bitmap, range: f32, point: Vec2) -> f32 {
    median(read(field, range, point).to_array())
}

fn texel(bitmap: &Bitmap, at: IVec2) -> [u8; 4] {
    let [width, height] = bitmap.size.map(|side| side as i32);
    if !(0..width).contains(&at.x) || !(0..height).contains(&at.y) {
        return [0; 4];
    }
    bitmap.rgba[(at.y * width + at.x) as usize * 4..][..4].try_into().unwrap()
}

/// Every texel of the bitmap magnified `zoom` times, from the pen.
fn pixels(bitmap: &Bitmap, zoom: i32) -> impl Iterator<Item = IVec2> {
    let [width, height] = bitmap.size.map(|side| side as i32 * zoom);
    let origin = IVec2::from(bitmap.offset) * zoom;
    (0..height).flat_map(move |y| (0..width).map(move |x| origin + IVec2::new(x, y)))
}

fn draw(contours: &[&[[f32; 2]]], range: f32) -> Option<Bitmap> {
    let mut pen = Outline::default();
    for contour in contours {
        pen.move_to(contour[0][0], contour[0][1]);
        contour.iter().for_each(|[x, y]| pen.line_to(*x, *y));
    }
    render(&Polygon::new(&pen.flattened())?, range)
}

fn rectangle(left: f32, top: f32, right: f32, bottom: f32) -> [[f32; 2]; 4] {
    [[left, top], [right, top], [right, bottom], [left, bottom]]
}

/// Compares the magnified field with the rasteriser. Detail finer than a texel, such as an ink
/// trap, cannot be kept, so a few pixels next to the edge may be wrong. None may be a speck.
fn compare(face: &Face, text: impl Iterator<Item = char>, size: f32, range: f32) {
    let mut faults = Vec::new();
    for character in text {
        let glyph = face.glyph(character).unwrap();
        let field = generate(face, glyph, size, range);
        let (edges, tone) = (Edges::Grey, Tone::of([128; 4]));
        let exact = rasterize(
            face,
            Request { glyph, size: size * ZOOM, shift: 0.0, edges, tone, text_color: [255; 3] },
        );
        let coverage = |pixel: IVec2| texel(&exact, pixel - IVec2::from(exact.offset))[3];
        let is_ink = |pixel: IVec2| fill(&field, range, (pixel.as_vec2() + 0.5) / ZOOM) > 0.0;
        let denies = |pixel, ink| if ink { coverage(pixel) < 8 } else { coverage(pixel) > 247 };
        let is_wrong = |pixel: &IVec2| denies(*pixel, is_ink(*pixel));
        let wrong: Vec<_> = pixels(&field, ZOOM as i32).filter(is_wrong).collect();
        // A speck is a patch that is wrong all through, and so joins nothing that is right.
        let is_speck = |start: &&IVec2| {
            let (mut patch, mut done) = (vec![**start], 0);
            while let Some(&pixel) = patch.get(done).filter(|pixel| is_wrong(pixel)) {
                done += 1;
                for next in (0..9).map(|step| pixel + IVec2::new(step % 3, step / 3) - 1) {
                    if is_ink(next) == is_ink(pixel) && !patch.contains(&next) {
                        patch.push(next);
                    }
                }
            }
            done == patch.len()
        };
        let specks = wrong.iter().filter(is_speck).count();
        let ink = exact.rgba.chunks(4).filter(|texel| texel[3] > 127).count();
        if wrong.len() * 200 >= ink || specks > 0 {
            faults.push(format!("{character}: {} of {ink} wrong, {specks} in specks", wrong.len()));
        }
        let last = IVec2::from(field.size.map(|side| side as i32 - 1));
        for at in pixels(&field, 1).map(|pixel| pixel - IVec2::from(field.offset)) {
            if at.min_element() == 0 || at.cmpeq(last).any() {
                assert_eq!(texel(&field, at), [0; 4], "the border of {character}");
            }
        }
    }
    assert!(faults.is_empty(), "at size {size} and range {range}: {faults:#?}");
}

fn debian(path: &str) -> Face {
    Font::open(format!("/usr/share/fonts/{path}")).unwrap().faces()[0].clone()
}

#[test]
fn the_default_font_matches_the_rasteriser() {
    let font = Font::default();
    compare(&font.faces()[0], ('!'..='~').chain("ÅçęØ".chars()), 48.0, 8.0);
    compare(&font.faces()[0], '!'..='~', 64.0, 32.0);
}

#[test]
#[ignore = "needs fonts-inter; run scripts/test"]
fn cubic_outlines_match_the_rasteriser() {
    compare(&debian("opentype/inter/Inter-Regular.otf"), '!'..='~', 48.0, 8.0);
}

#[test]
#[ignore = "needs fonts-inter-variable; run scripts/test"]
fn overlapping_outlines_match_the_rasteriser() {
    compare(&debian("truetype/inter-vf/Inter-roman.var.ttf"), '!'..='~', 48.0, 8.0);
}

#[test]
#[ignore = "needs fonts-noto-cjk; run scripts/test"]
fn chinese_and_japanese_match_the_rasteriser() {
    let text = "永国語漢字鬱龍鑫響あぬガ한".chars();
    compare(&debian("opentype/noto/NotoSansCJK-Regular.ttc"), text, 64.0, 8.0);
}

#[test]
#[ignore = "needs fonts-noto-core; run scripts/test"]
fn arabic_matches_the_rasteriser() {
    compare(&debian("truetype/noto/NotoSansArabic-Regular.ttf"), 'ء'..='غ', 48.0, 8.0);
}

#[test]
fn a_space_is_empty() {
    let font = Font::default();
    let face = &font.faces()[0];
    let field = generate(face, face.glyph(' ').unwrap(), 48.0, 8.0);
    assert_eq!((field.size, field.rgba.len()), ([0, 0], 0));
}

#[test]
fn the_median_is_mitred_and_alpha_is_the_true_distance() {
    let (min, max) = (vec2(0.25, -9.75), vec2(12.125, 3.0));
    let field = draw(&[&rectangle(min.x, min.y, max.x, max.y)], 8.0).unwrap();
    let beyond = |point: Vec2| (min - point).max(point - max);
    for point in pixels(&field, 1).map(|pixel| pixel.as_vec2() + 0.5) {
        let outside = beyond(point).max(Vec2::ZERO).length() + beyond(point).max_element().min(0.0);
        assert!((read(&field, 8.0, point).w + outside.clamp(-4.0, 4.0)).abs() < 0.017, "{point}");
    }
    for point in pixels(&field, 8).map(|pixel| (pixel.as_vec2() + 0.5) / 8.0) {
        let outside = beyond(point).max_element();
        if outside.abs() < 0.5 {
            assert!((fill(&field, 8.0, point) + outside).abs() < 0.02, "{point}");
        }
    }
}

#[test]
fn a_lone_corner_stays_sharp() {
    let (tip, mut pen) = (vec2(0.1, 0.2), Outline::default());
    pen.move_to(tip.x, tip.y);
    pen.curve_to(60.0, tip.y, tip.x, 60.0, tip.x, tip.y);
    let field = render(&Polygon::new(&pen.flattened()).unwrap(), 8.0).unwrap();
    assert!(fill(&field, 8.0, tip + 0.06) > 0.0);
    assert!(read(&field, 8.0, tip + 0.06).w < 0.0, "one channel alone would round it off");
    assert!(fill(&field, 8.0, tip + vec2(0.3, -0.06)) < 0.0);
}

#[test]
fn a_square_is_the_same_however_it_is_put_together() {
    let square = rectangle(0.0, 0.0, 12.0, 12.0);
    let mut reversed = square;
    reversed.reverse();
    let spiked = [[0.0, 0.0], [12.0, 0.0], [30.0, 0.0], [12.0, 0.0], [12.0, 12.0], [0.0, 12.0]];
    let ways: [&[&[[f32; 2]]]; 7] = [
        &[&reversed],
        &[&square, &square],
        &[&square, &rectangle(3.0, 3.0, 9.0, 9.0)],
        &[&rectangle(0.0, 0.0, 8.0, 12.0), &rectangle(4.0, 0.0, 12.0, 12.0)],
        &[&rectangle(0.0, 0.0, 5.5, 12.0), &rectangle(5.5, 0.0, 12.0, 12.0)],
        &[&square[..3], &[square[0], square[3], square[2]]],
        &[&spiked, &[[40.0, 40.0]], &[[2.0, 2.0], [-9.0, 7.0]]],
    ];
    let expected = draw(&[&square], 8.0).unwrap();
    for (index, way) in ways.into_iter().enumerate() {
        let field = draw(way, 8.0).unwrap();
        assert_eq!((field.size, field.offset), (expected.size, expected.offset), "way {index}");
        for point in pixels(&field, 2).map(|pixel| pixel.as_vec2() / 2.0) {
            let [a, b] = [&field, &expected].map(|field| read(field, 8.0, point));
            let [fill_a, fill_b] = [a, b].map(|texel| median(texel.to_array()).clamp(-0.5, 0.5));
            assert!((a.w - b.w).abs().max((fill_a - fill_b).abs()) < 0.04, "way {index}, {point}");
        }
    }
}

#[test]
fn absurd_outlines_are_refused() {
    for far in [f32::NAN, f32::INFINITY, 1e9, 3000.0] {
        assert!(draw(&[&rectangle(0.0, 0.0, far, far)], 8.0).is_none(), "{far}");
    }
    for range in [0.0, -1.0, f32::NAN, f32::INFINITY, 1e6] {
        assert!(draw(&[&rectangle(0.0, 0.0, 9.0, 9.0)], range).is_none(), "{range}");
    }
    for points in [1000, 100_000] {
        let star: Vec<_> =
            (0..points).map(|i| (Vec2::from_angle(i as f32 * 3.0) * 30.0).into()).collect();
        assert!(draw(&[&star], 8.0).is_none(), "{points}");
    }
}
