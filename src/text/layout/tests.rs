//! Tests that need to see the glyphs of a layout.

use super::shaper::{Script, ShapingRun, Workspace};
use super::{Glyph, Layout, Typesetter};
use crate::math::Color;
use crate::text::{Font, Span, TextStyle};

fn debian(path: &str) -> Font {
    Font::open(format!("/usr/share/fonts/{path}")).unwrap()
}

/// A style with one pixel to a font unit.
fn unscaled(font: &Font) -> TextStyle {
    TextStyle::new(font.faces()[0].metrics().units_per_em).font(font)
}

fn plain(text: &str, style: &TextStyle) -> Layout {
    let mut layout = Layout::default();
    Typesetter::default().plain(text, style, &mut layout);
    layout
}

fn spans(spans: &[Span], style: &TextStyle) -> Layout {
    let mut layout = Layout::default();
    Typesetter::default().spans(spans, style, &mut layout);
    layout
}

/// The glyphs and the width that the shaper gives for all of a Latin text at once.
fn shaped_whole(font: &Font, text: &str, ligatures: bool) -> (Vec<Glyph>, f32) {
    let (face, mut work, mut pen) = (&font.faces()[0], Workspace::default(), 0);
    let run = ShapingRun { script: Script::LATIN, is_rtl: false, ligatures, before: "", after: "" };
    face.shaper().shape(face, &run, text.chars().zip(0..), &mut work);
    let glyphs = work.glyphs.iter().map(|glyph| {
        let [x, y] = [pen + glyph.offset[0], glyph.offset[1]];
        pen += glyph.advance;
        Glyph::new(glyph.id, x as f32, y)
    });
    (glyphs.collect(), pen as f32)
}

fn assert_table_equals_shaper(font: &Font) {
    let mut seed = 0x9e37_79b9_7f4a_7c15_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    let printable: String = (' '..='~').collect();
    // Small alphabets make the longer rules match.
    let alphabets = [
        &printable,
        "fil tj",
        "AVTYo.,r ",
        "=<>-!|/:",
        "0x1:*A(-) ",
        "#_{[(.?;w&+~",
        "abc(D)e F",
        "éfiÅV’T—ñ ł-«ệj",
    ];
    let alphabets = alphabets
        .map(|all| all.chars().filter(|c| font.faces()[0].glyph(*c).is_some()).collect::<Vec<_>>());
    for case in 0..600 {
        let len = if case % 100 < 6 { 9000 } else { below(120) };
        let mut text = String::new();
        while text.len() < len {
            let alphabet = &alphabets[[below(7), 0, below(8), 6][case % 4]];
            text.extend((0..=below(12)).map(|_| alphabet[below(alphabet.len())]));
        }
        let ligatures = case % 5 != 0;
        let (style, wanted) =
            (unscaled(font).ligatures(ligatures), shaped_whole(font, &text, ligatures));
        for layout in [plain(&text, &style), spans(&[Span::new(&text)], &style)] {
            assert!((layout.glyphs, layout.size.x) == wanted, "{font:?}, case {case}: {text:?}");
        }
        let style = style.wrap(style.setting.size * (4 + below(12)) as f32);
        let [quick, full] = [plain(&text, &style), spans(&[Span::new(&text)], &style)].map(|it| {
            let lines = it.lines.iter().map(|line| (line.bytes.clone(), line.width, line.top));
            (lines.collect::<Vec<_>>(), it.glyphs, it.size)
        });
        assert!(quick == full, "{font:?}, case {case} wrapped: {text:?}");
    }
    let face = &font.faces()[0];
    let table = face.shaper().table(face, Script::LATIN, true).expect("a table");
    let text = "if naïve != office { café -> (X) } ".to_owned() + &"some words ".repeat(40);
    assert!(table.shape(face, &text, &mut Workspace::default()), "{font:?}");

    // Each script has rules of its own, and takes the spaces and signs that follow it.
    let (text, style) = ("«Привет, ТАУ» — AVé; Αυτό: Τα-Γα 1->2 уг", unscaled(font));
    let [quick, full] = [plain(text, &style), plain(&format!("{text}\u{200b}"), &style)];
    assert_eq!((quick.glyphs, quick.size), (full.glyphs, full.size), "{font:?}");
}

