//! Issues the draw calls of one pass, leaving out every change of state that changes nothing.

use glam::{Vec2, Vec4};
use miniquad::{BufferId, Pipeline, RenderingBackend};

use super::bindings::{Set, SetId};
use super::buffers::Buffers;
use super::programs::{Mixing, Program, Programs};
use super::shader::{Options, Repertoire, Variant};
use super::textures::GpuTexture;
use crate::Result;
use crate::batch::Batch;
use crate::math::PixelRect;
use crate::stream::{Blend, Field, FrameMaterials, Slab, Stats};

/// The surface that a pass draws to.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub pixels: [u32; 2],
    /// A window's rows run upwards. A texture is drawn so that its first row is the top one.
    pub is_bottom_up: bool,
}

/// One batch, with its resources on the GPU.
pub(super) struct Draw<'a> {
    pub batch: &'a Batch,
    pub instances: BufferId,
    pub textures: &'a [GpuTexture],
    /// For [`Batch::extras`].
    pub extras: &'a [Option<GpuTexture>],
    pub materials: &'a FrameMaterials,
    pub slabs: &'a [Slab],
    /// The debugger's colour for the batch.
    pub tint: Option<Vec4>,
}

/// What the backend was last told in this pass.
pub(super) struct Encoder {
    view: View,
    pipeline: Option<Pipeline>,
    /// The instances, the textures, and the interface of the program that they were bound for.
    bound: Option<(BufferId, SetId, usize)>,
    scissor: PixelRect,
}

impl Encoder {
    /// For a pass that has just begun.
    pub fn new(view: View) -> Self {
        let scissor = PixelRect::of_size(view.pixels);
        Self { view, pipeline: None, bound: None, scissor }
    }

    pub fn draw(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        programs: &mut Programs,
        buffers: &mut Buffers,
        draw: Draw,
        stats: &mut Stats,
    ) -> Result<()> {
        let batch = draw.batch;
        let options = Options::of(batch, draw.tint.is_some());
        let code = batch.material.map(|id| draw.materials.code(&draw.materials[id]));
        let mut issue = |options: Options, mixing: Mixing| {
            let program = programs.get(gpu, Variant::of(batch, options), code, stats)?;
            self.issue(gpu, program, (options, mixing), buffers, &draw, stats);
            Ok(())
        };
        if !batch.ink.is_lcd_blended() {
            return issue(options, Mixing::Blend(batch.blend.on_gpu()));
        }
        issue(Options(options.0 | Options::DARKENS), Mixing::Darken)?;
        issue(options, Mixing::Blend(Blend::Screen))
    }

    #[inline]
    fn issue(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        program: &mut Program,
        (options, mixing): (Options, Mixing),
        buffers: &mut Buffers,
        draw: &Draw,
        stats: &mut Stats,
    ) {
        let batch = draw.batch;
        let pipeline = program.pipeline(gpu, mixing);
        let is_new_pipeline = self.pipeline.replace(pipeline) != Some(pipeline);
        if is_new_pipeline {
            gpu.apply_pipeline(&pipeline);
        }
        let changes = [
            is_new_pipeline,
            self.bind(gpu, buffers, draw, program),
            self.set_scissor(gpu, batch.scissor),
            self.set_uniforms(gpu, program, draw, options),
        ];
        program.pointers.point_at(
            batch.offset,
            batch.content.layout().stride(),
            batch.content.stride(),
        );
        gpu.draw(0, 6, batch.instances as i32);

        stats.state_changes += changes.into_iter().filter(|changed| *changed).count();
        stats.draw_calls += 1;
        stats.instances += batch.instances;
        stats.triangles += batch.triangles;
    }

    /// Leaves the draw's instances bound as the vertex buffer, which `point_at` relies on.
    fn bind(
        &mut self,
        gpu: &mut dyn RenderingBackend,
        buffers: &mut Buffers,
        draw: &Draw,
        program: &mut Program,
    ) -> bool {
        let slots = draw.textures.iter().map(|texture| texture.id);
        let slots =
            slots.chain(std::iter::repeat(buffers.blank)).take(program.variant.slots.into());
        let mut textures: Set = slots.collect();
        textures.extend(draw.extras.iter().map(|extra| extra.map_or(buffers.blank, |it| it.id)));

        let wanted = (draw.instances, buffers.bindings.id(&textures), program.interface);
        let held = self.bound.replace(wanted);
        if std::mem::replace(&mut program.has_units, true) && held == Some(wanted) {
            return false;
        }
        // The end of a pass unbinds the buffer, but miniquad binds it again only if it differs
        // from the one that the attributes last came from.
        if held.is_none() {
            gpu.apply_bindings_from_slice(&[buffers.spare], buffers.indices, &textures);
        }
        gpu.apply_bindings_from_slice(&[draw.instances], buffers.indices, &textures);
        true
    }

    fn set_scissor(&mut self, gpu: &mut dyn RenderingBackend, scissor: PixelRect) -> bool {
        let differs = std::mem::replace(&mut self.scissor, scissor) != scissor;
        if differs {
            let height = self.view.pixels[1] as i32;
            let y = if self.view.is_bottom_up { height - scissor.y1 } else { scissor.y0 };
            gpu.apply_scissor_rect(scissor.x0, y, scissor.width() as i32, scissor.height() as i32);
        }
        differs
    }

    fn set_uniforms(
        &self,
        gpu: &mut dyn RenderingBackend,
        program: &mut Program,
        draw: &Draw,
        options: Options,
    ) -> bool {
        let variant = program.variant;
        let held = &mut program.uniforms;
        let mut differs = held.is_empty();
        held.resize(program.uniform_count, Vec4::ZERO);
        let mut set = |index: usize, value: Vec4| {
            differs |= std::mem::replace(&mut held[index], value) != value;
        };

        let [width, height] = self.view.pixels.map(|side| side as f32);
        let (down, top) = if self.view.is_bottom_up { (-1.0, height) } else { (1.0, 0.0) };
        set(Variant::PROJECTION, Vec4::new(2.0 / width, down * 2.0 / height, -1.0, -down));
        set(Variant::VIEW, Vec4::new(width, height, down, top));
        for (slot, texture) in draw.textures.iter().enumerate() {
            let texel = 1.0 / Vec2::from(texture.size.map(|side| side as f32));
            set(Variant::TEXELS + slot, texel.extend(0.0).extend(0.0));
        }
        if variant.repertoire == Repertoire::General {
            set(Variant::OPTIONS, Vec4::new(options.0 as f32, draw.slabs.len() as f32, 0.0, 0.0));
            if let Some(tint) = draw.tint {
                set(Variant::TINT, tint);
            }
            if let Some(Field { range, outline, blur }) = draw.batch.ink.field() {
                set(Variant::FIELD, Vec4::new(range, outline, blur, 0.0));
            }
            for (index, slab) in draw.slabs.iter().enumerate() {
                set(Variant::SLABS + index, slab.to_vec4());
            }
        }
        if let Some(id) = draw.batch.material.filter(|_| variant == Variant::MATERIAL) {
            let material = &draw.materials[id];
            set(Variant::SETTING, material.setting);
            for (index, value) in draw.materials.values(material).iter().enumerate() {
                set(Variant::VALUES + index, *value);
            }
        }
        if differs {
            gpu.apply_uniforms_from_bytes(held.as_ptr().cast(), size_of_val(&held[..]));
        }
        differs
    }
}
