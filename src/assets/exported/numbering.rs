//! Finds which frames of a sprite an export of Aseprite holds.
//!
//! An export may leave out empty frames, hold only one tag, or repeat frames for each tag or layer.
//! Its tags and slices still count the sprite's frames, and only the frames' names may tell.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Warnings, corrupt};
use crate::assets::tag::Tag;

/// The mapping between the frames of a sheet and those of the Aseprite sprite that it was exported from.
pub(super) struct Numbering {
    /// The sprite's number for each frame of the sheet.
    pub numbers: Vec<usize>,
    /// For each frame number of the sprite, the frame of the sheet that tags play.
    pub frames: BTreeMap<usize, usize>,
}

impl Numbering {
    /// For each number, tags play the first frame that has it and for which `is_played` is true.
    fn new(numbers: Vec<usize>, is_played: impl Fn(usize) -> bool) -> Self {
        let played = (0..numbers.len()).rev().filter(|frame| is_played(*frame));
        Self { frames: played.map(|frame| (numbers[frame], frame)).collect(), numbers }
    }

    pub fn in_order(numbers: std::ops::Range<usize>) -> Self {
        Self::new(numbers.collect(), |_| true)
    }
}

/// The numbering of the frames with these `names`. If the export holds only some of the tags, the other tags
/// are removed from `tags`.
pub(super) fn of_export(names: &[&str], tags: &mut Vec<Tag>, warnings: &Warnings) -> Numbering {
    let count = names.len();
    let all_fit = tags.iter().all(|tag| tag.to < count);
    let (numbering, is_by_tag) = match from_names(names, tags, all_fit) {
        Some(found) => found,
        None if all_fit => return Numbering::in_order(0..count),
        None => match only_tag(names, tags, warnings) {
            Some(first) => (Numbering::in_order(first..first + count), true),
            None => return Numbering::in_order(0..count),
        },
    };
    let numbers = &numbering.numbers;
    if is_by_tag && let Some((first, last)) = numbers.iter().min().zip(numbers.iter().max()) {
        // A tag whose empty first or last frame was left out extends beyond the exported numbers.
        let named = tags_by_name(tags);
        let exported = names.iter().filter_map(|name| named_tag(name, &named));
        let (first, last) =
            exported.fold((*first, *last), |ends, tag| (ends.0.min(tag.from), ends.1.max(tag.to)));
        tags.retain(|tag| first <= tag.from && tag.to <= last);
    }
    numbering
}

fn tags_by_name(tags: &[Tag]) -> HashMap<&str, &Tag> {
    tags.iter().rev().map(|tag| (&*tag.name, tag)).collect()
}

/// What comes before the last number in `name`, and that number.
fn split(name: &str) -> Option<(&str, usize)> {
    let numbered = name.trim_end_matches(|c: char| !c.is_ascii_digit());
    let label = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((label, numbered[label.len()..].parse::<u16>().ok()?.into()))
}

/// The tag in a frame's name: everything after a `#`, as Aseprite writes it by default, or else the last word
/// that is the name of a tag.
fn named_tag<'a>(name: &str, tags: &HashMap<&str, &'a Tag>) -> Option<&'a Tag> {
    let label = split(name).map_or(name, |(label, _)| label).trim_end_matches([' ', '_', '-', ':']);
    let whole = label.rsplit_once('#').map_or(label, |(_, tag)| tag);
    let words = label.rsplit(|c: char| !c.is_alphanumeric());
    [whole].into_iter().chain(words).find_map(|word| tags.get(word).copied())
}

