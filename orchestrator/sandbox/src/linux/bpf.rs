//! The parts of a seccomp filter that are written as BPF instructions.

use libc::{
    BPF_ABS, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, ENOSYS,
    SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, SYS_clone3, c_int, c_long, sock_filter,
};

/// The calls of the x32 ABI have numbers from here on.
const FIRST_X32_CALL: u32 = 0x4000_0000;
/// Up to this many calls are tested one by one.
const MAX_LINEAR_SEARCH: usize = 4;

/// Loads the number of the call, and answers "no such call" to those that a filter can't judge. x32
/// calls have other numbers. `clone3` hides its flags, and only this answer makes libc use `clone`.
pub(super) fn load_call_and_hide_unfilterable() -> Vec<sock_filter> {
    vec![
        statement(BPF_LD | BPF_W | BPF_ABS, 0),
        jump(BPF_JGE, FIRST_X32_CALL, 1, 0),
        jump(BPF_JEQ, SYS_clone3 as u32, 0, 1),
        return_action(fail_with(ENOSYS)),
    ]
}

/// Ends with `action` if the loaded call is one of `calls`. Any other goes on to the next
/// instruction.
pub(super) fn answer_calls(mut calls: Vec<c_long>, action: u32) -> Vec<sock_filter> {
    if calls.is_empty() {
        return Vec::new();
    }
    calls.sort_unstable();
    let mut program = search(&calls, 0);
    program.push(return_action(action));
    program
}

/// Makes a whole filter go on to the next instruction, wherever it would have allowed the call.
pub(super) fn go_on_if_allowed(mut program: Vec<sock_filter>) -> Vec<sock_filter> {
    let allow = return_action(SECCOMP_RET_ALLOW);
    for (steps_after, step) in program.iter_mut().rev().enumerate() {
        if (step.code, step.k) == (allow.code, allow.k) {
            *step = statement(BPF_JMP | BPF_JA, steps_after as u32);
        }
    }
    program
}

/// A binary search of the sorted `calls`. It jumps `beyond` instructions past its end for one of
/// them, and one further for any other. The kernel runs a new filter once for every call number, so
/// a plain list slows each bot's start.
fn search(calls: &[c_long], beyond: u8) -> Vec<sock_filter> {
    if calls.len() <= MAX_LINEAR_SEARCH {
        return linear_search(calls, beyond);
    }
    let (low, high) = calls.split_at(calls.len() / 2);
    let high_search = search(high, beyond);
    let low_search = search(low, beyond + high_search.len() as u8);
    let mut program = vec![jump(BPF_JGE, high[0] as u32, low_search.len() as u8, 0)];
    program.extend(low_search);
    program.extend(high_search);
    program
}

fn linear_search(calls: &[c_long], beyond: u8) -> Vec<sock_filter> {
    let mut program = Vec::new();
    for (index, &call) in calls.iter().enumerate() {
        let tests_left = (calls.len() - 1 - index) as u8;
        let skip_if_other = if tests_left == 0 { beyond + 1 } else { 0 };
        program.push(jump(
            BPF_JEQ,
            call as u32,
            tests_left + beyond,
            skip_if_other,
        ));
    }
    program
}

/// The action that skips a call and returns `errno`. With 0, the call seems to have worked.
pub(super) fn fail_with(errno: c_int) -> u32 {
    SECCOMP_RET_ERRNO | errno as u32
}

pub(super) fn return_action(action: u32) -> sock_filter {
    statement(BPF_RET | BPF_K, action)
}

fn statement(code: u32, operand: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k: operand,
    }
}

/// Compares the loaded number with `value`, and skips some instructions.
fn jump(comparison: u32, value: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    sock_filter {
        code: (BPF_JMP | comparison | BPF_K) as u16,
        jt: skip_if_true,
        jf: skip_if_false,
        k: value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many instructions past its end `program` jumps for `call`.
    fn run(program: &[sock_filter], call: u32) -> usize {
        let mut next = 0;
        while let Some(step) = program.get(next) {
            let holds = if u32::from(step.code) & 0xf0 == BPF_JGE {
                call >= step.k
            } else {
                call == step.k
            };
            let skipped = if holds { step.jt } else { step.jf };
            next += 1 + usize::from(skipped);
        }
        next - program.len()
    }

    #[test]
    fn the_search_finds_its_calls_and_no_others() {
        for count in 1..=100 {
            let calls: Vec<c_long> = (0..count).map(|index| 1 + index * 5 / 2).collect();
            let program = search(&calls, 0);
            for call in 0..300 {
                let expected = if calls.contains(&call.into()) { 0 } else { 1 };
                assert_eq!(run(&program, call), expected, "{call} among {count}");
            }
        }
    }
}
