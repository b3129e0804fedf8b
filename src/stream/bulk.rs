//! The record of `draw_sprites`, and the memory that holds it until it is uploaded.

use std::f64::consts::TAU;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::math::{Color, nearest};

/// One sprite of [`Canvas::draw_sprites`](crate::Canvas::draw_sprites), in the 20 bytes that the
/// GPU reads.
///
/// ```
/// # use quadrille::prelude::*;
/// const EMBER: BulkSprite = BulkSprite::at(Vec2::ZERO).frame(3).scale(0.5).tint(Color::ORANGE);
/// let ember = EMBER.position(vec2(40.0, 30.0)).rotation(1.2);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct BulkSprite {
    pub(crate) position: Vec2,
    pub(crate) scale: f32,
    pub(crate) tint: [u8; 4],
    /// The rotation, in steps of 2⁻¹⁶ of a turn.
    pub(crate) rotation: u16,
    pub(crate) frame: u16,
}

const _: () = assert!(size_of::<BulkSprite>() == 20);

impl BulkSprite {
    /// Creates an unrotated, untinted sprite of frame 0, with its pivot at `position` and one unit per texel.
    #[inline]
    pub const fn at(position: Vec2) -> Self {
        Self { position, scale: 1.0, tint: [255; 4], rotation: 0, frame: 0 }
    }

    /// Moves the sprite's pivot to `position`.
    #[inline]
    #[must_use]
    pub const fn position(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Sets which frame of the sheet the sprite shows.
    #[inline]
    #[must_use]
    pub const fn frame(self, index: usize) -> Self {
        // Too large an index saturates to `u16::MAX`, which is out of range for every sheet.
        Self { frame: if index < u16::MAX as usize { index as u16 } else { u16::MAX }, ..self }
    }

    /// Sets the sprite's scale factor, replacing any earlier one.
    #[inline]
    #[must_use]
    pub const fn scale(self, scale: f32) -> Self {
        // A NaN scale may flag an invalid rotation or tint, so it is kept.
        Self { scale: if self.scale.is_nan() { self.scale } else { scale }, ..self }
    }

    /// Turns the sprite clockwise about its frame's pivot, by `radians`, which is rounded to one
    /// of 65,536 directions.
    #[inline]
    #[must_use]
    pub const fn rotation(self, radians: f32) -> Self {
        // The cast wraps, which discards whole turns.
        let rotation = nearest(radians as f64 * (65_536.0 / TAU)) as u16;
        Self { rotation, ..self }.spoiled_if(!radians.is_finite())
    }

    /// Multiplies every texel by `tint`. Its alpha fades the sprite.
    #[inline]
    #[must_use]
    pub const fn tint(self, tint: Color) -> Self {
        #[inline]
        const fn byte(channel: f32) -> u8 {
            (channel.clamp(0.0, 1.0) * 255.0 + 8_388_608.0).to_bits() as u8
        }
        let Color { r, g, b, a } = tint;
        Self { tint: [byte(r), byte(g), byte(b), byte(a)], ..self }
            .spoiled_if(r.is_nan() | g.is_nan() | b.is_nan() | a.is_nan())
    }

    /// Integers cannot hold a NaN, so the scale carries it to the draw that reports it.
    #[inline]
    const fn spoiled_if(self, is_spoiled: bool) -> Self {
        Self { scale: if is_spoiled { f32::NAN } else { self.scale }, ..self }
    }

    pub(crate) fn radians(self) -> f32 {
        (f64::from(self.rotation as i16) * (TAU / 65_536.0)) as f32
    }
}

/// A block of one call's sprites. It is reference-counted, so it can move to another stream without a copy.
pub(crate) type Block = Arc<Vec<BulkSprite>>;

/// A stream's pool of sprite blocks, reused in each frame.
#[derive(Default)]
pub(crate) struct Blocks {
    spare: Vec<Block>,
    used: Vec<Block>,
    /// The bytes of the sprites in the used blocks.
    pub bytes: usize,
}

impl Blocks {
    /// The most sprites in a block, so that it fits in the L2 cache while it is validated.
    pub const SPRITES: usize = 16_384;

    /// An empty block that nothing else refers to.
    pub fn take(&mut self) -> Block {
        let mut block = self.spare.pop().unwrap_or_default();
        match Arc::get_mut(&mut block) {
            Some(sprites) => sprites.clear(),
            None => block = Block::default(),
        }
        block
    }

    /// Takes back a block that was not drawn.
    pub fn give_back(&mut self, block: Block) {
        self.spare.push(block);
    }

    /// Takes back a block that this frame draws.
    pub fn keep(&mut self, block: Block) {
        self.bytes += size_of_val(&block[..]);
        self.used.push(block);
    }

    /// Returns all blocks to the pool, ordered so that the same calls get the same blocks next frame.
    pub fn reset(&mut self) {
        self.spare.extend(self.used.drain(..).rev());
        self.bytes = 0;
    }
}
