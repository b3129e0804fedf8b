//! The surfaces that a frame draws to: the view, each version of a target, and each group.
//!
//! A version of a target is closed once it is read: drawing to the target again begins the next.
//! A pass reads only closed versions, so the order of closing is an order that they can be drawn in.

mod forked;

use std::ops::{Index, IndexMut};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::PassId;
use crate::assets::{Filter, Owner, Readback, Sampler, TargetFormat, Texture, Wrap};
use crate::math::{Color, PixelRect};
use crate::report::CallSite;

pub(crate) enum Destination {
    View,
    /// One version of the target with this `id`. The frame's first version keeps the target's contents.
    Target {
        id: u64,
        owner: Owner,
        previous: Option<PassId>,
    },
    Group(Group),
    Readback(Readback),
}

/// A run, of one record, that draws a group to another pass.
#[derive(Clone, Copy)]
pub(crate) struct Composite {
    pub run: usize,
    /// The factor from the group's pixels to those of that pass.
    pub zoom: f32,
}

/// A temporary surface, whose place and size are known only when the frame ends.
#[derive(Default)]
pub(crate) struct Group {
    pub composites: SmallVec<[Composite; 2]>,
    /// The group gets a surface of its own, however small it is.
    pub is_apart: bool,
    /// The background matters only around the group's contents, so the group may still shrink.
    pub ignores_background: bool,
    /// The run that masks the group, drawn after all its others.
    pub mask: Option<usize>,
    /// The margin to keep around the group's contents, in device pixels.
    pub margin: f32,
    /// The group's area before it shrank to fit. It may reach beyond the root.
    pub clip: PixelRect,
    /// The visible part of the group's area, if the group is small enough to share a surface.
    pub small_part: Option<PixelRect>,
    /// The sort key of a group whose draws a vertex function moves: their lowest y before they move.
    /// Such a group fills its clip, so its area cannot give the key.
    pub lowest_point: Option<f32>,
}

/// The changes that calls made to a pass. Appending a fork replays them on the parent's pass.
#[derive(Clone, Copy, Default)]
struct Changes {
    is_opened: bool,
    is_cleared: bool,
    /// Part of the pass was made translucent since its last clear.
    has_translucent_part: bool,
}

/// What all versions of a target share.
struct Target {
    id: u64,
    owner: Owner,
    pixels: [u32; 2],
    format: TargetFormat,
}

impl Target {
    fn of(texture: &Texture) -> Self {
        Self {
            id: texture.texels().revision(),
            owner: texture.owner(),
            pixels: [texture.width(), texture.height()],
            format: texture.texels().target_format().unwrap_or_default(),
        }
    }
}

pub(crate) struct Pass {
    pub destination: Destination,
    /// The view or target whose coordinates the pass uses: itself, unless it is a group.
    pub root: PassId,
    /// The pass in which this pass's scope was last opened.
    pub enclosing: PassId,
    /// The size of the root in device pixels.
    pub pixels: [u32; 2],
    /// The part of the root that the pass covers. A group's area shrinks to fit when the frame is planned.
    pub area: PixelRect,
    pub format: TargetFormat,
    /// The colour that the pass starts with; none if it keeps its contents from the last frame.
    pub background: Option<Color>,
    /// Every pixel is known to be opaque. While recording, ask [`Passes::is_opaque`].
    pub is_opaque: bool,
    /// Set while a group is recorded whose draws will be repeated in the enclosing pass. It is the part
    /// of the enclosing pass that a `clear` would fill without a gap.
    pub in_place: Option<PixelRect>,
    /// The index of the first run to draw. A `clear` discarded the pass's earlier runs.
    pub first_run: usize,
    /// A sampler that suits every reader of the pass; none if nothing reads it.
    pub sampler: Option<Sampler>,
    /// The call that began the pass.
    pub site: CallSite,
    is_closed: bool,
    changes: Changes,
}

impl Pass {
    pub fn group(&self) -> Option<&Group> {
        if let Destination::Group(group) = &self.destination { Some(group) } else { None }
    }

    fn clear(&mut self, background: Color, first_run: usize) {
        (self.background, self.is_opaque) = (Some(background), background.a >= 1.0);
        self.first_run = first_run;
        (self.changes.is_cleared, self.changes.has_translucent_part) = (true, false);
    }

