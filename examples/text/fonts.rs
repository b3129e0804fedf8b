//! The example's fonts: the system's, or in a browser the same ones from the page's server.

use quadrille::prelude::*;

/// A family, its file, and its place in that file. The first is the terminal's, and the others are
/// fallbacks.
const FAMILIES: [(&str, &str, u32); 7] = [
    ("DejaVu Sans Mono", "DejaVuSansMono.ttf", 0),
    ("Noto Sans Arabic", "NotoSansArabic-Regular.ttf", 0),
    ("Noto Sans Hebrew", "NotoSansHebrew-Regular.ttf", 0),
    ("Noto Sans Devanagari", "NotoSansDevanagari-Regular.ttf", 0),
    ("Noto Sans Thai", "NotoSansThai-Regular.ttf", 0),
    ("Noto Sans CJK SC", "NotoSansCJK-Regular.ttc", 2),
    ("Noto Color Emoji", "NotoColorEmoji.ttf", 0),
];

pub struct Fonts {
    pub body: Font,
    pub mono: Font,
    is_complete: bool,
}

impl Fonts {
    pub fn new() -> Self {
        let installed = FAMILIES.map(|(family, _, face)| system(family, face));
        Self::of(installed, cfg!(not(target_arch = "wasm32")))
    }

    /// In a browser, takes up the server's fonts once all have come or failed.
    pub fn update(&mut self, app: &App) {
        if self.is_complete {
            return;
        }
        let loads = FAMILIES.map(|(_, file, face)| (app.load(format!("fonts/{file}")), face));
        if app.pending_loads() == 0 {
            let font = |(load, face): (Load<Font>, u32)| load.get().ok()??.face(face).ok();
            *self = Self::of(loads.map(font), true);
        }
    }

    /// The built-in font stands in for any that is missing.
    fn of([mono, others @ ..]: [Option<Font>; 7], is_complete: bool) -> Self {
        let body = others.into_iter().flatten().fold(Font::default(), |all, it| all.fallback(it));
        Self { mono: mono.unwrap_or_default().fallback(body.clone()), body, is_complete }
    }
}

fn system(_family: &str, _face: u32) -> Option<Font> {
    #[cfg(feature = "system-fonts")]
    // The one face that a browser is served too.
    if let Ok(font) = Font::system(_family).and_then(|family| family.face(_face)) {
        return Some(font);
    }
    None
}
