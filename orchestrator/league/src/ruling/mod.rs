//! The organiser's rulings. Each is one transaction, so it can be made while another process plays.

mod decision;
mod effect;
mod enact;
mod matches;
mod rounds;
mod teams;

pub use self::enact::{Ruling, preview, rule};
pub use self::rounds::is_start_requested;
