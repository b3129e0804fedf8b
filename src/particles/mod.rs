//! Particles. The CPU writes each once, at its birth, and the GPU computes its state from its age.

mod block;
mod style;

use std::fmt;
use std::ops::Range;
use std::panic::Location;
use std::sync::Arc;

use glam::Vec2;

use block::Block;
pub use style::ParticleStyle;

use crate::assets::SpriteSheet;
use crate::canvas::Canvas;
use crate::report::ProblemKind;
use crate::report::limits::MAX_PARTICLES;
use crate::stream::{Aging, ParticleDraw};

/// A source of particles: sparks, smoke, rain.
///
/// A particle costs the CPU nothing between its birth and its death. The same seed and the same
/// calls give the same particles.
///
/// ```
/// # use quadrille::prelude::*;
/// # let sheet = SpriteSheet::from(Texture::new(Image::filled(4, 4, Color::WHITE)?));
/// let embers = ParticleStyle::new().rate(300.0).colors([Color::GOLD, Color::TRANSPARENT]);
/// let mut fire = Emitter::new(&sheet, embers.gravity(vec2(0.0, -200.0)));
/// # Headless::new(Config::new())?.step(|canvas, app| {
/// // In each frame:
/// fire.update(app.dt(), app.input().mouse());
/// canvas.blend(Blend::Add).draw_particles(&fire);
/// # })?;
/// assert_eq!(fire.count(), 5);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone)]
pub struct Emitter {
    sheet: SpriteSheet,
    style: ParticleStyle,
    /// A copy of the style's aging parameters, to share with frames.
    aging: Arc<Aging>,
    /// Oldest first. New particles go into the last block, if that is open.
    blocks: Vec<Block>,
    /// A dead block, kept for reuse while the rate is above 0. Allocating costs more than filling one.
    spare: Option<Block>,
    seed: u64,
    /// The number of the next particle.
    next: u64,
    /// The fraction of the next particle that the rate has accumulated so far.
    owed: f64,
    /// The emitter's position after the last update.
    position: Option<Vec2>,
    /// Why a call was refused, and for how many more seconds draws report that.
    refusal: Option<(ProblemKind, f32)>,
}

impl Emitter {
    /// An emitter with no particles yet, which draws frames of `sheet`. A texture converts `into` a sheet.
    pub fn new(sheet: &SpriteSheet, style: ParticleStyle) -> Self {
        Self {
            sheet: sheet.clone(),
            style,
            aging: Arc::new(style.aging),
            blocks: Vec::new(),
            spare: None,
            seed: 0,
            next: 0,
            owed: 0.0,
            position: None,
            refusal: None,
        }
    }

    /// The same emitter with another random seed. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The emitter's settings.
    pub fn style(&self) -> ParticleStyle {
        self.style
    }

    /// Changes the settings for new particles: a rate of 0 stops emission. Living particles follow a new
    /// gravity, drag, facing, sizes, colours or frames at once, as if they had always had them.
    pub fn set_style(&mut self, style: ParticleStyle) {
        self.style = style;
        *Arc::make_mut(&mut self.aging) = style.aging;
    }

    /// Advances the emitter by `seconds`, in which it moves linearly to `position` and emits at its rate.
    /// Living particles do not move with it; to carry them along, draw the emitter under a transform.
    ///
    /// A long step costs no more than a step of one lifetime, so `update(10.0, at)` starts the emitter in
    /// full flow. A step of 0 moves it without leaving a trail.
    pub fn update(&mut self, seconds: f32, position: Vec2) {
        if !seconds.is_finite() || !position.is_finite() {
            return self.refuse(ProblemKind::NotFinite);
        } else if seconds < 0.0 {
            return self.refuse(ProblemKind::Negative);
        }
        self.refusal =
            self.refusal.map(|(kind, left)| (kind, left - seconds)).filter(|it| it.1 > 0.0);
        let (step, rate) = (f64::from(seconds), f64::from(self.style.rate));
        self.blocks.iter_mut().for_each(|block| block.age(step));
        // An open block is kept for the next birth, unless the rate is 0.
        let is_over = |it: &mut Block| !it.has_living() && (rate == 0.0 || !it.is_open());
        let dead = self.blocks.extract_if(.., is_over).last();
        self.spare = dead.or(self.spare.take()).filter(|_| rate > 0.0);

        let way_back = self.position.replace(position).unwrap_or(position) - position;
        if self.problem().is_none() && rate * step > 0.0 {
            let due = self.owed + rate * step;
            self.owed = due.fract();
            let living = (f64::from(self.style.longest_life()) * rate - self.owed).ceil();
            let (count, owed) = (living.min(due.floor()) as u64, self.owed);
            self.next = self.next.wrapping_add(due as u64 - count);
            let interval = rate.recip();
            self.emit(count, |later| {
                let age = (owed + later as f64) * interval;
                (position + way_back * (age as f32 / seconds), age)
            });
        }
    }

