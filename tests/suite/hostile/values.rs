//! Values of every type that a call takes, some of them hostile.

use quadrille::prelude::*;

use crate::screen::Random;

/// The side of the view.
pub const SIDE: u32 = 24;

#[rustfmt::skip]
const HOSTILE: [f32; 22] = [
    f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, f32::MIN_POSITIVE, 1e-42, 0.0,
    -0.0, -1.0, 1e-20, 1e-6, 4096.0, 32_768.0, 65_536.0, -70_000.0, 16_777_216.0, 2_147_483_648.0,
    -3e9, 1e19, -1e30, 1e30,
];

const TEXTS: [&str; 8] = [
    "",
    "a",
    "to be",
    "\n\n\t \r\n",
    "a b\tc\nd",
    "\0\u{202e}ab\u{5d0}\u{5d1}\u{200d}",
    "e\u{301}\u{301}\u{301}\u{10ffff}",
    "\u{4e2d}\u{2502}\u{1f600}",
];

pub struct Values {
    pub random: Random,
    /// One number in this many is hostile.
    rarity: u32,
}

impl Values {
    pub fn new(seed: u64) -> Self {
        let mut random = Random(seed);
        Self { rarity: *random.pick(&[4, 12, 40, 200]), random }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.random.below(limit as u32) as usize
    }

    pub fn flag(&mut self) -> bool {
        self.random.one_in(2)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.random.pick(items).clone()
    }

