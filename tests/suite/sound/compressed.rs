//! Files that real encoders write, compared with what ffmpeg makes of them.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use quadrille::ErrorKind;
use quadrille::prelude::*;

use super::wav::{id3, id3v1};
use super::{assert_near, assert_tone, heard, samples_of};
use crate::child::Program;
use crate::screen::screen;

/// The length of the source, which fills no codec's last block.
const LEN: usize = 30_011;

pub struct Studio {
    pub folder: PathBuf,
    screen: Headless,
}

impl Studio {
    fn new() -> Self {
        Self::of_length(LEN)
    }

    /// With `in.wav`: a rising tone on the left and a steady one on the right, at 48 kHz.
    pub fn of_length(len: usize) -> Self {
        let studio = Self { folder: Program::new(|| Ok(())).folder, screen: screen(1, 1) };
        let tones = "'aevalsrc=0.4*sin(2000*t+9000*t*t)|0.3*sin(3000*t):s=48000'";
        studio.run(&format!(
            "ffmpeg -v error -f lavfi -i {tones} -af atrim=end_sample={len} -frames:a {} in.wav",
            len.div_ceil(1024)
        ));
        studio
    }

    /// What a line of the shell prints.
    fn run(&self, line: &str) -> Vec<u8> {
        let output =
            Command::new("sh").args(["-c", line]).current_dir(&self.folder).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// Through a file, so that ffmpeg can go back to fill in the header.
    pub fn ffmpeg(&self, options: &str) -> Vec<u8> {
        self.run(&format!("ffmpeg -v error -y -i in.wav {options} out && cat out"))
    }

    pub fn decode(&mut self, bytes: &[u8]) -> Vec<[f32; 2]> {
        samples_of(&mut self.screen, &Sound::from_bytes(bytes).unwrap())
    }

    /// It has `len` samples, and they are the first that ffmpeg decodes.
    #[track_caller]
    pub fn assert_agrees(&mut self, name: &str, bytes: &[u8], len: usize, tolerance: f32) {
        fs::write(self.folder.join("file"), bytes).unwrap();
        // ffmpeg would play mono 3 dB down on each side.
        let mono = if name.contains("-ac 1") { "-af 'pan=stereo|c0=c0|c1=c0'" } else { "-ac 2" };
        let raw = self.run(&format!("ffmpeg -v error -i file {mono} -f f32le -"));
        let floats: Vec<_> = raw.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect();
        let (found, wanted) = (self.decode(bytes), floats.as_chunks().0);
        assert_eq!(found.len(), len, "the length of {name}");
        let common = len.min(wanted.len());
        assert!(len - common <= 128, "ffmpeg finds {common} samples in {name}");
        assert_near(name, &found[..common], &wanted[..common], tolerance);
    }
}

#[track_caller]
fn assert_fails(bytes: &[u8], kind: ErrorKind, words: &str) {
    let error = Sound::from_bytes(bytes).unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn compressed_wav_is_as_ffmpeg_decodes_it() {
    let mut studio = Studio::new();
    for codec in ["pcm_alaw", "pcm_mulaw", "adpcm_ms", "adpcm_ima_wav"] {
        for channels in [1, 2] {
            let options = format!("-ac {channels} -c:a {codec} -f wav");
            let bytes = studio.ffmpeg(&options);
            let fact = bytes.windows(4).position(|it| it == b"fact").unwrap();
            let len = u32::from_le_bytes(*bytes[fact + 8..].first_chunk().unwrap()) as usize;
            assert!((LEN..LEN + 2100).contains(&len));
            studio.assert_agrees(&options, &bytes, len, 0.003);
        }
    }
}

/// Where each page starts, and where the file ends.
fn pages(ogg: &[u8]) -> Vec<usize> {
    (0..=ogg.len()).filter(|at| *at == ogg.len() || ogg[*at..].starts_with(b"OggS")).collect()
}

/// With each page changed by `edit`, which gets its index, and given its checksum anew.
fn edited(ogg: &[u8], edit: impl Fn(usize, &mut [u8])) -> Vec<u8> {
    let mut bytes = ogg.to_vec();
    for (index, ends) in pages(ogg).windows(2).enumerate() {
        let page = &mut bytes[ends[0]..ends[1]];
        edit(index, page);
        page[22..26].fill(0);
        let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
        let sum =
            page.iter().fold(0, |sum, byte| (0..8).fold(sum ^ (u32::from(*byte) << 24), shift));
        page[22..26].copy_from_slice(&sum.to_le_bytes());
    }
    bytes
}

const SHORT_PAGES: &str = "-c:a libvorbis -page_duration 100000 -f ogg";

#[test]
#[ignore = "needs ffmpeg and oggenc"]
fn ogg_vorbis_is_as_ffmpeg_decodes_it_at_its_exact_length() {
    let mut studio = Studio::new();
    let ogg = studio.run("oggenc -Q in.wav -o -");
    studio.assert_agrees("oggenc", &ogg, LEN, 1e-5);
    let beside_video = "-f lavfi -i color=s=16x16:d=1 -c:v libtheora -c:a libvorbis -f ogg";
    for options in
        [SHORT_PAGES, "-ac 1 -c:a libvorbis -f ogg", "-ac 6 -c:a libvorbis -f ogg", beside_video]
    {
        let bytes = studio.ffmpeg(options);
        studio.assert_agrees(options, &bytes, LEN, 1e-5);
    }
    fs::write(studio.folder.join("a.ogg"), ogg).unwrap();
    let load = studio.screen.app().load::<Sound>(studio.folder.join("a.ogg"));
    studio.screen.step(|_, _| {}).unwrap();
    assert_eq!(load.get().unwrap().unwrap().duration(), LEN as f32 / 48_000.0);
    assert_fails(&studio.ffmpeg("-c:a libopus -f ogg"), ErrorKind::Unsupported, "Opus");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_careless_or_chained_ogg_opens_whole() {
    let mut studio = Studio::new();
    let ogg = studio.ffmpeg(SHORT_PAGES);
    let (whole, starts) = (studio.decode(&ogg), pages(&ogg));
    let later = |applies: bool, by: i64, page: &mut [u8]| {
        let granule = page[6..].first_chunk_mut().unwrap();
        *granule = (i64::from_le_bytes(*granule) + by * i64::from(applies)).to_le_bytes();
    };
    let comment = |page: &[u8]| page.windows(7).position(|it| it == b"\x03vorbis");
    for (name, bytes) in [
        ("no closing flag", edited(&ogg, |_, page| page[5] &= !4)),
        ("an early closing flag", edited(&ogg, |index, page| page[5] |= 4 * u8::from(index == 3))),
        ("wrong page numbers", edited(&ogg, |index, page| page[18] += 2 * u8::from(index > 1))),
        ("a bad comment", edited(&ogg, |_, page| _ = comment(page).map(|at| page[at + 10] = 99))),
        (
            "a first page that counts too many",
            edited(&ogg, |index, page| later(index == 2, 448, page)),
        ),
        ("a late start", edited(&ogg, |index, page| later(index >= 2, 1 << 40, page))),
        ("tags", [id3(b"OggS"), ogg.clone(), id3v1()].concat()),
        ("junk", [&ogg[..starts[3]], b"junk", &ogg[starts[3]..], b"junk"].concat()),
    ] {
        assert_near(name, &studio.decode(&bytes), &whole, 0.0);
    }
    let early = studio.decode(&edited(&ogg, |index, page| later(index >= 2, -100, page)));
    assert_near("an early start", &early, &whole[100..], 0.0);
    let part = studio.decode(&ogg[..starts[4]]);
    assert!(part.len() > 8000 && whole.starts_with(&part));
    let warnings = |bytes| format!("{:?}", Sound::from_bytes(bytes).unwrap().warnings());
    assert!(warnings(&ogg) == "[]" && warnings(&ogg[..starts[4]]).contains("may be missing"));

    let mono = studio.ffmpeg("-ac 1 -c:a libvorbis -f ogg");
    let wanted = [whole.clone(), whole, studio.decode(&mono)].concat();
    assert_near("the chain", &studio.decode(&[&ogg[..], &ogg, &mono].concat()), &wanted, 0.0);

    let slow =
        studio.run("ffmpeg -v error -f lavfi -i sine=441:r=22050:d=0.5 -c:a libvorbis -f ogg -");
    let chain = Sound::from_bytes(&[ogg, slow].concat()).unwrap();
    assert_eq!((chain.duration() * 48_000.0).round() as usize, LEN + 24_000);
    assert_tone(&heard(&chain, 70)[LEN + 1000..][..9600], [0.125; 2], 88.2);
}

#[test]
#[ignore = "needs ffmpeg"]
fn any_damage_to_an_ogg_is_an_error() {
    let ogg = Studio::new().ffmpeg(SHORT_PAGES);
    let starts = pages(&ogg);
    let headers = starts[..starts.len() - 1].iter().flat_map(|start| *start..start + 28);
    for at in headers.chain((0..ogg.len()).step_by(53)) {
        let mut bytes = ogg.clone();
        bytes[at] ^= 0x10;
        assert_fails(&bytes, ErrorKind::Corrupt, "");
        if at > 4 && !starts.contains(&at) {
            assert_fails(&ogg[..at], ErrorKind::Corrupt, "cut short");
        }
    }
    for ends in starts[..starts.len() - 1].windows(2) {
        assert_fails(&[&ogg[..ends[0]], &ogg[ends[1]..]].concat(), ErrorKind::Corrupt, "missing");
        if ends[0] > starts[1] {
            assert_fails(&[&ogg[..ends[1]], &ogg[ends[0]..]].concat(), ErrorKind::Corrupt, "order");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg and lame"]
#[cfg(feature = "mp3")]
fn mp3_is_as_ffmpeg_decodes_it_with_no_gap() {
    let mut studio = Studio::new();
    for options in ["-b 128", "-V 2", "-p -b 320", "--add-id3v2 --tt title"] {
        let bytes = studio.run(&format!("lame --quiet {options} in.wav out && cat out"));
        studio.assert_agrees(options, &bytes, LEN, 1e-4);
    }
    for (options, len) in [("-ac 1 -f mp3", LEN), ("-q:a 4 -write_xing 0 -f mp3", 28 * 1152)] {
        let bytes = studio.ffmpeg(options);
        studio.assert_agrees(options, &bytes, len, 1e-4);
    }
    // The two later versions of MPEG.
    for rate in [8000, 24_000] {
        let wav = studio.ffmpeg(&format!("-ar {rate} -f wav"));
        let mp3 = studio.run("lame --quiet -b 64 out out.mp3 && cat out.mp3");
        let [wav, mp3] = [wav, mp3].map(|it| Sound::from_bytes(&it).unwrap().duration());
        assert_eq!(mp3, wav);
    }
    let in_wav = studio.ffmpeg("-c:a libmp3lame -f wav");
    assert_eq!(studio.decode(&in_wav).len(), 28 * 1152);

    let mp3 = [studio.ffmpeg("-f mp3"), id3v1()].concat();
    let once = studio.decode(&mp3);
    assert_near("two joined", &studio.decode(&mp3.repeat(2)), &once.repeat(2), 0.0);
}

#[test]
#[ignore = "needs ffmpeg"]
#[cfg(feature = "mp3")]
fn an_mp3_with_a_hole_or_without_its_end_is_an_error() {
    let studio = Studio::new();
    for options in ["-f mp3", "-write_xing 0 -f mp3"] {
        let mp3 = studio.ffmpeg(options);
        let mut zeroed = mp3.clone();
        zeroed[4000..5000].fill(0);
        assert_fails(&zeroed, ErrorKind::Corrupt, "missing");
        assert_fails(&[&mp3[..4000], &mp3[4100..]].concat(), ErrorKind::Corrupt, "missing");
    }
    assert_fails(&studio.ffmpeg("-f mp3")[..5000], ErrorKind::Corrupt, "cut short");
}

#[test]
#[ignore = "needs ffmpeg"]
#[cfg(feature = "flac")]
fn flac_is_exact_and_any_damage_to_its_frames_is_an_error() {
    let mut studio = Studio::new();
    for options in ["-f flac", "-ac 1 -f flac", "-sample_fmt s32 -f flac", "-c:a flac -f ogg"] {
        let bytes = studio.ffmpeg(options);
        studio.assert_agrees(options, &bytes, LEN, 0.0);
    }
    let flac = studio.ffmpeg("-f flac");
    let whole = studio.decode(&flac);
    let piped = studio.run("ffmpeg -v error -i in.wav -f flac - | cat");
    let mut bad_comment = flac.clone();
    bad_comment[48] = 99;
    for bytes in [&[id3(b"fLaC"), flac.clone(), id3v1()].concat(), &piped, &bad_comment] {
        assert_near("the same", &studio.decode(bytes), &whole, 0.0);
    }
    for file in [flac, piped] {
        let frames = file.windows(2).position(|it| it == [0xff, 0xf8]).unwrap();
        for at in (frames + 1..file.len()).step_by(211) {
            let mut bytes = file.clone();
            bytes[at] ^= 0x10;
            assert_fails(&bytes, ErrorKind::Corrupt, "");
            assert_fails(&file[..at], ErrorKind::Corrupt, "cut short");
        }
    }
}
