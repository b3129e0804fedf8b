//! Integrations with other libraries: egui, ratatui and usvg.

#[cfg(feature = "egui")]
pub mod egui;
#[cfg(feature = "ratatui")]
pub mod ratatui;
#[cfg(feature = "svg")]
mod svg;
