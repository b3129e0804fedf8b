//! The shader text around a material's source.

use std::fmt::Write;

use super::assemble::ShaderStage;
use crate::assets::material::{Code, PREFIX, Type, Uniform};

/// The declarations that precede a material's source. They have the same line count in both stages.
pub(super) fn api(code: &Code, stage: ShaderStage) -> String {
    let [vertex, premultiplied] =
        [stage == ShaderStage::Vertex, code.is_premultiplied].map(u8::from);
    format!(
        "#define QUADRILLE_VERTEX_STAGE {vertex}\n#define QUADRILLE_PREMULTIPLIED {premultiplied}\n{}",
        include_str!("../../shaders/material/api.glsl")
    )
}

/// Whether this stage calls a function of the source.
pub(super) fn is_called(code: &Code, stage: ShaderStage) -> bool {
    stage == ShaderStage::Fragment || code.has_vertex
}

/// What follows the source: macros for the library to call it by.
pub(super) fn hooks(code: &Code) -> String {
    let mut text =
        format!("\n#define MATERIAL_VERTEX {PREFIX}vertex\n#define MATERIAL_FRAGMENT(branch, f) (");
    for branch in 2..=code.branches {
        let _ = write!(text, "branch == {branch} ? {PREFIX}m{branch}fragment(f) : ");
    }
    let first = if code.branches > 0 { "m1" } else { "" };
    let _ = write!(text, "{PREFIX}{first}fragment(f))\n#define LOAD_MATERIAL_UNIFORMS(lanes)");
    for uniform in code.uniforms.iter().filter(|uniform| uniform.ty != Type::Texture) {
        for index in 0..uniform.length.unwrap_or(1) {
            let element = uniform.length.map_or(String::new(), |_| format!("[{index}]"));
            let row = 1 + uniform.place + index * uniform.ty.rows();
            let _ = write!(text, " {PREFIX}{}{element} = {};", uniform.name, load(uniform, row));
        }
    }
    text + "\n"
}

/// The GLSL that loads `uniform`: from its per-instance lanes, or else from `row` rows after the setting.
fn load(uniform: &Uniform, row: usize) -> String {
    let [a, b, c, d] = [0, 1, 2, 3].map(|offset| format!("UNIFORM(U_SETTING + {})", row + offset));
    let a = uniform.lanes.as_ref().map_or(a, |it| format!("lanes.{}", &"xyzwwww"[it.start..][..4]));
    match uniform.ty {
        Type::Float => format!("{a}.x"),
        Type::Int => format!("int({a}.x) * 65536 + int({a}.y)"),
        Type::Bool => format!("{a}.x > 0.5"),
        Type::Vec2 => format!("{a}.xy"),
        Type::Vec3 => format!("{a}.xyz"),
        Type::Vec4 | Type::Texture => a,
        Type::Mat2 => format!("mat2({a}.xy, {a}.zw)"),
        Type::Mat3 => format!("mat3({a}.xyz, {b}.xyz, {c}.xyz)"),
        Type::Mat4 => format!("mat4({a}, {b}, {c}, {d})"),
    }
}
