//! The kernel's evidence that a program failed because the host's disk was full.

use std::path::Path;

use rustix::fs::{FallocateFlags, StatVfs, fallocate, statvfs};

use crate::shortage::is_shortage;

/// A disk with less room than this is full.
pub(super) const FULL_BYTES: u64 = 1 << 20;
/// The same for files.
const FULL_ENTRIES: u64 = 16;
/// A build that fails often removes what it was writing, so a disk that is left with less room than
/// this is taken to have been full.
pub(super) const BUILD_BYTES: u64 = 256 << 20;
/// A program that has itself written this much is to blame for a full disk.
const HOARD_BYTES: u64 = 1 << 30;

/// Whether the disk of `folder` has less room than `bytes`. Of a small disk, half is enough.
pub(super) fn has_less_than(folder: &Path, bytes: u64) -> bool {
    let Ok(space) = statvfs(folder) else {
        return false;
    };
    let lacks_entries = space.f_files > 0 && space.f_favail < FULL_ENTRIES;
    lacks_entries || free_bytes(&space) < bytes.min(half_of_disk(&space))
}

/// Whether the kernel refuses a new file of `bytes` in `folder`. Only this shows a user's quota.
pub(super) fn refuses(folder: &Path, bytes: u64) -> bool {
    let bytes = at_most_half(folder, bytes);
    let allocated = tempfile::tempfile_in(folder)
        .and_then(|file| Ok(fallocate(file, FallocateFlags::KEEP_SIZE, 0, bytes)?));
    allocated.is_err_and(|error| is_shortage(&error))
}

/// Whether a program that has `written` so much has taken more than its share of the disk.
pub(super) fn is_hoard(folder: &Path, written: u64) -> bool {
    written >= at_most_half(folder, HOARD_BYTES)
}

/// The most that one build may add to the disk of `folder`, so that it is stopped while there is
/// still room for everybody else.
pub(super) fn share_for_build(folder: &Path) -> u64 {
    let Ok(space) = statvfs(folder) else {
        return u64::MAX;
    };
    let hoard = HOARD_BYTES.min(half_of_disk(&space));
    (free_bytes(&space) / 2).max(hoard).max(BUILD_BYTES)
}

/// Whether a program's `output` has the system's words for a write that found no room.
pub(super) fn is_complained_of(output: &str) -> bool {
    let output = output.to_lowercase();
    output.contains("no space left on device") || output.contains("disk quota exceeded")
}

fn at_most_half(folder: &Path, bytes: u64) -> u64 {
    match statvfs(folder) {
        Ok(space) => bytes.min(half_of_disk(&space)),
        Err(_) => bytes,
    }
}

fn half_of_disk(space: &StatVfs) -> u64 {
    space.f_blocks.saturating_mul(space.f_frsize) / 2
}

fn free_bytes(space: &StatVfs) -> u64 {
    space.f_bavail.saturating_mul(space.f_frsize)
}
