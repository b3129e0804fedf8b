//! SVG files as pictures. usvg parses a file into a tree, which becomes a list of fills and groups. A small
//! picture is drawn from a raster of that list, as a glyph is, and a large one as paths.

mod brush;
mod fonts;
mod limits;
mod nodes;
mod parse;
mod paths;
mod raster;

use std::path::Path;
use std::sync::Mutex;

use foldhash::HashMap;
use glam::Vec4Swizzles;
use glam::{Affine2, Vec2, Vec4, vec2};

use self::nodes::Node;
use crate::assets::Texture;
use crate::assets::exported::Warnings;
use crate::assets::file::{Disk, Files};
use crate::canvas::{Canvas, Picture, Sprite};
use crate::error::{Error, ErrorKind, Result};
use crate::math::{Color, Rect, edges, rounded};
use crate::platform::sync;
use crate::text;

/// The largest side, in device pixels, of a picture that is drawn from a raster.
const LARGEST_RASTER: f32 = 128.0;
/// A picture with more nodes than this is drawn as paths, as rasterising it would stall a frame.
const MOST_RASTER_NODES: usize = 1000;
/// The cached rasters of one file are all dropped once they take this many bytes.
const MAX_RASTER_BYTES: usize = 4 << 20;
/// How many values of `currentColor` have their paths cached, for a file that also has other colours.
const KEPT_COLORS: usize = 8;

/// # SVG
///
/// These need the feature `svg`.
impl Picture {
    /// Reads an SVG or SVGZ file. Any error names the file.
    ///
    /// It reads no other file. What it cannot draw is left out, and named in [`warnings`](Self::warnings).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&Disk, path.as_ref())
    }

    /// Reads the contents of an SVG or SVGZ file.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let dot = br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
    ///     <circle cx="12" cy="12" r="10" fill="currentColor"/>
    /// </svg>"#;
    /// let dot = Picture::from_bytes(dot)?.current_color(Color::RED);
    /// let image = Headless::new(Config::new().size(64, 64))?
    ///     .render(|canvas| canvas.draw_picture_in(&dot, Rect::new(0.0, 0.0, 64.0, 64.0)))?;
    /// assert_eq!(image.pixel(32, 32), [255, 0, 0, 255]);
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::of_svg(bytes, None)
    }

    pub(crate) fn read(files: &dyn Files, path: &Path) -> Result<Self> {
        let bytes = files.read(path, limits::MAX_FILE_BYTES)?;
        Self::of_svg(&bytes, Some(path)).map_err(|error| error.in_file(path))
    }

    fn of_svg(bytes: &[u8], path: Option<&Path>) -> Result<Self> {
        let (warnings, notes) = (Warnings::default(), Notes::default());
        let document = crate::error::panics::catch(|| {
            nodes::convert(&parse::tree(bytes, &notes, false)?, &notes)
        });
        let document = document.unwrap_or_else(|cause| Err(corrupt(cause)))?;
        for cause in std::mem::take(&mut *sync::lock(&notes.left_out)) {
            warnings.add(Error::new(ErrorKind::Unsupported, cause));
        }
        let (size, kept) = (document.size, Mutex::default());
        Ok(Self::deferred(size, warnings.report(path), move |canvas, to_device, tint, current| {
            document.draw(&kept, canvas, to_device, tint, current)
        }))
    }
}

/// The memory used and the warnings so far for one file, shared with usvg's image and font resolvers.
#[derive(Default)]
struct Notes {
    /// The bytes charged so far against [`limits::MAX_EXPANDED_BYTES`].
    spent: Mutex<u64>,
    left_out: Mutex<std::collections::BTreeSet<String>>,
}

impl Notes {
    fn warn(&self, cause: impl Into<String>) {
        sync::lock(&self.left_out).insert(cause.into());
    }
}

fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Corrupt, format!("the SVG is broken: {cause}"))
}

#[derive(Default)]
struct Document {
    size: Vec2,
    nodes: Vec<Node>,
    /// The total number of nodes, including those in groups and masks.
    node_count: usize,
    /// Some content lies outside `size`, and must be clipped.
    overflows: bool,
    has_current_color: bool,
    /// The document has colours besides `currentColor`, so a tint cannot stand in for `currentColor`.
    has_own_colors: bool,
    /// The CPU rasteriser cannot draw the document: it has an image, blur, blend mode or very long path.
    needs_gpu: bool,
    has_blend_mode: bool,
}

