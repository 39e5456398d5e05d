//! Plays an outside game many times at random, and explains what is wrong with it.

mod checker;
mod random_match;
mod repeat;
mod report;
mod statistics;

pub use self::checker::GameChecker;
pub use self::report::{GameFinding, GameReport};
pub use self::statistics::{Lengths, SeatShare, TableStatistics};
