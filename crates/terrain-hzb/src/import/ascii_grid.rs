//! ESRI ASCII grids: a header of names and values, then the heights from north to south.
//!
//! Line ends mean nothing in this format, so the text is read in blocks, cut at any white space
//! and parsed in parallel.

use std::collections::HashMap;
use std::io::Read;

use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::geography::{degrees_to_metres, looks_like_degrees};
use super::heightmap::{Decoded, Units};
use super::{ImportError, Source};

const BLOCK: u64 = 8 << 20;
const PIECE: usize = 128 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const DEFAULT_NO_DATA: f64 = -9999.0;
const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// What is wrong, and the offset of the byte where it begins.
struct Fault(usize, String);

/// Whether a file that starts with `head` is a grid.
pub fn begins(head: &[u8]) -> bool {
    let text = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head);
    words(text).next().and_then(key).is_some()
}

pub fn read(source: Source) -> Result<Decoded, ImportError> {
    let mut reader = source.reader()?;
    let mut block = Vec::new();
    let mut fill = |block: &mut Vec<u8>| reader.by_ref().take(BLOCK).read_to_end(block);
    let locate = |start: u64, Fault(offset, reason)| match line_at(source, start + offset as u64) {
        Ok(line) => ImportError::Syntax { line, reason },
        Err(error) => error.into(),
    };

    let mut at_end = (fill(&mut block)? as u64) < BLOCK;
    let decimal_comma = uses_decimal_comma(&block[..block.len().min(PIECE)]);
    let header = Header::parse(&block, decimal_comma).map_err(|fault| locate(0, fault))?;
    let size = header.size().map_err(|fault| locate(0, fault))?;
    let size = Decoded::checked_size(size.0, size.1)?;
    let cell_size = header.cell_size(size).map_err(|fault| locate(0, fault))?;
    let expected = size.element_product() as usize;
    let promise = format!("the header promises {} x {} values", size.x, size.y);
    if source.length() < header.length as u64 + 2 * expected as u64 - 1 {
        return Err(ImportError::Truncated(format!(
            "{promise}, more than the file can hold"
        )));
    }

    let mut samples = Vec::new();
    (samples.try_reserve_exact(expected)).map_err(|_| ImportError::OutOfMemory(size))?;
    let mut start = header.length as u64;
    block.drain(..header.length);
    loop {
        // A word that the block cuts in two waits for the next.
        let last_space = block.iter().rposition(u8::is_ascii_whitespace);
        let whole = last_space
            .filter(|_| !at_end)
            .map_or(block.len(), |space| space + 1);
        let pieces = pieces(&block[..whole]).into_par_iter();
        let parsed: Vec<_> = pieces
            .map(|piece| (piece, parse(piece, decimal_comma)))
            .collect();
        for (piece, values) in parsed {
            let values = values.map_err(|fault| locate(start, fault))?;
            let room = expected - samples.len();
            if let Some(extra) = (values.len() > room)
                .then(|| words(piece).nth(room))
                .flatten()
            {
                let reason = format!("{promise}, but there are more");
                return Err(locate(start, Fault(offset_of(extra, piece), reason)));
            }
            samples.extend(values);
            start += piece.len() as u64;
        }
        if at_end {
            break;
        }
        block.drain(..whole);
        at_end = (fill(&mut block)? as u64) < BLOCK;
    }
    if samples.len() < expected {
        let found = samples.len();
        return Err(ImportError::Truncated(format!(
            "{promise}, but there are only {found}"
        )));
    }
    Ok(Decoded {
        size,
        samples,
        no_data: Some(header.get(&["nodata_value"]).unwrap_or(DEFAULT_NO_DATA) as f32),
        cell_size,
        units: Units::MetresPerUnit(1.0),
        unpacked: false,
    })
}

struct Header {
    /// Each value with its offset.
    values: HashMap<&'static str, (f64, usize)>,
    length: usize,
}

impl Header {
    fn parse(block: &[u8], decimal_comma: bool) -> Result<Self, Fault> {
        let mut values = HashMap::new();
        let mut words = words(block.strip_prefix(BYTE_ORDER_MARK).unwrap_or(block));
        let mut length = block.len();
        while let Some(word) = words.next() {
            let at = offset_of(word, block);
            let Some(key) = key(word) else {
                if number(word, decimal_comma).is_none() && values.len() < 2 {
                    let reason = format!("expected a name such as ncols, found {}", quoted(word));
                    return Err(Fault(at, reason));
                }
                length = at;
                break;
            };
            let word = words.next().unwrap_or_default();
            let value = number(word, decimal_comma);
            let value = value
                .ok_or_else(|| Fault(at, format!("{key} is {}, not a number", quoted(word))))?;
            if values.insert(key, (value, at)).is_some() {
                return Err(Fault(at, format!("{key} is given twice")));
            }
        }
        Ok(Self { values, length })
    }

