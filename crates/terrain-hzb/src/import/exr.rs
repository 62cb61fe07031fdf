//! OpenEXR: the first layer at full resolution, decoded in parallel by blocks.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use exr::block::UncompressedBlock;
use exr::block::lines::LineRef;
use exr::block::reader::{ChunksReader, FilteredChunksReader, Reader};
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use exr::prelude::{Error, Vec2, f16};
use rayon::prelude::*;

use super::heightmap::{Decoded, Units};
use super::pixels::Pixels;
use super::{ImportError, Options, Source, source};

const FORMAT: &str = "EXR";

pub fn read(source: Source, options: &Options) -> Result<Decoded, ImportError> {
    let meta = open(source)?.into_meta_data();
    let header = &meta.headers[0];
    let Vec2(width, height) = header.layer_size;
    let size = Decoded::checked_size(width as u64, height as u64)?;
    let wanted = height_channels(header)?;

    // A file ends with its top rows or its bottom rows, so a cut one is refused here.
    let at_either_end = |top, rows| top == 0 || top + rows == height;
    for chunk in chunks(source, at_either_end)? {
        chunk.map_err(error)?;
    }

    // Alpha is left out: many programs write zeros there.
    let pixels = Pixels {
        channels: wanted.len(),
        alpha: false,
        eight_bit: false,
        encoding: options.encoding,
    };
    let mut decoded = pixels.grid(size, Units::Unstated)?;
    let rows: Vec<_> = decoded.samples.chunks_mut(width).map(Mutex::new).collect();
    let channels = &header.channels.list;
    let read_block = |chunk: exr::error::Result<_>| {
        let block = UncompressedBlock::decompress_chunk(chunk.map_err(error)?, &meta, true);
        let block = block.map_err(error)?;
        if block.index.layer != 0 || block.index.level != Vec2(0, 0) {
            return Err(ImportError::decode(FORMAT, "a block is misplaced"));
        }
        let Vec2(left, top) = block.index.pixel_position;
        let columns = block.index.pixel_size.0;
        let lines: Vec<_> = block.lines(&header.channels).collect();
        let mut values = vec![0.0; columns * wanted.len()];
        for (row, lines) in rows[top..].iter().zip(lines.chunks(channels.len())) {
            for (slot, &channel) in wanted.iter().enumerate() {
                let values = values[slot..].chunks_mut(wanted.len());
                widen(
                    lines[channel],
                    channels[channel].sample_type,
                    values.map(|pixel| &mut pixel[0]),
                );
            }
            let mut row = row.lock().unwrap_or_else(PoisonError::into_inner);
            pixels.convert(&values, |value| value, &mut row[left..][..columns])?;
        }
        Ok((left, top))
    };
    let all = chunks(source, |_, _| true)?;
    let expected = all.expected_chunk_count();
    let found: HashSet<_> = all.par_bridge().map(read_block).collect::<Result<_, _>>()?;
    if found.len() != expected {
        return Err(ImportError::decode(FORMAT, "a block is missing"));
    }
    Ok(decoded)
}

type Input<'a> = Box<dyn source::Reader + 'a>;

fn open(source: Source) -> Result<Reader<Input>, ImportError> {
    exr::block::read(source.reader()?, false).map_err(error)
}

/// The compressed blocks for whose top row and number of rows `keep` is true.
fn chunks(
    source: Source,
    keep: impl Fn(usize, usize) -> bool,
) -> Result<FilteredChunksReader<Input>, ImportError> {
    let chunks = open(source)?.filter_chunks(false, |_, _, block| {
        let full_size = block.layer == 0 && block.level == Vec2(0, 0);
        full_size && keep(block.pixel_position.1, block.pixel_size.1)
    });
    chunks.map_err(error)
}

/// The indices of red, green and blue, or of the one channel that can be the height.
fn height_channels(header: &Header) -> Result<Vec<usize>, ImportError> {
    let channels = header.channels.list.iter();
    let names: Vec<_> = channels.map(|channel| channel.name.to_string()).collect();
    let find = |wanted: &str| {
        let mut endings = names.iter().filter_map(|name| name.rsplit('.').next());
        endings.position(|ending| ending.eq_ignore_ascii_case(wanted))
    };
    let only = (names.len() == 1).then_some(0);
    match (only.or(find("height")), find("R"), find("G"), find("B")) {
        (Some(height), ..) => Ok(vec![height]),
        (None, Some(red), Some(green), Some(blue)) => Ok(vec![red, green, blue]),
        _ => match ["Y", "R", "Z"].into_iter().find_map(find) {
            Some(grey) => Ok(vec![grey]),
            None => {
                let reason = format!("none of its channels {names:?} is named height, Y, R or Z");
                Err(ImportError::decode(FORMAT, reason))
            }
        },
    }
}

fn widen<'a>(line: LineRef, kind: SampleType, values: impl Iterator<Item = &'a mut f32>) {
    let bytes = line.value;
    match kind {
        SampleType::F16 => (values.zip(bytes.as_chunks().0))
            .for_each(|(to, &from)| *to = f16::from_ne_bytes(from).to_f32()),
        SampleType::F32 => {
            (values.zip(bytes.as_chunks().0)).for_each(|(to, &from)| *to = f32::from_ne_bytes(from))
        }
        SampleType::U32 => (values.zip(bytes.as_chunks().0))
            .for_each(|(to, &from)| *to = u32::from_ne_bytes(from) as f32),
    }
}

fn error(error: Error) -> ImportError {
    match error {
        Error::Io(error) => ImportError::reading(FORMAT, error),
        // The decoder's wording for an unexpected end of file.
        Error::Invalid(reason) if reason.contains("missing bytes") => {
            ImportError::ends_early(FORMAT)
        }
        other => ImportError::decode(FORMAT, other),
    }
}
