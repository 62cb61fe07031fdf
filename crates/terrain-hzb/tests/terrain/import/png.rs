use png::{BitDepth, ColorType};
use terrain_hzb::import::{Encoding, ImportError};

use super::{assert_samples, pattern, read, read_as};

type Encoder<'a> = png::Encoder<'a, &'a mut Vec<u8>>;

pub fn write(
    [width, height]: [u32; 2],
    colour: ColorType,
    data: &[u8],
    configure: impl FnOnce(&mut Encoder),
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    encoder.set_compression(png::Compression::Fast);
    configure(&mut encoder);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    file
}

pub fn write_16(size: [u32; 2], colour: ColorType, values: &[u16]) -> Vec<u8> {
    let data: Vec<u8> = values
        .iter()
        .flat_map(|value| value.to_be_bytes())
        .collect();
    write(size, colour, &data, |encoder| {
        encoder.set_depth(BitDepth::Sixteen);
        encoder.set_source_gamma(png::ScaledFloat::new(1.0 / 2.2));
    })
}

/// An 8-bit grey PNG with any header, around `rows` stored without compression.
fn write_by_chunk(size: [u32; 2], interlaced: bool, rows: &[u8]) -> Vec<u8> {
    let mut info = png::Info::with_size(size[0], size[1]);
    info.interlaced = interlaced;
    let (sum, total) = rows.iter().fold((1, 0), |(sum, total), &byte| {
        (sum + u16::from(byte), total + sum + u16::from(byte))
    });
    let length = rows.len() as u8;
    let start = [0x78, 0x01, 0x01, length, 0, !length, 0xff];
    let zlib = [&start, rows, &total.to_be_bytes(), &sum.to_be_bytes()].concat();
    let mut file = Vec::new();
    let encoder = png::Encoder::with_info(&mut file, info).unwrap();
    encoder
        .write_header()
        .unwrap()
        .write_chunk(png::chunk::IDAT, &zlib)
        .unwrap();
    file
}

#[test]
fn sixteen_bits_are_exact_across_bands_and_ignore_gamma() {
    let values = pattern(701 * 803);
    let map = read(&write_16([701, 803], ColorType::Grayscale, &values), "").unwrap();
    assert_eq!(map.size().to_array(), [701, 803]);
    assert_samples(&map, &values);

    let rgb: Vec<u16> = values[..6].iter().flat_map(|&value| [value; 3]).collect();
    let map = read(&write_16([3, 2], ColorType::Rgb, &rgb), "").unwrap();
    assert_samples(&map, &values[..6]);
}

#[test]
fn a_palette_gives_its_greys_and_not_its_indices() {
    let file = write([2, 2], ColorType::Indexed, &[0x01, 0x20], |encoder| {
        encoder.set_depth(BitDepth::Four);
        // The last entry is a colour, but no pixel uses it.
        encoder.set_palette(vec![200, 200, 200, 7, 7, 7, 90, 90, 90, 255, 0, 0]);
    });
    assert_samples(&read(&file, "").unwrap(), &[200, 7, 90, 200]);
}

#[test]
fn a_palette_with_part_of_a_colour_is_refused() {
    let file = write([2, 2], ColorType::Indexed, &[0; 4], |encoder| {
        encoder.set_palette(vec![7; 5]);
    });
    let error = read(&file, "").unwrap_err();
    assert!(matches!(error, ImportError::Decode { .. }));
    assert!(error.to_string().contains("palette"), "{error}");
}

#[test]
fn interlaced_rows_are_put_in_order() {
    let file = write_by_chunk([2, 2], true, &[0, 1, 0, 2, 0, 3, 4]);
    assert_samples(&read(&file, "").unwrap(), &[1, 2, 3, 4]);
}

#[test]
fn transparent_pixels_are_holes() {
    let data = [5, 255, 6, 0, 7, 1, 8, 255];
    let file = write([2, 2], ColorType::GrayscaleAlpha, &data, |_| ());
    let map = read(&file, "").unwrap();
    assert_samples(&map, &[5.0, f32::NAN, 7.0, 8.0]);
    assert_eq!((map.holes(), map.range()), (1, 5.0..=8.0));

    let clear = write([2, 2], ColorType::Rgba, &[9, 9, 9, 0].repeat(4), |_| ());
    assert!(matches!(read(&clear, ""), Err(ImportError::NoHeights)));
    assert_samples(&read_as(&clear, Encoding::Red).unwrap(), &[9; 4]);
}

#[test]
fn colour_is_ambiguous_until_an_encoding_is_chosen() {
    let data = [1, 1, 1, 128, 128, 128, 0, 0, 0, 1, 134, 160];
    let file = write([2, 2], ColorType::Rgb, &data, |_| ());
    let message = read(&file, "").unwrap_err().to_string();
    assert!(message.contains("ambiguous") && message.contains("terrain-rgb, terrarium"));

    let decoded = |name: &str| read_as(&file, name.parse().unwrap()).unwrap();
    assert_samples(
        &decoded("terrain-rgb"),
        &[-3420.7, 832_150.4, -10_000.0, 0.0],
    );
    assert_samples(
        &decoded("Terrarium"),
        &[-32_510.996_093_75, 128.5, -32_768.0, -32_377.375],
    );
    assert_samples(&decoded("red"), &[1, 128, 0, 1]);
    assert_eq!(decoded("terrarium").stated_scale().height_scale, Some(1.0));
}

#[test]
fn a_packed_encoding_needs_eight_bit_colour() {
    let grey = write([2, 2], ColorType::Grayscale, &[1; 4], |_| ());
    let deep = write_16([2, 2], ColorType::Rgb, &[1; 12]);
    for file in [&grey, &deep, &b"ncols 2 nrows 2 1 2 3 4".to_vec()] {
        let result = read_as(file, Encoding::Terrarium);
        assert!(matches!(result, Err(ImportError::NotRgb8)));
    }
}

#[test]
fn a_header_that_promises_too_much_is_refused() {
    let claiming = |size| read(&write_by_chunk(size, false, &[0, 1, 2]), "");
    assert!(matches!(
        claiming([30_000, 30_000]),
        Err(ImportError::Truncated(_))
    ));
    assert!(matches!(
        claiming([100_000, 2]),
        Err(ImportError::Size { .. })
    ));
    assert!(matches!(claiming([2, 1]), Err(ImportError::Size { .. })));
}
