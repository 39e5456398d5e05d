//! The house bots, the starter bots that `new` writes, and the manual's pages for a bot's author.
//!
//! House bots speak the same messages as any other bot, and run inside the referee.

mod board;
mod brains;
pub mod manual;
mod maze;
mod outside;
mod puzzles;
mod registry;
pub mod starter;

pub use maze::Navigator;
pub use registry::{HOUSE_BOTS, HouseBot, best, family, find, names, passing_score};
