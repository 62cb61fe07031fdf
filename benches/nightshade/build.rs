//! nightshade keeps its blade counts in a private buffer that cannot be copied from. This writes a
//! twin of its pass with that buffer opened, from the source that cargo fetched. The twin only counts;
//! what is timed is the crate as published.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let metadata = Command::new(env::var("CARGO")?)
        .args(["metadata", "--format-version=1", "--filter-platform"])
        .arg(env::var("TARGET")?)
        .output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest = packages
        .find(|package| package["name"] == "nightshade-renderer")
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or("cargo does not list nightshade-renderer")?;
    let folder = Path::new(manifest).with_file_name("src/wgpu/passes/geometry/");

    let twin = fs::read_to_string(folder.join("grass.rs"))?
        .replace("crate::", "nightshade_renderer::")
        .replace("super::", "nightshade_renderer::wgpu::passes::geometry::")
        .replace(
            "include_str!(\"",
            &format!("include_str!(r\"{}", folder.display()),
        )
        .replace("::INDIRECT", "::INDIRECT | wgpu::BufferUsages::COPY_SRC");
    fs::write(Path::new(&env::var("OUT_DIR")?).join("twin.rs"), twin)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