/// The numbers in the frames' names, if they tell more than the frames' order does, and whether the
/// frames are named after tags.
fn from_names(names: &[&str], tags: &[Tag], all_fit: bool) -> Option<(Numbering, bool)> {
    let (labels, mut numbers): (Vec<_>, Vec<_>) =
        names.iter().map(|name| split(name)).collect::<Option<_>>()?;
    let by_name = tags_by_name(tags);
    let owners = names.iter().map(|name| named_tag(name, &by_name)).collect::<Option<Vec<_>>>();
    let (first, last) = (*numbers.iter().min()?, *numbers.iter().max()?);
    // With split layers, each layer has its own run of numbers, and tags play the first layer.
    let layers = labels.iter().map(|label| {
        let name = label.rsplit_once(" (")?.1.split_once(") ")?.0;
        Some(name).filter(|name| !by_name.contains_key(name))
    });
    let layers: Vec<_> = layers.collect();
    let is_played = |frame: usize| layers[frame] == layers[0];
    let has_one_label = labels.iter().all(|label| *label == labels[0]);

    // The numbers count from the start of the sprite or of each tag, and from 0 or from 1.
    let readings = [(false, 0), (true, 0), (true, 1), (false, 1)];
    let by_tag = readings.into_iter().find_map(|(is_relative, base)| {
        let number = |(number, tag): (&usize, &&Tag)| {
            let number = number.checked_sub(base)? + if is_relative { tag.from } else { 0 };
            (tag.from..=tag.to).contains(&number).then_some(number)
        };
        numbers.iter().zip(owners.as_ref()?).map(number).collect::<Option<Vec<_>>>()
    });
    // One word in every name may also be the sprite's title, which a tag happens to share.
    let is_title = all_fit && has_one_label && !labels[0].contains('#');
    if let Some(numbers) = by_tag.filter(|_| !is_title) {
        return Some((Numbering::new(numbers, is_played), true));
    }

    let is_in_order =
        (1..names.len()).all(|at| numbers[at - 1] < numbers[at] || layers[at] != layers[at - 1]);
    let distinct = HashSet::from_iter(&numbers).len();
    // A tool that sorts the keys of JSON puts frame 10 before frame 2.
    let is_shuffled = !is_in_order && has_one_label && distinct == names.len();
    let has_gap = distinct <= last - first;
    let has_layers = !(0..names.len()).all(is_played);
    let last_tagged = tags.iter().map(|tag| tag.to).max().unwrap_or(last);
    let counts_from_one = first > 0 && (last == last_tagged + 1 || last > last_tagged && !has_gap);
    // A run from 0 or 1 with no gap may be one tag as well as the whole sprite.
    let starts_late = !all_fit && (first > 1 || first == 1 && last == last_tagged);
    // A lone frame's name has no number, unless its title ends with one.
    let starts_late = starts_late && (names.len() > 1 || labels[0].ends_with(' '));
    numbers.iter_mut().for_each(|number| *number -= usize::from(counts_from_one));
    (is_shuffled || is_in_order && (has_gap || has_layers || starts_late))
        .then(|| (Numbering::new(numbers, is_played), false))
}

/// The first frame of the tag that these frames are an export of, judging by their count.
fn only_tag(names: &[&str], tags: &mut Vec<Tag>, warnings: &Warnings) -> Option<usize> {
    let count = names.len();
    let mut fitting = tags.iter().filter(|tag| tag.from + count == tag.to + 1);
    let named = names.first().and_then(|name| named_tag(name, &tags_by_name(tags)));
    if let Some(tag) = named.filter(|tag| tag.from + count == tag.to + 1) {
        return Some(tag.from);
    }
    let tag = fitting.next()?;
    let warn = |doubt: String| {
        let advice = "export all frames, or put {tag} in their names";
        warnings.add(corrupt("meta.frameTags", format!("these {count} frames {doubt}: {advice}")));
    };
    if let Some(other) = fitting.find(|other| other.from != tag.from) {
        warn(format!("could be the tag {:?} or {:?}, so no tag is kept", tag.name, other.name));
        tags.clear();
        return None;
    } else if tags.iter().all(|tag| tag.from < count) {
        warn(format!("are taken for the tag {:?}, but could be the sprite's first", tag.name));
    }
    Some(tag.from)
}
