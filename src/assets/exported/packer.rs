//! The JSON of Aseprite and TexturePacker.

use glam::{Vec2, Vec2Swizzles, vec2};

use super::json::{self, Node, Value};
use super::sheet::{Description, Page, Sibling};
use super::{Warnings, corrupt, fault};
use crate::assets::slice::{Slice, SliceKeys};
use crate::assets::tag::Tag;
use crate::assets::{Animation, SheetFrame, SpriteSheet};
use crate::error::{ErrorKind, Result};
use crate::math::Rect;

/// The most related files that a sheet may name. Each holds one page.
const MAX_RELATED: usize = 255;

pub(super) fn read(value: &Value, sibling: Option<Sibling>) -> Result<Description> {
    let (root, mut out) = (Node::root(value), Description::default());
    let meta = root.find("meta");
    let in_meta = |key| meta.as_ref().and_then(|meta| meta.find(key));
    match (root.find("frames"), root.find("textures")) {
        // Phaser's multi-atlas.
        (None, Some(pages)) => {
            pages.children()?.try_for_each(|page| add_page(&page, Some(page), &mut out))?
        }
        _ => add_page(&root, meta, &mut out)?,
    }
    // PixiJS's multi-pack has a file for each page.
    let mut related = Vec::new();
    if let Some((names, sibling)) = in_meta("related_multi_packs").as_ref().zip(sibling) {
        if names.children()?.count() > MAX_RELATED {
            return Err(fault(
                ErrorKind::TooLarge,
                names,
                format!("they are past the limit of {MAX_RELATED}"),
            ));
        }
        for name in names.children()? {
            let mut add = || {
                let Some(bytes) = out.warnings.found(sibling(name.text()?))? else { return Ok(()) };
                let value = json::parse(&super::text(&bytes)?)?;
                let root = Node::root(&value);
                add_page(&root, root.find("meta"), &mut out)?;
                related.extend(value.into_member("animations"));
                Ok(())
            };
            add().map_err(|error: crate::error::Error| fault(error.kind(), name, error))?;
        }
    }

    let (mut tags, mut slices) = (Vec::new(), Vec::new());
    if let Some(list) = in_meta("frameTags") {
        tags = list.children()?.map(|node| tag(&node, &out.warnings)).collect::<Result<_>>()?;
    }
    if let Some(list) = in_meta("slices") {
        slices = list.children()?.map(|node| slice(&node)).collect::<Result<_>>()?;
    }
    out.add_sprite(tags, slices, true)?;
    for lists in root.find("animations").into_iter().chain(related.iter().map(Node::root)) {
        for node in lists.children()? {
            let Some(name) = node.key() else { continue };
            if let Some(animation) = listed(&node, &out)? {
                out.add_animation(node, name, animation)?;
            }
        }
    }
    Ok(out)
}

