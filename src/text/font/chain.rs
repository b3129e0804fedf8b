//! A font's fallback chain: its families in the order that they are tried, and which draws a grapheme.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hasher};
use std::sync::{Arc, Mutex};

use foldhash::quality::FixedState;
use smallvec::SmallVec;

use super::Face;
use super::data::WantsColor;
use super::emoji::wants_color;
use super::family::{Emphasis, FaceRequest, Family};
use crate::memory::cache::{Entry, Keyed};
use crate::platform::sync;

/// No more of a chain's families than this are tried.
const MOST_FAMILIES: usize = 256;

/// The families that are installed, in the order that they are tried.
pub(super) trait Installed: Sync {
    /// The first family from `start` on that maps all `characters`, and has colours if `color` says so.
    fn find(&self, start: usize, characters: &[char], color: Option<bool>) -> Option<usize>;

    /// The face of the family at `index` that serves the `request` of the chain with this id.
    fn face(&self, index: usize, request: (u64, &FaceRequest)) -> Option<Face>;
}

pub(crate) struct Chain {
    pub(super) id: u64,
    /// Never empty.
    pub(super) families: Box<[Family]>,
    /// The chosen face of each family.
    pub(super) faces: Box<[Face]>,
    pub(super) installed: Option<&'static dyn Installed>,
    emphasized: Mutex<Keyed<Emphasis, Arc<Chain>, 8>>,
}

impl Entry for Arc<Chain> {
    fn heap_bytes(&self) -> usize {
        self.faces.len() * Face::SHAPING_CACHE_BYTES
    }
}

impl Chain {
    pub(super) fn new(
        families: impl IntoIterator<Item = Family>,
        installed: Option<&'static dyn Installed>,
    ) -> Arc<Self> {
        let (mut id, mut distinct) = (FixedState::default().build_hasher(), Vec::<Family>::new());
        id.write_u8(installed.is_some().into());
        for family in families {
            // Skip duplicates: a face that is already in the chain would never be reached again.
            if distinct.iter().all(|earlier| earlier.chosen.id() != family.chosen.id()) {
                family.identify(&mut id, installed.is_some());
                distinct.push(family);
            }
        }
        Arc::new(Self {
            id: id.finish(),
            faces: distinct.iter().map(|family| family.chosen.clone()).collect(),
            families: distinct.into(),
            installed,
            emphasized: Mutex::default(),
        })
    }

    pub(super) fn changed(&self, change: impl Fn(&mut FaceRequest)) -> Arc<Self> {
        Self::new(self.families.iter().map(|family| family.changed(&change)), self.installed)
    }

    pub(super) fn emphasized(&self, emphasis: Emphasis) -> Arc<Self> {
        let change = |request: &mut FaceRequest| {
            if let Some(weight) = emphasis.weight {
                (request.weight, request.may_embolden) = (weight.into(), true);
            }
            request.is_italic = emphasis.is_italic.unwrap_or(request.is_italic);
        };
        sync::lock(&self.emphasized).get_or_insert_with(emphasis, || self.changed(change)).clone()
    }

    #[inline]
    pub fn id(&self) -> u64 {
        self.id
    }

    #[inline]
    pub fn first(&self) -> &Face {
        &self.faces[0]
    }

    /// The face whose number [`Self::choose`] returned.
    #[inline]
    pub fn face(&self, number: u16) -> Cow<'_, Face> {
        let number = usize::from(number);
        let installed = || self.installed_face(number - self.faces.len()).map(Cow::Owned);
        let own = self.faces.get(number).map(Cow::Borrowed);
        own.or_else(installed).unwrap_or(Cow::Borrowed(self.first()))
    }

    fn installed_face(&self, index: usize) -> Option<Face> {
        self.installed?.face(index, (self.id, &self.families[0].request))
    }

    /// The number of the first face with all the visible `characters` of a grapheme, else of the first
    /// with its base. Among those, a character that can be an emoji prefers a face with colours or one
    /// without, as [`wants_color`] says.
    pub fn choose(
        &self,
        mut grapheme: impl Iterator<Item = char> + Clone,
        is_visible: impl Fn(&char) -> bool,
    ) -> Option<u16> {
        let drawn: SmallVec<[char; 32]> = grapheme.clone().filter(is_visible).collect();
        let rule = match cfg!(feature = "system-fonts") && self.installed.is_some() {
            true => Some(wants_color as WantsColor),
            false => self.faces.iter().find_map(|face| face.reader.wants_color),
        };
        let preferred = rule.and_then(|wants_color| wants_color(&mut grapheme, self.first()));
        let preferred = preferred.and_then(|color| self.find(&drawn, Some(color)));
        let base = || self.find(drawn.get(..1).filter(|_| drawn.len() > 1)?, None);
        preferred.or_else(|| self.find(&drawn, None)).or_else(base)
    }

    fn find(&self, characters: &[char], color: Option<bool>) -> Option<u16> {
        let serves = |face: &Face| {
            color.is_none_or(|color| face.has_color() == color)
                && characters.iter().all(|c| face.glyph(*c).is_some())
        };
        let installed = || {
            let find = |start| self.installed?.find(start, characters, color);
            let mut claims = std::iter::successors(find(0), |last| find(last + 1));
            let index =
                claims.find(|index| self.installed_face(*index).is_some_and(|it| serves(&it)))?;
            Some(self.faces.len() + index)
        };
        self.faces.iter().take(MOST_FAMILIES).position(serves).or_else(installed)?.try_into().ok()
    }
}
