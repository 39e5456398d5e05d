//! Where a bot works, and which folders it may read and write.

use std::io;
use std::path::{Path, PathBuf};

use super::copy_plan::CopyPlan;
use super::disk::folder_size;
use super::full_disk;
use crate::config::{Access, SandboxConfig};
use crate::folders::TemporaryFolder;
use crate::workspace::{SHARED_MEMORY, Workspace, allows_execution};

/// The working folder of a bot that has [`Access::Read`], inside its home.
const WORKING_FOLDER: &str = "bot-folder";
/// How much of such a bot's folder is copied for each match.
const MOST_COPIED_TO_READ: u64 = 4 << 20;
/// How much of any other bot's is. It is enough for the largest snapshot.
const MOST_COPIED_TO_WRITE: u64 = 5 << 28;

/// The folders of one sandbox, by the paths that the bot uses.
pub(super) struct FolderLayout {
    /// The bot's writable folder. With namespaces, a tmpfs of its own is mounted there.
    pub home: PathBuf,
    /// Holds `home`, unless that is `/dev/shm`.
    pub temporary_folder: Option<TemporaryFolder>,
    pub working_folder: PathBuf,
    /// Present if the working folder is a copy of the bot's.
    pub copy: Option<CopyPlan>,
    /// What it may read, beyond the system's own folders.
    pub readable: Vec<PathBuf>,
    /// The folders of the host that it may write in.
    pub writable: Vec<PathBuf>,
    /// The most that it may add to them.
    pub added_bytes: u64,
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
        let is_original_protected = has_namespaces || has_landlock;
        let mut copy = match config.access {
            Access::Build => None,
            Access::Read if is_original_protected => {
                Some(CopyPlan::new(config.folder, MOST_COPIED_TO_READ)?)
            }
            Access::Read | Access::Copy => {
                Some(CopyPlan::new(config.folder, MOST_COPIED_TO_WRITE)?)
            }
        };
        let starting_bytes = match &copy {
            Some(copy) => copy.bytes(),
            None => folder_size(config.folder, u64::MAX)?,
        };
        let mut added_bytes = config.limits.disk;
        if is_build {
            added_bytes = added_bytes.min(full_disk::share_for_build(config.folder));
        }
        let allowed_bytes = added_bytes + starting_bytes;

        let mut readable: Vec<PathBuf> = config.program.readable.iter().cloned().collect();
        readable.push(config.folder.into());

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

        let can_run_copy = has_namespaces || allows_execution(&home);
        if config.access == Access::Read && is_original_protected && !can_run_copy {
            copy = None;
        }
        let working_folder = match (&copy, config.access) {
            (None, _) => config.folder.into(),
            // Some tools won't take `$TMPDIR` itself for a project's folder.
            (Some(_), Access::Read) => home.join(WORKING_FOLDER),
            (Some(_), _) => home.clone(),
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
            working_folder,
            copy,
            readable,
            writable,
            added_bytes,
            allowed_bytes,
        })
    }
}

/// Whether `/dev/shm` is there, and a mount on it would hide nothing that the bot must read.
fn can_mount_over_shared_memory(readable: &[PathBuf]) -> bool {
    let shared = Path::new(SHARED_MEMORY);
    shared.is_dir() && !readable.iter().any(|path| path.starts_with(shared))
}
