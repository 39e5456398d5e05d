//! The judge: the one place that decides time-outs, faults and forfeits.
//!
//! It is a pure state machine. It starts no process, does no I/O and has no clock of its own. It is
//! given [`BotEvent`]s and clock readings, and gives a verdict for each step.

mod answers;
mod event;
mod file_bot;

mod reply;
mod shared_folder;
mod solver;
mod state;
mod steps;
#[cfg(test)]
mod tests;
mod timeouts;
mod turn;

pub(crate) use event::{BotEvent, StepClock, TransportKind};
pub use reply::{FileLine, is_action};
pub use shared_folder::{SharedFolderBot, is_step_due};
pub(crate) use state::{Ask, FollowUp, Judge, Review, StepTerms};
pub(crate) use turn::LastStep;
