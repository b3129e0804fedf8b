//! What each scene holds and how it changes. Every library gets this same data.

use std::f32::consts::TAU;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub const WIDTH: u32 = 1280;
pub const HEIGHT: u32 = 720;
pub const TEXTURE_COUNT: usize = 8;
pub const TEXTURE_SIDE: u32 = 32;

/// The number of sprites in the unbatchable scene, and their centre.
pub const STACK: (usize, [f32; 2]) = (5_000, [100.0, 60.0]);
/// What its two shaders make of a texel `t`.
pub const SHADERS: [&str; 2] = ["vec4(t.r, 0.0, 0.0, t.a)", "vec4(0.0, t.g, 0.0, t.a)"];

/// The points in each line of the plot.
pub const SERIES_LENGTH: usize = 2_000;
/// The terminal's cells in a row, and the background of every third.
pub const COLUMNS: usize = 160;
pub const CELL_BACKGROUND: [u8; 4] = [0, 82, 172, 255];

const MARGIN: f32 = 8.0;
const LINE_LENGTH: usize = 200;
/// How many different lines there are to show.
const LINE_POOL: usize = 65_536;
/// What the lines of code are made of. A coding font joins many of the operators.
const WORDS: &str = "let _mut _self._if _match _fn _return _Some(_None_) _; _, _{ _} _= _=> _-> _!= _== _::_&\
    _.._// _0_42 _index _buffer_offset _Result<_> _iter()_.map(_|x| _width _count ";

#[derive(Clone, Copy, PartialEq)]
pub enum Scene {
    /// Nothing: the cost of clearing and presenting.
    Empty,
    /// 100,000 moving, rotated, tinted 8x8 sprites of one texture.
    Sprites,
    /// 10,000 moving 8x8 sprites that cycle through eight textures.
    Interleaved,
    /// 100 lines of 200 characters.
    Text,
    /// The same, with every line different in each frame.
    TextChanging,
    /// 2,000 widgets, one by one: a rectangle, a line, an icon and a label.
    Ui,
    /// 20,000 moving circles of radius 4.
    Shapes,
    /// 5,000 8x8 sprites in one place, under two fragment shaders in turn.
    Unbatchable,
    /// 920 ground tiles, then 3,000 units: a shadow, a sprite, two bars, and a number on every tenth.
    Horde,
    /// 2,000 moving, turning heptagons, filled and outlined.
    Asteroids,
    /// 20,000 moving lines, 1.5 pixels wide.
    Sparks,
    /// One ellipse, then 500 translucent sprites of 192 pixels.
    Smoke,
    /// 10 changing translucent polylines of 2,000 points, 2 pixels wide.
    Plot,
    /// 480 rounded rectangles, each with a border and a label.
    Cards,
    /// 160x45 changing cells, each with its colour, a third with a background.
    Terminal,
    /// 55 changing lines of 200 characters in Fira Code.
    Code,
}

impl Scene {
    pub const ALL: [(&str, Self); 16] = [
        ("empty", Self::Empty),
        ("sprites", Self::Sprites),
        ("interleaved", Self::Interleaved),
        ("text", Self::Text),
        ("text-changing", Self::TextChanging),
        ("ui", Self::Ui),
        ("shapes", Self::Shapes),
        ("unbatchable", Self::Unbatchable),
        ("horde", Self::Horde),
        ("asteroids", Self::Asteroids),
        ("sparks", Self::Sparks),
        ("smoke", Self::Smoke),
        ("plot", Self::Plot),
        ("cards", Self::Cards),
        ("terminal", Self::Terminal),
        ("code", Self::Code),
    ];

