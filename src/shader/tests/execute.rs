//! Runs the MSL on the CPU, with the stand-in for Metal's library.

use bytemuck::bytes_of;
use glam::{Vec4, vec2, vec4};

use super::corpus::{self, general};
use super::tools::{planted, run_msl};
use crate::app::{Config, Headless};
use crate::assets::Material;
use crate::batch::Variant;
use crate::math::{Color, Rect};
use crate::shader::Rows;
use crate::stream::{BulkSprite, Features, Kind, Meta, Options, Quad, Tail};

/// Calls a material's own function.
const SHOW_FRAGMENT: &str =
    "glsl::fragment_stage::Stage stage = {}; show(stage.author0fragment({}));";

/// Declares `u`, for a surface of 64 by 32 pixels that is all in view.
fn uniforms(rows: &[(usize, Vec4)], [offset, stride, length]: [usize; 3]) -> String {
    let surface = [
        (Rows::PROJECTION, vec4(2.0 / 64.0, 2.0 / 32.0, -1.0, -1.0)),
        (Rows::VIEW, vec4(64.0, 32.0, 0.0, 0.0)),
        (Rows::BATCH, vec4(Options::CLIPS.bits() as f32, 0.0, 0.0, 0.0)),
    ];
    let rows = surface
        .iter()
        .chain(rows)
        .map(|(at, row)| format!("u.rows[{at}] = float4{:?};\n", (row.x, row.y, row.z, row.w)));
    let rows: String = rows.collect();
    format!("Uniforms u = {{}};\n{rows}u.instances = uint4({offset}, {stride}, {length}, 0);\n")
}

/// Declares an array of words.
fn buffer(name: &str, bytes: &[u8]) -> String {
    let words: Vec<_> =
        bytes.as_chunks().0.iter().map(|it| format!("{}u", u32::from_le_bytes(*it))).collect();
    format!("uint {name}[] = {{{}}};\n", words.join(", "))
}

/// Clang cannot bind a reference to a struct across address spaces, and a CPU has only one.
fn run(source: &str, main: &str) -> Vec<[f32; 4]> {
    let flat = "#include <metal_stdlib>\n#undef constant\n#undef device\n#define constant const\n#define device\n";
    run_msl(&planted(source, "#include <metal_stdlib>\n", flat), main)
}

/// Metal's clip space has y up.
fn clip_space(x: f32, y: f32) -> [f32; 4] {
    [x / 32.0 - 1.0, 1.0 - y / 16.0, 0.0, 1.0]
}

/// The second of two narrow records, behind three words of something else: its top left and bottom
/// right corners, its colour, its custom data, its light mask and its clip.
fn second_record(source: &str, has_tail: bool) -> Vec<[f32; 4]> {
    let meta = Meta::new(Kind::Solid);
    let quad =
        Quad { rect: [8.0, 4.0, 24.0, 12.0], source: [0; 4], color: [255, 0, 255, 255], meta };
    let tail = Tail { custom: [1.0, 2.0, 3.0, 4.0], light_mask: 0x0005_8001, branch: 1 };
    let instance = [bytes_of(&quad), if has_tail { bytes_of(&tail) } else { &[] }].concat();
    let bytes = [&vec![0x41; 12 + instance.len()], &instance[..], &[0x41; 128]].concat();
    let main = uniforms(&[], [12, instance.len(), size_of::<Quad>()])
        + &buffer("records", &bytes)
        + "Interpolants a = vertexShader(u, records, 1, 0), b = vertexShader(u, records, 1, 2);
           show(a.position); show(b.position); show(a.v_color); show(a.v_custom);
           show(float4(a.v_light_mask)); show(a.v_clip);";
    run(source, &main)
}

fn second_record_with(custom: [f32; 4], mask: u32) -> [[f32; 4]; 6] {
    let color = [1.0, 0.0, 1.0, 1.0];
    [clip_space(8.0, 4.0), clip_space(24.0, 12.0), color, custom, [mask as f32; 4], [0.0; 4]]
}

fn plain_material() -> String {
    general(Features::LIT).msl(Some(&corpus::code("vec4 fragment(Fragment f) { return f.color; }")))
}

#[test]
fn a_record_and_its_tail_are_read_at_an_offset() {
    let source = plain_material();
    assert_eq!(second_record(&source, true), second_record_with([1.0, 2.0, 3.0, 4.0], 0x0005_8001));
    assert_eq!(second_record(&source, false), second_record_with([0.0; 4], 0));
}