    /// `value`, or one time in three what `change` makes of it.
    pub fn maybe<T>(&mut self, value: T, change: impl FnOnce(T, &mut Self) -> T) -> T {
        if self.random.one_in(3) { change(value, self) } else { value }
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.pick(&[0, 1, 2, 3, 3, 4, 4, 5, 9])).map(|_| item(self)).collect()
    }

    pub fn within(&mut self, low: f32, high: f32) -> f32 {
        match self.random.one_in(self.rarity) {
            true => self.pick(&HOSTILE),
            false if high > 4.0 && self.flag() => self.random.range(low, high).round(),
            false => self.random.range(low, high),
        }
    }

    pub fn index(&mut self, usual: usize) -> usize {
        match self.random.one_in(self.rarity) {
            true => self.pick(&[0, 65_535, 65_536, u32::MAX as usize, usize::MAX]),
            false => self.below(usual),
        }
    }

    pub fn share(&mut self) -> f32 {
        self.within(0.0, 1.2)
    }

    pub fn length(&mut self) -> f32 {
        self.within(0.0, 12.0)
    }

    pub fn angle(&mut self) -> f32 {
        self.within(-7.0, 7.0)
    }

    pub fn size(&mut self) -> Vec2 {
        vec2(self.length(), self.length())
    }

    pub fn point(&mut self) -> Vec2 {
        Vec2::from([(); 2].map(|()| self.within(-4.0, SIDE as f32)))
    }

    pub fn rect(&mut self) -> Rect {
        Rect::from_top_left(self.point() - 4.0, self.size() * 3.0)
    }

    pub fn source(&mut self) -> Rect {
        Rect::from_top_left((self.size() / 6.0).round(), (self.size() / 2.0).round())
    }

    pub fn color(&mut self) -> Color {
        self.maybe(Color::ORANGE, |_, v| Color::rgba(v.share(), v.share(), v.share(), v.share()))
    }

    pub fn transform(&mut self) -> Affine2 {
        match self.below(8) {
            0 => Affine2::IDENTITY,
            1 | 2 => Affine2::from_translation(self.size()),
            3 => Affine2::from_scale(Vec2::splat(self.within(0.2, 3.0))),
            4 => Affine2::from_angle_translation(self.angle(), self.point()),
            5 => Affine2::from_cols(Vec2::Y * self.share(), Vec2::X * self.share(), self.size()),
            6 => Affine2::from_cols(Vec2::ONE, Vec2::splat(self.share()), self.point()),
            _ => Affine2::from_cols_array(&[(); 6].map(|()| self.within(-2.0, 2.0))),
        }
    }

    pub fn camera(&mut self) -> Camera {
        let camera = self.maybe(Camera::new(Vec2::ZERO), |_, v| Camera::showing(v.rect()));
        let camera = self.maybe(camera, |_, v| Camera::new(v.point()).zoom(v.share()));
        let camera = self.maybe(camera, |it, v| it.rotation(v.angle()));
        self.maybe(camera, |it, v| it.viewport(v.rect())).snap(self.flag())
    }

    pub fn gradient(&mut self) -> Gradient {
        let stops = self.list(|v| (v.share(), v.color()));
        match self.flag() {
            true => Gradient::linear(self.point(), self.point(), stops),
            false => Gradient::radial(self.point(), self.length(), stops),
        }
    }

    pub fn paint<'a>(&mut self, gradient: &'a Gradient) -> Paint<'a> {
        let paint = match self.below(6) {
            0 => Paint::gradient(gradient),
            1 => Paint::gradient_stroke(self.length(), gradient),
            2 => Paint::stroke(self.length(), self.color()).round_ends(true),
            _ => Paint::fill(self.color()),
        };
        let paint = self.maybe(paint, |it, v| it.border(v.length(), v.color()));
        self.maybe(paint, |it, v| match v.flag() {
            true => it.radius(v.length()),
            false => it.radii([(); 4].map(|()| v.length())),
        })
    }

    pub fn sprite(&mut self) -> Sprite {
        let sprite = match self.below(3) {
            0 => Sprite::at(self.point()),
            1 => Sprite::top_left(self.point()).scale(self.share()),
            _ => Sprite::in_rect(self.rect()),
        };
        let sprite = self.maybe(sprite, |it, v| it.source(v.source()));
        let sprite = self.maybe(sprite, |it, v| it.rotation(v.angle()));
        let sprite = self.maybe(sprite, |it, v| it.pivot(vec2(v.share(), v.share())));
        sprite.flip_x(self.flag()).flip_y(self.flag()).tint(self.color())
    }

    /// Its rate is tame: an endless one makes millions of particles, which is slow to draw.
    pub fn particles(&mut self) -> ParticleStyle {
        let style = ParticleStyle::new()
            .rate(self.within(0.0, 50.0).min(50.0))
            .life(0.5, self.share().min(9.0));
        let style = style.speed(0.0, self.length()).direction(self.angle(), self.angle());
        let style = style.area(self.size()).gravity(self.point()).drag(self.share());
        let style =
            style.spin(0.0, self.angle()).face_forward(self.flag()).frames(0..self.index(3));
        style.sizes([1.0, self.share()]).colors([self.color(), self.color()])
    }

    pub fn vertex(&mut self) -> Vertex {
        Vertex::new(self.point(), self.color()).uv(vec2(self.share(), self.share()))
    }

    pub fn text(&mut self) -> &'static str {
        self.pick(&TEXTS)
    }

    pub fn style(&mut self, font: &Font) -> TextStyle {
        use TextRendering::*;
        let style = TextStyle::new(self.length()).font(font).color(self.color());
        let style = self.maybe(style, |it, v| it.rendering(v.pick(&[Pixel, LcdRgb, LcdBgr, Msdf])));
        (0..self.below(4)).fold(style, |style, _| match self.below(15) {
            0 => style.wrap(self.length()).align(self.pick(&[Align::Center, Align::Right])),
            1 => style.line_height(self.share()),
            2 => style.letter_spacing(self.within(-6.0, 6.0)),
            3 => style.tab_size(self.index(8) as u32),
            4 => style.max_lines(self.index(3)).ellipsis(self.flag()),
            5 => style.background(self.color()),
            6 => style.underline(true).strike_through(self.flag()),
            7 => style.anchor(vec2(self.share(), self.share())),
            8 => style.outline(self.share(), self.color()),
            9 => style.shadow(self.size(), self.share(), self.color()),
            10 => style.indent(self.angle(), self.length()),
            11 => style.ellipsis_at(self.pick(&[Ellipsis::Start, Ellipsis::Middle])),
            12 => style.underline_style(self.pick(&[Underline::Wavy, Underline::Dotted])),
            13 => style.weight(self.length()).italic(true).cell_ligatures(true),
            _ => style.ligatures(false),
        })
    }

    pub fn light(&mut self) -> Light {
        let light = match self.below(3) {
            0 => Light::point(self.point(), self.length() * 3.0),
            1 => Light::spot(self.point(), self.length() * 3.0, self.angle(), self.length()),
            _ => Light::directional(self.angle()),
        };
        let shadows = [Shadows::Off, Shadows::Hard, Shadows::Soft(self.length())];
        let light = self.maybe(light, |it, v| it.energy(v.share()).falloff(v.share()));
        let light = self.maybe(light, |it, v| it.feather(v.share()).height(v.length()));
        let light = self.maybe(light, |it, v| it.mask(v.index(4) as u32).rotation(v.angle()));
        light.color(self.color()).shadows(self.pick(&shadows))
    }

    #[cfg(feature = "paths")]
    pub fn stroke(&mut self) -> Stroke {
        let stroke = Stroke::new(self.length(), self.color())
            .cap(self.pick(&[LineCap::Butt, LineCap::Round, LineCap::Square]))
            .join(self.pick(&[LineJoin::Miter, LineJoin::Round, LineJoin::Bevel]));
        let stroke = self.maybe(stroke, |it, v| it.miter_limit(v.length()).closed(true));
        self.maybe(stroke, |it, v| it.dashes(&v.list(Self::length)).dash_offset(v.length()))
    }

    #[cfg(feature = "paths")]
    pub fn path(&mut self) -> BezierPath {
        let mut path = BezierPath::new();
        for _ in 0..self.below(6) {
            match self.below(10) {
                8 => path.elliptical_arc(
                    self.point(),
                    self.size(),
                    self.angle(),
                    self.angle()..self.angle(),
                ),
                9 => path.arc_to(self.size(), self.angle(), self.flag(), self.flag(), self.point()),
                0 => path.move_to(self.point()),
                1 => path.line_to(self.point()),
                2 => path.quadratic_to(self.point(), self.point()),
                3 => path.cubic_to(self.point(), self.point(), self.point()),
                4 => path.arc(self.point(), self.length(), self.angle()..self.angle()),
                5 => path.polygon(&self.list(Self::point)),
                6 => path.fill_rule(FillRule::EvenOdd),
                _ => path.close(),
            };
        }
        path
    }
}
