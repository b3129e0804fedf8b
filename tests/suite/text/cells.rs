//! A terminal's grid of cells.

use super::*;

const SCALES: [f32; 4] = [1.0, 1.25, 1.5, 1.737];

fn grid(rows: &[&str], scale: f32, cell: impl Fn(char) -> Cell) -> (Image, Vec2) {
    let cells: Vec<_> = rows.iter().flat_map(|row| row.chars()).map(cell).collect();
    let (style, columns) = (TextStyle::new(15.0), rows[0].chars().count());
    let mut screen = Headless::new(base_config().size(100, 100).scale(scale)).unwrap();
    let image = screen.render(|canvas| canvas.draw_cells(&cells, columns, Vec2::ZERO, &style));
    (image.unwrap(), style.cell_size() * scale)
}

#[test]
fn backgrounds_and_blocks_cover_each_pixel_once() {
    let half = Color::WHITE.with_alpha(0.5);
    let cell = |character: char| match character {
        'b' => Cell::new(' ').background(half),
        _ => Cell::new('█').color(half),
    };
    for scale in SCALES {
        let (image, size) = grid(&["bfbfbfb", "fbbffbf", "bfbfbfb"], scale, cell);
        let area = Rect::from_top_left(Vec2::ZERO, (size * vec2(7.0, 3.0)).round());
        assert_pixels(&image, 1, only_in(area, [128, 128, 128, 255]));
    }
}

#[test]
fn box_drawing_lines_are_unbroken_and_crisp() {
    for (scale, rows) in SCALES.into_iter().flat_map(|scale| {
        [["┌───┐", "│   │", "└───┘"], ["╔═══╗", "║   ║", "╚═══╝"]].map(|rows| (scale, rows))
    }) {
        let (image, _) = grid(&rows, scale, Cell::new);
        let outer = ink_bounds(&image).unwrap();
        assert_eq!(soft_pixels(&image), 0);
        let is_on_edge =
            |x, y| outer.contains(centre(x, y)) && !outer.grow(-1.0).contains(centre(x, y));
        assert_pixels(&image, 0, |x, y| is_on_edge(x, y).then_some(WHITE));
    }
}

#[test]
fn a_double_width_character_takes_two_cells() {
    let cell = |character: char| match character {
        '中' => Cell::new('中').color(Color::RED).background(Color::RED),
        '_' => Cell::new('X').background(Color::GREEN),
        _ => Cell::new(' ').background(Color::BLUE),
    };
    let (image, size) = grid(&["中_ "], 1.0, cell);
    let wanted = |x: u32| if (x as f32 + 0.5) < 2.0 * size.x { RED } else { BLUE };
    assert_pixels(&image, 0, |x, y| {
        centre(x, y).cmplt(size * vec2(3.0, 1.0)).all().then(|| wanted(x))
    });
}

#[test]
#[ignore = "needs DejaVu Sans Mono; run scripts/test"]
fn a_row_of_cells_looks_like_the_same_line_of_text() {
    let style = TextStyle::new(16.0).font(&monospace()).color(Color::YELLOW);
    let cells: Vec<_> = "ls -la ~/src".chars().map(Cell::from).collect();
    let row = render(140, 24, |canvas| canvas.draw_cells(&cells, 12, vec2(2.0, 2.0), &style));
    assert_same(&row, &render(140, 24, |c| c.draw_text("ls -la ~/src", vec2(2.0, 2.0), &style)), 0);
}

#[test]
fn a_full_coloured_screen_takes_a_draw_for_its_backgrounds_and_one_for_each_chunk() {
    let mut random = Random(3);
    let mut color = || Color::hsv(random.range(0.0, 360.0), 0.7, random.range(0.1, 1.0));
    let letters = ('!'..='~').cycle().take(240 * 67);
    let cells: Vec<_> = letters.map(|c| Cell::new(c).color(color()).background(color())).collect();
    let style = TextStyle::new(13.0).line_height(1.2);
    let stats =
        stats(base_config().size(1920, 1080), |c| c.draw_cells(&cells, 240, Vec2::ZERO, &style));
    assert_eq!((stats.instances, stats.draw_calls), (2 * 240 * 67, 3));
    let breaks: Vec<_> = stats.breaks.iter().collect();
    assert_eq!(breaks, [(quadrille::Reason::Cost, 1), (quadrille::Reason::ChunkFull, 1)]);
}

#[test]
fn an_empty_or_ragged_grid_is_fine() {
    let (cells, style) = ([Cell::new('x'); 5], TextStyle::new(9.0));
    let count = |columns| {
        stats(base_config().size(64, 64), |c| c.draw_cells(&cells, columns, Vec2::ZERO, &style))
    };
    assert_eq!([0, 2, usize::MAX].map(|columns| count(columns).instances), [0, 5, 5]);
}

