//! Tools for a bot's author: a check that explains mistakes, and a comparison of two bots.

pub mod check;
pub mod compare;
