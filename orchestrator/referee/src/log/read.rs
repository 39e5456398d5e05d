//! Reading a log line by line, compressed or not, whole or cut short.

use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use mazearena_games::{BUILT_IN, Registry};
use mazearena_text::json_error::cause;
use mazearena_text::{BadInput, printable, wide_encoding};
use serde::Deserialize;

use super::{FORMAT, Header, Line, MatchResult, Progress, Step, VERSION};

/// Room for the largest map.
const MAX_LINE: u64 = 64 << 20;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// A log being read.
pub struct Reader<'a> {
    name: PathBuf,
    input: Box<dyn BufRead + Send + 'a>,
    line: Vec<u8>,
    line_number: u64,
    seats: usize,
    games: Registry,
}

/// What marks a file as a log.
#[derive(Deserialize)]
struct Signature {
    format: String,
    version: u32,
}

#[derive(Deserialize)]
struct ResultLine {
    result: MatchResult,
}

/// Decompresses a log, or decodes one that a Windows shell has saved as UTF-16.
fn as_utf8<'a>(input: impl Read + Send + 'a) -> io::Result<Box<dyn BufRead + Send + 'a>> {
    let mut input = BufReader::new(input);
    let start = input.fill_buf()?;
    if start.starts_with(&ZSTD_MAGIC) {
        return Ok(Box::new(BufReader::new(zstd::Decoder::with_buffer(input)?)));
    }
    let Some(encoding) = wide_encoding(start) else {
        return Ok(Box::new(input));
    };
    let decoder = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .build(input);
    Ok(Box::new(BufReader::new(decoder)))
}

impl<'a> Reader<'a> {
    /// Opens a log file. Its content, not its name, says whether it is compressed.
    pub fn open(path: &Path) -> Result<Reader<'a>, BadInput> {
        Reader::new(
            path,
            File::open(path).map_err(|error| BadInput::at(path, error))?,
        )
    }

    /// Reads a log from `input`. Errors call it `name`.
    pub fn new(name: &Path, input: impl Read + Send + 'a) -> Result<Reader<'a>, BadInput> {
        let input = as_utf8(input).map_err(|error| BadInput::at(name, error))?;
        Ok(Reader {
            name: name.into(),
            input,
            line: Vec::new(),
            line_number: 0,
            seats: 0,
            games: BUILT_IN,
        })
    }

    /// This reader, looking the log's game up among `games` and not among the built-in ones.
    pub fn with_games(self, games: Registry) -> Reader<'a> {
        Reader { games, ..self }
    }

    /// An error on the line last read.
    pub fn error(&self, cause: impl std::fmt::Display) -> BadInput {
        BadInput::at(&self.name, format!("line {}: {cause}", self.line_number))
    }

    pub(super) fn line_number(&self) -> u64 {
        self.line_number
    }

    /// Moves to the next line that is not blank. False at the end, or at a cut.
    fn advance(&mut self) -> Result<bool, BadInput> {
        loop {
            self.line.clear();
            self.line_number += 1;
            match self
                .input
                .by_ref()
                .take(MAX_LINE)
                .read_until(b'\n', &mut self.line)
            {
                Ok(0) => return Ok(false),
                Ok(length) if length as u64 == MAX_LINE => {
                    return Err(self.error(format!(
                        "the line is longer than the limit of {}",
                        ByteSize(MAX_LINE)
                    )));
                }
                Ok(_) if self.text().is_empty() => {}
                Ok(_) => return Ok(true),
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(false),
                Err(error) => return Err(self.error(error)),
            }
        }
    }

    fn text(&self) -> &[u8] {
        self.line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&self.line)
            .trim_ascii()
    }

    fn syntax_error(&self, error: &serde_json::Error) -> BadInput {
        BadInput::at(
            &self.name,
            format!(
                "line {}, column {}: {}",
                self.line_number,
                error.column(),
                cause(error)
            ),
        )
    }

    /// Reads the header, and sets up the match that it describes. Call this first.
    pub fn begin(&mut self) -> Result<Progress, BadInput> {
        if !self.advance()? {
            return Err(
                self.error("the log is empty, or was cut short before the end of its header")
            );
        }
        match serde_json::from_slice::<Signature>(self.text()) {
            Ok(Signature { format, version }) if format == FORMAT && version > VERSION => {
                return Err(self.error(format!(
                    "this log is of version {version}, newer than {VERSION}; upgrade mazearena"
                )));
            }
            Ok(Signature { format, .. }) if format == FORMAT => {}
            Err(error) if memchr::memmem::find(self.text(), FORMAT.as_bytes()).is_some() => {
                return Err(self.syntax_error(&error));
            }
            _ => return Err(self.error("this is not a mazearena match log")),
        }
        let mut header: Header =
            serde_json::from_slice(self.text()).map_err(|error| self.syntax_error(&error))?;
        for bot in &mut header.bots {
            bot.id = printable(&bot.id, 300);
            bot.name = printable(&bot.name, 300);
        }
        header.game = printable(&header.game, 300);
        self.seats = header.bots.len();
        Progress::of_log(header, &self.games).map_err(|error| self.error(error))
    }

    /// The next step or the result, or `None` at the end of what was written.
    pub fn next_line(&mut self) -> Result<Option<Line>, BadInput> {
        if !self.advance()? {
            return Ok(None);
        }
        let step = serde_json::from_slice::<Step>(self.text());
        let parsed = match step {
            Err(_) if memchr::memmem::find(self.text(), br#""result""#).is_some() => {
                serde_json::from_slice::<ResultLine>(self.text())
                    .map(|line| Line::Result(line.result))
            }
            step => step.map(Line::Step),
        };
        match parsed {
            Ok(Line::Step(step)) => self.check_seats(step).map(|step| Some(Line::Step(step))),
            Ok(result) => Ok(Some(result)),
            Err(error) if error.is_eof() && !self.line.ends_with(b"\n") => Ok(None),
            Err(error) => Err(self.syntax_error(&error)),
        }
    }

    fn check_seats(&self, mut step: Step) -> Result<Step, BadInput> {
        let fits = step.actions.len() == self.seats
            && step.us.len() == self.seats
            && step.faults.iter().all(|fault| fault.seat < self.seats)
            && step.excused.iter().all(|excuse| excuse.seat < self.seats)
            && step
                .forfeits
                .iter()
                .all(|forfeit| forfeit.seat < self.seats);
        if !fits {
            return Err(self.error(format!(
                "the step does not fit a match of {} seats",
                self.seats
            )));
        }
        for forfeit in &mut step.forfeits {
            forfeit.reason = printable(&forfeit.reason, 1000);
        }
        Ok(step)
    }
}
