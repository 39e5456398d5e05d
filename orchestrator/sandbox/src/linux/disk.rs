//! The limit on what a bot writes.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use walkdir::WalkDir;

/// Room past the disk limit, so that passing it can be told from reaching it.
pub(super) const DISK_MARGIN: u64 = 1 << 16;
/// What an empty file counts for.
pub(super) const ENTRY_BYTES: u64 = 4096;

/// How the disk limit is checked.
pub(super) struct DiskCheck {
    /// A tmpfs of the bot's own.
    pub mounted: Option<PathBuf>,
    pub walked: Vec<PathBuf>,
    pub allowed: u64,
    pub next_walk: Instant,
}

pub(super) fn folder_size(folder: &Path, stop_at: u64) -> u64 {
    let entries = WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.metadata().ok());
    let mut sizes = entries.map(|entry| {
        entry
            .len()
            .max(entry.blocks() * 512)
            .max(1)
            .next_multiple_of(ENTRY_BYTES)
    });
    let total = sizes.try_fold(0u64, |total, size| {
        Some(total.saturating_add(size)).filter(|&total| total <= stop_at)
    });
    total.unwrap_or(u64::MAX)
}

impl DiskCheck {
    pub fn is_passed(&mut self, thorough: bool) -> bool {
        let is_full = |space: rustix::fs::StatVfs| {
            (space.f_blocks - space.f_bfree) * space.f_frsize > self.allowed || space.f_ffree == 0
        };
        if self
            .mounted
            .as_ref()
            .is_some_and(|home| rustix::fs::statvfs(home).is_ok_and(is_full))
        {
            return true;
        }
        let began = Instant::now();
        if self.walked.is_empty() || (began < self.next_walk && !thorough) {
            return false;
        }
        let used = self.walked.iter().fold(0u64, |used, folder| {
            used.saturating_add(folder_size(folder, self.allowed))
        });
        self.next_walk = began + 20 * began.elapsed();
        used > self.allowed
    }
}
