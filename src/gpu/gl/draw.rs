//! Issues draw calls on OpenGL, leaving out every change of state that changes nothing.
//!
//! miniquad sets the blend state, binds the indices and draws. The program and its inputs are set
//! beside it, so its own caches of those must be empty during a pass.
#![allow(unsafe_code)]

use miniquad::gl::*;
use miniquad::{Pipeline, ShaderMeta, ShaderSource, UniformBlockLayout};

use super::calls::{self, Version};
use super::extensions::BaseInstance;
use super::program::{Inputs, Program};
use super::{Buffer, Objects, Raw, layout};
use crate::gpu::bindings::{MAX_IMAGES, SetId};
use crate::gpu::blending::Blending;
use crate::gpu::device::{DrawCall, Instances};
use crate::gpu::table::BufferId;
use crate::shader::{Format, MESH_ATTRIBUTES};

/// After each this many instances the GPU is told to start, so that it works while the rest are
/// sent. Doing so more often would cost tiled GPUs more than it gains.
const FLUSHED_INSTANCES: usize = 1 << 17;

/// The vertices, the instances, the program's inputs, and the length and stride of a record.
type Pointers = (Option<[BufferId; 2]>, BufferId, usize, [usize; 2]);

/// What OpenGL was last told in this pass.
#[derive(Default)]
struct PassState {
    blending: Option<Blending>,
    indices: Option<BufferId>,
    program: GLuint,
    set: Option<SetId>,
    units: [GLuint; MAX_IMAGES],
    /// What the attribute pointers were set for, and the byte offset that they begin at.
    pointed: Option<(Pointers, usize)>,
    unflushed_instances: usize,
}

pub(super) struct DrawState {
    /// Each distinct attribute layout. Pointers set for one program serve all that share its layout.
    inputs: Vec<Inputs>,
    base_instance: Option<BaseInstance>,
    /// The program of miniquad's pipelines, which never draws.
    placeholder: Option<miniquad::ShaderId>,
    pipelines: Vec<(Blending, Pipeline)>,
    /// A bit for each attribute that is enabled, and for each of those that steps by instance.
    attributes: [u32; 2],
    pass: PassState,
}

impl DrawState {
    pub fn new(version: Version) -> Self {
        let (inputs, placeholder, pipelines, attributes, pass) = Default::default();
        let base_instance = BaseInstance::find(version);
        Self { inputs, base_instance, placeholder, pipelines, attributes, pass }
    }

    /// Readies `program` to draw with `blending`. Fails with the driver's log.
    pub fn prepare(
        &mut self,
        (raw, glsl): (Raw, &str),
        program: &mut Program,
        blending: Blending,
    ) -> Result<Pipeline, String> {
        self.forget();
        if program.inputs.is_none() {
            let inputs = program.finish()?;
            let known = self.inputs.iter().position(|known| *known == inputs);
            program.inputs = known.or(Some(self.inputs.len()));
            self.inputs.extend(known.is_none().then_some(inputs));
        }
        if let Some((_, pipeline)) = self.pipelines.iter().find(|(known, _)| *known == blending) {
            return Ok(*pipeline);
        }
        let shader = match self.placeholder {
            Some(shader) => shader,
            None => *self.placeholder.insert(placeholder(raw, glsl)?),
        };
        let pipeline = raw.new_pipeline(&[], &[], shader, layout::pipeline_params(blending));
        self.pipelines.push((blending, pipeline));
        Ok(pipeline)
    }

    /// Forgets the cached bindings, after other code has changed what is bound or what a name stands for.
    pub fn forget(&mut self) {
        let PassState { blending, unflushed_instances, .. } = self.pass;
        self.pass = PassState { blending, unflushed_instances, ..PassState::default() };
    }

    /// Forgets the cached attribute pointers, because a buffer's id may stand for other memory.
    pub fn forget_pointers(&mut self) {
        self.pass.pointed = None;
    }

    pub fn begin_pass(&mut self, raw: Raw) {
        // On OpenGL this does no more than empty miniquad's caches of buffers and textures.
        raw.commit_frame();
        self.pass = PassState::default();
    }

    pub fn end_pass(&mut self) {
        self.enable([0; 2]);
        // At the next clear NVIDIA's driver would compile a program that is still in use once more,
        // for having no attributes.
        // SAFETY: see `calls`.
        unsafe { glUseProgram(0) }
    }

