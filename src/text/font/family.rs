//! The faces of one family, and which of them serves a weight and a slant.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use skrifa::attribute::Style;
use skrifa::{MetadataProvider, Tag};

use super::Face;
use super::instance::{self, Instance};

pub(super) const WEIGHT_AXIS: Tag = Tag::new(b"wght");
/// The weight that a variable font opens at. Its own default may be its thinnest.
pub(crate) const REGULAR: f32 = 400.0;
pub(crate) const BOLD: f32 = 700.0;
/// From this weight on, a face counts as bold.
const LEAST_BOLD: f32 = 600.0;

/// The weight and the slant that a style, a span or a cell asks for. None keeps the font's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Emphasis {
    pub weight: Option<u16>,
    pub is_italic: Option<bool>,
}

impl Emphasis {
    /// NaN changes nothing.
    pub fn with_weight(self, weight: f32) -> Self {
        let weight = (!weight.is_nan()).then(|| weight.round().clamp(1.0, 1000.0) as u16);
        Self { weight: weight.or(self.weight), ..self }
    }

    /// Fills the unset fields from `outer`.
    pub fn within(self, outer: Self) -> Self {
        Self { weight: self.weight.or(outer.weight), is_italic: self.is_italic.or(outer.is_italic) }
    }
}

type Loader = Box<dyn Fn() -> Option<Face> + Send + Sync>;

/// One face of a family. An installed face is loaded when it is needed.
pub(super) struct FamilyFace {
    id: u64,
    weights: RangeInclusive<f32>,
    is_italic: bool,
    load: Loader,
}

impl FamilyFace {
    fn of(face: Face) -> Arc<Self> {
        let font = &face.tables().font;
        let (own, axis) = (font.attributes(), font.axes().get_by_tag(WEIGHT_AXIS));
        let weight = own.weight.value();
        let weights = axis.map_or(weight..=weight, |axis| axis.min_value()..=axis.max_value());
        Self::lazy(
            face.id(),
            weights,
            own.style != Style::Normal,
            Box::new(move || Some(face.clone())),
        )
    }

    pub fn lazy(id: u64, weights: RangeInclusive<f32>, is_italic: bool, load: Loader) -> Arc<Self> {
        Arc::new(Self { id, weights, is_italic, load })
    }

    /// A sort key that is lower for a better match, by the font matching rules of CSS.
    fn mismatch(&self, wanted: &FaceRequest) -> (bool, bool, u32) {
        let nearest = wanted.weight.max(*self.weights.start()).min(*self.weights.end());
        let is_wrong_side = match wanted.weight {
            ..REGULAR => nearest > wanted.weight,
            ..=500.0 => nearest > 500.0,
            _ => nearest < wanted.weight,
        };
        (self.is_italic != wanted.is_italic, is_wrong_side, (nearest - wanted.weight).abs() as u32)
    }
}

/// The weight, slant and instance that are asked of a family.
#[derive(Clone, Debug)]
pub(super) struct FaceRequest {
    pub weight: f32,
    pub is_italic: bool,
    /// Whether to use a synthetic bold if the family has no bold face.
    pub may_embolden: bool,
    pub instance: Instance,
}

/// One entry of a font's fallback chain.
#[derive(Clone)]
pub(super) struct Family {
    pub faces: Arc<[Arc<FamilyFace>]>,
    pub request: FaceRequest,
    /// The face that serves the request.
    pub chosen: Face,
}

impl Family {
    /// A family with only `face`, which is taken at the regular weight if it is variable.
    pub fn of(face: Face) -> Self {
        let only = FamilyFace::of(face.clone());
        let weight = REGULAR.max(*only.weights.start()).min(*only.weights.end());
        let (is_italic, instance) = (only.is_italic, Instance::default());
        let request = FaceRequest { weight, is_italic, may_embolden: false, instance };
        Self { faces: [only].into(), request, chosen: face }.changed(|_| ())
    }

    pub fn changed(&self, change: impl FnOnce(&mut FaceRequest)) -> Self {
        let mut request = self.request.clone();
        change(&mut request);
        let chosen = choose(&self.faces, &request).unwrap_or_else(|| self.chosen.clone());
        Self { faces: self.faces.clone(), request, chosen }
    }

    /// Hashes everything that decides which face the family chooses, in any emphasis.
    pub fn identify(&self, hasher: &mut impl Hasher, has_others: bool) {
        hasher.write_u64(self.chosen.id());
        if has_others || self.faces.len() > 1 {
            self.faces.iter().for_each(|face| hasher.write_u64(face.id));
            let FaceRequest { weight, is_italic, may_embolden, instance } = &self.request;
            (weight.to_bits(), is_italic, may_embolden, instance).hash(hasher);
        }
    }
}

/// The best match among the `faces` that can be loaded, as the instance that `wanted` asks for.
pub(super) fn choose(faces: &[Arc<FamilyFace>], wanted: &FaceRequest) -> Option<Face> {
    let mut ranked: Vec<_> = faces.iter().map(|face| face.mismatch(wanted)).zip(0..).collect();
    crate::math::compact_sort(&mut ranked, Ord::cmp);
    let mut entries = ranked.into_iter().map(|(_, index)| &faces[index]);
    let (entry, face) = entries.find_map(|it| Some((it, (it.load)()?)))?;

    let (axes, mut instance) = (face.tables().font.axes(), wanted.instance.clone());
    let mut heaviest = *entry.weights.end();
    if let Some(axis) = axes.get_by_tag(WEIGHT_AXIS) {
        instance::set(&mut instance.axes, WEIGHT_AXIS, wanted.weight.round().to_bits());
        heaviest = axis.max_value();
    }
    instance.is_emboldened =
        wanted.may_embolden && wanted.weight >= LEAST_BOLD && heaviest < LEAST_BOLD;
    if wanted.is_italic && !entry.is_italic {
        let leaning = [(Tag::new(b"ital"), 1.0), (Tag::new(b"slnt"), -14.0f32)];
        match leaning.into_iter().find(|(tag, _)| axes.get_by_tag(*tag).is_some()) {
            Some((tag, value)) => instance::set(&mut instance.axes, tag, value.to_bits()),
            None => instance.is_slanted = true,
        }
    }
    Some(face.with_instance(instance))
}
