//! Turns batches into draw calls: picks the program, the blend state, the textures and the uniforms.

use glam::{UVec2, Vec2, Vec4, vec2};

use super::bindings::{BindingSets, Set, SetId};
use super::blending::Blending;
use super::device::{Buffers, Device, DrawCall, Instances};
use super::draw::Draw;
use super::programs::{Program, Programs, refusal};
use super::table::PipelineId;
use super::uniforms;
use crate::error::Result;
use crate::math::{Blend, PixelRect, edges};
use crate::report::Stats;
use crate::stream::{Features, Ink, Options};

/// The surface that a pass draws to.
#[derive(Clone, Copy)]
pub(super) struct PassView {
    /// The size of the window or target, in whose device pixels the records are.
    pub pixels: [u32; 2],
    /// The part of the window or target that is drawn.
    pub area: PixelRect,
    /// The size of the framebuffer, whose corner is that of the area.
    pub size: [u32; 2],
    /// An OpenGL window's rows run upwards. A texture is drawn so that its first row is the top one.
    pub is_bottom_up: bool,
}

impl PassView {
    /// The values of the first two [`Rows`](crate::shader::Rows).
    fn projection(&self) -> [Vec4; 2] {
        let [pixels, size] = [self.pixels, self.size].map(|size| UVec2::from(size).as_vec2());
        let corner = self.area.to_rect().top_left();
        let (down, origin) = match self.is_bottom_up {
            true => (vec2(1.0, -1.0), vec2(0.0, size.y)),
            false => (Vec2::ONE, corner),
        };
        let scale = down * 2.0 / size;
        [edges::between(scale, -down - corner * scale), edges::between(pixels, origin)]
    }
}

/// Turns the batches of one pass into draw calls, and counts the changes of state among them.
pub(super) struct Encoder {
    view: PassView,
    projection: [Vec4; 2],
    // The state of the last draw call.
    pipeline: Option<PipelineId>,
    buffers: Option<Buffers>,
    textures: Option<(Set, SetId)>,
    scissor: PixelRect,
}

impl Encoder {
    /// An encoder for a pass that has just begun.
    pub fn new(view: PassView) -> Self {
        let (projection, scissor) = (view.projection(), view.area);
        Self { view, projection, pipeline: None, buffers: None, textures: None, scissor }
    }

    pub fn draw(
        &mut self,
        gpu: &mut Device,
        programs: &mut Programs,
        bindings: &mut BindingSets,
        draw: Draw,
        stats: &mut Stats,
    ) -> Result<()> {
        let batch = draw.batch;
        let options = batch.options.union_if(Options::TINTED, draw.tint.is_some());
        let code = batch.material.map(|id| draw.materials.code(&draw.materials[id]));
        let has_fancy_lights =
            draw.lights.is_some_and(|it| !it.is_plain || batch.shading.normal_map.is_some());
        let features = batch.features.union_if(Features::FANCY_LIGHTS, has_fancy_lights);
        let mut issue = |options: Options, blending: Blending| {
            let needs = features.union_if(Features::OPTIONS, !Options::LEAN.has(options));
            let program = programs.get(gpu, (needs, code), (batch.pixels, blending), stats)?;
            let options = options.union_if(Options::CLIPS, features.has(Features::CLIPS));
            self.issue(gpu, program, (options, blending), bindings, &draw, stats)
        };
        if batch.ink == Ink::Mask {
            return issue(options, Blending::Mask);
        } else if batch.ink == Ink::Erases && batch.blend != Blend::Multiply {
            let is_screen = batch.blend == Blend::Screen;
            return issue(options, if is_screen { Blending::Darken } else { Blending::Erase });
        } else if batch.fills_behind {
            issue(options, Blending::Mode(batch.blend))?;
            return issue(options, Blending::Behind);
        } else if !batch.ink.is_lcd_blended() {
            return issue(options, Blending::Mode(batch.blend.on_gpu()));
        }
        issue(options | Options::DARKENS, Blending::Darken)?;
        issue(options, Blending::Mode(Blend::Screen))
    }

    #[inline]
    fn issue(
        &mut self,
        gpu: &mut Device,
        program: &mut Program,
        (options, blending): (Options, Blending),
        bindings: &mut BindingSets,
        draw: &Draw,
        stats: &mut Stats,
    ) -> Result<()> {
        let (batch, buffers, pipeline) =
            (draw.batch, draw.buffers, program.pipeline(gpu, blending)?);
        let textures = textures_by_unit(program, draw);
        let kept =
            self.textures.as_ref().filter(|(last, _)| last.iter().eq(&textures)).map(|(_, id)| *id);
        let set = kept
            .unwrap_or_else(|| self.textures.insert((textures.clone(), bindings.id(&textures))).1);
        let has_new_uniforms = uniforms::refresh(self.projection, program, draw, options);
        let changes = [
            self.pipeline.replace(pipeline) != Some(pipeline),
            self.buffers.replace(buffers) != Some(buffers) || kept.is_none(),
            self.set_scissor(gpu, batch.scissor),
            has_new_uniforms,
        ];
        let stride = batch.stride();
        let call = DrawCall {
            pipeline,
            buffers,
            instances: Instances {
                start: batch.start(),
                stride,
                length: batch.record_bytes(),
                count: batch.instances,
            },
            index_count: 3 * draw.mesh.map_or(2, |mesh| mesh.shape.triangles()),
            textures: (&textures, set),
            uniforms: &program.uniforms,
            has_new_uniforms,
        };
        gpu.draw(&call).map_err(|log| refusal("pipeline", &log))?;
        stats.state_changes += changes.into_iter().filter(|changed| *changed).count();
        stats.draw_calls += 1;
        stats.instances += batch.instances;
        stats.triangles += batch.triangles;
        Ok(())
    }

    fn set_scissor(&mut self, gpu: &mut Device, scissor: PixelRect) -> bool {
        let PassView { area, size: [_, height], is_bottom_up, .. } = self.view;
        let scissor = Some(scissor.intersect(area))
            .filter(|it| !it.is_empty())
            .unwrap_or(PixelRect { x1: area.x0, y1: area.y0, ..area });
        let differs = std::mem::replace(&mut self.scissor, scissor) != scissor;
        if differs {
            let y0 = if is_bottom_up { height as i32 - scissor.y1 } else { scissor.y0 - area.y0 };
            let (x0, x1) = (scissor.x0 - area.x0, scissor.x1 - area.x0);
            gpu.set_scissor(PixelRect { x0, y0, x1, y1: y0 + scissor.height() as i32 });
        }
        differs
    }
}

/// A texture for each sampler of `program`.
#[inline]
fn textures_by_unit(program: &Program, draw: &Draw) -> Set {
    let mut textures = Set::new();
    for slot in 0..program.variant.slots() {
        textures.push(draw.textures.get(slot).unwrap_or(&draw.blank).id);
    }
    for (page, _) in draw.pages.iter().zip(program.variant.reads_pages()).filter(|it| it.1) {
        textures.push(page.id);
    }
    // A material that does not compile leaves its textures out, and a table comes after them.
    let (extras, table) =
        draw.extras.split_at(draw.extras.len() - usize::from(draw.batch.is_bulk()));
    for extra in extras.iter().take(program.images - textures.len() - table.len()).chain(table) {
        textures.push(extra.id);
    }
    textures
}
