//! Tells an archive's kind by its content, since its name is often wrong.

use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Range;

use flate2::read::MultiGzDecoder;
use mazearena_referee::Failure;

use super::destination::UnpackFolder;
use super::failures::{host_fault, refused};
use super::{tar_file, zip_file};

/// How many of a file's first bytes are looked at to tell what it is.
const START_BYTES: u64 = 512;
/// Where a tar file says `ustar`.
const TAR_MAGIC: Range<usize> = 257..262;
/// The kinds that can't be read, by how they begin.
const OTHER_KINDS: [(&[u8], &str); 5] = [
    (b"Rar!\x1a", "RAR"),
    (b"7z\xbc\xaf", "7z"),
    (b"\xfd7zXZ", "xz"),
    (b"BZh", "bzip2"),
    (b"\x28\xb5\x2f\xfd", "Zstandard"),
];

pub(super) enum Format {
    Zip,
    Tar,
    GzippedTar,
    Unreadable(&'static str),
}

impl Format {
    /// The format of a file that begins with `start`, if it is an archive.
    pub fn of(start: &[u8]) -> Option<Format> {
        match start {
            [b'P', b'K', 3 | 5, 4 | 6, ..] => Some(Format::Zip),
            [0x1f, 0x8b, ..] => Some(Format::GzippedTar),
            _ if start.get(TAR_MAGIC) == Some(b"ustar") => Some(Format::Tar),
            _ => {
                let (_, name) = OTHER_KINDS
                    .iter()
                    .find(|(magic, _)| start.starts_with(magic))?;
                Some(Format::Unreadable(name))
            }
        }
    }

    pub fn unpack(self, file: File, folder: &mut UnpackFolder<'_>) -> Result<(), Failure> {
        match self {
            Format::Zip => zip_file::unpack(file, folder),
            Format::Tar => tar_file::unpack(file, folder),
            Format::GzippedTar => tar_file::unpack(MultiGzDecoder::new(file), folder),
            Format::Unreadable(name) => Err(refused(format!(
                "it is in the {name} format, which can't be unpacked here; make it again as a \
                 plain zip"
            ))),
        }
    }
}

pub(super) fn peek_at_start(file: &mut File) -> Result<Vec<u8>, Failure> {
    let mut start = Vec::new();
    let read = file.take(START_BYTES).read_to_end(&mut start);
    read.and_then(|_| file.rewind()).map_err(host_fault)?;
    Ok(start)
}
