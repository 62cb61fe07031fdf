//! A small TIFF writer, for the layouts that the `tiff` crate cannot write. The benchmarks use this
//! file too.

const SHORT: u16 = 3;
const ASCII: u16 = 2;
const LONG: u16 = 4;
const DOUBLE: u16 = 12;

/// Little-endian tags by number: a type, a count and the bytes.
#[derive(Clone, Default)]
pub struct Tiff(std::collections::BTreeMap<u16, (u16, usize, Vec<u8>)>);

impl Tiff {
    /// One grey channel, where `format` is 1 for unsigned, 2 for signed and 3 for floats.
    pub fn new([width, height]: [u32; 2], bits: u16, format: u16) -> Self {
        let sized = Self::default().longs(256, &[width]).longs(257, &[height]);
        sized
            .shorts(258, &[bits])
            .shorts(262, &[1])
            .shorts(339, &[format])
    }

    pub fn shorts(self, tag: u16, values: &[u16]) -> Self {
        self.tag(tag, SHORT, values.iter().map(|value| value.to_le_bytes()))
    }

    pub fn longs(self, tag: u16, values: &[u32]) -> Self {
        self.tag(tag, LONG, values.iter().map(|value| value.to_le_bytes()))
    }

    pub fn doubles(self, tag: u16, values: &[f64]) -> Self {
        self.tag(tag, DOUBLE, values.iter().map(|value| value.to_le_bytes()))
    }

    pub fn text(self, tag: u16, text: &str) -> Self {
        self.tag(tag, ASCII, text.bytes().chain([0]).map(|byte| [byte]))
    }

    pub fn geo_keys(self, keys: &[(u16, u16)]) -> Self {
        let mut directory = vec![1, 1, 0, keys.len() as u16];
        directory.extend(keys.iter().flat_map(|&(key, value)| [key, 0, 1, value]));
        self.shorts(34735, &directory)
    }

    fn tag<const N: usize>(
        mut self,
        tag: u16,
        kind: u16,
        values: impl Iterator<Item = [u8; N]>,
    ) -> Self {
        let bytes: Vec<u8> = values.flatten().collect();
        self.0.insert(tag, (kind, bytes.len() / N, bytes));
        self
    }

    /// The file, with these strips, or tiles if a tile width is set.
    pub fn write(self, chunks: &[&[u8]]) -> Vec<u8> {
        let mut file = b"II*\0....".to_vec();
        let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
        for chunk in chunks {
            offsets.push(file.len() as u32);
            lengths.push(chunk.len() as u32);
            file.extend(*chunk);
        }
        let tags = if self.0.contains_key(&322) {
            [324, 325]
        } else {
            [273, 279]
        };
        let Self(tags) = self.longs(tags[0], &offsets).longs(tags[1], &lengths);
        let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
        for (tag, (kind, count, mut bytes)) in tags {
            if bytes.len() > 4 {
                let offset = file.len() as u32;
                file.append(&mut bytes);
                bytes.extend(offset.to_le_bytes());
            }
            bytes.resize(4, 0);
            directory.extend([tag, kind].map(u16::to_le_bytes).as_flattened());
            directory.extend((count as u32).to_le_bytes());
            directory.extend(bytes);
        }
        let start = file.len() as u32;
        file[4..8].copy_from_slice(&start.to_le_bytes());
        [file, directory, vec![0; 4]].concat()
    }
}

/// One row of floats under predictor 3: their bytes sorted by significance, then differenced.
pub fn predicted(row: &[f32]) -> Vec<u8> {
    let planes = (0..4).flat_map(|byte| row.iter().map(move |value| value.to_be_bytes()[byte]));
    let difference =
        |last: &mut u8, byte: u8| Some(byte.wrapping_sub(std::mem::replace(last, byte)));
    planes.scan(0, difference).collect()
}
