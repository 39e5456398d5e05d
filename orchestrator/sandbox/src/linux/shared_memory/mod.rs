//! A stream of bytes each way between the referee and one program, through memory that they share.
//!
//! The program is given the memory as its stdin, and an eventfd, the *doorbell*, as its stdout. It
//! sleeps on a futex in the memory, and the referee sleeps in epoll until the doorbell rings. While
//! each has a core of its own, they spin for a moment first, and a message needs no system call.
//!
//! The program can write anything anywhere in the memory, at any time. So the referee keeps its own
//! positions outside it, copies bytes out before it looks at them, and never waits on a word of it.
//! The worst that a program can do is to send itself nonsense, or to send the referee nonsense, as
//! it can through a pipe.

mod program_end;
mod referee_end;
mod region;

pub use self::program_end::{ProgramInput, ProgramOutput, shared_stdio};
pub(super) use self::referee_end::{RefereeEnd, sleep_unless_news};
