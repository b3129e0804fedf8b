//! The source of a variant's shaders, in GLSL and in Metal's language. No GPU is involved.

mod assemble;
mod glsl;
mod interface;
#[cfg_attr(not(target_os = "macos"), allow(dead_code))]
mod log;
mod material;
// Only a Mac compiles MSL, but the tests check it everywhere.
#[cfg_attr(not(target_os = "macos"), allow(dead_code))]
mod msl;
#[cfg(test)]
mod tests;
#[cfg_attr(not(target_os = "macos"), allow(dead_code))]
mod translate;

pub(crate) use interface::{Attribute, Format, MESH_ATTRIBUTES, Rows};
pub(crate) use log::explain_glsl;
#[cfg(any(test, target_os = "macos"))]
pub(crate) use log::explain_msl;
#[cfg(feature = "_fuzz")]
pub(crate) use translate::translate;
