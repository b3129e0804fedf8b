use std::ops::Range;
use std::panic::Location;

use super::{SegmentId, StateId};

/// Where in the user's program a call was made.
pub(crate) type CallSite = &'static Location<'static>;

/// The type of a command, and with it the arena that holds its records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Command {
    /// Sprites, glyphs, rectangles, circles and lines in narrow records.
    Rect,
    /// The same in wide records.
    WideRect,
    NinePatch,
    Point,
    Line,
    Triangle,
    Quad,
    /// The triangles of a mesh that was placed on the CPU, one or two to a record.
    Mesh,
    /// One of the stream's externals.
    External,
    /// In a picture being recorded, a wide record that holds the place of a call.
    Kept,
}

impl Command {
    pub fn is_wide(self) -> bool {
        self != Self::Rect
    }

    /// The type as the batch rules see it: the width of the record plays no part.
    pub fn family(self) -> Self {
        if self == Self::WideRect { Self::Rect } else { self }
    }

    /// How many of each instance's two triangles have an area.
    pub fn triangles(self) -> usize {
        if self == Self::Triangle { 1 } else { 2 }
    }
}

/// An index into a stream's textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TextureId(pub u32);

/// Consecutive records that share their state, texture and command type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub state: StateId,
    pub texture: Option<TextureId>,
    pub command: Command,
    /// It was begun in the middle of a call, which the run before it is also part of.
    pub continues_call: bool,
    pub segment: SegmentId,
    /// The first record, in the segment's arena for the command.
    pub first: u32,
    pub count: u32,
    /// The call that began the run.
    pub site: CallSite,
}

impl Run {
    /// One call of one untextured record, at `index` in the stream's own arena.
    pub fn single(state: StateId, command: Command, index: usize, site: CallSite) -> Self {
        let (segment, first) = (SegmentId::OWN, index as u32);
        Self {
            state,
            texture: None,
            command,
            continues_call: false,
            segment,
            first,
            count: 1,
            site,
        }
    }

    pub fn records(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

const _: () = assert!(size_of::<Run>() <= 32);
