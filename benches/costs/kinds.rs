//! One call of each kind of draw, some 24 pixels across unless it holds many things.

use std::f32::consts::TAU;

use quadrille::prelude::*;
use quadrille::{PackedVertex, Result};

pub struct Assets {
    pub texture: Texture,
    sheet: SpriteSheet,
    text: TextStyle,
    rainbow: Gradient,
    leaf: BezierPath,
    heptagon: [Vec2; 7],
    star: [Vec2; 10],
    wave: [Vec2; 32],
    /// Large enough to stay on the GPU.
    disc: Mesh,
    sharp: Texture,
    sparks: Emitter,
    #[cfg(feature = "svg")]
    icon: Picture,
    flash: Material,
    swap: Material,
    #[cfg(feature = "levels")]
    level: Level,
    #[cfg(feature = "levels")]
    things: Level,
}

impl Assets {
    pub fn new() -> Result<Self> {
        let texture = Texture::new(Image::filled(32, 32, Color::GOLD)?);
        let round = |at: usize, of: usize| Vec2::from_angle(at as f32 * TAU / of as f32);
        let mut leaf = BezierPath::new();
        leaf.move_to(vec2(-12.0, 12.0))
            .quadratic_to(vec2(-12.0, -12.0), vec2(12.0, -12.0))
            .quadratic_to(vec2(12.0, 12.0), vec2(-12.0, 12.0));
        let rim: Vec<_> =
            (0..600).map(|at| Vertex::new(round(at, 600) * 48.0, Color::WHITE)).collect();
        let strip = |at: u32| [at, at + 1, 599 - at, at + 1, 598 - at, 599 - at];
        let sheet = SpriteSheet::grid(&texture, 8, 8)?;
        let mut sparks = Emitter::new(&sheet, ParticleStyle::new().radius(0.0, 64.0));
        sparks.burst(256, Vec2::ZERO);
        Ok(Self {
            sheet,
            sparks,
            #[cfg(feature = "svg")]
            icon: Picture::open("examples/chat/send.svg")?,
            sharp: texture.filter(Filter::Sharp),
            flash: Material::new(
                "uniform float amount; vec4 fragment(Fragment f) { return f.color + amount; }",
            )?,
            swap: Material::new("vec4 fragment(Fragment f) { return f.color.bgra; }")?,
            #[cfg(feature = "levels")]
            level: Level::open("examples/platformer/assets/level.tmx")?,
            #[cfg(feature = "levels")]
            things: Level::open("tests/things.ldtk")?,
            text: TextStyle::new(13.0),
            rainbow: Gradient::linear(Vec2::ZERO, Vec2::X, [Color::RED, Color::GREEN, Color::BLUE]),
            leaf,
            heptagon: std::array::from_fn(|at| round(at, 7) * 12.0),
            star: std::array::from_fn(|at| round(at, 10) * [14.0, 6.0][at % 2]),
            wave: std::array::from_fn(|at| vec2(at as f32 * 2.0 - 32.0, round(at, 16).y * 6.0)),
            disc: Mesh::new(&rim, &Vec::from_iter((0..299).flat_map(strip)))?,
            texture,
        })
    }
}

pub struct Kind {
    pub name: &'static str,
    /// How many make a frame that is long enough to time.
    pub calls: usize,
    pub draw: fn(&mut Canvas, &Assets, Vec2, Color),
}

fn square(center: Vec2) -> Rect {
    Rect::from_top_left(center - 12.0, Vec2::splat(24.0))
}

fn moved(canvas: &mut Canvas, to: Vec2) -> &mut Canvas {
    canvas.transform(Affine2::from_translation(to))
}

const fn kind(
    name: &'static str,
    calls: usize,
    draw: fn(&mut Canvas, &Assets, Vec2, Color),
) -> Kind {
    Kind { name, calls, draw }
}

