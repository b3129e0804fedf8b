//! How the fox runs and jumps. Lengths are pixels and times are seconds.

use quadrille::prelude::*;

use super::level::{self, TILE};
use super::settings::Action;

const SIZE: Vec2 = vec2(8.0, 13.0);
const RUN_SPEED: f32 = 105.0;
const JUMP_SPEED: f32 = 315.0;
const FALL_SPEED: f32 = 340.0;
const GRAVITY: f32 = 900.0;
/// A jump still works this long after running off an edge.
const COYOTE_TIME: f32 = 0.1;
/// A jump pressed this long before landing is kept for the landing.
const JUMP_BUFFER: f32 = 0.12;

/// What the player asks for in one step.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    pub run: f32,
    pub jump_pressed: bool,
    pub jump_held: bool,
    pub uses: bool,
}

impl Controls {
    pub fn read(input: &Input, actions: &Actions<Action>) -> Self {
        Self {
            run: actions.axis(input, Action::Left, Action::Right),
            jump_pressed: actions.pressed(input, Action::Jump),
            jump_held: actions.held(input, Action::Jump),
            uses: actions.pressed(input, Action::Use),
        }
    }
}

#[derive(Default)]
pub struct Hero {
    pub feet: Vec2,
    /// Where the feet were one step ago, to draw between steps.
    pub last_feet: Vec2,
    pub velocity: Vec2,
    pub faces_left: bool,
    pub grounded: bool,
    /// Positive after a landing and negative after a jump. It dies away.
    pub squash: f32,
    coyote: f32,
    buffer: f32,
}

impl Hero {
    pub fn new(feet: Vec2) -> Self {
        Self { feet, last_feet: feet, grounded: true, ..Self::default() }
    }

    pub fn body(&self) -> Rect {
        Rect::from_top_left(self.feet - SIZE * vec2(0.5, 1.0), SIZE)
    }

    pub fn step(&mut self, level: &Level, controls: Controls, dt: f32) {
        self.last_feet = self.feet;
        self.squash *= (-14.0 * dt).exp();
        if controls.run != 0.0 {
            self.faces_left = controls.run < 0.0;
        }
        let grip = if self.grounded { 1100.0 } else { 700.0 } * dt;
        self.velocity.x += (controls.run * RUN_SPEED - self.velocity.x).clamp(-grip, grip);

        self.coyote = if self.grounded { COYOTE_TIME } else { self.coyote - dt };
        self.buffer = if controls.jump_pressed { JUMP_BUFFER } else { self.buffer - dt };
        if self.coyote > 0.0 && self.buffer > 0.0 {
            self.leap(JUMP_SPEED);
        }
        // Letting go on the way up cuts the jump short.
        let weight = if self.velocity.y < 0.0 && !controls.jump_held { 2.6 } else { 1.0 };
        self.velocity.y = (self.velocity.y + GRAVITY * weight * dt).min(FALL_SPEED);

        self.move_across(level, self.velocity.x * dt);
        self.move_down(level, self.velocity.y * dt);
    }

    pub fn leap(&mut self, speed: f32) {
        (self.velocity.y, self.squash) = (-speed, -0.3);
        (self.coyote, self.buffer, self.grounded) = (0.0, 0.0, false);
    }

    fn move_across(&mut self, level: &Level, distance: f32) {
        let x = (self.feet.x + distance).clamp(SIZE.x, level.bounds.w - SIZE.x);
        let front = vec2(x + distance.signum() * SIZE.x / 2.0, self.feet.y);
        if [0.1, SIZE.y].iter().any(|&up| level::is_wall(level, front - vec2(0.0, up))) {
            self.velocity.x = 0.0;
        } else {
            self.feet.x = x;
        }
    }

    fn move_down(&mut self, level: &Level, distance: f32) {
        let Vec2 { x, y } = self.feet;
        let edge = |y| [vec2(x - SIZE.x / 2.0, y), vec2(x + SIZE.x / 2.0, y)].into_iter();
        // Only crossing the top of a tile is a landing, so the fox can jump up through planks.
        let top = (y / TILE).ceil() * TILE;
        let lands = y + distance > top && edge(top).any(|point| level::is_floor(level, point));
        if lands && !self.grounded {
            self.squash = 0.35 * self.velocity.y / FALL_SPEED;
        }
        self.grounded = lands;
        if lands {
            (self.feet.y, self.velocity.y) = (top, 0.0);
        } else if edge(y + distance - SIZE.y).any(|point| level::at(level, point) == "earth") {
            self.velocity.y = 0.0;
        } else {
            self.feet.y += distance;
        }
    }
}
