//! What clang ignores: the entry points' attributes and address spaces, against the Rust side.

use super::corpus::{self, general};
use super::tools::planted;
use crate::assets::material::Code;
use crate::batch::Variant;
use crate::shader::{Format, Rows};
use crate::stream::Features;

/// The parts of the list that follows `start`.
fn list<'a>(source: &'a str, start: &str, end: &str, comma: char) -> Vec<&'a str> {
    let inside = source.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    let parts = inside.map_or("", |(inside, _)| inside).split(comma);
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

fn expect(what: &str, found: &[&str], wanted: &[impl AsRef<str>]) -> Result<(), String> {
    let wanted: Vec<_> = wanted.iter().map(AsRef::as_ref).collect();
    if found == wanted { Ok(()) } else { Err(format!("{what}: {found:#?} is not {wanted:#?}")) }
}

fn check(source: &str, variant: Variant, code: Option<&Code>) -> Result<(), String> {
    let members = |name| list(source, &format!("struct {name} {{"), "};", ';');
    let rows = format!("float4 rows[{}]", Rows::of(variant, code).count);
    expect("uniforms", &members("Uniforms"), &[rows.as_str(), "uint4 instances"])?;

    let uniforms = "constant Uniforms& uniforms [[buffer(0)]]";
    let records = ["const device uint* instances [[buffer(1)]]", "uint instance [[instance_id]]"];
    let table = ["const device uchar4* frame_table [[buffer(2)]]"];
    let input = match variant.has(Features::MESH) {
        true => vec!["Attributes attributes [[stage_in]]"],
        false if variant.has(Features::BULK) => [&records[..], &table].concat(),
        false => records.into(),
    };
    let wanted = [&[uniforms], &input[..], &["uint corner [[vertex_id]]"]].concat();
    let found = list(source, "\nvertex Interpolants vertexShader(", ") {", ',');
    expect("vertex entry", &found, &wanted)?;

    let attributes =
        crate::shader::MESH_ATTRIBUTES.concat().into_iter().filter(|_| variant.has(Features::MESH));
    let attributes = attributes.enumerate().map(|(index, (name, format))| {
        let ty = match format {
            Format::Float2 => "float2",
            Format::Float4 => "float4",
            Format::Byte4 => "uchar4",
            other => panic!("Metal's type for {other:?} is not known"),
        };
        format!("{ty} {name} [[attribute({index})]]")
    });
    expect("attributes", &members("Attributes"), &attributes.collect::<Vec<_>>())?;

    let mut wanted = vec![uniforms.to_owned(), "Interpolants in [[stage_in]]".into()];
    for (slot, name) in variant.images(code).iter().filter(|it| *it != "frame_table").enumerate() {
        wanted
            .push(format!("texture2d<float> {} [[texture({slot})]]", name.replace(['[', ']'], "")));
        wanted.push(format!("sampler sampler{slot} [[sampler({slot})]]"));
    }
    expect(
        "fragment entry",
        &list(source, "\nfragment float4 fragmentShader(", ") {", ','),
        &wanted,
    )?;

    // They are interpolated as in GLSL, whose compiler knows that integers must be flat.
    let [vertex, _] = variant.glsl("330", code);
    let outputs =
        vertex.lines().filter_map(|line| match line.strip_suffix(';')?.split_once("out ")? {
            ("flat ", output) => Some(format!("{output} [[flat]]")),
            (before, output) => before.is_empty().then(|| output.into()),
        });
    let wanted: Vec<_> =
        ["float4 position [[position]]".into()].into_iter().chain(outputs).collect();
    expect("varyings", &members("Interpolants"), &wanted)?;
    address_spaces(source)
}

/// Each pointer and reference must have one. Their signs are written against the type.
fn address_spaces(source: &str) -> Result<(), String> {
    let code = source.lines().filter_map(|line| line.split("//").next());
    let words: Vec<_> =
        code.flat_map(|line| line.split([' ', '(', ','])).filter(|it| !it.is_empty()).collect();
    for (index, word) in words.iter().enumerate() {
        let is_type = |ty: &str| ty.ends_with(char::is_alphanumeric) && ty != "operator";
        if word.strip_suffix(['&', '*']).is_some_and(is_type)
            && !["thread", "constant", "device"].contains(&words[index - 1])
        {
            return Err(format!("address space: `{word}` has none"));
        }
    }
    Ok(())
}

#[test]
fn every_interface_matches_the_rust_side() {
    for (name, variant, code) in corpus::programs(corpus::materials()) {
        let checked = check(&variant.msl(code.as_ref()), variant, code.as_ref());
        checked.unwrap_or_else(|fault| panic!("{name}: {fault}"));
    }
}

#[test]
fn each_fault_in_an_interface_is_found() {
    let code = corpus::everything();
    let with_input = |input| (Variant::of(input), None);
    let (material, mesh, bulk) = (
        (general(Features::LIT), Some(&code)),
        with_input(Features::MESH),
        with_input(Features::BULK),
    );
    for ((variant, code), right, wrong, what) in [
        (material, "vertexShader", "vertex_main", "vertex entry"),
        (material, "fragment float4", "float4", "fragment entry"),
        (material, "[[buffer(1)]]", "[[buffer(2)]]", "vertex entry"),
        (material, "constant Uniforms&", "device Uniforms&", "vertex entry"),
        (material, "[[texture(5)]]", "[[texture(4)]]", "fragment entry"),
        (material, "[[sampler(7)]]", "[[sampler(0)]]", "fragment entry"),
        (material, "float4 rows[", "float4 rows[1", "uniforms"),
        (material, " uint4 instances;", " uint3 instances;", "uniforms"),
        (material, "v_meta [[flat]]", "v_meta", "varyings"),
        (material, "thread F& whole", "F& whole", "address space"),
        (bulk, "[[buffer(2)]]", "[[buffer(3)]]", "vertex entry"),
        (mesh, "[[attribute(3)]]", "[[attribute(2)]]", "attributes"),
        (mesh, "uchar4 a_color", "uint4 a_color", "attributes"),
    ] {
        let fault =
            check(&planted(&variant.msl(code), right, wrong), variant, code).expect_err(wrong);
        assert!(fault.starts_with(what), "{wrong}: {fault}");
    }
}
