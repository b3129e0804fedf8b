//! Issues draw calls on OpenGL, leaving out every change of state that changes nothing.

use miniquad::{BufferSource, BufferType, BufferUsage, Pipeline};
use smallvec::SmallVec;

use super::calls::{self, ProgramName, Version};
use super::pointers::{BaseInstance, Pointers};
use super::{Objects, Raw};
use crate::assets::material::Code;
use crate::batch::Variant;
use crate::gpu::bindings::{MAX_IMAGES, SetId};
use crate::gpu::blending::Blending;
use crate::gpu::device::{DrawCall, Instances};
use crate::gpu::table::{self, BufferId, ShaderId, Table};

/// After each this many instances the GPU is told to start, so that it works while the rest are
/// sent. Doing so more often would cost tiled GPUs more than it gains.
const FLUSHED_INSTANCES: usize = 1 << 17;

pub(super) struct ProgramState {
    pub shader: miniquad::ShaderId,
    pub variant: Variant,
    name: ProgramName,
    /// An index into [`DrawState::interfaces`].
    interface: usize,
    /// Its samplers have been given their units, which miniquad does with each binding.
    has_units: bool,
}

/// What OpenGL was last told in this pass.
#[derive(Default)]
struct PassState {
    /// The pipeline that miniquad knows of, and the one whose program is in use. A change of nothing
    /// but the program takes a fraction of the time without miniquad.
    applied: Option<(Pipeline, Blending)>,
    in_use: Option<Pipeline>,
    /// The instances, the textures, and the interface of the program that they were bound for.
    bound: Option<(BufferId, SetId, usize)>,
    /// Where the attributes were last pointed since then, and with what length of record and stride.
    pointed: Option<(usize, [usize; 2])>,
    unflushed_instances: usize,
}

impl PassState {
    /// Makes miniquad's pipeline this one, as its bindings and uniforms need.
    #[inline]
    fn apply_pipeline(&mut self, raw: Raw, pipeline: Pipeline, blending: Blending) {
        if self.applied != Some((pipeline, blending)) || self.in_use != Some(pipeline) {
            (self.applied, self.in_use) = (Some((pipeline, blending)), Some(pipeline));
            raw.apply_pipeline(&pipeline);
            if blending == Blending::Greatest {
                calls::blend_by_maximum();
            }
        }
    }
}

pub(super) struct DrawState {
    pub programs: Table<table::Shader, ProgramState>,
    /// Each way that programs take their inputs. Bindings made for one serve all that share it.
    interfaces: Vec<Pointers>,
    base_instance: Option<BaseInstance>,
    /// Never drawn from. The end of a pass unbinds the vertex buffer, but miniquad binds one only if
    /// it differs from the last, so this is bound first.
    spare: Option<miniquad::BufferId>,
    pass: PassState,
}

impl DrawState {
    pub fn new(version: Version) -> Self {
        let (programs, interfaces, pass) = Default::default();
        Self { programs, interfaces, base_instance: BaseInstance::find(version), spare: None, pass }
    }

    /// Takes note of the program that is in use, which has just been made.
    pub fn add_current_program(
        &mut self,
        shader: miniquad::ShaderId,
        variant: Variant,
        code: Option<&Code>,
    ) -> ShaderId {
        let pointers = Pointers::of_current_program(variant.attributes(), &variant.images(code));
        let interface =
            self.interfaces.iter().position(|known| *known == pointers).unwrap_or_else(|| {
                self.interfaces.push(pointers);
                self.interfaces.len() - 1
            });
        self.pass.in_use = None;
        self.programs.add(ProgramState {
            shader,
            variant,
            name: ProgramName::current(),
            interface,
            has_units: false,
        })
    }

    /// A buffer's id is about to name another.
    pub fn forget_bindings(&mut self) {
        self.pass.bound = None;
    }

    pub fn begin_pass(&mut self, raw: Raw) {
        self.pass = PassState::default();
        self.spare.get_or_insert_with(|| {
            raw.new_buffer(
                BufferType::VertexBuffer,
                BufferUsage::Stream,
                BufferSource::empty::<u8>(256),
            )
        });
    }

    #[inline]
    pub fn draw(&mut self, raw: Raw, objects: &Objects, call: &DrawCall) {
        let (pass, buffers, (textures, set)) = (&mut self.pass, call.buffers, call.textures);
        let (pipeline, shader, blending) = objects.pipelines[call.pipeline];
        let program = &mut self.programs[shader];
        if pass.applied.is_none_or(|(_, applied)| applied != blending) {
            pass.apply_pipeline(raw, pipeline, blending);
        }

        let bind = |raw: Raw, inputs: &[miniquad::BufferId]| {
            let textures: SmallVec<[_; MAX_IMAGES]> =
                textures.iter().map(|id| objects.textures[*id].0).collect();
            raw.apply_bindings_from_slice(inputs, objects.buffers[buffers.indices], &textures);
        };
        let wanted = (buffers.instances, set, program.interface);
        if let Some(vertices) = buffers.vertices {
            pass.bound = None;
            pass.apply_pipeline(raw, pipeline, blending);
            bind(raw, &[vertices, buffers.instances].map(|id| objects.buffers[id]));
        } else if !std::mem::replace(&mut program.has_units, true) || pass.bound != Some(wanted) {
            pass.pointed = None;
            pass.apply_pipeline(raw, pipeline, blending);
            if pass.bound.replace(wanted).is_none() {
                bind(raw, self.spare.as_slice());
            }
            bind(raw, &[objects.buffers[buffers.instances]]);
        }

        if call.has_new_uniforms {
            pass.apply_pipeline(raw, pipeline, blending);
            raw.apply_uniforms_from_bytes(
                call.uniforms.as_ptr().cast(),
                size_of_val(call.uniforms),
            );
        }
        if pass.in_use.replace(pipeline) != Some(pipeline) {
            program.name.put_to_use();
        }

        let interface = program.interface;
        match buffers.vertices {
            Some(_) => raw.draw(0, call.index_count as i32, call.instances.count as i32),
            None => self.draw_records(raw, interface, call),
        }
        self.pass.unflushed_instances += call.instances.count;
        if self.pass.unflushed_instances >= FLUSHED_INSTANCES {
            self.pass.unflushed_instances = 0;
            calls::flush();
        }
    }

    /// Draws a batch from its place in the bound buffer.
    #[inline]
    fn draw_records(
        &mut self,
        raw: Raw,
        interface: usize,
        &DrawCall { instances: Instances { start, stride, length, count }, index_count, .. }: &DrawCall,
    ) {
        let spacing = [length, stride];
        let pointed =
            self.pass.pointed.filter(|(_, held)| *held == spacing).map(|(offset, _)| offset);
        let skipped = pointed.and_then(|offset| start.checked_sub(offset));
        match skipped.filter(|bytes| bytes % stride == 0).zip(self.base_instance) {
            Some((bytes, base_instance)) => base_instance.draw(bytes / stride, count),
            None => {
                self.interfaces[interface].point_at(start, spacing, pointed.is_some());
                self.pass.pointed = Some((start, spacing));
                raw.draw(0, index_count as i32, count as i32);
            }
        }
    }
}
