//! Does for a bot, inside its own folders, what the sandbox can't let it do itself.

use std::ffi::OsString;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{
    AtFlags, CWD, Mode, OFlags, RenameFlags, chmod, linkat, open, renameat_with, unlink, utimensat,
};
use rustix::io::{Errno, Result};

use super::call::{Change, MoveKind, Place};
use super::caller::Caller;
use super::listener::Answer;
use crate::workspace::SHARED_MEMORY;

/// The folders in which a bot may write.
pub(in crate::linux::supervisor) struct OwnFolders {
    writable: Vec<PathBuf>,
    /// Where its entries of `/dev/shm` really go, if it has no such folder of its own. Semaphores
    /// are made there, and so Python's `multiprocessing` needs one.
    shared_memory: Option<PathBuf>,
}

/// A name in a folder that has been opened, and found to be the bot's own.
struct OwnEntry {
    folder: OwnedFd,
    name: OsString,
}

impl OwnFolders {
    pub fn new<'a>(
        writable: impl Iterator<Item = &'a Path>,
        shared_memory: Option<&Path>,
    ) -> io::Result<OwnFolders> {
        Ok(OwnFolders {
            writable: writable.map(fs::canonicalize).collect::<io::Result<_>>()?,
            shared_memory: shared_memory.map(Path::to_path_buf),
        })
    }

    pub(super) fn change(&self, caller: &Caller, place: Place, change: Change) -> Answer {
        Answer::Done(self.try_to_change(caller, place, change))
    }

    fn try_to_change(&self, caller: &Caller, place: Place, change: Change) -> Result<()> {
        let flags = if place.follows_link {
            OFlags::empty()
        } else {
            OFlags::NOFOLLOW
        };
        let file = self.open_own(&caller.path_of(place)?, flags)?;
        let path = path_of_descriptor(&file);
        match change {
            Change::Mode(mode) => chmod(path, Mode::from_raw_mode(mode & 0o777)),
            // All that it has belongs to one user.
            Change::Owner => Ok(()),
            Change::Times(address) => {
                utimensat(CWD, path, &caller.times_at(address)?, AtFlags::empty())
            }
        }
    }

    /// Renames or links, if both names are the bot's own. Anything else is left to Landlock.
    pub(super) fn relocate(
        &self,
        caller: &Caller,
        from: Place,
        to: Place,
        kind: MoveKind,
    ) -> Answer {
        let (Some(from), Some(to)) = (self.own_entry(caller, from), self.own_entry(caller, to))
        else {
            return Answer::Proceed;
        };
        let harmless = RenameFlags::NOREPLACE | RenameFlags::EXCHANGE;
        Answer::Done(match kind {
            MoveKind::Link(0) => {
                linkat(from.folder, from.name, to.folder, to.name, AtFlags::empty())
            }
            MoveKind::Rename(flags) if flags & !harmless.bits() == 0 => {
                let flags = RenameFlags::from_bits_retain(flags);
                renameat_with(from.folder, from.name, to.folder, to.name, flags)
            }
            _ => return Answer::Proceed,
        })
    }

    /// Opens an entry of `/dev/shm` for reading and writing. Any other file is left to Landlock.
    pub(super) fn open_shared(&self, caller: &Caller, place: Place, flags: u32) -> Answer {
        let Some(path) = self.shared_entry(caller, place) else {
            return Answer::Proceed;
        };
        let asked =
            OFlags::from_bits_retain(flags) & (OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC);
        let always = OFlags::RDWR | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        match open(path, asked | always, Mode::RUSR | Mode::WUSR) {
            Ok(file) => Answer::Opened(file),
            Err(error) => Answer::Done(Err(error)),
        }
    }

    /// Removes an entry of `/dev/shm`. Any other file is left to Landlock.
    pub(super) fn remove_shared(&self, caller: &Caller, place: Place) -> Answer {
        match self.shared_entry(caller, place) {
            Some(path) => Answer::Done(unlink(path)),
            None => Answer::Proceed,
        }
    }

    /// Where `place` really is, if it names an entry of `/dev/shm`.
    fn shared_entry(&self, caller: &Caller, place: Place) -> Option<PathBuf> {
        self.redirect(&caller.path_of(place).ok()?)
    }

    fn redirect(&self, path: &Path) -> Option<PathBuf> {
        if path.parent()? != Path::new(SHARED_MEMORY) {
            return None;
        }
        Some(self.shared_memory.as_ref()?.join(path.file_name()?))
    }

    fn own_entry(&self, caller: &Caller, place: Place) -> Option<OwnEntry> {
        let path = caller.path_of(place).ok()?;
        let path = self.redirect(&path).unwrap_or(path);
        Some(OwnEntry {
            folder: self.open_own(path.parent()?, OFlags::DIRECTORY).ok()?,
            name: path.file_name()?.into(),
        })
    }

    /// Takes hold of a file, and then asks the kernel where it is. The bot can't move it out of its
    /// folders afterwards.
    fn open_own(&self, path: &Path, flags: OFlags) -> Result<OwnedFd> {
        let file = open(path, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let real = fs::read_link(path_of_descriptor(&file)).map_err(|_| Errno::PERM)?;
        if self.writable.iter().any(|folder| real.starts_with(folder)) {
            Ok(file)
        } else {
            Err(Errno::PERM)
        }
    }
}

fn path_of_descriptor(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}
