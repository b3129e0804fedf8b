//! SVG files as pictures.

mod files;

use std::f32::consts::PI;
use std::sync::LazyLock;

use quadrille::prelude::*;

use crate::screen::*;

fn text(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">{body}</svg>"#)
}

fn svg(body: &str) -> Picture {
    Picture::from_bytes(text(body).as_bytes()).unwrap()
}

/// For random scenes: an icon, and a drawing with a gradient, a clip and a mask.
pub fn samples() -> &'static [Picture] {
    static SAMPLES: LazyLock<[Picture; 2]> = LazyLock::new(|| {
        let drawing = r##"<radialGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></radialGradient>
            <clipPath id="c"><circle cx="8" cy="8" r="7"/></clipPath>
            <mask id="m"><rect width="16" height="16" fill="#fff"/><circle cx="5" cy="5" r="2"/></mask>
            <g clip-path="url(#c)" opacity="0.8"><rect width="16" height="12" fill="url(#g)" mask="url(#m)"/>
            <path d="M0 16 16 8" stroke="currentColor"/></g>"##;
        let icon = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/chat/send.svg");
        [Picture::open(icon).unwrap(), svg(drawing)]
    });
    &*SAMPLES
}

/// A raster of its own, one from the ladder, and paths.
const SIDES: [f32; 3] = [64.0, 71.3, 320.0];

/// Checks the colour at each point of the file, on black and at each of the `SIDES`.
#[track_caller]
fn check(picture: &Picture, wanted: &[([f32; 2], [u8; 3])]) {
    assert!(picture.warnings().is_empty(), "{:?}", picture.warnings());
    let mut screen = screen(340, 340);
    for side in SIDES {
        let image = screen
            .render(|it| it.draw_picture_in(picture, Rect::new(0.0, 0.0, side, side)))
            .unwrap();
        assert!(screen.stats().problems.is_empty(), "{:?}", screen.stats().problems);
        for &(point, [r, g, b]) in wanted {
            let at = (Vec2::from(point) * side / 16.0).as_uvec2();
            let found = image.pixel(at.x, at.y);
            // A gradient changes by 4 levels in a pixel at the least size.
            assert!(distance(found, [r, g, b, 255]) <= 5, "{found:?} at {point:?}, {side} wide");
        }
    }
}

