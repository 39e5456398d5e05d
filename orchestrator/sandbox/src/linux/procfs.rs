//! Reading the few files of `/proc` that the meter needs.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use crate::shortage::ok_or_note;

const PAGE_BYTES: usize = 4096;
/// No record in these files is longer.
const RECORD_BYTES: usize = 64;

/// What a thread's `schedstat` file says.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SchedStat {
    /// For a thread that is on a core, this can be a tick behind.
    pub cpu: Duration,
    /// Waits for a core that have ended.
    pub waited: Duration,
    /// How many times the thread has been given a core.
    pub switches_in: u64,
}

/// What a thread's `status` file says.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ThreadStatus {
    /// A letter, as `ps` shows it.
    pub state: u8,
    /// How many threads its process has.
    pub threads: u64,
    /// Bytes that no file backs, for the whole process.
    pub memory: u64,
    /// How many descriptors its table has room for.
    pub descriptor_slots: u64,
    /// How many times the thread has left a core.
    pub switches_out: u64,
    /// How many of those were to sleep, and not to give way.
    pub sleeps: u64,
}

/// A file that the kernel writes afresh for each read. It can be kept open, for one that is read
/// often.
pub(super) struct ProcFile {
    path: PathBuf,
    keep_open: bool,
    file: Option<File>,
}

impl ProcFile {
    pub fn new(path: PathBuf, keep_open: bool) -> ProcFile {
        ProcFile {
            path,
            keep_open,
            file: None,
        }
    }

    pub fn keep_open(&mut self, keep_open: bool) {
        self.keep_open = keep_open;
        if !keep_open {
            self.file = None;
        }
    }

    /// The file's text, or `None` once its thread has gone.
    pub fn read<'a>(&mut self, buffer: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        let file = match self.file.take() {
            Some(file) => file,
            None => ok_or_note(File::open(&self.path))?,
        };
        let mut length = 0;
        loop {
            let end = length + PAGE_BYTES;
            if buffer.len() < end {
                buffer.resize(end, 0);
            }
            let read = ok_or_note(file.read_at(&mut buffer[length..end], length as u64))?;
            length += read;
            // The kernel fills a page with whole records, so a read that leaves space for another
            // was the last.
            if read < PAGE_BYTES - RECORD_BYTES {
                break;
            }
        }
        if self.keep_open {
            self.file = Some(file);
        }
        Some(&buffer[..length])
    }

    pub fn schedstat(&mut self, buffer: &mut Vec<u8>) -> Option<SchedStat> {
        let mut fields = numbers(self.read(buffer)?);
        Some(SchedStat {
            cpu: Duration::from_nanos(fields.next()?),
            waited: Duration::from_nanos(fields.next()?),
            switches_in: fields.next()?,
        })
    }

    /// The core that a thread is on, or was last on, from its `stat` file.
    pub fn core(&mut self, buffer: &mut Vec<u8>) -> Option<usize> {
        const FIELDS_FROM_NAME_TO_CORE: usize = 37;
        let text = self.read(buffer)?;
        // The name is the thread's to choose, and may hold spaces and brackets.
        let after_name = &text[memchr::memrchr(b')', text)?..];
        let mut fields = after_name.split(|&byte| byte == b' ');
        Some(numbers(fields.nth(FIELDS_FROM_NAME_TO_CORE)?).next()? as usize)
    }

    pub fn status(&mut self, buffer: &mut Vec<u8>) -> Option<ThreadStatus> {
        let text = self.read(buffer)?;
        let number = |label: &str| field(text, label).unwrap_or(0);
        let sleeps = number("\nvoluntary_ctxt_switches:");
        let kibibytes = number("\nRssAnon:") + number("\nRssShmem:") + number("\nVmSwap:");
        Some(ThreadStatus {
            state: *after(text, "\nState:\t")?.first()?,
            threads: number("\nThreads:"),
            descriptor_slots: number("\nFDSize:"),
            memory: kibibytes * 1024,
            switches_out: sleeps + number("\nnonvoluntary_ctxt_switches:"),
            sleeps,
        })
    }
}

/// The calling thread's waits for a core.
pub(super) struct OwnWaits {
    file: ProcFile,
    buffer: Vec<u8>,
    total: Option<Duration>,
}

impl OwnWaits {
    pub fn new(keep_open: bool) -> OwnWaits {
        let mut waits = OwnWaits {
            file: ProcFile::new("/proc/thread-self/schedstat".into(), keep_open),
            buffer: Vec::new(),
            total: None,
        };
        waits.since_last_reading();
        waits
    }

    /// It is `None` if this reading or the last one failed.
    pub fn since_last_reading(&mut self) -> Option<Duration> {
        let before = self.total;
        self.total = self.file.schedstat(&mut self.buffer).map(|it| it.waited);
        Some(self.total?.saturating_sub(before?))
    }
}

/// The bytes of a process's memory that no file backs, with each shared page divided among those
/// that share it. This is slow.
pub(super) fn proportional_memory(process: i32) -> Option<u64> {
    let text = ok_or_note(std::fs::read(format!("/proc/{process}/smaps_rollup")))?;
    if text.is_empty() {
        return None;
    }
    let number = |label: &str| field(&text, label).unwrap_or(0);
    let kibibytes = number("Pss_Anon:") + number("Pss_Shmem:") + number("SwapPss:");
    Some(kibibytes * 1024)
}

/// The ids of a process's threads.
pub(super) fn thread_ids(process: i32) -> Option<impl Iterator<Item = i32>> {
    let entries = ok_or_note(std::fs::read_dir(format!("/proc/{process}/task")))?;
    let names = entries.flatten().map(|entry| entry.file_name());
    Some(names.filter_map(|name| name.to_str()?.parse().ok()))
}

fn after<'a>(text: &'a [u8], label: &str) -> Option<&'a [u8]> {
    let start = memchr::memmem::find(text, label.as_bytes())?;
    Some(&text[start + label.len()..])
}

/// The first number after `label`.
pub(crate) fn field(text: &[u8], label: &str) -> Option<u64> {
    numbers(after(text, label)?).next()
}

/// Each run of digits in `text`, as a number.
pub(super) fn numbers(text: &[u8]) -> impl Iterator<Item = u64> + '_ {
    text.split(|byte| !byte.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .map(parse_digits)
}

fn parse_digits(digits: &[u8]) -> u64 {
    let mut number: u64 = 0;
    for digit in digits {
        let value = u64::from(digit - b'0');
        number = number.wrapping_mul(10).wrapping_add(value);
    }
    number
}
