//! `cargo xtask test --web`: the page in Chromium, whose shader compiler is not wgpu's.

use std::env;
use std::fs::File;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::{build, file_for, listen, reply, serve};
use crate::gallery::decode_png;
use crate::process::root;

const PATIENCE: Duration = Duration::from_secs(600);
const QUIET: &str = "--headless --no-first-run --disable-background-networking --disable-component-update \
    --disable-sync --disable-quic --enable-logging=stderr --window-size=900,700";
const SOFTWARE_WEBGPU: &str = "--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader \
    --use-webgpu-adapter=swiftshader --use-angle=swiftshader --disable-gpu-watchdog";

/// Between them, every compaction strategy, rasteriser and kind of occlusion.
const CASES: [(&str, &str); 3] = [
    ("atomic", "raster=hardware&culling=horizon"),
    ("blelloch", "raster=compute&culling=depth"),
    ("auto", "raster=auto&samples=4&gust&time=2"),
];

enum Outcome {
    Picture(Vec<u8>),
    Message(String),
}

pub fn check() -> Result<()> {
    let site = build()?;
    let pictures = root().join("target/web-test");
    std::fs::create_dir_all(&pictures)?;
    for (compaction, rest) in CASES {
        let query = format!("compaction={compaction}&{rest}");
        let png = match visit(
            &site,
            SOFTWARE_WEBGPU,
            &format!("frames=3&quality=low&{query}"),
        )? {
            Outcome::Picture(png) => png,
            Outcome::Message(message) => bail!("{query}: {message}"),
        };
        let path = pictures.join(compaction).with_extension("png");
        std::fs::write(&path, &png)?;
        let share = grassy_share(&png)?;
        ensure!(
            share > 0.3,
            "{query}: there is no grass in {}",
            path.display()
        );
        println!(
            "web: {query}: {:.0}% of the foreground is blades",
            share * 100.0
        );
    }
    let without_webgpu = visit(&site, "--disable-gpu", "")?;
    let explained =
        matches!(without_webgpu, Outcome::Message(text) if text.contains("needs WebGPU"));
    ensure!(explained, "a browser without WebGPU is not told so");
    Ok(())
}

/// The share of the foreground that is green and streaked. Bare turf is green but smooth.
fn grassy_share(png: &[u8]) -> Result<f32> {
    let (frame, bytes) = decode_png(png)?;
    let pixels: Vec<_> = bytes.chunks(frame.color_type.samples()).collect();
    let foreground = &pixels[pixels.len() * 70 / 100..pixels.len() * 85 / 100];
    let is_blade = |run: &&[&[u8]]| {
        let (pixel, neighbour) = (run[0], run[3]);
        pixel[1] > pixel[0].max(pixel[2]) && pixel[1].abs_diff(neighbour[1]) > 5
    };
    Ok(foreground.windows(4).filter(is_blade).count() as f32 / foreground.len() as f32)
}

/// Opens the page in a fresh browser, and fails if it writes to the console.
fn visit(site: &Path, flags: &str, query: &str) -> Result<Outcome> {
    let server = listen(0)?;
    let scratch = tempfile::tempdir()?;
    let log = scratch.path().join("log");
    let _browser = Browser::open(
        flags,
        &format!("http://{}/?{query}", server.server_addr()),
        &log,
    )?;
    let deadline = Instant::now() + PATIENCE;
    let outcome = loop {
        let request = server.recv_timeout(Duration::from_secs(1))?;
        check_console(&log)?;
        ensure!(
            Instant::now() < deadline,
            "{query}: the page did not finish"
        );
        let Some(mut request) = request else { continue };
        let mut body = Vec::new();
        request.as_reader().read_to_end(&mut body)?;
        match file_for(request.url()).and_then(Path::to_str) {
            Some("picture") => break Outcome::Picture(body),
            Some("message") => break Outcome::Message(String::from_utf8(body)?),
            Some("index.html") => {
                let page = std::fs::read_to_string(site.join("index.html"))?;
                let watched = format!("{page}<script>{}</script>", include_str!("watch.js"));
                reply(request, Path::new("index.html"), watched.into());
            }
            _ => serve(site, request),
        }
    };
    Ok(outcome)
}

fn check_console(log: &Path) -> Result<()> {
    let log = String::from_utf8_lossy(&std::fs::read(log)?).into_owned();
    // The browser's own remark that it has no WebGPU is not the page's fault.
    let is_complaint =
        |entry: &&str| entry.contains(":CONSOLE") && !entry.contains("No available adapters");
    let complaints: Vec<_> = log.split("\n[").filter(is_complaint).collect();
    ensure!(
        complaints.is_empty(),
        "the console says:\n{}",
        complaints.join("\n")
    );
    Ok(())
}

struct Browser(Child);

impl Browser {
    /// Its profile goes beside `log`.
    fn open(flags: &str, address: &str, log: &Path) -> Result<Self> {
        let mut command = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
        command
            .args(QUIET.split_whitespace())
            .args(flags.split_whitespace());
        command.arg(format!(
            "--user-data-dir={}",
            log.with_file_name("profile").display()
        ));
        // Killed, it would leave its own temporary files behind.
        command.env("TMPDIR", log.with_file_name(""));
        #[cfg(target_os = "linux")]
        command.args(crate::driver::is_root().then_some("--no-sandbox"));
        let child = command.arg(address).stderr(File::create(log)?).spawn();
        Ok(Self(child.context(
            "cannot start Chromium: install it, or set CHROMIUM to its path",
        )?))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It may have exited already.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
