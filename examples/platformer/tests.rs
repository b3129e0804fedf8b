//! Plays the game with scripted keys, and checks how a jump feels.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use quadrille::prelude::*;

use super::art::{CREAM, FLAME, GOLD, VIOLET};
use super::game::{self, Game};
use super::hero::{Controls, Hero};
use super::level;
use super::settings::Action;
use super::world::{Phase, World};

/// The top left pixel of each screen's heading.
const TITLE: [u32; 2] = [78, 14];
const WIN: [u32; 2] = [90, 15];
const LOSS: [u32; 2] = [84, 15];

type Saves = BTreeMap<String, Vec<u8>>;

struct Player {
    game: Game,
    headless: Headless,
}

impl Player {
    /// At the title, with these saves.
    fn new(saves: Saves) -> Self {
        let mut headless = Headless::new(game::config().size(320, 180)).unwrap();
        *headless.saves() = saves;
        let mut game = None;
        for _ in 0..2 {
            headless.step(|_, app| Game::start(app).map(|it| game = it)).unwrap();
        }
        let mut player = Self { game: game.unwrap(), headless };
        player.wait(10);
        assert_eq!(player.look().pixel(TITLE[0], TITLE[1]), GOLD.to_rgba8());
        player
    }

    fn start() -> Self {
        let mut player = Self::new(Saves::new());
        player.tap([Key::Enter]);
        assert_eq!(player.game.world.phase, Phase::Playing);
        player
    }

    fn restarted(mut self) -> Self {
        Self::new(self.headless.saves().clone())
    }

    fn tap(&mut self, controls: impl IntoIterator<Item = impl Into<Control>>) {
        for control in controls {
            self.headless.input().tap(control);
            self.wait(2);
        }
    }

    fn loudest(&mut self, frames: u32) -> f32 {
        self.headless.heard();
        self.wait(frames);
        self.headless.heard().iter().fold(0.0, |most, [left, _]| left.abs().max(most))
    }

    /// Plays on to the beacon. The door holds the fox up until it pulls the lever.
    fn win(&mut self, dawdles: u32) {
        self.run(sees_danger);
        let (world, door) = (&self.game.world, 87.0 * level::TILE);
        assert!(world.phase == Phase::Playing && (door - 8.0..door).contains(&world.hero.feet.x));
        self.headless.input().release(Key::Right);
        self.wait(dawdles);
        let closed = self.look();
        self.tap([Key::E]);
        let open = self.look();
        assert_ne!(closed.as_bytes(), open.as_bytes());
        assert_eq!(level::at(&self.game.art.level, vec2(door + 8.0, 120.0)), "door");
        self.run(sees_danger);
    }

