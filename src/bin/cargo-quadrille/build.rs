//! Builds the game with Cargo, and finds the packages that went into it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::Result;
use crate::pack::Project;

const WEB: &str = "wasm32-unknown-unknown";

/// The profile for the web, unless another is asked for: `release`, with these changes.
const SMALL: [&str; 6] = [
    "inherits='release'",
    "opt-level='s'",
    "lto=true",
    "codegen-units=1",
    "panic='abort'",
    "strip=true",
];

pub struct Game {
    pub name: String,
    pub program: PathBuf,
    pub project: Project,
    pub target_folder: PathBuf,
    artifacts: Vec<Value>,
    /// The folders of the packages in the game's own workspace.
    members: Vec<PathBuf>,
}

impl Game {
    /// The source folder of the exact version of library `name` that the game was built with.
    pub fn library(&self, name: &str) -> Result<PathBuf> {
        let artifact = self.artifacts.iter().find(|it| it["target"]["name"] == name);
        Ok(folder_of(artifact.ok_or(format!("{} does not depend on {name}", self.name))?))
    }

    /// The folders of the packages built from outside the workspace, except procedural macros.
    pub fn dependencies(&self) -> BTreeSet<PathBuf> {
        let is_linked = |it: &&Value| {
            it["target"]["kind"][0]
                .as_str()
                .is_some_and(|it| !["proc-macro", "custom-build"].contains(&it))
        };
        self.artifacts
            .iter()
            .filter(is_linked)
            .map(folder_of)
            .filter(|it| !self.members.contains(it))
            .collect()
    }
}

fn folder_of(artifact: &Value) -> PathBuf {
    Path::new(artifact["manifest_path"].as_str().unwrap_or_default()).with_file_name("")
}

/// Runs Cargo, which prints its own errors, and gives its messages.
fn cargo(arrange: impl FnOnce(&mut Command) -> &mut Command) -> Result<Option<Vec<Value>>> {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let output = arrange(&mut command).stderr(Stdio::inherit()).output()?;
    let lines = output.stdout.split(|byte| *byte == b'\n');
    Ok(output
        .status
        .success()
        .then(|| lines.filter_map(|it| serde_json::from_slice(it).ok()).collect()))
}

/// The profile and the target to ask Cargo for, where `options` do not name them.
pub fn missing_options(is_web: bool, options: &[OsString]) -> Result<Vec<String>> {
    let mut words = pico_args::Arguments::from_vec(options.to_vec());
    let profiles: Vec<String> = words.values_from_str("--profile")?;
    let targets: Vec<String> = words.values_from_str("--target")?;
    if let Some(other) = targets.iter().find(|it| is_web && *it != WEB) {
        return Err(format!("the web needs the target {WEB}, not {other}").into());
    }
    // Short options can be joined, as in `-qr`. Of Cargo's, only `-q` and `-v` take no value.
    let is_release = |word: &str| {
        let short = word.strip_prefix('-').map(|it| it.trim_start_matches(['q', 'v']));
        word == "--release" || short.is_some_and(|it| it.starts_with('r'))
    };
    let has_profile =
        !profiles.is_empty() || options.iter().flat_map(|it| it.to_str()).any(is_release);
    let small = SMALL.map(|it| format!("--config=profile.quadrille-web.{it}"));
    let profile = match (has_profile, is_web) {
        (true, _) => Vec::new(),
        (false, true) => [&["--profile=quadrille-web".to_owned()], &small[..]].concat(),
        (false, false) => vec!["--release".to_owned()],
    };
    let target = (is_web && targets.is_empty()).then(|| format!("--target={WEB}"));
    Ok(profile.into_iter().chain(target).collect())
}

pub fn build(is_web: bool, options: &[OsString]) -> Result<Game> {
    let missing = missing_options(is_web, options)?;
    let messages = cargo(|it| {
        it.args(["build", "--message-format=json-render-diagnostics"]).args(missing).args(options)
    })?;
    let hint = if is_web {
        format!(". The web needs `rustup target add {WEB}` once")
    } else {
        String::new()
    };
    let artifacts = messages.ok_or(format!("the build failed{hint}"))?;

    let programs: Vec<_> = artifacts.iter().filter(|it| it["executable"].is_string()).collect();
    let [program] = programs[..] else {
        let names: Vec<_> =
            programs.iter().filter_map(|it| it["target"]["name"].as_str()).collect();
        return Err(format!(
            "there must be one program, but there are {names:?}: choose with --bin or --example"
        )
        .into());
    };
    let (text, root) =
        (|value: &Value| value.as_str().unwrap_or_default().to_owned(), folder_of(program));
    let about =
        cargo(|it| it.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(&root))?;
    let about = about.and_then(|mut it| it.pop()).ok_or("Cargo cannot describe the project")?;
    let members = about["packages"].as_array().into_iter().flatten();
    Ok(Game {
        name: text(&program["target"]["name"]),
        program: text(&program["executable"]).into(),
        project: Project::new(&root, Path::new(&text(&about["workspace_root"])))?,
        target_folder: text(&about["target_directory"]).into(),
        members: members.filter(|it| it["name"] != "quadrille").map(folder_of).collect(),
        artifacts,
    })
}
