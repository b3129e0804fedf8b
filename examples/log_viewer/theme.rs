//! The colours.

use quadrille::Color;

pub const PAGE: Color = Color::hex(0x11141c);
pub const BAR: Color = Color::hex(0x191d29);
pub const EDGE: Color = Color::hex(0x282e40);
pub const FAINT: Color = Color::hex(0x525b76);
pub const MUTED: Color = Color::hex(0x8b94b0);
pub const TEXT: Color = Color::hex(0xc5cce0);
pub const BRIGHT: Color = Color::hex(0xffffff);
pub const ACCENT: Color = Color::hex(0xffc861);
pub const ALERT: Color = Color::hex(0xff7b8a);
pub const SELECTION: Color = Color::hex(0x5b8cff).with_alpha(0.35);

/// Black, red, green, yellow, blue, magenta, cyan and white, then their bright forms.
pub const PALETTE: [u32; 16] = [
    0x1b1f2b, 0xf0616f, 0x7ccf8a, 0xe8bb66, 0x6ca4f8, 0xbd8ff5, 0x5cc8d7, 0xc5cce0, //
    0x6b7490, 0xff8d98, 0xa2ecad, 0xffd98c, 0x97c1ff, 0xd8b6ff, 0x8be6f2, 0xffffff,
];
