//! The rules, and the order of a frame.

use quadrille::Result;
use quadrille::prelude::*;

use super::art::{self, GOLD, MINT, NIGHT, ROSE};
use super::boss::{self, Boss};
use super::bullets::Bullets;
use super::figures::Step;
use super::hud;
use super::lasers::Lasers;
use super::path::Path;
use super::ship::{self, Ship};
use super::sky::Sky;
use crate::random::Random;

/// The playing field, which is scaled to fit the window.
pub const ARENA: Rect = Rect::new(0.0, 0.0, 1280.0, 720.0);
pub const LIVES: u32 = 3;

const BULLET_KEYS: [(Key, usize); 9] = [
    (Key::Digit1, 1_000),
    (Key::Digit2, 10_000),
    (Key::Digit3, 25_000),
    (Key::Digit4, 50_000),
    (Key::Digit5, 100_000),
    (Key::Digit6, 250_000),
    (Key::Digit7, 500_000),
    (Key::Digit8, 1_000_000),
    (Key::Digit9, 2_000_000),
];

pub struct Game {
    pub boss: Boss,
    pub bullets: Bullets,
    pub score: usize,
    pub best_score: usize,
    pub lives: u32,
    pub times: hud::Times,
    /// Where the player is steering, or `None` while the autopilot flies.
    pub steer: Option<Vec2>,
    wanted_bullets: usize,
    /// None until the player chooses one.
    path: Option<Path>,
    lasers: Lasers,
    time: f32,
    ship: Ship,
    sky: Sky,
    /// Harmless glitter, thrown off by hits.
    sparks: Emitter,
    /// None while it is turned off.
    glow: Option<Glow>,
    random: Random,
}

impl Game {
    pub fn new(wanted_bullets: usize, path: Option<Path>) -> Result<Self> {
        let mut random = Random(1);
        let glitter = ParticleStyle::new().life(0.3, 0.9).drag(2.5).sizes([0.35, 0.0]);
        Ok(Self {
            boss: Boss::new()?,
            bullets: Bullets::new()?,
            score: 0,
            best_score: 0,
            lives: LIVES,
            times: hud::Times::default(),
            steer: None,
            wanted_bullets,
            path,
            lasers: Lasers::new()?,
            time: 0.0,
            ship: Ship::new()?,
            sky: Sky::new(&mut random)?,
            sparks: Emitter::new(&art::paint(64, art::glint)?.into(), glitter),
            glow: Some(Glow::new()?),
            random,
        })
    }

    pub fn path(&self) -> Path {
        self.path.unwrap_or(Path::suiting(self.wanted_bullets))
    }

    pub fn update(&mut self, app: &App) -> Result<()> {
        self.times.update(app);
        self.obey_keys(app);
        if app.input().pressed(Key::G) {
            self.glow = if self.glow.is_some() { None } else { Some(Glow::new()?) };
        }
        // Short steps keep bullets from jumping over the ship. Below 15 frames a second the game
        // slows down instead of taking more of them.
        let dt = app.dt().min(1.0 / 15.0);
        let steps = (dt * 55.0).ceil();
        for _ in 0..steps as u32 {
            self.advance(dt / steps);
        }
        Ok(())
    }

    fn obey_keys(&mut self, app: &App) {
        let input = app.input();
        if input.pressed(Key::Escape) {
            app.quit();
        }
        if let Some(&(_, count)) = BULLET_KEYS.iter().find(|&&(key, _)| input.pressed(key)) {
            self.wanted_bullets = count;
        }
        if input.pressed(Key::P) {
            self.path = Some(self.path().next());
        }

        let direction = (input.arrows() + input.wasd()).normalize_or_zero();
        if self.steer.is_none() {
            if direction == Vec2::ZERO {
                return;
            }
            (self.score, self.best_score, self.lives) = (0, 0, LIVES);
        }
        let careful = input.held(Key::LeftShift) || input.held(Key::RightShift);
        self.steer = Some(direction * if careful { 0.4 } else { 1.0 });
    }

    pub fn advance(&mut self, dt: f32) {
        self.time += dt;
        let time = self.time;

        // A spot in the lane between two plumes, from which shots reach the boss.
        let home = self.boss.at + vec2(60.0, 305.0);
        let steer = self.steer.unwrap_or_else(|| self.ship.autopilot(home, &self.bullets));
        self.ship.advance(steer, dt);
        self.boss.advance(time);
        self.bullets.advance(dt, self.ship.at);
        self.sparks.update(dt, Vec2::ZERO);

        let (boss, ship, wanted) = (self.boss.at, self.ship.at, self.wanted_bullets);
        let step = Step { time, dt, boss, ship, wanted };
        self.boss.figure().dance(&step, &mut self.bullets, &mut self.random);

        self.hit_boss();
        self.hit_ship();
    }

    fn hit_boss(&mut self) {
        let target = self.boss.at;
        for shot in self.ship.shots.extract_if(.., |shot| shot.distance(target) < boss::RADIUS) {
            throw(&mut self.sparks, shot, 1, 130.0, MINT);
            self.score += 10;
            if self.boss.hit() {
                throw(&mut self.sparks, target, 300, 900.0, GOLD);
                self.score += 5_000;
            }
        }
        self.best_score = self.best_score.max(self.score);
    }

    fn hit_ship(&mut self) {
        let at = self.ship.at;
        let shot = self.bullets.hit(at, ship::RADIUS)
            || Lasers::hurt(self.boss.at, self.time, at, ship::RADIUS);
        let rammed = at.distance(self.boss.at) < boss::RADIUS;
        if self.ship.shield > 0.0 || !(shot || rammed) {
            return;
        }
        throw(&mut self.sparks, at, 80, 420.0, ROSE);
        self.ship.shield = 2.5;
        self.lives -= 1;
        if self.lives == 0 {
            (self.score, self.lives) = (0, LIVES);
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, app: &App) -> Result<()> {
        let zoom = (canvas.size() / ARENA.size()).min_element();
        let margin = (canvas.size() - ARENA.size() * zoom) / 2.0;
        let fit = Affine2::from_translation(margin) * Affine2::from_scale(Vec2::splat(zoom));

        let path = self.path();
        let world = |canvas: &mut Canvas| {
            canvas.clear(NIGHT);
            let canvas = canvas.transform(fit).clip(ARENA);
            self.sky.draw(canvas, self.time);
            self.boss.draw_aura(canvas);
            self.bullets.draw(canvas, path);
            self.lasers.draw(canvas, self.boss.at, self.time);
            self.boss.draw(canvas, self.time);
            canvas.draw_particles(&self.sparks);
        };
        match &mut self.glow {
            Some(glow) => glow.draw(canvas, 0.6, 0.3, world)?,
            None => world(canvas),
        }

        let canvas = canvas.transform(fit).clip(ARENA);
        hud::draw(canvas, self, app);
        self.ship.draw(canvas, self.time);
        Ok(())
    }
}

fn throw(sparks: &mut Emitter, at: Vec2, count: usize, speed: f32, color: Color) {
    sparks.set_style(sparks.style().speed(0.3 * speed, speed).tint(color));
    sparks.burst(count, at);
}
