//! The materials of one frame, as they were when their scopes opened.

use std::hash::BuildHasher;
use std::ops::{Index, Range};
use std::sync::Arc;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use glam::{Vec2, Vec4, Vec4Swizzles};
use smallvec::SmallVec;

use super::{MaterialId, PassId, State, Stream, Tail, TextureId};
use crate::assets::material::{Code, Combined, MAX_TEXTURES, Material, Shader};
use crate::report::{CallSite, Problem, ProblemKind};

/// How many of the latest materials are compared before any hash is taken.
const LOOK_BACK: usize = 2;

/// A material, as one frame draws it.
pub(crate) struct FrameMaterial {
    /// An index into [`FrameMaterials::shaders`].
    pub shader: usize,
    values: Range<usize>,
    /// In the order of their declarations.
    pub textures: [Option<TextureId>; MAX_TEXTURES],
    /// The time, the device pixels to a logical one, and the surface's logical size.
    pub setting: Vec4,
    /// How far the material can draw beyond a group, in logical pixels.
    pub margin: f32,
}

#[derive(Default)]
pub(crate) struct FrameMaterials {
    /// The time that materials see, in seconds.
    time: f32,
    /// Each shader, with the call site of the first scope that used it.
    shaders: Vec<(Arc<Shader>, CallSite)>,
    shader_indices: HashMap<u64, usize>,
    entries: Vec<FrameMaterial>,
    by_hash: HashMap<u64, usize>,
    values: Vec<Vec4>,
    /// The entry of a combined program, and for each of its branches the entry that it stands for.
    combined: Option<MaterialId>,
    members: Vec<Option<usize>>,
    mistaken_sites: HashSet<CallSite>,
    mistakes: Vec<(CallSite, Arc<str>)>,
}

impl FrameMaterials {
    pub fn set_time(&mut self, seconds: f64) {
        self.time = seconds as f32;
    }

    pub fn shaders(&self) -> &[(Arc<Shader>, CallSite)] {
        &self.shaders
    }

    #[inline]
    pub fn code(&self, material: &FrameMaterial) -> &Code {
        &self.shaders[material.shader].0.code
    }

    #[inline]
    pub fn values(&self, material: &FrameMaterial) -> &[Vec4] {
        &self.values[material.values.clone()]
    }

