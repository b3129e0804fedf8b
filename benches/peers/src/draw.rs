//! The scenes on macroquad, call for call as `../../scenes/draw.rs` has them on Quadrille.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

use crate::workload::{
    self, FONT_SIZE, SHADERS, STACK, Scene, TEXTURE_COUNT, TEXTURE_SIDE, Workload,
};

const RULE_COLOR: Color = Color::from_rgba(200, 200, 200, 255);

pub struct Assets {
    textures: [Texture2D; TEXTURE_COUNT],
    font: Font,
    materials: [Material; 2],
}

impl Assets {
    pub fn load(font: &[u8]) -> Self {
        let side = TEXTURE_SIDE as u16;
        let texture = |index| Texture2D::from_rgba8(side, side, &workload::texture(index));
        let mut font =
            load_ttf_font_from_bytes(font).expect("BENCH_FONT should be a TrueType file");
        font.set_filter(FilterMode::Linear);
        Self { textures: std::array::from_fn(texture), font, materials: SHADERS.map(material) }
    }
}

fn material(color: &str) -> Material {
    let vertex = "#version 100
        attribute vec3 position;
        attribute vec2 texcoord;
        uniform mat4 Model, Projection;
        varying lowp vec2 uv;
        void main() { uv = texcoord; gl_Position = Projection * Model * vec4(position, 1.0); }";
    let fragment = &format!(
        "#version 100
        uniform sampler2D Texture;
        varying lowp vec2 uv;
        void main() {{ lowp vec4 t = texture2D(Texture, uv); gl_FragColor = {color}; }}"
    );
    let alpha = BlendValue::SourceAlpha;
    let blend = BlendState::new(
        Equation::Add,
        BlendFactor::Value(alpha),
        BlendFactor::OneMinusValue(alpha),
    );
    let pipeline_params = PipelineParams { color_blend: Some(blend), ..Default::default() };
    let params = MaterialParams { pipeline_params, ..Default::default() };
    load_material(ShaderSource::Glsl { vertex, fragment }, params).expect("the shader is valid")
}

pub fn frame(assets: &Assets, workload: &Workload) {
    let Assets { textures, font, materials } = assets;
    let text = TextParams { font: Some(font), font_size: FONT_SIZE as u16, ..Default::default() };
    let sprite = |rotation| DrawTextureParams {
        dest_size: Some(vec2(8.0, 8.0)),
        rotation,
        ..Default::default()
    };

    // macroquad places a sprite by its top left corner, and text by its baseline.
    match workload.scene {
        Scene::Empty => {}
        Scene::Sprites => {
            for body in &workload.bodies {
                let (x, y) = (body.x - 4.0, body.y - 4.0);
                draw_texture_ex(&textures[0], x, y, body.color.into(), sprite(body.rotation));
            }
        }
        Scene::Interleaved => {
            for (body, texture) in workload.bodies.iter().zip(textures.iter().cycle()) {
                draw_texture_ex(texture, body.x - 4.0, body.y - 4.0, WHITE, sprite(0.0));
            }
        }
        Scene::Text | Scene::TextChanging => {
            for (x, y, line) in workload.lines() {
                draw_text_ex(line, x, y + FONT_SIZE, text.clone());
            }
        }
        Scene::Ui => {
            for widget in &workload.widgets {
                let (x, y) = (widget.x, widget.y);
                draw_rectangle(x, y, 39.0, 10.0, widget.color.into());
                draw_line(x, y + 9.5, x + 39.0, y + 9.5, 1.0, RULE_COLOR);
                draw_texture_ex(&textures[0], x + 1.0, y + 1.0, WHITE, sprite(0.0));
                draw_text_ex(&widget.label, x + 11.0, y + FONT_SIZE, text.clone());
            }
        }
        Scene::Unbatchable => {
            let (count, [x, y]) = STACK;
            for material in materials.iter().cycle().take(count) {
                gl_use_material(material);
                draw_texture_ex(&textures[0], x - 4.0, y - 4.0, WHITE, sprite(0.0));
            }
            gl_use_default_material();
        }
        Scene::Shapes => {
            for body in &workload.bodies {
                draw_circle(body.x, body.y, 4.0, body.color.into());
            }
        }
    }
}