#[test]
fn shapes_and_strokes_cover_their_true_area_at_any_size_and_angle() {
    let cases = [
        (r#"<circle cx="8" cy="8" r="5" fill="white"/>"#, 25.0 * PI),
        (
            r#"<circle cx="8" cy="8" r="5" fill="none" stroke="white" stroke-width="0.2"/>"#,
            2.0 * PI,
        ),
        (r#"<path d="M2 2h12v12H2zM4 4h8v8H4z" fill="white" fill-rule="evenodd"/>"#, 80.0),
        (
            r#"<path d="M2 8h12M8 2v12" stroke="white" stroke-width="2" stroke-linecap="round"/>"#,
            44.0 + 2.0 * PI,
        ),
        (r#"<path d="M0 8h16" stroke="white" stroke-dasharray="3 1"/>"#, 12.0),
    ];
    let mut screen = screen(500, 500);
    for (body, area) in cases {
        for (side, angle) in
            [(16.0, 0.0), (23.7, 0.0), (24.0, 0.4), (128.0, 0.0), (129.0, 0.0), (300.0, 0.4)]
        {
            let zoom = side / 16.0;
            let place =
                Affine2::from_scale_angle_translation(Vec2::splat(zoom), angle, vec2(130.0, 10.0));
            let found = ink(&screen.render(|it| it.draw_picture(&svg(body), place)).unwrap());
            assert!(
                (found / (area * zoom * zoom) - 1.0).abs() < 0.025,
                "{found}: {body} at {side}"
            );
        }
    }
}

#[test]
fn an_icon_lies_exactly_on_its_pixels_and_moves_smoothly_between_them() {
    let (icon, mut screen) =
        (svg(r#"<rect x="4" y="2" width="8" height="6" fill="white"/>"#), screen(40, 40));
    let mut at = |x: f32| {
        screen.render(|it| it.draw_picture(&icon, Affine2::from_translation(vec2(x, 3.0)))).unwrap()
    };
    assert_pixels(&at(5.0), 0, only_in(Rect::new(9.0, 5.0, 8.0, 6.0), WHITE));
    for x in [5.1, 5.3, 5.5, 5.9] {
        let image = at(x);
        let moment =
            pixels(&image).map(|(x, y, it)| centre(x, y) * f32::from(it[0]) / 255.0).sum::<Vec2>();
        assert!((moment / ink(&image)).abs_diff_eq(vec2(x + 8.0, 8.0), 0.05), "{x}");
    }
}

#[test]
fn the_current_colour_goes_only_where_the_file_asks_for_it() {
    let mixed = svg(
        r#"<rect width="8" height="8" fill="currentcolor"/><rect x="8" width="8" height="8" fill="blue"/>
        <rect y="8" width="8" height="8" color="lime" fill="currentColor"/>"#,
    );
    let others = [([12.0, 4.0], [0, 0, 255]), ([4.0, 12.0], [0, 255, 0])];
    for (color, wanted) in [(Color::RED, [255, 0, 0]), (Color::WHITE.with_alpha(0.2), [51; 3])] {
        check(&mixed.current_color(color), &[([4.0, 4.0], wanted), others[0], others[1]]);
    }
    let icon = svg(
        r#"<g fill="currentColor"><rect width="10" height="16"/><rect x="6" width="10" height="16"/></g>"#,
    );
    let red = icon.current_color(Color::RED);
    check(&icon, &[([8.0, 8.0], [0; 3])]);
    check(
        &red.tint(Color::WHITE.with_alpha(0.4)),
        &[([2.0, 8.0], [102, 0, 0]), ([8.0, 8.0], [102, 0, 0])],
    );
    let inside =
        Picture::record(|canvas| canvas.draw_picture(&red, Affine2::from_scale(Vec2::splat(2.0))));
    assert_eq!(render(40, 40, |it| it.draw_picture(&inside, Affine2::IDENTITY)).pixel(31, 31), RED);
}

#[test]
fn gradients_are_stretched_repeated_and_mixed_as_svg_says() {
    let filled = |tag: &str, attributes: &str, last: &str| {
        svg(&format!(
            r#"<{tag} id="g" {attributes}><stop stop-color="red"/><stop offset="1" {last}/></{tag}>
            <rect width="16" height="8" fill="url(#g)"/>"#
        ))
    };
    let blue = r#"stop-color="blue""#;
    check(&filled("linearGradient", "", blue), &[([4.0, 4.0], [191, 0, 64])]);
    check(
        &filled("linearGradient", r#"x1="-0.5" x2="0.5" spreadMethod="repeat""#, blue),
        &[([12.0, 4.0], [191, 0, 64])],
    );
    check(
        &filled("linearGradient", r#"x1="-0.5" x2="0.5" spreadMethod="reflect""#, blue),
        &[([12.0, 4.0], [64, 0, 191])],
    );
    check(
        &filled("radialGradient", r#"cx="0" cy="0" r="2""#, blue),
        &[([8.0, 0.2], [191, 0, 64]), ([0.2, 4.0], [191, 0, 64])],
    );
    check(
        &filled("linearGradient", "", r#"stop-color="blue" stop-opacity="0""#),
        &[([8.0, 4.0], [64, 0, 64])],
    );
}

#[test]
fn groups_clips_masks_and_patterns() {
    let white = r#"width="16" height="16" fill="white""#;
    let (on, off) = ([255; 3], [0; 3]);
    check(
        &svg(&format!(
            r#"<g opacity="0.4"><rect {white}/><rect width="8" height="16" fill="red"/></g>"#
        )),
        &[([4.0, 8.0], [102, 0, 0]), ([12.0, 8.0], [102; 3])],
    );
    check(
        &svg(&format!(
            r#"<clipPath id="c"><circle cx="8" cy="8" r="5" opacity="0.1"/></clipPath><rect {white} clip-path="url(#c)"/>"#
        )),
        &[([8.0, 8.0], on), ([3.5, 3.5], off)],
    );
    check(
        &svg(&format!(
            r#"<clipPath id="c"><rect width="8" height="16"/></clipPath><rect {white} clip-path="url(#c)"/>"#
        )),
        &[([7.0, 8.0], on), ([9.0, 8.0], off)],
    );
    check(
        &svg(&format!(
            r#"<mask id="m"><rect {white}/><rect width="4" height="16"/><rect x="12" width="4" height="16" fill="lime"/></mask><rect {white} mask="url(#m)"/>"#
        )),
        &[([2.0, 8.0], off), ([8.0, 8.0], on), ([14.0, 8.0], [182; 3])],
    );
    check(
        &svg(
            r#"<pattern id="p" width="4" height="4" patternUnits="userSpaceOnUse"><rect x="2" width="9" height="4" fill="white"/></pattern><rect width="12" height="16" fill="url(#p)"/>"#,
        ),
        &[([9.0, 9.0], off), ([11.0, 9.0], on), ([15.0, 9.0], off)],
    );
    check(
        &svg(r#"<rect width="99" height="8" fill="white"/>"#),
        &[([15.0, 4.0], on), ([16.8, 4.0], off)],
    );
    check(
        &svg(
            r#"<rect width="16" height="16" fill="yellow"/><rect width="8" height="16" fill="cyan" style="mix-blend-mode:multiply"/>"#,
        ),
        &[([4.0, 4.0], [0, 255, 0])],
    );
}

#[test]
fn a_blend_mode_sees_one_draw_at_any_size() {
    let picture = svg(
        r#"<rect width="16" height="16" fill="red"/><circle cx="8" cy="8" r="4" fill="blue"/>"#,
    );
    for side in SIDES {
        let image = render(320, 320, |it| {
            it.blend(Blend::Add).draw_picture_in(&picture, Rect::new(0.0, 0.0, side, side))
        });
        assert_eq!(image.pixel(side as u32 / 2, side as u32 / 2), BLUE);
    }
}

#[test]
fn a_blur_grows_with_the_picture() {
    let blurred = svg(
        r#"<filter id="f" x="-1" y="-1" width="3" height="3"><feFlood flood-opacity="0" result="b"/>
        <feBlend in="SourceGraphic" in2="b"/><feGaussianBlur stdDeviation="2"/></filter>
        <rect x="-8" y="-8" width="16" height="32" fill="white" filter="url(#f)"/>"#,
    );
    for side in [160, 320] {
        let image = render(side, side, |it| {
            it.draw_picture_in(&blurred, Rect::from_top_left(Vec2::ZERO, it.size()))
        });
        // One deviation to each side of the edge.
        for (x, wanted) in [(6, 215), (10, 40)] {
            assert!(image.pixel(x * side / 16, side / 2)[0].abs_diff(wanted) < 8, "{x} of {side}");
        }
    }
}

#[test]
fn text_has_the_ink_that_the_canvas_gives_it() {
    let picture = svg(
        r#"<text x="1" y="12" font-family="No Such Family" font-size="10" fill="white">Hi</text>"#,
    );
    assert!(picture.warnings()[0].to_string().contains("No Such Family"));
    let found =
        render(320, 320, |it| it.draw_picture(&picture, Affine2::from_scale(Vec2::splat(20.0))));
    let layout = TextLayout::new("Hi", &TextStyle::new(200.0));
    let wanted = layout
        .ink_bounds()
        .unwrap()
        .translate(vec2(20.0, 240.0 - layout.line(0).unwrap().baseline));
    let found = ink_bounds(&found).unwrap();
    assert!(
        found.top_left().distance(wanted.top_left()) < 1.5
            && found.size().distance(wanted.size()) < 2.5
    );
}

#[test]
fn text_that_spells_a_keyword_is_shown_as_it_is() {
    let [whole, parted] = ["currentcolor", "current&#99;olor"].map(|word| {
        let picture =
            svg(&format!(r#"<text y="3" font-size="2" fill="currentcolor">{word}</text>"#));
        let area = Rect::new(0.0, 0.0, 256.0, 256.0);
        render(256, 64, |it| it.draw_picture_in(&picture.current_color(Color::WHITE), area))
    });
    assert!(ink(&whole) > 100.0);
    assert_same(&whole, &parted, 0);
}

#[test]
fn many_icons_of_many_colours_are_one_draw_call() {
    let icons: Vec<_> = (1..=50)
        .map(|it| {
            svg(&format!(r#"<circle cx="8" cy="8" r="{}" fill="currentColor"/>"#, it as f32 / 8.0))
        })
        .collect();
    let stats = stats(base_config().size(600, 500), |canvas| {
        for index in 0..500 {
            let area = Rect::new((index % 25 * 24) as f32, (index / 25 * 24) as f32, 24.0, 24.0);
            canvas
                .draw_picture_in(&icons[index % 50].current_color(Color::ansi(index as u8)), area);
        }
    });
    assert_eq!((stats.draw_calls, stats.instances), (1, 500));
}

#[test]
fn path_data_and_elliptical_arcs_enclose_what_geometry_says() {
    let area = |path: &BezierPath| ink(&render(200, 200, |it| it.draw_path(path, Color::WHITE)));
    let quarter = 900.0 * (PI / 4.0 - 0.5);
    for (data, wanted) in [
        ("M10 10h20v30H10zm50 0 10 0 0 10", 650.0),
        ("M100 100a30 30 0 0 1 30 30", quarter),
        ("M100 100a30 30 0 1 0 30 30", 900.0 * PI - quarter),
        ("M50 100A2 1 0 0 0 150 100", 50.0 * 25.0 * PI / 2.0),
        ("M100 50A50 20 90 1 1 100 150", 50.0 * 20.0 * PI / 2.0),
        ("M20 20h1v1za10 10 0 0 0 0 20", 0.5 + 50.0 * PI),
        ("M0 100q30-60 60 0t60 0", 2.0 * 1200.0),
        ("M0 100c20-40 40-40 60 0s40 40 60 0", 2.0 * 1200.0),
    ] {
        let found = area(&BezierPath::from_svg(data).unwrap());
        assert!((found / wanted - 1.0).abs() < 0.02, "{data}: {found}, not {wanted}");
    }
    let upper = render(200, 200, |it| {
        it.draw_path(&BezierPath::from_svg("M50 100A50 50 0 0 1 150 100").unwrap(), Color::WHITE)
    });
    assert_eq!(ink_bounds(&upper), Some(Rect::new(50.0, 50.0, 100.0, 50.0)));
    let found =
        area(BezierPath::new().elliptical_arc(Vec2::splat(100.0), vec2(60.0, 20.0), 1.0, 0.0..9.0));
    assert!((found / (1200.0 * PI) - 1.0).abs() < 0.01);
    assert!(BezierPath::from_svg("M0 0 L1 x").unwrap_err().to_string().contains("position 9"));
}
