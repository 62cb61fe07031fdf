use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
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

    /// Enough of the first bytes to tell the format.
    pub fn head(self) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.reader()?.take(64).read_to_end(&mut head)?;
        Ok(head)
    }
}
