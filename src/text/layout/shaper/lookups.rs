//! Reads the lookups of GSUB and GPOS into a [`Scan`]. An unknown format, such as one for over 65,535 glyphs,
//! gives None, and all text in the face then goes to the shaper.

use skrifa::raw::TableProvider;
use skrifa::raw::tables::gdef::GlyphClassDef;
use skrifa::raw::tables::gpos::{CursivePos, PairPos, PositionSubtables};
use skrifa::raw::tables::gsub::{
    AlternateSubst, LigatureSubst, MultipleSubst, ReverseChainSingleSubst, SingleSubst,
    SubstitutionSubtables,
};
use skrifa::raw::tables::layout::{
    ChainedSequenceContext, CoverageTable, LookupFlag, SequenceContext,
};
use skrifa::raw::types::{BigEndian, GlyphId16};

use super::Script;
use super::links::Links;
use super::opentype::{false_marks, glyph_class};
use super::rules::{ANY, Scan, glyphs_of};
use crate::text::font::FaceData;

/// None if the face's rules cannot be told from its lookups.
pub(super) fn links(face: &FaceData, script: Script, ligatures: bool) -> Option<Links> {
    let scan = scan(face, Some((script, ligatures)))?;
    scan.finish(|character| face.glyph(character), |glyph| glyph_class(face, glyph))
}

pub(super) fn looks_across_spaces(face: &FaceData) -> bool {
    let space = face.glyph(' ').unwrap_or(0);
    glyph_class(face, space) == GlyphClassDef::Mark
        || scan(face, None).is_none_or(|it| it.looks_across(space))
}

/// Reads the rules for the `wanted` script, with or without ligatures. With None, reads every script's.
fn scan(face: &FaceData, wanted: Option<(Script, bool)>) -> Option<Scan> {
    let (tables, font) = (face.tables(), &face.tables().font);
    let has_state_machine =
        font.kern().is_ok_and(|kern| kern.subtables().flatten().any(|it| it.is_state_machine()));
    if has_state_machine
        || [b"morx", b"mort", b"kerx"].into_iter().any(|tag| tables.raw(tag).is_some())
    {
        return None;
    }
    let has_no_kerning = tables.raw(b"kern").is_none() && face.bitmap_size().is_none();
    let mut scan = Scan::new(false_marks(face), has_no_kerning);

    if tables.raw(b"GSUB").is_some() {
        let gsub = font.gsub().ok()?;
        let (lookups, lists) = (
            gsub.lookup_list().ok()?.lookups(),
            (gsub.script_list().ok()?, gsub.feature_list().ok()?),
        );
        scan.queue_lookups(lists, gsub.feature_variations().map(|_| lookups.len()), wanted, face)?;
        while let Some(index) = scan.next_lookup() {
            let Ok(lookup) = lookups.get(index.into()) else { continue };
            note_flags(&mut scan, lookup.lookup_flag());
            substitutions(&mut scan, lookup.subtables().ok()?)?;
        }
    }
    if tables.raw(b"GPOS").is_some() {
        let gpos = font.gpos().ok()?;
        let (lookups, lists) = (
            gpos.lookup_list().ok()?.lookups(),
            (gpos.script_list().ok()?, gpos.feature_list().ok()?),
        );
        scan.queue_lookups(lists, gpos.feature_variations().map(|_| lookups.len()), wanted, face)?;
        while let Some(index) = scan.next_lookup() {
            let Ok(lookup) = lookups.get(index.into()) else { continue };
            note_flags(&mut scan, lookup.lookup_flag());
            positionings(&mut scan, lookup.subtables().ok()?)?;
        }
    }
    Some(scan)
}

fn note_flags(scan: &mut Scan, flags: LookupFlag) {
    scan.skips_letters = flags.contains(LookupFlag::IGNORE_BASE_GLYPHS);
    scan.skips_ligatures |= flags.contains(LookupFlag::IGNORE_LIGATURES);
}

fn ids(glyphs: &[BigEndian<GlyphId16>]) -> impl Iterator<Item = u16> {
    glyphs.iter().map(|glyph| glyph.get().to_u16())
}

/// Reads each of a lookup's subtables.
fn each<T, E>(
    scan: &mut Scan,
    mut tables: impl Iterator<Item = Result<T, E>>,
    read: impl Fn(&mut Scan, T) -> Option<()>,
) -> Option<()> {
    tables.try_for_each(|table| {
        scan.begin_subtable()?;
        read(scan, table.ok()?)
    })
}