#[test]
fn a_powerline_arrow_joins_the_background_before_it() {
    let cell = |character: char| match character {
        ' ' => Cell::new(' ').background(Color::RED),
        arrow => Cell::new(arrow).color(Color::RED),
    };
    for scale in SCALES {
        let (image, size) = grid(&[" \u{e0b0}\u{e0b2} "], scale, cell);
        let (area, joins) =
            ((size * vec2(4.0, 1.0)).round(), [size.x.round(), (3.0 * size.x).round() - 1.0]);
        assert_eq!(ink_bounds(&image), Some(Rect::from_top_left(Vec2::ZERO, area)));
        let is_at_join = |x, y| joins.contains(&(x as f32)) && (2..area.y as u32 - 2).contains(&y);
        assert_pixels(&image, 0, |x, y| is_at_join(x, y).then_some(RED));
        assert!((ink(&image) / area.element_product() - 0.75).abs() < 0.02);
    }
}

#[test]
fn braille_dots_lie_on_one_even_grid_across_cells() {
    for scale in SCALES {
        let (image, size) = grid(&["⣿⣿⣿", "⣿⣿⣿"], scale, Cell::new);
        let first = ink_bounds(&image).unwrap().top_left().as_uvec2();
        assert_eq!(soft_pixels(&image), 0);
        for (axis, count, step) in [(0, 6, size.x / 2.0), (1, 8, size.y / 4.0)] {
            let is_lit = |at: u32| image.pixel([at, first.x][axis], [first.y, at][axis]) == WHITE;
            let starts: Vec<_> =
                (0..99).filter(|at| is_lit(*at) && !(*at > 0 && is_lit(at - 1))).collect();
            assert_eq!(starts.len(), count);
            assert!(
                starts.windows(2).all(|pair| ((pair[1] - pair[0]) as f32 - step).abs() < 1.3),
                "{starts:?}"
            );
        }
    }
    let (image, size) = grid(&["⢀"], 1.0, Cell::new);
    assert!(ink_bounds(&image).unwrap().top_left().cmpge((size * vec2(0.5, 0.75)).floor()).all());
}

#[test]
#[cfg(all(feature = "shaping", feature = "system-fonts"))]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn a_cell_holds_any_grapheme_and_an_emoji_takes_two() {
    let style = TextStyle::new(24.0).font(&monospace().system_fallback());
    for (text, columns) in
        [("👩‍🚀", 2), ("🇳🇴", 2), ("1\u{fe0f}\u{20e3}", 2), ("ที่", 1), ("a\u{323}\u{302}", 1)]
    {
        let cells = [Cell::grapheme(text), Cell::new(' ').background(Color::BLUE)];
        let image = render(40, 40, |canvas| canvas.draw_cells(&cells, 2, Vec2::ZERO, &style));
        assert_eq!(image.pixel(27, 0) == BLUE, columns == 1, "{text}");
        let alone = render(40, 40, |canvas| {
            canvas.draw_cells(&[cells[0], ' '.into()], 2, Vec2::ZERO, &style)
        });
        let as_text = render(40, 40, |canvas| canvas.draw_text(text, Vec2::ZERO, &style));
        assert!((ink(&alone) / ink(&as_text) - 1.0).abs() < 0.03, "{text}");
    }
    assert_eq!(Cell::new('a').mark('\u{323}').mark('\u{302}'), Cell::grapheme("a\u{323}\u{302}b"));
    assert_ne!(Cell::grapheme("🧑🏽‍❤️‍💋‍🧑🏿"), Cell::grapheme("🧑🏽‍❤️‍💋‍🧑🏻"));
}

#[test]
#[cfg(feature = "shaping")]
#[ignore = "needs Fira Code; run scripts/test"]
fn cells_join_into_ligatures_only_when_asked() {
    let style = TextStyle::new(16.0).font(&debian_font("truetype/firacode/FiraCode-Regular.ttf"));
    let (text, cells) = ("a->b != c", "a->b != c".chars().map(Cell::new).collect::<Vec<_>>());
    for has_ligatures in [false, true] {
        let found = render(100, 24, |it| {
            it.draw_cells(&cells, 9, Vec2::ONE, &style.cell_ligatures(has_ligatures))
        });
        assert_same(
            &found,
            &render(100, 24, |it| it.draw_text(text, Vec2::ONE, &style.ligatures(has_ligatures))),
            0,
        );
    }
}

/// Draws `character` in a cell of 24 by 48 pixels.
fn large_cell(screen: &mut Headless, character: char) -> Image {
    let style = TextStyle::new(24.0).line_height(2.0);
    let style = style.letter_spacing(24.0 - style.cell_size().x);
    screen.render(|it| it.draw_cells(&[Cell::new(character)], 1, Vec2::ZERO, &style)).unwrap()
}

