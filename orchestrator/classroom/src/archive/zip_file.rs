//! Reads a zip file.

use std::fs::File;
use std::io::{BufReader, Read};

use jiff::civil::DateTime;
use mazearena_referee::Failure;
use zip::ZipArchive;

use super::destination::{EntryKind, UnpackFolder, is_litter};
use super::failures::{damaged_archive, refused_entry};

// The bits of a Unix mode that give a file's type, and the types that are allowed.
const TYPE_MASK: u32 = 0o170_000;
const NO_TYPE: u32 = 0;
const FOLDER_TYPE: u32 = 0o040_000;
const FILE_TYPE: u32 = 0o100_000;

/// An open zip file.
pub(crate) struct Zip(ZipArchive<BufReader<File>>);

/// What a zip's index says of one entry.
pub(crate) struct ZipEntry {
    pub name: String,
    pub kind: EntryKind,
    pub is_encrypted: bool,
    /// In the time zone of whoever made the zip.
    pub modified: Option<DateTime>,
}

impl Zip {
    pub fn open(file: File) -> Result<Zip, Failure> {
        let archive = ZipArchive::new(BufReader::new(file)).map_err(damaged_archive)?;
        Ok(Zip(archive))
    }

    pub fn entry_count(&self) -> usize {
        self.0.len()
    }

    pub fn entry(&self, index: usize) -> Result<ZipEntry, Failure> {
        let entry = self.0.by_index_data(index).map_err(damaged_archive)?;
        let kind = match entry.unix_mode().unwrap_or(NO_TYPE) & TYPE_MASK {
            // In a zip, a folder is told by the separator that ends its name.
            NO_TYPE | FOLDER_TYPE | FILE_TYPE => EntryKind::File,
            _ => EntryKind::LinkOrDevice,
        };
        // macOS and Linux write UTF-8 without saying so, and the format's default is CP437.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.into(),
            Err(_) => entry.name().map_err(damaged_archive)?.into(),
        };
        Ok(ZipEntry {
            name,
            kind,
            is_encrypted: entry.encrypted(),
            modified: entry.last_modified().and_then(civil_time),
        })
    }

    /// Writes the entry at `index` into `folder`, under `name`.
    pub fn extract(
        &mut self,
        index: usize,
        name: &str,
        folder: &mut UnpackFolder<'_>,
    ) -> Result<(), Failure> {
        let entry = self.entry(index)?;
        if entry.is_encrypted {
            let cause = "is encrypted; make the zip again with no password";
            return Err(refused_entry(name, cause));
        }
        let content = self.0.by_index(index).map_err(damaged_archive)?;
        folder.add(name, entry.kind, content)
    }

    /// The start of the entry at `index`, if it can be read.
    pub fn read(&mut self, index: usize, limit: u64) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let content = self.0.by_index(index).ok()?;
        content.take(limit).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

fn civil_time(time: zip::DateTime) -> Option<DateTime> {
    let [month, day, hour, minute, second] = [
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ]
    .map(|part| part as i8);
    DateTime::new(time.year() as i16, month, day, hour, minute, second, 0).ok()
}

pub(super) fn unpack(file: File, folder: &mut UnpackFolder<'_>) -> Result<(), Failure> {
    let mut zip = Zip::open(file)?;
    for index in 0..zip.entry_count() {
        let name = zip.entry(index)?.name;
        if !is_litter(&name) {
            zip.extract(index, &name, folder)?;
        }
    }
    Ok(())
}
