//! Each rule is broken in turn, and the simulator must say so.

use glam::{Affine2, vec2};

use super::*;
use crate::app::{Config, Headless};
use crate::assets::{Material, RenderTarget};
use crate::canvas::{Picture, Sprite};
use crate::gpu::Backend;
use crate::math::{Blend, Color, Rect};

/// A frame that has begun, and is ready for a good draw.
struct Scene {
    gpu: Simulator,
    pipeline: Pipeline,
    records: Buffer,
    indices: Buffer,
    texture: Rc<Texture>,
    uniforms: Vec<[u32; 4]>,
    library: Library,
}

const NORMAL: Blending = Blending::Mode(Blend::Normal);

impl Scene {
    fn new(mut gpu: Simulator) -> Self {
        let library = gpu.compile(Variant::of(Features::SPRITE), None).unwrap();
        let (records, indices) = (gpu.new_buffer(32), gpu.new_buffer(12));
        gpu.write_buffer(&records, 0, &[0; 32]);
        gpu.write_buffer(&indices, 0, &[0; 12]);
        let mut scene = Self {
            pipeline: gpu.new_pipeline(&library, PixelFormat::Bgra8, NORMAL).unwrap(),
            texture: gpu.new_texture([2; 2], PixelFormat::Rgba8, TextureUse::Plain),
            uniforms: vec![[0, 32, 32, 0]; library.rows + 1],
            records,
            indices,
            library,
            gpu,
        };
        scene.begin(Some([0.0; 4]));
        scene.draw(1);
        scene
    }

    fn begin(&mut self, background: Option<[f32; 4]>) {
        let (window, _) = self.gpu.window().unwrap();
        self.gpu.begin_pass(&window, background);
    }

    fn draw(&mut self, instance_count: usize) {
        self.gpu.draw(Command {
            pipeline: &self.pipeline,
            uniforms: bytemuck::cast_slice(&self.uniforms),
            buffers: &[&self.records],
            textures: &[(&self.texture, Sampler::default())],
            indices: &self.indices,
            index_count: 3,
            instance_count,
        });
    }

    fn next_frame(&mut self, background: Option<[f32; 4]>) {
        self.gpu.end_pass();
        self.gpu.commit();
        self.begin(background);
    }

    fn target(&mut self, format: PixelFormat) -> Rc<Texture> {
        self.gpu.new_texture([2; 2], format, TextureUse::Target)
    }
}

/// What the simulator says of a frame with `fault` in it.
fn verdict(fault: fn(&mut Scene)) -> Result<()> {
    let _context = Headless::new(Config::new()).unwrap();
    let simulator = Simulator::new([8, 8]).unwrap();
    simulator.watch(|| {
        let mut scene = Scene::new(simulator.clone());
        fault(&mut scene);
        scene.draw(1);
        scene.gpu.end_pass();
        scene.gpu.commit();
        Ok(())
    })
}

#[test]
fn a_frame_may_go_right_up_to_the_rules() {
    verdict(|scene| {
        scene.next_frame(Some([0.0; 4]));
        scene.gpu.wait();
        scene.gpu.write_buffer(&scene.records, 0, &[0; 32]);
        scene.gpu.set_scissor(PixelRect::of_size([8, 8]));
    })
    .unwrap();
}

#[test]
fn each_planted_fault_is_named() {
    type Fault = fn(&mut Scene);
    let faults: [(&str, Fault); 18] = [
        ("not empty", |s| _ = s.gpu.new_buffer(0)),
        ("has drawn from", |s| s.gpu.write_buffer(&s.records, 0, &[0; 32])),
        ("has drawn from", |s| {
            s.gpu.write_texture(&s.texture, PixelRect::of_size([2; 2]), &[0; 16])
        }),
        ("may be reading", |s| {
            s.next_frame(Some([0.0; 4]));
            s.gpu.write_buffer(&s.records, 0, &[0; 32]);
        }),
        ("a write lies inside", |s| {
            let small = s.gpu.new_buffer(4);
            s.gpu.write_buffer(&small, 0, &[0; 8]);
        }),
        ("cannot write to a target", |s| {
            let target = s.target(PixelFormat::Rgba8);
            s.gpu.write_texture(&target, PixelRect::of_size([2; 2]), &[0; 16]);
        }),
        ("need levels", |s| s.gpu.make_mipmaps(&s.texture)),
        ("one encoder", |s| s.begin(None)),
        ("only RGBA8", |s| {
            let target = s.target(PixelFormat::Rgba16Float);
            s.gpu.end_pass();
            s.gpu.read_texture(&target, [2; 2], &mut [0; 16]);
        }),
        ("only a target", |s| {
            s.gpu.end_pass();
            s.gpu.begin_pass(&s.texture, None);
        }),
        ("does not keep", |s| s.next_frame(None)),
        ("scissor", |s| s.gpu.set_scissor(PixelRect::of_size([8, 9]))),
        ("format of its pass", |s| {
            s.pipeline = s.gpu.new_pipeline(&s.library, PixelFormat::Rgba8, NORMAL).unwrap()
        }),
        ("4 KiB", |s| s.uniforms.resize(257, [0; 4])),
        ("that its program reads", |s| _ = s.uniforms.pop()),
        ("its own target", |s| s.texture = s.gpu.window().unwrap().0),
        ("inside their buffer", |s| s.draw(2)),
        ("before the commit", |s| s.gpu.commit()),
    ];
    for (words, fault) in faults {
        let error = verdict(fault).expect_err(words).to_string();
        assert!(error.contains(words), "no {words:?} in: {error}");
    }
}

#[test]
fn assets_of_ever_new_sizes_and_sources_are_freed() {
    let config = Config::new().size(64, 64).backend(Backend::SimulatedMetal);
    let mut headless = Headless::new(config).unwrap();
    let mut alive = Vec::new();
    let idle = crate::memory::cache::IDLE_FRAMES;
    for frame in 0..idle + 60 {
        let texture =
            crate::assets::Texture::new(Image::filled(600 + frame, 2, Color::RED).unwrap());
        let target = RenderTarget::new(8 + frame, 8).unwrap();
        let source = format!("vec4 fragment(Fragment f) {{ return vec4({}.0); }}", frame / 10);
        let area = Rect::new(0.0, 0.0, 20.0, 9.0);
        let picture = Picture::record(|canvas| {
            (0..300 + frame).for_each(|_| canvas.draw_rect(area, Color::BLUE));
        });
        let drawn = headless.step(|canvas, _| {
            canvas.target(&target).draw_sprite(&texture, Sprite::at(vec2(4.0, 4.0)));
            canvas
                .material(&Material::new(&source)?)
                .draw_sprite(target.texture(), Sprite::at(vec2(9.0, 9.0)));
            canvas.group(0.5).draw_picture(&picture, Affine2::IDENTITY);
            Ok(())
        });
        drawn.unwrap();
        alive.push(headless.simulator().state().trash.live_objects());
    }
    let settled = &alive[idle as usize..];
    assert!(alive[0] < settled[29] && settled[29] == settled[59], "{alive:?}");
}
