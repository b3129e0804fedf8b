//! The lights, occluders and ambient light of one surface.

use std::ops::Range;
use std::panic::Location;

use glam::{Affine2, Vec3, Vec4};

use super::ambient::Ambient;
use super::lists::Lists;
use super::occluder::{Edge, Occluder};
use super::page::{self, LightPage};
use super::shadows::{Caster, NoRoom};
use super::textures::LightTextures;
use super::tiles::{self, Tiles};
use super::union::Union;
use super::{LightLimit, Placed};
use crate::assets::Texture;
use crate::math::PixelRect;
use crate::report::limits::{MAX_AMBIENT_VIEWPORTS, MAX_LIGHTS, MAX_OCCLUDER_EDGES};

/// The most words of light data. With the lights' textures, that makes the 2,048 rows that every GPU allows.
const MOST_WORDS: usize = 1024 * page::WIDTH as usize;
const AMBIENT_WORDS: usize = 5 * MAX_AMBIENT_VIEWPORTS + 1;
const RECORD_WORDS: usize = Placed::RECORD_WORDS;

/// The range of the edge list that belongs to one occluder.
struct OccluderEdges {
    edges: Range<usize>,
    edge_count: usize,
    /// Whether the edges enclose a body that is lit inside.
    is_body: bool,
    site: &'static Location<'static>,
}

/// The lighting of one surface. Its memory and its page are kept from frame to frame.
#[derive(Default)]
pub(crate) struct Lighting {
    pub ambient: Ambient,
    /// The ambient light common to all lit draws, once packed. Black if none was set.
    common_ambient: Vec3,
    /// Each light, with the corner and size of its texture in the page.
    lights: Vec<(Placed, [u32; 4])>,
    edges: Vec<Edge>,
    /// The number of edges as users count them. `edges` holds two for each side of an open line.
    edge_count: usize,
    occluders: Vec<OccluderEdges>,
    textures: LightTextures,
    union: Union,
    caster: Caster,
    lists: Lists,
    words: Vec<u32>,
    page: LightPage,
    /// The side of a tile, the tiles in a row, the address of their table, and the page's height.
    layout: Vec4,
    is_plain: bool,
}

/// What a lit draw needs beside the page.
#[derive(Clone, Copy)]
pub(crate) struct PackedLights {
    pub uniforms: [Vec4; 2],
    /// Every light is plain, and none casts a shadow.
    pub is_plain: bool,
}

impl Lighting {
    pub fn clear(&mut self) {
        self.lights.clear();
        self.edges.clear();
        self.textures.clear();
        self.occluders.clear();
        self.ambient.clear();
        self.edge_count = 0;
    }

    /// The bytes that the lights' textures will take in the page, in main memory and on the GPU together.
    pub fn texture_bytes(&self) -> usize {
        2 * (self.textures.rows() * page::WIDTH) as usize * size_of::<u32>()
    }

    pub fn add_light(&mut self, mut light: Placed) -> Result<(), LightLimit> {
        if self.lights.len() == MAX_LIGHTS {
            return Err(LightLimit::Lights);
        }
        let stencil = match light.texture.take() {
            Some(texture) => self.textures.place(&texture).ok_or(LightLimit::Textures)?,
            None => [0; 4],
        };
        self.lights.push((light, stencil));
        Ok(())
    }

    pub fn add_occluder(
        &mut self,
        occluder: Occluder,
        transform: Affine2,
        class: (u32, PixelRect),
        site: &'static Location<'static>,
    ) -> Result<(), LightLimit> {
        self.add_edges(occluder.edge_count(), site, |edges| occluder.trace(transform, class, edges))
    }

    fn add_edges(
        &mut self,
        edge_count: usize,
        site: &'static Location<'static>,
        add: impl FnOnce(&mut Vec<Edge>) -> bool,
    ) -> Result<(), LightLimit> {
        if self.edge_count + edge_count > MAX_OCCLUDER_EDGES {
            return Err(LightLimit::Edges);
        } else if edge_count > 0 {
            let first = self.edges.len();
            let is_body = add(&mut self.edges);
            self.edge_count += edge_count;
            self.occluders.push(OccluderEdges {
                edges: first..self.edges.len(),
                edge_count,
                is_body,
                site,
            });
        }
        Ok(())
    }

