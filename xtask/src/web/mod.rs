//! `cargo xtask web`.

mod check;
mod toolchain;

pub use toolchain::wasm_cargo;

use std::path::{Component, Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow};
use clap::Args;
use tiny_http::{Header, Request, Response, Server};

pub use self::check::check;
use crate::process::{self, root};

#[derive(Args)]
pub struct Web {
    /// The port on localhost
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// Stop once target/web is built
    #[arg(long)]
    no_serve: bool,
}

impl Web {
    pub fn run(self) -> Result<()> {
        let site = build()?;
        println!("The site is in {}", site.display());
        if !self.no_serve {
            let server = listen(self.port)?;
            println!("Serving it at http://{}", server.server_addr());
            server
                .incoming_requests()
                .for_each(|request| serve(&site, request));
        }
        Ok(())
    }
}

/// Builds the static folder, and returns where it is.
fn build() -> Result<PathBuf> {
    let (module, site) = (toolchain::compile_demo()?, root().join("target/web"));
    let mut bindgen = Command::new(toolchain::wasm_bindgen()?);
    bindgen.args(["--target", "web", "--no-typescript", "--out-dir"]);
    process::run(bindgen.arg(&site).arg(module))?;
    std::fs::copy(
        root().join("examples/meadow/web/index.html"),
        site.join("index.html"),
    )?;
    Ok(site)
}

fn listen(port: u16) -> Result<Server> {
    Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("cannot listen on port {port}: {error}"))
}

fn serve(site: &Path, request: Request) {
    let file = file_for(request.url())
        .and_then(|name| Some((name.to_owned(), std::fs::read(site.join(name)).ok()?)));
    match file {
        Some((name, bytes)) => reply(request, &name, bytes),
        None => drop(request.respond(Response::empty(404))),
    }
}

fn reply(request: Request, name: &Path, bytes: Vec<u8>) {
    let kind = match name.extension().and_then(|extension| extension.to_str()) {
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "text/html",
    };
    let header = Header::from_bytes("Content-Type", kind).expect("it is ASCII");
    // A browser that has gone away is no reason to stop serving.
    _ = request.respond(Response::from_data(bytes).with_header(header));
}

/// The file that an address names, unless it lies outside the site.
fn file_for(address: &str) -> Option<&Path> {
    let name = address.split('?').next()?.strip_prefix('/')?;
    let path = Path::new(if name.is_empty() { "index.html" } else { name });
    path.components()
        .all(|part| matches!(part, Component::Normal(_)))
        .then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_of_the_site_are_served() {
        assert_eq!(file_for("/?preset=wheat"), Some(Path::new("index.html")));
        assert_eq!(
            file_for("/snippets/page.js"),
            Some(Path::new("snippets/page.js"))
        );
        for outside in ["/../secret", "/snippets/../../secret", "//secret"] {
            assert_eq!(file_for(outside), None);
        }
    }
}
