//! What a bot is charged for one step.
//!
//! ```text
//! charged = max(CPU time of its whole process tree,
//!               wall time − its wait for a core − the referee's wait for a core)
//! ```
//!
//! The stalls that held the bot up come off both. A `stopwatch` takes a step's readings, its
//! `stall_account` works out what the stalls cost, and a `reading` says where the bot stands.

mod reading;
mod stall_account;
mod stopwatch;
#[cfg(test)]
mod tests;

pub(crate) use self::reading::{Deadline, Punctuality, Reading};
#[cfg(test)]
pub(crate) use self::stall_account::StallCredit;
pub(crate) use self::stopwatch::Stopwatch;
