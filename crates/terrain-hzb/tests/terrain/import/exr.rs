use std::io::Cursor;

use exr::prelude::*;
use terrain_hzb::import::ImportError;

use super::{assert_samples, pattern, read};

pub fn write(
    size: (usize, usize),
    encoding: Encoding,
    channels: &[(&str, FlatSamples)],
) -> Vec<u8> {
    let channels = channels
        .iter()
        .map(|(name, samples)| AnyChannel::new(*name, samples.clone()));
    let channels = AnyChannels::sort(channels.collect());
    let layer = Layer::new(size, LayerAttributes::default(), encoding, channels);
    let mut file = Cursor::new(Vec::new());
    Image::from_layer(layer)
        .write()
        .non_parallel()
        .to_buffered(&mut file)
        .unwrap();
    file.into_inner()
}

fn floats(values: [f32; 4]) -> FlatSamples {
    FlatSamples::F32(values.to_vec())
}

#[test]
fn one_channel_of_any_name_reads_from_lines_and_tiles() {
    let values: Vec<f32> = pattern(150 * 70).into_iter().map(f32::from).collect();
    let channel = [("elevation", FlatSamples::F32(values.clone()))];
    for encoding in [
        Encoding::UNCOMPRESSED,
        Encoding::FAST_LOSSLESS,
        Encoding::SMALL_LOSSLESS,
        Encoding::SMALL_FAST_LOSSLESS,
    ] {
        assert_samples(
            &read(&write((150, 70), encoding, &channel), "").unwrap(),
            &values,
        );
    }
}

#[test]
fn halves_and_integers_are_exact() {
    let halves = FlatSamples::F16([0.5, -2.0, 1024.0, 0.0].map(f16::from_f32).to_vec());
    let file = write(
        (2, 2),
        Encoding::default(),
        &[("A", floats([0.0; 4])), ("Y", halves)],
    );
    assert_samples(&read(&file, "").unwrap(), &[0.5, -2.0, 1024.0, 0.0]);
    let integers = FlatSamples::U32(vec![1, 2, 3, 70_000]);
    let file = write((2, 2), Encoding::default(), &[("Z", integers)]);
    assert_samples(&read(&file, "").unwrap(), &[1, 2, 3, 70_000]);
}

#[test]
fn colour_channels_may_differ_only_by_rounding() {
    let red = [0.1, 0.2, 0.3, 0.4];
    let with_blue = |blue| {
        let channels = [("R", floats(red)), ("G", floats(red)), ("B", floats(blue))];
        read(&write((2, 2), Encoding::default(), &channels), "")
    };
    assert_samples(&with_blue([0.1, 0.2, 0.3, 0.40007]).unwrap(), &red);
    assert!(matches!(
        with_blue([0.1, 0.2, 0.3, 0.5]),
        Err(ImportError::AmbiguousColor)
    ));
}

#[test]
fn channels_with_no_height_are_listed() {
    let channels = [("u", floats([0.0; 4])), ("v", floats([0.0; 4]))];
    let error = read(&write((2, 2), Encoding::default(), &channels), "").unwrap_err();
    assert!(error.to_string().contains(r#"["u", "v"]"#), "{error}");
}
