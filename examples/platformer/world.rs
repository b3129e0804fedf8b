//! The rules: everything that moves, and what happens when it meets the fox.

use std::f32::consts::TAU;

use quadrille::prelude::*;

use super::art::{Art, CREAM, FLAME, GOLD, VIOLET};
use super::hero::{Controls, Hero};
use super::level;
use crate::random::hash;

pub const HEARTS: u32 = 3;
/// Seconds of safety after a hit.
pub const GRACE: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Title,
    Playing,
    Won,
    Lost,
}

pub struct Enemy {
    pub feet: Vec2,
    /// 1 for right and -1 for left.
    pub heading: f32,
    /// The point that a bat circles. A slime has none.
    pub roost: Option<Vec2>,
}

pub struct Spark {
    pub at: Vec2,
    pub color: Color,
    /// Seconds left.
    pub life: f32,
    velocity: Vec2,
}

pub struct World {
    pub phase: Phase,
    /// A copy of its own, whose door it can open.
    pub level: Level,
    pub hero: Hero,
    pub hearts: u32,
    pub enemies: Vec<Enemy>,
    pub embers: Vec<Vec2>,
    pub sparks: Vec<Spark>,
    /// The furthest lamp reached. It and those before it are lit.
    pub checkpoint: Vec2,
    /// How far the camera looks ahead of the fox.
    pub lead: f32,
    pub time: f32,
    /// The part of `time` that was play.
    pub played: f32,
    /// Seconds left of [`GRACE`].
    pub grace: f32,
    /// What the checkpoint says, and how many of its letters have been typed out.
    pub speech: String,
    pub letters: f32,
    /// Those that have yet to be played.
    pub sounds: Vec<Sound>,
}

impl World {
    pub fn new(level: &Level, phase: Phase) -> Self {
        let start = level::find(level, "start").next().unwrap_or_default();
        let slimes =
            level::find(level, "slime").map(|feet| Enemy { feet, heading: -1.0, roost: None });
        let bats =
            level::find(level, "bat").map(|feet| Enemy { feet, heading: 1.0, roost: Some(feet) });
        Self {
            phase,
            level: level.clone(),
            hero: Hero::new(start),
            hearts: HEARTS,
            enemies: slimes.chain(bats).collect(),
            embers: level::find(level, "ember").collect(),
            sparks: Vec::new(),
            checkpoint: start,
            lead: 0.0,
            time: 0.0,
            played: 0.0,
            grace: 0.0,
            speech: speech(level, start),
            letters: 0.0,
            sounds: Vec::new(),
        }
    }

    /// An ending stays for a moment, so that a late jump does not skip it.
    pub fn awaits_start(&self) -> bool {
        self.time - self.played > 1.0
    }

    pub fn step(&mut self, art: &Art, controls: Controls, dt: f32) {
        self.time += dt;
        self.grace = (self.grace - dt).max(0.0);
        self.enemies.iter_mut().for_each(|enemy| enemy.step(&self.level, self.time, dt));
        self.sparks.retain_mut(|spark| {
            spark.velocity.y += 120.0 * dt;
            spark.at += spark.velocity * dt;
            spark.life -= dt;
            spark.life > 0.0
        });
        match self.phase {
            Phase::Playing => self.play(art, controls, dt),
            Phase::Title | Phase::Won => self.hero.step(&self.level, Controls::default(), dt),
            Phase::Lost => self.hero.last_feet = self.hero.feet,
        }
    }

