//! The limit on what a bot writes.

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::full_disk::{self, FULL_BYTES};
use crate::folders;
use crate::limits::Limit;
use crate::shortage::{self, is_shortage};

/// Space past the disk limit, so that passing it can be told from reaching it.
const MARGIN_BYTES: u64 = 1 << 16;
/// What an empty file counts for.
const ENTRY_BYTES: u64 = 4096;
/// The unit of a file's count of blocks.
const BLOCK_BYTES: u64 = 512;
/// Walks are this many times as far apart as the last one took.
const WALK_SPACING: u32 = 20;

/// The size at which the kernel refuses to write, for a bot that is allowed `allowed_bytes`.
pub(super) fn hard_limit(allowed_bytes: u64) -> u64 {
    allowed_bytes + MARGIN_BYTES
}

/// The mount options of a tmpfs for a bot that is allowed `allowed_bytes`.
pub(super) fn tmpfs_options(allowed_bytes: u64) -> String {
    let size = hard_limit(allowed_bytes);
    let entries = size / ENTRY_BYTES;
    format!("size={size},nr_inodes={entries},mode=700")
}

/// The bytes that `top` and all beneath it count for, or `u64::MAX` as soon as they are more than
/// `stop_at`.
pub(super) fn folder_size(top: &Path, stop_at: u64) -> io::Result<u64> {
    let mut total: u64 = 0;
    for entry in folders::walk(top) {
        let metadata = entry.and_then(|entry| entry.metadata());
        match metadata.map_err(folders::cause_of) {
            Ok(metadata) => total = total.saturating_add(entry_size(&metadata)),
            Err(error) if has_gone(&error) => {}
            Err(error) => return Err(error),
        }
        if total > stop_at {
            return Ok(u64::MAX);
        }
    }
    Ok(total)
}

/// Whether an entry was removed or replaced during the walk.
fn has_gone(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

fn entry_size(metadata: &Metadata) -> u64 {
    let stored = metadata.blocks() * BLOCK_BYTES;
    let size = metadata.len().max(stored).max(1);
    size.next_multiple_of(ENTRY_BYTES)
}

/// The check of one bot's disk limit.
pub(super) struct DiskCheck {
    /// A tmpfs of the bot's own, which knows how full it is.
    tmpfs: Option<PathBuf>,
    /// Folders of the host, which must be walked.
    folders: Vec<PathBuf>,
    allowed_bytes: u64,
    /// The room that must be left on their disk, for a failure to be the program's own.
    needed_room: u64,
    /// The most that a walk has found in them.
    most_used_bytes: u64,
    /// The first of them whose disk was found full at a walk.
    found_full: Option<PathBuf>,
    next_walk: Instant,
}

impl DiskCheck {
    pub fn new(
        tmpfs: Option<PathBuf>,
        folders: Vec<PathBuf>,
        allowed_bytes: u64,
        needed_room: u64,
    ) -> DiskCheck {
        DiskCheck {
            tmpfs,
            folders,
            allowed_bytes,
            needed_room,
            most_used_bytes: 0,
            found_full: None,
            next_walk: Instant::now(),
        }
    }

    /// The limit that is passed, if one is. Unless `must_walk`, folders are not walked soon after
    /// the last time.
    pub fn passed_limit(&mut self, must_walk: bool) -> Option<Limit> {
        if self.is_tmpfs_full() {
            return Some(Limit::Disk);
        }
        let began = Instant::now();
        let is_walk_due = must_walk || began >= self.next_walk;
        if self.folders.is_empty() || !is_walk_due {
            return None;
        }
        let walked = self.walk();
        self.next_walk = began + WALK_SPACING * began.elapsed();
        match walked {
            Ok(()) if self.most_used_bytes > self.allowed_bytes => Some(Limit::Disk),
            Ok(()) => self.has_filled_disk().then_some(Limit::HostsDisk),
            Err(error) if is_shortage(&error) => {
                shortage::note(&error);
                None
            }
            Err(_) => Some(Limit::UnreadableFolder),
        }
    }

    fn walk(&mut self) -> io::Result<()> {
        let mut used_bytes: u64 = 0;
        for folder in &self.folders {
            let size = folder_size(folder, self.allowed_bytes)?;
            used_bytes = used_bytes.saturating_add(size);
            if full_disk::has_less_than(folder, FULL_BYTES) {
                self.found_full.get_or_insert_with(|| folder.clone());
            }
        }
        self.most_used_bytes = self.most_used_bytes.max(used_bytes);
        Ok(())
    }

    fn has_filled_disk(&self) -> bool {
        let is_hoard = |folder: &PathBuf| full_disk::is_hoard(folder, self.most_used_bytes);
        self.found_full.as_ref().is_some_and(is_hoard)
    }

    /// For a program that has ended: a folder of the host in which it may have lacked room, through
    /// no greed of its own. A disk that is only nearly full counts if the program `seems_harmed`.
    pub fn full_folder(&self, seems_harmed: bool) -> Option<&Path> {
        let is_short = |folder: &&PathBuf| {
            full_disk::has_less_than(folder, self.needed_room)
                || full_disk::refuses(folder, self.needed_room)
        };
        let mut folders = self.folders.iter().filter(|_| seems_harmed);
        let folder = self
            .found_full
            .as_ref()
            .or_else(|| folders.find(is_short))?;
        (!full_disk::is_hoard(folder, self.most_used_bytes)).then_some(folder)
    }

    fn is_tmpfs_full(&self) -> bool {
        let Some(tmpfs) = &self.tmpfs else {
            return false;
        };
        let Ok(space) = rustix::fs::statvfs(tmpfs) else {
            return false;
        };
        let used = (space.f_blocks - space.f_bfree) * space.f_frsize;
        used > self.allowed_bytes || space.f_ffree == 0
    }
}
