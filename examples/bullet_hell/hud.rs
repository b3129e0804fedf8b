//! The score, what a frame costs, and the keys.

use std::time::Duration;

use quadrille::prelude::*;

use super::art::{GOLD, IVORY, NIGHT, ROSE};
use super::game::{ARENA, Game, LIVES};

const FAINT: Color = Color::hex(0xa79fcf);
const MARGIN: f32 = 28.0;
const LEFT: Vec2 = vec2(0.0, 0.5);
const RIGHT: Vec2 = vec2(1.0, 0.5);

/// What a frame took, read twice a second so that the digits stand still.
#[derive(Default)]
pub struct Times {
    cpu: Option<Duration>,
    gpu: Option<Duration>,
    read_at: f64,
}

impl Times {
    pub fn update(&mut self, app: &App) {
        if app.time() >= self.read_at + 0.5 {
            let Stats { record_time, batch_time, gpu_time, .. } = *app.stats();
            *self =
                Self { cpu: Some(record_time + batch_time), gpu: gpu_time, read_at: app.time() };
        }
    }
}

pub fn draw(canvas: &mut Canvas, game: &Game, app: &App) {
    shade(canvas, 0.0, 120.0);
    shade(canvas, ARENA.h, ARENA.h - 90.0);
    for life in 0..LIVES {
        let paint = if life < game.lives { Paint::fill(ROSE) } else { Paint::stroke(1.0, FAINT) };
        canvas.draw_circle(
            vec2(ARENA.w - MARGIN - 5.0 - 16.0 * life as f32, ARENA.h - 26.0),
            5.0,
            paint,
        );
    }

    let small = TextStyle::new(13.0).color(FAINT).anchor(LEFT);
    let large = TextStyle::new(24.0).color(IVORY).anchor(LEFT);
    canvas.draw_text("Q U A D R I L L E", vec2(MARGIN, 32.0), &large.color(GOLD));
    canvas.draw_text(game.boss.figure().name, vec2(MARGIN, 56.0), &small);

    let gauges = [
        ("GPU time", milliseconds(game.times.gpu)),
        ("CPU time", milliseconds(game.times.cpu)),
        ("draw calls", app.stats().draw_calls.to_string()),
        ("bullets", with_commas(game.bullets.count())),
        ("path", game.path().name().to_owned()),
    ];
    for (column, (name, value)) in gauges.iter().enumerate() {
        let x = ARENA.w - MARGIN - 128.0 * column as f32;
        canvas.draw_text(value, vec2(x, 32.0), &large.anchor(RIGHT));
        canvas.draw_text(name, vec2(x, 56.0), &small.anchor(RIGHT));
    }

    let steering = if game.steer.is_some() { "Arrows steer" } else { "Arrows take the helm" };
    let keys = format!(
        "{steering}   ·   Shift slows   ·   1 to 9 bullets   ·   P path   ·   G glow   ·   Esc quits"
    );
    canvas.draw_text(&keys, vec2(MARGIN, ARENA.h - 26.0), &small);
    let (score, best) = (with_commas(game.score), with_commas(game.best_score));
    let scores = format!("score {score}   ·   best {best}");
    canvas.draw_text(
        &scores,
        vec2(ARENA.w - 90.0, ARENA.h - 26.0),
        &small.color(IVORY).anchor(RIGHT),
    );
}

/// Darkens the arena from the row `edge`, fading out by the row `end`, so that text can be read.
fn shade(canvas: &mut Canvas, edge: f32, end: f32) {
    let corner = |x, y, alpha| Vertex::new(vec2(x, y), NIGHT.with_alpha(alpha));
    let middle = edge + (end - edge) * 0.5;
    for (from, to) in [((edge, 0.95), (middle, 0.78)), ((middle, 0.78), (end, 0.0))] {
        let quad = [(0.0, from), (ARENA.w, from), (ARENA.w, to), (0.0, to)];
        canvas.draw_primitive(&quad.map(|(x, (y, alpha))| corner(x, y, alpha)), None);
    }
}

fn milliseconds(time: Option<Duration>) -> String {
    time.map_or("–".to_owned(), |time| format!("{:.1} ms", time.as_secs_f32() * 1000.0))
}

fn with_commas(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
