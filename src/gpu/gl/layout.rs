//! Blend states and samplers, in miniquad's terms.

use miniquad::{
    BlendFactor, BlendState, BlendValue, Equation, FilterMode, MipmapFilterMode, PipelineParams,
    TextureParams, TextureWrap,
};

use crate::assets::{Filter, Sampler, Wrap};
use crate::gpu::blending::{Blending, Factor, Operation};

pub(super) fn pipeline_params(blending: Blending) -> PipelineParams {
    let factor = |factor| match factor {
        Factor::Zero => BlendFactor::Zero,
        Factor::One => BlendFactor::One,
        Factor::SourceAlpha => BlendFactor::Value(BlendValue::SourceAlpha),
        Factor::DestinationColor => BlendFactor::Value(BlendValue::DestinationColor),
        Factor::OneMinusSourceColor => BlendFactor::OneMinusValue(BlendValue::SourceColor),
        Factor::OneMinusSourceAlpha => BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        Factor::OneMinusDestinationAlpha => {
            BlendFactor::OneMinusValue(BlendValue::DestinationAlpha)
        }
    };
    let color_blend = blending.equation().map(|it| {
        let equation = if it.operation == Operation::Subtract {
            Equation::ReverseSubtract
        } else {
            Equation::Add
        };
        BlendState::new(equation, factor(it.source), factor(it.destination))
    });
    PipelineParams { color_blend, ..PipelineParams::default() }
}

/// The parameters of an 8-bit texture with this sampler. The caller sets the size.
pub(super) fn texture_params(Sampler { filter, wrap, mipmaps, .. }: Sampler) -> TextureParams {
    let filter = match filter {
        Filter::Linear | Filter::Sharp => FilterMode::Linear,
        Filter::Nearest => FilterMode::Nearest,
    };
    TextureParams {
        wrap: match wrap {
            Wrap::Clamp => TextureWrap::Clamp,
            Wrap::Repeat => TextureWrap::Repeat,
            Wrap::Mirror => TextureWrap::Mirror,
        },
        mag_filter: filter,
        min_filter: if mipmaps { FilterMode::Linear } else { filter },
        mipmap_filter: if mipmaps { MipmapFilterMode::Linear } else { MipmapFilterMode::None },
        allocate_mipmaps: mipmaps,
        ..TextureParams::default()
    }
}
