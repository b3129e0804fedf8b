//! Goes from the title to play, and on to winning or losing.

use quadrille::Result;
use quadrille::prelude::*;

use super::art::Art;
use super::backdrop::{Backdrop, VIEW};
use super::world::{Phase, World};
use super::{hud, level, scene};

pub struct Game {
    pub world: World,
    art: Art,
    backdrop: Backdrop,
    map: TileMap,
    screen: VirtualScreen,
    clock: FixedStep,
    /// How far the frame lies between the last two steps, from 0 to 1.
    between: f32,
}

impl Game {
    pub fn new() -> Result<Self> {
        let art = Art::new()?;
        Ok(Self {
            world: World::new(Phase::Title),
            map: level::tile_map(&art.tiles)?,
            art,
            backdrop: Backdrop::new()?,
            screen: VirtualScreen::new(VIEW.x as u32, VIEW.y as u32)?,
            clock: FixedStep::new(120.0),
            between: 0.0,
        })
    }

    pub fn update(&mut self, app: &App) {
        let world = &mut self.world;
        self.between = self.clock.run(app, |input, dt| {
            let start = input.pressed(Key::Space) || input.pressed(Key::Enter);
            if input.pressed(Key::Escape) {
                *world = World::new(Phase::Title);
            } else if start && world.awaits_start() {
                *world = World::new(Phase::Playing);
            } else {
                world.step(input, dt);
            }
        });
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        let Self { world, art, backdrop, map, screen, between, .. } = self;
        let hero = world.hero.last_feet.lerp(world.hero.feet, *between).round();
        let focus = scene::focus(world, hero);
        screen.draw(canvas, |canvas| {
            backdrop.draw(canvas, focus.x, world.time);
            scene::draw(canvas.camera(&Camera::new(focus)), art, map, world, hero);
            hud::draw(canvas, art, world);
        });
    }
}
