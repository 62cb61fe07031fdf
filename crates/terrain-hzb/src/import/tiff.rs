//! TIFF and BigTIFF: the first image, decoded in parallel by strips or by rows of tiles.

use glam::UVec2;
use rayon::prelude::*;
use tiff::decoder::{ChunkType, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult, TiffUnsupportedError};

use super::heightmap::{BAND, Decoded, Units};
use super::pixels::Pixels;
use super::source::Reader;
use super::{ImportError, Options, Source, geotiff};
use crate::Heightfield;

pub type Decoder<'a> = tiff::decoder::Decoder<Box<dyn Reader + 'a>>;

const FORMAT: &str = "TIFF";
/// More than LZW or deflate can do.
const MAX_COMPRESSION: u64 = 4096;
const MAX_CHANNELS: usize = 4;

/// How the samples are cut into chunks, which are strips or tiles.
struct Layout {
    size: UVec2,
    chunk: UVec2,
    /// The length of one row of a chunk, padding included.
    row_bytes: usize,
    pixels: Pixels,
    /// One if channels are interleaved, or else the number of channels.
    planes: usize,
    /// The compressed length of each chunk. GDAL leaves chunks of no-data empty.
    lengths: Vec<u64>,
}

pub fn read(source: Source, options: &Options) -> Result<Decoded, ImportError> {
    let mut decoder = open(source).map_err(error)?;
    let layout = Layout::read(&mut decoder, source.length(), options)?;
    let unsigned = first_of(&mut decoder, Tag::SampleFormat)?.is_none_or(|format| format == 1);
    let units = if unsigned {
        Units::Arbitrary
    } else {
        Units::Unstated
    };
    let mut decoded = layout.pixels.grid(layout.size, units)?;
    geotiff::read_tags(&mut decoder, &mut decoded).map_err(error)?;

    // Each job parses the directory again, so there are only a few for each thread.
    let band = layout.size.x as usize * layout.chunk.y.min(layout.size.y) as usize;
    let job = BAND.max(decoded.samples.len() / (4 * rayon::current_num_threads()));
    let bands_per_job = job.div_ceil(band);
    let jobs = decoded
        .samples
        .par_chunks_mut(bands_per_job * band)
        .enumerate();
    jobs.try_for_each(|(job, bands)| {
        // One strip may be the whole image. `Layout::read` has bounded it by the file's length.
        let mut decoder = open(source)
            .map_err(error)?
            .with_limits(Limits::unlimited());
        let mut bands = (job * bands_per_job..).zip(bands.chunks_mut(band));
        bands.try_for_each(|(index, heights)| layout.read_band(&mut decoder, index, heights))
    })?;
    Ok(decoded)
}

fn open(source: Source) -> TiffResult<Decoder> {
    Decoder::new(source.reader()?)
}

impl Layout {
    fn read(
        decoder: &mut Decoder,
        file_length: u64,
        options: &Options,
    ) -> Result<Self, ImportError> {
        let (width, height) = decoder.dimensions().map_err(error)?;
        let size = Decoded::checked_size(width.into(), height.into())?;
        let colour = decoder.colortype().map_err(error)?;
        let (channels, bits) = (usize::from(colour.num_samples()), colour.bit_depth());
        let bands = first_of(decoder, Tag::SamplesPerPixel)?.map_or(1, usize::from);
        if bands != channels || bands > MAX_CHANNELS || ![8, 16, 32, 64].contains(&bits) {
            let reason = format!("it has {bands} x {bits} bits a pixel; save 1 x 8, 16, 32 or 64");
            return Err(ImportError::decode(FORMAT, reason));
        }
        let planar = first_of(decoder, Tag::PlanarConfiguration)? == Some(2);
        let planes = if planar { channels } else { 1 };

        let (offsets, lengths) = match decoder.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let offsets = decoder.get_tag_u64_vec(offsets).map_err(error)?;
        let lengths = decoder.get_tag_u64_vec(lengths).map_err(error)?;
        let chunk = UVec2::from(decoder.chunk_dimensions());
        if chunk.x > Heightfield::MAX_SIDE {
            return Err(ImportError::decode(FORMAT, "its tiles are too wide"));
        }
        let row_bytes = chunk.x as usize * (channels / planes) * usize::from(bits / 8);
        for (index, (offset, &length)) in (0..).zip(offsets.iter().zip(&lengths)) {
            let rows = decoder
                .chunk_data_dimensions(index % (lengths.len() / planes) as u32)
                .1;
            let bytes = row_bytes as u64 * u64::from(rows);
            let too_short = length != 0 && length < bytes / MAX_COMPRESSION;
            if offset.saturating_add(length) > file_length || too_short {
                return Err(ImportError::ends_early(FORMAT));
            }
        }
        let pixels = Pixels {
            channels,
            alpha: channels > 1 && matches!(first_of(decoder, Tag::ExtraSamples)?, Some(1 | 2)),
            eight_bit: bits == 8,
            encoding: options.encoding,
        };
        Ok(Self {
            size,
            chunk,
            row_bytes,
            pixels,
            planes,
            lengths,
        })
    }

