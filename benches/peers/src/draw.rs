//! The scenes on macroquad, call for call as `../../scenes/draw.rs` has them on Quadrille.

use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

use crate::workload::{
    self, CELL_BACKGROUND, COLUMNS, SHADERS, STACK, Scene, TEXTURE_COUNT, TEXTURE_SIDE, Workload,
    faded,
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
        let mut font = load_ttf_font_from_bytes(font).expect("the font should be a TrueType file");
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
    let em = workload.scene.font_size();
    let text = TextParams { font: Some(font), font_size: em as u16, ..Default::default() };
    let sprite = |rotation| DrawTextureParams {
        dest_size: Some(vec2(8.0, 8.0)),
        rotation,
        ..Default::default()
    };

    let sized =
        |side| DrawTextureParams { dest_size: Some(Vec2::splat(side)), ..Default::default() };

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
        Scene::Text | Scene::TextChanging | Scene::Code => {
            for (x, y, line) in workload.lines() {
                draw_text_ex(line, x, y + em, text.clone());
            }
        }
        Scene::Ui => {
            for widget in &workload.widgets {
                let (x, y) = (widget.x, widget.y);
                draw_rectangle(x, y, 39.0, 10.0, widget.color.into());
                draw_line(x, y + 9.5, x + 39.0, y + 9.5, 1.0, RULE_COLOR);
                draw_texture_ex(&textures[0], x + 1.0, y + 1.0, WHITE, sprite(0.0));
                draw_text_ex(&widget.label, x + 11.0, y + em, text.clone());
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
        Scene::Horde => {
            for [x, y] in Workload::tiles() {
                draw_texture(&textures[7], x, y, WHITE);
            }
            for (index, body) in workload.bodies.iter().enumerate() {
                let (x, y) = (body.x, body.y);
                draw_ellipse(x, y + 12.0, 10.0, 4.0, 0.0, BLACK.with_alpha(0.4));
                draw_texture_ex(&textures[index % 7], x - 12.0, y - 12.0, WHITE, sized(24.0));
                draw_rectangle(x - 10.0, y - 16.0, 20.0, 3.0, BLACK);
                draw_rectangle(x - 10.0, y - 16.0, body.rotation * 3.0, 3.0, body.color.into());
                if index % 10 == 0 {
                    draw_text_ex(
                        &workload.widgets[index / 10].label,
                        x - 10.0,
                        y - 18.0,
                        text.clone(),
                    );
                }
            }
        }
        Scene::Asteroids => {
            for body in &workload.bodies {
                let degrees = body.rotation.to_degrees();
                draw_poly(body.x, body.y, 7, 12.0, degrees, body.color.into());
                draw_poly_lines(body.x, body.y, 7, 12.0, degrees, 1.5, WHITE);
            }
        }
        Scene::Sparks => {
            for body in &workload.bodies {
                let tail = vec2(body.x, body.y) + Vec2::from(body.velocity) * 20.0;
                draw_line(body.x, body.y, tail.x, tail.y, 1.5, body.color.into());
            }
        }
        Scene::Smoke => {
            draw_ellipse(640.0, 360.0, 200.0, 80.0, 0.0, WHITE);
            for body in &workload.bodies {
                let tint = faded(body.color, 24).into();
                draw_texture_ex(&textures[0], body.x - 96.0, body.y - 96.0, tint, sized(192.0));
            }
        }
        // macroquad has no polylines, so its joints darken.
        Scene::Plot => {
            for (row, line) in workload.widgets.iter().enumerate() {
                let color = faded(line.color, 200).into();
                workload.series(row).reduce(|from, to| {
                    draw_line(from[0], from[1], to[0], to[1], 2.0, color);
                    to
                });
            }
        }
        // It has no round corners either.
        Scene::Cards => {
            for card in &workload.widgets {
                draw_rectangle(card.x, card.y, 72.0, 20.0, card.color.into());
                draw_rectangle_lines(card.x, card.y, 72.0, 20.0, 2.0, WHITE);
                draw_text_ex(&card.label, card.x + 8.0, card.y + 14.0, text.clone());
            }
        }
        Scene::Terminal => {
            for cell in workload.widgets.iter().step_by(3) {
                draw_rectangle(cell.x, cell.y, 8.0, 16.0, CELL_BACKGROUND.into());
            }
            for (row, cells) in workload.widgets.chunks(COLUMNS).enumerate() {
                let line = workload.line(row);
                for (column, cell) in cells.iter().enumerate() {
                    let params = TextParams { color: cell.color.into(), ..text.clone() };
                    draw_text_ex(&line[column..=column], cell.x, cell.y + 12.0, params);
                }
            }
        }
    }
}
