//! When memory that is kept from frame to frame is given back.

pub(crate) mod cache;
mod shrink;

pub(crate) use shrink::ShrinkTimer;
