//! Turns a recorded stream into a picture's items: sorts each pass, and gathers its runs in sections.

use std::mem::take;
use std::panic::Location;

use foldhash::HashSet;

use super::item::{self, Body, Item};
use super::recorder::{Call, Deferred, Notes, Recorder};
use super::section::Section;
use super::{Contents, MAX_BYTES};
use crate::canvas::Canvas;
use crate::report::limits::MAX_FRAME_BYTES;
use crate::stream::{Command, Ink, Order, PassId, Run, Sorter, State, Stream};
use crate::text::SharedAtlas;

/// This many fixed records in a row get a section to themselves, so that they are never made again
/// for the sake of deferred calls next to them. Fewer would cost more in draw calls.
const LONG_STRETCH: u32 = 512;

pub(super) fn record(draw: impl FnOnce(&mut Canvas)) -> Contents {
    let (recorder, atlas, site) = (Recorder::default(), SharedAtlas::default(), Location::caller());
    let mut canvas = Canvas::on(Stream::unbounded(), atlas.clone(), 1.0);
    canvas.recorder = Some(recorder.clone());
    canvas.stream().charge(MAX_FRAME_BYTES - MAX_BYTES, site);
    canvas.lend(site, draw);

    let (stream, notes) = (canvas.finish(), take(&mut *recorder.lock()));
    let mut by_pass = vec![Vec::new(); stream.passes.len()];
    for run in &stream.runs {
        by_pass[stream.state(run.state).pass.index()].push(*run);
    }
    let (mut ambient, mut seen) = (Vec::new(), HashSet::default());
    for run in stream.runs.iter().filter(|run| is_call(run)).rev() {
        if let Some((_, Deferred { call: Call::Ambient(viewport, color), .. })) =
            notes.calls[run.first as usize]
            && seen.insert(viewport.area.map(|area| area.map(f32::to_bits)))
        {
            ambient.push((viewport, color));
        }
    }
    let mut builder = Builder { stream, notes, atlas, by_pass };
    let items = builder.items(PassId::VIEW);
    let (Notes { scopes, depth, .. }, problems) =
        (builder.notes, take(&mut builder.stream.tally.problems));
    Contents { items, scopes, ambient, problems, depth, ..Contents::default() }
}

/// Whether it holds the index of a deferred call.
fn is_call(run: &Run) -> bool {
    run.command == Command::Deferred && run.count > 0
}

struct Builder<'a> {
    stream: &'a mut Stream,
    notes: Notes,
    atlas: SharedAtlas,
    /// The runs of each pass, until it has been turned into items.
    by_pass: Vec<Vec<Run>>,
}

impl Builder<'_> {
    /// What the view or a group draws.
    fn items(&mut self, pass: PassId) -> Vec<Item> {
        // `items` begins with those that have no place in the order. Every other run that is not of
        // records becomes a deferred one that holds an index into `pending`.
        let (mut items, mut background) = (Vec::new(), None);
        let (mut runs, mut pending) = (Vec::new(), Vec::new());
        for run in take(&mut self.by_pass[pass.index()]) {
            let state = *self.stream.state(run.state);
            let item = |body| Item { scope: state.recorded_scope, body };
            let body = if let Some(group) = self.stream.group_shown_by(&run) {
                // A mask is drawn by the group that it masks.
                if state.ink == Ink::Mask || self.is_mask(group) {
                    continue;
                }
                self.group(group, &run)
            } else if is_call(&run) {
                let Some((transform, Deferred { call, .. })) =
                    self.notes.calls[run.first as usize].take()
                else {
                    continue;
                };
                match call {
                    Call::Fitted(call) => Body::Section(Section::of_call(transform, call)),
                    Call::Live(draw) => Body::Live(transform, draw),
                    Call::Picture(picture) => Body::Picture(transform, picture),
                    Call::Light(add) => {
                        items.push(item(Body::Light(transform, add)));
                        continue;
                    }
                    Call::Ambient(..) => continue,
                    Call::Background(color) => {
                        background = Some(Item { scope: 0, body: Body::Background(color) });
                        runs.clear();
                        continue;
                    }
                }
            } else {
                runs.push(run);
                continue;
            };
            let item = item(body);
            let state = match state.order {
                Order::LowestPoint => {
                    self.stream.intern(State { order: self.lowest_point(&item), ..state })
                }
                _ => None,
            };
            let (state, first) = (state.unwrap_or(run.state), pending.len() as u32);
            // A full stream has no room for the state, and there is then no record to sort it by.
            if self.stream.state(state).order != Order::LowestPoint {
                runs.push(Run {
                    command: Command::Deferred,
                    continues_call: false,
                    state,
                    first,
                    ..run
                });
                pending.push(Some(item));
            }
        }
        items.extend(background);

        self.stream.runs = runs;
        Sorter::default().sort(self.stream);
        self.gather(&mut pending, &mut items);
        items
    }

    /// Adds the stream's runs to `items`, in as few sections as will do.
    fn gather(&self, pending: &mut [Option<Item>], items: &mut Vec<Item>) {
        let scope_of = |run: &Run| self.stream.state(run.state).recorded_scope;
        let is_fixed = |run: &Run| run.command != Command::Deferred;
        let mut is_last_open = false;
        for runs in self
            .stream
            .runs
            .chunk_by(|a, b| is_fixed(a) && is_fixed(b) && scope_of(a) == scope_of(b))
        {
            let is_long = runs.iter().map(|run| run.count).sum::<u32>() >= LONG_STRETCH;
            let item = match is_fixed(&runs[0]) {
                true => Some(Item {
                    scope: scope_of(&runs[0]),
                    body: Body::Section(Section::of_runs(self.stream, runs)),
                }),
                false => pending[runs[0].first as usize].take(),
            };
            let may_join = std::mem::replace(&mut is_last_open, !is_long) && !is_long;
            match (items.last_mut(), item) {
                (
                    Some(Item { scope, body: Body::Section(last) }),
                    Some(Item { scope: own, body: Body::Section(next) }),
                ) if may_join && *scope == own => last.append(next),
                (_, item) => items.extend(item),
            }
        }
    }

    /// The pass that masks `group`, if any. It was opened straight after it.
    fn mask_of(&self, group: PassId) -> Option<PassId> {
        self.stream.passes[group].group()?.mask.map(|_| PassId(group.0 + 1))
    }

    fn is_mask(&self, group: PassId) -> bool {
        self.mask_of(PassId(group.0 - 1)).is_some()
    }

    /// The group that `composite` draws.
    fn group(&mut self, group: PassId, composite: &Run) -> Body {
        let items = self.items(group);
        match self.mask_of(group) {
            Some(mask) => {
                let is_seen =
                    self.stream.passes[mask].group().is_some_and(|it| it.composites.len() > 1);
                Body::Masked { items, mask: self.items(mask), is_seen }
            }
            None => {
                let alpha = self.stream.arenas.narrows_in(composite.segment)
                    [composite.first as usize]
                    .color[3];
                Body::Group { items, opacity: f32::from(alpha) / 255.0 }
            }
        }
    }

    fn lowest_point(&self, item: &Item) -> Order {
        let extent =
            item::measure(std::slice::from_ref(item), &self.notes.scopes, self.atlas.clone());
        Order::Y(extent.map_or(0.0, |it| it.w))
    }
}