/// The cached rasters and paths of a document, keyed by the value of `currentColor`.
#[derive(Default)]
struct Kept {
    /// Keyed by colour, by the bits of the density in texels per unit, and by whether it is pixel-exact.
    rasters: HashMap<([u8; 4], [u32; 2], bool), Texture>,
    raster_bytes: usize,
    /// The pictures of paths, newest first.
    paths: Vec<([u8; 4], Picture)>,
}

impl Document {
    /// Draws the document on `canvas`, whose units are device pixels.
    fn draw(
        &self,
        kept: &Mutex<Kept>,
        canvas: &mut Canvas,
        to_device: Affine2,
        tint: Color,
        current: Color,
    ) {
        // A single-colour icon is cached in white and tinted, so that one copy serves every colour.
        let (tint, current) = match (self.has_current_color, self.has_own_colors) {
            (false, _) => (tint, Color::BLACK),
            (true, false) => {
                (tint.times(current.with_alpha(1.0)), Color::WHITE.with_alpha(current.a))
            }
            (true, true) => (tint, current),
        };
        let (axes, key) = (to_device.matrix2, current.to_rgba8());
        let zoom = vec2(axes.x_axis.length(), axes.y_axis.length());
        let (pixels, corner) = (self.size * zoom, to_device.translation);
        if pixels.max_element() > LARGEST_RASTER
            || self.needs_gpu
            || self.node_count > MOST_RASTER_NODES
        {
            let picture = self.as_paths(&mut sync::lock(kept), key).tint(tint.with_alpha(1.0));
            // A group makes the paths fade and blend as a single draw, as a raster does.
            let is_apart = tint.a < 1.0 || self.has_blend_mode || !canvas.draws_plainly();
            let canvas = if is_apart { canvas.group(tint.a) } else { canvas };
            return canvas.pixel_art(false).draw_picture(&picture, to_device);
        }

        // As with text, only a pixel-aligned icon gets an exact raster. Others round up to shared sizes.
        let is_whole = |values: Vec4| (values - rounded(values)).abs().cmplt(Vec4::splat(1e-3));
        let is_exact = vec2(axes.x_axis.x, axes.y_axis.y) == zoom
            && is_whole(edges::between(corner, corner)).all()
            && (is_whole(edges::between(pixels, pixels / canvas.scale())).any()
                || zoom == Vec2::splat(canvas.scale()));
        let density = if is_exact {
            zoom
        } else {
            (2.125 * pixels.max(Vec2::ONE)).map(text::rung) / self.size
        };
        let mut kept = sync::lock(kept);
        if kept.raster_bytes > MAX_RASTER_BYTES {
            (kept.rasters, kept.raster_bytes) = Default::default();
        }
        let Kept { rasters, raster_bytes, .. } = &mut *kept;
        let texture = rasters
            .entry((key, density.to_array().map(f32::to_bits), is_exact))
            .or_insert_with(|| {
                let image = raster::draw(self, density, key.into(), !is_exact);
                *raster_bytes += 1024 + image.as_bytes().len();
                Texture::new(image)
            });
        if is_exact {
            canvas.draw_sprite(
                texture,
                Sprite::top_left(rounded(edges::between(corner, corner)).xy()).tint(tint),
            );
        } else {
            let sprite = Sprite::top_left(-raster::MARGIN / density).size(texture.size() / density);
            canvas.transform(to_device).pixel_art(false).draw_sprite(texture, sprite.tint(tint));
        }
    }

    fn as_paths(&self, kept: &mut Kept, current: [u8; 4]) -> Picture {
        if let Some((_, picture)) = kept.paths.iter().find(|it| it.0 == current) {
            return picture.clone();
        }
        let picture = Picture::record(|canvas| {
            let area = Rect::from_top_left(Vec2::ZERO, self.size);
            paths::draw(
                if self.overflows { canvas.clip(area) } else { canvas },
                &self.nodes,
                current.into(),
            );
        });
        kept.paths.truncate(KEPT_COLORS - 1);
        kept.paths.insert(0, (current, picture.clone()));
        picture
    }
}
