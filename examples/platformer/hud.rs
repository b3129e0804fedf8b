//! What lies over the world: the menu, hearts, the score, dialogue and the endings.

use quadrille::prelude::*;

use super::art::{CREAM, FLAME, GOLD, INK, VIEW, VIOLET};
use super::game::Game;
use super::level;
use super::world::{HEARTS, Phase};

pub fn draw(canvas: &mut Canvas, game: &Game) {
    let Game { art, world, .. } = game;
    let total = level::find(&art.level, "ember").count();
    let (embers, time) =
        (format!("{}/{total}", total - world.embers.len()), format!("{:.1}", world.played));
    let style = |scale: f32, color| {
        TextStyle::new(5.0 * scale).font(&art.font).color(color).shadow(
            vec2(0.0, scale.min(2.0)),
            0.0,
            INK,
        )
    };
    let centered = |canvas: &mut Canvas, line: &str, y: f32, scale: f32, color: Color| {
        let x = ((VIEW.x - (line.len() * 6 - 1) as f32 * scale) / 2.0).round();
        canvas.draw_text(line, vec2(x, y), &style(scale, color));
    };

    match world.phase {
        Phase::Title => {
            centered(canvas, "FOXFIRE", 14.0, 4.0, FLAME);
            centered(canvas.clip(Rect::new(0.0, 0.0, VIEW.x, 24.0)), "FOXFIRE", 14.0, 4.0, GOLD);
            let sound = if game.is_muted { "SOUND OFF" } else { "SOUND ON" };
            for (line, y, is_chosen) in
                [("PLAY", 52.0, !game.is_at_sound), (sound, 64.0, game.is_at_sound)]
            {
                centered(
                    canvas,
                    line,
                    y,
                    1.0,
                    if is_chosen { GOLD } else { CREAM.with_alpha(0.6) },
                );
            }
            centered(canvas, "ARROWS RUN   SPACE JUMPS", 171.0, 1.0, CREAM);
        }
        Phase::Playing => {
            for heart in 0..HEARTS {
                let frame = if heart < world.hearts { 4 } else { 5 };
                canvas.draw_frame(
                    &art.icons,
                    frame,
                    Sprite::top_left(vec2(6.0 + 10.0 * heart as f32, 5.0)),
                );
            }
            canvas.draw_frame(&art.icons, 0, Sprite::top_left(vec2(44.0, 5.0)));
            canvas.draw_text(&embers, vec2(56.0, 7.0), &style(1.0, GOLD));
            canvas.draw_text(
                &time,
                vec2(VIEW.x - 6.0 * (time.len() + 1) as f32, 7.0),
                &style(1.0, CREAM),
            );

            let words = TextLayout::new(&world.speech, &style(1.0, CREAM).wrap(204.0));
            if !world.speech.is_empty() && world.letters < words.grapheme_count() as f32 + 60.0 {
                let panel = Paint::fill(INK.with_alpha(0.8)).radius(3.0);
                canvas.draw_rect(Rect::new(52.0, 20.0, 216.0, words.size().y + 8.0), panel);
                canvas
                    .draw_layout(&words.first_graphemes(world.letters as usize), vec2(58.0, 25.0));
            }
        }
        Phase::Won | Phase::Lost => {
            let (heading, color) =
                if world.phase == Phase::Won { ("YOU WIN!", GOLD) } else { ("GAME OVER", VIOLET) };
            let banner = canvas.group(((world.time - world.played) * 3.0).min(1.0));
            banner.draw_rect(Rect::new(0.0, 8.0, VIEW.x, 52.0), INK.with_alpha(0.7));
            centered(banner, heading, 15.0, 3.0, color);
            centered(banner, &format!("{embers} EMBERS IN {time} SECONDS"), 38.0, 1.0, CREAM);
            if world.awaits_start() && world.time.fract() < 0.7 {
                centered(banner, "JUMP TO PLAY AGAIN", 49.0, 1.0, GOLD);
            }
        }
    }
}
