//! When programs are built, against a driver whose compiler finishes when the test says.

use super::*;
use crate::assets::material::Material;
use crate::assets::{Sampler, TargetFormat};
use crate::gpu::device::{Api, Capabilities, Compiler, DrawCall};
use crate::gpu::table::{self, BufferId, PipelineId, ShaderId, Table, TextureId};
use crate::math::PixelRect;
use crate::stream::{PassId, Stream};

struct Driver {
    compiler: Compiler,
    /// Whether each is finished.
    shaders: Table<table::Shader, bool>,
    /// All that it has begun. Other tests make materials too, so those are told apart by their code.
    begun: Vec<(ShaderId, Variant, Option<Code>)>,
    /// How often it was made to wait for the compiler.
    pauses: usize,
}

impl Driver {
    fn finish_all(&mut self) {
        self.begun.iter().for_each(|(shader, ..)| self.shaders[*shader] = true);
    }

    fn built_in(&self) -> usize {
        self.begun.iter().filter(|(.., code)| code.is_none()).count()
    }
}

impl Api for Driver {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            max_texture_side: 4096,
            has_float_targets: true,
            is_window_bottom_up: true,
            has_vertex_textures: true,
            compiler: self.compiler,
        }
    }
    fn new_program(&mut self, variant: Variant, code: Option<&Code>) -> Result<ShaderId, String> {
        let shader = self.shaders.add(false);
        self.begun.push((shader, variant, code.cloned()));
        Ok(shader)
    }
    fn is_compiling(&mut self, shader: ShaderId) -> bool {
        self.compiler >= Compiler::Parallel && !self.shaders[shader]
    }
    fn new_pipeline(&mut self, shader: ShaderId, _: Blending) -> Result<PipelineId, String> {
        self.pauses += usize::from(!std::mem::replace(&mut self.shaders[shader], true));
        Ok(Table::default().add(()))
    }
    fn new_stream_buffer(&mut self, _: usize) -> BufferId {
        Table::default().add(())
    }
    fn new_vertex_buffer(&mut self, _: &[u8], _: usize) -> BufferId {
        Table::default().add(())
    }
    fn new_index_buffer(&mut self, _: &[u32]) -> BufferId {
        Table::default().add(())
    }
    fn new_texture(&mut self, _: [u32; 2], _: Sampler) -> TextureId {
        Table::default().add(())
    }
    fn new_target(&mut self, _: [u32; 2], _: TargetFormat) -> TextureId {
        Table::default().add(())
    }
    fn read_texture(&mut self, _: TextureId, _: &mut [u8]) -> Result<()> {
        Ok(())
    }
    fn begin_pass(&mut self, _: Option<TextureId>, _: Option<[f32; 4]>) -> bool {
        true
    }
    fn draw(&mut self, _: &DrawCall) -> Result<(), String> {
        Ok(())
    }
    fn write_buffer(&mut self, _: BufferId, _: usize, _: &[u8]) {}
    fn free_buffer(&mut self, _: BufferId) {}
    fn set_sampler(&mut self, _: TextureId, _: Sampler) {}
    fn write_texture(&mut self, _: TextureId, _: PixelRect, _: &[u8]) {}
    fn make_mipmaps(&mut self, _: TextureId) {}
    fn free_texture(&mut self, _: TextureId) {}
    fn free_pipeline(&mut self, _: PipelineId) {}
    fn free_program(&mut self, _: ShaderId) {}
    fn set_scissor(&mut self, _: PixelRect) {}
    fn end_pass(&mut self) {}
    fn commit(&mut self) {}
}

/// As a window is before its first frame.
fn window(compiler: Compiler) -> (Programs, Driver) {
    let driver = Driver { compiler, shaders: Table::default(), begun: Vec::new(), pauses: 0 };
    (Programs { may_substitute: true, ..Programs::default() }, driver)
}

/// The program that draws so many `pixels` of plain sprites.
fn for_sprites(programs: &mut Programs, driver: &mut Driver, pixels: f32) -> Variant {
    let draw = (pixels, Blending::usual(Features::SPRITE));
    programs.get(driver, (Features::SPRITE, None), draw, &mut Stats::default()).unwrap().variant
}

