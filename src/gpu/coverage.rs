//! Draws the coverage pages of [`crate::stream::Coverage`]: the frame's own, and those that pictures keep.

use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2, Vec4};

use super::bindings::BindingSets;
use super::blending::Blending;
use super::buffers::BufferPool;
use super::device::{Buffers, Device, DrawCall, Instances};
use super::framebuffer::Framebuffer;
use super::programs::{Programs, refusal};
use super::table::BufferId;
use super::targets::{Targets, rounded_up};
use super::texture::GpuTexture;
use crate::assets::TargetFormat;
use crate::error::Result;
use crate::math::{PixelRect, edges};
use crate::report::Stats;
use crate::stream::{Coverage, Edges, External, Features, PAGE_ROWS};

/// The page of areas and that of strokes, as far as there are any edges for them.
type Pair = [Option<Framebuffer>; 2];
const FORMATS: [TargetFormat; 2] = [TargetFormat::Rgba16Float, TargetFormat::Rgba8];

/// The parts of a stage that are needed to draw a coverage page.
pub(super) struct Tools<'a> {
    pub programs: &'a mut Programs,
    pub bindings: &'a mut BindingSets,
    pub targets: &'a mut Targets,
    pub quad_indices: BufferId,
    pub blank: GpuTexture,
}

pub(super) struct CoveragePages {
    pub buffers: BufferPool,
    own: Option<Pair>,
    /// The pages of pictures, keyed by the address of their edges. The weak pointer prevents its reuse.
    kept: foldhash::HashMap<usize, (Pair, Weak<Coverage>)>,
}

impl CoveragePages {
    pub fn new() -> Self {
        Self { buffers: BufferPool::new(16 << 10), own: None, kept: Default::default() }
    }

    /// Draws the pages that a batch of covers reads, unless they are cached: those of its picture if it
    /// is `external`, and else the `frame`'s.
    pub fn prepare(
        &mut self,
        gpu: &mut Device,
        tools: &mut Tools,
        (frame, external): (&Coverage, Option<&External>),
        stats: &mut Stats,
    ) -> Result<()> {
        match external.and_then(External::coverage) {
            None if self.own.is_none() => self.own = Some(self.draw(gpu, tools, frame, stats)?),
            Some(kept) if !self.kept.contains_key(&Arc::as_ptr(kept).addr()) => {
                let pair = self.draw(gpu, tools, kept, stats)?;
                self.kept.insert(Arc::as_ptr(kept).addr(), (pair, Arc::downgrade(kept)));
            }
            _ => {}
        }
        Ok(())
    }

    /// The pages that [`prepare`](Self::prepare) drew, with `blank` for a missing one.
    #[inline]
    pub fn get(&self, external: Option<&External>, blank: GpuTexture) -> [GpuTexture; 2] {
        let pair = match external.and_then(External::coverage) {
            None => self.own,
            Some(kept) => self.kept.get(&Arc::as_ptr(kept).addr()).map(|it| it.0),
        };
        pair.unwrap_or_default().map(|page| page.map_or(blank, |it| it.texture))
    }

