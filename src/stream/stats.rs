use std::fmt;
use std::time::Duration;

use super::{Breaks, Problem};

/// What one frame cost. `Display` prints it all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Drawing calls that were recorded: neither culled nor skipped.
    pub commands: usize,
    /// Calls left out because they could change no pixel: outside the view or clip, or empty.
    pub culled: usize,
    /// Impossible calls that were left out. `problems` says why.
    pub skipped: usize,
    /// The causes of the skipped calls, each cause and place once.
    pub problems: Vec<Problem>,

    /// Draw calls sent to the GPU.
    pub draw_calls: usize,
    /// Instances drawn: one for each sprite, glyph, shape and primitive.
    pub instances: usize,
    /// Triangles drawn.
    pub triangles: usize,
    /// Why batches ended.
    pub breaks: Breaks,
    /// Changes of pipeline, bindings, scissor or uniforms sent to the GPU.
    pub state_changes: usize,
    /// Bytes of instances and texels sent to the GPU.
    pub uploaded_bytes: usize,

    /// CPU time from the start of the frame to its last call, the program's own work included.
    pub record_time: Duration,
    /// CPU time spent ordering, batching and filling chunks.
    pub batch_time: Duration,
    /// CPU time spent handing the frame to the driver.
    pub submit_time: Duration,
}

impl Stats {
    /// Zeroes everything, keeping the memory.
    pub(crate) fn reset(&mut self) {
        let mut problems = std::mem::take(&mut self.problems);
        problems.clear();
        *self = Self { problems, ..Self::default() };
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { commands, culled, skipped, draw_calls, instances, triangles, .. } = self;
        writeln!(f, "commands: {commands}, culled: {culled}, skipped: {skipped}")?;
        writeln!(f, "draw calls: {draw_calls}, instances: {instances}, triangles: {triangles}")?;
        for (reason, count) in self.breaks.iter() {
            writeln!(f, "breaks for {reason}: {count}")?;
        }
        let Self { state_changes, uploaded_bytes, .. } = self;
        writeln!(f, "state changes: {state_changes}, uploaded bytes: {uploaded_bytes}")?;
        let [record, batch, submit] =
            [self.record_time, self.batch_time, self.submit_time].map(|t| t.as_secs_f64() * 1e3);
        write!(f, "record: {record:.2} ms, batch: {batch:.2} ms, submit: {submit:.2} ms")?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n{problem}"))
    }
}
