//! The materials of the random scenes, and crowds in which they take turns.

use quadrille::prelude::*;

use super::scene::{Assets, Scene};
use super::{Shot, assert_one_picture, config};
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
    uniform float unit;
    vec2 vertex(Vertex v) { return v.position + (vec2(30.0, -20.0) - v.custom.xy * 60.0) * unit; }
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
    /// One of them reads a texture with this `side`.
    pub fn new(side: u32) -> Self {
        let mix = Material::new(MIX).unwrap().uniform("map", &Texture::new(pattern(side, side)));
        Self { mix, flash: Material::new(FLASH).unwrap(), moving: Material::new(MOVE).unwrap() }
    }

    /// Without `reads_uv`, the pixels do not depend on what `f.uv` spans, or on `f.position`.
    pub fn scope<'c>(
        &self,
        random: &mut Random,
        reads_uv: bool,
        unit: f32,
        canvas: &'c mut Canvas,
    ) -> &'c mut Canvas {
        let mix = self.mix.uniform("across", f32::from(reads_uv));
        let canvas = match random.below(4) {
            0 => canvas,
            1 => canvas.material(
                &self.moving.uniform("across", f32::from(reads_uv)).uniform("unit", unit),
            ),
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

#[test]
fn draws_that_share_a_call_across_materials_give_the_same_picture() {
    // These two have the same names for different things.
    const BANDS: &str = "
        #define STEPS 3.0
        uniform float amount;
        uniform vec4 colors[2];
        float level(Fragment f) { return floor(f.custom.x * STEPS) / STEPS; }
        vec4 fragment(Fragment f) { return f.color * mix(colors[0], colors[1], level(f) * amount); }";
    let bands = Material::new(BANDS).unwrap().uniform("colors", [Color::RED, Color::CYAN]);
    let other = Material::new(&BANDS.replace("3.0", "2.0").replace("f.color *", "f.color.bgra *"));
    let other = other.unwrap().uniform("colors", [Color::WHITE, Color::GREEN]);
    let flash = Material::new(FLASH).unwrap().uniform("color", Color::GOLD);
    let (materials, assets) =
        ([flash, bands.uniform("amount", 0.9), other.uniform("amount", 0.6)], Assets::new(false));

    let mut screen = Headless::new(config().chunk_size(512)).unwrap();
    let mut metal = Headless::new(config().backend(Backend::SimulatedMetal)).unwrap();
    for seed in 0..4 {
        let draw = |canvas: &mut Canvas| Scene::draw_crowd(seed, &assets, &materials, canvas);
        let off = Shot::take(&mut screen, Batching::Off, draw);
        assert_eq!(off.stats.problems, []);
        // Only a frame that follows a crowd has the combined program.
        for (way, screen) in [("crowd", &mut screen), ("crowd-on-metal", &mut metal)] {
            let [first, second] = [(); 2].map(|()| Shot::take(screen, Batching::Merged, draw));
            assert_one_picture(&first.image, &off.image, 2, seed, way);
            assert_one_picture(&second.image, &off.image, 2, seed, way);
            assert!(seed > 0 || 3 * second.batches() < 2 * first.batches(), "{}", second.stats);
        }
    }
}
