//! Weights and italics, installed fallbacks, features, axes, languages and hinting.

use super::*;

fn picture(text: &str, style: &TextStyle) -> Image {
    render(200, 80, |canvas| canvas.draw_text(text, vec2(10.0, 2.0), style))
}

#[test]
fn a_missing_bold_or_italic_is_made_up_in_every_rendering() {
    for rendering in [TextRendering::Smooth, TextRendering::Msdf, TextRendering::Pixel] {
        let style = TextStyle::new(48.0).rendering(rendering);
        let [plain, bold, italic] =
            [&style, &style.bold(true), &style.italic(true)].map(|it| picture("l", it));
        let height = ink_bounds(&plain).unwrap().h;
        assert!(((ink(&bold) - ink(&plain)) / height - 0.044 * 48.0).abs() < 0.7, "{rendering:?}");
        assert_eq!(ink_bounds(&bold).unwrap().h, height);
        let lean = ink_bounds(&italic).unwrap().w - ink_bounds(&plain).unwrap().w;
        assert!((lean - 0.2126 * height).abs() < 1.6, "{rendering:?}: {lean}");
        assert_same(
            &picture("l", &style.bold(true).italic(true).bold(false).italic(false)),
            &plain,
            0,
        );
    }
}

#[test]
#[ignore = "needs Noto Sans and Serif; run scripts/test"]
fn a_family_gives_its_own_faces_to_styles_spans_and_cells() {
    let face = |name: &str| debian_font(&format!("truetype/noto/NotoSerif-{name}.ttf"));
    let family = face("Regular")
        .with_face(face("Bold"))
        .with_face(face("Italic"))
        .with_face(face("BoldItalic"));
    let families = [
        family,
        #[cfg(feature = "system-fonts")]
        Font::system("Noto Serif").unwrap(),
    ];
    let faces = [
        (false, false, "Regular"),
        (true, false, "Bold"),
        (false, true, "Italic"),
        (true, true, "BoldItalic"),
    ];
    for (family, (bold, italic, name)) in
        families.iter().flat_map(|it| faces.map(|face| (it, face)))
    {
        let (plain, own) = (TextStyle::new(20.0), TextStyle::new(20.0).font(&face(name)));
        let wanted = picture("Wag", &own);
        assert_same(&picture("Wag", &plain.bold(bold).font(family).italic(italic)), &wanted, 0);
        let span = [Span::new("Wag").font(family).bold(bold)];
        assert_same(
            &render(200, 80, |it| it.draw_spans(&span, vec2(10.0, 2.0), &plain.italic(italic))),
            &wanted,
            0,
        );

        let cell = |cell, style| render(40, 40, |it| it.draw_cells(&[cell], 1, Vec2::ONE, style));
        let style = plain.font(family);
        let found = cell(Cell::new('a').bold(bold).italic(italic), &style);
        assert!((ink(&found) - ink(&cell(Cell::new('a'), &own))).abs() < 1.0, "{name}");
    }
}

#[test]
#[cfg(feature = "system-fonts")]
#[ignore = "needs Noto's fonts; run scripts/test"]
fn installed_fonts_fill_in_whatever_a_font_lacks() {
    let style = TextStyle::new(20.0).font(&Font::default().system_fallback());
    for (text, family) in
        [("שלום", "Noto Sans Hebrew"), ("漢字", "Noto Sans CJK SC"), ("👩‍🚀", "Noto Color Emoji")]
    {
        let by_hand = style.font(&Font::default().fallback(Font::system(family).unwrap()));
        for is_bold in [false, true] {
            assert_same(
                &picture(text, &style.bold(is_bold)),
                &picture(text, &by_hand.bold(is_bold)),
                0,
            );
        }
        assert_ne!(picture(text, &style), picture(text, &TextStyle::new(20.0)));
    }
    assert!(!Font::default().system_fallback().has_glyph('\u{10fff0}'));
}

