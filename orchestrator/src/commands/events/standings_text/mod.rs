//! Standings for a terminal.

mod describe;
mod table;
mod tie_breaks;

pub use self::describe::describe;
