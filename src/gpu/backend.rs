use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// The graphics API that frames are drawn through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// OpenGL 3.3 or later, OpenGL ES 3 or WebGL 2, whichever the system has.
    #[default]
    OpenGl,
    /// Metal, on macOS. It has not been run on Apple hardware.
    Metal,
    /// Runs the Metal backend on top of OpenGL, for a [`Headless`](crate::Headless) renderer or a
    /// capture. It shows on Linux whether a program keeps to the rules of [`Metal`](Self::Metal). It
    /// needs the feature `metal-simulator`.
    SimulatedMetal,
}

impl Backend {
    const ALL: [Self; 3] = [Self::OpenGl, Self::Metal, Self::SimulatedMetal];

    fn name(self) -> &'static str {
        match self {
            Self::OpenGl => "opengl",
            Self::Metal => "metal",
            Self::SimulatedMetal => "simulated-metal",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    /// Reads `opengl`, `metal` or `simulated-metal`, in any case.
    fn from_str(text: &str) -> Result<Self> {
        crate::error::one_of("backend", Self::ALL, Self::name, text)
    }
}
