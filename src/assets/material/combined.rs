//! Combines the sources of several materials into one, so that draws under any of them can share a batch.

use std::sync::Arc;

use smallvec::SmallVec;

use super::parse::{PREFIX, Parsed, Uniform};
use super::{Code, MAX_ROWS, Shader};

/// With more members, each would be slowed down by more than the shared batch saves.
const MAX_MEMBERS: usize = 8;

/// A shader with a branch for each member, counting from 1. Branch 0 of every program is "no material".
pub(crate) struct Combined {
    pub shader: Arc<Shader>,
    pub members: Vec<Code>,
}

impl Combined {
    /// Picks those of `codes` that can be combined into one shader, in order, preferring earlier ones.
    pub fn members_among(codes: impl Iterator<Item = Code>) -> SmallVec<[Code; MAX_MEMBERS]> {
        let (mut members, mut rows) = (SmallVec::<[Code; MAX_MEMBERS]>::new(), 0);
        for code in codes.filter(|code| !code.has_vertex && code.textures == 0) {
            let suits = |it: &Code| *it != code && it.is_premultiplied == code.is_premultiplied;
            if members.len() < MAX_MEMBERS
                && rows + code.rows <= MAX_ROWS
                && members.iter().all(suits)
            {
                rows += code.rows;
                members.push(code);
            }
        }
        members
    }

    /// Combines `members`. Each keeps its per-instance lanes, and its uniform rows follow the previous one's.
    pub fn new(members: Vec<Code>) -> Self {
        let mut all = Parsed { branches: members.len(), ..Parsed::default() };
        for (branch, code) in (1..).zip(&members) {
            all.text += &code.text.replace(PREFIX, &format!("{PREFIX}m{branch}"));
            all.text += "\n";
            all.uniforms.extend(code.uniforms.iter().map(|uniform| Uniform {
                name: format!("m{branch}{}", uniform.name),
                place: all.rows + uniform.place,
                ..uniform.clone()
            }));
            all.rows += code.rows;
            all.is_premultiplied = code.is_premultiplied;
        }
        Self { shader: Arc::new(Shader::of(all, None)), members }
    }
}
