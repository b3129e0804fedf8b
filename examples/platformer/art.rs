//! The pictures, the font, the sounds and the level, which all come from `assets`.

use quadrille::prelude::*;
use quadrille::{Asset, Result};

/// The size of the screen, in the game's own pixels.
pub const VIEW: Vec2 = vec2(320.0, 180.0);
pub const GOLD: Color = Color::hex(0xffdc60);
pub const FLAME: Color = Color::hex(0xff9440);
pub const CREAM: Color = Color::hex(0xfff4e0);
pub const VIOLET: Color = Color::hex(0xd070f0);
pub const INK: Color = Color::hex(0x1a1226);

pub struct Art {
    pub level: Level,
    pub fox: SpriteSheet,
    pub enemies: SpriteSheet,
    pub icons: SpriteSheet,
    pub props: SpriteSheet,
    pub font: Font,
    pub music: Sound,
    pub jump: Sound,
    pub ember: Sound,
    pub hurt: Sound,
    pub blip: Sound,
}

fn load<T: Asset + Clone>(app: &App, name: &str) -> Result<Option<T>> {
    Ok(app.load(format!("examples/platformer/assets/{name}")).get()?.cloned())
}

impl Art {
    /// None until every file has come.
    pub fn load(app: &App) -> Result<Option<Self>> {
        let sheet = |name, width, height| {
            load(app, name)?.map(|it| SpriteSheet::grid(&it, width, height)).transpose()
        };
        let (level, font) = (load(app, "level.tmx")?, load(app, "font.fnt")?);
        let (fox, enemies) = (sheet("fox.png", 16, 16)?, sheet("enemies.png", 16, 16)?);
        let (icons, props) = (sheet("icons.png", 9, 9)?, sheet("props.png", 16, 32)?);
        let (music, jump) = (load(app, "music.ogg")?, load(app, "jump.wav")?);
        let (ember, hurt, blip) =
            (load(app, "ember.wav")?, load(app, "hurt.wav")?, load(app, "blip.wav")?);
        let all = || {
            Some(Self {
                level: level?,
                fox: fox?,
                enemies: enemies?,
                icons: icons?,
                props: props?,
                font: font?,
                music: music?,
                jump: jump?,
                ember: ember?,
                hurt: hurt?,
                blip: blip?,
            })
        };
        Ok(all())
    }
}
