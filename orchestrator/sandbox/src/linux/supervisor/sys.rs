//! The system calls that the helpers need and rustix lacks. None of them allocates.
#![expect(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_long, c_short, c_uint, c_ulong, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::{io, ptr};

use libc::{sock_filter, syscall};
use rustix::io::{Errno, Result};
use rustix::process::{Pid, getpid};

/// The kernel's set of signals, with a bit for each.
type SignalSet = u64;

/// The error of the last call into libc.
pub(super) fn last_error() -> Errno {
    Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO)
}

fn check(returned: impl Into<c_long>) -> Result<()> {
    if returned.into() < 0 {
        Err(last_error())
    } else {
        Ok(())
    }
}

/// The stack of a process that is cloned into its parent's memory.
pub(super) struct Stack {
    /// The type gives the alignment that a stack needs.
    memory: Box<[MaybeUninit<u128>]>,
}

impl Stack {
    pub fn new(bytes: usize) -> Stack {
        Stack {
            memory: Box::new_uninit_slice(bytes / size_of::<u128>()),
        }
    }
}

/// Starts a process that runs `main(argument)` on `stack`, and exits with what that returns.
///
/// # Safety
/// With `CLONE_VM`, the stack and `argument` must stay in place until the child has exited or
/// executed a program, and the two processes must not use the heap or thread-local storage at once.
pub(super) unsafe fn clone(
    main: extern "C" fn(*mut c_void) -> c_int,
    stack: &mut Stack,
    flags: c_int,
    argument: *const c_void,
) -> Result<Pid> {
    let top = stack.memory.as_mut_ptr_range().end;
    // SAFETY: a stack grows down from its end, and the caller answers for the rest.
    let pid = unsafe { libc::clone(main, top.cast(), flags | libc::SIGCHLD, argument.cast_mut()) };
    check(pid)?;
    Pid::from_raw(pid).ok_or(Errno::SRCH)
}

/// Closes `first` and every descriptor after it.
///
/// # Safety
/// Nothing in this process may own or use any of them.
pub(super) unsafe fn close_from(first: RawFd) {
    // SAFETY: it takes no pointer, and the caller answers for the descriptors.
    let returned = unsafe { syscall(libc::SYS_close_range, first, c_uint::MAX, 0) };
    // Kernels before 5.9 lack that call.
    if returned < 0 {
        for descriptor in first..1 << 16 {
            // SAFETY: as above.
            unsafe { libc::close(descriptor) };
        }
    }
}

pub(super) fn block_all_signals() -> Result<()> {
    set_signal_mask(SignalSet::MAX)
}

pub(super) fn unblock_all_signals() -> Result<()> {
    set_signal_mask(0)
}

fn set_signal_mask(blocked: SignalSet) -> Result<()> {
    // SAFETY: the kernel reads a set of the size that it is given, and writes nothing.
    check(unsafe {
        syscall(
            libc::SYS_rt_sigprocmask,
            libc::SIG_SETMASK,
            &raw const blocked,
            ptr::null_mut::<SignalSet>(),
            size_of::<SignalSet>(),
        )
    })
}

/// Gives `signal` its default action. Unlike `sigaction`, this accepts glibc's own signals.
pub(super) fn reset_signal(signal: c_int) -> Result<()> {
    let default_action = [0u64; 4];
    // SAFETY: the kernel's `struct sigaction` is no larger than this, and all zeros is the default.
    check(unsafe {
        syscall(
            libc::SYS_rt_sigaction,
            signal,
            default_action.as_ptr(),
            ptr::null_mut::<c_void>(),
            size_of::<SignalSet>(),
        )
    })
}

/// A descriptor that is readable when a child has ended. `SIGCHLD` must be blocked.
pub(super) fn child_signalfd() -> Result<OwnedFd> {
    const NEW_DESCRIPTOR: c_int = -1;
    let signals: SignalSet = 1 << (libc::SIGCHLD - 1);
    // SAFETY: the kernel reads a set of the size that it is given.
    let descriptor = unsafe {
        syscall(
            libc::SYS_signalfd4,
            NEW_DESCRIPTOR,
            &raw const signals,
            size_of::<SignalSet>(),
            libc::SFD_CLOEXEC | libc::SFD_NONBLOCK,
        )
    };
    check(descriptor)?;
    // SAFETY: it is new, and so has no other owner.
    Ok(unsafe { OwnedFd::from_raw_fd(descriptor as RawFd) })
}

