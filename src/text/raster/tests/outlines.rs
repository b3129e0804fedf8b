use super::*;

#[test]
fn a_shifted_bar_has_its_exact_area_in_each_pixel() {
    let face = face(&file(&[&[[-40, -32, 90, 300]]], &[]));
    for size in [11.3, 16.0, 32.0, 77.0] {
        for shift in [0.0, 0.25, 0.3, 0.5, 0.75, 0.99] {
            let bitmap = rasterize(&face, Request { shift, ..grey(1, size) });
            let overlap = |pixel: f32, from: f32, to: f32| {
                let scale = size / EM as f32;
                ((to * scale).min(pixel + 1.0) - (from * scale).max(pixel)).max(0.0)
            };
            for (x, y) in (-5..10).flat_map(|x| (-25..5).map(move |y| (x, y))) {
                let part = overlap(x as f32 - shift, -40.0, 90.0) * overlap(y as f32, -300.0, 32.0);
                assert_near(texel(&bitmap, [x, y]), [(part * 255.0).round() as u8; 4], 2);
            }
        }
    }
}

#[test]
fn both_rasterisers_agree_on_every_glyph() {
    let face = first_face(&Font::default());
    let mut compared = 0;
    for glyph in 1..face.tables().glyph_count {
        let request = Request { shift: 0.25, ..grey(glyph, 21.5) };
        let outline = face.outline(glyph).unwrap().transformed(placement(21.5, vec2(0.25, 0.0)));
        let filled = small::fill(&outline.flattened()).map(|it| edges::grey(&it, request.tone));
        let Some(filled) = filled else { continue };
        // On its own, the built-in font does not go to fontdue.
        let exact = rasterize(&face, request);
        let ((area, centre), (exact_area, exact_centre)) = (ink(&filled, 3), ink(&exact, 3));
        if exact_area > 0.0 {
            assert!(
                (area - exact_area).abs() < 0.05 + area * 0.005,
                "{glyph}: {area} {exact_area}"
            );
            assert!(centre.distance(exact_centre) < 0.1, "{glyph}: {centre} {exact_centre}");
            compared += 1;
        }
    }
    assert!(compared > 2000);
}

#[test]
fn fontdue_fills_any_polygon_as_the_exact_rasteriser_does() {
    let mut below = random();
    for case in 0..3000 {
        // Corners and sides often lie on the edges of pixels, where a step too far would be out of bounds.
        let (side, steps) = ([2, 9, 125][case % 3], [1, 2, 256][below(3)]);
        let mut length = || below(side * steps + 1) as f32 / steps as f32 - 3.0;
        let polygon = (0..3 + case % 7).map(|_| (vec2(length(), length()), true)).collect();
        let polygons = vec![polygon];
        let Some(area) = outline::bounds(&polygons).map(PixelBox::around) else { continue };
        let found = small::fill(&polygons).map(|it| edges::grey(&it, Tone::NONE));
        let found = found.unwrap_or_default();
        let wanted = edges::grey(&Coverage::of(&polygons, area, 1, 1), Tone::NONE);
        let mut differences = foldhash::HashMap::<_, i32>::default();
        for (bitmap, sign) in [(&found, 1), (&wanted, -1)] {
            for (at, texel) in texels(bitmap).filter(|(_, texel)| texel[3] > 0) {
                *differences.entry(at).or_default() += sign * i32::from(texel[3]);
            }
        }
        assert!(differences.values().all(|it| it.abs() <= 2), "case {case}: {polygons:?}");
    }
}

#[test]
fn a_shift_moves_the_centroid_and_stripes_land_on_the_grey() {
    let face = first_face(&Font::default());
    for (letter, size) in [('o', 14.0), ('W', 17.5), ('j', 24.0), ('g', 60.0)] {
        let request = grey(face.glyph(letter).unwrap(), size);
        let (area, centre) = ink(&rasterize(&face, request), 3);
        for shift in [0.0, 0.25, 0.4, 0.75] {
            let draw = |edges| rasterize(&face, Request { shift, edges, ..request });
            let (plain, rgb, bgr) = (draw(Edges::Grey), draw(Edges::Rgb), draw(Edges::Bgr));
            // Red is the left third of a pixel, so it sees the glyph a third further right.
            let third = 1.0 / 3.0;
            for (bitmap, channel, aside) in [
                (&plain, 3, 0.0),
                (&rgb, 0, third),
                (&rgb, 1, 0.0),
                (&rgb, 2, -third),
                (&bgr, 0, -third),
            ] {
                let (found, at) = ink(bitmap, channel);
                assert!(
                    at.distance(centre + vec2(shift + aside, 0.0)) < 0.06,
                    "{letter} {at} {centre}"
                );
                assert!((found / area - 1.0).abs() < 0.02, "{letter} {found} {area}");
            }
        }
    }
}

#[test]
fn stripes_spread_a_stem_of_one_pixel_over_three() {
    let face = face(&file(&[&[[0, 0, 64, 64]]], &[]));
    let bitmap = rasterize(&face, Request { edges: Edges::Rgb, ..grey(1, 16.0) });
    assert_eq!((bitmap.size, bitmap.offset), ([3, 1], [-1, -1]));
    assert_eq!(bitmap.rgba, [0, 8, 85, 85, 170, 239, 170, 239, 85, 8, 0, 85]);
}

