//! Stderr, held back while a full-screen view has the terminal.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

/// Messages kept back while a full-screen view has the terminal.
static HELD: Mutex<Option<Vec<u8>>> = Mutex::new(None);

/// Writes to stderr, at once or when the view closes.
pub struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut *HELD.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(held) => held.write(bytes),
            None => io::stderr().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps messages back until it is dropped.
pub struct Hold(());

impl Hold {
    pub fn begin() -> Hold {
        *HELD.lock().unwrap_or_else(PoisonError::into_inner) = Some(Vec::new());
        Hold(())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let held = HELD.lock().unwrap_or_else(PoisonError::into_inner).take();
        _ = io::stderr().write_all(&held.unwrap_or_default());
    }
}
