//! The [`Arena`]: the one process that owns a data folder, starts its cycles and plays them.

mod begin_cycle;
mod builds;
mod data_folder;
mod loose_matches;
mod match_batch;
mod play_cycle;
mod register;
mod run_event;
mod seeding;
mod store_results;

pub use self::data_folder::Arena;
pub use self::loose_matches::{LooseMatches, LooseResult};
pub use self::play_cycle::{CycleProgress, CycleStop};
pub use self::run_event::RunProgress;
