//! Files with no header: RAW, R8, R16, R32 and SRTM `.hgt`.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::geography::degrees_to_metres;
use super::heightmap::{BAND, Decoded, Units};
use super::{ImportError, Options, Source};

/// Reads unsigned 8- or 16-bit samples, or 32-bit floats. A `.raw` does not say which.
pub fn read(
    source: Source,
    sample_bytes: Option<u64>,
    options: &Options,
) -> Result<Decoded, ImportError> {
    let bytes = source.length();
    let size = match options.raw_size {
        Some(size) => size,
        // Other widths are not tried: a 16-bit file of 2:1 would pass for a square of either.
        None => square(bytes, sample_bytes.unwrap_or(2))?,
    };
    match (
        check_length(size, bytes, sample_bytes)?,
        options.raw_big_endian,
    ) {
        (1, _) => samples(source, size, |[byte]| byte.into()),
        (2, false) => samples(source, size, |pair| u16::from_le_bytes(pair).into()),
        (2, true) => samples(source, size, |pair| u16::from_be_bytes(pair).into()),
        (_, big_endian) => {
            let floats = if big_endian {
                samples(source, size, f32::from_be_bytes)
            } else {
                samples(source, size, f32::from_le_bytes)
            };
            let units = Units::Unstated;
            Ok(Decoded { units, ..floats? })
        }
    }
}

/// Reads a tile of one degree by one, in big-endian metres, named after its south-west corner.
pub fn read_srtm(source: Source, name: &Path, options: &Options) -> Result<Decoded, ImportError> {
    let bytes = source.length();
    let mut sizes = [(1201, 1201), (3601, 3601), (1801, 3601)]
        .map(UVec2::from)
        .into_iter();
    let standard = sizes.find(|size| u64::from(size.element_product()) * 2 == bytes);
    let expected = "an SRTM tile of 1201 or 3601 samples a side";
    let size = options.raw_size.or(standard);
    let size = size.ok_or(ImportError::RawSizeNeeded { bytes, expected })?;
    check_length(size, bytes, Some(2))?;
    let latitude = southern_edge(name).map_or(0.0, |edge| edge + 0.5);
    Ok(Decoded {
        no_data: Some(i16::MIN.into()),
        cell_size: Some(degrees_to_metres(
            DVec2::ONE / (size - 1).as_dvec2(),
            latitude,
        )),
        units: Units::MetresPerUnit(1.0),
        ..samples(source, size, |pair| i16::from_be_bytes(pair).into())?
    })
}

/// The latitude in a name that holds the likes of `N44W072`.
fn southern_edge(name: &Path) -> Option<f64> {
    let name = name.file_name()?.as_encoded_bytes().to_ascii_uppercase();
    name.windows(4).find_map(|letters| match *letters {
        [
            side @ (b'N' | b'S'),
            tens @ b'0'..=b'8',
            ones @ b'0'..=b'9',
            b'E' | b'W',
        ] => {
            let degrees = f64::from((tens - b'0') * 10 + (ones - b'0'));
            Some(if side == b'N' { degrees } else { -degrees })
        }
        _ => None,
    })
}

fn square(bytes: u64, sample_bytes: u64) -> Result<UVec2, ImportError> {
    let side = (bytes / sample_bytes).isqrt();
    if side * side * sample_bytes == bytes {
        return Decoded::checked_size(side, side);
    }
    let expected = match sample_bytes {
        1 => "a square of 8-bit samples",
        2 => "a square of 16-bit samples",
        _ => "a square of 32-bit samples",
    };
    Err(ImportError::RawSizeNeeded { bytes, expected })
}

/// Returns the bytes in a sample.
fn check_length(size: UVec2, bytes: u64, sample_bytes: Option<u64>) -> Result<u64, ImportError> {
    let count = Decoded::checked_size(size.x.into(), size.y.into())?.element_product();
    let (widths, bits): (&[u64], _) = match sample_bytes {
        Some(1) => (&[1], "8"),
        Some(2) => (&[2], "16"),
        Some(_) => (&[4], "32"),
        None => (&[1, 2, 4], "8, 16 or 32"),
    };
    let fitting = widths
        .iter()
        .find(|&width| width * u64::from(count) == bytes);
    (fitting.copied()).ok_or(ImportError::RawSizeMismatch { size, bits, bytes })
}

fn samples<const N: usize>(
    source: Source,
    size: UVec2,
    value: impl Fn([u8; N]) -> f32 + Sync,
) -> Result<Decoded, ImportError> {
    let mut decoded = Decoded::zeroed(size)?;
    let bands = decoded.samples.par_chunks_mut(BAND).enumerate();
    bands.try_for_each_init(Vec::new, |stored, (index, band)| {
        let mut reader = source.reader()?;
        reader.seek(SeekFrom::Start(index as u64 * (BAND * N) as u64))?;
        stored.resize(band.len(), [0; N]);
        reader.read_exact(stored.as_flattened_mut())?;
        (band.iter_mut().zip(stored)).for_each(|(sample, bytes)| *sample = value(*bytes));
        Ok::<_, ImportError>(())
    })?;
    Ok(decoded)
}
