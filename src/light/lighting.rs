//! The lights, occluders and ambient light of one surface.

use std::panic::Location;

use glam::{Affine2, Vec3, Vec4};

use super::Placed;
use super::lists::Lists;
use super::occluder::{Edge, Occluder};
use super::page::{self, Page};
use super::shadows::{Caster, NoRoom};
use super::stencils::Stencils;
use super::tiles::{self, Tiles};
use crate::assets::Texture;
use crate::math::PixelRect;

/// With the rows of the lights' textures, a page then has the 2,048 that every GPU allows.
const MOST_WORDS: usize = 1024 * page::WIDTH as usize;
const RECORD_WORDS: usize = 16;

/// Which limit something went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    Lights,
    Edges,
    Textures,
}

/// Its memory, and its page, are kept from frame to frame.
#[derive(Default)]
pub(crate) struct Lighting {
    pub ambient: Vec3,
    /// Each with the place of its texture.
    lights: Vec<(Placed, [u32; 4])>,
    edges: Vec<Edge>,
    /// As users count them: an open line has two edges for each of its own.
    edge_count: usize,
    stencils: Stencils,
    caster: Caster,
    lists: Lists,
    words: Vec<u32>,
    page: Page,
    /// The side of a tile, the tiles in a row, the address of their table, and the page's height.
    layout: Vec4,
}

impl Lighting {
    pub const MAX_LIGHTS: usize = 1024;
    pub const MAX_EDGES: usize = 32_768;

    pub fn clear(&mut self) {
        self.lights.clear();
        self.edges.clear();
        self.stencils.clear();
        (self.ambient, self.edge_count) = (Vec3::ZERO, 0);
    }

    pub fn add_light(&mut self, mut light: Placed) -> Result<(), Excess> {
        if self.lights.len() == Self::MAX_LIGHTS {
            return Err(Excess::Lights);
        }
        let stencil = match light.texture.take() {
            Some(texture) => self.stencils.place(&texture).ok_or(Excess::Textures)?,
            None => [0; 4],
        };
        self.lights.push((light, stencil));
        Ok(())
    }

    pub fn add_occluder(
        &mut self,
        occluder: Occluder,
        transform: Affine2,
        mask: u32,
    ) -> Result<(), Excess> {
        if self.edge_count + occluder.edge_count() > Self::MAX_EDGES {
            return Err(Excess::Edges);
        }
        self.edge_count += occluder.edge_count();
        occluder.trace(transform, mask, &mut self.edges);
        Ok(())
    }

    /// Brings the page up to date for a view of `pixels`. A light whose shadows do not fit goes
    /// without, and `report` is told where it was added.
    pub fn pack(
        &mut self,
        pixels: [u32; 2],
        mut report: impl FnMut(&'static Location<'static>),
    ) -> &Texture {
        let Self { lights, edges, caster, lists, words, page, stencils, .. } = self;
        let scene = (&edges[..], PixelRect::of_size(pixels).edges());
        words.clear();
        words.resize(lights.len() * RECORD_WORDS, 0);
        caster.begin(edges.len());
        for (index, (light, stencil)) in lights.iter().enumerate() {
            let room = (&mut *words, MOST_WORDS - tiles::MOST_WORDS);
            let shadows = caster.write(light, scene, lists, room).unwrap_or_else(|NoRoom| {
                report(light.site);
                None
            });
            let record: [_; RECORD_WORDS] = light.record(*stencil, shadows);
            words[index * RECORD_WORDS..][..RECORD_WORDS].copy_from_slice(&record);
        }
        let table = words.len();
        let addressed = lights.iter().map(|(light, _)| light).zip((0..).step_by(RECORD_WORDS));
        let tiles = Tiles::write(pixels, addressed, lists, words);

        let is_new = page.reserve((words.len() as u32).div_ceil(page::WIDTH) + stencils.rows());
        page.update(words);
        let texture = page.texture.as_ref().expect("it was reserved");
        stencils.update(texture, is_new);
        let layout = [tiles.side, tiles.counts.x, table as u32, texture.height()];
        self.layout = layout.map(|value| value as f32).into();
        texture
    }

    /// What the shader needs beside the page, once that is packed.
    pub fn uniforms(&self) -> [Vec4; 2] {
        [self.ambient.extend(0.0), self.layout]
    }
}
