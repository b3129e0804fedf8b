//! The GPU's blend states.

use crate::math::Blend;
use crate::stream::Features;

/// How a draw's output combines with the destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Blending {
    Mode(Blend),
    /// Takes from each channel of the destination the share that the shader gives for it.
    Darken,
    /// Takes from the destination as much as the output is opaque.
    Erase,
    /// Keeps as much of the destination as the output is opaque.
    Mask,
    /// Shows the output as far as the destination is transparent.
    Behind,
    /// Adds the output, which may be negative.
    Sum,
    /// Keeps the greater of the two, in each channel.
    Greatest,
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

/// A blend equation, applied to both colour and alpha.
pub(super) struct Equation {
    pub source: Factor,
    pub destination: Factor,
    pub operation: Operation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    Add,
    /// The source is subtracted from the destination.
    Subtract,
    /// The greater of source and destination. The factors are ignored.
    Max,
}

impl Blending {
    /// The blending that a program with these `features` most often draws with.
    pub fn usual(features: Features) -> Self {
        match features {
            Features::AREA_PAGE => Self::Sum,
            Features::STROKE_PAGE | Features::BORDER_PAGE => Self::Greatest,
            _ => Self::Mode(Blend::Normal),
        }
    }

    /// The blend equation; none if the output replaces the destination.
    pub fn equation(self) -> Option<Equation> {
        use Factor::*;
        let (source, destination) = match self {
            Self::Darken => (Zero, OneMinusSourceColor),
            Self::Erase => (Zero, OneMinusSourceAlpha),
            Self::Mask => (Zero, SourceAlpha),
            Self::Behind => (OneMinusDestinationAlpha, One),
            Self::Mode(Blend::Normal | Blend::Add) => (One, OneMinusSourceAlpha),
            Self::Mode(Blend::Multiply) => (DestinationColor, OneMinusSourceAlpha),
            Self::Mode(Blend::Screen) => (One, OneMinusSourceColor),
            Self::Mode(Blend::Subtract) | Self::Sum => (One, One),
            // No other state has these factors, so miniquad sets the next one's operation anew.
            Self::Greatest => (Zero, Zero),
            Self::Mode(Blend::Replace) => return None,
        };
        let operation = match self {
            Self::Mode(Blend::Subtract) => Operation::Subtract,
            Self::Greatest => Operation::Max,
            _ => Operation::Add,
        };
        Some(Equation { source, destination, operation })
    }
}
