//! What the GLSL and the MSL of a variant have in common: its inputs, outputs, macros and bodies.

use std::fmt::Write;

use super::interface::{Attribute, MESH_ATTRIBUTES, Rows};
use crate::assets::material::Code;
use crate::batch::Variant;
use crate::light;
use crate::stream::{Features, Kind, Meta, Options};

/// The features of paths, whose shader code is left out of a build without paths.
const OF_PATHS: Features =
    Features::SEGMENT.union(Features::AREA).union(Features::STROKE).union(Features::SECTOR);

macro_rules! files {
    ($($name:literal),*) => {{
        use $crate::shader::assemble::bare;
        const TEXT: &str = concat!($(include_str!(concat!("../../shaders/", $name))),*);
        const BYTES: [u8; bare::<0>(TEXT).1] = bare(TEXT).0;
        const { match std::str::from_utf8(&BYTES) { Ok(text) => text, Err(_) => panic!() } }
    }};
}

macro_rules! path_files {
    ($($name:literal),*) => { if cfg!(feature = "paths") { files!($($name),*) } else { "" } };
}

/// The first `N` bytes of `source` without its comments and indents, and how many there are in all.
/// Its lines keep their numbers.
pub(super) const fn bare<const N: usize>(source: &str) -> ([u8; N], usize) {
    let (mut rest, mut kept, mut count) = (source.as_bytes(), [0; N], 0);
    let (mut in_indent, mut in_comment) = (true, false);
    while let [byte, after @ ..] = rest {
        in_comment = *byte != b'\n' && (in_comment || matches!(rest, [b'/', b'/', ..]));
        if !(in_comment || in_indent && *byte == b' ') {
            if count < N {
                kept[count] = *byte;
            }
            (count, in_indent) = (count + 1, *byte == b'\n');
        }
        rest = after;
    }
    (kept, count)
}
pub(super) use files;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ShaderStage {
    Vertex,
    Fragment,
}

/// A value that the vertex stage hands to the fragment stage.
pub(super) struct Varying {
    pub name: &'static str,
    /// The type, as GLSL spells it.
    pub ty: &'static str,
    pub is_flat: bool,
}

impl Variant {
    /// All that the vertex stage reads. The bodies get each as a vector of floats.
    pub(super) fn inputs(self) -> Vec<Attribute> {
        match self.has(Features::MESH) {
            true => MESH_ATTRIBUTES.concat(),
            false => self.attributes().concat(),
        }
    }

    pub(super) fn varyings(self, code: Option<&Code>) -> impl Iterator<Item = Varying> {
        let (is_wide, is_material) = (self.has(Features::WIDE), code.is_some());
        // Only wide records and meshes have a colour for each corner.
        let has_one_color = !is_wide && !self.has(Features::MESH);
        let flat = |name, ty| Varying { name, ty, is_flat: true };
        let smooth = |name, ty| Varying { name, ty, is_flat: false };
        let is_drawn = !self.draws_page();
        let [is_area, is_stroke, is_border] =
            [Features::AREA_PAGE, Features::STROKE_PAGE, Features::BORDER_PAGE]
                .map(|page| !is_drawn && self.has(page));
        [
            (!is_drawn, smooth("v_pixel", "vec2")),
            (is_area || is_stroke, flat("v_start", "vec4")),
            (is_area || is_stroke, flat("v_xs", "vec4")),
            (is_area || is_stroke, flat("v_ys", "vec4")),
            (is_stroke, flat("v_neighbors", "vec4")),
            (is_stroke || is_border, flat("v_pen", "vec4")),
            (is_stroke || is_border, flat("v_band", "vec4")),
            (is_border, flat("v_across", "vec4")),
            (is_border, flat("v_down", "vec4")),
            (is_border, flat("v_middles", "vec4")),
            (is_border, flat("v_asides", "vec4")),
            (is_border, flat("v_half_lengths", "vec4")),
            (is_border, flat("v_densities", "vec4")),
            (is_drawn, Varying { name: "v_color", ty: "vec4", is_flat: has_one_color }),
            (is_drawn, smooth("v_local", "vec4")),
            (is_drawn, flat("v_meta", "int")),
            (is_drawn, flat("v_limits", "vec4")),
            (is_drawn, flat("v_mapping", "vec4")),
            (is_drawn, flat("v_clip", "vec4")),
            (is_wide, flat("v_form", "vec4")),
            (is_wide, smooth("v_ramp", "vec4")),
            (is_wide, flat("v_color1", "vec4")),
            (is_wide, flat("v_color2", "vec4")),
            (is_material, smooth("v_uv", "vec4")),
            (is_material, flat("v_source", "vec4")),
            (is_material, flat("v_custom", "vec4")),
            (self.has(Features::LIT), flat("v_light_mask", "uint")),
        ]
        .into_iter()
        .filter_map(|(is_used, varying)| is_used.then_some(varying))
    }

