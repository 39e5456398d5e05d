//! Where a bot works, and which folders it may read and write.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::disk::folder_size;
use crate::config::{Access, SandboxConfig};
use crate::workspace::{SHARED_MEMORY, Workspace};

/// The folders of one sandbox, by the paths that the bot uses.
pub(super) struct FolderLayout {
    /// The bot's writable folder. With namespaces, a tmpfs of its own is mounted there.
    pub home: PathBuf,
    /// Holds `home`, unless that is `/dev/shm`.
    pub temporary_folder: Option<TempDir>,
    /// Whether the bot's folder is to be copied to `home`, for the bot to work in.
    pub works_in_copy: bool,
    /// What it may read, beyond the system's own folders.
    pub readable: Vec<PathBuf>,
    /// The folders of the host that it may write in.
    pub writable: Vec<PathBuf>,
    /// The most that the folders that it writes in may hold, with what they start with.
    pub allowed_bytes: u64,
}

impl FolderLayout {
    pub fn new(
        config: &SandboxConfig<'_>,
        workspace: &Workspace,
        has_namespaces: bool,
        has_landlock: bool,
    ) -> io::Result<FolderLayout> {
        let is_build = config.access == Access::Build;
        let works_in_copy = match config.access {
            Access::Copy => true,
            Access::Build => false,
            // Where nothing would keep the snapshot read-only, the bot gets a copy too.
            Access::Read => !has_namespaces && !has_landlock,
        };

        let mut allowed_bytes = config.limits.disk;
        if works_in_copy || is_build {
            allowed_bytes += folder_size(config.folder, u64::MAX);
        }

        let mut readable: Vec<PathBuf> = config.program.readable.iter().cloned().collect();
        if !works_in_copy {
            readable.push(config.folder.into());
        }

        // Python's multiprocessing needs a writable /dev/shm, so the bot's tmpfs goes there if it
        // can.
        let temporary_folder = if has_namespaces && can_mount_over_shared_memory(&readable) {
            None
        } else if is_build {
            Some(workspace.folder_on_disk()?)
        } else {
            Some(workspace.folder_in_memory_if_possible(allowed_bytes)?)
        };
        let home = match &temporary_folder {
            Some(folder) => folder.path().to_path_buf(),
            None => PathBuf::from(SHARED_MEMORY),
        };

        let mut writable = Vec::new();
        if is_build {
            writable.push(config.folder.into());
        }
        if !has_namespaces {
            writable.push(home.clone());
        }

        Ok(FolderLayout {
            home,
            temporary_folder,
            works_in_copy,
            readable,
            writable,
            allowed_bytes,
        })
    }
}

/// Whether `/dev/shm` is there, and a mount on it would hide nothing that the bot must read.
fn can_mount_over_shared_memory(readable: &[PathBuf]) -> bool {
    let shared = Path::new(SHARED_MEMORY);
    shared.is_dir() && !readable.iter().any(|path| path.starts_with(shared))
}