    fn play(&mut self, art: &Art, controls: Controls, dt: f32) {
        let (level, typed) = (&art.level, self.letters as usize);
        self.letters += 30.0 * dt;
        if self.letters as usize > typed && typed < self.speech.len() && typed % 2 == 0 {
            self.sounds.push(art.blip.pitch(0.9 + 0.2 * hash(typed as u32)));
        }
        self.played += dt;
        let was_grounded = self.hero.grounded;
        self.hero.step(&self.level, controls, dt);
        self.lead += (self.hero.velocity.x * 0.35 - self.lead) * 2.0 * dt;
        let (feet, body) = (self.hero.feet, self.hero.body());
        if self.hero.grounded && !was_grounded {
            self.burst(feet, CREAM, 5, 30.0);
        } else if was_grounded && self.hero.velocity.y < 0.0 {
            self.sounds.push(art.jump.clone());
        }

        if let Some(lever) = level::lever_near(&self.level, body.center()).filter(|_| controls.uses)
            && level::pull(&mut self.level, lever).is_ok()
        {
            self.burst(lever + vec2(level::TILE, -level::TILE), CREAM, 24, 70.0);
            self.sounds.push(art.hurt.pitch(0.5));
        }
        if let Some(index) = self.embers.iter().position(|&at| body.grow(5.0).contains(at)) {
            let at = self.embers.swap_remove(index);
            self.burst(at, GOLD, 10, 55.0);
            self.sounds.push(art.ember.clone());
        }
        if let Some(lamp) =
            level::find(level, "lamp").find(|at| at.x > self.checkpoint.x && at.x < feet.x)
        {
            (self.checkpoint, self.speech, self.letters) = (lamp, speech(level, lamp), 0.0);
            self.burst(lamp - vec2(0.0, 24.0), FLAME, 14, 60.0);
        }
        if let Some(index) = self.enemies.iter().position(|enemy| enemy.body().overlaps(body)) {
            let enemy = self.enemies[index].body().center();
            if self.hero.velocity.y > 0.0 && self.hero.last_feet.y < enemy.y {
                self.enemies.swap_remove(index);
                self.hero.leap(270.0);
                self.sounds.push(art.hurt.pitch(2.0));
                self.burst(enemy, VIOLET, 16, 80.0);
            } else if self.grace == 0.0 {
                self.hurt(art, (feet.x - enemy.x).signum());
            }
        }

        if level::at(level, feet - vec2(0.0, 10.0)) == "spikes" && self.grace == 0.0 {
            self.hurt(art, 0.0);
        } else if body.y > level.bounds.h {
            self.hurt(art, 0.0);
            if self.hearts > 0 {
                self.hero = Hero::new(self.checkpoint);
            }
        } else if let Some(beacon) = level::find(level, "beacon").find(|at| at.x - 22.0 < feet.x) {
            self.phase = Phase::Won;
            self.burst(beacon - vec2(0.0, 28.0), GOLD, 80, 150.0);
        }
    }

    /// Takes a heart and throws the fox to the side that `away` gives.
    fn hurt(&mut self, art: &Art, away: f32) {
        self.sounds.push(art.hurt.clone());
        self.hearts -= 1;
        self.grace = GRACE;
        self.hero.leap(230.0);
        self.hero.velocity.x = away * 170.0;
        self.burst(self.hero.body().center(), FLAME, 16, 90.0);
        if self.hearts == 0 {
            self.phase = Phase::Lost;
        }
    }

    fn burst(&mut self, at: Vec2, color: Color, count: u32, speed: f32) {
        self.sparks.extend((0..count).map(|index| {
            let chance = hash(index + at.x as u32);
            let direction = Vec2::from_angle(TAU * index as f32 / count as f32) - vec2(0.0, 0.5);
            let velocity = direction * speed * (0.4 + 0.6 * chance);
            Spark { at, color, life: speed / 150.0 + 0.2 * chance, velocity }
        }));
    }
}

fn speech(level: &Level, at: Vec2) -> String {
    let speakers = level.objects().filter(|object| object.position == at);
    speakers.filter_map(|object| object.properties.text("says")).collect()
}

impl Enemy {
    pub fn body(&self) -> Rect {
        Rect::new(self.feet.x - 5.0, self.feet.y - 9.0, 10.0, 9.0)
    }

    fn step(&mut self, level: &Level, time: f32, dt: f32) {
        if let Some(roost) = self.roost {
            self.feet = roost + vec2((time * 1.1).sin() * 30.0, (time * 2.2).sin() * 10.0);
            return;
        }
        let front = self.feet + vec2(self.heading * 8.0, 0.0);
        let is_at_lamp = level::find(level, "lamp").any(|lamp| lamp.distance(front) < 8.0);
        if !level::is_floor(level, front)
            || is_at_lamp
            || matches!(level::at(level, front - Vec2::Y), "earth" | "spikes")
        {
            self.heading = -self.heading;
        }
        self.feet.x += self.heading * 22.0 * dt;
    }
}
