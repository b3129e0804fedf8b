//! The GPU's blend states.

use crate::math::Blend;

/// How a draw's output combines with the destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Blending {
    Mode(Blend),
    /// Takes from each channel of the destination the share that the shader gives for it.
    Darken,
    /// Keeps as much of the destination as the output is opaque.
    Mask,
    /// Shows the output as far as the destination is transparent.
    Behind,
}

#[derive(Clone, Copy)]
pub(super) enum Factor {
    Zero,
    One,
    SourceAlpha,
    DestinationColor,
    OneMinusSourceColor,
    OneMinusSourceAlpha,
    OneMinusDestinationAlpha,
}

/// The same for colour and for alpha.
pub(super) struct Equation {
    pub source: Factor,
    pub destination: Factor,
    /// The source is taken from the destination, and not added to it.
    pub subtracts: bool,
}

impl Blending {
    /// None if the output replaces the destination.
    pub fn equation(self) -> Option<Equation> {
        use Factor::*;
        let (source, destination) = match self {
            Self::Darken => (Zero, OneMinusSourceColor),
            Self::Mask => (Zero, SourceAlpha),
            Self::Behind => (OneMinusDestinationAlpha, One),
            Self::Mode(Blend::Normal | Blend::Add) => (One, OneMinusSourceAlpha),
            Self::Mode(Blend::Multiply) => (DestinationColor, OneMinusSourceAlpha),
            Self::Mode(Blend::Screen) => (One, OneMinusSourceColor),
            Self::Mode(Blend::Subtract) => (One, One),
            Self::Mode(Blend::Replace) => return None,
        };
        Some(Equation { source, destination, subtracts: self == Self::Mode(Blend::Subtract) })
    }
}
