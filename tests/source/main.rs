//! Checks of the source itself. They need no GPU.

mod cheat_sheet;
mod layering;
mod modules;
