//! Stderr, held back while a full-screen view has the terminal.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The messages that are being held back, or `None` while no view has the terminal.
static HELD: Mutex<Option<Vec<u8>>> = Mutex::new(None);

fn lock_held() -> MutexGuard<'static, Option<Vec<u8>>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A writer to stderr, which writes at once or else when the view closes.
pub struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut *lock_held() {
            Some(held) => held.write(bytes),
            None => io::stderr().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A guard that holds messages back until it is dropped.
pub(super) struct StderrHold(());

impl StderrHold {
    pub fn begin() -> StderrHold {
        *lock_held() = Some(Vec::new());
        StderrHold(())
    }
}

impl Drop for StderrHold {
    fn drop(&mut self) {
        let held = lock_held().take().unwrap_or_default();
        _ = io::stderr().write_all(&held);
    }
}
