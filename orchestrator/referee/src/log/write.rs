//! Writing a log: lines into a buffer, and the buffer into a sink.

use std::fs::File;
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mazearena_games::Action;
use mazearena_games::json::Append;
use zstd::stream::write::Encoder;

use super::{Header, MatchResult, Step};

const BUFFER_BYTES: usize = 1 << 15;

/// Where a log goes.
pub trait Sink {
    /// Starts a log. It is called again when a void match is played afresh, and must then drop what
    /// it has.
    fn begin(&mut self) -> io::Result<()>;
    /// Takes whole lines. With `flush`, they should be readable even if this process is killed.
    fn write(&mut self, lines: &[u8], flush: bool) -> io::Result<()>;
    /// Ends the log.
    fn finish(&mut self) -> io::Result<()>;
    /// How long a line may wait before it is flushed.
    fn patience(&self) -> Duration {
        Duration::from_secs(1)
    }
}

fn encoder<W: Write>(writer: W) -> io::Result<Encoder<'static, W>> {
    let mut encoder = Encoder::new(writer, 1)?;
    // Steps repeat only their near neighbours, and small tables are quick to set up and stay in
    // cache.
    encoder.window_log(16)?;
    encoder.set_parameter(zstd::zstd_safe::CParameter::HashLog(12))?;
    encoder.include_checksum(true)?;
    Ok(encoder)
}

fn not_begun() -> io::Error {
    io::Error::other("the log was not begun")
}

enum LogFile {
    Plain(File),
    Compressed(Encoder<'static, File>),
}

/// A log file, compressed if its name ends in `.zst`.
pub struct FileSink {
    path: PathBuf,
    open: Option<LogFile>,
}

impl FileSink {
    /// The file is made when the match begins.
    pub fn new(path: &Path) -> FileSink {
        FileSink {
            path: path.into(),
            open: None,
        }
    }
}

impl Sink for FileSink {
    fn begin(&mut self) -> io::Result<()> {
        let file = File::create(&self.path)?;
        let is_compressed = self
            .path
            .extension()
            .is_some_and(|suffix| suffix.eq_ignore_ascii_case("zst"));
        self.open = Some(if is_compressed {
            LogFile::Compressed(encoder(file)?)
        } else {
            LogFile::Plain(file)
        });
        Ok(())
    }

    fn write(&mut self, lines: &[u8], flush: bool) -> io::Result<()> {
        match self.open.as_mut().ok_or_else(not_begun)? {
            LogFile::Plain(file) => file.write_all(lines),
            LogFile::Compressed(encoder) => {
                encoder.write_all(lines)?;
                if flush {
                    encoder.flush()?;
                }
                Ok(())
            }
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        match self.open.take() {
            Some(LogFile::Compressed(encoder)) => encoder.finish().map(drop),
            _ => Ok(()),
        }
    }
}

/// A compressed log in memory.
#[derive(Default)]
pub struct MemorySink {
    encoder: Option<Encoder<'static, Vec<u8>>>,
    /// The log, once it is finished.
    pub bytes: Vec<u8>,
}

impl Sink for MemorySink {
    fn begin(&mut self) -> io::Result<()> {
        self.encoder = Some(encoder(Vec::new())?);
        Ok(())
    }

    fn write(&mut self, lines: &[u8], _flush: bool) -> io::Result<()> {
        self.encoder
            .as_mut()
            .ok_or_else(not_begun)?
            .write_all(lines)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.bytes = self.encoder.take().ok_or_else(not_begun)?.finish()?;
        Ok(())
    }
}

/// Appends a step's line. It is written by hand because a fast match spends much of its time here.
pub(super) fn append_step(out: &mut Vec<u8>, step: &Step) {
    out.raw(r#"{"step":"#).int(step.step);
    out.raw(r#","actions":"#).list(&step.actions, append_action);
    out.raw(r#","order":"#).list(&step.order, |out, &seat| {
        out.int(seat);
    });
    out.raw(r#","us":"#).list(&step.us, |out, micros| {
        match micros {
            Some(micros) => out.int(*micros),
            None => out.raw("null"),
        };
    });
    if !step.faults.is_empty() {
        out.raw(r#","faults":"#).value(&step.faults);
    }
    if !step.forfeits.is_empty() {
        out.raw(r#","forfeits":"#).value(&step.forfeits);
    }
    if !step.excused.is_empty() {
        out.raw(r#","excused":"#).value(&step.excused);
    }
    if !step.retried.is_empty() {
        out.raw(r#","retried":"#).value(&step.retried);
    }
    if step.claimed_ms.iter().any(Option::is_some) {
        out.raw(r#","claimed_ms":"#).value(&step.claimed_ms);
    }
    if !step.played_for.is_empty() {
        out.raw(r#","played_for":"#).value(&step.played_for);
    }
    if let Some(frame) = &step.frame {
        out.raw(r#","frame":"#).value(frame);
    }
    let digits =
        [12, 8, 4, 0].map(|shift| b"0123456789abcdef"[usize::from(step.hash >> shift & 15)]);
    out.raw(r#","hash":""#).extend_from_slice(&digits);
    out.raw("\"}\n");
}

/// Most actions are plain words, which need no escaping.
#[inline]
fn append_action(out: &mut Vec<u8>, action: &Option<Action>) {
    match action {
        Some(word) if word.bytes().all(|byte| byte.is_ascii_lowercase()) => {
            out.raw("\"").raw(word).raw("\"")
        }
        other => out.value(other),
    };
}

/// Buffers a match's lines on their way to a sink.
pub(crate) struct Writer<'a> {
    sink: &'a mut dyn Sink,
    buffer: Vec<u8>,
    flush_due: Instant,
}

impl<'a> Writer<'a> {
    pub fn begin(sink: &'a mut dyn Sink, header: &Header) -> io::Result<Writer<'a>> {
        sink.begin()?;
        let mut buffer = Vec::new();
        buffer.value(header).raw("\n");
        sink.write(&buffer, true)?;
        Ok(Writer {
            flush_due: Instant::now() + sink.patience(),
            sink,
            buffer: Vec::new(),
        })
    }

    pub fn step(&mut self, step: &Step, now: Instant) -> io::Result<()> {
        append_step(&mut self.buffer, step);
        let flush = now >= self.flush_due;
        if flush || self.buffer.len() >= BUFFER_BYTES {
            self.sink.write(&self.buffer, flush)?;
            self.buffer.clear();
        }
        if flush {
            self.flush_due = now + self.sink.patience();
        }
        Ok(())
    }

    /// Without a result, the log reads as cut short.
    pub fn finish(mut self, result: Option<&MatchResult>) -> io::Result<()> {
        if let Some(result) = result {
            self.buffer.raw(r#"{"result":"#).value(result).raw("}\n");
        }
        self.sink.write(&self.buffer, false)?;
        self.sink.finish()
    }
}
