//! The law that a trimmed or turned frame looks as the same art does unpacked.

use quadrille::SheetFrame;
use quadrille::prelude::*;

use crate::screen::*;

const WHOLE: [u32; 2] = [14, 11];
/// Left, top, width and height of the part with ink.
const KEPT: [u32; 4] = [3, 2, 8, 5];

fn art(x: u32, y: u32) -> Color {
    let [left, top, width, height] = KEPT;
    match x.wrapping_sub(left) < width && y.wrapping_sub(top) < height {
        true => Color::from(pattern(16, 16).pixel(x, y)),
        false => Color::TRANSPARENT,
    }
}

/// Has the shape of the art. It leans right on the left of that, and up on its right.
fn normal(x: u32, y: u32) -> Color {
    let lean = if x < 7 { Color::rgb(0.9, 0.5, 0.8) } else { Color::rgb(0.5, 0.9, 0.8) };
    lean.with_alpha(art(x, y).a)
}

struct Packing {
    sheet: SpriteSheet,
    normals: Texture,
}

fn unpacked() -> Packing {
    let [texture, normals] =
        [art, normal].map(|it| Texture::new(Image::from_fn(WHOLE[0], WHOLE[1], it).unwrap()));
    Packing { sheet: texture.into(), normals }
}

/// The kept part at 2, 3 of a sheet, after so many quarter `turns` clockwise, among texels of `around`.
fn packed(turns: u32, around: Color) -> Packing {
    let [left, top, width, height] = KEPT;
    let page = |texel: fn(u32, u32) -> Color, around: Color| {
        let at = |x: u32, y: u32| {
            let (x, y) = (x.wrapping_sub(2), y.wrapping_sub(3));
            let (x, y) = match turns {
                0 => (x, y),
                1 => (y, (height - 1).wrapping_sub(x)),
                _ => ((width - 1).wrapping_sub(y), x),
            };
            if x < width && y < height { texel(left + x, top + y) } else { around }
        };
        Texture::new(Image::from_fn(16, 16, at).unwrap())
    };
    let texture = page(art, around);
    let sheet = match turns {
        #[cfg(feature = "sheets")]
        3 => {
            let file = b"page.png\nsize:16,16\nart\nbounds:2,3,8,5\noffsets:3,4,14,11\nrotate:90";
            SpriteSheet::from_bytes(file, &texture)
        }
        _ => {
            let size = if turns == 0 { vec2(8.0, 5.0) } else { vec2(5.0, 8.0) };
            let frame = SheetFrame::new(Rect::from_top_left(vec2(2.0, 3.0), size));
            SpriteSheet::new(
                &texture,
                [frame.turned(turns == 1).trimmed(vec2(3.0, 2.0), vec2(14.0, 11.0))],
            )
        }
    };
    Packing { sheet: sheet.unwrap(), normals: page(normal, around) }
}

const OUTLINE: &str = "vec4 fragment(Fragment f) {
    float near = source_at(f.uv + f.texel * vec2(2.0, 0.0)).a + source_at(f.uv - f.texel * vec2(0.0, 1.0)).a;
    return mix(vec4(f.uv, 1.0, near * 0.5), f.color, f.color.a);
}";

