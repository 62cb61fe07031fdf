//! The importer, on files that the tests write.

mod ascii_grid;
mod damage;
mod exr;
mod png;
mod raw;
mod scale;
mod tiff;
mod tiff_writer;

use terrain_hzb::import::{Encoding, Heightmap, ImportError, Options};

/// Less than the largest maps need, so that a reader which trusts a header runs out.
#[global_allocator]
static HEAP: cap::Cap<std::alloc::System> = cap::Cap::new(std::alloc::System, 2 << 30);

fn read(bytes: &[u8], name: &str) -> Result<Heightmap, ImportError> {
    Heightmap::from_bytes(bytes, name, &Options::default())
}

fn read_as(bytes: &[u8], encoding: Encoding) -> Result<Heightmap, ImportError> {
    let options = Options {
        encoding: Some(encoding),
        ..Options::default()
    };
    Heightmap::from_bytes(bytes, "", &options)
}

/// Values that differ from their neighbours in both directions and in both bytes.
fn pattern(count: u32) -> Vec<u16> {
    (0..count)
        .map(|index| (index.wrapping_mul(2_654_435_761) >> 16) as u16)
        .collect()
}

/// Asserts equal samples, where NaN equals NaN.
#[track_caller]
fn assert_samples<T: Copy + Into<f64>>(map: &Heightmap, expected: &[T]) {
    assert_eq!(map.samples().len(), expected.len());
    for (index, (&found, &expected)) in map.samples().iter().zip(expected).enumerate() {
        let expected = expected.into() as f32;
        let same = found == expected || (found.is_nan() && expected.is_nan());
        assert!(same, "sample {index} is {found}, not {expected}");
    }
}

#[track_caller]
fn assert_cell_size(map: &Heightmap, expected: [f64; 2]) {
    let found = map.stated_scale().cell_size.expect("a cell size");
    assert!(found.abs_diff_eq(expected.into(), 0.01), "{found}");
}

#[test]
fn a_file_reads_like_its_bytes_whatever_the_case_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in damage::FILES.iter() {
        let path = folder.path().join(name.to_uppercase());
        std::fs::write(&path, bytes).unwrap();
        let map = Heightmap::open(&path, &Options::default()).unwrap();
        assert_samples(&map, read(bytes, name).unwrap().samples());
    }
}

#[test]
fn missing_empty_and_foreign_files_say_so() {
    let folder = tempfile::tempdir().unwrap();
    for path in [&folder.path().join("none.png"), folder.path()] {
        let result = Heightmap::open(path, &Options::default());
        assert!(matches!(result, Err(ImportError::Io(_))), "{result:?}");
    }
    assert!(matches!(read(b"", "a.png"), Err(ImportError::Truncated(_))));
    let jpeg = read(b"\xff\xd8\xff\xe0", "a.jpg");
    assert!(matches!(jpeg, Err(ImportError::UnknownFormat)));
    let encoding = "mapbox".parse::<Encoding>();
    assert!(matches!(encoding, Err(ImportError::UnknownEncoding(_))));
}
