//! Meshes: small ones become wide records, and large ones external draws.

mod patches;
mod ribbon;

use std::panic::Location;

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};

use patches::Patches;
pub use ribbon::{Ribbon, RibbonPoint};

use super::Canvas;
use super::picture::Deferred;
use crate::assets::Texture;
use crate::assets::mesh::{Mesh, Shape};
use crate::math::{Color, Transform, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Command, Geometry, MeshCopy, MeshDraw, Placement};

/// Placing and uploading this many records costs about as much as a draw call of their own.
const MOST_ON_CPU: usize = 128;
/// The most instances in one call, in view or not, so that an endless iterator ends.
const MAX_INSTANCES: usize = 1 << 23;

/// One copy of a mesh in [`Canvas::draw_mesh_instances`]. An [`Affine2`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshInstance {
    transform: Affine2,
    tint: Color,
}

impl MeshInstance {
    /// An untinted instance of a mesh, placed by `transform`.
    #[inline]
    pub const fn new(transform: Affine2) -> Self {
        Self { transform, tint: Color::WHITE }
    }

    /// Multiplies the instance's colours by `tint`, in addition to the mesh's own tint.
    #[inline]
    #[must_use]
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }
}

impl From<Affine2> for MeshInstance {
    #[inline]
    fn from(transform: Affine2) -> Self {
        Self::new(transform)
    }
}

/// # Meshes
///
/// A call of up to 128 triangles, or 256 if each pair of them shares an edge, is placed on the CPU
/// and shares a draw call with its neighbours. A larger one is drawn from a copy of the mesh that
/// stays on the GPU, in one draw call, and so is any [packed](Mesh::packed) mesh. Under a material
/// whose uniforms take more than 24 vectors, every mesh is placed on the CPU, and none adds light.
impl Canvas {
    /// Draws `mesh` under `transform`.
    #[track_caller]
    pub fn draw_mesh(&mut self, mesh: &Mesh, transform: Affine2) {
        self.mesh(mesh, &[], [transform.into()], Location::caller());
    }

    /// Draws `mesh` once for each of `instances`, in their order, in one draw call. Those out of
    /// view cost the GPU nothing, and one that is not finite is reported and left out.
    ///
    /// ```
    /// # use quadrille::prelude::*;
    /// # fn frame(canvas: &mut Canvas, tree: &Mesh) {
    /// let row = (0..500).map(|x| Affine2::from_translation(vec2(x as f32 * 12.0, 200.0)));
    /// canvas.draw_mesh_instances(tree, row.map(|at| MeshInstance::new(at).tint(Color::GREEN)));
    /// # }
    /// ```
    #[track_caller]
    pub fn draw_mesh_instances(
        &mut self,
        mesh: &Mesh,
        instances: impl IntoIterator<Item = impl Into<MeshInstance>>,
    ) {
        self.mesh(mesh, &[], instances.into_iter().map(Into::into), Location::caller());
    }

    /// Draws a [skinned](Mesh::skinned) mesh in a pose, under `transform`.
    ///
    /// Each of `bones` takes a point of the mesh at rest to where that bone puts it: it is the
    /// bone's place in the pose, times the inverse of its place at rest. With fewer than
    /// [`Mesh::bone_count`], the call is skipped as [`ProblemKind::MissingBone`].
    #[track_caller]
    pub fn draw_skinned_mesh(&mut self, mesh: &Mesh, bones: &[Affine2], transform: Affine2) {
        let site = Location::caller();
        match bones.get(..mesh.bone_count()) {
            Some(bones) => self.mesh(mesh, bones, [transform.into()], site),
            None => self.skip(ProblemKind::MissingBone, site),
        }
    }

    /// Draws `instances` of `mesh`. `bones` has either all the mesh's bones or none.
    fn mesh(
        &mut self,
        mesh: &Mesh,
        bones: &[Affine2],
        instances: impl IntoIterator<Item = MeshInstance>,
        site: CallSite,
    ) {
        if self.stream().is_full() {
            return self.skip(ProblemKind::FrameFull, site);
        }
        let extent = reach(&mesh.shape, bones);
        if mesh.tint.is_nan() || !extent.is_finite() {
            return self.skip(ProblemKind::NotFinite, site);
        } else if mesh.shape.indices.is_empty() {
            return self.cull();
        }

        let mut copies = std::mem::take(&mut self.stream().externals.meshes.copies);
        copies.clear();
        let (mut all, mut problem) = (None, None);
        for (index, MeshInstance { transform, tint }) in instances.into_iter().enumerate() {
            let (transform, tint) =
                (self.scope.transform.affine * transform, mesh.tint.times(tint));
            let bounds = edges::mapped(extent, transform);
            if index == MAX_INSTANCES {
                (all, problem, copies) = (None, Some(ProblemKind::FrameFull), Vec::new());
                break;
            } else if !bounds.is_finite() || tint.is_nan() {
                problem = Some(ProblemKind::NotFinite);
            } else if self.scope.sees(bounds) {
                all = Some(all.map_or(bounds, |all| edges::union(all, bounds)));
                copies.push(MeshCopy::new(transform, tint.to_vec4()));
            }
        }
        match problem {
            Some(problem) => self.skip(problem, site),
            None if all.is_none() => self.cull(),
            None => {}
        }
        if let Some(bounds) = all {
            let center = extent.xy().midpoint(extent.zw());
            self.place_mesh(&Posed { mesh, bones, center }, &copies, bounds, site);
        }
        self.stream().externals.meshes.copies = copies;
    }

