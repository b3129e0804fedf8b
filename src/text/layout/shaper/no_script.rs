//! In a build without shaping, all text is of one script.

/// All scripts are set alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Script;

impl Script {
    pub const LATIN: Self = Self;
    pub const TABLED: [Self; 1] = [Self];

    pub fn is_cursive(self) -> bool {
        false
    }

    pub fn has_separate_letters(self) -> bool {
        true
    }
}

pub fn script_runs(text: &str) -> impl Iterator<Item = (Script, &str)> {
    std::iter::once((Script, text))
}
