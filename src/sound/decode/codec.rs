//! Symphonia's decoders, with their channels mixed down to stereo.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as Fault;
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};

use super::{cut_short, damaged, unsupported};
use crate::error::{Error, Result};
use crate::sound::Frame;

/// Decodes one stream, packet by packet.
pub struct Codec {
    decoder: Box<dyn AudioDecoder>,
    /// ADPCM must be told how many samples a packet has.
    packet_samples: Duration,
    interleaved: Vec<f32>,
    /// The gain of each channel in the left and the right output.
    weights: Vec<Frame>,
    pub rate: u32,
    /// The samples of the last packet decoded.
    pub samples: Vec<Frame>,
}

impl Codec {
    pub fn new(parameters: &AudioCodecParameters) -> Result<Self> {
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &AudioDecoderOptions::default())
            .map_err(explain)?;
        Ok(Self {
            decoder,
            packet_samples: parameters.frames_per_block.unwrap_or(0).into(),
            interleaved: Vec::new(),
            weights: Vec::new(),
            rate: 0,
            samples: Vec::new(),
        })
    }

    /// Resets the decoder's state, as for a seek.
    pub fn reset(&mut self) {
        self.decoder.reset();
    }

    pub fn decode(&mut self, packet: &[u8]) -> Result<()> {
        self.samples.clear();
        let packet = PacketRef::new(0, Timestamp::ZERO, self.packet_samples, packet);
        let decoded = self.decoder.decode_ref(&packet).map_err(damaged)?;
        if self.weights.is_empty() {
            (self.rate, self.weights) = (decoded.spec().rate(), weights(decoded.spec().channels()));
        }
        decoded.copy_to_vec_interleaved(&mut self.interleaved);
        let mix_down = |channels: &[f32]| {
            let add = |[left, right]: Frame, (sample, weight): (&f32, &Frame)| {
                [left + sample * weight[0], right + sample * weight[1]]
            };
            channels.iter().zip(&self.weights).fold([0.0; 2], add)
        };
        match self.weights.len() {
            1 => self.samples.extend(self.interleaved.iter().map(|sample| [*sample; 2])),
            2 => self.samples.extend(self.interleaved.as_chunks().0),
            count => self.samples.extend(self.interleaved.chunks_exact(count).map(mix_down)),
        }
        Ok(())
    }
}

pub fn explain(fault: Fault) -> Error {
    match fault {
        Fault::Unsupported(what) => unsupported(format_args!("this kind of sound ({what})")),
        Fault::IoError(_) => cut_short(),
        _ => damaged(fault),
    }
}

/// The usual mix: the centre and the surround channels 3 dB down, and no low-frequency effects.
fn weights(channels: &Channels) -> Vec<Frame> {
    use Position as P;
    const LEFT: P =
        P::REAR_LEFT.union(P::SIDE_LEFT).union(P::TOP_FRONT_LEFT).union(P::TOP_REAR_LEFT);
    const RIGHT: P =
        P::REAR_RIGHT.union(P::SIDE_RIGHT).union(P::TOP_FRONT_RIGHT).union(P::TOP_REAR_RIGHT);
    let weight = |position: P| match position {
        P::FRONT_LEFT | P::FRONT_LEFT_CENTER => [1.0, 0.0],
        P::FRONT_RIGHT | P::FRONT_RIGHT_CENTER => [0.0, 1.0],
        P::FRONT_CENTER => [FRAC_1_SQRT_2; 2],
        P::LFE1 => [0.0; 2],
        _ if LEFT.contains(position) => [FRAC_1_SQRT_2, 0.0],
        _ if RIGHT.contains(position) => [0.0, FRAC_1_SQRT_2],
        _ => [0.5; 2],
    };
    match channels {
        Channels::Positioned(positions) => positions.iter().map(weight).collect(),
        // Channels with no speaker positions are all mixed to the centre.
        _ => vec![[(channels.count() as f32).sqrt().recip(); 2]; channels.count()],
    }
}
