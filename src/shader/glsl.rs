//! A variant's shaders in GLSL.

use std::fmt::Write;

use super::assemble::{ShaderStage, Varying, files};
use super::material;
use crate::assets::material::{Code, PREFIX, Type, Uniform};
use crate::batch::Variant;

const PRECISION: &str = files!("glsl/precision.glsl");

impl Variant {
    /// The vertex and the fragment shader, for this `#version` and perhaps a material.
    pub(crate) fn glsl(self, version: &str, code: Option<&Code>) -> [String; 2] {
        [ShaderStage::Vertex, ShaderStage::Fragment].map(|stage| {
            let mut text = format!("#version {version}\n{PRECISION}");
            if let Some(code) = code {
                text += &preamble(code, stage);
                text += if material::is_called(code, stage) { &code.text } else { "" };
                text += &material::hooks(code);
            }
            text += &self.macros(code);
            text += files!("glsl/prelude.glsl");
            text + &self.glsl_interface(stage, code) + &self.bodies(stage, code)
        })
    }

    /// The inputs and outputs of a stage.
    fn glsl_interface(self, stage: ShaderStage, code: Option<&Code>) -> String {
        let mut text = String::new();
        let direction = if stage == ShaderStage::Vertex { "out" } else { "in" };
        for Varying { name, ty, is_flat } in self.varyings(code) {
            let _ =
                writeln!(text, "{}{direction} {ty} {name};", if is_flat { "flat " } else { "" });
        }
        if stage == ShaderStage::Fragment {
            return text + "out vec4 output_color;\n";
        }
        for (name, format) in self.inputs() {
            let _ = writeln!(text, "in vec{} {name};", format.components());
        }
        // A record must land on the same pixels in every variant.
        text + "invariant gl_Position;\n"
    }
}

/// The declarations that come before a material's source.
fn preamble(code: &Code, stage: ShaderStage) -> String {
    let mut text = material::api(code, stage) + "vec4 source_at(vec2 uv);\n";
    for Uniform { name, ty, length, .. } in &code.uniforms {
        let storage = if *ty == Type::Texture { "uniform " } else { "" };
        let length = length.map_or(String::new(), |length| format!("[{length}]"));
        let _ = writeln!(text, "{storage}{} {PREFIX}{name}{length};", ty.name());
    }
    text
}

/// How many lines of either stage come before a material's source.
pub(crate) fn lines_before_source(code: &Code) -> usize {
    1 + PRECISION.lines().count() + preamble(code, ShaderStage::Fragment).lines().count()
}
