//! Telling a failure of the host from a failure of one file.
//!
//! Many reads are expected to fail: a thread has gone, or a bot has removed its action file. If one
//! fails because the host is short of something, whatever follows from it is wrong. So each such
//! read goes through [`ok_or_note`], and a match calls [`check`] before it records anything. The
//! note is kept for each thread, because a match has a thread to itself.

use std::cell::Cell;
use std::io;

use crate::fault::HostFault;

thread_local! {
    static NOTED: Cell<Option<i32>> = const { Cell::new(None) };
}

/// Whether the kernel says that the host has run out of descriptors, memory or disk, or that its
/// disk has failed.
pub fn is_shortage(error: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(libc::EMFILE | libc::ENFILE | libc::ENOBUFS | libc::EIO) = error.raw_os_error() {
        return true;
    }
    matches!(
        error.kind(),
        io::ErrorKind::OutOfMemory | io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded
    )
}

/// Notes `error` if it is a shortage.
pub fn note(error: &io::Error) {
    if is_shortage(error) {
        NOTED.set(error.raw_os_error());
    }
}

/// As `Result::ok`, but a shortage is noted.
pub fn ok_or_note<T>(result: io::Result<T>) -> Option<T> {
    result.inspect_err(note).ok()
}

/// Forgets what earlier work on this thread noted.
pub fn forget() {
    NOTED.set(None);
}

/// An error if this thread has met a shortage since it last asked.
#[inline]
pub fn check() -> Result<(), HostFault> {
    match NOTED.take() {
        None => Ok(()),
        Some(code) => {
            let cause = io::Error::from_raw_os_error(code);
            Err(HostFault::cannot("read a bot's files")(cause))
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn read_failing_with(code: i32) -> Option<()> {
        ok_or_note(Err(io::Error::from_raw_os_error(code)))
    }

    #[test]
    fn only_what_a_bot_cannot_cause_is_noted() {
        for code in [libc::ENOENT, libc::ELOOP, libc::EACCES, libc::EAGAIN] {
            assert_eq!(read_failing_with(code), None);
            assert_eq!(check(), Ok(()));
        }
        for code in [libc::EMFILE, libc::ENFILE, libc::ENOMEM, libc::EIO] {
            assert_eq!(read_failing_with(code), None);
            assert!(check().is_err());
            assert_eq!(check(), Ok(()));
        }
    }
}