#[test]
fn each_fault_in_reading_a_record_is_found() {
    for (right, wrong) in [
        ("float4(1.0, -1.0, 1.0, 1.0)", "float4(1.0)"),
        ("uniforms.instances.x + ", ""),
        ("if (length > 32) ", ""),
        ("if (length < stride) ", ""),
        ("readByte4(record + 6)", "readByte4(record + 5)"),
    ] {
        let found = second_record(&planted(&plain_material(), right, wrong), false);
        assert_ne!(found, second_record_with([0.0; 4], 0), "{right}");
    }
}

#[test]
fn a_bulk_sprite_finds_its_frame_in_the_second_row_of_the_table() {
    let variant = Variant::of(Features::BULK | Features::SNAP);
    let sprite = BulkSprite { frame: 257, scale: 2.0, ..BulkSprite::at(vec2(20.0, 10.0)) };
    let mut table = vec![[0u16; 8]; 258];
    table[257][..4].copy_from_slice(&[300, 2, 308, 6]);
    let rows = [(Rows::of(variant, None).placement, vec4(1.0, 0.0, 0.0, 1.0))];
    let main = uniforms(&rows, [20, 20, 20])
        + &buffer("sprites", &[&[0x41; 20], bytes_of(&sprite)].concat())
        + &buffer("table", bytemuck::cast_slice(&table))
        + "for (uint i = 0; i < 3; i += 2) show(vertexShader(u, sprites, 0, (uchar4*)table, i).position);";
    let source = variant.msl(None);
    assert_eq!(run(&source, &main), [clip_space(12.0, 6.0), clip_space(28.0, 14.0)]);
}

#[test]
fn a_material_gets_its_uniforms_and_each_of_its_textures() {
    let source = "uniform sampler2D first, second;
        uniform vec2 pairs[2];
        uniform int count[1];
        vec4 fragment(Fragment f) {
            return vec4(texture(first, f.uv).r, texture(second, f.uv).r, pairs[1].y + float(count[0]), 1);
        }";
    let material = Material::new(source).unwrap();
    let material =
        material.uniform("pairs", [vec2(1.0, 2.0), vec2(3.0, 4.0)]).uniform("count", [-70_000]);
    let code = Some(&material.shader.code);
    let setting = Rows::of(general(Features::NONE), code).setting;
    let mut rows: Vec<_> = (setting + 1..).zip(material.values.iter().copied()).collect();
    rows.push((setting, Vec4::ONE));
    let slots = 0..general(Features::NONE).images(code).len();
    let textures: String =
        slots.map(|slot| format!(", {{float4({slot}, 0, 0, 1)}}, {{}}")).collect();
    let main = uniforms(&rows, [0; 3])
        + &format!(
            "Interpolants in = {{}}; in.v_meta = {}; in.v_uv = float4(0, 0, 1, 1); in.v_clip = float4(-1, -1, 1, 1);
             show(fragmentShader(u, in{textures}));",
            Kind::Solid as u32
        );
    assert_eq!(run(&general(Features::NONE).msl(code), &main), [[6.0, 7.0, -69_996.0, 1.0]]);
}

#[test]
fn each_idiom_means_in_msl_what_it_does_in_glsl() {
    let mut headless = Headless::new(Config::new().size(4, 4)).unwrap();
    for (name, source) in corpus::idioms() {
        let material = Material::new(&source).unwrap();
        let image = headless.render(|canvas| {
            canvas.material(&material).draw_rect(Rect::new(0.0, 0.0, 4.0, 4.0), Color::RED);
        });
        assert_eq!(image.unwrap().pixel(2, 2), [255; 4], "{name}: {:?}", material.error());

        let source = general(Features::NONE).msl(Some(&material.shader.code));
        assert_eq!(run_msl(&source, SHOW_FRAGMENT), [[1.0; 4]], "{name}");
    }
}

#[test]
fn a_translation_that_changes_the_meaning_is_found() {
    let (_, source) =
        corpus::idioms().into_iter().find(|it| it.0.ends_with("parameters.glsl")).unwrap();
    let source =
        planted(&general(Features::NONE).msl(Some(&corpus::code(&source))), "thread vec2&", "vec2");
    assert_eq!(run_msl(&source, SHOW_FRAGMENT), [[0.0, 0.0, 0.0, 1.0]]);
}
