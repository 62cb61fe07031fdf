//! Prints what a heightmap file holds, as JSON.
//!
//! `cargo run -p terrain-hzb --all-features --example inspect -- FILE --at 10,20`

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use glam::UVec2;
use serde_json::{Value, json};
use terrain_hzb::import::{Encoding, Heightmap, Options};

/// Prints the size, range and holes of a heightmap. Values are as stored, with null for a hole.
#[derive(Parser)]
struct Arguments {
    /// A PNG, GeoTIFF, EXR, RAW, R16, R32, SRTM .hgt or ESRI .asc file
    file: PathBuf,
    /// How colours hold heights: terrain-rgb, terrarium or red
    #[arg(long)]
    encoding: Option<Encoding>,
    /// The size of a RAW file that is not square
    #[arg(long, value_name = "COLSxROWS", value_parser = pair)]
    raw_size: Option<UVec2>,
    /// Read a RAW file with its most significant bytes first
    #[arg(long)]
    raw_big_endian: bool,
    /// Add this sample to `samples`; row 0 is the first stored
    #[arg(long, value_name = "COL,ROW", value_parser = pair)]
    at: Vec<UVec2>,
}

fn pair(text: &str) -> Result<UVec2, Box<dyn Error + Send + Sync>> {
    let (x, y) = text
        .split_once([',', 'x', 'X'])
        .ok_or("expected two whole numbers")?;
    Ok(UVec2::new(x.trim().parse()?, y.trim().parse()?))
}

fn inspect(arguments: &Arguments) -> Result<Value, Box<dyn Error>> {
    let options = Options {
        encoding: arguments.encoding,
        raw_size: arguments.raw_size,
        raw_big_endian: arguments.raw_big_endian,
    };
    let map = Heightmap::open(&arguments.file, &options)?;
    let [width, height] = map.size().to_array();
    let mut samples = Vec::new();
    for &UVec2 { x, y } in &arguments.at {
        if x >= width || y >= height {
            return Err(format!("--at {x},{y} is off a map of {width} x {height}").into());
        }
        samples.push(map.samples()[(y * width + x) as usize]);
    }
    let stated = map.stated_scale();
    Ok(json!({
        "width": width,
        "height": height,
        "min": map.range().start(),
        "max": map.range().end(),
        "holes": map.holes(),
        "samples": samples,
        "cell_size": stated.cell_size.map(|size| size.to_array()),
        "height_scale": stated.height_scale,
    }))
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match inspect(&arguments) {
        Ok(report) => {
            println!("{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}: {error}", arguments.file.display());
            ExitCode::FAILURE
        }
    }
}
