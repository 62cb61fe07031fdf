use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

pub trait Reader: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Reader for T {}

/// A file or its bytes, which several threads may read at once.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    File { path: &'a Path, length: u64 },
    Bytes(&'a [u8]),
}

impl<'a> Source<'a> {
    pub fn file(path: &'a Path) -> io::Result<Self> {
        let length = path.metadata()?.len();
        Ok(Self::File { path, length })
    }

    pub fn length(self) -> u64 {
        match self {
            Self::File { length, .. } => length,
            Self::Bytes(bytes) => bytes.len() as u64,
        }
    }

    /// A new reader, at the start.
    pub fn reader(self) -> io::Result<Box<dyn Reader + 'a>> {
        Ok(match self {
            Self::File { path, .. } => Box::new(BufReader::new(File::open(path)?)),
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes)),
        })
    }

    /// `length` bytes from `offset` on, or as many as there are.
    pub fn read(self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut reader = self.reader()?;
        reader.seek(SeekFrom::Start(offset))?;
        let mut bytes = Vec::with_capacity(length.min(self.length()) as usize);
        reader.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
