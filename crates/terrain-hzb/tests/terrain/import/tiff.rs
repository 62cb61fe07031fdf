use std::io::Cursor;

use terrain_hzb::import::{Encoding, ImportError, Scale};
use tiff::encoder::compression::{CompressionAlgorithm, Lzw};
use tiff::encoder::{Compression, DeflateLevel, Predictor, TiffEncoder, colortype};

use super::tiff_writer::{Tiff, predicted};
use super::{assert_cell_size, assert_samples, pattern, read, read_as};

const NO_DATA: u16 = 42113;
const PIXEL_SCALE: u16 = 33550;
const TIE_POINT: u16 = 33922;
const HOLE: f32 = f32::NAN;

pub fn write_predicted(size: [u32; 2], compression: Compression, values: &[i16]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let encoder = TiffEncoder::new(&mut file).unwrap();
    let mut encoder = encoder
        .with_compression(compression)
        .with_predictor(Predictor::Horizontal);
    let mut image = encoder
        .new_image::<colortype::GrayI16>(size[0], size[1])
        .unwrap();
    image.rows_per_strip(7).unwrap();
    image.write_data(values).unwrap();
    file.into_inner()
}

/// 3 x 3 samples in tiles of 2 x 2, one of them left out, with a full set of geographic tags.
pub fn write_tiled() -> Vec<u8> {
    Tiff::new([3, 3], 8, 1)
        .longs(322, &[2])
        .longs(323, &[2])
        .text(NO_DATA, "9")
        .doubles(PIXEL_SCALE, &[1.0 / 1200.0, 1.0 / 1200.0, 0.0])
        .doubles(TIE_POINT, &[0.0, 0.0, 0.0, -72.0, 44.5, 0.0])
        .geo_keys(&[(1024, 2)])
        .write(&[&[1, 2, 4, 5], &[3, 0, 6, 0], &[], &[9, 0, 0, 0]])
}

#[test]
fn signed_strips_with_predictor_2_are_exact() {
    let values: Vec<i16> = pattern(701 * 803)
        .into_iter()
        .map(u16::cast_signed)
        .collect();
    for compression in [Compression::Lzw, Compression::Deflate(DeflateLevel::Fast)] {
        let map = read(&write_predicted([701, 803], compression, &values), "").unwrap();
        assert_samples(&map, &values);
        assert_eq!(map.stated_scale().cell_size, None);
    }
}

#[test]
fn floats_with_predictor_3_are_exact_and_no_data_is_a_hole() {
    let data = [predicted(&[1.5, -9999.9]), predicted(&[-3.25, 812.1])].concat();
    let tiff = Tiff::new([2, 2], 32, 3)
        .shorts(317, &[3])
        .text(NO_DATA, "-9999.89999999999964");
    assert_samples(
        &read(&tiff.write(&[&data]), "").unwrap(),
        &[1.5, HOLE, -3.25, 812.1],
    );
}

#[test]
fn tiles_are_cropped_and_empty_ones_are_holes() {
    let map = read(&write_tiled(), "").unwrap();
    assert_samples(&map, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, HOLE, HOLE, HOLE]);
    assert_cell_size(&map, [66.27, 92.60]);
}

#[test]
fn interleaved_and_planar_colours_agree() {
    let rgb = Tiff::new([2, 2], 8, 1).shorts(262, &[2]).shorts(277, &[3]);
    let interleaved = rgb
        .clone()
        .write(&[&[128, 1, 0, 128, 2, 0, 128, 3, 64, 129, 4, 0]]);
    let planes: [&[u8]; 3] = [&[128, 128, 128, 129], &[1, 2, 3, 4], &[0, 0, 64, 0]];
    for file in [interleaved, rgb.shorts(284, &[2]).write(&planes)] {
        assert!(matches!(read(&file, ""), Err(ImportError::AmbiguousColor)));
        assert_samples(
            &read_as(&file, Encoding::Terrarium).unwrap(),
            &[1.0, 2.0, 3.25, 260.0],
        );
    }
}

#[test]
fn spacing_and_units_become_metres() {
    let placed = |northing| {
        Tiff::new([2, 2], 8, 1)
            .doubles(PIXEL_SCALE, &[10.0, 20.0, 0.0])
            .doubles(TIE_POINT, &[0.0, 0.0, 0.0, 5e5, northing, 0.0])
    };
    let open = |tiff: Tiff| read(&tiff.write(&[&[1, 2, 3, 4]]), "").unwrap();
    assert_cell_size(&open(placed(4e6).geo_keys(&[(1024, 1)])), [10.0, 20.0]);

    let feet = open(placed(4e6).geo_keys(&[(1024, 1), (3076, 9002), (4099, 9002)]));
    assert_cell_size(&feet, [3.048, 6.096]);
    assert_eq!(feet.stated_scale().height_scale, Some(0.3048));

    let compound = open(placed(4e6).text(34737, "UTM zone 13N + NAVD88 height (ft)|"));
    assert_cell_size(&compound, [10.0, 20.0]);
    assert_eq!(compound.stated_scale().height_scale, Some(0.3048));

    let sixty_north = placed(8_399_738.0).geo_keys(&[(1024, 1), (3072, 3857)]);
    assert_cell_size(&open(sixty_north), [5.0, 10.0]);

    let scaled = placed(4e6).text(
        42112,
        r#"<Item name="SCALE" sample="0" role="scale">0.1</Item>"#,
    );
    assert_eq!(open(scaled).stated_scale().height_scale, Some(0.1));

    let turned = [
        3.0, -8.0, 0.0, 5e5, 4.0, 6.0, 0.0, 4e6, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0,
    ];
    assert_cell_size(
        &open(Tiff::new([2, 2], 8, 1).doubles(34264, &turned)),
        [5.0, 10.0],
    );
    assert_eq!(
        open(Tiff::new([2, 2], 8, 1)).stated_scale(),
        Scale::default()
    );
}

#[test]
fn a_header_that_promises_too_much_is_refused() {
    let claiming = |size, bits| read(&Tiff::new(size, bits, 1).write(&[&[0; 16]]), "");
    assert!(matches!(
        claiming([30_000, 30_000], 16),
        Err(ImportError::Truncated(_))
    ));
    assert!(matches!(
        claiming([100_000, 2], 16),
        Err(ImportError::Size { .. })
    ));
    assert!(matches!(
        claiming([2, 2], 12),
        Err(ImportError::Decode { .. })
    ));
}

#[test]
fn a_map_too_large_for_memory_is_an_error() {
    let sparse = Tiff::new([30_000, 30_000], 8, 1).write(&[&[]]);
    assert!(matches!(
        read(&sparse, ""),
        Err(ImportError::OutOfMemory(_))
    ));
}

#[test]
fn lzw_tiles_that_overhang_the_edge_are_exact() {
    // Whether the decoder trips over the padding depends on how the last codes fall.
    for values in pattern(200 * 6 * 32).chunks(6 * 32) {
        let padded = values.chunks(6).flat_map(|row| [row, &[0; 26]].concat());
        let padded: Vec<u8> = padded.flat_map(u16::to_le_bytes).collect();
        let mut tile = Vec::new();
        Lzw.write_to(&mut tile, &padded).unwrap();
        let tiff = Tiff::new([6, 32], 16, 1).shorts(259, &[5]);
        let file = tiff.longs(322, &[32]).longs(323, &[32]).write(&[&tile]);
        assert_samples(&read(&file, "").unwrap(), values);
    }
}