pub const KINDS: &[Kind] = &[
    kind("sprite", 2_000, |canvas, assets, at, color| {
        canvas.draw_sprite(&assets.texture, Sprite::in_rect(square(at)).tint(color));
    }),
    kind("pixel-art sprite", 2_000, |canvas, assets, at, color| {
        canvas
            .pixel_art(true)
            .draw_sprite(&assets.texture, Sprite::in_rect(square(at)).tint(color));
    }),
    kind("sharp sprite", 2_000, |canvas, assets, at, color| {
        canvas.draw_sprite(&assets.sharp, Sprite::in_rect(square(at)).tint(color));
    }),
    kind("flashing sprite", 1_000, |canvas, assets, at, color| {
        canvas.draw_sprite(&assets.texture, Sprite::in_rect(square(at)).flash(color));
    }),
    kind("own uniform", 1_000, |canvas, assets, at, color| {
        let own = canvas.material(&assets.flash.uniform("amount", at.x.fract()));
        own.draw_sprite(&assets.texture, Sprite::in_rect(square(at)).tint(color));
    }),
    kind("8 in 2 materials", 200, |canvas, assets, at, color| {
        for material in [&assets.flash, &assets.swap].into_iter().cycle().take(8) {
            let sprite = Sprite::in_rect(square(at)).tint(color);
            canvas.material(material).draw_sprite(&assets.texture, sprite);
        }
    }),
    kind("rectangle", 2_000, |canvas, _, at, color| canvas.draw_rect(square(at), color)),
    kind("bordered card", 2_000, |canvas, _, at, color| {
        canvas.draw_rect(square(at), Paint::fill(color).radius(6.0).border(1.0, Color::WHITE));
    }),
    kind("circle", 2_000, |canvas, _, at, color| canvas.draw_circle(at, 12.0, color)),
    kind("ellipse", 2_000, |canvas, _, at, color| canvas.draw_ellipse(at, vec2(16.0, 9.0), color)),
    kind("line", 2_000, |canvas, _, at, color| canvas.draw_line(at - 10.0, at + 10.0, 2.0, color)),
    kind("capped line", 2_000, |canvas, _, at, color| {
        canvas.draw_polyline(&[at - 10.0, at + 10.0], Stroke::new(4.0, color).cap(LineCap::Round));
    }),
    kind("arc", 500, |canvas, _, at, color| {
        canvas.draw_arc(at, 12.0, 0.5..4.0, Paint::stroke(3.0, color));
    }),
    kind("large ring", 100, |canvas, _, at, color| {
        canvas.draw_circle(at, 100.0, Paint::stroke(2.0, color));
    }),
    kind("large arc", 100, |canvas, _, at, color| {
        canvas.draw_arc(at, 100.0, 0.5..4.0, Paint::stroke(2.0, color));
    }),
    kind("gradient", 500, |canvas, _, at, color| {
        canvas.draw_rect(square(at), &Gradient::linear(at - 12.0, at + 12.0, [color, Color::RED]));
    }),
    kind("long gradient", 500, |canvas, assets, at, _| {
        canvas.draw_rect(square(at), &assets.rainbow.along(at - 12.0, at + 12.0));
    }),
    kind("shadow", 500, |canvas, _, at, color| {
        canvas.draw_shadow(square(at), BoxShadow::new(4.0, color).radius(6.0));
    }),
    kind("nine-patch", 1_000, |canvas, assets, at, color| {
        canvas.draw_nine_patch(&assets.texture, NinePatch::new(square(at), [4.0; 4]).tint(color));
    }),
    kind("triangle", 2_000, |canvas, _, at, color| {
        let corners = [at - 12.0, at + 12.0, at + vec2(-12.0, 12.0)];
        canvas.draw_primitive(&corners.map(|corner| Vertex::new(corner, color)), None);
    }),
    kind("convex polygon", 500, |canvas, assets, at, color| {
        canvas.draw_polygon(&assets.heptagon.map(|corner| at + corner), color);
    }),
    kind("star", 500, |canvas, assets, at, color| {
        canvas.draw_polygon(&assets.star.map(|corner| at + corner), color);
    }),
    kind("outline", 500, |canvas, assets, at, color| {
        let stroke = Stroke::new(1.5, color).closed(true);
        canvas.draw_polyline(&assets.heptagon.map(|corner| at + corner), stroke);
    }),
    kind("polyline of 32", 200, |canvas, assets, at, color| {
        canvas.draw_polyline(&assets.wave.map(|point| at + point), Stroke::new(2.0, color));
    }),
    kind("curved path", 200, |canvas, assets, at, color| {
        moved(canvas, at).draw_path(&assets.leaf, color);
    }),
    kind("ribbon of 32", 200, |canvas, assets, at, color| {
        let points = assets.wave.map(|point| RibbonPoint::new(at + point, 3.0, color));
        canvas.draw_ribbon(&points, Ribbon::stretched(&assets.texture));
    }),
    kind("label", 500, |canvas, assets, at, color| {
        canvas.draw_text("Score 1200", at, &assets.text.color(color));
    }),
    kind("fading label", 200, |canvas, assets, at, color| {
        let style = assets.text.color(color.with_alpha(0.5)).outline(1.0, Color::BLACK);
        canvas.draw_text("Score 1200", at, &style);
    }),
    kind("64 cells", 100, |canvas, assets, at, color| {
        let cells: [_; 64] =
            std::array::from_fn(|at| Cell::new((48 + at as u8).into()).color(color));
        canvas.draw_cells(&cells, 16, at, &assets.text);
    }),
    kind("256 bulk sprites", 20, |canvas, assets, at, color| {
        let place = |index| at + vec2((index % 16) as f32, (index / 16) as f32) * 8.0 - 64.0;
        canvas
            .draw_sprites(&assets.sheet, (0..256).map(|it| BulkSprite::at(place(it)).tint(color)));
    }),
    kind("256 particles", 20, |canvas, assets, at, _| {
        moved(canvas, at).draw_particles(&assets.sparks)
    }),
    #[cfg(feature = "levels")]
    kind("level, 128 square", 20, |canvas, assets, at, _| {
        let window = canvas.clip(Rect::from_center(at, Vec2::splat(128.0)));
        moved(window, at - 128.0).draw_level(&assets.level, 0.0);
    }),
    #[cfg(feature = "levels")]
    kind("level object", 2000, |canvas, assets, at, _| {
        moved(canvas, at).draw_level_object(&assets.things.layers[0].objects[0], 0.0);
    }),
    #[cfg(feature = "svg")]
    kind("SVG icon", 1_000, |canvas, assets, at, color| {
        canvas.draw_picture_in(&assets.icon.current_color(color), square(at));
    }),
    kind("new packed quad", 200, |canvas, assets, at, color| {
        let corner = |uv: Vec2| PackedVertex {
            position: at + (uv - 0.5) * 24.0,
            uv,
            color: color.to_rgba8(),
        };
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(corner);
        let quad = Mesh::packed(corners.into(), vec![0, 1, 2, 0, 2, 3]).unwrap();
        canvas.draw_mesh(&quad.texture(&assets.texture), Affine2::IDENTITY);
    }),
    kind("mesh of 598", 20, |canvas, assets, at, color| {
        canvas.draw_mesh(&assets.disc.tint(color), Affine2::from_translation(at));
    }),
];