    /// The functions of a stage. The last is `MAIN`.
    pub(super) fn bodies(self, stage: ShaderStage, code: Option<&Code>) -> String {
        let (body, material, entry): (&[&str], _, _) = match stage {
            ShaderStage::Vertex if self.draws_page() => (&[], "", files!("page/place.glsl")),
            ShaderStage::Fragment if self.draws_page() => {
                (&[files!("page/area.glsl")], "", files!("page/stroke.glsl"))
            }
            ShaderStage::Vertex if self.has(Features::MESH) => (
                &[files!("place.glsl", "mesh.glsl")],
                files!("material/place.glsl"),
                files!("entry/outputs.glsl", "entry/mesh.glsl"),
            ),
            ShaderStage::Vertex if self.has(Features::BULK) => (
                &[files!("place.glsl", "replay.glsl", "bulk.glsl", "particle.glsl")],
                files!("material/place.glsl"),
                files!("entry/outputs.glsl", "entry/bulk.glsl"),
            ),
            ShaderStage::Vertex => (
                &[
                    files!("place.glsl", "place_shapes.glsl"),
                    path_files!("place_paths.glsl"),
                    files!("place_record.glsl", "replay.glsl"),
                ],
                files!("material/place.glsl"),
                files!("entry/outputs.glsl", "entry/vertex.glsl"),
            ),
            ShaderStage::Fragment => (
                &[
                    files!("sample.glsl", "shapes.glsl", "figure.glsl"),
                    path_files!("page/area.glsl", "cover.glsl"),
                    files!("gradient.glsl", "nine_patch.glsl", "lights.glsl", "shade.glsl"),
                ],
                files!("material/shade.glsl"),
                files!("entry/fragment.glsl"),
            ),
        };
        [files!("interface.glsl"), &body.concat(), code.map_or("", |_| material), entry].concat()
    }

    /// The macros that make the bodies into this variant.
    pub(super) fn macros(self, code: Option<&Code>) -> String {
        let mut text = String::new();
        for (name, feature) in Features::NAMES {
            let is_built = cfg!(feature = "paths") || !feature.has_any(OF_PATHS);
            let _ =
                writeln!(text, "#define HAS_{name} {}", u32::from(is_built && self.has(*feature)));
        }
        for (name, value) in self
            .definitions(code)
            .into_iter()
            .chain(Kind::ALL.map(|(name, kind)| (name, kind as u32)))
            .chain(Meta::DEFINITIONS.iter().copied())
            .chain(light::DEFINITIONS)
            .chain(Options::DEFINITIONS.iter().copied())
        {
            let _ = writeln!(text, "#define {name} {value}");
        }
        text
    }

    fn definitions(self, code: Option<&Code>) -> impl IntoIterator<Item = (&'static str, u32)> {
        let rows = Rows::of(self, code);
        [
            ("DISPLACES", code.is_some_and(|code| code.has_vertex).into()),
            ("SLOTS", self.slots() as u32),
            ("U_PROJECTION", Rows::PROJECTION as u32),
            ("U_VIEW", Rows::VIEW as u32),
            ("U_BATCH", Rows::BATCH as u32),
            ("U_TEXELS", Rows::TEXELS as u32),
            ("U_MATRIX", rows.placement as u32),
            ("U_PLACING", rows.placement as u32 + 1),
            ("U_PLACED_TINT", rows.placement as u32 + 2),
            ("U_PLACED_CUSTOM", rows.placement as u32 + 3),
            ("U_TINT", rows.options as u32),
            ("U_SLABS", rows.options as u32 + 1),
            ("U_MESH", rows.mesh as u32),
            ("U_BONES", rows.mesh as u32 + 2),
            ("U_PARTICLES", rows.particles as u32),
            ("U_SETTING", rows.setting as u32),
            ("U_LIGHTS", rows.lights as u32),
            ("U_COUNT", rows.count as u32),
        ]
    }
}
