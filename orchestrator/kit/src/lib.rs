//! Tools that work on bots: a check that finds how to run one and explains its mistakes, a
//! comparison of two bots' strength, and one of many bots' source.

pub mod check;
pub mod compare;
pub mod game_check;
mod guess;
pub mod parallel;
pub mod similar;
mod source;

pub use source::{holds_program, is_program_name};
