//! Cut and mutated files give an error or a consistent map, and never a panic.

use std::sync::LazyLock;

use ::exr::prelude::{Encoding, FlatSamples};
use ::png::ColorType;
use ::tiff::encoder::{Compression, DeflateLevel};
use proptest::prelude::*;
use proptest::sample::Index;
use terrain_hzb::import::{ImportError, Scale};

use super::{ascii_grid, assert_samples, exr, pattern, png, read, tiff};

pub static FILES: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
    let words = pattern(9 * 20);
    let signed: Vec<i16> = words.iter().map(|word| word.cast_signed()).collect();
    let steps = [(
        "Y",
        FlatSamples::F32(words.iter().map(|word| f32::from(word >> 14)).collect()),
    )];
    vec![
        (
            "grey.png",
            png::write_16([9, 20], ColorType::Grayscale, &words),
        ),
        (
            "lzw.tif",
            tiff::write_predicted([9, 20], Compression::Lzw, &signed),
        ),
        (
            "zip.tif",
            tiff::write_predicted([9, 20], Compression::Deflate(DeflateLevel::Fast), &signed),
        ),
        ("tiled.tif", tiff::write_tiled()),
        (
            "tiled.exr",
            exr::write((9, 20), Encoding::FAST_LOSSLESS, &steps),
        ),
        (
            "zip.exr",
            exr::write((9, 20), Encoding::SMALL_LOSSLESS, &steps),
        ),
        (
            "piz.exr",
            exr::write((9, 20), Encoding::SMALL_FAST_LOSSLESS, &steps),
        ),
        ("grid.asc", ascii_grid::GRID.into()),
        (
            "floats.r32",
            [1.0, 2.0, 3.0, 4.0].map(f32::to_le_bytes).concat(),
        ),
    ]
});

#[test]
fn an_image_cut_anywhere_is_called_truncated() {
    // The other formats cannot tell a shorter last number, or a smaller square.
    for (name, bytes) in &FILES[..7] {
        for length in 4..bytes.len() {
            match read(&bytes[..length], name) {
                Err(ImportError::Truncated(_)) => {}
                Err(other) => panic!("{name} cut at {length}: {other}"),
                Ok(map) => assert_samples(&map, read(bytes, name).unwrap().samples()),
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases * 16,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mutated_file_never_panics(
        file: Index,
        changes in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), 0..9_u8, Just(255)]), 1..5),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        let (name, mut bytes) = file.get(&FILES).clone();
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
        match read(&bytes, name) {
            Ok(map) => {
                let ground = map.samples().iter().filter(|sample| map.range().contains(sample));
                prop_assert_eq!(ground.count() + map.holes(), map.size().element_product() as usize);
                let size = map.size();
                if let Ok(field) = map.into_heightfield(Scale::default()) {
                    prop_assert_eq!(field.size(), size);
                }
            }
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}
