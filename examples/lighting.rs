//! A temple at night: normal-mapped paving, coloured lamps, and pillars that cast soft shadows.
//! Hold the left mouse button to carry the torch.

use std::f32::consts::TAU;

use quadrille::prelude::*;

const CENTER: Vec2 = vec2(480.0, 300.0);

fn main() -> quadrille::Result<()> {
    let (paving, paving_normals) = relief(256, cobble)?;
    let (pillar, pillar_normals) = relief(64, capital)?;
    let caption = TextStyle::new(15.0).color(Color::hex(0xb8b0c8));

    quadrille::run(Config::new().title("Lighting").size(960, 600), move |canvas, app| {
        let (time, input) = (app.time() as f32, app.input());
        let floor = Rect::from_top_left(Vec2::ZERO, canvas.size());
        canvas.set_ambient_light(Color::hex(0x14172a));
        let lit = canvas.lit();
        lit.normal_map(&paving_normals).draw_sprite(&paving, Sprite::in_rect(floor).source(floor));

        for index in 0..10 {
            let at = CENTER + Vec2::from_angle(index as f32 * TAU / 10.0) * vec2(190.0, 150.0);
            let outline: [_; 16] =
                std::array::from_fn(|i| at + Vec2::from_angle(i as f32 * TAU / 16.0) * 21.0);
            lit.add_occluder(Occluder::polygon(&outline));
            lit.normal_map(&pillar_normals).draw_sprite(&pillar, Sprite::at(at).scale(0.7));
        }

        let mut lamp = |at: Vec2, color: Color, light: Light| {
            canvas.add_light(&light.color(color).shadows(Shadows::Soft(7.0)));
            let glow = canvas.blend(Blend::Add);
            for ring in 0..14 {
                glow.draw_circle(
                    at,
                    3.0 * 1.15f32.powi(ring),
                    color.with_alpha(0.6 * 0.75f32.powi(ring)),
                );
            }
        };
        let wander = CENTER + vec2((time * 0.7).cos(), (time * 0.9).sin()) * 45.0;
        let torch = if input.held(Button::Left) { input.mouse() } else { wander };
        let flicker = 2.6 + 0.1 * (time * 11.0).sin() * (time * 4.3).sin();
        lamp(torch, Color::hex(0xffa550), Light::point(torch, 560.0).energy(flicker).height(90.0));

        let wisp = CENTER + Vec2::from_angle(time * 0.3 + 0.3) * vec2(370.0, 240.0);
        lamp(wisp, Color::hex(0x40e0d0), Light::point(wisp, 340.0).energy(2.0).height(50.0));

        let (corner, aim) = (vec2(50.0, 50.0), 0.65 + 0.3 * (time * 0.5).sin());
        let beam = Light::spot(corner, 800.0, aim, 0.7).feather(0.7).energy(2.4).height(140.0);
        lamp(corner, Color::hex(0x7880ff), beam);

        let at = vec2(16.0, canvas.size().y - 32.0);
        canvas.draw_text("Hold the left button to carry the torch", at, &caption);
    })
}

/// A repeating texture and its normal map, from the colour and the height at each texel.
fn relief(side: u32, surface: fn(Vec2) -> (Color, f32)) -> quadrille::Result<(Texture, Texture)> {
    let point = |x: u32, y: u32| vec2(x as f32, y as f32) + 0.5;
    let colors = Image::from_fn(side, side, |x, y| surface(point(x, y)).0)?;
    let normals = Image::from_fn(side, side, |x, y| {
        let fall = |step: Vec2| surface(point(x, y) - step).1 - surface(point(x, y) + step).1;
        // Green points up, against y.
        let normal = vec2(fall(Vec2::X), -fall(Vec2::Y)).extend(2.0).normalize() * 0.5 + 0.5;
        Color::rgb(normal.x, normal.y, normal.z)
    })?;
    Ok((Texture::new(colors).wrap(Wrap::Repeat), Texture::new(normals).wrap(Wrap::Repeat)))
}

/// Rounded stones, each around a random point in one cell of a grid.
fn cobble(at: Vec2) -> (Color, f32) {
    let noise = |cell: Vec2| (cell.dot(vec2(12.99, 78.23)).sin() * 43_758.5).rem_euclid(1.0);
    let mut stones: [_; 9] = std::array::from_fn(|i| {
        let cell = (at / 32.0).floor() + vec2((i % 3) as f32, (i / 3) as f32) - 1.0;
        let seed = cell.rem_euclid(Vec2::splat(8.0));
        let middle = (cell + vec2(noise(seed), noise(seed + 0.5)) * 0.7 + 0.15) * 32.0;
        (middle.distance(at), noise(seed + 0.25))
    });
    stones.sort_by(|a, b| a.0.total_cmp(&b.0));
    let inside = 1.0 - (-(stones[1].0 - stones[0].0) / 4.0).exp();
    let stone = Color::hex(0x8c8a90).lerp(Color::hex(0xbdb3a4), stones[0].1);
    (
        Color::hex(0x383438).lerp(stone, inside),
        inside * 2.0 + noise(at.rem_euclid(Vec2::splat(256.0))) * 0.25,
    )
}

/// The domed and ringed top of a pillar.
fn capital(at: Vec2) -> (Color, f32) {
    let radius = at.distance(Vec2::splat(32.0));
    let height = (1024.0 - radius * radius).max(0.0).sqrt() * 0.6 + (radius * 0.7).cos() * 0.5;
    (Color::hex(0xe0d8cc).with_alpha((31.5 - radius).clamp(0.0, 1.0)), height)
}
