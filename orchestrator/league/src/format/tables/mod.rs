//! The formats for three or more seats. A table is a pairing of that many teams.
//!
//! Every table is full, since some games take only one number of players. On each seed a table
//! plays as many matches as it has seats, and each team takes each seat once.

mod design;
mod knockout_table;
mod slots;

pub(super) mod knockout;
pub(super) mod round_robin;
pub(super) mod swiss;

#[cfg(test)]
mod tests;
