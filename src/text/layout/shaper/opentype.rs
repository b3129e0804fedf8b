//! Shaping by a face's OpenType rules, through harfrust.

use std::sync::{Arc, Mutex};

use harfrust::{Direction, Feature, Font, Language, ShapeOptions, ShapePlan, ShaperFont, Tag};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::gdef::GlyphClassDef;

use super::{Script, ShapedGlyph, ShapingRun, Workspace, plain};
use crate::error::panics::catch;
use crate::platform::sync;
use crate::text::font::FaceData;

/// The features that a style without ligatures turns off.
pub(super) const LIGATURES: [&[u8; 4]; 3] = [b"liga", b"clig", b"calt"];

/// A code point that no face has a glyph for.
const NO_CHARACTER: u32 = 0x10_ffff;

/// The script, whether it runs from right to left, and whether it has ligatures.
type PlanKey = (Script, bool, bool);

pub(super) struct Engine {
    /// None for a bitmap font, and if harfrust cannot read the face.
    font: Option<Font>,
    plans: Mutex<Vec<(PlanKey, Arc<ShapePlan>)>>,
    false_marks: u128,
    /// The features of the face's instance, followed by the ones that turn ligatures off.
    features: Vec<Feature>,
    language: Option<Language>,
}

/// A bit for each ASCII character that the face classes as a mark, as the built-in font does the backtick.
/// The shaper would zero their advances, so it is given glyph 0 in their place.
pub(super) fn false_marks(face: &FaceData) -> u128 {
    let is_mark = |byte: &u8| {
        face.glyph((*byte).into())
            .is_some_and(|glyph| glyph_class(face, glyph) == GlyphClassDef::Mark)
    };
    (b' '..=b'~').filter(is_mark).map(|byte| 1 << byte).sum()
}

pub(super) fn glyph_class(face: &FaceData, glyph: u16) -> GlyphClassDef {
    let classes = face.tables().font.gdef().ok().and_then(|gdef| gdef.glyph_class_def()?.ok());
    GlyphClassDef::new(classes.map_or(0, |classes| classes.get(glyph) as u16))
}

impl Engine {
    pub fn new(face: &FaceData) -> Self {
        let read = || {
            let font = Font::new(face.bytes().clone(), face.index())?;
            let axes =
                face.instance().axes().map(|(tag, value)| (Tag::new(&tag.into_bytes()), value));
            let font = font.instance_builder().variations(axes).build();
            Some((font, false_marks(face)))
        };
        let read = face.bitmap_size().is_none().then(|| catch(read).ok()?);
        let (font, false_marks) = read.flatten().unzip();
        let own = face.instance().features.iter().map(|(tag, value)| (tag.into_bytes(), *value));
        let features = own.chain(LIGATURES.map(|tag| (*tag, 0)));
        Self {
            font,
            plans: Mutex::default(),
            false_marks: false_marks.unwrap_or(0),
            features: features
                .map(|(tag, value)| Feature::new(Tag::new(&tag), value, ..))
                .collect(),
            language: face.instance().language.as_deref().and_then(Language::new),
        }
    }

    /// Shapes a run. If the face's rules turn out to be damaged, the run is set without them.
    pub fn shape(
        &self,
        face: &FaceData,
        run: &ShapingRun,
        chars: impl Iterator<Item = (char, u32)> + Clone,
        work: &mut Workspace,
    ) {
        let by_rules =
            |font| catch(|| self.apply_rules(font, face, run, chars.clone(), work)).ok()?;
        if self.font.as_ref().and_then(by_rules).is_none() {
            work.glyphs.clear();
            plain::set(face, run, chars, &mut work.glyphs);
        }
    }

    fn apply_rules(
        &self,
        font: &Font,
        face: &FaceData,
        run: &ShapingRun,
        chars: impl Iterator<Item = (char, u32)>,
        Workspace { glyphs, buffer, withheld, .. }: &mut Workspace,
    ) -> Option<()> {
        let unused = if run.ligatures { LIGATURES.len() } else { 0 };
        let features = &self.features[..self.features.len() - unused];
        let plan = self.plan(font, run, features);

        buffer.clear();
        withheld.clear();
        chars.for_each(|(c, cluster)| {
            if c.is_ascii() && self.false_marks >> u32::from(c) & 1 == 1 {
                withheld.push((cluster, c));
                buffer.push(NO_CHARACTER, cluster);
            } else {
                buffer.push(c.into(), cluster);
            }
        });
        buffer.set_pre_context(run.before);
        buffer.set_post_context(run.after);
        buffer.set_direction(plan.direction());
        buffer.set_script(plan.script());
        buffer.set_language(self.language.clone());
        let options = ShapeOptions::new().plan(Some(&plan)).features(features);
        harfrust::shape(&ShaperFont::new(font), buffer, options).ok()?;
        let shaped = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
        glyphs.extend(shaped.map(|(info, position)| ShapedGlyph {
            id: u16::try_from(info.glyph_id).unwrap_or(0),
            cluster: info.cluster,
            advance: position.x_advance,
            offset: [position.x_offset, position.y_offset.saturating_neg()],
            is_tied: info.unsafe_to_break(),
        }));
        for glyph in glyphs.iter_mut().filter(|glyph| glyph.id == 0) {
            if let Ok(at) = withheld.binary_search_by_key(&glyph.cluster, |&(cluster, _)| cluster) {
                glyph.id = face.glyph(withheld[at].1).unwrap_or(0);
                glyph.advance = face.advance(glyph.id).round() as i32;
            }
        }
        Some(())
    }

    fn plan(&self, font: &Font, run: &ShapingRun, features: &[Feature]) -> Arc<ShapePlan> {
        let key = (run.script, run.is_rtl, run.ligatures);
        let mut plans = sync::lock(&self.plans);
        if let Some((_, plan)) = plans.iter().find(|(known, _)| *known == key) {
            return plan.clone();
        }
        let direction = if run.is_rtl { Direction::RightToLeft } else { Direction::LeftToRight };
        let script = harfrust::Script::from_iso15924_tag(Tag::from_u32(run.script.tag()));
        let plan =
            Arc::new(ShapePlan::new(font, direction, script, self.language.as_ref(), features));
        plans.push((key, plan.clone()));
        plan
    }
}
