//! Gathers a face's rules, to find which glyphs they look at together.

use foldhash::{HashMap, HashSet};
use skrifa::Tag;
use skrifa::raw::tables::gdef::GlyphClassDef;
use skrifa::raw::tables::layout::{
    ClassDef, CoverageTable, FeatureList, ScriptList, SequenceLookupRecord,
};
use skrifa::raw::types::BigEndian;

use super::Script;
use super::links::{Link, Links, SIMPLE};
use super::opentype::LIGATURES;
use crate::text::font::FaceData;

/// The features besides ligatures that the shaper applies to left-to-right scripts such as Latin.
const FEATURES: [&[u8; 4]; 19] = [
    b"rvrn", b"ltra", b"ltrm", b"rand", b"Harf", b"HARF", b"Buzz", b"BUZZ", b"abvm", b"blwm",
    b"ccmp", b"locl", b"mark", b"mkmk", b"rlig", b"curs", b"dist", b"kern", b"rclt",
];
/// The further features that the shaper applies to other scripts, as concatenated tags.
const COMPLEX_FEATURES: &[u8] =
    b"rtlartlmisolfinafin2fin3medimed2initmsetstchnuktakhnrphfrkrfprefblwf\
    abvfhalfpstfvatucjctpresabvsblwspstshalncfarljmovjmotjmo";
/// The scan gives up after this many steps, so that no font can make it slow.
const BUDGET: usize = 4_000_000;
/// The set of all glyphs.
pub(super) const ANY: u32 = 0;

/// The glyphs that a rule looks at, one set for each place.
struct Rule {
    places: Vec<u32>,
    /// False for a rule that applies no lookup, and only blocks other rules.
    acts: bool,
    skips_letters: bool,
}

#[derive(Default)]
pub(super) struct Scan {
    pub found: Links,
    set_indices: HashMap<Vec<u16>, u32>,
    /// The glyph set of each class of the current subtable, by class definition number and class.
    classes: HashMap<(usize, u16), u32>,
    rules: Vec<Rule>,
    /// The glyphs that can become several.
    pub splits: Vec<u16>,
    /// The current table's lookups that are still to be read, and (`done`) the ones that have been read.
    lookups: Vec<u16>,
    done: HashSet<u16>,
    /// Whether the lookup being read skips base glyphs.
    pub skips_letters: bool,
    /// Whether any lookup skips ligatures.
    pub skips_ligatures: bool,
    budget: usize,
}

