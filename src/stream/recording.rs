//! The hot path: a draw extends the last run, or begins another.

use super::{
    Command, Field, Layer, Narrow, Order, PassId, RecordFeatures, Run, SegmentId, State, StateId,
    Stream, TextureId,
};
use crate::assets::Texture;
use crate::report::{CallSite, ProblemKind};

/// What a draw must match to extend the last run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RunKey {
    texture: u64,
    /// The state, the features and the command in one word, so that a draw compares only two.
    rest: u64,
}

impl RunKey {
    /// Matches no draw.
    const CLOSED: Self = Self { texture: u64::MAX, rest: u64::MAX };

    /// Creates a key. `features` are the records' features under a linear filter.
    #[inline]
    pub fn new(
        state: StateId,
        command: Command,
        features: RecordFeatures,
        texture: Option<&Texture>,
    ) -> Self {
        let high = features.bits() | (command as u32) << RecordFeatures::BITS;
        Self {
            texture: texture.map_or(0, Texture::key),
            rest: u64::from(high) << 32 | u64::from(state.0),
        }
    }

    #[inline]
    fn state(self) -> StateId {
        StateId(self.rest as u32)
    }

    #[inline]
    fn command(self) -> Command {
        Command::ALL[(self.rest >> (32 + RecordFeatures::BITS)) as usize]
    }

    /// The records' features, adjusted for the texture's sampler.
    #[inline]
    fn features(self) -> RecordFeatures {
        RecordFeatures::from_bits((self.rest >> 32) as u32).sampled(self.texture as u8)
    }

    #[inline]
    fn has_state_and_command_of(self, other: Self) -> bool {
        (self.rest ^ other.rest) & !(((1 << RecordFeatures::BITS) - 1) << 32) == 0
    }
}

/// What is known of the last run, which the next draw may extend.
pub(super) struct OpenRun {
    key: RunKey,
    /// Each call gets runs of its own.
    pub split_calls: bool,
    /// The run must end when the current call does.
    ends_with_call: bool,
    is_in_call: bool,
    /// The distance field parameters of the last glyphs that had any.
    field: Field,
    /// The last block of sorted draws whose place was held, and whether it sorts by state.
    pub held_place: Option<(PassId, Layer, bool)>,
}

impl OpenRun {
    pub fn new(split_calls: bool) -> Self {
        Self {
            key: RunKey::CLOSED,
            split_calls,
            ends_with_call: false,
            is_in_call: false,
            field: Field::NONE,
            held_place: None,
        }
    }
}

impl Default for OpenRun {
    fn default() -> Self {
        Self::new(false)
    }
}

impl Stream {
    /// Records a call of one narrow record, if that takes no more than appending it.
    #[inline(always)]
    pub fn try_extend(&mut self, key: RunKey, record: Narrow) -> bool {
        let fits =
            key == self.open.key && self.arenas.narrows.len() < self.arenas.narrows.capacity();
        if fits {
            self.arenas.narrows.push(record);
            self.tally.commands += 1;
        }
        fits
    }

    /// Begins a call of one narrow record that differs from the open run in nothing but its features
    /// and a recently used texture. If true, the caller must push the record.
    #[inline(always)]
    pub fn try_switch(&mut self, key: RunKey, site: CallSite) -> bool {
        let is_alike = self.open.key.has_state_and_command_of(key)
            && self.arenas.narrows.len() != self.arenas.narrows.capacity()
            && self.runs.len() != self.runs.capacity();
        let (true, Some(texture), Some(last)) =
            (is_alike, self.textures.recent(key.texture), self.runs.last_mut())
        else {
            return false;
        };
        let first = self.arenas.narrows.len();
        last.count = first as u32 - last.first;
        let run = Run::single(key.state(), (Command::Rect, key.features()), first, site);
        self.runs.push(Run { texture, ..run });
        self.open.key = key;
        self.tally.commands += 1;
        true
    }

