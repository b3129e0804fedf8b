//! Programs and pipelines, each made when a batch first needs it.

use foldhash::HashMap;
use glam::Vec4;
use miniquad::{
    BlendFactor, BlendState, BlendValue, BufferLayout, Equation, Pipeline, PipelineParams,
    RenderingBackend, ShaderId, ShaderMeta, ShaderSource, UniformBlockLayout, UniformDesc,
    UniformType, VertexAttribute, VertexStep,
};
use smallvec::SmallVec;

use super::gl::{Pointers, Version};
use super::shader::{self, Variant};
use crate::stream::Blend;
use crate::{Error, ErrorKind, Result};

/// How a draw's output combines with the destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mixing {
    Blend(Blend),
    /// Takes from each channel of the destination the share that the shader gives for it.
    Darken,
}

/// One compiled variant.
pub(super) struct Program {
    shader: ShaderId,
    pub variant: Variant,
    pipelines: SmallVec<[(Mixing, Pipeline); 2]>,
    pub pointers: Pointers,
    /// The values last sent. A program keeps them while others are in use.
    pub uniforms: Vec<Vec4>,
}

pub(super) struct Programs {
    version: Version,
    compiled: HashMap<Variant, Program>,
}

impl Programs {
    pub fn new(version: Version) -> Self {
        Self { version, compiled: HashMap::default() }
    }

    /// The number of programs, and of pipelines.
    pub fn usage(&self) -> (usize, usize) {
        (self.compiled.len(), self.compiled.values().map(|program| program.pipelines.len()).sum())
    }

    #[inline]
    pub fn get(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        variant: Variant,
    ) -> Result<&mut Program> {
        use std::collections::hash_map::Entry;
        Ok(match self.compiled.entry(variant) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Program::compile(gpu, variant, self.version)?),
        })
    }
}

impl Program {
    #[cold]
    fn compile(gpu: &mut dyn RenderingBackend, variant: Variant, version: Version) -> Result<Self> {
        let [vertex, fragment] = &variant.glsl(version.glsl());
        let uniforms =
            UniformDesc::new("uniforms", UniformType::Float4).array(variant.uniform_count());
        let meta = ShaderMeta {
            images: (0..variant.slots).map(|slot| format!("textures[{slot}]")).collect(),
            uniforms: UniformBlockLayout { uniforms: vec![uniforms] },
        };
        let shader =
            gpu.new_shader(ShaderSource::Glsl { vertex, fragment }, meta).map_err(|error| {
                let message = format!("the graphics driver refused a built-in shader: {error}");
                Error::new(ErrorKind::Graphics, message)
            })?;
        // Making a shader leaves its program in use.
        let pointers = Pointers::of_current_program(shader::attributes(variant.layout()));
        Ok(Self { shader, variant, pipelines: SmallVec::new(), pointers, uniforms: Vec::new() })
    }

    #[inline]
    pub fn pipeline(&mut self, gpu: &mut dyn RenderingBackend, mixing: Mixing) -> Pipeline {
        match self.pipelines.iter().find(|(known, _)| *known == mixing) {
            Some((_, pipeline)) => *pipeline,
            None => self.add_pipeline(gpu, mixing),
        }
    }

    #[cold]
    fn add_pipeline(&mut self, gpu: &mut dyn RenderingBackend, mixing: Mixing) -> Pipeline {
        let buffer = BufferLayout { step_func: VertexStep::PerInstance, ..BufferLayout::default() };
        let fields = shader::attributes(self.variant.layout()).iter();
        let attributes: Vec<_> =
            fields.map(|&(name, format)| VertexAttribute::new(name, format)).collect();
        let params =
            PipelineParams { color_blend: blend_state(mixing), ..PipelineParams::default() };
        let pipeline = gpu.new_pipeline(&[buffer], &attributes, self.shader, params);
        self.pipelines.push((mixing, pipeline));
        pipeline
    }
}

/// Colour and alpha share their factors, because Metal's backend cannot tell them apart.
fn blend_state(mixing: Mixing) -> Option<BlendState> {
    use BlendFactor::{One, OneMinusValue, Value, Zero};
    use BlendValue::{DestinationColor, SourceAlpha, SourceColor};
    let (equation, source, destination) = match mixing {
        Mixing::Darken => (Equation::Add, Zero, OneMinusValue(SourceColor)),
        Mixing::Blend(blend) => match blend {
            Blend::Normal | Blend::Add => (Equation::Add, One, OneMinusValue(SourceAlpha)),
            Blend::Multiply => (Equation::Add, Value(DestinationColor), OneMinusValue(SourceAlpha)),
            Blend::Screen => (Equation::Add, One, OneMinusValue(SourceColor)),
            Blend::Subtract => (Equation::ReverseSubtract, One, One),
            Blend::Replace => return None,
        },
    };
    Some(BlendState::new(equation, source, destination))
}