    fn draw(
        &mut self,
        gpu: &mut Device,
        tools: &mut Tools,
        coverage: &Coverage,
        stats: &mut Stats,
    ) -> Result<Pair> {
        let (size, mut pair) = (rounded_up(gpu, coverage.cells.size.into()), Pair::default());
        if !gpu.capabilities().has_float_targets && !coverage.areas.is_empty() {
            let page = pair[0].insert(tools.targets.take(gpu, size, FORMATS[0])).texture;
            let texels = summed_areas(&coverage.areas, size);
            stats.uploaded_bytes += size_of_val(&texels[..]);
            gpu.write_texture(page.id, PixelRect::of_size(size), bytemuck::cast_slice(&texels));
        }
        let areas = if pair[0].is_some() { &[] } else { &coverage.areas[..] };
        let draws = [
            (0, Features::AREA_PAGE, areas.len(), bytemuck::cast_slice(areas)),
            (
                1,
                Features::BORDER_PAGE,
                coverage.borders.len(),
                bytemuck::cast_slice(&coverage.borders),
            ),
            (
                1,
                Features::STROKE_PAGE,
                coverage.strokes.len(),
                bytemuck::cast_slice(&coverage.strokes),
            ),
        ];
        for (index, features, count, bytes) in draws.into_iter().filter(|it| it.2 > 0) {
            let (background, stride) =
                (pair[index].is_none().then_some([0.0; 4]), size_of_val::<[u8]>(bytes) / count);
            let page = pair[index]
                .get_or_insert_with(|| tools.targets.take(gpu, size, FORMATS[index]))
                .texture;
            let blending = Blending::usual(features);
            let program = tools.programs.get(gpu, (features, None), (0.0, blending), stats)?;
            let pipeline = program.pipeline(gpu, blending)?;
            // A border looks at the area that it belongs to.
            let textures = &[pair[0].map_or(tools.blank, |it| it.texture).id][..program.images];
            program.uniforms.resize(program.rows.count, Vec4::ZERO);
            program.uniforms[0] = edges::between(2.0 / UVec2::from(size).as_vec2(), Vec2::NEG_ONE);
            let instances = self.buffers.upload(gpu, bytes);
            gpu.begin_pass(Some(page.id), background);
            let drawn = gpu.draw(&DrawCall {
                pipeline,
                buffers: Buffers {
                    vertices: None,
                    indices: tools.quad_indices,
                    instances,
                    table: None,
                },
                instances: Instances { start: 0, stride, length: stride, count },
                index_count: 6,
                textures: (textures, tools.bindings.id(textures)),
                uniforms: &program.uniforms,
                has_new_uniforms: true,
            });
            gpu.end_pass();
            drawn.map_err(|log| refusal("pipeline", &log))?;
            stats.uploaded_bytes += bytes.len();
            stats.draw_calls += 1;
            stats.instances += count;
            stats.triangles += 2 * count;
        }
        Ok(pair)
    }

    /// Lets go of the frame's pages, and of those whose pictures are gone. Call it after the commit.
    pub fn sweep(&mut self, targets: &mut Targets) {
        let gone = self.kept.extract_if(|_, (_, edges)| edges.strong_count() == 0);
        for page in gone.map(|(_, (pair, _))| pair).chain(self.own.take()).flatten().flatten() {
            targets.give_back(page);
        }
    }

    /// The pages that pictures keep.
    pub fn kept(&self) -> impl Iterator<Item = &Framebuffer> {
        self.kept.values().flat_map(|(pair, _)| pair.iter().flatten())
    }
}

/// The page of areas, for a GPU that cannot blend floats. It is `summed_area` of `shaders/page/area.glsl`.
#[cold]
fn summed_areas(all: &[Edges], [width, height]: [u32; 2]) -> Vec<Vec4> {
    let mut page = vec![Vec4::ZERO; width as usize * height as usize];
    for &Edges { points, origin, texels, count, .. } in all {
        let [left, top, right, bottom] = texels.map(usize::from);
        let points = points.map(|it| it.with_x((it.x * 256.0).round() / 256.0) - origin);
        for (side, x) in
            points[..=count.into()].windows(2).flat_map(|it| (left..right).map(move |x| (it, x)))
        {
            let [from, to] = [side[0], side[1]].map(|point| point - Vec2::X * (x - left) as f32);
            let xs = Vec2::new(from.x, to.x).clamp(Vec2::ZERO, Vec2::ONE);
            let ys = (xs - from.x) * (to.y - from.y) / (to.x - from.x) + from.y;
            let span = (ys.y - ys.x).abs().max(1e-3);
            for y in (top..bottom).filter(|_| xs.x != xs.y) {
                let rows = Vec4::new(1.0, 2.0, 3.0, 4.0) + ((y - top) * PAGE_ROWS as usize) as f32;
                let most = rows - ys.min_element();
                let [high, low, past] = [most, most - span, (most - 1.0) / span]
                    .map(|it| it.clamp(Vec4::ZERO, Vec4::ONE));
                page[y * width as usize + x] +=
                    ((high - low) * (high + low) * (0.5 / span) + past) * (xs.y - xs.x);
            }
        }
    }
    page
}
