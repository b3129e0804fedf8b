//! The passes of a fork, and how they join those of the stream that it came from.
//!
//! A fork counts its own versions of each target. Its first version stands for the parent's latest at
//! the time that the fork is appended.

use super::{Changes, Composite, Destination, Group, Pass, Passes};
use crate::math::Color;
use crate::stream::PassId;

impl Passes {
    /// Initialises the passes of a fork made in the pass `within` of `parent`. Returns the fork's pass
    /// that stands for `within`.
    pub fn inherit(&mut self, parent: &Self, within: PassId) -> PassId {
        let untouched = parent.opaque_targets.iter().filter(|id| !parent.latest.contains_key(id));
        let opaque = parent.latest.iter().filter(|(_, pass)| parent[**pass].is_opaque);
        self.opaque_targets.extend(untouched.chain(opaque.map(|(id, _)| id)));

        let (view, own_view) = (&parent[PassId::VIEW], &mut self[PassId::VIEW]);
        (own_view.area, own_view.is_opaque) = (view.area, view.is_opaque);
        own_view.changes = Changes::default();

        let root = self.add_enclosing_targets(parent, parent[within].root);
        self[root].changes.is_opened = true;
        let Pass { area, site, .. } = parent[within];
        let pass = parent[within].group().map_or(root, |_| self.add_group(root, area, 0.0, site));
        self[pass].is_opaque = parent.is_opaque(within);
        if parent.repeated_in(within).last() == Some(parent[within].root) {
            self[pass].in_place = parent[within].in_place;
        }
        pass
    }

    /// Adds `root` of `parent` and the targets around it, which the fork must not use either.
    fn add_enclosing_targets(&mut self, parent: &Self, mut root: PassId) -> PassId {
        let mut inner = None;
        while let Some(target) = parent[root].target() {
            let pass = self.add_version(target, None, parent[root].site);
            if let Some(inner) = inner.replace(pass) {
                self[inner].enclosing = pass;
            }
            root = parent[parent[root].enclosing].root;
        }
        inner.map_or(PassId::VIEW, |_| PassId(1))
    }

    /// Whether `fork` reads a target that the scope of `within` is inside of.
    pub fn is_read_by(&self, fork: &Self, within: PassId) -> bool {
        let read = fork.closed.iter().filter_map(|pass| fork[*pass].target());
        read.filter_map(|target| self.latest.get(&target.id)).any(|it| self.encloses(*it, within))
    }

    /// Notes that no fork can add to `group` any more.
    pub fn finish_group(&mut self, group: PassId) {
        self[group].is_closed = true;
    }

    /// Whether `pass` is a group that is finished, or lies in a target version that has been read.
    pub fn is_finished_group(&self, pass: PassId) -> bool {
        self[pass].group().is_some() && (self[pass].is_closed || self[self[pass].root].is_closed)
    }

    /// Finds or adds the pass that stands for a fork's `pass`, given the fork's earlier passes in
    /// `map`. Also returns the target version that it must first copy, if any.
    pub fn adopt(&mut self, pass: &Pass, map: &[PassId]) -> (PassId, Option<PassId>) {
        let site = pass.site;
        let id = match (&pass.destination, pass.target()) {
            (Destination::Target { previous: Some(previous), .. }, Some(target)) => {
                self.add_version(target, Some(map[previous.index()]), site)
            }
            (_, Some(target)) => {
                let latest = self.latest.get(&target.id).copied();
                match latest {
                    Some(closed) if self[closed].is_closed && pass.changes.is_opened => {
                        return (self.add_version(target, latest, site), latest);
                    }
                    Some(latest) => latest,
                    None => self.add_version(target, None, site),
                }
            }
            (Destination::Group(group), _) => {
                self.add_group(map[pass.enclosing.index()], pass.area, group.margin, site)
            }
            (Destination::Readback(readback), _) => {
                self.add(Destination::Readback(readback.clone()), pass.pixels, pass.format, site)
            }
            _ => PassId::VIEW,
        };
        (id, None)
    }

    /// Replays the reads of `fork`, and the order in which it closed passes.
    pub fn adopt_reads(&mut self, fork: &Self, map: &[PassId]) {
        fork.closed.iter().for_each(|pass| self.close(map[pass.index()]));
        for (reader, read) in &fork.reads {
            let sampler = fork[*read].sampler.unwrap_or_default();
            self.note_read(map[reader.index()], map[read.index()], sampler);
        }
    }

    /// Lets `heir` read all that `pass` does, from the read with the index `first` on.
    pub fn share_reads(&mut self, pass: PassId, heir: PassId, first: usize) {
        for index in first..self.reads.len() {
            if self.reads[index].0 == pass {
                self.reads.push((heir, self.reads[index].1));
            }
        }
    }

    /// Applies to `id` the changes that a fork made to `own`, its stand-in for `id`.
    pub fn adopt_changes(&mut self, id: PassId, own: &Pass) {
        if let Some(background) = own.cleared_to() {
            self.clear(id, background, self[id].first_run);
        }
        if own.changes.has_translucent_part {
            self.mark_translucent(id);
        }
        let pass = &mut self[id];
        pass.changes.is_opened |= own.changes.is_opened;
        if own.group().is_some_and(|group| group.is_apart) {
            pass.set_apart(own.area);
            (pass.format, pass.background) = (own.format, own.background);
            pass.is_opaque = own.is_opaque;
        }
    }
}

impl Pass {
    /// Takes the references to runs from `own`, of a fork whose runs were appended at `first_run`.
    pub fn adopt_runs(&mut self, own: &Self, first_run: usize) {
        if own.changes.is_cleared {
            self.first_run = first_run + own.first_run;
        }
        if let (Destination::Group(group), Some(Group { composites, mask, .. })) =
            (&mut self.destination, own.group())
        {
            let moved = |it: &Composite| Composite { run: first_run + it.run, ..*it };
            group.composites.extend(composites.iter().map(moved));
            group.mask = group.mask.or(mask.map(|run| first_run + run));
        }
    }

    /// The colour of the pass's last unclipped `clear`, if it had one.
    pub fn cleared_to(&self) -> Option<Color> {
        self.background.filter(|_| self.changes.is_cleared)
    }
}
