//! From usvg's tree to fills, images and groups, in the coordinates of the whole file.

use glam::{Affine2, Vec2, Vec4, vec2, vec4};
use usvg::filtra_types::Primitive;
use usvg::tiny_skia_path::{self as skia, Path};

use super::brush::{Brush, affine};
use super::{Document, Notes};
use crate::assets::{Filter, Texture};
use crate::error::Result;
use crate::math::{Blend, Color, edges};
use crate::path::FillRule;
use crate::text;

/// Each tile of a pattern is a copy of its nodes.
const MOST_TILES: f32 = 4096.0;
/// The outlines of strokes are true to a quarter of a pixel while the picture is this large.
const SHARPEST_SIZE: f32 = 16_384.0;

pub(super) enum Node {
    /// A filled path, or a stroke's outline. `transform` maps path and brush coordinates to the file's.
    Fill {
        path: Path,
        rule: FillRule,
        brush: Brush,
        transform: Affine2,
    },
    Image {
        texture: Texture,
        size: Vec2,
        transform: Affine2,
    },
    Group(Group),
}

#[derive(Default)]
pub(super) struct Group {
    pub children: Vec<Node>,
    /// One minus the opacity, from 0 to 1.
    pub transparency: f32,
    pub blend: Blend,
    /// The standard deviation of the Gaussian blur, in the file's units.
    pub blur: f32,
    /// The masks, whose coverages are multiplied together.
    pub masks: Vec<Mask>,
}

pub(super) struct Mask {
    pub nodes: Vec<Node>,
    /// The mask's coverage is its luminance times its alpha, rather than its alpha alone.
    pub is_luminance: bool,
}

pub(super) fn convert(tree: &usvg::Tree, notes: &Notes) -> Result<Document> {
    let size = vec2(tree.size().width(), tree.size().height());
    if size.min_element() < 1e-9 || size.max_element() > 1e9 {
        return Err(super::corrupt(format_args!("its size is {:e} by {:e}", size.x, size.y)));
    }
    let document = Document { size, ..Document::default() };
    let mut converter =
        Converter { document, notes, role: Role::Seen, textures: Default::default() };
    let mut nodes = Vec::new();
    converter.group(tree.root(), Affine2::IDENTITY, &mut nodes)?;
    let overflows = !lie_within(&nodes, edges::between(Vec2::ZERO, size), Affine2::IDENTITY);
    Ok(Document { nodes, overflows, ..converter.document })
}

/// What the nodes that are being made are for.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Seen,
    Mask,
    /// The nodes form a clip path, so only their shapes count.
    Clip,
}

struct Converter<'a> {
    document: Document,
    notes: &'a Notes,
    role: Role,
    /// The decoded images, keyed by their encoded bytes.
    textures: foldhash::HashMap<Vec<u8>, Texture>,
}

