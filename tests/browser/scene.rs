//! A scene that never changes, which a browser must draw as the desktop does.

use quadrille::prelude::*;

const STRIPES: &str = "
uniform vec4 ink;
vec4 fragment(Fragment f) {
    return mix(f.color, ink, 0.5 + 0.5 * sin(f.position.x * 0.3 + f.uv.y * 6.0));
}";

fn main() -> quadrille::Result<()> {
    let texel = |x, y| Color::rgb(x as f32 / 15.0, y as f32 / 15.0, ((x / 4 + y / 4) % 2) as f32);
    let texture = Texture::new(Image::from_fn(16, 16, texel)?);
    let stripes = Material::new(STRIPES)?.uniform("ink", Color::hex(0x2040ff));
    let plain = RenderTarget::new(96, 96)?;
    let float = RenderTarget::with_format(96, 96, TargetFormat::Rgba16Float)?;

    quadrille::run(Config::new().size(640, 480), move |canvas, _| {
        canvas.clear(Color::hex(0x182030));
        shapes(canvas);
        #[cfg(feature = "paths")]
        paths(canvas);
        sprites(canvas, &texture);
        text(canvas);
        let panel = Rect::new(420.0, 130.0, 200.0, 90.0);
        canvas.material(&stripes).draw_rect(panel, Paint::fill(Color::GOLD).radius(16.0));
        target(canvas, &plain, vec2(420.0, 240.0));
        target(canvas, &float, vec2(524.0, 240.0));
        lights(canvas, &texture);
    })
}

fn shapes(canvas: &mut Canvas) {
    canvas.draw_rect(Rect::new(20.0, 20.0, 90.0, 80.0), Color::RED);
    canvas.draw_rect(
        Rect::new(130.5, 20.25, 90.0, 80.0),
        Paint::stroke(5.0, Color::GOLD).radius(20.0),
    );
    canvas.draw_circle(vec2(280.0, 60.0), 40.0, Color::GREEN.with_alpha(0.6));
    canvas.draw_line(vec2(250.0, 100.0), vec2(400.0, 24.0), 3.0, Color::WHITE);
    let corner = |x, y, color| Vertex::new(vec2(x, y), color);
    let corners = [
        corner(420.0, 20.0, Color::RED),
        corner(500.0, 20.0, Color::GREEN),
        corner(500.0, 100.0, Color::BLUE),
        corner(420.0, 100.0, Color::WHITE),
    ];
    canvas.draw_primitive(&corners, None);
    let group = canvas.clip(Rect::new(520.0, 20.0, 90.0, 70.0)).group(0.5);
    group.draw_circle(vec2(555.0, 60.0), 34.0, Color::WHITE);
    group.draw_circle(vec2(590.0, 60.0), 34.0, Color::RED);
}

/// All lie between 310 and 410 across, and between 120 and 340 down.
#[cfg(feature = "paths")]
fn paths(canvas: &mut Canvas) {
    let star = |center: Vec2, radius: f32, turn: f32| {
        [0, 1, 2, 3, 4].map(|at| center + Vec2::from_angle(at as f32 * turn + 0.3) * radius)
    };
    let (glass, paint) =
        (Color::GREEN.with_alpha(0.5), Paint::fill(Color::RED).border(2.0, Color::WHITE));
    canvas.draw_polygon(&star(vec2(360.0, 170.0), 48.0, 2.513), paint);
    canvas.draw_polygon(&star(vec2(330.0, 230.0), 14.0, 1.257), paint);
    canvas.draw_polyline(
        &star(vec2(360.0, 290.0), 40.0, 2.513),
        Stroke::new(5.0, glass).join(LineJoin::Round),
    );
    canvas.draw_polyline(&star(vec2(385.0, 235.0), 18.0, 1.257), Stroke::new(3.0, Color::GOLD));
    canvas.draw_arc(vec2(360.0, 290.0), 48.0, 0.0..5.0, Paint::stroke(2.0, Color::WHITE));
}

fn sprites(canvas: &mut Canvas, texture: &Texture) {
    let sprite = |x| Sprite::at(vec2(x, 170.0)).size(Vec2::splat(64.0));
    canvas.draw_sprite(&texture.filter(Filter::Nearest), sprite(60.0));
    canvas.draw_sprite(texture, sprite(160.0).rotation(0.4));
    canvas.blend(Blend::Add).draw_sprite(texture, sprite(260.0).tint(Color::GOLD));
}

fn text(canvas: &mut Canvas) {
    let kinds = [TextRendering::Smooth, TextRendering::LcdRgb, TextRendering::Msdf];
    for (row, kind) in kinds.into_iter().enumerate() {
        let style = TextStyle::new(20.0).color(Color::hex(0xffe0b0)).rendering(kind);
        canvas.draw_text(
            "Quick fjords, Привет, κόσμε",
            vec2(20.0, 240.0 + 30.0 * row as f32),
            &style,
        );
    }
}

/// Adds more light than 8 bits hold and shows it dimmed, so the two formats differ.
fn target(canvas: &mut Canvas, target: &RenderTarget, at: Vec2) {
    let inside = canvas.target(target);
    inside.clear(Color::hex(0x402040));
    for center in [vec2(36.0, 30.0), vec2(60.0, 30.0), vec2(48.0, 52.0)] {
        inside.blend(Blend::Add).draw_circle(center, 26.0, Color::rgb(0.9, 0.7, 0.3));
    }
    canvas.draw_sprite(target.texture(), Sprite::top_left(at).tint(Color::rgb(0.4, 0.4, 0.4)));
}

fn lights(canvas: &mut Canvas, texture: &Texture) {
    let (world, block) = (canvas.lit(), Rect::new(240.0, 390.0, 32.0, 32.0));
    world.draw_rect(Rect::new(20.0, 350.0, 600.0, 110.0), Color::WHITE);
    world.draw_sprite(texture, Sprite::in_rect(block));
    world.add_occluder(Occluder::rect(block));
    canvas.set_ambient_light(Color::hex(0x202438));
    canvas.add_light(&Light::point(vec2(170.0, 400.0), 300.0).shadows(Shadows::Soft(8.0)));
    canvas.add_light(&Light::point(vec2(520.0, 420.0), 120.0).color(Color::RED));
}
