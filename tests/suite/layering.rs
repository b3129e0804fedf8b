//! The rules of docs/architecture.md about which folder may use which.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only itself and those before it.
const FOLDERS: [&str; 18] = [
    "math",
    "assets",
    "report",
    "path",
    "light",
    "stream",
    "text",
    "batch",
    "canvas",
    "shader",
    "gpu",
    "inspect",
    "level",
    "particles",
    "sound",
    "app",
    "edit",
    "bridges",
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// The path and the code of each file under `src/folder`, without comments and tests.
fn sources(folder: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let source = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code = code.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>();
        (
            path.strip_prefix(&root).unwrap().display().to_string().replace('\\', "/"),
            code.join("\n"),
        )
    };
    let all = files(&root.join(folder)).into_iter().map(source);
    all.filter(|(path, _)| !path.contains("tests")).collect()
}

#[test]
fn a_folder_uses_only_those_before_it() {
    for (index, folder) in FOLDERS.iter().enumerate() {
        for (path, code) in sources(folder) {
            let later = FOLDERS[index + 1..].iter().find(|it| {
                code.contains(&format!("crate::{it}::")) || code.contains(&format!("crate::{it};"))
            });
            assert_eq!(later, None, "{path}");
        }
    }
}

#[test]
fn only_the_gpu_and_the_app_name_miniquad_only_the_app_winit_and_only_the_gl_side_opengl() {
    for (path, code) in FOLDERS.into_iter().flat_map(sources) {
        let is_in = |folder: &str| path.starts_with(folder);
        assert!(is_in("gpu") || is_in("app") || !code.contains("miniquad"), "{path}");
        assert!(is_in("app") || !code.contains("winit") && !code.contains("glutin"), "{path}");
        let calls = code.replace("miniquad::gl::load_gl_funcs", "");
        assert!(is_in("gpu/gl") || !calls.contains("miniquad::gl"), "{path}");
    }
    assert!(sources("gpu/gl").iter().any(|(_, code)| code.contains("miniquad::gl")));
}
