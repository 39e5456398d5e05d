//! Playing a match: the loop that joins the transports, the clock, the judge and the log.

mod match_loop;
mod retrace;
mod seat;
mod timer;

pub use match_loop::play;
pub use retrace::{Departure, Retraced, retrace};
