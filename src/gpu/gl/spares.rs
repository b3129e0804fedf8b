//! Textures that have been freed, kept empty for the next that is asked for.
//!
//! miniquad keeps an entry for every texture that was ever made, so a program that makes one in each
//! frame would grow without end.

use miniquad::{RenderPass, TextureAccess, TextureId, TextureParams, TextureSource};

use super::Raw;

#[derive(Default)]
pub(super) struct Spares {
    textures: Vec<TextureId>,
    passes: Vec<RenderPass>,
}

impl Spares {
    /// Reuses a spare texture or creates one. All that are not targets have one format, so any spare fits.
    pub fn texture(&mut self, raw: Raw, params: TextureParams) -> TextureId {
        let Some(texture) = self.textures.pop() else {
            return raw.new_texture(TextureAccess::Static, TextureSource::Empty, params);
        };
        renew(raw, texture, params);
        texture
    }

    pub fn free_texture(&mut self, raw: Raw, texture: TextureId) {
        super::calls::empty_mipmaps(raw, texture);
        raw.texture_resize(texture, 1, 1, None);
        self.textures.push(texture);
    }

    pub fn pass(&mut self, raw: Raw, params: TextureParams) -> RenderPass {
        let format = |pass: &RenderPass| raw.texture_params(raw.render_pass_texture(*pass)).format;
        let Some(index) = self.passes.iter().rposition(|pass| format(pass) == params.format) else {
            let texture = raw.new_render_texture(params);
            return raw.new_render_pass(texture, None);
        };
        let pass = self.passes.swap_remove(index);
        let texture = raw.render_pass_texture(pass);
        renew(raw, texture, params);
        pass
    }

    pub fn free_pass(&mut self, raw: Raw, pass: RenderPass) {
        raw.texture_resize(raw.render_pass_texture(pass), 1, 1, None);
        self.passes.push(pass);
    }
}

fn renew(raw: Raw, texture: TextureId, params: TextureParams) {
    raw.texture_resize(texture, params.width, params.height, None);
    set_sampler(raw, texture, params);
}

pub fn set_sampler(raw: Raw, texture: TextureId, params: TextureParams) {
    raw.texture_set_min_filter(texture, params.min_filter, params.mipmap_filter);
    raw.texture_set_mag_filter(texture, params.mag_filter);
    raw.texture_set_wrap(texture, params.wrap, params.wrap);
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use miniquad::GlContext;

    use super::*;
    use crate::app::{Config, Headless};

    #[test]
    fn a_texture_in_every_frame_takes_one_entry_of_miniquads_table() {
        // Only for its OpenGL context.
        let _current = Headless::new(Config::new().size(1, 1)).unwrap();
        let (raw, mut spares) = (&mut GlContext::new(), Spares::default());
        let mut frame = |side: u32| {
            let params = TextureParams { width: side, height: side, ..TextureParams::default() };
            let (texture, pass) = (spares.texture(raw, params), spares.pass(raw, params));
            assert_eq!(miniquad::RenderingBackend::texture_size(raw, texture), (side, side));
            spares.free_texture(raw, texture);
            spares.free_pass(raw, pass);
            (texture, pass)
        };
        let first = frame(3);
        assert!((4..40).all(|side| frame(side) == first));
    }
}
