//! The materials of the random scenes.

use quadrille::prelude::*;

use crate::screen::{Random, pattern};

const MIX: &str = "
    uniform float amount;
    uniform float across;
    uniform sampler2D map;
    vec4 fragment(Fragment f) {
        vec3 other = texture(map, f.uv * across).rgb * source_at(mix(f.uv, 1.0 - f.uv, across)).a;
        return vec4(mix(f.color.rgb, other, amount) * (1.0 - f.custom.rgb), f.color.a);
    }";

const MOVE: &str = "
    #pragma premultiplied
    uniform float across;
    vec2 vertex(Vertex v) { return v.position + vec2(30.0, -20.0) - v.custom.xy * 60.0; }
    vec4 fragment(Fragment f) { return f.color.gbra * (1.0 - 0.5 * across * f.position.y / f.screen.y); }";

/// It reads no `custom`, so each instance carries its uniforms.
const FLASH: &str = "
    uniform vec3 color;
    uniform float amount;
    vec4 fragment(Fragment f) { return vec4(mix(f.color.rgb, color, amount), f.color.a); }";

pub struct Materials {
    flash: Material,
    mix: Material,
    moving: Material,
}

impl Materials {
    pub fn new() -> Self {
        let mix = Material::new(MIX).unwrap().uniform("map", &Texture::new(pattern(3, 3)));
        Self { mix, flash: Material::new(FLASH).unwrap(), moving: Material::new(MOVE).unwrap() }
    }

    /// Without `reads_uv`, the pixels do not depend on what `f.uv` spans, or on `f.position`.
    pub fn scope<'c>(
        &self,
        random: &mut Random,
        reads_uv: bool,
        canvas: &'c mut Canvas,
    ) -> &'c mut Canvas {
        let mix = self.mix.uniform("across", f32::from(reads_uv));
        let canvas = match random.below(4) {
            0 => canvas,
            1 => canvas.material(&self.moving.uniform("across", f32::from(reads_uv))),
            2 => {
                let amount = random.range(0.0, 1.0);
                let color = Color::hsv(amount * 3600.0, 1.0, 1.0);
                canvas.material(&self.flash.uniform("amount", amount).uniform("color", color))
            }
            _ => canvas.material(&mix.uniform("amount", *random.pick(&[0.2, 0.7]))),
        };
        match random.one_in(3) {
            true => canvas,
            false => canvas.custom(Vec4::from([(); 4].map(|()| random.range(0.0, 1.0)))),
        }
    }
}
