//! A private X server, and a program running on it.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::child::Program;

/// How long to wait for something that should happen at once, on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// Waits until `holds`.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came true");
        thread::sleep(Duration::from_millis(20));
    }
}

/// Runs a command that must succeed, and returns what it prints.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// A process that ends with the test, and the lines that it prints.
pub struct Running {
    process: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let spawned = command.stdout(Stdio::piped()).spawn();
        let mut process = spawned.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let stdout = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        Self { process, lines }
    }

    /// The process's standard input, which must have been piped.
    pub fn stdin(&mut self) -> ChildStdin {
        self.process.stdin.take().unwrap()
    }

    /// The next report, unless the program is silent for so long.
    pub fn next_within(&self, patience: Duration) -> Option<String> {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(patience).ok());
        lines.find_map(|line| Some(line.strip_prefix("> ")?.to_owned()))
    }

    /// Waits until none of its threads has woken for half a second.
    pub fn falls_asleep(&self) {
        eventually(|| {
            let before = self.wake_ups();
            thread::sleep(Duration::from_millis(500));
            self.wake_ups() == before
        });
    }

    /// The kernel's counts of how often its threads have gone to sleep.
    pub fn wake_ups(&self) -> Vec<String> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.process.id())).unwrap();
        let status =
            threads.filter_map(|it| fs::read_to_string(it.ok()?.path().join("status")).ok());
        status
            .map(|it| it.lines().find(|line| line.starts_with("voluntary_")).unwrap().to_owned())
            .collect()
    }

    /// Asserts that this report comes, after any others.
    #[track_caller]
    pub fn skip_to(&self, expected: &str) {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok());
        assert!(lines.any(|line| line.strip_prefix("> ") == Some(expected)), "no {expected:?}");
    }

    /// Asserts that these are the next lines to begin with `> `.
    #[track_caller]
    pub fn expect(&self, expected: &[&str]) {
        let reports = std::iter::from_fn(|| self.next_within(PATIENCE));
        assert_eq!(reports.take(expected.len()).collect::<Vec<_>>(), expected);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // On SIGTERM an X server removes its socket, which it cannot do on `Child::kill`.
        let id = self.process.id().to_string();
        if !Command::new("sh").args(["-c", "kill $0", &id]).status().is_ok_and(|s| s.success()) {
            self.process.kill().ok();
        }
        self.process.wait().ok();
    }
}

pub struct Desktop {
    name: String,
    screen_file: PathBuf,
    _server: Running,
}

impl Desktop {
    pub fn start(program: &Program, options: &[&str]) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -nolisten tcp -noreset -screen 0 640x480x24".split(' '));
        let server = Running::start(xvfb.args(options).arg("-fbdir").arg(&program.folder));
        let name = format!(":{}", server.lines.recv_timeout(PATIENCE).expect("Xvfb starts"));
        Self { name, screen_file: program.folder.join("Xvfb_screen0"), _server: server }
    }

    pub fn variable(&self) -> (&'static str, &str) {
        ("DISPLAY", &self.name)
    }

    pub fn set_dpi(&self, dpi: u32) {
        let set = ["-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER"];
        self.tool(Command::new("xprop").args(set).arg(format!("Xft.dpi: {dpi}")));
    }

    pub fn set_layout(&self, layout: &str) {
        // The server gives xdotool's keyboard its own layout when it first types.
        self.xdotool("key shift");
        self.run(&format!("setxkbmap {layout}"));
    }

    /// Has the window manager ask `window` to close, as its button does. A key would race with the
    /// manager, which grabs its keys anew when xdotool first types.
    pub fn ask_to_close(&self, window: &str) {
        self.tool(Command::new("wmctrl").args(["-i", "-c", window]));
    }

    /// Waits for the window with this `title`, gives it the focus, and returns its id.
    pub fn focus(&self, title: &str) -> String {
        let window = self.xdotool(&format!("search --sync --onlyvisible --name ^{title}$"));
        self.xdotool(&format!("windowfocus --sync {window}"));
        window
    }

    /// Starts Openbox.
    pub fn window_manager(&self, program: &Program) -> Running {
        let mut openbox = Command::new("openbox");
        openbox.args(["--sm-disable", "--startup", "echo '> ready'"]).env("DISPLAY", &self.name);
        openbox.env("XDG_CONFIG_HOME", &program.folder).env("XDG_CACHE_HOME", &program.folder);
        let running = Running::start(&mut openbox);
        running.expect(&["ready"]);
        running
    }

    /// Runs xdotool with `words`, and returns what it prints.
    pub fn xdotool(&self, words: &str) -> String {
        self.tool(Command::new("xdotool").args(words.split(' ')))
    }

    /// Gives xdotool the words of each step, and asserts that the program then reports the rest.
    #[track_caller]
    pub fn play(&self, running: &Running, steps: &[(&str, &[&str])]) {
        for (words, reports) in steps {
            self.xdotool(words);
            running.expect(reports);
        }
    }

    pub fn run(&self, words: &str) -> String {
        self.tool(Command::new("env").args(words.split(' ')))
    }

    fn tool(&self, command: &mut Command) -> String {
        output(command.env("DISPLAY", &self.name).env("LC_ALL", "C.UTF-8"))
    }

    /// Waits until the screen shows these colours, as `0xRRGGBB`, at these points.
    #[track_caller]
    pub fn expect_pixels(&self, expected: &[([usize; 2], u32)]) {
        let start = Instant::now();
        loop {
            // Xvfb keeps the screen in an XWD file: a header, a palette, then rows of BGRX.
            let file = fs::read(&self.screen_file).unwrap();
            let word = |at: usize| <[u8; 4]>::try_from(&file[at..at + 4]).unwrap();
            let field = |index: usize| u32::from_be_bytes(word(4 * index)) as usize;
            let (first_row, stride) = (field(0) + 12 * field(19), field(12));
            let color = |[x, y]: [usize; 2]| {
                u32::from_le_bytes(word(first_row + y * stride + 4 * x)) & 0xff_ffff
            };
            let seen: Vec<_> = expected.iter().map(|&(point, _)| (point, color(point))).collect();
            if seen == expected {
                return;
            }
            assert!(start.elapsed() < PATIENCE, "saw {seen:x?}, not {expected:x?}");
            thread::sleep(Duration::from_millis(20));
        }
    }
}
