//! The judge: the one place that decides time-outs, faults and forfeits.
//!
//! It is a pure state machine. It starts no process, does no I/O and has no clock of its own. It is
//! given [`Event`]s and clock readings, and gives a verdict for each step.

mod event;
mod file_bot;
mod machine;
mod reply;
mod shared_folder;
mod solver;
#[cfg(test)]
mod tests;
mod turn;

pub(crate) use event::{Event, StepClock, TransportKind};
pub(crate) use machine::{Ask, FollowUp, Judge, Review, StepTerms};
pub use reply::{FileLine, is_action};
pub use shared_folder::{SharedFolderBot, is_step_due};
pub(crate) use turn::LastStep;
