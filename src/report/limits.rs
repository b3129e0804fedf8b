//! The limits that problems name in their messages.

/// The memory that one frame may take, so that a loop that runs away is cut off.
pub(crate) const MAX_FRAME_BYTES: usize = 1 << 30;
/// How many forks one frame can hold.
pub(crate) const MAX_FORKS: usize = u16::MAX as usize;
/// How deep scopes can nest.
pub(crate) const MAX_SCOPE_DEPTH: u32 = 1024;
/// At how many different angles the clips around a draw can be.
pub(crate) const MAX_CLIP_ANGLES: usize = 16;
/// The most particles that one emitter can hold.
pub(crate) const MAX_PARTICLES: usize = 1 << 22;
/// The most lights in view of one window or target.
pub(crate) const MAX_LIGHTS: usize = 1024;
/// The most viewports of one window or target that can have an ambient light of their own.
pub(crate) const MAX_AMBIENT_VIEWPORTS: usize = 64;
/// The most edges in all occluders of one window or target.
pub(crate) const MAX_OCCLUDER_EDGES: usize = 32_768;

/// How much of a path, a text or a group is kept outside the clip, in device pixels, where a vertex
/// function may move it into view or it may decide the order.
pub(crate) const UNCUT_MARGIN: f32 = 1024.0;
