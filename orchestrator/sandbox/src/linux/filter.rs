//! The system calls that a bot is denied. Each fails with an error, and the bot plays on.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use libc::*;
use seccompiler::{
    BackendError, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// What other mechanisms already contain, so that the filter need not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Covered {
    /// Signals can't leave the bot.
    pub signals: bool,
    /// Everything outside its folder is mounted read-only, or it is a build, which can't work without `chmod`.
    pub file_attributes: bool,
    /// Landlock knows of truncation.
    pub truncation: bool,
    /// A cgroup counts memory that belongs to no process.
    pub hidden_memory: bool,
    /// It is a server, and Landlock or a network of its own keeps it to its port.
    pub listens: bool,
}

/// Not yet in `libc` for every architecture. New calls have one number on all of them.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

const ALWAYS: &[c_long] = &[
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

/// The compiled filter, or `None` on an architecture that has none.
pub(super) fn filter(covered: Covered) -> Option<Arc<[sock_filter]>> {
    static COMPILED: Mutex<BTreeMap<Covered, Option<Arc<[sock_filter]>>>> =
        Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    compiled
        .entry(covered)
        .or_insert_with(|| compile(covered).ok())
        .clone()
}

fn compile(covered: Covered) -> Result<Arc<[sock_filter]>, BackendError> {
    let unless = |is_covered: bool, calls: &'static [c_long]| if is_covered { &[] } else { calls };
    let denied = [
        ALWAYS,
        unless(covered.listens, &[SYS_socket, SYS_bind]),
        unless(covered.signals, SIGNALS),
        unless(covered.file_attributes, FILE_ATTRIBUTES),
        unless(covered.file_attributes, OLD_FILE_ATTRIBUTES),
        unless(covered.truncation, &[SYS_truncate]),
        unless(covered.hidden_memory, &[SYS_memfd_create]),
    ];
    let mut denied = denied.concat();
    denied.sort_unstable();
    let mut rules: BTreeMap<c_long, Vec<SeccompRule>> = BTreeMap::new();
    let new_user = CLONE_NEWUSER as u64;
    let mut when = vec![
        (SYS_clone, 0, SeccompCmpOp::MaskedEq(new_user), new_user),
        // Another process's limits.
        (SYS_prlimit64, 0, SeccompCmpOp::Ne, 0),
        // A datagram socket can send to any address without connecting.
        (
            SYS_socketpair,
            1,
            SeccompCmpOp::MaskedEq(0xf),
            SOCK_DGRAM as u64,
        ),
        (
            SYS_socketpair,
            1,
            SeccompCmpOp::MaskedEq(0xf),
            SOCK_RAW as u64,
        ),
        (SYS_socketpair, 0, SeccompCmpOp::Ne, AF_UNIX as u64),
    ];
    if !covered.file_attributes {
        when.push((SYS_utimensat, 1, SeccompCmpOp::Ne, 0));
    }
    let condition = |argument, comparison, value| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)
    };
    if covered.listens {
        // Only TCP sockets, and no "fast open", which connects without `connect`.
        let neither = |argument, values: [c_int; 2]| {
            SeccompRule::new(
                values
                    .map(|value| condition(argument, SeccompCmpOp::Ne, value as u64))
                    .into_iter()
                    .collect::<Result<_, _>>()?,
            )
        };
        rules.insert(
            SYS_socket,
            vec![
                neither(0, [AF_INET, AF_INET6])?,
                neither(2, [0, IPPROTO_TCP])?,
            ],
        );
        when.extend([2, 4, 8].map(|bit| (SYS_socket, 1, SeccompCmpOp::MaskedEq(bit), bit)));
        let fast = MSG_FASTOPEN as u64;
        when.extend(
            [(SYS_sendto, 3), (SYS_sendmsg, 2), (SYS_sendmmsg, 3)]
                .map(|(call, flags)| (call, flags, SeccompCmpOp::MaskedEq(fast), fast)),
        );
    }
    for (call, argument, comparison, value) in when {
        rules
            .entry(call)
            .or_default()
            .push(SeccompRule::new(vec![condition(
                argument, comparison, value,
            )?])?);
    }
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        SeccompAction::Errno(EPERM as u32),
        std::env::consts::ARCH.try_into()?,
    )?;
    let program = seccompiler::BpfProgram::try_from(filter)?;

    // seccompiler checks the architecture and the arguments. The rest is written out, since it can't express the first
    // two tests, and spends five instructions on each plain denial, which makes the filter slow to install.
    let mut filter = vec![
        instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        // x32 calls have other numbers. `clone3` hides its flags, and only "no such call" makes libc use `clone`.
        instruction(BPF_JMP | BPF_JGE | BPF_K, 1, 0, 0x4000_0000),
        instruction(BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_clone3 as u32),
        instruction(BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | ENOSYS as u32),
    ];
    filter.extend(search(&denied, 0));
    filter.push(instruction(
        BPF_RET | BPF_K,
        0,
        0,
        SECCOMP_RET_ERRNO | EPERM as u32,
    ));
    filter.extend(
        program
            .into_iter()
            .map(|step| instruction(step.code.into(), step.jt, step.jf, step.k)),
    );
    Ok(filter.into())
}

fn instruction(code: u32, jt: u8, jf: u8, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    }
}

/// A binary search of the sorted `calls`. It jumps `beyond` instructions past its end for one of them, and one further
/// for any other. The kernel runs a new filter once for every call number, so a plain list slows each bot's start.
fn search(calls: &[c_long], beyond: u8) -> Vec<sock_filter> {
    if calls.len() <= 4 {
        let test = |(left, &call)| {
            instruction(
                BPF_JMP | BPF_JEQ | BPF_K,
                left + beyond,
                if left == 0 { beyond + 1 } else { 0 },
                call as u32,
            )
        };
        return (0..calls.len() as u8).rev().zip(calls).map(test).collect();
    }
    let (low, high) = calls.split_at(calls.len() / 2);
    let upper = search(high, beyond);
    let lower = search(low, beyond + upper.len() as u8);
    [
        vec![instruction(
            BPF_JMP | BPF_JGE | BPF_K,
            lower.len() as u8,
            0,
            high[0] as u32,
        )],
        lower,
        upper,
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_its_calls_and_no_others() {
        for count in 1..=100 {
            let calls: Vec<c_long> = (0..count).map(|index| 1 + index * 5 / 2).collect();
            let program = search(&calls, 0);
            for call in 0..300 {
                let mut next = 0;
                while let Some(step) = program.get(next) {
                    let holds = if u32::from(step.code) & 0xf0 == BPF_JGE {
                        call >= step.k
                    } else {
                        call == step.k
                    };
                    next += 1 + usize::from(if holds { step.jt } else { step.jf });
                }
                assert_eq!(
                    next - program.len(),
                    usize::from(!calls.contains(&call.into())),
                    "{call} among {count}"
                );
            }
        }
    }
}
