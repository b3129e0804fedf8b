//! The scenes on Quadrille, with one call for each object. `../peers/src/draw.rs` has them on macroquad.

use std::f32::consts::TAU;

use quadrille::prelude::*;
use quadrille::{Error, Result};

use crate::workload::{
    self, CELL_BACKGROUND, COLUMNS, SHADERS, STACK, Scene, TEXTURE_COUNT, TEXTURE_SIDE, Workload,
    faded,
};

const SPRITE_SIZE: Vec2 = vec2(8.0, 8.0);
const RULE_COLOR: Color = Color::rgba8(200, 200, 200, 255);

pub struct Assets {
    textures: Vec<Texture>,
    text: TextStyle,
    materials: Vec<Material>,
}

impl Assets {
    pub fn load(scene: Scene) -> Result<Self> {
        let image = |index| Image::from_rgba(TEXTURE_SIDE, TEXTURE_SIDE, workload::texture(index));
        let font = Font::from_bytes(&scene.font().map_err(Error::other)?)?;
        let source =
            |color| format!("vec4 fragment(Fragment f) {{ vec4 t = f.color; return {color}; }}");
        Ok(Self {
            textures: (0..TEXTURE_COUNT)
                .map(|i| image(i).map(Texture::new))
                .collect::<Result<_>>()?,
            text: TextStyle::new(scene.font_size()).font(&font),
            materials: SHADERS
                .iter()
                .map(|color| Material::new(&source(color)))
                .collect::<Result<_>>()?,
        })
    }
}

pub fn frame(canvas: &mut Canvas, assets: &Assets, workload: &Workload) {
    let Assets { textures, text, materials } = assets;
    match workload.scene {
        Scene::Empty => {}
        Scene::Sprites => {
            let texture = &textures[0];
            for body in &workload.bodies {
                let sprite = Sprite::at(vec2(body.x, body.y)).size(SPRITE_SIZE);
                canvas.draw_sprite(texture, sprite.rotation(body.rotation).tint(body.color.into()));
            }
        }
        Scene::Interleaved => {
            for (body, texture) in workload.bodies.iter().zip(textures.iter().cycle()) {
                canvas.draw_sprite(texture, Sprite::at(vec2(body.x, body.y)).size(SPRITE_SIZE));
            }
        }
        Scene::Text | Scene::TextChanging | Scene::Code => {
            for (x, y, line) in workload.lines() {
                canvas.draw_text(line, vec2(x, y), text);
            }
        }
        Scene::Ui => {
            for widget in &workload.widgets {
                let at = vec2(widget.x, widget.y);
                canvas.draw_rect(Rect::new(at.x, at.y, 39.0, 10.0), Color::from(widget.color));
                canvas.draw_line(at + vec2(0.0, 9.5), at + vec2(39.0, 9.5), 1.0, RULE_COLOR);
                canvas.draw_sprite(&textures[0], Sprite::top_left(at + 1.0).size(SPRITE_SIZE));
                canvas.draw_text(&widget.label, at + vec2(11.0, 0.0), text);
            }
        }
        Scene::Unbatchable => {
            let (count, at) = STACK;
            for material in materials.iter().cycle().take(count) {
                canvas
                    .material(material)
                    .draw_sprite(&textures[0], Sprite::at(at.into()).size(SPRITE_SIZE));
            }
        }
        Scene::Shapes => {
            for body in &workload.bodies {
                canvas.draw_circle(vec2(body.x, body.y), 4.0, Color::from(body.color));
            }
        }
        Scene::Horde => {
            for corner in Workload::tiles() {
                canvas.draw_sprite(&textures[7], Sprite::top_left(corner.into()));
            }
            for (index, body) in workload.bodies.iter().enumerate() {
                let (x, y) = (body.x, body.y);
                canvas.draw_ellipse(
                    vec2(x, y + 12.0),
                    vec2(10.0, 4.0),
                    Color::BLACK.with_alpha(0.4),
                );
                canvas.draw_sprite(
                    &textures[index % 7],
                    Sprite::at(vec2(x, y)).size(Vec2::splat(24.0)),
                );
                let bar = |length| Rect::new(x - 10.0, y - 16.0, length, 3.0);
                canvas.draw_rect(bar(20.0), Color::BLACK);
                canvas.draw_rect(bar(body.rotation * 3.0), Color::from(body.color));
                if index % 10 == 0 {
                    canvas.draw_text(
                        &workload.widgets[index / 10].label,
                        vec2(x - 10.0, y - 30.0),
                        text,
                    );
                }
            }
        }
        Scene::Asteroids => {
            let corners: [_; 7] =
                std::array::from_fn(|at| Vec2::from_angle(at as f32 * TAU / 7.0) * 12.0);
            for body in &workload.bodies {
                let (center, turn) = (vec2(body.x, body.y), Vec2::from_angle(body.rotation));
                let paint = Paint::fill(body.color.into()).border(1.5, Color::WHITE);
                canvas.draw_polygon(&corners.map(|corner| center + turn.rotate(corner)), paint);
            }
        }
        Scene::Sparks => {
            for body in &workload.bodies {
                let head = vec2(body.x, body.y);
                canvas.draw_line(
                    head,
                    head + Vec2::from(body.velocity) * 20.0,
                    1.5,
                    body.color.into(),
                );
            }
        }
        Scene::Smoke => {
            canvas.draw_ellipse(vec2(640.0, 360.0), vec2(200.0, 80.0), Color::WHITE);
            for body in &workload.bodies {
                let puff = Sprite::at(vec2(body.x, body.y)).size(Vec2::splat(192.0));
                canvas.draw_sprite(&textures[0], puff.tint(faded(body.color, 24).into()));
            }
        }
        Scene::Plot => {
            for (row, line) in workload.widgets.iter().enumerate() {
                let points: Vec<_> = workload.series(row).map(Vec2::from).collect();
                canvas.draw_polyline(&points, Stroke::new(2.0, faded(line.color, 200).into()));
            }
        }
        Scene::Cards => {
            for card in &workload.widgets {
                let paint = Paint::fill(card.color.into()).radius(6.0).border(1.0, Color::WHITE);
                canvas.draw_rect(Rect::new(card.x, card.y, 72.0, 20.0), paint);
                canvas.draw_text(&card.label, vec2(card.x + 8.0, card.y + 2.0), text);
            }
        }
        Scene::Terminal => {
            let mut cells = Vec::with_capacity(workload.widgets.len());
            for (row, widgets) in workload.widgets.chunks(COLUMNS).enumerate() {
                let letters = widgets.iter().zip(workload.line(row).bytes());
                cells.extend(
                    letters.map(|(it, letter)| Cell::new(letter.into()).color(it.color.into())),
                );
            }
            for cell in cells.iter_mut().step_by(3) {
                *cell = cell.background(CELL_BACKGROUND.into());
            }
            canvas.draw_cells(&cells, COLUMNS, Vec2::ZERO, text);
        }
    }
}
