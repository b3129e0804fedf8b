//! Ogg Vorbis and WAV. kira's own loader has no limit on the length.

use std::io::Cursor;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::Sound;
use crate::{Error, ErrorKind, Result};

pub(super) fn too_long() -> Error {
    let cause = format!("the sound is past the limit of {} samples", Sound::MAX_SAMPLES);
    Error::new(ErrorKind::TooLarge, cause)
}

fn explain(fault: Fault) -> Error {
    match fault {
        Fault::Unsupported(what) => Error::new(
            ErrorKind::Unsupported,
            format!("only Ogg Vorbis and plain WAV can be played ({what})"),
        ),
        Fault::IoError(_) => Error::new(ErrorKind::Corrupt, "the sound is cut short"),
        _ => Error::new(ErrorKind::Corrupt, format!("the sound is damaged: {fault}")),
    }
}

/// The rate, and the samples.
pub(super) fn samples(bytes: &[u8]) -> Result<(u32, Vec<[f32; 2]>)> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probe = symphonia::default::get_probe();
    let mut file = probe
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(explain)?;
    let no_sound = || explain(Fault::Unsupported("it has no sound in a known codec"));
    let track = file.default_track(TrackType::Audio).ok_or_else(no_sound)?;
    let (id, Some(CodecParameters::Audio(codec))) = (track.id, &track.codec_params) else {
        return Err(no_sound());
    };
    // A WAV file that was written to a pipe claims to be as long as can be.
    let claimed = track.num_frames.filter(|_| bytes.starts_with(b"OggS"));
    if claimed.is_some_and(|count| count > Sound::MAX_SAMPLES as u64) {
        return Err(too_long());
    }
    let rate = codec.sample_rate.ok_or_else(no_sound)?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(codec, &Default::default())
        .map_err(explain)?;
    let is_open_ended =
        track.num_frames.is_none_or(|count| count > 1 << 28) && bytes.starts_with(b"RIFF");

    let (mut samples, mut piece) = (Vec::new(), Vec::<f32>::new());
    loop {
        let packet = match file.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => return Ok((rate, samples)),
            Err(Fault::IoError(_)) if is_open_ended => return Ok((rate, samples)),
            Err(fault) => return Err(explain(fault)),
        };
        let decoded = decoder.decode(&packet).map_err(explain)?;
        decoded.copy_to_vec_interleaved(&mut piece);
        match decoded.spec().channels().count() {
            1 => samples.extend(piece.iter().map(|sample| [*sample; 2])),
            2 => samples.extend(piece.as_chunks::<2>().0),
            count => {
                let cause = format!(
                    "the sound has {count} channels, and only mono and stereo can be played"
                );
                return Err(Error::new(ErrorKind::Unsupported, cause));
            }
        }
        if samples.len() > Sound::MAX_SAMPLES {
            return Err(too_long());
        }
    }
}
