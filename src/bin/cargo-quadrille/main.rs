//! `cargo quadrille`: packs the game of the current project for the web or the desktop.

mod build;
mod notices;
mod pack;
mod serve;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const USAGE: &str = "\
Packs a Quadrille game into a folder and a zip in target/ship.

usage: cargo quadrille web [--serve] [--port PORT] [--assets FOLDER] [CARGO'S OPTIONS]
       cargo quadrille desktop [--assets FOLDER] [CARGO'S OPTIONS]

  web        a page, ready for itch.io. A web/index.html of your own replaces the usual one.
             It is built for size, unless --release or --profile is given.
  desktop    the program for this system, or for Cargo's --target
  --serve    then serves the page on 127.0.0.1, at port 8000 unless given
  --assets   a folder that the game reads, from the project's root; `assets` unless given

All other options go to `cargo build`, such as --bin, --example, --features or --profile.";

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    // Cargo passes the name of its subcommand.
    let words = std::env::args_os().skip(1).skip_while(|word| word == "quadrille");
    let mut words = pico_args::Arguments::from_vec(words.collect());
    if words.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    let is_web = match words.subcommand()?.as_deref() {
        Some("web") => true,
        Some("desktop") => false,
        _ => return Err(format!("say `web` or `desktop`\n\n{USAGE}").into()),
    };
    let (serves, port) = (words.contains("--serve"), words.opt_value_from_str("--port")?);
    if serves && !is_web || port.is_some() && !serves {
        return Err("--serve goes with `web`, and --port with --serve".into());
    }
    let assets: Vec<PathBuf> = words.values_from_str("--assets")?;
    let options: Vec<OsString> = words.finish();

    let game = build::build(is_web, &options)?;
    let files = if is_web { pack::web_files(&game)? } else { pack::desktop_files(&game)? };
    let name = format!("{}-{}", game.name, if is_web { "web" } else { "desktop" });
    let folder = game.target_folder.join("ship").join(name);
    // itch.io wants a page at the top of its zip.
    let top = if is_web { String::new() } else { format!("{}/", game.name) };
    let assets = pack::assets(&game.project, &assets)?;
    let (text, unknown) = notices::text(game.dependencies())?;
    for library in unknown {
        eprintln!(
            "warning: {library} has no licence notice that could be packed: add one to your assets"
        );
    }
    let notices = [(notices::FILE.into(), pack::Contents::Text(text))];
    let archive = pack::write(&folder, &top, files.into_iter().chain(notices).chain(assets))?;
    println!("Packed {} and {}", folder.display(), archive.display());
    print!("{}", summary(pack::sizes(&archive)?));
    if serves { serve::serve(&folder, port.unwrap_or(8000)) } else { Ok(()) }
}

/// A report of the three largest files and the total size.
fn summary(mut sizes: Vec<pack::Size>) -> String {
    let (plain, zipped) =
        sizes.iter().fold((0, 0), |sum, it| (sum.0 + it.plain, sum.1 + it.zipped));
    let all = pack::Size { name: format!("all {} files", sizes.len()), plain, zipped };
    sizes.sort_by_key(|it| std::cmp::Reverse(it.zipped));
    let line = |it: &pack::Size| {
        let [plain, zipped] = [it.plain, it.zipped].map(|bytes| bytes as f64 / 1e6);
        format!("{plain:8.2} MB, {zipped:6.2} MB compressed: {}\n", it.name)
    };
    sizes.iter().take(3).chain([&all]).map(line).collect()
}
