//! Others' libraries, run or drawn with this one.

#[cfg(feature = "egui")]
pub mod egui;
#[cfg(feature = "ratatui")]
pub mod ratatui;
#[cfg(feature = "svg")]
mod svg;
