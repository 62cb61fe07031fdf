//! The command line.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, value_parser};
use glam::{DVec2, UVec2};
use grass::{Preset, Tier};
use terrain_hzb::import::Encoding;

use crate::settings::{Compaction, Culling, Rasteriser};

const ANYWHERE: RangeInclusive<f64> = -1e9..=1e9;
const TURN: RangeInclusive<f64> = -720.0..=720.0;
const TILT: RangeInclusive<f64> = -90.0..=90.0;
/// An 8K picture, whose targets take 2 GB with four samples.
const MAX_PIXELS: u32 = 8192 * 4320;

/// A meadow to play in. Distances are metres and angles are degrees, clockwise from north (-Z).
#[derive(Clone, Parser)]
#[command(name = "meadow", version, args_override_self = true)]
pub struct Args {
    /// Terrain from a PNG, GeoTIFF, EXR, RAW, .hgt or .asc file [default: generated hills]
    #[arg(long, value_name = "FILE", help_heading = "Terrain")]
    pub heightmap: Option<PathBuf>,
    /// Metres between its samples [default: the file's own, or a guess]
    #[arg(long, value_name = "M", value_parser = number(1e-3..=1e4), requires = "heightmap", allow_hyphen_values = true, help_heading = "Terrain")]
    pub cell_size: Option<f64>,
    /// Metres per stored unit [default: the file's own, or a guess]
    #[arg(long, value_name = "F", value_parser = number(-1e6..=1e6), requires = "heightmap", allow_hyphen_values = true, help_heading = "Terrain")]
    pub height_scale: Option<f64>,
    /// How its colours hold heights: terrain-rgb, terrarium or red
    #[arg(long, requires = "heightmap", help_heading = "Terrain")]
    pub encoding: Option<Encoding>,
    /// The columns and rows of a RAW file that is not square
    #[arg(long, value_name = "WxH", value_parser = size, requires = "heightmap", help_heading = "Terrain")]
    pub raw_size: Option<UVec2>,

    /// Start in the fly camera: from the map's centre, and above the ground
    #[arg(long, value_name = "X,Z,HEIGHT,YAW,PITCH", value_parser = pose, allow_hyphen_values = true)]
    pub camera: Option<Pose>,
    /// Move the render origin by this much; the view stays the same
    #[arg(long, value_name = "X,Z", value_parser = origin, allow_hyphen_values = true)]
    pub origin: Option<DVec2>,
    /// Where the sun stands
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = sun, allow_hyphen_values = true)]
    pub sun: Option<[f64; 2]>,
    /// The time of the first frame, in seconds
    #[arg(long, value_name = "S", default_value = "0", value_parser = number(0.0..=1e9), allow_hyphen_values = true)]
    pub time: f64,
    /// Call the guiding wind to the first landmark at time 0
    #[arg(long)]
    pub gust: bool,
    /// Settings to start from, and where the window saves them [default: meadow.toml, for saving]
    #[arg(long, value_name = "FILE.toml")]
    pub settings: Option<PathBuf>,

    /// What grows [default: meadow]
    #[arg(long, ignore_case = true, value_parser = named(&Preset::ALL, Preset::name), help_heading = "Grass")]
    pub preset: Option<Preset>,
    /// How finely, also for trees and shadows [default: high, but less in a window on a software adapter]
    #[arg(long, ignore_case = true, value_parser = named(&Tier::ALL, Tier::name), help_heading = "Grass")]
    pub quality: Option<Tier>,
    /// Where the last blades have become turf [default: the quality's own]
    #[arg(long, value_name = "M", value_parser = number(1.0..=1800.0), allow_hyphen_values = true, help_heading = "Grass")]
    pub range: Option<f64>,

    /// Which rasteriser draws blades; auto times several splits and keeps the fastest [default: auto]
    #[arg(long, ignore_case = true, help_heading = "Method")]
    pub raster: Option<Rasteriser>,
    /// How gpu-scan gathers what survives culling [default: auto]
    #[arg(long, ignore_case = true, help_heading = "Method")]
    pub compaction: Option<Compaction>,
    /// How hard to cull; auto times the tiers and keeps the fastest [default: auto]
    #[arg(long, ignore_case = true, help_heading = "Method")]
    pub culling: Option<Culling>,

    /// Pixels across and down [default: 1920x1080 without a window]
    #[arg(long, value_name = "WxH", value_parser = picture_size, help_heading = "Output")]
    pub size: Option<UVec2>,
    /// Samples a pixel [default: 4, but 1 in a window on a software adapter]
    #[arg(long, value_parser = samples(), help_heading = "Output")]
    pub samples: Option<u32>,
    /// Stop after this many frames; without a window they are 1/60 s apart
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000), help_heading = "Output")]
    pub frames: Option<u32>,
    /// Write the last frame, without a window
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    pub screenshot: Option<PathBuf>,
    /// Write counts and GPU times, without a window
    #[arg(long, value_name = "FILE.json", help_heading = "Output")]
    pub report: Option<PathBuf>,
    /// Write a fly-through as numbered PNGs, without a window [default: 600 frames]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub record: Option<PathBuf>,
}

