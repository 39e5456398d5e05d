//! Reads a zip file.

use std::fs::File;
use std::io::BufReader;

use mazearena_referee::Failure;
use mazearena_text::decode;
use zip::ZipArchive;

use super::destination::{EntryKind, UnpackFolder};
use super::failures::damaged_archive;

// The bits of a Unix mode that give a file's type, and the types that are allowed.
const TYPE_MASK: u32 = 0o170_000;
const NO_TYPE: u32 = 0;
const FOLDER_TYPE: u32 = 0o040_000;
const FILE_TYPE: u32 = 0o100_000;

pub(super) fn unpack(file: File, folder: &mut UnpackFolder<'_>) -> Result<(), Failure> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(damaged_archive)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged_archive)?;
        let kind = match entry.unix_mode().unwrap_or(NO_TYPE) & TYPE_MASK {
            // In a zip, a folder is told by the separator that ends its name.
            NO_TYPE | FOLDER_TYPE | FILE_TYPE => EntryKind::File,
            _ => EntryKind::LinkOrDevice,
        };
        let name = decode(entry.name_raw()).into_owned();
        folder.add(&name, kind, entry)?;
    }
    Ok(())
}