#[test]
fn the_table_equals_the_shaper_in_the_default_font() {
    assert_table_equals_shaper(&Font::default());
}

#[test]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn the_table_equals_the_shaper_in_other_fonts() {
    for path in [
        "truetype/dejavu/DejaVuSansMono.ttf",
        "truetype/dejavu/DejaVuSans.ttf",
        "truetype/dejavu/DejaVuSerif.ttf",
        "opentype/inter/Inter-Regular.otf",
        "truetype/inter-vf/Inter.var.ttf",
        "truetype/firacode/FiraCode-Regular.ttf",
        "truetype/jetbrains-mono/JetBrainsMono-Regular.ttf",
        "truetype/noto/NotoSans-Regular.ttf",
        "truetype/noto/NotoSerif-Italic.ttf",
    ] {
        assert_table_equals_shaper(&debian(path));
    }
}

#[test]
#[cfg(feature = "shaping")]
#[ignore = "needs hb-shape and Debian's fonts; run scripts/test"]
fn glyphs_and_advances_agree_with_hb_shape() {
    for (name, text) in [
        ("NotoSans-Regular", "AVATAR Toffee, difficult: Wa\u{308}y q\u{323}\u{307}"),
        ("NotoSerif-Regular", "To fly office waffles, Yves."),
        ("NotoSansArabic-Regular", "السَّلَامُ عَلَيْكُمْ لا إله"),
        ("NotoNaskhArabic-Regular", "بِسْمِ الله الرحمن"),
        ("NotoSansDevanagari-Regular", "क्षत्रिय हिन्दी कर्मकाण्ड श्री"),
    ] {
        let path = format!("/usr/share/fonts/truetype/noto/{name}.ttf");
        let mut command = std::process::Command::new("hb-shape");
        command.args(["--no-glyph-names", "--no-clusters"]);
        // It prints `[glyph@x,y+advance|...]`, without the offsets where they are 0.
        let advances = command.args([&path, text]).output().unwrap().stdout;
        let (mut wanted, mut pen) = (Vec::new(), 0.0);
        for glyph in String::from_utf8(advances).unwrap().trim().trim_matches(['[', ']']).split('|')
        {
            let numbers: Vec<f32> =
                glyph.split(['@', ',', '+']).map(|n| n.parse().unwrap()).collect();
            let (x, y) = if numbers.len() == 4 { (numbers[1], numbers[2]) } else { (0.0, 0.0) };
            wanted.push(Glyph::new(numbers[0] as u16, pen + x, -y as i32));
            pen += numbers[numbers.len() - 1];
        }
        let layout = plain(text, &unscaled(&Font::open(&path).unwrap()));
        assert_eq!((layout.glyphs, layout.size.x), (wanted, pen), "{name}");
    }
}

#[test]
fn a_change_of_colour_moves_no_glyph() {
    let style = TextStyle::new(17.5);
    let parts = [Span::new("A"), Span::new("VA of").color(Color::RED), Span::new("fice")];
    let layout = spans(&parts, &style);
    assert_eq!(layout.glyphs, plain("AVA office", &style).glyphs);
    let colors: Vec<_> = layout.runs.iter().map(|run| run.color).collect();
    assert_eq!(colors, [None, Some(Color::RED), None]);
}

#[test]
fn bands_cover_their_spans_and_join_up() {
    let style = TextStyle::new(20.0).background(Color::BLUE);
    let parts = [Span::new("nn").underline(true), Span::new("nn").strike_through(true)];
    let layout = spans(&parts, &style);
    let [back, under, through] = layout.bands[..] else { panic!("{:?}", layout.bands) };
    let (size, baseline) = (layout.size, layout.lines[0].baseline);
    assert_eq!([back.left, back.top, back.right, back.bottom], [0.0, 0.0, size.x, size.y]);
    assert!(back.is_background() && back.color == Some(Color::BLUE));
    assert_eq!([under.left, under.right], [0.0, size.x / 2.0]);
    assert_eq!([through.left, through.right], [size.x / 2.0, size.x]);
    assert!(through.bottom < baseline && baseline < under.top);
}

