//! Reads a tar file.

use std::cell::Cell;
use std::io::{self, Read};

use mazearena_referee::Failure;
use mazearena_text::decode;
use tar::{Archive, EntryType};

use super::destination::{EntryKind, UnpackFolder};
use super::failures::read_failure;

/// Enough for an entry's own header, with a long name.
const MAX_HEADER_BYTES: u64 = 64 << 10;

pub(super) fn unpack(input: impl Read, folder: &mut UnpackFolder<'_>) -> Result<(), Failure> {
    // The tar crate holds a long name in memory whole, so what it may read between entries is
    // limited.
    let bytes_left = Cell::new(MAX_HEADER_BYTES);
    let mut archive = Archive::new(LimitedReader {
        input,
        bytes_left: &bytes_left,
    });
    for entry in archive.entries().map_err(read_failure)? {
        let entry = entry.map_err(read_failure)?;
        let kind = match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous => EntryKind::File,
            EntryType::Directory | EntryType::XGlobalHeader => EntryKind::Folder,
            _ => EntryKind::LinkOrDevice,
        };
        let name = decode(&entry.path_bytes()).into_owned();
        bytes_left.set(u64::MAX);
        match entry.link_name_bytes() {
            Some(original) if entry.header().entry_type() == EntryType::Link => {
                folder.add_copy(&name, &decode(&original))?;
            }
            _ => folder.add(&name, kind, entry)?,
        }
        bytes_left.set(MAX_HEADER_BYTES);
    }
    Ok(())
}

/// A reader whose limit can be changed while the tar crate owns it.
struct LimitedReader<'a, R> {
    input: R,
    bytes_left: &'a Cell<u64>,
}

impl<R: Read> Read for LimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        let Some(left) = self.bytes_left.get().checked_sub(length as u64) else {
            return Err(io::Error::other("a header is too long"));
        };
        self.bytes_left.set(left);
        Ok(length)
    }
}
