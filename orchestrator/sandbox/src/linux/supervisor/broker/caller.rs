//! Reading the arguments of a call out of the thread that made it.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Timespec, Timestamps, UTIME_NOW};
use rustix::io::{Errno, Result};

use super::call::Place;

/// A thread of the bot.
pub(super) struct Caller {
    /// Its folder in `/proc`.
    folder: PathBuf,
}

impl Caller {
    pub fn new(thread: u32) -> Caller {
        Caller {
            folder: format!("/proc/{thread}").into(),
        }
    }

    /// A path by which the supervisor reaches what the caller means by `place`.
    pub fn path_of(&self, place: Place) -> Result<PathBuf> {
        let base = match place.base {
            libc::AT_FDCWD => self.folder.join("cwd"),
            descriptor => self.folder.join(format!("fd/{descriptor}")),
        };
        if place.path == 0 {
            return Ok(base);
        }
        let mut buffer = [0; libc::PATH_MAX as usize];
        let bytes = self.read(place.path, &mut buffer)?;
        let text = CStr::from_bytes_until_nul(bytes).map_err(|_| Errno::NAMETOOLONG)?;
        if text.is_empty() {
            return Ok(base);
        }
        let path = Path::new(OsStr::from_bytes(text.to_bytes()));
        Ok(match path.strip_prefix("/proc/self") {
            Ok(own) => self.folder.join(own),
            Err(_) => base.join(path),
        })
    }

    /// The two times at `address`, or the present for 0.
    pub fn times_at(&self, address: u64) -> Result<Timestamps> {
        let mut words = [0, UTIME_NOW, 0, UTIME_NOW].map(i64::to_ne_bytes);
        if address != 0 {
            self.read(address, words.as_flattened_mut())?;
        }
        let time = |seconds, nanoseconds| Timespec {
            tv_sec: i64::from_ne_bytes(seconds),
            tv_nsec: i64::from_ne_bytes(nanoseconds),
        };
        Ok(Timestamps {
            last_access: time(words[0], words[1]),
            last_modification: time(words[2], words[3]),
        })
    }

    /// Reads the caller's memory, as far as it goes.
    fn read<'a>(&self, address: u64, buffer: &'a mut [u8]) -> Result<&'a [u8]> {
        let memory = File::open(self.folder.join("mem")).map_err(|_| Errno::PERM)?;
        let length = memory.read_at(buffer, address).map_err(|_| Errno::FAULT)?;
        Ok(&buffer[..length])
    }
}