#[test]
fn a_missing_character_is_one_box_and_a_control_character_is_nothing() {
    let ids = |text| -> Vec<_> {
        plain(text, &TextStyle::new(16.0)).glyphs.iter().map(|glyph| glyph.id).collect()
    };
    assert_eq!(ids("漢👩‍🚀"), [0, 0]);
    assert_eq!(ids("\u{feff}a\0\x1b\x7f\u{200b}b"), ids("ab"));
}

#[test]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn each_grapheme_takes_the_first_face_that_has_all_of_it() {
    let font = Font::default().fallback(debian("truetype/dejavu/DejaVuSans.ttf"));
    // Only the second has the arrow that goes above the b.
    let layout = plain("aשb\u{20d7} c", &TextStyle::new(16.0).font(&font));
    let is_second = |run: &super::GlyphRun| run.face.id() == font.faces()[1].id();
    let runs: Vec<_> = layout.runs.iter().map(|run| (is_second(run), run.glyphs.len())).collect();
    assert_eq!(runs, [(false, 1), (true, 3), (false, 2)]);
}

#[test]
#[cfg(feature = "shaping")]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn a_ligature_that_a_line_breaks_in_is_shaped_again() {
    let style = TextStyle::new(10.0).font(&debian("truetype/firacode/FiraCode-Regular.ttf"));
    let ids = |layout: Layout| -> Vec<_> { layout.glyphs.iter().map(|glyph| glyph.id).collect() };
    assert_ne!(ids(plain("->", &style)), ids(plain("-\n>", &style)));
    assert_eq!(ids(plain("->", &style.wrap(7.0))), ids(plain("-\n>", &style)));
}

#[test]
fn a_long_line_does_not_drift() {
    let (style, text) = (TextStyle::new(13.3), "i".repeat(100_000));
    let face = &style.font.faces()[0];
    let step = f64::from(face.advance(face.glyph('i').unwrap())) * super::source::scale(face, 13.3);
    for layout in [plain(&text, &style), spans(&[Span::new(&text)], &style)] {
        // An `f32` of this size has steps of 1/32.
        assert!((f64::from(layout.glyphs[99_999].x) - step * 99_999.0).abs() <= 1.0 / 32.0);
    }
}

#[test]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn emoji_prefer_a_face_with_colours_and_text_symbols_do_not() {
    let [text, emoji] = ["dejavu/DejaVuSans", "noto/NotoColorEmoji"]
        .map(|name| debian(&format!("truetype/{name}.ttf")));
    let has_color = |font: &Font, text| {
        let layout = plain(text, &TextStyle::new(16.0).font(font));
        assert_eq!(layout.runs.len(), 1, "{text}");
        layout.runs[0].face.has_color()
    };
    let font = text.fallback(emoji.clone());
    for wanted in ["😀", "⚡", "❤\u{fe0f}", "☝🏽", "1\u{fe0f}\u{20e3}", "👩‍🚀", "🇳🇴"]
    {
        assert!(has_color(&font, wanted), "{wanted}");
        #[cfg(feature = "shaping")]
        assert_eq!(plain(wanted, &TextStyle::new(16.0).font(&font)).glyphs.len(), 1, "{wanted}");
    }
    for wanted in ["❤", "1", "😀\u{fe0e}"] {
        assert!(!has_color(&font, wanted), "{wanted}");
    }
    assert!(!has_color(&emoji.fallback(text), "❤\u{fe0e}"));
}