    pub fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|(known, _)| *known == name);
        found.map(|(_, scene)| *scene).ok_or_else(|| {
            let names = Self::ALL.map(|(name, _)| name).join(", ");
            format!("there is no scene {name:?}; the scenes are {names}")
        })
    }

    /// Pixels to the em.
    pub fn font_size(self) -> f32 {
        match self {
            Self::Horde | Self::Cards | Self::Terminal => 13.0,
            Self::Code => 10.0,
            _ => 7.0,
        }
    }

    /// The TrueType file that a variable names, or else the scene's own where Debian puts it.
    pub fn font(self) -> Result<Vec<u8>, String> {
        let (variable, file) = match self {
            Self::Code => ("BENCH_CODE_FONT", "firacode/FiraCode-Regular.ttf"),
            _ => ("BENCH_FONT", "dejavu/DejaVuSansMono.ttf"),
        };
        let default = || Path::new("/usr/share/fonts/truetype").join(file);
        let path = std::env::var_os(variable).map_or_else(default, PathBuf::from);
        std::fs::read(&path).map_err(|error| {
            let remedy =
                format!("run scripts/setup, or set {variable} to a monospaced TrueType file");
            format!("{}: {error}; {remedy}", path.display())
        })
    }
}

/// A moving thing, placed by its centre.
pub struct Body {
    pub x: f32,
    pub y: f32,
    /// Radians.
    pub rotation: f32,
    pub color: [u8; 4],
    /// Pixels a frame.
    pub velocity: [f32; 2],
}

/// A still thing in a grid, placed by its top left corner.
pub struct Widget {
    pub x: f32,
    pub y: f32,
    pub color: [u8; 4],
    pub label: String,
}

pub struct Workload {
    pub scene: Scene,
    pub bodies: Vec<Body>,
    pub widgets: Vec<Widget>,
    /// Random ASCII. Each line is a window into it.
    letters: String,
    /// A noisy wave. Each series of the plot is a window into it.
    wave: Vec<f32>,
    scroll: usize,
}

impl Workload {
    pub fn new(scene: Scene) -> Self {
        let bodies = match scene {
            Scene::Sprites => 100_000,
            Scene::Shapes | Scene::Sparks => 20_000,
            Scene::Interleaved => 10_000,
            Scene::Horde => 3_000,
            Scene::Asteroids => 2_000,
            Scene::Smoke => 500,
            _ => 0,
        };
        let mut random = Random(12_345);
        let bodies = (0..bodies).map(|_| Body::new(&mut random)).collect();
        let widgets = Widget::all(scene, &mut random);
        let (mut letters, words) = (String::new(), Vec::from_iter(WORDS.split('_')));
        while letters.len() < LINE_POOL + LINE_LENGTH {
            match scene {
                Scene::Code => letters += words[random.within(0.0..words.len() as f32) as usize],
                _ => letters.push(char::from(random.within(33.0..127.0) as u8)),
            }
        }
        let height = |at| 24.0 * (at as f32 * TAU / 512.0).sin() + random.within(0.0..8.0);
        Self { scene, bodies, widgets, letters, wave: (0..4096).map(height).collect(), scroll: 0 }
    }

    /// Moves on by one frame.
    pub fn advance(&mut self) {
        self.bodies.iter_mut().for_each(Body::advance);
        self.scroll += usize::from(self.scene != Scene::Text);
    }

    /// The left edge, top edge and text of each line of the text scenes.
    pub fn lines(&self) -> impl Iterator<Item = (f32, f32, &str)> {
        let (count, pitch) = if self.scene == Scene::Code { (55, 13) } else { (100, 7) };
        (0..count).map(move |row| (MARGIN, MARGIN + (pitch * row) as f32, self.line(row)))
    }

    pub fn line(&self, row: usize) -> &str {
        &self.letters[(row * 613 + self.scroll) % LINE_POOL..][..LINE_LENGTH]
    }

    /// The points of one of the plot's lines.
    pub fn series(&self, row: usize) -> impl Iterator<Item = [f32; 2]> {
        let step = (WIDTH as f32 - 2.0 * MARGIN) / SERIES_LENGTH as f32;
        (0..SERIES_LENGTH).map(move |at| {
            let height = self.wave[(at + self.scroll + row * 397) % 4096];
            [MARGIN + step * at as f32, 45.0 + 70.0 * row as f32 + height]
        })
    }