    /// Decodes one strip, or one row of tiles.
    fn read_band(
        &self,
        decoder: &mut Decoder,
        band: usize,
        heights: &mut [f32],
    ) -> Result<(), ImportError> {
        let (width, chunk_width) = (self.size.x as usize, self.chunk.x as usize);
        let across = width.div_ceil(chunk_width);
        let mut row_values = Vec::new();
        let mut planes = Vec::from_iter((0..self.planes).map(|_| DecodingResult::U8(Vec::new())));
        for (first, left) in (band * across..).zip((0..width).step_by(chunk_width)) {
            let columns = chunk_width.min(width - left);
            let rows = heights
                .chunks_mut(width)
                .map(|row| &mut row[left..][..columns]);
            let indices = (first..self.lengths.len()).step_by(self.lengths.len() / self.planes);
            if indices.clone().any(|index| self.lengths[index] == 0) {
                rows.for_each(|row| row.fill(f32::NAN));
                continue;
            }
            for (plane, index) in planes.iter_mut().zip(indices) {
                // With its padding, so in one read: row by row, tiff 0.11 rejects valid LZW tiles.
                let result = decoder.read_chunk_to_buffer(plane, index as u32, self.row_bytes);
                result.map_err(error)?;
            }
            row_values.resize(columns * self.pixels.channels, 0.0);
            for (index, row) in rows.enumerate() {
                let start = index * chunk_width * self.pixels.channels / self.planes;
                if self.pixels.channels == 1 {
                    widen(&planes[0], start, row.iter_mut());
                    continue;
                }
                for (channel, plane) in planes.iter().enumerate() {
                    widen(
                        plane,
                        start,
                        row_values[channel..].iter_mut().step_by(self.planes),
                    );
                }
                self.pixels.convert(&row_values, |value| value, row)?;
            }
        }
        Ok(())
    }
}

/// Fills `values` from a chunk's samples, beginning at `start`.
fn widen<'a>(chunk: &DecodingResult, start: usize, values: impl Iterator<Item = &'a mut f32>) {
    macro_rules! widen {
        ($($kind:ident)*) => {
            match chunk {
                DecodingResult::F16(samples) => {
                    values.zip(&samples[start..]).for_each(|(to, from)| *to = from.to_f32());
                }
                $(DecodingResult::$kind(samples) => {
                    values.zip(&samples[start..]).for_each(|(to, &from)| *to = from as f32);
                })*
            }
        };
    }
    widen!(U8 U16 U32 U64 I8 I16 I32 I64 F32 F64);
}

fn first_of(decoder: &mut Decoder, tag: Tag) -> Result<Option<u16>, ImportError> {
    let values = decoder.find_tag_unsigned_vec(tag).map_err(error)?;
    Ok(values.and_then(|values| values.first().copied()))
}

fn error(error: TiffError) -> ImportError {
    match error {
        TiffError::IoError(error) => ImportError::reading(FORMAT, error),
        TiffError::UnsupportedError(TiffUnsupportedError::UnsupportedCompressionMethod(method)) => {
            let reason = format!("its compression is {method:?}; save it with deflate or LZW");
            ImportError::decode(FORMAT, reason)
        }
        other => ImportError::decode(FORMAT, other),
    }
}
