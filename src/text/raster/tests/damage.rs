use super::*;
use crate::assets::Image;
use crate::error::panics::CAUGHT;
use crate::math::Color;
use crate::text::{TextLayout, TextStyle};

/// Overwrites a few bytes of one table at a time, and uses whatever still loads. No panic may be caught
/// either, since in a browser it could not be.
fn survives_damage(file: &[u8], text: &str, rounds: usize) {
    let mut below = random();
    let records = skrifa::FontRef::new(file).unwrap().table_directory().table_records();
    let mut tables: Vec<_> =
        records.iter().map(|it| (it.offset() as usize, it.length() as usize)).collect();
    tables.push((0, 12 + 16 * tables.len()));

    let mut drawn = 0;
    for round in 0..rounds {
        let mut file = file.to_vec();
        let (start, len) = tables[round % tables.len()];
        // Either in its header, or all over it.
        let (reach, count) = if below(2) == 0 { (len.min(64), 2) } else { (len, 2 + len / 100) };
        for _ in 0..count {
            file[start + below(reach)] = [0, 0x7F, 0x80, 0xFF, below(256) as u8][below(5)];
        }
        let Ok(font) = Font::from_bytes(&file) else { continue };
        let font = font.weight(650.0).hinted(below(4) == 0);
        assert!(TextLayout::new(text, &TextStyle::new(16.0).font(&font)).size().is_finite());

        let face = first_face(&font);
        let glyphs = text.chars().filter_map(|character| face.glyph(character));
        for glyph in glyphs.chain([0, below(4000) as u16]) {
            assert!((face.advance(glyph) + face.kerning(glyph, 1)).is_finite());
            let edges = [Edges::Grey, Edges::Grey, Edges::Hard, Edges::Rgb][below(4)];
            let size = [7.0, 16.0, 33.0][below(3)];
            let bitmap = rasterize(&face, Request { edges, ..grey(glyph, size) });
            assert!(bitmap.size.iter().all(|side| *side <= 2002));
            assert_eq!(bitmap.rgba.len() as u32, bitmap.size[0] * bitmap.size[1] * 4);
            drawn += usize::from(!bitmap.rgba.is_empty());
        }
        assert_eq!(CAUGHT.get(), 0, "round {round}");
    }
    assert!(drawn > rounds / 2, "only {drawn} glyphs were drawn");
}

#[test]
fn damaged_outlines_do_not_panic() {
    survives_damage(notosans::REGULAR_TTF, "AVfié\u{301}", 600);
}

#[test]
fn damaged_colour_glyphs_do_not_panic() {
    let (linear, radial) = (
        synthetic::gradient(4, &[0, 0, EM, 0, 0, EM], 1),
        synthetic::gradient(6, &[0, 0, 0, EM, 0, EM], 2),
    );
    survives_damage(&synthetic::painted(&synthetic::joined(&linear, 24, &radial)), "ABC", 2000);
    survives_damage(&synthetic::two_layers(2), "ABC", 1000);
    survives_damage(&synthetic::pictured(&Image::filled(8, 8, Color::RED).unwrap()), "ABC", 1000);
}

#[test]
#[ignore = "needs fonts-inter, fonts-inter-variable and fonts-noto-color-emoji; run scripts/test"]
fn damaged_cff_variable_and_emoji_fonts_do_not_panic() {
    let read = |path| std::fs::read(path).unwrap();
    survives_damage(&read("/usr/share/fonts/opentype/inter/Inter-Regular.otf"), "AVfié", 400);
    survives_damage(&read(VARIABLE), "AVfié", 400);
    survives_damage(&read(EMOJI), "😀👍🏽", 100);
}

#[test]
#[ignore = "needs fonts-noto-core, fonts-hosny-amiri and fonts-wine; run scripts/test"]
fn damaged_rules_of_complex_scripts_and_damaged_bitmaps_do_not_panic() {
    for (path, text) in [
        ("fonts/truetype/noto/NotoSansArabic-Regular.ttf", "السَّلَامُ لله"),
        ("fonts/truetype/noto/NotoSansDevanagari-Regular.ttf", "क्षि कर्म श्री"),
        ("fonts/truetype/noto/NotoSansKhmer-Regular.ttf", "ខ្មែរ ស្រី"),
        ("fonts/opentype/fonts-hosny-amiri/AmiriQuranColored.ttf", "بِسْمِ"),
        ("wine/fonts/fixedsys.ttf", "AVé"),
    ] {
        survives_damage(&std::fs::read(format!("/usr/share/{path}")).unwrap(), text, 100);
    }
}

