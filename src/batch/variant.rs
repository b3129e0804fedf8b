//! The list of shader programs, and the choice of one for a batch.
//!
//! A weak GPU pays for every feature of a program in every pixel, used or not. But each program
//! costs a pause when it is compiled, and a warm-up compiles them all. So there is a short list, and
//! a batch gets the lightest that has all that it needs.

use crate::stream::{Features, MATERIAL_SLOTS, SLOTS};

/// The features of one program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant(Features);

/// A program in one of the lists.
#[derive(Clone, Copy)]
struct Entry {
    features: Features,
    weight: u32,
}

macro_rules! all {
    ($($name:ident)*) => { Features::NONE$(.union(Features::$name))* };
}

/// What each feature adds to the time of a pixel, where a plain colour takes 26 and a sprite 46.
/// These are from llvmpipe, which stands for every weak GPU. The rest cost only for each vertex, or
/// are the same for all that can share a batch.
const WEIGHTS: [(Features, u32); 22] = [
    (Features::TEXTURE, 12),
    (Features::FILTER, 8),
    (Features::SNAP, 1),
    (Features::PART, 1),
    (Features::BOX, 2),
    (Features::ROUND, 1),
    (Features::RING, 4),
    (Features::OVAL, 10),
    (Features::WIDE, 4),
    (Features::FIGURE, 25),
    (Features::CURVE, 80),
    (Features::SHADOW, 120),
    (Features::GRADIENT, 8),
    (Features::NINE_PATCH, 12),
    (Features::ARC, 8),
    (Features::AREA, 16),
    (Features::STROKE, 14),
    (Features::SECTOR, 22),
    (Features::FIELD, 4),
    (Features::CLIPS, 2),
    (Features::CORNERS, 6),
    (Features::OPTIONS, 35),
];
const TABLE_WEIGHT: u32 = 70;
/// The weight that each slot after the first adds, once for sampling and once for reading a table.
const SLOT_WEIGHT: u32 = 15;

const PIXEL_ART: Features = all!(TEXTURE SNAP PART SOLID);
const SPRITES: Features = PIXEL_ART.union(Features::FILTER);
const ANY_SPRITES: Features = SPRITES.union(all!(WIDE REPLAY CLIPS OPTIONS NINE_PATCH));
const BOXES: Features = all!(SOLID BOX ROUND);
const SHAPES: Features = BOXES.union(all!(RING OVAL SEGMENT));
/// All that a narrow record can draw.
const NARROW: Features = SPRITES.union(SHAPES);
const COMMON: Features = NARROW.union(all!(CLIPS TWO_SLOTS FIELD CORNERS REPLAY));
/// All that a narrow record can draw, and primitives, in clips of their own.
const EVERYDAY: Features = NARROW.union(all!(WIDE CLIPS));
const WIDGETS: Features = EVERYDAY.union(all!(FIGURE GRADIENT NINE_PATCH));
const FIGURES: Features = BOXES.union(all!(RING WIDE FIGURE GRADIENT REPLAY));
const PATHS: Features = BOXES.union(all!(RING SEGMENT AREA STROKE));
const EVERYTHING: Features = WIDGETS
    .union(PATHS)
    .union(all!(ARC SECTOR CURVE SHADOW TABLE CORNERS FIELD OPTIONS REPLAY TWO_SLOTS));
/// All but the three most expensive features.
const MOST: Features = EVERYTHING.without(all!(CURVE TABLE SHADOW));

/// The programs for records with no material or lights.
const PLAIN: &[Entry] = &by_weight([
    // Sprites.
    all!(WHOLE_SPRITE),
    all!(SPRITE),
    SPRITES.union(all!(WIDE REPLAY)),
    ANY_SPRITES,
    SPRITES.union(BOXES).union(all!(WIDE REPLAY CLIPS OPTIONS TWO_SLOTS ALL_SLOTS)),
    // Text, alone and among boxes, icons and units.
    all!(TEXTURE SOLID),
    PIXEL_ART.union(BOXES).union(all!(RING CLIPS)),
    SPRITES.union(BOXES).union(all!(FIELD TWO_SLOTS)),
    SPRITES.union(BOXES).union(all!(OVAL TWO_SLOTS)),
    COMMON,
    // Shapes and paths.
    BOXES.union(all!(SEGMENT)),
    BOXES.union(all!(TEXTURE ARC REPLAY)),
    all!(SOLID WIDE SECTOR REPLAY),
    PATHS.union(all!(REPLAY)),
    FIGURES,
    WIDGETS.union(all!(SHADOW TABLE CORNERS REPLAY)),
    MOST.union(all!(CURVE)),
    EVERYTHING.union(all!(ALL_SLOTS)),
]);

