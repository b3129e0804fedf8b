//! Gathers a game's files into a folder and a zip.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::Result;
use crate::build::Game;

/// A file's name in the pack, with `/` between folders, and where it comes from.
type Entry = (String, Contents);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contents {
    File(PathBuf),
    Text(String),
}

/// The size in bytes of one packed file, before and after compression.
pub struct Size {
    pub name: String,
    pub plain: u64,
    pub zipped: u64,
}

/// Where a game's own files may come from.
pub struct Project {
    /// The folder of the game's `Cargo.toml`.
    root: PathBuf,
    workspace: PathBuf,
}

impl Project {
    pub fn new(root: &Path, workspace: &Path) -> Result<Self> {
        let real = |path| fs::canonicalize(path).map_err(error_in(path));
        Ok(Self { root: real(root)?, workspace: real(workspace)? })
    }

    /// Whether the project has a file, a folder or a symlink called `name`, even a dangling one.
    fn has(&self, name: &str) -> bool {
        self.root.join(name).symlink_metadata().is_ok()
    }

    /// The real path of `name`. A pack is made to be published, so a link must not bring in what is
    /// outside the workspace, or hidden.
    fn resolve(&self, name: &str) -> Result<PathBuf> {
        let path = self.root.join(name);
        let real = fs::canonicalize(&path).map_err(error_in(&path))?;
        let inside = real.strip_prefix(&self.root).or(real.strip_prefix(&self.workspace));
        let is_hidden = |part: &OsStr| {
            part.as_encoded_bytes().starts_with(b".") && name.split('/').all(|own| part != own)
        };
        let fault = match inside {
            Err(_) => "outside the project",
            Ok(inside) if inside.iter().any(is_hidden) => "hidden",
            Ok(_) => return Ok(real),
        };
        let real = real.display();
        Err(format!("{name} leads by a link to {real}, which is {fault}. To pack it, copy it")
            .into())
    }
}

pub fn web_files(game: &Game) -> Result<Vec<Entry>> {
    const OWN_PAGE: &str = "web/index.html";
    let ours = game.library("quadrille")?.join("web");
    let page = game.project.has(OWN_PAGE).then(|| game.project.resolve(OWN_PAGE)).transpose()?;
    let page = page.unwrap_or(ours.join("index.html"));
    // The progress bar needs the program's length, which a server that compresses it does not report.
    let start = r#"quadrille.start("app.wasm""#;
    let sized = format!("{start}, {})", fs::metadata(&game.program)?.len());
    let text = fs::read_to_string(&page).map(|it| it.replace(&format!("{start})"), &sized));
    Ok(vec![
        ("index.html".into(), text.map_or(Contents::File(page), Contents::Text)),
        ("quadrille.js".into(), Contents::File(ours.join("quadrille.js"))),
        ("gl.js".into(), Contents::File(game.library("miniquad")?.join("js/gl.js"))),
        ("app.wasm".into(), Contents::File(game.program.clone())),
    ])
}

pub fn desktop_files(game: &Game) -> Result<Vec<Entry>> {
    let name = game.program.file_name().ok_or("the program has no name")?;
    Ok(vec![(name.to_string_lossy().into(), Contents::File(game.program.clone()))])
}

/// The files in the folders that were `named`, or else in `assets` if there is one.
pub fn assets(project: &Project, named: &[PathBuf]) -> Result<Vec<Entry>> {
    let usual = Vec::from_iter(project.has("assets").then(|| PathBuf::from("assets")));
    let mut entries = Vec::new();
    for folder in if named.is_empty() { &usual } else { named } {
        let parts = folder.components().filter(|it| *it != Component::CurDir);
        let parts: Option<Vec<_>> = parts
            .map(|it| if let Component::Normal(it) = it { it.to_str() } else { None })
            .collect();
        let outside =
            || format!("--assets {} must name a folder within the project", folder.display());
        let name = parts.filter(|it| !it.is_empty()).ok_or_else(outside)?.join("/");
        gather(project, name, &[], &mut entries)?;
    }
    entries.sort();
    entries.dedup();
    Ok(entries)
}

/// Collects the files under `name`, except hidden ones such as `.git` and `.DS_Store`. `around` has the real
/// paths of the enclosing folders, to detect symlink cycles.
fn gather(project: &Project, name: String, around: &[&Path], into: &mut Vec<Entry>) -> Result<()> {
    let path = project.resolve(&name)?;
    if around.iter().any(|folder| folder.starts_with(&path)) {
        return Err(format!("{name} is a link to a folder that it is in").into());
    } else if path.is_file() {
        into.push((name, Contents::File(path)));
        return Ok(());
    }
    let around = [around, &[&path]].concat();
    for entry in fs::read_dir(&path).map_err(error_in(&path))? {
        let own = entry?.file_name();
        let own =
            own.to_str().ok_or_else(|| format!("the name {own:?} in {name} is not Unicode"))?;
        if !own.starts_with('.') {
            gather(project, format!("{name}/{own}"), &around, into)?;
        }
    }
    Ok(())
}

/// Recreates `folder` from `entries`, and zips it with `top` before each name. Returns the zip's path.
pub fn write(folder: &Path, top: &str, entries: impl Iterator<Item = Entry>) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(error_in(folder))?;
    }
    fs::create_dir_all(folder).map_err(error_in(folder))?;
    let archive = folder.with_extension("zip");
    let mut zip = ZipWriter::new(File::create(&archive).map_err(error_in(&archive))?);
    for (index, (name, source)) in entries.enumerate() {
        let copy = folder.join(&name);
        fs::create_dir_all(copy.with_file_name(""))?;
        match source {
            Contents::File(source) => {
                fs::copy(&source, &copy).map(drop).map_err(error_in(&source))?
            }
            Contents::Text(text) => fs::write(&copy, text).map_err(error_in(&copy))?,
        }
        // The first entry is marked executable, as in a desktop pack it is the program.
        zip.start_file(
            format!("{top}{name}"),
            SimpleFileOptions::default().unix_permissions(if index == 0 { 0o755 } else { 0o644 }),
        )?;
        std::io::copy(&mut File::open(copy)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(archive)
}

/// The sizes of the files in a zip.
pub fn sizes(archive: &Path) -> Result<Vec<Size>> {
    let mut zip = zip::ZipArchive::new(File::open(archive)?)?;
    let count = zip.len();
    let size = |index| {
        let file = zip.by_index_raw(index)?;
        Ok(Size { name: file.name()?.into(), plain: file.size(), zipped: file.compressed_size() })
    };
    (0..count).map(size).collect()
}

fn error_in(path: &Path) -> impl Fn(std::io::Error) -> String {
    move |error| format!("{}: {error}", path.display())
}
