//! A window on a private sway with no display.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs};

use super::desktop::{Desktop, Running, eventually, output};
use super::pointer::{DROPPED, drag_source};
use super::typing::{fcitx, program};
use crate::child::Program;

struct Sway {
    /// Its sockets need a short path, which its user can write to.
    folder: PathBuf,
    _processes: [Running; 2],
}

impl Sway {
    fn start(name: &str) -> Self {
        Self::start_with(name, &[("WLR_BACKENDS", "headless")])
    }

    fn start_with(name: &str, variables: &[(&str, &str)]) -> Self {
        let folder = env::temp_dir().join(format!("quadrille-{}-{name}", process::id()));
        fs::create_dir(&folder).unwrap();
        let settings = "xwayland disable\ndefault_border none\ndefault_floating_border none\n\
                        output * mode 640x480\nfor_window [title=Typist] floating enable\n";
        fs::write(folder.join("settings"), settings).unwrap();
        // It refuses to run as root.
        let is_root = fs::metadata(&folder).unwrap().uid() == 0;
        let mut sway = Command::new(if is_root { "setpriv" } else { "env" });
        if is_root {
            std::os::unix::fs::chown(&folder, Some(65534), Some(65534)).unwrap();
            sway.args(["--reuid=65534", "--regid=65534", "--clear-groups"]);
        }
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o700)).unwrap();
        sway.args(["sway", "--unsupported-gpu", "-c"])
            .arg(folder.join("settings"))
            .current_dir(&folder);
        sway.envs([("WLR_RENDERER", "pixman"), ("WLR_LIBINPUT_NO_DEVICES", "1")]);
        sway.envs(variables.iter().copied());
        let server = Running::start(
            sway.env("XDG_RUNTIME_DIR", &folder).env("SWAYSOCK", folder.join("control")),
        );
        eventually(|| ["wayland-1", "control"].iter().all(|socket| folder.join(socket).exists()));
        // A seat has a keyboard only while one is plugged in.
        let keyboard = Running::start(&mut Self::command_in(&folder, "wtype -s 600000 x"));
        let sway = Self { folder, _processes: [keyboard, server] };
        eventually(|| sway.run("swaymsg -t get_inputs").contains("keyboard"));
        sway
    }

    fn command_in(folder: &std::path::Path, words: &str) -> Command {
        let mut command = Command::new("env");
        Self::join(folder, command.args(words.split(' ')));
        command
    }

    fn join<'a>(folder: &std::path::Path, command: &'a mut Command) -> &'a mut Command {
        command.env("XDG_RUNTIME_DIR", folder).env("SWAYSOCK", folder.join("control"));
        command.env("WAYLAND_DISPLAY", "wayland-1").env("LC_ALL", "C.UTF-8")
    }

    fn run(&self, words: &str) -> String {
        output(&mut Self::command_in(&self.folder, words))
    }

    fn open(&self, program: &Program) -> Running {
        let running = Running::start(Self::join(&self.folder, &mut program.command(&[])));
        running.expect(&["size [200, 100]"]);
        eventually(|| self.run("swaymsg -t get_tree").contains("Typist"));
        running
    }

    #[track_caller]
    fn play(&self, running: &Running, steps: &[(&str, &[&str])]) {
        for (words, reports) in steps {
            self.run(words);
            running.expect(reports);
        }
    }
}

impl Drop for Sway {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}

