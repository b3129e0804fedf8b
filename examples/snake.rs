//! Snake. It plays itself until you press Space; then steer with the arrow keys.

use quadrille::prelude::*;

const CELL: f32 = 32.0;
const BOARD: Rect = Rect::new(0.0, 0.0, 22.0 * CELL, 14.0 * CELL);
const WAYS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
const KEYS: [Key; 4] = [Key::Right, Key::Down, Key::Left, Key::Up];

#[derive(Default)]
struct Game {
    /// The centres of the snake's cells, head first, and then of the one that its tail just left.
    body: Vec<Vec2>,
    /// Where it is heading, and then the turns that wait for a step.
    ways: Vec<Vec2>,
    apple: Vec2,
    score: u32,
    is_over: bool,
}

fn cells() -> impl Iterator<Item = Vec2> {
    (0..22 * 14).map(|i| (vec2((i % 22) as f32, (i / 22) as f32) + 0.5) * CELL)
}

impl Game {
    fn new() -> Self {
        let body = (2..6).rev().map(|x| vec2(x as f32 + 0.5, 7.5) * CELL).collect();
        Self { body, ways: vec![Vec2::X], apple: vec2(15.5, 7.5) * CELL, ..Self::default() }
    }

    fn is_free(&self, cell: Vec2) -> bool {
        BOARD.contains(cell) && !self.body[..self.body.len() - 2].contains(&cell)
    }

    fn steer(&mut self, way: Vec2) {
        if self.ways.len() < 3 && self.ways.last().is_some_and(|last| last.dot(way) == 0.0) {
            self.ways.push(way);
        }
    }

    fn steer_to_apple(&mut self) {
        let next = |way: &Vec2| self.body[0] + *way * CELL;
        let open = WAYS.into_iter().filter(|way| self.is_free(next(way)));
        self.steer(open.min_by_key(|way| next(way).distance(self.apple) as u32).unwrap_or(Vec2::X));
    }

    fn step(&mut self, luck: usize) {
        if self.ways.len() > 1 {
            self.ways.remove(0);
        }
        let head = self.body[0] + self.ways[0] * CELL;
        self.is_over |= !self.is_free(head);
        if self.is_over {
            return;
        }
        self.body.rotate_right(1);
        self.body[0] = head;
        if head == self.apple {
            self.score += 1;
            self.body.extend_from_within(self.body.len() - 1..);
            let free: Vec<_> = cells().filter(|cell| !self.body.contains(cell)).collect();
            self.is_over = free.is_empty();
            self.apple = *free.get(luck % free.len().max(1)).unwrap_or(&head);
        }
    }

    /// Draws the snake `blend` of the way through its last step.
    fn draw(&self, canvas: &mut Canvas, blend: f32, time: f32) {
        canvas.draw_rect(BOARD.grow(8.0), Paint::fill(Color::hex(0x1b3038)).radius(14.0));
        for cell in cells().filter(|cell| cell.element_sum() % (2.0 * CELL) == 0.0) {
            let tile = Rect::from_center(cell, Vec2::splat(CELL));
            canvas.draw_rect(tile, Paint::fill(Color::hex(0x203942)).radius(5.0));
        }
        let (red, leaf) = (Color::hex(0xff5d5d), Rect::new(0.0, -16.0, 9.0, 6.0));
        canvas.draw_circle(self.apple, 17.0 + 2.0 * (time * 5.0).sin(), red.with_alpha(0.15));
        canvas.draw_circle(self.apple, 11.0, red);
        canvas.draw_rect(leaf.translate(self.apple), Paint::fill(Color::hex(0x8fe36b)).radius(3.0));

        let (body, beads) = (&self.body, (self.body.len() - 2) * 16);
        let (head, way) = (body[1].lerp(body[0], blend), (body[0] - body[1]) / CELL);
        for bead in (0..=beads).rev() {
            let (along, age) = (bead as f32 / 16.0 + 1.0 - blend, bead as f32 / beads as f32);
            let cell = (along as usize).min(body.len() - 2);
            let at = body[cell].lerp(body[cell + 1], along - cell as f32);
            let (radius, color) = (14.0 - 7.0 * age * age, Color::hex(0xb8f26b));
            canvas.draw_circle(at + vec2(0.0, 4.0), radius, Color::hex(0x12222a));
            canvas.layer(1).draw_circle(at, radius, color.lerp(Color::hex(0x1fb5a8), age));
        }
        for eye in [head + way.perp() * 7.0, head - way.perp() * 7.0] {
            let gaze = (self.apple - eye).normalize_or(way) * 2.0;
            canvas.layer(2).draw_circle(eye, 5.5, Color::WHITE);
            canvas.layer(2).draw_circle(eye + gaze, 3.0, Color::BLACK);
        }
    }
}

fn main() -> quadrille::Result<()> {
    let (mut game, mut fixed, mut is_demo, mut best) = (Game::new(), FixedStep::new(8), true, 0);
    let label = TextStyle::new(22.0).color(Color::hex(0xd9efe6));

    quadrille::run(Config::new().title("Snake").size(768, 552), move |canvas, app| {
        let start = app.input().pressed(Key::Space) && (is_demo || game.is_over);
        if start || is_demo && game.is_over {
            (game, is_demo) = (Game::new(), !start);
        }
        for (key, way) in KEYS.into_iter().zip(WAYS) {
            if app.input().pressed(key) && !is_demo {
                game.steer(way);
            }
        }
        let blend = fixed.run(app, |_, _| {
            if is_demo {
                game.steer_to_apple();
            }
            game.step((app.time() * 7919.0) as usize);
        });
        best = if is_demo { best } else { best.max(game.score) };

        canvas.clear(Color::hex(0x0e1a20));
        let canvas = canvas.camera(&Camera::showing(Rect::new(-32.0, -72.0, 768.0, 552.0)));
        game.draw(canvas, if game.is_over { 1.0 } else { blend }, app.time() as f32);
        canvas.draw_text(&format!("Score {}   Best {best}", game.score), vec2(0.0, -52.0), &label);
        if is_demo || game.is_over {
            let hint = if is_demo { "Press Space to play" } else { "Game over: press Space" };
            canvas.draw_text(hint, vec2(BOARD.w, -52.0), &label.anchor(Vec2::X).color(Color::GOLD));
        }
    })
}
