//! This process's temporary folders.
//!
//! They are made beneath a root that is locked while in use, so that a root left by a killed
//! process can be told from a live one and removed.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use crate::folders::{self, TemporaryFolder};

const ROOT_PREFIX: &str = "mazearena-work-";
const LOCK_FILE: &str = "lock";
/// Shared memory, which is a tmpfs on Linux.
#[cfg(target_os = "linux")]
pub(crate) const SHARED_MEMORY: &str = "/dev/shm";

/// The source of temporary folders: a root on disk and one in memory, each made when first needed.
#[derive(Default)]
pub(crate) struct Workspace {
    on_disk: Mutex<Option<Root>>,
    #[cfg(target_os = "linux")]
    in_memory: Mutex<Option<Root>>,
}

impl Workspace {
    /// A new folder in the system's temporary folder.
    pub fn folder_on_disk(&self) -> io::Result<TemporaryFolder> {
        new_folder(&self.on_disk, || dunce::canonicalize(std::env::temp_dir()))
    }

    /// A new folder on a tmpfs, if there is one that allows execution and has `bytes` free.
    /// Otherwise it is on disk.
    #[cfg(target_os = "linux")]
    pub fn folder_in_memory_if_possible(&self, bytes: u64) -> io::Result<TemporaryFolder> {
        if shared_memory_can_hold(bytes) {
            new_folder(&self.in_memory, || Ok(SHARED_MEMORY.into()))
        } else {
            self.folder_on_disk()
        }
    }
}

/// Makes a folder beneath the root in `slot`. If there is none yet, it is made in `parent`.
fn new_folder(
    slot: &Mutex<Option<Root>>,
    parent: fn() -> io::Result<PathBuf>,
) -> io::Result<TemporaryFolder> {
    let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
    let root = match &mut *slot {
        Some(root) => root,
        empty => empty.insert(Root::create(&parent()?)?),
    };
    let folder = tempfile::Builder::new()
        .prefix("")
        .tempdir_in(root.folder.path())?;
    Ok(folder.into())
}

#[cfg(target_os = "linux")]
fn shared_memory_can_hold(bytes: u64) -> bool {
    use rustix::fs::{Access, access, statvfs};

    let Ok(space) = statvfs(SHARED_MEMORY) else {
        return false;
    };
    let free = space.f_bavail.saturating_mul(space.f_frsize);
    free > bytes
        && allows_execution(Path::new(SHARED_MEMORY))
        && access(SHARED_MEMORY, Access::WRITE_OK).is_ok()
}

/// Whether programs can be run from the file system of `folder`.
#[cfg(target_os = "linux")]
pub(crate) fn allows_execution(folder: &Path) -> bool {
    use rustix::fs::{StatVfsMountFlags, statvfs};

    statvfs(folder).is_ok_and(|space| !space.f_flag.contains(StatVfsMountFlags::NOEXEC))
}

/// A private folder that this process has locked.
struct Root {
    /// It is dropped first, since Windows may not remove a file that is open.
    _lock: File,
    folder: TemporaryFolder,
}

impl Root {
    fn create(parent: &Path) -> io::Result<Root> {
        remove_abandoned_roots(parent)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(ROOT_PREFIX).tempdir_in(parent)?;

        // The file gets its name only once it is locked, so that no other process finds it free.
        let unnamed = folder.path().join("claim");
        let lock = File::create(&unnamed)?;
        lock.lock()?;
        fs::rename(unnamed, folder.path().join(LOCK_FILE))?;
        Ok(Root {
            folder: folder.into(),
            _lock: lock,
        })
    }
}

fn remove_abandoned_roots(parent: &Path) -> io::Result<()> {
    for entry in fs::read_dir(parent)?.flatten() {
        let is_root = entry.file_name().to_string_lossy().starts_with(ROOT_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_root && is_abandoned(&entry.path()) {
            // If this fails, the next start tries again.
            _ = folders::remove(&entry.path());
        }
    }
    Ok(())
}

fn is_abandoned(root: &Path) -> bool {
    let lock = root.join(LOCK_FILE);
    lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok())
}
