//! Files as they are saved, files with faults, and files that try to grow.

use std::path::Path;

use quadrille::ErrorKind;
use quadrille::prelude::*;

use super::*;

const BOX: &str = r#"<!-- é --><rect width="8" height="16" fill="red"/>"#;

fn folder() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

fn data_url(media_type: &str, bytes: &[u8]) -> String {
    bytes.iter().fold(format!("data:{media_type},"), |url, byte| format!("{url}%{byte:02x}"))
}

#[test]
fn a_file_opens_however_it_was_saved() {
    let clean = text(BOX);
    let latin = format!("<?xml version='1.0' encoding='iso-8859-1'?>{clean}");
    let mut gzip = std::process::Command::new("gzip");
    std::fs::write(folder().join("clean.svg"), &clean).unwrap();
    let forms = [
        format!("\u{feff}\r\n  <?xml version='1.0'?>\r\n{clean}").into_bytes(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        latin.chars().map(|it| it as u8).collect(),
        format!("<svg viewBox='0 0 16 16'>{BOX}</svg>").into_bytes(),
        format!("<!DOCTYPE svg [<!ENTITY ink 'red'>]>{}", clean.replace("red", "&ink;"))
            .into_bytes(),
        gzip.arg("-c").arg(folder().join("clean.svg")).output().unwrap().stdout,
    ];
    for bytes in forms {
        check(
            &Picture::from_bytes(&bytes).unwrap(),
            &[([4.0, 8.0], [255, 0, 0]), ([12.0, 8.0], [0; 3])],
        );
    }
}

#[test]
fn a_load_gives_the_picture_or_names_the_file_and_the_fault() {
    let mut screen = screen(16, 16);
    for (name, contents, cause) in [
        ("whole.svg", text(BOX), None),
        ("cut.svg", text(BOX)[..90].into(), Some("broken")),
        ("empty.svg", String::new(), Some("empty")),
        ("page.svg", "<html></html>".into(), Some("<html>")),
    ] {
        let path = folder().join(name);
        std::fs::write(&path, contents).unwrap();
        let load = screen.app().load::<Picture>(&path);
        screen.step(|_, _| {}).unwrap();
        match cause {
            None => assert_eq!(load.get().unwrap().unwrap().size(), Vec2::splat(16.0)),
            Some(cause) => {
                let error = load.get().unwrap_err().to_string();
                assert!(error.contains(name) && error.contains(cause), "{error}");
            }
        }
    }
}

#[test]
fn embedded_images_are_drawn_and_linked_ones_are_never_read() {
    let path = folder().join("linked.png");
    Image::filled(4, 4, Color::GREEN).unwrap().save(&path).unwrap();
    let image =
        |link: &str| svg(&format!(r#"<image x="4" y="4" width="8" height="8" href="{link}"/>"#));
    check(
        &image(&data_url("image/png", &std::fs::read(&path).unwrap())),
        &[([8.0, 8.0], [0, 255, 0]), ([2.0, 8.0], [0; 3])],
    );
    check(
        &image(&data_url("image/svg+xml", text(BOX).as_bytes())),
        &[([6.0, 8.0], [255, 0, 0]), ([10.0, 8.0], [0; 3])],
    );

    let link = format!(r#"<image width="16" height="16" href="{}"/>"#, path.display());
    for linked in [svg(&link), image(&data_url("image/svg+xml", text(&link).as_bytes()))] {
        assert!(linked.warnings()[0].to_string().contains("only embedded"));
        assert_eq!(ink(&render(16, 16, |it| it.draw_picture(&linked, Affine2::IDENTITY))), 0.0);
    }
    let entity = format!(
        "<!DOCTYPE svg [<!ENTITY x SYSTEM '{}'>]>{}",
        path.display(),
        text("<text>&x;</text>")
    );
    assert_eq!(Picture::from_bytes(entity.as_bytes()).unwrap_err().kind(), ErrorKind::Corrupt);
}

#[test]
fn what_is_not_drawn_is_named_and_the_rest_is_kept() {
    let with = |attribute: &str| format!(r#"<rect x="8" width="8" height="8" {attribute}/>"#);
    for (body, name) in [
        (
            format!(r#"<filter id="f"><feTurbulence/></filter>{}"#, with(r#"filter="url(#f)""#)),
            "<feTurbulence>",
        ),
        (with(r#"style="mix-blend-mode:hue""#), "hue"),
        (
            format!(
                r#"<radialGradient id="g" fx="0.2"><stop/><stop offset="1" stop-color="red"/></radialGradient>{}"#,
                with(r#"fill="url(#g)""#)
            ),
            "focus",
        ),
        ("<foreignObject/>".into(), "<foreignObject>"),
        (with(r#"clip-path="circle(4px)""#), "circle(4px)"),
        ("<animate/>".into(), "<animate>"),
        (
            format!(
                r#"<image width="4" height="4" href="{}"/>"#,
                data_url("image/png", b"no picture")
            ),
            "<image>",
        ),
        (r##"<use href="sprites.svg#star"/>"##.into(), "sprites.svg"),
    ] {
        let picture = svg(&(body + BOX));
        assert!(
            picture.warnings().iter().any(|it| it.to_string().contains(name)),
            "{name}: {:?}",
            picture.warnings()
        );
        assert_eq!(
            render(16, 16, |it| it.draw_picture(&picture, Affine2::IDENTITY)).pixel(4, 8),
            RED
        );
    }
}

#[test]
fn a_colour_that_cannot_be_read_gives_way_to_the_one_before() {
    let picture = svg(
        r#"<style>circle { fill: var(--ink) }</style><circle cx="12" cy="8" r="4" fill="lime"/>
        <rect width="8" height="16" style="fill:red;fill:color(display-p3 1 0 0)"/>"#,
    );
    assert_eq!(picture.warnings().len(), 2);
    let image = render(16, 16, |it| it.draw_picture(&picture, Affine2::IDENTITY));
    assert_eq!([image.pixel(4, 8), image.pixel(12, 8)], [RED, GREEN]);
}

#[test]
fn a_small_file_cannot_grow_without_bound() {
    /// Each level refers to the one before.
    fn levels(count: usize, level: impl Fn(usize, usize) -> String) -> String {
        (1..=count).map(|it| level(it, it - 1)).collect()
    }
    let zigzag = "l1 1 1-1".repeat(20);
    let bodies = [
        levels(30, |it, last| {
            format!(r##"<g id="a{it}"><use href="#a{last}"/><use href="#a{last}"/></g>"##)
        }),
        format!(
            r#"<path id="p" d="M0 0{}"/>{}"#,
            zigzag.repeat(2000),
            r##"<use href="#p"/>"##.repeat(5000)
        ),
        levels(8, |it, last| {
            format!(
                r#"<marker id="m{it}"><path d="M0 0{zigzag}" marker-mid="url(#m{last})"/></marker>"#
            )
        }),
        levels(8, |it, last| {
            format!(
                r#"<style>.c{it}{{marker:url(#m{last})}}</style><marker id="m{it}"><path class="c{it}" d="M0 0{zigzag}"/></marker>"#
            )
        }),
        levels(30, |it, last| {
            format!(
                r#"<mask id="m{it}"><g fill="url(#p)">{}</g></mask>"#,
                format!(r#"<rect width="9" height="9" mask="url(#m{last})"/>"#).repeat(2)
            )
        }),
        levels(200, |it, last| format!(r#"<clipPath id="c{it}" clip-path="url(#c{last})"/>"#)),
        "<g>".repeat(5000) + &"</g>".repeat(5000),
        r#"<path d="M0 0h9000" stroke="red" stroke-dasharray="0.0001"/>"#.into(),
    ];
    let entities = format!(
        "<!DOCTYPE svg [<!ENTITY a '{}'>]>{}",
        "x".repeat(100_000),
        text(&"&a;".repeat(100_000))
    );
    for (index, file) in bodies.iter().map(|it| text(it)).chain([entities]).enumerate() {
        let error = Picture::from_bytes(file.as_bytes()).expect_err(&index.to_string());
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{index}: {error}");
    }
}
