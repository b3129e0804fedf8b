//! The framebuffers of render targets, and a pool of them for groups.

use foldhash::HashMap;

use super::device::Device;
use super::framebuffer::Framebuffer;
use crate::assets::{Owner, TargetFormat};
use crate::math::Color;
use crate::memory::cache::IDLE_FRAMES;
use crate::stream::{Destination, Pass, PassId, Stream};

/// The budget, in bytes, for pooled framebuffers that a frame did not use.
const IDLE_BUDGET: usize = 64 << 20;

/// Rounds `size` up, so that a pooled framebuffer serves while its contents change a little. Small sides become
/// powers of two, as Mesa's software driver compiles each shader again for a side that is not one.
pub(super) fn rounded_up(gpu: &Device, size: [u32; 2]) -> [u32; 2] {
    let most = gpu.capabilities().max_texture_side;
    size.map(|side| side.next_multiple_of(side.next_power_of_two().clamp(32, 256)).min(most))
}

struct Kept {
    framebuffer: Framebuffer,
    owner: Owner,
}

#[derive(Default)]
pub(super) struct Targets {
    /// The latest version of each target.
    kept: HashMap<u64, Kept>,
    /// The free framebuffers, each with the frame that last used it, least recently used first.
    pool: Vec<(Framebuffer, u64)>,
    /// What each pass of the frame drew to, until it has been read for the last time.
    in_use: Vec<Option<Framebuffer>>,
    frame: u64,
}

impl Targets {
    /// Finds the framebuffer for a pass other than the view's, and what to clear it to.
    ///
    /// With `is_repeat` the frame has been drawn before, and a target gives its latest version.
    pub fn open(
        &mut self,
        gpu: &mut Device,
        stream: &Stream,
        id: PassId,
        is_repeat: bool,
    ) -> (Framebuffer, Option<Color>) {
        let pass = &stream.passes[id];
        let mut background = pass.background;
        let format =
            if gpu.capabilities().has_float_targets { pass.format } else { TargetFormat::Rgba8 };
        let framebuffer = match &pass.destination {
            Destination::Target { id, owner, previous } => match self.kept.get(id) {
                Some(kept) if previous.is_none() || is_repeat => kept.framebuffer,
                _ => {
                    let framebuffer = self.take(gpu, pass.size(), format);
                    self.kept.insert(*id, Kept { framebuffer, owner: owner.clone() });
                    background.get_or_insert(Color::TRANSPARENT);
                    framebuffer
                }
            },
            Destination::Group(_) => {
                let size = rounded_up(gpu, pass.size());
                self.take(gpu, size, format)
            }
            _ => self.take(gpu, pass.size(), format),
        };
        if let Some(sampler) = pass.sampler {
            gpu.set_sampler(framebuffer.texture.id, sampler);
        }
        self.in_use.resize(stream.passes.len(), None);
        self.in_use[id.index()] = Some(framebuffer);
        (framebuffer, background)
    }

    /// Takes a framebuffer of exactly `size` from the pool, or creates one. Its size affects how vertices
    /// round, so with a larger one the pixels would depend on what earlier frames left in the pool.
    pub fn take(&mut self, gpu: &mut Device, size: [u32; 2], format: TargetFormat) -> Framebuffer {
        let serves = |(it, _): &(Framebuffer, u64)| it.format == format && it.texture.size == size;
        match self.pool.iter().rposition(serves) {
            Some(index) => self.pool.remove(index).0,
            None => Framebuffer::new(gpu, size, format),
        }
    }

    /// Returns to the pool what [`take`](Self::take) gave.
    pub fn give_back(&mut self, framebuffer: Framebuffer) {
        self.pool.push((framebuffer, self.frame));
    }

    /// The framebuffer that a pass drew to. None if the pass could not be drawn.
    pub fn drawn(&self, id: PassId) -> Option<&Framebuffer> {
        self.in_use.get(id.index())?.as_ref()
    }

    /// Lets other passes have the framebuffer of `id`, which nothing reads any more.
    pub fn release(&mut self, id: PassId, pass: &Pass) {
        let target = match pass.destination {
            Destination::Target { id, .. } => self.kept.get(&id),
            _ => None,
        };
        let framebuffer = self.in_use.get_mut(id.index()).and_then(Option::take);
        let is_spare =
            |it: &Framebuffer| target.is_none_or(|kept| kept.framebuffer.texture != it.texture);
        self.pool.extend(framebuffer.filter(is_spare).map(|it| (it, self.frame)));
    }

    /// Frees what has been idle, and what belongs to dropped targets. Call it after the commit.
    pub fn sweep(&mut self, gpu: &mut Device) {
        let frame = self.frame;
        let dropped = self.kept.extract_if(|_, kept| kept.owner.is_gone());
        self.pool.extend(dropped.map(|(_, kept)| (kept.framebuffer, frame)));
        let mut idle: usize =
            self.pool.iter().filter(|it| it.1 < frame).map(|it| it.0.bytes()).sum();
        let is_due = |(framebuffer, used): &mut (Framebuffer, u64)| {
            let is_due = frame - *used > if idle > IDLE_BUDGET { 1 } else { IDLE_FRAMES.into() };
            idle -= if is_due { framebuffer.bytes() } else { 0 };
            is_due
        };
        for (framebuffer, _) in self.pool.extract_if(.., is_due) {
            gpu.free_texture(framebuffer.texture.id);
        }
        self.frame += 1;
    }

    /// The number of framebuffers, and their bytes, with those that are `lent`.
    pub fn usage<'a>(&'a self, lent: impl Iterator<Item = &'a Framebuffer>) -> (usize, usize) {
        let kept = self.kept.values().map(|kept| &kept.framebuffer).chain(lent);
        let all = kept.chain(self.pool.iter().map(|(framebuffer, _)| framebuffer));
        all.fold((0, 0), |(count, bytes), it| (count + 1, bytes + it.bytes()))
    }
}
