//! Serves a packed page to this machine alone.

use std::fs::File;
use std::path::{Component, Path};

use tiny_http::{Header, Response, Server};

use crate::Result;

pub fn serve(folder: &Path, port: u16) -> Result<()> {
    let server = Server::http(("127.0.0.1", port)).map_err(|error| {
        format!("port {port} cannot be used ({error}): choose another with --port")
    })?;
    println!("Play at http://{}/ (Ctrl+C stops)", server.server_addr());
    for request in server.incoming_requests() {
        let url = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
        let name = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
        let name = Path::new(if name.is_empty() { "index.html" } else { &name });
        let kind = match name.extension().and_then(|it| it.to_str()) {
            Some("html") => "text/html; charset=utf-8",
            Some("js") => "text/javascript",
            Some("css") => "text/css",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        };
        let is_inside = name.components().all(|it| matches!(it, Component::Normal(_)));
        let path = Some(folder.join(name)).filter(|path| is_inside && path.is_file());
        let headers = [("Content-Type", kind), ("Cache-Control", "no-store")];
        let headers = headers.into_iter().flat_map(|(name, value)| Header::from_bytes(name, value));
        // A browser that has gone away is no reason to stop.
        _ = match path.and_then(|path| File::open(path).ok()) {
            Some(file) => {
                request.respond(headers.fold(Response::from_file(file), Response::with_header))
            }
            None => request.respond(Response::empty(404)),
        };
    }
    Ok(())
}
