//! Goes from the menu to play, and on to winning or losing.

use quadrille::Result;
use quadrille::prelude::*;

use super::art::{Art, VIEW};
use super::world::{Phase, World};
use super::{hud, scene};

pub struct Game {
    pub art: Art,
    pub world: World,
    /// The menu's second line is chosen.
    pub is_at_sound: bool,
    pub is_muted: bool,
    screen: VirtualScreen,
    clock: FixedStep,
    /// How far the frame lies between the last two steps, from 0 to 1.
    between: f32,
}

impl Game {
    /// None until its files have come.
    pub fn start(app: &App) -> Result<Option<Self>> {
        let Some(art) = Art::load(app)? else { return Ok(None) };
        app.play(&art.music.volume(0.6).fade_in(1.0).looping());
        Ok(Some(Self {
            world: World::new(&art.level, Phase::Title),
            art,
            is_at_sound: false,
            is_muted: false,
            screen: VirtualScreen::new(VIEW.x as u32, VIEW.y as u32)?,
            clock: FixedStep::new(120.0),
            between: 0.0,
        }))
    }

    pub fn update(&mut self, app: &App) {
        let Self { art, world, is_at_sound, is_muted, .. } = self;
        self.between = self.clock.run(app, |input, dt| {
            let pressed = |key: Key, button: Pad| input.pressed(key) || input.pressed(button);
            let accepts = pressed(Key::Space, Pad::South) || pressed(Key::Enter, Pad::Start);
            let in_menu = world.phase == Phase::Title;
            if pressed(Key::Escape, Pad::Select) {
                *world = World::new(&art.level, Phase::Title);
            } else if in_menu && (pressed(Key::Up, Pad::Up) || pressed(Key::Down, Pad::Down)) {
                *is_at_sound ^= true;
                app.play(&art.blip);
            } else if in_menu && accepts && *is_at_sound {
                *is_muted ^= true;
                app.set_volume(f32::from(!*is_muted));
            } else if accepts && world.awaits_start() {
                *world = World::new(&art.level, Phase::Playing);
            } else {
                world.step(art, input, dt);
            }
        });
        world.sounds.drain(..).for_each(|sound| drop(app.play(&sound)));
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let Self { world, art, .. } = self;
        let hero = world.hero.last_feet.lerp(world.hero.feet, self.between).round();
        self.screen.draw(canvas, |canvas| {
            scene::draw(
                canvas.camera(&Camera::new(scene::focus(art, world, hero))),
                art,
                world,
                hero,
            );
            hud::draw(canvas, self);
        });
    }
}
