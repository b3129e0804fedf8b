//! Plays the game with scripted keys, and checks how a jump feels.

use std::sync::LazyLock;

use quadrille::prelude::*;

use super::art::{CREAM, FLAME, GOLD, VIOLET};
use super::game::Game;
use super::hero::{Controls, Hero};
use super::level;
use super::world::{Phase, World};

/// The top left pixel of each screen's heading.
const TITLE: [u32; 2] = [78, 14];
const WIN: [u32; 2] = [90, 15];
const LOSS: [u32; 2] = [84, 15];

struct Player {
    game: Game,
    headless: Headless,
}

impl Player {
    /// Looks at the title and starts the game.
    fn start() -> Self {
        let mut headless = Headless::new(Config::new().size(320, 180).pixel_art(true)).unwrap();
        let mut game = None;
        for _ in 0..2 {
            headless.step(|_, app| Game::start(app).map(|it| game = it)).unwrap();
        }
        let mut player = Self { game: game.unwrap(), headless };
        player.wait(10);
        assert_eq!(player.look().pixel(TITLE[0], TITLE[1]), GOLD.to_rgba8());
        player.headless.input().tap(Key::Enter);
        player.wait(2);
        assert_eq!(player.game.world.phase, Phase::Playing);
        player
    }

    /// Runs right until the game ends, and jumps wherever `should_jump` says.
    fn run(&mut self, should_jump: fn(&Level, &World) -> bool) {
        self.headless.input().press(Key::Right);
        for _ in 0..25 * 60 {
            let world = &self.game.world;
            if world.phase != Phase::Playing {
                break;
            } else if world.hero.grounded && should_jump(&self.game.art.level, world) {
                self.headless.input().press(Key::Space);
            } else if world.hero.velocity.y > 0.0 {
                self.headless.input().release(Key::Space);
            }
            self.wait(1);
        }
        self.headless.input().release(Key::Space);
        self.wait(90);
    }

    /// These frames are not drawn, which would be slow with no GPU.
    fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.headless.step(|_, app| self.game.update(app)).unwrap();
        }
    }

    fn look(&mut self) -> Image {
        let image = self.headless.render(|canvas| self.game.draw(canvas)).unwrap();
        assert!(self.headless.stats().problems.is_empty());
        image
    }
}

fn sees_danger(level: &Level, world: &World) -> bool {
    let feet = world.hero.feet;
    let ahead = Rect::new(feet.x, feet.y - 14.0, 32.0, 14.0);
    !level::is_floor(level, feet)
        || matches!(level::at(level, feet + vec2(14.0, -4.0)), "earth" | "spikes")
        || world.enemies.iter().any(|enemy| enemy.body().overlaps(ahead))
}

fn count(image: &Image, rows: std::ops::Range<u32>, color: Color) -> usize {
    let points = rows.flat_map(|y| (0..image.width()).map(move |x| (x, y)));
    points.filter(|&(x, y)| image.pixel(x, y) == color.to_rgba8()).count()
}

#[test]
fn a_run_that_jumps_at_danger_wins() {
    let mut player = Player::start();
    player.run(sees_danger);
    let screen = player.look();
    let world = &player.game.world;
    assert_eq!(world.phase, Phase::Won, "at {}", world.hero.feet);
    assert!(world.embers.len() < level::find(&player.game.art.level, "ember").count());

    assert_eq!(screen.pixel(WIN[0], WIN[1]), GOLD.to_rgba8());
    // The letters of "YOU WIN!", at 3 by 3 pixels to a dot.
    assert_eq!(count(&screen, 15..30, GOLD), (7 + 12 + 11 + 13 + 13 + 13 + 4) * 9);
    assert!(count(&screen, 38..43, CREAM) > 200, "the score is shown");
    assert!(count(&screen, 60..75, FLAME) > 10, "the beacon burns");
}

#[test]
fn a_run_that_never_leaps_a_gap_loses_and_can_start_again() {
    let mut player = Player::start();
    player.run(|level, world| level::at(level, world.hero.feet + vec2(14.0, -4.0)) == "earth");
    assert_eq!((player.game.world.phase, player.game.world.hearts), (Phase::Lost, 0));
    assert_eq!(player.look().pixel(LOSS[0], LOSS[1]), VIOLET.to_rgba8());

    player.headless.input().tap(Key::Space);
    player.wait(2);
    assert_eq!((player.game.world.phase, player.game.world.hearts), (Phase::Playing, 3));
}

#[test]
fn a_gamepad_plays_and_works_the_menu_and_all_is_heard() {
    let mut player = Player::start();
    let loudest = |player: &mut Player, frames| {
        player.headless.heard();
        player.wait(frames);
        player.headless.heard().iter().fold(0.0, |most, [left, _]| left.abs().max(most))
    };
    let typed = |player: &mut Player| count(&player.look(), 24..42, CREAM);
    let early = typed(&mut player);
    assert!(loudest(&mut player, 140) > 0.1 && typed(&mut player) > early + 300);

    let start = player.game.world.hero.feet;
    player.headless.input().move_stick(0, Stick::Left, Vec2::X).press(Pad::South);
    player.wait(15);
    assert!((player.game.world.hero.feet - start).dot(vec2(1.0, -1.0)) > 60.0);
    player.headless.input().release(Pad::South);
    for button in [Pad::Select, Pad::Down, Pad::South] {
        player.headless.input().tap(button);
        player.wait(2);
    }
    assert_eq!((player.game.world.phase, loudest(&mut player, 30)), (Phase::Title, 0.0));
}

static LEVEL: LazyLock<Level> =
    LazyLock::new(|| Level::open("examples/platformer/assets/level.tmx").unwrap());
const DT: f32 = 1.0 / 120.0;
const GROUND: Vec2 = vec2(56.0, 160.0);
const JUMP: Controls = Controls { run: 0.0, jump_pressed: true, jump_held: true };

#[test]
fn a_held_jump_goes_higher_than_a_tap() {
    let height = |jump_held| {
        let mut hero = Hero::new(GROUND);
        hero.step(&LEVEL, JUMP, DT);
        while hero.velocity.y < 0.0 {
            hero.step(&LEVEL, Controls { jump_held, ..Controls::default() }, DT);
        }
        (GROUND.y - hero.feet.y) / level::TILE
    };
    assert!(height(true) > 3.0 && height(false) < 1.5);
}

#[test]
fn a_jump_may_be_a_little_late() {
    let jumps_after = |steps| {
        // A new hero counts as grounded, so this one has just left an edge.
        let mut hero = Hero::new(GROUND - vec2(0.0, 80.0));
        (0..steps).for_each(|_| hero.step(&LEVEL, Controls::default(), DT));
        hero.step(&LEVEL, JUMP, DT);
        hero.velocity.y < 0.0
    };
    assert!(jumps_after(9) && !jumps_after(18));
}

#[test]
fn a_jump_may_be_a_little_early() {
    let jumps_from = |height| {
        let mut hero = Hero::new(GROUND - vec2(0.0, 100.0));
        while hero.feet.y < GROUND.y - height {
            hero.step(&LEVEL, Controls::default(), DT);
        }
        hero.step(&LEVEL, JUMP, DT);
        (0..60).any(|_| {
            hero.step(&LEVEL, Controls::default(), DT);
            hero.velocity.y < 0.0
        })
    };
    assert!(jumps_from(20.0) && !jumps_from(70.0));
}
