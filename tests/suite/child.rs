//! Runs a program in a process of its own, since `run` reads the environment and opens a window
//! only once. The process is this test binary, told to run only the calling test.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs, thread};

const IN_CHILD: &str = "SUITE_CHILD";

/// Guards against a program that runs away, in KiB and in seconds. No test comes near the time.
const CAPS: &str = r#"ulimit -d 5000000 && exec timeout 600 "$@""#;

/// With these variables Mesa takes every call and draws nothing.
pub const NO_OP_DRIVER: [(&str, &str); 2] = [("GALLIUM_NOOP", "1"), ("GALLIUM_THREAD", "0")];

pub struct Program {
    test: String,
    /// An empty folder for this test alone, in which the program runs.
    pub folder: PathBuf,
}

/// What a program left behind.
#[derive(Debug)]
pub struct Outcome {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Program {
    /// Must come first in a test: in the child it calls `main` and exits, printing any error as
    /// `error Kind: message`.
    pub fn new(main: impl FnOnce() -> quadrille::Result<()>) -> Self {
        if env::var_os(IN_CHILD).is_some() {
            // Ends the line that the test harness may have begun.
            println!();
            let Err(error) = main() else { process::exit(0) };
            eprintln!("error {:?}: {error}", error.kind());
            process::exit(1);
        }
        let test = thread::current().name().expect("a test's thread bears its name").to_owned();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test.replace("::", "-"));
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir_all(&folder).unwrap();
        Self { test, folder }
    }

    /// The command that starts the program with no display and no settings but `variables`.
    pub fn command(&self, variables: &[(&str, &str)]) -> Command {
        self.configure(Command::new(env::current_exe().unwrap()), variables)
    }

    fn configure(&self, mut command: Command, variables: &[(&str, &str)]) -> Command {
        command.args([&self.test, "--exact", "--include-ignored", "--nocapture"]);
        let is_setting = |name: &OsStr| {
            let name = name.to_string_lossy();
            name == "DISPLAY" || name.starts_with("WAYLAND_") || name.starts_with("QUADRILLE_")
        };
        for (name, _) in env::vars_os().filter(|(name, _)| is_setting(name)) {
            command.env_remove(name);
        }
        command.current_dir(&self.folder).env(IN_CHILD, "1").envs(variables.iter().copied());
        command
    }

    pub fn run(&self, variables: &[(&str, &str)]) -> Outcome {
        Outcome::of(self.command(variables))
    }

    /// Runs it under a cap on memory and time.
    pub fn run_capped(&self, variables: &[(&str, &str)]) -> Outcome {
        let mut shell = Command::new("sh");
        shell.args(["-c", CAPS, "sh"]).arg(env::current_exe().unwrap());
        Outcome::of(self.configure(shell, variables))
    }

    /// The variable under which the shared library `name` fails to load.
    pub fn without_library(&self, name: &str) -> (&'static str, &str) {
        fs::write(self.folder.join(name), "").unwrap();
        ("LD_LIBRARY_PATH", self.folder.to_str().unwrap())
    }
}

/// Runs `test` where no other shares what the process has in memory. It must be all of its test.
#[cfg(feature = "system-fonts")]
pub fn alone(test: impl FnOnce()) {
    let outcome = Program::new(|| {
        test();
        Ok(())
    });
    let outcome = outcome.run(&[]);
    assert!(outcome.succeeded, "{}", outcome.stderr);
}

impl Outcome {
    fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        Self {
            succeeded: output.status.success(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn assert_prints(&self, text: &str) {
        assert!(self.succeeded && self.stdout.contains(text), "no {text:?} in {self:#?}");
    }

    /// Asserts that the program ended, without a panic, in an error that holds all of `words`.
    #[track_caller]
    pub fn assert_error(&self, kind: quadrille::ErrorKind, words: &[&str]) {
        let start = format!("error {kind:?}: ");
        let error = self.stderr.lines().find(|line| line.starts_with(&start));
        let as_expected = error.is_some_and(|error| words.iter().all(|word| error.contains(word)));
        assert!(as_expected, "no {kind:?} error with {words:?} in {self:#?}");
        assert!(!self.succeeded && !self.stderr.contains("panicked"), "{self:#?}");
    }
}
