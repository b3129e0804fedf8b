//! Syntax and types.

use super::corpus::{self, general};
use super::tools::{compile_msl, link_glsl, planted};
use crate::batch::Variant;
use crate::shader::explain_msl;
use crate::stream::Features;

#[test]
fn all_msl_compiles() {
    for (name, variant, code) in corpus::programs(corpus::materials()) {
        compile_msl(&variant.msl(code.as_ref())).unwrap_or_else(|log| panic!("{name}:\n{log}"));
    }
}

#[test]
fn what_metal_would_refuse_does_not_compile() {
    let source = general(Features::LIT).msl(Some(&corpus::everything()));
    for (right, wrong, fit_error) in [
        ("stage.run();", "stage.run()", "expected ';'"),
        ("uint2(texel)", "texel", "cannot initialize a parameter"),
        ("vec4(texel, r.data.xy * texel)", "vec4(texel, r.data * 2.0)", "number of components"),
        ("vec4(texel, r.data.xy * texel)", "vec4(texel, ivec2(1))", "another type"),
        ("clamp(depth * v.local.z + v.local.w, 0.0, 1.0)", "clamp(depth, 0, 1)", "ambiguous"),
        ("vec2 coordinates", "vec2 fragment", "error"),
        ("constant float4* uniforms", "const device float4* uniforms", "cannot initialize"),
        ("#define PROTOTYPES 0", "#define PROTOTYPES 1", "cannot be redeclared"),
    ] {
        let log = compile_msl(&planted(&source, right, wrong)).expect_err(wrong);
        assert!(log.contains(fit_error), "{wrong}:\n{log}");
    }
}

#[test]
fn metals_log_has_the_authors_names_and_lines() {
    let code = corpus::code(
        "uniform float amount;
         vec2 vertex(Vertex v) { return v.position; }
         vec4 fragment(Fragment f) {
             float weight = 1.0;
             return weight(f.color)
                 + amount(2.0) + missing;
         }",
    );
    let log = compile_msl(&general(Features::NONE).msl(Some(&code))).unwrap_err();
    let explained = explain_msl(&code, &log);
    let lines: Vec<_> = explained.lines().collect();
    assert!(
        lines[0].starts_with("line 5: error: ") && lines[0].contains("'weight'"),
        "{explained}"
    );
    assert!(lines[1..].iter().all(|line| line.starts_with("line 6: error: ")), "{explained}");
    assert_eq!(lines.iter().filter(|line| line.contains("'missing'")).count(), 1, "{explained}");
    assert!(!explained.contains('0'), "a prefix is left in {explained}");
}

#[test]
fn a_mangled_source_is_translated_line_for_line() {
    for (_, source) in corpus::idioms() {
        let cuts = source.match_indices([' ', '(', ',', '=', '[']).map(|(at, _)| at).step_by(7);
        for (from, to) in cuts.clone().zip(cuts.skip(1)) {
            // The body of a macro may leave brackets open.
            let part = source[from..to].replace('\n', " ");
            let mangled = format!("#define CUT {part}\n{}{}", &source[..from], &source[to..]);
            let lines = |text: &str| text.trim_end().lines().count();
            assert_eq!(lines(&super::super::translate::translate(&mangled)), lines(&mangled));
        }
    }
}

#[test]
fn all_glsl_links_under_every_header() {
    for (name, variant, code) in corpus::programs(vec![("a material".into(), corpus::everything())])
    {
        for version in ["140", "150", "330", "300 es"] {
            let linked = link_glsl(&variant.glsl(version, code.as_ref()));
            linked.unwrap_or_else(|log| panic!("{name}, {version}:\n{log}"));
        }
    }
}

#[test]
fn glsl_that_is_too_new_for_its_header_does_not_link() {
    let [vertex, fragment] = Variant::of(Features::LIT).glsl("140", None);
    let fragment = planted(&fragment, "__VERSION__ >= 300", "1");
    assert!(link_glsl(&[vertex, fragment]).unwrap_err().contains("uintBitsToFloat"));
}
