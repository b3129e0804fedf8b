//! Aseprite's tags, which its own files and its JSON share.

/// A named run of a sprite's frames.
pub(super) struct Tag {
    pub name: String,
    /// The first frame and the last, by their numbers in the sprite.
    pub from: usize,
    pub to: usize,
    pub is_reversed: bool,
    pub bounces: bool,
    /// How many times the tag plays, or 0 to loop for ever.
    pub passes: u64,
}
