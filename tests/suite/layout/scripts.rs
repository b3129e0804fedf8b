//! What letter spacing and `ligatures(false)` leave of scripts that need their ligatures.

use super::*;

/// Two glyphs for the same letters would hardly have the same box.
fn shape(text: &str, style: &TextStyle) -> (f32, Option<Rect>) {
    let layout = TextLayout::new(text, style);
    (layout.size().x, layout.ink_bounds())
}

#[test]
#[ignore = "needs fonts-hosny-amiri and fonts-noto-core; run scripts/test"]
fn spacing_leaves_joined_letters_and_their_ligatures_as_they_are() {
    let amiri =
        Font::open("/usr/share/fonts/opentype/fonts-hosny-amiri/Amiri-Regular.ttf").unwrap();
    let noto = |name| debian(&format!("noto/Noto{name}-Regular"));
    for (font, text) in [
        (amiri.clone(), "سلام"),
        (amiri, "الله"),
        (debian("dejavu/DejaVuSans"), "سلام"),
        (noto("NaskhArabic"), "لله"),
        (noto("NastaliqUrdu"), "سلام"),
        (noto("SansSyriac"), "ܫܠܡܐ"),
        (noto("SansNKo"), "ߒߞߏ"),
        (noto("SansMongolian"), "ᠮᠣᠩᠭᠣᠯ"),
        (noto("SansMandaic"), "ࡌࡀࡍࡃ"),
        (noto("SansAdlam"), "𞤀𞤣𞤤𞤢𞤥"),
        (noto("SansHanifiRohingya"), "𐴌𐴟𐴇𐴝"),
        (noto("SansPhagsPa"), "ꡍꡂꡛ"),
        (noto("SansManichaean"), "𐫖𐫀𐫗𐫏"),
        (noto("SansPsalterPahlavi"), "𐮁𐮂𐮋"),
        (noto("SansSogdian"), "𐼼𐼴𐼶"),
        // One cluster each, so no spacing comes into it.
        (noto("SansDevanagari"), "क्षि"),
        (noto("SansKhmer"), "ស្រៅ"),
        (noto("SansMyanmar"), "ကြွေ"),
        (noto("SerifTibetan"), "སྒྲུ"),
        (noto("SansThai"), "ปี่"),
    ] {
        let style = TextStyle::new(32.0).font(&font);
        assert!(text.chars().all(|it| font.has_glyph(it)), "{text} in {font:?}");
        assert_eq!(shape(text, &style.letter_spacing(0.5)), shape(text, &style), "{font:?}");
    }
}

#[test]
#[ignore = "needs fonts-hosny-amiri and fonts-noto-core; run scripts/test"]
fn lam_alef_is_no_optional_ligature() {
    let amiri =
        Font::open("/usr/share/fonts/opentype/fonts-hosny-amiri/Amiri-Regular.ttf").unwrap();
    let others =
        ["dejavu/DejaVuSans", "noto/NotoNaskhArabic-Regular", "noto/NotoKufiArabic-Regular"];
    for font in others.map(debian).into_iter().chain([amiri]) {
        let style = TextStyle::new(32.0).font(&font);
        for text in ["لا", "سلام", "لأ"] {
            assert_eq!(shape(text, &style.ligatures(false)), shape(text, &style), "{font:?}");
        }
    }
}