#[test]
#[ignore = "needs sway, wtype and wl-clipboard"]
fn keys_selections_and_the_windows_state_work() {
    let program = program();
    let sway = Sway::start("keys");
    let running = sway.open(&program);
    sway.play(
        &running,
        &[("wtype ц -k Return", &["[ц]"]), ("wtype -k dead_circumflex", &["composing ^"])],
    );
    // Each `wtype` is a new keyboard, which starts a sequence anew once the program has heard of it.
    sway.run("wtype -k Shift_L -s 1000 -k dead_circumflex e -k Return");
    running.skip_to("[ê]");
    sway.play(
        &running,
        &[("wtype -M ctrl c -m ctrl", &["copied Ok(())"]), ("wtype -k F4", &["vsync Ok(())"])],
    );
    assert_eq!(
        [sway.run("wl-paste -n"), sway.run("wl-paste -n -p")],
        [super::typist::COPIED, "selected"]
    );
    let _owner =
        Running::start(&mut Sway::command_in(&sway.folder, "wl-copy --foreground -p other"));
    eventually(|| sway.run("wl-paste -n -p") == "other");
    sway.play(
        &running,
        &[
            ("wtype -k F2", &["primary Some(\"other\")"]),
            ("wtype -k F3", &["title Ok(())", "least Ok(())", "resize Ok(())", "size [300, 200]"]),
            ("wtype -k F8", &["shot [300, 200] [255, 0, 0, 255] [0, 0, 255, 255]"]),
        ],
    );
    assert!(sway.run("swaymsg -t get_tree").contains("Größe 2"));
    sway.run("wtype !abc");
    let _held = Running::start(&mut Sway::command_in(&sway.folder, "wtype -P BackSpace -s 600000"));
    running.expect(&["erased !"]);
}

#[test]
#[ignore = "needs sway and wtype"]
fn an_idle_window_sleeps() {
    let program = program();
    let sway = Sway::start("idle");
    let running = sway.open(&program);
    running.falls_asleep();
    sway.play(&running, &[("wtype a -k Return", &["[a]"])]);
}

#[test]
#[ignore = "needs sway, wtype and fcitx5"]
fn an_input_method_composes_while_text_is_wanted() {
    let program = program();
    let sway = Sway::start("method");
    let _method =
        Running::start(Sway::join(&sway.folder, &mut fcitx(&program, "wayland,waylandim")));
    let running = sway.open(&program);
    // sway 1.7 crashes if an input method takes the keys after the last keyboard used has gone.
    let mut keyboards = Vec::new();
    let mut press = |keys: &str| {
        let words = format!("wtype {keys} -s 600000 x");
        keyboards.push(Running::start(&mut Sway::command_in(&sway.folder, &words)));
    };
    for (keys, report) in [("gk -k Return", "[gk]"), ("-k F1", "wants text: true")] {
        press(keys);
        running.expect(&[report]);
    }
    // Keys go past the input method until it has started.
    eventually(|| {
        press("g");
        running.next_within(Duration::from_secs(2)).is_some_and(|line| line == "composing ㅎ")
    });
    for (keys, report) in
        [("k", "composing 하"), ("s", "composing 한"), ("r", "composing ㄱ"), ("m", "composing 그")]
    {
        press(keys);
        running.expect(&[report]);
    }
    press("-k Return");
    assert!(running.next_within(Duration::from_secs(60)).unwrap().ends_with("한그]"));
    // The typist ends this one, so that the vowel stands alone.
    for (keys, report) in
        [("z", "composing ㅋ"), ("-s 500 k", "composing ㅏ"), ("-k Return", "[ㅏ]")]
    {
        press(keys);
        running.expect(&[report]);
    }
}

// This sway is a window of Xvfb, which gives it a pointer.
#[test]
#[ignore = "needs sway, wtype, Xvfb, xdotool and GTK for Python"]
fn labels_need_no_press_and_files_can_be_dropped() {
    let program = program();
    let desktop = Desktop::start(&program, &["-ac"]);
    let variables = [("WLR_BACKENDS", "x11"), ("XKB_DEFAULT_LAYOUT", "de"), desktop.variable()];
    let sway = Sway::start_with("drop", &variables);
    let _source = Running::start(Sway::join(&sway.folder, &mut drag_source(&program)));
    eventually(|| sway.run("swaymsg -t get_tree").contains("Source"));
    let running = sway.open(&program);
    sway.run("swaymsg [title=Typist] move position 0 0");
    desktop.play(
        &running,
        &[("mousemove 50 50 key F9", &["Q Z ´"]), ("key F5", &["over Some([50.0, 50.0])"])],
    );
    super::pointer::drag(&desktop, [400, 300], [50, 50]);
    running.expect(&[DROPPED]);
}
