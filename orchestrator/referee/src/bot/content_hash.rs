//! Copies a bot's files and hashes them in one pass, so that the hash is of the bytes copied even
//! if the author is saving at that moment.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use mazearena_sandbox::HostFault;
use sha2::{Digest, Sha256};

use super::own_files::{open_own_file, read_failure};
use crate::failure::{BadBot, Failure};

/// The most bytes in one bot.
const MAX_BYTES: u64 = 1 << 30;
/// How scripts, Linux programs and macOS programs begin.
const EXECUTABLE_STARTS: [&[u8]; 3] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"];

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| read_failure(path, error)
}

/// Writing the copy of `from` is the host's part, unless its disk can't take that name.
fn unwritable(from: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::InvalidFilename | ErrorKind::InvalidInput => {
            let cause = format!("the host's disk can't take this name ({error}); rename it");
            BadBot::at(from, cause).into()
        }
        _ => HostFault(format!("can't copy {}: {error}", from.display())).into(),
    }
}

/// Refuses a bot that is too large.
pub(super) fn check_size(folder: &Path, files: &[PathBuf]) -> Result<(), BadBot> {
    let size: u64 = files
        .iter()
        .filter_map(|file| fs::symlink_metadata(folder.join(file)).ok())
        .map(|metadata| metadata.len())
        .sum();
    if size > MAX_BYTES {
        let cause = format!(
            "a bot may hold at most {}; remove what it does not need",
            ByteSize(MAX_BYTES)
        );
        return Err(BadBot::at(folder, cause));
    }
    Ok(())
}

/// Copies `files`, which are sorted, from one folder to another, and returns their content hash.
pub(super) fn copy_and_hash(from: &Path, files: &[PathBuf], to: &Path) -> Result<String, Failure> {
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
fn copy_entry(from: &Path, to: &Path) -> Result<Option<String>, Failure> {
    let kind = fs::symlink_metadata(from)
        .map_err(unreadable(from))?
        .file_type();
    if kind.is_dir() {
        fs::create_dir_all(to).map_err(unwritable(from))?;
        return Ok(Some("folder".into()));
    }
    #[cfg(unix)]
    if kind.is_symlink() {
        let target = fs::read_link(from).map_err(unreadable(from))?;
        std::os::unix::fs::symlink(&target, to).map_err(unwritable(from))?;
        return Ok(Some(format!("link {}", target.display())));
    }
    if kind.is_file() {
        return copy_file(from, to).map(Some);
    }
    Ok(None)
}

/// Copies a regular file, and returns the hash of its bytes.
fn copy_file(from: &Path, to: &Path) -> Result<String, Failure> {
    let mut reader = open_own_file(from)?.take(MAX_BYTES);
    let mut buffer = vec![0; 1 << 16];
    let mut length = reader.read(&mut buffer).map_err(unreadable(from))?;
    // Archives and Windows lose the executable bit, so content decides it.
    let is_executable = EXECUTABLE_STARTS
        .iter()
        .any(|start| buffer[..length].starts_with(start));
    let mut writer = create(to, is_executable).map_err(unwritable(from))?;
    let mut hasher = Sha256::new();
    while length > 0 {
        hasher.update(&buffer[..length]);
        writer
            .write_all(&buffer[..length])
            .map_err(unwritable(from))?;
        length = reader.read(&mut buffer).map_err(unreadable(from))?;
    }
    Ok(hex::encode(hasher.finalize()))
}

fn create(path: &Path, is_executable: bool) -> io::Result<File> {
    let mut options = File::options();
    if is_executable {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    }
    options.write(true).create_new(true).open(path)
}
