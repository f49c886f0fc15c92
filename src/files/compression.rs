//! gzip and zstd. An input's format is told by its magic bytes, since a pipe has no name, and an
//! output's by its extension.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

const READ_SIZE: usize = 1 << 16;

/// Higher levels would take several times as long as the join, for a file that is a tenth smaller.
const GZIP_LEVEL: u32 = 2;

/// The bytes that each format starts with. The last is zstd's skippable frame, with which pzstd
/// opens its files.
const MAGICS: [(&[u8], Compression); 3] = [
    (b"\x1f\x8b", Compression::Gzip),
    (b"\x28\xb5\x2f\xfd", Compression::Zstd),
    (b"\x50\x2a\x4d\x18", Compression::Zstd),
];

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

/// A compressor that writes to a file, and has to be finished.
pub(super) enum Encoder {
    Gzip(Box<GzEncoder<File>>),
    Zstd(zstd::Encoder<'static, File>),
}

impl Compression {
    /// The format that a file's extension asks for.
    pub fn of_name(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "gz" => Some(Self::Gzip),
            "zst" => Some(Self::Zstd),
            _ => None,
        }
    }

    /// The name that a file would have if it were not compressed.
    pub fn plain_name(path: &Path) -> PathBuf {
        Self::of_name(path).map_or(path.to_owned(), |_| path.with_extension(""))
    }

    /// The format whose magic these first bytes of a file start with.
    pub(super) fn of_magic(opening: &[u8]) -> Option<Self> {
        MAGICS.iter().find(|(magic, _)| opening.starts_with(magic)).map(|&(_, kind)| kind)
    }

    /// Whether these bytes are the start of a magic, so that more are needed to tell. Otherwise no
    /// more may be read yet, since whoever has sent a short query may be waiting for its answer.
    pub(super) fn could_start_magic(opening: &[u8]) -> bool {
        MAGICS.iter().any(|(magic, _)| magic.len() > opening.len() && magic.starts_with(opening))
    }

    /// A reader of the decompressed bytes. Both formats may be several files put end to end. zstd
    /// refuses a window above 128 MiB.
    pub(super) fn decoder(
        self,
        input: impl Read + Send + 'static,
    ) -> io::Result<Box<dyn Read + Send>> {
        let input = BufReader::with_capacity(READ_SIZE, input);
        Ok(match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(input)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(input)?),
        })
    }

    pub(super) fn encoder(self, file: File) -> io::Result<Encoder> {
        Ok(match self {
            Self::Gzip => {
                Encoder::Gzip(Box::new(GzEncoder::new(file, flate2::Compression::new(GZIP_LEVEL))))
            }
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Encoder::Zstd(encoder)
            }
        })
    }
}

impl Encoder {
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Gzip(encoder) => encoder.write(bytes),
            Self::Zstd(encoder) => encoder.write(bytes),
        }
    }

    /// Writes the last block and the checksum.
    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Gzip(encoder) => encoder.finish().map(drop),
            Self::Zstd(encoder) => encoder.finish().map(drop),
        }
    }
}
