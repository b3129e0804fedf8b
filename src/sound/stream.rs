//! Decoding a long sound while it plays.

use std::collections::VecDeque;
use std::sync::{Arc, Once};

use super::cursor::Samples;
use super::decode::{Part, PartReader};
use super::{Frame, sanitize_samples};
use crate::error::{Result, panics};
use crate::platform::log;

/// The samples that are decoded at a time.
const BLOCK: usize = 4096;
/// How many decoded blocks are cached: enough for both sides of a loop's seam. In a browser they also span
/// the whole queue back to the present, so that each block is decoded once.
const BLOCKS_KEPT: usize = if cfg!(target_arch = "wasm32") { 48 } else { 4 };

/// A file, and where its sound is in it. All its parts have one rate.
pub(super) struct Track {
    pub file: Vec<u8>,
    pub parts: Vec<Part>,
    /// Makes sure that damage which only decoding finds is reported once.
    pub warning: Once,
}

/// The decoding state of one voice that plays a track.
pub(super) struct Stream {
    track: Arc<Track>,
    /// The current decoder, with the index of its part.
    reader: Option<(usize, PartReader)>,
    /// Decoded blocks, oldest first, each with the index of its first sample.
    blocks: VecDeque<(usize, Vec<Frame>)>,
    /// The block that was last used.
    current: usize,
}

impl Stream {
    /// Sets the decoder up in advance, because that takes too long for the device's thread.
    pub fn new(track: Arc<Track>) -> Self {
        let mut stream = Self { track, reader: None, blocks: VecDeque::new(), current: 0 };
        stream.one(0);
        stream
    }

    fn add_block(&mut self, start: usize) {
        let oldest = (self.blocks.len() == BLOCKS_KEPT).then(|| self.blocks.pop_front()).flatten();
        let mut block = oldest.map_or_else(|| Vec::with_capacity(BLOCK), |(_, block)| block);
        block.clear();
        let decoded = panics::catch(|| self.decode(start, &mut block).map_err(|it| it.to_string()));
        if let Err(cause) | Ok(Err(cause)) = decoded {
            let warn =
                || log::warn(format_args!("warning: a part of a sound is left silent: {cause}"));
            self.track.warning.call_once(warn);
        }
        block.resize(BLOCK, [0.0; 2]);
        sanitize_samples(&mut block);
        self.blocks.push_back((start, block));
    }

    fn decode(&mut self, start: usize, block: &mut Vec<Frame>) -> Result<()> {
        let mut before = 0;
        for (index, part) in self.track.parts.iter().enumerate() {
            let within = |at: usize| at.saturating_sub(before).min(part.kept.len());
            let range = within(start)..within(start + BLOCK);
            before += part.kept.len();
            if !range.is_empty() {
                let known = self.reader.take().filter(|(own, _)| *own == index);
                let reader = known.map_or_else(|| PartReader::new(part), |(_, it)| Ok(it))?;
                self.reader.insert((index, reader)).1.read(part, &self.track.file, range, block)?;
            }
        }
        Ok(())
    }
}

impl Samples for Stream {
    #[inline]
    fn four(&self, first: usize) -> Option<[Frame; 4]> {
        let (start, block) = &self.blocks[self.current];
        block.as_slice().four(first.wrapping_sub(*start))
    }

    fn one(&mut self, index: usize) -> Frame {
        let start = index - index % BLOCK;
        self.current = self.blocks.iter().rposition(|it| it.0 == start).unwrap_or_else(|| {
            self.add_block(start);
            self.blocks.len() - 1
        });
        self.blocks[self.current].1[index - start]
    }
}
