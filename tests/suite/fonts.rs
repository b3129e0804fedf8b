//! Loading fonts, and chaining them.

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::screen::*;

const CJK: &str = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc";

fn width(text: &str, font: &Font) -> f32 {
    TextLayout::new(text, &TextStyle::new(100.0).font(font)).size().x
}

#[test]
fn an_error_names_the_file_and_the_cause() {
    let whole = notosans::REGULAR_TTF;
    let mut headless = whole.to_vec();
    headless[whole.windows(4).position(|tag| tag == b"head").unwrap() + 3] = b'e';
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("bad font.ttf");
    let fails = |kind, cause: &str| {
        let error = Font::open(&path).unwrap_err();
        assert_eq!((error.kind(), error.path()), (kind, Some(&*path)), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    };
    for (bytes, kind, cause) in [
        (&b""[..], ErrorKind::Corrupt, "empty"),
        (&whole[..20], ErrorKind::Corrupt, "truncated"),
        (&whole[..whole.len() / 2], ErrorKind::Corrupt, "table reaches past the end"),
        (&headless, ErrorKind::Corrupt, "head table"),
        (b"wOFF\0\x01\0\0", unreadable(cfg!(feature = "woff")), "WOFF font"),
        (b"wOF2\0\x01\0\0", unreadable(cfg!(feature = "woff")), "WOFF2 font"),
        (b"<!DOCTYPE html>", ErrorKind::Unsupported, "not a TrueType or OpenType font"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        fails(kind, cause);
    }
    std::fs::File::create(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    fails(ErrorKind::TooLarge, "256 MiB");
    std::fs::remove_file(&path).unwrap();
    fails(ErrorKind::NotFound, "bad font.ttf");
}

#[test]
fn a_font_cut_anywhere_is_called_truncated() {
    let whole = notosans::REGULAR_TTF;
    // Up to three bytes at the end are padding.
    for len in (4..400).chain((400..whole.len() - 3).rev().step_by(211)) {
        let error = Font::from_bytes(&whole[..len]).unwrap_err();
        assert!(error.to_string().contains("truncated"), "{len}: {error}");
    }
}

#[test]
fn a_single_font_has_only_face_0() {
    assert_eq!(Font::default().face(0).unwrap().family(), "Noto Sans");
    let error = Font::default().face(1).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert_eq!(error.to_string(), "there is no face 1: the file has 1, numbered from 0");
}

#[test]
fn a_missing_character_is_drawn() {
    let style = TextStyle::new(24.0);
    assert!(ink(&render(40, 40, |canvas| canvas.draw_text("中", Vec2::ZERO, &style))) > 20.0);
}

#[test]
#[ignore = "needs fonts-noto-cjk; run scripts/test"]
fn a_collection_gives_each_face_and_serves_as_a_fallback() {
    let first = Font::open(CJK).unwrap();
    let chinese = first.face(2).unwrap();
    assert_eq!([first.family(), chinese.family()], ["Noto Sans CJK JP", "Noto Sans CJK SC"]);
    let error = first.face(u32::MAX).unwrap_err().to_string();
    assert!(error.starts_with(CJK) && error.contains("the file has 10"), "{error}");

    let chain = Font::default().fallback(chinese);
    assert!(chain.has_glyph('中') && !chain.has_glyph('😀'));
    assert_eq!(chain.family(), "Noto Sans");
}

#[test]
#[ignore = "needs fonts-inter and fonts-inter-variable; run scripts/test"]
fn a_weight_measures_as_the_static_font_of_that_weight() {
    let variable = Font::open("/usr/share/fonts/truetype/inter-vf/Inter.var.ttf").unwrap();
    for (weight, name) in [(100.0, "Thin"), (400.0, "Regular"), (900.0, "Black")] {
        let fixed =
            Font::open(format!("/usr/share/fonts/opentype/inter/Inter-{name}.otf")).unwrap();
        let (found, wanted) = (width("mill", &variable.weight(weight)), width("mill", &fixed));
        assert!((found - wanted).abs() < 0.5, "{name}: {found} for {wanted}");
    }
}

#[cfg(feature = "system-fonts")]
mod system {
    use quadrille::SystemFont;

    use super::*;

    #[test]
    fn an_unknown_family_is_not_found() {
        let error = Font::system("No Such Grotesk").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert_eq!(error.to_string(), "no font of the family \"No Such Grotesk\" is installed");
    }

    #[test]
    #[ignore = "needs fonts-dejavu-core, fonts-noto-core and fonts-noto-cjk; run scripts/test"]
    fn a_family_is_found_by_name_and_style() {
        let picture = |font: Font| {
            let style = TextStyle::new(20.0).font(&font);
            render(64, 32, |canvas| canvas.draw_text("Rafg", Vec2::ZERO, &style))
        };
        for (wanted, file) in [
            (SystemFont::from("dejavu sans"), "truetype/dejavu/DejaVuSans.ttf"),
            (SystemFont::named("DejaVu Sans").bold(), "truetype/dejavu/DejaVuSans-Bold.ttf"),
            (SystemFont::named("Noto Serif").italic(true), "truetype/noto/NotoSerif-Italic.ttf"),
        ] {
            let file = Font::open(format!("/usr/share/fonts/{file}")).unwrap();
            assert_same(&picture(Font::system(wanted).unwrap()), &picture(file), 0);
        }
        assert_eq!(Font::system("Noto Sans CJK KR").unwrap().family(), "Noto Sans CJK KR");

        let fixed = Font::system(SystemFont::monospace()).unwrap();
        assert_eq!(width("iii", &fixed), width("WWW", &fixed));
    }
}

#[test]
#[ignore = "needs fonts-wine; run scripts/test"]
fn a_font_of_bitmaps_alone_draws_them() {
    let font = Font::open("/usr/share/wine/fonts/fixedsys.ttf").unwrap();
    let style = TextStyle::new(font.bitmap_size().unwrap()).font(&font);
    let image = render(32, 20, |canvas| canvas.draw_text("HH", Vec2::ZERO, &style));
    assert!(pixels(&image).all(|(.., pixel)| pixel == WHITE || pixel == BLACK));
    assert_eq!(ink_bounds(&image).unwrap().size(), vec2(8.0 + 7.0, 9.0));
}

#[test]
#[ignore = "needs fonts-font-awesome; run scripts/test"]
fn a_web_font_draws_as_its_original_or_names_its_feature() {
    let open = |kind| {
        Font::open(format!("/usr/share/fonts-font-awesome/fonts/fontawesome-webfont.{kind}"))
    };
    let draw = |font: Font| {
        render(48, 24, |it| {
            it.draw_text("\u{f015}\u{f004}", Vec2::ZERO, &TextStyle::new(20.0).font(&font))
        })
    };
    for kind in ["woff", "woff2"] {
        match cfg!(feature = "woff") {
            true => assert_same(&draw(open(kind).unwrap()), &draw(open("ttf").unwrap()), 0),
            false => assert!(open(kind).unwrap_err().to_string().contains("`woff` feature")),
        }
    }
}

#[test]
#[ignore = "needs fonts-inter-variable; run scripts/test"]
fn a_variable_font_opens_at_the_regular_weight() {
    let mut bytes = std::fs::read("/usr/share/fonts/truetype/inter-vf/Inter.var.ttf").unwrap();
    // Its axis is made to run from 300 to 400 only, starting at 300.
    let axis = bytes.windows(12).position(|it| it == b"wght\0\x64\0\0\x01\x90\0\0").unwrap();
    bytes[axis + 8..axis + 16].copy_from_slice(b"\x01\x2c\0\0\x01\x90\0\0");
    let font = Font::from_bytes(&bytes).unwrap();
    assert_eq!(width("Weight", &font), width("Weight", &font.weight(400.0)));
    assert!(width("Weight", &font) > width("Weight", &font.weight(300.0)));
}