/// The programs for records under a material.
const MATERIAL: &[Entry] = &by_weight([
    LEANEST_SHADED,
    SPRITES.union(all!(WIDE)),
    EVERYDAY.union(all!(REPLAY)),
    EVERYDAY.union(all!(REPLAY TWO_SLOTS)),
    ANY_SPRITES,
    EVERYDAY.union(PATHS).union(all!(ARC SECTOR REPLAY)),
    SPRITES.union(FIGURES),
    MOST,
    EVERYTHING.union(all!(ALL_SLOTS)),
]);

/// The programs for lit records.
const LIT: &[Entry] = &by_weight([
    LEANEST_SHADED,
    EVERYDAY.union(ANY_SPRITES).union(all!(FANCY_LIGHTS)),
    EVERYTHING.union(all!(ALL_SLOTS FANCY_LIGHTS)),
]);

/// The programs for lit records under a material.
const LIT_MATERIAL: &[Entry] = &by_weight([
    LEANEST_SHADED.union(all!(FANCY_LIGHTS)),
    MOST.union(all!(FANCY_LIGHTS)),
    EVERYTHING.union(all!(ALL_SLOTS FANCY_LIGHTS)),
]);
const LEANEST_SHADED: Features = SPRITES.union(BOXES);

/// The programs for bulk sprites, particles and meshes. Lit draws get the last.
const PLACED: &[Entry] = &by_weight([all!(SPRITE), SPRITES.union(all!(OPTIONS FANCY_LIGHTS))]);
/// The `PLACED` programs under a material. It reads its source by texels, which the leanest one cannot.
const PLACED_MATERIAL: &[Entry] = &by_weight([SPRITES, PLACED[1].features]);
const PAGE: &[Entry] = &by_weight([Features::NONE]);

/// The features that choose a list. Every program from it is built with them.
const SELECTORS: Features = all!(BULK MESH LIT MATERIAL AREA_PAGE STROKE_PAGE BORDER_PAGE);

const fn weight(features: Features) -> u32 {
    let (mut sum, mut index) = (0, 0);
    while index < WEIGHTS.len() {
        sum += WEIGHTS[index].1 * features.has(WEIGHTS[index].0) as u32;
        index += 1;
    }
    let samples = features.has(Features::TEXTURE) as u32 + features.has(Features::TABLE) as u32;
    let more_slots = Variant(features).slots().saturating_sub(1) as u32;
    sum + TABLE_WEIGHT * features.has(Features::TABLE) as u32 + SLOT_WEIGHT * samples * more_slots
}

/// Sorts the programs by weight, lightest first. The sort is stable.
const fn by_weight<const N: usize>(all: [Features; N]) -> [Entry; N] {
    let (mut list, mut sorted) = ([Entry { features: Features::NONE, weight: 0 }; N], 0);
    while sorted < N {
        let mut at = sorted;
        list[at] = Entry { features: all[at], weight: weight(all[at]) };
        while at > 0 && list[at - 1].weight > list[at].weight {
            list.swap(at - 1, at);
            at -= 1;
        }
        sorted += 1;
    }
    list
}

#[inline]
fn list(selectors: Features) -> &'static [Entry] {
    match selectors.among(all!(LIT MATERIAL)) {
        Features::NONE if selectors.has_any(all!(BULK MESH)) => PLACED,
        Features::MATERIAL if selectors.has_any(all!(BULK MESH)) => PLACED_MATERIAL,
        _ if selectors.has_any(all!(BULK MESH)) => &PLACED[1..],
        Features::NONE if Variant(selectors).draws_page() => PAGE,
        Features::NONE => PLAIN,
        Features::LIT => LIT,
        Features::MATERIAL => MATERIAL,
        _ => LIT_MATERIAL,
    }
}

