//! What each scene holds and how it changes. Every library gets this same data.

use std::f32::consts::TAU;
use std::ops::Range;
use std::path::PathBuf;

pub const WIDTH: u32 = 1280;
pub const HEIGHT: u32 = 720;
pub const TEXTURE_COUNT: usize = 8;
pub const TEXTURE_SIDE: u32 = 32;
/// Pixels to the em, and also from one line to the next.
pub const FONT_SIZE: f32 = 7.0;

/// The number of sprites in the unbatchable scene, and their centre.
pub const STACK: (usize, [f32; 2]) = (5_000, [100.0, 60.0]);
/// What its two shaders make of a texel `t`.
pub const SHADERS: [&str; 2] = ["vec4(t.r, 0.0, 0.0, t.a)", "vec4(0.0, t.g, 0.0, t.a)"];

const MARGIN: f32 = 8.0;
const LINE_COUNT: usize = 100;
const LINE_LENGTH: usize = 200;
/// How many different lines there are to show.
const LINE_POOL: usize = 65_536;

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
    /// 5,000 8x8 sprites in one place, under two fragment shaders in turn: a draw call for each.
    Unbatchable,
}

impl Scene {
    pub const ALL: [(&str, Self); 8] = [
        ("empty", Self::Empty),
        ("sprites", Self::Sprites),
        ("interleaved", Self::Interleaved),
        ("text", Self::Text),
        ("text-changing", Self::TextChanging),
        ("ui", Self::Ui),
        ("shapes", Self::Shapes),
        ("unbatchable", Self::Unbatchable),
    ];

    pub fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|(known, _)| *known == name);
        found.map(|(_, scene)| *scene).ok_or_else(|| {
            let names = Self::ALL.map(|(name, _)| name).join(", ");
            format!("there is no scene {name:?}; the scenes are {names}")
        })
    }
}

/// A sprite or circle, placed by its centre.
pub struct Body {
    pub x: f32,
    pub y: f32,
    /// Radians.
    pub rotation: f32,
    pub color: [u8; 4],
    /// Pixels a frame.
    velocity: [f32; 2],
}

/// A 39x10 widget, placed by its top left corner.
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
    /// Random printable ASCII. Each line is a window into it.
    letters: String,
    scroll: usize,
}

impl Workload {
    pub fn new(scene: Scene) -> Self {
        let (bodies, widgets) = match scene {
            Scene::Empty | Scene::Text | Scene::TextChanging | Scene::Unbatchable => (0, 0),
            Scene::Sprites => (100_000, 0),
            Scene::Interleaved => (10_000, 0),
            Scene::Ui => (0, 2_000),
            Scene::Shapes => (20_000, 0),
        };
        let mut random = Random(12_345);
        Self {
            scene,
            bodies: (0..bodies).map(|_| Body::new(&mut random)).collect(),
            widgets: (0..widgets).map(|index| Widget::new(index, &mut random)).collect(),
            letters: (0..LINE_POOL + LINE_LENGTH)
                .map(|_| char::from(random.within(33.0..127.0) as u8))
                .collect(),
            scroll: 0,
        }
    }

    /// Moves on by one frame.
    pub fn advance(&mut self) {
        self.bodies.iter_mut().for_each(Body::advance);
        self.scroll += usize::from(self.scene == Scene::TextChanging);
    }

    /// The left edge, top edge and text of each line of the text scenes.
    pub fn lines(&self) -> impl Iterator<Item = (f32, f32, &str)> {
        (0..LINE_COUNT).map(|row| {
            let start = (row * 613 + self.scroll) % LINE_POOL;
            (MARGIN, MARGIN + FONT_SIZE * row as f32, &self.letters[start..start + LINE_LENGTH])
        })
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
    fn new(index: u32, random: &mut Random) -> Self {
        Self {
            x: (index % 32 * 40) as f32,
            y: (index / 32 * 11) as f32,
            color: random.color(32.0..127.5),
            label: format!("W{index:05}"),
        }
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

/// The TrueType file that `BENCH_FONT` names, or else DejaVu Sans Mono where Debian puts it.
pub fn font() -> Result<Vec<u8>, String> {
    let default = "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf";
    let path = PathBuf::from(std::env::var_os("BENCH_FONT").unwrap_or(default.into()));
    std::fs::read(&path).map_err(|error| {
        let remedy = "run scripts/setup, or set BENCH_FONT to a monospaced TrueType file";
        format!("{}: {error}; {remedy}", path.display())
    })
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
