//! The boss's bullets: how each kind looks, flies and hits.

use quadrille::Result;
use quadrille::prelude::*;
use rayon::prelude::*;

use super::art::{self, AMBER, AZURE, ROSE, VIOLET};
use super::game::ARENA;
use super::path::Path;

/// The bullets that one thread takes at a time.
const SHARE: usize = 16_384;
/// How far from the ship a bullet is a threat.
const SIGHT: f32 = 170.0;
/// The most threats of one kind. A sample of a dense plume shows its shape well enough.
const MOST_THREATS: usize = 256;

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
pub struct Flock {
    sheet: SpriteSheet,
    /// The width of a sprite, glow and all.
    size: f32,
    /// The radius of the part that hurts.
    radius: f32,
    faces_forward: bool,
    /// The oldest first.
    shares: Vec<Share>,
}

struct Share {
    bullets: Vec<Bullet>,
    /// Those that the last step left in sight of the ship.
    near: Vec<Bullet>,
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
            shares: Vec::new(),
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
        self.flocks.iter().map(Flock::count).sum()
    }

    pub fn of_kind(&mut self, kind: Kind) -> &mut Flock {
        &mut self.flocks[kind as usize]
    }

    /// One pass moves the bullets, drops those that have left, and finds those near the `ship`.
    pub fn advance(&mut self, dt: f32, ship: Vec2) {
        let straightening = (-0.45 * dt).exp();
        for flock in &mut self.flocks {
            let bounds = ARENA.grow(flock.size / 2.0);
            flock.shares.par_iter_mut().for_each(|Share { bullets, near }| {
                near.clear();
                bullets.retain_mut(|bullet| {
                    bullet.velocity += bullet.velocity.perp() * bullet.curl * dt;
                    bullet.curl *= straightening;
                    bullet.at += bullet.velocity * dt;
                    if bullet.at.distance_squared(ship) < SIGHT * SIGHT {
                        near.push(*bullet);
                    }
                    bounds.contains(bullet.at)
                });
            });
            flock.shares.retain(|share| !share.bullets.is_empty());
        }
    }

    /// Whether one of the bullets near the ship hurts within `reach` of `point`.
    pub fn hit(&self, point: Vec2, reach: f32) -> bool {
        self.flocks.iter().any(|flock| {
            let limit = (reach + flock.radius).powi(2);
            let mut near = flock.shares.iter().flat_map(|share| &share.near);
            near.any(|bullet| bullet.at.distance_squared(point) < limit)
        })
    }

    /// Bullets near the ship, each with its radius.
    pub fn threats(&self) -> impl Iterator<Item = (&Bullet, f32)> {
        self.flocks.iter().flat_map(|flock| {
            let count: usize = flock.shares.iter().map(|share| share.near.len()).sum();
            let near = flock.shares.iter().flat_map(|share| &share.near);
            near.step_by(count / MOST_THREATS + 1).map(|bullet| (bullet, flock.radius))
        })
    }

    pub fn draw(&self, canvas: &mut Canvas, path: Path) {
        for flock in &self.flocks {
            let shares = flock.shares.iter();
            match path {
                Path::Calls => shares.for_each(|share| flock.draw_each(canvas, &share.bullets)),
                Path::Bulk => shares.for_each(|share| flock.draw_in_bulk(canvas, &share.bullets)),
                Path::Threads => flock.draw_on_threads(canvas),
            }
        }
    }
}

impl Flock {
    pub fn count(&self) -> usize {
        self.shares.iter().map(|share| share.bullets.len()).sum()
    }

    pub fn push(&mut self, bullet: Bullet) {
        match self.shares.last_mut().filter(|share| share.bullets.len() < SHARE) {
            Some(share) => share.bullets.push(bullet),
            None => self.shares.push(Share { bullets: vec![bullet], near: Vec::new() }),
        }
    }

    /// Keeps the oldest `count`.
    pub fn truncate(&mut self, mut count: usize) {
        for share in &mut self.shares {
            share.bullets.truncate(count);
            count -= share.bullets.len();
        }
    }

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

    fn draw_in_bulk(&self, canvas: &mut Canvas, bullets: &[Bullet]) {
        let sprites = bullets.iter().map(|bullet| {
            let (scale, angle) = self.pose(bullet);
            BulkSprite::at(bullet.at).scale(scale).rotation(angle).tint(bullet.tint)
        });
        canvas.draw_sprites(&self.sheet, sprites);
    }

    fn draw_on_threads(&self, canvas: &mut Canvas) {
        let mut shares: Vec<_> = self.shares.iter().map(|it| (canvas.fork(), it)).collect();
        shares.par_iter_mut().for_each(|(fork, share)| self.draw_in_bulk(fork, &share.bullets));
        shares.into_iter().for_each(|(fork, _)| canvas.append(fork));
    }
}
