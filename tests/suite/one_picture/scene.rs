//! Random scenes. Every kind of command and state has a place in this generator.

use std::f32::consts::FRAC_PI_2;

use quadrille::prelude::*;

use super::materials::Materials;
use crate::screen::{Random, pattern};

pub const SIZE: Vec2 = vec2(160.0, 120.0);

/// What all scenes draw from.
pub struct Assets {
    textures: Vec<Texture>,
    /// Written to in the middle of frames.
    changing: Texture,
    /// Drawn into and drawn, in the middle of frames.
    targets: [RenderTarget; 2],
    materials: Materials,
    /// Whether some stretches of a scene go through forks.
    pub forks: bool,
    /// Whether scenes have what may change with the clip: `f.uv` on a group, and `unordered` draws.
    pub may_follow_clip: bool,
    /// A factor on the lengths that no transform changes: a blur's radius, and how far a material moves.
    pub unit: Option<f32>,
    /// Each group gets one more draw, which if true makes it take a surface of its own.
    pub groups_apart: Option<bool>,
}

impl Assets {
    /// Unless `is_varied`, the textures all look alike to Mesa's software driver, which otherwise
    /// compiles a shader for each new mix of their sizes, filters and wraps.
    pub fn new(is_varied: bool) -> Self {
        let mut random = Random(0);
        let textures = (0..24).map(|index| {
            let side = if index % 2 == 0 { 300 } else { 3 };
            let plain = [512, 4 << random.below(3)];
            let mut image = match is_varied {
                true => pattern(side + random.below(20), side + random.below(20)),
                false => pattern(plain[index % 2], plain[1]),
            };
            for _ in 0..image.width() * image.height() / 3 {
                let (x, y) = (random.below(image.width()), random.below(image.height()));
                image.set_pixel(x, y, [255, 128, 0, random.below(256) as u8]);
            }
            // A clear margin, for sprites to be trimmed of.
            if index % 3 == 0 {
                for (x, y) in (0..image.width() / 3).flat_map(|x| (0..64).map(move |y| (x, y))) {
                    image.set_pixel(x, y % image.height(), [0; 4]);
                }
            }
            if !is_varied {
                return Texture::new(image)
                    .filter([Filter::Linear, Filter::Nearest][usize::from(index % 4 == 1)]);
            }
            let wrap =
                *random.pick(&[Wrap::Clamp, Wrap::Clamp, Wrap::Clamp, Wrap::Repeat, Wrap::Mirror]);
            let filter = *random.pick(&[Filter::Linear, Filter::Nearest, Filter::Sharp]);
            Texture::new(image)
                .filter(filter)
                .wrap(wrap)
                .mipmaps(random.one_in(6))
                .atlas(!random.one_in(8))
        });
        let targets = [TargetFormat::Rgba8, TargetFormat::Rgba16Float].map(|format| {
            RenderTarget::with_format(if is_varied { 90 } else { 128 }, 64, format).unwrap()
        });
        Self {
            targets,
            textures: textures.collect(),
            changing: Texture::new(pattern(8, 8)),
            materials: Materials::new(if is_varied { 3 } else { 4 }),
            forks: true,
            unit: None,
            may_follow_clip: true,
            groups_apart: None,
        }
    }
}

pub struct Scene<'a> {
    random: Random,
    /// Chooses the draws that are far larger than `reach`.
    large: Random,
    assets: &'a Assets,
    /// The size of a typical draw: small ones leave room for reordering, large ones overlap.
    reach: f32,
    is_layered: bool,
    /// It keeps to what means the same in a picture: see [`Scene::draw_recordable`].
    is_recordable: bool,
}

impl<'a> Scene<'a> {
    fn new(seed: u64, assets: &'a Assets) -> Self {
        let mut random = Random(seed);
        let reach = *random.pick(&[6.0, 14.0, 40.0]);
        Self {
            is_layered: !random.one_in(3),
            large: Random(!seed),
            random,
            assets,
            reach,
            is_recordable: false,
        }
    }

    pub fn background(seed: u64) -> Color {
        if seed.is_multiple_of(2) { Color::hex(0x506070) } else { Color::TRANSPARENT }
    }

