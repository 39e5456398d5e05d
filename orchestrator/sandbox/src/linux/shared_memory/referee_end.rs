//! The referee's end of the shared memory. Nothing here blocks.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::rc::Rc;
use std::time::Instant;

use rustix::event::{EventfdFlags, eventfd};
use rustix::thread::futex;

use super::region::{Mapping, SPIN_TIME, Writer};

pub(crate) struct RefereeEnd {
    region: Mapping,
    /// It must be watched edge-triggered, since it is never read.
    pub doorbell: OwnedFd,
    writer: Cell<Writer>,
    reader: Cell<u32>,
    /// Input that did not fit in the ring.
    backlog: RefCell<VecDeque<u8>>,
}

impl RefereeEnd {
    /// Returns it with the file that is to be the program's stdin.
    pub fn new() -> io::Result<(RefereeEnd, OwnedFd)> {
        let file = Mapping::new_file()?;
        let end = RefereeEnd {
            region: Mapping::of(file.as_fd())?,
            doorbell: eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?,
            writer: Cell::default(),
            reader: Cell::new(0),
            backlog: RefCell::default(),
        };
        Ok((end, file))
    }

    /// What does not fit now follows during later calls to [`RefereeEnd::receive`].
    pub fn send(&self, bytes: &[u8]) {
        self.backlog.borrow_mut().extend(bytes);
        self.write_backlog();
    }

    /// Appends what the program has written, and returns how much that was.
    pub fn receive(&self, out: &mut Vec<u8>) -> usize {
        let ring = &self.region.to_referee;
        let mut reader = self.reader.get();
        let length = ring.read(&mut reader, out);
        self.reader.set(reader);
        if length > 0 && ring.wants_room.take() {
            self.wake_program();
        }
        self.write_backlog();
        length
    }

    pub fn close_input(&self) {
        self.region.is_input_closed.set(true);
        self.wake_program();
    }

    /// Says whether the program and the referee each have a core of their own to spin on.
    pub fn allow_spinning(&self, is_allowed: bool) {
        self.region.may_program_spin.set(is_allowed);
        self.region.is_referee_watching.set(is_allowed);
    }

    fn write_backlog(&self) {
        let mut backlog = self.backlog.borrow_mut();
        if backlog.is_empty() {
            return;
        }
        let ring = &self.region.to_program;
        let mut writer = self.writer.get();
        let bytes = backlog.make_contiguous();
        let mut written = ring.write(&mut writer, bytes);
        if written < bytes.len() {
            ring.wants_room.set(true);
            // The program may have made room just before it could see that.
            written += ring.write(&mut writer, &bytes[written..]);
        }
        backlog.drain(..written);
        self.writer.set(writer);
        self.wake_program();
    }

    fn wake_program(&self) {
        let is_asleep = &self.region.is_program_asleep;
        if is_asleep.take() {
            _ = futex::wake(&is_asleep.0, futex::Flags::empty(), 1);
        }
    }

    /// Whether [`RefereeEnd::receive`] has something to do.
    fn has_news(&self) -> bool {
        let has_backlog = !self.backlog.borrow().is_empty();
        self.region.to_referee.unread(self.reader.get()) > 0
            || (has_backlog && self.region.to_program.room(self.writer.get()) > 0)
    }
}

/// Spins until one of `ends` has news. If none has for a while, it calls `sleep`, which their
/// doorbells must end.
pub(crate) fn sleep_unless_news(ends: &[Rc<RefereeEnd>], sleep: impl FnOnce()) {
    let has_news = || ends.iter().any(|end| end.has_news());
    let set_watching = |is_watching: bool| {
        for end in ends {
            end.region.is_referee_watching.set(is_watching);
        }
    };
    let until = Instant::now() + SPIN_TIME;
    while Instant::now() < until {
        if has_news() {
            return;
        }
        std::hint::spin_loop();
    }
    set_watching(false);
    if !has_news() {
        sleep();
    }
    set_watching(true);
}
