//! Cuts groups of runs into batches wherever a chunk fills up.

use std::ops::Range;

use glam::Vec4;

use super::atlas::TextureLocations;
use super::plan::{Batch, Chunk, Plan, PlannedPass, RecordSpan, Source, TextureLocation};
use crate::math::{Blend, PixelRect};
use crate::report::{Reason, Reasons};
use crate::stream::{Command, External, Features, Geometry, MaterialId, Options, Run, Stream};

/// Appends records to the end of a plan.
pub(super) struct Cutter<'a> {
    stream: &'a Stream,
    plan: &'a mut Plan,
    chunk_size: usize,
    /// Instances that the last chunk can still take. One counter serves every kind.
    room: usize,
    /// Set when the next records must begin a batch.
    pending: Option<Reasons>,
    /// The material of the batches from here on, if it overrides the material of their runs.
    pub shared_material: Option<MaterialId>,
}

impl<'a> Cutter<'a> {
    pub fn new(stream: &'a Stream, plan: &'a mut Plan, chunk_size: usize) -> Self {
        let pending = Some(Reasons::default());
        Self { stream, plan, chunk_size, room: 0, pending, shared_material: None }
    }

    /// See [`Plan::material_breaks`].
    pub fn material_breaks(&mut self) -> &mut [u32] {
        self.plan.material_breaks.resize(self.stream.materials.shaders().len(), 0);
        &mut self.plan.material_breaks
    }

    /// Adds `pixels` to [`Batch::pixels`] of the last batch.
    #[inline]
    pub fn add_pixels(&mut self, pixels: f32) {
        self.plan.batches.last_mut().into_iter().for_each(|batch| batch.pixels += pixels);
    }

    /// Builds the batches of a planned pass. `add` gets its runs, and the bounding box of their clips.
    pub fn pass(&mut self, step: usize, add: impl FnOnce(&mut Self, Range<usize>, PixelRect)) {
        let (first, PlannedPass { pass, runs, .. }) =
            (self.plan.batches.len(), &self.plan.passes[step]);
        let (runs, extent) = (runs.clone(), self.stream.passes[*pass].extent());
        self.end_batch(Reasons::default().union_if(Reason::Surface, first > 0));
        add(self, runs, extent);
        self.plan.passes[step].batches = first..self.plan.batches.len();
    }

    /// Ends the batch.
    #[inline]
    pub fn end_batch(&mut self, reasons: Reasons) {
        self.pending = Some(reasons);
    }

    /// Adds `records` of the run with this `index`. The caller has made sure that the batch can
    /// take its state and has a slot for its texture. LCD text must come in whole runs.
    #[inline(always)]
    pub fn add(&mut self, index: usize, records: Range<usize>, location: Option<TextureLocation>) {
        let run = &self.stream.runs[index];
        if run.command == Command::External {
            self.add_external(run);
        } else if self.stream.state(run.state).ink.is_lcd_blended() {
            self.add_lcd(index, location);
        } else if self.stream.fills_behind(self.stream.state(run.state)) {
            for record in records {
                let bounds = self.stream.bounds(run, record);
                self.add_apart(index, record..record + 1, bounds, location);
            }
        } else {
            self.append(index, records, location);
        }
    }

