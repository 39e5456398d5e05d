//! Guesses from a bot's source how it might be run. Only a trial can tell which guess is right.
//!
//! Each guess has a cost, which says how unlikely it is. The costs of its parts add up, and guesses
//! are tried cheapest first.

mod arguments;
mod code;
mod compiled;
mod file_bots;
mod file_names;
mod file_options;
mod launches;
mod manifest;
mod names;
mod program;
mod programs;
mod ranking;
mod scripts;
mod solvers;

pub(crate) use self::code::{Code, Cost, EVIDENT};
pub(crate) use self::file_options::file_options;
pub(crate) use self::launches::{Guess, guesses_for};
pub(crate) use self::manifest::{settings_of, table_of, write_manifest, write_settings};
pub(crate) use self::names::{could_be_name, likely_names};
pub(crate) use self::program::{Start, Starts};
pub(crate) use self::programs::find_programs;
pub(crate) use self::ranking::{UNLIKE_A_BOT, cost_as_bot};
pub(crate) use self::solvers::map_options;