/// Adds the frames of `owner`, whose image and scale `meta` gives.
fn add_page(owner: &Node, meta: Option<Node>, out: &mut Description) -> Result<()> {
    let (list, first) = (owner.get("frames")?, out.catalog.seconds.len());
    let count = list.children()?.count();
    if count > SpriteSheet::MAX_FRAMES {
        let cause = format!("{count} are past the limit of {}", SpriteSheet::MAX_FRAMES);
        return Err(fault(ErrorKind::TooLarge, list, cause));
    }
    let in_meta = |key| meta.as_ref().and_then(|meta| meta.find(key));
    out.pages.push(match in_meta("image") {
        Some(name) => {
            Page { name: name.text()?.into(), place: name.to_string(), ..Page::default() }
        }
        None => Page { place: "the file names no image".into(), ..Page::default() },
    });
    let density = match in_meta("scale") {
        Some(scale) if !(1e-3..=1e3).contains(&scale.number()?) => {
            return Err(corrupt(scale, "this must be from 0.001 to 1000"));
        }
        scale => scale.map_or(Ok(1.0), |scale| scale.number())?,
    };

    for node in list.children()? {
        let name = node.find("filename").map(|name| name.text()).transpose()?;
        let seconds = match node.find("duration") {
            Some(time) if time.number()? < 0.0 => return Err(corrupt(time, "this is negative")),
            time => time.map(|time| time.number()).transpose()?.map(|millis| millis / 1000.0),
        };
        let place =
            format!("{node}{}", name.map(|name| format!(" ({name:?})")).unwrap_or_default());
        out.add_frame(place, node.key().or(name), frame(&node)?.with_density(density), seconds)?;
    }
    // With "crop, keep position" a frame has an offset in a picture whose size is not given. The bounding box
    // of all such frames is used as that picture.
    let is_cropped = |frame: &&mut SheetFrame| frame.texels() == frame.kept_size();
    let ends =
        out.frames_from(first).filter(is_cropped).map(|it| (it.offset, it.offset + it.kept_size()));
    let (offset, whole) = ends.fold((Vec2::ZERO, Vec2::ZERO), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    for frame in out.frames_from(first).filter(|it| offset != Vec2::ZERO && is_cropped(it)) {
        *frame = frame.trimmed(frame.offset, whole);
    }
    Ok(())
}

fn pair(node: &Node, keys: [&str; 2]) -> Result<Vec2> {
    Ok(vec2(node.get(keys[0])?.number()?, node.get(keys[1])?.number()?))
}

fn point(node: &Node) -> Result<Vec2> {
    pair(node, ["x", "y"])
}

fn size(node: &Node) -> Result<Vec2> {
    pair(node, ["w", "h"])
}

fn frame(node: &Node) -> Result<SheetFrame> {
    let is_turned = node.find("rotated").map_or(Ok(false), |flag| flag.flag())?;
    // The size is that of the upright picture, even if it is stored rotated.
    let area = node.get("frame")?;
    let (mut corner, mut kept, mut offset) = (point(&area)?, size(&area)?, Vec2::ZERO);
    if let Some(part) = node.find("spriteSourceSize") {
        offset = point(&part)?;
        // Aseprite's inner padding is included in `frame`, but not in `spriteSourceSize`.
        let padding = size(&part).map_or(Vec2::ZERO, |size| (kept - size) / 2.0);
        if padding.x > 0.0 && padding.x == padding.y && padding.x.fract() == 0.0 {
            (corner, kept) = (corner + padding, kept - 2.0 * padding);
        }
    }
    let whole = node.find("sourceSize").map_or(Ok(offset + kept), |whole| size(&whole))?;
    let pivot = node.find("pivot").or_else(|| node.find("anchor"));
    let pivot = pivot.map_or(Ok(Vec2::splat(0.5)), |pivot| point(&pivot))?;
    let source = Rect::from_top_left(corner, if is_turned { kept.yx() } else { kept });
    Ok(SheetFrame::new(source).turned(is_turned).trimmed(offset, whole).pivot(pivot))
}

/// One of Aseprite's slices.
fn slice(node: &Node) -> Result<SliceKeys> {
    let area = |node: Node| Ok(Rect::from_top_left(point(&node)?, size(&node)?));
    let mut keys = Vec::new();
    for key in node.get("keys")?.children()? {
        let pivot = key.find("pivot").map(|pivot| point(&pivot)).transpose()?;
        let center: Result<_> = key.find("center").map(area).transpose();
        keys.push((
            key.get("frame")?.count()?,
            Slice::new(area(key.get("bounds")?)?, center?, pivot),
        ));
    }
    Ok(SliceKeys::new(node.find("name").map_or(Ok(""), |name| name.text())?, keys))
}

/// One of Aseprite's tags.
fn tag(node: &Node, warnings: &Warnings) -> Result<Tag> {
    let direction = node.find("direction").map_or(Ok("forward"), |direction| direction.text())?;
    let (is_reversed, bounces) = match &*direction.to_lowercase().replace(['_', '-', ' '], "") {
        "forward" => (false, false),
        "reverse" => (true, false),
        "pingpong" => (false, true),
        "pingpongreverse" => (true, true),
        _ => {
            let known = "forward, reverse, pingpong or pingpong_reverse";
            warnings.add(corrupt(node, format!("the direction {direction:?} is not {known}")));
            (false, false)
        }
    };
    // No sprite has more frames, and sums of these numbers cannot overflow.
    let frame = |key| node.get(key)?.count().map(|frame| frame.min(1 << 24));
    Ok(Tag {
        name: node.get("name")?.text()?.into(),
        from: frame("from")?,
        to: frame("to")?,
        is_reversed,
        bounces,
        passes: node.find("repeat").map_or(Ok(0), |repeat| repeat.count())? as u64,
    })
}

/// Reads an animation from a list of frame names, as TexturePacker writes for PixiJS. None if it has none.
fn listed(node: &Node, sheet: &Description) -> Result<Option<Animation>> {
    let mut steps = Vec::new();
    for item in node.children()? {
        let name = item.text()?;
        let frame = sheet.catalog.frames.get(name);
        let frame = frame.ok_or_else(|| corrupt(item, format!("no frame is called {name:?}")));
        steps.extend(sheet.warnings.ok(frame).map(|it| (*it, sheet.catalog.seconds[*it])));
    }
    Ok((!steps.is_empty()).then(|| Animation::timed(steps)))
}