    #[inline]
    pub fn draw(&mut self, raw: Raw, objects: &Objects, call: &DrawCall) {
        let (pass, buffers, (textures, set)) = (&mut self.pass, call.buffers, call.textures);
        let (pipeline, shader, blending) = objects.pipelines[call.pipeline];
        let program = &objects.programs[shader];
        if pass.blending.replace(blending) != Some(blending) {
            raw.apply_pipeline(&pipeline);
            pass.program = 0;
            if blending == Blending::Greatest {
                calls::blend_by_maximum();
            }
        }
        if pass.indices.replace(buffers.indices) != Some(buffers.indices)
            && let Buffer::Indices(indices) = objects.buffers[buffers.indices]
        {
            raw.apply_bindings_from_slice(&[], indices, &[]);
        }
        // SAFETY: see `calls`. The uniforms are as many as are announced.
        unsafe {
            if std::mem::replace(&mut pass.program, program.name) != program.name {
                glUseProgram(program.name);
            }
            if call.has_new_uniforms {
                let (rows, values) = (call.uniforms.len() as GLsizei, call.uniforms.as_ptr());
                glUniform4fv(program.uniforms, rows, values.cast());
            }
            if pass.set.replace(set) != Some(set) {
                for ((unit, bound), id) in (GL_TEXTURE0..).zip(&mut pass.units).zip(textures) {
                    let name = objects.textures[*id].name;
                    if std::mem::replace(bound, name) != name {
                        glActiveTexture(unit);
                        glBindTexture(GL_TEXTURE_2D, name);
                    }
                }
            }
        }

        let Instances { start, stride, length, count } = call.instances;
        let inputs = program.inputs.expect("it has a pipeline");
        let wanted = (buffers.vertices, buffers.instances, inputs, [length, stride]);
        let pointed = pass.pointed.filter(|(held, _)| *held == wanted).map(|(_, offset)| offset);
        let skipped = pointed.and_then(|offset| start.checked_sub(offset));
        match (skipped.filter(|bytes| bytes % stride == 0), self.base_instance) {
            (Some(0), _) => raw.draw(0, call.index_count as i32, count as i32),
            (Some(bytes), Some(from)) => from.draw(call.index_count, bytes / stride, count),
            _ => {
                pass.pointed = Some((wanted, start));
                self.point(objects, call, inputs, pointed.is_some());
                raw.draw(0, call.index_count as i32, count as i32);
            }
        }
        self.pass.unflushed_instances += count;
        if self.pass.unflushed_instances >= FLUSHED_INSTANCES {
            self.pass.unflushed_instances = 0;
            calls::flush();
        }
    }

    /// Points the attributes at the first instance of `call`. Fields that its records are too short for
    /// hold rubbish. If they `are_parked` at an earlier place in this buffer, they are left there.
    fn point(&mut self, objects: &Objects, call: &DrawCall, inputs: usize, are_parked: bool) {
        let point = |location, format: Format, stride: usize, offset: usize| {
            let scalar = match format {
                Format::Byte4 => GL_UNSIGNED_BYTE,
                Format::Short2 | Format::Short4 => GL_UNSIGNED_SHORT,
                _ => GL_FLOAT,
            };
            let (count, stride) = (format.components() as GLint, stride as GLsizei);
            // SAFETY: see `calls`. A buffer is bound, so the pointer is an offset into it.
            unsafe { glVertexAttribPointer(location, count, scalar, 0, stride, offset as _) };
            1 << location
        };
        let bytes = |mesh: usize| MESH_ATTRIBUTES[mesh].iter().map(|it| it.1.bytes()).sum();
        let (Inputs { vertex, record, tail }, [mut of_vertices, mut of_instances]) =
            (&self.inputs[inputs], [0; 2]);
        let Instances { start, mut stride, mut length, .. } = call.instances;
        for (buffer, fields) in call.buffers.vertices.into_iter().flatten().zip(vertex) {
            objects.bind(buffer);
            for &(location, format, field) in fields {
                of_vertices |= point(location, format, bytes(0), field);
            }
            (stride, length) = (bytes(2), bytes(2));
        }
        objects.bind(call.buffers.instances);
        for &(location, format, field) in record {
            of_instances |= match field < length {
                true => point(location, format, stride, start + field),
                false if are_parked => 1 << location,
                false => point(location, format, stride, start),
            };
        }
        for &(location, format, field) in tail {
            let field = if length < stride { length + field } else { 0 };
            of_instances |= point(location, format, stride, start + field);
        }
        self.enable([of_vertices | of_instances, of_instances]);
    }

    /// Enables these attributes and sets their divisors, and records that in [`Self::attributes`].
    fn enable(&mut self, [enabled, instanced]: [u32; 2]) {
        let [were_enabled, were_instanced] =
            std::mem::replace(&mut self.attributes, [enabled, instanced]);
        let mut changed = (enabled ^ were_enabled) | (instanced ^ were_instanced);
        while changed != 0 {
            let location = changed.trailing_zeros();
            changed &= changed - 1;
            // SAFETY: see `calls`.
            unsafe {
                match enabled >> location & 1 {
                    0 => glDisableVertexAttribArray(location),
                    _ => glEnableVertexAttribArray(location),
                }
                glVertexAttribDivisor(location, instanced >> location & 1);
            }
        }
    }
}

fn placeholder(raw: Raw, glsl: &str) -> Result<miniquad::ShaderId, String> {
    let [vertex, fragment] = &["gl_Position = vec4(0.0);", ""]
        .map(|body| format!("#version {glsl}\nvoid main() {{ {body} }}"));
    let meta = ShaderMeta { images: Vec::new(), uniforms: UniformBlockLayout { uniforms: vec![] } };
    raw.new_shader(ShaderSource::Glsl { vertex, fragment }, meta).map_err(|it| it.to_string())
}
