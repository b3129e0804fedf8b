//! The uniforms, attributes and samplers of each variant.

use self::Format::{Byte4, Float2, Float3, Float4, Short2, Short4};
use crate::assets::Mesh;
use crate::assets::material::{Code, PREFIX, Type};
use crate::batch::{Layout, Variant};
use crate::stream::{Aging, Features, Slab};

/// The type of an attribute in its buffer. The shaders get each as a vector of floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Byte4,
    Short2,
    Short4,
    Float2,
    Float3,
    Float4,
}

impl Format {
    pub fn components(self) -> usize {
        match self {
            Short2 | Float2 => 2,
            Float3 => 3,
            Byte4 | Short4 | Float4 => 4,
        }
    }

    pub fn bytes(self) -> usize {
        self.components()
            * match self {
                Byte4 => 1,
                Short2 | Short4 => 2,
                Float2 | Float3 | Float4 => 4,
            }
    }
}

/// An input of the vertex stage, with its name in the shaders.
pub(crate) type Attribute = (&'static str, Format);

/// The fields of a mesh's vertex, of its skin, and of a [`MeshCopy`](crate::stream::MeshCopy).
pub(crate) const MESH_ATTRIBUTES: [&[Attribute]; 3] = [
    &[("a_position", Float2), ("a_uv", Float2), ("a_color", Byte4)],
    &[("a_bones", Byte4), ("a_weights", Float4)],
    &[("a_matrix", Float4), ("a_shift", Float2), ("a_tint", Float4)],
];

/// The fields of the widest record, in order. The narrower ones are its first four and five.
const ATTRIBUTES: [Attribute; 12] = [
    ("a_rect", Float4),
    ("a_data", Short4),
    ("a_color", Byte4),
    ("a_meta", Short2),
    ("a_clip", Short4),
    ("a_far", Float4),
    ("a_params0", Float4),
    ("a_params1", Float4),
    ("a_color1", Byte4),
    ("a_color2", Byte4),
    ("a_color3", Byte4),
    ("a_extra", Float2),
];

/// The fields of a [`Tail`](crate::stream::Tail).
const TAIL: [Attribute; 3] = [("a_light_mask", Short2), ("a_custom", Float4), ("a_branch", Short2)];

/// The fields of a [`Particle`](crate::stream::Particle). The first three are those of a
/// [`BulkSprite`](crate::BulkSprite).
const PARTICLE: [Attribute; 5] = [
    ("a_spot", Float3),
    ("a_color", Byte4),
    ("a_pose", Short2),
    ("a_flight", Float3),
    ("a_aging", Float2),
];

/// The fields of [`StrokeEdges`](crate::stream::StrokeEdges). The first five are those of its `Edges`.
const EDGES: [Attribute; 9] = [
    ("a_points0", Float4),
    ("a_points1", Float4),
    ("a_points2", Float4),
    ("a_texels", Short4),
    ("a_form", Short2),
    ("a_neighbors", Float4),
    ("a_pen", Float4),
    ("a_limits", Float2),
    ("a_band", Short2),
];

fn attributes(layout: Layout) -> &'static [Attribute] {
    match layout {
        Layout::Narrow => &ATTRIBUTES[..4],
        Layout::Clipped => &ATTRIBUTES[..5],
        Layout::Wide => &ATTRIBUTES,
    }
}

/// Where each of a program's uniforms lies in its one array of `vec4`s. A program has only the
/// blocks that it reads; the others begin where the next does.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    /// For an external draw: the matrix; the translation, the flags for every record, and 1; the
    /// tint; and the custom data. The second is all zero for any other draw.
    pub placement: usize,
    /// The first row of the debugger's colour for the batch, which the slabs follow.
    pub options: usize,
    /// For a mesh: its texture's size, its bone count and whether it is premultiplied; its centre; then
    /// three rows for every two bones.
    pub mesh: usize,
    /// The clock of a particle block and its sheet's density (0 for bulk sprites); then their [`Aging`].
    pub particles: usize,
    /// The time, the scale and the surface's size; then the values of a material's uniforms.
    pub setting: usize,
    /// The ambient light, and the layout of the tiles.
    pub lights: usize,
    pub count: usize,
}

impl Rows {
    /// Scale and offset from device pixels to clip space.
    pub const PROJECTION: usize = 0;
    /// The view's size, then the device pixel at which fragments count from.
    pub const VIEW: usize = 1;
    /// The [`Options`](crate::stream::Options), the number of slabs, and the halves of an external draw's light mask.
    pub const BATCH: usize = 2;
    /// For each slot, the size of a texel in texture coordinates.
    pub const TEXELS: usize = 3;

    /// OpenGL ES 3 promises the fragment stage this many, and both stages declare them all.
    #[cfg(test)]
    const MAX: usize = 224;

