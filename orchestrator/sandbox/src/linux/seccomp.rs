//! The system calls that a bot is denied, or that its supervisor's broker judges. A denied call
//! fails with an error, and the bot plays on.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use libc::*;
use seccompiler::BackendError;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use serde::{Deserialize, Serialize};

use super::argument_rules::ArgumentRules;
use super::bpf::{self, fail_with};
use super::landlock_version::LandlockVersion;

/// What else contains the program, and what it is. The filter denies what nothing else contains.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FilterOptions {
    pub has_namespaces: bool,
    pub landlock: LandlockVersion,
    pub has_cgroup: bool,
    pub has_broker: bool,
    pub is_build: bool,
    /// Landlock or a network of its own keeps a server to its port.
    pub is_server: bool,
}

impl FilterOptions {
    /// Whether a broker would let more ordinary programs run. It leaves to Landlock what it does
    /// not do itself, so there is none without that.
    pub fn wants_broker(self) -> bool {
        let lacks_something = !self.has_namespaces || self.landlock < LandlockVersion::MOVES;
        self.landlock >= LandlockVersion::FILES && lacks_something
    }

    fn contains_signals(self) -> bool {
        self.has_namespaces || self.landlock >= LandlockVersion::SIGNALS
    }

    fn contains_truncation(self) -> bool {
        self.has_namespaces || self.landlock >= LandlockVersion::TRUNCATION
    }

    /// A read-only mount does not keep a bot from a socket's file, so only Landlock will do.
    fn contains_unix_sockets(self) -> bool {
        self.landlock >= LandlockVersion::UNIX_SOCKETS
    }

    /// With neither read-only mounts nor a broker, a build is let change any file's attributes,
    /// since it can't work without `chmod`.
    fn allows_file_attributes(self) -> bool {
        self.has_namespaces || (self.is_build && !self.has_broker)
    }
}

/// Not yet in `libc` for every architecture. New calls have one number on all of them.
pub(super) const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;

const ALWAYS_DENIED: &[c_long] = &[
    // A way round this filter.
    SYS_io_uring_setup,
    // Other processes.
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_pidfd_getfd,
    SYS_perf_event_open,
    // Starving itself, to pass a hang off as the host's fault.
    SYS_setpriority,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_sched_setattr,
    SYS_sched_yield,
    SYS_ioprio_set,
    // Objects that outlive it or are shared with the organiser.
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_mq_open,
    SYS_keyctl,
    SYS_add_key,
    SYS_request_key,
    SYS_syslog,
    // Kernel surface that no bot needs.
    SYS_unshare,
    SYS_setns,
    SYS_bpf,
    SYS_userfaultfd,
];

/// These seem to work, and do nothing. .NET gives up if it can't set a thread's cores.
const IGNORED: &[c_long] = &[SYS_sched_setaffinity];

const MODES_OWNERS_AND_TIMES: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_FCHMODAT2,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    SYS_chown,
    #[cfg(target_arch = "x86_64")]
    SYS_lchown,
];

/// Programs that copy a file do without these where its disk has none.
const OTHER_FILE_ATTRIBUTES: &[c_long] = &[
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_SETXATTRAT,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    SYS_REMOVEXATTRAT,
    SYS_FILE_SETATTR,
    #[cfg(target_arch = "x86_64")]
    SYS_utime,
    #[cfg(target_arch = "x86_64")]
    SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    SYS_futimesat,
];

const SIGNALS: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

const RENAMES: &[c_long] = &[
    SYS_renameat2,
    #[cfg(not(target_arch = "riscv64"))]
    SYS_renameat,
    #[cfg(target_arch = "x86_64")]
    SYS_rename,
];

const LINKS: &[c_long] = &[
    SYS_linkat,
    #[cfg(target_arch = "x86_64")]
    SYS_link,
];

/// The call with which libc removes a semaphore.
#[cfg(target_arch = "x86_64")]
const UNLINK: c_long = SYS_unlink;
#[cfg(not(target_arch = "x86_64"))]
const UNLINK: c_long = SYS_unlinkat;

/// The calls that open a file, each with the place of its flags.
const OPENS: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

/// Requests of `fcntl` and `ioctl` that `libc` lacks.
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: c_int = 0x8901;
const SIOCSPGRP: c_int = 0x8902;
const FS_IOC_FSSETXATTR: c_int = 0x401c_5820;

/// The bits of a socket's type that are not flags.
const SOCKET_TYPE_MASK: u64 = 0xf;

/// The compiled filter, or `None` on an architecture that has none.
pub(super) fn filter(options: FilterOptions) -> Option<Arc<[sock_filter]>> {
    static COMPILED: Mutex<BTreeMap<FilterOptions, Option<Arc<[sock_filter]>>>> =
        Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    compiled
        .entry(options)
        .or_insert_with(|| compile(options).ok())
        .clone()
}

/// seccompiler checks the architecture and the arguments. The rest is written out, since it spends
/// five instructions on each plain denial, which makes the filter slow to install.
fn compile(options: FilterOptions) -> Result<Arc<[sock_filter]>, BackendError> {
    let mut filter = denied_arguments(options)?.compile(fail_with(EPERM))?;
    filter.extend(bpf::load_call_and_hide_unfilterable());
    filter.extend(bpf::answer_calls(denied_calls(options), fail_with(EPERM)));
    filter.extend(bpf::answer_calls(IGNORED.into(), fail_with(0)));
    if !options.allows_file_attributes() {
        let unsupported = fail_with(EOPNOTSUPP);
        filter.extend(bpf::answer_calls(OTHER_FILE_ATTRIBUTES.into(), unsupported));
    }
    if !options.contains_truncation() {
        // It hides its flags.
        filter.extend(bpf::answer_calls(vec![SYS_openat2], fail_with(ENOSYS)));
    }
    if options.has_broker {
        let calls = brokered_calls(options);
        filter.extend(bpf::answer_calls(calls, SECCOMP_RET_USER_NOTIF));
        if !options.has_namespaces {
            filter.extend(opens_of_shared_memory()?.compile(SECCOMP_RET_USER_NOTIF)?);
        }
    }
    filter.push(bpf::return_action(SECCOMP_RET_ALLOW));
    Ok(filter.into())
}

