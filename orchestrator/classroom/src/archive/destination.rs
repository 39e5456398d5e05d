//! Writes an archive's entries. Every limit on an upload's content is enforced here.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use mazearena_referee::Failure;

use super::failures::{host_fault, read_failure, refused, refused_entry};

/// The most that an upload may expand to.
pub(super) const MAX_BYTES: u64 = 128 << 20;
pub(super) const MAX_ENTRIES: usize = 5000;
const MAX_DEPTH: usize = 32;
/// The most bytes in an entry's whole name, and in one part of it.
const MAX_PATH_BYTES: usize = 1024;
const MAX_PART_BYTES: usize = 255;
/// Archives that are made on Windows can have either.
pub(super) const SEPARATORS: [char; 2] = ['/', '\\'];
/// What archivers and tools add, and no bot needs.
const IGNORED_NAMES: [&str; 7] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    "__pycache__",
    "pax_global_header",
];

/// What an entry of an archive is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EntryKind {
    File,
    Folder,
    LinkOrDevice,
}

/// The folder that an upload is unpacked into, and how much has come out so far.
pub(super) struct UnpackFolder<'a> {
    path: &'a Path,
    entries: usize,
    bytes: u64,
}

impl<'a> UnpackFolder<'a> {
    pub fn create(path: &'a Path) -> Result<UnpackFolder<'a>, Failure> {
        fs::create_dir_all(path).map_err(host_fault)?;
        Ok(UnpackFolder {
            path,
            entries: 0,
            bytes: 0,
        })
    }

    /// Writes one entry. Even one that is left out counts towards the limits.
    pub fn add(&mut self, name: &str, kind: EntryKind, content: impl Read) -> Result<(), Failure> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(refused(format!(
                "the archive has over {MAX_ENTRIES} entries; leave out .git, venvs and build output"
            )));
        }
        let parts: Vec<&str> = name
            .split(SEPARATORS)
            .filter(|part| !["", "."].contains(part))
            .collect();
        check_entry(name, &parts, kind)?;
        if parts.is_empty() || parts.iter().any(|part| is_ignored(part)) {
            return self.copy(content, io::sink());
        }
        let path = self.path.join(PathBuf::from_iter(&parts));
        let cannot_create = |error| creation_failure(name, error);
        if kind == EntryKind::Folder || name.ends_with(SEPARATORS) {
            fs::create_dir_all(path).map_err(cannot_create)?;
            return self.copy(content, io::sink());
        }
        fs::create_dir_all(path.parent().unwrap_or(self.path)).map_err(cannot_create)?;
        let file = File::create_new(&path).map_err(cannot_create)?;
        self.copy(content, file)
    }

    /// Counts what really comes out, since an archive can lie about its sizes.
    fn copy(&mut self, mut content: impl Read, mut out: impl Write) -> Result<(), Failure> {
        let mut buffer = [0; 1 << 15];
        loop {
            let length = content.read(&mut buffer).map_err(read_failure)?;
            if length == 0 {
                return Ok(());
            }
            self.bytes += length as u64;
            if self.bytes > MAX_BYTES {
                let limit = ByteSize(MAX_BYTES);
                return Err(refused(format!(
                    "the archive expands past the limit of {limit}"
                )));
            }
            out.write_all(&buffer[..length]).map_err(host_fault)?;
        }
    }
}

/// `parts` are the folders and the file in `name`.
fn check_entry(name: &str, parts: &[&str], kind: EntryKind) -> Result<(), Failure> {
    let has_drive = parts
        .first()
        .is_some_and(|first| first.as_bytes().get(1) == Some(&b':'));
    if name.starts_with(SEPARATORS) || has_drive || parts.contains(&"..") {
        return Err(refused_entry(name, "leads out of the bot's folder"));
    }
    if kind == EntryKind::LinkOrDevice {
        let cause = "is a link or a device; an upload may hold only files and folders";
        return Err(refused_entry(name, cause));
    }
    let has_bad_part = parts
        .iter()
        .any(|part| part.len() > MAX_PART_BYTES || part.contains('\0'));
    if parts.len() > MAX_DEPTH || name.len() > MAX_PATH_BYTES || has_bad_part {
        return Err(refused_entry(name, "is too long or too deep a name"));
    }
    Ok(())
}

fn is_ignored(part: &str) -> bool {
    let is_macos_metadata = part.starts_with("._");
    is_macos_metadata || IGNORED_NAMES.contains(&part)
}

/// The folder began empty, so whatever is in the way came from the same archive.
fn creation_failure(name: &str, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
            refused_entry(name, "is in the archive twice")
        }
        io::ErrorKind::InvalidFilename | io::ErrorKind::InvalidInput => refused_entry(
            name,
            "is a name that the server's disk can't take; rename it",
        ),
        _ => host_fault(error),
    }
}
