//! Writes an archive's entries. Every limit on what a team hands in is enforced here.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use mazearena_referee::Failure;
use unicode_normalization::UnicodeNormalization;

use super::failures::{host_fault, read_failure, refused, refused_entry};

/// How much may still be written.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    limit: Amount,
    used: Amount,
}

#[derive(Clone, Copy, Default)]
struct Amount {
    entries: usize,
    bytes: u64,
}

impl Allowance {
    /// For all that comes out of one team's archives.
    pub const FOR_ARCHIVES: Allowance = Allowance::of(MAX_ENTRIES, MAX_BYTES);
    /// For files that are on the disk already. It is as much as any bot may have.
    pub const FOR_FOLDER: Allowance = Allowance::of(50_000, 1 << 30);
    /// For what is read past without being kept, such as `.git`.
    const FOR_LEFT_OUT: Allowance = Allowance::of(200_000, 1 << 30);

    const fn of(entries: usize, bytes: u64) -> Allowance {
        Allowance {
            limit: Amount { entries, bytes },
            used: Amount {
                entries: 0,
                bytes: 0,
            },
        }
    }

    fn take_entry(&mut self) -> Result<(), Failure> {
        self.used.entries += 1;
        if self.used.entries > self.limit.entries {
            let limit = self.limit.entries;
            return Err(refused(format!(
                "it has over {limit} entries, which is the limit; leave out venvs and build output"
            )));
        }
        Ok(())
    }

    /// Counts what really comes out, since an archive can lie about its sizes.
    fn copy(&mut self, mut content: impl Read, mut out: impl Write) -> Result<(), Failure> {
        let mut buffer = [0; 1 << 15];
        loop {
            let length = content.read(&mut buffer).map_err(read_failure)?;
            if length == 0 {
                return Ok(());
            }
            self.used.bytes += length as u64;
            if self.used.bytes > self.limit.bytes {
                let limit = ByteSize(self.limit.bytes);
                return Err(refused(format!("it expands past the limit of {limit}")));
            }
            out.write_all(&buffer[..length]).map_err(host_fault)?;
        }
    }
}

/// The most that a team's archives may expand to.
pub(crate) const MAX_BYTES: u64 = 128 << 20;
pub(crate) const MAX_ENTRIES: usize = 5000;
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
pub(crate) enum EntryKind {
    File,
    Folder,
    LinkOrDevice,
}

/// A folder that entries are written into.
pub(crate) struct UnpackFolder<'a> {
    path: &'a Path,
    allowance: &'a mut Allowance,
    left_out: Allowance,
}

impl<'a> UnpackFolder<'a> {
    pub fn create(
        path: &'a Path,
        allowance: &'a mut Allowance,
    ) -> Result<UnpackFolder<'a>, Failure> {
        fs::create_dir_all(path).map_err(host_fault)?;
        Ok(UnpackFolder {
            path,
            allowance,
            left_out: Allowance::FOR_LEFT_OUT,
        })
    }

    /// Writes one entry. A file that comes twice is replaced, as archivers do it.
    pub fn add(&mut self, name: &str, kind: EntryKind, content: impl Read) -> Result<(), Failure> {
        let parts = parts_of(name);
        if is_litter(name) || parts.is_empty() {
            self.left_out.take_entry()?;
            return self.left_out.copy(content, io::sink());
        }
        self.allowance.take_entry()?;
        check_entry(name, &parts, kind)?;
        let path = self.place_of(&parts);
        let cannot_create = |error| creation_failure(name, error);
        if kind == EntryKind::Folder || name.ends_with(SEPARATORS) {
            fs::create_dir_all(path).map_err(cannot_create)?;
            return self.allowance.copy(content, io::sink());
        }
        fs::create_dir_all(path.parent().unwrap_or(self.path)).map_err(cannot_create)?;
        let file = File::create(&path).map_err(cannot_create)?;
        self.allowance.copy(content, file)
    }

    /// Writes a hard link as a copy of the file `original`, which must have come before it.
    pub(super) fn add_copy(&mut self, name: &str, original: &str) -> Result<(), Failure> {
        let parts = parts_of(original);
        let is_inside = check_entry(original, &parts, EntryKind::File).is_ok();
        let path = self.place_of(&parts);
        if !is_inside || !path.is_file() {
            return self.add(name, EntryKind::LinkOrDevice, io::empty());
        }
        if path == self.place_of(&parts_of(name)) {
            return self.left_out.take_entry();
        }
        self.add(name, EntryKind::File, File::open(path).map_err(host_fault)?)
    }

    /// macOS stores a letter and its accent apart, and the student's code has them as one.
    fn place_of(&self, parts: &[&str]) -> PathBuf {
        let composed = parts.iter().map(|part| part.nfc().collect::<String>());
        self.path.join(PathBuf::from_iter(composed))
    }
}

fn parts_of(name: &str) -> Vec<&str> {
    name.split(SEPARATORS)
        .filter(|part| !["", "."].contains(part))
        .collect()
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
        let cause = "is a link or a device; an archive may hold only files and folders";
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

/// Whether an entry is, or is inside, something that archivers and tools add.
pub(crate) fn is_litter(name: &str) -> bool {
    name.split(SEPARATORS).any(|part| {
        let is_macos_metadata = part.starts_with("._");
        is_macos_metadata || IGNORED_NAMES.contains(&part)
    })
}

/// The folder began empty, so whatever is in the way came from the same archive.
fn creation_failure(name: &str, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::AlreadyExists
        | io::ErrorKind::NotADirectory
        | io::ErrorKind::IsADirectory => {
            refused_entry(name, "is in the archive twice, as a file and as a folder")
        }
        io::ErrorKind::InvalidFilename | io::ErrorKind::InvalidInput => refused_entry(
            name,
            "is a name that the server's disk can't take; rename it",
        ),
        _ => host_fault(error),
    }
}
