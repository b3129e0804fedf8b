//! The seeds that are made by code. `scripts/fuzz` adds materials, sounds and parts of installed fonts.

use std::fs;
use std::path::Path;

use jpeg_encoder::SamplingFactor;

use crate::layout::STYLE_BYTES;

const ASEPRITE: &str = r#"{"frames": {
"run 0": {"frame": {"x": 0, "y": 0, "w": 10, "h": 10}, "rotated": false, "duration": 100,
  "spriteSourceSize": {"x": 1, "y": 2, "w": 8, "h": 8}, "sourceSize": {"w": 16, "h": 16}},
"run 1": {"frame": {"x": 16, "y": 0, "w": 8, "h": 9}, "duration": 50}},
"meta": {"image": "page.png",
  "frameTags": [{"name": "run", "from": 0, "to": 1, "direction": "pingpong", "repeat": "3"}],
  "slices": [{"keys": [{"frame": 0, "bounds": {"x": 1, "y": 1}, "pivot": {"x": 2, "y": 3}}]}]}}
"#;

const TEXTURE_PACKER: &str = r#"{"frames": [
{"filename": "a.png", "frame": {"x": 2, "y": 2, "w": 9, "h": 5}, "rotated": true,
  "pivot": {"x": 0.5, "y": 1}}],
"animations": {"idle": ["a.png", "a.png"]}, "meta": {"image": "page.png"}}
"#;

const GDX: &str = "page.png\nsize: 32, 32\npma: true\nrun\n  rotate: true\n  xy: 2, 3\n  size: 8, 5
  orig: 14, 11\n  offset: 3, 4\n  index: 1\nrun\nbounds:9,9,4,4\noffsets:1,1,6,6\nrotate:90\nindex:2\n";

const STARLING: &str = r#"<TextureAtlas imagePath="page.png">
<SubTexture name="run1" x="1" y="2" width="8" height="5" frameX="-1" frameY="-2" frameWidth="12"
  frameHeight="12" rotated="true" pivotX="3" pivotY="4"/>
<SubTexture name="run2" x="9" y="9" width="4" height="4"/></TextureAtlas>"#;

const BMFONT_JSON: &str = r#"{"pages": ["page.png"], "info": {"size": 8, "charset": "RUSSIAN"},
"common": {"lineHeight": 10, "base": 8}, "distanceField": {"fieldType": "msdf", "distanceRange": 4},
"chars": [{"id": 65, "x": 0, "y": 0, "width": 5, "height": 7, "xoffset": 0, "yoffset": 1,
  "xadvance": 6, "page": 0}], "kernings": [{"first": 65, "second": 65, "amount": -1}]}"#;

const BMFONT: &str = r#"info face="Seed" size="8"
common lineHeight="10" base="8" packed="1"
page id="0" file="page.png"
char id="65" x="0" y="0" width="5" height="7" xoffset="0" yoffset="1" xadvance="6" chnl="4"
char id="86" x="8" y="0" width="5" height="7" xoffset="-1" yoffset="1" xadvance="6" page="0"
char id="-1" x="16" y="8" width="4" height="4" xoffset="0" yoffset="0" xadvance="5"
kerning first="65" second="86" amount="-1"
"#;

const TMX: &str = r##"<map orientation="hexagonal" width="2" height="2" tilewidth="8" tileheight="8"
  hexsidelength="4" staggeraxis="y" staggerindex="odd" infinite="1" backgroundcolor="#102030">
<tileset firstgid="1" tilewidth="8" tileheight="8" tilecount="9" columns="3" margin="1" spacing="1">
  <tileoffset x="1" y="2"/><image source="a.png" width="32" height="32" trans="ff00ff"/>
  <tile id="1" type="wall"><objectgroup><object id="1" x="1" y="2" width="3" height="4"/></objectgroup>
  <animation><frame tileid="1" duration="100"/><frame tileid="0" duration="50"/></animation></tile></tileset>
<group opacity="0.5" tintcolor="#80ff0000" offsetx="3"><layer width="2" height="2" parallaxx="0.5">
  <data encoding="csv"><chunk x="-2" y="0" width="2" height="2">1,2,2684354563,0</chunk></data></layer></group>
<layer width="2" height="2"><data encoding="base64"><chunk x="0" y="0" width="1" height="1">AgAAAA==</chunk></data></layer>
<imagelayer repeatx="1"><image source="a.png"/></imagelayer>
<objectgroup><object id="2" gid="2" x="9" y="9" width="8" height="8" rotation="30"/>
  <object id="3" x="1" y="1"><polygon points="0,0 4,1 2,5"/>
  <properties><property name="hard" type="bool" value="true"/></properties></object></objectgroup></map>"##;

const TMJ: &str = r#"{"orientation": "isometric", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 4,
"renderorder": "left-up", "tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8, "tilecount": 1,
  "columns": 0, "tiles": [{"id": 0, "image": "a.png", "x": 1, "y": 1, "width": 9, "height": 20}]}],
