//! egui's textures and triangles, as textures and meshes.

use std::sync::Arc;

use egui::epaint::{
    ClippedPrimitive, ClippedShape, ImageDelta, Primitive, TessellationOptions, TextShape,
};
use egui::{Context, FullOutput, Shape, TextureFilter, TextureId, TextureWrapMode};
use foldhash::HashMap;
use glam::{Affine2, Vec2};

use super::{area, point};
use crate::app::App;
use crate::assets::{Filter, Image, Mesh, Texture, Wrap};
use crate::canvas::Canvas;
use crate::error::{Error, Result};
use crate::math::{Blend, Color, Rect};

/// How many of the last frame's runs are searched for a match, since closing a window shifts the rest.
const LOOK_AHEAD: usize = 64;

/// The payload of our paint callbacks: an index into [`Painter::forks`].
pub(super) struct ForkIndex(pub usize);

#[derive(Default)]
pub(super) struct Painter {
    /// The program's textures and drawings in this frame.
    pub lent: Vec<Texture>,
    pub forks: Vec<Option<Canvas>>,
    textures: HashMap<TextureId, Texture>,
    /// The textures that egui has freed. They are dropped after this frame is drawn.
    freed: Vec<TextureId>,
    runs: Vec<Run>,
    /// The scale and the options that `runs` were tessellated with.
    pixels_per_point: f32,
    options: TessellationOptions,
    /// The last error that was logged, so that it is not logged again in every frame.
    fault: String,
}

/// Consecutive shapes with one clip rectangle. Most runs do not change between frames, and stay on the GPU.
struct Run {
    shapes: Vec<ClippedShape>,
    /// The tessellated parts, each with its clip rectangle.
    parts: Vec<(egui::Rect, Part)>,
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
        let mut before = std::mem::take(&mut self.runs);
        let setting = (output.pixels_per_point, context.tessellation_options(|it| *it));
        // The texture coordinates of glyphs depend on the font atlas's size, so a new atlas voids all runs.
        let fonts = output.textures_delta.set.get(&TextureId::default());
        if setting != (self.pixels_per_point, self.options)
            || fonts.is_some_and(|all| all.iter().any(ImageDelta::is_whole))
        {
            before.clear();
        }
        (self.pixels_per_point, self.options) = setting;

        self.freed.drain(..).for_each(|id| drop(self.textures.remove(&id)));
        self.freed.extend(output.textures_delta.free.drain());
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|it| {
                self.change_texture(id, it).unwrap_or_else(|error| self.report(error, app))
            });
        }

        output.shapes.retain(|it| it.shape != Shape::Noop);
        let (mut before, mut runs) = (before.into_iter(), Vec::new());
        for shapes in output.shapes.chunk_by(|a, b| a.clip_rect == b.clip_rect) {
            let is_it = |run: &Run| {
                (run.shapes.len(), run.shapes[0].clip_rect) == (shapes.len(), shapes[0].clip_rect)
                    && run.shapes.iter().zip(shapes).all(|(a, b)| is_same(&a.shape, &b.shape))
            };
            let kept = before.as_slice().iter().take(LOOK_AHEAD).position(is_it);
            runs.push(kept.and_then(|index| before.nth(index)).ok_or(shapes));
        }
        // The old meshes are dropped first, so that the new ones can reuse their memory.
        drop(before);
        self.runs = runs
            .into_iter()
            .map(|run| run.unwrap_or_else(|shapes| self.tessellate(context, shapes, app)))
            .collect();
    }

    fn tessellate(&mut self, context: &Context, shapes: &[ClippedShape], app: &App) -> Run {
        let mut parts = Vec::new();
        for ClippedPrimitive { clip_rect, primitive } in
            context.tessellate(shapes.to_vec(), self.pixels_per_point)
        {
            let part = match primitive {
                Primitive::Mesh(egui::Mesh { vertices, indices, texture_id }) => {
                    Mesh::packed(bytemuck::cast_vec(vertices), indices)
                        .map(|it| Part::Mesh(it, texture_id))
                }
                Primitive::Callback(it) => match it.callback.downcast_ref() {
                    Some(ForkIndex(index)) => Ok(Part::Fork(*index)),
                    None => {
                        Err(Error::other("only the callbacks of `EguiFrame::canvas` are drawn"))
                    }
                },
                Primitive::Clear(rect) => Ok(Part::Clear(area(rect))),
            };
            part.map_or_else(|error| self.report(error, app), |part| parts.push((clip_rect, part)));
        }
        Run { shapes: shapes.to_vec(), parts }
    }

    fn report(&mut self, error: Error, app: &App) {
        if std::mem::replace(&mut self.fault, error.to_string()) != self.fault {
            app.log(format_args!("egui: {error}"));
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas) {
        let (density, view) = (self.pixels_per_point, canvas.size() * canvas.scale());
        let zoom = Affine2::from_scale(Vec2::splat(density / canvas.scale()));
        let canvas = canvas.pixel_art(false).transform(zoom);
        for (clip, part) in self.runs.iter().flat_map(|run| &run.parts) {
            // The clip may be infinite. It is clamped and rounded to pixels as in egui's own painters.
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
        let image = Image::from_rgba(width, height, pixels.as_raw().to_vec())?.straightened();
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

/// Like `==`, but compares text layouts by pointer instead of glyph by glyph, as egui reuses its layouts.
fn is_same(a: &Shape, b: &Shape) -> bool {
    let rest = |TextShape {
                    pos,
                    galley: _,
                    underline,
                    fallback_color,
                    override_text_color,
                    opacity_factor,
                    angle,
                }: &_| {
        (*pos, *underline, *fallback_color, *override_text_color, *opacity_factor, *angle)
    };
    match (a, b) {
        (Shape::Text(a), Shape::Text(b)) => Arc::ptr_eq(&a.galley, &b.galley) && rest(a) == rest(b),
        (Shape::Vec(a), Shape::Vec(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}
