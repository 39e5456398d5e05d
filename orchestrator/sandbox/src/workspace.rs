//! This process's temporary folders. Each root is locked while in use, so that one left by a killed process can be
//! told from a live one and swept up.

use std::fs::File;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use tempfile::TempDir;

const PREFIX: &str = "mazearena-work-";
/// Shared memory, which is a tmpfs on Linux.
pub(super) const SHARED_MEMORY: &str = "/dev/shm";

struct Root {
    folder: TempDir,
    _lock: File,
}

/// A root on disk and one in memory, each made when first needed.
#[derive(Default)]
pub(super) struct Workspace([Mutex<Option<Root>>; 2]);

impl Workspace {
    /// A new folder. With `fast`, it is on a tmpfs if there is one that allows execution and has `room` bytes free.
    pub fn folder(&self, fast: bool, room: u64) -> io::Result<TempDir> {
        let in_memory = fast && memory_has(room);
        let mut slot = self.0[usize::from(in_memory)]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let root = match slot.take() {
            Some(root) => root,
            None if in_memory => claim(Path::new(SHARED_MEMORY))?,
            None => claim(&fs::canonicalize(std::env::temp_dir())?)?,
        };
        tempfile::Builder::new()
            .prefix("")
            .tempdir_in(slot.insert(root).folder.path())
    }
}

#[cfg(target_os = "linux")]
fn memory_has(room: u64) -> bool {
    use rustix::fs::{Access, StatVfsMountFlags, access, statvfs};
    let suits = |space: rustix::fs::StatVfs| {
        space.f_bavail.saturating_mul(space.f_frsize) > room
            && !space.f_flag.contains(StatVfsMountFlags::NOEXEC)
    };
    statvfs(SHARED_MEMORY).is_ok_and(suits) && access(SHARED_MEMORY, Access::WRITE_OK).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn memory_has(_room: u64) -> bool {
    false
}

fn claim(parent: &Path) -> io::Result<Root> {
    for entry in fs::read_dir(parent)?
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
    {
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        let lock = entry.path().join("lock");
        if is_folder && lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok())
        {
            // If this fails, the next start tries again.
            _ = fs::remove_dir_all(entry.path());
        }
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
    // It gets its name only once it is locked, so that no other process finds it free.
    let lock = File::create(folder.path().join("claim"))?;
    lock.lock()?;
    fs::rename(folder.path().join("claim"), folder.path().join("lock"))?;
    Ok(Root {
        folder,
        _lock: lock,
    })
}
