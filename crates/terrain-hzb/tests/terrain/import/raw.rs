use glam::UVec2;
use terrain_hzb::import::{Heightmap, ImportError, Options};

use super::{assert_cell_size, assert_samples, pattern, read};

fn read_sized(bytes: &[u8], name: &str, size: [u32; 2]) -> Result<Heightmap, ImportError> {
    let options = Options {
        raw_size: Some(size.into()),
        ..Options::default()
    };
    Heightmap::from_bytes(bytes, name, &options)
}

#[test]
fn square_files_need_no_size() {
    let values = pattern(600 * 600);
    let little: Vec<u8> = values
        .iter()
        .flat_map(|value| value.to_le_bytes())
        .collect();
    assert_samples(&read(&little, "a.r16").unwrap(), &values);
    assert_samples(&read(&little, "a.raw").unwrap(), &values);
    assert_samples(&read(b"II*\0", "a.r8").unwrap(), b"II*\0");
}

#[test]
fn floats_read_in_either_byte_order_and_absurd_ones_are_holes() {
    let stored = [-2.5, f32::MIN, f32::INFINITY, -0.25];
    let expected = [-2.5, f32::NAN, f32::NAN, -0.25];
    let map = read(stored.map(f32::to_le_bytes).as_flattened(), "a.r32").unwrap();
    assert_samples(&map, &expected);
    assert_eq!((map.holes(), map.range()), (2, -2.5..=-0.25));

    let mac = Options {
        raw_big_endian: true,
        ..Options::default()
    };
    let read_mac = |bytes: &[u8], name| Heightmap::from_bytes(bytes, name, &mac).unwrap();
    assert_samples(
        &read_mac(stored.map(f32::to_be_bytes).as_flattened(), "a.r32"),
        &expected,
    );
    assert_samples(
        &read_mac(&[1, 0, 0, 1, 0, 2, 0, 3], "a.raw"),
        &[256, 1, 2, 3],
    );
}

#[test]
fn a_file_that_is_not_square_asks_for_its_size() {
    // 8 x 4 samples of 16 bits, though as many bytes make a square of 8 or of 32 bits.
    let bytes = [1; 64];
    let error = read(&bytes, "a.raw").unwrap_err();
    assert!(matches!(
        error,
        ImportError::RawSizeNeeded { bytes: 64, .. }
    ));
    assert!(error.to_string().contains("give the raw size"));

    let map = read_sized(&bytes, "a.raw", [8, 4]).unwrap();
    assert_eq!(map.size(), UVec2::new(8, 4));
    assert_samples(&map, &[257; 32]);
    assert_samples(&read_sized(&bytes, "a.raw", [8, 8]).unwrap(), &[1; 64]);

    let wrong = read_sized(&bytes, "a.r16", [8, 8]);
    assert!(matches!(wrong, Err(ImportError::RawSizeMismatch { .. })));
    let huge = read_sized(&bytes, "a.r16", [u32::MAX; 2]);
    assert!(matches!(huge, Err(ImportError::Size { .. })));
}

#[test]
fn srtm_takes_its_spacing_from_its_name_and_has_voids() {
    let mut heights = vec![-7_i16; 1201 * 1201];
    heights[1] = i16::MIN;
    let bytes: Vec<u8> = heights
        .iter()
        .flat_map(|height| height.to_be_bytes())
        .collect();
    let map = read(&bytes, "tiles/N44W072.hgt").unwrap();
    assert_eq!((map.holes(), map.range()), (1, -7.0..=-7.0));
    assert_cell_size(&map, [66.27, 92.60]);
    assert_cell_size(&read(&bytes, "s45e170 (1).HGT").unwrap(), [66.27, 92.60]);
    assert_cell_size(&read(&bytes, "renamed.hgt").unwrap(), [92.77, 92.15]);

    let cut_to_a_square = read(&bytes[..2 * 1000 * 1000], "N44W072.hgt");
    assert!(matches!(
        cut_to_a_square,
        Err(ImportError::RawSizeNeeded { .. })
    ));
}
