//! Bloom: what is brighter than a threshold is halved in size again and again, and the halves are
//! added back up, which spreads it far at little cost.

use quadrille::Result;
use quadrille::prelude::*;

const LEVELS: u32 = 5;

/// A 3x3 tent filter from four samples, which can also drop what is dim.
const BLUR: &str = "
    #pragma premultiplied
    uniform float threshold;

    vec3 bright(vec2 uv) {
        vec3 color = source_at(uv).rgb;
        float peak = max(color.r, max(color.g, color.b));
        return color * max(peak - threshold, 0.0) / max(peak, 0.0001);
    }

    vec4 fragment(Fragment f) {
        vec2 a = f.texel;
        vec2 b = vec2(a.x, -a.y);
        vec3 sum = bright(f.uv + a) + bright(f.uv - a) + bright(f.uv + b) + bright(f.uv - b);
        return vec4(sum * 0.25, 1.0);
    }";

pub struct Glow {
    /// The scene, then each half.
    targets: Vec<RenderTarget>,
    blur: Material,
}

impl Glow {
    pub fn new() -> Result<Self> {
        Ok(Self { targets: Vec::new(), blur: Material::new(BLUR)? })
    }

    /// Draws what `scene` does, and adds a glow of `strength` around all above `threshold`.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        threshold: f32,
        strength: f32,
        scene: impl FnOnce(&mut Canvas),
    ) -> Result<()> {
        let pixels = (canvas.size() * canvas.scale()).round().max(Vec2::ONE);
        if self.targets.first().is_none_or(|scene| scene.size() != pixels) {
            let sizes = (0..=LEVELS).map(|level| (pixels.as_uvec2() >> level).max((1, 1).into()));
            let float = |w, h| RenderTarget::with_format(w, h, TargetFormat::Rgba16Float);
            self.targets = sizes.map(|size| float(size.x, size.y)).collect::<Result<_>>()?;
        }

        let scale = Affine2::from_scale(Vec2::splat(canvas.scale()));
        scene(canvas.target(&self.targets[0]).transform(scale));
        for (level, pair) in self.targets.windows(2).enumerate() {
            let blur = self.blur.uniform("threshold", if level == 0 { threshold } else { 0.0 });
            let half = canvas.target(&pair[1]);
            half.clear(Color::BLACK);
            cover(half.material(&blur), &pair[0], 1.0);
        }
        for pair in self.targets[1..].windows(2).rev() {
            cover(canvas.target(&pair[0]).blend(Blend::Add).material(&self.blur), &pair[1], 1.0);
        }
        cover(canvas, &self.targets[0], 1.0);
        cover(canvas.blend(Blend::Add), &self.targets[1], strength);
        Ok(())
    }
}

fn cover(canvas: &mut Canvas, with: &RenderTarget, opacity: f32) {
    let all = Sprite::top_left(Vec2::ZERO).size(canvas.size());
    canvas.draw_sprite(with.texture(), all.tint(Color::WHITE.with_alpha(opacity)));
}
