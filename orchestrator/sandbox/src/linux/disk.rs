//! The limit on what a bot writes.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use walkdir::WalkDir;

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

/// The bytes that `folder` counts for, or `u64::MAX` as soon as they are more than `stop_at`.
pub(super) fn folder_size(folder: &Path, stop_at: u64) -> u64 {
    let mut total: u64 = 0;
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if let Ok(metadata) = entry.metadata() {
            total = total.saturating_add(entry_size(&metadata));
        }
        if total > stop_at {
            return u64::MAX;
        }
    }
    total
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
    next_walk: Instant,
}

impl DiskCheck {
    pub fn new(tmpfs: Option<PathBuf>, folders: Vec<PathBuf>, allowed_bytes: u64) -> DiskCheck {
        DiskCheck {
            tmpfs,
            folders,
            allowed_bytes,
            next_walk: Instant::now(),
        }
    }

    /// Whether the limit is passed. Unless `must_walk`, folders are not walked soon after the last
    /// time.
    pub fn is_passed(&mut self, must_walk: bool) -> bool {
        if self.is_tmpfs_full() {
            return true;
        }
        let began = Instant::now();
        let is_walk_due = must_walk || began >= self.next_walk;
        if self.folders.is_empty() || !is_walk_due {
            return false;
        }
        let mut used: u64 = 0;
        for folder in &self.folders {
            used = used.saturating_add(folder_size(folder, self.allowed_bytes));
        }
        self.next_walk = began + WALK_SPACING * began.elapsed();
        used > self.allowed_bytes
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
