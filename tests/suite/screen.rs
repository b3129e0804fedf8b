//! Drawing on real GL, and looking at the result.

use quadrille::ErrorKind;
use quadrille::prelude::*;

pub type Pixel = [u8; 4];

pub const BLACK: Pixel = [0, 0, 0, 255];
pub const WHITE: Pixel = [255; 4];
pub const RED: Pixel = [255, 0, 0, 255];
pub const GREEN: Pixel = [0, 255, 0, 255];
pub const BLUE: Pixel = [0, 0, 255, 255];

/// The backend that `SUITE_BACKEND` names, or OpenGL.
pub fn backend() -> Backend {
    std::env::var("SUITE_BACKEND").map_or(Backend::OpenGl, |name| name.parse().unwrap())
}

pub fn base_config() -> Config {
    Config::new().backend(backend())
}

pub fn is_gl() -> bool {
    backend() == Backend::OpenGl
}

/// For a test of what only OpenGL can do.
pub fn gl_screen(width: u32, height: u32) -> Headless {
    Headless::new(Config::new().size(width, height)).unwrap()
}

pub fn screen(width: u32, height: u32) -> Headless {
    Headless::new(base_config().size(width, height)).unwrap()
}

/// One frame on a new screen.
pub fn render(width: u32, height: u32, draw: impl FnOnce(&mut Canvas)) -> Image {
    screen(width, height).render(draw).unwrap()
}

/// The figures of one frame on a new screen.
pub fn stats(config: Config, draw: impl FnOnce(&mut Canvas)) -> Stats {
    let mut screen = Headless::new(config).unwrap();
    screen.render(draw).unwrap();
    screen.stats().clone()
}

pub fn solid(width: u32, height: u32, color: Color) -> Texture {
    Texture::new(Image::filled(width, height, color).unwrap())
}

/// An opaque image in which neighbouring texels differ widely.
pub fn pattern(width: u32, height: u32) -> Image {
    let texel = |x: u32, y: u32| {
        Color::rgba8((x * 97 + y * 13) as u8, (y * 89 + 40) as u8, ((x ^ y) * 57) as u8, 255)
    };
    Image::from_fn(width, height, texel).unwrap()
}

pub fn pixels(image: &Image) -> impl Iterator<Item = (u32, u32, Pixel)> {
    let row = move |y| (0..image.width()).map(move |x| (x, y, image.pixel(x, y)));
    (0..image.height()).flat_map(row)
}

pub fn centre(x: u32, y: u32) -> Vec2 {
    vec2(x as f32 + 0.5, y as f32 + 0.5)
}

/// The red channel summed, in whole pixels: the area of white drawn on black.
pub fn ink(image: &Image) -> f32 {
    pixels(image).map(|(.., pixel)| f32::from(pixel[0]) / 255.0).sum()
}

/// The smallest rectangle that holds every pixel that is not black.
pub fn ink_bounds(image: &Image) -> Option<Rect> {
    let lit = pixels(image).filter(|(.., pixel)| *pixel != BLACK);
    lit.map(|(x, y, _)| Rect::new(x as f32, y as f32, 1.0, 1.0)).reduce(Rect::union)
}

pub fn distance(a: Pixel, b: Pixel) -> u8 {
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

#[track_caller]
pub fn assert_near(found: Pixel, wanted: Pixel) {
    assert!(distance(found, wanted) <= 1, "found {found:?}, wanted {wanted:?}");
}

/// Checks each pixel for which `wanted` has a value.
#[track_caller]
pub fn assert_pixels<P: Into<Option<Pixel>>>(
    image: &Image,
    tolerance: u8,
    wanted: impl Fn(u32, u32) -> P,
) {
    let mut checked = 0;
    for (x, y, found) in pixels(image) {
        let Some(wanted) = wanted(x, y).into() else { continue };
        assert!(distance(found, wanted) <= tolerance, "at {x}, {y}: {found:?}, wanted {wanted:?}");
        checked += 1;
    }
    assert!(checked > 0, "no pixel was checked");
}

#[track_caller]
pub fn assert_same(found: &Image, wanted: &Image, tolerance: u8) {
    assert_eq!(found.size(), wanted.size());
    assert_pixels(found, tolerance, |x, y| wanted.pixel(x, y));
}

/// `color` on the pixels of `area`, and black elsewhere.
pub fn only_in(area: Rect, color: Pixel) -> impl Fn(u32, u32) -> Pixel {
    move |x, y| if area.contains(centre(x, y)) { color } else { BLACK }
}

/// The range that a variable gives, as in `SEEDS=100..5000`.
pub fn range_from_env(name: &str) -> Option<std::ops::Range<u64>> {
    let range = std::env::var(name).ok()?;
    let (first, end) = range.split_once("..").unwrap_or_else(|| panic!("{name} is not a range"));
    Some(first.parse().unwrap()..end.parse().unwrap())
}

/// A seeded source of random numbers (SplitMix64).
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((mixed >> 32) * u64::from(limit)) >> 32) as u32
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.below(1 << 24) as f32 / (1 << 24) as f32)
    }

    pub fn one_in(&mut self, n: u32) -> bool {
        self.below(n) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len() as u32) as usize]
    }

    pub fn point(&mut self, size: Vec2) -> Vec2 {
        vec2(self.range(0.0, size.x), self.range(0.0, size.y))
    }
}

/// The kind of error for a broken file whose format is behind a feature.
pub fn unreadable(is_feature_on: bool) -> ErrorKind {
    if is_feature_on { ErrorKind::Corrupt } else { ErrorKind::Unsupported }
}

/// Changes no pixel. With `is_apart` it uses a material, and a group with one in it shares no surface.
pub fn keep_group_apart(group: &mut Canvas, at: Vec2, is_apart: bool) {
    let same = Material::new("vec4 fragment(Fragment f) { return f.color; }").unwrap();
    let group = if is_apart { group.material(&same) } else { group };
    group.blend(Blend::Add).draw_rect(Rect::from_top_left(at, Vec2::ONE), Color::BLACK);
}

/// What the next frame reads from its input.
pub fn seen<T>(screen: &mut Headless, read: impl FnOnce(&Input) -> T) -> T {
    let mut value = None;
    screen.step(|_, app| value = Some(read(app.input()))).unwrap();
    value.unwrap()
}
