//! What a brokered system call asks for, whichever of its several forms it came in.

use std::ffi::{c_int, c_long};

use libc::*;

use crate::linux::seccomp::SYS_FCHMODAT2;

/// A file, as a call names it.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The descriptor that a relative path starts from, or `AT_FDCWD`.
    pub base: c_int,
    /// Where the path is in the caller's memory. With 0, the file is `base` itself.
    pub path: u64,
    /// Whether a link at the end of the path is followed.
    pub follows_link: bool,
}

impl Place {
    fn at(base: u64, path: u64, flags: u64) -> Place {
        Place {
            base: base as c_int,
            path,
            follows_link: flags as c_int & AT_SYMLINK_NOFOLLOW == 0,
        }
    }

    fn descriptor(descriptor: u64) -> Place {
        Place::at(descriptor, 0, 0)
    }
}

/// A change to a file's attributes.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Mode(u32),
    Owner,
    /// The address of two `timespec`s, or 0 for the present.
    Times(u64),
}

/// A way of giving a file another name, with the call's flags.
#[derive(Clone, Copy)]
pub(super) enum MoveKind {
    Rename(u32),
    Link(u32),
}

pub(super) enum Call {
    /// `target` is a process, a thread or a group, as `kill` takes it.
    Signal {
        target: c_int,
    },
    Change(Place, Change),
    Move {
        from: Place,
        to: Place,
        kind: MoveKind,
    },
    Open {
        file: Place,
        flags: u32,
    },
    Remove(Place),
}

impl Call {
    #[allow(non_upper_case_globals)]
    pub fn decode(number: c_long, arguments: [u64; 6]) -> Option<Call> {
        let [first, second, third, fourth, fifth, _] = arguments;
        let file = |flags| Place::at(first, second, flags);
        let moved = |kind| Call::Move {
            from: file(0),
            to: Place::at(third, fourth, 0),
            kind,
        };
        Some(match number {
            SYS_kill | SYS_tkill | SYS_tgkill | SYS_rt_sigqueueinfo | SYS_rt_tgsigqueueinfo => {
                Call::Signal {
                    target: first as c_int,
                }
            }
            SYS_fchmod => Call::Change(Place::descriptor(first), Change::Mode(second as u32)),
            SYS_fchmodat => Call::Change(file(0), Change::Mode(third as u32)),
            SYS_FCHMODAT2 => Call::Change(file(fourth), Change::Mode(third as u32)),
            SYS_fchown => Call::Change(Place::descriptor(first), Change::Owner),
            SYS_fchownat => Call::Change(file(fifth), Change::Owner),
            SYS_utimensat => Call::Change(file(fourth), Change::Times(third)),
            SYS_renameat2 => moved(MoveKind::Rename(fifth as u32)),
            #[cfg(not(target_arch = "riscv64"))]
            SYS_renameat => moved(MoveKind::Rename(0)),
            SYS_linkat => moved(MoveKind::Link(fifth as u32)),
            SYS_openat => Call::Open {
                file: file(0),
                flags: third as u32,
            },
            SYS_unlinkat => Call::Remove(file(0)),
            _ => return Call::decode_old_form(number, arguments),
        })
    }

    /// Each of these is a newer call with the working folder for its base.
    #[cfg(target_arch = "x86_64")]
    #[allow(non_upper_case_globals)]
    fn decode_old_form(number: c_long, [first, second, ..]: [u64; 6]) -> Option<Call> {
        const HERE: u64 = AT_FDCWD as u64;
        const NO_FOLLOW: u64 = AT_SYMLINK_NOFOLLOW as u64;
        match number {
            SYS_chmod => Call::decode(SYS_fchmodat, [HERE, first, second, 0, 0, 0]),
            SYS_chown => Call::decode(SYS_fchownat, [HERE, first, 0, 0, 0, 0]),
            SYS_lchown => Call::decode(SYS_fchownat, [HERE, first, 0, 0, NO_FOLLOW, 0]),
            SYS_rename => Call::decode(SYS_renameat2, [HERE, first, HERE, second, 0, 0]),
            SYS_link => Call::decode(SYS_linkat, [HERE, first, HERE, second, 0, 0]),
            SYS_open => Call::decode(SYS_openat, [HERE, first, second, 0, 0, 0]),
            SYS_unlink => Call::decode(SYS_unlinkat, [HERE, first, 0, 0, 0, 0]),
            _ => None,
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn decode_old_form(_number: c_long, _arguments: [u64; 6]) -> Option<Call> {
        None
    }
}