    pub fn of(variant: Variant, code: Option<&Code>) -> Self {
        let rows = |is_used: bool, count: usize| if is_used { count } else { 0 };
        let placement = Self::TEXELS + variant.slots();
        let options = placement + rows(variant.is_placed(), 4);
        // A draw repeated inside a cleared area has the slabs of two clips.
        let slabs = rows(variant.has(Features::OPTIONS), 1 + 2 * Slab::MAX_NESTED);
        let mesh = options + slabs.max(rows(variant.has(Features::CORNERS), 1 + 3));
        let particles = mesh + rows(variant.has(Features::MESH), 2 + Mesh::MAX_BONES / 2 * 3);
        let setting = particles + rows(variant.has(Features::BULK), 1 + Aging::ROWS);
        let lights = setting + code.map_or(0, |code| 1 + code.rows);
        let count = lights + rows(variant.has(Features::LIT), 2);
        Self { placement, options, mesh, particles, setting, lights, count }
    }
}

impl Variant {
    /// Whether the program can place an external draw.
    #[inline]
    pub(crate) fn is_placed(self) -> bool {
        self.features().has_any(Features::REPLAY | Features::BULK | Features::MESH)
    }

    /// The fields that the program reads of a record, and of the tail.
    pub(crate) fn attributes(self) -> [&'static [Attribute]; 2] {
        let tail = match self.has(Features::MATERIAL) {
            true => &TAIL,
            false => &TAIL[..self.has(Features::LIT).into()],
        };
        match self.has(Features::BULK) {
            true => [&PARTICLE, &[]],
            false if self.draws_page() => {
                [&EDGES[..if self.has(Features::AREA_PAGE) { 5 } else { 9 }], &[]]
            }
            false => [attributes(Layout::of(self.features())), tail],
        }
    }

    /// The sampler names: the slots, the coverage pages, then those for [`Batch::for_each_extra`].
    pub(crate) fn images(self, code: Option<&Code>) -> Vec<String> {
        let slots = (0..self.slots()).map(|slot| format!("textures[{slot}]"));
        let pages = ["area_page", "stroke_page"].into_iter().zip(self.reads_pages());
        let pages = pages.filter_map(|(name, is_read)| is_read.then_some(name));
        let lights = ["light_page", "normal_map"].into_iter().filter(|_| self.has(Features::LIT));
        let table = self.has(Features::BULK).then(|| "frame_table".to_owned());
        let own =
            code.into_iter().flat_map(|code| &code.uniforms).filter(|it| it.ty == Type::Texture);
        let own = own.map(|uniform| format!("{PREFIX}{}", uniform.name));
        slots.chain(pages.chain(lights).map(String::from)).chain(own).chain(table).collect()
    }

    /// The lightest variant that has all of `needs`, for a material's `code`.
    #[inline]
    pub(crate) fn for_code(needs: Features, code: &Code) -> Self {
        if code.is_effect { Self::EFFECT } else { Self::of(needs) }
    }

    /// The variant that `code` is first built into, to see whether it compiles.
    pub(crate) fn leanest_for(code: &Code) -> Self {
        if code.is_effect { Self::EFFECT } else { Self::LEAN_MATERIAL }
    }

    /// Every variant that `code` can be built into.
    pub(crate) fn all_for(code: &Code) -> impl Iterator<Item = Self> {
        let suits = |it: &Self| !code.is_effect && (!it.has(Features::MESH) || code.suits_meshes());
        Self::all(true).filter(suits).chain(code.is_effect.then_some(Self::EFFECT))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attributes_fill_each_record_exactly() {
        for layout in [Layout::Narrow, Layout::Clipped, Layout::Wide] {
            let bytes: usize = attributes(layout).iter().map(|(_, format)| format.bytes()).sum();
            assert_eq!(bytes, layout.stride(), "{layout:?}");
        }
        for (page, size) in [
            (Features::AREA_PAGE, size_of::<crate::stream::Edges>()),
            (Features::STROKE_PAGE, size_of::<crate::stream::StrokeEdges>()),
        ] {
            let formats = Variant::of(page).attributes()[0].iter().map(|(_, it)| it.bytes());
            assert!(!cfg!(feature = "paths") || formats.sum::<usize>() == size, "{page:?}");
        }
    }

    #[test]
    fn no_program_has_more_uniforms_than_every_gpu_takes() {
        for rows in 1..=64 {
            let source =
                format!("uniform vec4 all[{rows}]; vec4 fragment(Fragment f) {{ return all[0]; }}");
            let code = &crate::assets::Material::new(&source).unwrap().shader.code;
            assert!(Variant::all_for(code).all(|it| Rows::of(it, Some(code)).count <= Rows::MAX));
        }
    }
}
