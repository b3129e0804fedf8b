//! egui's textures and triangles, as textures and meshes.

use egui::epaint::{ClippedPrimitive, ImageDelta, Primitive};
use egui::{Color32, Context, FullOutput, TextureFilter, TextureId, TextureWrapMode};
use foldhash::HashMap;

use super::{area, point};
use crate::prelude::*;
use crate::{Error, Result};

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
    /// Each with its clip.
    parts: Vec<(egui::Rect, Part)>,
    pixels_per_point: f32,
    /// The last frame left something out, and said so.
    has_failed: bool,
}

enum Part {
    Mesh(Mesh, TextureId),
    Fork(usize),
    Clear(Rect),
}

impl Painter {
    pub fn begin(&mut self) {
        self.lent.clear();
        self.forks.clear();
    }

    pub fn update(&mut self, context: &Context, output: &mut FullOutput, app: &App) {
        let mut errors = Vec::new();
        self.freed.drain(..).for_each(|id| drop(self.textures.remove(&id)));
        self.freed.extend(output.textures_delta.free.drain());
        for (id, changes) in output.textures_delta.set.drain() {
            errors
                .extend(changes.iter().filter_map(|change| self.change_texture(id, change).err()));
        }

        self.pixels_per_point = output.pixels_per_point;
        let before = std::mem::take(&mut self.parts);
        let mut unmatched = &before[..];
        let primitives =
            context.tessellate(std::mem::take(&mut output.shapes), self.pixels_per_point);
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let part = match primitive {
                Primitive::Mesh(egui::Mesh { vertices, indices, texture_id }) => {
                    let mesh = take_same(&mut unmatched, &vertices, &indices).map(Ok);
                    let mesh =
                        mesh.unwrap_or_else(|| Mesh::packed(bytemuck::cast_vec(vertices), indices));
                    mesh.map(|it| Part::Mesh(it, texture_id))
                }
                Primitive::Callback(it) => match it.callback.downcast_ref() {
                    Some(ForkIndex(index)) => Ok(Part::Fork(*index)),
                    None => {
                        Err(Error::other("only the callbacks of `EguiFrame::canvas` are drawn"))
                    }
                },
                Primitive::Clear(rect) => Ok(Part::Clear(area(rect))),
            };
            match part {
                Ok(part) => self.parts.push((clip_rect, part)),
                Err(error) => errors.push(error),
            }
        }
        if let Some(error) = errors.first().filter(|_| !self.has_failed) {
            app.log(format_args!("egui: {error}"));
        }
        self.has_failed = !errors.is_empty();
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        let (density, view) = (self.pixels_per_point, canvas.size() * canvas.scale());
        let zoom = Affine2::from_scale(Vec2::splat(density / canvas.scale()));
        let canvas = canvas.pixel_art(false).transform(zoom);
        for (clip, part) in &self.parts {
            // It may be infinite, and egui's own painters round it in this way.
            let snap =
                |corner| (point(corner) * density).round().min(view).max(Vec2::ZERO) / density;
            let [min, max] = [clip.min, clip.max].map(snap);
            let clipped = canvas.clip(Rect::from_corners(min, max.max(min)));
            match part {
                Part::Mesh(mesh, id) => {
                    let texture = match id {
                        TextureId::User(index) => self.lent.get(*index as usize),
                        managed => self.textures.get(managed),
                    };
                    if let Some(texture) = texture {
                        clipped.draw_mesh(&mesh.texture(texture), Affine2::IDENTITY);
                    }
                }
                Part::Fork(index) => {
                    let fork = self.forks.get_mut(*index).and_then(Option::take);
                    fork.into_iter().for_each(|fork| clipped.append(fork));
                }
                Part::Clear(rect) => {
                    clipped.blend(Blend::Replace).draw_rect(*rect, Color::TRANSPARENT)
                }
            }
        }
    }

    fn change_texture(&mut self, id: TextureId, change: &ImageDelta) -> Result<()> {
        let egui::ImageData::Color(pixels) = &change.image;
        let [width, height] = pixels.resolution().map(|side| side as u32);
        let rgba = pixels.pixels().iter().flat_map(|it| straight(*it));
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
}

/// The mesh with these triangles among the next of the last frame's `parts`, which is on the GPU already. A
/// window that closes shifts the rest.
fn take_same(
    parts: &mut &[(egui::Rect, Part)],
    vertices: &[egui::epaint::Vertex],
    indices: &[u32],
) -> Option<Mesh> {
    let bytes: &[u8] = bytemuck::cast_slice(vertices);
    let is_same =
        |(own, own_indices)| bytes == bytemuck::cast_slice::<_, u8>(own) && indices == own_indices;
    let (at, mesh) = parts.iter().enumerate().take(64).find_map(|(at, (_, part))| match part {
        Part::Mesh(mesh, _) if is_same(mesh.triangles()) => Some((at, mesh)),
        _ => None,
    })?;
    *parts = &parts[at + 1..];
    Some(mesh.clone())
}

fn straight(color: Color32) -> [u8; 4] {
    let [r, g, b, a] = color.to_array().map(u16::from);
    let [r, g, b] = [r, g, b].map(|it| (it.min(a) * 255 + a / 2).checked_div(a).unwrap_or(0));
    [r, g, b, a].map(|it| it as u8)
}