fn substitutions(scan: &mut Scan, subtables: SubstitutionSubtables) -> Option<()> {
    match subtables {
        SubstitutionSubtables::Single(tables) => {
            each(scan, tables.iter(), |scan, table| match table {
                SingleSubst::Format1(it) => glyphs_of(&it.coverage().ok()?).try_for_each(|glyph| {
                    scan.becomes(glyph, [glyph.wrapping_add_signed(it.delta_glyph_id())])
                }),
                SingleSubst::Format2(it) => glyphs_of(&it.coverage().ok()?)
                    .zip(ids(it.substitute_glyph_ids()))
                    .try_for_each(|(glyph, other)| scan.becomes(glyph, [other])),
                _ => None,
            })
        }
        SubstitutionSubtables::Multiple(tables) => each(scan, tables.iter(), |scan, table| {
            let MultipleSubst::Format1(it) = table else { return None };
            glyphs_of(&it.coverage().ok()?).zip(it.sequences().iter()).try_for_each(
                |(glyph, sequence)| {
                    scan.splits.push(glyph);
                    // Give up on a deleted glyph, which can make neighbours of any two glyphs.
                    scan.becomes(
                        glyph,
                        ids(Some(sequence.ok()?.substitute_glyph_ids())
                            .filter(|it| !it.is_empty())?),
                    )
                },
            )
        }),
        SubstitutionSubtables::Alternate(tables) => each(scan, tables.iter(), |scan, table| {
            let AlternateSubst::Format1(it) = table else { return None };
            glyphs_of(&it.coverage().ok()?).zip(it.alternate_sets().iter()).try_for_each(
                |(glyph, set)| scan.becomes(glyph, ids(set.ok()?.alternate_glyph_ids())),
            )
        }),
        SubstitutionSubtables::Ligature(tables) => each(scan, tables.iter(), |scan, table| {
            let LigatureSubst::Format1(it) = table else { return None };
            glyphs_of(&it.coverage().ok()?).zip(it.ligature_sets().iter()).try_for_each(
                |(first, set)| {
                    scan.spend(1)?;
                    set.ok()?.ligatures().iter().try_for_each(|ligature| {
                        let ligature = ligature.ok()?;
                        let parts =
                            std::iter::once(first).chain(ids(ligature.component_glyph_ids()));
                        scan.ligature(parts, ligature.ligature_glyph().to_u16())
                    })
                },
            )
        }),
        SubstitutionSubtables::Contextual(tables) => each(scan, tables.iter(), context),
        SubstitutionSubtables::ChainContextual(tables) => each(scan, tables.iter(), chained),
        SubstitutionSubtables::Reverse(tables) => each(scan, tables.iter(), |scan, table| {
            let ReverseChainSingleSubst::Format1(it) = table else { return None };
            glyphs_of(&it.coverage().ok()?)
                .zip(ids(it.substitute_glyph_ids()))
                .try_for_each(|(glyph, other)| scan.becomes(glyph, [other]))?;
            let ahead = std::iter::once(it.coverage()).chain(it.lookahead_coverages().iter());
            covered_rule(scan, it.backtrack_coverages().iter(), ahead, true)
        }),
        SubstitutionSubtables::EmptyExtension => Some(()),
    }
}

fn positionings(scan: &mut Scan, subtables: PositionSubtables) -> Option<()> {
    fn before_any(scan: &mut Scan, first: &CoverageTable) -> Option<()> {
        let first = scan.set(glyphs_of(first))?;
        scan.rule(vec![first, ANY], true)
    }
    match subtables {
        PositionSubtables::Contextual(tables) => each(scan, tables.iter(), context),
        PositionSubtables::ChainContextual(tables) => each(scan, tables.iter(), chained),
        PositionSubtables::Cursive(tables) => each(scan, tables.iter(), |scan, table| {
            let CursivePos::Format1(it) = table else { return None };
            before_any(scan, &it.coverage().ok()?)
        }),
        PositionSubtables::Pair(tables) => each(scan, tables.iter(), |scan, it: PairPos| {
            // Plain kerning is found by shaping each pair. But if the second glyph is adjusted too, it starts
            // no pair of its own, so the lookup is recorded as a rule.
            if it.value_format2().is_empty() && !scan.skips_letters {
                scan.found.has_no_kerning = false;
                return Some(());
            }
            match it {
                PairPos::Format1(it) => before_any(scan, &it.coverage().ok()?),
                PairPos::Format2(it) => before_any(scan, &it.coverage().ok()?),
                _ => None,
            }
        }),
        // The other lookups move one glyph, or a mark, which is tied to its neighbours anyway.
        _ => Some(()),
    }
}

