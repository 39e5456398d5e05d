//! Plays a bot in a few short matches, called trials. They show how to run a bot that has no
//! `bot.toml`, what is wrong with a bot, and how to mend it.
//!
//! Every finding rests on what the bot did. Where that leaves the cause open, a remedy is tried,
//! and is named only if it works.

mod advice;
mod attempt;
mod audition;
mod candidates;
mod diagnosis;
mod examination;
mod forfeits;
mod inference;
mod line_endings;
mod maze;
mod missing_module;
mod output;
mod played;
mod remedies;
mod report;
mod runner;
mod search;
mod stderr;
mod timing;
mod trial;

pub use self::diagnosis::Diagnosis;
pub use self::inference::Configure;
pub use self::report::{Finding, Inferred, Report, Severity, TrialSummary};
pub use self::runner::Checker;
