use std::fmt;
use std::time::Duration;

use super::{Breaks, FrameReport, Problem};

/// What one frame cost. `Display` prints everything but the `report`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Drawing calls that were recorded: neither culled nor skipped.
    pub commands: usize,
    /// Calls left out because they could change no pixel: outside the view or clip, or empty. Where a block
    /// of bulk sprites or particles is left out, each of them counts.
    pub culled: usize,
    /// Impossible calls that were left out. `problems` says why.
    pub skipped: usize,
    /// The causes of the skipped calls, each cause and place once.
    pub problems: Vec<Problem>,

    /// Batches that the commands were grouped into.
    pub batches: usize,
    /// Why batches ended.
    pub breaks: Breaks,
    /// Each batch, with its state and the call that began it.
    pub report: FrameReport,

    /// Draw calls sent to the GPU. Up to three of them compute the coverage of paths, and are in no batch.
    pub draw_calls: usize,
    /// How many draw calls batching saved, compared with one for each command.
    pub saved_draw_calls: usize,
    /// Instances drawn: one for each sprite, glyph and primitive, and one or more for each shape.
    pub instances: usize,
    /// Triangles drawn.
    pub triangles: usize,
    /// The device pixels of the view that were redrawn: all of them, unless frames are drawn on demand.
    pub redrawn_pixels: usize,
    /// About how many pixels were shaded on all surfaces, each as often as a draw reaches it.
    pub shaded_pixels: usize,
    /// About how many pixels were not shaded: those in sprites' transparent margins or behind an opaque draw.
    pub saved_pixels: usize,
    /// Instances that were left out because they lie wholly behind an opaque draw.
    pub hidden: usize,
    pub(crate) view_pixels: usize,
    /// Changes of pipeline, bindings, scissor or uniforms sent to the GPU.
    pub state_changes: usize,
    /// Bytes of instances and texels sent to the GPU.
    pub uploaded_bytes: usize,
    /// Shader programs that the frame had to wait for. Zero after a [warm-up](crate::App::warm_up).
    pub compiled_shaders: usize,

    /// The pages that small textures share.
    pub texture_atlas: AtlasUse,
    /// The pages that hold glyphs.
    pub glyph_atlas: AtlasUse,
    /// The main memory that is kept for the next frame: room for draws and laid out text, including those of
    /// forks. The glyph atlas counts here as well as on the GPU.
    pub cache_bytes: usize,
    /// The main memory that the whole process keeps for fonts, besides the files that the program opened:
    /// installed fonts that are in use, and outlines that are ready to be rasterised.
    pub font_bytes: usize,
    /// What is alive on the GPU after the frame.
    pub resources: Resources,

    /// CPU time from the start of the frame to its last call, the program's own work included.
    pub record_time: Duration,
    /// CPU time spent ordering, batching and filling chunks.
    pub batch_time: Duration,
    /// CPU time spent handing the frame to the driver.
    pub submit_time: Duration,
    /// The GPU's time for the latest frame that it has finished, which in a window is usually an
    /// earlier one. None without timer queries, which need desktop OpenGL 3.3.
    pub gpu_time: Option<Duration>,
}

/// How full an atlas is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AtlasUse {
    /// The number of pages.
    pub pages: usize,
    /// The size of all pages, in bytes.
    pub bytes: usize,
    /// How many of those bytes are in use.
    pub used_bytes: usize,
}

/// The objects that exist on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resources {
    /// Textures, atlas pages included.
    pub textures: usize,
    /// The size of the textures in bytes, mipmaps included.
    pub texture_bytes: usize,
    /// Render targets, and the pooled surfaces of groups.
    pub surfaces: usize,
    /// The size of the surfaces in bytes.
    pub surface_bytes: usize,
    /// Instance buffers.
    pub buffers: usize,
    /// The size of the instance buffers in bytes.
    pub buffer_bytes: usize,
    /// Compiled shader programs.
    pub programs: usize,
    /// Pipelines: a program with a blend mode.
    pub pipelines: usize,
    /// Sets of textures in the [cache of bindings](crate::Config::binding_cache).
    pub binding_sets: usize,
}

impl Stats {
    /// About how many times each pixel of the view was shaded.
    pub fn overdraw(&self) -> f32 {
        self.in_views(self.shaded_pixels)
    }

    /// `pixels` divided by the number of pixels in the view.
    pub(crate) fn in_views(&self, pixels: usize) -> f32 {
        pixels as f32 / self.view_pixels.max(1) as f32
    }

    /// Adds a problem that was found while drawing.
    #[cold]
    pub(crate) fn report_problem(&mut self, kind: super::ProblemKind, location: super::CallSite) {
        Problem { kind, location }.add_to(&mut self.problems);
    }

    /// Zeroes everything, keeping the memory.
    pub(crate) fn reset(&mut self) {
        let Self { mut problems, mut report, .. } = std::mem::take(self);
        problems.clear();
        report.batches.clear();
        (self.problems, self.report) = (problems, report);
    }
}

impl fmt::Display for AtlasUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pages, bytes, used_bytes } = self;
        write!(f, "pages: {pages}, {} of {} KiB used", used_bytes.div_ceil(1024), bytes >> 10)
    }
}

impl fmt::Display for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "textures: {} ({} KiB), ", self.textures, self.texture_bytes.div_ceil(1024))?;
        write!(f, "surfaces: {} ({} KiB), ", self.surfaces, self.surface_bytes.div_ceil(1024))?;
        write!(f, "buffers: {} ({} KiB), ", self.buffers, self.buffer_bytes.div_ceil(1024))?;
        write!(f, "programs: {}, pipelines: {}", self.programs, self.pipelines)
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { commands, culled, skipped, instances, triangles, .. } = self;
        writeln!(f, "commands: {commands}, culled: {culled}, skipped: {skipped}")?;
        writeln!(f, "instances: {instances}, triangles: {triangles}")?;
        let (overdraw, saved, hidden) =
            (self.overdraw(), self.in_views(self.saved_pixels), self.hidden);
        writeln!(f, "overdraw: {overdraw:.2}, saved: {saved:.2}, hidden instances: {hidden}")?;
        let Self { batches, draw_calls, saved_draw_calls, .. } = self;
        writeln!(f, "draw calls: {draw_calls}, batches: {batches}, saved: {saved_draw_calls}")?;
        for (reason, count) in self.breaks.iter() {
            writeln!(f, "breaks for {reason}: {count}")?;
        }
        let Self { state_changes, uploaded_bytes, .. } = self;
        writeln!(f, "state changes: {state_changes}, uploaded bytes: {uploaded_bytes}")?;
        if self.compiled_shaders > 0 {
            writeln!(f, "shaders compiled: {}", self.compiled_shaders)?;
        }
        writeln!(f, "texture atlas {}; glyph atlas {}", self.texture_atlas, self.glyph_atlas)?;
        writeln!(f, "live {}", self.resources)?;
        let [kept, fonts] = [self.cache_bytes, self.font_bytes].map(|bytes| bytes.div_ceil(1024));
        writeln!(f, "kept in main memory: {kept} KiB, and {fonts} KiB for fonts")?;
        let ms = |time: Duration| time.as_secs_f64() * 1e3;
        let [record, batch, submit] = [self.record_time, self.batch_time, self.submit_time].map(ms);
        write!(f, "record: {record:.2} ms, batch: {batch:.2} ms, submit: {submit:.2} ms")?;
        if let Some(time) = self.gpu_time {
            write!(f, ", GPU: {:.2} ms", ms(time))?;
        }
        self.problems.iter().try_for_each(|problem| write!(f, "\n{problem}"))
    }
}
