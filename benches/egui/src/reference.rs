//! egui_glow, on a context of its own with no window.

use std::error::Error;
use std::sync::Arc;

use egui_glow::glow::{self, HasContext};
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::ContextAttributesBuilder;
use glutin::prelude::*;
use quadrille::{Image, egui};

pub struct Reference {
    context: egui::Context,
    painter: egui_glow::Painter,
    pixels: [u32; 2],
    egl: PossiblyCurrentContext,
}

impl Reference {
    pub fn new(pixels: [u32; 2]) -> Result<Self, Box<dyn Error>> {
        // The GPU first, as `Headless` chooses.
        let mut devices: Vec<_> = Device::query_devices()?.collect();
        devices.sort_by_key(|it| it.extensions().contains("EGL_MESA_device_software"));
        // SAFETY: no handle is passed in, and the context is current for all the calls of OpenGL.
        unsafe {
            let display = devices
                .iter()
                .find_map(|it| Display::with_device(it, None).ok())
                .ok_or("no display")?;
            let template =
                ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty());
            let config = display.find_configs(template.build())?.next().ok_or("no config")?;
            let egl =
                display.create_context(&config, &ContextAttributesBuilder::new().build(None))?;
            let egl = egl.make_current_surfaceless()?;
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            let (buffer, [width, height]) =
                (Some(gl.create_renderbuffer()?), pixels.map(|it| it as i32));
            gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
            gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, width, height);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer()?));
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::RENDERBUFFER,
                buffer,
            );
            let painter = egui_glow::Painter::new(Arc::new(gl), "", None, false)?;
            Ok(Self { context: egui::Context::default(), painter, pixels, egl })
        }
    }

    /// Draws a frame and waits for the GPU, as `Headless::step` does.
    pub fn step(&mut self, input: egui::RawInput, interface: impl FnMut(&mut egui::Ui)) {
        let mut output = self.context.run_ui(input, interface);
        let meshes = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.egl.make_current_surfaceless().expect("it was current before");
        self.painter.clear(self.pixels, [0.0, 0.0, 0.0, 1.0]);
        self.painter.paint_and_update_textures(
            self.pixels,
            output.pixels_per_point,
            &meshes,
            &mut output.textures_delta,
        );
        // SAFETY: the context is current.
        unsafe { self.painter.gl().finish() };
    }

    pub fn image(&self) -> quadrille::Result<Image> {
        let rgba = self.painter.read_screen_rgba(self.pixels).as_raw().to_vec();
        Image::from_rgba(self.pixels[0], self.pixels[1], rgba)
    }
}

impl Drop for Reference {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}