    /// Emits `count` particles at once, at `position`.
    pub fn burst(&mut self, count: usize, position: Vec2) {
        if !position.is_finite() {
            self.refuse(ProblemKind::NotFinite);
        } else if self.problem().is_none() {
            self.emit(count as u64, |_| (position, 0.0));
        }
    }

    /// Removes all the emitter's particles.
    pub fn clear(&mut self) {
        (self.blocks, self.spare) = (Vec::new(), None);
    }

    /// Whether no particle is alive, as when an explosion is over.
    pub fn is_empty(&self) -> bool {
        !self.blocks.iter().any(Block::has_living)
    }

    /// How many particles are alive. This visits every particle.
    pub fn count(&self) -> usize {
        let living = |block: &Block| {
            block.particles().iter().filter(|it| block.now as f32 - it.birth < it.life).count()
        };
        self.blocks.iter().map(living).sum()
    }

    /// How many particles the blocks hold, including dead ones.
    fn held(&self) -> usize {
        self.blocks.iter().map(|block| block.particles().len()).sum()
    }

    fn problem(&self) -> Option<ProblemKind> {
        self.style.problem(self.sheet.frames().len())
    }

    fn refuse(&mut self, problem: ProblemKind) {
        self.refusal = Some((problem, 1.0));
    }

    /// Emits `count` particles. `birth` gives the position and age of each, from how many are born after it.
    fn emit(&mut self, count: u64, birth: impl Fn(i32) -> (Vec2, f64)) {
        let first = self.next;
        self.next = first.wrapping_add(count);
        let room = MAX_PARTICLES - self.held();
        if count > room as u64 {
            self.refuse(ProblemKind::TooManyParticles);
        }
        let make = self.style.maker(self.seed);
        let mut left: Range<usize> = 0..count.min(room as u64) as usize;
        while !left.is_empty() {
            if !self.blocks.last().is_some_and(Block::is_open) {
                // Growing a block would upload it again, so a new block begins as large as the previous one.
                let last = self.blocks.last().filter(|it| it.now > 0.0).map_or(0, Block::births);
                let expected = (left.len() + Block::births_at(self.style.rate)).max(last);
                self.blocks.push(Block::new(expected, self.spare.take()));
            }
            let open = self.blocks.last_mut().expect("there is an open one");
            let (now, taken) = (open.now, left.len().min(open.room()));
            open.extend(taken, |index| {
                let index = left.start + index;
                let (at, age) = birth((left.end - 1 - index) as i32);
                make(first.wrapping_add(index as u64), at, (now - age) as f32)
            });
            left.start += taken;
        }
    }
}

impl Canvas {
    /// Draws the living particles of `emitter`, the oldest first.
    ///
    /// Where [`draw_sprites`](Self::draw_sprites) falls back to ordinary sprites, so does this.
    #[track_caller]
    pub fn draw_particles(&mut self, emitter: &Emitter) {
        let (Emitter { sheet, aging, .. }, site) = (emitter, Location::caller());
        if let Some((problem, _)) = emitter.refusal {
            self.stream().tally.note(problem, site);
        }
        if let Some(problem) = emitter.problem() {
            return self.stream().tally.skip(problem, site);
        }
        let blocks = emitter.blocks.iter().filter(|block| block.has_living());
        let Some(density) = self.bulk_density(sheet, emitter.held()) else {
            let sprites = blocks.flat_map(|block| {
                block.particles().iter().filter_map(|it| aging.sprite(it, block.now as f32))
            });
            return self.draw_sprites(sheet, sprites);
        };
        let mut continues_call = false;
        for block in blocks {
            let (records, aging, now) = (block.records.clone(), aging.clone(), block.now as f32);
            let bounds = block.bounds(&aging, sheet.radius / density);
            let draw = ParticleDraw { records, first: block.first, now, density, aging };
            continues_call |= self.draw_particle_block(sheet, (draw, bounds), continues_call, site);
        }
    }
}

impl fmt::Debug for Emitter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Emitter").field("style", &self.style).finish_non_exhaustive()
    }
}
