//! Playing a match: the loop that joins the transports, the clock, the judge and the log.

mod match_loop;
mod outside_steps;
mod pace;
mod referee;
mod retrace;
mod seat;
mod seat_output;
mod set_up;
mod timer;

pub use referee::{Referee, play};
pub use retrace::{Departure, Retraced, retrace};
pub use seat_output::TranscriptLine;
