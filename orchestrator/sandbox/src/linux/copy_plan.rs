//! Chooses how much of a bot's folder is copied for it to work in.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::disk::folder_size;

/// What a link or a folder in a copy counts for.
const ENTRY_BYTES: u64 = 8192;
/// Past this many, a folder that is too large is no longer copied in part, since that takes time.
const MOST_ENTRIES: u64 = 256;
/// Old logs get this much more room, since a bot is likely to write on in them.
const MOST_LOG_BYTES: u64 = 64 << 20;

/// How a bot's folder is copied.
#[derive(Default)]
pub(super) struct CopyPlan {
    /// The files and folders that are not copied, relative to the bot's folder.
    pub too_large: Vec<PathBuf>,
    copied_bytes: u64,
    log_bytes: u64,
    /// How many entries have been found too large to copy whole.
    large_entries: u64,
}

impl CopyPlan {
    /// Copies the smallest entries of `folder`, up to `most` bytes.
    pub fn new(folder: &Path, most: u64) -> io::Result<CopyPlan> {
        let mut plan = CopyPlan::default();
        plan.add_entries(folder, Path::new(""), most)?;
        Ok(plan)
    }

    /// What the copy counts for against the limit on disk.
    pub fn bytes(&self) -> u64 {
        self.copied_bytes + self.log_bytes + ENTRY_BYTES * (self.large_entries + 1)
    }

    fn add_entries(&mut self, top: &Path, inner: &Path, most: u64) -> io::Result<()> {
        // The folder is closed before its entries are walked, which spares a descriptor.
        let mut entries = Vec::new();
        for entry in fs::read_dir(top.join(inner))? {
            entries.push(inner.join(entry?.file_name()));
        }
        let mut sized = Vec::new();
        for entry in entries {
            sized.push((folder_size(&top.join(&entry), most)?, entry));
        }
        sized.sort();

        for (size, entry) in sized {
            if size <= most - self.copied_bytes {
                self.copied_bytes += size;
                continue;
            }
            if self.add_if_log(&top.join(&entry))? {
                continue;
            }
            self.large_entries += 1;
            if self.can_copy_in_part(&top.join(&entry))? {
                self.add_entries(top, &entry, most)?;
            } else {
                self.too_large.push(entry);
            }
        }
        Ok(())
    }

    /// Says whether `path` is a log for which there is room.
    fn add_if_log(&mut self, path: &Path) -> io::Result<bool> {
        if path.extension().is_none_or(|suffix| suffix != "log") {
            return Ok(false);
        }
        let size = folder_size(path, MOST_LOG_BYTES)?;
        let has_room = size <= MOST_LOG_BYTES - self.log_bytes;
        if has_room {
            self.log_bytes += size;
        }
        Ok(has_room)
    }

    /// A script may lie beside a large file, and still want to write there.
    fn can_copy_in_part(&self, path: &Path) -> io::Result<bool> {
        if !path.symlink_metadata()?.is_dir() {
            return Ok(false);
        }
        let room = MOST_ENTRIES.saturating_sub(self.large_entries) as usize;
        Ok(fs::read_dir(path)?.nth(room).is_none())
    }
}
