//! How the samples of a WAV file are encoded.

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters};

use super::Bytes;
use crate::error::Result;
use crate::sound::check_len;
use crate::sound::decode::codec::Codec;
use crate::sound::decode::{Contents, Part, cut_short, damaged, mp3, unsupported};

// The tags of the formats.
const PCM: u64 = 1;
const MS_ADPCM: u64 = 2;
const FLOAT: u64 = 3;
const A_LAW: u64 = 6;
const MU_LAW: u64 = 7;
const IMA_ADPCM: u64 = 0x11;
const MP3: u64 = 0x55;
/// The real tag starts the GUID at the end of the chunk.
const EXTENSIBLE: u64 = 0xfffe;

/// The speakers of 3 to 8 channels in a file that does not name them: from 3.0 to 7.1.
const USUAL_SPEAKERS: [u64; 6] = [0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];
/// About how many bytes of plain samples are decoded at a time.
const PACKET_LEN: usize = 1 << 14;

pub struct Format {
    codec: AudioCodecId,
    rate: u32,
    channels: Channels,
    /// The bytes of a sample in each channel, or of a block of ADPCM.
    block_len: usize,
}

impl Format {
    /// `chunk` starts with the contents of the format chunk.
    pub fn read(chunk: Bytes, contents: &mut Contents) -> Result<Self> {
        let short = |at| chunk.number::<2>(at).ok_or_else(cut_short);
        let long = |at| chunk.number::<4>(at).ok_or_else(cut_short);
        let (tag, count, rate, align, bits) =
            (short(0)?, short(2)?, long(4)?, short(12)?, short(14)?);
        let (tag, speakers) = if tag == EXTENSIBLE { (long(24)?, long(20)?) } else { (tag, 0) };
        if count == 0 {
            return Err(damaged("it has no channels"));
        }

        // The block alignment is often wrong, so it is used only if `bits` is 0, or for 24 bits kept in 32.
        let is_padded = bits.div_ceil(8) == 3 && align == 4 * count && long(8)? == rate * align;
        let width = if bits == 0 || is_padded { align / count } else { bits.div_ceil(8) };
        let by_order = |little, big| if chunk.is_big_endian { big } else { little };
        let (codec, block_len) = match (tag, width) {
            (PCM, 1) => (CODEC_ID_PCM_U8, count),
            (PCM, 2) => (by_order(CODEC_ID_PCM_S16LE, CODEC_ID_PCM_S16BE), 2 * count),
            (PCM, 3) => (by_order(CODEC_ID_PCM_S24LE, CODEC_ID_PCM_S24BE), 3 * count),
            (PCM, 4) => (by_order(CODEC_ID_PCM_S32LE, CODEC_ID_PCM_S32BE), 4 * count),
            (FLOAT, 4) => (by_order(CODEC_ID_PCM_F32LE, CODEC_ID_PCM_F32BE), 4 * count),
            (FLOAT, 8) => (by_order(CODEC_ID_PCM_F64LE, CODEC_ID_PCM_F64BE), 8 * count),
            (A_LAW, _) => (CODEC_ID_PCM_ALAW, count),
            (MU_LAW, _) => (CODEC_ID_PCM_MULAW, count),
            (MS_ADPCM, _) => (CODEC_ID_ADPCM_MS, align),
            (IMA_ADPCM, _) if bits == 4 => (CODEC_ID_ADPCM_IMA_WAV, align),
            (MP3, _) => (CODEC_ID_MP3, align),
            _ => return Err(unsupported(format_args!("WAV of format {tag:#x} with {bits} bits"))),
        };
        let is_plain = ![MS_ADPCM, IMA_ADPCM, MP3].contains(&tag);
        if is_plain && (align != block_len || long(8)? != rate * block_len) {
            contents.warn("the WAV header gives a wrong block alignment or byte rate");
        }

        let usual = USUAL_SPEAKERS.get((count as usize).wrapping_sub(3)).copied();
        let named = Some(speakers).filter(|it| u64::from(it.count_ones()) == count);
        let channels =
            match named.and_then(Position::from_bits).or(usual.and_then(Position::from_bits)) {
                Some(positions) => Channels::Positioned(positions),
                None => Channels::Discrete(count as u16),
            };
        Ok(Self { codec, rate: rate as u32, channels, block_len: block_len as usize })
    }

    /// How many samples `len` bytes of a block of ADPCM hold. None for other formats.
    fn adpcm_samples(&self, len: usize) -> Option<usize> {
        let count = self.channels.count();
        // A block starts with a header for each channel, which holds the first one or two samples.
        let samples = match self.codec {
            CODEC_ID_ADPCM_MS => len.checked_sub(7 * count).map(|len| 2 + 2 * len / count),
            CODEC_ID_ADPCM_IMA_WAV if count == 1 => len.checked_sub(4).map(|len| 1 + 2 * len),
            CODEC_ID_ADPCM_IMA_WAV => {
                len.checked_sub(4 * count).map(|len| 1 + len / (4 * count) * 8)
            }
            _ => return None,
        };
        Some(samples.unwrap_or(0))
    }

    /// Adds the samples in `data` to `contents`. `claimed` is their number in the file's `fact` chunk.
    pub fn add_samples(
        self,
        data: &[u8],
        claimed: Option<u64>,
        contents: &mut Contents,
    ) -> Result<()> {
        if self.codec == CODEC_ID_MP3 {
            return mp3::read(data, contents);
        }
        let adpcm = self.adpcm_samples(self.block_len);
        if adpcm == Some(0) {
            return Err(damaged("its blocks are too small for ADPCM"));
        }
        let mut parameters = AudioCodecParameters::new();
        parameters
            .for_codec(self.codec)
            .with_sample_rate(self.rate)
            .with_channels(self.channels.clone());
        parameters.frames_per_block = adpcm.map(|count| count as u64);
        parameters.max_frames_per_packet = parameters.frames_per_block;
        // An unsupported stream is refused on loading, not when it is played.
        Codec::new(&parameters)?;

        let mut part = Part::new(&parameters);
        let (blocks, rest) = data.split_at(data.len() - data.len() % self.block_len);
        let samples_in = |len: usize| (len / self.block_len).saturating_mul(adpcm.unwrap_or(1));
        check_len(samples_in(blocks.len()) as u64)?;
        let at_a_time = if adpcm.is_some() { 1 } else { PACKET_LEN.div_ceil(self.block_len) };
        for packet in blocks.chunks(at_a_time * self.block_len) {
            part.push([contents.place(packet)].into(), samples_in(packet.len()))?;
        }
        if let Some(count @ 1..) = self.adpcm_samples(rest.len()) {
            part.packet_len = self.block_len;
            part.push([contents.place(rest)].into(), count)?;
        }
        // The encoder may have padded the last block.
        if let Some((claimed, block_samples)) = claimed.zip(adpcm)
            && (part.kept.end as u64)
                .checked_sub(claimed)
                .is_some_and(|spare| spare < block_samples as u64)
        {
            part.trim(0..claimed as usize);
        }
        contents.append(part)
    }
}
