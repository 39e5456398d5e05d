//! A bot's stdin, stdout and stderr, or the shared memory that stands in for the first two.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::rc::Rc;

use rustix::buffer::spare_capacity;
use rustix::event::epoll::EventFlags;
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

use super::poller::{Poller, Token};
use super::shared_memory::RefereeEnd;
use crate::config::Messages;
use crate::stderr_tail::{Excerpt, StderrTail};

/// The most that is taken from a pipe at a time, so that a flood can't keep the referee from the
/// other bots.
pub(super) const READ_BYTES: usize = 1 << 16;

/// The bot's ends. Its supervisor holds them for the whole match, so the bot's exit is learnt from
/// the supervisor and never from a broken pipe.
pub(super) struct BotStdio {
    pub stdin: OwnedFd,
    pub stdout: OwnedFd,
    pub stderr: OwnedFd,
}

/// A pipe that the referee reads.
struct WatchedPipe {
    descriptor: OwnedFd,
    token: Token,
}

impl WatchedPipe {
    fn new(descriptor: OwnedFd, poller: &Poller) -> io::Result<WatchedPipe> {
        fcntl_setfl(&descriptor, OFlags::NONBLOCK)?;
        let token = poller.watch_readable(&descriptor)?;
        Ok(WatchedPipe { descriptor, token })
    }
}

struct WatchedMemory {
    end: Rc<RefereeEnd>,
    doorbell: Token,
}

/// The referee's ends of a bot's pipes. None of them blocks.
pub(super) struct Pipes {
    poller: Rc<Poller>,
    stdin: Option<OwnedFd>,
    stdout: Option<WatchedPipe>,
    memory: Option<WatchedMemory>,
    stderr: WatchedPipe,
    /// Input that did not fit in the pipe, and how much of it has been written since.
    backlog: Vec<u8>,
    backlog_written: usize,
    stderr_buffer: Vec<u8>,
    stderr_tail: StderrTail,
}

impl Pipes {
    pub fn new(poller: &Rc<Poller>, messages: Messages) -> io::Result<(Pipes, BotStdio)> {
        let (stderr_reader, stderr_writer) = pipe_with(PipeFlags::CLOEXEC)?;
        let mut pipes = Pipes {
            poller: poller.clone(),
            stdin: None,
            stdout: None,
            memory: None,
            stderr: WatchedPipe::new(stderr_reader, poller)?,
            backlog: Vec::new(),
            backlog_written: 0,
            stderr_buffer: Vec::with_capacity(READ_BYTES),
            stderr_tail: StderrTail::default(),
        };
        let (stdin, stdout) = match messages {
            Messages::None => (File::open("/dev/null")?.into(), stderr_writer.try_clone()?),
            Messages::Pipes => pipes.add_pipes()?,
            Messages::SharedMemory => pipes.add_memory()?,
        };
        let bot_stdio = BotStdio {
            stdin,
            stdout,
            stderr: stderr_writer,
        };
        Ok((pipes, bot_stdio))
    }

    /// Returns the bot's stdin and stdout.
    fn add_pipes(&mut self) -> io::Result<(OwnedFd, OwnedFd)> {
        let (stdin_reader, stdin_writer) = pipe_with(PipeFlags::CLOEXEC)?;
        let (stdout_reader, stdout_writer) = pipe_with(PipeFlags::CLOEXEC)?;
        fcntl_setfl(&stdin_writer, OFlags::NONBLOCK)?;
        self.stdin = Some(stdin_writer);
        self.stdout = Some(WatchedPipe::new(stdout_reader, &self.poller)?);
        Ok((stdin_reader, stdout_writer))
    }

    /// Returns the bot's stdin and stdout.
    fn add_memory(&mut self) -> io::Result<(OwnedFd, OwnedFd)> {
        let (end, file) = RefereeEnd::new()?;
        let bots_doorbell = end.doorbell.try_clone()?;
        let rings = EventFlags::IN | EventFlags::ET;
        self.memory = Some(WatchedMemory {
            doorbell: self.poller.watch_under_new_token(&end.doorbell, rings)?,
            end: Rc::new(end),
        });
        Ok((file, bots_doorbell))
    }

    pub fn shares_memory(&self) -> bool {
        self.memory.is_some()
    }

