//! The licence notices of the libraries in a game.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Result;

pub const FILE: &str = "THIRD-PARTY-NOTICES.txt";

const INTRODUCTION: &str = "\
This program is built with the libraries below. Each is followed by the numbers of its notices, which come after the list.
Where one offers a choice of licences, it is used under the one that asks the least. Its source code is in the Rust package of that
name and version, and at any address given.";

const MPL: &str =
    "This library is subject to the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/";

/// How the names of files with notices begin, in lower case.
const NAMES: [&str; 8] =
    ["licen", "unlicen", "copying", "copyright", "notice", "authors", "ofl", "mit-licen"];
/// Folders whose contents are never compiled into a program.
const UNSHIPPED: [&str; 7] = ["target", "tests", "test", "examples", "benches", "fuzz", "docs"];

struct Library {
    /// The `[package]` table of the library's manifest.
    about: Value,
    notices: Vec<String>,
}

/// The licence files in `folder` and up to `depth` levels below it, where a bundled font may have its own.
fn files(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let paths: BTreeSet<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    let within = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_notice = NAMES.iter().any(|it| name.starts_with(it)) || folder.ends_with("LICENSES");
        match path.is_dir() {
            true if depth > 0 && !name.starts_with('.') && !UNSHIPPED.contains(&&*name) => {
                files(&path, depth - 1)
            }
            false if is_notice && !name.ends_with(".rs") => vec![path],
            _ => Vec::new(),
        }
    };
    paths.into_iter().flat_map(within).collect()
}

fn manifest(folder: &Path) -> Result<Value> {
    let path = folder.join("Cargo.toml");
    let parse = || Result::Ok(toml::from_str(&fs::read_to_string(&path)?)?);
    Ok(parse().map_err(|error| format!("{}: {error}", path.display()))?)
}

impl Library {
    fn read(folder: &Path) -> Result<Self> {
        let (mut about, mut found) = (manifest(folder)?["package"].take(), files(folder, 2));
        found.extend(
            about["license-file"].as_str().map(|it| folder.join(it)).filter(|it| it.is_file()),
        );
        // An unpublished package may inherit its manifest fields and its licence files from its workspace.
        let workspace = |root| Some((root, manifest(root).ok()?.get_mut("workspace")?.take()));
        if !folder.join("Cargo.toml.orig").exists()
            && !folder.join(".cargo-checksum.json").exists()
            && let Some((root, shared)) = folder.ancestors().find_map(workspace)
        {
            let members = about.as_object_mut().into_iter().flatten();
            members
                .filter(|it| it.1["workspace"] == true)
                .for_each(|(key, it)| *it = shared["package"][key].clone());
            found = if found.is_empty() { files(root, 0) } else { found };
        }
        let read =
            |path| Ok(String::from_utf8_lossy(&fs::read(path)?).trim().replace("\r\n", "\n"));
        Ok(Self { about, notices: found.iter().map(read).collect::<Result<_>>()? })
    }
}

/// The notices file for the packages in `folders`, and the names of the packages with no known notice.
pub fn text(folders: impl IntoIterator<Item = PathBuf>) -> Result<(String, Vec<String>)> {
    let mut libraries =
        folders.into_iter().map(|it| Library::read(&it)).collect::<Result<Vec<_>>>()?;
    libraries.sort_by_cached_key(|it| it.about["name"].to_string());
    let standard = Library {
        about: serde_json::json!({
            "name": "The Rust standard library",
            "license": "MIT OR Apache-2.0",
            "authors": ["The Rust Project Contributors"],
            "repository": "https://github.com/rust-lang/rust",
        }),
        notices: Vec::new(),
    };
    let (mut out, mut texts, mut unknown) = (format!("{INTRODUCTION}\n"), Vec::new(), Vec::new());
    for Library { about, notices } in [&standard].into_iter().chain(&libraries) {
        let field = |key: &str| about[key].as_str().unwrap_or_default();
        let title = format!("{} {}", field("name"), field("version"));
        let usual = if notices.is_empty() { usual_notices(about) } else { Vec::new() };
        let mut numbers = BTreeSet::new();
        for notice in notices.iter().chain(&usual) {
            let is_same = |it: &String| it.split_whitespace().eq(notice.split_whitespace());
            let index = texts.iter().position(is_same).unwrap_or(texts.len());
            texts.extend((index == texts.len()).then(|| notice.clone()));
            numbers.insert(index + 1);
        }
        writeln!(out, "\n{}: {} {:?}", title.trim(), field("license"), Vec::from_iter(&numbers))?;
        about["repository"].as_str().map_or(Ok(()), |address| writeln!(out, "    {address}"))?;
        unknown.extend(numbers.is_empty().then_some(title));
    }
    for (number, text) in (1..).zip(texts) {
        writeln!(out, "\n{:=^80}\n\n{text}", format!(" [{number}] "))?;
    }
    Ok((out, unknown))
}

/// The standard texts for a package that ships no licence file. Empty unless all required licences are known.
fn usual_notices(about: &Value) -> Vec<String> {
    let licence = about["license"].as_str().unwrap_or_default();
    let authors = about["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let authors =
        authors.map(|it| it.split(" <").next().unwrap_or(it)).collect::<Vec<_>>().join(", ");
    let holder = if authors.is_empty() {
        format!("the authors of {}", about["name"].as_str().unwrap_or_default())
    } else {
        authors
    };
    let mit = include_str!("../../../LICENSE-MIT");
    let notice = |name: &str| match name.trim_matches([' ', '(', ')']) {
        "MIT" => {
            Some(format!("Copyright (c) {holder}\n\n{}", mit[mit.find("Permission")?..].trim()))
        }
        "Apache-2.0" => Some(include_str!("../../../LICENSE-APACHE").trim().into()),
        "MPL-2.0" => Some(MPL.into()),
        "CC0-1.0" | "Unlicense" | "0BSD" | "Zlib" => {
            Some("Its licence asks for no notice in a program.".into())
        }
        _ => None,
    };
    let either = |choice: &str| choice.replace('/', " OR ").split(" OR ").find_map(notice);
    licence.split(" AND ").map(either).collect::<Option<_>>().unwrap_or_default()
}
