//! The programs that the checks go through.

use std::fs;
use std::path::{Path, PathBuf};

use crate::assets::Material;
use crate::assets::material::{Code, Combined};
use crate::batch::Variant;
use crate::stream::Features;

/// The program for records that can do everything, under a material and these.
pub fn general(shading: Features) -> Variant {
    Variant::of(Features::ALL_SLOTS | Features::MATERIAL | shading)
}

pub fn code(source: &str) -> Code {
    Material::new(source).unwrap().shader.code.clone()
}

pub fn everything() -> Code {
    code(include_str!("everything.glsl"))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Every material in the examples, the manual and the library, [`everything`], and some combined.
pub fn materials() -> Vec<(String, Code)> {
    let mut found = vec![("everything".into(), everything())];
    for path in ["examples", "docs", "shaders"].into_iter().flat_map(|it| files(it.as_ref())) {
        let Ok(text) = fs::read_to_string(&path) else { continue };
        // The manual also names the function in its prose, without a body.
        let is_material = |text: &&str| {
            let after = text.split("vec4 fragment(").skip(1).filter_map(|it| it.split_once(')'));
            after.into_iter().any(|(_, rest)| rest.trim_start().starts_with('{'))
        };
        let sources = text.split('"').filter(is_material);
        found.extend(sources.map(|source| (path.display().to_string(), code(source))));
    }
    assert!(found.len() >= 9, "only {} materials were found", found.len());
    let members = Combined::members_among(found.iter().map(|(_, code)| code.clone()));
    assert!(members.len() > 1);
    found.push(("combined".into(), Combined::new(members.into_vec()).shader.code.clone()));
    found
}

/// Materials that are white if the language works as GLSL does, and else black.
pub fn idioms() -> Vec<(String, String)> {
    let fragment = "vec4 fragment(Fragment f) { return vec4(vec3(holds()), 1.0); }";
    let read =
        |path: PathBuf| (path.display().to_string(), fs::read_to_string(path).unwrap() + fragment);
    let idioms: Vec<_> = files("src/shader/tests/idioms".as_ref()).into_iter().map(read).collect();
    assert!(!idioms.is_empty());
    idioms
}

/// Every built-in variant, the first of `materials` in each of its own, and the others in the
/// leanest and the fullest.
pub fn programs(materials: Vec<(String, Code)>) -> Vec<(String, Variant, Option<Code>)> {
    let built_in = Variant::all(false).map(|variant| (format!("{variant:?}"), variant, None));
    let materials = materials.into_iter().enumerate().flat_map(|(index, (name, code))| {
        let variants = match index {
            0 => Variant::all(true).collect(),
            _ => vec![Variant::LEAN_MATERIAL, general(Features::NONE), general(Features::LIT)],
        };
        variants
            .into_iter()
            .map(move |variant| (format!("{name}, {variant:?}"), variant, Some(code.clone())))
    });
    built_in.chain(materials).collect()
}
