//! Finds the fonts that are installed.

use fontdb::{Database, Query, Style, Weight};

use super::installed::{DATABASE, FAMILIES};
use super::{Chain, Font, family};
use crate::error::{Error, ErrorKind, Result};

/// Which installed font [`Font::system`] looks for. A family name converts to its regular face.
#[derive(Clone, Debug, PartialEq)]
pub struct SystemFont {
    family: Family,
    weight: f32,
    italic: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Family {
    Named(String),
    Monospace,
    SansSerif,
    Serif,
}

impl SystemFont {
    /// The family of this name, in upper or lower case.
    pub fn named(family: &str) -> Self {
        Self::regular(Family::Named(family.trim().to_owned()))
    }

    /// A family whose letters are all of one width.
    pub fn monospace() -> Self {
        Self::regular(Family::Monospace)
    }

    /// A common family without serifs.
    pub fn sans_serif() -> Self {
        Self::regular(Family::SansSerif)
    }

    /// A common family with serifs.
    pub fn serif() -> Self {
        Self::regular(Family::Serif)
    }

    /// Asks for a weight from 1 to 1000. The default is 400.
    #[must_use]
    pub fn weight(self, weight: f32) -> Self {
        if weight.is_nan() { self } else { Self { weight: weight.clamp(1.0, 1000.0), ..self } }
    }

    /// Asks for a weight of 700.
    #[must_use]
    pub fn bold(self) -> Self {
        self.weight(700.0)
    }

    /// Asks for an italic or oblique face.
    #[must_use]
    pub fn italic(self, italic: bool) -> Self {
        Self { italic, ..self }
    }

    fn regular(family: Family) -> Self {
        Self { family, weight: 400.0, italic: false }
    }
}

impl From<&str> for SystemFont {
    fn from(family: &str) -> Self {
        Self::named(family)
    }
}

impl From<&String> for SystemFont {
    fn from(family: &String) -> Self {
        Self::named(family)
    }
}

impl Font {
    /// Opens an installed family, at the face that is nearest to the weight and slant asked for, by
    /// the rules of CSS. Its other faces serve bold and italic text. The error is `NotFound` if there
    /// is no such family.
    ///
    /// The first call lists the installed fonts. A face's file is read when it is needed, and stays
    /// in memory while it is in use. Needs the `system-fonts` feature.
    ///
    /// ```
    /// use quadrille::{Font, SystemFont};
    ///
    /// let body = Font::system("DejaVu Sans").unwrap_or_default();
    /// let code = Font::system(SystemFont::monospace().bold()).unwrap_or_default();
    /// ```
    pub fn system(wanted: impl Into<SystemFont>) -> Result<Self> {
        let SystemFont { family, weight, italic } = wanted.into();
        let found = family.installed_name(&DATABASE).and_then(|name| {
            DATABASE.face(DATABASE.query(&Query {
                families: &[fontdb::Family::Name(name)],
                weight: Weight(weight.round() as u16),
                style: if italic { Style::Italic } else { Style::Normal },
                ..Query::default()
            })?)
        });
        let faces =
            found.and_then(|face| FAMILIES.around(face)).ok_or_else(|| family.not_found())?;
        let (is_italic, instance) = (italic, Default::default());
        let request = family::FaceRequest { weight, is_italic, may_embolden: false, instance };
        let chosen = family::choose(&faces, &request).ok_or_else(|| {
            Error::new(ErrorKind::Corrupt, format!("no file of the family {family:?} can be read"))
        })?;
        Ok(Self(Chain::new([family::Family { faces, request, chosen }], None)))
    }

    /// A copy that falls back on the installed fonts for characters that this font and its fallbacks lack, so
    /// that any text shows. Font files are searched and read only when a character needs them.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// let style = TextStyle::new(16.0).font(&Font::default().system_fallback());
    /// ```
    #[must_use]
    pub fn system_fallback(&self) -> Self {
        Self(Chain::new(self.0.families.iter().cloned(), Some(&FAMILIES)))
    }
}

impl Family {
    fn installed_name<'a>(&self, installed: &'a Database) -> Option<&'a str> {
        let find = |wanted: &str| {
            let names = installed.faces().flat_map(|face| &face.families);
            names.map(|(name, _)| name.as_str()).find(|name| name.eq_ignore_ascii_case(wanted))
        };
        let (generic, usual) = match self {
            Self::Named(name) => return find(name),
            Self::Monospace => (
                fontdb::Family::Monospace,
                ["Menlo", "Consolas", "DejaVu Sans Mono", "Noto Sans Mono", "Liberation Mono"],
            ),
            Self::SansSerif => (
                fontdb::Family::SansSerif,
                ["Helvetica Neue", "Segoe UI", "Noto Sans", "DejaVu Sans", "Liberation Sans"],
            ),
            Self::Serif => (
                fontdb::Family::Serif,
                ["Times", "Times New Roman", "Noto Serif", "DejaVu Serif", "Liberation Serif"],
            ),
        };
        // fontdb's choice comes last, as it is whichever alias it happened to read last.
        let configured = installed.family_name(&generic);
        usual.into_iter().chain([configured]).find_map(find).or_else(|| {
            let fixed =
                installed.faces().filter(|face| face.monospaced && *self == Self::Monospace);
            let names = fixed.filter_map(|face| Some(face.families.first()?.0.as_str()));
            names.filter(|name| !name.contains("Emoji")).min()
        })
    }

    fn not_found(&self) -> Error {
        let cause = match self {
            Self::Named(name) => format!("no font of the family {name:?} is installed"),
            Self::Monospace => "no monospace font is installed".into(),
            Self::SansSerif => "no common sans-serif font is installed".into(),
            Self::Serif => "no common serif font is installed".into(),
        };
        Error::new(ErrorKind::NotFound, cause)
    }
}