impl Converter<'_> {
    fn add(&mut self, node: Node, bytes: usize, out: &mut Vec<Node>) -> Result<()> {
        self.document.node_count += 1;
        out.push(node);
        self.notes.charge((2 * size_of::<Node>() + bytes) as u64)
    }

    fn group(&mut self, source: &usvg::Group, outer: Affine2, out: &mut Vec<Node>) -> Result<()> {
        let transform = outer * affine(source.transform());
        let mut group = Group { transparency: 1.0 - source.opacity().get(), ..Group::default() };
        for child in source.children() {
            let out = &mut group.children;
            match child {
                usvg::Node::Group(inner) => self.group(inner, transform, out),
                usvg::Node::Text(text) => self.group(text.flattened(), transform, out),
                usvg::Node::Path(path) if path.is_visible() => self.path(path, transform, out),
                usvg::Node::Image(image) if image.is_visible() => self.image(image, transform, out),
                _ => Ok(()),
            }?;
        }
        if group.children.is_empty() && source.filters().is_empty() {
            return Ok(());
        }
        self.add_effects(source, transform, &mut group);
        for clip in std::iter::successors(source.clip_path(), |it| it.clip_path()) {
            let placed = transform * affine(clip.transform());
            match rectangle_of(clip) {
                Some(area) => group.cut(area, placed),
                None => group.masks.push(self.mask(clip.root(), placed, Role::Clip)?),
            }
        }
        for mask in std::iter::successors(source.mask(), |it| it.mask()) {
            if mask.color_interpolation() == usvg::ColorInterpolation::LinearRGB {
                self.notes.warn("a <mask> in linearRGB is read in sRGB");
            }
            let is_luminance = mask.kind() == usvg::MaskType::Luminance;
            group
                .masks
                .push(Mask { is_luminance, ..self.mask(mask.root(), transform, Role::Mask)? });
            group.cut(mask.rect().to_rect(), transform);
        }
        self.close(group, source.isolate(), out)
    }

    /// Adds `group` to `out`, or only its children if that draws the same.
    fn close(&mut self, mut group: Group, is_isolated: bool, out: &mut Vec<Node>) -> Result<()> {
        let is_plain = group.masks.is_empty() && group.blur == 0.0 && group.blend == Blend::Normal;
        match &mut group.children[..] {
            [
                Node::Fill {
                    brush: Brush::Color(Color { a: alpha, .. }) | Brush::Current(alpha),
                    ..
                },
            ] if is_plain => *alpha *= 1.0 - group.transparency,
            _ if is_plain && group.transparency == 0.0 && !is_isolated => {}
            _ => return self.add(Node::Group(group), 1024, out),
        }
        out.append(&mut group.children);
        Ok(())
    }

    fn add_effects(&mut self, source: &usvg::Group, transform: Affine2, group: &mut Group) {
        group.blend = match source.blend_mode() {
            usvg::BlendMode::Normal => Blend::Normal,
            usvg::BlendMode::Multiply => Blend::Multiply,
            usvg::BlendMode::Screen => Blend::Screen,
            other => {
                self.notes.warn(format!("the blend mode {other} is drawn as normal"));
                Blend::Normal
            }
        };
        let steps: Vec<_> =
            source.filters().iter().flat_map(|it| it.nodes()).map(|it| &it.primitive).collect();
        // Figma begins each filter by blending with a transparent flood, which has no effect.
        let steps = match &steps[..] {
            [Primitive::Flood(flood), Primitive::Blend(_), rest @ ..]
                if flood.color.a * flood.opacity == 0.0 =>
            {
                rest
            }
            all => all,
        };
        match steps {
            [Primitive::GaussianBlur(blur)] => {
                let axes = transform.matrix2;
                let radii = vec2(
                    blur.std_dev_x * axes.x_axis.length(),
                    blur.std_dev_y * axes.y_axis.length(),
                );
                if radii.max_element() > 1.25 * radii.min_element() {
                    self.notes
                        .warn("a <feGaussianBlur> that is wider one way is drawn as an even one");
                }
                group.blur = radii.element_product().sqrt();
            }
            _ => steps.iter().for_each(|step| {
                self.notes.warn(format!("a filter with <{}> is left out", name_of(step)))
            }),
        }
        self.document.has_blend_mode |= group.blend != Blend::Normal;
        self.document.needs_gpu |= group.blend != Blend::Normal || group.blur > 0.0;
    }

    fn mask(&mut self, root: &usvg::Group, transform: Affine2, role: Role) -> Result<Mask> {
        let (outer, mut nodes) = (std::mem::replace(&mut self.role, role), Vec::new());
        self.group(root, transform, &mut nodes)?;
        self.role = outer;
        Ok(Mask { nodes, is_luminance: false })
    }

    fn path(&mut self, path: &usvg::Path, transform: Affine2, out: &mut Vec<Node>) -> Result<()> {
        let first = out.len();
        if let Some(fill) = path.fill() {
            let rule = if fill.rule() == usvg::FillRule::EvenOdd {
                FillRule::EvenOdd
            } else {
                FillRule::NonZero
            };
            self.fill(
                (path.data().clone(), rule),
                (fill.paint(), fill.opacity().get()),
                transform,
                out,
            )?;
        }
        let filled = out.len() - first;
        if let Some(stroke) = path.stroke() {
            let zoom = transform.matrix2.x_axis.length().max(transform.matrix2.y_axis.length());
            let (fineness, pen) =
                (zoom * SHARPEST_SIZE / self.document.size.max_element(), stroke.to_tiny_skia());
            if let Some(lengths) = stroke.dasharray() {
                let points = path.data().points();
                let length: f32 = points
                    .windows(2)
                    .chain([&[points[0], points[points.len() - 1]][..]])
                    .map(|it| it[0].distance(it[1]))
                    .sum();
                self.notes.charge(
                    (256.0 * length * lengths.len() as f32 / lengths.iter().sum::<f32>()) as u64,
                )?;
            }
            let dashed = pen.dash.as_ref().map(|dash| path.data().dash(dash, fineness));
            let line = dashed.as_ref().map_or(Some(path.data()), Option::as_ref);
            if let Some(outline) = line.and_then(|it| it.stroke(&pen, fineness)) {
                self.fill(
                    (outline, FillRule::NonZero),
                    (stroke.paint(), stroke.opacity().get()),
                    transform,
                    out,
                )?;
            }
        }
        if path.paint_order() == usvg::PaintOrder::StrokeAndFill {
            out[first..].rotate_left(filled);
        }
        Ok(())
    }

    fn fill(
        &mut self,
        (path, rule): (Path, FillRule),
        (paint, opacity): (&usvg::Paint, f32),
        transform: Affine2,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        if let (usvg::Paint::Pattern(pattern), false) = (paint, self.role == Role::Clip) {
            let group =
                Group { transparency: 1.0 - opacity, ..self.tiles(pattern, &path, transform)? };
            let masks = vec![Mask::of_shape(path, rule, transform)];
            return self.close(Group { masks, ..group }, true, out);
        }
        let painted = match self.role {
            Role::Clip => Some((Brush::Color(Color::WHITE), path, Affine2::IDENTITY)),
            _ => Brush::of(paint, opacity, path, self.notes),
        };
        let Some((brush, path, own)) = painted else { return Ok(()) };
        let is_current = matches!(brush, Brush::Current(_));
        self.document.has_current_color |= brush.has_current_color();
        self.document.has_own_colors |= match self.role {
            Role::Seen => !is_current,
            _ => brush.has_current_color(),
        };
        self.document.needs_gpu |= path.len() > text::Outline::MAX_SEGMENTS;
        // Each point is also kept as a step of a path in a picture.
        let bytes = 48 * path.points().len() + brush.bytes();
        self.add(Node::Fill { path, rule, brush, transform: transform * own }, bytes, out)
    }

    /// The copies of `pattern` that reach over `path`.
    fn tiles(&mut self, pattern: &usvg::Pattern, path: &Path, transform: Affine2) -> Result<Group> {
        let (tile, mut all) = (pattern.rect(), Group::default());
        let Some(area) = pattern.transform().invert().and_then(|it| path.bounds().transform(it))
        else {
            return Ok(all);
        };
        let (corner, step) = (vec2(tile.x(), tile.y()), vec2(tile.width(), tile.height()));
        let first = ((vec2(area.left(), area.top()) - corner) / step + 1e-4).floor();
        let counts = ((vec2(area.right(), area.bottom()) - corner) / step - 1e-4).ceil() - first;
        if counts.is_nan() || counts.max(Vec2::ONE).element_product() > MOST_TILES {
            self.notes.warn(format!("a <pattern> of more than {MOST_TILES} tiles is left out"));
            return Ok(all);
        }
        let own = tile.size().to_rect(0.0, 0.0);
        for (x, y) in (0..counts.y as u32).flat_map(|y| (0..counts.x as u32).map(move |x| (x, y))) {
            let shift =
                Affine2::from_translation(corner + (first + vec2(x as f32, y as f32)) * step);
            let (placed, mut copy) =
                (transform * affine(pattern.transform()) * shift, Group::default());
            self.group(pattern.root(), placed, &mut copy.children)?;
            own.into_iter().for_each(|area| copy.cut(area, placed));
            self.close(copy, false, &mut all.children)?;
        }
        Ok(all)
    }

    fn image(
        &mut self,
        image: &usvg::Image,
        transform: Affine2,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        use usvg::ImageKind::*;
        use usvg::ImageRendering::*;
        let bytes = match image.kind() {
            SVG(tree) => {
                let mut group = Group::default();
                self.group(tree.root(), transform, &mut group.children)?;
                tree.size()
                    .to_rect(0.0, 0.0)
                    .into_iter()
                    .for_each(|area| group.cut(area, transform));
                return self.close(group, false, out);
            }
            JPEG(bytes) | PNG(bytes) | GIF(bytes) | WEBP(bytes) => bytes,
        };
        let size = vec2(image.size().width(), image.size().height());
        let texture = match self.textures.get(&bytes[..]) {
            Some(known) => known.clone(),
            None => {
                self.notes.charge(4 * size.element_product() as u64)?;
                let warn = |error| self.notes.warn(format!("an <image> is left out: {error}"));
                let Ok(texture) = Texture::from_bytes(bytes).map_err(warn) else { return Ok(()) };
                self.textures.entry(bytes.to_vec()).or_insert(texture).clone()
            }
        };
        let is_crisp = matches!(image.rendering_mode(), OptimizeSpeed | CrispEdges | Pixelated);
        let texture = if is_crisp { texture.filter(Filter::Sharp) } else { texture.mipmaps(true) };
        (self.document.needs_gpu, self.document.has_own_colors) = (true, true);
        // The charge is for the time spent hashing the image's bytes to look up its texture.
        self.add(Node::Image { texture, size, transform }, bytes.len() / 16, out)
    }
}

