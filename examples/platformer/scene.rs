//! Draws the world and its lights.

use quadrille::prelude::*;

use super::art::{Art, CREAM, FLAME, GOLD, VIEW};
use super::level;
use super::world::{GRACE, Phase, World};
use crate::random::hash;

/// The point in the middle of the screen. It is a whole pixel, so that nothing shimmers.
pub fn focus(world: &World, hero: Vec2) -> Vec2 {
    let last = world.level.bounds.size() - VIEW / 2.0;
    let shake = (world.grace - GRACE + 0.25).max(0.0) * 14.0 * (world.time * 70.0).sin();
    vec2((hero.x + world.lead.round()).clamp(VIEW.x / 2.0, last.x), last.y - shake.abs().round())
}

/// `hero` is where to draw the fox's feet.
pub fn draw(canvas: &mut Canvas, art: &Art, world: &World, hero: Vec2) {
    let (level, time) = (&world.level, world.time);
    canvas.set_ambient_light(Color::hex(0x7078ac));
    let Some(ground) = level.layers.iter().position(|layer| layer.name == "ground") else { return };
    let (backdrop, ground) = (&level.layers[..ground], &level.layers[ground]);
    backdrop.iter().for_each(|layer| canvas.draw_level_layer(layer, time));
    for (cell, _) in ground.cells_in(Rect::from_center(hero, VIEW * 2.0)) {
        match level::at(level, cell.center()) {
            "mushrooms" => {
                glow(canvas, cell.center() + vec2(-1.0, 2.0), 46.0, Color::hex(0x30e0d0))
            }
            "lever" => canvas.add_light(&Light::point(cell.center(), 56.0).color(GOLD)),
            "spikes" => {
                canvas.add_light(&Light::point(cell.center(), 32.0).color(Color::hex(0xff6050)))
            }
            _ => {}
        }
    }
    for lamp in level::find(level, "lamp") {
        let is_lit = lamp.x <= world.checkpoint.x || world.phase == Phase::Title;
        if is_lit {
            glow(canvas, lamp - vec2(0.0, 24.0), 96.0 + 3.0 * (time * 9.0 + lamp.x).sin(), FLAME);
            canvas.draw_frame(&art.props, 1, standing(lamp));
        } else {
            canvas.lit().draw_frame(&art.props, 0, standing(lamp));
        }
    }
    for beacon in level::find(level, "beacon") {
        if world.phase == Phase::Won {
            fire(canvas, beacon - vec2(0.0, 26.0), time);
        }
        canvas.lit().draw_frame(&art.props, 2, standing(beacon).tint(Color::hex(0xb0b0c0)));
    }
    canvas.lit().draw_level_layer(ground, time);

    for &at in &world.embers {
        let bob = vec2(0.0, (time * 3.0 + at.x * 0.05).sin() * 1.6);
        let sprite = Sprite::top_left((at + bob).round() - 4.0);
        glow(canvas, at + bob, 30.0, GOLD);
        canvas.draw_frame(&art.icons, (time / 0.13) as usize % 4, sprite);
    }
    for enemy in &world.enemies {
        let (first, seconds) = if enemy.roost.is_some() { (2, 0.14) } else { (0, 0.25) };
        let sprite = standing(enemy.feet.round()).flip_x(enemy.heading < 0.0);
        canvas.draw_frame(&art.enemies, first + (time / seconds) as usize % 2, sprite);
    }
    if world.phase != Phase::Lost {
        fox(canvas, art, world, hero);
    }

    let glowing = canvas.blend(Blend::Add);
    for spark in &world.sparks {
        let size = Vec2::splat(if spark.life > 0.2 { 2.0 } else { 1.0 });
        glowing.draw_rect(Rect::from_top_left(spark.at.round(), size), spark.color);
    }
    for firefly in 0..90 {
        let home = vec2(hash(firefly), 0.45 + 0.4 * hash(firefly + 500)) * level.bounds.size();
        let phase = time * 0.6 + firefly as f32;
        let at = (home + vec2(phase.sin() * 14.0, (phase * 1.7).cos() * 7.0)).round();
        let color = Color::hex(0xc8ff70).with_alpha((phase * 3.0).sin().max(0.0));
        glowing.draw_rect(Rect::from_top_left(at, Vec2::ONE), color);
        glowing.draw_circle(at + 0.5, 2.5, color.with_alpha(color.a * 0.2));
    }
}

fn fox(canvas: &mut Canvas, art: &Art, world: &World, feet: Vec2) {
    let hero = &world.hero;
    let frame = match hero.grounded {
        true if hero.velocity.x == 0.0 => (world.time / 0.45) as usize % 2,
        true => 2 + (world.time / 0.09) as usize % 4,
        false if hero.velocity.y < 0.0 => 6,
        false => 7,
    };
    let size = (vec2(1.0 + hero.squash, 1.0 - hero.squash) * 8.0).round() * 2.0;
    let flash = CREAM.with_alpha((world.grace * 8.0).fract());
    let sprite = standing(feet).size(size).flip_x(hero.faces_left);
    canvas.draw_frame(&art.fox, frame, sprite.flash(flash));
    canvas.add_light(&Light::point(feet - vec2(0.0, 8.0), 72.0).color(Color::hex(0xffc080)));
}

fn fire(canvas: &mut Canvas, base: Vec2, time: f32) {
    glow(canvas, base - vec2(0.0, 6.0), 220.0 + 8.0 * (time * 11.0).sin(), FLAME);
    for (color, scale) in [(Color::hex(0xff4c40), 1.0), (FLAME, 0.8), (GOLD, 0.55), (CREAM, 0.3)] {
        for tongue in 0..14 {
            let age = (time * 1.4 + tongue as f32 / 14.0).fract();
            let at = base + vec2((hash(tongue) - 0.5) * 10.0, -age * 26.0) * scale;
            let size = Vec2::splat(((1.0 - age) * 4.5 * scale).ceil() * 2.0);
            canvas.draw_rect(Rect::from_center(at.round(), size), color);
        }
    }
}

/// A light, and the halo that it makes in the air.
fn glow(canvas: &mut Canvas, at: Vec2, radius: f32, color: Color) {
    canvas.add_light(&Light::point(at, radius).color(color).energy(1.5));
    for share in [0.1, 0.17, 0.26] {
        canvas.blend(Blend::Add).draw_circle(at, radius * share, color.with_alpha(0.07));
    }
}

fn standing(feet: Vec2) -> Sprite {
    Sprite::at(feet).pivot(vec2(0.5, 1.0))
}