    /// Takes all that `other` holds, as if it were added here. `report` is told what does not fit.
    pub fn append(
        &mut self,
        other: &mut Self,
        mut report: impl FnMut(LightLimit, &'static Location<'static>),
    ) {
        self.ambient.append(&mut other.ambient, &mut report);
        for (light, stencil) in other.lights.drain(..) {
            if self.lights.len() == MAX_LIGHTS {
                report(LightLimit::Lights, light.site);
            } else if let Some(stencil) = self.textures.adopt(&other.textures, stencil) {
                self.lights.push((light, stencil));
            } else {
                report(LightLimit::Textures, light.site);
            }
        }
        for OccluderEdges { edges, edge_count, is_body, site } in other.occluders.drain(..) {
            let add = |all: &mut Vec<Edge>| {
                all.extend_from_slice(&other.edges[edges]);
                is_body
            };
            self.add_edges(edge_count, site, add).unwrap_or_else(|excess| report(excess, site));
        }
        other.clear();
    }

    /// Whether any light is confined to a camera's viewport.
    pub fn has_viewports(&self) -> bool {
        self.ambient.viewports() > 0
            || self.lights.iter().any(|(light, _)| light.viewport != PixelRect::UNBOUNDED)
    }

    /// Updates the page for a view of `pixels`, whose lit draws lie in `lit_area`, spending words from
    /// `words_left`. A light whose shadows do not fit casts none, and `report` gets its call site.
    pub fn pack(
        &mut self,
        pixels: [u32; 2],
        lit_area: PixelRect,
        words_left: &mut usize,
        mut report: impl FnMut(&'static Location<'static>),
    ) -> &Texture {
        let Self { lights, edges, occluders, union, caster, lists, words, page, textures, .. } =
            self;
        lights.iter_mut().for_each(|(light, _)| light.set_lit_area(lit_area));
        let has_shadows = lights.iter().any(|(light, _)| light.lamp_radius.is_some());
        let occluders = occluders.iter().take_while(|_| has_shadows);
        let edges = union.outline(edges, occluders.map(|it| (it.edges.clone(), it.is_body)));
        let scene = (edges, PixelRect::of_size(pixels).edges());
        words.clear();
        words.resize(lights.len() * RECORD_WORDS, 0);
        caster.begin(edges.len());
        self.is_plain = true;
        for (index, (light, stencil)) in lights.iter().enumerate() {
            let room =
                (&mut *words, (MOST_WORDS - tiles::MOST_WORDS - AMBIENT_WORDS).min(*words_left));
            let shadows = caster.write(light, scene, lists, room).unwrap_or_else(|NoRoom| {
                report(light.site);
                None
            });
            self.is_plain &= light.is_plain() && shadows.is_none();
            let record: [_; RECORD_WORDS] = light.record(*stencil, shadows);
            words[index * RECORD_WORDS..][..RECORD_WORDS].copy_from_slice(&record);
        }
        let (common, parts) = self.ambient.write(lit_area, words);
        (self.common_ambient, self.is_plain) = (common, self.is_plain && parts == 0);
        let table = words.len();
        *words_left = words_left.saturating_sub(table);
        let addressed = lights.iter().map(|(light, _)| light).zip((0..).step_by(RECORD_WORDS));
        let tiles = Tiles::write(pixels, addressed, lists, words);

        let is_new = page.reserve((words.len() as u32).div_ceil(page::WIDTH) + textures.rows());
        page.update(words);
        let texture = page.texture.as_ref().expect("it was reserved");
        textures.update(texture, is_new);
        let layout = [tiles.side, tiles.counts.x, table as u32, texture.height()];
        self.layout = layout.map(|value| value as f32).into();
        texture
    }

    pub fn packed(&self) -> PackedLights {
        let uniforms = [self.common_ambient.extend(0.0), self.layout];
        PackedLights { uniforms, is_plain: self.is_plain }
    }
}