fn draw(canvas: &mut Canvas, seed: u64, Packing { sheet, normals }: &Packing, outline: &Material) {
    let mut random = Random(seed);
    let filter = *random.pick(&[Filter::Nearest, Filter::Linear]);
    let sheet = &sheet.filter(filter);
    canvas.add_light(&Light::point(vec2(10.0, 20.0), 200.0));
    let canvas = match seed % 5 {
        0 => canvas.material(outline),
        1 => canvas.lit().normal_map(&normals.filter(filter)),
        2 => canvas.y_sorted(),
        _ => canvas,
    };
    let is_recorded = random.one_in(3);
    let mut calls = |canvas: &mut Canvas| {
        for _ in 0..3 {
            let sprite = Sprite::at(random.point(Vec2::splat(64.0))).scale(random.range(1.0, 3.0));
            let sprite = sprite.flip_x(random.one_in(2)).flip_y(random.one_in(3));
            canvas.draw_frame(sheet, 0, sprite.rotation(*random.pick(&[0.0, 0.0, 0.7])));
            canvas.draw_rect(
                Rect::from_center(random.point(Vec2::splat(64.0)), vec2(30.0, 9.0)),
                Color::GRAY,
            );
        }
        let area = Rect::from_top_left(random.point(Vec2::splat(30.0)), vec2(33.0, 21.0));
        canvas.draw_frame_patch(
            sheet,
            0,
            NinePatch::new(area, [5.0, 3.0, 4.0, 5.0]).tile_x(random.one_in(2)),
        );
        let place = |index: u32| {
            BulkSprite::at(vec2(index as f32 * 17.3 - 900.0, 50.2)).scale(1.3).rotation(0.4)
        };
        canvas.draw_sprites(sheet, (0..130).map(place));
    };
    match is_recorded {
        true => canvas.draw_picture(&Picture::record(calls), Affine2::from_angle(0.1)),
        false => calls(canvas),
    }
}

#[test]
fn a_packed_frame_equals_its_art_unpacked() {
    let (mut screen, outline) = (screen(64, 64), Material::new(OUTLINE).unwrap());
    let turns = [
        0,
        1,
        #[cfg(feature = "sheets")]
        3,
    ];
    let packings =
        turns.map(|turns| [Color::TRANSPARENT, Color::MAGENTA].map(|it| packed(turns, it)));
    for seed in 0..30 {
        let wanted = screen.render(|canvas| draw(canvas, seed, &unpacked(), &outline)).unwrap();
        for (index, packing) in packings.iter().flatten().enumerate() {
            let found = screen.render(|canvas| draw(canvas, seed, packing, &outline)).unwrap();
            // A pixel whose centre lies on the border between two texels may show either.
            let wrong: Vec<_> = pixels(&found)
                .filter(|(x, y, it)| distance(*it, wanted.pixel(*x, *y)) > 3)
                .collect();
            assert!(wrong.len() <= 3, "seed {seed}, packing {index}: {wrong:?}");
        }
    }
}

#[test]
fn a_frame_flips_about_its_pivot() {
    let texture = Texture::new(pattern(4, 2)).filter(Filter::Nearest);
    let frame = SheetFrame::new(Rect::new(0.0, 0.0, 4.0, 2.0)).pivot(vec2(0.25, 1.0));
    let sheet = SpriteSheet::new(&texture, [frame]).unwrap();
    let image =
        render(12, 4, |it| it.draw_frame(&sheet, 0, Sprite::at(vec2(6.0, 2.0)).flip_x(true)));
    assert_pixels(&image, 0, |x, y| {
        if (3..7).contains(&x) && y < 2 { pattern(4, 2).pixel(6 - x, y) } else { BLACK }
    });
}

#[test]
fn a_mipmapped_cell_shows_none_of_its_neighbours() {
    let mut screen = screen(24, 24);
    for (side, cells) in [(20, 3), (16, 4), (13, 5)] {
        let color = |x, y| if x / side == 1 && y / side == 1 { Color::GREEN } else { Color::RED };
        let texture = Texture::new(Image::from_fn(side * cells, side * cells, color).unwrap());
        let sheet = SpriteSheet::grid(&texture, side, side).unwrap().mipmaps(true);
        for size in [1.0, 2.0, 4.0, 7.0] {
            let area = Rect::new(3.0, 3.0, size, size);
            let image = screen
                .render(|it| it.draw_frame(&sheet, cells as usize + 1, Sprite::in_rect(area)));
            assert_pixels(&image.unwrap(), 2, only_in(area, GREEN));
        }
    }
}