#[test]
fn there_are_at_most_thirty_without_materials() {
    let (mut programs, mut driver) = window(Compiler::Plain);
    programs.warm_up(&[]);
    programs.compile_all(&mut driver).unwrap();
    assert_eq!(driver.built_in(), Variant::all(false).count());
    assert!(driver.built_in() <= 30, "{}", driver.built_in());
}

#[test]
fn a_general_program_draws_until_the_background_has_the_lean_one() {
    let (mut programs, mut driver) = window(Compiler::Background);
    programs.compile_some(&mut driver).unwrap();
    driver.finish_all();
    programs.compile_some(&mut driver).unwrap();

    let lean = Variant::of(Features::SPRITE);
    for _ in 0..3 {
        assert_eq!(for_sprites(&mut programs, &mut driver, 1e9), Variant::COMMON);
    }
    assert_eq!(driver.begun.iter().filter(|it| it.1 == lean).count(), 1);
    driver.finish_all();
    assert_eq!(for_sprites(&mut programs, &mut driver, 1e9), lean);
    assert_eq!(driver.pauses, 0);
}

#[test]
fn where_a_program_costs_a_pause_only_a_large_draw_gets_its_own() {
    let (mut programs, mut driver) = window(Compiler::Lazy);
    programs.compile_some(&mut driver).unwrap();
    let pauses = driver.pauses;
    for _ in 0..1_000 {
        assert_eq!(for_sprites(&mut programs, &mut driver, 1e4), Variant::COMMON);
        programs.sweep(&mut driver);
    }
    assert_eq!(driver.pauses, pauses);
    assert_eq!(for_sprites(&mut programs, &mut driver, 1e7), Variant::of(Features::SPRITE));
    assert_eq!(driver.pauses, pauses + 1);
}

#[test]
fn the_first_frame_and_every_headless_one_get_the_lean_program() {
    let (mut programs, mut driver) = window(Compiler::Background);
    assert_eq!(for_sprites(&mut programs, &mut driver, 1.0), Variant::of(Features::SPRITE));

    let (_, mut driver) = window(Compiler::Background);
    let mut programs = Programs::default();
    programs.built_in.build(&mut driver, Variant::COMMON, true);
    programs.compile_some(&mut driver).unwrap();
    assert_eq!(for_sprites(&mut programs, &mut driver, 1.0), Variant::of(Features::SPRITE));
}

#[test]
fn a_warm_up_spreads_over_frames_and_waits_for_nothing() {
    let (mut programs, mut driver) = window(Compiler::Background);
    assert_eq!(programs.progress(), 1.0);
    programs.warm_up(&[]);
    let mut progress = vec![programs.progress()];
    while programs.progress() < 1.0 {
        programs.compile_some(&mut driver).unwrap();
        driver.finish_all();
        progress.push(programs.progress());
    }
    assert!(progress[0] == 0.0 && progress.len() > 2, "{progress:?}");
    assert_eq!((driver.built_in(), driver.pauses), (Variant::all(false).count(), 0));
}

#[test]
fn materials_that_join_one_after_another_rebuild_the_combined_program_once() {
    let (_, mut driver) = window(Compiler::Plain);
    let mut programs = Programs::default();
    let source = |it| format!("vec4 fragment(Fragment f) {{ return f.color * 0.{it}; }}");
    let all: Vec<_> = (1..=6).map(|it| Material::new(&source(it)).unwrap()).collect();
    let mut members = Vec::new();
    for frame in 0..100 {
        let (mut stream, site) = (Stream::new([8, 8]), std::panic::Location::caller());
        for material in all.iter().take(2 + frame / 5) {
            stream.intern_material(material, PassId::VIEW, (glam::Vec2::ONE, 1.0), site).unwrap();
        }
        programs.prepare(&mut driver, &stream.materials, &[1_000; 6], &mut Stats::default());
        programs.sweep(&mut driver);
        members.push(programs.materials.combined().map_or(0, |it| it.members.len()));
    }
    members.dedup();
    assert_eq!(members, [2, 6]);
}