    /// Makes the last run one that takes `count` more records of `key`, which the caller must
    /// then push. False, with the problem reported, if the frame has no room for them.
    #[inline(always)]
    pub fn make_room(
        &mut self,
        key: RunKey,
        texture: Option<&Texture>,
        count: usize,
        site: CallSite,
    ) -> bool {
        let (first, capacity) = self.arenas.usage(key.command());
        let is_tight = capacity - first < count || self.runs.len() == self.runs.capacity();
        if is_tight && !self.grow(key.command(), count) {
            self.tally.skip(ProblemKind::FrameFull, site);
            return false;
        }
        if key != self.open.key {
            let Some(texture) = (self.textures.recent(key.texture))
                .or_else(|| self.look_up(texture?, key.state(), site))
            else {
                return false;
            };
            self.begin_run(key, texture, site);
        }
        self.open.is_in_call = true;
        true
    }

    /// The texture for a run with this `state`. None, with the problem reported, if it cannot be drawn.
    #[inline(never)]
    fn look_up(
        &mut self,
        texture: &Texture,
        state: StateId,
        site: CallSite,
    ) -> Option<Option<TextureId>> {
        let id = self.texture_id(texture, self.state(state).pass, site);
        id.map(Some).inspect_err(|problem| self.tally.skip(*problem, site)).ok()
    }

    #[inline(always)]
    fn begin_run(&mut self, key: RunKey, texture: Option<TextureId>, site: CallSite) {
        self.close_run();
        let (state, command, features) = (key.state(), key.command(), key.features());
        let (first, continues_call) = (self.arenas.usage(command).0 as u32, self.open.is_in_call);
        let (segment, count) = (SegmentId::OWN, 0);
        self.runs.push(Run {
            state,
            texture,
            command,
            features,
            continues_call,
            segment,
            first,
            count,
            site,
        });
        self.open.key = key;
        self.open.ends_with_call = self.open.split_calls
            || self.states.is_layered() && self.state(state).order == Order::LowestPoint;
    }

    /// Counts `calls` that drew nothing in the state with this `id`.
    #[inline]
    pub fn cull(&mut self, id: StateId, calls: usize) {
        self.tally.culled += calls;
        if self.states.is_layered() && self.state(id).order != Order::Drawn {
            self.hold_place(id);
        }
    }

    /// Records an empty run for a sorted draw that was culled. The sorted draws of a layer stand
    /// where the first was made, and must not move when that one leaves the view.
    #[inline(never)]
    fn hold_place(&mut self, id: StateId) {
        let State { pass, layer, order, .. } = *self.state(id);
        let block = Some((pass, layer, order == Order::Any));
        if std::mem::replace(&mut self.open.held_place, block) != block && !self.is_full() {
            self.close_run();
            self.end_run();
            self.push_empty_run(id);
        }
    }

    pub(super) fn push_empty_run(&mut self, state: StateId) {
        let (form, site) =
            ((Command::Deferred, RecordFeatures::NONE), std::panic::Location::caller());
        self.runs.push(Run { count: 0, ..Run::single(state, form, 0, site) });
    }

    /// Gives the records pushed next a run of their own.
    pub fn end_run(&mut self) {
        self.open.key = RunKey::CLOSED;
    }

    /// Starts a new run if `field` differs from the distance field parameters of the last glyphs.
    #[inline]
    pub fn begin_field(&mut self, field: Field) {
        if std::mem::replace(&mut self.open.field, field) != field {
            self.end_run();
        }
    }

    /// Ends a call whose records went through [`Self::make_room`].
    #[inline]
    pub fn end_call(&mut self) {
        self.tally.commands += 1;
        self.open.is_in_call = false;
        if self.open.ends_with_call {
            self.open.key = RunKey::CLOSED;
        }
    }

    /// Brings the count of the last run up to date.
    #[inline]
    pub fn close_run(&mut self) {
        let lengths = [self.arenas.narrows.len(), self.arenas.wides.len()];
        let is_growing = |run: &&mut Run| {
            !matches!(run.command, Command::External | Command::Deferred)
                && run.segment == SegmentId::OWN
        };
        if let Some(run) = self.runs.last_mut().filter(is_growing) {
            run.count = lengths[usize::from(run.command.is_wide())] as u32 - run.first;
        }
    }
}