    /// Adds whole `runs` of narrow records, with the state of the run that was added last, but for
    /// the rectangles of their clips.
    #[inline(never)]
    pub fn add_followers(&mut self, mut runs: Range<usize>, locations: TextureLocations) {
        let stream = self.stream;
        let locations = locations.under(stream.state(stream.runs[runs.start].state));
        while !runs.is_empty() {
            let Plan { batches, spans, .. } = &mut *self.plan;
            let batch = batches.last_mut().expect("a batch was begun");
            let (before, mut room) = (spans.len(), self.room);
            let mut state = stream.runs[runs.start - 1].state;
            // A direct-mapped cache of the batch's texture slots, indexed by the low bits of the id.
            let mut slots = [(u32::MAX, (0, [0; 2])); 16];
            for (index, run) in runs.clone().zip(&stream.runs[runs.clone()]) {
                let Some(left) = room.checked_sub(run.count as usize) else { break };
                room = left;
                let key = run.texture.map_or(0, |id| id.index() as u32 + 1);
                if run.state != state {
                    state = run.state;
                    include_clip(batch, stream.state(state).clip.rect);
                }
                batch.features |= run.features;
                let known = &mut slots[key as usize % 16];
                let place = match known.0 == key && TextureLocations::may_share(run) {
                    true => known.1,
                    false => assign_slot(batch, locations.of_run(run)),
                };
                if TextureLocations::may_share(run) {
                    *known = (key, place);
                }
                spans.push(RecordSpan::new(index, run, run.records(), place));
            }
            let instances = self.room - room;
            batch.spans.end = spans.len();
            batch.instances += instances;
            batch.triangles += 2 * instances;
            (runs.start, self.room) = (runs.start + spans.len() - before, room);
            // The next run crosses the end of the chunk.
            if let Some(index) = runs.next() {
                self.append(
                    index,
                    stream.runs[index].records(),
                    locations.of_run(&stream.runs[index]),
                );
            }
        }
    }

    /// Adds a whole run of LCD text. Where its glyphs touch, the picture depends on whether they
    /// share a batch, so a chunk's end must cut the run in the same places in every mode.
    #[inline(never)]
    fn add_lcd(&mut self, index: usize, location: Option<TextureLocation>) {
        let run = &self.stream.runs[index];
        let bounds = self.stream.run_bounds(run).unwrap_or_default();
        if run.records().len() > self.room {
            self.room = 0;
        }
        self.add_apart(index, run.records(), bounds, location);
    }

    /// Adds `records`, which lie within `bounds`, to a batch in which they overlap nothing.
    #[inline(never)]
    fn add_apart(
        &mut self,
        index: usize,
        records: Range<usize>,
        bounds: Vec4,
        location: Option<TextureLocation>,
    ) {
        if self.pending.is_none() && self.plan.ink_boxes.overlaps(bounds) {
            self.end_batch(Reason::Overlap.into());
        }
        if self.pending.is_some() {
            self.plan.ink_boxes.clear();
        }
        self.append(index, records, location);
        self.plan.ink_boxes.add(bounds);
    }

    #[inline]
    fn append(
        &mut self,
        index: usize,
        mut records: Range<usize>,
        location: Option<TextureLocation>,
    ) {
        let run = &self.stream.runs[index];
        while !records.is_empty() {
            if self.room == 0 || self.pending.is_some() {
                self.begin_batch(run);
            }
            let count = records.len().min(self.room);
            let batch = self.plan.batches.last_mut().expect("a batch was begun");
            let taken = records.start..records.start + count;
            include(batch, self.stream, run, taken.clone());
            self.plan.spans.push(RecordSpan::new(index, run, taken, assign_slot(batch, location)));
            records.start += count;
            self.room -= count;
        }
    }

    /// Adds a batch that has no part in any chunk.
    #[inline(never)]
    fn add_external(&mut self, run: &Run) {
        self.close_batch();
        let index = run.first as usize;
        let External { geometry, textures, .. } = &self.stream.externals[index];
        let mut batch = Batch {
            external: Some(index),
            textures: textures.iter().map(|id| Source::Texture(*id)).collect(),
            instances: geometry.instances(),
            triangles: geometry.triangles(),
            ..self.empty_batch(run)
        };
        batch.features |= run.features;
        match geometry {
            Geometry::Mesh(_) => {}
            Geometry::Particles(draw) => {
                batch.textures.truncate(1);
                batch.offset = draw.first * batch.stride();
            }
            Geometry::Records { range, features, .. } => {
                batch.features |= *features;
                batch.offset = range.start * batch.stride();
            }
            Geometry::Sprites { continues_call, .. } => {
                return self.add_sprites(batch, *continues_call);
            }
        }
        self.plan.batches.push(batch);
    }