impl Scan {
    /// `withheld` and `has_no_kerning` set the fields of [`Links`] with those names.
    pub fn new(withheld: u128, has_no_kerning: bool) -> Self {
        let found = Links { sets: vec![Vec::new()], withheld, has_no_kerning, ..Links::default() };
        Self { found, budget: BUDGET, ..Self::default() }
    }

    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(steps)?;
        Some(())
    }

    /// Starts on a GSUB or GPOS table by queueing the lookups that shaping applies. Feature variations may
    /// swap in any other lookup, so for a table that has them `swappable` is its number of lookups.
    pub fn queue_lookups(
        &mut self,
        (scripts, features): (ScriptList, FeatureList),
        swappable: Option<usize>,
        wanted: Option<(Script, bool)>,
        face: &FaceData,
    ) -> Option<()> {
        self.done.clear();
        self.lookups.extend(0..swappable.unwrap_or(0) as u16);
        let (instance, ligatures) =
            (face.instance(), wanted.is_none_or(|(_, ligatures)| ligatures));
        let mut queue = |index: u16, is_required: bool| {
            let record = features.feature_records().get(usize::from(index))?;
            let tag = &record.feature_tag().to_be_bytes();
            self.spend(1)?;
            if is_required
                || FEATURES.contains(&tag)
                || instance.features.iter().any(|(own, _)| *own == record.feature_tag())
                || ligatures && LIGATURES.contains(&tag)
                || wanted.is_none() && COMPLEX_FEATURES.as_chunks().0.contains(tag)
            {
                let lookups = record.feature(features.offset_data()).ok()?.lookup_list_indices();
                self.spend(lookups.len())?;
                self.lookups.extend(lookups.iter().map(BigEndian::get));
            }
            Some(())
        };
        let Some((script, _)) = wanted else {
            return (0..features.feature_count()).try_for_each(|index| queue(index, false));
        };
        let own = Tag::new(&script.tag().to_be_bytes().map(|letter| letter.to_ascii_lowercase()));
        let Some(script) = scripts.select(&[own]) else { return Some(()) };
        let script = scripts.get(script.index).ok()?;
        let named = script.lang_sys_records().iter();
        let named = named.filter(|it| instance.language.is_some() || it.lang_sys_tag() == "dflt");
        let languages = named.map(|it| it.lang_sys(script.offset_data()));
        languages.chain(script.default_lang_sys()).try_for_each(|language| {
            let language = language.ok()?;
            let required =
                Some(language.required_feature_index()).filter(|index| *index != u16::MAX);
            let mut all = language.feature_indices().iter().map(BigEndian::get).chain(required);
            all.try_for_each(|index| queue(index, Some(index) == required))
        })
    }

    pub fn next_lookup(&mut self) -> Option<u16> {
        std::iter::from_fn(|| self.lookups.pop()).find(|index| self.done.insert(*index))
    }

    pub fn begin_subtable(&mut self) -> Option<()> {
        self.classes.clear();
        self.spend(1)
    }

    /// The links of the rules that can match simple characters. `class` gives a glyph's GDEF class.
    pub fn finish(
        mut self,
        glyph: impl Fn(char) -> Option<u16>,
        class: impl Fn(u16) -> GlyphClassDef,
    ) -> Option<Links> {
        let reachable =
            self.found.descendants(SIMPLE.into_iter().flatten().filter_map(glyph).chain([0]));
        // Rules can skip marks and ligatures, which makes neighbours of characters that are not adjacent.
        let skips_ligatures = self.skips_ligatures;
        let is_skipped = |glyph: &u16| match class(*glyph) {
            GlyphClassDef::Ligature => skips_ligatures,
            class => class == GlyphClassDef::Mark,
        };
        let skipped = self.set(reachable.iter().copied().filter(is_skipped))?;
        let splits = std::mem::take(&mut self.splits);
        let splits = self.set(splits)?;
        self.found.uneven.extend([[ANY, skipped], [skipped, ANY], [ANY, splits], [splits, ANY]]);
        self.skips_letters = false;
        self.rule(vec![ANY, skipped], true)?;
        self.rule(vec![skipped, ANY], true)?;
        self.found.sets.iter_mut().for_each(|set| set.retain(|glyph| reachable.contains(glyph)));
        let size = |set: u32| {
            if set == ANY { reachable.len() } else { self.found.sets[set as usize].len() }
        };
        let mut links = HashSet::default();
        for rule in self.rules.iter().filter(|rule| rule.places.iter().all(|set| size(*set) > 0)) {
            (!rule.skips_letters).then_some(())?;
            let pairs = rule.places.windows(2).map(|pair| [pair[0], pair[1]]);
            let rarest =
                pairs.clone().min_by_key(|[a, b]| size(*a) * size(*b)).filter(|_| rule.acts);
            let is_broad = pairs.clone().any(|[a, b]| size(a).min(size(b)) * 16 > reachable.len())
                && self.found.broad.add(&rule.places);
            let all = pairs.map(|sets| Link { sets, is_trigger: Some(sets) == rarest });
            links.extend(all.filter(|link| link.is_trigger || !is_broad));
        }
        Some(Links { links: links.into_iter().collect(), ..self.found })
    }

    /// Whether some rule may look at glyphs on both sides of `glyph`.
    pub fn looks_across(&self, glyph: u16) -> bool {
        let forms = self.found.descendants([glyph]);
        let sets = &self.found.sets;
        let holds = |set: &u32| {
            *set == ANY || forms.iter().any(|it| sets[*set as usize].binary_search(it).is_ok())
        };
        self.rules
            .iter()
            .any(|it| it.skips_letters || it.places[1..it.places.len() - 1].iter().any(holds))
    }

    /// Interns a set of glyphs, and returns its index.
    pub fn set(&mut self, glyphs: impl IntoIterator<Item = u16>) -> Option<u32> {
        let mut glyphs: Vec<u16> = glyphs.into_iter().take(self.budget).collect();
        self.spend(glyphs.len() + 1)?;
        glyphs.sort_unstable();
        Some(*self.set_indices.entry(glyphs).or_insert_with_key(|glyphs| {
            self.found.sets.push(glyphs.clone());
            self.found.sets.len() as u32 - 1
        }))
    }

    /// The glyph set of `class`, in the class definition with this `number` in the current subtable.
    fn class(&mut self, number: usize, classes: Option<&ClassDef>, class: u16) -> Option<u32> {
        if let Some(set) =
            self.classes.get(&(number, class)).copied().or((class == 0).then_some(ANY))
        {
            return Some(set);
        }
        let set = match classes {
            Some(ClassDef::Format1(it)) => {
                self.spend(it.class_value_array().len())?;
                self.set(it.iter().filter(|it| it.1 == class).map(|it| it.0.to_u16()))?
            }
            Some(ClassDef::Format2(it)) => {
                self.spend(it.class_range_records().len())?;
                let ranges = it.class_range_records().iter().filter(|range| range.class() == class);
                self.set(ranges.flat_map(|range| {
                    range.start_glyph_id().to_u16()..=range.end_glyph_id().to_u16()
                }))?
            }
            Some(_) => return None,
            None => self.set([])?,
        };
        self.classes.insert((number, class), set);
        Some(set)
    }

    /// Records a rule. A rule of one place is dropped, since shaping the character alone finds its effect.
    pub fn rule(&mut self, places: Vec<u32>, acts: bool) -> Option<()> {
        self.spend(places.len())?;
        let rule = Rule { places, acts, skips_letters: self.skips_letters };
        self.rules.extend((rule.places.len() > 1).then_some(rule));
        Some(())
    }

    /// Records a rule of three `parts`: the backtrack before `first`, nearest first; the input after `first`;
    /// and the lookahead. Each place is a class if there are `classes`, and otherwise a glyph.
    pub fn sequence(
        &mut self,
        first: u32,
        parts: [Vec<u16>; 3],
        classes: Option<[Option<&ClassDef>; 3]>,
        lookups: &[SequenceLookupRecord],
    ) -> Option<()> {
        let (acts, mut places) = (self.calls(lookups)?, Vec::new());
        for (part, values) in parts.into_iter().enumerate() {
            for value in values {
                places.push(match classes {
                    Some(classes) => self.class(part, classes[part], value)?,
                    None => self.set([value])?,
                });
            }
            if part == 0 {
                places.reverse();
                places.push(first);
            }
        }
        self.rule(places, acts)
    }

    /// Notes the lookups that a rule applies, and says whether there are any.
    pub fn calls(&mut self, lookups: &[SequenceLookupRecord]) -> Option<bool> {
        self.spend(lookups.len())?;
        self.lookups.extend(lookups.iter().map(SequenceLookupRecord::lookup_list_index));
        Some(!lookups.is_empty())
    }

    /// Calls `rules` with the index of each rule set, and the set of glyphs that start its rules.
    pub fn each_start(
        &mut self,
        coverage: &CoverageTable,
        classes: Option<&ClassDef>,
        mut rules: impl FnMut(&mut Self, usize, u32) -> Option<()>,
    ) -> Option<()> {
        let mut starts = HashMap::<usize, Vec<u16>>::default();
        for (index, glyph) in glyphs_of(coverage).enumerate() {
            self.spend(1)?;
            starts
                .entry(classes.map_or(index, |it| it.get(glyph) as usize))
                .or_default()
                .push(glyph);
        }
        starts.into_iter().try_for_each(|(number, glyphs)| {
            let first = self.set(glyphs)?;
            rules(self, number, first)
        })
    }

    /// Notes that `glyph` can be replaced with `others`.
    pub fn becomes(&mut self, glyph: u16, others: impl IntoIterator<Item = u16>) -> Option<()> {
        let successors = self.found.successors.entry(glyph).or_default();
        let before = successors.len();
        successors.extend(others);
        let added = successors.len() - before;
        self.spend(added + 1)
    }

    /// Notes that `parts` in a row become one `glyph`.
    pub fn ligature(&mut self, parts: impl Iterator<Item = u16>, glyph: u16) -> Option<()> {
        let place = |part| self.becomes(part, [glyph]).and_then(|()| self.set([part]));
        let places: Vec<_> = parts.map(place).collect::<Option<_>>()?;
        self.found.uneven.extend(places.windows(2).map(|pair| [pair[0], pair[1]]));
        self.rule(places, true)
    }
}

/// The glyphs of a coverage, in the order of their indices. Fonts here have at most 65,535.
pub(super) fn glyphs_of<'a>(coverage: &CoverageTable<'a>) -> impl Iterator<Item = u16> + use<'a> {
    coverage.iter().map(|glyph| glyph.to_u32() as u16)
}
