//! A variant's shaders in Metal's language.
//!
//! MSL has no mutable globals, so each stage is a struct: the globals of the bodies are its members,
//! and their functions its methods. An entry point fills one in and calls `run`.
//!
//! | slot | holds |
//! |---|---|
//! | buffer 0 | the uniforms, then the first instance's offset, the stride and the record's length |
//! | buffer 1 | the records or bulk sprites, which are read by instance id |
//! | buffer 2 | the frame table of bulk sprites |
//! | texture and sampler n | [`Variant::images`], less the frame table |

use std::fmt::Write;

use super::assemble::{ShaderStage, Varying, files};
use super::translate::translate;
use super::{Format, MESH_ATTRIBUTES, Rows, material};
use crate::assets::material::{Code, PREFIX, Type, Uniform};
use crate::batch::Variant;
use crate::stream::{BulkSprite, Features};

/// A `#line` puts a material's source after this line, and nothing else is numbered so high.
pub(crate) const LINES_BEFORE_SOURCE: usize = 1_000_000;

impl Variant {
    /// One source for Metal, with the entry points `vertexShader` and `fragmentShader`.
    pub(crate) fn msl(self, code: Option<&Code>) -> String {
        let mut text = String::from(files!("msl/language.metal", "msl/translated.metal"));
        let rows = Rows::of(self, code).count;
        let _ = writeln!(text, "struct Uniforms {{ float4 rows[{rows}]; uint4 instances; }};");
        text += "struct Interpolants {\n    float4 position [[position]];\n";
        for Varying { name, ty, is_flat } in self.varyings(code) {
            let _ = writeln!(text, "    {ty} {name}{};", if is_flat { " [[flat]]" } else { "" });
        }
        text += "};\n";
        let source = code.map(|code| translate(&code.text)).unwrap_or_default();
        for stage in [ShaderStage::Vertex, ShaderStage::Fragment] {
            text += &self.msl_stage(stage, code, &source);
        }
        text + &self.vertex_entry(code) + &self.fragment_entry(code)
    }

    /// The struct of a stage. It begins with the members that the entry point initialises.
    fn msl_stage(self, stage: ShaderStage, code: Option<&Code>, source: &str) -> String {
        let (name, own) = match stage {
            ShaderStage::Vertex => ("vertex_stage", files!("msl/vertex.metal")),
            ShaderStage::Fragment => ("fragment_stage", files!("msl/fragment.metal")),
        };
        let mut text = format!("namespace glsl {{\nnamespace {name} {{\n{own}struct Stage {{\n");
        text += "constant float4* uniforms;\n";
        if stage == ShaderStage::Vertex && self.has(Features::BULK) {
            text += "const device uchar4* frame_table;\n";
        }
        for image in self.msl_images(code) {
            let _ = writeln!(text, "sampler2D {image};");
        }
        for Varying { name, ty, .. } in self.varyings(code) {
            let _ = writeln!(text, "{ty} {name};");
        }
        if stage == ShaderStage::Vertex {
            text += "int gl_VertexID;\nvec4 gl_Position;\n";
            for (name, format) in self.inputs() {
                let _ = writeln!(text, "vec{} {name};", format.components());
            }
        } else {
            text += "vec4 gl_FragCoord;\nvec4 output_color;\n";
        }

        if let Some(code) = code {
            text += &material::api(code, stage);
            text.extend(code.uniforms.iter().filter(|it| it.ty != Type::Texture).map(member));
            if material::is_called(code, stage) {
                let _ = write!(text, "#line {}\n{source}\n#line 1", LINES_BEFORE_SOURCE + 1);
            }
            text += &material::hooks(code);
        }
        text += &(self.macros(code) + files!("msl/prelude.metal") + &self.bodies(stage, code));
        text += "};\n}\n}\n";

        // The stages share one text, and the second must begin as afresh as the first.
        let defined = text.lines().filter_map(|line| {
            let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("define ")?;
            Some(format!("#undef {}\n", rest.split([' ', '(']).next()?))
        });
        let undefined: String = defined.collect();
        text + &undefined
    }

    /// The names of the struct members for the variant's textures, in the order of their slots.
    fn msl_images(self, code: Option<&Code>) -> Vec<String> {
        let images = self.images(code).into_iter().filter(|name| name != "frame_table");
        images.map(|name| name.replace(['[', ']'], "")).collect()
    }

