//! Heightmap files: PNG, GeoTIFF, EXR, RAW, SRTM `.hgt` and ESRI `.asc`.
//!
//! Reading gives a [`Heightmap`]: the values as stored, and what the file says of their spacing and
//! units. [`Heightmap::into_heightfield`] then turns them into metres.
//!
//! ```
//! use terrain_hzb::import::{Heightmap, Options, Scale};
//!
//! let file = b"ncols 2\nnrows 2\ncellsize 30\n 5 6\n 7 8";
//! let map = Heightmap::from_bytes(file, "hill.asc", &Options::default())?;
//! assert_eq!(map.range(), 5.0..=8.0);
//! let field = map.into_heightfield(Scale::default())?;
//! assert_eq!(field.placement().cell_size.x, 30.0);
//! # Ok::<(), terrain_hzb::import::ImportError>(())
//! ```
//!
//! Each reader checks the header against the limits and the file's length before it allocates the
//! grid, and then decodes into it in bands, so little memory is needed beside the result.

mod ascii_grid;
mod error;
mod exr;
mod geography;
mod geotiff;
mod heightmap;
mod pixels;
mod png;
mod raw;
mod source;
mod tiff;

use std::path::Path;

use glam::UVec2;

pub use self::error::ImportError;
pub use self::heightmap::{Heightmap, Scale};
pub use self::pixels::Encoding;
use self::source::Source;

/// What a file cannot say about itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    /// How the colours of an image hold heights. Needed when its channels differ.
    pub encoding: Option<Encoding>,
    /// The columns and rows of a file with no header. Needed unless it is square.
    pub raw_size: Option<UVec2>,
    /// Whether a RAW file has its most significant bytes first ("Mac" byte order).
    pub raw_big_endian: bool,
}

impl Heightmap {
    /// Reads a file.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, ImportError> {
        let path = path.as_ref();
        read(Source::file(path)?, path, options)
    }

    /// Reads a file's bytes. Its `name` identifies the formats that have no header.
    pub fn from_bytes(bytes: &[u8], name: &str, options: &Options) -> Result<Self, ImportError> {
        read(Source::Bytes(bytes), Path::new(name), options)
    }
}

fn read(source: Source, name: &Path, options: &Options) -> Result<Heightmap, ImportError> {
    let extension = name.extension().unwrap_or_default().to_ascii_lowercase();
    let extension = extension.to_str().unwrap_or_default();
    // Raw samples can spell any signature, so their extensions come first.
    let decoded = match (extension, source.read(0, 64)?.as_slice()) {
        (_, []) => return Err(ImportError::Truncated("the file is empty".into())),
        ("hgt", _) => raw::read_srtm(source, name, options),
        ("raw", _) => raw::read(source, None, options),
        ("r8", _) => raw::read(source, Some(1), options),
        ("r16", _) => raw::read(source, Some(2), options),
        ("r32" | "f32", _) => raw::read(source, Some(4), options),
        (_, [0x89, b'P', b'N', b'G', ..]) => png::read(source, options),
        (_, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]) => {
            tiff::read(source, options)
        }
        (_, [0x76, 0x2f, 0x31, 0x01, ..]) => exr::read(source, options),
        (_, head) if extension == "asc" || ascii_grid::begins(head) => ascii_grid::read(source),
        _ => Err(ImportError::UnknownFormat),
    }?;
    if options.encoding.is_some_and(Encoding::is_packed) && !decoded.unpacked {
        return Err(ImportError::NotRgb8);
    }
    Heightmap::new(decoded)
}