    /// Adds a batch of bulk sprites, in pieces that are each a chunk with a buffer of its own.
    fn add_sprites(&mut self, mut whole: Batch, continues_call: bool) {
        whole.textures.truncate(1);
        for first in (0..whole.instances).step_by(self.chunk_size) {
            let instances = self.chunk_size.min(whole.instances - first);
            self.plan.batches.push(Batch {
                instances,
                triangles: 2 * instances,
                offset: first * whole.stride(),
                reasons: if continues_call || first > 0 {
                    Reason::ChunkFull.into()
                } else {
                    whole.reasons
                },
                ..whole.clone()
            });
        }
    }

    fn begin_batch(&mut self, run: &Run) {
        self.close_batch();
        let mut batch = self.empty_batch(run);
        let Plan { batches, chunks, .. } = &mut *self.plan;
        if self.room == 0 {
            batch.reasons = batch.reasons.union_if(Reason::ChunkFull, !chunks.is_empty());
            chunks.push(Chunk { batches: batches.len()..batches.len(), bytes: 0 });
            self.room = self.chunk_size;
        }
        batch.chunk = chunks.len() - 1;
        batch.offset = chunks[batch.chunk].bytes;
        batches.push(batch);
    }

    #[inline]
    fn empty_batch(&mut self, run: &Run) -> Batch {
        let (first, reasons) = (self.plan.spans.len(), self.pending.take().unwrap_or_default());
        let state = self.stream.state(run.state);
        let fills_behind = self.stream.fills_behind(state);
        let is_round = self.stream.states.rounding(state.clip).is_some();
        let options = state.all_options().union_if(Options::ROUND_CLIPS, is_round);
        let mut batch = Batch::new(state, run.site);
        if self.shared_material.is_some() {
            batch.material = self.shared_material;
            batch.features |= Features::MATERIAL;
        }
        Batch { spans: first..first, reasons, fills_behind, options, ..batch }
    }

    /// A batch's record type, and so its length in the chunk, is known only once it is whole.
    fn close_batch(&mut self) {
        if let Some((batch, chunk)) = self.plan.batches.last().zip(self.plan.chunks.last_mut())
            && batch.external.is_none()
        {
            chunk.bytes = batch.bytes().end;
            chunk.batches.end = self.plan.batches.len();
        }
    }

    pub fn finish(mut self) {
        self.close_batch();
    }
}

#[inline]
fn include_clip(batch: &mut Batch, clip: PixelRect) {
    if clip != batch.scissor {
        batch.features |= Features::CLIPS;
        batch.scissor = batch.scissor.union(clip);
    }
}

#[inline]
fn include(batch: &mut Batch, stream: &Stream, run: &Run, records: Range<usize>) {
    let (state, count) = (stream.state(run.state), records.len());
    include_clip(batch, state.clip.rect);
    if state.blend != batch.blend {
        batch.blend = Blend::on_gpu(state.blend);
    }
    batch.features |= run.features;
    batch.spans.end += 1;
    batch.instances += count;
    batch.triangles += count * run.command.triangles();
    if run.command == Command::Mesh {
        batch.triangles -= stream.arenas.wides_in(run.segment)[records]
            .iter()
            .filter(|it| it.is_triangle())
            .count();
    }
}

/// Gives a run's texture a slot in `batch`, and returns that and the texture's origin there.
#[inline]
fn assign_slot(batch: &mut Batch, location: Option<TextureLocation>) -> (u8, [u16; 2]) {
    let Some(location) = location else { return (0, [0; 2]) };
    let slot =
        batch.textures.iter().position(|held| *held == location.source).unwrap_or_else(|| {
            batch.textures.push(location.source);
            let is_page = matches!(location.source, Source::Page(_));
            batch.features |=
                Features::of_slots(batch.textures.len()).union_if(Features::PART, is_page);
            batch.textures.len() - 1
        });
    (slot as u8, location.origin)
}