#[test]
#[cfg(feature = "woff")]
fn a_web_font_whose_tables_would_fill_the_memory_is_refused() {
    // Each of 1,000 tables says that it has one byte, but is stored as all of the file's mebibyte.
    let header = [u32::from_be_bytes(*b"wOFF"), 0x1_0000, 1 << 20, 1000 << 16, 0, 0, 0, 0, 0, 0, 0];
    let tables = (0..1000).flat_map(|tag| [tag, 0, 1 << 20, 1, 0]);
    let mut file: Vec<_> = header.into_iter().chain(tables).flat_map(u32::to_be_bytes).collect();
    file.resize(1 << 20, 0);
    assert_eq!(Font::from_bytes(&file).unwrap_err().kind(), crate::error::ErrorKind::TooLarge);
}

/// `file` with these tables in place of its own. An empty one is left out.
fn replaced(file: &[u8], new: &[([u8; 4], &[u8])]) -> Vec<u8> {
    let raw = skrifa::FontRef::new(file).unwrap();
    let old = raw
        .table_directory()
        .table_records()
        .iter()
        .map(|it| (it.tag().to_be_bytes(), raw.table_data(it.tag()).unwrap().as_bytes()));
    let kept = old.filter(|(tag, _)| new.iter().all(|(other, _)| other != tag));
    let tables = kept.chain(new.iter().copied().filter(|(_, table)| !table.is_empty()));
    crate::text::font::assemble(&mut tables.collect::<Vec<_>>())
}

#[test]
fn outlines_that_cannot_be_read_are_an_error() {
    // The second index of a CFF table, with one entry of 4 GiB.
    let cff = b"\x01\0\x04\x04\0\0\0\x01\x04\0\0\0\x01\xff\xff\xff\xff";
    let file = replaced(&file(&[&[]], &[]), &[(*b"CFF ", cff), (*b"loca", &[])]);
    assert_eq!(Font::from_bytes(&file).unwrap_err().kind(), crate::error::ErrorKind::Corrupt);
}

#[test]
fn components_that_multiply_without_end_leave_a_blank_and_spare_their_neighbours() {
    let mut glyphs = [&[][..]; 31];
    glyphs[0] = &[[0, 0, EM, EM]];
    let file = file(&glyphs, &[]);
    let mut glyf = face(&file).tables().raw(b"glyf").unwrap().to_vec();
    let mut loca = vec![0, 0, glyf.len() as i32 / 2];
    // Each glyph after the square is the one before it, twice.
    for before in 1..31 {
        glyf.extend(synthetic::words(&[-1, 0, 0, EM, EM, 0x22, before, 0, 0x02, before, 0]));
        loca.push(glyf.len() as i32 / 2);
    }
    let face = face(&replaced(&file, &[(*b"glyf", &glyf), (*b"loca", &synthetic::words(&loca))]));
    let sizes = [1, 2, 31].map(|glyph| rasterize(&face, grey(glyph, 16.0)).size);
    assert_eq!(sizes, [[16, 16], [16, 16], [0, 0]]);
}

#[test]
fn subroutines_that_multiply_without_end_leave_a_blank() {
    let index = |items: &[Vec<u8>]| {
        let ends = items
            .iter()
            .scan(1, |end, item| Some(*end + item.len() as i32).inspect(|it| *end = *it));
        let offsets = Vec::from_iter([1].into_iter().chain(ends));
        [
            synthetic::words(&[items.len() as i32]),
            vec![2],
            synthetic::words(&offsets),
            items.concat(),
        ]
        .concat()
    };
    // Each calls the next a hundred times. A subroutine's number is its byte less 32.
    let calls = |next: u8| [[32 + next, 29].repeat(100), vec![11]].concat();
    let subroutines = index(&Vec::from_iter((1..9).map(calls).chain([vec![11]])));
    let bar = |first: &[u8]| [first, &[139, 139, 21, 247, 148, 247, 148, 251, 148, 6, 14]].concat();
    let head = |at: usize| {
        let top = [&[28][..], &(at as u16).to_be_bytes(), &[17]].concat();
        [vec![1, 0, 4, 2], index(&[b"A".into()]), index(&[top]), vec![0, 0], subroutines.clone()]
            .concat()
    };
    let cff = [head(head(0).len()), index(&[vec![14], bar(&[]), bar(&[32, 29])])].concat();
    let face = face(&replaced(
        &file(&[&[], &[]], &[]),
        &[(*b"CFF ", &cff), (*b"glyf", &[]), (*b"loca", &[])],
    ));
    assert_eq!([1, 2].map(|glyph| rasterize(&face, grey(glyph, 16.0)).size), [[4, 4], [0, 0]]);
}

#[test]
fn a_mac_roman_map_serves_where_there_is_no_other() {
    let mut cmap = synthetic::words(&[0, 1, 1, 0, 0, 12, 0, 262, 0]);
    cmap.extend((0..=255).map(|byte| match byte {
        b'A' => 1,
        0x8e => 2,
        _ => 0,
    }));
    let face = face(&replaced(&file(&[&[], &[]], &[]), &[(*b"cmap", &cmap)]));
    assert_eq!(['A', 'é', '\u{8e}', 'Ж'].map(|it| face.glyph(it)), [Some(1), Some(2), None, None]);
}
