//! Saves on the disk, which only a program with a window reaches.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use quadrille::ErrorKind;
use quadrille::prelude::*;

use super::desktop::Desktop;
use crate::child::Program;

/// Enough that a write takes a while.
const LEN: usize = 1 << 20;

/// Prints what it finds, and then saves a text of one letter after another, `ROUNDS` times.
fn keep_saving() -> quadrille::Result<()> {
    quadrille::run(Config::new().size(16, 16).save_folder("My-Game"), |_, app| {
        let found: Option<String> = app.saved("slot")?;
        assert!(found.as_ref().is_none_or(|it| *it == it[..1].repeat(LEN)));
        println!("found {}", found.is_some());
        for round in 0..env::var("ROUNDS").unwrap().parse().unwrap() {
            let letter = b'a' + ((std::process::id() + round) % 26) as u8;
            app.overwrite_save("slot", &char::from(letter).to_string().repeat(LEN))?;
            println!("saved");
        }
        app.quit();
        Ok(())
    })
}

struct Machine {
    program: Program,
    desktop: Desktop,
    saves: PathBuf,
}

impl Machine {
    fn new() -> Self {
        let program = Program::new(keep_saving);
        let (desktop, saves) = (Desktop::start(&program, &[]), program.folder.join("my-game"));
        Self { program, desktop, saves }
    }

    fn variables<'a>(&'a self, rounds: &'a str) -> [(&'a str, &'a str); 3] {
        let data = ("XDG_DATA_HOME", self.program.folder.to_str().unwrap());
        [self.desktop.variable(), data, ("ROUNDS", rounds)]
    }

    /// Returns once it has saved.
    fn start_writer(&self) -> Child {
        let mut child =
            self.program.command(&self.variables("100000")).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "saved"));
        child
    }

    fn drafts(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(&self.saves).into_iter().flatten().map(|it| it.unwrap().path());
        files.filter(|it| !it.ends_with("slot.json")).collect()
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn two_writers_that_are_killed_in_mid_write_leave_a_whole_save() {
    let machine = Machine::new();
    machine.program.run(&machine.variables("0")).assert_prints("found false");
    // Each writer first reads what the last two left, and the second reads while the first writes.
    while machine.drafts().len() < 4 {
        for mut writer in [machine.start_writer(), machine.start_writer()] {
            let known = machine.drafts();
            while machine.drafts().iter().all(|it| known.contains(it)) {
                assert!(writer.try_wait().unwrap().is_none());
            }
            writer.kill().and(writer.wait()).unwrap();
        }
    }
    machine.program.run(&machine.variables("0")).assert_prints("found true");

    let (drafts, long_ago) = (machine.drafts(), SystemTime::now() - Duration::from_secs(3600));
    drafts[1..].iter().for_each(|it| fs::File::open(it).unwrap().set_modified(long_ago).unwrap());
    machine.program.run(&machine.variables("1")).assert_prints("saved");
    assert_eq!(machine.drafts(), drafts[..1]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_full_disk_keeps_the_last_save_and_a_damaged_one_names_its_file() {
    let machine = Machine::new();
    machine.program.run(&machine.variables("1")).assert_prints("saved");
    let file = machine.saves.join("slot.json");
    let (before, command) =
        (fs::read(&file).unwrap(), machine.program.command(&machine.variables("1")));
    // No file can grow past half of the save.
    let mut full = Command::new("sh");
    full.args(["-c", "trap '' XFSZ; ulimit -f 1024; exec \"$@\"", "sh"]).arg(command.get_program());
    full.args(command.get_args())
        .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let errors = String::from_utf8(full.output().unwrap().stderr).unwrap();
    assert!(errors.contains("error Io: ") && errors.contains("slot.json"), "{errors}");
    assert!(fs::read(&file).unwrap() == before && machine.drafts().is_empty());

    fs::write(&file, &before[..1000]).unwrap();
    let outcome = machine.program.run(&machine.variables("0"));
    outcome.assert_error(ErrorKind::Corrupt, &[file.to_str().unwrap(), "damaged"]);
}
