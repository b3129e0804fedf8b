//! The list of installed fonts, and the order in which they serve as fallbacks.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, OnceLock};

use fontdb::{Database, FaceInfo, Source, Stretch, Style};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};

use super::chain::Installed;
use super::family::{self, FaceRequest, FamilyFace};
use super::{Face, on_demand, reader};
use crate::memory::cache;

/// Families whose names start with these are tried first, in this order. The rest follow by name.
const PREFERRED: [&str; 10] = [
    "Segoe UI",
    "Helvetica Neue",
    "Apple Color Emoji",
    "PingFang SC",
    "Microsoft YaHei",
    "Noto Color Emoji",
    "Noto Sans CJK SC",
    "Noto Sans",
    "DejaVu Sans",
    "Noto",
];

pub(super) static DATABASE: LazyLock<Database> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    database
});

pub(super) static FAMILIES: LazyLock<Families> = LazyLock::new(Families::new);

pub(super) struct Families(Vec<InstalledFamily>);

struct InstalledFamily {
    name: &'static str,
    stretch: Stretch,
    /// The face nearest to regular, whose character coverage stands for the whole family's.
    regular: fontdb::ID,
    faces: Arc<[Arc<FamilyFace>]>,
    coverage: OnceLock<Coverage>,
}

#[derive(Default)]
struct Coverage {
    /// Sorted ranges of code points.
    characters: Vec<RangeInclusive<u32>>,
    has_color: bool,
}

impl Families {
    fn new() -> Self {
        let mut by_name = BTreeMap::<_, Vec<&FaceInfo>>::new();
        for face in DATABASE.faces() {
            let Some((name, _)) = face.families.first() else { continue };
            let rank = PREFERRED.iter().position(|start| name.starts_with(start));
            let key =
                (rank.unwrap_or(PREFERRED.len()), face.stretch != Stretch::Normal, name.as_str());
            by_name.entry((key, face.stretch)).or_default().push(face);
        }
        // LastResort fonts have a placeholder for every character.
        by_name.retain(|((.., name), _), _| !name.replace(' ', "").contains("LastResort"));
        let family =
            |(((.., name), stretch), mut faces): (((_, _, _), _), Vec<&'static FaceInfo>)| {
                faces.sort_by_key(|it| (it.style != Style::Normal, it.weight.0.abs_diff(400)));
                let (regular, faces) = (faces[0].id, faces.into_iter().map(unread).collect());
                InstalledFamily { name, stretch, regular, faces, coverage: OnceLock::new() }
            };
        Self(by_name.into_iter().map(family).collect())
    }

    /// The faces of the family that `face` is in.
    pub fn around(&self, face: &FaceInfo) -> Option<Arc<[Arc<FamilyFace>]>> {
        let key = (face.families.first()?.0.as_str(), face.stretch);
        Some(self.0.iter().find(|it| (it.name, it.stretch) == key)?.faces.clone())
    }
}

fn unread(face: &'static FaceInfo) -> Arc<FamilyFace> {
    let read = || {
        let Source::File(path) = &face.source else { return None };
        on_demand::face(cache::hash(face.id), || {
            reader::any(on_demand::file(path)?, face.index, Default::default()).map(Face::of).ok()
        })
    };
    let (id, weight) = (cache::hash(face.id), face.weight.0.into());
    FamilyFace::lazy(id, weight..=weight, face.style != Style::Normal, Box::new(read))
}

impl Coverage {
    fn of(bytes: &[u8], index: u32) -> Option<Self> {
        let font = FontRef::from_index(bytes, index).ok()?;
        let mut characters = Vec::<RangeInclusive<u32>>::new();
        for (character, _) in font.charmap().mappings() {
            match characters.last_mut() {
                Some(last) if last.end() + 1 == character => *last = *last.start()..=character,
                _ => characters.push(character..=character),
            }
        }
        let has_color = font.colr().is_ok() || font.cbdt().is_ok() || font.sbix().is_ok();
        Some(Self { characters, has_color })
    }

    fn has(&self, character: char) -> bool {
        let index = self.characters.partition_point(|range| *range.end() < character.into());
        self.characters.get(index).is_some_and(|range| range.contains(&character.into()))
    }
}

impl Installed for LazyLock<Families> {
    fn find(&self, start: usize, characters: &[char], color: Option<bool>) -> Option<usize> {
        let claims = |family: &InstalledFamily| {
            let read = || DATABASE.with_face_data(family.regular, Coverage::of).flatten();
            let coverage = family.coverage.get_or_init(|| read().unwrap_or_default());
            // An emoji font maps ASCII such as the space too, but its glyphs are of no use in text.
            let suits = color.map_or(!coverage.has_color || !characters[0].is_ascii(), |color| {
                color == coverage.has_color
            });
            suits && characters.iter().all(|character| coverage.has(*character))
        };
        characters.first()?;
        Some(start + self.0.get(start..)?.iter().position(claims)?)
    }

    fn face(&self, index: usize, (chain, request): (u64, &FaceRequest)) -> Option<Face> {
        on_demand::face(cache::hash((chain, index)), || {
            family::choose(&self.0[index].faces, request)
        })
    }
}
