//! The organiser's rulings. Each is one transaction, so it can be made while another process plays.

mod decision;
mod effect;
mod enact;
mod marks;
mod matches;
mod rounds;
mod teams;

pub use self::enact::{MAX_REASON, Ruling, preview, rule};
pub use self::marks::{MarksRuling, find_team, pick_upload};
pub use self::rounds::is_start_requested;