    pub fn has_translucent_part(&self) -> bool {
        self.changes.has_translucent_part
    }

    /// Gives a group this `area`, and a surface of its own.
    pub fn set_apart(&mut self, area: PixelRect) {
        if let Destination::Group(group) = &mut self.destination {
            (self.area, group.clip, group.is_apart) = (area, area, true);
        }
    }

    /// Lets a group shrink to what it holds, though a `clear` has filled it.
    pub fn shrink_despite_background(&mut self) {
        if let Destination::Group(group) = &mut self.destination {
            group.ignores_background = true;
        }
    }

    /// Raises a group's margin to at least `margin` device pixels.
    pub fn keep_margin(&mut self, margin: f32) {
        if let Destination::Group(group) = &mut self.destination {
            group.margin = group.margin.max(margin);
        }
    }

    fn target(&self) -> Option<Target> {
        let Self { destination: Destination::Target { id, owner, .. }, .. } = self else {
            return None;
        };
        Some(Target { id: *id, owner: owner.clone(), pixels: self.pixels, format: self.format })
    }

    /// Whether the pass needs a surface for this frame alone.
    pub fn is_temporary(&self) -> bool {
        match &self.destination {
            Destination::View => false,
            Destination::Target { previous, owner, .. } => previous.is_some() || owner.is_gone(),
            Destination::Group(_) | Destination::Readback(_) => true,
        }
    }

    /// The bounding box of the pass's root and all its clips.
    pub fn extent(&self) -> PixelRect {
        let root = PixelRect::of_size(self.pixels);
        self.group().map_or(root, |group| group.clip.union(root).union(self.area))
    }

    /// The size of the pass's area in device pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.area.width(), self.area.height()]
    }
}

#[derive(Default)]
pub(crate) struct Passes {
    all: Vec<Pass>,
    /// The latest version of each target.
    latest: HashMap<u64, PassId>,
    closed: Vec<PassId>,
    /// In a fork, the targets that were opaque when it was made.
    opaque_targets: Vec<u64>,
    /// Which pass reads which.
    pub reads: Vec<(PassId, PassId)>,
}

impl Passes {
    /// Leaves only a black view of this size.
    pub fn reset(&mut self, pixels: [u32; 2]) {
        self.all.clear();
        self.latest.clear();
        self.closed.clear();
        self.opaque_targets.clear();
        self.reads.clear();
        let view = self.add(
            Destination::View,
            pixels,
            TargetFormat::Rgba8,
            std::panic::Location::caller(),
        );
        self[view].clear(Color::BLACK, 0);
    }

    fn add(
        &mut self,
        destination: Destination,
        pixels: [u32; 2],
        format: TargetFormat,
        site: CallSite,
    ) -> PassId {
        let id = PassId(self.all.len() as u32);
        self.all.push(Pass {
            destination,
            root: id,
            enclosing: PassId::VIEW,
            pixels,
            area: PixelRect::of_size(pixels),
            format,
            background: Some(Color::TRANSPARENT),
            is_opaque: false,
            in_place: None,
            first_run: 0,
            sampler: None,
            site,
            is_closed: false,
            changes: Changes::default(),
        });
        id
    }

    /// `id`, and then each pass that its draws will be repeated in.
    pub fn repeated_in(&self, id: PassId) -> impl Iterator<Item = PassId> {
        std::iter::successors(Some(id), |id| self[*id].in_place.map(|_| self[*id].enclosing))
    }

    /// Whether what is drawn to `id` now lands on opaque pixels alone.
    pub fn is_opaque(&self, id: PassId) -> bool {
        self.repeated_in(id).last().is_some_and(|id| self[id].is_opaque)
    }

    /// Discards the runs of `id` before `first_run`.
    pub fn clear(&mut self, mut id: PassId, background: Color, first_run: usize) {
        self[id].clear(background, first_run);
        while let Pass { in_place: Some(part), enclosing, .. } = self[id] {
            if background.a < 1.0 {
                return self.mark_translucent(enclosing);
            } else if part != self[enclosing].area {
                return;
            }
            (self[enclosing].is_opaque, id) = (true, enclosing);
        }
    }

