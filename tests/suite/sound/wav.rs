//! WAV files, well made and careless.

use quadrille::ErrorKind;
use quadrille::prelude::*;

use super::{assert_near, samples_of};
use crate::child::Program;
use crate::screen::screen;

const LEN: usize = 500;

/// The samples of the left and the right, in 128ths, so that every format holds them exactly.
fn steps() -> impl Iterator<Item = [i32; 2]> {
    (0..LEN as i32).map(|i| [i % 200 - 100, 60 - i % 90])
}

fn wanted() -> Vec<[f32; 2]> {
    steps().map(|pair| pair.map(|it| it as f32 / 128.0)).collect()
}

fn encoded(encode: impl Fn(i32) -> Vec<u8>) -> Vec<u8> {
    steps().flatten().flat_map(encode).collect()
}

fn integers(width: usize) -> Vec<u8> {
    encoded(|it| (it << 24).to_le_bytes()[4 - width..].to_vec())
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes()[..], body, &vec![0; body.len() % 2]].concat()
}

fn format(tag: u32, channels: u32, bits: u32, width: u32) -> Vec<u8> {
    let align = channels * width;
    [tag | channels << 16, 48_000, 48_000 * align, align | bits << 16]
        .map(u32::to_le_bytes)
        .concat()
}

fn extensible(tag: u32, channels: u32, bits: u32, speakers: u32) -> Vec<u8> {
    let rest = [22 | bits << 16, speakers, tag, 0x0010_0000, 0xaa00_0080, 0x719b_3800];
    [format(0xfffe, channels, bits, bits / 8), rest.map(u32::to_le_bytes).concat()].concat()
}

