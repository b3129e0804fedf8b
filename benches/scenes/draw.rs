//! The scenes on Quadrille, with one call for each object. `../peers/src/draw.rs` has them on macroquad.

use quadrille::prelude::*;
use quadrille::{Error, Result};

use crate::workload::{
    self, FONT_SIZE, SHADERS, STACK, Scene, TEXTURE_COUNT, TEXTURE_SIDE, Workload,
};

const SPRITE_SIZE: Vec2 = vec2(8.0, 8.0);
const RULE_COLOR: Color = Color::rgba8(200, 200, 200, 255);

pub struct Assets {
    textures: Vec<Texture>,
    text: TextStyle,
    materials: Vec<Material>,
}

impl Assets {
    pub fn load() -> Result<Self> {
        let image = |index| Image::from_rgba(TEXTURE_SIDE, TEXTURE_SIDE, workload::texture(index));
        let font = Font::from_bytes(&workload::font().map_err(Error::other)?)?;
        let source =
            |color| format!("vec4 fragment(Fragment f) {{ vec4 t = f.color; return {color}; }}");
        Ok(Self {
            textures: (0..TEXTURE_COUNT)
                .map(|i| image(i).map(Texture::new))
                .collect::<Result<_>>()?,
            text: TextStyle::new(FONT_SIZE).font(&font),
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
        Scene::Text | Scene::TextChanging => {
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
    }
}
