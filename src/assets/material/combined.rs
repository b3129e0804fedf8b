//! One source made of several, so that draws under any of them can share a batch.

use std::sync::Arc;

use smallvec::SmallVec;

use super::parse::{PREFIX, Parsed, Uniform};
use super::{Code, MAX_ROWS, Shader};

/// More would make each of them slower than it is worth.
const MAX_MEMBERS: usize = 8;

/// The members are its branches, counting from 1. Branch 0 of every program draws with no material.
pub(crate) struct Combined {
    pub shader: Arc<Shader>,
    pub members: Vec<Code>,
}

impl Combined {
    /// Those of `codes` that go together, the first first.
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

    /// Each member keeps its lanes, and its rows follow those of the one before.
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
