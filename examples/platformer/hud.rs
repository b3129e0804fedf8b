//! What lies over the world: hearts, the score, the title and the endings.

use quadrille::prelude::*;

use super::art::{Art, CREAM, FLAME, GOLD, INK, VIOLET};
use super::backdrop::VIEW;
use super::level;
use super::pixels::ALPHABET;
use super::world::{HEARTS, Phase, World};

pub fn draw(canvas: &mut Canvas, art: &Art, world: &World) {
    let total = level::find(b'*').count();
    let embers = format!("{}/{total}", total - world.embers.len());
    let time = format!("{:.1}", world.played);
    let centered = |canvas: &mut Canvas, line: &str, y: f32, scale: f32, color: Color| {
        let x = ((VIEW.x - (line.len() * 6 - 1) as f32 * scale) / 2.0).round();
        text(canvas, art, line, vec2(x, y), scale, color);
    };

    match world.phase {
        Phase::Title => {
            centered(canvas, "FOXFIRE", 14.0, 4.0, FLAME);
            let upper_half = Rect::new(0.0, 0.0, VIEW.x, 24.0);
            centered(canvas.clip(upper_half), "FOXFIRE", 14.0, 4.0, GOLD);
            centered(canvas, "LIGHT THE BEACON ON THE HILL", 42.0, 1.0, CREAM);
            centered(canvas, "ARROWS RUN   SPACE JUMPS", 171.0, 1.0, CREAM);
        }
        Phase::Playing => {
            for heart in 0..HEARTS {
                let at = vec2(6.0 + 10.0 * heart as f32, 5.0);
                let frame = if heart < world.hearts { 4 } else { 5 };
                canvas.draw_frame(&art.icons, frame, Sprite::top_left(at));
            }
            canvas.draw_frame(&art.icons, 0, Sprite::top_left(vec2(44.0, 5.0)));
            text(canvas, art, &embers, vec2(56.0, 7.0), 1.0, GOLD);
            text(canvas, art, &time, vec2(VIEW.x - 6.0 * (time.len() + 1) as f32, 7.0), 1.0, CREAM);
        }
        Phase::Won | Phase::Lost => {
            let (heading, color) =
                if world.phase == Phase::Won { ("YOU WIN!", GOLD) } else { ("GAME OVER", VIOLET) };
            let fade = ((world.time - world.played) * 3.0).min(1.0);
            let banner = canvas.group(fade);
            banner.draw_rect(Rect::new(0.0, 8.0, VIEW.x, 52.0), INK.with_alpha(0.7));
            centered(banner, heading, 15.0, 3.0, color);
            centered(banner, &format!("{embers} EMBERS IN {time} SECONDS"), 38.0, 1.0, CREAM);
        }
    }
    if world.awaits_start() && world.time.fract() < 0.7 {
        let y = if world.phase == Phase::Title { 68.0 } else { 49.0 };
        centered(canvas, "PRESS SPACE", y, 1.0, GOLD);
    }
}

fn text(canvas: &mut Canvas, art: &Art, line: &str, top_left: Vec2, scale: f32, color: Color) {
    for (drop, color) in [(vec2(0.0, scale.min(2.0)), INK), (Vec2::ZERO, color)] {
        for (place, letter) in line.chars().enumerate() {
            let Some(frame) = ALPHABET.find(letter) else { continue };
            let at = top_left + drop + vec2(place as f32 * 6.0 * scale, 0.0);
            canvas.draw_frame(&art.font, frame, Sprite::top_left(at).scale(scale).tint(color));
        }
    }
}
