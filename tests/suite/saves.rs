//! Saves in memory. Those on the disk are in `window/saves.rs`.

use quadrille::ErrorKind::{Corrupt, InvalidInput, Unsupported};
use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

/// Never change it: every release must open it.
const FORMAT_1: &str = include_str!("../saves/format-1.json");

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    name: String,
    best: f64,
    seed: u64,
    at: Vec2,
    pet: Option<String>,
    bindings: String,
}

fn sample() -> Sample {
    let (name, bindings) =
        ("Zoë \"the fox\" 🦊".into(), "jump = Space, Mouse.Left, Pad.South\n".into());
    Sample { name, best: 0.1 + 0.2, seed: u64::MAX, at: vec2(1.5, -2.0), pet: None, bindings }
}

fn game() -> Headless {
    Headless::new(Config::new().size(1, 1).save_folder("game")).unwrap()
}

fn opened(game: &mut Headless, bytes: impl Into<Vec<u8>>) -> quadrille::Result<Sample> {
    game.saves().insert("slot".into(), bytes.into());
    game.app().saved("slot").map(Option::unwrap)
}

#[test]
fn the_sample_of_the_first_format_opens_also_as_editors_save_it() {
    let mut game = game();
    let utf16: Vec<u8> =
        format!("\u{feff}{FORMAT_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let edited = [
        FORMAT_1.replace('\n', "\r\n"),
        format!("\u{feff}{FORMAT_1}"),
        FORMAT_1.replace("\n  ", "\t"),
    ];
    for bytes in [FORMAT_1.into(), utf16].into_iter().chain(edited.map(Vec::from)) {
        assert_eq!(opened(&mut game, bytes).unwrap(), sample());
    }
    game.app().save("New", &sample()).unwrap();
    assert_eq!(game.saves()["new"], FORMAT_1.replace('\r', "").as_bytes());

    let changed = FORMAT_1.replace("1.5", "7");
    assert!(opened(&mut game, &*changed).unwrap_err().to_string().contains("delete the line"));
    let unchecked: String = changed.lines().filter(|it| !it.contains("checksum")).collect();
    assert_eq!(opened(&mut game, unchecked).unwrap().at, vec2(7.0, -2.0));
}

#[test]
fn no_damage_opens_as_another_value_or_is_overwritten_unasked() {
    let (mut game, whole) = (game(), FORMAT_1.trim_end().as_bytes());
    let cut = (0..whole.len()).map(|len| whole[..len].to_vec());
    let flipped = (0..whole.len() * 8).map(|bit| {
        let mut bytes = whole.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    for bytes in cut.chain(flipped).chain([vec![0; whole.len()]]) {
        let error = opened(&mut game, &*bytes).unwrap_err();
        assert!(matches!(error.kind(), Corrupt | Unsupported) && error.path().is_some(), "{error}");
        assert_eq!(game.app().save("slot", &sample()).unwrap_err().kind(), error.kind());
        assert_eq!(game.saves()["slot"], bytes);
    }
    game.app().overwrite_save("slot", &7).unwrap();
    assert_eq!(game.app().saved("slot").unwrap(), Some(7));
    game.app().delete_save("slot").and(game.app().delete_save("slot")).unwrap();
    assert_eq!(game.app().saved::<u8>("slot").unwrap(), None);
}

#[test]
fn a_save_is_not_lost_to_a_later_format_another_type_or_a_value_that_would_not_read_back() {
    let mut game = game();
    assert_eq!(
        opened(&mut game, FORMAT_1.replace(": 1,", ": 2,")).unwrap_err().kind(),
        Unsupported
    );
    assert_eq!(game.app().save("slot", &sample()).unwrap_err().kind(), Unsupported);
    opened(&mut game, FORMAT_1).unwrap();
    let app = game.app();
    assert_eq!(app.save("slot", &1).unwrap_err().kind(), InvalidInput);
    let error =
        app.overwrite_save("slot", &Sample { best: f64::INFINITY, ..sample() }).unwrap_err();
    assert!(error.kind() == InvalidInput && error.to_string().contains("infinite"), "{error}");
    assert_eq!(app.saved("SLOT").unwrap(), Some(sample()));
}

#[test]
fn a_name_that_could_leave_its_folder_is_refused_and_a_game_must_have_one() {
    let (mut game, long) = (game(), "a".repeat(65));
    for name in
        ["", ".", "..", "../a", "a/b", "a\\b", "/a", "C:a", "a.b", "a\0", "é", "NUL", "com1", &long]
    {
        let app = game.app();
        let errors =
            [app.save(name, &1).err(), app.saved::<u8>(name).err(), app.delete_save(name).err()];
        assert_eq!(errors.map(|it| it.map(|it| it.kind())), [Some(InvalidInput); 3], "{name:?}");
        assert_eq!(
            Headless::new(Config::new().save_folder(name)).unwrap_err().kind(),
            InvalidInput
        );
    }
    assert!(game.saves().is_empty());
    let error = crate::screen::screen(1, 1).app().save("slot", &1).unwrap_err();
    assert!(error.to_string().contains("Config::save_folder"), "{error}");
}
