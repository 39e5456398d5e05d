//! A copy of a log, which another thread reads as it is written.

use std::io;
use std::io::Read;
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use mazearena_referee::log::Sink;

/// A sink that passes the log on, and sends a copy: a new stream for each attempt at the match.
pub(super) struct LogTee<'a> {
    inner: &'a mut (dyn Sink + Send),
    attempts: Sender<LogStream>,
    /// Where this attempt's copy goes, for as long as anything reads it.
    copy: Option<Sender<Vec<u8>>>,
}

impl<'a> LogTee<'a> {
    pub fn new(inner: &'a mut (dyn Sink + Send), attempts: Sender<LogStream>) -> LogTee<'a> {
        LogTee {
            inner,
            attempts,
            copy: None,
        }
    }
}

impl Sink for LogTee<'_> {
    fn begin(&mut self) -> io::Result<()> {
        let (copy, chunks) = mpsc::channel();
        let stream = LogStream {
            chunks,
            chunk: io::Cursor::default(),
        };
        self.copy = match self.attempts.send(stream) {
            Ok(()) => Some(copy),
            Err(_) => None,
        };
        self.inner.begin()
    }

    fn write(&mut self, lines: &[u8], flush: bool) -> io::Result<()> {
        if let Some(copy) = &self.copy {
            let sent = copy.send(lines.into());
            if sent.is_err() {
                self.copy = None;
            }
        }
        self.inner.write(lines, flush)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.copy = None;
        self.inner.finish()
    }

    fn patience(&self) -> Duration {
        Duration::from_millis(20)
    }
}

/// The log of one attempt at a match. Reading it waits for more to be written.
pub(super) struct LogStream {
    chunks: Receiver<Vec<u8>>,
    chunk: io::Cursor<Vec<u8>>,
}

impl Read for LogStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.chunk.read(buffer)?;
            if length > 0 {
                return Ok(length);
            }
            let Ok(chunk) = self.chunks.recv() else {
                return Ok(0);
            };
            self.chunk = io::Cursor::new(chunk);
        }
    }
}