    fn vertex_entry(self, code: Option<&Code>) -> String {
        let (mut text, mut reads) = (String::new(), String::new());
        let mut parameters = vec!["constant Uniforms& uniforms [[buffer(0)]]"];
        let mut members = "uniforms.rows";
        if self.has(Features::MESH) {
            parameters.push("Attributes attributes [[stage_in]]");
            text += "struct Attributes {\n";
            for (index, (name, format)) in MESH_ATTRIBUTES.concat().into_iter().enumerate() {
                let count = format.components();
                let scalar = if format == Format::Byte4 { "uchar" } else { "float" };
                let _ = writeln!(text, "    {scalar}{count} {name} [[attribute({index})]];");
                let _ = writeln!(reads, "    stage.{name} = float{count}(attributes.{name});");
            }
            text += "};\n";
        } else {
            parameters.push("const device uint* instances [[buffer(1)]]");
            parameters.push("uint instance [[instance_id]]");
            reads = self.record_reads();
        }
        if self.has(Features::BULK) {
            parameters.push("const device uchar4* frame_table [[buffer(2)]]");
            members = "uniforms.rows, frame_table";
        }
        parameters.push("uint corner [[vertex_id]]");

        let _ = write!(
            text,
            "vertex Interpolants vertexShader(\n    {}\n) {{\n    \
             glsl::vertex_stage::Stage stage = {{{members}}};\n    \
             stage.gl_VertexID = int(corner);\n{reads}    \
             stage.run();\n    \
             Interpolants out;\n    \
             out.position = stage.gl_Position * float4(1.0, -1.0, 1.0, 1.0);\n",
            parameters.join(",\n    ")
        );
        for Varying { name, .. } in self.varyings(code) {
            let _ = writeln!(text, "    out.{name} = stage.{name};");
        }
        text + "    return out;\n}\n"
    }

    /// Reads the attributes from the buffer. Those that the instance lacks stay zero.
    fn record_reads(self) -> String {
        let mut text = String::from(
            "    uint stride = uniforms.instances.y;\n    \
             uint length = uniforms.instances.z;\n    \
             const device uint* record = instances + (uniforms.instances.x + instance * stride) / 4;\n",
        );
        let [record, tail] = self.attributes();
        for (fields, is_tail) in [(record, false), (tail, true)] {
            let mut offset = 0;
            for &(name, format) in fields {
                let (condition, start) = match is_tail {
                    true => ("if (length < stride) ".into(), "record + length / 4"),
                    false if offset < size_of::<BulkSprite>() => (String::new(), "record"),
                    false => (format!("if (length > {offset}) "), "record"),
                };
                let word = offset / 4;
                let _ = writeln!(
                    text,
                    "    {condition}stage.{name} = glsl::read{format:?}({start} + {word});"
                );
                offset += format.bytes();
            }
        }
        text
    }

    fn fragment_entry(self, code: Option<&Code>) -> String {
        let mut text = String::from(
            "fragment float4 fragmentShader(\n    \
             constant Uniforms& uniforms [[buffer(0)]],\n    \
             Interpolants in [[stage_in]]",
        );
        let mut members = String::from("uniforms.rows");
        for (slot, name) in self.msl_images(code).iter().enumerate() {
            let _ = write!(
                text,
                ",\n    texture2d<float> {name} [[texture({slot})]],\n    \
                 sampler sampler{slot} [[sampler({slot})]]"
            );
            let _ = write!(members, ", {{{name}, sampler{slot}}}");
        }
        let _ = writeln!(text, "\n) {{\n    glsl::fragment_stage::Stage stage = {{{members}}};");
        for Varying { name, .. } in self.varyings(code) {
            let _ = writeln!(text, "    stage.{name} = in.{name};");
        }
        text + "    stage.gl_FragCoord = in.position;\n    stage.run();\n    \
                return stage.output_color;\n}\n"
    }
}

/// The declaration of a material's uniform.
fn member(Uniform { name, ty, length, .. }: &Uniform) -> String {
    match length {
        Some(length) => format!("glsl::Array<{}, {length}> {PREFIX}{name};\n", ty.name()),
        None => format!("{} {PREFIX}{name};\n", ty.name()),
    }
}
