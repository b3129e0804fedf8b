//! Goes from the menu to play, and on to winning or losing.

use quadrille::Result;
use quadrille::prelude::*;

use super::art::{Art, VIEW};
use super::hero::Controls;
use super::menu::{Menu, Outcome};
use super::settings::Settings;
use super::world::{Phase, World};
use super::{hud, scene};

pub fn config() -> Config {
    let is_being_made = cfg!(all(debug_assertions, not(target_arch = "wasm32")));
    Config::new()
        .title("Foxfire")
        .pixel_art(true)
        .save_folder("quadrille-foxfire")
        .live_reload(is_being_made)
}

pub struct Game {
    pub art: Art,
    pub world: World,
    pub menu: Menu,
    pub settings: Settings,
    /// The seconds of the quickest win.
    pub best: Option<f32>,
    /// A save could not be read or written. The game goes on without it.
    pub has_save_failed: bool,
    screen: VirtualScreen,
    clock: FixedStep,
    /// How far the frame lies between the last two steps, from 0 to 1.
    between: f32,
}

impl Game {
    /// None until its files have come.
    pub fn start(app: &App) -> Result<Option<Self>> {
        let Some(art) = Art::load(app)? else { return Ok(None) };
        let mut game = Self {
            world: World::new(&art.level, Phase::Title),
            art,
            menu: Menu::new(),
            settings: Settings::new(),
            best: None,
            has_save_failed: false,
            screen: VirtualScreen::new(VIEW.x as u32, VIEW.y as u32)?,
            clock: FixedStep::new(120.0),
            between: 0.0,
        };
        let read = game.settings.read(app).and(app.saved("best").map(|best| game.best = best));
        game.has_save_failed = has_failed(app, read);
        game.settings.set_volumes(app);
        app.play(&game.art.music.bus(Bus::MUSIC).fade_in(1.0).looping());
        Ok(Some(game))
    }

    pub fn update(&mut self, app: &App) -> Result<()> {
        if app.has_reloaded()
            && let Some(art) = Art::load(app)?
        {
            (self.world.level, self.art) = (art.level.clone(), art);
        }
        let Self { art, world, menu, settings, best, has_save_failed, .. } = self;
        self.between = self.clock.run(app, |input, dt| {
            let (phase, hearts) = (world.phase, world.hearts);
            let controls = Controls::read(input, &settings.actions);
            world.step(art, controls, dt);
            if world.hearts < hearts {
                app.rumble(None, [0.8, 0.4], 0.25);
            }
            let is_record = world.phase != phase
                && world.phase == Phase::Won
                && best.is_none_or(|it| world.played < it);
            if is_record {
                *has_save_failed |= has_failed(app, app.save("best", best.insert(world.played)));
            } else if phase == Phase::Title {
                let Some(outcome) = menu.step(input, settings) else { return };
                world.sounds.push(art.blip.clone());
                match outcome {
                    Outcome::Moved => {}
                    Outcome::Changed => *has_save_failed |= has_failed(app, settings.save(app)),
                    Outcome::Reset => {
                        (*settings, *best) = (Settings::new(), None);
                        *has_save_failed = has_failed(
                            app,
                            app.delete_save("settings").and(app.delete_save("best")),
                        );
                    }
                    Outcome::Play => *world = World::new(&art.level, Phase::Playing),
                }
                settings.set_volumes(app);
            } else if menu.keys.pressed(input, "back") {
                *world = World::new(&art.level, Phase::Title);
            } else if world.awaits_start()
                && (controls.jump_pressed || menu.keys.pressed(input, "accept"))
            {
                *world = World::new(&art.level, Phase::Playing);
            }
        });
        world.sounds.drain(..).for_each(|sound| drop(app.play(&sound)));
        Ok(())
    }

    pub fn draw(&self, canvas: &mut Canvas, input: &Input) {
        let Self { world, art, .. } = self;
        let hero = world.hero.last_feet.lerp(world.hero.feet, self.between).round();
        self.screen.draw(canvas, |canvas| {
            scene::draw(canvas.camera(&Camera::new(scene::focus(world, hero))), art, world, hero);
            hud::draw(canvas, self, input);
        });
    }
}

fn has_failed(app: &App, outcome: Result<()>) -> bool {
    outcome.inspect_err(|error| app.log(error)).is_err()
}
