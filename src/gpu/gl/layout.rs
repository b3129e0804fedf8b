//! A variant's inputs, blend states and samplers, in miniquad's terms.

use miniquad::{
    BlendFactor, BlendState, BlendValue, BufferLayout, Equation, FilterMode, MipmapFilterMode,
    PipelineParams, ShaderMeta, TextureParams, TextureWrap, UniformBlockLayout, UniformDesc,
    UniformType, VertexAttribute, VertexFormat, VertexStep,
};

use crate::assets::material::Code;
use crate::assets::{Filter, Sampler, Wrap};
use crate::batch::Variant;
use crate::gpu::blending::{Blending, Factor, Operation};
use crate::shader::{Attribute, Format, MESH_ATTRIBUTES, Rows};
use crate::stream::Features;

/// Its samplers and uniforms.
pub(super) fn shader_meta(variant: Variant, code: Option<&Code>) -> ShaderMeta {
    let rows =
        UniformDesc::new("uniforms", UniformType::Float4).array(Rows::of(variant, code).count);
    ShaderMeta {
        images: variant.images(code),
        uniforms: UniformBlockLayout { uniforms: vec![rows] },
    }
}

/// Its buffers and attributes: a mesh's vertices and then its instances, or else only records.
pub(super) fn vertex_layout(variant: Variant) -> (Vec<BufferLayout>, Vec<VertexAttribute>) {
    let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
    let mut add = |step_func, fields: &[Attribute]| {
        let buffer = buffers.len();
        buffers.push(BufferLayout { step_func, ..BufferLayout::default() });
        for &(name, format) in fields {
            attributes.push(VertexAttribute::with_buffer(name, vertex_format(format), buffer));
        }
    };
    if variant.has(Features::MESH) {
        add(VertexStep::PerVertex, MESH_ATTRIBUTES[0]);
        add(VertexStep::PerInstance, MESH_ATTRIBUTES[1]);
    } else {
        add(VertexStep::PerInstance, &variant.attributes().concat());
    }
    (buffers, attributes)
}

fn vertex_format(format: Format) -> VertexFormat {
    match format {
        Format::Byte4 => VertexFormat::Byte4,
        Format::Short2 => VertexFormat::Short2,
        Format::Short4 => VertexFormat::Short4,
        Format::Float2 => VertexFormat::Float2,
        Format::Float3 => VertexFormat::Float3,
        Format::Float4 => VertexFormat::Float4,
    }
}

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

/// Those of an 8-bit texture of no size.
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
