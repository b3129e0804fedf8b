//! Lights and occluders, and how they are packed for `shaders/lights.glsl`. Plain data.

mod ambient;
mod lighting;
mod lists;
mod occluder;
mod page;
mod placed;
mod shadows;
mod source;
mod textures;
mod tiles;
mod union;

pub(crate) use lighting::{Lighting, PackedLights};
pub use occluder::Occluder;
pub(crate) use placed::Placed;
pub use source::{Light, Shadows};

/// The constants that the shader shares with the packing.
pub(crate) const DEFINITIONS: [(&str, u32); 11] = [
    ("LIGHT_PAGE_SHIFT", page::WIDTH.ilog2()),
    ("LIGHT_DIRECTIONAL", Placed::DIRECTIONAL),
    ("LIGHT_ORIENTED", Placed::ORIENTED),
    ("LIGHT_SPOT", Placed::SPOT),
    ("LIGHT_TEXTURED", Placed::TEXTURED),
    ("LIGHT_SHADOWED", Placed::SHADOWED),
    ("LIGHT_CLIPPED", Placed::CLIPPED),
    ("SHADOW_SECTORS", shadows::SECTORS),
    ("SHADOW_STRIPS", shadows::STRIPS),
    ("SHADOW_DEPTH_BITS", shadows::DEPTH_BITS),
    ("SHADOW_HEADER", shadows::HEADER),
];

/// Which limit something went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LightLimit {
    Lights,
    Edges,
    Textures,
}