#[test]
#[cfg(feature = "ratatui")]
fn quadrants_sextants_and_octants_fill_the_parts_that_ratatui_takes_them_for() {
    use ratatui_core::symbols::pixel::{OCTANTS, QUADRANTS, SEXTANTS};
    let mut screen = screen(24, 48);
    for (rows, characters) in [(2, &QUADRANTS[..]), (3, &SEXTANTS), (4, &OCTANTS)] {
        for (bits, character) in characters.iter().enumerate() {
            assert_pixels(&large_cell(&mut screen, *character), 0, |x, y| {
                [BLACK, WHITE][bits >> (y * rows / 48 * 2 + x / 12) & 1]
            });
        }
    }
}

#[test]
fn mosaics_of_all_patterns_cover_each_pixel_once_at_any_scale() {
    let half = Color::WHITE.with_alpha(0.5);
    // Each is drawn over its complement.
    let rows = [["🬀🬗𜴀𜶫", "🮂🮇🮕▚"], ["🬻🬤𜷣𜺣", "▆▊🮖▞"]];
    for scale in SCALES {
        let [(first, size), (second, _)] =
            rows.map(|it| grid(&it, scale, |it| Cell::new(it).color(half)));
        let area = Rect::from_top_left(Vec2::ZERO, (size * vec2(4.0, 2.0)).round());
        assert_pixels(&first, 1, |x, y| {
            let is_left_to_it = second.pixel(x, y) == BLACK && area.contains(centre(x, y));
            if is_left_to_it { [128, 128, 128, 255] } else { BLACK }
        });
    }
}

#[test]
#[ignore = "needs unicode-data; run scripts/test"]
fn the_blocks_of_legacy_computing_lie_where_their_names_say() {
    let data = std::fs::read_to_string("/usr/share/unicode/UnicodeData.txt").unwrap();
    let (mut screen, mut checked) = (screen(24, 48), 0);
    for line in data.lines().filter(|line| line.starts_with("1FB")) {
        let (Some(code), name) = (line.split(';').next(), line.split(';').nth(1).unwrap()) else {
            continue;
        };
        let character = char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap_or_default();
        if !('\u{1fb3c}'..='\u{1fb8b}').contains(&character) {
            continue;
        }
        let image = large_cell(&mut screen, character);
        let has = |word: &str| name.split(" BLOCK").next().unwrap().contains(word);
        let sides = [("LEFT", 0, 24), ("RIGHT", 23, 24), ("UPPER", 12, 0), ("LOWER", 12, 47)];
        if name.contains("DIAGONAL") {
            // The corner that it names is filled, and the opposite one is not.
            let (x, y) = (if has("LEFT") { 0 } else { 23 }, if has("UPPER") { 0 } else { 47 });
            assert!(image.pixel(x, y)[0] > 200 && image.pixel(23 - x, 47 - y)[0] < 55, "{name}");
        } else if let Some((_, bars)) = name.split_once("BLOCK-") {
            let is_lit = |at: u32| bars.contains(char::from_digit(1 + at, 10).unwrap());
            assert_pixels(&image, 0, |x, y| {
                [BLACK, WHITE][usize::from(is_lit(if has("VERTICAL") { x / 3 } else { y / 6 }))]
            });
        } else {
            assert!(
                sides.iter().all(|(side, x, y)| !has(side) || image.pixel(*x, *y) == WHITE),
                "{name}"
            );
            let counts = [("ONE", 1.0), ("THREE", 3.0), ("FIVE", 5.0), ("SEVEN", 7.0)];
            let count = counts.iter().find(|it| has(it.0)).unwrap().1;
            let share = if has("QUARTER") {
                count / 4.0
            } else if has("AND") {
                0.24
            } else {
                count / 8.0
            };
            assert!((ink(&image) / (24.0 * 48.0) - share).abs() < 0.015, "{name}");
        }
        checked += 1;
    }
    assert_eq!(checked, 80);
}

#[test]
fn a_dashed_line_has_its_dashes_where_the_solid_one_runs() {
    let mut screen = screen(24, 48);
    for (solid, dashed) in [('─', "╌┄┈"), ('━', "╍┅┉"), ('│', "╎┆┊"), ('┃', "╏┇┋")]
    {
        let solid = large_cell(&mut screen, solid);
        for (count, dashed) in (2..).zip(dashed.chars()) {
            let image = large_cell(&mut screen, dashed);
            assert_pixels(&image, 0, |x, y| (solid.pixel(x, y) == BLACK).then_some(BLACK));
            let is_lit = |x: u32, y: u32| x < 24 && y < 48 && image.pixel(x, y) == WHITE;
            let ends = pixels(&image)
                .filter(|&(x, y, _)| is_lit(x, y) && !is_lit(x + 1, y) && !is_lit(x, y + 1));
            assert_eq!(ends.count(), count, "{dashed}");
        }
    }
}
