//! The values that a draw gives its program.

use glam::{Affine2, UVec4, Vec2, Vec4};

use super::draw::Draw;
use super::programs::Program;
use crate::math::edges;
use crate::shader::Rows;
use crate::stream::{External, Features, Geometry, MeshDraw, Options};

/// Brings the program's copy of its uniforms up to date, and says whether that changed it.
pub(super) fn refresh(
    projection: [Vec4; 2],
    program: &mut Program,
    draw: &Draw,
    options: Options,
) -> bool {
    let (variant, rows, held) = (program.variant, program.rows, &mut program.uniforms);
    let mut differs = held.is_empty();
    if differs {
        held.resize(rows.count, Vec4::ZERO);
    }
    let mut set = |index: usize, value: Vec4| {
        differs |= std::mem::replace(&mut held[index], value) != value;
    };

    set(Rows::PROJECTION, projection[0]);
    set(Rows::VIEW, projection[1]);
    let mask = draw.external.map_or(0, |external| external.tail.light_mask);
    set(
        Rows::BATCH,
        UVec4::new(options.bits(), draw.slabs.len() as u32, mask & 0xffff, mask >> 16).as_vec4(),
    );
    for (slot, texture) in draw.textures.iter().enumerate() {
        let texel = 1.0 / Vec2::from(texture.size.map(|side| side as f32));
        set(Rows::TEXELS + slot, texel.extend(f32::from(draw.sharp_slots >> slot & 1)).extend(0.0));
    }
    if let Some(External { placement, tail, .. }) = draw.external {
        let Affine2 { matrix2, translation } = placement.transform.affine;
        set(rows.placement, matrix2.to_cols_array().into());
        set(rows.placement + 1, translation.extend(placement.flags as f32).extend(1.0));
        set(rows.placement + 2, placement.tint);
        set(rows.placement + 3, tail.custom.into());
    } else if variant.is_placed() {
        set(rows.placement + 1, Vec4::ZERO);
    }
    if variant.features().has_any(Features::OPTIONS | Features::CORNERS) {
        if let Some(tint) = draw.tint {
            set(rows.options, tint);
        }
        for (index, slab) in draw.slabs.iter().enumerate() {
            set(rows.options + 1 + index, slab.to_vec4());
        }
    }
    if let Some(Geometry::Particles(particles)) = draw.external.map(|it| &it.geometry) {
        set(rows.particles, Vec4::new(particles.now, particles.density, 0.0, 0.0));
        for (index, value) in bytemuck::cast_slice(&[*particles.aging]).iter().enumerate() {
            set(rows.particles + 1 + index, *value);
        }
    } else if variant.has(Features::BULK) {
        set(rows.particles, Vec4::ZERO);
    }
    if let Some(mesh) = draw.mesh {
        set_mesh_rows(mesh, |index, value| set(rows.mesh + index, value));
        // The centre is set only for materials, as consecutive meshes often differ in nothing else.
        if variant.has(Features::MATERIAL) {
            set(rows.mesh + 1, edges::between(mesh.center, Vec2::ZERO));
        }
    }
    if let Some([ambient, tiles]) = draw.lights.map(|lights| lights.uniforms) {
        set(rows.lights, ambient.with_w(draw.batch.shading.normal_map.is_some().into()));
        set(rows.lights + 1, tiles);
    }
    if let Some(id) = draw.batch.material.filter(|_| variant.has(Features::MATERIAL)) {
        let material = &draw.materials[id];
        set(rows.setting, material.setting);
        for (index, value) in draw.materials.values(material).iter().enumerate() {
            set(rows.setting + 1 + index, *value);
        }
    }
    differs
}

/// Gives `set` the uniforms that only a mesh has, counting from the first of them.
fn set_mesh_rows(draw: &MeshDraw, mut set: impl FnMut(usize, Vec4)) {
    set(
        0,
        draw.texels.extend(draw.bones().len() as f32).extend(draw.shape.is_premultiplied.into()),
    );
    for (first, pair) in (2..).step_by(3).zip(draw.bones().chunks(2)) {
        let (a, b) = (pair[0], pair[pair.len() - 1]);
        set(first, a.matrix2.to_cols_array().into());
        set(first + 1, b.matrix2.to_cols_array().into());
        set(first + 2, edges::between(a.translation, b.translation));
    }
}
