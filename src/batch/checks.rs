//! The batch rules: what ends a batch between two runs.

use super::plan::{MATERIAL_SLOTS, SLOTS};
use crate::math::Blend;
use crate::report::{Reason, Reasons};
use crate::stream::{
    Clip, Command, Field, Ink, MaterialId, Options, Quad, RecordFeatures, Run, Shading, State,
    Stream,
};

/// Every check that `next` fails against `last`. With none, the two can share a draw call.
/// Position, transform, colour, source and the features of the records never end a batch.
#[inline]
pub(super) fn differences(stream: &Stream, last: &Run, next: &Run) -> Reasons {
    let (was, is) = (stream.state(last.state), stream.state(next.state));
    (Pipeline::of(was).differences(stream, &Pipeline::of(is)))
        // Checks on the scope's state.
        .union_if(Reason::Clip, was.clip.rect != is.clip.rect)
        .union_if(Reason::Material, was.blend != is.blend)
        // Checks on the draw command.
        .union_if(Reason::CommandType, last.command.family() != next.command.family())
        .union_if(Reason::CommandType, matches!(next.command, Command::External | Command::Mesh))
        .union_if(Reason::LcdBlend, was.ink.lcd_color() != is.ink.lcd_color())
        .union_if(Reason::Msdf, field(stream, last) != field(stream, next))
        .union_if(Reason::LcdSampling, was.ink.is_lcd_sampled() != is.ink.is_lcd_sampled())
        .union_if(Reason::Texture, last.texture != next.texture)
}

/// The distance field parameters of `run`, which all its glyphs share.
#[inline]
fn field(stream: &Stream, run: &Run) -> Field {
    let (first, segment) = (run.first as usize, run.segment);
    match run.command {
        _ if !run.features.has(RecordFeatures::FIELD) || run.count == 0 => Field::NONE,
        Command::Rect => Field::of(stream.arenas.narrows_in(segment)[first].get::<Quad>().source),
        Command::WideRect => Field::of(stream.arenas.wides_in(segment)[first].corners.texture),
        _ => Field::NONE,
    }
}

/// The state that instances cannot carry, so that it ends a batch in every mode.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pipeline {
    blend: Blend,
    pub material: Option<MaterialId>,
    shading: Shading,
    ink: Ink,
    options: Options,
    clip: Clip,
    is_lcd_blended: bool,
    needs_own_scissor: bool,
}

impl Pipeline {
    #[inline]
    pub fn of(state: &State) -> Self {
        Self {
            blend: state.blend.on_gpu(),
            material: state.material,
            shading: state.shading.in_effect(),
            ink: state.ink.without_lcd(),
            options: state.options,
            clip: state.clip,
            is_lcd_blended: state.ink.is_lcd_blended(),
            needs_own_scissor: state.needs_own_scissor,
        }
    }

    /// How many textures a batch with this pipeline can draw from.
    #[inline]
    pub fn slots(&self) -> usize {
        if self.material.is_some() { MATERIAL_SLOTS } else { SLOTS }
    }

    /// A quick pre-check: false for most pairs that have [`differences`](Self::differences).
    #[inline(always)]
    pub fn resembles(&self, next: &Self) -> bool {
        self.material == next.material && self.blend == next.blend
    }

    #[inline]
    pub fn differs_only_in_material(&self, stream: &Stream, next: &Self) -> bool {
        Self { material: next.material, ..*self }.differences(stream, next).is_empty()
    }

    #[inline(always)]
    pub fn differences(&self, stream: &Stream, next: &Self) -> Reasons {
        let (states, clips) = (&stream.states, [self.clip, next.clip]);
        let same_slabs = self.clip.slabs.count + next.clip.slabs.count == 0
            || match clips.map(|clip| states.rounding(clip)) {
                [None, None] => states.slabs(self.clip.slabs) == states.slabs(next.clip.slabs),
                [own, other] => own == other,
            };
        Reasons::default()
            .union_if(Reason::Clip, !same_slabs)
            .union_if(
                Reason::Clip,
                (self.needs_own_scissor | next.needs_own_scissor)
                    && self.clip.rect != next.clip.rect,
            )
            .union_if(Reason::Material, self.blend != next.blend || self.material != next.material)
            .union_if(Reason::Material, self.ink != next.ink || self.options != next.options)
            .union_if(Reason::LcdBlend, self.is_lcd_blended != next.is_lcd_blended)
            .union_if(Reason::Lighting, self.shading.is_lit != next.shading.is_lit)
            .union_if(Reason::Texture, self.shading.normal_map != next.shading.normal_map)
    }
}
