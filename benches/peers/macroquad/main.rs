//! macroquad. `MQ_V` and `MQ_I` set the vertex and index capacity of a draw call, and `MQ_ATLAS`
//! packs the textures into one; `run` makes the tuned variants from these.

#[path = "../harness/harness.rs"]
mod harness;

use harness::Kind;
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation};
use macroquad::prelude::*;

fn conf() -> macroquad::conf::Conf {
    let mut conf = macroquad::conf::Conf::default();
    conf.miniquad_conf.window_width = 1280;
    conf.miniquad_conf.window_height = 720;
    conf.miniquad_conf.platform.swap_interval = Some(0);
    let env = |name| std::env::var(name).ok().and_then(|v| v.parse().ok());
    if let Some(vertices) = env("MQ_V") {
        conf.draw_call_vertex_capacity = vertices;
    }
    if let Some(indices) = env("MQ_I") {
        conf.draw_call_index_capacity = indices;
    }
    conf
}

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
uniform mat4 Model;
uniform mat4 Projection;
varying lowp vec2 uv;
varying lowp vec4 tint;
void main() {
    tint = color0 / 255.0;
    gl_Position = Projection * Model * vec4(position, 1.0);
    uv = texcoord;
}";

/// A material whose output is `color`, a GLSL expression of the texel `t`, over `below` times what is there.
fn material(color: &str, below: BlendFactor) -> Material {
    let fragment = format!(
        "#version 100
        uniform sampler2D Texture;
        varying lowp vec2 uv;
        varying lowp vec4 tint;
        void main() {{
            lowp vec4 t = texture2D(Texture, uv);
            gl_FragColor = {color};
        }}"
    );
    let source = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: &fragment };
    let mut params = MaterialParams::default();
    params.pipeline_params.color_blend =
        Some(BlendState::new(Equation::Add, BlendFactor::Value(BlendValue::SourceAlpha), below));
    load_material(source, params).unwrap()
}

fn draw_polyline(points: &[Vec2], width: f32, color: Color) {
    points.windows(2).for_each(|p| draw_line(p[0].x, p[0].y, p[1].x, p[1].y, width, color));
}

/// Four copies stand for an outline.
const AROUND: [(f32, f32); 4] = [(-1., -1.), (1., -1.), (-1., 1.), (1., 1.)];

#[macroquad::main(conf)]
async fn main() {
    harness::init("macroquad");
    let textures: Vec<_> = harness::textures()
        .map(|(side, texels)| Texture2D::from_rgba8(side as u16, side as u16, texels))
        .collect();
    if std::env::var("MQ_ATLAS").is_ok() {
        build_textures_atlas();
    }
    let mut font = load_ttf_font_from_bytes(&harness::font()).unwrap();
    font.set_filter(FilterMode::Linear);
    let px = harness::font_px() as u16;
    let over = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let channels =
        [material("vec4(t.r, 0.0, 0.0, t.a)", over), material("vec4(0.0, t.g, 0.0, t.a)", over)];
    let additive = material("t * tint", BlendFactor::One);

    loop {
        // macroquad itself clears to black at the start of each frame.
        let list = harness::frame();
        let gl = || unsafe { get_internal_gl() }.quad_gl;
        for (i, op) in list.ops().iter().enumerate() {
            let (color, edge): (Color, Color) = (op.color.into(), op.edge.into());
            match op.kind {
                Kind::Sprite => {
                    let params = DrawTextureParams {
                        dest_size: Some(vec2(op.w, op.h)),
                        rotation: op.a,
                        ..Default::default()
                    };
                    draw_texture_ex(
                        &textures[op.index as usize],
                        op.x - op.w / 2.,
                        op.y - op.h / 2.,
                        color,
                        params,
                    )
                }
                Kind::Rect => draw_rectangle(op.x, op.y, op.w, op.h, color),
                // macroquad has no round corners, so these are square.
                Kind::Round => {
                    draw_rectangle(op.x, op.y, op.w, op.h, color);
                    if op.b > 0. {
                        draw_rectangle_lines(op.x, op.y, op.w, op.h, 2. * op.b, edge);
                    }
                }
                Kind::Ellipse if op.w == op.h => draw_circle(op.x, op.y, op.w, color),
                Kind::Ellipse => draw_ellipse(op.x, op.y, op.w, op.h, 0., color),
                Kind::Arc => draw_arc(
                    op.x,
                    op.y,
                    24,
                    op.a - op.b,
                    op.w.to_degrees(),
                    op.b,
                    (op.h - op.w).to_degrees(),
                    color,
                ),
                Kind::Line => draw_line(op.x, op.y, op.w, op.h, op.a, color),
                Kind::Polyline => draw_polyline(list.points(op), op.a, color),
                Kind::Polygon if op.index <= harness::STAR => {
                    let p: &[Vec2] = list.points(op);
                    (0..p.len()).for_each(|k| {
                        draw_triangle(vec2(op.x, op.y), p[k], p[(k + 1) % p.len()], color)
                    });
                    draw_polyline(p, op.b, edge);
                    draw_polyline(&[p[p.len() - 1], p[0]], op.b, edge);
                }
                Kind::Curve => {
                    let p: &[Vec2] = list.points(op);
                    let along = |k| {
                        let (t, s) = (k as f32 / 24., 1. - k as f32 / 24.);
                        s * s * (s * p[0] + 3. * t * p[1]) + t * t * (3. * s * p[2] + t * p[3])
                    };
                    draw_polyline(&std::array::from_fn::<_, 25, _>(along), op.a, color)
                }
                Kind::Polygon | Kind::Path => harness::cannot(),
                Kind::Text => {
                    let draw = |dx, dy, color| {
                        let params = TextParams {
                            font: Some(&font),
                            font_size: px,
                            font_scale: op.a,
                            color,
                            ..Default::default()
                        };
                        draw_text_ex(
                            list.text(op),
                            op.x + dx,
                            op.y + dy + 0.93 * px as f32 * op.a,
                            params,
                        );
                    };
                    if op.b > 0. {
                        AROUND.iter().for_each(|(x, y)| draw(x * op.b, y * op.b, edge));
                    }
                    draw(0., 0., color)
                }
                Kind::Cells => {
                    for cell in list.ops()[i + 1..][..op.count as usize]
                        .iter()
                        .filter(|cell| cell.edge[3] > 0)
                    {
                        draw_rectangle(cell.x, cell.y, 8., 16., cell.edge.into());
                    }
                }
                Kind::Clip => {
                    gl().scissor(Some((op.x as i32, op.y as i32, op.w as i32, op.h as i32)))
                }
                Kind::Move => gl().push_model_matrix(Mat4::from_scale_rotation_translation(
                    vec3(op.a, op.a, 1.),
                    Quat::from_rotation_z(op.b),
                    vec3(op.x, op.y, 0.),
                )),
                Kind::Add => gl_use_material(&additive),
                Kind::Shader => gl_use_material(&channels[op.index as usize]),
                Kind::End if op.index == Kind::Clip as u8 => gl().scissor(None),
                Kind::End if op.index == Kind::Move as u8 => gl().pop_model_matrix(),
                Kind::End => gl_use_default_material(),
            }
        }
        harness::draw_end();
        next_frame().await
    }
}
