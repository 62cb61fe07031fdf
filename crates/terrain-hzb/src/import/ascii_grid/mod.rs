//! ESRI ASCII grids: a header of names and values, then the heights from north to south.
//!
//! Line ends mean nothing in this format, so the file is cut into equal pieces. A quick first pass
//! counts the words in each, which checks the file's length and tells the second where to write.

mod header;

use std::io::{self, BufReader, Read};

use rayon::prelude::*;

use self::header::Header;
pub use self::header::begins;
use super::heightmap::{Decoded, Units};
use super::{ImportError, Source};

const PIECE: u64 = 256 << 10;
/// Room for the lowest f64 written out in full, which some programs use for no-data.
const LONGEST_WORD: u64 = 512;
const DEFAULT_NO_DATA: f64 = -9999.0;
/// What is wrong, and the offset of the byte where it begins.
struct Fault(usize, String);

pub fn read(source: Source) -> Result<Decoded, ImportError> {
    let locate = |start: u64, Fault(offset, reason)| match line_at(source, start + offset as u64) {
        Ok(line) => ImportError::Syntax { line, reason },
        Err(error) => error.into(),
    };
    let head = source.read(0, PIECE)?;
    let decimal_comma = uses_decimal_comma(&head);
    let header = Header::parse(&head, decimal_comma).map_err(|fault| locate(0, fault))?;
    let (width, height) = header.size().map_err(|fault| locate(0, fault))?;
    let size = Decoded::checked_size(width, height)?;
    let cell_size = header.cell_size(size).map_err(|fault| locate(0, fault))?;

    let starts: Vec<_> = (header.length as u64..source.length())
        .step_by(PIECE as usize)
        .collect();
    let parse_piece = |start, values: &mut [f32]| {
        let piece = Piece::read(source, start)?;
        parse(piece.text(), decimal_comma, values).map_err(|fault| locate(piece.start(), fault))
    };
    let counts = starts
        .par_iter()
        .map(|&start| Ok(Piece::read(source, start)?.count_words()));
    let counts = counts.collect::<io::Result<Vec<_>>>()?;
    let expected = width * height;
    let found: u64 = counts.iter().map(|&count| count as u64).sum();
    if found != expected {
        // A wrong separator or a stray word explains more than the count does.
        let ends = starts.iter().zip(&counts).step_by(starts.len().max(2) - 1);
        for (&start, &count) in ends {
            parse_piece(start, &mut vec![0.0; count])?;
        }
        let reason =
            format!("the header promises {width} x {height} values, but there are {found}");
        return Err(if found < expected {
            ImportError::Truncated(reason)
        } else {
            ImportError::decode("ASCII grid", reason)
        });
    }

    let mut decoded = Decoded::zeroed(size)?;
    let mut rest = decoded.samples.as_mut_slice();
    let shares: Vec<_> = counts
        .iter()
        .filter_map(|&count| rest.split_off_mut(..count))
        .collect();
    let results =
        (starts.into_par_iter().zip(shares)).map(|(start, share)| parse_piece(start, share));
    results.find_first(Result::is_err).transpose()?;
    Ok(Decoded {
        no_data: Some(header.get(&["nodata_value"]).unwrap_or(DEFAULT_NO_DATA) as f32),
        cell_size,
        units: Units::MetresPerUnit(1.0),
        ..decoded
    })
}

/// The words that begin in a range of the file, with the byte before it and enough after it.
struct Piece {
    offset: u64,
    bytes: Vec<u8>,
}

impl Piece {
    fn read(source: Source, start: u64) -> io::Result<Self> {
        let offset = start - 1;
        let bytes = source.read(offset, PIECE + LONGEST_WORD)?;
        Ok(Self { offset, bytes })
    }

    fn count_words(&self) -> usize {
        let own = &self.bytes[..self.bytes.len().min(PIECE as usize + 1)];
        let begins = |(before, byte): (&u8, &u8)| u32::from(is_space(before) & !is_space(byte));
        own.iter().zip(own.iter().skip(1)).map(begins).sum::<u32>() as usize
    }

    /// From the first white space on, since a word that began earlier is the last piece's.
    fn text(&self) -> &[u8] {
        let space = self.bytes.iter().position(is_space);
        &self.bytes[space.unwrap_or(self.bytes.len())..]
    }

    /// Where [`Self::text`] begins in the file.
    fn start(&self) -> u64 {
        self.offset + (self.bytes.len() - self.text().len()) as u64
    }
}

/// Fills `values` from the first words of `piece`.
fn parse(piece: &[u8], decimal_comma: bool, values: &mut [f32]) -> Result<(), Fault> {
    let dotted = decimal_comma.then(|| with_points(piece));
    let text = dotted.as_deref().unwrap_or(piece);
    let mut at = 0;
    for value in values {
        at += text[at..].iter().take_while(|byte| is_space(byte)).count();
        // Through f64, as the no-data value is, so that the two round alike.
        match fast_float2::parse_partial::<f64, _>(&text[at..]) {
            Ok((number, used))
                if used < LONGEST_WORD as usize && text.get(at + used).is_none_or(is_space) =>
            {
                *value = number as f32;
                at += used;
            }
            _ => {
                let word = quoted(words(&piece[at..]).next().unwrap_or_default());
                let advice = "write the likes of 1234.5, with spaces between";
                return Err(Fault(at, format!("{word} is not a number; {advice}")));
            }
        }
    }
    Ok(())
}

/// Spaces, tabs, line ends and the end-of-file mark of DOS. Not zeros, which fill a failed download.
fn is_space(byte: &u8) -> bool {
    *byte <= b' ' && *byte != 0
}

/// ArcGIS writes decimal commas in some locales. `1,234` alone proves nothing: it may be thousands.
fn uses_decimal_comma(text: &[u8]) -> bool {
    let proves_it = |word: &[u8]| {
        let comma = word.iter().position(|&byte| byte == b',');
        let digits = word.iter().filter(|byte| byte.is_ascii_digit()).count();
        comma.is_some_and(|comma| word.len() - comma != 4 || digits > 6)
    };
    !text.contains(&b'.') && words(text).any(proves_it)
}

fn with_points(text: &[u8]) -> Vec<u8> {
    text.iter()
        .map(|&byte| if byte == b',' { b'.' } else { byte })
        .collect()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|word| !word.is_empty())
}

fn quoted(word: &[u8]) -> String {
    format!("`{}`", word[..word.len().min(32)].escape_ascii())
}

/// Lines are counted only for a message, to keep that work off the fast path.
fn line_at(source: Source, offset: u64) -> io::Result<usize> {
    let (mut line, mut previous) = (1, 0);
    for byte in BufReader::new(source.reader()?.take(offset)).bytes() {
        let byte = byte?;
        line += usize::from(byte == b'\r' || (byte == b'\n' && previous != b'\r'));
        previous = byte;
    }
    Ok(line)
}
