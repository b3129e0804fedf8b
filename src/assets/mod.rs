//! Images and textures: plain values that need no GPU.

mod decode;
pub(crate) mod file;
mod image;

pub use image::Image;