#[test]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn a_variable_face_is_shaped_at_its_weight() {
    let font = debian("truetype/inter-vf/Inter.var.ttf");
    let [thin, black] = [100.0, 900.0].map(|weight| {
        let font = font.weight(weight);
        let (face, width) = (&font.faces()[0], plain("m", &unscaled(&font)).size.x);
        assert!((width - face.advance(face.glyph('m').unwrap())).abs() <= 1.0);
        width
    });
    assert!(black > thin * 1.05);
}

/// Random text of whole words in several scripts, with digits, signs and blanks.
#[cfg(feature = "shaping")]
fn mixed(seed: &mut u64) -> Vec<String> {
    const WORDS: &str = "To|AVA|office|12|50%|(x)|-|,| |  |\n|e\u{301}|\u{301}|soft\u{ad}ly|Привет|مرحبا|السَّلَامُ|لا|،|١٢|שלום|\
        हिन्दी|क्षत्रिय|วันนี้อากาศดี|น้ำ|中文|😀|\u{200b}|\u{a0}|\t";
    let words: Vec<_> = WORDS.split('|').collect();
    let mut below = |limit: usize| {
        *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (*seed >> 33) as usize % limit
    };
    let (first, kinds) = (below(words.len()), 1 + below(words.len()));
    let word =
        |_| words[(first + below(kinds)) % words.len()].to_owned() + ["", " ", " ", " "][below(4)];
    (0..first).map(word).collect()
}

#[test]
#[cfg(feature = "shaping")]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn words_are_shaped_as_in_the_whole_and_measured_as_they_are_placed() {
    use super::widths::{Extent, Widths};
    use crate::text::Align;

    let noto = |name: &str| debian(&format!("truetype/noto/Noto{name}-Regular.ttf"));
    let others = ["SansArabic", "SansHebrew", "SansDevanagari", "SansThai"].map(noto);
    let firsts = [Font::default(), noto("NaskhArabic"), debian("truetype/dejavu/DejaVuSans.ttf")];
    let fonts = firsts.into_iter().chain(others.clone());
    let fonts: Vec<_> =
        fonts.map(|it| others.iter().cloned().fold(it, |all, it| all.fallback(it))).collect();
    let (mut seed, mut typesetter, mut measured) = (1, Typesetter::default(), 0);
    let mut whole = Typesetter { shapes_whole: true, ..Typesetter::default() };
    for case in 0..3000 {
        let (words, style) =
            (mixed(&mut seed), TextStyle::new(13.3).font(&fonts[case % fonts.len()]));
        let style =
            style.wrap(60.0 + (case % 97) as f32 * 3.0).letter_spacing((case % 5 / 4) as f32);
        let style = if case % 3 == 0 { style.indent(9.0, 4.0).align(Align::End) } else { style };
        let spans = words.iter().enumerate().map(|(index, word)| match case % 2 * index % 7 {
            2 => Span::new(word).color(Color::RED),
            5 => Span::new(word).size(20.0),
            _ => Span::new(word),
        });
        let spans: Vec<_> = spans.collect();
        let [found, wanted] = [&mut typesetter, &mut whole].map(|typesetter| {
            let mut layout = Layout::default();
            typesetter.spans(&spans, &style, &mut layout);
            layout
        });
        let lines = |it: &Layout| Vec::from_iter(it.lines.iter().map(|line| line.bytes.clone()));
        let is_near =
            |(a, b): (&Glyph, &Glyph)| (a.id, a.y) == (b.id, b.y) && (a.x - b.x).abs() < 1e-3;
        let is_same = found.glyphs.len() == wanted.glyphs.len()
            && found.glyphs.iter().zip(&wanted.glyphs).all(is_near);
        assert!(is_same && lines(&found) == lines(&wanted), "case {case}: {words:?}");

        let mut widths = Widths::default();
        typesetter.widths(&words.concat(), &spans, &style, &mut widths);
        if let Some(extent) = widths.measure(&style.setting) {
            assert_eq!(extent, Extent::of(&found), "case {case}: {words:?}");
            measured += 1;
        }
    }
    assert!(measured > 1500 && typesetter.words.bytes() > 100_000, "{measured}");
}