impl Args {
    /// Whether a file was asked for instead of a window.
    pub fn is_headless(&self) -> bool {
        self.screenshot.is_some() || self.report.is_some() || self.record.is_some()
    }
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub position: DVec2,
    pub height: f64,
    pub yaw: f32,
    pub pitch: f32,
}

impl Default for Pose {
    fn default() -> Self {
        Self {
            position: DVec2::ZERO,
            height: 1.7,
            yaw: 0.0,
            pitch: -3.0,
        }
    }
}

/// Exactly one number for each of `fields`, each within its range.
fn numbers<const N: usize>(
    text: &str,
    separators: &[char],
    fields: [(&str, RangeInclusive<f64>); N],
) -> Result<[f64; N], String> {
    let parts: Vec<_> = text.split(separators).map(str::trim).collect();
    if parts.len() != N {
        return Err(format!("expected {N} number(s), found {}", parts.len()));
    }
    let mut values = [0.0; N];
    for ((value, part), (name, range)) in values.iter_mut().zip(parts).zip(fields) {
        let (low, high) = (range.start(), range.end());
        *value = (part.parse().ok().filter(|value| range.contains(value)))
            .ok_or_else(|| format!("{name} must be a number from {low} to {high}"))?;
    }
    Ok(values)
}

fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| numbers(text, &[], [("it", range.clone())]).map(|[value]| value)
}

fn pose(text: &str) -> Result<Pose, String> {
    let fields = [
        ("X", ANYWHERE),
        ("Z", ANYWHERE),
        ("HEIGHT", -1e4..=1e6),
        ("YAW", TURN),
        ("PITCH", TILT),
    ];
    let [x, z, height, yaw, pitch] = numbers(text, &[','], fields)?;
    Ok(Pose {
        position: DVec2::new(x, z),
        height,
        yaw: yaw as f32,
        pitch: pitch as f32,
    })
}

fn origin(text: &str) -> Result<DVec2, String> {
    numbers(text, &[','], [("X", -1e6..=1e6), ("Z", -1e6..=1e6)]).map(DVec2::from)
}

fn sun(text: &str) -> Result<[f64; 2], String> {
    numbers(text, &[','], [("AZIMUTH", TURN), ("ELEVATION", TILT)])
}

fn size(text: &str) -> Result<UVec2, String> {
    let size = DVec2::from(numbers(
        text,
        &['x', 'X'],
        [("W", 1.0..=32768.0), ("H", 1.0..=32768.0)],
    )?);
    let whole = (size.fract() == DVec2::ZERO).then(|| size.as_uvec2());
    whole.ok_or_else(|| "W and H must be whole numbers".into())
}

fn picture_size(text: &str) -> Result<UVec2, String> {
    let fitting = Some(size(text)?).filter(|size| size.element_product() <= MAX_PIXELS);
    fitting.ok_or_else(|| format!("a picture has at most {MAX_PIXELS} pixels"))
}

/// One of a library's own choices, by its own names.
fn named<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |text| {
        let chosen = all
            .iter()
            .find(|&&value| name(value).eq_ignore_ascii_case(&text));
        chosen.copied().ok_or("no such choice")
    })
}

fn samples() -> impl TypedValueParser<Value = u32> {
    PossibleValuesParser::new(["1", "4"]).try_map(|text| text.parse::<u32>())
}