"layers": [{"type": "tilelayer", "width": 2, "height": 2, "data": [1, 0, 1073741825, 1]}]}"#;

const LDTK: &str = r##"{"defs": {"layers": [{"uid": 2, "identifier": "a", "parallaxFactorX": 0.5,
  "intGridValues": [{"value": 1, "identifier": "wall"}]}],
  "tilesets": [{"uid": 1, "relPath": "a.png", "tileGridSize": 8, "spacing": 0, "padding": 0}]},
"levels": [{"identifier": "One", "worldX": 0, "worldY": 0, "pxWid": 16, "pxHei": 8, "__bgColor": "#102030",
  "fieldInstances": [], "layerInstances": [{"__identifier": "a", "__type": "IntGrid", "layerDefUid": 2,
  "__cWid": 2, "__cHei": 1, "__gridSize": 8, "__opacity": 1, "__tilesetDefUid": 1, "intGridCsv": [1, 0],
  "gridTiles": [], "autoLayerTiles": [{"px": [8, 0], "src": [8, 8], "f": 3, "t": 5, "a": 1}],
  "entityInstances": [{"__identifier": "Hero", "iid": "x", "px": [4, 4], "__pivot": [0.5, 1], "width": 8,
  "height": 8, "fieldInstances": [{"__identifier": "life", "__type": "Int", "__value": 3}]}]}]}]}"##;

const TEXTS: [&str; 5] = [
    "An office, AV|A.\tdon't\r\n3.14 -> x\n",
    "abc (אב 12|) لَا \u{202e}x\u{2067}y\u{2069} z",
    "👩‍🚀🇳🇴|👍🏽 ❤\u{fe0f}\u{200d}",
    "क्षि| 漢。e\u{301}\u{323}\u{ad}-\u{a0}\u{600}1\u{2028}\0",
    "אב גד|é ",
];