    /// Has the referee and the bot wait for each other by spinning, if they share memory.
    pub fn set_spinning(&self, is_spinning: bool) {
        if let Some(memory) = &self.memory {
            self.poller.set_spinning(&memory.end, is_spinning);
        }
    }

    /// Writes to stdin. If some does not fit, `writable` becomes ready when it is time to call
    /// [`Pipes::write_backlog`].
    pub fn write(&mut self, bytes: &[u8], writable: Token) -> rustix::io::Result<()> {
        if let Some(memory) = &self.memory {
            memory.end.send(bytes);
        }
        let Some(stdin) = &self.stdin else {
            return Ok(());
        };
        let written = if self.backlog.is_empty() {
            rustix::io::write(stdin, bytes).unwrap_or(0)
        } else {
            0
        };
        if written == bytes.len() {
            return Ok(());
        }
        self.backlog.extend_from_slice(&bytes[written..]);
        // It is watched only while there is a backlog, or every read by the bot would call into
        // epoll.
        match self.poller.watch(stdin, writable, EventFlags::OUT) {
            Err(Errno::EXIST) => Ok(()),
            result => result,
        }
    }

    pub fn write_backlog(&mut self) {
        let Some(stdin) = &self.stdin else {
            return;
        };
        if self.backlog.is_empty() {
            return;
        }
        let unwritten = &self.backlog[self.backlog_written..];
        self.backlog_written += rustix::io::write(stdin, unwritten).unwrap_or(0);
        if self.backlog_written == self.backlog.len() {
            self.backlog = Vec::new();
            self.backlog_written = 0;
            self.poller.unwatch(stdin);
        }
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
        if let Some(memory) = &self.memory {
            memory.end.close_input();
        }
    }

    /// Appends what has come on stdout, and returns how much that was. Unless `must_read`, it reads
    /// only if a wait has found the pipe ready.
    pub fn read_stdout(&mut self, out: &mut Vec<u8>, must_read: bool) -> usize {
        if let Some(memory) = &self.memory {
            let has_rung = self.poller.take_ready(memory.doorbell);
            let length = memory.end.receive(out);
            // No wait has looked at stderr since this was written.
            if length > 0 && !has_rung {
                self.read_stderr();
            }
            return length;
        }
        let Some(stdout) = &self.stdout else {
            return 0;
        };
        let is_ready = self.poller.take_ready(stdout.token);
        if !is_ready && !must_read {
            return 0;
        }
        out.reserve(READ_BYTES);
        rustix::io::read(&stdout.descriptor, spare_capacity(out)).unwrap_or(0)
    }

    pub fn read_stderr_if_ready(&mut self) {
        let is_ready = self.poller.take_ready(self.stderr.token);
        if is_ready {
            self.read_stderr();
        }
    }

    /// Reads all that is left on stderr. No process may still be writing to it.
    pub fn drain_stderr(&mut self) {
        loop {
            let length = self.read_stderr();
            if length == 0 {
                return;
            }
        }
    }

    fn read_stderr(&mut self) -> usize {
        self.stderr_buffer.clear();
        let buffer = spare_capacity(&mut self.stderr_buffer);
        let length = rustix::io::read(&self.stderr.descriptor, buffer).unwrap_or(0);
        self.stderr_tail.push(&self.stderr_buffer);
        length
    }

    /// The wait that finds an answer on stdout also finds what was printed before it. An answer
    /// that comes in another way may be found sooner.
    pub fn take_new_stderr(&mut self) -> Option<Excerpt> {
        if self.stdout.is_none() && self.memory.is_none() {
            self.read_stderr();
        }
        self.stderr_tail.take_new()
    }

    /// The end of what has been read from stderr.
    pub fn stderr_text(&mut self) -> String {
        self.stderr_tail.text()
    }

    /// Keeps the pipes from waking the reactor again.
    pub fn unwatch(&self) {
        self.poller.unwatch(&self.stderr.descriptor);
        if let Some(stdout) = &self.stdout {
            self.poller.unwatch(&stdout.descriptor);
        }
        if let Some(stdin) = &self.stdin {
            self.poller.unwatch(stdin);
        }
        if let Some(memory) = &self.memory {
            self.poller.set_spinning(&memory.end, false);
            self.poller.unwatch(&memory.end.doorbell);
        }
    }
}