    pub fn draw(seed: u64, assets: &'a Assets, canvas: &mut Canvas) {
        let mut scene = Self::new(seed, assets);
        assets.changing.update(0, 0, &pattern(8, 8)).unwrap();
        canvas.clear(Self::background(seed));
        assets.targets.iter().for_each(|target| canvas.target(target).clear(Color::TRANSPARENT));
        scene.items(canvas, 60, 0);
        (0..3).for_each(|_| super::lights::add(canvas, &mut scene.random, &assets.textures));
    }

    /// A scene without what a picture treats otherwise. It cannot draw to a target; it shows a
    /// texture as that is at the replay; its layers, with its overlay and a `clear` among them, keep
    /// to itself; it may choose another order for `unordered` draws; and `f.uv` has no fixed
    /// meaning on a path or a group.
    pub fn draw_recordable(seed: u64, assets: &'a Assets, canvas: &mut Canvas) {
        let mut scene = Self { is_recordable: true, ..Self::new(seed, assets) };
        scene.items(canvas, 30, 0);
        (0..3).for_each(|_| super::lights::add(canvas, &mut scene.random, &assets.textures));
    }

    /// A few small draws, which are the same for the same seed.
    pub fn draw_item(seed: u64, assets: &'a Assets, canvas: &mut Canvas) {
        assets.changing.update(0, 0, &pattern(8, 8)).unwrap();
        Self { is_layered: true, reach: 10.0, ..Self::new(seed, assets) }.items(canvas, 2, 2);
    }

    /// Many small draws on top of each other, each under one of `materials` or none. The first gets
    /// another `amount` in each.
    pub fn draw_crowd(
        seed: u64,
        assets: &'a Assets,
        materials: &[Material; 3],
        canvas: &mut Canvas,
    ) {
        let mut scene = Self { is_layered: false, reach: 40.0, ..Self::new(seed, assets) };
        assets.changing.update(0, 0, &pattern(8, 8)).unwrap();
        canvas.clear(Self::background(seed));
        for _ in 0..12 {
            let place = Affine2::from_translation(scene.point() * 0.8);
            let canvas =
                scene.scope(canvas).transform(place * Affine2::from_scale(Vec2::splat(0.2)));
            let textures = [(); 2].map(|()| scene.random.pick(&assets.textures));
            for _ in 0..300 {
                let amount = scene.random.range(0.0, 1.0);
                let canvas = canvas.custom(Vec4::splat(amount));
                let canvas = match scene.random.below(4) as usize {
                    0 => canvas.material(&materials[0].uniform("amount", amount)),
                    3 => canvas,
                    index => canvas.material(&materials[index]),
                };
                let (kind, texture) = (scene.random.below(16), *scene.random.pick(&textures));
                let may_be_large = scene.random.one_in(10);
                scene.command(canvas, kind, texture, may_be_large);
            }
        }
        super::lights::add(canvas, &mut scene.random, &assets.textures);
    }

    fn items(&mut self, canvas: &mut Canvas, count: u32, depth: u32) {
        for _ in 0..count {
            if depth == 0 && !self.is_recordable && self.random.one_in(20) {
                self.through_target(canvas);
            } else if depth < 2 && self.large.one_in(60) {
                self.blurred(canvas, depth);
            } else if depth < 3 && self.random.one_in(25) {
                let (transform, tint) = (self.transform(), self.color());
                super::pictures::replay(canvas, transform, tint, |it| self.items(it, 4, depth + 1));
            } else if self.random.one_in(25) {
                super::forks::stretch(canvas, self.assets, |it| self.items(it, 3, depth));
            } else if depth < 4 && self.random.one_in(3) {
                let count = 1 + self.random.below(5);
                let scope = self.scope(canvas);
                self.items(scope, count, depth + 1);
            } else {
                // Now and then one long run, to cross the end of a small chunk.
                let repeats = if self.random.one_in(40) { 70 } else { 1 };
                let (kind, texture) =
                    (self.random.below(16), self.random.pick(&self.assets.textures));
                (0..repeats).for_each(|index| self.command(canvas, kind, texture, index < 3));
            }
        }
    }

    /// Draws into one target, perhaps the other among the rest, and then draws it.
    fn through_target(&mut self, canvas: &mut Canvas) {
        let index = self.random.below(2) as usize;
        let [target, other] = [index, 1 - index].map(|index| &self.assets.targets[index]);
        let inside = canvas.target(target);
        self.items(inside, 4, 1);
        let kind = 5 * self.random.below(2);
        self.command(inside, kind, other.texture(), true);
        canvas.draw_sprite(target.texture(), Sprite::at(self.point()).tint(self.color()));
    }

