use std::collections::HashMap;

use glam::{DVec2, UVec2};

use super::{Fault, quoted, with_points, words};
use crate::import::geography::{degrees_to_metres, looks_like_degrees};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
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

/// Whether a file that starts with `head` is a grid.
pub fn begins(head: &[u8]) -> bool {
    let text = head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head);
    words(text).next().and_then(key).is_some()
}

pub struct Header {
    /// Each value with its offset.
    values: HashMap<&'static str, (f64, usize)>,
    /// Where the heights begin.
    pub length: usize,
}

impl Header {
    pub fn parse(block: &[u8], decimal_comma: bool) -> Result<Self, Fault> {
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

    pub fn get(&self, keys: &[&str]) -> Option<f64> {
        keys.iter().find_map(|key| Some(self.values.get(key)?.0))
    }

    pub fn size(&self) -> Result<(u64, u64), Fault> {
        let side = |key| match self.values.get(key) {
            Some(&(count, _)) if count >= 0.0 && count.fract() == 0.0 => Ok(count as u64),
            Some(&(count, at)) => Err(Fault(at, format!("{key} is {count}, not a count"))),
            None => Err(Fault(self.length, format!("the header ends without {key}"))),
        };
        Ok((side("ncols")?, side("nrows")?))
    }

    pub fn cell_size(&self, size: UVec2) -> Result<Option<DVec2>, Fault> {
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

fn number(word: &[u8], decimal_comma: bool) -> Option<f64> {
    let dotted = decimal_comma.then(|| with_points(word));
    fast_float2::parse(dotted.as_deref().unwrap_or(word)).ok()
}

fn key(word: &[u8]) -> Option<&'static str> {
    KEYS.into_iter()
        .find(|key| word.eq_ignore_ascii_case(key.as_bytes()))
}

fn offset_of(word: &[u8], text: &[u8]) -> usize {
    word.as_ptr().addr() - text.as_ptr().addr()
}
