//! House bots for the maze.

mod champion;
mod distances;
mod navigator;
mod rival;
mod simple;

pub(crate) use self::champion::ChampionBot;
pub use self::navigator::Navigator;
pub(crate) use self::simple::{RandomBot, ShortestBot, SloppyBot};
