//! The text atlas of libGDX and Spine, in its old and its new form.

use glam::{Vec2, Vec2Swizzles, vec2};

use super::sheet::{Description, Page};
use super::{Warnings, corrupt, fault};
use crate::assets::{SheetFrame, Turn};
use crate::error::{ErrorKind, Result};
use crate::math::Rect;

/// A name, and the `key: values` lines after it.
struct Block<'a> {
    name: &'a str,
    line: usize,
    is_page: bool,
    fields: Vec<(&'a str, &'a str)>,
}

/// Whether the text looks like a libGDX atlas: it starts with an image's name and a field of a page.
pub(super) fn is_one(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let key = lines.nth(1).and_then(|line| line.split_once(':')).map(|(key, _)| key.trim());
    matches!(key, Some("size" | "format" | "filter" | "repeat" | "pma"))
}

pub(super) fn read(text: &str) -> Result<Description> {
    let (mut out, mut numbered, mut density) = (Description::default(), Vec::new(), 1.0);
    for block in blocks(text) {
        let place = format!("line {} ({:?})", block.line, block.name);
        if block.is_page {
            density = block.numbers("scale", &place)?.map_or(1.0, |[scale]| scale.clamp(1e-3, 1e3));
            let is_premultiplied = block.find("pma") == Some("true");
            out.pages.push(Page { name: block.name.into(), place, is_premultiplied });
            continue;
        }
        let frame = block.frame(&place, &out.warnings)?.with_density(density);
        let number = block.find("index").and_then(|index| index.parse::<u64>().ok());
        let index = out.add_frame(place, Some(block.name), frame, None)?;
        if let Some(number) = number {
            out.catalog.frames.entry(format!("{}_{number}", block.name).into()).or_insert(index);
            numbered.push((block.name, number, index));
        }
    }
    out.add_sequences(numbered)?;
    Ok(out)
}

fn blocks(text: &str) -> impl Iterator<Item = Block<'_>> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let lines = (1..).zip(text.split(end).map(str::trim)).filter(|(_, line)| !line.is_empty());
    let (mut lines, mut is_first) = (lines.peekable(), true);
    std::iter::from_fn(move || {
        let ((line, name), mut fields) = (lines.next()?, Vec::new());
        while let Some((key, values)) = lines.peek().and_then(|(_, line)| line.split_once(':')) {
            fields.push((key.trim(), values.trim()));
            lines.next();
        }
        let has_place = fields.iter().any(|(key, _)| matches!(*key, "xy" | "bounds"));
        let is_page = std::mem::take(&mut is_first)
            || !has_place
                && fields.iter().any(|(key, _)| matches!(*key, "size" | "format" | "filter"));
        Some(Block { name, line, is_page, fields })
    })
}

impl Block<'_> {
    fn find(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == key).map(|field| field.1)
    }

    fn numbers<const N: usize>(&self, key: &str, place: &str) -> Result<Option<[f32; N]>> {
        let read = |values: &str| {
            let numbers = values
                .split(',')
                .map(|it| it.trim().parse().ok().filter(|it: &f32| it.is_finite()));
            let numbers = numbers.collect::<Option<Vec<_>>>().and_then(|it| it.try_into().ok());
            numbers.ok_or_else(|| {
                corrupt(place, format!("`{key}` must be {N} numbers, not {values:?}"))
            })
        };
        self.find(key).map(read).transpose()
    }

    /// Reads two pairs of numbers, from one field of the new format or two fields of the old.
    fn pairs(&self, new: &str, old: [&str; 2], place: &str) -> Result<Option<[Vec2; 2]>> {
        let both = self.numbers(new, place)?.map(|[a, b, c, d]| [vec2(a, b), vec2(c, d)]);
        let apart = self.numbers(old[0], place)?.zip(self.numbers(old[1], place)?);
        Ok(both.or(apart.map(|(first, second)| [first.into(), second.into()])))
    }

    fn frame(&self, place: &str, warnings: &Warnings) -> Result<SheetFrame> {
        let bounds = self.pairs("bounds", ["xy", "size"], place)?;
        let [corner, kept] =
            bounds.ok_or_else(|| corrupt(place, "its place or its size is missing"))?;
        let turn = match self.find("rotate") {
            None | Some("false" | "0") => Turn::None,
            Some("true" | "90") => Turn::Left,
            Some("270") => Turn::Right,
            Some(angle) => {
                let cause = format!(
                    "a frame that is turned by {angle:?} is left blank: pack it in rectangles"
                );
                warnings.add(fault(ErrorKind::Unsupported, place, cause));
                return Ok(SheetFrame::new(Rect::default()).trimmed(Vec2::ZERO, kept));
            }
        };
        let source = Rect::from_top_left(corner, if turn == Turn::None { kept } else { kept.yx() });
        let frame = SheetFrame::new(source).with_turn(turn);
        // The offset counts from the bottom.
        Ok(
            match self
                .pairs("offsets", ["offset", "orig"], place)?
                .filter(|[_, whole]| *whole != Vec2::ZERO)
            {
                Some([offset, whole]) => {
                    frame.trimmed(vec2(offset.x, whole.y - kept.y - offset.y), whole)
                }
                None => frame,
            },
        )
    }
}
