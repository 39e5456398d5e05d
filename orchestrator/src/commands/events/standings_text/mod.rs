//! Standings for a terminal.

mod describe;
mod knockout_tables;
mod table;
mod tie_breaks;

pub use self::describe::describe;
