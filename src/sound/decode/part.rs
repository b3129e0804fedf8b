//! One stream of packets in a file, which can be decoded from any sample on.

use std::ops::Range;

use smallvec::SmallVec;
use symphonia::core::codecs::audio::AudioCodecParameters;

use super::codec::Codec;
use super::no_memory;
use crate::error::Result;
use crate::sound::{Frame, check_len};

/// The byte ranges of a packet in its file. Ogg may spread a packet over several pages.
pub type Pieces = SmallVec<[Range<u32>; 1]>;

struct Packet {
    pieces: Pieces,
    /// The number of samples in the stream up to the end of this packet.
    end: u32,
}

pub struct Part {
    pub parameters: AudioCodecParameters,
    pub rate: u32,
    /// The pre-roll: how many earlier packets must be decoded for a packet to come out right.
    pub lead_in: usize,
    /// The least length of a packet in bytes. A shorter packet is padded with zeros.
    pub packet_len: usize,
    packets: Vec<Packet>,
    /// The samples that are not the encoder's padding.
    pub kept: Range<usize>,
}

impl Part {
    pub fn new(parameters: &AudioCodecParameters) -> Self {
        let (parameters, rate) = (parameters.clone(), parameters.sample_rate.unwrap_or(0));
        Self { parameters, rate, lead_in: 0, packet_len: 0, packets: Vec::new(), kept: 0..0 }
    }

    /// Appends a packet that decodes to this many `samples`, and extends `kept` over them.
    pub fn push(&mut self, pieces: Pieces, samples: usize) -> Result<()> {
        self.kept.end = self.kept.end.saturating_add(samples);
        check_len(self.kept.end as u64)?;
        self.packets.try_reserve(1).map_err(no_memory)?;
        self.packets.push(Packet { pieces, end: self.kept.end as u32 });
        Ok(())
    }

    /// Keeps only the samples that are also in `range`.
    pub fn trim(&mut self, range: Range<usize>) {
        let end = self.kept.end.min(range.end);
        self.kept = range.start.min(end)..end;
    }
}

/// Fills `packet` with those `pieces` of `file`.
pub fn join(pieces: &Pieces, file: &[u8], packet: &mut Vec<u8>) {
    packet.clear();
    pieces
        .iter()
        .for_each(|it| packet.extend_from_slice(&file[it.start as usize..it.end as usize]));
}

/// Decodes one part.
pub struct PartReader {
    codec: Codec,
    /// The number of the packet after the one whose samples the codec has.
    next: usize,
    packet: Vec<u8>,
}

impl PartReader {
    pub fn new(part: &Part) -> Result<Self> {
        Ok(Self { codec: Codec::new(&part.parameters)?, next: 0, packet: Vec::new() })
    }

    /// Appends to `out` the samples in `range`, counted within those that `part` keeps. A damaged packet
    /// gives silence, and the last such packet's error is returned.
    pub fn read(
        &mut self,
        part: &Part,
        file: &[u8],
        range: Range<usize>,
        out: &mut Vec<Frame>,
    ) -> Result<()> {
        let (mut at, end) = (part.kept.start + range.start, part.kept.start + range.end);
        let mut outcome = Ok(());
        while at < end {
            let index = part.packets.partition_point(|it| it.end as usize <= at);
            let first = index.checked_sub(1).map_or(0, |before| part.packets[before].end as usize);
            let last = part.packets[index].end as usize;
            let lead_in = index.saturating_sub(part.lead_in);
            if !(lead_in..=index + 1).contains(&self.next) {
                self.codec.reset();
                self.next = lead_in;
            }
            while self.next <= index {
                join(&part.packets[self.next].pieces, file, &mut self.packet);
                self.packet.resize(self.packet.len().max(part.packet_len), 0);
                let decoded = self.codec.decode(&self.packet);
                // Errors in the lead-in are ignored, since its packets may depend on earlier ones.
                if self.next == index || lead_in == 0 {
                    outcome = decoded.and(outcome);
                }
                self.next += 1;
            }
            self.codec.samples.resize(last - first, [0.0; 2]);
            out.extend_from_slice(&self.codec.samples[at - first..last.min(end) - first]);
            at = last;
        }
        outcome
    }
}
