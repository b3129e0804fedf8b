//! Serves a packed page to this machine alone.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Component, Path};
use std::time::Duration;

use crate::Result;

/// The most bytes of a request's headers that are read.
const MAX_HEAD: u64 = 1 << 20;
/// A connection that moves no byte for this long is closed.
const PATIENCE: Duration = Duration::from_secs(300);

pub fn serve(folder: &Path, port: u16) -> Result<()> {
    let listener = TcpListener::bind(("127.0.0.1", port)).map_err(|error| {
        format!("port {port} cannot be used ({error}): choose another with --port")
    })?;
    println!("Play at http://{}/ (Ctrl+C stops)", listener.local_addr()?);
    accept(&listener, folder);
    Ok(())
}

/// Each connection has a thread, so that none waits for another.
pub fn accept(listener: &TcpListener, folder: &Path) {
    for stream in listener.incoming().flatten() {
        let folder = folder.to_owned();
        // A browser that has gone away is no reason to stop.
        _ = std::thread::Builder::new().spawn(move || answer(&stream, &folder));
    }
}

fn answer(mut stream: &TcpStream, folder: &Path) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE)))?;
    let lines = BufReader::new(stream.take(MAX_HEAD)).split(b'\n');
    let lines =
        lines.map_while(|line| Some(String::from_utf8_lossy(&line.ok()?).trim().to_owned()));
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let mut request = head.first().map_or("", String::as_str).split(' ');
    let (method, url) = (request.next().unwrap_or_default(), request.next().unwrap_or_default());
    let mut headers = head.iter().filter_map(|line| line.split_once(':'));
    let host = headers.find(|(name, _)| name.eq_ignore_ascii_case("host")).map(|it| it.1.trim());

    let url = url.split('?').next().unwrap_or_default().trim_start_matches('/');
    let name = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
    let name = Path::new(if name.is_empty() { "index.html" } else { &name });
    let is_inside = name.components().all(|it| matches!(it, Component::Normal(_)));
    let path = Some(folder.join(name)).filter(|path| is_inside && path.is_file());
    let (status, file) = match path.and_then(|path| File::open(path).ok()) {
        _ if !host.is_some_and(is_this_machine) => ("403 Forbidden", None),
        _ if !["GET", "HEAD"].contains(&method) => ("405 Method Not Allowed", None),
        None => ("404 Not Found", None),
        file => ("200 OK", file),
    };
    let len = file.as_ref().map_or(Ok(0), |file| file.metadata().map(|it| it.len()))?;
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {}\r\nContent-Length: {len}\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n",
        content_type(name)
    );
    stream.write_all(head.as_bytes())?;
    file.filter(|_| method == "GET")
        .map_or(Ok(()), |mut it| io::copy(&mut it, &mut stream).map(drop))
}

/// Checks the `Host` header against DNS rebinding, by which a foreign site could point its own name at this
/// machine to read the game. Any port will do, since the port may be forwarded.
fn is_this_machine(host: &str) -> bool {
    let name =
        host.rsplit_once(':').filter(|it| it.1.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|own| own.eq_ignore_ascii_case(name))
}

fn content_type(name: &Path) -> &'static str {
    match name.extension().and_then(|it| it.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js" | "mjs") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}