    /// What was wrong with the uniform that `problem` is about.
    pub fn mistake(&self, problem: &Problem) -> Option<&str> {
        let found = self.mistakes.iter().find(|(site, _)| *site == problem.location);
        found.filter(|_| problem.kind == ProblemKind::Uniform).map(|(_, mistake)| &**mistake)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.values[..])
    }

    pub(super) fn clear(&mut self) {
        self.shaders.clear();
        self.shader_indices.clear();
        self.entries.clear();
        self.by_hash.clear();
        self.values.clear();
        self.mistaken_sites.clear();
        self.mistakes.clear();
        self.members.clear();
        self.combined = None;
    }

    /// Adds an entry for `combined`. It stands for the first entry of each member that the frame has.
    pub fn combine(&mut self, combined: Option<&Combined>) {
        self.members.clear();
        self.combined = None;
        let Some(Combined { shader, members }) = combined else { return };
        let (mut values, mut lead) = (SmallVec::<[Vec4; 64]>::new(), None::<(Vec4, usize)>);
        for code in members {
            let fits = |it: &FrameMaterial| {
                self.code(it) == code && lead.is_none_or(|lead| lead.0.yzw() == it.setting.yzw())
            };
            let index = self.entries.iter().position(fits);
            self.members.push(index);
            match index.map(|index| &self.entries[index]) {
                Some(member) => {
                    values.extend_from_slice(self.values(member));
                    lead = Some((member.setting.with_x(self.time), member.shader));
                }
                None => values.resize(values.len() + code.rows, Vec4::ZERO),
            }
        }
        let Some((setting, member)) = lead else { return };
        let (index, textures) =
            (self.shader_index(shader, self.shaders[member].1), Default::default());
        let new = FrameMaterial { shader: index, values: 0..0, textures, setting, margin: 0.0 };
        self.combined = Some(MaterialId::new(self.intern(new, &values), &shader.code));
    }

    /// The branch of the combined program that stands for `id`.
    #[inline]
    fn branch(&self, id: MaterialId) -> Option<usize> {
        Some(1 + self.members.iter().position(|member| *member == Some(id.index as usize))?)
    }

    /// How many materials the program of `id` has.
    #[inline]
    pub fn branches(&self, id: MaterialId) -> usize {
        self.code(&self[id]).branches.max(1)
    }

    /// A material that can draw both `a` and `b`, if any. An argument of `None` is a plain draw.
    #[inline]
    pub fn common(&self, a: Option<MaterialId>, b: Option<MaterialId>) -> Option<MaterialId> {
        let is_covered = |id| Some(id) == self.combined || self.branch(id).is_some();
        match a.zip(b) {
            Some((a, b)) if a != b => self.combined.filter(|_| is_covered(a) && is_covered(b)),
            _ => a.or(b).filter(|id| !self.code(&self[*id]).has_vertex),
        }
    }

    /// The tail of a draw in `state`. Its branch is valid in both its own program and the combined one.
    #[inline]
    pub fn tail(&self, state: &State) -> Tail {
        let (tail, branch) = (state.tail(), state.material.and_then(|id| self.branch(id)));
        Tail { branch: branch.map_or(tail.branch, |branch| branch as u32), ..tail }
    }

    /// Whether a program can hold the material's uniforms and a mesh's bones.
    pub fn suits_meshes(&self, id: MaterialId) -> bool {
        self.entries.get(id.index as usize).is_some_and(|it| self.code(it).suits_meshes())
    }

    /// How far the material can draw beyond a group, in logical pixels.
    pub fn margin(&self, id: MaterialId) -> f32 {
        self.entries.get(id.index as usize).map_or(0.0, |material| material.margin)
    }

    /// Initialises a fork's empty table from `parent`, and returns the fork's id for `material`.
    pub(super) fn inherit(
        &mut self,
        parent: &Self,
        material: Option<MaterialId>,
    ) -> Option<MaterialId> {
        self.time = parent.time;
        let id = material?;
        let (shader, site) = &parent.shaders[parent[id].shader];
        // The material's values stay with the parent. The NaN keeps any other material from equalling it.
        let (shader, setting) = (self.shader_index(shader, site), Vec4::NAN);
        let textures = [None; MAX_TEXTURES];
        self.entries.push(FrameMaterial { shader, values: 0..0, textures, setting, ..parent[id] });
        Some(MaterialId { index: 0, ..id })
    }

    /// Takes the materials of `fork`, and puts their new ids in `names`. Its first maps to `inherited`.
    pub(super) fn adopt(
        &mut self,
        fork: &Self,
        inherited: Option<MaterialId>,
        textures: &[TextureId],
        names: &mut Vec<MaterialId>,
    ) {
        names.clear();
        names.extend(inherited);
        for material in &fork.entries[names.len()..] {
            let (shader, site) = &fork.shaders[material.shader];
            let new = FrameMaterial {
                shader: self.shader_index(shader, site),
                values: 0..0,
                textures: material.textures.map(|id| id.map(|id| textures[id.index()])),
                ..*material
            };
            names.push(MaterialId::new(self.intern(new, fork.values(material)), &shader.code));
        }
        let mistakes = fork.mistakes.iter().filter(|(site, _)| self.mistaken_sites.insert(site));
        self.mistakes.extend(mistakes.cloned());
    }

    #[inline]
    fn shader_index(&mut self, shader: &Arc<Shader>, site: CallSite) -> usize {
        let recent = self.shaders.len().saturating_sub(LOOK_BACK);
        if let Some(index) =
            (recent..self.shaders.len()).find(|it| Arc::ptr_eq(&self.shaders[*it].0, shader))
        {
            return index;
        }
        *self.shader_indices.entry(shader.id).or_insert_with(|| {
            self.shaders.push((shader.clone(), site));
            self.shaders.len() - 1
        })
    }

    /// The index of the entry that equals `new` with these `values`.
    #[inline]
    fn intern(&mut self, new: FrameMaterial, values: &[Vec4]) -> usize {
        let (code, bits) = (self.code(&new), bytemuck::cast_slice::<_, u32>(values));
        let is_equal = |index: &usize| {
            let known = &self.entries[*index];
            (known.shader == new.shader || self.code(known) == code)
                && (known.textures, known.setting, known.margin)
                    == (new.textures, new.setting, new.margin)
                && bytemuck::cast_slice::<_, u32>(self.values(known)).iter().eq(bits)
        };
        let count = self.entries.len();
        if let Some(index) = (count.saturating_sub(LOOK_BACK)..count).find(is_equal) {
            return index;
        }
        let textures = new.textures.map(|texture| texture.map(TextureId::index));
        let rest = (new.setting.to_array().map(f32::to_bits), new.margin.to_bits());
        let hash = FixedState::default().hash_one((code, bits, textures, rest));
        if let Some(index) = self.by_hash.get(&hash).copied().filter(is_equal) {
            return index;
        }
        let first = self.values.len();
        self.values.extend_from_slice(values);
        self.entries.push(FrameMaterial { values: first..self.values.len(), ..new });
        self.by_hash.insert(hash, count);
        count
    }
}

impl Index<MaterialId> for FrameMaterials {
    type Output = FrameMaterial;

    #[inline]
    fn index(&self, id: MaterialId) -> &FrameMaterial {
        &self.entries[id.index as usize]
    }
}

impl Stream {
    /// An id for `material` in the pass `within`, on a surface of this logical `size` and `scale`.
    pub fn intern_material(
        &mut self,
        material: &Material,
        within: PassId,
        (size, scale): (Vec2, f32),
        site: CallSite,
    ) -> Result<MaterialId, ProblemKind> {
        if self.is_full() {
            return Err(ProblemKind::FrameFull);
        }
        let mut textures = [None; MAX_TEXTURES];
        for (id, texture) in textures.iter_mut().zip(&material.textures) {
            if let Some(texture) = texture {
                *id = Some(self.texture_id(texture, within, site)?);
            }
        }

        let all = &mut self.materials;
        if let Some(mistake) = &material.mistake
            && all.mistaken_sites.insert(site)
        {
            all.mistakes.push((site, mistake.clone()));
            self.tally.note(ProblemKind::Uniform, site);
        }
        let shader = all.shader_index(&material.shader, site);
        // A source that ignores the time must not have its uniforms sent again for it.
        let code = &material.shader.code;
        let setting =
            Vec4::new(if code.reads_time { all.time } else { 0.0 }, scale, size.x, size.y);
        let new =
            FrameMaterial { shader, values: 0..0, textures, setting, margin: material.margin };
        Ok(MaterialId::new(all.intern(new, &material.values), code))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_that_a_material_sees_never_starts_again() {
        let source = "vec4 fragment(Fragment f) { return vec4(f.time); }";
        let (material, mut stream) = (Material::new(source).unwrap(), Stream::new([1; 2]));
        for seconds in [3599.5, 3600.5, 86_400.25] {
            stream.materials.set_time(seconds);
            let site = std::panic::Location::caller();
            let id = stream.intern_material(&material, PassId::VIEW, (Vec2::ONE, 1.0), site);
            assert_eq!(f64::from(stream.materials[id.unwrap()].setting.x), seconds);
        }
    }
}