/// Kills every other process in the PID namespace of which this is process 1. It fails if there is
/// none.
pub(super) fn kill_rest_of_pid_namespace() -> Result<()> {
    // Anywhere else, -1 would mean all of the user's processes.
    if !getpid().is_init() {
        return Err(Errno::PERM);
    }
    // SAFETY: it takes no pointer.
    check(unsafe { libc::kill(-1, libc::SIGKILL) })
}

/// Brings up the loopback interface of the network that `socket` is in.
pub(super) fn bring_loopback_up(socket: BorrowedFd<'_>) -> Result<()> {
    // SAFETY: the struct is all integers and pointers, for which zero is a valid value.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name[..2].copy_from_slice(&[b'l' as c_char, b'o' as c_char]);
    request.ifr_ifru.ifru_flags = libc::IFF_UP as c_short;
    // SAFETY: this request reads a `struct ifreq`.
    check(unsafe {
        syscall(
            libc::SYS_ioctl,
            socket.as_raw_fd(),
            libc::SIOCSIFFLAGS,
            &raw const request,
        )
    })
}

/// The kernel's `struct mount_attr`.
#[derive(Default)]
#[repr(C)]
struct MountAttributes {
    set: u64,
    clear: u64,
    propagation: u64,
    user_namespace: u64,
}

pub(super) fn make_all_mounts_private_and_read_only() -> Result<()> {
    let attributes = MountAttributes {
        set: libc::MOUNT_ATTR_RDONLY,
        propagation: libc::MS_PRIVATE as _,
        ..MountAttributes::default()
    };
    set_mount_attributes(c"/", libc::AT_RECURSIVE, &attributes)
}

pub(super) fn make_mount_writable(path: &CStr) -> Result<()> {
    let attributes = MountAttributes {
        clear: libc::MOUNT_ATTR_RDONLY,
        ..MountAttributes::default()
    };
    set_mount_attributes(path, 0, &attributes)
}

fn set_mount_attributes(path: &CStr, flags: c_int, attributes: &MountAttributes) -> Result<()> {
    // SAFETY: the kernel reads a string, and a struct of the size that it is given.
    check(unsafe {
        syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            flags,
            ptr::from_ref(attributes),
            size_of::<MountAttributes>(),
        )
    })
}

/// Adds a rule to a Landlock ruleset, which allows `rights` beneath `folder`.
pub(super) fn landlock_allow(
    ruleset: BorrowedFd<'_>,
    folder: BorrowedFd<'_>,
    rights: u64,
) -> Result<()> {
    /// The kernel's `struct landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct PathBeneath {
        rights: u64,
        folder: RawFd,
    }
    const RULE_PATH_BENEATH: c_int = 1;

    let rule = PathBeneath {
        rights,
        folder: folder.as_raw_fd(),
    };
    // SAFETY: the kernel reads a rule of the kind that is named.
    check(unsafe {
        syscall(
            libc::SYS_landlock_add_rule,
            ruleset.as_raw_fd(),
            RULE_PATH_BENEATH,
            &raw const rule,
            0,
        )
    })
}

pub(super) fn landlock_restrict_self(ruleset: BorrowedFd<'_>) -> Result<()> {
    // SAFETY: it takes no pointer.
    check(unsafe { syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
}

pub(super) fn install_seccomp_filter(filter: &[sock_filter]) -> Result<()> {
    install_filter(filter, 0)?;
    Ok(())
}

/// Installs a filter that hands some calls over, and returns the descriptor that they come by.
pub(super) fn install_brokered_filter(filter: &[sock_filter]) -> Result<RawFd> {
    let listening = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // From Linux 5.19, a pause need not make a call begin again that the broker is carrying out.
    install_filter(
        filter,
        listening | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
    )
    .or_else(|_| install_filter(filter, listening))
}

fn install_filter(filter: &[sock_filter], flags: c_ulong) -> Result<RawFd> {
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_ptr().cast_mut(),
    };
    // SAFETY: the kernel reads `program` and that many instructions, and writes to neither.
    let returned = unsafe {
        syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW | flags,
            &raw const program,
        )
    };
    check(returned)?;
    Ok(returned as RawFd)
}