    /// Blurs a few draws, or gives them a glow.
    fn blurred(&mut self, canvas: &mut Canvas, depth: u32) {
        let (glows, amount) = (self.random.one_in(2), self.random.range(0.0, 1.0));
        // In a picture, the layers of a glow keep to itself.
        let canvas = if self.is_recordable && self.is_layered { canvas.group(1.0) } else { canvas };
        let (glows, unit) = (glows && self.assets.unit.is_none(), self.assets.unit.unwrap_or(1.0));
        // What ends at two opposite edges of the view is mirrored there, and so cannot be moved.
        let small = Affine2::from_scale_angle_translation(Vec2::splat(0.375), 0.0, self.point());
        let place = match self.is_recordable {
            true => small * Affine2::from_translation(-SIZE / 2.0),
            false => Affine2::IDENTITY,
        };
        let scene = |inside: &mut Canvas| self.items(inside.transform(place), 3, depth + 1);
        match glows {
            true => Glow::new().unwrap().draw(canvas, 0.3, 0.2 * amount, scene).unwrap(),
            false => Blur::new().unwrap().draw(canvas, 9.0 * amount * unit, scene).unwrap(),
        }
    }

    fn group<'c>(&mut self, canvas: &'c mut Canvas) -> &'c mut Canvas {
        let (at, color) = (self.point(), self.color());
        let mask = |mask: &mut Canvas| mask.draw_circle(at, 60.0, color);
        let group = match self.random.below(4) {
            0 => canvas.mask(mask),
            1 => canvas.draw_and_mask(mask),
            _ => canvas.group(color.a),
        };
        if let Some(is_apart) = self.assets.groups_apart {
            crate::screen::keep_group_apart(group, at, is_apart);
        }
        group
    }

    fn scope<'c>(&mut self, canvas: &'c mut Canvas) -> &'c mut Canvas {
        use Blend::*;
        if self.random.one_in(8) {
            super::lights::add(canvas, &mut self.random, &self.assets.textures);
            return super::lights::scope(canvas, &mut self.random, &self.assets.textures);
        }
        if self.random.one_in(12) {
            return self.group(canvas);
        }
        if self.random.one_in(12) {
            return canvas.pixel_art(!self.random.one_in(4));
        }
        if self.random.one_in(20) {
            let area = Rect::from_center(self.point(), SIZE);
            return canvas.camera(&Camera::new(area.center()).viewport(area));
        }
        if self.random.one_in(6) {
            let reads_uv = self.assets.may_follow_clip && !self.is_recordable;
            let unit = self.assets.unit.unwrap_or(1.0);
            return self.assets.materials.scope(&mut self.random, reads_uv, unit, canvas);
        }
        match self.random.below(if self.is_layered { 9 } else { 6 }) {
            0 | 2 => {
                let area = Rect::from_center(self.point(), self.random.point(SIZE));
                canvas.clip_rounded(area, *self.random.pick(&[0.0, 0.0, 6.0, 30.0]))
            }
            1 | 3 => canvas.transform(self.transform()),
            6 | 7 => canvas.layer(self.random.below(5) as i32 - 2),
            8 => match self.random.below(4) {
                1 => canvas.y_sorted(),
                2 => canvas.y_sorted_at(self.point()),
                _ if self.is_recordable => canvas,
                0 => canvas.overlay(),
                _ if self.assets.may_follow_clip => canvas.unordered(),
                _ => canvas,
            },
            _ => {
                canvas.blend(*self.random.pick(&[Normal, Add, Multiply, Screen, Subtract, Replace]))
            }
        }
    }

    fn transform(&mut self) -> Affine2 {
        let turn = match self.random.below(6) {
            0 => Affine2::from_translation(self.offset()),
            1 => Affine2::from_scale(Vec2::splat(self.random.range(0.5, 2.0))),
            2 => Affine2::from_scale(vec2(self.random.range(0.5, 2.0), -1.0)),
            3 => Affine2::from_angle(FRAC_PI_2),
            4 => Affine2::from_angle(self.random.range(-3.0, 3.0)),
            _ => Affine2::from_cols(Vec2::X, vec2(self.random.range(-1.0, 1.0), 1.0), Vec2::ZERO),
        };
        Affine2::from_translation(SIZE / 2.0) * turn * Affine2::from_translation(-SIZE / 2.0)
    }

    /// A draw that `may_be_large` can have hundreds of records. Long runs of those would take minutes.
    fn command(&mut self, canvas: &mut Canvas, kind: u32, texture: &Texture, may_be_large: bool) {
        let (at, color) = (self.point(), self.color());
        // Now and then a panel that hides what is under it, or a sprite that is large enough to trim.
        match self.large.below(if may_be_large { 50 } else { 2_000 }) {
            0 => canvas.draw_rect(
                Rect::from_center(at, SIZE * 0.6),
                Paint::fill(color.with_alpha(1.0)).radius(5.0),
            ),
            1 => canvas.draw_sprite(texture, Sprite::in_rect(Rect::from_center(at, SIZE * 0.4))),
            _ => {}
        }
        // An SVG, from a raster or as paths.
        #[cfg(feature = "svg")]
        if let (8, true, choice @ 0..6) = (kind, may_be_large, at.y as usize % 18) {
            let picture = crate::svg::samples()[choice % 2].current_color(color);
            let side = [0.5, 1.0, 6.0][choice / 2] * self.reach;
            canvas.draw_picture_in(&picture, Rect::from_top_left(at.round(), Vec2::splat(side)));
        }
        match kind {
            1 | 2 | 9 if self.random.one_in(2) => {
                let rect = Rect::from_top_left(at, self.offset());
                super::figures::draw(canvas, &mut self.random, rect, texture);
            }
            0..=2 => canvas.draw_rect(Rect::from_top_left(at, self.offset()), self.paint()),
            #[cfg(feature = "paths")]
            4 | 10 if may_be_large && self.random.one_in(2) => {
                let colors = [color, self.color()];
                super::paths::draw(canvas, &mut self.random, at, self.reach, colors);
            }
            3 => canvas.draw_circle(at, self.offset().x.abs(), self.paint()),
            4 => canvas.draw_line(at, at + self.offset(), self.random.range(0.2, 5.0), color),
            6 if may_be_large && self.random.one_in(3) => {
                super::bulk::draw(canvas, &mut self.random, at, self.reach, texture);
            }
            7 if may_be_large && self.random.one_in(4) => {
                super::particles::draw(canvas, &mut self.random, at, self.reach, texture);
            }
            #[cfg(feature = "levels")]
            9 if may_be_large && self.random.one_in(8) => {
                let window = Rect::from_center(at, Vec2::splat(2.0 * self.reach));
                super::levels::draw(canvas, &mut self.random, window);
            }
            8 if self.random.one_in(4) => {
                super::pictures::tile_map(canvas, &mut self.random, texture, at)
            }
            7 | 11 if may_be_large && self.random.one_in(2) => {
                super::meshes::draw(canvas, &mut self.random, at, self.reach, texture)
            }
            5 if self.random.one_in(3) => {
                let frame = quadrille::SheetFrame::new(Rect::new(1.0, 0.0, 2.0, 3.0))
                    .turned(self.random.one_in(2));
                let sheet = SpriteSheet::new(texture, [frame.trimmed(Vec2::ONE, Vec2::splat(5.0))])
                    .unwrap();
                canvas.draw_frame(&sheet, 0, self.sprite(at, texture));
            }
            5..=9 => canvas.draw_sprite(texture, self.sprite(at, texture)),
            10 | 11 => {
                // Points and lines are one logical pixel thick under any transform.
                let least = if self.assets.unit.is_some() { 3 } else { 1 };
                let count = least.max(1 + self.random.below(4));
                let vertices: Vec<_> = (0..count).map(|_| self.vertex(at)).collect();
                canvas.draw_primitive(&vertices, (kind == 11).then_some(texture));
            }
            12 | 13 => self.text(canvas, at, color),
            14 if self.is_recordable => {}
            15 if self.is_recordable && self.is_layered => {}
            14 => {
                let changing = &self.assets.changing;
                changing
                    .update(self.random.below(4), 1, &Image::filled(3, 3, color).unwrap())
                    .unwrap();
                canvas.draw_sprite(changing, self.sprite(at, changing));
            }
            _ => canvas.clip(Rect::from_center(at, self.offset().abs())).clear(color),
        }
    }

    fn text(&mut self, canvas: &mut Canvas, at: Vec2, color: Color) {
        let style = TextStyle::new(*self.random.pick(&[7.0, 12.0, 20.0])).color(color);
        use TextRendering::*;
        let style =
            style.rendering(*self.random.pick(&[Smooth, Smooth, Pixel, LcdRgb, LcdBgr, Msdf]));
        let style = match self.random.below(12) {
            0 => style.outline(1.5, self.color()),
            1 => style.shadow(Vec2::ONE, *self.random.pick(&[0.0, 2.0]), self.color()),
            3 => style.color(color.with_alpha(0.6)).outline(1.0, Color::BLUE),
            2 => style.outline(1.0, self.color()).shadow(Vec2::ONE, 0.0, self.color()),
            _ => style,
        };
        let text = *self.random.pick(&["Hi", "AVA fj", "two\nlines"]);
        match self.random.below(8) {
            0 => {
                let marked = Span::new("mark").color(self.color()).background(self.color());
                let line =
                    *self.random.pick(&[Underline::Single, Underline::Dotted, Underline::Wavy]);
                let marked = marked.italic(true).baseline_shift(3.0);
                canvas.draw_spans(&[Span::new(text).underline_style(line), marked], at, &style);
            }
            2 => {
                let layout = TextLayout::new(text, &style.bold(true)).first_graphemes(5);
                let layout = layout.highlight(1..5, color.with_alpha(0.5));
                let layout = layout.map_glyphs(|glyph| {
                    glyph.position.y += glyph.grapheme as f32;
                    glyph.color.a *= 1.0 - glyph.grapheme as f32 / 4.0;
                });
                canvas.draw_layout(&layout, at);
            }
            1 => {
                let cells = ['a', '┼', '▙', 'W', '⢕', '\u{e0b0}']
                    .map(|c| Cell::new(c).background(self.color()));
                canvas.draw_cells(&cells, 2, at, &style);
            }
            _ => canvas.draw_text(text, at, &style),
        }
    }

    fn sprite(&mut self, at: Vec2, texture: &Texture) -> Sprite {
        let (corner, size) = (self.random.point(texture.size()), self.random.point(vec2(9.0, 9.0)));
        let source = match self.random.below(3) {
            0 => Rect::from_top_left(corner - 2.0, size),
            _ => Rect::from_top_left((corner * 0.5).floor(), size.ceil()),
        };
        let sprite = Sprite::at(at).source(source).tint(self.color()).flip_x(self.random.one_in(4));
        let sprite = if self.random.one_in(3) { sprite } else { sprite.size(self.offset()) };
        let sprite = if self.random.one_in(6) { sprite.flash(self.color()) } else { sprite };
        let sprite = if self.random.one_in(6) { sprite.scale_xy(vec2(1.5, 0.75)) } else { sprite };
        match self.random.below(5) {
            0 => sprite.rotation(self.random.range(-4.0, 4.0)),
            1 => sprite.rotation(self.random.range(-4.0, 4.0)).pivot(Vec2::ZERO),
            2 => sprite.rotation(FRAC_PI_2),
            _ => sprite,
        }
    }

    fn vertex(&mut self, near: Vec2) -> Vertex {
        Vertex::new(near + self.offset(), self.color()).uv(self.random.point(Vec2::ONE) * 1.4 - 0.2)
    }

    fn paint(&mut self) -> Paint<'static> {
        let paint = match self.random.one_in(3) {
            true => Paint::stroke(self.random.range(0.3, 4.0), self.color()),
            false => Paint::fill(self.color()),
        };
        paint.radius(self.random.range(-6.0, 6.0).max(0.0))
    }

    /// Often on a whole or a half pixel, where rounding has ties to break.
    fn snapped(&mut self, point: Vec2) -> Vec2 {
        if self.random.one_in(2) { (point * 2.0).round() / 2.0 } else { point }
    }

    fn point(&mut self) -> Vec2 {
        let point = self.random.point(SIZE + 10.0) - 5.0;
        self.snapped(point)
    }

    fn offset(&mut self) -> Vec2 {
        let offset = self.random.point(Vec2::splat(2.0 * self.reach)) - self.reach;
        self.snapped(offset)
    }

    fn color(&mut self) -> Color {
        let alpha = self.random.range(0.2, 1.4).min(1.0);
        Color::hsv(self.random.range(0.0, 360.0), 0.8, 0.9).with_alpha(alpha)
    }
}