    /// Notes that a part of `id` has become translucent.
    pub fn mark_translucent(&mut self, id: PassId) {
        (self[id].is_opaque, self[id].changes.has_translucent_part) = (false, true);
        if self[id].in_place.is_some() {
            self.mark_translucent(self[id].enclosing);
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = PassId> + use<> {
        (0..self.len() as u32).map(PassId)
    }

    /// The passes that are not groups, in an order that they can be drawn in. The view is the last.
    pub fn roots(&self) -> impl Iterator<Item = PassId> {
        let is_open = |id: &PassId| self[*id].root == *id && !self[*id].is_closed;
        self.closed.iter().copied().chain(self.ids().rev().filter(is_open))
    }

    pub fn add_group(
        &mut self,
        enclosing: PassId,
        area: PixelRect,
        margin: f32,
        site: CallSite,
    ) -> PassId {
        let Pass { root, pixels, format, .. } = self[enclosing];
        let id = self.add(
            Destination::Group(Group { margin, clip: area, ..Group::default() }),
            pixels,
            format,
            site,
        );
        (self[id].root, self[id].enclosing, self[id].area) = (root, enclosing, area);
        id
    }

    pub fn add_readback(&mut self, readback: Readback, pixels: [u32; 2], site: CallSite) -> PassId {
        let id = self.add(Destination::Readback(readback), pixels, TargetFormat::Rgba8, site);
        self.close(id);
        id
    }

    /// The latest version of `target`, closed. None if the scope of `within` lies inside it.
    pub fn version_to_read(
        &mut self,
        target: &Texture,
        within: PassId,
        site: CallSite,
    ) -> Option<PassId> {
        let id = self.latest_version(target, site);
        (!self.encloses(id, within)).then(|| {
            self.close(id);
            id
        })
    }

    /// The version of `target` that a scope opened in `within` draws to, and the version that it
    /// must first copy, if any. None if the scope of `within` lies deeper inside it.
    pub fn version_to_draw(
        &mut self,
        target: &Texture,
        within: PassId,
        site: CallSite,
    ) -> Option<(PassId, Option<PassId>)> {
        let latest = self.latest_version(target, site);
        if self.encloses(latest, within) {
            return (latest == within).then_some((latest, None));
        }
        let previous = self[latest].is_closed.then_some(latest);
        let id = if previous.is_some() {
            self.add_version(Target::of(target), previous, site)
        } else {
            latest
        };
        (self[id].enclosing, self[id].changes.is_opened) = (within, true);
        Some((id, previous))
    }

    /// Notes that `reader` samples `read`.
    pub fn note_read(&mut self, reader: PassId, read: PassId, sampler: Sampler) {
        if self.reads.last() != Some(&(reader, read)) {
            self.reads.push((reader, read));
        }
        // The shader can emulate nearest with a linear filter, and clamp with a wrap, but not the reverse.
        let shared = self[read].sampler.get_or_insert(sampler);
        if sampler.filter != Filter::Nearest {
            shared.filter = Filter::Linear;
        }
        if sampler.wrap != Wrap::Clamp {
            shared.wrap = sampler.wrap;
        }
    }

    fn latest_version(&mut self, target: &Texture, site: CallSite) -> PassId {
        let known = self.latest.get(&target.texels().revision()).copied();
        known.unwrap_or_else(|| self.add_version(Target::of(target), None, site))
    }

    fn add_version(&mut self, target: Target, previous: Option<PassId>, site: CallSite) -> PassId {
        let Target { id, owner, pixels, format } = target;
        let pass = self.add(Destination::Target { id, owner, previous }, pixels, format, site);
        match previous {
            Some(previous) => self[pass].is_opaque = self[previous].is_opaque,
            None => {
                (self[pass].background, self[pass].is_opaque) =
                    (None, self.opaque_targets.contains(&id))
            }
        }
        self.latest.insert(id, pass);
        pass
    }

    fn close(&mut self, id: PassId) {
        if !std::mem::replace(&mut self[id].is_closed, true) {
            self.closed.push(id);
        }
    }

    fn encloses(&self, outer: PassId, mut inner: PassId) -> bool {
        while inner != outer && inner != PassId::VIEW {
            inner = self[inner].enclosing;
        }
        inner == outer
    }
}

impl Index<PassId> for Passes {
    type Output = Pass;

    #[inline]
    fn index(&self, id: PassId) -> &Pass {
        &self.all[id.index()]
    }
}

impl IndexMut<PassId> for Passes {
    fn index_mut(&mut self, id: PassId) -> &mut Pass {
        &mut self.all[id.index()]
    }
}