fn riff(chunks: &[&[u8]]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

fn file(format: &[u8], data: &[u8]) -> Vec<u8> {
    riff(&[&chunk(b"fmt ", format), &chunk(b"data", data)])
}

fn plain() -> Vec<u8> {
    file(&format(1, 2, 16, 2), &integers(2))
}

/// With these numbers of four bytes written at these places.
fn changed(mut bytes: Vec<u8>, changes: &[(usize, u32)]) -> Vec<u8> {
    for (at, number) in changes {
        bytes[*at..][..4].copy_from_slice(&number.to_le_bytes());
    }
    bytes
}

// The places of the header's fields in `plain`.
const OUTER: usize = 4;
const FORMAT_SIZE: usize = 16;
const BYTE_RATE: usize = 28;
const ALIGN_AND_BITS: usize = 32;
const DATA_SIZE: usize = 40;

pub fn id3(body: &[u8]) -> Vec<u8> {
    [b"ID3\x04\0\0\0\0", &[(body.len() >> 7) as u8, body.len() as u8 & 127][..], body].concat()
}

pub fn id3v1() -> Vec<u8> {
    [&b"TAG"[..], &[b'x'; 125]].concat()
}

fn well_made() -> Vec<(&'static str, Vec<u8>)> {
    let (fmt, data) = (&chunk(b"fmt ", &format(1, 2, 16, 2)), &chunk(b"data", &integers(2)));
    let (list, odd) = (&chunk(b"LIST", b"INFOdata\x02\0\0\0ab"), &chunk(b"note", b"odd"));
    let floats = encoded(|it| (it as f32 / 128.0).to_le_bytes().into());
    let doubles = encoded(|it| (f64::from(it) / 128.0).to_le_bytes().into());
    let sizes = [plain().len() as u64 + 28, 4 * LEN as u64, LEN as u64].map(u64::to_le_bytes);
    let ds64 = &chunk(b"ds64", &[&sizes.concat()[..], &[0; 4]].concat());
    let rf64 = [(0, u32::from_le_bytes(*b"RF64")), (OUTER, !0), (DATA_SIZE + 36, !0)];
    let header = [2036, 0x5741_5645, 0x666d_7420, 16, 0x1_0002, 48_000, 192_000, 0x4_0010];
    let big = encoded(|it| ((it << 8) as i16).to_be_bytes().into());
    let rifx = [b"RIFX", &header.map(u32::to_be_bytes).concat()[..], b"data\0\0\x07\xd0", &big];
    vec![
        ("16 bits", plain()),
        ("8 bits", file(&format(1, 2, 8, 1), &encoded(|it| vec![(it + 128) as u8]))),
        ("12 bits", file(&format(1, 2, 12, 2), &integers(2))),
        ("24 bits", file(&format(1, 2, 24, 3), &integers(3))),
        ("24 bits in 32", file(&format(1, 2, 24, 4), &integers(4))),
        ("32 bits", file(&format(1, 2, 32, 4), &integers(4))),
        ("floats", file(&format(3, 2, 32, 4), &floats)),
        ("doubles", file(&format(3, 2, 64, 8), &doubles)),
        ("extensible", file(&extensible(1, 2, 24, 3), &integers(3))),
        ("extensible floats with no speakers", file(&extensible(3, 2, 32, 0), &floats)),
        ("a long format", file(&[format(1, 2, 16, 2), vec![0; 5]].concat(), &integers(2))),
        ("other chunks", riff(&[&chunk(b"JUNK", &[0; 28]), fmt, list, odd, data, odd, list])),
        ("no padding", riff(&[&odd[..11], fmt, &odd[..11], data])),
        ("the format last", riff(&[data, fmt])),
        ("RF64", changed(riff(&[ds64, fmt, data]), &rf64)),
        ("RIFX", rifx.concat()),
        ("tags", [id3(&plain()[..300]), plain(), id3v1()].concat()),
        ("piped", changed(plain(), &[(OUTER, !0), (DATA_SIZE, !0)])),
        ("piped by sox", changed(plain(), &[(OUTER, 0x7fff_f024), (DATA_SIZE, 0x7fff_f000)])),
        ("no sizes", changed(riff(&[fmt, data, list, list]), &[(OUTER, 0), (DATA_SIZE, 0)])),
    ]
}

fn careless() -> Vec<(&'static str, Vec<u8>)> {
    let len = plain().len() as u32;
    vec![
        ("an outer size that is too small", changed(plain(), &[(OUTER, len - 44)])),
        ("an outer size of 0", changed(plain(), &[(OUTER, 0)])),
        ("an outer size that is too large", changed(plain(), &[(OUTER, len + 900)])),
        ("a data size that is too large", changed(plain(), &[(DATA_SIZE, 2 * len)])),
        ("the file's length as both sizes", changed(plain(), &[(OUTER, len), (DATA_SIZE, len)])),
        ("a wrong size of the format", changed(plain(), &[(FORMAT_SIZE, 18)])),
        ("a wrong byte rate", changed(plain(), &[(BYTE_RATE, 48_000)])),
        ("a wrong alignment", changed(plain(), &[(ALIGN_AND_BITS, 2 | 16 << 16)])),
        ("no alignment", changed(plain(), &[(ALIGN_AND_BITS, 16 << 16)])),
        ("junk after", [plain(), vec![0xee; 50]].concat()),
        ("junk before", [vec![0xee; 50], plain()].concat()),
    ]
}

#[test]
fn every_kind_of_file_gives_the_same_samples_and_only_a_careless_one_a_warning() {
    let program = Program::new(|| {
        let mut screen = screen(1, 1);
        for (name, bytes) in well_made().into_iter().chain(careless()) {
            std::fs::write(name, bytes)?;
            assert_near(name, &samples_of(&mut screen, &Sound::open(name)?), &wanted(), 0.0);
        }
        Ok(())
    });
    let outcome = program.run(&[]);
    assert!(outcome.succeeded, "{}", outcome.stderr);
    let warnings =
        outcome.stderr.lines().filter_map(|line| line.strip_prefix("quadrille: warning: "));
    let warned: Vec<_> = warnings.filter_map(|it| it.split(':').next()).collect();
    assert_eq!(warned, careless().iter().map(|it| it.0).collect::<Vec<_>>());
}

#[test]
fn more_than_two_channels_are_mixed_down_by_their_speakers() {
    let (mut screen, side) = (screen(1, 1), 0.5 * std::f32::consts::FRAC_1_SQRT_2);
    let (left, right, middle) = ([0.5, 0.0], [0.0, 0.5], [side; 2]);
    for (format, wanted) in [
        (format(1, 4, 16, 2), vec![left, right, [side, 0.0], [0.0, side]]),
        (extensible(1, 4, 16, 0xf), vec![left, right, middle, [0.0; 2]]),
        (format(1, 6, 16, 2), vec![left, right, middle, [0.0; 2], [side, 0.0], [0.0, side]]),
        (format(1, 16, 16, 2), vec![[0.125; 2]; 16]),
    ] {
        // Each channel sounds alone in turn.
        let count = wanted.len();
        let data = (0..count * count).flat_map(|i| [0, if i % (count + 1) == 0 { 64 } else { 0 }]);
        let sound = Sound::from_bytes(&file(&format, &data.collect::<Vec<_>>())).unwrap();
        assert_near("the mix", &samples_of(&mut screen, &sound), &wanted, 1e-6);
    }
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_an_error() {
    let bytes = plain();
    for len in 12..bytes.len() {
        let error = Sound::from_bytes(&bytes[..len]).unwrap_err();
        assert!(error.kind() == ErrorKind::Corrupt && error.to_string().contains("cut short"));
    }
}

#[test]
fn a_bad_file_is_an_error_that_names_the_cause() {
    let long = file(&format(1, 1, 8, 1), &vec![0; Sound::MAX_SAMPLES + 1]);
    for (bytes, kind, words) in [
        (vec![7; 4000], ErrorKind::Unsupported, "Ogg Vorbis"),
        (Vec::new(), ErrorKind::Unsupported, "WAV"),
        (file(&format(0x31, 1, 0, 65), &[0; 65]), ErrorKind::Unsupported, "format 0x31"),
        (file(&format(1, 0, 16, 2), &[0; 64]), ErrorKind::Corrupt, "no channels"),
        (file(&format(2, 1, 4, 0), &[0; 64]), ErrorKind::Corrupt, "too small"),
        (file(&format(1, 1, 16, 2), &[]), ErrorKind::Corrupt, "no samples"),
        (changed(plain(), &[(24, 0)]), ErrorKind::InvalidInput, "0 samples a second"),
        (long, ErrorKind::TooLarge, "limit"),
    ] {
        let error = Sound::from_bytes(&bytes).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    }
}
