//! Draws whose geometry does not pass through the frame's chunks. Each is a batch of its own.

use std::ops::{Index, Range};
use std::sync::Arc;

use foldhash::HashSet;
use glam::Vec4;
use smallvec::SmallVec;

use super::textures::OBJECT_BYTES;
use super::{
    Block, Blocks, Command, Coverage, Features, MeshMemory, RecordFeatures, RetainedRecords, Run,
    SLOTS, StateId, Stream, Tail, TextureId,
};
use crate::assets::Texture;
use crate::math::Transform;
use crate::report::{CallSite, ProblemKind};

#[derive(Clone)]
pub(crate) enum Geometry {
    /// Some of a picture's records.
    Records {
        records: Arc<RetainedRecords>,
        range: Range<usize>,
        /// The shader features that the records need, not counting their placement.
        features: Features,
    },
    Mesh(super::MeshDraw),
    /// Bulk sprites, whose textures are the sheet's and its table. A long call takes several blocks.
    Sprites {
        block: Block,
        continues_call: bool,
    },
    /// Particles. As for `Sprites`, the textures are the sheet's and its table.
    Particles(super::ParticleDraw),
}

impl Geometry {
    pub fn instances(&self) -> usize {
        match self {
            Self::Records { range, .. } => range.len(),
            Self::Mesh(mesh) => mesh.copies().len().max(1),
            Self::Sprites { block, .. } => block.len(),
            Self::Particles(draw) => draw.particles().len(),
        }
    }

    /// The shader features that the geometry needs under `transform`, with these `textures`.
    fn features(&self, transform: &Transform, textures: &[&Texture]) -> RecordFeatures {
        let surface = textures
            .first()
            .map_or(RecordFeatures::SOLID, |it| RecordFeatures::SPRITE.sampled(it.sampler_bits()));
        match self {
            Self::Records { features, .. } => {
                // Under any other transform the shader makes figures of narrow shapes.
                let widens = transform.zoom.is_none() && features.has(Features::BOX);
                RecordFeatures::REPLAY.union_if(RecordFeatures::FIGURE, widens)
            }
            Self::Mesh(_) => surface | RecordFeatures::MESH,
            Self::Sprites { .. } => surface | RecordFeatures::BULK,
            Self::Particles(_) => surface | RecordFeatures::BULK | RecordFeatures::PARTICLES,
        }
    }

    /// The id and byte size of the geometry's GPU buffer, which the frame keeps alive.
    fn retained(&self) -> Option<(u64, usize)> {
        match self {
            Self::Records { records, .. }
            | Self::Particles(super::ParticleDraw { records, .. }) => {
                Some((*records.id, size_of_val(&records.words[..])))
            }
            Self::Mesh(super::MeshDraw { shape, .. }) => Some((shape.id, shape.bytes())),
            Self::Sprites { .. } => None,
        }
    }

    pub fn triangles(&self) -> usize {
        match self {
            Self::Mesh(mesh) => self.instances() * mesh.shape.triangles(),
            _ => 2 * self.instances(),
        }
    }
}

/// What the shader applies to the geometry.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// From the geometry's coordinates to device pixels.
    pub transform: Transform,
    /// The tint, with straight alpha.
    pub tint: Vec4,
    /// The scope's flags for every record.
    pub flags: u32,
}

#[derive(Clone)]
pub(crate) struct External {
    pub geometry: Geometry,
    pub placement: Placement,
    /// The texture in each slot.
    pub textures: SmallVec<[TextureId; SLOTS]>,
    /// The bounding box of the pixel centres that the draw can change.
    pub bounds: Vec4,
    /// An estimate of how many pixels the draw shades.
    pub pixels: f32,
    /// The tail that all the draw's instances share.
    pub tail: Tail,
}

impl External {
    /// The coverage that the draw reads, if it is a picture with covers.
    #[inline]
    pub fn coverage(&self) -> Option<&Arc<Coverage>> {
        let Geometry::Records { records, .. } = &self.geometry else { return None };
        records.coverage.as_ref()
    }
}

/// A stream's external draws, and the memory that they refer to.
#[derive(Default)]
pub(crate) struct Externals {
    draws: Vec<External>,
    pub blocks: Blocks,
    pub meshes: MeshMemory,
    /// The ids of the retained records and the meshes that the frame's budget has counted.
    charged: HashSet<u64>,
}

impl Externals {
    pub fn len(&self) -> usize {
        self.draws.len()
    }

    /// The bytes of the draws, of their bulk sprites, and of their poses.
    pub(super) fn bytes(&self) -> [usize; 3] {
        [size_of_val(&self.draws[..]), self.blocks.bytes, self.meshes.bytes]
    }

    /// Takes the draws of `fork`, whose textures have the new ids in `textures`.
    pub(super) fn adopt(&mut self, fork: &mut Self, textures: &[TextureId]) {
        self.draws.extend(fork.draws.drain(..).map(|mut external| {
            external.textures.iter_mut().for_each(|id| *id = textures[id.index()]);
            external
        }));
    }

    pub(super) fn release(&mut self) {
        self.draws.clear();
    }

    pub(super) fn reset(&mut self) {
        self.charged.clear();
        self.blocks.reset();
        self.meshes.reset();
    }
}

impl Index<usize> for Externals {
    type Output = External;

    #[inline]
    fn index(&self, index: usize) -> &External {
        &self.draws[index]
    }
}

impl Stream {
    /// Records a call of one external draw, or reports why it cannot be.
    pub fn push_external(
        &mut self,
        state: StateId,
        textures: &[&Texture],
        (geometry, placement): (Geometry, Placement),
        (bounds, pixels): (Vec4, f32),
        site: CallSite,
    ) {
        let (pass, tail) = (self.state(state).pass, self.state(state).tail());
        let features = geometry.features(&placement.transform, textures);
        let ids = textures.iter().map(|texture| self.texture_id(texture, pass, site));
        let textures = match ids.collect() {
            Ok(textures) => textures,
            Err(problem) => return self.tally.skip(problem, site),
        };
        if self.push_alone(state, (Command::External, features), self.externals.len(), site) {
            if let Some((id, bytes)) = geometry.retained()
                && self.externals.charged.insert(id)
            {
                self.budget.add(OBJECT_BYTES + bytes);
            }
            self.externals.draws.push(External {
                geometry,
                placement,
                textures,
                bounds,
                pixels,
                tail,
            });
        }
    }

    /// Records a call that is a run of its own, of the one item at `index` in the arena of
    /// its command. False, with the problem reported, if the frame is full.
    pub fn push_alone(
        &mut self,
        state: StateId,
        form: (Command, RecordFeatures),
        index: usize,
        site: CallSite,
    ) -> bool {
        if self.is_full() {
            self.tally.skip(ProblemKind::FrameFull, site);
            return false;
        }
        self.close_run();
        self.end_run();
        self.runs.push(Run::single(state, form, index, site));
        self.end_call();
        true
    }
}
