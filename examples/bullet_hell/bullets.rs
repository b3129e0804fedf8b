//! The boss's bullets: how each kind looks, flies and hits.

use quadrille::Result;
use quadrille::prelude::*;
use rayon::prelude::*;

use super::art::{self, AMBER, AZURE, ROSE, VIOLET};
use super::game::ARENA;
use super::path::Path;

/// The bullets that one thread takes at a time.
const SHARE: usize = 32_768;

/// The kinds of bullet, in the order in which they are drawn.
#[derive(Clone, Copy)]
pub enum Kind {
    Mote,
    Leaf,
    Pearl,
    Bubble,
    Comet,
}

#[derive(Clone, Copy)]
pub struct Bullet {
    pub at: Vec2,
    pub velocity: Vec2,
    /// How fast its path bends, in radians a second. The path straightens as it flies.
    pub curl: f32,
    /// Its size, as a multiple of its kind's.
    pub scale: f32,
    pub tint: Color,
}

/// All the bullets of one kind. They share a texture, so they share draw calls.
struct Flock {
    sheet: SpriteSheet,
    /// The width of a sprite, glow and all.
    size: f32,
    /// The radius of the part that hurts.
    radius: f32,
    faces_forward: bool,
    bullets: Vec<Bullet>,
}

pub struct Bullets {
    flocks: [Flock; 5],
}

impl Bullets {
    pub fn new() -> Result<Self> {
        let round = |texture: Texture, size, radius| Flock {
            sheet: texture.into(),
            size,
            radius,
            faces_forward: false,
            bullets: Vec::new(),
        };
        let long =
            |texture, size, radius| Flock { faces_forward: true, ..round(texture, size, radius) };
        let flocks = [
            round(art::paint(8, art::glow)?.mipmaps(false), 5.5, 0.5),
            long(art::paint(64, |p| art::leaf(p, ROSE))?, 40.0, 3.0),
            round(art::paint(48, |p| art::pearl(p, AMBER))?, 30.0, 3.0),
            round(art::paint(96, |p| art::bubble(p, AZURE))?, 42.0, 8.0),
            long(art::paint(128, |p| art::comet(p, VIOLET))?, 72.0, 3.0),
        ];
        Ok(Self { flocks })
    }

    pub fn count(&self) -> usize {
        self.flocks.iter().map(|flock| flock.bullets.len()).sum()
    }

    pub fn of_kind(&mut self, kind: Kind) -> &mut Vec<Bullet> {
        &mut self.flocks[kind as usize].bullets
    }

    pub fn advance(&mut self, dt: f32) {
        let straightening = (-0.45 * dt).exp();
        for flock in &mut self.flocks {
            let bounds = ARENA.grow(flock.size / 2.0);
            flock.bullets.par_iter_mut().with_min_len(SHARE).for_each(|bullet| {
                bullet.velocity += bullet.velocity.perp() * bullet.curl * dt;
                bullet.curl *= straightening;
                bullet.at += bullet.velocity * dt;
            });
            flock.bullets.retain(|bullet| bounds.contains(bullet.at));
        }
    }

    /// The bullets that hurt anywhere within `reach` of `point`, each with its radius.
    pub fn near(&self, point: Vec2, reach: f32) -> impl Iterator<Item = (&Bullet, f32)> {
        self.flocks.iter().flat_map(move |flock| {
            let limit = (reach + flock.radius).powi(2);
            let near = flock.bullets.iter().filter(move |b| b.at.distance_squared(point) < limit);
            near.map(|bullet| (bullet, flock.radius))
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, path: Path) {
        for flock in &self.flocks {
            match path {
                Path::Calls => flock.draw_each(canvas, &flock.bullets),
                Path::Bulk => flock.draw_in_bulk(canvas),
                Path::Threads => flock.draw_on_threads(canvas),
            }
        }
    }
}

impl Flock {
    /// The scale and the rotation of a bullet's sprite.
    fn pose(&self, bullet: &Bullet) -> (f32, f32) {
        let angle = if self.faces_forward { bullet.velocity.to_angle() } else { 0.0 };
        (self.size / self.sheet.texture().size().x * bullet.scale, angle)
    }

    fn draw_each(&self, canvas: &mut Canvas, bullets: &[Bullet]) {
        for bullet in bullets {
            let (scale, angle) = self.pose(bullet);
            let sprite = Sprite::at(bullet.at).scale(scale).rotation(angle).tint(bullet.tint);
            canvas.draw_sprite(self.sheet.texture(), sprite);
        }
    }

    fn draw_in_bulk(&self, canvas: &mut Canvas) {
        let sprites = self.bullets.iter().map(|bullet| {
            let (scale, angle) = self.pose(bullet);
            BulkSprite::at(bullet.at).scale(scale).rotation(angle).tint(bullet.tint)
        });
        canvas.draw_sprites(&self.sheet, sprites);
    }

    fn draw_on_threads(&self, canvas: &mut Canvas) {
        let mut shares: Vec<_> = self.bullets.chunks(SHARE).map(|it| (canvas.fork(), it)).collect();
        shares.par_iter_mut().for_each(|(fork, bullets)| self.draw_each(fork, bullets));
        shares.into_iter().for_each(|(fork, _)| canvas.append(fork));
    }
}