impl Group {
    /// Clips the group to `area` under `transform`, unless it already lies inside.
    fn cut(&mut self, area: skia::Rect, transform: Affine2) {
        if self.blur > 0.0 || !lie_within(&self.children, edges_of(area), transform) {
            let path = skia::PathBuilder::from_rect(area);
            self.masks.push(Mask::of_shape(path, FillRule::NonZero, transform));
        }
    }
}

impl Mask {
    fn of_shape(path: Path, rule: FillRule, transform: Affine2) -> Self {
        let shape = Node::Fill { path, rule, brush: Brush::Color(Color::WHITE), transform };
        Self { nodes: vec![shape], is_luminance: false }
    }
}

fn edges_of(it: skia::Rect) -> Vec4 {
    vec4(it.left(), it.top(), it.right(), it.bottom())
}

/// Whether `nodes` certainly lie inside the box `area` under `placed`.
fn lie_within(nodes: &[Node], area: Vec4, placed: Affine2) -> bool {
    let room = edges::grow(area, 1e-4 * edges::size(area).max_element());
    let holds = |own, transform: Affine2| {
        edges::holds(room, edges::mapped(own, placed.inverse() * transform))
    };
    nodes.iter().all(|node| match node {
        Node::Fill { path, transform, .. } => {
            path.compute_tight_bounds().is_some_and(|it| holds(edges_of(it), *transform))
        }
        Node::Image { size, transform, .. } => holds(edges::between(Vec2::ZERO, *size), *transform),
        Node::Group(group) => match group.masks.first() {
            Some(mask) => lie_within(&mask.nodes, area, placed),
            None => group.blur == 0.0 && lie_within(&group.children, area, placed),
        },
    })
}

/// The rectangle, if `clip` is a single axis-aligned one, as it often is around a whole icon.
fn rectangle_of(clip: &usvg::ClipPath) -> Option<skia::Rect> {
    let [usvg::Node::Path(only)] = clip.root().children() else { return None };
    Some(only.data().bounds()).filter(|it| *only.data() == skia::PathBuilder::from_rect(*it))
}

fn name_of(step: &Primitive<usvg::Group>) -> String {
    match step {
        // Debug formatting would print the image's whole subtree.
        Primitive::Image(_) => "feImage".into(),
        _ => format!("fe{}", format!("{step:?}").split('(').next().unwrap_or_default()),
    }
}