    fn place_mesh(&mut self, posed: &Posed, copies: &[MeshCopy], bounds: Vec4, site: CallSite) {
        let (&Posed { mesh, bones, .. }, material) = (posed, self.scope.state.material);
        let is_few = |count: usize| count.saturating_mul(copies.len()) <= MOST_ON_CPU;
        // Records hold straight alpha, so a premultiplied mesh cannot become records.
        let is_small = !mesh.shape.is_premultiplied
            && is_few(mesh.shape.triangles() / 2)
            && is_few(mesh.shape.pairs().corners.len());
        let keep = || {
            let (mesh, bones, copies) = (mesh.tint(Color::WHITE), bones.to_vec(), copies.to_vec());
            Deferred::live(
                size_of_val(&bones[..]) + size_of_val(&copies[..]),
                move |canvas, tint| {
                    let instance = |copy: &MeshCopy| MeshInstance {
                        transform: copy.transform(),
                        tint: Color::from(copy.tint().to_array()).times(tint),
                    };
                    canvas.mesh(&mesh, &bones, copies.iter().map(instance), site);
                },
            )
        };
        if !is_small && self.defers_under(&Transform::scaling(1.0), site, keep) {
            return;
        }
        if is_small || material.is_some_and(|id| !self.stream().materials.suits_meshes(id)) {
            self.mesh_on_cpu(posed, copies, site);
        } else {
            self.mesh_on_gpu(posed, copies, bounds, site);
        }
    }

    fn mesh_on_cpu(&mut self, posed: &Posed, copies: &[MeshCopy], site: CallSite) {
        let &Posed { mesh, bones, center } = posed;
        let mut corners = std::mem::take(&mut self.stream().externals.meshes.corners);
        let (shape, pairs, texture) = (&mesh.shape, mesh.shape.pairs(), mesh.texture.as_ref());
        let count = pairs.corners.len().saturating_mul(copies.len());
        let texels = texture.map_or(Vec2::ONE, Texture::size);
        let mut patches = Patches::new(self, Command::Mesh, texture, count, site);
        for copy in copies {
            let (transform, tint) = (copy.transform(), copy.tint());
            patches.center = transform.transform_point2(center);
            if patches.is_refused() {
                break;
            }
            corners.clear();
            corners.extend(pairs.used.iter().map(|it| *it as usize).map(|index| {
                let point = transform.transform_point2(shape.posed(index, bones));
                (point, shape.tinted(index, tint), shape.vertices[index].uv * texels)
            }));
            for patch in &pairs.corners {
                patches.push(patch.map(|index| corners[index as usize]));
            }
        }
        patches.finish();
        self.stream().externals.meshes.corners = corners;
    }

    fn mesh_on_gpu(&mut self, posed: &Posed, copies: &[MeshCopy], bounds: Vec4, site: CallSite) {
        let &Posed { mesh, bones, center } = posed;
        let (scope, texture) = (self.scope, mesh.texture.as_ref());
        let flags = bytemuck::cast(patches::surface(self, texture));
        let texels = texture.map_or(Vec2::ONE, Texture::size);
        let stream = self.stream();
        let (placed, instanced) = match copies {
            [only] => (*only, &[][..]),
            _ => (MeshCopy::new(Affine2::IDENTITY, Vec4::ONE), copies),
        };
        let pose = (!instanced.is_empty() || !bones.is_empty())
            .then(|| stream.externals.meshes.pose(bones, instanced));
        let geometry = Geometry::Mesh(MeshDraw { shape: mesh.shape.clone(), pose, texels, center });
        let placement =
            Placement { transform: Transform::new(placed.transform()), tint: placed.tint(), flags };
        let pixels = edges::size(edges::intersection(bounds, scope.reach())).element_product();
        stream.push_external(
            scope.state_id,
            texture.as_slice(),
            (geometry, placement),
            (bounds, pixels),
            site,
        );
    }
}

/// A mesh as one call draws it.
struct Posed<'a> {
    mesh: &'a Mesh,
    bones: &'a [Affine2],
    /// The centre of the mesh's bounding box, which a material sees.
    center: Vec2,
}

/// A bounding box of `shape` in a pose. A vertex lies between the places that its bones give it.
fn reach(shape: &Shape, bones: &[Affine2]) -> Vec4 {
    if bones.is_empty() {
        return shape.bounds;
    }
    let boxes = shape.reaches.iter().map(|(bone, reach)| edges::mapped(*reach, bones[*bone]));
    let union = |a: Vec4, b: Vec4| if (a + b).is_finite() { edges::union(a, b) } else { Vec4::NAN };
    boxes.reduce(union).unwrap_or(shape.bounds)
}