    fn get(&self, keys: &[&str]) -> Option<f64> {
        keys.iter().find_map(|key| Some(self.values.get(key)?.0))
    }

    fn size(&self) -> Result<(u64, u64), Fault> {
        let side = |key| match self.values.get(key) {
            Some(&(count, _)) if count >= 0.0 && count.fract() == 0.0 => Ok(count as u64),
            Some(&(count, at)) => Err(Fault(at, format!("{key} is {count}, not a count"))),
            None => Err(Fault(self.length, format!("the header ends without {key}"))),
        };
        Ok((side("ncols")?, side("nrows")?))
    }

    fn cell_size(&self, size: UVec2) -> Result<Option<DVec2>, Fault> {
        for key in ["cellsize", "dx", "dy"] {
            if let Some(&(step, at)) = self.values.get(key)
                && !(step > 0.0 && step.is_finite())
            {
                return Err(Fault(at, format!("{key} is {step}, not a positive length")));
            }
        }
        let step = self
            .get(&["dx", "cellsize"])
            .zip(self.get(&["dy", "cellsize"]));
        let west = self.get(&["xllcorner", "xllcenter"]).unwrap_or(0.0);
        let south = self.get(&["yllcorner", "yllcenter"]).unwrap_or(0.0);
        Ok(step.map(DVec2::from).map(|step| {
            if looks_like_degrees(step, DVec2::new(west, south)) {
                degrees_to_metres(step, south + step.y * f64::from(size.y) / 2.0)
            } else {
                step
            }
        }))
    }
}

/// Cuts `text` at white space into pieces worth a job each.
fn pieces(mut text: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let space = text.iter().skip(PIECE).position(u8::is_ascii_whitespace);
        let (piece, rest) = text.split_at(space.map_or(text.len(), |space| PIECE + space));
        pieces.push(piece);
        text = rest;
    }
    pieces
}

fn parse(piece: &[u8], decimal_comma: bool) -> Result<Vec<f32>, Fault> {
    let dotted = decimal_comma.then(|| with_points(piece));
    let text = dotted.as_deref().unwrap_or(piece);
    let mut values = Vec::with_capacity(text.len() / 4);
    let mut rest = text.trim_ascii_start();
    while !rest.is_empty() {
        // Through f64, as the no-data value is, so that the two round alike.
        match fast_float2::parse_partial::<f64, _>(rest) {
            Ok((value, used)) if rest.get(used).is_none_or(u8::is_ascii_whitespace) => {
                values.push(value as f32);
                rest = rest[used..].trim_ascii_start();
            }
            _ => {
                let at = text.len() - rest.len();
                let word = quoted(words(&piece[at..]).next().unwrap_or_default());
                let reason = format!(
                    "{word} is not a number; write the likes of 1234.5, with spaces between"
                );
                return Err(Fault(at, reason));
            }
        }
    }
    Ok(values)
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

fn number(word: &[u8], decimal_comma: bool) -> Option<f64> {
    let dotted = decimal_comma.then(|| with_points(word));
    fast_float2::parse(dotted.as_deref().unwrap_or(word)).ok()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

fn key(word: &[u8]) -> Option<&'static str> {
    KEYS.into_iter()
        .find(|key| word.eq_ignore_ascii_case(key.as_bytes()))
}

fn offset_of(word: &[u8], text: &[u8]) -> usize {
    word.as_ptr().addr() - text.as_ptr().addr()
}

fn quoted(word: &[u8]) -> String {
    format!("`{}`", word[..word.len().min(32)].escape_ascii())
}

/// Lines are counted only for a message, to keep that work off the fast path.
fn line_at(source: Source, offset: u64) -> std::io::Result<usize> {
    let (mut line, mut previous) = (1, 0);
    for byte in std::io::BufReader::new(source.reader()?.take(offset)).bytes() {
        let byte = byte?;
        line += usize::from(byte == b'\r' || (byte == b'\n' && previous != b'\r'));
        previous = byte;
    }
    Ok(line)
}
