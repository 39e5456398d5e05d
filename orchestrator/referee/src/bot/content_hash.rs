//! Copies a bot's files and hashes them in one pass, so that the hash is of the bytes copied even
//! if the author is saving at that moment.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use sha2::{Digest, Sha256};

use crate::failure::BadBot;

/// The most bytes in one bot.
const MAX_BYTES: u64 = 1 << 30;
/// How scripts, Linux programs and macOS programs begin.
const EXECUTABLE_STARTS: [&[u8]; 3] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"];

/// Why a bot could not be copied. Reading it is the team's part, and writing the copy the host's.
pub(super) enum CopyError {
    Team(BadBot),
    Host(io::Error),
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> CopyError {
    move |error| CopyError::Team(BadBot::at(path, error))
}

/// Refuses a bot that is too large.
pub(super) fn check_size(folder: &Path, files: &[PathBuf]) -> Result<(), BadBot> {
    let size: u64 = files
        .iter()
        .filter_map(|file| fs::symlink_metadata(folder.join(file)).ok())
        .map(|metadata| metadata.len())
        .sum();
    if size > MAX_BYTES {
        let cause = format!("a bot may hold at most {}", ByteSize(MAX_BYTES));
        return Err(BadBot::at(folder, cause));
    }
    Ok(())
}

/// Copies `files`, which are sorted, from one folder to another, and returns their content hash.
pub(super) fn copy_and_hash(
    from: &Path,
    files: &[PathBuf],
    to: &Path,
) -> Result<String, CopyError> {
    let mut hasher = Sha256::new();
    for file in files {
        if let Some(content) = copy_entry(&from.join(file), &to.join(file))? {
            hasher.update(file.to_string_lossy().replace('\\', "/"));
            hasher.update(format!("\0{content}\0"));
        }
    }
    Ok(hex::encode(hasher.finalize()))
}

/// Copies a file, folder or link, and describes its content for the hash. Sockets, pipes and
/// devices are left out.
fn copy_entry(from: &Path, to: &Path) -> Result<Option<String>, CopyError> {
    let kind = fs::symlink_metadata(from)
        .map_err(unreadable(from))?
        .file_type();
    if kind.is_dir() {
        fs::create_dir_all(to).map_err(CopyError::Host)?;
        return Ok(Some("folder".into()));
    }
    #[cfg(unix)]
    if kind.is_symlink() {
        let target = fs::read_link(from).map_err(unreadable(from))?;
        std::os::unix::fs::symlink(&target, to).map_err(CopyError::Host)?;
        return Ok(Some(format!("link {}", target.display())));
    }
    if kind.is_file() {
        return copy_file(from, to).map(Some);
    }
    Ok(None)
}

/// Copies a regular file, and returns the hash of its bytes.
fn copy_file(from: &Path, to: &Path) -> Result<String, CopyError> {
    let mut reader = open_no_link(from)
        .map_err(unreadable(from))?
        .take(MAX_BYTES);
    let mut buffer = vec![0; 1 << 16];
    let mut length = reader.read(&mut buffer).map_err(unreadable(from))?;
    // Archives and Windows lose the executable bit, so content decides it.
    let is_executable = EXECUTABLE_STARTS
        .iter()
        .any(|start| buffer[..length].starts_with(start));
    let mut writer = create(to, is_executable).map_err(CopyError::Host)?;
    let mut hasher = Sha256::new();
    while length > 0 {
        hasher.update(&buffer[..length]);
        writer
            .write_all(&buffer[..length])
            .map_err(CopyError::Host)?;
        length = reader.read(&mut buffer).map_err(unreadable(from))?;
    }
    Ok(hex::encode(hasher.finalize()))
}

/// The file may have been swapped for a link or a pipe since it was looked at.
fn open_no_link(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    options.read(true).open(path)
}

fn create(path: &Path, is_executable: bool) -> io::Result<File> {
    let mut options = File::options();
    if is_executable {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    }
    options.write(true).create_new(true).open(path)
}
