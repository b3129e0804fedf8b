//! The targets that take a file: each reads it, and uses whatever loads.

use quadrille::fuzz;
use quadrille::prelude::*;

/// Larger images that are within the limit would only make the run slow.
const MOST_PIXELS: u64 = 1 << 18;

pub fn material(input: &[u8]) {
    let Ok(material) = Material::new(&String::from_utf8_lossy(input)) else { return };
    let material = material.uniform("amount", 1.0).uniform("tints", [Color::RED; 2]);
    let [glsl, msl] = fuzz::translations(&material);
    assert_eq!(glsl.matches('\n').count(), msl.matches('\n').count(), "lines moved");
}

pub fn sheet(input: &[u8]) {
    if let Ok(sheet) = SpriteSheet::from_bytes(input, &Texture::new(page())) {
        animate(&sheet);
    }
}

fn animate(sheet: &SpriteSheet) {
    assert!(sheet.frames().iter().all(|frame| frame.size().is_finite()));
    for animation in sheet.animations().map(|(_, it)| it.clone()).chain([sheet.timeline()]) {
        assert!(animation.duration() >= 0.0);
        for seconds in [0.0, 0.25, f64::from(animation.duration()), 1e30] {
            assert!(animation.frame_at(seconds) < sheet.frames().len());
            assert!(animation.repeat(3).frame_at(seconds) < sheet.frames().len());
        }
    }
}

pub fn image(input: &[u8]) {
    let number = |bytes: &[u8]| bytes.iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte));
    let is_slow = |sides: &[u8]| {
        let (first, second) = sides.split_at(sides.len() / 2);
        let (a, b) = (number(first), number(second));
        a.max(b) <= Image::MAX_SIDE.into() && a * b > MOST_PIXELS
    };
    let swapped = |at: &[u8]| [at[1], at[0], at[3], at[2]];
    let has_slow_header = input.windows(12).any(|at| match at {
        [b'q', b'o', b'i', b'f', sides @ ..] => is_slow(sides),
        [b'G', b'I', b'F', b'8', ..] => is_slow(&swapped(&at[6..])),
        [_, _, _, _, 0xe0, 0xa5, ..] => is_slow(&swapped(&at[8..])),
        [b'I', b'H', b'D', b'R', sides @ ..] => is_slow(sides),
        [0xff, 0xc0..=0xc2, ..] => is_slow(&at[5..9]),
        _ => false,
    });
    let is_slow_webp = image_webp::WebPDecoder::new(std::io::Cursor::new(input))
        .is_ok_and(|it| u64::from(it.dimensions().0) * u64::from(it.dimensions().1) > MOST_PIXELS);
    if has_slow_header || is_slow_webp {
        return;
    }
    if let Ok(image) = Image::from_bytes(input) {
        assert_eq!(image.as_bytes().len() as u32, image.width() * image.height() * 4);
    }
    if let Ok(sheet) = SpriteSheet::from_image_bytes(input) {
        animate(&sheet);
    }
}

pub fn bmfont(input: &[u8]) {
    if let Ok(font) = Font::from_bmfont(input, &[page(), page()]) {
        exercise(&font, "AV B\té?", input.len());
    }
}

pub fn font(input: &[u8]) {
    let Ok(font) = Font::from_bytes(input) else { return };
    let font = font.face(1).unwrap_or(font).weight([400.0, 650.0][input.len() % 2]);
    let words = include_str!("words.txt").split_whitespace();
    let known = words.filter(|word| word.chars().next().is_some_and(|it| font.has_glyph(it)));
    let text = known.chain(["?"]).collect::<Vec<_>>().join(" ");
    // The last byte is seldom part of a table, so it is free to choose the rendering.
    exercise(&font, &text, input[input.len() - 1].into());
}

fn exercise(font: &Font, text: &str, choice: usize) {
    let style = TextStyle::new([12.0, 7.0, 40.0][choice % 3]).font(font).underline(true);
    assert!(style.cell_size().is_finite());
    for style in [TextStyle::new(16.0).font(font), style.wrap(40.0).max_lines(3).ellipsis(true)] {
        let layout = TextLayout::new(text.trim_end_matches('?'), &style);
        assert!(layout.size().is_finite());
        assert!(text.is_char_boundary(layout.caret_at(vec2(20.0, 5.0)).offset()));
    }
    let layout = TextLayout::new(text, &style);
    assert!(layout.ink_bounds().is_none_or(|ink| ink.size().is_finite()));
    fuzz::rasterize(&layout, choice / 3);
}

fn page() -> Image {
    Image::from_rgba(32, 32, vec![200; 32 * 32 * 4]).unwrap()
}

pub fn level(input: &[u8]) {
    for mut level in fuzz::levels(input).unwrap_or_default() {
        fuzz::record(|canvas| canvas.draw_level(&level, 0.15));
        level.layers.iter_mut().for_each(|layer| _ = layer.set_cell(1, 0, 2));
        fuzz::record(|canvas| {
            canvas.y_sorted().draw_level(&level, 0.15);
            level.objects().for_each(|it| canvas.draw_level_object(it, 0.15));
        });
        std::hint::black_box(level.objects().flat_map(LevelObject::shapes).take(99).count());
        for layer in &level.layers {
            for (cell, value) in layer.cells_in(Rect::new(-8.0, -8.0, 64.0, 64.0)).take(99) {
                std::hint::black_box((layer.value_at(cell.center()), layer.tile(value)));
            }
            std::hint::black_box(
                layer.shapes_in(Rect::new(-8.0, -8.0, 64.0, 64.0)).take(99).count(),
            );
        }
    }
}

pub fn sound(input: &[u8]) {
    if let Ok(sound) = Sound::from_bytes(input) {
        assert!(sound.duration().is_finite());
    }
}
