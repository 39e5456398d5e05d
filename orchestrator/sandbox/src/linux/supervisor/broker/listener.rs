//! The descriptor through which the kernel hands over a bot's system calls. See
//! `seccomp_unotify(2)`.
#![expect(unsafe_code)]

use std::ffi::c_long;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::io::Result;

use crate::linux::supervisor::sys::last_error;

/// A system call that one of the bot's threads is waiting in.
pub(super) struct Notification {
    id: u64,
    pub thread: u32,
    pub number: c_long,
    pub arguments: [u64; 6],
}

/// What becomes of a call.
pub(super) enum Answer {
    /// The kernel carries it out as the bot's own, under Landlock.
    Proceed,
    /// The broker has carried it out, or refused it.
    Done(Result<()>),
    /// The call returns a copy of this descriptor.
    Opened(OwnedFd),
}

pub(super) struct Listener(OwnedFd);

impl Listener {
    pub fn new(descriptor: OwnedFd) -> Listener {
        Listener(descriptor)
    }

    pub fn receive(&self) -> Result<Notification> {
        // SAFETY: the struct is all integers, and the kernel wants it zeroed.
        let mut received: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request writes a `seccomp_notif`.
        unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut received)? };
        Ok(Notification {
            id: received.id,
            thread: received.pid,
            number: received.data.nr.into(),
            arguments: received.data.args,
        })
    }

    pub fn answer(&self, call: &Notification, answer: Answer) {
        let mut response = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        let returned = match answer {
            Answer::Proceed => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                Ok(0)
            }
            Answer::Done(result) => result.map(|()| 0),
            Answer::Opened(file) => self.hand_over(call, file.as_fd()),
        };
        match returned {
            Ok(value) => response.val = value.into(),
            Err(error) => response.error = -error.raw_os_error(),
        }
        // SAFETY: this request reads a `seccomp_notif_resp`. It fails only if nobody is waiting.
        _ = unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    /// Gives the caller a copy of `file`, and returns its number there.
    fn hand_over(&self, call: &Notification, file: BorrowedFd<'_>) -> Result<i32> {
        let mut request = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: libc::O_CLOEXEC as u32,
        };
        // SAFETY: this request reads a `seccomp_notif_addfd`.
        unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request) }
    }

    /// # Safety
    /// `T` must be the struct that `request` takes.
    unsafe fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> Result<i32> {
        let argument = std::ptr::from_mut(argument);
        // SAFETY: the caller answers for the argument.
        let returned = unsafe { libc::ioctl(self.0.as_raw_fd(), request, argument) };
        if returned < 0 {
            return Err(last_error());
        }
        Ok(returned)
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