/// The calls that are denied whatever their arguments.
fn denied_calls(options: FilterOptions) -> Vec<c_long> {
    let mut denied = ALWAYS_DENIED.to_vec();
    if !options.contains_unix_sockets() {
        denied.push(SYS_connect);
        if !options.is_server {
            denied.extend([SYS_socket, SYS_bind]);
        }
    }
    if !options.contains_signals() {
        denied.push(SYS_pidfd_send_signal);
    }
    if !options.has_broker {
        denied.extend(calls_that_reach_outside(options));
    }
    if !options.contains_truncation() {
        denied.push(SYS_truncate);
    }
    // Only a cgroup counts memory that belongs to no process.
    if !options.has_cgroup {
        denied.push(SYS_memfd_create);
    }
    denied
}

/// The calls that only a broker can keep within the sandbox.
fn calls_that_reach_outside(options: FilterOptions) -> Vec<c_long> {
    let mut calls = Vec::new();
    if !options.contains_signals() {
        calls.extend(SIGNALS);
    }
    if !options.allows_file_attributes() {
        calls.extend(MODES_OWNERS_AND_TIMES);
    }
    calls
}

fn brokered_calls(options: FilterOptions) -> Vec<c_long> {
    let mut calls = calls_that_reach_outside(options);
    calls.extend(LINKS);
    if options.landlock < LandlockVersion::MOVES {
        calls.extend(RENAMES);
    }
    if !options.has_namespaces {
        calls.push(UNLINK);
    }
    calls
}

/// The flags with which libc opens a semaphore or shared memory. Few other files are opened so.
fn opens_of_shared_memory() -> Result<ArgumentRules, BackendError> {
    let mut rules = ArgumentRules::default();
    for &(call, flags) in OPENS {
        rules.add_flags(call, flags, O_RDWR | O_EXCL)?;
        rules.add_flags(call, flags, O_RDWR | O_NOFOLLOW)?;
    }
    Ok(rules)
}

/// The calls that are denied only with certain arguments.
fn denied_arguments(options: FilterOptions) -> Result<ArgumentRules, BackendError> {
    let mut rules = ArgumentRules::default();
    rules.add_flags(SYS_clone, 0, CLONE_NEWUSER)?;
    // Another process's limits.
    rules.add_unless(SYS_prlimit64, 0, &[0])?;
    // A lease on a file keeps others waiting who open it.
    rules.add(SYS_fcntl, 1, Eq, F_SETLEASE)?;
    if !options.contains_signals() {
        // The owner of a descriptor is sent signals.
        rules.add(SYS_fcntl, 1, Eq, F_SETOWN)?;
        rules.add(SYS_fcntl, 1, Eq, F_SETOWN_EX)?;
        rules.add(SYS_ioctl, 1, Eq, FIOSETOWN)?;
        rules.add(SYS_ioctl, 1, Eq, SIOCSPGRP)?;
    }
    if !options.has_namespaces {
        rules.add(SYS_ioctl, 1, Eq, FS_IOC_SETFLAGS as c_int)?;
        rules.add(SYS_ioctl, 1, Eq, FS_IOC_FSSETXATTR)?;
    }
    if !options.contains_truncation() {
        // Landlock takes these for reads, and the file is emptied all the same.
        let mask = (O_ACCMODE | O_TRUNC) as u64;
        for &(call, flags) in OPENS {
            rules.add(call, flags, MaskedEq(mask), O_RDONLY | O_TRUNC)?;
            rules.add(call, flags, MaskedEq(mask), O_ACCMODE | O_TRUNC)?;
        }
    }
    deny_sockets(&mut rules, options)?;
    Ok(rules)
}

/// Leaves only stream sockets: TCP ones for a server, and Unix ones where they are contained.
fn deny_sockets(rules: &mut ArgumentRules, options: FilterOptions) -> Result<(), BackendError> {
    // A datagram socket can send to any address without connecting.
    rules.add(SYS_socketpair, 1, MaskedEq(SOCKET_TYPE_MASK), SOCK_DGRAM)?;
    rules.add(SYS_socketpair, 1, MaskedEq(SOCKET_TYPE_MASK), SOCK_RAW)?;
    rules.add_unless(SYS_socketpair, 0, &[AF_UNIX])?;

    let mut families = Vec::new();
    if options.contains_unix_sockets() {
        families.push(AF_UNIX);
    }
    if options.is_server {
        families.extend([AF_INET, AF_INET6]);
        // "Fast open" connects without `connect`.
        rules.add_flags(SYS_sendto, 3, MSG_FASTOPEN)?;
        rules.add_flags(SYS_sendmsg, 2, MSG_FASTOPEN)?;
        rules.add_flags(SYS_sendmmsg, 3, MSG_FASTOPEN)?;
    }
    if families.is_empty() {
        return Ok(());
    }
    rules.add_unless(SYS_socket, 0, &families)?;
    rules.add_unless(SYS_socket, 2, &[0, IPPROTO_TCP])?;
    // `SOCK_STREAM` is 1, and every other type has one of these bits.
    for type_bit in [2, 4, 8] {
        rules.add_flags(SYS_socket, 1, type_bit)?;
    }
    Ok(())
}
