//! What xterm sends for each key, with Alt as an escape before it.

use quadrille::prelude::*;

/// The shell gets F12, which would open the frame debugger.
pub const DEBUGGER_KEY: Option<Key> = None;

/// The keys that make a character, and what a US keyboard has on each, without and with Shift.
const CHARACTER_KEYS: ([Key; 63], [&[u8; 63]; 2]) = {
    use Key::*;
    #[rustfmt::skip]
    let keys = [
        A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
        Apostrophe, Comma, Minus, Period, Slash, Semicolon, Equal,
        LeftBracket, RightBracket, Backslash, Backquote, Space,
        Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9,
        NumpadDecimal, NumpadDivide, NumpadMultiply, NumpadSubtract, NumpadAdd,
    ];
    let plain = b"abcdefghijklmnopqrstuvwxyz0123456789',-./;=[]\\` 0123456789./*-+";
    (keys, [plain, b"ABCDEFGHIJKLMNOPQRSTUVWXYZ)!@#$%^&*(\"<_>?:+{}|~ 0123456789./*-+"])
};

/// For all that was typed since the last frame.
pub fn bytes(screen: &vt100::Screen, app: &App) -> String {
    let is_chord = |typed| match typed {
        Typed::Key(_, held) => held.contains(Modifiers::CONTROL | Modifiers::ALT),
        _ => false,
    };
    // Control and Alt together can give a `Char` too, since that is AltGr on Windows.
    let takes_text = !app.input().typed().any(is_chord);
    let sent = app.input().typed().filter_map(|typed| match typed {
        Typed::Char(character) => takes_text.then(|| character.into()),
        Typed::Key(Key::V, held) if held == Modifiers::CONTROL | Modifiers::SHIFT => {
            // An escape in the text could end the brackets early.
            let text = app.clipboard()?.replace('\x1b', "");
            Some(if screen.bracketed_paste() { format!("\x1b[200~{text}\x1b[201~") } else { text })
        }
        Typed::Key(key, held) => sequence(key, held, screen).or_else(|| single(key, held)),
        _ => None,
    });
    sent.collect()
}

/// For a key that has an escape sequence, in which a number gives the modifiers.
fn sequence(key: Key, held: Modifiers, screen: &vt100::Screen) -> Option<String> {
    use Key::*;
    let bits = [(Modifiers::SHIFT, 1), (Modifiers::ALT, 2), (Modifiers::CONTROL, 4)];
    let modifiers = 1 + bits.iter().filter(|it| held.contains(it.0)).map(|it| it.1).sum::<u8>();
    let place = |keys: &[Key]| keys.iter().position(|it| *it == key);

    if let Some(index) = place(&[Up, Down, Right, Left, Home, End, F1, F2, F3, F4]) {
        let letter = char::from(b"ABCDHFPQRS"[index]);
        return Some(match modifiers {
            1 if letter >= 'P' || screen.application_cursor() => format!("\x1bO{letter}"),
            1 => format!("\x1b[{letter}"),
            _ => format!("\x1b[1;{modifiers}{letter}"),
        });
    } else if key == Tab && held.contains(Modifiers::SHIFT) {
        return Some("\x1b[Z".into());
    }
    let index =
        place(&[Insert, Delete, PageUp, PageDown, F5, F6, F7, F8, F9, F10, F11, F12, Menu])?;
    let number = [2, 3, 5, 6, 15, 17, 18, 19, 20, 21, 23, 24, 29][index];
    Some(match modifiers {
        1 => format!("\x1b[{number}~"),
        _ => format!("\x1b[{number};{modifiers}~"),
    })
}

/// For a key that is one byte. None if it comes as a `Typed::Char`.
fn single(key: Key, held: Modifiers) -> Option<String> {
    let (control, alt) = (held.contains(Modifiers::CONTROL), held.contains(Modifiers::ALT));
    let byte = match key {
        Key::Enter | Key::NumpadEnter => b'\r',
        Key::Tab => b'\t',
        Key::Escape => 0x1b,
        Key::Backspace if control => 0x08,
        Key::Backspace => 0x7f,
        // A Mac's Option key makes characters.
        _ if !control && (!alt || cfg!(target_os = "macos")) => return None,
        _ => {
            let (keys, characters) = CHARACTER_KEYS;
            let index = keys.iter().position(|it| *it == key)?;
            let character = characters[usize::from(held.contains(Modifiers::SHIFT))][index];
            if control { with_control(character) } else { character }
        }
    };
    Some(alt.then_some('\x1b').into_iter().chain([char::from(byte)]).collect())
}

