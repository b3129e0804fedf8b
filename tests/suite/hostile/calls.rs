//! Arbitrary sequences of calls. Every public method of `Canvas` has a place here.

use quadrille::Readback;
use quadrille::prelude::*;

use super::assets::Assets;
use super::values::Values;

pub struct Caller<'a> {
    v: Values,
    assets: Assets,
    /// Forks that are appended somewhere else, in a later frame, or never.
    strays: Vec<Canvas>,
    pub readbacks: Vec<Readback>,
    /// Another context, which draws the same assets in the middle of a frame.
    pub guest: Option<&'a mut Headless>,
    /// The calls that the frame has left.
    fuel: u32,
}

impl Caller<'_> {
    pub fn new(seed: u64) -> Self {
        let mut v = Values::new(seed);
        let assets = Assets::new(&mut v);
        Self { v, assets, strays: Vec::new(), readbacks: Vec::new(), guest: None, fuel: 0 }
    }

    pub fn frame(&mut self, canvas: &mut Canvas) {
        self.fuel = 60;
        while self.fuel > 0 {
            self.calls(canvas);
        }
    }

    fn calls(&mut self, canvas: &mut Canvas) {
        for _ in 0..1 + self.v.below(6) {
            let Some(fuel) = self.fuel.checked_sub(1) else { return };
            self.fuel = fuel;
            match self.v.below(20) {
                0..=3 => self.shape(canvas),
                4..=6 => self.textured(canvas),
                7 => self.text(canvas),
                8 => self.lighting(canvas),
                9 => self.assets.change(&mut self.v),
                10..=12 => self.elsewhere(canvas),
                _ => {
                    let inside = self.scope(canvas);
                    self.calls(inside);
                }
            }
        }
    }

    fn scope<'c>(&mut self, canvas: &'c mut Canvas) -> &'c mut Canvas {
        use Blend::*;
        let (v, assets) = (&mut self.v, &self.assets);
        match v.below(26) {
            0..=2 => canvas.transform(v.transform()),
            3 => canvas.clip(v.rect()),
            4 => canvas.clip_rounded(v.rect(), v.length()),
            5 => canvas.camera(&v.camera()),
            6 => canvas.blend(v.pick(&[Normal, Add, Multiply, Screen, Subtract, Replace])),
            7 => canvas.layer(v.pick(&[-1, 1, 2, i32::MIN, i32::MAX])),
            8 => canvas.overlay(),
            9 => canvas.y_sorted(),
            10 => canvas.y_sorted_at(v.point()),
            11 => canvas.unordered(),
            12 | 13 => canvas.material(&assets.material(v)),
            14 => canvas.custom(vec4(v.share(), v.share(), v.share(), v.share())),
            15 => canvas.lit(),
            16 => canvas.unlit(),
            17 => canvas.light_mask(v.index(4) as u32),
            18 => canvas.lit().normal_map(&assets.texture(v)),
            19..=21 => canvas.target(&v.pick(&assets.targets)),
            22 => canvas.group(v.share()),
            23 => canvas.mask(|mask| self.calls(mask)),
            24 => canvas.draw_and_mask(|mask| self.calls(mask)),
            _ => {
                // Just short of the limit of the depth, or of the angles of clips, or past it.
                let (depth, turns) = v.pick(&[(3, 0), (1020, 0), (1100, 0), (0, 15), (0, 17)]);
                let deep = (0..depth).fold(canvas, |canvas, _| canvas.layer(0));
                let wide = Rect::new(-99.0, -99.0, 200.0, 200.0);
                (0..turns).fold(deep, |it, _| it.transform(Affine2::from_angle(0.01)).clip(wide))
            }
        }
    }

    /// Calls that go through another canvas.
    fn elsewhere(&mut self, canvas: &mut Canvas) {
        let slot = self.v.below(3);
        match self.v.below(24) {
            20 | 21 => {
                let radius = if self.v.flag() { self.v.length() } else { 1000.0 * self.v.share() };
                let drawn = Blur::new().unwrap().draw(canvas, radius, |it| self.calls(it));
                assert_eq!(drawn.is_ok(), (0.0..=1000.0).contains(&radius));
            }
            22 | 23 => {
                let (threshold, strength) = (self.v.share(), self.v.share());
                Glow::new()
                    .unwrap()
                    .draw(canvas, threshold, strength, |it| self.calls(it))
                    .unwrap();
            }
            0..=3 => self.assets.pictures[slot] = Picture::record(|canvas| self.calls(canvas)),
            4..=8 => {
                let picture = self.assets.pictures[slot].tint(self.v.color());
                canvas.draw_picture(&picture, self.v.transform());
            }
            9..=12 => {
                let mut fork = self.scope(canvas).fork();
                self.calls(&mut fork);
                if self.v.flag() {
                    self.calls(canvas);
                }
                if self.v.flag() { self.scope(canvas).append(fork) } else { canvas.append(fork) }
            }
            13 => {
                let mut fork = canvas.fork();
                self.calls(&mut fork);
                self.strays.push(fork);
            }
            14 => self.strays.pop().into_iter().for_each(|fork| canvas.append(fork)),
            15 => match self.strays.last_mut() {
                Some(stray) if self.v.below(4) == 0 => std::mem::swap(canvas, stray),
                _ => drop(canvas.fork()),
            },
            16 => self.readbacks.push(canvas.read_back(&self.assets.targets[slot])),
            17 => {
                let screen = self.assets.screen.whole_scale(self.v.flag());
                screen.draw(canvas, |canvas| self.calls(canvas));
            }
            18 => {
                if let Some(guest) = self.guest.take() {
                    guest.render(|canvas| self.calls(canvas)).unwrap();
                    self.guest = Some(guest);
                }
            }
            _ => canvas.clear(self.v.color()),
        }
    }

    fn shape(&mut self, canvas: &mut Canvas) {
        let (gradient, v) = (self.v.gradient(), &mut self.v);
        let paint = v.paint(&gradient);
        match v.below(11) {
            0 => canvas.draw_circle(v.point(), v.length(), paint),
            1 => canvas.draw_ellipse(v.point(), v.size(), paint),
            2 => canvas.draw_arc(v.point(), v.length(), v.angle()..v.angle(), paint),
            3 => canvas.draw_line(v.point(), v.point(), v.length(), v.color()),
            4 => {
                let shadow = BoxShadow::new(v.length(), v.color()).offset(v.size());
                canvas.draw_shadow(v.rect(), shadow.spread(v.angle()).radius(v.length()));
            }
            #[cfg(feature = "paths")]
            5 => canvas.draw_polyline(&v.list(Values::point), v.stroke()),
            #[cfg(feature = "paths")]
            6 => canvas.draw_polygon(&v.list(Values::point), paint),
            #[cfg(feature = "paths")]
            7 => canvas.draw_path(&v.path(), paint),
            #[cfg(feature = "paths")]
            8 => canvas.draw_path_stroke(&v.path(), v.stroke()),
            9 => canvas.clear(v.color()),
            _ => canvas.draw_rect(v.rect(), paint),
        }
    }

    fn textured(&mut self, canvas: &mut Canvas) {
        let (v, assets) = (&mut self.v, &self.assets);
        let texture = assets.texture(v);
        let mesh = v.pick(&assets.meshes).tint(v.color());
        let mesh = v.maybe(mesh, |mesh, _| mesh.texture(&texture));
        match v.below(12) {
            0 => canvas.draw_sprite(&texture, v.sprite()),
            1 => canvas.draw_frame(&assets.sheet, v.index(4), v.sprite()),
            2 => {
                let sprites = (0..v.pick(&[0, 3, 130, 300])).map(|_| {
                    let sprite = BulkSprite::at(v.point()).frame(v.index(2)).scale(v.share());
                    sprite.rotation(v.angle()).tint(v.color())
                });
                canvas.draw_sprites(&assets.sheet, sprites);
            }
            3 => {
                let patch = NinePatch::new(v.rect(), [(); 4].map(|()| v.within(0.0, 3.0)));
                let patch = v.maybe(patch, |it, v| it.source(v.source())).scale(v.share());
                let patch = patch.tile_x(v.flag()).tint(v.color());
                match v.flag() {
                    true => canvas.draw_nine_patch(&texture, patch),
                    false => canvas.draw_frame_patch(&self.assets.sheet, v.index(3), patch),
                }
            }
            4 => canvas.draw_primitive(&v.list(Values::vertex), v.flag().then_some(&texture)),
            5 => canvas.draw_mesh(&mesh, v.transform()),
            6 => canvas.draw_mesh_instances(
                &mesh,
                v.list(|v| MeshInstance::new(v.transform()).tint(v.color())),
            ),
            7 => canvas.draw_skinned_mesh(&mesh, &v.list(Values::transform), v.transform()),
            8 => {
                let repeated = Ribbon::repeated(&texture, v.length());
                let ribbon = v.pick(&[Ribbon::plain(), Ribbon::stretched(&texture), repeated]);
                let points = v.list(|v| RibbonPoint::new(v.point(), v.length(), v.color()));
                canvas.draw_ribbon(&points, ribbon.scroll(v.share()));
            }
            9 => canvas.draw_tile_map(&assets.map, v.transform()),
            10 => {
                let style = v.particles();
                let mut emitter = Emitter::new(&assets.sheet, style);
                emitter.burst(v.pick(&[0, 3, 300]), v.point());
                emitter.update(v.share(), v.point());
                emitter.set_style(v.maybe(style, |_, v| v.particles()));
                canvas.draw_particles(&emitter);
            }
            // Runs that differ only in their texture.
            _ => (0..v.pick(&[3, 20, 150])).for_each(|_| match v.below(6) {
                0 => canvas.draw_rect(v.rect(), v.color()),
                _ => canvas.draw_sprite(&assets.texture(v), Sprite::at(v.point())),
            }),
        }
    }

    fn text(&mut self, canvas: &mut Canvas) {
        let v = &mut self.v;
        let (style, at, text) = (v.style(&self.assets.font), v.point(), v.text());
        match v.below(4) {
            // The second lays it out for good, and the third copies the records.
            0 => (0..3).for_each(|_| canvas.draw_text(text, at, &style)),
            1 => {
                let layout = TextLayout::new(text, &style);
                let layout = v.maybe(layout, |it, v| it.first_graphemes(v.index(9)));
                let layout = v.maybe(layout, |it, v| {
                    it.map_glyphs(|glyph| (glyph.position, glyph.color) = (v.point(), v.color()))
                });
                canvas.draw_layout(&layout, at);
            }
            2 => {
                let spans = v.list(|v| {
                    let span = Span::new(v.text()).color(v.color()).underline(v.flag());
                    let span = v.maybe(span, |_, v| Span::inline_box(v.size()));
                    let span =
                        v.maybe(span, |it, v| it.baseline_shift(v.angle()).weight(v.length()));
                    v.maybe(span, |it, v| it.size(v.length()).background(v.color()))
                });
                canvas.draw_spans(&spans, at, &style);
            }
            _ => {
                let cell = |it| {
                    let cell = Cell::new(v.pick(&[it, it, '╭', '⣷', '\u{e0b0}']))
                        .color(v.color())
                        .background(v.color());
                    v.maybe(cell, |it, v| {
                        it.wide(v.flag()).bold(true).underline_style(Underline::Wavy)
                    })
                };
                let cells: Vec<_> = text.chars().map(cell).collect();
                canvas.draw_cells(&cells, v.index(4), at, &style);
            }
        }
    }

    fn lighting(&mut self, canvas: &mut Canvas) {
        let v = &mut self.v;
        let points = v.list(Values::point);
        match v.below(7) {
            0 => canvas.set_ambient_light(v.color()),
            1 => canvas.add_occluder(Occluder::polygon(&points).shadows_inside(v.flag())),
            2 => canvas.add_occluder(Occluder::polyline(&points)),
            3 => canvas.add_occluder(Occluder::rect(v.rect())),
            4 => canvas.add_light(&v.light().texture(&self.assets.texture(v))),
            _ => canvas.add_light(&v.light()),
        }
    }
}
