//! The launcher: the executed program that clones supervisors, one after another.
//!
//! A supervisor runs in its launcher's memory, so starting one copies no page tables and causes no
//! page faults. The two take turns with that memory, the heap and thread-local storage included.
//! While a supervisor lives they are its own, and it can be ordinary Rust. The launcher does no
//! more in that time than the few system calls of [`Launcher::start_supervisor`].
#![expect(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::os::fd::{BorrowedFd, FromRawFd, IntoRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::config::{Descriptors, SupervisorConfig};
use super::launcher_protocol::{StartRequest, receive_request, send_reply};
use super::sys::Stack;
use super::{process, sys};
use crate::linux::scheduling::request_short_time_slice;

/// The argument that makes the binary a launcher. Its stdin is then its socket to the referee.
pub(super) const ARGUMENT: &str = "--sandbox-helper";
/// Only the pages that are used take memory.
const SUPERVISOR_STACK_BYTES: usize = 1 << 20;

/// The signals that a bot must not inherit as ignored. The last two are glibc's own, which its
/// `posix_spawn` leaves ignored.
const RESET_SIGNALS: [c_int; 9] = [
    libc::SIGHUP,
    libc::SIGINT,
    libc::SIGQUIT,
    libc::SIGPIPE,
    libc::SIGTERM,
    libc::SIGCHLD,
    libc::SIGWINCH,
    32,
    33,
];

/// Whether the running program has shown that it can be a launcher.
static CAN_BE_LAUNCHER: AtomicBool = AtomicBool::new(false);

/// Runs this process as a launcher, and never returns, if its arguments ask for that.
pub(crate) fn run_launcher_if_asked() {
    let first_argument = std::env::args_os().nth(1);
    if first_argument.is_some_and(|argument| argument == ARGUMENT) {
        Launcher::take_over_process().serve();
    }
    CAN_BE_LAUNCHER.store(true, Ordering::Relaxed);
}

/// The program to execute for a launcher. The running one is preferred, because the file at
/// `own_program` may since have been removed, or replaced by another version.
pub(super) fn program(own_program: &Path) -> PathBuf {
    if CAN_BE_LAUNCHER.load(Ordering::Relaxed) {
        "/proc/self/exe".into()
    } else {
        own_program.into()
    }
}

/// What a launcher and its supervisor both see.
struct SupervisorStart {
    config: SupervisorConfig,
    /// Each of the two processes has its own copies, under these numbers.
    descriptors: Vec<RawFd>,
    /// Set as the supervisor's last act. Until then the heap is in use, or was left half changed.
    has_finished: AtomicBool,
}

struct Launcher {
    socket: UnixStream,
    supervisor_stack: Stack,
}

impl Launcher {
    /// Prepares this process, and so everything that its supervisors inherit.
    fn take_over_process() -> Launcher {
        if set_up_signals().is_err() {
            exit(1);
        }
        // A name of its own keeps `pkill mazearena` from it.
        _ = rustix::thread::set_name(c"bot-launcher");
        // The referee waits for it, so it needs a core as promptly.
        request_short_time_slice();
        // SAFETY: `main` has only just begun, so nothing in this process owns a descriptor. Those
        // after stderr are whatever the referee itself inherited.
        let socket = unsafe {
            sys::close_from(libc::STDERR_FILENO + 1);
            UnixStream::from_raw_fd(libc::STDIN_FILENO)
        };
        Launcher {
            socket,
            supervisor_stack: Stack::new(SUPERVISOR_STACK_BYTES),
        }
    }

    /// Answers requests until the referee closes the socket, or is killed.
    fn serve(&mut self) -> ! {
        while let Ok(request) = receive_request(&self.socket) {
            // The referee held this process on its own core, to wake it there.
            request.config.cores.give_to(None);
            self.start_supervisor(request);
        }
        exit(0)
    }

    /// Clones a supervisor, and returns once the memory is the launcher's again.
    fn start_supervisor(&mut self, request: StartRequest) {
        let descriptors = request.descriptors.into_iter().map(IntoRawFd::into_raw_fd);
        let start = SupervisorStart {
            config: request.config,
            descriptors: descriptors.collect(),
            has_finished: AtomicBool::new(false),
        };
        // As the referee's child, the supervisor keeps its process id until the referee reaps it.
        let flags = libc::CLONE_VM | libc::CLONE_PARENT | namespace_flags(&start.config);

        // SAFETY: this function does not return, and so `start` and the stack stay in place, until
        // the supervisor has finished. Until then it does not allocate, free, panic or use
        // thread-local storage.
        let reply = unsafe {
            sys::clone(
                supervisor_main,
                &mut self.supervisor_stack,
                flags,
                (&raw const start).cast(),
            )
        };
        send_reply(&self.socket, reply);
        for &descriptor in &start.descriptors {
            // SAFETY: this process's copy has no other owner, and is not used again.
            unsafe { rustix::io::close(descriptor) };
        }
        if reply.is_err() {
            return;
        }

        // The referee sends no other request until it has reaped the supervisor. So if that has not
        // finished when the socket can be read, either the referee or the supervisor was killed.
        let mut sources = [PollFd::new(&self.socket, PollFlags::IN)];
        let polled = retry_on_intr(|| poll(&mut sources, None));
        if polled.is_err() || !start.has_finished.load(Ordering::Acquire) {
            exit(1);
        }
    }
}

/// Leaves SIGKILL as the only signal that can end a helper, and undoes what a bot must not inherit.
fn set_up_signals() -> rustix::io::Result<()> {
    sys::block_all_signals()?;
    for signal in RESET_SIGNALS {
        sys::reset_signal(signal)?;
    }
    Ok(())
}

fn namespace_flags(config: &SupervisorConfig) -> c_int {
    let Some(namespaces) = &config.namespaces else {
        return 0;
    };
    let mut flags = libc::CLONE_NEWUSER | libc::CLONE_NEWPID | libc::CLONE_NEWNS;
    if namespaces.has_own_network {
        flags |= libc::CLONE_NEWNET;
    }
    flags
}

/// Where a supervisor begins. Its exit code is 0 only if it leaves the launcher fit for another.
extern "C" fn supervisor_main(start: *mut c_void) -> c_int {
    // SAFETY: `start_supervisor` passed this, and keeps it unchanged until `has_finished` is set.
    let start = unsafe { &*start.cast::<SupervisorStart>() };
    let list = start.descriptors.iter().map(|&descriptor| {
        // SAFETY: this process was cloned with the descriptor open, and never closes it.
        unsafe { BorrowedFd::borrow_raw(descriptor) }
    });
    let Some(descriptors) = Descriptors::from_list(list) else {
        return 1;
    };
    process::run(&start.config, descriptors);
    start.has_finished.store(true, Ordering::Release);
    0
}

/// Ends the launcher without running anything, since a supervisor may be using the heap.
fn exit(code: c_int) -> ! {
    // SAFETY: it takes no pointer, and does not return.
    unsafe { libc::_exit(code) }
}
