use std::ffi::OsString;
use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{build, notices, pack, serve};

/// A folder with these files, each holding its own name, that is removed when it is dropped.
struct Folder(PathBuf);

impl Folder {
    fn new(name: &str, files: &[&str]) -> Self {
        let path = std::env::temp_dir().join(format!("quadrille-{name}-{}", std::process::id()));
        for file in files {
            fs::create_dir_all(path.join(file).with_file_name("")).unwrap();
            fs::write(path.join(file), file).unwrap();
        }
        Self(path)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}

#[test]
fn cargo_gets_a_profile_and_a_target_once_however_they_are_spelled() {
    let added = |is_web, line: &str| {
        let options: Vec<_> = line.split(' ').map(OsString::from).collect();
        build::missing_options(is_web, &options).map(|it| it.join(" "))
    };
    for line in ["-r", "--release", "-qr", "-rv", "-rj2", "--profile dev", "--profile=small"] {
        assert_eq!(added(false, line).unwrap(), "", "{line}");
    }
    for line in ["-q", "-Fratatui", "-pracer", "--features r", "--bin racer", "--target a-b-c"] {
        assert_eq!(added(false, line).unwrap(), "--release", "{line}");
    }
    assert_eq!(added(true, "-r --target-dir out").unwrap(), "--target=wasm32-unknown-unknown");
    for line in ["-r --target wasm32-unknown-unknown", "-r --target=wasm32-unknown-unknown"] {
        assert_eq!(added(true, line).unwrap(), "", "{line}");
    }
    let small = added(true, "-q").unwrap();
    assert!(
        small.starts_with("--profile=quadrille-web ") && small.contains("quadrille-web.lto=true"),
        "{small}"
    );
    let error = added(true, "--target x86_64-pc-windows-gnu").unwrap_err().to_string();
    assert!(error.contains("x86_64-pc-windows-gnu"), "{error}");
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_to_what_may_be_packed() {
    let files =
        ["game/assets/a.png", "game/art/b.png", "game/.env", "game/.git/config", "private/key"];
    let folder = Folder::new("links", &files);
    let root = folder.0.join("game");
    let with_link = |link: &str, to: &str, named: &[PathBuf]| {
        std::os::unix::fs::symlink(to, root.join(link)).unwrap();
        let entries = pack::assets(&pack::Project::new(&root, &root).unwrap(), named);
        fs::remove_file(root.join(link)).unwrap();
        let names = entries.map(|all| all.into_iter().map(|it| it.0).collect::<Vec<_>>());
        names.map_err(|error| error.to_string())
    };
    assert_eq!(
        with_link("assets/art", "../art", &[]).unwrap(),
        ["assets/a.png", "assets/art/b.png"]
    );
    for to in ["../../private", "../../private/key", "../.env", "../.git", "..", ".", "nowhere"] {
        let error = with_link("assets/link", to, &[]).unwrap_err();
        assert!(error.contains("assets/link"), "{to}: {error}");
    }
    for named in ["data", "data/key"] {
        let error = with_link("data", "../private", &[named.into()]).unwrap_err();
        assert!(error.contains("data"), "{error}");
    }

    // The crates of a workspace may share their assets.
    std::os::unix::fs::symlink("../../private", root.join("assets/shared")).unwrap();
    let entries = pack::assets(&pack::Project::new(&root, &folder.0).unwrap(), &[]).unwrap();
    assert_eq!(entries[1].0, "assets/shared/key");
}

#[test]
fn each_library_has_its_notices_once_or_is_named_as_lacking_them() {
    let files = [
        "a/LICENSE-MIT",
        "a/fonts/OFL.txt",
        "a/tests/LICENSE",
        "a/src/license.rs",
        "b/x",
        "c/x",
        "d/x",
        "w/COPYING",
        "w/e/x",
    ];
    let folder = Folder::new("notices", &files);
    let write = |name: &str, text: &str| fs::write(folder.0.join(name), text).unwrap();
    write("d/LICENCE.md", "  a/LICENSE-MIT\r\n");
    write("w/Cargo.toml", "[workspace.package]\nlicense = 'ISC'");
    let packages = [
        ("a", "license = 'MIT'\nrepository = 'https://a.test'"),
        ("b", "license = 'BSL-1.0 OR MIT'\nauthors = ['The b team <b@b.test>']"),
        ("c", "license = 'MIT AND BSD-3-Clause'"),
        ("d", ""),
        ("w/e", "license.workspace = true"),
    ];
    for (name, rest) in packages {
        write(
            &format!("{name}/Cargo.toml"),
            &format!("[package]\nname = '{name}'\nversion = '1.0.0'\n{rest}"),
        );
    }
    let (text, unknown) = notices::text(packages.map(|it| folder.0.join(it.0))).unwrap();
    assert_eq!(unknown, ["c 1.0.0"]);
    for (words, count) in [
        ("a 1.0.0: MIT [2, 3]\n    https://a.test", 1),
        ("d 1.0.0:  [2]", 1),
        ("w/e 1.0.0: ISC [5]", 1),
        ("a/LICENSE-MIT", 1),
        ("a/fonts/OFL.txt", 1),
        ("w/COPYING", 1),
        ("Copyright (c) The b team\n\nPermission is hereby granted", 1),
        ("a/tests", 0),
        ("license.rs", 0),
    ] {
        assert_eq!(text.matches(words).count(), count, "{words} in {text}");
    }
}

fn start(folder: &Path) -> SocketAddr {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), folder.to_owned());
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || serve::accept(&listener, &folder));
    address
}

fn send(address: SocketAddr, text: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream.write_all(text.as_bytes()).unwrap();
    stream
}

/// The status and the body of the answer.
fn ask(address: SocketAddr, request: &str, headers: &str) -> (u32, String) {
    let mut answer = String::new();
    let mut stream = send(address, &format!("{request} HTTP/1.1\r\n{headers}\r\n"));
    stream.read_to_string(&mut answer).unwrap();
    (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
}

const LOCAL: &str = "Host: localhost:8000\r\n";

#[test]
fn stalled_downloads_and_silent_connections_hold_up_no_other() {
    let folder = Folder::new("stalls", &["index.html"]);
    fs::File::create(folder.0.join("large")).unwrap().set_len(1 << 28).unwrap();
    let address = start(&folder.0);
    let mut stalled = send(address, &format!("GET /large HTTP/1.1\r\n{LOCAL}\r\n"));
    stalled.read_exact(&mut [0; 1000]).unwrap();
    let _silent =
        ["", "GET / HT"].repeat(10).into_iter().map(|it| send(address, it)).collect::<Vec<_>>();
    assert_eq!(ask(address, "GET /", LOCAL), (200, "index.html".into()));
}

#[test]
fn only_the_packed_files_are_served_and_only_under_this_machines_names() {
    let folder = Folder::new("hosts", &["site/a b.txt", "beside"]);
    let address = start(&folder.0.join("site"));
    for host in ["127.0.0.1:8000", "LocalHost", "[::1]:9"] {
        let answer = ask(address, "GET /a%20b.txt?v=2", &format!("host: {host}\r\n"));
        assert_eq!(answer, (200, "site/a b.txt".into()));
    }
    for host in ["Host: game.test:8000\r\n", "Host: localhost.game.test\r\n", "Host:\r\n", ""] {
        assert_eq!(ask(address, "GET /a%20b.txt", host), (403, String::new()), "{host}");
    }
    for (request, status) in [("GET /../beside", 404), ("HEAD /a%20b.txt", 200), ("PUT /", 405)] {
        assert_eq!(ask(address, request, LOCAL), (status, String::new()), "{request}");
    }
}
