//! Lets a bot signal its own processes, and no others.

use std::fs;

use rustix::io::Errno;
use rustix::process::getpid;

use super::listener::Answer;
use crate::linux::procfs::field;

/// `target` is a number in a register, so the bot can't change it once it has been judged.
///
/// A brokered bot has a session of its own. Every group that it can join is therefore all its own,
/// and so is a group that is named after one of its processes.
pub(super) fn judge(target: i32) -> Answer {
    const OWN_GROUP: i32 = 0;
    if target == OWN_GROUP {
        return Answer::Proceed;
    }
    let supervisor = getpid().as_raw_pid() as u64;
    let Some(mut parent) = parent_of(target.unsigned_abs().into()) else {
        return Answer::Done(Err(Errno::SRCH));
    };
    while parent != supervisor {
        match parent_of(parent) {
            Some(next) => parent = next,
            None => return Answer::Done(Err(Errno::PERM)),
        }
    }
    Answer::Proceed
}

fn parent_of(process: u64) -> Option<u64> {
    let status = fs::read(format!("/proc/{process}/status")).ok()?;
    field(&status, "\nPPid:")
}
