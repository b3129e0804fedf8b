use super::synthetic::{EM, face, file, pictured, words};
use super::*;
use crate::assets::Image;
use crate::math::Color;

#[test]
fn the_same_chain_has_the_same_id() {
    let (a, b) = (Font::default(), Font::from_bytes(&file(&[&[[0, 0, 9, 9]]], &[])).unwrap());
    let chain = a.fallback(b.clone());
    assert_eq!(chain.id(), Font::default().fallback(b.clone()).id());
    assert_eq!(chain.id(), chain.fallback(b.clone()).weight(700.0).id());
    assert_eq!(a.id(), a.face(0).unwrap().id());
    assert!(![a.id(), b.id(), b.fallback(a).id()].contains(&chain.id()));
}

#[test]
fn measures_are_those_of_the_file() {
    let kern = words(&[0, 1, 0, 20, 1, 1, 0, 0, 0, 1, 2, -70]);
    let face = face(&file(&[&[[EM / 8, -EM / 4, EM / 2, EM]], &[]], &[(*b"kern", &kern)]));
    assert_eq!((face.metrics().ascent, face.metrics().descent), (0.75, 0.25));
    assert_eq!(['A', 'B', 'C'].map(|letter| face.glyph(letter)), [Some(1), Some(2), None]);
    assert_eq!((face.advance(1), face.advance(900)), (1024.0, 0.0));
    assert_eq!((face.kerning(1, 2), face.kerning(2, 1)), (-70.0, 0.0));
    assert_eq!((face.ink(1), face.ink(2)), (Some([0.125, -1.0, 0.5, 0.25].into()), None));
}

#[test]
fn a_picture_that_cannot_be_read_is_left_to_a_fallback() {
    let face = face(&pictured(&Image::filled(16, 32, Color::RED).unwrap()));
    assert_eq!(['A', 'B', 'C'].map(|letter| face.glyph(letter)), [Some(1), None, Some(3)]);
    assert_eq!(face.ink(1), Some([0.125, -0.75, 0.625, 0.25].into()));
}

#[test]
#[ignore = "needs fonts-inter-variable; run scripts/test"]
fn a_weight_has_one_id_however_it_is_reached() {
    let font = Font::open("/usr/share/fonts/truetype/inter-vf/Inter.var.ttf").unwrap();
    let bold = font.weight(700.0);
    assert!(std::ptr::eq(bold.faces()[0].tables(), font.weight(700.2).faces()[0].tables()));
    (100..200).for_each(|weight| drop(font.weight(weight as f32)));
    assert_eq!(bold.id(), font.weight(700.0).id());
    assert_eq!(bold.id(), font.weight(100.0).weight(700.0).weight(f32::NAN).id());
    assert_eq!(font.id(), bold.weight(400.0).id());
    assert_eq!(font.weight(f32::INFINITY).faces()[0].instance().axes().next().unwrap().1, 900.0);
    assert_ne!(font.id(), bold.id());
}

#[test]
#[ignore = "needs unicode-data and Debian's fonts; run scripts/test"]
fn each_emoji_character_has_the_presentation_that_unicode_gives_it() {
    let data = std::fs::read_to_string("/usr/share/unicode/emoji/emoji-data.txt").unwrap();
    let having = |wanted: &str| -> Vec<char> {
        let fields = data.lines().filter_map(|line| line.split('#').next()?.split_once(';'));
        let ranges = fields.filter(|(_, name)| name.trim() == wanted).flat_map(|(codes, _)| {
            let mut ends = codes.trim().split("..").map(|it| u32::from_str_radix(it, 16).unwrap());
            let first = ends.next().unwrap();
            first..=ends.next().unwrap_or(first)
        });
        ranges.filter_map(char::from_u32).collect()
    };
    let open = |path: &str| Font::open(format!("/usr/share/fonts/{path}")).unwrap();
    let [emoji, texts @ ..] = [
        "truetype/noto/NotoColorEmoji.ttf",
        "truetype/dejavu/DejaVuSans.ttf",
        "truetype/noto/NotoSansSymbols-Regular.ttf",
        "truetype/noto/NotoSansSymbols2-Regular.ttf",
        "opentype/noto/NotoSansCJK-Regular.ttc",
    ]
    .map(open);
    let text = texts.into_iter().reduce(|all, next| all.fallback(next)).unwrap();
    let empty = Font::from_bytes(&file(&[&[]], &[])).unwrap();
    let fonts = [
        empty.fallback(emoji.clone()).fallback(text.clone()),
        text.fallback(emoji.clone()),
        #[cfg(feature = "system-fonts")]
        empty.system_fallback(),
    ];
    let (by_default, all) = (having("Emoji_Presentation"), having("Emoji"));
    let in_both = all.iter().filter(|it| emoji.has_glyph(**it) && text.has_glyph(**it));
    assert!(in_both.clone().count() > 350);
    for (font, &base) in in_both.flat_map(|base| fonts.iter().map(move |font| (font, base))) {
        let found = [None, Some('\u{fe0e}'), Some('\u{fe0f}')].map(|selector| {
            let face = font.chain().choose([base].into_iter().chain(selector), |it| *it == base);
            font.chain().face(face.unwrap()).has_color()
        });
        assert_eq!(found, [by_default.contains(&base), false, true], "{base} in {font:?}");
    }
    assert!(all.iter().all(|it| it.is_ascii() || is_pictograph(*it)));
    assert!(!"a é\u{301}─→。中\u{200d}\u{fe0f}क".contains(is_pictograph));
}
