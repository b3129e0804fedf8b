//! A wall of 2,000 widgets, each a plate, a line, an icon and a label, drawn in the order that
//! reads best, with the frame debugger open.
//!
//!     cargo run --release --example batching
//!
//! The keys 1, 2 and 3 choose Merged, Adjacent and Off: the draw calls change, and the picture
//! does not. F12 hides the debugger.

use quadrille::Result;
use quadrille::prelude::*;

const COLUMNS: usize = 40;
const ROWS: usize = 50;
const CELL: Vec2 = vec2(29.0, 16.0);
const WALL: Rect = Rect::new(16.0, 68.0, COLUMNS as f32 * CELL.x, ROWS as f32 * CELL.y);
/// The wall and its margins. The debugger has the rest of the window.
const PAGE: Vec2 = vec2(WALL.right() + 8.0, WALL.bottom() + 12.0);
const DEBUGGER_WIDTH: f32 = 376.0;

const NIGHT: Color = Color::hex(0x0a0d14);
const MIST: Color = Color::hex(0x939db3);
const MODES: [(Key, Batching); 3] = [
    (Key::Digit1, Batching::Merged),
    (Key::Digit2, Batching::Adjacent),
    (Key::Digit3, Batching::Off),
];

fn main() -> Result<()> {
    let icons = (3..9).map(icon).collect::<Result<Vec<_>>>()?;
    let labels: Vec<String> = (0..100).map(|load| format!("{load:02}")).collect();
    let config = Config::new().title("Batching").size(1560, 880);
    let mut is_first = true;

    quadrille::run(config, move |canvas, app| {
        if std::mem::take(&mut is_first) {
            app.set_debugger(true);
        }
        if let Some(&(_, mode)) = MODES.iter().find(|(key, _)| app.input().pressed(*key)) {
            app.set_batching(mode);
        }

        canvas.clear(NIGHT);
        let room = canvas.size() - vec2(DEBUGGER_WIDTH, 0.0);
        let zoom = (room / PAGE).min_element().max(0.25);
        let page = canvas.transform(Affine2::from_scale(Vec2::splat(zoom)));
        let time = app.time() as f32;
        draw_heading(page, app.batching());
        for index in 0..COLUMNS * ROWS {
            let place = vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32);
            let load = load(place, time);
            let (icon, label) = (&icons[index * 7 % icons.len()], &labels[(load * 99.0) as usize]);
            draw_widget(page, WALL.top_left() + place * CELL, load, icon, label);
        }
        draw_card(page, vec2(270.0, 660.0), 0.0, "A multiplied shadow", time);
        draw_card(page, vec2(880.0, 290.0), -0.07, "A rotated clip", time + 2.0);
    })
}

/// From 0 to 1, in slow waves across the wall.
fn load(place: Vec2, time: f32) -> f32 {
    let swell = (place.x * 0.17 + (place.y * 0.11 + time * 0.4).sin() * 2.0).sin();
    let ripple = (place.y * 0.16 - place.x * 0.07 - time * 0.6).cos();
    0.5 + swell * 0.3 + ripple * 0.2
}

fn heat(load: f32) -> Color {
    Color::hsv(180.0 + load * 170.0, 0.65, 1.0)
}

/// A white polygon.
fn icon(sides: u32) -> Result<Texture> {
    let image = Image::from_fn(24, 24, |x, y| {
        let point = vec2(x as f32, y as f32) - 11.5;
        let turn = |side| side as f32 * std::f32::consts::TAU / sides as f32;
        let reach = (0..sides).map(|side| Vec2::from_angle(turn(side)).perp().dot(point));
        let inradius = 12.0 * (turn(1) / 2.0).cos();
        Color::WHITE.with_alpha((inradius - reach.fold(0.0, f32::max)).clamp(0.0, 1.0))
    });
    image.map(Texture::new)
}

fn draw_heading(canvas: &mut Canvas, batching: Batching) {
    canvas.draw_text("2,000 widgets", vec2(WALL.x, 8.0), &TextStyle::new(24.0));
    let note =
        "Each is a rectangle, a line, an icon and a label. Every mode draws the same picture.";
    canvas.draw_text(note, vec2(WALL.x, 41.0), &TextStyle::new(13.0).color(MIST));
    for (index, name) in ["1  Merged", "2  Adjacent", "3  Off"].into_iter().enumerate() {
        let button = Rect::new(WALL.right() - 331.0 + index as f32 * 112.0, 20.0, 106.0, 30.0);
        let color = if MODES[index].1 == batching { heat(0.1) } else { MIST };
        canvas.draw_rect(button, Paint::stroke(1.0, color).radius(15.0));
        let style = TextStyle::new(13.0).color(color).anchor(Vec2::splat(0.5));
        canvas.draw_text(name, button.center(), &style);
    }
}

fn draw_widget(canvas: &mut Canvas, at: Vec2, load: f32, icon: &Texture, label: &str) {
    let color = heat(load);
    let plate = Paint::fill(NIGHT.lerp(color, 0.1 + load * load * 0.3)).radius(2.0);
    canvas.draw_rect(Rect::from_top_left(at, CELL - 1.0), plate);
    canvas.draw_line(at + vec2(2.0, 13.5), at + vec2(3.0 + load * 23.0, 13.5), 1.0, color);
    canvas.draw_sprite(icon, Sprite::at(at + vec2(7.0, 7.0)).size(Vec2::splat(9.0)).tint(color));
    let style = TextStyle::new(9.5).color(color.lerp(Color::WHITE, 0.6));
    canvas.draw_text(label, at + vec2(14.0, 0.0), &style);
}

/// No mode can save these draw calls: the shadow needs another blend than what lies under and
/// over it, and a rotated clip needs another shader.
fn draw_card(canvas: &mut Canvas, center: Vec2, angle: f32, title: &str, time: f32) {
    let card = canvas.transform(Affine2::from_angle_translation(angle, center));
    let area = Rect::from_center(Vec2::ZERO, vec2(320.0, 170.0));
    for ring in 0..8 {
        let spread = ring as f32 * 3.0;
        let shade = Paint::fill(Color::hex(0xd4d4dc)).radius(12.0 + spread);
        card.blend(Blend::Multiply).draw_rect(area.grow(spread).translate(vec2(0.0, 8.0)), shade);
    }
    card.draw_rect(area, Paint::fill(Color::hex(0x1a2030)).radius(12.0));
    card.draw_text(title, area.top_left() + vec2(18.0, 12.0), &TextStyle::new(17.0));
    let note = TextStyle::new(12.0).color(MIST);
    card.draw_text("ends a batch in every mode", area.top_left() + vec2(18.0, 37.0), &note);

    let chart = Rect::new(area.x + 18.0, area.y + 62.0, area.w - 36.0, area.h - 80.0);
    let bars = card.clip(chart);
    let scroll = time * 3.0;
    for bar in 0..25 {
        let load = load(vec2((scroll.floor() + bar as f32) * 2.0, 0.0), 0.0);
        let x = chart.x + (bar as f32 - scroll.fract()) * 12.0;
        let bar = Rect::new(x, chart.bottom() - 6.0 - load * 84.0, 9.0, 100.0);
        bars.draw_rect(bar, Paint::fill(heat(load)).radius(3.0));
    }
}
