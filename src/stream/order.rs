//! Puts the runs in the order that they are drawn in: by layer, then as each layer asks.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::{Clip, Layer, Order, Run, State, Stream};
use crate::math::PixelRect;
use crate::report::ProblemKind;
use crate::report::limits::MAX_FRAME_BYTES;

// The sort key, from its low bits up. The run index below the rank is not sorted on: the sort is stable.
const RANK_SHIFT: u32 = 32;
const PHASE_SHIFT: u32 = 88;
const LAYER_SHIFT: u32 = 91;

fn index_of(key: u128) -> usize {
    key as u32 as usize
}

/// The draws of a layer that are sorted by y form one block, and those sorted by state another.
/// Each stands where its first draw was made. Phases number the blocks and the gaps around them.
#[derive(Clone, Copy, Default)]
struct Phases {
    blocks: [u8; 2],
    gap: u8,
}

impl Phases {
    fn of(&mut self, order: Order) -> u8 {
        let block = match order {
            Order::Drawn => return self.gap,
            Order::LowestPoint | Order::Y(_) => &mut self.blocks[0],
            Order::Any => &mut self.blocks[1],
        };
        if *block == 0 {
            (*block, self.gap) = (self.gap + 1, self.gap + 2);
        }
        *block
    }
}

#[derive(Default)]
pub(crate) struct Sorter {
    keys: Vec<u128>,
    spare_keys: Vec<u128>,
    phases: HashMap<Layer, Phases>,
    sorted: Vec<Run>,
    /// For each key so far, where its run went in `sorted`.
    places: Vec<usize>,
}

impl Sorter {
    pub fn sort(&mut self, stream: &mut Stream) {
        if !stream.states.is_layered() {
            return;
        }
        self.make_keys(stream);
        radix_sort(&mut self.keys, &mut self.spare_keys);

        self.sorted.clear();
        self.places.clear();
        let mut latest = 0;
        for position in 0..self.keys.len() {
            let index = index_of(self.keys[position]);
            self.places.push(self.sorted.len());
            self.sorted.push(stream.runs[index]);
            latest = latest.max(index);
            if latest > index && stream.state(stream.runs[index].state).clears {
                self.redraw_over_clear(stream, position);
            }
        }
        stream.runs.clear();
        stream.runs.extend(self.sorted.iter().filter(|run| run.count > 0));
    }

    fn make_keys(&mut self, stream: &Stream) {
        self.keys.clear();
        self.phases.clear();
        let layers = stream.runs.iter().map(|run| stream.state(run.state).layer.height());
        // Counting from the lowest keeps the high bytes equal, so the sort can skip them.
        let lowest = layers.min().unwrap_or(0);
        let mut top = 0;
        for call in stream.runs.chunk_by(|_, next| next.continues_call) {
            let mut lowest_point = None;
            for run in call {
                let state = stream.state(run.state);
                let key = if state.clears {
                    // A clear sorts above everything drawn before it, so that it replaces those draws.
                    top
                } else {
                    let phase = self.phases.entry(state.layer).or_default().of(state.order);
                    let rank = match state.order {
                        Order::Drawn => 0,
                        Order::Y(y) => sortable(y),
                        Order::LowestPoint => {
                            *lowest_point.get_or_insert_with(|| rank_by_y(stream, call))
                        }
                        Order::Any => rank_by_state(state, run),
                    };
                    u128::from(state.layer.height() - lowest) << LAYER_SHIFT
                        | u128::from(phase) << PHASE_SHIFT
                        | u128::from(rank) << RANK_SHIFT
                };
                top = top.max(key);
                self.keys.push(key | self.keys.len() as u128);
            }
        }
    }

    /// A clear under a clip lies above all earlier draws, yet below all later ones, of any layer.
    /// No one order gives that, so later draws that sorted before it are repeated in its area.
    fn redraw_over_clear(&mut self, stream: &mut Stream, position: usize) {
        let clear = index_of(self.keys[position]);
        let area = stream.state(stream.runs[clear].state).clip;
        for (key, place) in self.keys[..position].iter().zip(&self.places) {
            let run = stream.runs[index_of(*key)];
            let state = *stream.state(run.state);
            let rect = state.clip.rect.intersect(area.rect);
            let is_in_area = |record| {
                state.is_displaced()
                    || !PixelRect::around(stream.bounds(&run, record)).intersect(rect).is_empty()
            };
            if index_of(*key) < clear || rect.is_empty() || !run.records().any(is_in_area) {
                continue;
            }
            if rect == state.clip.rect && area.slabs.count == 0 {
                self.sorted[*place].count = 0;
            }
            let clip = stream.clip_to_both(state.clip, area, false);
            let has_room = self.sorted.len() * Run::BUDGET_BYTES < MAX_FRAME_BYTES;
            match stream.intern(State { clip, ..state }).filter(|_| has_room) {
                Some(state) => self.sorted.push(Run { state, ..run }),
                None => return stream.tally.skip(ProblemKind::FrameFull, run.site),
            }
        }
    }
}

fn rank_by_y(stream: &Stream, call: &[Run]) -> u64 {
    sortable(call.iter().map(|run| stream.lowest_point_of_run(run)).fold(f32::MIN, f32::max))
}

/// A rank that groups runs by state, most expensive change first: pipeline, texture, then scissor.
fn rank_by_state(state: &State, run: &Run) -> u64 {
    let Clip { rect, slabs } = state.clip;
    let texture = run.texture.map_or(0, |texture| texture.index() as u32 + 1);
    let material = state.material.map_or(0, |material| material.index + 1);
    u64::from(state.shading.is_lit) << 55
        | u64::from(material & 0x7fff) << 40
        | u64::from(state.ink.is_lcd_blended()) << 39
        | (state.blend as u64) << 36
        | u64::from(slabs.count > 0) << 35
        | (run.command.family() as u64) << 31
        | u64::from(texture & 0x3_ffff) << 13
        | FixedState::default().hash_one(rect) & 0x1fff
}

/// An integer that orders as `y` does.
fn sortable(y: f32) -> u64 {
    let bits = (y + 0.0).to_bits();
    u64::from(if bits >> 31 == 0 { bits | 1 << 31 } else { !bits })
}

/// A stable sort in linear time, with one pass for each byte in which the keys differ.
fn radix_sort(keys: &mut Vec<u128>, spare: &mut Vec<u128>) {
    if keys.is_sorted() {
        return;
    }
    let differing = keys.iter().fold(0, |bits, key| bits | (key ^ keys[0]));
    spare.resize(keys.len(), 0);
    for shift in (RANK_SHIFT..128).step_by(8).filter(|shift| (differing >> shift) as u8 != 0) {
        let digit = |key: u128| usize::from((key >> shift) as u8);
        let mut next = [0; 256];
        keys.iter().for_each(|key| next[digit(*key)] += 1);
        let mut total = 0;
        for count in &mut next {
            total += std::mem::replace(count, total);
        }
        for &key in keys.iter() {
            spare[next[digit(key)]] = key;
            next[digit(key)] += 1;
        }
        std::mem::swap(keys, spare);
    }
}
