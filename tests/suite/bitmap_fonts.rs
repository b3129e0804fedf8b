//! BMFont files, through the ordinary text calls.

use std::path::{Path, PathBuf};

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::screen::*;
use crate::sheet_files::resaved;

const TEXT: &str = r#"info face="Pétit Sans" size=-6 padding=0,0,0,0
common lineHeight=8 base=6 pages=2 packed=0
page id=1 file="art\é 1.png"
page id=0 file="zero.png"
chars count=3
char id=65 x=1 y=2 width=3 height=4 xoffset=1 yoffset=2 xadvance=5 page=0 chnl=4
char letter=""" page=1 id=9822 x=4 y=0 width=2 height=5 xoffset=0 yoffset=1 xadvance=3 chnl=4
char id=32   x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=2 page=0
kerning first=65 second=9822 amount=-1
"#;

const XML: &str = r#"<?xml version="1.0"?>
<font><info size="6" face="Pétit Sans"/><common base="6" lineHeight="8"/>
<pages><page id="0" file="zero.png"/><page id="1" file="art\é 1.png"/></pages><chars>
<char id="65" x="1" y="2" width="3" height="4" xoffset="1" yoffset="2" xadvance="5" page="0"/>
<char id="9822" x="4" y="0" width="2" height="5" xoffset="0" yoffset="1" xadvance="3" page="1"/>
</chars><kernings><kerning first="65" second="9822" amount="-1"/></kernings></font>"#;

/// Page 0 is patterned. Page 1 is opaque and grey, so it is coverage.
fn save(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bitmap fonts").join(name);
    std::fs::create_dir_all(folder.join("art")).unwrap();
    pattern(8, 8).save(folder.join("zero.png")).unwrap();
    let checks = |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK };
    Image::from_fn(8, 8, checks).unwrap().save(folder.join("art/é 1.png")).unwrap();
    std::fs::write(folder.join("font.fnt"), contents).unwrap();
    folder.join("font.fnt")
}

/// The texel at a place in "A♞ A", if there is ink.
fn texel(x: u32, y: u32) -> Option<Pixel> {
    match (x, y) {
        (1..4 | 10..13, 2..6) => Some(pattern(8, 8).pixel(x % 9, y)),
        (4..6, 1..6) if (x + y) % 2 == 1 => Some(WHITE),
        _ => None,
    }
}

fn draw(screen: &mut Headless, style: &TextStyle) -> Image {
    let image = screen.render(|canvas| {
        canvas.clear(Color::rgba8(0, 0, 255, 255));
        canvas.draw_text("A♞ A", vec2(0.3, 0.0), style);
    });
    image.unwrap()
}

#[test]
fn a_page_is_found_in_the_atlas_of_a_skin() {
    let (path, mut screen) = (save("skin", TEXT.replace("zero.png", "packed.png")), screen(16, 8));
    // The page without its first column, a quarter turn anticlockwise, at 3, 1.
    let texel = |x: u32, y: u32| match (x, y) {
        (3..11, 1..8) => pattern(8, 8).pixel(8 - y, x - 3).into(),
        _ => Color::MAGENTA,
    };
    Image::from_fn(12, 9, texel).unwrap().save(path.with_file_name("ui.png")).unwrap();
    let atlas = "ui.png\nsize:12,9\npacked\nbounds:3,1,7,8\noffsets:1,0,8,8\nrotate:90";
    std::fs::write(path.with_file_name("ui.atlas"), atlas).unwrap();
    let [found, wanted] = [path, save("no skin", TEXT)]
        .map(|path| draw(&mut screen, &TextStyle::new(6.0).font(&Font::open(path).unwrap())));
    assert_same(&found, &wanted, 0);
}

#[test]
fn glyphs_are_tinted_and_crisp_at_whole_multiples() {
    use TextRendering::*;
    let font = Font::open(save("pixels", TEXT)).unwrap();
    let mut screen = screen(200, 200);
    for (scale, rendering) in
        [(1, Smooth), (3, Smooth), (2, Pixel), (2, LcdRgb), (2, Msdf), (90, Smooth)]
    {
        let style = TextStyle::new(6.0 * scale as f32).font(&font).rendering(rendering);
        let style = style.color(Color::rgba8(255, 0, 255, 255));
        // The second frame comes from the caches.
        for _ in 0..2 {
            assert_pixels(&draw(&mut screen, &style), 0, |x, y| {
                texel(x / scale, y / scale).map_or(BLUE, |[r, _, b, a]| [r, 0, b, a])
            });
        }
    }
}

#[test]
fn both_syntaxes_load_as_editors_save_them() {
    let mut screen = screen(16, 8);
    let latin: Vec<u8> = TEXT.replace("art\\é 1", "zero").chars().map(|c| c as u8).collect();
    assert_eq!(Font::open(save("latin", latin)).unwrap().family(), "Pétit Sans");
    for bytes in [resaved(TEXT), resaved(XML), vec![XML.into()]].concat() {
        let font = Font::open(save("resaved", bytes)).unwrap();
        assert_eq!((font.family(), font.bitmap_size()), ("Pétit Sans", Some(6.0)));
        let image = draw(&mut screen, &TextStyle::new(6.0).font(&font));
        assert_pixels(&image, 0, |x, y| texel(x, y).unwrap_or(BLUE));
    }
}

#[test]
fn a_packed_glyph_is_one_channel_of_its_page() {
    let page = Image::filled(8, 8, Color::rgba8(51, 255, 0, 0)).unwrap();
    let text = TEXT.replace("packed=0", "packed=1");
    let font = Font::from_bmfont(text.as_bytes(), &[page.clone(), page]).unwrap();
    let style = TextStyle::new(6.0).font(&font);
    let image = render(8, 8, |canvas| canvas.draw_text("A", Vec2::ZERO, &style));
    assert_pixels(&image, 0, only_in(Rect::new(1.0, 2.0, 3.0, 4.0), [51, 51, 51, 255]));
}

#[test]
fn it_is_laid_out_like_any_font() {
    let font = Font::open(save("layout", TEXT)).unwrap();
    let style = TextStyle::new(12.0).font(&font);
    assert_eq!(TextLayout::new("A♞ A", &style).size(), vec2(28.0, 16.0));
    let wrapped = TextLayout::new("AA AA", &style.wrap(25.0));
    assert_eq!(wrapped.size().y, 32.0);
    assert_eq!(wrapped.caret_at(vec2(11.0, 20.0)).offset(), 4);

    let width = |text, font: &Font| TextLayout::new(text, &style.font(font)).size().x;
    let mixed = width("AB", &font.fallback(Font::default()));
    assert!((mixed - 10.0 - width("B", &Font::default())).abs() < 0.01);
    assert!(!Font::default().has_glyph('♞'));
    assert_eq!(width("♞", &Font::default().fallback(font.face(0).unwrap())), 6.0);
    assert!(ink(&render(16, 16, |canvas| canvas.draw_text("B", Vec2::ZERO, &style))) > 0.0);
}

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    use ErrorKind::*;
    let deep = format!("<font>{}{}</font>", "<a>".repeat(50_000), "</a>".repeat(50_000));
    let cases = [
        (TEXT.replace("x=4", "x=7"), Corrupt, ["line 7", "past the edge"]),
        (XML.replace(r#"x="4""#, r#"x="7""#), Corrupt, ["line 5", "past the edge"]),
        (TEXT.replace("zero", "gone"), NotFound, ["line 4", "gone.png"]),
        (TEXT.replace("page=1", "page=2"), Corrupt, ["line 7", "no page 2"]),
        (TEXT.replace("width=3", "width=wide"), Corrupt, ["line 6", "`width`"]),
        (XML.replace("</pages>", "</page>"), Corrupt, [" 3:", "pages"]),
        (XML.replace("</font>", ""), Corrupt, ["line 6", "cut short"]),
        ("BMF\x02".into(), Unsupported, ["version 2", "binary"]),
        ("BMF\x03\x01\x7f".into(), Corrupt, ["binary", "truncated"]),
        (deep, TooLarge, ["line 1", "64 levels"]),
        (TEXT.to_owned() + &" ".repeat(16 << 20), TooLarge, ["limit", "16 MiB"]),
    ];
    for (text, kind, words) in cases {
        let path = save("errors", text);
        let error = Font::open(&path).unwrap_err();
        assert_eq!((error.kind(), error.path()), (kind, Some(&*path)), "{error}");
        assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
    }
}

#[test]
fn every_form_of_the_file_gives_the_same_text() {
    let words =
        |values: &[i32]| Vec::from_iter(values.iter().flat_map(|it| (*it as u16).to_le_bytes()));
    let block =
        |kind: u8, body: &[u8]| [&[kind][..], &(body.len() as u32).to_le_bytes(), body].concat();
    let chars = [65, 0, 1, 2, 3, 4, 1, 2, 5, 0, 9822, 0, 4, 0, 2, 5, 0, 1, 3, 1];
    let binary = [
        b"BMF\x03".to_vec(),
        block(1, &[words(&[-6, 0x40, 100, 0, 0, 0, 0]), b"Sans\0".into()].concat()),
        block(2, &words(&[8, 6, 8, 8, 2, 0, 0, 0])),
        block(3, "zero.png\0art\\é 1.png\0".as_bytes()),
        block(4, &words(&chars)),
        block(5, &words(&[65, 0, 9822, 0, -1])),
    ];
    let json = r#"{"pages": ["zero.png", "art/é 1.png"], "info": {"size": 6}, "common": {"lineHeight": 8, "base": 6},
        "chars": [{"id":65,"x":1,"y":2,"width":3,"height":4,"xoffset":1,"yoffset":2,"xadvance":5,"page":0},
        {"id":9822,"x":4,"y":0,"width":2,"height":5,"xoffset":0,"yoffset":1,"xadvance":3,"page":1}],
        "kernings": [{"first": 65, "second": 9822, "amount": -1}]}"#;
    let (no_base, run_on) = (TEXT.replace("base=6 ", ""), TEXT.replace("9822 x", "9822x"));
    let mut screen = screen(16, 8);
    for file in [binary.concat(), json.into(), no_base.into(), run_on.into()] {
        let font = Font::open(save("forms", file)).unwrap();
        let image = draw(&mut screen, &TextStyle::new(6.0).font(&font));
        assert_pixels(&image, 0, |x, y| texel(x, y).unwrap_or(BLUE));
    }
}

#[test]
fn ids_that_are_not_unicode_follow_the_character_set() {
    let font = |info: &str, id: u32| {
        let file = format!(
            "info {info}\ncommon lineHeight=8\nchar id={id} x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1"
        );
        Font::from_bmfont(file.as_bytes(), &[pattern(1, 1)]).unwrap()
    };
    assert!(font(r#"unicode=0 charset="RUSSIAN""#, 198).has_glyph('Ж'));
    assert!(font(r#"unicode=0 charset="RUSSIAN""#, 1046).has_glyph('Ж'));
    assert!(font(r#"unicode=1 charset="RUSSIAN""#, 198).has_glyph('Æ'));
    assert!(font(r#"unicode=0 charset="""#, 198).has_glyph('Æ'));
}

#[test]
fn a_distance_field_font_is_sharp_at_any_size() {
    // The corner of a square at 4, 4: red and green each know one edge.
    let depth = |at: u32| 0.5 + (at as f32 + 0.5 - 4.0) / 8.0;
    let page = Image::from_fn(8, 8, |x, y| Color::rgb(depth(x), depth(y), 0.0)).unwrap();
    let file = b"common lineHeight=8 base=8\ndistanceField fieldType=msdf distanceRange=8
        char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8";
    let style = TextStyle::new(40.0).font(&Font::from_bmfont(file, &[page]).unwrap());
    let image = render(40, 40, |canvas| canvas.draw_text("A", Vec2::ZERO, &style));
    assert_pixels(&image, 20, only_in(Rect::new(20.0, 20.0, 20.0, 20.0), WHITE));
}
