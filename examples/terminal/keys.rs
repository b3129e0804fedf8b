//! What xterm sends for each key.

use quadrille::prelude::*;

pub fn bytes(typed: Typed, screen: &vt100::Screen, app: &App) -> String {
    use Key::*;
    let (key, held) = match typed {
        Typed::Char(character) => return character.into(),
        Typed::Key(key, held) => (key, held),
        _ => return String::new(),
    };
    let place = |keys: &[Key]| keys.iter().position(|it| *it == key).map(|index| index as u8);
    let letters = [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z];
    let numbered = [Insert, Delete, PageUp, PageDown, F5, F6, F7, F8, F9, F10, F11];

    if key == V && held == Modifiers::CONTROL | Modifiers::SHIFT {
        // An escape in the text could end the brackets early.
        let text = app.clipboard().unwrap_or_default().replace('\x1b', "");
        if screen.bracketed_paste() { format!("\x1b[200~{text}\x1b[201~") } else { text }
    } else if let Some(letter) = place(&letters) {
        match held {
            Modifiers::CONTROL => char::from(letter + 1).into(),
            Modifiers::ALT => format!("\x1b{}", char::from(b'a' + letter)),
            _ => String::new(),
        }
    } else if let Some(index) = place(&[Up, Down, Right, Left, Home, End]) {
        let start = if screen.application_cursor() { 'O' } else { '[' };
        format!("\x1b{start}{}", char::from(b"ABCDHF"[usize::from(index)]))
    } else if let Some(index) = place(&[F1, F2, F3, F4]) {
        format!("\x1bO{}", char::from(b'P' + index))
    } else if let Some(index) = place(&numbered) {
        format!("\x1b[{}~", [2, 3, 5, 6, 15, 17, 18, 19, 20, 21, 23][usize::from(index)])
    } else {
        let single = place(&[Enter, NumpadEnter, Tab, Backspace, Escape]);
        single
            .map(|index| char::from(b"\r\r\t\x7f\x1b"[usize::from(index)]).into())
            .unwrap_or_default()
    }
}
