//! Marks: playing what a rubric needs, working the marks out, and handing them over.
//!
//! `grader` plays each distinct bot's `series` until the `sequential` test has settled every tier,
//! and stores its `findings`. Marks are never stored. `marks` works them out from the findings, the
//! rubric and the rulings, for a `sheet` of the whole class and again for whoever verifies an
//! `appeal`.

pub mod appeal;
mod bots;
mod cast;
pub mod feedback;
mod findings;
pub mod gradebook;
mod grader;
pub mod gradescope;
mod marks;
mod own_matches;
mod player;
mod ranks;
mod reasons;
mod sample;
mod seeds;
mod sequential;
mod series;
mod sheet;
#[cfg(test)]
mod tests;
mod warnings;
mod works;

pub use self::grader::{grade, grading_of};
pub use self::marks::{MarkSheet, TeamMarks, TeamState, TierMarks};
pub use self::player::GradingProgress;
pub(crate) use self::sample::Sample;
pub(crate) use self::seeds::{by_seed, value_of};
pub(crate) use self::sequential::SeedResult;
pub use self::sheet::Graded;