    /// Runs right until the game ends or a door is in the way, and jumps wherever `should_jump` says.
    fn run(&mut self, should_jump: fn(&Level, &World) -> bool) {
        self.headless.input().press(Key::Right);
        for _ in 0..25 * 60 {
            let world = &self.game.world;
            if world.phase != Phase::Playing
                || level::at(&world.level, world.hero.feet + vec2(6.0, -4.0)) == "door"
            {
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
        let image = self
            .headless
            .step(|canvas, app| self.game.draw(canvas, app.input()))
            .and_then(|()| self.headless.image())
            .unwrap();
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
fn a_run_that_jumps_at_danger_and_opens_the_door_wins() {
    let mut player = Player::start();
    player.win(0);
    let screen = player.look();
    let world = &player.game.world;
    assert_eq!(world.phase, Phase::Won, "at {}", world.hero.feet);
    assert!(world.embers.len() < level::find(&player.game.art.level, "ember").count());

    assert_eq!(screen.pixel(WIN[0], WIN[1]), GOLD.to_rgba8());
    // The letters of "YOU WIN!", at 3 by 3 pixels to a dot.
    assert_eq!(count(&screen, 15..30, GOLD), (7 + 12 + 11 + 13 + 13 + 13 + 4) * 9);
    assert!(count(&screen, 38..43, CREAM) > 200, "the score is shown");
    assert!(count(&screen, 60..75, FLAME) > 10, "the beacon burns");
    assert_eq!(count(&screen, 0..180, Color::BLACK), 0, "the sky and the hills fill the view");
}

/// The tests in a browser play the same: `+` presses, `-` releases, and a number waits so many frames.
#[test]
fn a_recorded_run_wins() {
    let mut player = Player::new(Saves::new());
    player.headless.input().tap(Key::Enter);
    player.wait(1);
    for word in include_str!("win.txt").split_whitespace() {
        let key = |name| {
            [("Right", Key::Right), ("Jump", Key::Space), ("Use", Key::E)]
                .into_iter()
                .find(|it| it.0 == name)
                .unwrap()
                .1
        };
        match word.split_at(1) {
            ("+", name) => _ = player.headless.input().press(key(name)),
            ("-", name) => _ = player.headless.input().release(key(name)),
            _ => player.wait(word.parse().unwrap()),
        }
    }
    assert_eq!(player.game.world.phase, Phase::Won);
}

#[test]
fn only_a_quicker_win_replaces_the_best_time_which_outlasts_the_program() {
    let mut player = Player::new(Saves::new());
    assert_eq!(count(&player.look(), 82..87, FLAME), 0);
    let mut times = Vec::new();
    for dawdles in [60, 120, 0] {
        player.tap([Key::Enter]);
        player.win(dawdles);
        times.push(player.game.world.played);
        player = player.restarted();
        assert_eq!(player.game.best, times.iter().copied().reduce(f32::min));
    }
    assert!(times[2] < times[0] && times[0] < times[1], "{times:?}");
    assert!(count(&player.look(), 82..87, FLAME) > 100, "the title shows it");
}

#[test]
fn the_options_set_each_volume_and_rebind_and_outlast_the_program() {
    let mut player = Player::new(Saves::new());
    player.tap([Key::Down, Key::Enter]);
    player.headless.input().press(Key::Left);
    player.wait(60);
    player.headless.input().release(Key::Left);
    // Jump gets the key of Use, and then a second try is called off.
    player.tap([Key::Down, Key::Left, Key::Down, Key::Down, Key::Down, Key::Enter, Key::E]);
    player.tap([Key::Enter, Key::Escape]);
    assert!(player.game.menu.shows_options());

    let mut player = player.restarted();
    assert_eq!(player.game.settings.volumes, [0, 9]);
    assert_eq!(player.game.settings.actions.controls(Action::Use)[0], Key::Down.into());
    assert_eq!(player.loudest(60), 0.0);
    player.tap([Key::Enter, Key::Space]);
    assert!(player.game.world.hero.grounded);
    player.tap([Key::E]);
    assert!(!player.game.world.hero.grounded && player.loudest(10) > 0.05);
}

#[test]
fn a_damaged_save_is_kept_until_the_player_resets_it() {
    let damaged = Saves::from([("settings".into(), b"{\"quadr".into())]);
    let mut player = Player::new(damaged.clone());
    player.tap([Key::Down, Key::Enter, Key::Left]);
    assert!(player.game.has_save_failed && *player.headless.saves() == damaged);
    player.tap([Key::Up, Key::Up, Key::Enter, Key::Down, Key::Down, Key::Right]);
    let player = player.restarted();
    assert!(!player.game.has_save_failed && player.game.settings.volumes == [7, 10]);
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
    let typed = |player: &mut Player| count(&player.look(), 24..42, CREAM);
    let early = typed(&mut player);
    assert!(player.loudest(140) > 0.1 && typed(&mut player) > early + 300);

    let start = player.game.world.hero.feet;
    player.headless.input().move_stick(0, Stick::Left, Vec2::X).press(Pad::South);
    player.wait(15);
    assert!((player.game.world.hero.feet - start).dot(vec2(1.0, -1.0)) > 60.0);
    player.headless.input().release(Pad::South);
    player.headless.input().move_stick(0, Stick::Left, Vec2::ZERO);
    player.tap([Pad::Select, Pad::Down, Pad::South]);
    player.tap([Pad::LeftStickLeft; 6].into_iter().chain([Pad::Down]).chain([Pad::Left; 10]));
    assert_eq!((player.game.world.phase, player.loudest(30)), (Phase::Title, 0.0));
}

static LEVEL: LazyLock<Level> =
    LazyLock::new(|| Level::open("examples/platformer/assets/level.tmx").unwrap());
const DT: f32 = 1.0 / 120.0;
const GROUND: Vec2 = vec2(56.0, 160.0);
const JUMP: Controls = Controls { run: 0.0, jump_pressed: true, jump_held: true, uses: false };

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
