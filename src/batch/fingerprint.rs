//! Hashes of all that decides a draw's pixels, which stay the same from one frame to the next.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use glam::{Vec2, Vec4Swizzles};

use crate::assets::Owner;
use crate::stream::{
    Command, Cover, Coverage, Destination, Edges, Geometry, GradientCover, PAGE_ROWS, PassId,
    Pixels, Run, State, Stream, TextureId,
};

#[inline]
pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

fn bits<T: bytemuck::Pod>(values: &[T]) -> &[u8] {
    bytemuck::cast_slice(values)
}

/// The offset from a `texel` of the coverage pages to the `pixel` that it stands for. It is constant
/// within a cell.
fn shift(pixel: Vec2, [x, y]: [u16; 2]) -> [i32; 2] {
    [pixel.x as i32 - i32::from(x), pixel.y as i32 - i32::from(y) * PAGE_ROWS as i32]
}

#[derive(Default)]
pub(super) struct Fingerprints {
    /// The hash of each pass so far in the frame.
    passes: Vec<u64>,
    /// The hash of each target's contents.
    targets: HashMap<u64, (u64, Owner)>,
    /// The hash of each coverage cell's edges, keyed by [`shift`]. The cell's place on the page is left out.
    cells: HashMap<[i32; 2], u64>,
}

impl Fingerprints {
    pub fn begin_frame(&mut self, stream: &Stream) {
        self.passes.clear();
        self.passes.resize(stream.passes.len(), 0);
        self.targets.retain(|_, (_, owner)| !owner.is_gone());
        if cfg!(feature = "paths") {
            self.hash_cells(&stream.coverage);
        }
    }

    fn hash_cells(&mut self, coverage: &Coverage) {
        self.cells.clear();
        let mut add = |edges: Edges, plane: u16, rest: &[u8]| {
            let [left, top, right, bottom] = edges.texels;
            let all = self.cells.entry(shift(edges.origin, [left - plane, top])).or_default();
            let edges = Edges { texels: [0, 0, right - left, bottom - top], ..edges };
            *all = hash((*all, bits(&[edges]), rest));
        };
        coverage.areas.iter().for_each(|edges| add(*edges, 0, &[]));
        for stroke in coverage.strokes.iter().chain(&coverage.borders) {
            add(stroke.edges, stroke.plane, &bytemuck::bytes_of(stroke)[size_of::<Edges>()..]);
        }
    }

    /// Hashes a pass with these runs. True if it is a target that already holds the result.
    pub fn add_pass(&mut self, stream: &Stream, id: PassId, runs: &[Run]) -> bool {
        let pass = &stream.passes[id];
        let mut print =
            hash((pass.background.map(|color| color.to_rgba8()), pass.area, pass.format));
        for run in runs {
            let state = self.of_run(stream, run);
            print = run.records().fold(print, |print, record| {
                hash((print, self.of_record(stream, run, state, record)))
            });
        }
        let mut is_held = false;
        if let Destination::Target { id, owner, previous } = &pass.destination {
            let (held, _) = self.targets.entry(*id).or_insert_with(|| (*id, owner.clone()));
            if pass.background.is_none() {
                print = if runs.is_empty() { *held } else { hash((*held, print)) };
            }
            is_held = std::mem::replace(held, print) == print && previous.is_none();
        }
        self.passes[id.index()] = print;
        is_held
    }

    /// The hash of a run's state and texture.
    pub fn of_run(&self, stream: &Stream, run: &Run) -> u64 {
        // Every field is named, so that a new one cannot be forgotten.
        let State {
            pass,
            clip,
            blend,
            ink,
            options,
            material,
            custom: _,
            parameters: _,
            light_mask,
            shading,
            viewport: _,
            layer: _,
            order: _,
            clears: _,
            recorded_scope: _,
            needs_own_scissor: _,
        } = *stream.state(run.state);
        let texture = |id: Option<TextureId>| id.map(|id| self.of_texture(stream, id));
        let slabs = stream
            .states
            .slabs(clip.slabs)
            .iter()
            .fold(0, |all, slab| hash((all, bits(&[slab.to_vec4()]))));
        let custom = stream.state(run.state).tail().custom;
        let material = material.map(|id| {
            let (all, material) = (&stream.materials, &stream.materials[id]);
            let values = (
                bits(all.values(material)),
                bits(&custom),
                material.setting.to_array().map(f32::to_bits),
            );
            hash((all.code(material), values, material.textures.map(texture)))
        });
        let lights = stream.lights.packed(stream.passes[pass].root).filter(|_| shading.is_lit).map(
            |(page, lights)| {
                let version = stream.textures[page].snapshot().map(|it| (it.id(), it.version()));
                hash((version, bits(&lights.uniforms), light_mask, texture(shading.normal_map)))
            },
        );
        let blend = (blend, stream.fills_behind(stream.state(run.state)));
        let ink = (ink.is_lcd_blended(), ink.without_lcd(), options);
        hash((clip.rect, slabs, blend, ink, material, lights, texture(run.texture)))
    }

    /// The hash of one record of `run`. `state` is the run's hash, from `of_run`.
    #[inline]
    pub fn of_record(&self, stream: &Stream, run: &Run, state: u64, record: usize) -> u64 {
        if run.features.reads_coverage() {
            let corner = stream.bounds(run, record).xy();
            let edges = |texel: &mut _| self.cells.get(&shift(corner, std::mem::take(texel)));
            return match run.command.is_wide() {
                true => {
                    let mut wide = stream.arenas.wides_in(run.segment)[record];
                    hash((state, edges(&mut wide.get_mut::<GradientCover>().texel), bits(&[wide])))
                }
                false => {
                    let mut cover: Cover = stream.arenas.narrows_in(run.segment)[record].get();
                    hash((state, edges(&mut cover.texel), bits(&[cover])))
                }
            };
        } else if run.command != Command::External {
            let bytes = match run.command.is_wide() {
                true => bits(&stream.arenas.wides_in(run.segment)[record..=record]),
                false => bits(&stream.arenas.narrows_in(run.segment)[record..=record]),
            };
            return hash((state, bytes));
        }
        let external = &stream.externals[record];
        let geometry = match &external.geometry {
            Geometry::Records { records, range, .. } => hash((*records.id, range)),
            Geometry::Sprites { block, .. } => hash(bits(block)),
            Geometry::Particles(draw) => hash((
                *draw.records.id,
                draw.particles().len(),
                draw.now.to_bits(),
                bits(&[*draw.aging]),
            )),
            Geometry::Mesh(mesh) => hash((
                mesh.shape.id,
                mesh.pose.as_ref().map(|pose| {
                    let bones = pose
                        .bones
                        .iter()
                        .fold(0, |all, bone| hash((all, bits(&bone.to_cols_array()))));
                    (bones, bits(&pose.copies))
                }),
            )),
        };
        let textures =
            external.textures.iter().fold(0, |all, id| hash((all, self.of_texture(stream, *id))));
        let placement = external.placement;
        hash((
            state,
            geometry,
            textures,
            bits(&placement.transform.affine.to_cols_array()),
            bits(&[placement.tint]),
        ))
    }

    fn of_texture(&self, stream: &Stream, id: TextureId) -> u64 {
        let texture = &stream.textures[id];
        let pixels = match &texture.pixels {
            // A page gains glyphs, but those on it never change.
            Pixels::Uploaded(snapshot) => {
                (snapshot.id(), if snapshot.is_page() { 0 } else { snapshot.version() })
            }
            Pixels::Drawn(pass) => (0, self.passes[pass.index()]),
        };
        hash((pixels, texture.sampler))
    }
}
