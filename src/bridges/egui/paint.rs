//! egui's textures and triangles, as textures and meshes.

use egui::epaint::{ClippedPrimitive, ImageDelta, Primitive};
use egui::{Color32, Context, FullOutput, TextureFilter, TextureId, TextureWrapMode};
use foldhash::HashMap;

use super::{area, point};
use crate::Result;
use crate::prelude::*;

/// What a callback of ours holds: its place in [`Painter::forks`].
pub(super) struct ForkIndex(pub usize);

#[derive(Default)]
pub(super) struct Painter {
    /// The program's textures and drawings in this frame.
    pub lent: Vec<Texture>,
    pub forks: Vec<Option<Canvas>>,
    textures: HashMap<TextureId, Texture>,
    /// egui is done with these once this frame is drawn.
    freed: Vec<TextureId>,
    parts: Vec<Part>,
    pixels_per_point: f32,
    /// Working memory.
    vertices: Vec<Vertex>,
}

struct Part {
    source: ClippedPrimitive,
    meshes: Vec<(Mesh, Blend)>,
}

impl Painter {
    pub fn begin(&mut self) {
        self.lent.clear();
        self.forks.clear();
    }

    pub fn update(&mut self, context: &Context, output: &mut FullOutput, app: &App) {
        let report = |error| app.log(format_args!("egui: {error}"));
        self.freed.drain(..).for_each(|id| drop(self.textures.remove(&id)));
        self.freed.extend(output.textures_delta.free.drain());
        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.change_texture(id, change).unwrap_or_else(report));
        }

        self.pixels_per_point = output.pixels_per_point;
        let mut before = std::mem::take(&mut self.parts).into_iter();
        for source in context.tessellate(std::mem::take(&mut output.shapes), self.pixels_per_point)
        {
            // What has not changed is on the GPU already. A part that comes or goes shifts the rest.
            let same =
                before.as_slice().iter().take(64).position(|it| is_same(&it.source, &source));
            let meshes = match (same.and_then(|index| before.nth(index)), &source.primitive) {
                (Some(kept), _) => kept.meshes,
                (_, Primitive::Mesh(mesh)) => {
                    self.convert(mesh).map_err(report).unwrap_or_default()
                }
                _ => Vec::new(),
            };
            self.parts.push(Part { source, meshes });
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        let zoom = Affine2::from_scale(Vec2::splat(self.pixels_per_point / canvas.scale()));
        let (view, canvas) =
            (Rect::from_top_left(Vec2::ZERO, canvas.size()), canvas.pixel_art(false));
        for Part { source, meshes } in &self.parts {
            let bounded =
                source.clip_rect.intersect(egui::Rect::ZERO.expand(1e3 * view.w.max(view.h)));
            let clipped = canvas.transform(zoom).clip(area(bounded));
            match &source.primitive {
                Primitive::Mesh(mesh) => {
                    let texture = match mesh.texture_id {
                        TextureId::User(index) => self.lent.get(index as usize),
                        managed => self.textures.get(&managed),
                    };
                    let Some(texture) = texture else { continue };
                    for (mesh, blend) in meshes {
                        let blended = if *blend == Blend::Add {
                            clipped.blend(*blend)
                        } else {
                            &mut *clipped
                        };
                        blended.draw_mesh(&mesh.texture(texture), Affine2::IDENTITY);
                    }
                }
                Primitive::Callback(callback) => {
                    let index = callback.callback.downcast_ref::<ForkIndex>();
                    let fork = index.and_then(|it| self.forks.get_mut(it.0)?.take());
                    fork.into_iter().for_each(|fork| clipped.append(fork));
                }
                Primitive::Clear(rect) => {
                    clipped.blend(Blend::Replace).draw_rect(area(*rect), Color::TRANSPARENT)
                }
            }
        }
    }

    fn change_texture(&mut self, id: TextureId, change: &ImageDelta) -> Result<()> {
        let egui::ImageData::Color(pixels) = &change.image;
        let [width, height] = pixels.resolution().map(|side| side as u32);
        let rgba = pixels.pixels().iter().flat_map(|it| covering(*it).to_rgba8());
        let image = Image::from_rgba(width, height, rgba.collect())?;
        if let Some(([x, y], texture)) = change.pos.zip(self.textures.get(&id)) {
            return texture.update(x as u32, y as u32, &image);
        }
        let filter = match change.options.magnification {
            TextureFilter::Nearest => Filter::Nearest,
            TextureFilter::Linear => Filter::Linear,
        };
        let wrap = match change.options.wrap_mode {
            TextureWrapMode::ClampToEdge => Wrap::Clamp,
            TextureWrapMode::Repeat => Wrap::Repeat,
            TextureWrapMode::MirroredRepeat => Wrap::Mirror,
        };
        let texture = Texture::new(image).filter(filter).wrap(wrap);
        self.textures.insert(id, texture.mipmaps(change.options.mipmap_mode.is_some()));
        Ok(())
    }

    /// A colour of egui's may be brighter than its alpha allows. Triangles with such a corner are drawn
    /// again to add the rest.
    fn convert(&mut self, mesh: &egui::Mesh) -> Result<Vec<(Mesh, Blend)>> {
        let mut part =
            |vertices: &[egui::epaint::Vertex], indices: &[u32], color: fn(Color32) -> Color| {
                self.vertices.clear();
                let convert = |it: &egui::epaint::Vertex| {
                    Vertex::new(point(it.pos), color(it.color)).uv(point(it.uv))
                };
                self.vertices.extend(vertices.iter().map(convert));
                Mesh::new(&self.vertices, indices)
            };
        if !mesh.vertices.iter().any(|it| adds(it.color)) || !mesh.is_valid() {
            return Ok(vec![(part(&mesh.vertices, &mesh.indices, covering)?, Blend::Normal)]);
        }
        let is_added =
            |corners: &[u32; 3]| corners.iter().any(|it| adds(mesh.vertices[*it as usize].color));
        let mut meshes = Vec::new();
        for run in mesh.indices.as_chunks().0.chunk_by(|a, b| is_added(a) == is_added(b)) {
            let all = run.as_flattened();
            let (first, last) =
                all.iter().fold((u32::MAX, 0), |(a, b), it| (a.min(*it), b.max(*it)));
            let vertices = &mesh.vertices[first as usize..=last as usize];
            let indices: Vec<u32> = all.iter().map(|it| it - first).collect();
            if vertices.iter().any(|it| it.color.a() > 0) {
                meshes.push((part(vertices, &indices, covering)?, Blend::Normal));
            }
            if is_added(&run[0]) {
                meshes.push((part(vertices, &indices, added)?, Blend::Add));
            }
        }
        Ok(meshes)
    }
}

fn is_same(a: &ClippedPrimitive, b: &ClippedPrimitive) -> bool {
    let (Primitive::Mesh(a), Primitive::Mesh(b)) = (&a.primitive, &b.primitive) else {
        return false;
    };
    let [a_bytes, b_bytes] = [a, b].map(|it| bytemuck::cast_slice::<_, u8>(&it.vertices));
    a_bytes == b_bytes && a.indices == b.indices
}

#[inline]
fn channels(color: Color32) -> Vec4 {
    Vec4::from(color.to_array().map(f32::from))
}

#[inline]
fn adds(color: Color32) -> bool {
    color.r().max(color.g()).max(color.b()) > color.a()
}

/// The straight colour of as much of a premultiplied one as its alpha allows.
#[inline]
fn covering(color: Color32) -> Color {
    let (all, alpha) = (channels(color), f32::from(color.a()));
    Color::from(
        (all.min(Vec4::splat(alpha)) / Vec4::splat(alpha.max(1.0)).with_w(255.0)).to_array(),
    )
}

/// The rest of it.
fn added(color: Color32) -> Color {
    let rest = (channels(color) - f32::from(color.a())).max(Vec4::ZERO) / 255.0;
    Color::from(rest.with_w(1.0).to_array())
}