#[test]
fn hard_edges_give_a_pixel_font_exactly() {
    let bars = [[0, 0, 64, 192], [64, 0, 128, 64], [128, 128, 192, 192]];
    let off_grid =
        |x, y| bars.map(|[left, low, right, high]| [left + x, low + y, right + x, high + y]);
    let (hairline, dot) = ([[54, 0, 78, 192]], [[32, 32, 96, 96]]);
    let face = face(&file(&[&bars, &off_grid(32, 0), &off_grid(32, 32), &hairline, &dot], &[]));
    let rows = |glyph, size| {
        let bitmap =
            rasterize(&face, Request { edges: Edges::Hard, shift: 0.5, ..grey(glyph, size) });
        assert!(bitmap.rgba.iter().all(|part| [0, 255].contains(part)));
        let marks: Vec<_> =
            texels(&bitmap).map(|(_, it)| if it[3] > 0 { '#' } else { '.' }).collect();
        let rows = marks.chunks(bitmap.size[0] as usize).map(String::from_iter);
        (rows.collect::<Vec<_>>().join(" "), bitmap.offset)
    };
    assert_eq!(rows(1, 16.0), ("#.# #.. ##.".into(), [0, -3]));
    assert_eq!(rows(1, 32.0), ("##..## ##..## ##.... ##.... ####.. ####..".into(), [0, -6]));
    assert_eq!([2, 3].map(|glyph| rows(glyph, 16.0).0), ["#.# #.. ##."; 2]);
    assert_eq!(rows(5, 16.0).0, "#");
    assert_eq!(rows(4, 16.0), ("# # #".into(), [1, -3]));
}

#[test]
fn tone_thins_no_text_and_keeps_light_text_no_fainter_than_dark() {
    let face = first_face(&Font::default());
    let ink = |tone| {
        let bitmaps = "Hamburgefonstiv".chars().map(|letter| {
            rasterize(&face, Request { tone, ..grey(face.glyph(letter).unwrap(), 13.0) }).rgba
        });
        bitmaps.flatten().map(f32::from).sum::<f32>()
    };
    let [dark, light] = [0, 255].map(|level| ink(Tone::of([level; 4])) / ink(Tone::NONE));
    assert!((1.05..1.15).contains(&dark) && (dark..1.25).contains(&light), "{dark}, {light}");

    for level in [0, 100, 150, 255] {
        let curve = Tone::of([level; 4]).curve();
        assert!(curve[0] == 0 && curve[255] == 255 && curve.is_sorted());
    }
    assert!(Tone::NONE.curve().iter().copied().eq(0..=255));
}

#[test]
fn a_blank_glyph_0_is_a_hollow_box_within_its_advance() {
    let face = face(&file(&[&[[0, 0, 9, 9]]], &[]));
    let bitmap = rasterize(&face, grey(0, 50.0));
    assert_eq!((face.advance(0), bitmap.size, bitmap.offset), (614.0, [22, 35], [4, -35]));
    assert_eq!((texel(&bitmap, [5, -17]), texel(&bitmap, [15, -17])), ([255; 4], [0; 4]));
}

#[test]
fn bitmaps_are_bounded_and_impossible_ones_are_empty() {
    let face = face(&file(&[&[[-16000, -16000, 16000, 16000]], &[]], &[]));
    for (size, edges) in [(512.0, Edges::Grey), (512.0, Edges::Rgb), (1e30, Edges::Hard)] {
        let bitmap = rasterize(&face, Request { edges, ..grey(1, size) });
        assert!(bitmap.size.iter().all(|side| (2000..=2002).contains(side)), "{:?}", bitmap.size);
        assert_eq!(texel(&bitmap, [0, 0]), [255; 4]);
    }
    for (glyph, size) in [(2, 16.0), (3, 16.0), (1, 0.0), (1, -4.0), (1, f32::NAN), (1, 1e-20)] {
        assert!(rasterize(&face, grey(glyph, size)).rgba.is_empty());
    }
}

#[test]
#[ignore = "needs fonts-inter-variable and fonts-noto-cjk; run scripts/test"]
fn variable_and_very_large_faces_have_the_right_ink() {
    let area = |face: Face, character| {
        ink(&rasterize(&face, grey(face.glyph(character).unwrap(), 20.0)), 3).0
    };
    let font = Font::open(VARIABLE).unwrap();
    let [thin, regular, black] =
        [100.0, 400.0, 900.0].map(|it| area(first_face(&font.weight(it)), 'H'));
    assert!(
        thin > 5.0 && regular > thin * 2.0 && black > regular * 1.6,
        "{thin} {regular} {black}"
    );

    // The character for "one" is a single bar.
    let chinese = first_face(&Font::open(CJK).unwrap().face(2).unwrap());
    let bar = chinese.ink(chinese.glyph('一').unwrap()).unwrap() * 20.0;
    assert!((area(chinese, '一') - (bar.z - bar.x) * (bar.w - bar.y)).abs() < 0.3);
}