/// Writes each target's seeds to a folder of its name.
pub fn write(folder: &Path) {
    let lines: String = BMFONT.lines().map(|line| format!("<{line}/>\n")).collect();
    let xml = format!("<?xml version=\"1.0\"?>\n<font>\n{lines}</font>\n");
    let wide = |text: &str| {
        [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    };
    let styled = |style| TEXTS.map(|text| [&[style; STYLE_BYTES], text.as_bytes()].concat());
    let fonts_as_text = [&BMFONT.replace('"', ""), &xml, BMFONT_JSON].map(Vec::from);
    let sheets = [ASEPRITE, TEXTURE_PACKER, GDX, STARLING].map(Vec::from);
    for (target, seeds) in [
        ("bmfont", [&fonts_as_text[..], &[wide(BMFONT), binary_font()]].concat()),
        ("font", fonts()),
        ("image", [pngs(), jpegs(), other_images()].concat()),
        ("layout", [0, 0x14, 0xd5, 0x5a].map(styled).concat()),
        ("level", [TMX, TMJ, LDTK].map(Vec::from).into()),
        ("sheet", [&sheets[..], &[wide(TEXTURE_PACKER)]].concat()),
    ] {
        for (index, seed) in seeds.iter().enumerate() {
            fs::write(folder.join(target).join(format!("seed-{index}")), seed).unwrap();
        }
    }
}

/// Fonts with colours, and the first again as both faces of a collection.
fn fonts() -> Vec<Vec<u8>> {
    const HEADER: &[u8] = b"ttcf\0\x01\0\0\0\0\0\x02\0\0\0\x14\0\0\0\x14";
    let mut fonts = quadrille::fuzz::color_fonts();
    let mut face = fonts[0].clone();
    let tables = face[5].into();
    for record in face[12..].as_chunks_mut::<16>().0.iter_mut().take(tables) {
        let offset = &mut record.as_chunks_mut().0[2];
        *offset = (u32::from_be_bytes(*offset) + HEADER.len() as u32).to_be_bytes();
    }
    fonts.push([HEADER, &face].concat());
    fonts
}

fn binary_font() -> Vec<u8> {
    let block = |kind, data: &[u8]| [&[kind, data.len() as u8, 0, 0, 0], data].concat();
    let letter = [65, 0, 0, 0, 0, 0, 0, 0, 5, 0, 7, 0, 0, 0, 1, 0, 6, 0, 0, 15];
    [
        b"BMF\x03".to_vec(),
        block(1, b"\x08\0\x40\0\x64\0\x01\0\0\0\0\0\0\0Seed\0"),
        block(2, &[10, 0, 8, 0, 32, 0, 32, 0, 1, 0, 0, 0, 0, 0, 0]),
        block(3, b"page.png\0"),
        block(4, &letter),
        block(5, &[65, 0, 0, 0, 65, 0, 0, 0, 255, 255]),
    ]
    .concat()
}

fn other_images() -> Vec<Vec<u8>> {
    let (mut webp, mut gif) = (Vec::new(), Vec::new());
    let rgba = samples(8 * 3 * 4);
    image_webp::WebPEncoder::new(&mut webp)
        .encode(&rgba, 8, 3, image_webp::ColorType::Rgba8)
        .unwrap();
    let mut encoder = gif::Encoder::new(&mut gif, 8, 3, &samples(12)).unwrap();
    for dispose in [gif::DisposalMethod::Background, gif::DisposalMethod::Previous] {
        let frame = gif::Frame::from_indexed_pixels(2, 2, [0, 1, 2, 3], Some(1));
        encoder.write_frame(&gif::Frame { dispose, left: 3, delay: 5, ..frame }).unwrap();
    }
    drop(encoder);
    vec![webp, gif, qoi::encode_to_vec(&rgba, 8, 3).unwrap(), aseprite()]
}

/// Two indexed frames, with a group, a tile map, a raw and a linked cel, and a tag.
fn aseprite() -> Vec<u8> {
    let words = |values: &[u16]| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
    let sized = |body: Vec<u8>| [(body.len() as u32 + 4).to_le_bytes().to_vec(), body].concat();
    let chunk = |head: &[u16], rest: &[u8]| sized([&words(head), rest].concat());
    // A stored block of zlib with no checksum, so that changed bytes are still read.
    let packed = |bytes: &[u8]| {
        let len = bytes.len() as u16;
        [&[0x78, 1, 1], &words(&[len, !len])[..], bytes].concat()
    };
    let layer =
        |kind, depth, blend| chunk(&[0x2004, 1, kind, depth, 0, 0, blend, 200, 0, 0, 0, 0], &[]);
    let cel = |layer, kind: u8, data: &[u8]| {
        chunk(&[0x2005, layer, 1, 0], &[&[255, kind, 0, 0, 0, 0, 0, 0, 0, 0], data].concat())
    };
    let frame =
        |chunks: &[Vec<u8>]| chunk(&[0xf1fa, chunks.len() as u16, 50, 0, 0, 0], &chunks.concat());
    let tiles = words(&[1, 1, 32, 0xff, 0, 0, 0x8000, 0, 0x4000, 0, 0x2000, 0, 0, 0, 0, 0]);
    let first = frame(&[
        chunk(&[4, 1, 0x400], &samples(12)),
        chunk(
            &[0x2023, 0, 0, 6, 0, 2, 0, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 15, 0],
            &packed(&samples(8)),
        ),
        layer(1, 0, 1),
        layer(2, 1, 0),
        layer(0, 1, 12),
        chunk(&[0x2018, 1, 0, 0, 0, 0, 0, 1], &[0; 15]),
        cel(1, 3, &[tiles, packed(&[1, 0, 0, 0xa0])].concat()),
        cel(2, 0, &[2, 0, 1, 0, 1, 2]),
    ]);
    let mut header = words(&[0xa5e0, 2, 4, 2, 8, 3]);
    header.resize(124, 0);
    sized([header, first, frame(&[cel(2, 1, &[0, 0])])].concat())
}

fn samples(len: usize) -> Vec<u8> {
    (0..len).map(|at| (at * at / 7) as u8).collect()
}

fn pngs() -> Vec<Vec<u8>> {
    use png::BitDepth::{Eight, One, Sixteen, Two};
    use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
    let encode = |(color, depth): (png::ColorType, png::BitDepth)| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 8, 3);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == Indexed {
            encoder.set_palette(samples(12));
            encoder.set_trns(samples(2));
        } else if color == Rgba {
            encoder.set_animated(1, 0).unwrap();
        }
        let pixels = samples(3 * color.samples() * depth as usize);
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        bytes
    };
    [(Grayscale, One), (Indexed, Two), (GrayscaleAlpha, Eight), (Rgb, Sixteen), (Rgba, Eight)]
        .map(encode)
        .into()
}

fn jpegs() -> Vec<Vec<u8>> {
    use jpeg_encoder::ColorType::{Cmyk, CmykAsYcck, Luma, Rgb};
    const TURNED: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let encode = |index: usize| {
        let mut bytes = Vec::new();
        let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, 40);
        encoder.set_progressive(index >= 4);
        encoder.set_optimized_huffman_tables(index.is_multiple_of(3));
        encoder.set_restart_interval((index % 3) as u16);
        encoder.set_sampling_factor([SamplingFactor::R_4_2_0, SamplingFactor::R_4_4_4][index % 2]);
        encoder.add_exif_metadata(TURNED).unwrap();
        let color = [Rgb, Luma, Cmyk, CmykAsYcck][index % 4];
        encoder.encode(&samples(17 * 9 * 4), 17, 9, color).unwrap();
        bytes
    };
    (0..8).map(encode).collect()
}
