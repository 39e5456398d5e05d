//! A scratch folder, bots to put in it, and ways to run the binary and its servers there.

mod bots;
mod daemon;
mod events;
mod games;
mod hosts;
mod marks;
mod matches;
mod nats;
mod output;
mod paths;
mod port;
mod process;
mod relay;
mod scratch;
mod submissions;
mod wait;

pub use self::bots::HABITS;
pub use self::daemon::Daemon;
pub use self::events::RARE_SCHEDULE;
pub use self::games::END_OF_PLAY;
pub use self::hosts::first_allowed_core;
pub use self::marks::{EASY_TIER, Members, SECRET, hours_from_now, marks_of, plain_text};
pub use self::nats::{JETSTREAM, Nats};
pub use self::output::{Output, assert_has, assert_has_all, assert_lacks, column};
pub use self::paths::{BINARY, project, search_path};
pub use self::port::ReservedPort;
pub use self::process::{Running, processes_marked, run, signal};
pub use self::relay::relay;
pub use self::scratch::{BATTLE, Scratch};
pub use self::submissions::{SEEKER, assert_all_play, notes_of, row, statuses, zipped};
pub use self::wait::{eventually, wait_until};
