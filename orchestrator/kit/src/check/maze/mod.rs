//! The part of a check that knows the maze: its trials, and the mistakes that show in where a bot
//! walks.

mod misreadings;
mod moves;
mod standstill;
mod trials;
mod weaknesses;

pub(super) use self::misreadings::misreading;
pub(super) use self::moves::heads_for_the_coin;
pub(super) use self::standstill::{
    silent_after_block, silent_behind_rival, standstill_before_silence,
};
pub(super) use self::trials::{AUDITION, CONTEST, ORDINARY, trials};
pub(super) use self::weaknesses::weaknesses;

pub(super) const LIST_OF_ACTIONS: &str = "In the maze those are up, down, left, right and wait.";
