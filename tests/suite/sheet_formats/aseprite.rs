//! Aseprite's own files, which these tests write chunk by chunk.

use std::io::Write;

use quadrille::ErrorKind::{Corrupt, NotFound, TooLarge, Unsupported};
use quadrille::prelude::*;

use super::faults::assert_warnings;
use crate::screen::*;

const CLEAR: Pixel = [0; 4];
/// The flags of the header.
const HAS_OPACITY: u16 = 1;
const COMPOSES_GROUPS: u16 = 2;

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn dwords(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn sized(parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [dwords(&[body.len() as u32 + 4]), body].concat()
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[derive(Clone, Copy)]
struct Layer {
    flags: u16,
    kind: u16,
    depth: u16,
    blend: u16,
    opacity: u16,
}

const LAYER: Layer = Layer { flags: 1, kind: 0, depth: 0, blend: 0, opacity: 255 };
const GROUP: Layer = Layer { kind: 1, ..LAYER };
const CHILD: Layer = Layer { depth: 1, ..LAYER };

/// It has no name, and the tileset 0 if it is a tile map.
fn layer(Layer { flags, kind, depth, blend, opacity }: Layer) -> Vec<u8> {
    sized(&[&words(&[0x2004, flags, kind, depth, 0, 0, blend, opacity, 0, 0, 0, 0])])
}

fn any_cel(layer: u16, x: i16, opacity: u8, kind: u16, z_index: i16, data: &[u8]) -> Vec<u8> {
    let place = words(&[0x2005, layer, x as u16, 0]);
    sized(&[&place, &[opacity], &words(&[kind, z_index as u16]), &[0; 5], data])
}

/// The data of a packed cel of one row.
fn row<const N: usize>(pixels: &[[u8; N]]) -> Vec<u8> {
    [words(&[pixels.len() as u16, 1]), packed(pixels.as_flattened())].concat()
}

fn cel<const N: usize>(layer: u16, pixels: &[[u8; N]]) -> Vec<u8> {
    any_cel(layer, 0, 255, 2, 0, &row(pixels))
}

fn tag(from: u16, to: u16, direction: u8, repeats: u16, name: u8) -> Vec<u8> {
    let head = words(&[0x2018, 1, 0, 0, 0, 0, from, to]);
    sized(&[&head, &[direction], &words(&[repeats]), &[0; 10], &[1, 0, name]])
}

/// Each frame but the first lasts 70 ms. That one has only the header's 50.
fn file([width, height]: [u16; 2], depth: u16, flags: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let mut header = words(&[0xa5e0, frames.len() as u16, width, height, depth, flags, 0, 50]);
    header.resize(124, 0);
    // The clear index.
    header[24] = 1;
    let frames = frames.iter().enumerate().map(|(index, chunks)| {
        let (count, millis) = (chunks.len() as u16, if index == 0 { 0 } else { 70 });
        sized(&[&words(&[0xf1fa, count, millis, 0, count, 0]), &chunks.concat()])
    });
    sized(&[&header, &Vec::from_iter(frames).concat()])
}

fn shown(bytes: &[u8]) -> Vec<Vec<Pixel>> {
    let sheet = SpriteSheet::from_image_bytes(bytes).unwrap();
    let frame = |index| pixels(&sheet.frame_image(index).unwrap()).map(|it| it.2).collect();
    (0..sheet.frames().len()).map(frame).collect()
}

fn one_pixel(flags: u16, chunks: &[Vec<u8>]) -> Pixel {
    shown(&file([1, 1], 32, flags, &[chunks]))[0][0]
}

#[test]
fn every_blend_mode_gives_its_colour() {
    let (back, front) = ([200, 100, 40, 255], [90, 150, 190, 255]);
    // Worked out from the formulas of the W3C's compositing standard, and the plain sums of the last three.
    let wanted = [
        [90, 150, 190],
        [71, 59, 30],
        [219, 191, 200],
        [184, 118, 60],
        [90, 100, 40],
        [200, 150, 190],
        [255, 243, 157],
        [99, 0, 0],
        [141, 127, 145],
        [187, 111, 70],
        [110, 50, 150],
        [149, 132, 170],
        [49, 145, 209],
        [171, 109, 71],
        [77, 137, 177],
        [213, 113, 53],
        [255, 250, 230],
        [110, 0, 0],
        [255, 170, 54],
    ];
    for (blend, [r, g, b]) in (0..).zip(wanted) {
        let over = |back| {
            let layers = [layer(LAYER), layer(Layer { blend, ..LAYER })];
            one_pixel(HAS_OPACITY, &[&layers[..], &[cel(0, &[back]), cel(1, &[front])]].concat())
        };
        assert!(distance(over(back), [r, g, b, 255]) <= 1, "mode {blend}: {:?}", over(back));
        assert_eq!(over(CLEAR), front, "mode {blend}");
    }
}

#[test]
fn hidden_and_reference_layers_do_not_show_and_opacities_count_as_the_header_says() {
    let hidden = [
        layer(Layer { flags: 0, ..GROUP }),
        layer(Layer { depth: 1, ..GROUP }),
        layer(Layer { depth: 2, ..LAYER }),
    ];
    let rest = [layer(Layer { flags: 65, ..LAYER }), layer(Layer { opacity: 128, ..LAYER })];
    let cels = [cel(2, &[BLUE]), cel(3, &[GREEN]), any_cel(4, 0, 128, 2, 0, &row(&[RED]))];
    let chunks = [&hidden[..], &rest, &cels].concat();
    assert_eq!(
        [0, HAS_OPACITY].map(|it| one_pixel(it, &chunks)),
        [[255, 0, 0, 128], [255, 0, 0, 64]]
    );
}

#[test]
fn a_group_is_blended_as_one_only_if_the_header_says_so() {
    let scene = |flags, group, top| {
        let layers = [LAYER, group, CHILD, top].map(layer);
        let cels = [
            cel(0, &[[0, 100, 100, 255]]),
            cel(2, &[[0, 255, 0, 0]]),
            cel(3, &[[200, 200, 0, 255]]),
        ];
        one_pixel(HAS_OPACITY | flags, &[&layers[..], &cels].concat())
    };
    let (faint, multiplied) = (Layer { opacity: 128, ..GROUP }, Layer { blend: 1, ..GROUP });
    assert_eq!(scene(0, faint, CHILD), [200, 200, 0, 255]);
    assert_eq!(scene(COMPOSES_GROUPS, faint, CHILD), [100, 150, 50, 255]);
    assert_eq!(scene(COMPOSES_GROUPS, multiplied, CHILD), [0, 78, 0, 255]);
    assert_eq!(scene(0, GROUP, Layer { blend: 1, ..CHILD }), [0, 78, 0, 255]);
    assert_eq!(scene(COMPOSES_GROUPS, GROUP, Layer { blend: 1, ..CHILD }), [200, 200, 0, 255]);
}

#[test]
fn a_z_index_counts_groups_and_hidden_layers_and_never_goes_under_the_background() {
    let top = |bottom, z_index| {
        let layers = [bottom, Layer { flags: 0, ..GROUP }, CHILD, LAYER].map(layer);
        one_pixel(
            0,
            &[&layers[..], &[cel(0, &[RED]), any_cel(3, 0, 255, 2, z_index, &row(&[GREEN]))]]
                .concat(),
        )
    };
    assert_eq!(
        [top(LAYER, -2), top(LAYER, -3), top(Layer { flags: 9, ..LAYER }, -9)],
        [GREEN, RED, GREEN]
    );
}

#[test]
fn raw_linked_and_overhanging_cels_lie_in_their_places() {
    let raw = any_cel(0, -1, 255, 0, 0, &[words(&[2, 1]), [RED, GREEN].concat()].concat());
    let link = |frame, x| [any_cel(0, x, 255, 1, 0, &words(&[frame]))];
    let bytes = file([2, 1], 32, 0, &[&[layer(LAYER), raw], &link(0, 0), &link(1, 1), &[]]);
    assert_eq!(shown(&bytes), [[GREEN, CLEAR], [RED, GREEN], [CLEAR, RED], [CLEAR, CLEAR]]);
}

#[test]
fn indexed_and_grey_pixels_take_their_colours() {
    let palette = |first, colors: &[Pixel]| {
        let entries =
            Vec::from_iter(colors.iter().map(|it| [&[1, 0], &it[..], &[1, 0, b'n']].concat()));
        let range = dwords(&[3, first, first + colors.len() as u32 - 1, 0, 0]);
        sized(&[&words(&[0x2019]), &range, &entries.concat()])
    };
    let old =
        |kind, full| sized(&[&words(&[kind, 1]), &[0, 3, full, 0, 0, 0, full, 0, 0, 0, full]]);
    let indices = cel(0, &[[0], [1], [2], [9]]);
    for colors in [palette(0, &[RED, GREEN, BLUE]), old(4, 255), old(0x11, 63), old(11, 63)] {
        let open = |flags| {
            shown(&file(
                [4, 1],
                8,
                0,
                &[&[colors.clone(), layer(Layer { flags, ..LAYER }), indices.clone()]],
            ))
        };
        assert_eq!(open(1), [[RED, CLEAR, BLUE, CLEAR]]);
        assert_eq!(open(9), [[RED, GREEN, BLUE, GREEN]]);
    }
    let first = [palette(0, &[WHITE, GREEN, BLUE]), old(4, 9), layer(LAYER), indices.clone()];
    let frames = shown(&file([3, 1], 8, 0, &[&first, &[palette(2, &[[1, 2, 3, 4]]), indices]]));
    assert_eq!(frames, [[WHITE, CLEAR, BLUE], [WHITE, CLEAR, [1, 2, 3, 4]]]);
    let grey = file([2, 1], 16, 0, &[&[layer(LAYER), cel(0, &[[90, 255], [7, 128]])]]);
    assert_eq!(shown(&grey), [[[90, 90, 90, 255], [7, 7, 7, 128]]]);
}

/// Two tiles of 2 by 2 pixels, of which the first is white.
fn tileset(flags: u32) -> Vec<u8> {
    let image = packed(&[[WHITE; 4], [RED, GREEN, BLUE, CLEAR]].concat().concat());
    let head = [dwords(&[0, flags, 2]), words(&[2, 2]), vec![0; 18]].concat();
    sized(&[&words(&[0x2023]), &head, &dwords(&[image.len() as u32]), &image])
}

fn tile_cel(tiles: &[u32]) -> Vec<u8> {
    let format = [words(&[tiles.len() as u16, 1, 32]), dwords(&[0xff, 1 << 31, 1 << 30, 1 << 29])];
    any_cel(0, 0, 255, 3, 0, &[format.concat(), vec![0; 10], packed(&dwords(tiles))].concat())
}

#[test]
fn a_tile_map_shows_its_tiles_with_their_flips() {
    let (r, g, b, o) = (RED, GREEN, BLUE, CLEAR);
    let open = |flags, tile| {
        let chunks = [tileset(flags), layer(Layer { kind: 2, ..LAYER }), tile_cel(&[1, tile])];
        let frame = shown(&file([4, 2], 32, 0, &[&chunks])).remove(0);
        assert_eq!([0, 1, 4, 5].map(|at| frame[at]), [r, g, b, o]);
        [2, 3, 6, 7].map(|at| frame[at])
    };
    // By the bits for x, y and the diagonal, from the highest.
    let wanted = [
        [r, g, b, o],
        [r, b, g, o],
        [b, o, r, g],
        [g, o, r, b],
        [g, r, o, b],
        [b, r, o, g],
        [o, b, g, r],
        [o, g, b, r],
    ];
    assert_eq!(Vec::from_iter((0..8).map(|flips| open(6, flips << 29 | 1))), wanted);
    assert_eq!(
        [open(6, 0), open(6, 7), open(2, u32::MAX), open(2, 0)],
        [[o; 4], [o; 4], [o; 4], [WHITE; 4]]
    );
}

#[test]
fn tags_durations_and_slices_are_read() {
    let keys = dwords(&[0, 1, 0, 3, 2, 1, 0, 1, 1, 2, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let slice = sized(&[&words(&[0x2022]), &dwords(&[2, 3, 0]), &[1, 0, b's'], &keys]);
    let tags = [
        tag(0, 2, 1, 0, b'a'),
        tag(0, 2, 2, 2, b'b'),
        tag(0, 2, 3, 0, b'c'),
        tag(1, 2, 9, 1, b'd'),
        slice,
    ];
    let sheet = SpriteSheet::from_image_bytes(&file([4, 2], 32, 0, &[&tags, &[], &[]])).unwrap();
    let played = |name| {
        let tag = sheet.animation(name).unwrap();
        (Vec::from_iter(tag.frames()), tag.duration(), tag.is_finished(9.0))
    };
    assert_eq!(played("a"), (vec![2, 1, 0], 0.19, false));
    assert_eq!(played("b"), (vec![0, 1, 2, 1], 0.31, true));
    assert_eq!(played("c"), (vec![2, 1, 0, 1], 0.26, false));
    assert_eq!(played("d"), (vec![1, 2], 0.14, true));
    let (slice, hidden) = (sheet.slice("s", 1).unwrap(), sheet.slice("s", 2).unwrap());
    assert_eq!(
        (slice.bounds, slice.borders),
        (Rect::new(1.0, 0.0, 3.0, 2.0), Some([1.0, 0.0, 1.0, 1.0]))
    );
    assert_eq!((hidden.bounds.w, hidden.borders, hidden.pivot), (0.0, None, None));
    for (frame, pivot) in sheet.frames().iter().zip([0.75, 0.75, 0.5]) {
        assert_eq!(*frame, frame.pivot(vec2(pivot, 0.5)));
    }
}

#[test]
fn what_is_unknown_or_stale_is_left_out_and_reported() {
    let chunks = [
        tileset(6),
        layer(Layer { kind: 2, ..LAYER }),
        layer(Layer { kind: 7, ..LAYER }),
        layer(Layer { blend: 99, ..LAYER }),
        sized(&[&words(&[0x7777, 1, 2, 3])]),
        tile_cel(&[5]),
        cel(1, &[BLUE]),
        cel(9, &[BLUE]),
        any_cel(2, 0, 255, 1, 0, &words(&[4])),
        cel(2, &[RED]),
        tag(0, 3, 0, 0, b'a'),
        tag(5, 6, 0, 0, b'b'),
    ];
    let bytes = file([1, 1], 32, 0, &[&chunks]);
    let sheet = SpriteSheet::from_image_bytes(&bytes).unwrap();
    assert_eq!((shown(&bytes)[0][0], Image::from_bytes(&bytes).unwrap().pixel(0, 0)), (RED, RED));
    assert_eq!(
        Vec::from_iter(sheet.animations().map(|(name, it)| (name, it.frames().len()))),
        [("a", 1)]
    );
    let wanted = [
        (Unsupported, "unknown kind"),
        (Unsupported, "blend mode 99"),
        (Unsupported, "chunk 0x7777"),
        (Corrupt, "no such layer"),
        (Corrupt, "links to no cel"),
        (Corrupt, "no tile 5"),
        (Corrupt, "0 to 3, and the file has 1"),
        (Corrupt, "5 to 6, and the file has 0"),
    ];
    assert_warnings(sheet.warnings(), &wanted);
    let external = file([1, 1], 32, 0, &[&[tileset(1), chunks[1].clone(), tile_cel(&[1])]]);
    assert_warnings(
        SpriteSheet::from_image_bytes(&external).unwrap().warnings(),
        &[(NotFound, "tileset")],
    );
}

#[test]
fn careless_sizes_and_counts_are_borne_and_damage_is_an_error() {
    let bytes = file([1, 1], 32, 0, &[&[layer(LAYER), cel(0, &[RED])], &[cel(0, &[GREEN])]]);
    let changed = |at: usize, value| [&bytes[..at], &[value], &bytes[at + 1..]].concat();
    // The file's size, the count of frames, and the first frame's size and counts of chunks.
    for (at, value) in [(0, 0), (2, 9), (6, 3), (128, 16), (134, 3), (134, 0), (140, 0)] {
        assert_eq!(shown(&changed(at, value)), [[RED], [GREEN]], "{at}");
    }
    // The depth, a frame's signature, a chunk's size, and a pixel under its checksum.
    for (at, value) in [(12, 24), (132, 0), (144, 2), (bytes.len() - 6, 7)] {
        assert_eq!(
            SpriteSheet::from_image_bytes(&changed(at, value)).unwrap_err().kind(),
            Corrupt,
            "{at}"
        );
    }
    assert!((1..bytes.len()).all(|len| SpriteSheet::from_image_bytes(&bytes[..len]).is_err()));
    let open = |chunks: &[Vec<u8>]| SpriteSheet::from_image_bytes(&file([1, 1], 32, 0, &[chunks]));
    let cel = |side| any_cel(0, 0, 255, 2, 0, &[words(&[side, side]), packed(&RED)].concat());
    assert_eq!(
        [2, 60_000].map(|it| open(&[layer(LAYER), cel(it)]).unwrap_err().kind()),
        [Corrupt, TooLarge]
    );
    let nested = Vec::from_iter((0..99).map(|depth| layer(Layer { depth, ..GROUP })));
    assert_eq!(open(&nested).unwrap_err().kind(), TooLarge);
}
