//! The system calls that a bot is denied. Each fails with an error, and the bot plays on.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use libc::*;
use seccompiler::SeccompCmpOp::{MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};
use serde::{Deserialize, Serialize};

use super::bpf;

/// What a filter lets through, because another mechanism contains it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct FilterOptions {
    /// Where signals can't leave the bot.
    pub allows_signals: bool,
    /// Where everything outside its folder is mounted read-only. Also for a build, which can't work
    /// without `chmod`.
    pub allows_file_attributes: bool,
    /// Where the mounts or Landlock restrict truncation.
    pub allows_truncation: bool,
    /// Where a cgroup counts memory that belongs to no process.
    pub allows_memory_files: bool,
    /// For a server, which Landlock or a network of its own keeps to its port.
    pub allows_listening: bool,
}

/// Not yet in `libc` for every architecture. New calls have one number on all of them.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

const ALWAYS_DENIED: &[c_long] = &[
    // The network, and ways round this filter.
    SYS_connect,
    SYS_io_uring_setup,
    // Other processes.
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_pidfd_getfd,
    SYS_perf_event_open,
    // Starving itself, to pass a hang off as the host's fault.
    SYS_setpriority,
    SYS_sched_setaffinity,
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

const FILE_ATTRIBUTES: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_FCHMODAT2,
    SYS_fchown,
    SYS_fchownat,
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_SETXATTRAT,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
    SYS_REMOVEXATTRAT,
];
#[cfg(target_arch = "x86_64")]
const OLD_FILE_ATTRIBUTES: &[c_long] = &[
    SYS_chmod,
    SYS_chown,
    SYS_lchown,
    SYS_utime,
    SYS_utimes,
    SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_FILE_ATTRIBUTES: &[c_long] = &[];

const SIGNALS: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
    SYS_pidfd_send_signal,
];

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

/// seccompiler checks the architecture and the arguments. The rest is written out, since it can't
/// express the first part, and spends five instructions on each plain denial, which makes the
/// filter slow to install.
fn compile(options: FilterOptions) -> Result<Arc<[sock_filter]>, BackendError> {
    let by_argument = SeccompFilter::new(
        argument_rules(options)?.by_call,
        SeccompAction::Allow,
        SeccompAction::Errno(EPERM as u32),
        std::env::consts::ARCH.try_into()?,
    )?;

    let mut filter = bpf::load_call_and_hide_unfilterable();
    filter.extend(bpf::deny_calls(denied_calls(options)));
    for step in BpfProgram::try_from(by_argument)? {
        filter.push(sock_filter {
            code: step.code,
            jt: step.jt,
            jf: step.jf,
            k: step.k,
        });
    }
    Ok(filter.into())
}

/// The calls that are denied whatever their arguments.
fn denied_calls(options: FilterOptions) -> Vec<c_long> {
    let mut denied = ALWAYS_DENIED.to_vec();
    if !options.allows_listening {
        denied.extend([SYS_socket, SYS_bind]);
    }
    if !options.allows_signals {
        denied.extend(SIGNALS);
    }
    if !options.allows_file_attributes {
        denied.extend(FILE_ATTRIBUTES);
        denied.extend(OLD_FILE_ATTRIBUTES);
    }
    if !options.allows_truncation {
        denied.push(SYS_truncate);
    }
    if !options.allows_memory_files {
        denied.push(SYS_memfd_create);
    }
    denied
}

/// The calls that are denied only with certain arguments.
fn argument_rules(options: FilterOptions) -> Result<ArgumentRules, BackendError> {
    let mut rules = ArgumentRules::default();
    rules.deny_flag(SYS_clone, 0, CLONE_NEWUSER)?;
    // Another process's limits.
    rules.deny_unless(SYS_prlimit64, 0, &[0])?;
    // A datagram socket can send to any address without connecting.
    rules.deny(SYS_socketpair, 1, MaskedEq(SOCKET_TYPE_MASK), &[SOCK_DGRAM])?;
    rules.deny(SYS_socketpair, 1, MaskedEq(SOCKET_TYPE_MASK), &[SOCK_RAW])?;
    rules.deny_unless(SYS_socketpair, 0, &[AF_UNIX])?;
    if !options.allows_file_attributes {
        // With no path, it changes a file that the bot has opened.
        rules.deny_unless(SYS_utimensat, 1, &[0])?;
    }
    if options.allows_listening {
        // Only TCP sockets. `SOCK_STREAM` is 1, and every other type has one of these bits.
        rules.deny_unless(SYS_socket, 0, &[AF_INET, AF_INET6])?;
        rules.deny_unless(SYS_socket, 2, &[0, IPPROTO_TCP])?;
        for type_bit in [2, 4, 8] {
            rules.deny_flag(SYS_socket, 1, type_bit)?;
        }
        // "Fast open" connects without `connect`.
        rules.deny_flag(SYS_sendto, 3, MSG_FASTOPEN)?;
        rules.deny_flag(SYS_sendmsg, 2, MSG_FASTOPEN)?;
        rules.deny_flag(SYS_sendmmsg, 3, MSG_FASTOPEN)?;
    }
    Ok(rules)
}

/// Denials that depend on an argument, which is counted from 0.
#[derive(Default)]
struct ArgumentRules {
    by_call: BTreeMap<c_long, Vec<SeccompRule>>,
}

impl ArgumentRules {
    /// Denies `call` if `flag` is set in its argument.
    fn deny_flag(&mut self, call: c_long, argument: u8, flag: c_int) -> Result<(), BackendError> {
        self.deny(call, argument, MaskedEq(flag as u64), &[flag])
    }

    /// Denies `call` unless its argument is one of `allowed`.
    fn deny_unless(
        &mut self,
        call: c_long,
        argument: u8,
        allowed: &[c_int],
    ) -> Result<(), BackendError> {
        self.deny(call, argument, Ne, allowed)
    }

    /// Denies `call` if `comparison` holds between its argument and each of `values`.
    fn deny(
        &mut self,
        call: c_long,
        argument: u8,
        comparison: SeccompCmpOp,
        values: &[c_int],
    ) -> Result<(), BackendError> {
        let mut conditions = Vec::new();
        for &value in values {
            conditions.push(SeccompCondition::new(
                argument,
                SeccompCmpArgLen::Dword,
                comparison.clone(),
                value as u64,
            )?);
        }
        let rule = SeccompRule::new(conditions)?;
        self.by_call.entry(call).or_default().push(rule);
        Ok(())
    }
}
