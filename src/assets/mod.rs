//! Images and textures: plain values that need no GPU.
