//! Gathers a game's files into a folder and a zip.

use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::Result;
use crate::build::Game;

/// Deeper folders are taken for a circle of links.
const MAX_DEPTH: usize = 32;

/// A file's name in the pack, with `/` between folders, and where it comes from.
type Entry = (String, PathBuf);

pub fn web_files(game: &Game) -> Result<Vec<Entry>> {
    let (ours, page) = (game.library("quadrille")?.join("web"), game.root.join("web/index.html"));
    Ok(vec![
        ("index.html".into(), if page.exists() { page } else { ours.join("index.html") }),
        ("quadrille.js".into(), ours.join("quadrille.js")),
        ("gl.js".into(), game.library("miniquad")?.join("js/gl.js")),
        ("app.wasm".into(), game.program.clone()),
    ])
}

pub fn desktop_files(game: &Game) -> Result<Vec<Entry>> {
    let name = game.program.file_name().ok_or("the program has no name")?;
    Ok(vec![(name.to_string_lossy().into(), game.program.clone())])
}

/// The files in the folders that were `named`, or else in `assets` if there is one.
pub fn assets(game: &Game, named: &[PathBuf]) -> Result<Vec<Entry>> {
    let usual = Vec::from_iter(game.root.join("assets").exists().then(|| PathBuf::from("assets")));
    let mut entries = Vec::new();
    for folder in if named.is_empty() { &usual } else { named } {
        let parts = folder.components().filter(|it| *it != Component::CurDir);
        let parts: Option<Vec<_>> = parts
            .map(|it| if let Component::Normal(it) = it { it.to_str() } else { None })
            .collect();
        let outside =
            || format!("--assets {} must name a folder within the project", folder.display());
        let name = parts.filter(|it| !it.is_empty()).ok_or_else(outside)?.join("/");
        gather(name, game.root.join(folder), &mut entries)?;
    }
    entries.sort();
    entries.dedup();
    Ok(entries)
}

/// Hidden files, such as `.git` and `.DS_Store`, stay behind.
fn gather(name: String, path: PathBuf, into: &mut Vec<Entry>) -> Result<()> {
    if name.matches('/').count() > MAX_DEPTH {
        return Err(format!("{name} is more than {MAX_DEPTH} folders deep").into());
    } else if fs::metadata(&path).map_err(about(&path))?.is_file() {
        into.push((name, path));
        return Ok(());
    }
    for entry in fs::read_dir(&path).map_err(about(&path))? {
        let entry = entry?;
        let own = entry
            .file_name()
            .into_string()
            .map_err(|it| format!("the name {it:?} is not Unicode"))?;
        if !own.starts_with('.') {
            gather(format!("{name}/{own}"), entry.path(), into)?;
        }
    }
    Ok(())
}

/// Makes `folder` anew, and a zip of it beside it, whose path it gives. In that, names begin with `top`.
pub fn write(folder: &Path, top: &str, entries: impl Iterator<Item = Entry>) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(about(folder))?;
    }
    fs::create_dir_all(folder).map_err(about(folder))?;
    let archive = folder.with_extension("zip");
    let mut zip = ZipWriter::new(File::create(&archive).map_err(about(&archive))?);
    for (index, (name, source)) in entries.enumerate() {
        let copy = folder.join(&name);
        fs::create_dir_all(copy.with_file_name(""))?;
        fs::copy(&source, &copy).map_err(about(&source))?;
        // The first is the program, where there is one to run.
        zip.start_file(
            format!("{top}{name}"),
            SimpleFileOptions::default().unix_permissions(if index == 0 { 0o755 } else { 0o644 }),
        )?;
        std::io::copy(&mut File::open(copy)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(archive)
}

fn about(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}