    /// The top left corners of the ground's tiles.
    pub fn tiles() -> impl Iterator<Item = [f32; 2]> {
        (0..40 * 23).map(|at| [at % 40, at / 40].map(|steps| (steps * TEXTURE_SIDE) as f32))
    }
}

impl Body {
    const XS: Range<f32> = MARGIN..WIDTH as f32 - MARGIN;
    const YS: Range<f32> = MARGIN..HEIGHT as f32 - MARGIN;

    fn new(random: &mut Random) -> Self {
        Self {
            x: random.within(Self::XS),
            y: random.within(Self::YS),
            rotation: random.within(0.0..TAU),
            velocity: [random.within(-1.0..1.0), random.within(-1.0..1.0)],
            color: random.color(64.0..255.0),
        }
    }

    fn advance(&mut self) {
        let [dx, dy] = &mut self.velocity;
        for (position, speed, bounds) in [(&mut self.x, dx, Self::XS), (&mut self.y, dy, Self::YS)]
        {
            *position += *speed;
            if !bounds.contains(position) {
                *speed = -*speed;
            }
        }
        self.rotation += 0.01;
        if self.rotation > TAU {
            self.rotation -= TAU;
        }
    }
}

impl Widget {
    /// Those of a scene. The horde's are the numbers over its units, and the plot's are its lines.
    fn all(scene: Scene, random: &mut Random) -> Vec<Self> {
        let (count, columns, [width, height], channels) = match scene {
            Scene::Ui => (2_000, 32, [40, 11], 32.0..127.5),
            Scene::Cards => (480, 16, [80, 24], 32.0..127.5),
            Scene::Terminal => (45 * COLUMNS, COLUMNS, [8, 16], 64.0..255.0),
            Scene::Horde => (300, 1, [0, 0], 64.0..255.0),
            Scene::Plot => (10, 1, [0, 0], 64.0..255.0),
            _ => return Vec::new(),
        };
        let widget = |index: usize| Self {
            x: (index % columns * width) as f32,
            y: (index / columns * height) as f32,
            color: random.color(channels.clone()),
            label: match scene {
                Scene::Cards => format!("Card{index:03}"),
                Scene::Horde => (10 + index * 70 % 990).to_string(),
                _ => format!("W{index:05}"),
            },
        };
        (0..count).map(widget).collect()
    }
}

/// The straight-alpha RGBA of a 2x2 chequer with transparent corners, in a colour for each index.
pub fn texture(index: usize) -> Vec<u8> {
    let texel = |x: u32, y: u32| {
        let shade = if (x < 16) == (y < 16) { 170 } else { 255 };
        let [r, g, b] = [1, 2, 4].map(|bit| if index & bit == 0 { shade } else { shade / 3 });
        let inside = (x as f32 - 15.5).hypot(y as f32 - 15.5) < 19.0;
        [r, g, b, if inside { 255 } else { 0 }]
    };
    (0..TEXTURE_SIDE.pow(2)).flat_map(|i| texel(i % TEXTURE_SIDE, i / TEXTURE_SIDE)).collect()
}

/// `color` with another alpha.
pub fn faded([r, g, b, _]: [u8; 4], alpha: u8) -> [u8; 4] {
    [r, g, b, alpha]
}

/// Xorshift, so that the data is the same everywhere.
struct Random(u32);

impl Random {
    fn within(&mut self, range: Range<f32>) -> f32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        let unit = (self.0 >> 8) as f32 / (1 << 24) as f32;
        range.start + unit * (range.end - range.start)
    }

    fn color(&mut self, channels: Range<f32>) -> [u8; 4] {
        let [r, g, b] = std::array::from_fn(|_| self.within(channels.clone()) as u8);
        [r, g, b, 255]
    }
}
