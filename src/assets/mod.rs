//! Images, textures, targets, materials, meshes and sheets: plain values that need no GPU.

mod alpha_map;
mod animation;
mod decode;
pub(crate) mod encoding;
#[cfg(feature = "sheets")]
pub(crate) mod exported;
pub(crate) mod file;
mod image;
pub(crate) mod material;
pub(crate) mod mesh;
mod sheet;
mod sheet_frame;
mod slice;
#[cfg(feature = "sheets")]
mod tag;
mod target;
mod texels;
mod texture;
mod tile_grid;
mod tiling;
mod vertex;

use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use alpha_map::AlphaMap;
pub use animation::Animation;
pub use image::Image;
pub use material::{Material, UniformValue};
pub use mesh::{BoneWeights, Mesh};
pub use sheet::SpriteSheet;
pub use sheet_frame::SheetFrame;
pub(crate) use sheet_frame::{Placing, Turn};
pub use slice::Slice;
pub use target::{Readback, RenderTarget};
pub use texels::TargetFormat;
pub(crate) use texels::{Owner, Snapshot};
pub(crate) use texture::Sampler;
pub use texture::{Filter, Texture, Wrap};
pub(crate) use tile_grid::TileGrid;
pub use vertex::{PackedVertex, Vertex};

/// A number that no other call in this process returns. Never 0.
pub(crate) fn unique_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
