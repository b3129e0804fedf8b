//! Rewrites a material's source, line for line, as the members of a struct in MSL.
//!
//! It knows no types: `shaders/msl/translated.metal` leaves those to Metal's compiler. What it does
//! not understand it leaves alone, for that compiler to judge.

mod declarations;
mod expressions;
mod run;

use foldhash::{HashMap, HashSet};

use crate::assets::material::{PREFIX, tokens};
use run::TokenRun;

/// Goes before the names of locals and fields, which may be words of C++ or macros of Metal.
const LOCAL: &str = "local0";
/// Goes before the name of a variable that holds a value until its real name is declared.
const EARLY: &str = "early0";
/// All that the translation puts before an author's words.
pub(crate) const PREFIXES: [&str; 6] = [
    LOCAL,
    EARLY,
    "glsl::vertex_stage::Stage::",
    "glsl::fragment_stage::Stage::",
    "glsl::make_",
    "glsl::",
];

/// The fields of `Fragment` and `Vertex`.
const API_FIELDS: [&str; 9] =
    ["color", "tint", "uv", "texel", "position", "screen", "time", "custom", "center"];

/// What the source declares.
#[derive(Default)]
struct Names {
    structs: HashSet<String>,
    fields: HashSet<String>,
    variables: HashSet<String>,
    /// The functions that have `out` or `inout` parameters, and those parameters' indices.
    outputs: HashMap<String, HashSet<usize>>,
    /// The macros and globals that are also compile-time constants in C++.
    constants: HashSet<String>,
}

impl Names {
    /// The components that `word` picks after a dot, unless it is a field.
    fn swizzle(&self, word: &str) -> Option<Vec<usize>> {
        components(word).filter(|_| !self.fields.contains(word))
    }

    fn is_renamed(&self, word: &str) -> bool {
        self.variables.contains(word)
            && !word.starts_with(PREFIX)
            && !API_FIELDS.contains(&word)
            && components(word).is_none()
    }
}

fn components(word: &str) -> Option<Vec<usize>> {
    let sets = ["xyzw", "rgba", "stpq"].into_iter().filter(|_| (1..=4).contains(&word.len()));
    sets.into_iter().find_map(|set| word.chars().map(|letter| set.find(letter)).collect())
}

/// Translates `source`, which is the text of a [`Code`](crate::assets::material::Code).
pub(crate) fn translate(source: &str) -> String {
    let mut runs = TokenRun::all(&tokens::split(source));
    let mut names = Names::default();
    names.structs.extend(["Fragment", "Vertex"].map(String::from));
    for run in &runs {
        declarations::collect(run, &mut names);
    }
    for run in &mut runs {
        expressions::rename(run, &names);
        declarations::rewrite(run, &mut names);
        expressions::rewrite(run, &names);
        declarations::drop_prototypes(run);
    }
    TokenRun::join(runs)
}
