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
use crate::assets::mesh::{Mesh, Piece};
use crate::math::{Color, Transform, edges};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Command, Geometry, MeshCopy, MeshDraw, Order, Placement};

/// Placing and uploading this many records costs about as much as a draw call of their own.
const MOST_ON_CPU: usize = 128;
/// In one call, in view or not, so that an endless one ends.
const MAX_INSTANCES: usize = 1 << 23;

/// One copy of a mesh in [`Canvas::draw_mesh_instances`]. An [`Affine2`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshInstance {
    transform: Affine2,
    tint: Color,
}

impl MeshInstance {
    /// A copy under `transform`.
    #[inline]
    pub const fn new(transform: Affine2) -> Self {
        Self { transform, tint: Color::WHITE }
    }

    /// The same copy with its colours multiplied by `tint`, as well as by the mesh's own.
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
/// stays on the GPU, in one draw call for every 65,535 vertices. Under a material whose uniforms take
/// more than 24 vectors, every mesh is placed on the CPU.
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
        match bones.get(..mesh.shape.bones) {
            Some(bones) => self.mesh(mesh, bones, [transform.into()], site),
            None => self.skip(ProblemKind::MissingBone, site),
        }
    }

    /// `bones` are all those of the mesh, or none.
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
        let pieces = mesh.shape.pieces.iter();
        if mesh.tint.is_nan() || !pieces.clone().all(|piece| reach(piece, bones).is_finite()) {
            return self.skip(ProblemKind::NotFinite, site);
        }
        let Some(extent) = pieces.map(|piece| reach(piece, bones)).reduce(edges::union) else {
            return self.cull();
        };

        let mut copies = std::mem::take(&mut self.stream().externals.meshes.copies);
        copies.clear();
        let (mut all, mut problem) = (None, None);
        for (index, MeshInstance { transform, tint }) in instances.into_iter().enumerate() {
            let (transform, tint) =
                (self.scope.transform.affine * transform, mesh.tint.times(tint));
            let bounds = mapped(extent, transform);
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
        let patches = mesh.shape.patches.saturating_mul(copies.len());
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
        if patches > MOST_ON_CPU && self.defers_placed(site, keep) {
            return;
        }
        if patches <= MOST_ON_CPU
            || material.is_some_and(|id| !self.stream().materials.suits_meshes(id))
        {
            self.mesh_on_cpu(posed, copies, site);
        } else {
            self.mesh_on_gpu(posed, copies, bounds, site);
        }
    }

    fn mesh_on_cpu(&mut self, posed: &Posed, copies: &[MeshCopy], site: CallSite) {
        let &Posed { mesh, bones, center } = posed;
        let mut corners = std::mem::take(&mut self.stream().externals.meshes.corners);
        let (texture, count) =
            (mesh.texture.as_ref(), mesh.shape.patches.saturating_mul(copies.len()));
        let texels = texture.map_or(Vec2::ONE, Texture::size);
        let mut patches = Patches::new(self, Command::Mesh, texture, count, site);
        for copy in copies {
            let (transform, tint) = (copy.transform(), copy.tint());
            patches.center = transform.transform_point2(center);
            for piece in &mesh.shape.pieces {
                if patches.is_refused() {
                    break;
                }
                corners.clear();
                corners.extend(piece.vertices.iter().map(|it| {
                    (transform.transform_point2(it.posed(bones)), it.tinted(tint), it.uv * texels)
                }));
                for patch in &piece.patches {
                    patches.push(patch.map(|index| corners[usize::from(index)]));
                }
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
        // Each copy must be whole before the next begins, so only one piece can be instanced.
        let is_instanced = copies.len() > 1 && mesh.shape.pieces.len() == 1;
        let plain = [MeshCopy::new(Affine2::IDENTITY, Vec4::ONE)];
        let (placed, instanced) =
            if is_instanced { (&plain[..], copies) } else { (copies, &[][..]) };
        let pose = (is_instanced || !bones.is_empty())
            .then(|| stream.externals.meshes.pose(bones, instanced));

        let (first, commands) = (stream.runs.len(), stream.tally.commands);
        for (copy, piece) in
            placed.iter().flat_map(|it| mesh.shape.pieces.iter().map(move |piece| (it, piece)))
        {
            let bounds =
                if is_instanced { bounds } else { mapped(reach(piece, bones), copy.transform()) };
            if !scope.sees(bounds) && scope.state.order != Order::LowestPoint {
                continue;
            }
            let geometry = Geometry::Mesh(MeshDraw {
                piece: piece.clone(),
                pose: pose.clone(),
                texels,
                center,
            });
            let placement =
                Placement { transform: Transform::new(copy.transform()), tint: copy.tint(), flags };
            let before = stream.runs.len();
            stream.push_external(
                scope.state_id,
                texture.as_slice(),
                (geometry, placement),
                (bounds, edges::size(edges::intersection(bounds, scope.reach())).element_product()),
                site,
            );
            let Some(run) = stream.runs.get_mut(before) else { return };
            (run.continues_call, stream.tally.commands) = (before > first, commands + 1);
        }
        if stream.runs.len() == first {
            stream.cull(scope.state_id, 1);
        }
    }
}

/// A mesh as one call draws it.
struct Posed<'a> {
    mesh: &'a Mesh,
    bones: &'a [Affine2],
    /// The middle of its box, which a material sees.
    center: Vec2,
}

/// A box that holds `piece` in a pose. A vertex lies between the places that its bones give it.
fn reach(piece: &Piece, bones: &[Affine2]) -> Vec4 {
    if bones.is_empty() {
        return piece.bounds;
    }
    let boxes = piece.reaches.iter().map(|(bone, reach)| mapped(*reach, bones[*bone]));
    let union = |a: Vec4, b: Vec4| if (a + b).is_finite() { edges::union(a, b) } else { Vec4::NAN };
    boxes.reduce(union).unwrap_or(piece.bounds)
}

/// The box around `bounds` under `transform`. It is finite only if both are.
#[inline]
fn mapped(bounds: Vec4, transform: Affine2) -> Vec4 {
    let middle = transform.transform_point2((bounds.xy() + bounds.zw()) * 0.5);
    let half = transform.matrix2.abs() * edges::size(bounds) * 0.5;
    edges::between(middle - half, middle + half)
}