fn with_control(character: u8) -> u8 {
    match character {
        b'@'..=b'~' | b' ' => character & 0x1f,
        b'2' => 0,
        b'3'..=b'7' => character - b'3' + 0x1b,
        b'/' => 0x1f,
        b'8' | b'?' => 0x7f,
        _ => character,
    }
}

/// The bytes are those that xterm 379 sends with `metaSendsEscape` on and `backarrowKey` off.
#[test]
#[cfg(not(target_os = "macos"))]
fn keys_with_modifiers_are_sent_as_xterm_sends_them() -> quadrille::Result<()> {
    use Key::*;
    let (control, shift, alt) = (LeftControl, LeftShift, LeftAlt);
    let (mut window, mut parser) =
        (Headless::new(Config::new().debugger_key(DEBUGGER_KEY))?, vt100::Parser::default());
    let mut sent = |held: &[Key], key, text, parser: &vt100::Parser| {
        held.iter().for_each(|it| _ = window.input().press(*it));
        window.input().tap(key).type_text(text);
        held.iter().for_each(|it| _ = window.input().release(*it));
        let mut sent = String::new();
        window.step(|_, app| sent = bytes(parser.screen(), app)).map(|()| sent)
    };
    type Sends = [(Key, &'static str)];
    #[rustfmt::skip]
    let cases: [(&[Key], &Sends); 7] = [
        (&[], &[(Up, "\x1b[A"), (F1, "\x1bOP"), (F12, "\x1b[24~"), (Menu, "\x1b[29~"), (A, "")]),
        (&[shift], &[(Tab, "\x1b[Z"), (Enter, "\r"), (Backspace, "\x7f"), (F5, "\x1b[15;2~")]),
        (&[control], &[
            (C, "\x03"), (LeftBracket, "\x1b"), (Backslash, "\x1c"), (RightBracket, "\x1d"),
            (Space, "\0"), (Backquote, "\0"), (Digit1, "1"), (Digit2, "\0"), (Digit3, "\x1b"),
            (Digit7, "\x1f"), (Digit8, "\x7f"), (Slash, "\x1f"), (Minus, "-"), (Backspace, "\x08"),
            (Right, "\x1b[1;5C"), (Home, "\x1b[1;5H"), (F1, "\x1b[1;5P"), (Delete, "\x1b[3;5~"),
        ]),
        (&[control, shift], &[
            (A, "\x01"), (Digit2, "\0"), (Digit3, "#"), (Digit6, "\x1e"), (Minus, "\x1f"),
            (Slash, "\x7f"), (Backquote, "\x1e"), (Tab, "\x1b[Z"), (Up, "\x1b[1;6A"),
        ]),
        (&[alt], &[
            (Period, "\x1b."), (Space, "\x1b "), (Digit1, "\x1b1"), (Backspace, "\x1b\x7f"),
            (Escape, "\x1b\x1b"), (Tab, "\x1b\t"), (Left, "\x1b[1;3D"),
        ]),
        (&[alt, shift], &[(A, "\x1bA"), (Period, "\x1b>"), (Tab, "\x1b[Z")]),
        (&[control, alt], &[(A, "\x1b\x01"), (Space, "\x1b\0"), (Backspace, "\x1b\x08")]),
    ];
    for (held, keys) in cases {
        for (key, wanted) in keys {
            assert_eq!(sent(held, *key, "", &parser)?, *wanted, "{held:?} and {key:?}");
        }
    }
    assert_eq!(sent(&[shift], A, "A", &parser)?, "A");
    assert_eq!(sent(&[control, alt], Period, ".", &parser)?, "\x1b.");
    parser.process(b"\x1b[?1h");
    assert_eq!(
        [sent(&[], Up, "", &parser)?, sent(&[alt], Up, "", &parser)?],
        ["\x1bOA", "\x1b[1;3A"]
    );
    Ok(())
}