/// The programs that have all of `needs`, the lightest first.
#[inline]
fn serving(needs: Features) -> impl Iterator<Item = &'static Entry> {
    // A program for bulk sprites can draw particles.
    let others = needs.without(SELECTORS).without(Features::PARTICLES);
    let with_options = others.without(Features::CORNERS).union(Features::OPTIONS);
    list(needs).iter().filter(move |it| it.features.has(others) || it.features.has(with_options))
}

#[inline]
fn lightest(needs: Features) -> &'static Entry {
    serving(needs).next().expect("the last of each list has everything")
}

impl Variant {
    /// A general program that can substitute for most that a game or a user interface needs.
    pub const COMMON: Self = Self(COMMON);
    /// The only program that a blur or a glow uses.
    pub const EFFECT: Self = Self(SPRITES.union(Features::MATERIAL));
    pub const LEAN_MATERIAL: Self = Self(LEANEST_SHADED.union(Features::MATERIAL));

    /// The lightest program that has all of `needs`.
    #[inline]
    pub fn of(needs: Features) -> Self {
        Self(lightest(needs).features | needs.among(SELECTORS))
    }

    /// This program and every one that can draw what it does, the lightest first.
    pub fn and_more_general(self) -> impl Iterator<Item = Self> {
        serving(self.0).map(move |it| Self(it.features | self.0.among(SELECTORS)))
    }

    pub fn most_general(self) -> Self {
        self.and_more_general().last().unwrap_or(self)
    }

    /// The cost per pixel, beyond that of a plain colour, of the lightest program for `needs`.
    #[inline]
    pub fn weight_of(needs: Features) -> u32 {
        lightest(needs).weight
    }

    /// Every program that [`Self::of`] can give, with a material or with none.
    pub fn all(has_material: bool) -> impl Iterator<Item = Self> {
        let inputs = [all!(), all!(BULK), all!(MESH)].into_iter();
        let selectors = inputs.flat_map(|input| [input, input | Features::LIT]);
        let has_pages = cfg!(feature = "paths") && !has_material;
        let pages = [all!(AREA_PAGE), all!(STROKE_PAGE), all!(BORDER_PAGE)]
            .into_iter()
            .filter(move |_| has_pages);
        selectors.chain(pages).flat_map(move |selectors| {
            let selectors = selectors.union_if(Features::MATERIAL, has_material);
            list(selectors).iter().map(move |it| Self(it.features | selectors))
        })
    }

    #[inline]
    pub fn features(self) -> Features {
        self.0
    }

    #[inline]
    pub const fn has(self, features: Features) -> bool {
        self.0.has(features)
    }

    /// Whether the program draws to a coverage page.
    #[inline]
    pub const fn draws_page(self) -> bool {
        cfg!(feature = "paths") && self.0.has_any(all!(AREA_PAGE STROKE_PAGE BORDER_PAGE))
    }

    /// Whether the program reads the coverage page of areas, and whether it reads the page of strokes.
    #[inline]
    pub const fn reads_pages(self) -> [bool; 2] {
        [self.0.has_any(all!(AREA BORDER_PAGE)), self.has(Features::STROKE)]
    }

    /// How many texture slots the program has.
    #[inline]
    pub const fn slots(self) -> usize {
        match self.has(Features::ALL_SLOTS) {
            true if self.has(Features::MATERIAL) => MATERIAL_SLOTS,
            true => SLOTS,
            false if self.has(Features::TWO_SLOTS) => 2,
            false => self.0.has_any(all!(TEXTURE TABLE)) as usize,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_a_program_for_any_records() {
        let each = Features::NAMES.iter().map(|(_, feature)| *feature);
        let needs = each.fold(Features::NONE, Features::union);
        let needs = needs.without(SELECTORS | all!(PARTICLES FANCY_LIGHTS));
        let lit = all!(LIT FANCY_LIGHTS);
        for shading in [all!(), lit, all!(MATERIAL), lit | all!(MATERIAL)] {
            assert_eq!(Variant::of(needs | shading).features(), needs | shading);
        }
    }

    #[test]
    fn no_program_is_hidden_by_a_lighter_one() {
        for variant in Variant::all(false).chain(Variant::all(true)) {
            assert_eq!(Variant::of(variant.features()), variant);
        }
    }
}