/// Records a rule given as coverages: the backtrack (`behind`), nearest first, and the `rest` in order.
fn covered_rule<'a, E>(
    scan: &mut Scan,
    behind: impl Iterator<Item = Result<CoverageTable<'a>, E>>,
    rest: impl Iterator<Item = Result<CoverageTable<'a>, E>>,
    acts: bool,
) -> Option<()> {
    let mut set = |coverage: Result<CoverageTable, E>| scan.set(glyphs_of(&coverage.ok()?));
    let mut places = behind.map(&mut set).collect::<Option<Vec<_>>>()?;
    places.reverse();
    places.extend(rest.map(set).collect::<Option<Vec<_>>>()?);
    scan.rule(places, acts)
}

fn context(scan: &mut Scan, table: SequenceContext) -> Option<()> {
    match table {
        SequenceContext::Format1(it) => {
            scan.each_start(&it.coverage().ok()?, None, |scan, number, first| {
                let Some(Ok(set)) = it.seq_rule_sets().get(number) else { return Some(()) };
                set.seq_rules().iter().flatten().try_for_each(|rule| {
                    scan.sequence(
                        first,
                        [vec![], ids(rule.input_sequence()).collect(), vec![]],
                        None,
                        rule.seq_lookup_records(),
                    )
                })
            })
        }
        SequenceContext::Format2(it) => {
            let classes = it.class_def().ok()?;
            scan.each_start(&it.coverage().ok()?, Some(&classes), |scan, number, first| {
                let Some(Ok(set)) = it.class_seq_rule_sets().get(number) else { return Some(()) };
                set.class_seq_rules().iter().flatten().try_for_each(|rule| {
                    scan.sequence(
                        first,
                        [vec![], numbers(rule.input_sequence()), vec![]],
                        Some([Some(&classes); 3]),
                        rule.seq_lookup_records(),
                    )
                })
            })
        }
        SequenceContext::Format3(it) => {
            let acts = scan.calls(it.seq_lookup_records())?;
            covered_rule(scan, std::iter::empty(), it.coverages().iter(), acts)
        }
        _ => None,
    }
}

fn chained(scan: &mut Scan, table: ChainedSequenceContext) -> Option<()> {
    match table {
        ChainedSequenceContext::Format1(it) => {
            scan.each_start(&it.coverage().ok()?, None, |scan, number, first| {
                let Some(Ok(set)) = it.chained_seq_rule_sets().get(number) else { return Some(()) };
                set.chained_seq_rules().iter().flatten().try_for_each(|rule| {
                    let parts = [
                        rule.backtrack_sequence(),
                        rule.input_sequence(),
                        rule.lookahead_sequence(),
                    ];
                    scan.sequence(
                        first,
                        parts.map(|part| ids(part).collect()),
                        None,
                        rule.seq_lookup_records(),
                    )
                })
            })
        }
        ChainedSequenceContext::Format2(it) => {
            // The class definition may be absent for a part that no rule uses.
            let classes =
                [it.backtrack_class_def(), it.input_class_def(), it.lookahead_class_def()]
                    .map(Result::ok);
            let classes = classes.each_ref().map(Option::as_ref);
            scan.each_start(&it.coverage().ok()?, Some(classes[1]?), |scan, number, first| {
                let Some(Ok(set)) = it.chained_class_seq_rule_sets().get(number) else {
                    return Some(());
                };
                set.chained_class_seq_rules().iter().flatten().try_for_each(|rule| {
                    let parts = [
                        rule.backtrack_sequence(),
                        rule.input_sequence(),
                        rule.lookahead_sequence(),
                    ];
                    scan.sequence(
                        first,
                        parts.map(numbers),
                        Some(classes),
                        rule.seq_lookup_records(),
                    )
                })
            })
        }
        ChainedSequenceContext::Format3(it) => {
            let acts = scan.calls(it.seq_lookup_records())?;
            covered_rule(
                scan,
                it.backtrack_coverages().iter(),
                it.input_coverages().iter().chain(it.lookahead_coverages().iter()),
                acts,
            )
        }
        _ => None,
    }
}

fn numbers(classes: &[BigEndian<u16>]) -> Vec<u16> {
    classes.iter().map(BigEndian::get).collect()
}
