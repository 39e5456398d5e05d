//! The few files of `/proc` that the clock reads, kept open because it reads them often.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

pub(super) struct ProcFile {
    path: PathBuf,
    keep_open: bool,
    file: Option<File>,
}

/// `schedstat`
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Schedule {
    /// For a thread that is on a core, this can be a tick behind.
    pub cpu: Duration,
    /// Waits for a core that have ended.
    pub waited: Duration,
    /// How many times the thread has been given a core.
    pub arrivals: u64,
}

/// `status`
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Status {
    pub state: u8,
    pub threads: u64,
    /// Bytes that no file backs, for the whole process.
    pub memory: u64,
    /// How many times the thread has left a core.
    pub departures: u64,
    /// How many of those were to sleep, and not to give way.
    pub sleeps: u64,
}

impl ProcFile {
    pub fn new(path: PathBuf, keep_open: bool) -> ProcFile {
        ProcFile {
            path,
            keep_open,
            file: None,
        }
    }

    /// The file's text, or `None` once its thread has gone.
    pub fn read<'a>(&mut self, buffer: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        const PAGE: usize = 4096;
        let file = self.file.take().or_else(|| File::open(&self.path).ok())?;
        let mut length = 0;
        loop {
            buffer.resize(buffer.len().max(length + PAGE), 0);
            let read = file
                .read_at(&mut buffer[length..length + PAGE], length as u64)
                .ok()?;
            length += read;
            // The kernel fills a page with whole records, so a read that leaves room for more was the last.
            if read < PAGE - 64 {
                self.file = self.keep_open.then_some(file);
                return Some(&buffer[..length]);
            }
        }
    }

    pub fn schedule(&mut self, buffer: &mut Vec<u8>) -> Option<Schedule> {
        let mut fields = numbers(self.read(buffer)?);
        let cpu = Duration::from_nanos(fields.next()?);
        let waited = Duration::from_nanos(fields.next()?);
        Some(Schedule {
            cpu,
            waited,
            arrivals: fields.next()?,
        })
    }

    pub fn status(&mut self, buffer: &mut Vec<u8>) -> Option<Status> {
        let text = self.read(buffer)?;
        let number = |label: &str| field(text, label).unwrap_or(0);
        let sleeps = number("\nvoluntary_ctxt_switches:");
        Some(Status {
            state: *after(text, "\nState:\t")?.first()?,
            threads: number("\nThreads:"),
            memory: (number("\nRssAnon:") + number("\nRssShmem:") + number("\nVmSwap:")) << 10,
            departures: sleeps + number("\nnonvoluntary_ctxt_switches:"),
            sleeps,
        })
    }
}

fn after<'a>(text: &'a [u8], label: &str) -> Option<&'a [u8]> {
    memchr::memmem::find(text, label.as_bytes()).map(|at| &text[at + label.len()..])
}

/// The first number after `label`.
pub(super) fn field(text: &[u8], label: &str) -> Option<u64> {
    numbers(after(text, label)?).next()
}

pub(super) fn numbers(text: &[u8]) -> impl Iterator<Item = u64> + '_ {
    let words = text
        .split(|byte| !byte.is_ascii_digit())
        .filter(|word| !word.is_empty());
    words.map(|word| {
        word.iter().fold(0, |number: u64, digit| {
            number
                .wrapping_mul(10)
                .wrapping_add(u64::from(digit - b'0'))
        })
    })
}
