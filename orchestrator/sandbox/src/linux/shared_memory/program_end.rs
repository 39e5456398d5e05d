//! The program's end of the shared memory, as a reader and a writer that block.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::rc::Rc;
use std::time::Instant;

use rustix::thread::futex;

use super::region::{Mapping, SPIN_TIME, Writer};
use crate::linux::thread_meter::thread_cpu;

struct ProgramEnd {
    region: Mapping,
    doorbell: OwnedFd,
    cpu_counted_at: Cell<Instant>,
}

impl ProgramEnd {
    fn ring_doorbell(&self) -> io::Result<()> {
        if !self.region.is_referee_watching.is_set() {
            rustix::io::write(&self.doorbell, &1u64.to_ne_bytes())?;
        }
        Ok(())
    }

    fn wait_until(&self, is_ready: impl Fn() -> bool) {
        if self.region.may_program_spin.is_set() {
            let now = Instant::now();
            self.keep_cpu_time_counted(now);
            while !is_ready() && now.elapsed() < SPIN_TIME {
                std::hint::spin_loop();
            }
        }
        let is_asleep = &self.region.is_program_asleep;
        while !is_ready() {
            is_asleep.set(true);
            if !is_ready() {
                // Whatever ends the wait, the loop looks again.
                _ = futex::wait(&is_asleep.0, futex::Flags::empty(), 1, None);
            }
            is_asleep.set(false);
        }
    }

    /// The kernel counts the CPU time of a thread that never leaves its core only at each tick, or
    /// when the thread asks for it. What is not counted yet would be charged to a later step.
    fn keep_cpu_time_counted(&self, now: Instant) {
        if now - self.cpu_counted_at.get() > SPIN_TIME {
            self.cpu_counted_at.set(now);
            thread_cpu();
        }
    }
}

/// What the referee sends.
pub struct ProgramInput {
    end: Rc<ProgramEnd>,
    reader: u32,
    buffer: Vec<u8>,
    consumed: usize,
}

/// What the referee receives.
pub struct ProgramOutput {
    end: Rc<ProgramEnd>,
    writer: Writer,
}

/// The streams of a program that was started with [`crate::Messages::SharedMemory`], or `None` if
/// it has pipes. Its stdin is empty afterwards, and its stdout is free to be replaced.
pub fn shared_stdio() -> io::Result<Option<(ProgramInput, ProgramOutput)>> {
    if !Mapping::fits(io::stdin().as_fd()) {
        return Ok(None);
    }
    let end = Rc::new(ProgramEnd {
        region: Mapping::of(io::stdin().as_fd())?,
        doorbell: io::stdout().as_fd().try_clone_to_owned()?,
        cpu_counted_at: Cell::new(Instant::now()),
    });
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    let input = ProgramInput {
        end: end.clone(),
        reader: 0,
        buffer: Vec::new(),
        consumed: 0,
    };
    Ok(Some((
        input,
        ProgramOutput {
            end,
            writer: Writer::default(),
        },
    )))
}

impl BufRead for ProgramInput {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed == self.buffer.len() {
            let region = &self.end.region;
            let ring = &region.to_program;
            self.end
                .wait_until(|| ring.unread(self.reader) > 0 || region.is_input_closed.is_set());
            self.buffer.clear();
            self.consumed = 0;
            ring.read(&mut self.reader, &mut self.buffer);
            if ring.wants_room.take() {
                self.end.ring_doorbell()?;
            }
        }
        Ok(&self.buffer[self.consumed..])
    }

    fn consume(&mut self, length: usize) {
        self.consumed += length;
    }
}

impl Read for ProgramInput {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}

impl Write for ProgramOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let ring = &self.end.region.to_referee;
        let mut written = ring.write(&mut self.writer, bytes);
        if written == 0 {
            self.end.wait_until(|| {
                ring.wants_room.set(true);
                ring.room(self.writer) > 0
            });
            written = ring.write(&mut self.writer, bytes);
        }
        self.end.ring_doorbell()?;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
