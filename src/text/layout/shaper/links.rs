//! Which neighbouring characters a face's OpenType rules can tie together. A place is a position in a rule.

use foldhash::{HashMap, HashSet};

/// Two neighbouring places of some rule, as indices of [`Links::sets`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub sets: [u32; 2],
    /// Whether this is the rarest pair of a rule that changes something.
    pub is_trigger: bool,
}

/// How two neighbouring characters bear on each other, apart from kerning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tie {
    /// Only a broad rule can look at both characters. Unless one matches, the text can be cut between them.
    Free,
    Linked,
    /// The pair may set off a rule. No rule of several places changes a text that has no such pair.
    Trigger,
}

/// How a face's rules relate two neighbouring characters.
#[derive(Clone, Copy)]
pub(super) struct Junction {
    pub tie: Tie,
    /// Whether the two characters may not map to one glyph each.
    is_uneven: bool,
    /// For each character, a bit for each place of the [`Broad`] rules that it can match.
    places: [u128; 2],
}

/// The rules that look at nearly any two letters, such as "a bracket, any four characters, a bracket".
/// Their pairs would link a whole line, so they are matched against the text. Each place is a bit.
#[derive(Default)]
pub(super) struct Broad {
    sets: Vec<u32>,
    firsts: u128,
    lasts: u128,
}

impl Broad {
    /// Adds a rule with these `places`. False if they do not fit in the 128 bits.
    pub fn add(&mut self, places: &[u32]) -> bool {
        let fits = self.sets.len() + places.len() <= u128::BITS as usize;
        if fits {
            self.firsts |= 1 << self.sets.len();
            self.sets.extend(places);
            self.lasts |= 1 << (self.sets.len() - 1);
        }
        fits
    }

    /// For the rules that may match across `junction`, the bits of their places just before it.
    #[inline]
    pub fn open_at(&self, junction: &Junction) -> u128 {
        junction.places[0] & junction.places[1] >> 1 & !self.lasts
    }

    /// Whether a broad rule may match across `junction`, which lies at the byte `at` of `text`.
    #[inline]
    pub fn spans(
        &self,
        (text, at): (&str, usize),
        junction: Junction,
        mut junction_of: impl FnMut([char; 2]) -> Junction,
    ) -> bool {
        let mut open = self.open_at(&junction);
        if open == 0 || junction.is_uneven {
            return open != 0;
        }
        let (mut begun, behind) = (open & self.firsts, text[..at].chars().rev());
        for (steps, (later, earlier)) in (1..).zip(behind.clone().zip(behind.skip(1))) {
            open &= !begun;
            if open == 0 {
                break;
            }
            let Junction { is_uneven, places: [places, _], .. } = junction_of([earlier, later]);
            open &= if is_uneven { !0 } else { places << steps };
            begun |= open & if is_uneven { !0 } else { self.firsts << steps };
        }
        let (mut reached, ahead) = (begun << 1, text[at..].chars());
        for (earlier, later) in ahead.clone().zip(ahead.skip(1)) {
            if reached == 0 || reached & self.lasts != 0 {
                break;
            }
            let Junction { is_uneven, places: [_, places], .. } = junction_of([earlier, later]);
            reached = if is_uneven { self.lasts } else { reached << 1 & places };
        }
        reached & self.lasts != 0
    }
}

#[derive(Default)]
pub(super) struct Links {
    /// Sorted sets of glyphs. Set 0 stands for all glyphs.
    pub sets: Vec<Vec<u16>>,
    pub links: Vec<Link>,
    pub broad: Broad,
    /// The pairs of sets that may form a ligature, or of which one may be split or skipped.
    pub uneven: Vec<[u32; 2]>,
    /// What each glyph can be replaced with.
    pub successors: HashMap<u16, Vec<u16>>,
    /// A bit for each ASCII character that the shaper is shown as glyph 0.
    pub withheld: u128,
    pub has_no_kerning: bool,
}

impl Links {
    /// `glyphs`, and every glyph that substitutions can turn them into.
    pub fn descendants(&self, glyphs: impl IntoIterator<Item = u16>) -> HashSet<u16> {
        let (mut found, mut open) = (HashSet::default(), Vec::from_iter(glyphs));
        while let Some(glyph) = open.pop() {
            if found.insert(glyph) {
                open.extend(self.successors.get(&glyph).into_iter().flatten());
            }
        }
        found
    }

    /// For each set, whether `character`, which maps to `glyph`, can become a glyph of that set.
    pub fn memberships(&self, character: char, glyph: u16) -> Box<[bool]> {
        let is_withheld = character.is_ascii() && self.withheld >> u32::from(character) & 1 == 1;
        let all = self.descendants([if is_withheld { 0 } else { glyph }]);
        let holds = |set: &Vec<u16>| all.iter().any(|glyph| set.binary_search(glyph).is_ok());
        self.sets.iter().enumerate().map(|(index, set)| index == 0 || holds(set)).collect()
    }

    /// The junction of two characters with these [`memberships`](Self::memberships).
    pub fn junction(&self, first: &[bool], second: &[bool]) -> Junction {
        let matches = |[a, b]: &[u32; 2]| first[*a as usize] && second[*b as usize];
        let ties = (self.links.iter().filter(|link| matches(&link.sets)))
            .map(|link| if link.is_trigger { Tie::Trigger } else { Tie::Linked });
        let places = |memberships: &[bool]| {
            let bits =
                self.broad.sets.iter().rev().map(|set| u128::from(memberships[*set as usize]));
            bits.fold(0, |all, bit| all << 1 | bit)
        };
        Junction {
            tie: ties.max().unwrap_or(Tie::Free),
            is_uneven: self.uneven.iter().any(matches),
            places: [first, second].map(places),
        }
    }
}

/// Characters that are each a grapheme, run from left to right, and never ask for another face.
pub(super) const SIMPLE: [std::ops::RangeInclusive<char>; 12] = [
    ' '..='~',
    '\u{a0}'..='\u{ac}',
    '\u{ae}'..='\u{24f}',
    '\u{370}'..='\u{3e1}',
    '\u{3f0}'..='\u{482}',
    '\u{48a}'..='\u{52f}',
    '\u{1e00}'..='\u{1fff}',
    '\u{2010}'..='\u{2027}',
    '\u{2030}'..='\u{2043}',
    '\u{2070}'..='\u{20bf}',
    '\u{2100}'..='\u{22ff}',
    '\u{2500}'..='\u{25fc}',
];
