//! The three programs of the course that the maze comes from: a bot, an updater and a displayer.
//!
//! They work in one shared folder, so a student can swap any of them for their own. They only move
//! files: the maze's rules are the game's, and the updater asks the referee's judge and step.

mod action_feed;
mod bookmarks;
mod bot;
mod displayer;
mod folder;
mod metadata;
mod playback;
mod updater;

pub use bot::run_bot;
pub use displayer::{Displayer, Picture};
pub use playback::Playback;
pub use updater::{UpdaterOptions, run_updater};
