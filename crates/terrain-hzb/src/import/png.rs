//! PNG of any colour type and depth. Gamma and colour profiles are ignored: these are not colours.

use std::io::{self, Read, Seek, SeekFrom};

use png::{BitDepth, DecodingError, Transformations};

use super::heightmap::{BAND, Decoded, Units};
use super::pixels::Pixels;
use super::{ImportError, Options, Source};

const FORMAT: &str = "PNG";
/// The best that deflate can do.
const MAX_COMPRESSION: u64 = 1032;

pub fn read(source: Source, options: &Options) -> Result<Decoded, ImportError> {
    let mut decoder = png::Decoder::new(source.reader()?);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(error)?;
    let size = Decoded::checked_size(header.width.into(), header.height.into())?;
    let stored_bytes = header.raw_row_length() as u64 * u64::from(size.y);
    let compressed_bytes = image_data_length(source).map_err(|io| error(io.into()))?;
    if stored_bytes > compressed_bytes * MAX_COMPRESSION {
        return Err(ImportError::ends_early(FORMAT));
    }

    let mut reader = decoder.read_info().map_err(error)?;
    // png 0.18 panics on this.
    let palette = reader.info().palette.as_deref().unwrap_or_default();
    if !palette.len().is_multiple_of(3) {
        return Err(ImportError::decode(
            FORMAT,
            "its palette ends part of the way through a colour",
        ));
    }
    let (colour, depth) = reader.output_color_type();
    let pixels = Pixels {
        channels: colour.samples(),
        alpha: colour.samples().is_multiple_of(2),
        eight_bit: depth == BitDepth::Eight,
        encoding: options.encoding,
    };
    let convert = |bytes: &[u8], heights: &mut [f32]| {
        if pixels.eight_bit {
            pixels.convert(bytes, f32::from, heights)
        } else {
            pixels.convert(
                bytes.as_chunks().0,
                |pair| u16::from_be_bytes(pair).into(),
                heights,
            )
        }
    };
    let mut decoded = pixels.grid(size, Units::Arbitrary)?;

    if reader.info().interlaced {
        let length = reader.output_buffer_size();
        let bytes = length.and_then(|length| bytemuck::allocation::try_zeroed_vec(length).ok());
        let mut bytes = bytes.ok_or(ImportError::OutOfMemory(size))?;
        reader.next_frame(&mut bytes).map_err(error)?;
        convert(&bytes, &mut decoded.samples)?;
        return Ok(decoded);
    }

    // Inflating cannot be split, so the next band is inflated while this one is converted.
    let width = size.x as usize;
    let rows = BAND.div_ceil(width);
    let mut inflate = |band: &mut Vec<u8>| {
        band.clear();
        for _ in 0..rows {
            let Some(row) = reader.next_row().map_err(error)? else {
                break;
            };
            band.extend_from_slice(row.data());
        }
        Ok::<_, ImportError>(())
    };
    let (mut band, mut next) = (Vec::new(), Vec::new());
    inflate(&mut band)?;
    let mut bands = decoded.samples.chunks_mut(rows * width).peekable();
    // Entering the pool once saves waking it for every band.
    rayon::scope(|_| {
        while let Some(heights) = bands.next() {
            let more = bands.peek().is_some();
            let (inflated, converted) = rayon::join(
                || if more { inflate(&mut next) } else { Ok(()) },
                || convert(&band, heights),
            );
            converted.and(inflated)?;
            std::mem::swap(&mut band, &mut next);
        }
        Ok::<_, ImportError>(())
    })?;
    Ok(decoded)
}

/// Walks the chunks to the end marker, so that a cut file is refused before any of it is inflated.
fn image_data_length(source: Source) -> io::Result<u64> {
    const SIGNATURE: u64 = 8;
    const CHECKSUM: i64 = 4;
    let mut reader = source.reader()?;
    reader.seek(SeekFrom::Start(SIGNATURE))?;
    let mut total = 0;
    loop {
        let mut header = [[0; 4]; 2];
        reader.read_exact(header.as_flattened_mut())?;
        let length = u32::from_be_bytes(header[0]);
        match &header[1] {
            b"IEND" => return Ok(total),
            b"IDAT" => total += u64::from(length),
            _ => {}
        }
        reader.seek_relative(i64::from(length) + CHECKSUM)?;
    }
}

fn error(error: DecodingError) -> ImportError {
    match error {
        DecodingError::IoError(error) => ImportError::reading(FORMAT, error),
        other => ImportError::decode(FORMAT, other),
    }
}
