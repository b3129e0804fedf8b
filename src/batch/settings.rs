use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::error::{Error, ErrorKind, Result};

/// How hard the frame-end pass works to save draw calls. Every mode gives the same picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Batching {
    /// Lets shapes, sprites and text share a batch whatever their textures and upright clips, and
    /// reorders draws that do not overlap. The order of the calls then hardly matters.
    #[default]
    Merged,
    /// Batches a call with the previous one if their state is identical.
    Adjacent,
    /// Issues one GPU draw call per `draw_*` call. It is slow, and the reference for testing the others.
    Off,
}

impl Batching {
    const ALL: [Self; 3] = [Self::Merged, Self::Adjacent, Self::Off];

    fn name(self) -> &'static str {
        match self {
            Self::Merged => "merged",
            Self::Adjacent => "adjacent",
            Self::Off => "off",
        }
    }
}

impl fmt::Display for Batching {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Batching {
    type Err = Error;

    /// Reads the name of a mode, in any case.
    fn from_str(text: &str) -> Result<Self> {
        crate::error::one_of("batching mode", Self::ALL, Self::name, text)
    }
}

/// The user's settings for the frame-end pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Settings {
    pub batching: Batching,
    /// Instances in a chunk.
    pub chunk_size: usize,
    /// The most sets of bindings that are cached.
    pub binding_sets: usize,
    /// Frames are drawn over the last one, where they differ from it.
    pub on_demand: bool,
}

impl Settings {
    const CHUNK_SIZES: RangeInclusive<usize> = 128..=1_048_576;

    pub fn validate(&self) -> Result<()> {
        if self.binding_sets < 2 {
            let message = format!(
                "the binding cache holds {}, but must hold at least 2 sets",
                self.binding_sets
            );
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        if Self::CHUNK_SIZES.contains(&self.chunk_size) {
            return Ok(());
        }
        let (size, (least, most)) = (self.chunk_size, Self::CHUNK_SIZES.into_inner());
        let message = format!("the chunk size is {size}, but must be from {least} to {most}");
        Err(Error::new(ErrorKind::InvalidInput, message))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            on_demand: false,
            batching: Batching::default(),
            chunk_size: 16_384,
            binding_sets: 4096,
        }
    }
}
