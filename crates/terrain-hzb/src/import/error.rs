use std::io;

use glam::UVec2;

use crate::{Heightfield, HeightfieldError};

/// Why a heightmap was not read, or not turned into a heightfield.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The file cannot be opened or read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Neither the first bytes nor the extension name a format.
    #[error(
        "not a known heightmap: expected PNG, TIFF, EXR, an ESRI ASCII grid, \
         or a name ending in .raw, .r8, .r16, .r32 or .hgt"
    )]
    UnknownFormat,
    /// The file ends before its data does.
    #[error("truncated: {0}")]
    Truncated(String),
    /// A side is too short or too long.
    #[error("a heightmap has 2 to {max} samples a side, not {width} x {height}", max = Heightfield::MAX_SIDE)]
    Size {
        /// The columns that the file claims.
        width: u64,
        /// The rows that the file claims.
        height: u64,
    },
    /// There is no room for the samples.
    #[error("not enough memory for {} x {} samples", .0.x, .0.y)]
    OutOfMemory(UVec2),
    /// The file is damaged, or uses a part of its format that is not supported.
    #[error("cannot decode this {format}: {reason}")]
    Decode {
        /// The format's name.
        format: &'static str,
        /// What is wrong.
        reason: String,
    },
    /// A line of an ESRI ASCII grid is wrong.
    #[error("line {line} of the ASCII grid: {reason}")]
    Syntax {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong.
        reason: String,
    },
    /// The channels of an image differ, and no encoding was chosen.
    #[error(
        "the image's channels differ, so its heights are ambiguous: \
         choose the encoding terrain-rgb, terrarium or red"
    )]
    AmbiguousColor,
    /// An encoding's name is not known.
    #[error("unknown encoding `{0}`: choose terrain-rgb, terrarium or red")]
    UnknownEncoding(String),
    /// A packed encoding was chosen for a file that cannot hold one.
    #[error(
        "terrain-rgb and terrarium need an 8-bit colour image; read this file with no encoding"
    )]
    NotRgb8,
    /// A file with no header is not square.
    #[error(
        "{bytes} bytes are not {expected}: give the raw size in columns and rows, \
         or check that the file is complete"
    )]
    RawSizeNeeded {
        /// The file's length.
        bytes: u64,
        /// What it would have had to be.
        expected: &'static str,
    },
    /// A file with no header is not of the size given.
    #[error("{} x {} samples of {bits} bits do not make the file's {bytes} bytes", .size.x, .size.y)]
    RawSizeMismatch {
        /// The size given.
        size: UVec2,
        /// The widths that a sample may have.
        bits: &'static str,
        /// The file's length.
        bytes: u64,
    },
    /// Every sample is a hole.
    #[error("the file holds no heights: every sample is no-data or transparent")]
    NoHeights,
    /// The height scale is not usable.
    #[error("height_scale must be a finite number of metres per stored unit, not {0}")]
    HeightScale(f32),
    /// The cell size or the scaled heights are out of range.
    #[error(transparent)]
    Heightfield(#[from] HeightfieldError),
}

impl ImportError {
    pub(super) fn decode(format: &'static str, reason: impl ToString) -> Self {
        let reason = reason.to_string();
        Self::Decode { format, reason }
    }

    /// An I/O error from inside a decoder, which reports bad compressed data that way too.
    pub(super) fn reading(format: &'static str, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::ends_early(format),
            _ if error.raw_os_error().is_some() => Self::Io(error),
            _ => Self::decode(format, error),
        }
    }

    pub(super) fn ends_early(format: &'static str) -> Self {
        Self::Truncated(format!("the {format} ends before its data does"))
    }
}