#[test]
#[cfg(feature = "shaping")]
#[ignore = "needs Inter and Noto Serif; run scripts/test"]
fn features_axes_and_languages_change_the_glyphs() {
    let (inter, style) = (debian_font("truetype/inter-vf/Inter.var.ttf"), TextStyle::new(30.0));
    let width = |text, font: &Font| TextLayout::new(text, &style.font(font)).size().x;
    assert!(width("111", &inter) < width("000", &inter) - 5.0);
    assert_eq!(width("111", &inter.feature(b"tnum", 1)), width("000", &inter.feature(b"tnum", 1)));
    let draw = |text, font: Font| picture(text, &style.font(&font));
    assert_ne!(draw("4", inter.feature(b"ss01", 1)), draw("4", inter.clone()));
    assert_same(
        &draw("fi", Font::default().feature(b"liga", 0)),
        &picture("fi", &style.ligatures(false)),
        0,
    );

    assert_ne!(draw("l", inter.axis(b"slnt", -5.0)), draw("l", inter.clone()));
    assert_same(
        &draw("l", inter.axis(b"slnt", -10.0)),
        &picture("l", &style.font(&inter).italic(true)),
        0,
    );
    assert_same(
        &draw("l", inter.axis(b"wght", 700.0)),
        &picture("l", &style.font(&inter).bold(true)),
        0,
    );

    let serif = debian_font("truetype/noto/NotoSerif-Italic.ttf");
    assert_ne!(draw("бгд", serif.language("sr")), draw("бгд", serif.clone()));
    assert_same(&draw("бгд", serif.language("ru")), &draw("бгд", serif.clone()), 0);
}

#[test]
fn hinting_puts_level_edges_on_whole_pixels_and_moves_no_glyph() {
    let mut blurred = 0;
    for size in [11.0, 12.0, 13.0, 14.0] {
        let styles = [true, false].map(|it| TextStyle::new(size).font(&Font::default().hinted(it)));
        let [hinted, plain] = styles.each_ref().map(|style| {
            let image = picture("T", style);
            let bounds = ink_bounds(&image).unwrap();
            image.pixel(bounds.x as u32 + 1, bounds.y as u32)[0]
        });
        assert!(hinted > 200, "the bar of the T at {size} is {hinted}");
        blurred += usize::from(plain <= 200);
        let [hinted, plain] = styles.map(|style| TextLayout::new("Hamburg", &style).size());
        assert_eq!(hinted, plain);
    }
    assert!(blurred >= 2);
}

#[test]
#[cfg(feature = "sheets")]
fn a_bitmap_font_is_made_bold_and_italic_by_whole_texels() {
    let file = b"common lineHeight=12 base=10\npage id=0 file=a.png
        char id=108 x=0 y=0 width=1 height=10 xoffset=1 yoffset=0 xadvance=4";
    let font = Font::from_bmfont(file, &[Image::filled(1, 10, Color::WHITE).unwrap()]).unwrap();
    let style = TextStyle::new(24.0).font(&font);
    assert_pixels(
        &picture("l", &style.bold(true)),
        0,
        only_in(Rect::new(12.0, 2.0, 4.0, 20.0), WHITE),
    );
    let italic = picture("l", &style.italic(true));
    assert_pixels(&italic, 0, |x, y| {
        let lean = (0.2126 * (10.5 - (y / 2) as f32)).floor();
        only_in(Rect::new(12.0 + 2.0 * lean, 2.0, 2.0, 20.0), WHITE)(x, y)
    });
    let layout = TextLayout::new("ll", &style.bold(true).italic(true));
    assert_eq!(layout.size(), TextLayout::new("ll", &style).size());
    assert_same(&picture("l", &style.bold(true).bold(false)), &picture("l", &style), 0);
}

#[test]
#[cfg(feature = "system-fonts")]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn signs_that_are_text_by_default_take_the_colour_of_the_text() {
    let style = TextStyle::new(32.0).font(&Font::default().system_fallback()).color(Color::GREEN);
    let is_green = |text: &str| {
        let image = picture(text, &style);
        assert!(ink_bounds(&image).is_some());
        pixels(&image).all(|(.., [r, _, b, _])| r == 0 && b == 0)
    };
    for sign in ["✔", "▶", "⚠", "⚙", "↔", "㊗"] {
        let found = ["", "\u{fe0e}", "\u{fe0f}"].map(|it| is_green(&format!("{sign}{it}")));
        assert_eq!(found, [true, true, false], "{sign}");
    }
}
