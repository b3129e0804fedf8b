//! What lies over the world: the menu, hearts, the score, dialogue and the endings.

use quadrille::prelude::*;

use super::art::{CREAM, FLAME, GOLD, INK, VIEW, VIOLET};
use super::game::Game;
use super::level;
use super::menu::Line;
use super::settings::{Action, LOUDEST};
use super::world::{HEARTS, Phase};

fn style(game: &Game, scale: f32, color: Color) -> TextStyle {
    TextStyle::new(5.0 * scale).font(&game.art.font).color(color).shadow(
        vec2(0.0, scale.min(2.0)),
        0.0,
        INK,
    )
}

fn centered(canvas: &mut Canvas, game: &Game, (line, y): (&str, f32), scale: f32, color: Color) {
    let x = ((VIEW.x - (line.chars().count() * 6 - 1) as f32 * scale) / 2.0).round();
    canvas.draw_text(line, vec2(x, y), &style(game, scale, color));
}

fn menu(canvas: &mut Canvas, game: &Game, input: &Input) {
    let Game { menu, settings, .. } = game;
    if menu.shows_options() {
        canvas.draw_rect(
            Rect::new(32.0, 44.0, 256.0, 106.0),
            Paint::fill(INK.with_alpha(0.85)).radius(3.0),
        );
    }
    for (index, line) in menu.lines.iter().enumerate() {
        let color = if index == menu.chosen { GOLD } else { CREAM.with_alpha(0.6) };
        let y = 52.0 + 12.0 * index as f32;
        let mut write =
            |text: &str, x| canvas.draw_text(text, vec2(x, y), &style(game, 1.0, color));
        match *line {
            Line::Volume(bus) => {
                write(["MUSIC", "EFFECTS"][bus], 44.0);
                for step in 0..LOUDEST {
                    let color =
                        if step < settings.volumes[bus] { color } else { CREAM.with_alpha(0.15) };
                    canvas.draw_rect(Rect::new(98.0 + 7.0 * f32::from(step), y, 5.0, 5.0), color);
                }
            }
            Line::Binding(action) => {
                write(&format!("{action:?}").to_uppercase(), 44.0);
                if menu.listens_for == Some(action) {
                    write("PRESS A KEY OR A BUTTON", 98.0);
                } else {
                    write(&settings.label(input, action, false), 98.0);
                    write(&settings.label(input, action, true), 182.0);
                }
            }
            Line::Reset => write("RESET THESE AND THE BEST TIME", 44.0),
            Line::Back => write("BACK", 44.0),
            Line::Play => centered(canvas, game, ("PLAY", y), 1.0, color),
            Line::Options => centered(canvas, game, ("OPTIONS", y), 1.0, color),
        }
    }
}

pub fn draw(canvas: &mut Canvas, game: &Game, input: &Input) {
    let Game { art, world, .. } = game;
    let total = level::find(&art.level, "ember").count();
    let (embers, time) = (
        format!("{}/{total}", total.saturating_sub(world.embers.len())),
        format!("{:.1}", world.played),
    );
    let best = game.best.map(|it| format!("BEST TIME {it:.1}"));
    let key = |action| game.settings.label(input, action, !input.gamepads().is_empty());
    let style = |scale, color| style(game, scale, color);
    let centered = |canvas: &mut Canvas, line: &str, y, scale, color| {
        centered(canvas, game, (line, y), scale, color)
    };

    match world.phase {
        Phase::Title => {
            centered(canvas, "FOXFIRE", 14.0, 4.0, FLAME);
            centered(canvas.clip(Rect::new(0.0, 0.0, VIEW.x, 24.0)), "FOXFIRE", 14.0, 4.0, GOLD);
            menu(canvas, game, input);
            if let Some(best) = best.filter(|_| !game.menu.shows_options()) {
                centered(canvas, &best, 82.0, 1.0, FLAME);
            }
            let help = match game.has_save_failed {
                true => "SAVING DOES NOT WORK. TRY RESET IN THE OPTIONS.".into(),
                false => format!("{} RUNS   {} JUMPS", key(Action::Right), key(Action::Jump)),
            };
            centered(canvas, &help, 171.0, 1.0, CREAM);
        }
        Phase::Playing => {
            if level::lever_near(&world.level, world.hero.body().center()).is_some() {
                centered(
                    canvas,
                    &format!("{} PULLS THE LEVER", key(Action::Use)),
                    171.0,
                    1.0,
                    GOLD,
                );
            }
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
            if let Some(best) = best.filter(|_| world.phase == Phase::Won) {
                centered(banner, &best, 171.0, 1.0, GOLD);
            }
            if world.awaits_start() && world.time.fract() < 0.7 {
                centered(banner, "JUMP TO PLAY AGAIN", 49.0, 1.0, GOLD);
            }
        }
    }
}
