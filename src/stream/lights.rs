//! The lighting of each view or target that a frame lights.

use foldhash::HashMap;

use super::{FrameTextures, PassId, Passes, State, Tally, TextureId};
use crate::light::{LightLimit, Lighting, PackedLights};
use crate::math::PixelRect;
use crate::report::ProblemKind;

impl From<LightLimit> for ProblemKind {
    fn from(excess: LightLimit) -> Self {
        match excess {
            LightLimit::Lights => Self::TooManyLights,
            LightLimit::Edges => Self::TooManyOccluders,
            LightLimit::Textures => Self::LightTexture,
        }
    }
}

#[derive(Default)]
pub(crate) struct RootLights {
    pub lighting: Lighting,
    /// A lit scope was opened on this view or target. Otherwise the lights are never packed.
    pub is_needed: bool,
    root: PassId,
    page: Option<TextureId>,
}

#[derive(Default)]
pub(crate) struct FrameLights {
    /// The first `places.len()` entries are in use. The others keep their memory for later frames.
    pool: Vec<RootLights>,
    places: HashMap<PassId, usize>,
    /// The packing function. The first light sets it, so that a program without lights does not link it.
    pack: Option<Pack>,
}

type Pack = fn(&mut FrameLights, &Passes, Option<PixelRect>, &mut FrameTextures, &mut Tally);

impl FrameLights {
    /// How many unused pool entries are kept for later frames.
    const SPARES: usize = 4;
    /// The budget, in words, for the lights and shadows of all of a frame's surfaces.
    const MAX_WORDS: usize = 16 << 20;

    pub fn reset(&mut self) {
        self.pool.truncate(self.places.len() + Self::SPARES);
        for lights in &mut self.pool {
            lights.lighting.clear();
            (lights.is_needed, lights.page) = (false, None);
        }
        self.places.clear();
    }

    pub fn of(&mut self, root: PassId) -> &mut RootLights {
        self.pack = Some(Self::pack);
        let next = self.places.len();
        let place = *self.places.entry(root).or_insert(next);
        if place == self.pool.len() {
            self.pool.push(RootLights::default());
        }
        self.pool[place].root = root;
        &mut self.pool[place]
    }

    /// Takes the lights of `fork`, whose pass ids map to `passes`.
    pub fn adopt(&mut self, fork: &mut Self, passes: &[PassId], tally: &mut Tally) {
        for own in &mut fork.pool[..fork.places.len()] {
            let lights = self.of(passes[own.root.index()]);
            lights.is_needed |= own.is_needed;
            lights
                .lighting
                .append(&mut own.lighting, |excess, site| tally.skip(excess.into(), site));
        }
    }

    /// Packs the lights that are needed, and adds their pages to the frame's textures. `lit` has the
    /// states of the lit runs.
    pub fn seal<'a>(
        &mut self,
        passes: &Passes,
        lit: impl Iterator<Item = &'a State>,
        textures: &mut FrameTextures,
        tally: &mut Tally,
    ) {
        let has_viewports = self.pool.iter().any(|it| it.lighting.has_viewports());
        let clips = lit.take_while(|_| has_viewports).map(|state| state.clip.rect);
        let lit_area = if has_viewports { clips.reduce(PixelRect::union) } else { None };
        self.pack.into_iter().for_each(|pack| pack(self, passes, lit_area, textures, tally));
    }

    fn pack(
        &mut self,
        passes: &Passes,
        lit_area: Option<PixelRect>,
        textures: &mut FrameTextures,
        tally: &mut Tally,
    ) {
        let mut words_left = Self::MAX_WORDS;
        for lights in self.pool.iter_mut().filter(|it| it.is_needed && it.page.is_none()) {
            let report = |site| tally.note(ProblemKind::TooManyShadows, site);
            let page = lights.lighting.pack(
                passes[lights.root].pixels,
                lit_area.unwrap_or_default(),
                &mut words_left,
                report,
            );
            lights.page = Some(textures.id(page, page.key()));
        }
    }

    /// The page and the uniforms of a root with lit draws, once the frame is sealed.
    pub fn packed(&self, root: PassId) -> Option<(TextureId, PackedLights)> {
        let lights = &self.pool[*self.places.get(&root)?];
        Some((lights.page?, lights.lighting.packed()))
    }
}
