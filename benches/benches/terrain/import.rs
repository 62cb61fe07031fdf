//! `Heightmap::open` on a cached file of each format, written here from fractal hills.

use std::io::{Cursor, Write};

use benches::{Case, Suite, timed};
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, Layer, WritableImage};
use rayon::prelude::*;
use terrain_hzb::Heightfield;
use terrain_hzb::import::{Encoding, Heightmap, Options, Scale};
use tiff::encoder::compression::{CompressionAlgorithm, Deflate};

use crate::tiff_writer::{Tiff, predicted};

/// The last has ten times the samples of the usual one before it.
const SIDES: [usize; 3] = [257, 2049, 6481];
const TILE: usize = 256;
const TERRAIN_RGB: &str = "terrain-rgb.png";

struct Format {
    /// The variant, and the file.
    name: &'static str,
    /// The value that the file holds for a height.
    stored: fn(f32) -> f32,
    /// From the side and those values.
    encode: fn(usize, &[f32]) -> Vec<u8>,
}

const FORMATS: [Format; 7] = [
    Format {
        name: "u16.r16",
        stored: grey_level,
        encode: |_, values| packed(values, |value| (value as u16).to_le_bytes()),
    },
    Format {
        name: "i16.hgt",
        stored: f32::round,
        encode: |_, values| packed(values, |value| (value as i16).to_be_bytes()),
    },
    Format {
        name: "u16.png",
        stored: grey_level,
        encode: grey_png,
    },
    Format {
        name: TERRAIN_RGB,
        stored: |height| (height * 10.0).round() / 10.0,
        encode: terrain_rgb,
    },
    Format {
        name: "f32.tif",
        stored: |height| height,
        encode: geotiff,
    },
    Format {
        name: "f32.exr",
        stored: |height| height,
        encode: zipped_exr,
    },
    Format {
        name: "text.asc",
        stored: |height| (height * 100.0).round() / 100.0,
        encode: ascii_grid,
    },
];

pub fn run(suite: &mut Suite) {
    let sides = &SIDES[..if suite.quick() { 1 } else { SIDES.len() }];
    let sizes = sides.iter().map(|side| (side, side * side));
    suite.sweep("import", sizes, |case, samples| {
        time(case, &crate::hills(samples.isqrt() as u32));
    });
}

fn time(case: &mut Case, field: &Heightfield) {
    let folder = tempfile::tempdir().unwrap();
    let path = |format: &Format| folder.path().join(format.name);
    // A PNG is inflated on one thread, so the largest case can afford only one kind.
    let is_largest = field.size().x as usize == SIDES[2];
    let mut formats = Vec::from_iter(&FORMATS);
    formats.retain(|format| !(is_largest && format.name == TERRAIN_RGB));
    formats.par_iter().with_max_len(1).for_each(|format| {
        let values: Vec<_> = field
            .heights()
            .par_iter()
            .copied()
            .map(format.stored)
            .collect();
        let file = (format.encode)(field.size().x as usize, &values);
        std::fs::write(path(format), file).unwrap();
    });
    let open = |format: &Format| {
        let options = Options {
            encoding: (format.name == TERRAIN_RGB).then_some(Encoding::TerrainRgb),
            raw_size: Some(field.size()),
            ..Options::default()
        };
        Heightmap::open(path(format), &options).unwrap()
    };
    for format in formats {
        let row = case.latency(format.name, |_| {
            let (map, time) = timed(|| open(format));
            let pairs = map.samples().par_iter().zip_eq(field.heights());
            let is_exact = pairs.all(|(&found, &height)| found == (format.stored)(height));
            assert!(is_exact, "{} was misread", format.name);
            time
        });
        row.figure(
            "file_mb",
            path(format).metadata().unwrap().len() as f64 / 1e6,
        );
    }
    case.latency("into-heightfield", |_| {
        let map = open(&FORMATS[0]);
        let (built, time) = timed(|| map.into_heightfield(Scale::default()));
        assert_eq!(built.unwrap().size(), field.size());
        time
    });
}

/// In steps of 2 cm, which span the largest map's hills.
fn grey_level(height: f32) -> f32 {
    (height * 50.0 + 32_768.0).round()
}

fn packed<const N: usize>(values: &[f32], bytes: impl Fn(f32) -> [u8; N] + Sync) -> Vec<u8> {
    let samples: Vec<_> = values.par_iter().map(|&value| bytes(value)).collect();
    samples.into_flattened()
}

fn grey_png(side: usize, values: &[f32]) -> Vec<u8> {
    let pixels = packed(values, |value| (value as u16).to_be_bytes());
    png_of(
        side,
        png::ColorType::Grayscale,
        png::BitDepth::Sixteen,
        &pixels,
    )
}

fn terrain_rgb(side: usize, values: &[f32]) -> Vec<u8> {
    let pixels = packed(values, |metres| {
        let [_, red, green, blue] = (((metres * 10.0).round() + 1e5) as u32).to_be_bytes();
        [red, green, blue]
    });
    png_of(side, png::ColorType::Rgb, png::BitDepth::Eight, &pixels)
}

fn png_of(side: usize, colour: png::ColorType, depth: png::BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    // Ordinary deflate, at a level that writes quickly. The crate's own fast mode is easier to read.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(pixels).unwrap();
    writer.finish().unwrap();
    file
}

/// As elevation services deliver it: tiled, with deflate and predictor 3.
fn geotiff(side: usize, values: &[f32]) -> Vec<u8> {
    let across = side.div_ceil(TILE);
    let tile = |index: usize| {
        let (left, top) = (index % across * TILE, index / across * TILE);
        let value =
            |column: usize, row: usize| values[row.min(side - 1) * side + column.min(side - 1)];
        let row = |row| predicted(&std::array::from_fn::<_, TILE, _>(|x| value(left + x, row)));
        let (rows, mut compressed) = (Vec::from_iter((top..top + TILE).flat_map(row)), Vec::new());
        Deflate::default().write_to(&mut compressed, &rows).unwrap();
        compressed
    };
    let tiles: Vec<_> = (0..across * across).into_par_iter().map(tile).collect();
    let (compression, predictor, tile_width, tile_length) = (259, 317, 322, 323);
    let (pixel_scale, no_data, model_type) = (33550, 42113, 1024);
    Tiff::new([side as u32; 2], 32, 3)
        .shorts(compression, &[8])
        .shorts(predictor, &[3])
        .longs(tile_width, &[TILE as u32])
        .longs(tile_length, &[TILE as u32])
        .doubles(pixel_scale, &[1.0, 1.0, 0.0])
        .text(no_data, "-9999")
        .geo_keys(&[(model_type, 1)])
        .write(&Vec::from_iter(tiles.iter().map(Vec::as_slice)))
}

fn zipped_exr(side: usize, values: &[f32]) -> Vec<u8> {
    let channel = AnyChannel::new("Y", FlatSamples::F32(values.to_vec()));
    let channels = AnyChannels::sort([channel].into_iter().collect());
    let zip = exr::prelude::Encoding::SMALL_LOSSLESS;
    let image = Image::from_layer(Layer::new((side, side), Default::default(), zip, channels));
    let mut file = Cursor::new(Vec::new());
    image.write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

fn ascii_grid(side: usize, values: &[f32]) -> Vec<u8> {
    let header = format!("ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 1\n");
    let line = |row: &[f32]| {
        let mut line = Vec::new();
        for value in row {
            write!(line, "{value} ").unwrap();
        }
        line.push(b'\n');
        line
    };
    let lines: Vec<_> = values.par_chunks(side).map(line).collect();
    [header.into_bytes(), lines.concat()].concat()
}
